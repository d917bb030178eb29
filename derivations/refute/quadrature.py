"""The integral from 0 to 1 of a function that has no closed form: a quick estimate, or an enclosure."""

from __future__ import annotations

import heapq
import math
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction

from mpmath import inf, mpf

from derivations.refute.dual import Dual, parts
from derivations.refute.germ import Ray
from derivations.refute.interval import Interval, Plain, around, enclose, hull
from derivations.refute.scalar import Scalar, as_plain, reciprocal
from derivations.refute.work import Divergent, Undefined, Unknown, Work

Integrand = Callable[[Scalar], Scalar]
_FIRST_CELLS, _FALLBACK_CELLS = 8, 40
_HALVINGS, _REACH, _TOLERANCE = 5, 10, 1e-8


def integrate(function: Integrand, level: int, work: Work) -> Plain:
    """`level` is one that no variable of the function has."""
    for end in (0, 1):
        ray = Ray(level, work)
        with suppress(Unknown):
            if ray.diverges(_near(function, end, ray)):
                raise Divergent("the integral diverges")
    if not work.cells:
        with suppress(Unknown, Undefined):  # one undefined point may be isolated
            return _estimate(function, work)
    return _enclosure(function, level, work)


def _near(function: Integrand, end: int, ray: Ray) -> Scalar:
    """The integrand after the change of variable that puts this end at t = oo."""
    distance = reciprocal(ray.variable)
    return function(1 - distance if end else distance) * distance * distance


def _estimate(function: Integrand, work: Work) -> Interval:
    """The tanh-sinh rule, with its step halved until the sum settles."""

    def term(place: float) -> mpf:
        small = 1 / (1 + math.exp(math.pi * math.sinh(abs(place))))
        work.charge(30)
        value = function(Fraction(small) if place < 0 else 1 - Fraction(small))
        return enclose(as_plain(value)).middle * (math.pi * math.cosh(place) * small * (1 - small))

    work.estimate()
    step, terms, reach = 0.5, [term(0)], []
    for side in (-1, 1):
        for count in range(1, _REACH + 1):
            terms.append(term(side * count * step))
            if count >= 5 and abs(terms[-1]) <= _TOLERANCE / 100 * sum(map(abs, terms)):
                break
        else:
            raise Unknown("an integral converges too slowly to be estimated")
        reach.append(side * count * step)
    for halving in range(_HALVINGS):
        before, step = step * sum(terms), step / 2
        terms += [term(i * step) for i in range(round(reach[0] / step) + 1, round(reach[1] / step), 2)]
        total, error = step * sum(terms), _TOLERANCE * step * sum(map(abs, terms))
        if halving and abs(total - before) <= error:
            return around(total, 2 * error + 1e-100)
    raise Unknown("an integral could not be computed precisely enough")


def _enclosure(function: Integrand, level: int, work: Work) -> Plain:
    """Enclose the integral over each cell, and halve the cell that is known least well."""
    cells: list[tuple[mpf, Fraction, Fraction, Plain | None]] = []

    def add(low: Fraction, high: Fraction) -> None:
        work.charge(60)
        value = _over_cell(function, low, high, level, work)
        # Among cells without a bound the widest comes first, lest one pole take all the work.
        heapq.heappush(cells, (-inf if value is None else -enclose(value).width, low - high, low, value))

    for i in range(_FIRST_CELLS):
        add(Fraction(i, _FIRST_CELLS), Fraction(i + 1, _FIRST_CELLS))
    while len(cells) < (work.cells or _FALLBACK_CELLS):
        _, minus_width, low, _ = heapq.heappop(cells)
        add(low, low - minus_width / 2)
        add(low - minus_width / 2, low - minus_width)
    values = [value for *_, value in cells if value is not None]
    if len(values) < len(cells):
        raise Unknown("an integral could not be bounded")
    return sum(values)


def _over_cell(function: Integrand, low: Fraction, high: Fraction, level: int, work: Work) -> Plain | None:
    """By the mean value theorem; or by the function's range; or, at an end, by its growth there."""
    width, cell = high - low, hull(low, high)
    with suppress(Unknown):
        values, slopes = (enclose(as_plain(x)) for x in parts(function(Dual(cell, 1, level)), level))
        if values.width <= slopes.width * float(width) / 4:
            return values * width
        return as_plain(function(low + width / 2)) * width + (slopes - slopes) * (width**2 / 8)
    with suppress(Unknown):
        return as_plain(function(cell)) * width
    if low == 0 or high == 1:
        ray = Ray(level, work, start=width.denominator)
        with suppress(Unknown):
            return ray.total(_near(function, int(high == 1), ray))
    return None
