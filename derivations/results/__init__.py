"""The mathematics of the book: a folder a chapter, a file a result, found by its name."""

from __future__ import annotations

import difflib
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from derivations.errors import BadInput, BrokenResult
from derivations.notation.document import Chain
from derivations.results import densities
from derivations.results.builder import Entry
from derivations.results.result import Result

__all__ = ["CHAPTERS", "BrokenResult", "UnknownResult", "chains", "entries", "entry", "ids", "load", "source"]

CHAPTERS = (
    "toolkit",
    "bayes",
    "coins",
    "families",
    "gaussians",
    "least-squares",
    "regularisation",
    "regression",
)
FOLDER = Path(__file__).parent
_DENSITIES = FOLDER / "densities.py"


class UnknownResult(BadInput, LookupError):
    """An id that no result has."""


def ids() -> list[str]:
    """Every id, chapter by chapter, from the names of the files alone."""
    return list(_files())


def source(id: str) -> Path:
    files = _files()
    if id in files:
        return files[id]
    typed = id.lower().replace("_", "-")
    near = difflib.get_close_matches(typed, files, n=1) or [one for one in files if typed in one]
    advice = f"did you mean {near[0]}?" if near else "`derivations list` names them all"
    raise UnknownResult(f"there is no result {id}; {advice}")


def entry(id: str) -> Entry:
    path = source(id)
    return _entry(path, path.read_bytes(), _DENSITIES.read_bytes())


def entries() -> list[Entry]:
    """The table of contents. A file that cannot be read is left out: `verify` reports it."""
    found = []
    for id in ids():
        with suppress(BrokenResult):
            found.append(entry(id))
    return sorted(found, key=lambda one: (CHAPTERS.index(one.chapter), one.order, one.id))


def load(id: str) -> Result:
    """The result as its file now has it."""
    path = source(id)
    return _result(path, path.read_bytes(), _DENSITIES.read_bytes())


def chains(id: str) -> list[Chain]:
    """The chains that others may cite."""
    return [lemma.chain for lemma in load(id).lemmas]


def _files() -> dict[str, Path]:
    folders = (FOLDER / chapter.replace("-", "_") for chapter in CHAPTERS)
    paths = (path for folder in folders for path in sorted(folder.glob("[a-z]*.py")))
    return {path.stem.replace("_", "-"): path for path in paths}


@lru_cache(maxsize=1)
def _refresh_densities(content: bytes) -> None:
    with _blaming(_DENSITIES):
        exec(compile(content, _DENSITIES, "exec"), vars(densities))


@lru_cache(maxsize=256)
def _entry(path: Path, content: bytes, shared: bytes) -> Entry:
    # Run, not imported: Python's own caches would miss an edit to a book that is being served.
    _refresh_densities(shared)
    with _blaming(path):
        names: dict[str, Any] = {"__name__": f"{__name__}.{path.parent.name}.{path.stem}"}
        exec(compile(content, path, "exec"), names)
        id = path.stem.replace("_", "-")
        for value in names.values():
            if isinstance(value, Entry) and value.id == id:
                return value
        raise BrokenResult(f'the file has no function marked @result("{id}", ...)')


@lru_cache(maxsize=256)
def _result(path: Path, content: bytes, shared: bytes) -> Result:
    written = _entry(path, content, shared)
    with _blaming(path):
        return written.build()


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    """Turn whatever goes wrong in a result's file into a message with its line."""
    try:
        yield
    except Exception as error:
        frames = [one for one in traceback.extract_tb(error.__traceback__) if one.filename == str(path)]
        line = frames[-1].lineno if frames else error.lineno if isinstance(error, SyntaxError) else None
        cause = str(error) if isinstance(error, BadInput) else f"{type(error).__name__}: {error}"
        raise BrokenResult(f"{path}:{line}: {cause}" if line else f"{path}: {cause}") from error
