"""Numbers, vectors and tables of estimates, rounded for reading."""

from fractions import Fraction
from typing import Any

import numpy as np

from derivations.fit.answer import Comparison
from derivations.fit.errors import printable

MOST_ENTRIES = 8
_MOST_LINES = 100


def rounded(value: Any, digits: int = 6) -> str:
    """A number to so many digits; one that a person could have typed keeps all of its own."""
    if value is None:
        return "none"
    if isinstance(value, int | Fraction) and value.denominator == 1 and abs(int(value)) < 10**18:
        return str(value)
    number = float(value) + 0.0
    short = float(f"{number:.12g}") == number and abs(number) < 1e12
    whole_digits = len(f"{abs(number):.0f}")
    return f"{number:.{12 if short else max(digits, whole_digits + 2) if whole_digits < 12 else digits}g}"


def is_small(value: Any) -> bool:
    return max(np.shape(value), default=0) <= MOST_ENTRIES


def written(value: Any) -> str:
    """Words as they are, and a number, a vector or a matrix on one line."""
    if isinstance(value, str):
        return value
    if not np.ndim(value):
        return rounded(value)
    if np.ndim(value) == 2 and not is_small(value):
        return f"a {len(value)} × {len(value)} matrix, which --json gives"
    return f"[{', '.join([*map(written, value[:MOST_ENTRIES]), *['…'] * (not is_small(value))])}]"


def between(bounds: Any) -> str:
    """An interval, with digits enough to tell its ends apart."""
    low, high = map(float, bounds)
    shared = np.log10(max(abs(low), abs(high)) / (high - low)) if high > low else 0
    digits = min(17, max(6, int(shared) + 4))
    return f"{rounded(low, digits)} to {rounded(high, digits)}"


def fact(words: str, value: Any) -> str:
    return between(value) if "interval" in words else written(value)


def cells(comparison: Comparison) -> list[list[str]]:
    """The table as rows of text, its headings first."""
    rows = [["", *comparison.columns]]
    for i, name in enumerate(comparison.names[:_MOST_LINES]):
        values: list[Any] = [None if column is None else column[i] for column in comparison.columns.values()]
        rows.append([printable(name), *(between(v) if np.ndim(v) else rounded(v) for v in values)])
    if (rest := len(comparison.names) - _MOST_LINES) > 0:
        rows.append([f"and {rest:,} more, which --json gives", *[""] * len(comparison.columns)])
    return rows
