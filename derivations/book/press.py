"""Turns the sources into an edition: proves the results, and makes each page that is not current."""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, replace
from multiprocessing.connection import wait
from pathlib import Path
from queue import SimpleQueue

from tqdm import tqdm

from derivations import results
from derivations.book import cache, jobs
from derivations.book.cache import Sheet
from derivations.book.contents import Book, Entry
from derivations.book.source import title_of
from derivations.check.report import PROVED, Report
from derivations.notation.encoding import decode


@dataclass(frozen=True)
class Edition:
    """Each page's title and sheet. A page that was not asked for, and is not current, has no sheet."""

    book: Book
    titles: dict[str, str]
    sheets: dict[str, Sheet]

    @property
    def errors(self) -> list[str]:
        return [sheet.error for sheet in self.sheets.values() if sheet.error]


class Press:
    """Two worker processes, replaced whenever the code that they have imported changes."""

    def __init__(self, docs: Path, cache_folder: Path) -> None:
        self._docs, self._cache = docs, cache_folder
        self._engine = ""
        self._workers: list[ProcessPoolExecutor] = []
        self._reports: dict[str, Report] = {}
        self._sheets: dict[str, Sheet | None] = {}
        self._turn = 0

    def fingerprints(self) -> dict[str, str]:
        """For each page, a digest of its own source and its own result's."""
        owners = {path: cache.file_digest(results.source(id)) for path, id in _result_pages().items()}
        sources = self._sources()
        return {path: cache.digest(sources.get(path), owners.get(path)) for path in {*sources, *owners}}

    def edition(self, wanted: Callable[[str], bool] = lambda path: True, background: bool = False) -> Edition:
        """Make the `wanted` pages. In the background, it raises CancelledError once another call begins."""
        if not background:
            self._turn += 1
            self._start_workers()
        try:
            return self._edition(wanted, self._turn, background)
        except BrokenProcessPool:
            self._stop_workers()
            raise

    def _edition(self, wanted: Callable[[str], bool], turn: int, background: bool) -> Edition:
        engine, workers = self._engine, self._workers
        sources, owners = self._sources(), _result_pages()
        ids = [id for path, id in owners.items() if wanted(path)]
        digests = {path: cache.file_digest(results.source(id)) for path, id in owners.items()}
        entries, proved = workers[0].submit(jobs.survey, ids, self._cache / "proofs").result()
        self._give_way(turn)
        self._reports = reports = self._reports | proved
        titles = {path: _title(path, text) for path, text in sources.items()}
        titles |= owners | {entry.path: entry.title for entry in entries}
        book = _book(entries, reports, titles)

        # The background leaves the first worker free for the next edit.
        idle: SimpleQueue[ProcessPoolExecutor] = SimpleQueue()
        for worker in workers[1:] if background else workers:
            idle.put(worker)

        def sheet(path: str) -> Sheet | None:
            report = reports.get(owners.get(path, ""))
            if path in owners and report is None:
                return None
            if report and report.verdict != PROVED:
                return Sheet(error=str(report))
            if path not in sources:
                return Sheet(error=f"{path}: the result {owners[path]} has no page; write this file")
            seen = Book({}) if _is_notebook(path) else _seen_from(book, report)
            inputs = (path, sources[path], seen, report, str(self._docs))
            key = cache.digest(engine, sorted(owners), inputs)
            known = self._current(path, key)
            if known and not known.error or not wanted(path):
                return known
            worker = idle.get()
            try:
                self._give_way(turn)
                job = worker.submit(jobs.sheet, *inputs, key, digests.get(path, ""))
                return self._keep(path, job.result())
            finally:
                idle.put(worker)

        # Notebooks go first, so that their kernels are gone before the workers have grown.
        paths = sorted(titles, key=lambda path: (not _is_notebook(path), path))
        with ThreadPoolExecutor(len(workers)) as threads:
            made = tqdm(
                threads.map(sheet, paths), "pages", len(paths), False, delay=2, disable=background or None
            )
            return Edition(book, titles, {path: one for path, one in zip(paths, made, strict=True) if one})

    def _give_way(self, turn: int) -> None:
        if turn != self._turn:
            raise CancelledError

    def _current(self, path: str, key: str) -> Sheet | None:
        known = self._sheets[path] = self._sheets.get(path) or cache.stored(self._cache / "pages", path)
        return known if known and known.is_current(key) else None

    def _keep(self, path: str, sheet: Sheet) -> Sheet:
        self._sheets[path] = sheet
        if not sheet.error:
            cache.store(self._cache / "pages", path, sheet)
        return sheet

    def warm_up(self) -> None:
        self._workers[0].submit(jobs.warm_up)

    def close(self) -> None:
        self._turn += 1
        self._stop_workers()

    def _start_workers(self) -> None:
        engine = cache.engine_digest()
        if engine != self._engine:
            self._stop_workers()
            context = multiprocessing.get_context("spawn")
            self._workers = [ProcessPoolExecutor(1, context, _follow_parent) for _ in range(2)]
            self._engine, self._reports = engine, {}

    def _stop_workers(self) -> None:
        for worker in self._workers:
            worker.shutdown(wait=False, cancel_futures=True)
        self._engine = ""

    def _sources(self) -> dict[str, str]:
        files = sorted([*self._docs.rglob("[!.]*.md"), *self._docs.glob("*/notebook.py")])
        return {
            file.relative_to(self._docs).with_suffix(".md").as_posix(): decode(file.read_bytes()).replace(
                "\r\n", "\n"
            )
            for file in files
        }


def _is_notebook(path: str) -> bool:
    return path.endswith("/notebook.md")


def _title(path: str, source: str) -> str:
    if _is_notebook(path):
        source = "\n".join(line[2:] for line in source.splitlines() if line.startswith("# "))
    return title_of(source)


def _result_pages() -> dict[str, str]:
    return {f"{results.source(id).parent.name.replace('_', '-')}/{id}.md": id for id in results.ids()}


def _book(entries: list[Entry], reports: dict[str, Report], titles: dict[str, str]) -> Book:
    def proved(entry: Entry) -> Entry:
        report = reports.get(entry.id, Report(entry.id))
        return replace(entry, needs=report.needs, facts=report.facts, lines=len(report.lines))

    folders = {path.partition("/")[0] for path in titles}
    chapters = {name: titles.get(f"{name}/index.md") or name for name in results.CHAPTERS if name in folders}
    return Book({entry.id: proved(entry) for entry in entries}, chapters)


def _seen_from(book: Book, report: Report | None) -> Book:
    """All that a result's page may know of the book, so that an edit elsewhere leaves it current."""
    if report is None:
        return book
    chains = [*report.chains, *(exercise.chain for exercise in report.exercises)]
    ids = {report.name, *(name.partition(".")[0] for chain in chains for name in chain.uses)}
    return Book({id: Entry(id, one.title, one.chapter) for id, one in book.entries.items() if id in ids})


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end with it however it ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()
    assert parent

    def watch() -> None:
        wait([parent.sentinel])
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
