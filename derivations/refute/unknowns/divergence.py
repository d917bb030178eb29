"""Means and integrals that converge for no distribution, because the densities in them cancel."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping

from derivations.notation.chance import OVER_ALL_VALUES, parts_of
from derivations.notation.document import Kind
from derivations.notation.meaning.averages import outcome
from derivations.notation.tree import (
    ONE,
    ZERO,
    Apply,
    Bind,
    Expr,
    Name,
    Random,
    replaced,
    walk,
)
from derivations.refute.unknowns.cells import Point, partition
from derivations.refute.unknowns.terms import applied, number, product
from derivations.refute.unknowns.world import is_plain


def plain_integrals(expr: Expr, kinds: Mapping[str, Kind]) -> Iterator[Expr]:
    """Integrals of nothing unknown, each of which must converge if the expression is to have a value."""
    if is_plain(expr):
        yield expr
    elif isinstance(expr, Apply) and expr.op not in ("Piecewise", "or", "and", "diff", "argmax", "argmin"):
        for part in expr.args:
            yield from plain_integrals(part, kinds)
    elif isinstance(expr, Bind) and expr.op in OVER_ALL_VALUES and isinstance(label := expr.args[0], Random):
        yield from _without_densities(_powers(expr.body), expr.variable, kinds[label.name], kinds)
    elif isinstance(expr, Bind) and expr.op == "Mean":
        yield from _of_mean(expr, kinds)


def _of_mean(mean: Bind, kinds: Mapping[str, Kind]) -> Iterator[Expr]:
    """E[g(x, y) / p(x, y)] is the integral of g, so that over x has to converge for some y."""
    drawn = {node for node in walk(mean.body) if isinstance(node, Apply) and node.op == "outcome"}
    factors = _powers(mean.body)
    for density, power in factors.items():
        if power == -1 and isinstance(density, Apply) and density.op == "Density":
            pairs = [parts_of(item) for item in density.args]
            names = [label.name for label, _ in pairs if isinstance(label, Random)]
            own = [outcome(name, mean.variable) for name in names]
            given = {node for item in mean.args for node in walk(parts_of(item)[0])}
            if own == [value for _, value in pairs] and drawn <= set(own):
                for name, value in zip(names, own, strict=True):
                    if given <= set(map(Random, names)) - {Random(name)}:
                        x = Name(f"{name}′")
                        rest = Counter(
                            {replaced(f, {value: x}): k for f, k in factors.items() if f != density}
                        )
                        yield from _without_densities(rest, x.name, kinds[name], kinds)


def _without_densities(
    factors: Counter[Expr], x: str, kind: Kind, kinds: Mapping[str, Kind]
) -> Iterator[Expr]:
    """A density that is free of x is a positive factor, which makes no difference."""
    kept = {f: k for f, k in factors.items() if k and (x in f.free or not _is_density(f, kinds))}
    if kind.form == "scalar" and all(map(is_plain, kept)):
        body = product(applied("^", factor, number(power)) for factor, power in kept.items())
        for cell in partition(kind.entries, 2, ZERO, ONE):
            if not isinstance(cell, Point):
                yield cell.integral(x, body)


def _is_density(expr: Expr, kinds: Mapping[str, Kind]) -> bool:
    match expr:
        case Apply("call", (Name(q), _)):
            return kinds[q].form == "density"
    return isinstance(expr, Apply) and expr.op == "Density"


def _powers(expr: Expr) -> Counter[Expr]:
    """Each factor, with its power."""
    if not isinstance(expr, Apply) or expr.op not in ("*", "/"):
        return Counter({expr: 1})
    found, second = map(_powers, expr.args)
    (found.update if expr.op == "*" else found.subtract)(second)
    return found
