"""Rates of growth as t goes to infinity, such as t^2, 1/log(t) or exp(-t^2/2), and bounds on them."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TypeAlias

from derivations.refute.functions import exp, log, power
from derivations.refute.interval import Interval, Plain, enclose, hull
from derivations.refute.scalar import HALF, as_plain, divide, sign
from derivations.refute.work import Unknown

# (a, b) stands for t^a log(t)^b, which grows. As an exception, (0, 0) stands for log(log(t)).
Scale: TypeAlias = tuple[int | Fraction, int | Fraction]
LOG: Scale = (0, 1)
LOG_LOG: Scale = (0, 0)
_NEGLIGIBLE = Fraction(1, 2**200)


@dataclass(frozen=True)
class Growth:
    """exp of the sum of `multiple * unit * scale`, with the fastest scale first.

    A unit is 1 or an interval. Only the multiples are added, so that what is inexact still cancels exactly.
    """

    multiples: tuple[tuple[tuple[Scale, Plain], int | Fraction], ...] = ()

    def __mul__(self, other: Growth) -> Growth:
        if not self.multiples or not other.multiples:
            return self if self.multiples else other
        total = dict(self.multiples)
        for key, multiple in other.multiples:
            total[key] = total.get(key, 0) + multiple
        order = sorted(total, key=lambda key: (key[0], key[1] == 1), reverse=True)
        return Growth(tuple((key, total[key]) for key in order if total[key]))

    def __pow__(self, exponent: Plain) -> Growth:
        if isinstance(exponent, Interval):
            powers = (exponential(scale, weight * exponent) for scale, weight in self.weights)
            return math.prod(powers, start=Growth())
        return Growth(tuple((key, multiple * exponent) for key, multiple in self.multiples if exponent))

    def __truediv__(self, other: Growth) -> Growth:
        return self * other**-1

    @cached_property
    def weights(self) -> list[tuple[Scale, Plain]]:
        """The whole coefficient of each scale."""
        total: dict[Scale, Plain] = {}
        for (scale, unit), multiple in self.multiples:
            total[scale] = total.get(scale, 0) + multiple * unit
        return list(total.items())

    def trend(self) -> int:
        """1 if it tends to infinity, -1 if to zero, and 0 if it is constant."""
        return sign(self.weights[0][1]) if self.weights else 0

    def degree(self) -> Plain | None:
        """The p for which it is t^p."""
        if not self.weights:
            return 0
        return self.weights[0][1] if [scale for scale, _ in self.weights] == [LOG] else None

    def is_scale(self) -> bool:
        return all(scale in (LOG, LOG_LOG) and unit == 1 for (scale, unit), _ in self.multiples)

    def as_scale(self) -> Scale:
        if not self.is_scale():
            raise Unknown("a function grows too fast to be followed")
        multiples = dict(self.multiples)
        return multiples.get((LOG, 1), 0), multiples.get((LOG_LOG, 1), 0)

    def values(self, start: int | None) -> Interval:
        """Its values from `start` on, if it tends to zero. With no start, those from some point on."""
        if self.trend() >= 0:
            raise Unknown("a function is not known to tend to zero")
        if start is None:
            return hull(0, _NEGLIGIBLE)
        if (degree := self.degree()) is not None:
            return hull(0, as_plain(power(start, degree)))
        ((a, b), rate), *slower = self.weights
        if (a, b) == LOG_LOG:
            return hull(0, as_plain(power(log(start), rate)))
        for (c, d), weight in slower:  # log(log(t)) lies between 0 and log(t)^(1/2)
            rate = rate + weight * _largest(c - a, (HALF if (c, d) == LOG_LOG else d) - b, start)
        if sign(rate) >= 0:
            raise Unknown("a function has not begun to fall")
        return hull(0, as_plain(exp(divide(enclose(rate).high, _largest(-a, -b, start).high))))


def exponential(scale: Scale, weight: Plain) -> Growth:
    """exp(weight * scale)."""
    if isinstance(weight, Interval):
        return Growth((((scale, weight), 1),))
    return Growth((((scale, 1), weight),) if weight else ())


def scaled(a: Plain, b: Plain = 0) -> Growth:
    """t^a log(t)^b."""
    return exponential(LOG, a) * exponential(LOG_LOG, b)


def _largest(a: int | Fraction, b: int | Fraction, start: int) -> Interval:
    """The values of t^a log(t)^b from `start` on. If it turns, it does so where log(t) = -b/a."""
    if (a, b) >= (0, 0):
        raise Unknown("a function is not known to tend to zero")
    at = log(start)
    if b > 0 and enclose(as_plain(at + divide(b, a))).sign() != 1:
        at = -divide(b, a)
    return hull(0, as_plain(exp(a * at) * power(at, b)))
