"""Looks for one more assumption that would let the kernel prove a line."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from derivations.notation.document import Claim, Scope
from derivations.notation.errors import ShapeMismatch, Unsupported
from derivations.notation.shapes import shape_of
from derivations.notation.text import kind_text, text
from derivations.notation.tree import Apply, Bind, Expr, Number, free_names, walk

_STRONGER = {"real": "positive", "nonnegative": "positive", "integer": "count", "count": "size"}
_ZERO = Number(Fraction(0))


def stronger_scopes(claim: Claim) -> Iterator[tuple[str, Scope]]:
    """The scope with one thing more assumed, and the line of a file that would assume it."""
    scope = claim.scope
    sides = [scope.unfold(claim.left), scope.unfold(claim.right)]
    for condition in dict.fromkeys(one for side in sides for one in _conditions(side, scope)):
        if condition not in scope.givens:
            yield f"given {text(condition)}", replace(scope, givens=(*scope.givens, condition))
    used = free_names(sides[0]) | free_names(sides[1])
    for one in scope.declarations:
        if one.kind.form == "symmetric":
            kind = replace(one.kind, form="posdef")
        elif one.kind.form in ("scalar", "vector"):
            kind = replace(one.kind, entries=_STRONGER.get(one.kind.entries, one.kind.entries))
        else:
            continue
        if one.name in used and kind != one.kind:
            others = tuple(replace(one, kind=kind) if other is one else other for other in scope.declarations)
            yield f"let {one.name}: {kind_text(kind)}", replace(scope, declarations=others)


def _conditions(side: Expr, scope: Scope) -> Iterator[Expr]:
    """What the side's inverses, quotients, roots and logarithms need."""
    bound = {node.variable for node in walk(side) if isinstance(node, Bind)}
    for node in walk(side):
        match node:
            case Apply("inv", (part,)):
                condition = Apply("invertible", (part,))
            case Apply("/", (_, part)):
                condition = Apply("!=", (part, _ZERO))
            case Apply("log" | "sqrt" | "abs" | "Gamma", (part,)) if _is_scalar(part, scope, bound):
                condition = Apply(">", (part, _ZERO))
            case _:
                continue
        if (names := free_names(part)) and names.isdisjoint(bound):
            yield condition


def _is_scalar(part: Expr, scope: Scope, bound: set[str]) -> bool:
    try:
        return free_names(part).isdisjoint(bound) and shape_of(part, scope).is_scalar
    except (ShapeMismatch, Unsupported):
        return False
