"""The signs that a value can have, as a set of -1, 0 and 1."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import product

Signs = frozenset[int]
POSITIVE, NIL, NEGATIVE = frozenset({1}), frozenset({0}), frozenset({-1})
NONNEGATIVE, NONPOSITIVE, NONZERO = POSITIVE | NIL, NEGATIVE | NIL, POSITIVE | NEGATIVE
ANY = NONZERO | NIL
RELATIONS = {"=": NIL, "!=": NONZERO, "<": NEGATIVE, "<=": NONPOSITIVE, ">": POSITIVE, ">=": NONNEGATIVE}

_ALL = (frozenset[int](), ANY, *RELATIONS.values())
OPPOSITE = {signs: frozenset(-s for s in signs) for signs in _ALL}
_SQUARED = {signs: frozenset(s * s for s in signs) for signs in _ALL}
_TIMES = {(a, b): frozenset(r * s for r in a for s in b) for a, b in product(_ALL, _ALL)}
_PLUS = {
    (a, b): frozenset(x for r in a for s in b for x in (ANY if r * s < 0 else {r or s}))
    for a, b in product(_ALL, _ALL)
}


def product_sign(powers: Iterable[tuple[Signs, int]]) -> Signs:
    """The signs of ∏ f^k, where that is defined, from those of each f."""
    result = POSITIVE
    for signs, k in powers:
        if k < 0:
            signs -= NIL
        if k:
            result = _TIMES[result, signs if k % 2 else _SQUARED[signs]]
    return result


def sum_sign(parts: Iterable[Signs]) -> Signs:
    """The signs of a sum, from those of its terms."""
    result = NIL
    for signs in parts:
        result = _PLUS[result, signs]
        if result == ANY:
            break
    return result
