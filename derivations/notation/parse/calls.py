"""The grammar of built-ins: functions, `Piecewise`, `diff`, and the operators that bind a variable."""

from __future__ import annotations

from derivations.notation.operators import BUILT_INS, MATRIX_MAKERS, Construct, Function
from derivations.notation.parse.conditions import condition
from derivations.notation.parse.names import require_unreserved
from derivations.notation.parse.norms import norm
from derivations.notation.parse.reader import Reader
from derivations.notation.parse.shaped import is_multiple_of_zero
from derivations.notation.parse.tokens import Token
from derivations.notation.parse.vocabulary import INFINITIES
from derivations.notation.sides import implied_limit
from derivations.notation.tree import ONE, Apply, Bind, Expr, Name, nested

_SIDES = {"+": "LimitAbove", "-": "LimitBelow", "+-": "Limit"}


def call(reader: Reader, token: Token, built_in: Function | Construct) -> Expr:
    """The built-in that `token` names, applied to the brackets that come next."""
    op, usage = built_in.name, built_in.usage
    reader.matrices_seen += op in MATRIX_MAKERS
    if isinstance(built_in, Function):
        arguments = reader.arguments(token, len(built_in.parameters), usage, or_more=built_in.variadic)
        return nested(op, arguments) if built_in.variadic else Apply(op, arguments)
    match op:
        case "transpose":
            return Apply("T", reader.arguments(token, 1, usage))
        case "norm":
            return norm(reader, token, *reader.arguments(token, 1, usage))
        case "Piecewise":
            return _piecewise(reader, usage)
        case "diff":
            return _derivative(reader, usage)
    return _binder(reader, token, op)


def _comma(reader: Reader, op: str) -> None:
    reader.cursor.expect(",", f"write it as {BUILT_INS[op].usage}")


def _piecewise(reader: Reader, usage: str) -> Expr:
    parts: list[Expr] = []
    with reader.brackets(usage):
        while not parts or reader.cursor.skip(","):
            with reader.brackets(usage):
                parts.append(reader.expression())
                _comma(reader, "Piecewise")
                parts.append(condition(reader))
    reader.needs_shapes |= any(map(is_multiple_of_zero, parts[::2]))
    return Apply("Piecewise", tuple(parts))


def _derivative(reader: Reader, usage: str) -> Expr:
    cursor = reader.cursor
    with reader.brackets(usage + ", where x is a name; a derivative by anything else is not supported"):
        result = reader.expression()
        _comma(reader, "diff")
        while True:
            variable = Name(reader.variable(usage))
            reader.matrices_seen += reader.names.may_be_matrix(variable.name)
            order = cursor.peek(1).text
            repeats = int(order) if len(order) == 1 and cursor.skip(",", "number") else 1
            for _ in range(repeats):
                result = Apply("diff", (result, variable))
            if not cursor.skip(","):
                return result


def _binder(reader: Reader, token: Token, op: str) -> Expr:
    outer, usage = reader.bound, BUILT_INS[op].usage
    bindings = [(typed, outer.get(typed, typed)) for typed in _variables_ahead(reader, token, op)]
    with reader.brackets(usage):
        reader.bound = {**outer, **dict(bindings)}
        result = reader.expression()
        for done, (_, variable) in enumerate(bindings, start=1):
            reader.bound = {**outer, **dict(bindings[done:])}
            _comma(reader, op)
            if op in ("Limit", "at"):
                reader.cursor.skip("name", ",")
                result = _at_point(reader, op, variable, result)
            else:
                with reader.brackets(usage):
                    result = _over_range(reader, op, variable, result)
            _note_hidden_matrix(reader, result)
    return result


def _variables_ahead(reader: Reader, token: Token, op: str) -> list[str]:
    """The variables of a binder, which are written after the body that uses them."""
    cursor = reader.cursor
    commas = [position for position in cursor.inside() if cursor.tokens[position].kind == ","]
    ranged = op not in ("Limit", "at")
    heads = [cursor.tokens[comma + 1 : comma + 3] for comma in (commas if ranged else commas[:1])]
    expected = ["(", "name"] if ranged else ["name", ","]
    if not heads or any([part.kind for part in head] != expected for head in heads):
        raise token.error(
            f"`{token.text}` needs its variable and its range", f"only {BUILT_INS[op].usage} is supported"
        )
    variables = [head[ranged]._replace(text=reader.spelling(head[ranged].text)) for head in heads]
    for variable in variables:
        require_unreserved(variable)
        if variable.text in reader.names.definitions and variable.text not in reader.bound:
            raise variable.error(
                f"`{variable.text}` is an abbreviation, so it cannot be bound here", "choose another name"
            )
    return [variable.text for variable in variables]


def _at_point(reader: Reader, op: str, variable: str, body: Expr) -> Bind:
    if op == "at":
        return Bind(op, variable, body, (reader.expression(),))
    cursor, names = reader.cursor, reader.names
    first, point = cursor.peek(), _endpoint(reader)
    if cursor.peek().kind == "side":
        op = _SIDES[cursor.take().text]
    elif variable in names.kinds:
        op = implied_limit(names.kinds[variable], names.scope.unfold(names.within_limits(first, point)))
    return Bind(op, variable, body, (point,))


def _over_range(reader: Reader, op: str, variable: str, body: Expr) -> Bind:
    cursor = reader.cursor
    cursor.take()
    _comma(reader, op)
    first = cursor.peek()
    if op == "Integral" and reader.at_word("vector", "simplex"):
        size = reader.arguments(cursor.take(), 1, f"{first.text}(d)")
        return Bind("IntegralSpace" if first.text == "vector" else "IntegralSimplex", variable, body, size)
    read = Reader.expression if op in ("Expect", "Vector") else _endpoint
    lower = read(reader)
    if op == "Vector" and lower != ONE:
        raise first.error("entries are counted from 1", "shift the index so that it runs over (i, 1, n)")
    _comma(reader, op)
    return Bind(op, variable, body, (lower, read(reader)))


def _endpoint(reader: Reader) -> Expr:
    cursor = reader.cursor
    signed = cursor.peek().kind in ("+", "-")
    word = cursor.peek(signed).text
    if word not in INFINITIES or reader.knows(word) or cursor.peek(signed + 1).kind not in (",", ")"):
        return reader.expression()
    negative = signed and cursor.take().kind == "-"
    cursor.take()
    return Apply("neg", (Apply("oo"),)) if negative else Apply("oo")


def _note_hidden_matrix(reader: Reader, binder: Bind) -> None:
    name = binder.variable
    kind = reader.names.kinds.get(name)
    if kind and kind.sizes and binder.op in ("Integral", *_SIDES.values()):
        reader.notes[name] = (
            f"in this {'integral' if binder.op == 'Integral' else 'limit'} `{name}` was read as one number, "
            f"not as the {kind.form} that it is declared to be"
        )
