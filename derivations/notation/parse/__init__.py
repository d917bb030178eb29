"""Text to trees. Every name is resolved and every limit checked here; nothing is ever run as code."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TypeVar

from derivations.notation.document import Chain, Kind, Scope
from derivations.notation.errors import NotationError
from derivations.notation.limits import MAX_CHAINS
from derivations.notation.parse.chains import read_chain, read_lemma_name, require_plain_law
from derivations.notation.parse.cursor import Cursor
from derivations.notation.parse.declarations import read_conditions, read_definition, read_kind, read_let
from derivations.notation.parse.expressions import read_condition, read_expression, reader_at
from derivations.notation.parse.hiding import require_held_laws
from derivations.notation.parse.laws import declares, read_laws
from derivations.notation.parse.layout import Statement, statements
from derivations.notation.parse.names import Names
from derivations.notation.parse.reader import Reader
from derivations.notation.parse.tokens import Token, lines, rows
from derivations.notation.tree import Expr

__all__ = [
    "Passage",
    "asks",
    "comments",
    "parse_condition",
    "parse_document",
    "parse_expression",
    "parse_kind",
    "parse_passages",
    "parse_scope",
]

_EMPTY = Scope()
_IN_SCOPE = ("let", "given", "define")
_Read = TypeVar("_Read")


def parse_expression(text: str, scope: Scope = _EMPTY) -> Expr:
    return _whole(text, scope, read_expression)


def parse_condition(text: str, scope: Scope = _EMPTY) -> Expr:
    return _whole(text, scope, read_condition)


def parse_kind(text: str, scope: Scope = _EMPTY) -> Kind:
    return _whole(text, scope, lambda reader: read_kind(reader.cursor, reader.names))


def parse_scope(text: str, scope: Scope = _EMPTY) -> Scope:
    """Extend a scope by `let`, `~`, `given` and `define` lines."""
    names = Names(scope)
    for statement in statements(text):
        if statement.keyword not in (*_IN_SCOPE, "~"):
            raise statement.tokens[0].error(
                "expected `let`, `given` or `define`", "a chain cannot stand here"
            )
        _extend(statement, names)
    return names.scope


@dataclass(frozen=True)
class Passage:
    """A `let`, `~`, `given` or `define` and the scope after it, or a chain and the scope around it.

    `comment` stands beside or directly above the statement on `line`: for a chain, that is its `lemma`.
    A chain and its heading stand on `rows`. If it ends in `= ?`, then `question` is that `=`.
    """

    line: int
    comment: str
    scope: Scope
    chain: Chain | None = None
    rows: range = range(0)
    question: Token | None = None


def parse_passages(text: str, scope: Scope = _EMPTY, questions: bool = False) -> Iterator[Passage]:
    names = Names(scope)
    chains = part = 0
    lemmas: set[str] = set()
    heading: list[Statement] = []
    for statement in statements(text):
        if statement.keyword in ("lemma", "suppose"):
            heading.append(statement)
        elif statement.keyword == "---":
            _require_no_heading(heading)
            names, part = Names(_EMPTY), part + 1
        elif statement.keyword and (statement.keyword != "~" or declares(statement.tokens, names)):
            _require_no_heading(heading)
            _extend(statement, names)
            yield Passage(statement.tokens[0].line, _comment(statement), names.scope)
        elif chains == MAX_CHAINS:
            raise statement.tokens[0].error(
                f"the file is past the limit of {MAX_CHAINS:,} chains", "split it up"
            )
        else:
            chain = _headed_chain(heading, statement.as_chain(), names, lemmas)
            lemma = next((one for one in heading if one.keyword == "lemma"), None)
            line, comment = (lemma.tokens[0].line, _comment(lemma)) if lemma else (chain.number, "")
            extent = range([*heading, statement][0].tokens[0].line, statement.tokens[-1].line + 1)
            question = _question(statement, questions)
            yield Passage(line, comment, names.scope, replace(chain, part=part), extent, question)
            chains, heading = chains + 1, []
    _require_no_heading(heading)


def parse_document(text: str, scope: Scope = _EMPTY) -> tuple[Chain, ...]:
    """The chains of a `.deriv` file, of which there is at least one."""
    chains = tuple(passage.chain for passage in parse_passages(text, scope) if passage.chain)
    if not chains:
        raise NotationError(
            "there is no claim to check", 1, 1, "write an expression, and under it a line such as `= ...`"
        )
    return chains


def asks(text: str) -> bool:
    """Whether a text has a `= ?`. One that cannot be read has none."""
    with suppress(NotationError):
        return "?" in text and any(token.kind == "?" for row in rows(text) for token in row.tokens)
    return False


def comments(text: str) -> dict[int, str]:
    """Every comment of a file, by line number."""
    parts = (line.partition("#") for line in lines(text))
    return {number: comment.strip() for number, (_, mark, comment) in enumerate(parts, start=1) if mark}


def _whole(text: str, scope: Scope, read: Callable[[Reader], _Read]) -> _Read:
    cursor = Cursor([token for row in rows(text) for token in row.tokens])
    result = read(reader_at(cursor, Names(scope)))
    cursor.expect("end", "only one expression can stand here")
    return result


def _question(statement: Statement, allowed: bool) -> Token | None:
    for relation, mark in pairwise(statement.tokens):
        if mark.kind == "?":
            if not allowed:
                raise mark.error(
                    "`= ?` asks for a derivation, and is no step to check",
                    "give the file to `derivations derive`; if this was a Greek letter, save it as UTF-8",
                )
            return relation
    return None


def _comment(statement: Statement) -> str:
    return " ".join(comment for _, comment in statement.comments)


def _extend(statement: Statement, names: Names) -> None:
    cursor = Cursor(statement.tokens)
    if statement.keyword == "~":
        read_laws(cursor, names)
        return _finish(cursor)
    while True:
        keyword = cursor.take()
        if keyword.text.lower() == "let":
            read_let(cursor, names)
        elif keyword.text.lower() == "define":
            read_definition(cursor, names)
        else:
            for condition, notes in read_conditions(cursor, names):
                names.assume(keyword, condition)
                names.notes.assumed(condition, names.scope, keyword.line, notes)
        if not (cursor.peek(1).text.lower() in _IN_SCOPE and cursor.skip(";")):
            return _finish(cursor)


def _finish(cursor: Cursor) -> None:
    if cursor.peek().kind in (".", ";"):
        cursor.take()
    cursor.expect("end", "put each statement on a line of its own, and a blank line before a chain")


def _headed_chain(heading: list[Statement], statement: Statement, names: Names, lemmas: set[str]) -> Chain:
    name = ""
    suppositions: list[Expr] = []
    supposed: list[str] = []
    for header in heading:
        cursor = Cursor(header.tokens)
        keyword: Token = cursor.take()
        if header.keyword == "suppose":
            for condition, notes in read_conditions(cursor, names):
                suppositions.append(condition)
                supposed += names.notes.of_statement(condition, keyword.line, notes)
            names.require_room(keyword, len(suppositions))
        elif name:
            raise keyword.error(f"this chain is already called `{name}`", "remove one of the two names")
        else:
            name = read_lemma_name(cursor)
            cursor.skip(":")
            if name in lemmas or "." in name:
                raise keyword.error(f"the name `{name}` is taken, or has a full stop", "choose another name")
            lemmas.add(name)
        _finish(cursor)
    chain = read_chain(statement, names, supposed)
    scope = replace(chain.scope, givens=(*chain.scope.givens, *suppositions)) if suppositions else chain.scope
    chain = replace(chain, scope=scope, name=name, suppositions=tuple(suppositions))
    require_plain_law(statement.tokens[0], chain, names)
    require_held_laws(statement.tokens[0], chain)
    return chain


def _require_no_heading(heading: list[Statement]) -> None:
    if heading:
        raise (
            heading[0]
            .tokens[0]
            .error(f"`{heading[0].keyword}` must stand directly above a chain", "move it there, or remove it")
        )
