"""NumPy arrays, lists, dictionaries of columns and data frames, as a table."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from derivations.fit.errors import DataError, quoted
from derivations.fit.extended import MOST_ROWS, Floats, Numbers
from derivations.fit.table.cells import BadCell, NumberColumn, Stored, label
from derivations.fit.table.columns import Batch, Table, UnreadableCell


def array_table(data: Any, beside: Mapping[str, Any], mark: str) -> Table:
    """`beside` holds further columns, such as y, which join the table at its end."""
    names, blocks = _blocks(data)
    for name, values in beside.items():
        column = _array(values)
        if column.shape[1] != 1:
            raise DataError(f"{name} must be one column, and it has {column.shape[1]}")
        while name in names:
            name += "_"
        names, blocks = [*names, name], [*blocks, column]
    lengths = sorted({len(block) for block in blocks})
    if len(lengths) > 1:
        raise DataError(f"the columns differ in length: one has {lengths[0]} rows and another {lengths[-1]}")
    if not any(lengths) or not any(names):
        raise DataError("no rows of data: the table is empty")
    ends = np.cumsum([block.shape[1] for block in blocks])

    def column_at(j: int) -> Numbers:
        k = int(np.searchsorted(ends, j, side="right"))
        return blocks[k][:, j - ends[k]]

    def whole(columns: Sequence[int]) -> Floats | None:
        if len(columns) == ends[0] and blocks[0].dtype.kind in "biuf" and list(columns) == [*range(ends[0])]:
            return blocks[0].astype(np.float64, copy=False)
        parts = [column_at(j) for j in columns]
        return np.array(parts, dtype=np.float64).T if all(p.dtype.kind in "biuf" for p in parts) else None

    def read(numbers: Sequence[int], labels: int | None) -> Iterator[Batch]:
        readers = [NumberColumn(mark, "", ".") for _ in numbers]
        size = min(MOST_ROWS, 2**22 // (len(numbers) + 1))
        for start in range(0, lengths[0], size):
            rows = np.arange(start, min(start + size, lengths[0])) + 1
            values = np.empty((len(rows), len(numbers)), order="F")
            for k, j in enumerate(numbers):
                part = column_at(j)[start : start + size]
                try:
                    values[:, k] = part if part.dtype.kind in "biuf" else _numbers(part, readers[k])
                except BadCell as bad:
                    raise UnreadableCell(rows[bad.position], names[j], bad.cause) from None
            texts = [] if labels is None else _texts(column_at(labels)[start : start + size])
            tidy = {text: label(text) for text in set(texts)}
            yield Batch(rows, [names[j] for j in numbers], values, [tidy[text] for text in texts])

    return Table(names, read, whole=whole)


def _blocks(data: Any) -> tuple[Sequence[str], list[Numbers]]:
    """The columns' names, and two-dimensional arrays that hold the columns in that order."""
    if hasattr(data, "columns"):
        names = ["" if name == "Unnamed: 0" else str(name).strip() for name in data.columns]
        if len(set(names)) < len(names) or all(getattr(kind, "kind", "") == "f" for kind in data.dtypes):
            return names, [_array(data)]
        return names, [_array(data[name]) for name in data.columns]
    if isinstance(data, Mapping) or getattr(getattr(data, "dtype", None), "names", None):
        keys = list(data if isinstance(data, Mapping) else data.dtype.names)
        columns = [_array(data[key]) for key in keys]
        if wide := [key for key, column in zip(keys, columns, strict=True) if column.shape[1] != 1]:
            raise DataError(f"column {quoted(str(wide[0]))} must hold one value a row")
        return [str(key).strip() for key in keys], columns
    block = _array(data)
    name = getattr(data, "name", None)
    return [str(name or "x")] if block.shape[1] == 1 else _numbered(block.shape[1]), [block]


@lru_cache(maxsize=1)
def _numbered(count: int) -> tuple[str, ...]:
    return tuple(f"x{j + 1}" for j in range(count))


def _array(data: Any) -> Numbers:
    if np.ma.isMaskedArray(data):
        data = data.tolist()
    try:
        array = np.asarray(data)
    except ValueError:
        raise DataError("the rows differ in length") from None
    if array.ndim not in (1, 2):
        raise DataError(
            "the data must be a path, a data frame, a dict of columns, or an array of 1 or 2 axes"
        )
    return array[:, None] if array.ndim == 1 else array


def _numbers(column: Numbers, reader: NumberColumn) -> Floats:
    """Numbers among other objects keep their values; text is read as it is in a file."""
    pairs = zip(column, _texts(column), strict=True)
    return reader.read(
        [Stored(float(cell)) if isinstance(cell, float | bool) else text for cell, text in pairs]
    )


def _texts(column: Numbers) -> list[str]:
    cells = column.astype(str) if column.dtype.kind in "SMm" else column
    return ["" if cell is None else str(cell) for cell in cells.tolist()]
