"""The grammar of `let`, `given` and `define`."""

from __future__ import annotations

from collections.abc import Iterator

from derivations.notation.document import Kind
from derivations.notation.limits import MAX_SIZE
from derivations.notation.parse.advice import slip
from derivations.notation.parse.cursor import Cursor
from derivations.notation.parse.expressions import read_condition, read_expression, reader_at
from derivations.notation.parse.names import Names, require_unreserved
from derivations.notation.parse.tokens import Token
from derivations.notation.parse.vocabulary import ENTRIES, FORMS
from derivations.notation.sizes import canonical_size
from derivations.notation.tree import Apply, Expr, Name, Number, free_names

_LET = "write it as `let a, b: positive`"
_DEFINE = "write it as `define f = e` or `define f(x, y) = e`"


def read_let(cursor: Cursor, names: Names) -> None:
    while True:
        tokens = _name_list(cursor, _LET)
        cursor.expect(":", _LET)
        kind = read_kind(cursor, names)
        for token in tokens:
            names.declare(token, kind)
        if not cursor.skip(","):
            return


def read_conditions(cursor: Cursor, names: Names) -> Iterator[tuple[Expr, list[str]]]:
    """Each condition of a list, with the notes on how it was read."""
    while True:
        reader = reader_at(cursor, names)
        yield read_condition(reader), list(reader.notes.values())
        if not cursor.skip(","):
            return


def read_definition(cursor: Cursor, names: Names) -> None:
    token = cursor.expect("name", _DEFINE)
    names.require_new(token)
    parameters: dict[str, str] = {}
    if cursor.skip("("):
        typed = _name_list(cursor, _DEFINE)
        words = {part.text for part in cursor.tokens}
        for parameter in typed:
            require_unreserved(parameter)
            name = parameter.text
            if name in parameters:
                raise parameter.error(f"two parameters are called `{name}`", "rename one")
            # Unfolding goes by name, so a parameter cannot keep the name of an abbreviation.
            taken = {*words, *parameters.values()}
            parameters[name] = names.unused(name, taken) if name in names.definitions else name
        cursor.expect(")", _DEFINE)
    cursor.expect("=", _DEFINE)
    reader = reader_at(cursor, names, parameters)
    body = read_expression(reader)
    names.define(token, tuple(parameters.values()), body)
    names.notes.defined(token.text, body, token.line, reader.notes.values())


def read_kind(cursor: Cursor, names: Names) -> Kind:
    form = _kind_word(cursor, (*ENTRIES, *FORMS))
    if form in ENTRIES:
        return Kind(entries=form)
    usage = f"write it as {form}({'n, d' if form == 'matrix' else 'n'})"
    cursor.expect("(", usage)
    sizes = [_size(cursor, names)]
    if FORMS[form] == 2:
        cursor.expect(",", usage)
        sizes.append(_size(cursor, names))
    entries = "positive" if form == "simplex" else "real"
    if form in ("vector", "matrix") and cursor.skip(","):
        entries = _kind_word(cursor, ENTRIES)
    cursor.expect(")", usage)
    return Kind(form, tuple(sizes), entries)


def _name_list(cursor: Cursor, advice: str) -> list[Token]:
    tokens = [cursor.expect("name", advice)]
    while cursor.skip(","):
        tokens.append(cursor.expect("name", advice))
    return tokens


def _kind_word(cursor: Cursor, choices: tuple[str, ...]) -> str:
    listed = f"the kinds are {', '.join(choices)}; `given` narrows one"
    token = cursor.expect("name", listed)
    word = token.text.lower()
    if word == "non" and cursor.peek(1).text == "negative" and cursor.skip("-", "name"):
        word = "nonnegative"
    if word not in choices:
        raise token.error(f"`{token.text}` is not a kind", slip(word, choices) or listed)
    return word


def _size(cursor: Cursor, names: Names) -> Expr:
    """A size that is at least 1 whatever its names are."""
    token = cursor.peek()
    if token.kind == "name" and token.text not in names:
        raise token.error(f"`{token.text}` is not declared", f"add `let {token.text}: size` above")
    size = names.scope.unfold(read_expression(reader_at(cursor, names)))
    least = _least(size, names)
    if not least:
        raise token.error(
            "a size is a sum or product of names of kind `size` and whole numbers from 1",
            "other sizes are not supported; for n - 1 and n, use m and m + 1, with m of kind `size`",
        )
    if least > MAX_SIZE or canonical_size(size, {name: Name(name) for name in free_names(size)}) is None:
        raise token.error(f"this size is past the limit of {MAX_SIZE:,}", "use a name of kind `size`")
    return size


def _least(size: Expr, names: Names) -> int:
    """The least value of a size, or 0 for an expression that is not one."""
    match size:
        case Number(value) if value.denominator == 1:
            return int(value)
        case Name(name) if names.kinds[name] == Kind(entries="size"):
            return 1
        case Apply("+" | "*" as op, (first, second)):
            left, right = _least(first, names), _least(second, names)
            return left + right if op == "+" and left and right else left * right
    return 0
