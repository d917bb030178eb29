"""Named columns in batches of complete rows, whatever they are read from."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from derivations.fit.errors import DataError, listed, quoted
from derivations.fit.extended import Double, Floats, as_stored, as_written
from derivations.fit.table.cells import folded

LARGEST = 1e150


class UnreadableCell(DataError):
    """A cell that should hold a number and does not."""

    def __init__(self, row: int, column: str, cause: str) -> None:
        super().__init__(f"row {row}, column {quoted(column)}: {cause}")


@dataclass(frozen=True)
class Batch:
    """Some rows of the chosen columns. `rows` are their numbers; a missing cell is NaN or an empty label."""

    rows: NDArray[np.int64]
    names: Sequence[str]
    numbers: Floats
    labels: Sequence[str] = ()

    def require(self, column: int, holds: NDArray[np.bool_], cause: str) -> None:
        """Refuse the first row in which a condition on a column of numbers fails."""
        if not holds.all():
            row = int(holds.argmin())
            place = f"row {self.rows[row]}, column {quoted(self.names[column])}"
            raise DataError(f"{place}: {self.numbers[row, column]:.16g} {cause}")

    def counts(self, column: int) -> NDArray[np.int64]:
        values = self.numbers[:, column]
        self.require(column, values >= 0, "is negative, and a count cannot be")
        self.require(column, values == np.rint(values), "is not a whole number, and a count must be")
        self.require(column, values < 2**53, "is too large: a count must be below 2^53")
        return values.astype(np.int64)


@dataclass
class Table:
    """`read` yields the columns at the given positions: those of numbers, and at most one of labels.

    `in_decimal` says that the numbers were text, and `whole` gives columns that are in memory without a copy.
    `advice` ends the message about an unreadable cell.
    """

    names: Sequence[str]
    read: Callable[[Sequence[int], int | None], Iterator[Batch]]
    notes: list[str] = field(default_factory=list)
    in_decimal: bool = False
    whole: Callable[[Sequence[int]], Floats | None] = lambda columns: None
    rows: int = 0
    advice: str = ""

    def find(self, name: str) -> int:
        """A column's position. Case and spaces matter only between names that differ in nothing else."""
        if name and self.names.count(name) == 1:
            return self.names.index(name)
        wanted = folded(name)
        found = [j for j, own in enumerate(self.names) if own and folded(own) == wanted]
        if len(found) > 1:
            positions = listed([str(j + 1) for j in found])
            raise DataError(f"columns {positions} are each called {quoted(name)}; rename all but one")
        if not found:
            raise DataError(f"there is no column {quoted(name)}; the table has {self._listing()}")
        return found[0]

    def only(self, name: str | None, *taken: int) -> int:
        """The column of that name, or without a name the only one that is not taken."""
        if name is not None:
            return self.find(name)
        free = self.others(*taken)
        if len(free) != 1:
            raise DataError(f"choose a column with --column; the table has {self._listing()}")
        return free[0]

    def others(self, *taken: int) -> list[int]:
        free = list(self.names)
        for j in taken:
            free[j] = ""
        return list(compress(range(len(free)), free))

    def refuse_repeats(self, chosen: Sequence[int]) -> None:
        if twice := [j for j, times in Counter(chosen).items() if times > 1]:
            raise DataError(
                f"column {quoted(self.names[twice[0]])} is chosen twice; give it one part to play"
            )

    def precise(self, values: Floats) -> Double:
        return as_written(values) if self.in_decimal else as_stored(values)

    def batches(self, numbers: Sequence[int], labels: int | None = None) -> Iterator[Batch]:
        """The rows in which no chosen column is missing. At the end, `rows` and `notes` give the account."""
        chosen = [*numbers] if labels is None else [*numbers, labels]
        self.refuse_repeats(chosen)
        self.rows, left_out = 0, 0
        first_left_out: list[str] = []
        gaps = np.zeros(len(chosen), dtype=np.int64)
        for batch in self._advised(self.read(numbers, labels)):
            _check_sizes(batch)
            missing = np.isnan(batch.numbers)
            if labels is not None:
                missing = np.column_stack([missing, [not text for text in batch.labels]])
            if missing.any():
                gaps += missing.sum(axis=0)
                kept = missing.sum(axis=1) == 0
                left_out += len(kept) - int(kept.sum())
                first_left_out += map(str, batch.rows[~kept][: 20 - len(first_left_out)])
                texts = [text for text, keep in zip(batch.labels, kept, strict=False) if keep]
                batch = Batch(batch.rows[kept], batch.names, batch.numbers[kept], texts)
            if len(batch.rows):
                self.rows += len(batch.rows)
                yield batch
        where = listed([quoted(self.names[j]) for j, count in zip(chosen, gaps, strict=True) if count])
        if not self.rows:
            cause = (
                f"each of the {left_out:,} lacks a value in {where}" if left_out else "there is only a header"
            )
            raise DataError(f"no rows of data: {cause}")
        if left_out:
            rows, were = ("row", "was") if left_out == 1 else ("rows", "were")
            self.notes.append(
                f"{left_out:,} {rows} {were} left out for a missing value in {where}: "
                f"{rows} {listed(first_left_out, left_out)}."
            )

    def _advised(self, batches: Iterator[Batch]) -> Iterator[Batch]:
        try:
            yield from batches
        except UnreadableCell as error:
            raise DataError(f"{error}{self.advice}") from None

    def _listing(self) -> str:
        return listed([quoted(name) for name in self.names if name])


def batch_rows(width: int) -> int:
    """How many rows to hold at once, so that memory does not grow with the table."""
    return min(4096, max(16, 500_000 // max(1, width)))


def _check_sizes(batch: Batch) -> None:
    """Beyond these sizes a square leaves the range of a float."""
    size = np.abs(batch.numbers)
    largest = np.fmax.reduce(size, axis=0)
    for tiny in np.flatnonzero((largest > 0) & (largest < 1 / LARGEST)).tolist():
        batch.require(tiny, ~(size[:, tiny] > 0), "is below 1e-150, like the rest; rescale the column")
    outside = size > LARGEST
    if outside.any():
        column = int(outside.any(axis=0).argmax())
        batch.require(column, ~np.isinf(size[:, column]), "is not a finite number")
        batch.require(column, ~outside[:, column], "is larger than 1e150; rescale the column")
