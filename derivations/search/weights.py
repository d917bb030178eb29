"""Which density to take out of an integrand, to make the integral a mean."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress

from derivations.kernel.advice import Given, Givens, WrittenDensity
from derivations.kernel.algebra import Exp, Scalar
from derivations.kernel.chance.applied import Applied
from derivations.kernel.chance.densities import Density
from derivations.kernel.context import View
from derivations.kernel.errors import Unproved
from derivations.kernel.matrices import Matrix
from derivations.kernel.rules import applied_to, density_of
from derivations.search.knowledge import in_scope, of_kind
from derivations.search.notes import written


def weights(ctx: View, integrand: Matrix, name: str, z: Matrix) -> list[str | Givens]:
    """First those that leave the fewest densities of z as factors."""

    def others(labels: Givens) -> Givens:
        return tuple(
            x for x in labels if x.name != name and x.variables.isdisjoint(z.variables) and in_scope(ctx, x)
        )

    own = [others(x.labels) for x in of_kind(integrand, Density) if not x.variables.isdisjoint(z.variables)]
    choices: list[str | Givens] = [
        x.name for x in of_kind(integrand, Applied) if x.role == "density" and x.argument == z
    ]
    if own:
        choices += [tuple(dict.fromkeys(x for labels in own for x in labels)), *own]
        choices += [others(x.labels) for x in written(ctx, WrittenDensity)]
    elif formula := _stated(ctx, integrand, name, z, map(others, _written_with(ctx, name))):
        return [*formula, *choices]
    costs: dict[str | Givens, int] = {}
    for choice in dict.fromkeys(choices):
        with suppress(Unproved):
            is_q = isinstance(choice, str)
            weight = (
                applied_to(ctx, choice, z).scalar
                if isinstance(choice, str)
                else density_of(ctx, (Given(name, (), z), *choice))
            )
            costs[choice] = 2 * _factors_left(integrand * ctx.reciprocal(weight), z) + (not is_q)
            if costs[choice] < 2:
                break
    return sorted(costs, key=lambda choice: costs[choice])


def _written_with(ctx: View, name: str) -> list[Givens]:
    return [one.labels for one in written(ctx, WrittenDensity) if any(x.name == name for x in one.labels)]


def _stated(ctx: View, integrand: Matrix, name: str, z: Matrix, bars: Iterable[Givens]) -> list[Givens]:
    """A density whose stated formula takes every exponential in z out of the integrand, if there is one."""

    def moves(value: Scalar | Matrix, kind: type[Exp | Density]) -> bool:
        return any(not x.variables.isdisjoint(z.variables) for x in of_kind(value, kind))

    for given in dict.fromkeys(bars) if moves(integrand, Exp) else ():
        with suppress(Unproved):
            weight = density_of(ctx, (Given(name, (), z), *given))
            if not moves(weight, Density) and not moves(integrand * ctx.reciprocal(weight), Exp):
                return [given]
    return []


def _factors_left(ratio: Matrix, z: Matrix) -> int:
    """A density that divides counts double."""
    left = 0
    for c in ratio.terms.values():
        for atom, k in (pair for monomial in c.terms for pair in monomial):
            parts = of_kind(atom, Density, Applied) if isinstance(atom, Exp | Density | Applied) else []
            dense = (x for x in parts if not isinstance(x, Applied) or x.role == "density")
            left += any(not x.variables.isdisjoint(z.variables) for x in dense) * (k if k > 0 else -2 * k)
    return left
