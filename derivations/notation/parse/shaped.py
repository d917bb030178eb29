"""Notation whose meaning depends on shapes, settled once the whole expression has been read.

The shape of a parameter is known only at a call, so bars round one stay an absolute value. A norm in a
definition stays in the tree, for `check_shapes` to look at wherever the definition is used.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from derivations.notation.document import Scope
from derivations.notation.errors import ShapeMismatch, Unsupported
from derivations.notation.shapes import SCALAR, Shape, Shapes
from derivations.notation.tree import (
    ONE,
    ZERO,
    Apply,
    Bind,
    Expr,
    Name,
    children,
    dot_square,
    free_names,
    with_children,
)

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


def settled(expr: Expr, scope: Scope, parameters: Iterable[str], defining: bool) -> Expr:
    return _settled(expr, scope, Shapes.of(scope).without(parameters), defining)


def matched(left: Expr, right: Expr, scope: Scope) -> tuple[Expr, Expr]:
    """The sides of an equation, with the 0 of a side such as s*0 made a matrix if the other side is one."""
    if ZERO in (left, right) or not (is_multiple_of_zero(left) or is_multiple_of_zero(right)):
        return left, right
    left, right = _alike((left, right), scope, Shapes.of(scope))
    return left, right


def _settled(expr: Expr, scope: Scope, shapes: Shapes, defining: bool) -> Expr:
    if isinstance(expr, Bind):
        binder = replace(
            expr, args=tuple(_settled(argument, scope, shapes, defining) for argument in expr.args)
        )
        return replace(binder, body=_settled(expr.body, scope, _inside(binder, scope, shapes), defining))
    expr = with_children(expr, tuple(_settled(child, scope, shapes, defining) for child in children(expr)))
    match expr:
        case Apply("bars", (operand,)):
            shape = _shape(operand, scope, shapes)
            return Apply("det" if shape and shape.rows == shape.columns != ONE else "abs", (operand,))
        case Apply("squared_norm", (operand,)) if (shape := _shape(operand, scope, shapes)) and shape.is_flat:
            column = operand if shape.columns == ONE else _transposed(operand)
            if defining:
                return Apply("squared_norm", (column,))
            return dot_square(operand) if column is operand else Apply("*", (operand, column))
        case Apply("+" | "-" as op, terms):
            return Apply(op, _alike(terms, scope, shapes))
        case Apply("Piecewise", args):
            cases = zip(_alike(args[::2], scope, shapes), args[1::2], strict=True)
            return Apply("Piecewise", tuple(part for case in cases for part in case))
        case Apply(op, (left, right)) if op in _MIRRORED:
            bound, vector = _shape(left, scope, shapes), _shape(right, scope, shapes)
            if bound and bound.is_scalar and vector and vector.is_vector:
                return Apply(_MIRRORED[op], (right, left))
    return expr


def _transposed(row: Expr) -> Expr:
    return row.args[0] if isinstance(row, Apply) and row.op == "T" else Apply("T", (row,))


def _alike(parts: tuple[Expr, ...], scope: Scope, shapes: Shapes) -> tuple[Expr, ...]:
    """Parts that must have one shape, with each multiple of the number 0 given the shape of the others."""
    found = [_shape(part, scope, shapes) for part in parts]
    wanted = next((shape for shape in found if shape and not shape.is_scalar), None)
    if wanted is None or not free_names(wanted.rows) | free_names(wanted.columns) <= _sizes(shapes):
        return parts
    ones = Apply("ones", (wanted.rows,))
    if wanted.is_square:
        ones = Apply("I", (wanted.rows,))
    elif not wanted.is_vector:
        ones = Apply("*", (ones, Apply("T", (Apply("ones", (wanted.columns,)),))))
    return tuple(
        Apply("*", (part, ones)) if shape == SCALAR and is_multiple_of_zero(part) else part
        for part, shape in zip(parts, found, strict=True)
    )


def _sizes(shapes: Shapes) -> set[str]:
    """The sizes that can be named here, where no binder hides them."""
    return {name for name, size in shapes.wholes.items() if size == Name(name)}


def is_multiple_of_zero(expr: Expr) -> bool:
    match expr:
        case Apply("*" | "neg", factors):
            return any(map(is_multiple_of_zero, factors))
        case Apply("/", (top, _)):
            return is_multiple_of_zero(top)
    return expr == ZERO


def _shape(expr: Expr, scope: Scope, shapes: Shapes) -> Shape | None:
    try:
        return shapes.shape(scope.expand(expr))
    except (ShapeMismatch, Unsupported):
        return None


def _inside(binder: Bind, scope: Scope, shapes: Shapes) -> Shapes:
    try:
        return shapes.inside(replace(binder, args=tuple(map(scope.unfold, binder.args))))
    except (ShapeMismatch, Unsupported):
        return shapes.without([binder.variable])
