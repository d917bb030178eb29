"""The grammar of a chain: its steps, relations and citations."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from derivations.notation.chance import INDEPENDENCES, is_law
from derivations.notation.document import Chain, Citation, Line, without_constant
from derivations.notation.parse.advice import misused, slip
from derivations.notation.parse.bar import at_bar, has_bar
from derivations.notation.parse.binders import infinity
from derivations.notation.parse.conditions import condition
from derivations.notation.parse.cursor import Cursor
from derivations.notation.parse.expressions import finished, read_expression, read_side, reader_at
from derivations.notation.parse.hiding import as_values
from derivations.notation.parse.laws import single_law
from derivations.notation.parse.layout import Statement
from derivations.notation.parse.names import Names
from derivations.notation.parse.places import of_side
from derivations.notation.parse.probability import perhaps_given
from derivations.notation.parse.ranges import require_no_range
from derivations.notation.parse.reader import Reader
from derivations.notation.parse.shaped import matched
from derivations.notation.parse.tokens import Token
from derivations.notation.parse.vocabulary import IMPLICATIONS, KEYWORDS, RELATIONS
from derivations.notation.readings import hint_notes
from derivations.notation.text import text
from derivations.notation.tree import (
    INFINITE,
    LIMITS,
    Apply,
    Bind,
    Expr,
    Name,
    conjuncts,
    free_names,
    has_op,
    nested,
)

_RELATIONS = "a step begins with =, !=, <, <=, >, >=, propto(x), ~, => or <=>"


def read_chain(statement: Statement, names: Names, supposed: Sequence[str]) -> Chain:
    """`supposed` are the notes on the chain's suppositions. A step `= ?` only repeats the line above it."""
    cursor = Cursor(statement.tokens)
    reader = reader_at(cursor, names)
    first = cursor.peek()
    _require_start(reader)
    require_no_range(cursor, names)
    if reader.at_word("independent", "indep") or _is_next_relation(cursor, "⊥"):
        return _of_independence(reader, statement, supposed)
    logical = any(token.kind in IMPLICATIONS for token in cursor.level())
    read = _read_statement if logical else _read_side
    before = start = _read_given(reader) or read(reader)
    lines: list[Line] = []
    said: set[str] = set()
    variable = ""
    inherited = [*supposed, *names.notes.behind(start, names.scope)]
    while cursor.peek().kind in RELATIONS:
        relation = cursor.take()
        _require_place(relation, lines)
        if logical and relation.kind not in IMPLICATIONS:
            raise relation.error("this cannot stand in a chain with => or <=>", "make it a chain of its own")
        stated = _stated_variable(reader) if relation.kind == "propto" else ""
        number = cursor.peek().line
        of_laws = relation.kind == "~" or is_law(before)
        if relation.kind == "=" and not of_laws and cursor.skip("?"):
            cursor.skip(".")
            cursor.expect("end", "`= ?` ends its chain, so put a blank line under it")
            lines.append(Line(number, "=", without_constant(before)[0]))
            break
        expression = _read_law(reader, relation, start, lines) if of_laws else read(reader)
        if special := [*of_side(before), *of_side(expression)]:
            if relation.kind != "=":
                raise relation.error(
                    f"a side with `{text(special[0]).partition('(')[0]}` can stand only next to `=`",
                    "begin a new chain",
                )
            variable, before, expression = _with_constants(relation, before, expression, variable, names)
        if relation.kind == "=" and not of_laws:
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
    if any(side in INFINITE for side in (start, *(line.expression for line in lines))):
        lines = _of_infinite_limits(first, start, lines, names)
    return Chain(names.scope, first.line, start, _with_reasons(lines, statement.comments))


def _is_next_relation(cursor: Cursor, kind: str) -> bool:
    return next((token.kind for token in cursor.level() if token.kind in RELATIONS), "") == kind


def _require_place(relation: Token, lines: Sequence[Line]) -> None:
    if relation.kind == "⊥":
        raise relation.error("independence is claimed in a chain of its own", "put a blank line above it")
    if relation.typed == "!=" and not relation.spaced:
        raise relation.error("this `!=` could end a factorial", "put a space, as in `n! = ...` or `n != ...`")
    others = [kind for kind in (relation.kind, *(line.relation for line in lines)) if kind != "="]
    if "!=" in others and len(others) > 1:
        raise relation.error("a chain with `!=` can have no other steps than `=`", "begin a new chain")


def _of_independence(reader: Reader, statement: Statement, supposed: Sequence[str]) -> Chain:
    """independent(e, f | x) or e ⊥ f | x, as one step."""
    cursor, names, first = reader.cursor, reader.names, reader.cursor.peek()
    usage = "independent(e, f) or independent(e, f | x), of two; several can be made a column, as in [X, Y]"
    if reader.at_word("independent", "indep"):
        cursor.take()
        at_bar(reader)
        with reader.brackets(usage):
            start = read_expression(reader)
            cursor.expect(",", f"write it as {usage}")
            number, other = cursor.peek().line, finished(reader, perhaps_given)
    else:
        start = read_expression(reader)
        cursor.expect("⊥", "write it as e ⊥ f | x")
        has_bar(cursor, list(cursor.level_positions()))
        number, other = cursor.peek().line, finished(reader, perhaps_given)
    by = _citations(reader)
    cursor.skip(".")
    cursor.expect("end", "independence is claimed in a chain of its own")
    inherited = [
        *supposed,
        *(note for side in (start, other) for note in names.notes.behind(side, names.scope)),
    ]
    notes = (*reader.notes.values(), *dict.fromkeys(inherited), *hint_notes(by, names.scope))
    line = Line(number, "⊥", other, by=by, notes=notes)
    return Chain(names.scope, first.line, start, _with_reasons([line], statement.comments))


def _read_side(reader: Reader) -> Expr:
    cursor = reader.cursor
    cited = any(cursor.peek(ahead).text == "by" for ahead in (1, 2)) and not reader.knows("by")
    return infinity(reader, (*RELATIONS, "end", ",", ";", ".", *["name"] * cited)) or read_side(reader)


def _of_infinite_limits(first: Token, start: Expr, lines: Sequence[Line], names: Names) -> list[Line]:
    sides = [names.scope.expand(side) for side in (start, *(line.expression for line in lines))]
    limits = [side for side in sides if side not in INFINITE]
    if (
        not limits
        or any(line.relation != "=" for line in lines)
        or not all(isinstance(side, Bind) and side.op in LIMITS for side in limits)
    ):
        raise first.error(
            "infinity is not a number, and is supported as a side only in `Limit(...) = ... = oo`",
            "make each other side of this chain one whole Limit, and each step `=`",
        )
    note = "the limits here may be infinite, so their arctangents are compared; that of `oo` is pi/2"
    return [replace(line, notes=(*line.notes, note)) for line in lines]


def _read_given(reader: Reader) -> Expr | None:
    """The start of a chain, if it has a bar before its `~`."""
    cursor = reader.cursor
    positions = list(cursor.level_positions())
    head = list(takewhile(lambda position: cursor.tokens[position].kind != "~", positions))
    if head == positions or any(cursor.tokens[position].kind == ";" for position in head):
        return None
    if not has_bar(cursor, head):
        return None
    start = finished(reader, perhaps_given)
    if cursor.peek().kind != "~":
        raise cursor.peek().error(
            "a bar is supported only in a chain that begins `e | x ~ ...`",
            "give the other steps a chain of their own; for an absolute value write abs(x)",
        )
    return start


def _read_law(reader: Reader, relation: Token, start: Expr, lines: Sequence[Line]) -> Expr:
    """The right of `~`, or of an `=` below one, which restates the law."""
    if any(step not in ("=", "~") for step in (relation.kind, *(line.relation for line in lines))):
        raise relation.error("a chain with `~` can have no other steps than `=`", "begin a new chain")
    scope = reader.names.scope
    if isinstance(start, Name) and start.name in scope.randoms and not lines:
        line = scope.randoms[start.name].line
        note = f"`{start.name}` is declared on line {line}, so this `~` is a claim and declares nothing"
        reader.notes[start.name] = note
    return finished(reader, single_law)


def require_plain_law(first: Token, chain: Chain, names: Names) -> None:
    """An `=` may use a condition on a value, and then the two sides need not have the same law."""
    relations = [line.relation for line in chain.lines]
    parts = (part for given in chain.scope.givens for part in conjuncts(given))
    for given in parts if "~" in relations[1:] and relations[0] == "=" else ():
        if not has_op(given, *INDEPENDENCES) and as_values(chain.scope.expand(given), names):
            raise first.error(
                f"`{text(given)}` restricts a value and not a law, so `=` cannot lead to `~` here",
                "give the `=` steps a chain of their own",
            )


def _read_statement(reader: Reader) -> Expr:
    """A side of `=>`. A comma between two conditions is `and`."""
    cursor = reader.cursor
    parts = [finished(reader, condition)]
    while cursor.peek(1).kind not in (*RELATIONS, "end") and cursor.skip(","):
        parts.append(finished(reader, condition))
    return reader.names.within_limits(cursor.peek(), nested("and", parts))


def _with_constants(
    relation: Token, left: Expr, right: Expr, latest: str, names: Names
) -> tuple[str, Expr, Expr]:
    """The variable of the chain from here on, and the sides with it in each bare `const`."""
    special = [*of_side(left), *of_side(right)]
    constants = [one for one in special if has_op(one, "const")]
    if not constants:
        return latest, left, right
    stated = sorted({name for constant in constants for name in constant.free})
    if len(stated) > 1 or constants != special:
        other = f"`const({stated[1]})`" if len(stated) > 1 else "an argmax or argmin"
        raise relation.error(f"one side has `const` and the other {other}", "begin a new chain")
    variable = (
        "".join(stated) or latest or _only_variable(relation._replace(typed="const"), left, right, names)
    )

    def named(side: Expr) -> Expr:
        if isinstance(side, Apply) and side.op in ("+", "-"):
            return Apply(side.op, tuple(map(named, side.args)))
        return Apply("const", (Name(variable),)) if has_op(side, "const") else side

    return variable, named(left), named(right)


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
    own = (
        reader.knows(first.text)
        or first.text in ("arg", "not", "log", "ln")
        or first.text.startswith(("argmax_", "argmin_"))
    )
    if first.kind == second.kind == "name" and len(first.text) > 2 and not own:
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
    values = as_values(names.scope.unfold(left), names) | as_values(names.scope.unfold(right), names)
    if names.randoms.intersection(candidates) - values:  # a mean depends on the parameters of the laws
        candidates = sorted({*candidates, *names.in_laws()})
    if len(candidates) == 1:
        return candidates[0]
    choices = " or ".join(f"`{relation.typed}({name})`" for name in candidates[:8] or ["x"])
    raise relation.error(f"`{relation.typed}` does not say in which variable", f"write {choices}")
