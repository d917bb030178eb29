"""An .xlsx workbook."""

import warnings
import zipfile
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import IO, Any

import openpyxl

from derivations.fit.errors import DataError, listed, quoted
from derivations.fit.table.cells import Stored, folded
from derivations.fit.table.columns import Table
from derivations.fit.table.layout import Row, is_blank, layout_of
from derivations.fit.table.records import HEAD_ROWS, table_of

_MOST_BYTES = 2**30
_UNREADABLE = "this is not a readable .xlsx workbook; save it again as .xlsx or CSV"


def workbook_table(stream: IO[bytes], wanted: Sequence[str], mark: str, sheet: str | None) -> Table:
    """The named sheet, or else the first visible one that holds the wanted columns."""
    sheets = _sheets(stream)
    titles = [each.title for each in sheets]
    if sheet is None:
        sheets = [each for each in sheets if each.sheet_state == "visible"]
    else:
        sheets = [each for each in sheets if folded(each.title) == folded(sheet)]
    if not sheets:
        raise DataError(f"there is no such sheet; pass --sheet with one of {listed([*map(quoted, titles)])}")

    def promise(each: Any) -> tuple[int, int]:
        head = [row for row in islice(_rows(each), HEAD_ROWS) if not is_blank(row)]
        found = set(map(folded, layout_of(head, wanted).names)) & set(map(folded, wanted))
        return len(found), min(len(head), 3)

    chosen = max(sheets, key=promise)
    rows = _rows(chosen)
    head = list(islice(rows, HEAD_ROWS))
    table = table_of(head, rows, layout_of(head, wanted), mark, usual=".")
    if len(sheets) > 1:
        table.notes.append(f"Sheet {quoted(chosen.title)} was read; pass --sheet for another.")
    return table


def _sheets(stream: IO[bytes]) -> list[Any]:
    try:
        with zipfile.ZipFile(stream) as archive, warnings.catch_warnings(action="ignore"):
            if sum(entry.file_size for entry in archive.infolist()) <= _MOST_BYTES:
                return list(openpyxl.load_workbook(stream, read_only=True, data_only=True).worksheets)
    except Exception:  # openpyxl has no error of its own for a damaged file
        raise DataError(_UNREADABLE) from None
    raise DataError("the workbook unpacks to more than the limit of 1 GB; save the sheet as CSV")


def _rows(sheet: Any) -> Iterator[Row]:
    # Some programs record a wrong size for the sheet, which would cut rows off.
    sheet.reset_dimensions()
    try:
        for row in sheet.iter_rows(values_only=True):
            yield [_text(cell) for cell in row]
    except Exception:
        raise DataError(_UNREADABLE) from None


def _text(cell: object) -> str:
    return "" if cell is None else Stored(cell) if isinstance(cell, float) else str(cell)
