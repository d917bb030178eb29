"""Where a name of the file's own and a random name meet, and the text has two readings."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from derivations.notation.chance import AVERAGES, is_valued, parts_of
from derivations.notation.document import Chain, Definition, assumed_constants
from derivations.notation.errors import NotationError
from derivations.notation.operators import BUILT_INS
from derivations.notation.parse.densities import values_of
from derivations.notation.parse.labels import label_of
from derivations.notation.parse.names import Names
from derivations.notation.parse.reader import Reader
from derivations.notation.parse.tokens import Token
from derivations.notation.parse.vocabulary import CHANCE, FAMILY_SPELLINGS
from derivations.notation.text import text
from derivations.notation.tree import (
    COMPARISONS,
    Apply,
    Bind,
    Call,
    Expr,
    Name,
    Random,
    children,
    has_op,
    operations,
    walk,
)

_MEANS = (*AVERAGES, "E_q")


def require_unhidden(reader: Reader, token: Token) -> None:
    """Refuse the file's own p, E or N before a bracket that reads as that of the built-in."""
    cursor, name = reader.cursor, token.text
    bracket, inside = cursor.peek().kind, cursor.bracketed()
    if bracket not in ("(", "[") or name not in {*CHANCE, *FAMILY_SPELLINGS} - BUILT_INS.keys():
        return
    advice = f"give your own `{name}` another name"
    kinds = [part.kind for part in inside]
    first = bool(inside) and reader.spelling(inside[0].text) in reader.names.randoms
    definition = reader.names.definitions.get(name)
    takes_commas = bracket == "[" or (definition and definition.parameters)
    marks = (*COMPARISONS, *(() if takes_commas or not first else (",",))) if name in CHANCE else ()
    if kinds.count("|") % 2 or any(kind in marks for kind in kinds):
        other = FAMILY_SPELLINGS[name].name if name in FAMILY_SPELLINGS else CHANCE[name]
        other = {"p": "P", "P": "Pr"}.get(other, other)
        raise token.error(
            f"`{name}` is a name of this file, which hides the built-in",
            advice if reader.knows(other) else f"write {other}(...), or {advice}",
        )
    if first and kinds[1:] in ([], ["["]) and (name == "E" or (name, bracket) == ("p", "(")):
        meant = "a density" if name == "p" else "an expectation"
        raise token.error(
            f"`{name}` before the random name `{inside[0].typed}` is ambiguous: "
            f"it can be read as {meant}, or as this file's own `{name}`",
            f"{advice}, or write * for a product",
        )


def checked_call(reader: Reader, token: Token, definition: Definition, arguments: Sequence[Expr]) -> Expr:
    """An abbreviation at its arguments, unless one of them would come under a mean in two senses."""
    names = reader.names
    _require_plain_argument(reader, token, definition, arguments)
    if not names.randoms:
        return Call(definition.name, tuple(arguments))
    body, passed, values = names.scope.expand(definition.body), list(arguments), dict[int, str]()
    for place, (parameter, typed) in enumerate(zip(definition.parameters, arguments, strict=True)):
        argument = names.scope.expand(names.within_limits(token, typed))
        random = as_values(argument, names)
        for mean in _means_over(body, parameter):
            averaged = _averaged(mean, names)
            own = (_under(mean) & averaged).difference(definition.parameters)
            replaces = parameter in averaged and not random
            is_itself = argument == Name(parameter) and not has_op(mean, "Pr")
            if not (replaces or (own and random & averaged and not is_itself)):
                continue
            is_cumulative = has_op(mean, "Pr") and isinstance(argument, Name) and argument.name in own
            if replaces or not (is_cumulative or (random <= reader.bound.keys() and not reader.defining)):
                raise _captured(token, definition, parameter, typed, replaces)
            values[place] = names.unused("t_", [*values.values(), *reader.bound.values()])
            passed[place] = Name(values[place])
    result: Expr = Call(definition.name, tuple(passed))
    for place, variable in values.items():
        result = Bind("at", variable, result, (arguments[place],))
    return result


def _captured(
    token: Token, definition: Definition, parameter: str, typed: Expr, replaces: bool
) -> NotationError:
    start = (
        f"`{text(typed)}` as the `{parameter}` of `{definition.name}` is ambiguous: it can be read as a value"
    )
    if replaces:
        return token.error(
            f"{start}, or take the place of the `{parameter}` that is averaged",
            "give the parameter a name that is not random",
        )
    call = (
        f"{definition.name}({', '.join('t' if one == parameter else '...' for one in definition.parameters)})"
    )
    return token.error(
        f"{start}, or be averaged with the rest",
        f"write at({call}, t, {text(typed)}) for a value, or else write the mean out",
    )


def _means_over(expr: Expr, parameter: str) -> Iterator[Apply]:
    """The means that have the parameter in what they average."""
    if isinstance(expr, Apply) and expr.op in _MEANS and parameter in _under(expr):
        yield expr
    for part in expr.args if isinstance(expr, Bind) and expr.variable == parameter else children(expr):
        yield from _means_over(part, parameter)


def _under(mean: Apply) -> frozenset[str]:
    """The names in a mean, other than in the values after its bar."""
    *parts, last = mean.args
    events = [] if mean.op == "E_q" else [item for item in parts_of(last) if not is_valued(item)]
    return frozenset(name for part in (*parts, *events) for name in part.free)


def _averaged(mean: Apply, names: Names) -> set[str]:
    """The random names that a mean would average."""
    if isinstance(density := mean.args[-1], Name):
        return {names.kinds[density.name].of}
    labels = [parts_of(item)[0] for item in parts_of(mean.args[-1]) if is_valued(item)]
    return names.randoms - {label.name for label in labels if isinstance(label, Random)}


def as_values(expr: Expr, names: Names) -> set[str]:
    """The random names on whose values an expression depends."""
    if isinstance(expr, Name):
        return names.randoms & {expr.name}
    parts = [as_values(part, names) for part in children(expr)]
    if isinstance(expr, Bind):
        parts[0].discard(expr.variable)
    elif isinstance(expr, Apply) and expr.op in _MEANS:
        given = () if expr.op == "E_q" else filter(is_valued, parts_of(expr.args[-1]))
        parts = [part - _averaged(expr, names) for part in parts] + [as_values(item, names) for item in given]
    return set().union(*parts)


def _require_plain_argument(
    reader: Reader, token: Token, definition: Definition, arguments: Sequence[Expr]
) -> None:
    """A parameter gives a label its value. Refuse an argument that could be meant to replace the label."""
    names = reader.names
    _require_free_divergences(reader, token, definition, arguments)
    for parameter, typed in zip(definition.parameters, arguments, strict=True):
        if parameter not in names.randoms:
            continue
        body, own = names.scope.expand(definition.body), Random(parameter)
        argument = names.scope.expand(names.within_limits(token, typed))
        label = label_of(argument, reader)
        averages = [node for node in walk(body) if has_op(node, "KL", *AVERAGES)]
        places = [body] if label else [] if names.randoms.isdisjoint(argument.free) else averages
        if label != own and any(own in walk(place) for place in places):
            raise token.error(
                f"`{text(typed)}` as the `{parameter}` of `{definition.name}` is ambiguous: "
                f"it can be read as a value of `{parameter}`, or as another random variable in its place",
                f"write out the one that you mean; a value is given as in p({parameter} = ...)",
            )


def _require_free_divergences(
    reader: Reader, token: Token, definition: Definition, arguments: Sequence[Expr]
) -> None:
    """KL binds its name without a binder, so nothing may be put for that name, or bring it in."""
    scope = reader.names.scope
    for node in walk(scope.expand(definition.body)):
        if not has_op(node, "KL"):
            continue
        over = {name for value in values_of(parts_of(node)[0]) for name in value.free}
        for parameter, argument in zip(definition.parameters, arguments, strict=True):
            brought = scope.expand(reader.names.within_limits(token, argument)).free
            if parameter in node.free and argument != Name(parameter) and over & {parameter, *brought}:
                raise token.error(
                    f"the KL in `{definition.name}` runs over a name that this call gives or holds",
                    "write it out",
                )


def with_varied_laws(names: Names, token: Token, parameters: Sequence[str], body: Expr) -> Expr:
    """A parameter that only a law mentions varies that law: `define L(t) = p(x)` is at(p(x), t, t)."""
    for parameter in parameters:
        is_assumed = parameter in names.in_assumed_laws() and parameter not in names.scope.expand(body).free
        is_in_law = is_assumed or parameter in names.in_laws()
        if is_in_law and _uses_laws(plain := names.scope.expand(body), parameter):
            if parameter in plain.free:
                raise token.error(
                    f"the parameter `{parameter}` also stands in a law, so `{token.text}` is ambiguous",
                    f"call the parameter t; then at(p(x), {parameter}, t) changes it in the law too",
                )
            body = Bind("at", parameter, body, (Name(parameter),))
    return body


def require_held_laws(first: Token, chain: Chain) -> None:
    """Refuse L(0) where L's parameter is spelt as a constant of an assumed distribution, which stays put.

    The assumption may stand below the definition, so this is asked of each chain.
    """
    scope = chain.scope
    constants = assumed_constants(scope, map(scope.expand, scope.givens)) - scope.randoms.keys()
    pending = [chain.start, *(line.expression for line in chain.lines)] if constants else []
    seen = set[str]()
    while pending:
        for node in walk(pending.pop()):
            if not isinstance(node, Name | Call) or not (definition := scope.abbreviations.get(node.name)):
                continue
            pending += [] if node.name in seen else [definition.body]
            seen.add(node.name)
            body = scope.expand(definition.body)
            for parameter, argument in zip(definition.parameters, children(node), strict=True):
                is_varied = parameter in constants and argument != Name(parameter)
                # In a mean such as E[(X - m)^2], a parameter that is written has a job of its own.
                could_move = parameter not in body.free or any(operations([body], "p"))
                if is_varied and could_move and _uses_laws(body, parameter):
                    raise first.error(
                        f"`{parameter}` is a parameter of `{node.name}` and a constant of an assumed "
                        f"distribution, so `{text(node)}` is ambiguous",
                        "rename the parameter, or state the law with `~`",
                    )


def _uses_laws(expr: Expr, name: str) -> bool:
    """Whether it has a mean or a density outside every binder of this name."""
    if has_op(expr, "p", "KL", *AVERAGES):
        return True
    parts = expr.args if isinstance(expr, Bind) and expr.variable == name else children(expr)
    return any(_uses_laws(part, name) for part in parts)
