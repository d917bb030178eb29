"""The grammar of what no operator splits: numbers, names, calls and brackets."""

from __future__ import annotations

from fractions import Fraction

from derivations.notation.alphabet import other_spelling
from derivations.notation.limits import MAX_DIGITS
from derivations.notation.operators import BUILT_INS, SPELLINGS, Standing
from derivations.notation.parse.calls import call
from derivations.notation.parse.norms import bars
from derivations.notation.parse.reader import Reader
from derivations.notation.parse.tokens import BARS, OPENING, Token
from derivations.notation.parse.vocabulary import INFINITIES
from derivations.notation.tree import Apply, Call, Expr, Name, Number, free_names


def atom(reader: Reader) -> Expr:
    cursor = reader.cursor
    kind = cursor.peek().kind
    if kind == "number":
        return _number(reader, cursor.take())
    if kind == "name":
        return _named(reader, cursor.take())
    if kind in BARS:
        return bars(reader)
    if kind not in OPENING:
        raise cursor.unexpected("a number, a name or a bracket", "a term is missing here")
    with reader.brackets():
        return reader.expression()


def note_product(reader: Reader, start: int, middle: int, right: Expr) -> None:
    """Say so where the product just read, with its second factor from `middle`, looks like a function."""
    cursor = reader.cursor
    token, bracket = cursor.tokens[middle - 1], cursor.tokens[middle]
    if middle - start != 1 or token.kind != "name" or bracket.kind not in OPENING:
        return
    name = reader.spelling(token.text)
    kind = None if name in reader.bound else reader.names.kinds.get(name)
    if kind and kind.form in ("matrix", "symmetric", "posdef"):  # to apply a matrix is to multiply by it
        return
    if name in free_names(right):  # p(1 - p): no function is applied to itself
        return
    if (bracket.spaced or name == "pi") and not isinstance(right, Name | Number):
        return
    product = f"{token.typed}*{cursor.since(middle)}"
    note = f"`{cursor.since(start)}` was read as the product `{product}`, not as a function"
    reader.notes.setdefault(name, note)


def _number(reader: Reader, token: Token) -> Expr:
    digits, _, exponent = token.text.lower().partition("e")
    if exponent[:1] in ("+", "-") and reader.knows(letter := token.text[len(digits)]):
        raise token.error(
            f"`{token.text}` is ambiguous, because {letter} is declared: it can be read as "
            f"`{digits}*10^({exponent})` or as `{digits}*{letter} {exponent[0]} {exponent[1:]}`",
            "write the one that you mean",
        )
    if len(token.text) > MAX_DIGITS or len(digits) + abs(int(exponent or 0)) > MAX_DIGITS:
        raise token.error(f"this number is past the limit of {MAX_DIGITS:,} digits", "use a name for it")
    return Number(Fraction(int(token.text) if token.text.isdecimal() else token.text))


def _named(reader: Reader, token: Token) -> Expr:
    name = reader.spelling(token.text)
    called = reader.cursor.peek().kind == "("
    definition = None if name in reader.bound else reader.names.definitions.get(name)
    reader.matrices_seen += name in reader.bound or reader.names.may_be_matrix(name)
    if definition and definition.parameters:
        usage = f"{name}({', '.join(definition.parameters)})"
        return Call(name, reader.arguments(token, len(definition.parameters), usage))
    overruled = called and name in BUILT_INS and BUILT_INS[name].standing is not Standing.HIDDEN
    if reader.knows(name) and not overruled:
        if called:
            _require_product(reader, token, defined=definition is not None)
        return Name(reader.bound.get(name, name))
    if name == "pi":
        return Apply("pi")
    if name in INFINITIES:
        raise token.error(
            "infinity is not a number", "`oo` may stand only as a whole bound, or as the point of a limit"
        )
    if called and name in SPELLINGS:
        return call(reader, token, SPELLINGS[name])
    if entry := _subscripted(reader, token):
        return entry
    raise reader.undeclared(token)


def _require_product(reader: Reader, token: Token, defined: bool) -> None:
    """Refuse `f(...)`, for an f without parameters, where a function was probably meant."""
    name, inside = token.text, reader.cursor.bracketed()
    if any(part.kind == "," for part in inside):
        advice = f"make a function with `define {name}(x, y) =`, in place of what `{name}` is now"
        if name in SPELLINGS:
            advice += f"; the built-in that `{name}` hides is {SPELLINGS[name].usage}"
        raise token.error(f"`{name}` takes no arguments", advice)
    if token.typed == "gamma" and not reader.cursor.peek().spaced:
        raise token.error(
            "`gamma(...)` is ambiguous, because gamma is declared",
            "write `Gamma(...)` for the function, or `gamma*(...)` for a product",
        )
    if defined and len(inside) == 1 and inside[0].kind in ("name", "number"):
        raise token.error(
            f"`{name}({inside[0].typed})` is ambiguous, because `{name}` has no parameters",
            f"write `{name}*{inside[0].typed}` for a product, or begin it `define {name}(x) =`",
        )


def _subscripted(reader: Reader, token: Token) -> Expr | None:
    """Read x_i, x₁ and X_ij as entries, and I_d as the identity."""
    bound, kinds = reader.bound, reader.names.kinds
    as_typed = "_" in token.text or token.typed.isascii()
    stem, _, subscript = (token.text if as_typed else other_spelling(token.text)).rpartition("_")
    kind = kinds.get(stem)
    count = 1 if kind is None or kind.form in ("vector", "simplex") else 2
    parts = [subscript] if count == 1 else list(subscript)
    if len(parts) != count or not all(part.isdecimal() or part in bound or part in kinds for part in parts):
        return None
    indices = tuple(Number(Fraction(p)) if p.isdecimal() else Name(bound.get(p, p)) for p in parts)
    if kind and kind.sizes:
        return Apply("index", (Name(bound.get(stem, stem)), *indices))
    if stem == "I" and not reader.knows("I"):
        reader.matrices_seen += 1
        return Apply("I", indices)
    return None
