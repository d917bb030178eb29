"""The rules by which a search may establish a sign. Each returns the value whose sign it learnt.

Each checks that what it is given is defined.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from derivations.kernel.algebra import ONE, Atom, Scalar, is_integer, total
from derivations.kernel.atoms import PI, Erf
from derivations.kernel.context import Context, View
from derivations.kernel.errors import Unproved
from derivations.kernel.functions import log
from derivations.kernel.inverses import determinant, is_semidefinite
from derivations.kernel.limits import at_zero, leading
from derivations.kernel.matrices import SCALAR, Matrix, combine
from derivations.kernel.signs import ANY, NIL, NONNEGATIVE, NONZERO, POSITIVE, Signs, product_sign, sum_sign
from derivations.kernel.sums import as_term, summation
from derivations.kernel.words import entry, multiply, transpose


def combination(
    ctx: Context, terms: Sequence[Sequence[tuple[Scalar, int]]], goal: Scalar | None = None
) -> Scalar:
    """The sign of Σ ∏ f^k, and of a goal that is equal to it, follows from the signs of the f."""
    values, signs = [], []
    for term in map(tuple, terms):  # read twice, so it must not be an iterator
        powers = (ctx.checked(f) ** k if k >= 0 else ctx.reciprocal(ctx.checked(f)) ** -k for f, k in term)
        values.append(math.prod(powers, start=ONE))
        signs.append(product_sign((ctx.evident(f), k) for f, k in term))
    value = total(values)
    return ctx.learn(value if goal is None or ctx.checked(goal) - value else goal, sum_sign(signs))


def restated(ctx: Context, value: Scalar) -> Scalar:
    """A value has the sign of its normal form, and the other way round."""
    new = ctx.rebuild(value)
    signs = ctx.evident(value) & ctx.evident(new)
    ctx.learn(value, signs)
    return ctx.learn(new, signs)


def whole_gap(ctx: Context, value: Scalar) -> Scalar:
    """A positive whole number is at least 1."""
    known = is_integer(ctx.checked(value)) and ctx.evident(value) <= POSITIVE
    return ctx.learn(value - 1, NONNEGATIVE if known else ANY)


def tangent(ctx: Context, x: Scalar) -> Scalar:
    """x - 1 - log x ≥ 0 for x > 0, with equality only at 1."""
    ctx.cited.add("log-inequality")
    return ctx.learn(
        x - 1 - log(ctx, ctx.checked(x)), POSITIVE if ctx.sign(x - 1) <= NONZERO else NONNEGATIVE
    )


def constant_bounds(ctx: Context, value: Scalar) -> list[Scalar]:
    """3.14159 < π < 3.1416, and -1 < erf < 1."""
    if value == PI:
        return [ctx.learn(PI * 100_000 - 314_159, POSITIVE), ctx.learn(-PI * 10_000 + 31_416, POSITIVE)]
    is_erf = isinstance(value.atom, Erf)
    return [ctx.learn(ONE + ctx.checked(value) * side, POSITIVE) for side in (1, -1) if is_erf]


def entry_bound(ctx: Context, position: int, i: Scalar, j: Scalar) -> Scalar:
    """What holds for every entry holds for this one."""
    matrix, signs = ctx.entrywise[position]
    return ctx.learn(entry(ctx, ctx.rebuild(matrix), ctx.checked(i), ctx.checked(j)), signs)


def termwise(ctx: Context, parts: Sequence[Scalar], lower: Scalar, upper: Scalar) -> Scalar:
    """Σf + Σg + … has the sign that f + g + … has at every index, or is 0 if there may be no index."""
    inner, i = ctx.over("integer", ctx.checked(lower), ctx.checked(upper))
    signs = inner.evident(total(map(inner.checked, parts)))
    signs = sum_sign([signs, signs]) | (frozenset() if ctx.sign(upper - lower) <= NONNEGATIVE else NIL)
    return ctx.learn(total(summation(ctx, as_term(f, i), lower, upper).scalar for f in parts), signs)


def step_by_step(ctx: Context, value: Scalar, n: Atom, first: Scalar, wanted: Signs) -> Scalar:
    """f(n) = f(a) + Σ (f(m + 1) - f(m)) over a ≤ m < n, so it has the sign that these share."""
    ctx.require(n.scalar - ctx.checked(first), NONNEGATIVE, "an induction must start below its variable")
    inner, m = ctx.over("integer", first, ctx.checked(n.scalar) - 1)
    step = inner.rebuild(ctx.checked(value), {n: m + 1}) - inner.rebuild(value, {n: m})
    proved = inner.holds(step, wanted | NIL) and ctx.holds(ctx.rebuild(value, {n: first}), wanted)
    return ctx.learn(value, wanted if proved and wanted in (NIL, NONNEGATIVE, POSITIVE) else ANY)


def by_cases(ctx: Context, value: Scalar, question: Scalar, work: Callable[[View], object]) -> Scalar:
    """The signs of a value are those that it has in some case. `work` may call rules in each."""
    signs: Signs = frozenset()
    for case in ctx.branches(question):
        work(case.view)
        signs |= case.evident(restated(case, ctx.checked(value)))
    return ctx.learn(value, signs)


def eventually(ctx: Context, value: Scalar) -> Scalar:
    """Near enough to h = 0, a value has the strict sign of its limit, or of its leading coefficient."""
    h = next((h for h in reversed(ctx.moving) if h in ctx.checked(value).variables), None)
    if h is None:
        return value
    c = leading(ctx, value, h)[0] if ctx.evident(h.scalar) <= POSITIVE else at_zero(ctx, value, h)
    return ctx.learn(value, ANY if 0 in ctx.sign(c) else ctx.sign(c))


def squares(ctx: Context, terms: Sequence[tuple[Scalar, Matrix, Matrix]], strictly: bool = True) -> Matrix:
    """Σ c BᵀPB is positive semidefinite if each c ≥ 0 and each P is.

    It is definite if in one term c > 0, and P and BᵀB are invertible. That is tried if `strictly`.
    """
    parts, definite = [], False
    for c, b, p in terms:
        if not (ctx.holds(ctx.checked(c), NONNEGATIVE) and is_semidefinite(ctx, ctx.checked(p))):
            raise Unproved("a matrix may not be positive semidefinite")
        parts.append(multiply(ctx, transpose(ctx, ctx.checked(b)), p, b) * c)
        if strictly and not definite and ctx.sign(c) <= POSITIVE and p.size == b.shape[0]:
            gram = multiply(ctx, transpose(ctx, b), b)
            definite = all(ctx.sign(determinant(ctx, side)) <= NONZERO for side in (gram, p))
    result = combine(parts[0].shape, parts)
    ctx.semidefinite[result] = None
    if result.shape != SCALAR:
        ctx.cited.add("positive-definite")
    ctx.learn(determinant(ctx, result), POSITIVE if definite else NONNEGATIVE)
    return result
