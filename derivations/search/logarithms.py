"""Inequalities with logarithms, exponentials and roots, all from log x ≤ x - 1."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import permutations

from derivations.kernel.advice import WrittenBase
from derivations.kernel.algebra import ONE, Atom, Exp, Function, Log, Scalar, exp, total
from derivations.kernel.atoms import Root, Sum, is_constant
from derivations.kernel.context import View
from derivations.kernel.errors import Unproved
from derivations.kernel.matrices import Dot
from derivations.kernel.polynomials import magnitude
from derivations.kernel.rules import by_cases, combination, log, restated, tangent
from derivations.kernel.signs import NIL, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE, Signs
from derivations.search.cases import in_each_case
from derivations.search.knowledge import in_scope, of_kind, on_top
from derivations.search.notes import written
from derivations.search.polynomials import add_up

MOST_TANGENTS = 8
MOST_TERMS = 40  # of a difference of squares


def _transcendental(value: Scalar) -> list[Function]:
    return [atom for atom in on_top(value, Log, Exp) if not is_radical(atom)]


def is_radical(atom: Atom) -> bool:
    if isinstance(atom, Exp):
        square = exp(atom.argument * 2)  # where there is a root within the root, it shows here
        return all(x in atom.inside and is_radical(x) for x in on_top(square, Exp))
    return isinstance(atom, Root)


def _points(ctx: View, value: Scalar) -> Iterator[Scalar]:
    """Values of x at which log x ≤ x - 1 might be what the inequality rests on."""
    logs = on_top(value, Log)
    bases = [x.base for x in written(ctx, WrittenBase) if in_scope(ctx, x.base)]
    bases = [ctx.rebuild(x) for x in bases if ctx.sign(x) <= POSITIVE][:6] if logs else []
    yield from (x**k for x in bases for k in (1, -1))
    yield from (x / y for x, y in permutations(bases, 2))
    numbers = [atom.argument for atom in logs if is_constant(atom)]
    yield from ((x * c) ** k for x in bases for c in numbers for k in (1, -1))
    if (
        len(logs) == 1
        and (c := value.coefficient(logs[0]).number)
        and not of_kind(value.coefficient(logs[0], 0), Exp)
    ):
        yield exp(value / -magnitude(c))
    for first in logs:
        ratios = [(atom, (value.coefficient(atom) / value.coefficient(first)).number) for atom in logs]
        together = total(atom.scalar * ratio for atom, ratio in ratios if ratio)
        yield from (exp(together * k) for k in (1, -1, Fraction(1, 2), Fraction(-1, 2), 2, -2))
    for weight in [value.coefficient(atom) for atom in logs[:3] if not value.divisors]:
        yield from (term / weight for term in value.summands if len(weight.terms) == 1 and on_top(term, Exp))
    yield from (atom.scalar for atom in _transcendental(value) if isinstance(atom, Exp))


def tangents(ctx: View, value: Scalar) -> list[tuple[Scalar, Scalar]]:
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
    groups = {value.coefficient(atom).primitive[1] for atom in value.atoms if isinstance(atom, Log)}
    return 4 * len(groups) + len(on_top(value, Log)) + 3 * len(on_top(value, Exp))


def by_tangents(ctx: View, value: Scalar, wanted: Signs) -> None:
    for x, weight in tangents(ctx, value):
        if wanted == POSITIVE:
            ctx.holds(x - 1, NONZERO)
        part = combination(ctx, [[(tangent(ctx, x), 1), (weight, 1)]])
        if ctx.holds(value - part, NONNEGATIVE if ctx.evident(part) <= POSITIVE else wanted):
            add_up(ctx, part, value - part)
            return


def two_sided(ctx: View, value: Scalar, wanted: Signs) -> None:
    """P ≥ N for positive sides: compare their squares if that removes roots, and else their logarithms."""
    special = [atom for atom in value.atoms if isinstance(atom, Exp | Root)]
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
    elif more and all(map(is_radical, special)):
        _by_squares(ctx, more, less, wanted)
    elif ctx.holds(more, POSITIVE) and ctx.holds(less, POSITIVE) and len(parts) == 2:
        logarithm = log(ctx, more / less)
        if ctx.holds(logarithm, wanted):
            combination(
                ctx, [[(less, 1), (tangent(ctx, more / less), 1)], [(less, 1), (logarithm, 1)]], value
            )
    plain = [
        atom for atom in _transcendental(value) if isinstance(atom, Exp) and not of_kind(atom.argument, Log)
    ]
    for atom in plain if len(parts) == 2 and not ctx.evident(value) <= wanted else ():
        by_tangents(ctx, value / atom, wanted)
        combination(ctx, [[(value / atom, 1), (atom.scalar, 1)]], value)


def equal_exponents(ctx: View, value: Scalar, wanted: Signs) -> None:
    """Products over a range are exponentials of sums. Two are equal if their logarithms are."""
    atoms = on_top(value, Exp)
    if len(atoms) not in (1, 2) or any(on_top(f, Exp) for f in value.divisors):
        return
    part = value.coefficient(atoms[0]) * atoms[0]
    if not part or part == value or not on_top(ratio := part / (part - value), Exp):
        return
    if not of_kind(ratio, Sum, Dot) or not ctx.sign(ctx.checked(ratio)) <= POSITIVE:
        return
    if ctx.holds(gap := log(ctx, ratio), NIL):
        add_up(ctx, tangent(ctx, ratio), gap)  # the ratio is at least 1, and so is its reciprocal
        combination(ctx, [[(add_up(ctx, tangent(ctx, ratio**-1), -gap), 1), (ratio, 1)]], ONE - ratio)
        combination(ctx, [[(ratio - 1, 1), (part - value, 1)]], value)


def exponential_is_one(ctx: View, value: Scalar, wanted: Signs) -> None:
    """x ≤ exp(x) - 1, on each side. It finds a power that was taken out of a sum under a logarithm."""
    sums = [atom for atom in on_top(value, Log) if on_top(atom.argument, Exp)]
    if len(sums) > 1 and ctx.rebuild(exp(value)) == ONE:
        for side in (value, -value):
            restated(ctx, tangent(ctx, Exp(side).scalar))  # as an atom, since exp(side) is 1 at once


def equal_squares(ctx: View, value: Scalar, wanted: Signs) -> None:
    """A root is equal to whatever is not negative and has the same square."""
    if value.divisors or len(value.terms) > MOST_TERMS:
        return
    for root in (x for x in value.summands if any(map(is_radical, x.atoms))):
        p, q = (-x if ctx.evident(root) <= NONPOSITIVE else x for x in (root, root - value))
        if p * p == q * q and ctx.holds(p, NONNEGATIVE) and ctx.holds(q, NONNEGATIVE):
            by_cases(ctx, value, value, partial(_neither_larger, p, q))
            return


def _neither_larger(p: Scalar, q: Scalar, case: View) -> None:
    """If p² = q², then (p - q)² = 2p(p - q) = 2q(q - p), and one of these is not positive."""
    gap = p - q
    square = combination(case, [[(gap, 2)]])
    for side in (p, -q):
        combination(case, [[(side * 2, 1), (gap, 1)]])
    if not case.evident(square):
        add_up(case, gap, square, -square)


def _by_squares(ctx: View, more: Scalar, less: Scalar, wanted: Signs) -> None:
    gap = more * more - less * less
    is_simpler = len(gap.terms) <= MOST_TERMS and any(
        len(roots(gap, Exp, Root)) < len(roots(more - less, Exp, Root)) for roots in (on_top, of_kind)
    )
    if not is_simpler or not ctx.holds(gap, wanted):
        return
    _where_positive(ctx, more, less, gap)
    if not ctx.evident(more - less) <= wanted and len(ctx.sign(less)) > 1:
        in_each_case(ctx, more - less, wanted, less, lambda case: _where_positive(case, more, less, gap))


def _where_positive(ctx: View, more: Scalar, less: Scalar, gap: Scalar) -> None:
    if ctx.sign(more + less) <= POSITIVE:
        combination(ctx, [[(gap, 1), (more + less, -1)]], more - less)
