"""How a search for an answer ends without one."""

from __future__ import annotations

from collections.abc import Sequence

from derivations.errors import BrokenResult
from derivations.notation.document import Line


class NotFound(BrokenResult):
    """The message says what stood in the way, and `steps` lead as far as that."""

    def __init__(self, message: str, steps: Sequence[Line] = ()) -> None:
        super().__init__(message)
        self.steps = list(steps)


class DoesNotExist(Exception):
    """What is asked for has no value, so no other route is worth trying."""
