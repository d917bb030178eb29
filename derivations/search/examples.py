"""Exact values that meet some assumptions: the evidence that the variable of a ∝ can move."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from itertools import islice

from derivations.kernel.polynomials import Rational
from derivations.notation.document import Declaration, Kind, Scope
from derivations.notation.tree import Apply, Bind, Expr, Name, Number, free_names, substitute

MOST_TRIES = 600
_WHOLE: tuple[Rational, ...] = (2, 1, 3, 0, 5, 4, -1, 20, 1000)
_REAL: tuple[Rational, ...] = (
    Fraction(1, 4),
    Fraction(3, 4),
    2,
    Fraction(1, 2),
    3,
    1,
    0,
    5,
    Fraction(1, 100),
    -1,
    -3,
    20,
    1000,
)
Example = Mapping[str, Expr]


def example(scope: Scope, fits: Callable[[Example], bool]) -> Example:
    """By trying small numbers for one name after another; empty if that finds none."""

    def tries(values: Example) -> Iterator[Example | None]:
        """None for each try that fails, so that the tries can be counted."""
        if len(values) == len(scope.declarations):
            yield values
            return
        d, solutions = _next(scope, values)
        sizes = [substitute(size, values) for size in d.kind.sizes]
        for value in solutions or _candidates(d.kind, sizes, _landmarks(scope, d.name, values)):
            more = {**values, d.name: value}
            yield from tries(more) if fits(more) else [None]

    return next(filter(None, islice(tries({}), MOST_TRIES)), {})


def _others(scope: Scope, name: str, relations: tuple[str, ...]) -> list[Expr]:
    """What the assumptions compare the name with."""
    found, pending = [], list(scope.givens)
    for given in pending:
        match given:
            case Apply("and", parts):
                pending += parts
            case Apply(op, (left, right)) if op in relations:
                found += [other for side, other in ((left, right), (right, left)) if side == Name(name)]
    return found


def _next(scope: Scope, values: Example) -> tuple[Declaration, list[Expr]]:
    """A name that an equation now gives, with its value; or else one that no equation will give."""
    ready = [
        d
        for d in scope.declarations
        if d.name not in values and all(free_names(size) <= values.keys() for size in d.kind.sizes)
    ]
    for d in ready:
        for side in _others(scope, d.name, ("=",)):
            if free_names(side) <= values.keys() and side != _number(0):
                return d, [substitute(side, values)]
    return min(ready, key=lambda d: bool(_others(scope, d.name, ("=",)))), []


def _landmarks(scope: Scope, name: str, values: Example) -> list[Expr]:
    """Values at, beside and between the bounds on the name."""
    sides = _others(scope, name, ("<", "<=", ">", ">="))
    bounds = [substitute(side, values) for side in sides if free_names(side) <= values.keys()]
    beside = [Apply(op, (bound, _number(k))) for bound in bounds for op in "+-" for k in (1, 2)]
    between = [
        Apply("/", (Apply("+", (a, Apply("*", (_number(k), b)))), _number(k + 1)))
        for a, b in zip(bounds, bounds[1:], strict=False)
        for k in (1, 2)
    ]
    return [*between, *beside, *bounds]


def _candidates(kind: Kind, sizes: list[Expr], landmarks: list[Expr]) -> list[Expr]:
    plain = _WHOLE if kind.entries in ("integer", "count", "size", "binary") else _REAL
    numbers = [*map(_number, plain), *landmarks]
    if not sizes:
        return numbers
    ones, i = Apply("ones", (sizes[0],)), Name("i")
    if kind.form in ("vector", "simplex"):
        # Entries that rise, fall, and add up to 0.
        middle = Apply("/", (Apply("+", (sizes[0], _number(1))), _number(2)))
        entries = (i, Apply("/", (_number(1), i)), Apply("-", (i, middle)), Apply("-", (middle, i)))
        shapes: list[Expr] = [Bind("Vector", "i", entry, (_number(1), sizes[0])) for entry in entries]
        scaled = [Apply("/", (v, Apply("*", (Apply("T", (ones,)), v)))) for v in shapes[:2]]
        constant = [Apply("*", (c, ones)) for c in numbers]
        return [*scaled, *constant, *shapes]
    filled: Expr = Apply("*", (ones, Apply("T", (Apply("ones", (sizes[-1],)),))))
    if sizes[0] == sizes[-1]:
        filled = Apply("+", (filled, Apply("I", (sizes[0],))))
    return [Apply("*", (c, filled)) for c in numbers]


def _number(value: Rational) -> Expr:
    return Number(Fraction(value)) if value >= 0 else Apply("neg", (Number(Fraction(-value)),))
