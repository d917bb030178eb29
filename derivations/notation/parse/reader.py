"""What the parts of the grammar share while they read: the place, the names in force, and brackets."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from derivations.notation.alphabet import other_spelling
from derivations.notation.errors import NotationError
from derivations.notation.parse.advice import undeclared
from derivations.notation.parse.cursor import Cursor
from derivations.notation.parse.names import Names
from derivations.notation.parse.tokens import OPENING, Token
from derivations.notation.tree import Expr


@dataclass
class Reader:
    """`grammar` reads a whole expression. The parts that it is made of recur through it."""

    cursor: Cursor
    names: Names
    grammar: Callable[[Reader], Expr]
    # Each parameter and bound variable, as typed, with its name in the tree.
    bound: Mapping[str, str] = field(default_factory=dict)
    notes: dict[str, str] = field(default_factory=dict)  # at most one for each name
    defining: bool = False  # whether this is the body of a definition
    in_bars: bool = False
    matrices_seen: int = 0
    needs_shapes: bool = False  # whether something was read whose meaning depends on its shape

    def expression(self) -> Expr:
        return self.grammar(self)

    def knows(self, name: str) -> bool:
        return name in self.bound or name in self.names

    def spelling(self, name: str) -> str:
        """Of mu0 and mu_0, the one that is known."""
        return name if self.knows(name) or not self.knows(other_spelling(name)) else other_spelling(name)

    def at_word(self, *words: str) -> bool:
        """Whether one of these words comes next, and is not a name of the file's own."""
        token = self.cursor.peek()
        return token.kind == "name" and token.text in words and not self.knows(token.text)

    def variable(self, usage: str) -> str:
        """A declared or bound name."""
        token = self.cursor.expect("name", f"write it as {usage}")
        name = self.spelling(token.text)
        if not self.knows(name):
            raise undeclared(token, [], self.known())
        if name in self.names.definitions and name not in self.bound:
            raise token.error(
                f"`{name}` is an abbreviation, not a variable", "use a name declared with `let`"
            )
        return self.bound.get(name, name)

    def known(self) -> list[str]:
        return [*self.names.kinds, *self.names.definitions, *self.bound]

    def undeclared(self, token: Token) -> NotationError:
        """The error for the name that was just read."""
        return undeclared(token, [self.cursor.peek(), self.cursor.peek(1)], self.known())

    @contextmanager
    def brackets(self, usage: str = "") -> Iterator[None]:
        cursor = self.cursor
        advice = f"write it as {usage}" if usage else "round brackets hold one expression"
        if cursor.peek().kind not in OPENING:
            raise cursor.unexpected("`(`", advice)
        closer = OPENING[cursor.take().kind]
        outer, self.in_bars = self.in_bars, False
        yield
        self.in_bars = outer
        cursor.expect(closer, advice)

    def listed(self, usage: str) -> tuple[Expr, ...]:
        with self.brackets(usage):
            items = [self.expression()] if self.cursor.peek().kind != ")" else []
            while self.cursor.skip(","):
                items.append(self.expression())
        return tuple(items)

    def arguments(self, token: Token, count: int, usage: str, or_more: bool = False) -> tuple[Expr, ...]:
        arguments = self.listed(usage) if self.cursor.peek().kind == "(" else ()
        if len(arguments) < count or (len(arguments) > count and not or_more):
            wanted = f"{count} argument{'s' * (count > 1)}"
            raise token.error(
                f"`{token.text}` takes {wanted}, not {len(arguments)}", f"only {usage} is supported"
            )
        return arguments
