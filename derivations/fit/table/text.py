"""Delimited text, in the encodings that people save it in."""

import codecs
import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from derivations.fit.errors import DataError
from derivations.fit.table.columns import Table
from derivations.fit.table.layout import Row, layout_of, separator_of
from derivations.fit.table.records import HEAD_ROWS, table_of

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_LONGEST_LINE = 2**22
# Read after the last line: it comes back as a row of its own unless a quote was left open.
_END = "\x00end"


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    """Decides byte by byte, because the first accent of a long file may come after millions of rows."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("derivations.windows-1252", _as_windows_1252)


def text_table(stream: io.BufferedReader, wanted: Sequence[str], mark: str) -> Table:
    lines = _lines(stream)
    first = list(islice(lines, HEAD_ROWS))
    if hint := re.fullmatch(r'"?sep=([^\w"\r\n])"?\s*', "".join(first[:1])):
        separator, first[0] = hint[1], "\n"
    else:
        separator = separator_of(first)
    rows = _rows(chain(first, lines), separator or "\t")
    head = list(islice(rows, HEAD_ROWS))
    quoted_index = separator != "," or any(line.startswith('"') for line in first[-1:])
    usual = {",": ".,", ";": ""}.get(separator, ".")
    return table_of(head, rows, layout_of(head, wanted, quoted_index), mark, usual)


def _lines(stream: io.BufferedReader) -> Iterator[str]:
    encoding = _encoding(stream.peek(1024)[:1024])
    errors = "derivations.windows-1252" if encoding == "utf-8-sig" else "replace"
    text = io.TextIOWrapper(stream, encoding, errors, newline="")
    while line := text.readline(_LONGEST_LINE):
        if len(line) == _LONGEST_LINE:
            raise DataError(f"a line is longer than the limit of {_LONGEST_LINE:,} characters")
        # A table copied from Markdown brings its fence along.
        yield "\n" if line.startswith("```") else line


def _encoding(start: bytes) -> str:
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    even, odd = start[::2].count(0), start[1::2].count(0)
    if abs(even - odd) > len(start) / 4:
        return "utf-16-be" if even > odd else "utf-16-le"
    if len(re.findall(rb"[\x00-\x08\x0e-\x19]", start)) > 2 + len(start) / 50:
        raise DataError("this is not a text table or an .xlsx workbook; save it as CSV or .xlsx")
    return "utf-8-sig"


def _rows(lines: Iterator[str], separator: str) -> Iterator[Row]:
    number = 0
    try:
        rows = csv.reader(chain(lines, [_END]), delimiter=separator, skipinitialspace=True)
        held = next(rows)
        for number, row in enumerate(rows, 1):  # noqa: B007
            yield held
            held = row
    except csv.Error:
        cause = f"a cell is longer than {csv.field_size_limit():,} characters; is a quote left open?"
        raise DataError(f"row {number + 2}: {cause}") from None
    if held != [_END]:
        raise DataError(f"row {number + 1}: a quote is opened and never closed")
