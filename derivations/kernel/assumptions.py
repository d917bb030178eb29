"""What declarations and givens say, so that they can be assumed in a claim and checked in a lemma."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from derivations.kernel.advice import WrittenGap
from derivations.kernel.algebra import ONE, ZERO, Scalar, is_integer
from derivations.kernel.atoms import Variable
from derivations.kernel.context import Context
from derivations.kernel.errors import Unproved
from derivations.kernel.inverses import determinant, is_semidefinite, is_zero
from derivations.kernel.matrices import SCALAR, SINGLE, Matrix, Named, Shape, as_value
from derivations.kernel.reading import Reader
from derivations.kernel.signs import (
    ANY,
    NEGATIVE,
    NIL,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    RELATIONS,
    Signs,
)
from derivations.kernel.words import (
    any_entry,
    diagonal,
    entry,
    equate,
    multiply,
    ones,
    trace,
    transpose,
    vector,
)
from derivations.notation.document import Kind
from derivations.notation.tree import Apply, Expr, Number

WHOLE = ("integer", "count", "size", "binary")
# For each kind of entry x, the signs of x - c.
_BOUNDS: dict[str, dict[int, Signs]] = {
    "positive": {0: POSITIVE},
    "nonnegative": {0: NONNEGATIVE},
    "count": {0: NONNEGATIVE},
    "size": {0: POSITIVE, 1: NONNEGATIVE},
    "probability": {0: POSITIVE, 1: NEGATIVE},
    "binary": {0: NONNEGATIVE, 1: NONPOSITIVE},
}


@dataclass(frozen=True)
class Condition:
    """Every entry of the matrix has one of these signs; with None, it is positive semidefinite."""

    matrix: Matrix
    signs: Signs | None

    def assume(self, ctx: Context) -> None:
        if self.signs is None:
            ctx.semidefinite[self.matrix] = None
        elif self.matrix.shape == SCALAR:
            ctx.assume(self.matrix.scalar, self.signs)
        elif self.signs == NIL:
            equate(ctx, self.matrix)
            ctx.refresh()
        else:
            ctx.assume_entries(self.matrix, self.signs)

    def holds(self, ctx: Context) -> bool:
        if self.signs is None or self.signs == NIL:
            return (is_zero if self.signs else is_semidefinite)(ctx, self.matrix)
        cells, at = any_entry(ctx, self.matrix)
        return cells.holds(at, self.signs)


def _filled(ctx: Context, shape: Shape, value: Scalar) -> Matrix:
    if shape == SCALAR or not value:
        return Matrix(shape, {(): value})
    return multiply(ctx, ones(ctx, shape[0]), ones(ctx, shape[1]).flipped) * value


def shape_of(reader: Reader, kind: Kind) -> Shape:
    sizes = [reader.size(size) for size in kind.sizes] or [SINGLE]
    return sizes[0], SINGLE if kind.form in ("vector", "simplex") else sizes[-1]


def declare(reader: Reader, name: str, kind: Kind) -> Matrix:
    """A new variable of this kind."""
    shape, whole = shape_of(reader, kind), kind.entries in WHOLE
    symmetric = kind.form in ("symmetric", "posdef")
    symbol = Variable(name, whole) if shape == SCALAR else Named(name, whole, symmetric, *shape)
    reader.ctx.declare(symbol)
    value = as_value(symbol)
    for condition in _of_kind(reader.ctx, value, kind):
        condition.assume(reader.ctx)
    return value


def is_of_kind(reader: Reader, value: Matrix, kind: Kind) -> bool:
    ctx = reader.ctx
    if value.shape != shape_of(reader, kind):
        return False
    if kind.entries in WHOLE and not is_integer(any_entry(ctx, value)[1]):
        return False
    symmetric = kind.form not in ("symmetric", "posdef") or is_zero(ctx, value - transpose(ctx, value))
    return symmetric and all(condition.holds(ctx) for condition in _of_kind(ctx, value, kind))


def _of_kind(ctx: Context, value: Matrix, kind: Kind) -> Iterator[Condition]:
    for c, signs in _BOUNDS.get("positive" if kind.form == "simplex" else kind.entries, {}).items():
        yield Condition(value - _filled(ctx, value.shape, Scalar.of(c)) if c else value, signs)
    if kind.form == "simplex":
        yield Condition(multiply(ctx, ones(ctx, value.shape[0]).flipped, value) - Matrix.of(ONE), NIL)
    if kind.form == "posdef":
        yield Condition(value, None)
        yield Condition(Matrix.of(determinant(ctx, value)), POSITIVE)


def is_plain_zero(expr: Expr) -> bool:
    """0, or a multiple of it, which may stand for a zero matrix."""
    match expr:
        case Apply("*" | "neg", parts):
            return any(map(is_plain_zero, parts))
    return isinstance(expr, Number) and not expr.value


def both_sides(reader: Reader, left: Expr, right: Expr) -> tuple[Matrix, Matrix]:
    """The values of two sides that have one shape."""
    a, b = reader.value(left), reader.value(right)
    if b == Matrix.of(ZERO) and is_plain_zero(right):
        return a, a * 0
    if a == Matrix.of(ZERO) and is_plain_zero(left):
        return b * 0, b
    if a.shape != b.shape:
        raise Unproved("the shapes do not fit")
    return a, b


def difference(reader: Reader, left: Expr, right: Expr) -> Matrix:
    a, b = both_sides(reader, left, right)
    return a - b


def conditions(reader: Reader, given: Expr, assuming: bool = False) -> Iterator[Condition]:
    """What the given says. Together they are equivalent to it, so they serve to assume it and to check it."""
    ctx = reader.ctx
    match given:
        case Apply("and", parts):
            for part in parts:
                yield from conditions(reader, part, assuming)
        case Apply("invertible", (matrix,)):
            value = reader.value(matrix)
            yield Condition(Matrix.of(determinant(ctx, value)), NONZERO)
            if assuming and value.is_diagonal:
                yield Condition(multiply(ctx, value, ones(ctx, value.size)), NONZERO)
        case Apply("diagonal", (matrix,)):
            value = reader.value(matrix)
            if assuming and value.size != SINGLE:  # name the diagonal, so that the matrix can be rewritten
                letter = Named(f"diagonal {len(ctx.variables)}", False, False, value.size, SINGLE)
                ctx.declare(letter)
                column = Matrix.word(letter)
                signs = NONNEGATIVE if is_semidefinite(ctx, value) else ANY
                yield Condition(column, signs & (NONZERO | ctx.sign(determinant(ctx, value))))
            else:
                column = vector(ctx, lambda at, i: Matrix.of(entry(at, value, i, i)), value.size)
            yield Condition(value - diagonal(ctx, column), NIL)
        case Apply("=" | "!=" as op, (left, right)):
            gap = difference(reader, left, right)
            if op == "=" or gap.shape == SCALAR:
                yield Condition(gap, RELATIONS[op])
            else:
                yield Condition(Matrix.of(trace(ctx, transpose(ctx, gap), gap)), POSITIVE)
                ctx.written.append(WrittenGap(gap))
        case Apply(op, (left, right)) if op in RELATIONS:
            a, b = reader.value(left), reader.value(right)  # a number is compared with every entry
            gap = (
                _filled(ctx, b.shape, a.scalar) - b
                if a.shape == SCALAR
                else a - _filled(ctx, a.shape, b.scalar)
            )
            yield Condition(gap, RELATIONS[op])
        case _:
            yield Condition(reader.value(given), POSITIVE)
