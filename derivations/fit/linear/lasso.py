"""The minimiser of ‖y − Xw‖² + λ‖w‖₁, by an active-set method that ends on the exact solution."""

from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from derivations.fit.extended import Numbers, decimals, floats
from derivations.fit.linear.gram import FEW_COLUMNS, Gram
from derivations.fit.linear.rows import Rows
from derivations.fit.linear.solution import IllConditioned, Line

_ROUNDING = 1e-15
_MOST_ROUNDS = 200


@dataclass(frozen=True)
class Lasso(Line):
    """`correlations` are Xᵀ(y − Xw), `squares` the diagonal of XᵀX, and `total` is yᵀy."""

    correlations: Numbers
    squares: Numbers
    residual: Any
    total: Any

    def gap(self, penalty: float) -> float:
        """The duality gap: no weights have a loss that is lower by more than this."""
        weights, correlations = floats(self.weights), floats(self.correlations)
        scale = min(1, penalty / 2 / max(np.abs(correlations).max(), 1e-300))
        excess = penalty * np.abs(weights).sum() - 2 * scale * weights @ correlations
        return max(0.0, float((1 - scale) ** 2 * float(self.residual) + excess))


@dataclass(frozen=True)
class _Active:
    """The columns in use and their weights. Their cross-products' inverse is `root` times its transpose."""

    columns: NDArray[np.intp]
    weights: Numbers
    root: Numbers

    def among(self, size: int) -> Numbers:
        weights = np.zeros(size, dtype=self.weights.dtype)
        weights[self.columns] = self.weights
        return weights


_NONE = _Active(np.empty(0, np.intp), np.empty(0), np.empty((0, 0)))


def lasso(data: Gram | Rows, penalty: float) -> Lasso:
    return _from_gram(data, penalty) if isinstance(data, Gram) else _from_rows(data, penalty)


def _from_gram(gram: Gram, penalty: float) -> Lasso:
    size = len(gram.xx)
    rounded = replace(gram, xx=floats(gram.xx), xy=floats(gram.xy))
    if (size > FEW_COLUMNS or not gram.is_exact) and _is_well_conditioned(rounded):
        weights = _descend(rounded.xx, rounded.xy, float(gram.yy), penalty / 2, size, _NONE).among(size)
    elif gram.is_exact:
        weights = _descend(gram.xx, gram.xy, gram.yy, Decimal(penalty) / 2, size, _NONE).among(size)
    else:
        raise IllConditioned
    weights = decimals(weights) if gram.is_exact else weights
    correlations = gram.xy - gram.xx @ weights
    residual = max(0, gram.yy - weights @ (gram.xy + correlations))
    return Lasso(gram.centre, weights, correlations, gram.xx.diagonal(), residual, gram.yy)


def _is_well_conditioned(gram: Gram) -> bool:
    try:
        gram.factor(0)
    except IllConditioned:
        return False
    return True


def _from_rows(rows: Rows, penalty: float) -> Lasso:
    """Solves on the columns in use and those that most want to join, until no other column does."""
    centre = rows.centre
    x, y, origin = rows.x, rows.y - centre.y, centre.x
    squares, total = np.einsum("ij,ij->j", x, x), y @ y
    if not rows.careful and not np.isfinite(squares.sum() + total):
        raise IllConditioned
    if (centre.mass * origin**2 > 0.99 * squares).any():
        x, origin = x - origin, origin * 0
        squares = np.einsum("ij,ij->j", x, x)
    squares = squares - centre.mass * origin**2
    lengths = np.sqrt(np.maximum(squares, 1e-300))
    active, residual = _NONE, y
    for _ in range(_MOST_ROUNDS):
        correlations = residual @ x - residual.sum() * origin
        urge = (np.abs(correlations) - penalty / 2) / lengths
        urge[active.columns] = 0
        eager = np.flatnonzero(urge > 100 * _ROUNDING * np.sqrt(total))
        if not len(eager):
            break
        before = set(active.columns.tolist())
        working = np.concatenate([active.columns, eager[np.argsort(-urge[eager])[:100]]])
        columns = x.take(working, axis=1) - origin[working]
        found = _descend(
            columns.T @ columns, y @ columns, total, penalty / 2, len(y) - rows.intercept, active
        )
        active = replace(found, columns=working[found.columns])
        residual = y - columns @ found.among(len(working))
        if set(active.columns.tolist()) == before:
            break
    correlations = residual @ x - residual.sum() * origin
    return Lasso(centre, active.among(len(squares)), correlations, squares, residual @ residual, total)


def _descend(xx: Numbers, xy: Numbers, yy: Any, half: Any, rank: int, start: _Active) -> _Active:
    """Every weight in use has the correlation ±λ/2 with the residual; bring in each column that has more.

    A newcomer's weight grows while the others move to keep their correlations. One that reaches 0 leaves.
    The first columns are those of `start`, and no more than `rank` columns are independent.
    """
    rounding: Any = Decimal("1e-60") if xx.dtype == object else _ROUNDING
    size, used = len(xx), len(start.weights)
    lengths = np.sqrt(abs(xx.diagonal()))
    lengths[lengths == 0] = 1
    length_of_y = np.sqrt(abs(yy))
    # The first `used` entries of each of these belong to the columns in use.
    order, signs, weights, rows, roots = np.arange(size), xy * 0, xy * 0, xx.copy(), xx * 0
    weights[:used], signs[:used], roots[:used, :used] = start.weights, np.sign(start.weights), start.root
    for _ in range(100 * size):
        correlations = xy - weights[:used] @ rows[:used]
        urge = (abs(correlations) - half) / lengths
        urge[order[:used]] = 0
        new = urge.argmax()
        if not urge[new] > rounding * (length_of_y + abs(weights[:used]) @ lengths[order[:used]]):
            break
        sign = 1 if correlations[new] > 0 else -1
        excess, grown = abs(correlations[new]) - half, 0
        while True:
            root = roots[:used, :used]
            overlap = rows[:used, new] @ root
            along = root @ overlap
            square = max(xx[new, new] - overlap @ overlap, rounding * xx[new, new])
            step, leaving = excess / square, None
            shrinking = (along * signs[:used] * sign > 0).nonzero()[0]
            if len(shrinking):
                room = abs(weights[shrinking] / along[shrinking])
                if room[first := room.argmin()] < step or used == rank:
                    step, leaving = room[first], shrinking[first]
            weights[:used] -= along * (sign * step)
            excess, grown = excess - step * square * (used < rank), grown + sign * step
            if leaving is None:
                break
            _reflect(root, leaving)
            used -= 1
            for array in (order, signs, weights, rows, roots):
                array[leaving] = array[used]
        length = np.sqrt(square)
        roots[used, :used], roots[:used, used], roots[used, used] = 0, along / -length, 1 / length
        order[used], signs[used], weights[used], rows[used] = new, sign, grown, xx[new]
        used += 1
    columns, root = order[:used], roots[:used, :used]
    drift = (xy - weights[:used] @ rows[:used])[columns] - half * signs[:used]
    return _Active(columns, weights[:used] + root @ (drift @ root), root)


def _reflect(root: Numbers, row: int) -> None:
    """Gather one row into the last column, so that what is left without the two is the smaller root."""
    mirror = root[row].copy()
    length = np.sqrt(mirror @ mirror)
    mirror[-1] += length if mirror[-1] > 0 else -length
    root -= np.dot((root @ mirror)[:, None], mirror[None] / (length * abs(mirror[-1])))
