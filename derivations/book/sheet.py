"""A finished page, and the record of the files that it read."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from derivations.cache import file_digest

_RESULTS = Path(__file__).parents[1] / "results" / "chapters"


@dataclass(frozen=True)
class Sheet:
    """A page as Markdown, or the `error` that stopped it. A notebook has its `html`, and headings as `text`.

    `reads` has a digest of each result's file, and each file of the book, that the page turned out to read.
    `cites` has those of the results that only gave lemmas to its sentences, and need not be proved whole.
    """

    text: str = ""
    html: str = ""
    attachments: dict[str, str] = field(default_factory=dict)
    required: list[str] = field(default_factory=list)
    error: str = ""
    reads: dict[str, str] = field(default_factory=dict)
    cites: dict[str, str] = field(default_factory=dict)

    def is_current(self) -> bool:
        files = (*self.reads.items(), *self.cites.items())
        return all(file_digest(Path(path)) == then for path, then in files)


@contextmanager
def recording(*docs: str) -> Iterator[dict[str, str]]:
    """Note each result, and each file under `docs`, that this process opens. The innermost one notes it."""
    reads: dict[str, str] = {}
    folders = tuple(f"{folder}{os.sep}" for folder in (_RESULTS, *docs))
    _recordings().append((folders, reads))
    try:
        yield reads
    finally:
        _recordings().pop()


@cache
def _recordings() -> list[tuple[tuple[str, ...], dict[str, str]]]:
    active: list[tuple[tuple[str, ...], dict[str, str]]] = []

    def note(event: str, arguments: tuple[object, ...]) -> None:
        if event != "open" or not active or not isinstance(arguments[0], str | Path):
            return
        path, (folders, reads) = os.path.abspath(arguments[0]), active[-1]
        if path.startswith(folders) and path not in reads and "__pycache__" not in path:
            reads[path] = ""  # Taking the digest opens the file again.
            reads[path] = file_digest(Path(path))

    sys.addaudithook(note)
    return active
