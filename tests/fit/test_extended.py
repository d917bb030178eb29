from decimal import localcontext
from fractions import Fraction

import numpy as np

from derivations.fit.extended import MOST_ROWS, PRECISE, as_stored, as_written, cross_products

exactly = np.vectorize(Fraction, otypes=[object])


def test_cross_products_of_floats_are_exact():
    table = np.random.default_rng(0).normal(size=(2500, 3)) * [1e-120, 1, 1e120] + [0, 1e9, 0]
    with localcontext(PRECISE):
        found = exactly(cross_products(as_stored(table)))
    assert abs(found / (exactly(table).T @ exactly(table)) - 1).max() < 1e-140


def test_the_longest_batch_of_the_largest_slices_does_not_overflow():
    value = np.nextafter(1, 0) - 2.0**-21
    with localcontext(PRECISE):
        (found,) = cross_products(as_stored(np.full((MOST_ROWS, 1), value))).ravel()
    assert Fraction(found) == MOST_ROWS * Fraction(value) ** 2


def test_decimals_are_recovered_and_multiplied_to_thirty_digits():
    rng = np.random.default_rng(1)
    texts = [f"{rng.integers(1, 10 ** rng.integers(1, 16))}e{-rng.integers(0, 23)}" for _ in range(2000)]
    given = as_written(np.array(texts, dtype=float))
    cube, root = given * given * given, given.sqrt()
    assert abs((exactly(cube.high) + exactly(cube.low)) / exactly(texts) ** 3 - 1).max() < 1e-30
    assert abs((exactly(root.high) + exactly(root.low)) ** 2 / exactly(texts) - 1).max() < 1e-30
