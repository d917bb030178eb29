"""The side of a limit that does not state one."""

from __future__ import annotations

import operator
from fractions import Fraction

from derivations.notation.document import Kind
from derivations.notation.tree import Apply, Expr, Number

_EDGES = {
    (Kind(entries="positive"), 0): "LimitAbove",
    (Kind(entries="nonnegative"), 0): "LimitAbove",
    (Kind(entries="count"), 0): "LimitAbove",
    (Kind(entries="probability"), 0): "LimitAbove",
    (Kind(entries="probability"), 1): "LimitBelow",
}
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


def implied_limit(kind: Kind, point: Expr) -> str:
    """The limit that a variable of this kind can take: at an edge of the kind, from the inside only."""
    value = _rational(point)
    return next((op for edge, op in _EDGES.items() if edge == (kind, value)), "Limit")


def may_be_edge(point: Expr) -> bool:
    """Whether a declaration could make a limit at this point one-sided."""
    return any(_rational(point) == edge for _, edge in _EDGES)


def _rational(expr: Expr) -> Fraction | None:
    match expr:
        case Number(value):
            return value
        case Apply("neg", (operand,)):
            return _rational(Apply("-", (Number(Fraction(0)), operand)))
        case Apply(op, (first, second)) if op in _ARITHMETIC:
            left, right = _rational(first), _rational(second)
            if left is not None and right is not None and (right or op != "/"):
                return Fraction(_ARITHMETIC[op](left, right))
    return None
