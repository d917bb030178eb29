"""The precision and the linear term of a Gaussian exponent that is written entry by entry.

The kernel takes wᵀAw/2 - bᵀw from the exponent, and must see nothing left. So it is first given the
equations that write those products as the exponent has them.
"""

from __future__ import annotations

from derivations.kernel.algebra import ONE, Scalar
from derivations.kernel.context import View
from derivations.kernel.matrices import Diagonal, Dot, Matrix, Summed, Unit, Vector, flip
from derivations.kernel.rules import by_entries, count, entry, gradient, multiply, no_length, vector_of
from derivations.search.forms import quadratic, symbol_of
from derivations.search.knowledge import of_kind, on_top
from derivations.search.notes import mark


def natural_parameters(ctx: View, exponent: Scalar, w: Matrix) -> tuple[Matrix, Matrix]:
    """(A, b) with exponent = -wᵀAw/2 + bᵀw + a constant."""
    x = symbol_of(w)
    scaled = [v for v in of_kind(exponent, Vector) if x in v.variables and v.shape == w.shape]
    if len(scaled) == 1:
        curvature, b = _rescaled(ctx, exponent, w, scaled[0])
        return -curvature, b
    curvature, b = _quadratic(ctx, exponent, w)
    if any(of_kind(letter, Vector) for letter in of_kind(curvature, Summed)):
        curvature = _by_groups(ctx, curvature, b, w)
    return -curvature, b


def _quadratic(ctx: View, exponent: Scalar, w: Matrix) -> tuple[Matrix, Matrix]:
    """Terms are read off where a gradient would come entry by entry: with a diagonal, or a fixed size."""
    x, is_fixed = symbol_of(w), count(ctx, w.shape[0]).number is not None
    square, linear = Matrix.identity(w.shape[0]) * 0, w * 0
    for atom in on_top(exponent, Dot):
        c = exponent.coefficient(atom)
        if x in c.variables or not (of_kind(atom, Diagonal) or (is_fixed and not of_kind(atom, Unit))):
            continue
        word = atom.word if atom.word[-1:] in w.terms else flip(atom.word)
        row, middle = Matrix.word(*word[:-1]), word[1:-1]
        if word[-1:] not in w.terms or any(x in letter.variables for letter in middle):
            continue
        if x not in row.variables:
            exponent, linear = exponent - c * atom, linear + row.flipped * c
        elif flip(word[:1]) in w.terms:
            form = Matrix.word(*middle) if middle else Matrix.identity(w.shape[0])
            exponent, square = exponent - c * atom, square + (form + form.flipped) * c
    curvature, b = quadratic(ctx, exponent, w)
    return curvature + square, b + linear


def _rescaled(ctx: View, exponent: Scalar, w: Matrix, scaled: Vector) -> tuple[Matrix, Matrix]:
    """Where each entry has a variance of its own, the exponent holds the column of sⱼwⱼ, or diag(s)w."""
    column = Matrix.word(scaled)
    scale = gradient(ctx, column, symbol_of(w))
    plain = ctx.rebuild(exponent, {scaled: w * 0})
    (a, b), (c, d) = (_quadratic(ctx, f, w) for f in (plain, ctx.rebuild(exponent - plain, {scaled: w})))
    no_length(ctx, multiply(ctx, scale, w) - column)
    return a + multiply(ctx, scale, c, scale), b + multiply(ctx, scale, d)


def _by_groups(ctx: View, curvature: Matrix, b: Matrix, w: Matrix) -> Matrix:
    """Where each observation reads one entry, as w[z[i]], the curvature is diagonal."""
    inner, k = ctx.over("integer", ONE, count(ctx, w.shape[0]))
    diagonal = ctx.rebuild(Matrix.word(Diagonal(vector_of(ctx, entry(inner, curvature, k, k), w.shape[0]))))
    for word in (*multiply(ctx, diagonal, w).terms, *b.terms):
        if of_kind(column := Matrix.word(*word), Vector):
            mark(ctx, "spelt out", *multiply(ctx, w.flipped, column).scalar.atoms)
            by_entries(ctx, w.flipped, column)
    return diagonal
