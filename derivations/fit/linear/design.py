"""A regression's columns in a table, and the routes from its rows to a solution, quickest first."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

import numpy as np

from derivations.fit.errors import DataError, quoted
from derivations.fit.extended import MOST_ROWS, Double, Floats, Numbers, as_stored, joined
from derivations.fit.linear.gram import Gram, exact_gram, float_gram
from derivations.fit.linear.rows import Rows
from derivations.fit.linear.solution import IllConditioned
from derivations.fit.options import Options
from derivations.fit.table.columns import LARGEST, Batch, Table

Answer = TypeVar("Answer")

# With more terms than this, a penalised model holds the table in memory.
STREAMED_TERMS = 200
_SAMPLE_ROWS = 1000
# Below this many multiplications for XᵀX, the exact route takes no time that a person would notice.
_SMALL = 10**6


@dataclass
class Design:
    """`sample` holds evenly spaced rows of the x columns and of y, for a plot, once the table is read."""

    table: Table
    columns: Sequence[int]
    response: int
    weights: int | None
    degree: int
    intercept: bool
    sample: tuple[Floats, Floats] = field(default_factory=lambda: (np.empty(0), np.empty(0)))

    @property
    def width(self) -> int:
        return len(self.columns) * self.degree

    @cached_property
    def names(self) -> list[str]:
        return list(map(self.table.names.__getitem__, self.columns))

    @cached_property
    def terms(self) -> list[str]:
        """The name of each coefficient."""
        powers = ["", *(f"^{k}" for k in range(2, self.degree + 1))]
        terms = [name + power for name in self.names for power in powers] if self.degree > 1 else self.names
        return ["intercept"] * self.intercept + terms

    def solved(self, solve: Callable[[Gram | Rows], Answer]) -> Answer:
        """The answer by the quickest route that keeps its digits."""
        for route in self._routes():
            try:
                return solve(route())
            except IllConditioned:
                continue
        raise AssertionError("the last route takes any data")

    def exact(self) -> Gram:
        # A power has 32 digits, so it can be told from its neighbours far below a float's rounding.
        accuracy = np.full(self.width + 1, 1e-15)
        if len(self.columns) == 1:
            accuracy[: self.degree] = 1e-23
        return exact_gram(map(self._products_of, self._batches()), self.intercept, accuracy)

    def _routes(self) -> Iterator[Callable[[], Gram | Rows]]:
        many = self.width > STREAMED_TERMS
        x = self.table.whole(self.columns) if self.degree == 1 else None
        y = self.table.whole([self.response])
        if x is not None and y is not None and (many or x.size * self.width > _SMALL):
            self.table.rows, step = len(x), -(-len(x) // _SAMPLE_ROWS)
            self.sample = x[::step], y[::step, 0]
            if many or len(x) > self.width:
                yield self._quick(x, y[:, 0])
        if not many:
            yield self.exact
            return
        whole = np.vstack([self._terms_of(batch).high for batch in self._batches()])
        yield self._quick(whole[:, :-1], whole[:, -1])
        yield lambda: Rows(whole[:, :-1], whole[:, -1], self.intercept, careful=True)

    def _quick(self, x: Floats, y: Floats) -> Callable[[], Gram | Rows]:
        return lambda: (float_gram if len(x) > self.width else Rows)(x, y, self.intercept)

    def _batches(self) -> Iterator[Batch]:
        """Complete rows of the x columns, y and any weights, in batches long enough to pay their way."""
        chosen = [*self.columns, self.response, *([] if self.weights is None else [self.weights])]
        sample, step = np.empty((0, len(chosen))), 1
        held: list[Batch] = []
        for batch in self.table.batches(chosen):
            before = self.table.rows - len(batch.rows)
            sample = np.vstack([sample, batch.numbers[-before % step :: step]])
            while len(sample) > _SAMPLE_ROWS:
                sample, step = sample[::2].copy(), step * 2
            self.sample = sample[:, : len(self.columns)], sample[:, len(self.columns)]
            held.append(batch)
            if sum(len(each.rows) for each in held) >= 4096:
                yield from self._rebatched(held)
                held = []
        yield from self._rebatched(held)

    def _rebatched(self, held: list[Batch]) -> Iterator[Batch]:
        if held:
            rows, numbers = np.concatenate([b.rows for b in held]), np.vstack([b.numbers for b in held])
            size = min(MOST_ROWS, max(4096, 2**21 // self.width))
            for start in range(0, len(rows), size):
                yield Batch(rows[start : start + size], held[0].names, numbers[start : start + size])

    def _terms_of(self, batch: Batch) -> Double:
        """The columns [X, y], each x followed by its powers."""
        given = self.table.precise(batch.numbers[:, : len(self.columns) + 1])
        if self.degree == 1:
            return given
        parts = []
        for j in range(len(self.columns)):
            size = np.abs(given.high[:, j]) ** self.degree
            batch.require(
                j, size <= LARGEST, f"to the power {self.degree} is beyond 1e150; rescale the column"
            )
            parts.append(given[:, j])
            for _ in range(self.degree - 1):
                parts.append(parts[-1] * given[:, j])
        return joined(*parts, given[:, -1])

    def _products_of(self, batch: Batch) -> Double:
        """The columns [1, X, y], each row times the root of its weight."""
        columns = joined(as_stored(np.ones(len(batch.rows))), self._terms_of(batch))
        if self.weights is None:
            return columns
        batch.require(-1, batch.numbers[:, -1] > 0, "is not positive, and a weight must be")
        return columns * self.table.precise(batch.numbers[:, -1:]).sqrt()


def design_of(table: Table, options: Options) -> Design:
    assert options.y is not None
    response = table.find(options.y)
    weights = None if options.weights is None else table.find(options.weights)
    if options.x is None:
        columns = table.others(response, response if weights is None else weights)
        table.advice = "; to leave a column out, name the others with --x"
    else:
        columns = [table.find(name) for name in options.x]
    if not columns:
        raise DataError(f"there is no column to predict {quoted(table.names[response])} from")
    table.refuse_repeats([*columns, response] if options.x else [])
    return Design(table, columns, response, weights, options.degree, not options.no_intercept)


def powers(points: Numbers, degree: int) -> Numbers:
    """Rows of x values as rows of terms."""
    return np.stack([points**k for k in range(1, degree + 1)], axis=-1).reshape(len(points), -1)
