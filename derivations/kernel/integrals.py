"""Integrals and expectations. An integral has a value here only once it is shown to converge."""

from __future__ import annotations

from derivations.kernel.advice import Bound, Change, Cut, Parts, Primitive, Standard
from derivations.kernel.algebra import HALF, ONE, ZERO, Scalar, exp, total
from derivations.kernel.atoms import PI, Symbol, Variable
from derivations.kernel.context import Context, Summand, remembered
from derivations.kernel.derivatives import Map, differentiate, slope
from derivations.kernel.errors import Unproved
from derivations.kernel.functions import gamma, power, root
from derivations.kernel.inverses import determinant, inverse, is_semidefinite
from derivations.kernel.limits import approach, leading, limit, trend
from derivations.kernel.matrices import SINGLE, Matrix, Named, Size, as_value
from derivations.kernel.signs import NEGATIVE, NIL, NONNEGATIVE, POSITIVE
from derivations.kernel.standard import cite
from derivations.kernel.sums import as_term, product, summation, through_sum
from derivations.kernel.words import count, entry, multiply, ones, unit


def integral(ctx: Context, integrand: Summand, lower: Bound, upper: Bound) -> Scalar:
    """The integral over an open interval; it changes sign when the ends are swapped."""
    if lower is not None and upper is not None:
        if ctx.sign(upper - lower) <= NEGATIVE:
            return -integral(ctx, integrand, upper, lower)
        ctx.require(upper - lower, NONNEGATIVE, "the ends of an integral may be in either order")
        if upper == lower:
            return ZERO
        ctx.require(upper - lower, POSITIVE, "the interval may be empty")
    inner, t = ctx.over("real", lower, upper)
    try:
        f = integrand(inner, t).scalar
    except Unproved as failure:  # a branch of a piecewise form may be defined on its own part alone
        if (seam := ctx.advisor.seam(inner.view, failure)) is None:
            raise
        integrand(ctx, ctx.checked(seam))
        return _in_two(ctx, integrand, lower, seam, upper)
    return _integral_of(ctx, f, lower, upper)


@remembered
def _integral_of(ctx: Context, f: Scalar, lower: Bound, upper: Bound) -> Scalar:
    """Of an f in the variable of the interval, which is not empty. It must converge in each part."""
    inner, t = ctx.over("real", lower, upper)
    match ctx.advisor.integral_move(ctx.view, f, lower, upper) if f else Parts(()):
        case Parts(summands):
            parts = [inner.checked(part) for part in summands]
            inner.require(total(parts) - f, NIL, "the parts do not add up")
            return total(integral(ctx, as_term(part, t), lower, upper) for part in parts)
        case Cut(point):
            return _in_two(ctx, as_term(f, t), lower, ctx.checked(point), upper)
        case Change() as move:
            return _substituted(ctx, as_term(f, t), lower, upper, move)
        case Primitive(function):
            rate = differentiate(inner, inner.checked(function), t.atoms[0])
            inner.require(rate - f, NIL, "this is not an antiderivative")
            ctx.cited.add("fundamental-theorem")
            return (
                limit(ctx, as_term(function, t), upper, -1) - limit(ctx, as_term(function, t), lower, 1)
            ).scalar
        case Standard() as move:
            return cite(ctx, move, "real", f, lower, upper)
    return through_sum(ctx, f, t, lambda at, g: Matrix.of(integral(at, g, lower, upper))).scalar


def _in_two(ctx: Context, f: Summand, lower: Bound, point: Scalar, upper: Bound) -> Scalar:
    for gap in (ONE if lower is None else point - lower, ONE if upper is None else upper - point):
        ctx.require(gap, POSITIVE, "a kink may lie outside the interval")
    return integral(ctx, f, lower, point) + integral(ctx, f, point, upper)


def _substituted(ctx: Context, f: Summand, lower: Bound, upper: Bound, move: Change) -> Scalar:
    """∫ f(t) dt = ∫ f(g(u)) |g'(u)| du, for a smooth, strictly monotone g onto the interval."""
    start, stop = (None if end is None else ctx.checked(end) for end in (move.lower, move.upper))
    ctx.require(ONE if start is None or stop is None else stop - start, POSITIVE, "the new interval is empty")
    inner, u = ctx.over("real", start, stop)
    rate = differentiate(inner, inner.checked(move.value), u.atoms[0])
    direction = 1 if inner.holds(rate, POSITIVE) else -1
    inner.require(rate * direction, POSITIVE, "the change of variable may not be monotone")
    g = as_term(move.value, u)
    for end, side, target in zip((start, stop), (1, -1), (lower, upper)[::direction], strict=True):
        if target is not None:
            ctx.require(limit(ctx, g, end, side).scalar - target, NIL, "the change of variable misses an end")
            continue
        near, h, x = approach(ctx, end, side)
        c, growth = leading(near, g(near, x).scalar, h)
        unbounded = c * (-side * direction) if trend(near, growth, h) > 0 else ZERO
        near.require(unbounded, POSITIVE, "the change of variable misses an end")
    ctx.cited.add("change-of-variable")
    new = f(inner, move.value).scalar * rate * direction
    return integral(ctx, as_term(new, u), start, stop)


@remembered
def _anywhere(ctx: Context, size: Size) -> tuple[Context, Symbol, Matrix]:
    """A new column, or number, of which nothing is known."""
    name = f"#{ctx.depth}"
    symbol = Variable(name, False) if size == SINGLE else Named(name, False, False, size, SINGLE)
    return ctx.binding(symbol), symbol, as_value(symbol)


def expectation(ctx: Context, f: Map, mean: Matrix, variance: Matrix) -> Matrix:
    """E f(y) = f(m) + ½ Σᵢⱼ Cᵢⱼ ∂ᵢ∂ⱼf, for y of mean m and covariance C, and f of degree at most 2."""
    size = variance.size
    if mean.shape != (size, SINGLE) or not is_semidefinite(ctx, variance):
        raise Unproved(
            "a covariance must be positive semidefinite", variance.scalar if size == SINGLE else None
        )
    inner, atom, y = _anywhere(ctx, size)
    value = f(inner, y)

    def along(*directions: Matrix) -> Map:
        if not directions:
            return lambda at, x: at.rebuild(value, {atom: x})
        return lambda at, x: slope(at, along(*directions[1:]), x, directions[0])

    other, _, u = _anywhere(inner, size)
    if along(u, u, u)(other, y):
        raise Unproved("Expect needs a polynomial of degree at most 2")

    def curvature(at: Context, k: Scalar) -> Matrix:
        return along(unit(at, k, size), multiply(at, variance, unit(at, k, size)))(at, mean)

    ctx.cited.add("linear-expectation")
    return along()(ctx, mean) + summation(ctx, curvature, ONE, count(ctx, size)) * HALF


def space_integral(ctx: Context, f: Map, size: Size) -> Matrix:
    """∫ p(w) exp(-wᵀAw/2 + bᵀw) dw = √((2π)^d/det A) exp(bᵀA⁻¹b/2) E p, at mean A⁻¹b, covariance A⁻¹."""
    inner, _, w = _anywhere(ctx, size)
    return _space_integral_of(ctx, f(inner, w), size)


@remembered
def _space_integral_of(ctx: Context, left: Matrix, size: Size) -> Matrix:
    inner, atom, w = _anywhere(ctx, size)

    def gaussian(part: Matrix, precision: Matrix, b: Matrix) -> Matrix:
        if not is_semidefinite(ctx, ctx.checked(precision)) or precision.size != size:
            raise Unproved("the integral may diverge")
        covariance = inverse(ctx, precision)
        mean = multiply(ctx, covariance, ctx.checked(b))
        p = part * exp(multiply(inner, w.flipped, multiply(inner, precision, w) * HALF - b).scalar)
        scale = power(ctx, PI * 2, count(ctx, size) * HALF) / root(ctx, determinant(ctx, precision))
        moments = expectation(ctx, lambda at, x: at.rebuild(p, {atom: x}), mean, covariance)
        return moments * (scale * exp(multiply(ctx, b.flipped, mean).scalar * HALF))

    result = Matrix(left.shape, {})
    for part, precision, b in ctx.advisor.gaussians(inner.view, left, w):
        left, result = left - inner.checked(part), result + gaussian(part, precision, b)
    if left:
        raise Unproved("the integrand is not a polynomial times a Gaussian")
    ctx.cited.add("multivariate-gaussian")
    return result


def simplex_integral(ctx: Context, f: Map, size: Size) -> Matrix:
    """∫ ∏ tⱼ^(αⱼ - 1) dt = ∏ Γ(αⱼ) / Γ(Σ αⱼ) over positive t with Σ tⱼ = 1, where every αⱼ > 0."""
    return Matrix.of(_simplex_integral_of(ctx, f(*_anywhere_positive(ctx, size)).scalar, size))


@remembered
def _anywhere_positive(ctx: Context, size: Size) -> tuple[Context, Matrix]:
    _, symbol, t = _anywhere(ctx, size)
    inner = ctx.binding(symbol)
    inner.assume_entries(t, POSITIVE)
    return inner, t


@remembered
def _simplex_integral_of(ctx: Context, left: Scalar, size: Size) -> Scalar:
    inner, t = _anywhere_positive(ctx, size)
    result, length = ZERO, count(ctx, size)

    def dirichlet(alpha: Matrix) -> tuple[Scalar, Scalar]:
        kernel = product(
            inner, lambda c, j: Matrix.of(power(c, entry(c, t, j), entry(c, alpha, j) - 1)), ONE, length
        )
        top = product(ctx, lambda c, j: Matrix.of(gamma(c, entry(c, alpha, j))), ONE, length)
        return kernel, top / gamma(ctx, multiply(ctx, ones(ctx, size).flipped, alpha).scalar)

    for c, alpha in ctx.advisor.dirichlets(inner.view, left, t):
        kernel, value = dirichlet(ctx.checked(alpha))
        left, result = left - kernel * ctx.checked(c), result + value * c
    inner.require(left, NIL, "the integrand is not a product of powers")
    ctx.cited.add("dirichlet-integral")
    return result
