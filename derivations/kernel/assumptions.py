"""What declarations and givens say, so that they can be assumed in a claim and checked in a lemma."""

from __future__ import annotations

from collections.abc import Iterator

from derivations.kernel.advice import WrittenGap
from derivations.kernel.algebra import ZERO
from derivations.kernel.atoms import Variable
from derivations.kernel.chance.measures import any_value
from derivations.kernel.errors import Unproved
from derivations.kernel.inverses import determinant, is_semidefinite
from derivations.kernel.kinds import Condition, filled, of_kind
from derivations.kernel.matrices import SCALAR, SINGLE, Matrix, Named, Shape, as_value
from derivations.kernel.reading import Reader
from derivations.kernel.signs import (
    ANY,
    NIL,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    RELATIONS,
)
from derivations.kernel.words import (
    diagonal,
    entry,
    multiply,
    ones,
    trace,
    transpose,
    vector,
)
from derivations.notation.document import Kind
from derivations.notation.properties import PROPERTIES
from derivations.notation.tree import Apply, Bind, Expr, Name, Number, Random


def shape_of(reader: Reader, kind: Kind) -> Shape:
    sizes = [reader.size(size) for size in kind.sizes] or [SINGLE]
    return sizes[0], SINGLE if kind.form in ("vector", "simplex") else sizes[-1]


def declare(reader: Reader, name: str, kind: Kind) -> Matrix:
    """A new variable of this kind."""
    shape, whole = shape_of(reader, kind), kind.is_whole
    symmetric = kind.form in ("symmetric", "posdef")
    symbol = Variable(name, whole) if shape == SCALAR else Named(name, whole, symmetric, *shape)
    reader.ctx.declare(symbol)
    value = as_value(symbol)
    for condition in of_kind(reader.ctx, value, kind):
        condition.assume(reader.ctx)
    return value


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
        case Apply("independent" | "iid"):  # these were taken in before all others
            if not assuming and not ctx.proof.model.implies(given):
                raise Unproved("an independence is not shown to hold")
        case Bind("Every", _, body, (Random(name),)):  # and this, but reading it shows what must converge
            inner, _, value = any_value(ctx, name)
            for one in conditions(reader.within(given, inner, value), body, assuming):
                if not (assuming or one.holds(inner)):
                    raise Unproved("a density is not shown to have this formula at every value")
        case Apply(op, (Name(f),)) if op in PROPERTIES:  # and so were these
            if not any(known.implies(PROPERTIES[op]) for known in ctx.proof.model.properties.get(f, ())):
                raise Unproved(f"{f} is not shown to be {op}")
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
                filled(ctx, b.shape, a.scalar) - b
                if a.shape == SCALAR
                else a - filled(ctx, a.shape, b.scalar)
            )
            yield Condition(gap, RELATIONS[op])
        case _:
            yield Condition(reader.value(given), POSITIVE)
