"""Opening a file or a stream as a table, with a progress bar when the reading takes long."""

import io
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import IO, Any

from tqdm import tqdm

from derivations.fit.errors import DataError, printable
from derivations.fit.table.columns import Table
from derivations.fit.table.text import text_table


class _Metered(io.RawIOBase):
    """A stream that reports how much is read of it, and leaves its source open."""

    def __init__(self, source: IO[bytes], report: Callable[[int], object]) -> None:
        self.source, self.report = source, report

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self.source.read(len(buffer))
        buffer[: len(data)] = data
        self.report(len(data))
        return len(data)


@contextmanager
def file_table(
    source: str | os.PathLike[str] | IO[Any],
    wanted: Sequence[str],
    mark: str,
    sheet: str | None,
    progress: bool,
) -> Iterator[Table]:
    """Open a path, `-` for standard input, or a stream. An error raised inside is given the file's name."""
    is_path = isinstance(source, str | os.PathLike) and source != "-"
    name = printable(str(source)) if is_path else "standard input" if source == "-" else "the stream"
    try:
        with ExitStack() as stack:
            stream = _binary(source, stack)
            size = os.fstat(stream.fileno()).st_size if is_path else None
            meter = tqdm(
                desc="Reading",
                total=size,
                unit="B",
                unit_scale=True,
                delay=1,
                leave=False,
                disable=not progress,
            )
            metered: Any = _Metered(stream, stack.enter_context(meter).update)
            buffered = io.BufferedReader(metered, 2**16)
            if buffered.peek(4).startswith(b"PK\x03\x04"):
                from derivations.fit.table.workbook import workbook_table  # slow to import

                yield workbook_table(io.BytesIO(buffered.read()), wanted, mark, sheet)
            elif sheet is not None:
                raise DataError("--sheet is for a workbook, and this is text")
            else:
                yield text_table(buffered, wanted, mark)
    except OSError as error:
        raise DataError(f"{name}: cannot read it: {error.strerror or error}") from None
    except DataError as error:
        raise DataError(f"{name}: {error}") from None


def _binary(source: str | os.PathLike[str] | IO[Any], stack: ExitStack) -> IO[bytes]:
    if isinstance(source, str | os.PathLike):
        return sys.stdin.buffer if source == "-" else stack.enter_context(open(source, "rb"))  # noqa: SIM115
    return io.BytesIO(source.read().encode()) if isinstance(source.read(0), str) else source
