"""Proves results, on as many cores as there are."""

from __future__ import annotations

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from derivations import results
from derivations.check.checker import Checker
from derivations.check.library import Library, explained
from derivations.check.report import ExerciseReport, Report
from derivations.errors import BrokenResult
from derivations.notation.errors import NotationError
from derivations.results.result import Exercise, Result

MAX_WORKERS = 4


def verify(ids: Sequence[str], progress: bool = False, library: Library | None = None) -> list[Report]:
    """A report on each result and its exercises. A broken result is an error in its own report alone."""
    for id in ids:
        results.source(id)
    book = library or Library(results.chains)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    pool = ThreadPoolExecutor(min(cores, MAX_WORKERS))
    try:
        pending = [pool.submit(_verify, id, book) for id in ids]
        if len(ids) < cores:  # a spare core runs the kernel while the other runs the refuter
            pool.submit(_prove_ahead, ids, book)
        shown = tqdm(
            as_completed(pending), "proving", len(ids), False, unit="result", disable=not progress, delay=1
        )
        for finished in shown:
            finished.result()
        return [one.result() for one in pending]
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def verify_result(result: Result) -> Report:
    """The report on a result that has no file in the book, such as one whose model a test has changed."""
    return _report(
        result, Checker([lemma.chain for lemma in result.lemmas], Library(results.chains).lemma, result.id)
    )


def reports(ids: Sequence[str], cache: Path, progress: bool = False) -> dict[str, Report]:
    """As `verify`, but a result is proved again only if it, what it cites or the checker has changed."""
    from derivations.results import cache as store

    return store.reports(ids, cache, lambda stale, library: verify(stale, progress, library))


def _verify(id: str, library: Library) -> Report:
    try:
        checker = library.checker(id)
        return _report(results.load(id), checker)
    except BrokenResult as error:
        return Report(id, error=str(error))


def _prove_ahead(ids: Sequence[str], library: Library) -> None:
    for id in ids:
        for argument in library.checker(id).arguments:
            argument.theorem()


def _report(result: Result, checker: Checker) -> Report:
    chains = tuple(checker.check(argument) for argument in checker.arguments)
    exercises = []
    for number, exercise in enumerate(result.exercises, 1):
        try:
            exercises.append(_exercise(exercise, checker))
        except NotationError as error:
            return Report(result.id, error=f"exercise {number}, line {error.line}: {explained(error)}")
    return Report(result.id, chains, tuple(exercises))


def _exercise(exercise: Exercise, checker: Checker) -> ExerciseReport:
    chain, mended = exercise.chain, None
    if exercise.slip:
        line = exercise.slip.mended
        start = chain.claims()[line.number - 1].left
        [mended] = checker.check(checker.argument(replace(chain, start=start, lines=(line,)))).lines
    return ExerciseReport(checker.check(checker.argument(chain)), mended)
