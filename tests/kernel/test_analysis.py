"""Angles, blocks, slopes and constants: against numbers from elsewhere, and against claims that are false."""

from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy

from derivations.notation.parse import parse_document
from derivations.refute import refute
from tests.kernel.proving import claims_in, is_proved

BLOCKS = claims_in("false-blocks.txt")
SLOW = claims_in("slow-pointwise.txt")
CONSTANTS = {
    "pi^3 - 1 / pi": lambda: mpmath.pi**3 - 1 / mpmath.pi,
    "exp(-7 / 3) / (log(5) - 2)": lambda: mpmath.exp(mpmath.mpf(-7) / 3) / (mpmath.log(5) - 2),
    "log(1 + sqrt(2))": lambda: mpmath.asinh(1),
    "Phi(-1.96)": lambda: mpmath.ncdf(mpmath.mpf("-1.96")),
    "erf(4.5) - erf(1 - log(7))": lambda: mpmath.erf(4.5) - mpmath.erf(1 - mpmath.log(7)),
}


def written(matrix):
    return str(matrix.tolist())


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", BLOCKS)
def test_a_false_claim_about_blocks_does_not_agree_in_numbers(name):
    assert refute(parse_document(BLOCKS[name])[-1].claims()[-1], tidy=False).status != "agreed"


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", SLOW)
def test_a_longer_inequality_is_proved_unaided(name):
    assert is_proved(SLOW[name])


@pytest.mark.parametrize("constant", CONSTANTS)
def test_a_constant_is_compared_to_fifteen_places(constant):
    with mpmath.workdps(40):
        below = Fraction(int(mpmath.floor(CONSTANTS[constant]() * 10**15)), 10**15)
    for bound, true, false in ((below, ">", "<="), (below + Fraction(1, 10**15), "<", ">=")):
        assert is_proved(f"{constant} {true} {bound}")
        assert not is_proved(f"{constant} {false} {bound}")


@pytest.mark.parametrize("k", range(-13, 14, 2))
def test_the_angles_of_a_clock(k):
    for f in (sympy.sin, sympy.cos):
        assert is_proved(f"{f.__name__}({k} * pi / 12) = {f(k * sympy.pi / 12)}")


@pytest.mark.parametrize("size", [2, 3, 4, 5, 6])
def test_a_matrix_of_numbers_has_its_determinant_and_inverse(size):
    matrix = sympy.Matrix(np.random.default_rng(size).integers(1, 9, (size, size)))
    assert is_proved(f"det({written(matrix)}) = {matrix.det()}")
    assert not is_proved(f"det({written(matrix)}) = {-matrix.det()}")
    assert is_proved(f"inv({written(matrix)}) = {written(matrix.inv())}")


@pytest.mark.parametrize("seed", range(4))
def test_a_product_does_not_depend_on_where_its_factors_are_cut(seed):
    random = np.random.default_rng(seed)
    a, b = random.integers(-5, 6, (2, 5, 5))

    def cut(matrix):
        i, j = random.integers(2, 4, 2)
        rows = [[written(part[:, :j]), written(part[:, j:])] for part in (matrix[:i], matrix[i:])]
        return str(rows).replace("'", "")

    assert is_proved(f"{cut(a)} * {cut(b)}.T = {written(a @ b.T)}")
    assert not is_proved(f"{cut(a)} * {cut(b)} = {written(a @ b.T)}")
