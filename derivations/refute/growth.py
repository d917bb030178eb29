"""Rates of growth as t goes to infinity, such as t^2, 1/log(t) or exp(-t^2/2), and bounds on them."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from derivations.refute.functions import exp, log, power
from derivations.refute.interval import Interval, Plain, enclose, hull
from derivations.refute.scalar import HALF, as_plain, divide, sign, tamed
from derivations.refute.work import Unknown

# (a, b) stands for t^a log(t)^b, which grows. As an exception, (0, 0) stands for log(log(t)).
Scale: TypeAlias = tuple[int | Fraction, int | Fraction]
LOG: Scale = (0, 1)
LOG_LOG: Scale = (0, 0)
_NEGLIGIBLE = Fraction(1, 2**200)


@dataclass(frozen=True)
class Growth:
    """exp of the sum of `weight * scale`, with the fastest scale first."""

    weights: tuple[tuple[Scale, Plain], ...] = ()

    def __mul__(self, other: Growth) -> Growth:
        if not self.weights or not other.weights:
            return self if self.weights else other
        total = dict(self.weights)
        for scale, weight in other.weights:
            total[scale] = as_plain(tamed(total.get(scale, 0) + weight))
        return Growth(tuple((scale, total[scale]) for scale in sorted(total, reverse=True) if total[scale]))

    def __pow__(self, exponent: Plain) -> Growth:
        return Growth(tuple((scale, weight * exponent) for scale, weight in self.weights if exponent))

    def __truediv__(self, other: Growth) -> Growth:
        return Growth() if self == other else self * other**-1

    def trend(self) -> int:
        """1 if it tends to infinity, -1 if to zero, and 0 if it is constant."""
        return sign(self.weights[0][1]) if self.weights else 0

    def degree(self) -> Plain | None:
        """The p for which it is t^p."""
        if not self.weights:
            return 0
        return self.weights[0][1] if [scale for scale, _ in self.weights] == [LOG] else None

    def as_scale(self) -> Scale:
        weights = dict(self.weights)
        a, b = weights.pop(LOG, 0), weights.pop(LOG_LOG, 0)
        if weights or isinstance(a, Interval) or isinstance(b, Interval):
            raise Unknown("a function grows too fast to be followed")
        return a, b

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


def scaled(a: Plain, b: Plain = 0) -> Growth:
    """t^a log(t)^b."""
    return Growth(tuple((scale, weight) for scale, weight in ((LOG, a), (LOG_LOG, b)) if weight))


def _largest(a: int | Fraction, b: int | Fraction, start: int) -> Interval:
    """The values of t^a log(t)^b from `start` on. If it turns, it does so where log(t) = -b/a."""
    if (a, b) >= (0, 0):
        raise Unknown("a function is not known to tend to zero")
    at = log(start)
    if b > 0 and enclose(as_plain(at + divide(b, a))).sign() != 1:
        at = -divide(b, a)
    return hull(0, as_plain(exp(a * at) * power(at, b)))
