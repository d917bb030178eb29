"""Delimited text, in the encodings that people save it in."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from derivations.fit.errors import DataError
from derivations.fit.table.columns import Table
from derivations.fit.table.layout import Row, layout_of, separator_of
from derivations.fit.table.records import HEAD_ROWS, table_of
from derivations.notation.encoding import decoded

_BLOCK = 2**16
_LONGEST_LINE = 2**22
# Read after the last line: it comes back as a row of its own unless a quote was left open.
_END = "\x00end"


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
    held = ""  # the last line of a block, which the next may continue
    for text in _texts(stream):
        *lines, held = io.StringIO(held + text, newline="").readlines()
        if len(held) >= _LONGEST_LINE:
            raise DataError(f"a line is longer than the limit of {_LONGEST_LINE:,} characters")
        # A table copied from Markdown brings its fence along.
        yield from ["\n" if line.startswith("```") else line for line in lines]
    if held and not held.startswith("```"):
        yield held


def _texts(stream: io.BufferedReader) -> Iterator[str]:
    try:
        # A stray byte in a column that is not used must not stop the reading, nor make two labels one.
        yield from decoded(_blocks(stream), errors="backslashreplace")
    except UnicodeError:
        raise DataError("this is not a text table or an .xlsx workbook; save it as CSV or .xlsx") from None


def _blocks(stream: io.BufferedReader) -> Iterator[bytes]:
    """Pieces that end between two characters, because any of them may decide the encoding."""
    while block := stream.read(_BLOCK):
        while not block[-1:].isascii() and len(block) < 2 * _BLOCK and (more := stream.read(4)):
            block += more
        yield block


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
