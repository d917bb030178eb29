"""Values as a reader wants to see them."""

from __future__ import annotations

from collections.abc import Mapping

from mpmath import mp

from derivations.refute.interval import Interval, enclose, least, size
from derivations.refute.matrix import Matrix, Value, entries
from derivations.refute.scalar import Scalar, as_plain

_MOST_SHOWN = 12


def shown(value: Value, digits: int = 6) -> str:
    if not isinstance(value, Matrix):
        return _number(value, digits)
    if not value.wide:
        return _listed([_number(x, digits) for x in entries(value)])
    return _listed([_listed([_number(x, digits) for x in row]) for row in value.rows])


def shown_apart(left: Value, right: Value) -> tuple[str, str]:
    """Both values, with enough digits to tell them apart."""
    for digits in (6, 12, 24, 45):
        texts = shown(left, digits), shown(right, digits)
        if texts[0] != texts[1]:
            return texts
    return shown(left), shown(right)


def assignments(values: Mapping[str, str]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in values.items())


def _listed(items: list[str]) -> str:
    return f"[{', '.join(items if len(items) <= _MOST_SHOWN else [*items[:_MOST_SHOWN], '...'])}]"


def _number(number: Scalar, digits: int) -> str:
    x = as_plain(number)
    if not isinstance(x, Interval) and abs(x.numerator) < 10 ** max(digits, 9) and x.denominator < 10**6:
        return str(x)
    if not least(x):
        return "0" if size(x) < 1e-9 else f"0 ± {mp.nstr(size(x), 1)}"
    interval = enclose(x)
    if interval.width:
        known = int(mp.log10(size(x) / interval.width))
        if known < 2:
            return f"between {_number(interval.low, 3)} and {_number(interval.high, 3)}"
        digits = min(digits, known)
    if abs(mp.mag(interval.middle)) > 10**9:
        return f"a number too {'large' if size(x) > 1 else 'small'} to print"
    return str(mp.nstr(interval.middle, digits)).removesuffix(".0")
