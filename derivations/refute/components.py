"""A linear method for plain functions, such as a quadrature, applied to matrices and derivatives."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from derivations.refute.dual import Dual, parts, varies_at
from derivations.refute.matrix import Value, entries, refilled
from derivations.refute.scalar import Scalar
from derivations.refute.work import Undefined, Unknown

Component = Callable[[Scalar], Scalar]
Method = Callable[[Component], Scalar]


def componentwise(method: Method, function: Callable[[Scalar], Value], level: int) -> Value:
    """Apply the method to each entry, and to its derivatives by the variables below this level."""
    latest: Value = 0
    remembered = cache(function)

    def entry(index: int) -> Scalar:
        def component(point: Scalar) -> Scalar:
            nonlocal latest
            latest = remembered(point)
            return entries(latest)[index]

        return _with_derivatives(method, component, level - 1)

    first = entry(0)  # which reveals the shape
    return refilled(latest, [first, *map(entry, range(1, len(entries(latest))))])


def _with_derivatives(method: Method, function: Component, level: int) -> Scalar:
    if level == 0:
        return method(function)
    varies = False

    def undifferentiated(point: Scalar) -> Scalar:
        nonlocal varies
        found = function(point)
        varies = varies or varies_at(found, level)
        return parts(found, level)[0]

    value = _with_derivatives(method, undifferentiated, level - 1)
    if not varies:
        return value
    try:
        slope = _with_derivatives(method, lambda point: parts(function(point), level)[1], level - 1)
    except Undefined:
        raise Unknown("a derivative cannot be taken inside a sum, an integral or a limit") from None
    return Dual(value, slope, level)
