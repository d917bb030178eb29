"""The book's chains as lemmas: each result is read, and each chain proved, when first cited."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence

from derivations.check.argument import Argument, Bench
from derivations.check.checker import Checker
from derivations.check.runner import Runner
from derivations.errors import BrokenResult
from derivations.notation.document import Chain
from derivations.notation.errors import NotationError, nearest


class Library:
    """One reading of a book, which gives the chains of a result by its id."""

    def __init__(self, book: Callable[[str], Sequence[Chain]], runner: Runner | None = None) -> None:
        if runner is None:
            from derivations.check import pool  # which a browser cannot import

            runner = pool
        self._book, self.runner = book, runner
        self._checkers: dict[str, Checker] = {}
        self._opening: list[str] = []
        self._lock = threading.RLock()

    def checker(self, id: str) -> Checker:
        with self._lock:
            if id in self._opening:
                raise BrokenResult(f"results cite each other in a circle: {' → '.join([*self._opening, id])}")
            if id not in self._checkers:
                self._opening.append(id)
                try:
                    self._checkers[id] = Checker(self._book(id), self.lemma, Bench(self.runner), id)
                except NotationError as error:
                    raise BrokenResult(f"{id}, step {error.line}: {explained(error)}") from error
                finally:
                    self._opening.pop()
            return self._checkers[id]

    def lemma(self, name: str) -> Argument:
        id, _, chain = name.partition(".")
        named = self.checker(id).named
        if chain not in named:
            advice = nearest(chain, named) or f"it has {', '.join(named)}"
            raise LookupError(f"{id} has no chain named `{chain}`; {advice}")
        return named[chain]

    def forget(self, id: str) -> None:
        self._checkers.pop(id, None)


def explained(error: NotationError) -> str:
    return "; ".join(filter(None, (error.message, error.suggestion)))
