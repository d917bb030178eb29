"""A place in a run of tokens whose brackets are known to balance."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from derivations.notation.errors import NotationError, shortened
from derivations.notation.limits import MAX_NESTING
from derivations.notation.parse.tokens import CLOSING, OPENING, Token, spelled

_ROUNDING = {"⌊": "⌋", "⌈": "⌉"}
_OUT_OF_PLACE = {
    "~": "`x ~ Normal(0, 1)` declares x, or is a step of a chain; approximations are not supported",
    "∈": "sets are not supported: give a name its kind with `let`, and its range with `given`",
    "..": "dots are not supported here: write it with Sum or Product",
    "⊥": "independence stands by itself, as a claim or after `given`: `X ⊥ Y | Z`",
    "?": "a question is `= ?`, and can only end a chain; if this was a Greek letter, save the file as UTF-8",
    "bar": "one bar can stand here, and all that is given comes after it",
}


class Cursor:
    def __init__(self, tokens: Sequence[Token]) -> None:
        last = tokens[-1] if tokens else Token("end", "", "", 1, 1, False)
        self.tokens = [*tokens, Token("end", "", "", last.line, last.column + len(last.typed), False)]
        self.position = 0
        self._inside, self._closers = _pair_brackets(tokens)
        self._nesting = 0

    def peek(self, ahead: int = 0) -> Token:
        try:
            return self.tokens[self.position + ahead]
        except IndexError:
            return self.tokens[-1]

    def take(self) -> Token:
        token = self.peek()
        self.position += token.kind != "end"
        return token

    def skip(self, *kinds: str) -> bool:
        """Pass over these tokens if they come next, in this order."""
        for ahead, kind in enumerate(kinds):
            if self.peek(ahead).kind != kind:
                return False
        self.position += len(kinds)
        return True

    def expect(self, kind: str, suggestion: str = "") -> Token:
        if self.peek().kind != kind:
            raise self.unexpected({"name": "a name", "end": "the end"}.get(kind, f"`{kind}`"), suggestion)
        return self.take()

    def unexpected(self, wanted: str, suggestion: str) -> NotationError:
        token = self.peek()
        found = "nothing more" if token.kind == "end" else f"`{shortened(token.typed or token.text)}`"
        if token.kind == "side":
            suggestion = "a term is missing after it"
        suggestion = _OUT_OF_PLACE.get(token.kind, suggestion)
        return token.error(f"expected {wanted} but found {found}", suggestion)

    def inside(self, ahead: int = 0) -> list[int]:
        """The positions directly inside the bracket that comes next, without those in deeper brackets."""
        return self._inside.get(self.position + ahead, [])

    def bracketed(self, ahead: int = 0) -> list[Token]:
        return [self.tokens[position] for position in self.inside(ahead)]

    def after_bracket(self) -> Token:
        """What follows the bracket that comes next."""
        return self.tokens[self._closers[self.position] + 1]

    def level(self) -> Iterator[Token]:
        """The tokens from here to the end of the enclosing bracket, without those in deeper brackets."""
        return (self.tokens[position] for position in self.level_positions())

    def level_positions(self) -> Iterator[int]:
        position = self.position
        while self.tokens[position].kind not in ("end", *CLOSING):
            yield position
            position = self._closers.get(position, position) + 1

    def since(self, start: int, stop: int | None = None) -> str:
        return spelled(self.tokens[start : self.position if stop is None else stop])

    def __enter__(self) -> None:
        """`with cursor:` reads one level deeper, within the limit on nesting."""
        self._nesting += 1
        if self._nesting > MAX_NESTING + 1:
            raise _too_deep(self.peek())

    def __exit__(self, *failure: object) -> None:
        self._nesting -= 1


def _pair_brackets(tokens: Sequence[Token]) -> tuple[dict[int, list[int]], dict[int, int]]:
    """For each opening bracket, the positions directly inside it, and that of the one that closes it."""
    closers: dict[int, int] = {}
    inside: dict[int, list[int]] = {}
    unclosed: list[int] = []
    for position, token in enumerate(tokens):
        if token.kind in CLOSING:
            if not unclosed:
                raise token.error(
                    f"this `{token.kind}` closes no bracket", "remove it, or open one before it"
                )
            closers[unclosed[-1]] = position
            opener = tokens[unclosed.pop()]
            if _ROUNDING.get(opener.typed, "") != (token.typed if token.typed in _ROUNDING.values() else ""):
                raise token.error("this pair of brackets is not supported", "write ⌊x⌋ or ⌈x⌉")
            if OPENING[opener.kind] != token.kind:
                place = f"line {opener.line}, column {opener.column}"
                raise token.error(
                    f"this `{token.kind}` does not match the bracket `{opener.kind}` at {place}",
                    f"close that one with `{OPENING[opener.kind]}`",
                )
        elif unclosed:
            inside[unclosed[-1]].append(position)
        if token.kind in OPENING:
            unclosed.append(position)
            inside[position] = []
            if len(unclosed) > MAX_NESTING:
                raise _too_deep(token)
    if unclosed:
        opener = tokens[unclosed[-1]]
        raise opener.error(f"this bracket `{opener.kind}` is never closed", f"add `{OPENING[opener.kind]}`")
    return inside, closers


def _too_deep(token: Token) -> NotationError:
    return token.error(
        f"brackets, powers and signs are nested past the limit of {MAX_NESTING} levels",
        "give the inner part a name with `define`",
    )
