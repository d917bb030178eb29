"""The side of a limit that does not state one."""

from __future__ import annotations

from fractions import Fraction

from derivations.notation.document import Kind
from derivations.notation.tree import Expr, rational

_EDGES: dict[tuple[Kind, Fraction | int | None], str] = {
    (Kind(entries="positive"), 0): "LimitAbove",
    (Kind(entries="nonnegative"), 0): "LimitAbove",
    (Kind(entries="count"), 0): "LimitAbove",
    (Kind(entries="probability"), 0): "LimitAbove",
    (Kind(entries="probability"), 1): "LimitBelow",
}


def implied_limit(kind: Kind, point: Expr) -> str:
    """The limit that a variable of this kind can take: at an edge of the kind, from the inside only."""
    return _EDGES.get((kind, rational(point)), "Limit")


def may_be_edge(point: Expr) -> bool:
    """Whether a declaration could make a limit at this point one-sided."""
    return any(rational(point) == edge for _, edge in _EDGES)
