"""The closed forms of the Beta, Gamma and normal integrals."""

from __future__ import annotations

from dataclasses import replace

from derivations.refute import polynomial
from derivations.refute.dual import Dual, parts
from derivations.refute.form import NoForm, Piece, Powers, Term
from derivations.refute.functions import beta, erf, exp, gamma, power, sqrt
from derivations.refute.interval import pi
from derivations.refute.polynomial import Polynomial
from derivations.refute.scalar import HALF, Scalar, divide, sign, tamed, times, total
from derivations.refute.work import Divergent


def closed_form(integrand: Scalar, piece: Piece) -> Scalar:
    """The integral over the piece. Raises `NoForm`, or `Divergent` where nothing could cancel that."""
    terms = piece.terms(integrand)
    piece.work.charge(40 * sum(len(term.factor) for term in terms))
    try:
        return total(_with_logs(term, piece) for term in terms)
    except Divergent:
        if len(terms) > 1 or terms[0].logs or len(terms[0].factor) > 1:
            raise NoForm from None
        sign(*terms[0].factor.values())
        raise


def _with_logs(term: Term, piece: Piece) -> Scalar:
    """log(b) is the derivative of b^e at e = 0."""
    if not term.logs:
        return _integral(term, piece)
    level = piece.level + len(term.logs)
    powers = term.powers * term.logs[0] ** Dual(0, 1, level)
    return parts(_with_logs(replace(term, powers=powers, logs=term.logs[1:]), piece), level)[1]


def _integral(term: Term, piece: Piece) -> Scalar:
    factor, powers, length = term.factor, term.powers, piece.length
    degrees = term.exponent.keys() - {0}
    is_gamma = length is None and not piece.whole_line and len(degrees) == 1
    if not powers and min(factor) >= 0 and degrees and degrees <= {1, 2} and not is_gamma:
        return _exponential_moments(factor, term.exponent, piece)
    if piece.whole_line:
        raise NoForm
    if length is not None and powers.right:
        piece.work.afford(10 * (max(factor) - min(factor)))
        factor, count = polynomial.without_root(factor, length)
        powers = powers * Powers(right=count)

    def moment(degree: int) -> Scalar:
        shape = tamed(powers.left + degree + 1)
        if length is not None and not degrees and not powers.others:
            return _beta(shape, powers.right + 1, length)
        if length is None and len(degrees) + len(powers.others) <= 1:
            return _beta_prime(shape, *powers.others[0]) if powers.others else _gamma(shape, term.exponent)
        raise NoForm

    return total(c * moment(degree) for degree, c in factor.items()) * exp(term.exponent.get(0, 0))


def _require_positive(*numbers: Scalar) -> None:
    if any(sign(number) <= 0 for number in numbers):
        raise Divergent("the integral diverges")


def _beta(a: Scalar, b: Scalar, length: Scalar) -> Scalar:
    """The integral of u^(a - 1) (length - u)^(b - 1) from 0 to the length."""
    _require_positive(a, b)
    return power(length, a + b - 1) * (divide(1, a) if b == 1 else beta(a, b))


def _beta_prime(a: Scalar, base: Polynomial, exponent: Scalar) -> Scalar:
    """The integral of u^(a - 1) (1 + q u^m)^exponent from 0 on."""
    if len(base) > 2:
        raise NoForm
    m = max(base)
    shape = divide(a, m)
    _require_positive(shape, -exponent - shape)
    return divide(beta(shape, -exponent - shape), m * power(base[m], shape))


def _gamma(a: Scalar, exponent: Polynomial) -> Scalar:
    """The integral of u^(a - 1) exp(-rate u^m) from 0 on."""
    m = next((degree for degree in exponent if degree), 1)
    shape, rate = divide(a, m), -exponent.get(m, 0)
    _require_positive(rate, shape)
    return divide(gamma(shape), abs(m) * power(rate, shape))


def _exponential_moments(factor: Polynomial, exponent: Polynomial, piece: Piece) -> Scalar:
    """The integral of a polynomial times exp(c + b u - a u^2), by parts."""
    a, b, c = -exponent.get(2, 0), exponent.get(1, 0), exponent.get(0, 0)

    def ends(k: int) -> Scalar:
        """u^k exp(exponent) at the far end, less that at the near end."""
        near = 0 if k or piece.whole_line else exp(c)
        if piece.length is None:
            return -near
        return power(piece.length, k) * exp(polynomial.value_at(exponent, piece.length)) - near

    if not a and piece.whole_line:
        raise NoForm
    piece.work.charge(20 * max(factor))
    moments = [_normal(a, b, c, piece) if a else divide(ends(0), b)]
    for k in range(max(factor)):
        if a:
            moments.append(divide(times(b, moments[k]) + times(k, moments[k - 1]) - ends(k), 2 * a))
        else:
            moments.append(divide(ends(k + 1) - (k + 1) * moments[k], b))
    return total(times(coefficient, moments[degree]) for degree, coefficient in factor.items())


def _normal(a: Scalar, b: Scalar, c: Scalar, piece: Piece) -> Scalar:
    """The integral of exp(c + b u - a u^2)."""
    if piece.length is not None and sign(a) < 0:
        raise NoForm
    _require_positive(a)
    mean = divide(b, 2 * a)
    whole = exp(c + times(b, mean) * HALF) * (pi().sqrt() * power(a, -HALF))
    if piece.whole_line:
        return whole
    upper = 1 if piece.length is None else erf(sqrt(a) * (piece.length - mean))
    return whole * (upper + erf(times(sqrt(a), mean))) * HALF
