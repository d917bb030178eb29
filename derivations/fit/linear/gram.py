"""A regression reduced to the cross-products of its columns: exact, or quick in floats."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

import numpy as np

from derivations.fit.errors import DataError
from derivations.fit.extended import Double, Floats, Numbers, cross_products, decimals, floats
from derivations.fit.linear.solution import (
    TRACE,
    WORST_CONDITION,
    Centre,
    IllConditioned,
    Solution,
    Spectrum,
    singular,
)

# Up to this many columns, factoring in Decimals is too quick to be worth avoiding.
FEW_COLUMNS = 40
_BLOCK_CELLS = 2**16


@dataclass(frozen=True)
class Factor:
    """A = upperᵀ upper, and A⁻¹ = root rootᵀ, over the columns that are independent of those before them.

    `dependent` gives, for each other column, the combination of columns that vanishes.
    """

    upper: Numbers
    root: Numbers
    log_determinant: float
    dependent: dict[int, Numbers]


@dataclass(frozen=True)
class Gram:
    """XᵀX, Xᵀy and yᵀy about the centre. `blur` is the length of the rounding in each column as given.

    `correlations` finds Xᵀ(y − Xw) from the rows themselves, where they are in memory.
    """

    centre: Centre
    xx: Numbers
    xy: Numbers
    yy: Any
    blur: Numbers
    correlations: Callable[[Floats], Floats] | None = None

    @property
    def is_exact(self) -> bool:
        return bool(self.xx.dtype == object)

    def factor(self, penalty: float) -> Factor:
        if not self.is_exact or len(self.xx) > FEW_COLUMNS:
            try:
                factor = _cholesky(floats(self.xx) + penalty * np.eye(len(self.xx)), floats(self.blur[:-1]))
            except IllConditioned:
                if not self.is_exact:
                    raise
            else:
                root = decimals(factor.root) if self.is_exact else factor.root
                return Factor(factor.upper, root, factor.log_determinant, {})
        matrix = self.xx + np.diag([Decimal(penalty)] * len(self.xx))
        return _orthogonalise(matrix, self.blur[:-1] * (Decimal("1e-45") if penalty else 1))

    def solve(self, penalty: float, factor: Factor | None = None) -> Solution:
        factor = factor or self.factor(penalty)
        if penalty and factor.dependent:
            raise DataError(f"a penalty of {penalty:g} is too small to tell dependent columns apart")
        root, shift = factor.root, Decimal(penalty) if self.is_exact else penalty
        weights, gradient = self.xy * 0, self.xy
        # Against exact cross-products, each round gains as many digits as a factor made in floats holds.
        for _ in range(4):
            weights = weights + root @ (gradient @ root)
            gradient = self.xy - self.xx @ weights - shift * weights
        loss = self.yy - weights @ (self.xy + gradient)
        if self.is_exact and not penalty:
            sizes = np.array([square.sqrt() for square in abs(self.xx.diagonal())]) * abs(weights)
            weights[sizes < abs(self.yy).sqrt() * Decimal(TRACE)] = Decimal(0)
            loss = 0 if loss < (self._blur_of(weights) * Decimal("1e-14")) ** 2 else loss
        return Solution(self.centre, weights, penalty, max(float(loss), 0), factor.log_determinant, root)

    def ridge(self, penalty: float) -> Solution:
        """As `solve`, for a caller that needs only the weights: the rows can correct those."""
        if self.correlations is None:
            return self.solve(penalty)
        with suppress(IllConditioned):
            return self.solve(penalty)
        factor = _cholesky(self.xx + penalty * np.eye(len(self.xx)), self.blur[:-1], WORST_CONDITION**2)
        solution, lengths = self.solve(penalty, factor), np.sqrt(self.xx.diagonal() + penalty)
        for _ in range(3):
            gradient = self.correlations(solution.weights) - penalty * solution.weights
            change = factor.root @ (gradient @ factor.root)
            solution = replace(solution, weights=solution.weights + change)
            if np.linalg.norm(change * lengths) < 1e-10 * np.linalg.norm(solution.weights * lengths):
                return solution
        raise IllConditioned

    def solve_with_loss(self, penalty: float) -> Solution:
        """As `solve`, for a caller that needs the loss too: it is a difference, which floats may not hold."""
        solution = self.solve(penalty)
        if not self.is_exact and solution.loss * WORST_CONDITION < self.yy:
            raise IllConditioned
        return solution

    def spectrum(self) -> Spectrum:
        factor = self.factor(0)
        solution = self.solve(0, factor)
        if not self.is_exact and solution.loss * WORST_CONDITION < self.yy:
            raise IllConditioned
        left, values, _ = singular(floats(factor.upper))
        rest = solution.loss if solution.loss**0.5 > self._blur_of(solution.weights) else 0
        return Spectrum(values**2, (floats(self.xy @ factor.root) @ left) ** 2, rest)

    def _blur_of(self, weights: Numbers) -> Any:
        return abs(weights) @ self.blur[:-1] + self.blur[-1]


def exact_gram(batches: Iterable[Double], intercept: bool, accuracy: Floats) -> Gram:
    """From batches of the columns [1, X, y], whose entries are right to the relative `accuracy`."""
    products: Any = sum(map(cross_products, batches))
    lengths = np.array([square.sqrt() for square in products.diagonal()[1:]])
    return _centred(products, 0, intercept, lengths * decimals(accuracy))


def float_gram(x: Floats, y: Floats, intercept: bool) -> Gram:
    """One pass over the rows, in blocks that stay in the cache."""
    width, step = x.shape[1], len(x) // 256 + 1
    sample = np.column_stack([x[::step], y[::step]])
    # Centring cancels the digits of cross-products when a mean is far from 0, so that is taken off first.
    origin = sample.mean(axis=0) * (intercept & (np.abs(sample.mean(axis=0)) > 4 * sample.std(axis=0)))

    def blocks() -> Iterator[tuple[Floats, Floats]]:
        """Blocks of X, each with its 1 and y as two rows."""
        size = max(1024, _BLOCK_CELLS // width)
        shifted, edges = np.empty_like(x[:size]) if origin[:-1].any() else None, np.ones((2, size))
        for start in range(0, len(x), size):
            block = x[start : start + size]
            if shifted is not None:
                block = np.subtract(block, origin[:-1], out=shifted[: len(block)])
            np.subtract(y[start : start + size], origin[-1], out=edges[1, : len(block)])
            yield block, edges[:, : len(block)]

    inner, outer, corner = np.zeros((width, width)), np.zeros((2, width)), np.zeros((2, 2))
    for block, edge in blocks():
        inner += block.T @ block
        outer += edge @ block
        corner += edge @ edge.T
    order = [0, *range(2, width + 2), 1]
    products = np.block([[corner, outer], [outer.T, inner]])[np.ix_(order, order)]
    gram = _centred(products, origin, intercept, np.zeros(width + 1))
    kept = np.append(gram.xx.diagonal(), gram.yy)
    if not np.isfinite(products).all() or (kept * 100 < products.diagonal()[1:]).any():
        raise IllConditioned

    def correlations(weights: Floats) -> Floats:
        sums, total = np.zeros(width), 0.0
        means = products[0, 1:] / len(x) * intercept
        for block, edge in blocks():
            residual = edge[1] - block @ weights - (means[-1] - means[:-1] @ weights)
            sums, total = sums + residual @ block, total + residual.sum()
        return floats(sums - total * means[:-1])

    return replace(gram, correlations=correlations)


def _centred(products: Numbers, origin: Any, intercept: bool, blur: Numbers) -> Gram:
    mass, sums, inner = products[0, 0], products[0, 1:] * int(intercept), products[1:, 1:]
    inner = inner - (shares := np.outer(sums, sums) / mass)
    if inner.dtype == object:
        inner[abs(inner) < abs(shares) * Decimal(TRACE) ** 4] = Decimal(0)
    means = sums / mass + origin
    centre = Centre(means[:-1], means[-1], mass * int(intercept))
    return Gram(centre, inner[:-1, :-1], inner[:-1, -1], inner[-1, -1], blur)


def _cholesky(matrix: Floats, blur: Floats, worst: float = WORST_CONDITION) -> Factor:
    lengths = np.sqrt(np.abs(matrix.diagonal()))
    if not (lengths > blur * WORST_CONDITION).all():
        raise IllConditioned
    scaled = matrix / lengths / lengths[:, None]
    try:
        upper = np.linalg.cholesky(scaled, upper=True)
    except np.linalg.LinAlgError:
        raise IllConditioned from None
    root = np.linalg.inv(upper)
    # The product of these two norms is a little above the condition number.
    if not np.linalg.norm(scaled, 1) * np.linalg.norm(root @ root.T) < worst:
        raise IllConditioned
    upper *= lengths
    return Factor(upper, root / lengths[:, None], 2 * float(np.log(upper.diagonal()).sum()), {})


def _orthogonalise(matrix: Numbers, blur: Numbers) -> Factor:
    """Gram–Schmidt in Decimals. A column is dependent when what is left of it is no more than rounding."""
    size = len(matrix)
    upper, root = np.full((2, size, size), Decimal(0))
    rank, determinant = 0, Decimal(1)
    dependent = {}
    for j in range(size):
        upper[:rank, j] = along = matrix[j, :j] @ root[:j, :rank]
        combination = np.array([*-(root[:j, :rank] @ along), Decimal(1)])
        square = matrix[j, j] - along @ along
        if square <= (abs(combination) @ blur[: j + 1]) ** 2:
            dependent[j] = combination
            continue
        upper[rank, j] = length = square.sqrt()
        root[: j + 1, rank] = combination / length
        rank, determinant = rank + 1, determinant * square
    return Factor(upper[:rank], root[:, :rank], float(determinant.ln()), dependent)
