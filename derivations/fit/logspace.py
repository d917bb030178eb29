"""Logarithms of evidences, whose terms are huge and nearly cancel."""

import math
from fractions import Fraction
from typing import Any

import mpmath
import numpy as np
from scipy.special import gammaln

from derivations.fit.extended import Floats

# Enough digits for log Γ of the largest count or flag, with those of a float left over.
_wide = mpmath.mp.clone()
_wide.dps = 130


def exact(value: float) -> Fraction:
    """The decimal that a person typed for a flag."""
    return Fraction(repr(value))


def wide(value: Fraction | float) -> Any:
    numerator, denominator = value.as_integer_ratio()
    return _wide.mpf(numerator) / denominator


def log(value: Fraction | float) -> Any:
    return _wide.log(wide(value))


def log_gamma(value: Fraction | float) -> Any:
    return _wide.loggamma(wide(value))


def log_beta(a: Fraction | int, b: Fraction | int) -> Any:
    return log_gamma(a) + log_gamma(b) - log_gamma(a + b)


def log_gamma_integral(shape: Fraction, rate: Fraction) -> Any:
    """The logarithm of Γ(shape) / rate^shape."""
    return log_gamma(shape) - wide(shape) * log(rate)


def log_poisson(counts: Floats, means: Floats) -> float:
    """The log probability of Poisson counts. k log k is cancelled by hand, through Stirling's series."""
    k = np.maximum(counts, 1)
    series = (1 / 12 - (1 / 360 - (1 / 1260 - 1 / (1680 * k**2)) / k**2) / k**2) / k
    rest = np.where(k < 30, gammaln(k + 1) - k * np.log(k) + k, np.log(2 * np.pi * k) / 2 + series)
    excess = (means - k) / k
    deviance = k * (excess - np.where(np.abs(excess) < 0.5, np.log1p(excess), np.log(means / k)))
    return -math.fsum(np.where(counts == 0, means, deviance + rest).tolist())
