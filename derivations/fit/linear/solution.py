"""What a linear fit knows once it is solved, in floats or in Decimals."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from derivations.fit.extended import Floats, Numbers, decimals, floats

# Beyond this condition number a solve in floats could miss the tenth digit.
WORST_CONDITION = 1e6
# Decimals and powers are held to 32 digits, so a difference this much smaller than its terms is 0.
TRACE = 1e-29


class IllConditioned(Exception):
    """Floats would lose too many digits by this route; the caller takes a slower one."""


@dataclass(frozen=True)
class Centre:
    """The means of the columns and of y, and the total weight of the rows: all 0 without an intercept."""

    x: Numbers
    y: Any
    mass: Any


@dataclass(frozen=True)
class Line:
    """Weights for the centred columns."""

    centre: Centre
    weights: Numbers

    def coefficients(self) -> Floats:
        if not self.centre.mass:
            return floats(self.weights)
        intercept = float(self.centre.y - self.centre.x @ self.weights)
        is_trace = abs(intercept) < TRACE * float(abs(self.centre.x) @ abs(self.weights))
        return np.concatenate([[0 if is_trace else intercept], floats(self.weights)])

    def at(self, points: Numbers) -> Floats:
        return floats(self.centred(points) @ self.weights + self.centre.y)

    def centred(self, points: Numbers) -> Numbers:
        centred: Numbers = (
            decimals(points) if self.weights.dtype == object else floats(points)
        ) - self.centre.x
        return centred


@dataclass(frozen=True)
class Solution(Line):
    """The minimiser of ‖y − Xw‖² + λ‖w‖², that least `loss`, and the inverse of A = XᵀX + λI.

    A⁻¹ is `root` times its transpose, plus 1/λ in the directions that the orthonormal `seen` do not span.
    """

    penalty: float
    loss: float
    log_determinant: float
    root: Numbers
    seen: Floats | None = None

    def spread(self, points: Numbers) -> Floats:
        """The variance of the line's height at each point, in units of the noise variance."""
        centred = self.centred(points)
        # Sums of squares, so that nothing cancels and no variance comes out negative.
        spread = (floats(centred @ self.root) ** 2).sum(axis=1)
        if self.seen is not None:
            spread += (self._unseen(centred) ** 2).sum(axis=1) / self.penalty
        return floats(spread + (1 / float(self.centre.mass) if self.centre.mass else 0))

    def covariance(self, noise_variance: float) -> Floats:
        """The covariance of the coefficients, the intercept's first."""
        first = 1 if self.centre.mass else 0
        root = floats(np.vstack([-self.centre.x @ self.root, self.root])[1 - first :]) * noise_variance**0.5
        covariance = root @ root.T if self.seen is None else self._with_unseen(root, noise_variance, first)
        if first:
            covariance[0, 0] += noise_variance / float(self.centre.mass)
        return covariance

    def _unseen(self, points: Floats) -> Floats:
        assert self.seen is not None
        return points - points @ self.seen @ self.seen.T

    def _with_unseen(self, root: Floats, noise_variance: float, first: int) -> Floats:
        assert self.seen is not None
        prior_variance = noise_variance / self.penalty
        share = 1 - (self.root**2).sum(axis=0) * self.penalty
        shrinking = np.vstack([np.zeros_like(self.seen[:first]), self.seen * np.sqrt(np.maximum(share, 0))])
        covariance = shrinking @ shrinking.T
        covariance *= -prior_variance
        covariance[np.diag_indices_from(covariance)] += prior_variance
        # That subtraction cancels for a weight that the data pin down, so those rows are found again as sums.
        pinned = np.flatnonzero((self.seen**2).sum(axis=1) > 0.9)
        points = np.vstack([-self.centre.x, pinned[:, None] == np.arange(len(self.seen))])[1 - first :]
        rows = np.concatenate([[0], pinned + first])[1 - first :]
        unseen = self._unseen(self._unseen(points))
        again = np.column_stack([-unseen @ self.centre.x, unseen])[:, 1 - first :] * prior_variance
        again += root[rows] @ root.T
        again[:, rows] = root[rows] @ root[rows].T + prior_variance * (unseen @ unseen.T)
        covariance[rows], covariance[:, rows] = again, again.T
        return covariance


@dataclass(frozen=True)
class Spectrum:
    """X's squared singular values, y's squared component along each, and the square of the rest of y."""

    strengths: Floats
    components: Floats
    rest: float


def singular(matrix: Floats) -> tuple[Floats, Floats, Floats]:
    """U, s and V of a thin SVD. Jacobi's method keeps the small values of unevenly scaled columns."""
    if min(matrix.shape) > 500 or not matrix.any():
        left, values, right = np.linalg.svd(matrix, full_matrices=False)
        return left, values, right.T
    if matrix.shape[0] < matrix.shape[1]:
        right, values, left = singular(matrix.T)
        return left, values, right
    from scipy.linalg.lapack import dgejsv  # slow to import

    values, left, right, scale, _, _ = dgejsv(matrix, joba=2, jobu=0, jobv=0, jobr=0, jobp=0)
    return left, values * (scale[0] / scale[1]), right
