"""Determinants, inverses and definiteness. A matrix is invertible where its determinant is not zero."""

from __future__ import annotations

import math

from derivations.kernel.algebra import ONE, ZERO, Scalar, by_order
from derivations.kernel.context import Context, remembered
from derivations.kernel.functions import absolute, power
from derivations.kernel.matrices import SCALAR, Determinant, Inverse, Letter, Matrix, Word
from derivations.kernel.signs import NIL, NONNEGATIVE, NONZERO
from derivations.kernel.words import any_entry, count, diagonal, entry, multiply, transpose, vector


def _scaled(ctx: Context, matrix: Matrix) -> tuple[Scalar, Matrix]:
    """(c, M/c) for a c ≠ 0 chosen so that the multiples of one matrix share a form."""

    def order(word: Word) -> tuple[int, int, list[Letter], Word]:
        # In a limit, divide by the largest coefficient: then the others stay finite.
        powers = (dict(m).get(h, 0) for h in ctx.moving[-1:] for m in matrix.terms[word].terms)
        return min(powers, default=0), -len(word), sorted(word), word

    if len(matrix.terms) == 1:
        ((word, c),) = matrix.terms.items()
        return c, Matrix(matrix.shape, {word: ONE})
    for word in sorted(matrix.terms, key=order):
        if ctx.sign(matrix.terms[word]) <= NONZERO:
            c = absolute(ctx, matrix.terms[word])
            return c, matrix * c**-1
    return ONE, matrix


def _square_letters(matrix: Matrix) -> list[Letter]:
    """The letters, if the matrix is one product of square ones."""
    letters = [letter for word in matrix.terms for letter in word]
    return letters if len(matrix.terms) == 1 and all(x.shape == matrix.shape for x in letters) else []


@remembered
def determinant(ctx: Context, matrix: Matrix) -> Scalar:
    """det(cA) = cⁿ det A, det(AB) = det A det B, det Aᵀ = det A; a diagonal's is its product."""
    size = count(ctx, matrix.size)
    if matrix.shape == SCALAR or not matrix:
        return matrix.scalar if matrix else ZERO
    if matrix.is_diagonal:
        return ctx.proof.product(ctx, lambda c, i: Matrix.of(entry(c, matrix, i, i)), ONE, size)
    c, matrix = _scaled(ctx, matrix)
    letters = _square_letters(matrix)
    if len(letters) > 1 or c != ONE:
        ctx.cited.add("determinant-product")
    scale = power(ctx, c, size)
    match letters:
        case [Inverse(undone)]:
            return scale * ctx.reciprocal(determinant(ctx, undone))
        case [_, _, *_]:
            return math.prod((determinant(ctx, Matrix.word(x)) for x in letters), start=scale)
    return scale * ctx.solved(Determinant(min(matrix, transpose(ctx, matrix), key=by_order)))


@remembered
def inverse(ctx: Context, matrix: Matrix) -> Matrix:
    """(cA)⁻¹ = A⁻¹/c, (AB)⁻¹ = B⁻¹A⁻¹ and (A⁻¹)⁻¹ = A, where det ≠ 0; a diagonal inverts by entry."""
    size = matrix.size
    if not any(matrix.terms):
        return Matrix.identity(size) * ctx.reciprocal(matrix.terms.get((), ZERO))
    if matrix.is_diagonal:
        return diagonal(ctx, vector(ctx, lambda c, i: Matrix.of(c.reciprocal(entry(c, matrix, i, i))), size))
    ctx.require(determinant(ctx, matrix), NONZERO, "a matrix may not be invertible")
    c, matrix = _scaled(ctx, matrix)
    match _square_letters(matrix):
        case [Inverse(undone)]:
            parts = [undone]
        case [_, _, *_] as letters:
            parts = [inverse(ctx, Matrix.word(x)) for x in reversed(letters)]
        case _:
            parts = [Matrix.word(Inverse(matrix))]
    return multiply(ctx, *parts) * ctx.reciprocal(c)


def is_semidefinite(ctx: Context, matrix: Matrix) -> bool:
    """Whether M is symmetric with vᵀMv ≥ 0 for all v. Inverses and non-negative diagonals keep that."""
    if not any(matrix.terms):
        return matrix.shape[0] == matrix.shape[1] and ctx.holds(matrix.terms.get((), ZERO), NONNEGATIVE)
    if matrix in ctx.semidefinite:
        return True
    if matrix.is_diagonal:
        inner, i = ctx.over("integer", ONE, count(ctx, matrix.size))
        return inner.holds(entry(inner, matrix, i, i), NONNEGATIVE)
    match _square_letters(matrix):
        case [Inverse(undone) as letter] if matrix == Matrix.word(letter):
            return is_semidefinite(ctx, undone)
    ctx.advisor.decompose(ctx.view, matrix)
    return matrix in ctx.semidefinite


def is_zero(ctx: Context, matrix: Matrix) -> bool:
    """M = 0 if every entry of LMR is 0, for invertible L and R."""
    if not matrix or matrix.shape == SCALAR:
        return not matrix or ctx.holds(matrix.scalar, NIL)
    for left, right in ctx.advisor.multipliers(ctx.view, matrix):
        if all(ctx.holds(determinant(ctx, ctx.checked(side)), NONZERO) for side in (left, right)):
            cells, at = any_entry(ctx, multiply(ctx, left, matrix, right))
            if cells.holds(at, NIL):
                return True
    return False
