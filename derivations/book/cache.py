"""Finished pages, kept for as long as everything that went into them has the same content."""

from __future__ import annotations

import hashlib
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from functools import cache
from importlib import metadata
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

PACKAGE = Path(__file__).parents[1]
_RESULTS = PACKAGE / "results" / "chapters"


@dataclass(frozen=True)
class Sheet:
    """A finished page, as Markdown or as an executed notebook, or the `error` that stopped it.

    `key` stands for what it was known to depend on beforehand. `reads` has a digest of each file that it
    turned out to read.
    """

    text: str = ""
    attachments: dict[str, str] = field(default_factory=dict)
    required: list[str] = field(default_factory=list)
    error: str = ""
    key: str = field(default="", compare=False)
    reads: dict[str, str] = field(default_factory=dict, compare=False)

    def is_current(self, key: str) -> bool:
        return self.key == key and all(file_digest(Path(path)) == then for path, then in self.reads.items())


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def file_digest(path: Path) -> str:
    try:
        return hashlib.sha256(path.read_bytes()).hexdigest()
    except OSError:
        return ""


def engine_digest() -> str:
    """Stands for all the code behind a page, except the results' own files."""
    sources = sorted(path for path in PACKAGE.rglob("*.py") if path.parent.parent != _RESULTS)
    return digest(_versions(), *map(file_digest, sources))


def stored(folder: Path, path: str) -> Sheet | None:
    with suppress(OSError, ValueError, TypeError):
        return Sheet(**json.loads((folder / f"{path}.json").read_bytes()))
    return None


def store(folder: Path, path: str, sheet: Sheet) -> None:
    write_whole(folder / f"{path}.json", json.dumps(asdict(sheet)))


def write_whole(target: Path, text: str) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with NamedTemporaryFile("w", encoding="utf-8", dir=target.parent, delete=False) as file:
        file.write(text)
    os.replace(file.name, target)


@contextmanager
def recording(docs: str) -> Iterator[dict[str, str]]:
    """Note each result, and each file under `docs`, that this process opens."""
    reads: dict[str, str] = {}
    folders = (f"{_RESULTS}{os.sep}", f"{docs}{os.sep}")
    _recordings().append((folders, reads))
    try:
        yield reads
    finally:
        _recordings().pop()


@cache
def _recordings() -> list[tuple[tuple[str, ...], dict[str, str]]]:
    active: list[tuple[tuple[str, ...], dict[str, str]]] = []

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if event != "open" or not active or not isinstance(arguments[0], str | Path):
            return
        path, (folders, reads) = os.path.abspath(arguments[0]), active[-1]
        if path.startswith(folders) and path not in reads and "__pycache__" not in path:
            reads[path] = ""  # Taking the digest opens the file again.
            reads[path] = file_digest(Path(path))

    sys.addaudithook(note)
    return active


@cache
def _versions() -> list[str]:
    return [sys.version, *sorted(f"{one.name} {one.version}" for one in metadata.distributions())]
