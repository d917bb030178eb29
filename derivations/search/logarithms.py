"""Inequalities with logarithms, exponentials and roots, all from log x ≤ x - 1."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import permutations

from derivations.kernel.algebra import Atom, Scalar, Unproved, exp, total
from derivations.kernel.context import NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE, Context, Signs
from derivations.kernel.functions import log
from derivations.kernel.inequalities import combination, tangent
from derivations.search.cases import in_each_case
from derivations.search.knowledge import in_scope, of_kind, seen
from derivations.search.polynomials import add_up

MOST_TANGENTS = 8


def _transcendental(value: Scalar) -> list[Atom]:
    return [
        atom for atom in value.atoms if atom.kind == "log" or (atom.kind == "exp" and not _is_radical(atom))
    ]


def _is_radical(atom: Atom) -> bool:
    if atom.kind != "exp":
        return atom.kind == "root"
    doubled = exp(atom.args[0] * 2)
    return not any(inner.kind == "exp" for inner in doubled.atoms)


def _points(ctx: Context, value: Scalar) -> Iterator[Scalar]:
    """Values of x at which log x ≤ x - 1 might be what the inequality rests on."""
    logs = [atom for atom in value.atoms if atom.kind == "log"]
    bases = [x for x, *k in seen(ctx, "log", "^") if in_scope(ctx, x) and (not k or k[0].atoms)]
    written = [ctx.rebuild(x) for x in dict.fromkeys(bases) if ctx.sign(x) <= POSITIVE][:6] if logs else []
    yield from (x**k for x in written for k in (1, -1))
    yield from (x / y for x, y in permutations(written, 2))
    numbers = [atom.args[0] for atom in logs if not atom.variables]
    yield from ((x * c) ** k for x in written for c in numbers for k in (1, -1))
    if (
        len(logs) == 1
        and (c := value.coefficient(logs[0]).number)
        and not of_kind(value.coefficient(logs[0], 0), "exp")
    ):
        yield exp(value / -abs(c))
    for first in logs:
        ratios = [(atom, (value.coefficient(atom) / value.coefficient(first)).number) for atom in logs]
        together = total(Scalar.of(atom) * ratio for atom, ratio in ratios if ratio)
        yield from (exp(together * k) for k in (1, -1, Fraction(1, 2), Fraction(-1, 2), 2, -2))
    yield from (Scalar.of(atom) for atom in _transcendental(value) if atom.kind == "exp")


def tangents(ctx: Context, value: Scalar) -> list[tuple[Scalar, Scalar]]:
    """Pairs (x, c ≥ 0) for which taking away c(x - 1 - log x) removes a logarithm or an exponential."""
    atoms, options = _transcendental(value), dict[tuple[Scalar, Scalar], int]()
    for x in dict.fromkeys(_points(ctx, value)) if atoms else ():
        with suppress(Unproved):
            gap = x - 1 - log(ctx, ctx.checked(x))
            for atom in (atom for atom in atoms if gap.coefficient(atom)):
                weight = value.coefficient(atom) / gap.coefficient(atom)
                rest = value - gap * weight
                if _difficulty(rest) < _difficulty(value) and ctx.sign(ctx.checked(weight)) <= NONNEGATIVE:
                    options[x, weight] = _difficulty(rest)
    return sorted(options, key=options.__getitem__)[:MOST_TANGENTS]


def _difficulty(value: Scalar) -> int:
    """Logarithms with proportional coefficients are one logarithm, and go together."""
    groups = {value.coefficient(atom).primitive[1] for atom in value.atoms if atom.kind == "log"}
    return 4 * len(groups) + sum({"log": 1, "exp": 3}.get(atom.kind, 0) for atom in value.atoms)


def by_tangents(ctx: Context, value: Scalar, wanted: Signs) -> None:
    for x, weight in tangents(ctx, value):
        if wanted == POSITIVE:
            ctx.holds(x - 1, NONZERO)
        part = combination(ctx, [[(tangent(ctx, x), 1), (weight, 1)]])
        if ctx.holds(value - part, NONNEGATIVE if ctx.evident(part) <= POSITIVE else wanted):
            add_up(ctx, part, value - part)
            return


def two_sided(ctx: Context, value: Scalar, wanted: Signs) -> None:
    """P ≥ N for positive sides: compare their squares if that removes roots, and else their logarithms."""
    special = [atom for atom in value.atoms if atom.kind in ("exp", "root")]
    if not special or value.divisors:
        return
    groups: dict[tuple[Atom, ...], list[Scalar]] = {}
    for monomial, c in value.terms.items():
        groups.setdefault(tuple(a for a, _ in monomial if a in special), []).append(Scalar({monomial: c}))
    parts = [total(group) for group in groups.values()]
    for part in parts:
        if not ctx.sign(part) <= NONPOSITIVE:
            ctx.holds(part, NONNEGATIVE)
    more = total(part for part in parts if ctx.evident(part) <= NONNEGATIVE)
    less = more - value
    if ctx.evident(less) <= NONPOSITIVE or not less:
        add_up(ctx, *parts)
    elif more and all(map(_is_radical, special)):
        _by_squares(ctx, more, less, wanted, len(special))
    elif ctx.holds(more, POSITIVE) and ctx.holds(less, POSITIVE) and len(parts) == 2:
        logarithm = log(ctx, more / less)
        if ctx.holds(logarithm, wanted):
            combination(
                ctx, [[(less, 1), (tangent(ctx, more / less), 1)], [(less, 1), (logarithm, 1)]], value
            )
    plain = [
        atom for atom in _transcendental(value) if atom.kind == "exp" and not of_kind(atom.args[0], "log")
    ]
    for atom in plain if len(parts) == 2 and not ctx.evident(value) <= wanted else ():
        by_tangents(ctx, value / atom, wanted)
        combination(ctx, [[(value / atom, 1), (Scalar.of(atom), 1)]], value)


def _by_squares(ctx: Context, more: Scalar, less: Scalar, wanted: Signs, roots: int) -> None:
    gap = more * more - less * less
    if sum(atom.kind in ("exp", "root") for atom in gap.atoms) >= roots or not ctx.holds(gap, wanted):
        return
    _where_positive(ctx, more, less, gap)
    if not ctx.evident(more - less) <= wanted and len(ctx.sign(less)) > 1:
        in_each_case(ctx, more - less, wanted, less, lambda case: _where_positive(case, more, less, gap))


def _where_positive(ctx: Context, more: Scalar, less: Scalar, gap: Scalar) -> None:
    if ctx.sign(more + less) <= POSITIVE:
        combination(ctx, [[(gap, 1), (more + less, -1)]], more - less)
