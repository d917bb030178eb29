"""Factors of a polynomial over the rationals. The kernel multiplies them together again."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache

from derivations.kernel.polynomials import Exponents, Factors, Polynomial, Rational


def factored(polynomial: Polynomial) -> Factors:
    """For a polynomial that no variable divides."""
    # ax + b, where a or b is a single term, has no factors; SymPy is slow to see that.
    columns = zip(*polynomial, strict=True)
    if any(max(powers) == 1 and sum(powers) in (1, len(powers) - 1) for powers in columns):
        return [(polynomial, 1)]
    return _by_sympy(tuple(sorted(polynomial.items())))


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
