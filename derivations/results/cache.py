"""Reports kept on disk under a digest of all that they depend on, so that none can be stale."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

from derivations import results
from derivations.check import pool
from derivations.check.library import Library
from derivations.check.report import PROVED, ChainReport, ExerciseReport, LineReport, Report
from derivations.errors import BadInput

PACKAGE = Path(__file__).parents[1]
_CHECKER_FILES = (
    "notation/**/*.py",
    "kernel/**/*.py",
    "refute/**/*.py",
    "search/*.py",
    "check/*.py",
    "derive/*.py",
    "results/*.py",
)


def checker_digest() -> str:
    digest = hashlib.sha256(f"{version('sympy')} {version('mpmath')}".encode())
    for path in sorted(path for pattern in _CHECKER_FILES for path in PACKAGE.glob(pattern)):
        digest.update(path.read_bytes())
    return digest.hexdigest()


class _Memory:
    """The theorems of a live book, so that an edit does not prove again the results that it cites."""

    def __init__(self) -> None:
        # This process goes on running the checker that it imported, whatever its workers run.
        self.imported = self.checker = checker_digest()
        self.library = Library(results.chains)
        self.digests: dict[str, str] = {}


_memory = _Memory()


def reports(
    ids: Sequence[str], folder: Path, verify: Callable[[Sequence[str], Library], list[Report]]
) -> dict[str, Report]:
    if (checker := checker_digest()) != _memory.checker:
        _memory.checker = checker
        pool.retire()
    digests: dict[str, str] = {}
    for id in [*ids, *_memory.digests]:
        _digest(id, digests)
    for id, digest in digests.items():
        if not digest or _memory.digests.get(id) != digest:
            _memory.library.forget(id)
    _memory.digests = digests
    found = {id: report for id in ids if (report := _read(folder / f"{id}.json", digests[id]))}
    for report in verify([id for id in ids if id not in found], _memory.library):
        found[report.name] = report
        # A file that was edited meanwhile has another digest now.
        if report.verdict == PROVED and _digest(report.name, {}) == digests[report.name]:
            _write(folder / f"{report.name}.json", digests[report.name], report)
    return {id: found[id] for id in ids}


def _digest(id: str, known: dict[str, str]) -> str:
    """Covers the result as it was derived, every result that it cites, and the checker."""
    if id not in known:
        known[id] = ""
        with suppress(BadInput):
            result = results.load(id)
            parts = [_memory.imported, _memory.checker, repr(result)]
            parts += [_digest(cited, known) for cited in sorted(result.cited())]
            known[id] = hashlib.sha256(" ".join(parts).encode()).hexdigest()
    return known[id]


def _write(path: Path, digest: str, report: Report) -> None:
    # The cache only saves time, so a folder that cannot be written is no error.
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(f".{os.getpid()}")
        draft.write_text(json.dumps({"digest": digest, **asdict(report)}))
        draft.replace(path)


def _read(path: Path, digest: str) -> Report | None:
    with suppress(OSError, ValueError, KeyError, TypeError):
        kept = json.loads(path.read_text())
        if digest and kept["digest"] == digest:
            exercises = tuple(
                ExerciseReport(_chain(one["chain"]), one["mended"] and _line(one["mended"]))
                for one in kept["exercises"]
            )
            return Report(kept["name"], tuple(map(_chain, kept["chains"])), exercises)
    return None


def _chain(kept: dict[str, Any]) -> ChainReport:
    return ChainReport(kept["name"], tuple(map(_line, kept["lines"])))


def _line(kept: dict[str, Any]) -> LineReport:
    return LineReport(**{**kept, "facts": tuple(kept["facts"]), "uses": tuple(kept["uses"])})
