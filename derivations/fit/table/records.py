"""From rows of text cells, as a file holds them, to a table."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

import numpy as np

from derivations.fit.errors import DataError, quoted
from derivations.fit.table.cells import BadCell, NumberColumn, evident_mark, label
from derivations.fit.table.columns import Batch, Table, UnreadableCell, batch_rows
from derivations.fit.table.layout import Layout, Row, is_blank

HEAD_ROWS = 100
MOST_COLUMNS = 100_000

_TOTAL = re.compile(r"\s*(grand\s+)?(totals?|sum)\s*:?\s*", re.IGNORECASE)


def table_of(head: list[Row], rest: Iterator[Row], layout: Layout, mark: str, usual: str) -> Table:
    """`mark` is the decimal mark if the user gave it; `usual` is as in `NumberColumn`."""
    names, notes = layout.names, list(layout.notes)
    if not any(names):
        raise DataError("no rows of data: the table is empty")
    if len(names) > MOST_COLUMNS:
        raise DataError(f"the table has {len(names):,} columns, and the limit is {MOST_COLUMNS:,}")
    data = head[layout.start :]

    def read(numbers: Sequence[int], labels: int | None) -> Iterator[Batch]:
        elsewhere = evident_mark(chain.from_iterable(data))
        columns = [NumberColumn(mark, elsewhere, usual) for _ in numbers]
        for positions, rows in _rectangles(chain(data, rest), layout):
            values = np.empty((len(rows), len(numbers)), order="F")
            for k, j in enumerate(numbers):
                try:
                    values[:, k] = columns[k].read([row[j] for row in rows])
                except BadCell as bad:
                    raise UnreadableCell(positions[bad.position], names[j], bad.cause) from None
            texts = [] if labels is None else [row[labels] for row in rows]
            tidy = {text: label(text) for text in set(texts)}
            yield Batch(np.array(positions), [names[j] for j in numbers], values, [tidy[t] for t in texts])
        notes.extend(
            f"In column {quoted(names[j])} the comma of {quoted(column.assumed)} is taken to separate "
            "thousands; pass --decimal comma if it is a decimal comma."
            for j, column in zip(numbers, columns, strict=True)
            if column.assumed
        )

    return Table(names, read, notes, in_decimal=True)


def _rectangles(records: Iterator[Row], layout: Layout) -> Iterator[tuple[Sequence[int], list[Row]]]:
    """Rows as wide as the header, with their numbers in the file."""
    width, size = len(layout.names), batch_rows(len(layout.names))
    start = layout.start + 1
    after_last = start
    last: tuple[int, list[Row]] = (0, [])
    while rows := list(islice(records, size)):
        positions: Sequence[int] = range(start, start + len(rows))
        start += len(rows)
        if set(map(len, rows)) != {width} or not all(map(str.strip, map("".join, rows))):
            positions = [i for i, row in zip(positions, rows, strict=True) if not is_blank(row)]
            rows = [_fitted(row, i, width) for i, row in zip(positions, _not_blank(rows), strict=True)]
        if not rows:
            continue
        if width == 1 and positions[-1] + 1 - after_last > len(rows):
            # In a single column, an empty row above the last value is how a missing value is saved.
            present = dict(zip(positions, rows, strict=True))
            positions = range(after_last, positions[-1] + 1)
            rows = [present.get(i, [""]) for i in positions]
        after_last, last = positions[-1] + 1, (positions[-1], rows[-HEAD_ROWS:])
        for first in range(0, len(rows), size):
            yield positions[first : first + size], rows[first : first + size]
    if width > 1:
        _refuse_totals(*last, layout.names)


def _not_blank(rows: list[Row]) -> Iterator[Row]:
    return (row for row in rows if not is_blank(row))


def _fitted(row: Row, number: int, width: int) -> Row:
    if not is_blank(row[width:]):
        raise DataError(
            f"row {number}: it has {len(row)} cells and the header has {width}; "
            "put quotes around a value that holds the separator, such as a decimal comma"
        )
    return row[:width] + [""] * (width - len(row))


def _refuse_totals(number: int, rows: list[Row], names: Sequence[str]) -> None:
    """A row of totals would count every observation twice."""
    for j, cell in enumerate(rows[-1] if len(rows) > 1 else []):
        if _TOTAL.fullmatch(cell) and all(row[j] != cell for row in rows[:-1]):
            raise DataError(
                f"row {number}, column {quoted(names[j]) if names[j] else j + 1}: {quoted(cell)} marks a row "
                "of totals, which is not an observation; delete the row"
            )
