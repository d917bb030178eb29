"""Infinite sums: the first terms are added up, and the rest are bounded by their rate of decay."""

from __future__ import annotations

from contextlib import suppress
from itertools import accumulate

from derivations.refute.components import Component
from derivations.refute.germ import Ray
from derivations.refute.interval import Plain, enclose, size
from derivations.refute.limits import settled
from derivations.refute.scalar import Scalar, as_plain, sign, tamed
from derivations.refute.work import Divergent, Unknown, Work

# Where the tail may start, with the relative error that is then good enough.
_STARTS = {32: 1e-12, 128: 1e-6, 512: 1e-3, 2048: 1}
_ESTIMATED_TERMS = 64


def series(term: Component, level: int, work: Work) -> Scalar:
    """term(0) + term(1) + ..., where `level` is one that no variable of the term has."""

    def pair(k: Scalar) -> Scalar:  # pairs give an alternating series one sign
        return term(2 * k) + term(2 * k + 1)

    term(0)
    with suppress(Unknown):
        return _enclosure(term, level, work)
    with suppress(Unknown):
        ray = Ray(level, work, whole=True)
        even = term(2 * ray.variable)
        if any(growth.trend() >= 0 for growth in ray.terms(even)) and sign(even):
            raise Divergent("the series diverges")
        return _enclosure(pair, level, work)
    work.estimate()
    sums = list(accumulate(map(pair, range(2 * _ESTIMATED_TERMS)), lambda a, b: tamed(a + b)))
    return settled([sums[_ESTIMATED_TERMS // 2 - 1], sums[_ESTIMATED_TERMS - 1], sums[-1]])


def _enclosure(term: Component, level: int, work: Work) -> Plain:
    head: Scalar = 0
    done, found = 0, None
    for start, tolerance in _STARTS.items():
        ray = Ray(level, work, start, whole=True)
        try:
            tail = ray.total(term(ray.variable))
            work.afford(20 * (start - done))
        except Unknown:
            if start == min(_STARTS):
                _require_not_divergent(term, Ray(level, work, whole=True))
            continue
        for k in range(done, start):
            head = tamed(head + term(k))
        done, found = start, as_plain(head + tail)
        if enclose(tail).width <= tolerance * size(found):
            break
    if found is None:
        raise Unknown("the tail of a series could not be bounded")
    return found


def _require_not_divergent(term: Component, ray: Ray) -> None:
    if ray.diverges(term(ray.variable)):
        raise Divergent("the series diverges")
