"""How a proof fails."""

from __future__ import annotations

from derivations.notation.tree import Expr


class Unproved(Exception):
    """A rule does not apply. `question` is a value whose sign would have helped, or that was left over."""

    def __init__(self, reason: str, question: object = None, leftover: Expr | None = None) -> None:
        super().__init__(reason)
        self.reason, self.question, self.leftover = reason, question, leftover


class Impossible(Unproved):
    """No values meet the assumptions."""
