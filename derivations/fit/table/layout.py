"""Where the table is among the first rows of a file: its separator, its header and its columns."""

import csv
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from derivations.fit.table.cells import OUTCOMES, folded, is_number, label

Row = list[str]


@dataclass(frozen=True)
class Layout:
    """`start` counts the rows above the data. A column without a name is an index, or empty."""

    start: int
    names: tuple[str, ...]
    notes: tuple[str, ...] = ()


def is_blank(row: Row) -> bool:
    return not "".join(row).strip()


def separator_of(lines: Sequence[str]) -> str:
    """The separator under which most rows have the same number of cells; nothing for a single column."""
    lines = [line for line in lines if line.strip() and not line.startswith("#")] or lines

    def regular_rows(separator: str) -> int:
        rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        try:
            return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)
        except csv.Error:
            return 0

    # A comma comes last, since it also stands inside numbers and names.
    separator = max("\t;|,", key=regular_rows)
    first = next((i for i, line in enumerate(lines) if is_number(line)), 0)
    if separator == "," and first and "," not in lines[first - 1]:
        numbers = sum(is_number(line) or "," not in line for line in lines[first:])
        if numbers == len(lines) - first:
            return ""
    return separator if separator == "," or regular_rows(separator) >= min(2, len(lines)) else ","


def layout_of(head: Sequence[Row], wanted: Sequence[str], quoted_index: bool = False) -> Layout:
    """Find the header, by the names that the user asked for and by the shape of the rows.

    `quoted_index` says that the rows begin with a quoted cell, as R's row names do.
    """
    rows = {i: [cell.strip() for cell in row] for i, row in enumerate(head) if not is_blank(row)}
    if not rows:
        return Layout(len(head), ())
    top = _named_header(rows, wanted, _likely_header(rows))
    above = max((i for i in rows if i < top), default=top)
    if quoted_index and is_number(rows[top][0]) and len(rows[above]) == len(rows[top]) - 1:
        top = above
    header, below = rows[top], [row for i, row in rows.items() if i > top]
    notes = []
    if top != min(rows):
        notes.append(f"Row {top + 1} is taken as the header; what stands above it is skipped.")
    if not set(map(folded, wanted)) & set(map(folded, header)) and _is_data(header, below):
        names = tuple(f"column{j + 1}" if cell else "" for j, cell in enumerate(header))
        return Layout(top, names, (f"The table has no header: its data start in row {top + 1}.",))
    if _has_row_names(header, below, quoted_index):
        header = ["", *header]
    return Layout(top + 1, _names(header, below), tuple(notes))


def _filled(row: Row) -> list[str]:
    return [cell for cell in row if cell]


def _likely_header(rows: dict[int, Row]) -> int:
    """The first row that is as full as the rest, and is not a title."""
    widths = Counter(len(_filled(row)) for row in rows.values())
    width = max(widths, key=lambda count: (widths[count], count))
    last = max(rows)
    full = [
        i
        for i, row in rows.items()
        if i == last
        or (len(_filled(row)) >= width or (len(_filled(row)) == width - 1 and (width > 2 or not row[0])))
        and not (row[0].startswith("# ") and len(_filled(row)) == 1)
    ]
    if width > 1:
        return full[0]
    cells = [_filled(rows[i])[0] for i in full]
    values = [_is_value(cell) for cell in cells]
    # One column: a title looks like a header, so it takes two signs of three to tell them apart.
    for k, i in enumerate(full[:-2]):
        following = cells[k + 1]
        if values[k] or values[k + 1] or following in cells[k + 2 :]:
            return i
        signs = (" " in cells[k]) + (i + 1 not in rows) + (sum(values[k + 2 :]) * 2 >= len(values[k + 2 :]))
        if signs < 2:
            return i
    return full[max(0, len(full) - 2)]


def _named_header(rows: dict[int, Row], wanted: Sequence[str], likely: int) -> int:
    """The row that holds most of the wanted names, unless they look like data there."""
    names = set(map(folded, wanted))

    def matches(i: int) -> int:
        found = {cell: j for j, cell in enumerate(rows[i]) if folded(cell) in names}
        if i != likely and found:
            others = [row for k, row in rows.items() if k != i]
            recurs = any(row[j : j + 1] == [cell] for cell, j in found.items() for row in others)
            is_title = i < likely and len(_filled(rows[i])) == 1 < len(_filled(rows[likely])) - 1
            if recurs or is_title or (i > likely and any(map(is_number, rows[i]))):
                return 0
        return len(found)

    return max([likely, *rows], key=matches) if names else likely


def _is_value(cell: str) -> bool:
    return is_number(cell) or not label(cell) or any(cell.casefold() in pair for pair in OUTCOMES)


def _is_data(row: Row, below: Sequence[Row]) -> bool:
    """Whether the first row is like the rest, so that to take it as a header would lose it."""
    cells = _filled(row)
    if len(cells) > 1:
        return all(map(is_number, cells))
    if not row[0] and any(other[0] for other in below):
        return False
    column = {cell.casefold() for other in below for cell in _filled(other)}
    first = cells[0].casefold()
    return (
        is_number(first)
        or row in below
        or (bool(column) and any({first, *column} <= set(pair) for pair in OUTCOMES))
    )


def _has_row_names(header: Row, below: Sequence[Row], quoted_index: bool) -> bool:
    """R's write.table leaves the index out of the header altogether."""
    firsts = {row[0] for row in below}
    return (
        bool(below)
        and all(len(row) == len(header) + 1 for row in below)
        and any(row[-1] for row in below)
        and len(firsts) == len(below)
        and (quoted_index or not any(map(is_number, firsts)))
    )


def _names(header: Row, below: Sequence[Row]) -> tuple[str, ...]:
    names = ["" if cell == "Unnamed: 0" else cell for cell in header]
    first = next((j for j, name in enumerate(names) if name), 0)
    return tuple(
        name or (f"column{j + 1}" if j > first and any(any(row[j : j + 1]) for row in below) else "")
        for j, name in enumerate(names)
    )
