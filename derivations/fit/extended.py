"""Arithmetic beyond float64: numbers as sums of two floats, and cross-products without rounding."""

from dataclasses import dataclass
from decimal import Context, Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
# Floats, or Decimal objects: the same NumPy code runs on both.
Numbers = NDArray[Any]

PRECISE = Context(prec=150)
MOST_ROWS = 2**16

# Products of two slices, summed over a block of rows, fit a float's 53 bits, so BLAS adds them exactly.
_BITS, _BLOCK, _SLICES = 21, 2048, 6
_POWERS_OF_TEN = np.array([float(10**k) for k in range(23)])


@dataclass(frozen=True)
class Double:
    """Numbers of about 32 digits, each the unrounded sum of a float and a far smaller one."""

    high: Floats
    low: Floats

    def __mul__(self, other: "Double") -> "Double":
        product, error = _two_product(self.high, other.high)
        error += self.high * other.low + self.low * other.high
        high = product + error
        return Double(high, error - (high - product))

    def __getitem__(self, index: Any) -> "Double":
        return Double(self.high[index], self.low[index])

    def sqrt(self) -> "Double":
        root = np.sqrt(self.high)
        square, error = _two_product(root, root)
        return Double(root, (self.high - square - error + self.low) / (2 * root))


def as_stored(values: Floats) -> Double:
    return Double(values, np.zeros_like(values))


def as_written(values: Floats) -> Double:
    """The decimals of at most 15 digits that were rounded to these floats, where there are such."""
    with np.errstate(all="ignore"):
        places = np.clip(14 - np.floor(np.log10(np.abs(values))), 0, 22)
        scale = _POWERS_OF_TEN[places.astype(np.intp)]
        product, error = _two_product(values, scale)
        digits = np.rint(product)
        recovered = (digits / scale == values) & (np.abs(digits) <= 1e15)
        return Double(values, np.where(recovered, (digits - product - error) / scale, 0))


def joined(*parts: Double) -> Double:
    return Double(np.column_stack([p.high for p in parts]), np.column_stack([p.low for p in parts]))


def cross_products(table: Double) -> Numbers:
    """AᵀA as Decimals, for at most `MOST_ROWS` rows, with each column kept to 37 digits of its largest entry.

    Each entry is cut into slices that are small whole numbers, whose products carry no rounding error.
    """
    rows, width = table.high.shape
    exponents = np.frexp(np.abs(table.high).max(axis=0))[1] - _BITS + 1
    totals = np.zeros((2 * _SLICES - 1, width, width), dtype=np.int64)
    depth = 1
    for start in range(0, rows, _BLOCK):
        block = table[start : start + _BLOCK]
        slices = _slices(np.ldexp(block.high, -exponents), np.ldexp(block.low, -exponents))
        depth = max(depth, len(slices))
        for i, left in enumerate(slices):
            totals[2 * i] += (left.T @ left).astype(np.int64)
            for j in range(i):
                products = (left.T @ slices[j]).astype(np.int64)
                totals[i + j] += products + products.T
    whole: Numbers = np.zeros((width, width), dtype=object)
    for total in totals[: 2 * depth - 1]:
        whole = (whole << _BITS) + total.astype(object)
    units = np.array([Decimal(2) ** (int(e) - _BITS * (depth - 1)) for e in exponents])
    exact: Numbers = whole * units * units[:, None]
    return exact


def decimals(values: Numbers) -> Numbers:
    return np.array([Decimal(v) for v in values.ravel().tolist()], dtype=object).reshape(values.shape)


def floats(values: Any) -> Floats:
    return np.asarray(values, dtype=np.float64)


def typed(value: float) -> Decimal:
    """The shortest decimal that rounds to a float: what a person typed."""
    return Decimal(repr(float(value)))


def _slices(high: Floats, low: Floats) -> list[Floats]:
    slices: list[Floats] = []
    has_low = low.any()
    while len(slices) < _SLICES and high.any():
        slices.append(np.rint(high))
        high -= slices[-1]
        if has_low:
            total = high + low
            share = total - high
            high, low = total, ((high - (total - share)) + (low - share)) * 2.0**_BITS
        high *= 2.0**_BITS
    return slices


def _two_product(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    """The rounded product and its rounding error, by Dekker's method."""
    product = a * b
    (a_high, a_low), (b_high, b_low) = _halves(a), _halves(b)
    return product, ((a_high * b_high - product) + a_high * b_low + a_low * b_high) + a_low * b_low


def _halves(a: Floats) -> tuple[Floats, Floats]:
    spread = a * (2.0**27 + 1)
    high = spread - (spread - a)
    return high, a - high
