"""Factors of a polynomial over the rationals. The kernel multiplies them together again."""

from __future__ import annotations

import math
from fractions import Fraction
from functools import cache, lru_cache
from random import Random

from derivations.kernel.polynomials import Exponents, Factors, Polynomial, Rational

BITS = 64


def factored(polynomial: Polynomial) -> Factors:
    """For a polynomial that no variable divides."""
    if _looks_irreducible(polynomial):
        return [(polynomial, 1)]
    return _by_sympy(tuple(sorted(polynomial.items())))


def _looks_irreducible(polynomial: Polynomial) -> bool:
    """As ax² + bx + c in one variable, with large numbers for the others. SymPy is slow to find no factors.

    A factor without x would be a large common divisor of a, b and c. Two with x make b² - 4ac a square.
    """
    degrees = [max(powers) for powers in zip(*polynomial, strict=True)]
    x = degrees.index(min(degree for degree in degrees if degree))
    if degrees[x] > 2:
        return False
    point = [1 if k == x else _large(k) for k in range(len(degrees))]
    scale = math.lcm(*(c.denominator for c in polynomial.values()))
    coefficients = [0, 0, 0]
    for row, weight in polynomial.items():
        coefficients[row[x]] += int(weight * scale) * math.prod(map(pow, point, row))
    c, b, a = coefficients
    discriminant = b * b - 4 * a * c
    splits = a and discriminant >= 0 and math.isqrt(discriminant) ** 2 == discriminant
    return not splits and math.gcd(a, b, c).bit_length() < BITS // 2


@cache
def _large(k: int) -> int:
    return Random(k).getrandbits(BITS)


@lru_cache(maxsize=1024)
def _by_sympy(terms: tuple[tuple[Exponents, Rational], ...]) -> Factors:
    from sympy import QQ, ring  # slow to import, and most lines never need it

    polynomials = ring([f"x{i}" for i in range(len(terms[0][0]))], QQ)[0]
    _, parts = polynomials.from_dict({row: QQ(c.numerator, c.denominator) for row, c in terms}).factor_list()
    exact = [
        (sorted((row, Fraction(int(c.numerator), int(c.denominator))) for row, c in part.items()), k)
        for part, k in parts
    ]
    return [(dict(part), k) for part, k in sorted(exact, key=lambda pair: (len(pair[0]), pair))]
