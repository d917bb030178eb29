"""Numbers that carry their derivative, so that a derivative is as exact as a value."""

from __future__ import annotations

from dataclasses import dataclass

from derivations.refute.functions import power
from derivations.refute.scalar import Function, Scalar, Varying, sign, times
from derivations.refute.work import Kink, NearZero


@dataclass(eq=False, slots=True)
class Dual(Varying):
    """`straight` says that it is linear in the variable: only then does a slope of zero make it constant."""

    value: Scalar
    slope: Scalar
    level: int
    straight: bool = False

    def plus(self, other: Scalar) -> Scalar:
        if not isinstance(other, Dual) or other.level < self.level:
            return Dual(self.value + other, self.slope, self.level, self.straight)
        value, slope = self.value + other.value, self.slope + other.slope
        straight = self.straight and other.straight
        return value if straight and not slope else Dual(value, slope, self.level, straight)

    def times(self, other: Scalar) -> Scalar:
        if not isinstance(other, Dual) or other.level < self.level:
            return Dual(times(self.value, other), times(self.slope, other), self.level, self.straight)
        slope = times(self.value, other.slope) + times(self.slope, other.value)
        return Dual(times(self.value, other.value), slope, self.level)

    def power(self, exponent: Scalar) -> Scalar:
        return self._chained(power(self.value, exponent), exponent * power(self.value, exponent - 1))

    def through(self, function: Function) -> Scalar:
        return self._chained(function(self.value), function.derivative(self.value))

    def sign(self) -> int:
        try:
            if found := sign(self.value):
                return found
        except NearZero:
            pass
        raise Kink("a derivative is taken where a formula changes")

    def _chained(self, value: Scalar, derivative: Scalar) -> Dual:
        return Dual(value, times(derivative, self.slope), self.level)


def parts(x: Scalar, level: int) -> tuple[Scalar, Scalar]:
    """The value, and the derivative by the variable at this level."""
    if not isinstance(x, Dual) or x.level < level:
        return x, 0
    if x.level == level:
        return x.value, x.slope
    (a, da), (b, db) = parts(x.value, level), parts(x.slope, level)
    return Dual(a, b, x.level), Dual(da, db, x.level)


def varies_at(x: Scalar, level: int) -> bool:
    return isinstance(x, Dual) and (
        x.level == level or varies_at(x.value, level) or varies_at(x.slope, level)
    )


def is_numeric(x: Scalar) -> bool:
    """Whether its value and all its derivatives are plain numbers."""
    return is_numeric(x.value) and is_numeric(x.slope) if isinstance(x, Dual) else not isinstance(x, Varying)


def undifferentiated(x: Scalar) -> Scalar:
    while isinstance(x, Dual):
        x = x.value
    return x
