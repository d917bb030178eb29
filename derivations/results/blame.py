"""Turns whatever goes wrong in a result's file into a message with the file's own line."""

from __future__ import annotations

import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from derivations.errors import BadInput, BrokenResult
from derivations.notation.document import Scope
from derivations.notation.errors import NotationError

_Read = TypeVar("_Read")


class _Unreadable(BrokenResult):
    """A string that `parse` refuses. The error counts lines from the start of the string."""

    def __init__(self, error: NotationError, text: str, parse: Callable[[str], object]) -> None:
        super().__init__(str(error))
        self.error, self.text, self.parse = error, text, parse


def read(parse: Callable[[str, Scope], _Read], text: str, scope: Scope) -> _Read:
    """Parse a string of a result's file, so that `blaming` can place an error in it."""
    try:
        return parse(text, scope)
    except NotationError as error:
        raise _Unreadable(error, text, lambda moved: parse(moved, scope)) from None


@contextmanager
def blaming(path: Path, content: bytes) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:
        frames = [one for one in traceback.extract_tb(error.__traceback__) if one.filename == str(path)]
        line = frames[-1].lineno if frames else error.lineno if isinstance(error, SyntaxError) else None
        fault = _in_place(error, content, line or 1) if isinstance(error, _Unreadable) else error
        if isinstance(fault, NotationError):
            line, cause = fault.line or line, "; ".join(filter(None, (fault.message, fault.suggestion)))
        else:
            cause = str(fault) if isinstance(fault, BadInput) else f"{type(fault).__name__}: {fault}"
        raise BrokenResult(f"{path}:{line}: {cause}" if line else f"{path}: {cause}") from error


def _in_place(fault: _Unreadable, content: bytes, call: int) -> NotationError:
    """Parse the string again where it stands in the file, so that every line in the message is the file's."""
    source = content.decode(errors="replace").replace("\r\n", "\n")
    above = sum(len(line) + 1 for line in source.split("\n")[: call - 1])
    quote = source.find(f'"{fault.text}"', above)
    if quote >= 0:
        line, column = source.count("\n", 0, quote), quote - source.rfind("\n", 0, quote)
        try:
            fault.parse("\n" * line + " " * column + fault.text)
        except NotationError as error:
            return error
    return NotationError(fault.error.message, suggestion=fault.error.suggestion)
