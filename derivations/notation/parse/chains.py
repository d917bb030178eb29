"""The grammar of a chain: its steps, relations and citations."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace

from derivations.notation.document import Chain, Citation, Line
from derivations.notation.parse.advice import misused, slip
from derivations.notation.parse.cursor import Cursor
from derivations.notation.parse.expressions import read_expression, reader_at
from derivations.notation.parse.layout import Statement
from derivations.notation.parse.names import Names
from derivations.notation.parse.reader import Reader
from derivations.notation.parse.shaped import matched
from derivations.notation.parse.tokens import Token
from derivations.notation.parse.vocabulary import KEYWORDS, RELATIONS
from derivations.notation.readings import hint_notes
from derivations.notation.tree import Expr, free_names

_RELATIONS = "a step begins with =, <, <=, >, >= or propto(x)"


def read_chain(statement: Statement, names: Names, supposed: Sequence[str]) -> Chain:
    """`supposed` are the notes on the chain's suppositions."""
    cursor = Cursor(statement.tokens)
    reader = reader_at(cursor, names)
    first = cursor.peek()
    _require_start(reader)
    before = start = read_expression(reader)
    lines: list[Line] = []
    said: set[str] = set()
    variable = ""
    inherited = [*supposed, *names.notes.behind(start, names.scope)]
    while cursor.peek().kind in RELATIONS:
        relation = cursor.take()
        stated = _stated_variable(reader) if relation.kind == "propto" else ""
        number = cursor.peek().line
        expression = read_expression(reader)
        if relation.kind == "=":
            left, expression = matched(before, expression, names.scope)
            start = start if lines else left
        if relation.kind == "propto":
            variable = stated or variable or _only_variable(relation, before, expression, names)
        by = _citations(reader)
        # What a chain inherits is said once, on the first line that it bears on.
        inherited += names.notes.behind(expression, names.scope)
        notes = (*reader.notes.values(), *(note for note in dict.fromkeys(inherited) if note not in said))
        notes += tuple(hint_notes(by, names.scope))
        said.update(inherited)
        reader.notes, inherited = {}, []
        own_variable = variable if relation.kind == "propto" else ""
        lines.append(Line(number, relation.kind, expression, own_variable, by, notes=notes))
        before = expression
        if cursor.peek().kind in (",", ";", ".") and cursor.peek(1).kind in (*RELATIONS, "end"):
            cursor.take()
    _require_end(cursor)
    if not lines:
        raise first.error(
            "this expression is followed by no step, so it claims nothing",
            "put a line such as `= ...` directly under it",
        )
    return Chain(names.scope, first.line, start, _with_reasons(lines, statement.comments))


def _with_reasons(lines: Sequence[Line], comments: Sequence[tuple[int, str]]) -> tuple[Line, ...]:
    starts = [line.number for line in lines]
    reasons: list[list[str]] = [[] for _ in lines]
    for number, comment in comments:
        reasons[max(bisect_right(starts, number) - 1, 0)].append(comment)
    return tuple(replace(line, why=" ".join(why)) for line, why in zip(lines, reasons, strict=True))


def _require_end(cursor: Cursor) -> None:
    token = cursor.peek()
    if token.kind == "," and cursor.peek(1).kind == "number":
        raise token.error("a comma cannot stand in a number", "write 0.5 for a half, and 1000 plain")
    if token.kind == "!=":
        raise token.error(
            "a step cannot claim `!=`", "claim < or > instead; for a factorial put a space, as in `n! = ...`"
        )
    if token.kind != "end":
        raise cursor.unexpected("an operator or a relation", _RELATIONS)


def read_lemma_name(cursor: Cursor) -> str:
    """A name such as `beta-moments.mean`, which is several tokens with no space between them."""
    first, name = cursor.peek(), ""
    while cursor.peek().kind in ("name", "number", "-", ".", "T", "and", "or", "propto"):
        if name and cursor.peek().spaced:
            break
        name += cursor.take().typed
    if not re.fullmatch(r"[\w-]+(\.[\w-]+)?", name):
        raise first.error("expected the name of a lemma", "use letters, digits, - and _")
    return name


def read_citation(reader: Reader) -> Citation:
    cursor = reader.cursor
    name = read_lemma_name(cursor)
    usage = f"write it as `{name}(a = expression, ...)`"
    values: dict[str, Expr] = {}
    if cursor.skip("(") and not cursor.skip(")"):
        while not values or cursor.skip(","):
            key = cursor.expect("name", usage)
            if key.text in values:
                raise key.error(f"`{key.text}` is given two values", "remove one")
            cursor.expect("=", usage)
            values[key.text] = read_expression(reader)
        cursor.expect(")", usage)
    return Citation(name, tuple(values.items()))


def _citations(reader: Reader) -> tuple[Citation, ...]:
    if not reader.at_word("by"):
        return ()
    reader.cursor.take()
    citations = [read_citation(reader)]
    while reader.cursor.skip(";"):
        citations.append(read_citation(reader))
    return tuple(citations)


def _require_start(reader: Reader) -> None:
    first, second = reader.cursor.peek(), reader.cursor.peek(1)
    if first.kind in RELATIONS:
        raise first.error(
            "this step has no expression above it",
            "a blank line ends a chain: remove it, or start a new chain",
        )
    if first.kind == second.kind == "name" and len(first.text) > 2 and not reader.knows(first.text):
        raise misused(first, [second]) or first.error(
            f"`{first.text}` is neither a keyword nor a declared name",
            slip(first.text, [*KEYWORDS, *reader.known()])
            or f"the keywords are {', '.join(KEYWORDS)}; a comment begins with #",
        )


def _stated_variable(reader: Reader) -> str:
    """The p of `propto(p)` or `∝_p`. In `∝ (p)^2` the bracket belongs to the expression."""
    cursor = reader.cursor
    token = cursor.peek()
    if token.kind == "name" and token.text.startswith("_") and not token.spaced:
        cursor.tokens[cursor.position] = token._replace(text=token.text[1:])
        return reader.variable("propto(x)")
    continued = cursor.peek(3).kind in ("^", "raised", "*", "/", "+", "T", "end")
    if continued or (token.kind, cursor.peek(1).kind, cursor.peek(2).kind) != ("(", "name", ")"):
        if token.kind == "(" and cursor.peek(2).kind == ",":
            raise token.error("`propto` takes one variable", "write a step for each, or make them a vector")
        return ""
    cursor.take()
    variable = reader.variable("propto(x)")
    cursor.take()
    return variable


def _only_variable(relation: Token, left: Expr, right: Expr, names: Names) -> str:
    candidates = sorted(free_names(names.scope.unfold(left)) | free_names(names.scope.unfold(right)))
    if len(candidates) == 1:
        return candidates[0]
    choices = " or ".join(f"`{relation.typed}({name})`" for name in candidates[:8] or ["x"])
    raise relation.error(f"`{relation.typed}` does not say in which variable", f"write {choices}")
