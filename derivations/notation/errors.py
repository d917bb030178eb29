"""The ways in which a piece of notation can be at fault."""

from __future__ import annotations

from collections.abc import Iterable
from difflib import get_close_matches


class NotationError(Exception):
    """Text that cannot be read. Lines and columns count from 1, and are 0 where there is no one place."""

    def __init__(self, message: str, line: int = 0, column: int = 0, suggestion: str = "") -> None:
        super().__init__(message, line, column, suggestion)
        self.message = message
        self.line = line
        self.column = column
        self.suggestion = suggestion

    def __str__(self) -> str:
        place = f"line {self.line}, column {self.column}: " if self.line else ""
        return place + self.message + (f"; {self.suggestion}" if self.suggestion else "")


class ShapeMismatch(Exception):
    """An expression that can be read but has no value, because its shapes do not fit."""


class Unsupported(Exception):
    """An expression that may well have a value, in notation that the checker lacks. It refutes nothing."""


def nearest(word: str, choices: Iterable[str]) -> str:
    """A question that offers the choice most like `word`, or nothing when none is close."""
    by_spelling = {choice.lower(): choice for choice in choices}
    close = get_close_matches(word.lower(), by_spelling, n=1, cutoff=0.7)
    return f"did you mean `{by_spelling[close[0]]}`?" if close else ""


def shortened(text: str, width: int = 60) -> str:
    """Text cut to fit in a message."""
    return text if len(text) <= width else f"{text[: width // 2]} … {text[-width // 3 :]}"
