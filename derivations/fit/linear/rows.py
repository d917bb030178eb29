"""A regression with many columns, solved from its rows rather than from XᵀX."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from derivations.fit.extended import Floats
from derivations.fit.linear.solution import (
    WORST_CONDITION,
    Centre,
    IllConditioned,
    Line,
    Solution,
    Spectrum,
    singular,
)


@dataclass(frozen=True)
class Rows:
    """`careful` says that the rows are known to be finite, and that no quicker route is to be tried."""

    x: Floats
    y: Floats
    intercept: bool
    careful: bool = False

    @cached_property
    def centre(self) -> Centre:
        if not self.intercept:
            return Centre(np.zeros(self.x.shape[1]), 0.0, 0)
        return Centre(np.ones(len(self.x)) @ self.x / len(self.x), self.y.mean(), len(self.x))

    def ridge(self, penalty: float) -> Line:
        """The weights alone, as Xᵀ(XXᵀ + λI)⁻¹y: an n × n system in place of a d × d one."""
        if self.careful:
            return self.solve(penalty)
        kernel, size = self._kernel()
        kernel[np.diag_indices_from(kernel)] += penalty
        # How much the inverse stretches a vector of no special direction estimates its norm.
        probe = np.sin(np.arange(1.0, len(kernel) + 1) ** 2)
        try:
            dual, stretched = np.linalg.solve(kernel, np.column_stack([self._contrasts(self.y), probe])).T
        except np.linalg.LinAlgError:
            raise IllConditioned from None
        if not size * np.linalg.norm(stretched) < WORST_CONDITION:
            raise IllConditioned
        return Line(self.centre, self._spread_over_rows(dual) @ self.x)

    def solve(self, penalty: float) -> Solution:
        values, right, along, rest = self._svd
        size = self.x.shape[1]
        squares = values**2 + penalty
        return Solution(
            self.centre,
            right @ (values * along / squares),
            penalty,
            rest + float(along**2 @ (penalty / squares)),
            float(np.log(squares).sum() + (size - len(values)) * np.log(penalty)),
            right / np.sqrt(squares),
            right if len(values) < size else None,
        )

    solve_with_loss = solve

    def spectrum(self) -> Spectrum:
        values, _, along, rest = self._svd
        return Spectrum(values**2, along**2, rest)

    @cached_property
    def _svd(self) -> tuple[Floats, Floats, Floats, float]:
        """The singular values, the right vectors, y along the left ones, and the rest of y, squared."""
        y = self._contrasts(self.y - self.centre.y)
        if self.careful:
            left, values, right = singular(self._contrasts(self.x - self.centre.x))
        else:
            kernel, size = self._kernel()
            squares, left = np.linalg.eigh(kernel)
            if not size < WORST_CONDITION * squares.min(initial=np.inf):
                raise IllConditioned
            values = np.sqrt(squares)
            right = self.x.T @ self._spread_over_rows(left / values)
        along = y @ left
        return values, right, along, float(((y - left @ along) ** 2).sum()) if len(values) < len(y) else 0.0

    def _kernel(self) -> tuple[Floats, float]:
        """XXᵀ for the contrasts, and the norm that its rounding errors are relative to."""
        kernel = self.x @ self.x.T
        size = float(np.linalg.norm(kernel, 1))
        if not np.isfinite(size + self.y @ self.y):
            raise IllConditioned
        return self._contrasts(self._contrasts(kernel).T), size

    def _contrasts(self, rows: Floats) -> Floats:
        """With an intercept, n − 1 rows with the cross-products of the n centred ones, by a reflection."""
        if not self.intercept:
            return rows
        root = len(rows) ** 0.5
        contrasts: Floats = rows[1:] - (root * rows.mean(axis=0) + rows[0]) / (root + 1)
        return contrasts

    def _spread_over_rows(self, contrasts: Floats) -> Floats:
        """The transpose of `_contrasts`."""
        if not self.intercept:
            return contrasts
        root, total = len(self.x) ** 0.5, contrasts.sum(axis=0)
        return np.concatenate([[-total / root], contrasts - total / (root * (root + 1))])
