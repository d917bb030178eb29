"""What tells one exercise from another, known without deriving anything."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import cast

from derivations.cache import digest
from derivations.results.writing import Derivation, Entry

_HELP = ("hint", "explanation")


class _Listener:
    """Stands in for a `Derivation`: it notes the exercises, and lets every other call pass."""

    def __init__(self) -> None:
        self.heard: list[str] = []

    def exercise(self, question: str, **parts: object) -> None:
        task = {name: str(part).split() for name, part in parts.items() if name not in _HELP}
        self.heard.append(digest(question.split(), sorted(task.items()))[:8])

    slip = exercise

    def __getattr__(self, name: str) -> Callable[..., None]:
        return lambda *arguments, **options: None


def fingerprints(entry: Entry) -> tuple[str, ...]:
    """A short digest of each exercise's text, but for its spacing, its hint and its explanation."""
    listener = _Listener()
    # A broken result keeps its place in the contents, and its own page says what is wrong.
    with suppress(Exception):
        entry.derive(cast(Derivation, listener))
    return tuple(listener.heard)
