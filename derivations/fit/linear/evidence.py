"""The noise variance and the prior variance that make the evidence greatest."""

from dataclasses import dataclass

import numpy as np

from derivations.fit.errors import DataError
from derivations.fit.extended import Floats
from derivations.fit.linear.solution import Spectrum


@dataclass(frozen=True)
class Variances:
    """`vanishing` names a variance that the evidence drives to 0; it then stands here as a tiny number.

    `unbounded` says that the evidence grows without limit on the way.
    """

    noise: float
    prior: float
    vanishing: str = ""
    unbounded: bool = False


def best_variances(spectrum: Spectrum, freedom: int, noise: float | None, prior: float | None) -> Variances:
    """Choose the variances that are None. `freedom` is the number of rows, less one for an intercept.

    Given λ = σ²/τ² the best variances follow, so this searches along log λ: over a grid, since there may be
    several peaks, and then by bisection on the slope, which finds more digits than heights could.
    """
    seen = spectrum.strengths > 0
    strengths, components = spectrum.strengths[seen], spectrum.components[seen]
    rest = spectrum.rest + float(spectrum.components[~seen].sum())
    unbounded = noise is None and not rest and len(strengths) < freedom

    def profile(logs: Floats) -> tuple[Floats, Floats, Floats]:
        """At each log λ: −2 log evidence up to a constant, its slope, and the noise variance."""
        penalty = np.exp(logs)
        ratio = strengths / penalty[:, None]
        lost = 1 / (1 + ratio)
        kept = ratio * lost
        loss = rest + lost @ components
        variance = noise + 0 * loss if noise else prior * penalty if prior else loss / freedom
        if prior:
            slope = freedom - len(strengths) + lost.sum(axis=1) - (rest + lost**2 @ components) / variance
        else:
            slope = (lost * kept) @ components / variance - kept.sum(axis=1)
        return freedom * np.log(variance) + np.log1p(ratio).sum(axis=1) + loss / variance, slope, variance

    low, high = np.log([strengths.min(), strengths.max()]) if len(strengths) else (0.0, 0.0)
    grid = np.arange(low - 140, high + 140, 0.25)
    heights, slopes, _ = profile(grid)
    tolerance = 1e-12 * (freedom + abs(heights.min()))
    if not np.ptp(heights) > tolerance:
        raise DataError(
            "these rows cannot tell the noise from the signal; give --noise-variance and --prior-variance"
        )
    if unbounded:
        prior = prior or float(components @ (1 / strengths)) / len(strengths)
        return Variances(prior * np.exp(low - 50), prior, "noise", unbounded)

    below = grid[:-1][(slopes[:-1] < 0) & (slopes[1:] >= 0)]
    above = below + 0.25
    for _ in range(52):
        middle = (below + above) / 2
        falling = profile(middle)[1] < 0
        below, above = np.where(falling, middle, below), np.where(falling, above, middle)
    candidates = np.concatenate([[low - 50, high + 50], below])
    heights, _, variances = profile(candidates)
    heights[:2] += [np.inf if noise else -tolerance, np.inf if prior else -tolerance]
    best = int(heights.argmin())
    vanishing = {0: "noise", 1: "prior"}.get(best, "")
    return Variances(
        float(variances[best]), prior or float(variances[best] / np.exp(candidates[best])), vanishing
    )
