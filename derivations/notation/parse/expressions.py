"""The grammar of expressions and conditions, by recursive descent.

From loosest to tightest: `or`, `and`, comparisons, `+ -`, a leading minus, `* /` and juxtaposition, `^`,
then the suffixes `.T`, `[i]`, `!` and superscripts.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from functools import reduce

from derivations.notation.alphabet import other_spelling
from derivations.notation.errors import NotationError
from derivations.notation.limits import MAX_DIGITS
from derivations.notation.parse.cursor import Cursor
from derivations.notation.parse.names import Names, require_unreserved
from derivations.notation.parse.tokens import OPENING, Token
from derivations.notation.parse.vocabulary import ALIASES, INFINITIES, PREDICATES, TRUTHS, USAGE
from derivations.notation.shapes import MATRIX_MAKERS
from derivations.notation.sides import implied_limit
from derivations.notation.tree import COMPARISONS, FUNCTIONS, Apply, Bind, Call, Expr, Name, Number

_ONE = Number(Fraction(1))
_STARTS = ("name", "number", "√", *OPENING)
_BARS = ("|", "‖")
_SIDES = {"+": "LimitAbove", "-": "LimitBelow", "+-": "Limit"}


class Grammar:
    """Reads expressions at a cursor. `parameters` maps each parameter, as typed, to its name in the tree."""

    def __init__(self, cursor: Cursor, names: Names, parameters: Mapping[str, str] | None = None) -> None:
        self.cursor = cursor
        self.names = names
        self._bound = dict(parameters or {})
        self._in_bars = False
        self._matrices_seen = 0

    def expression(self) -> Expr:
        return self.names.within_limits(self.cursor.peek(), self._sum())

    def condition(self) -> Expr:
        return self.names.within_limits(self.cursor.peek(), self._either())

    def at_word(self, *words: str) -> bool:
        """Whether one of these words comes next, and is not a name of the file's own."""
        token = self.cursor.peek()
        return token.kind == "name" and token.text in words and not self._knows(token.text)

    def variable(self, usage: str) -> str:
        """A declared or bound name."""
        token = self.cursor.expect("name", f"write it as {usage}")
        name = self._spelling(token.text)
        if not self._knows(name):
            raise self.names.undeclared(token, self._bound, called=False)
        if name in self.names.definitions and name not in self._bound:
            raise token.error(
                f"`{name}` is an abbreviation, not a variable", "use a name declared with `let`"
            )
        return self._bound.get(name, name)

    # Conditions

    def _either(self) -> Expr:
        result = self._both()
        while self.cursor.skip("or"):
            result = Apply("or", (result, self._both()))
        return result

    def _both(self) -> Expr:
        result = self._comparison()
        while self.cursor.skip("and"):
            result = Apply("and", (result, self._comparison()))
        return result

    def _comparison(self) -> Expr:
        cursor = self.cursor
        if self.at_word(*TRUTHS):
            cursor.take()
            return Apply("True")
        if self.at_word(*PREDICATES):
            token = cursor.take()
            return Apply(token.text, self._arguments(token, 1, f"{token.text}(A)"))
        if any(
            token.kind in (*COMPARISONS, "and", "or")
            or (token.text in ("True", *PREDICATES) and not self._knows(token.text))
            for token in (cursor.tokens[position] for position in cursor.inside())
        ):
            with self._brackets():
                return self._either()
        left = self._sum()
        comparisons: list[Expr] = []
        while cursor.peek().kind in COMPARISONS:
            op, right = cursor.take().kind, self._sum()
            comparisons.append(Apply(op, (left, right)))
            left = right
        if not comparisons:
            raise cursor.unexpected("a comparison", "a condition is like `a > 1` or `invertible(A)`")
        return _nest("and", comparisons)

    # Arithmetic

    def _sum(self) -> Expr:
        result = self._term()
        while self.cursor.peek().kind in ("+", "-"):
            result = Apply(self.cursor.take().kind, (result, self._term()))
        return result

    def _term(self) -> Expr:
        cursor = self.cursor
        if cursor.peek().kind in ("+", "-"):
            with cursor.nested():
                return _signed(cursor.take(), self._term())
        start = cursor.position
        result = self._factor()
        while cursor.peek().kind in ("*", "/") or self._juxtaposed():
            middle = cursor.position
            if cursor.skip("/"):
                result = Apply("/", (result, self._factor()))
                if self._juxtaposed():
                    raise self._ambiguous(start, middle, "/")
            elif cursor.peek().kind == "number":
                both = cursor.since(middle - 1, middle + 1)
                raise cursor.peek().error(f"an operator is missing in `{both}`", "write * for a product")
            else:
                cursor.skip("*")
                result = Apply("*", (result, self._factor()))
        return result

    def _juxtaposed(self) -> bool:
        kind = self.cursor.peek().kind
        return (kind in _STARTS and not self.at_word("by")) or (kind in _BARS and not self._in_bars)

    def _ambiguous(self, start: int, middle: int, op: str) -> NotationError:
        """The error for `left op right extra`, with the operator at `middle` and `extra` coming next."""
        cursor = self.cursor
        token, left, right = cursor.peek(), cursor.since(start, middle), cursor.since(middle + 1)
        after = cursor.position
        self._factor()
        extra = cursor.since(after)
        return token.error(
            f"`{cursor.since(start)}` is ambiguous: "
            f"it can be read as `({left}{op}{right})*{extra}` or as `{left}{op}({right}*{extra})`",
            "write the one that you mean",
        )

    def _factor(self) -> Expr:
        cursor = self.cursor
        start = cursor.position
        with cursor.nested():
            if cursor.peek().kind in ("+", "-"):
                return _signed(cursor.take(), self._factor())
            if cursor.skip("√"):
                bracketed = cursor.peek().kind in OPENING
                root = Apply("sqrt", (self._atom() if bracketed else self._factor(),))
                if not bracketed and self._juxtaposed() and not cursor.peek().spaced:
                    raise self._ambiguous(start, start, "√")
                return self._power(root, start, self._matrices_seen)
            if self.at_word("e") and cursor.peek(1).kind in ("^", "raised"):
                cursor.take()
                return Apply("exp", (self._exponent(start),))
            seen = self._matrices_seen
            return self._power(self._atom(), start, seen)

    def _power(self, base: Expr, start: int, seen: int) -> Expr:
        """The suffixes and the exponent of `base`, which began at `start`, after `seen` matrices."""
        cursor = self.cursor
        while True:
            token, scalar = cursor.peek(), seen == self._matrices_seen
            if self._transpose_mark(base):
                if scalar and (token.kind == "'" or cursor.tokens[start].kind == "number"):
                    raise token.error(
                        f"`{cursor.since(start)}` would be the transpose of a scalar",
                        "for a derivative write diff(e, x); to transpose a power, put it in brackets",
                    )
                base = Apply("T", (base,))
            elif token.kind == "[" and not (scalar and (token.spaced or cursor.peek(-1).kind == "number")):
                repeated = cursor.peek(-1).kind == "]" and isinstance(base, Apply) and base.op == "index"
                indices = self._list()
                if len(indices) > 2 or repeated:
                    raise token.error("an entry has one index or two", "write x[i] or X[i, j]")
                base = Apply("index", (base, *indices))
            elif cursor.skip("!"):
                if cursor.peek().kind == "!":
                    raise token.error("the double factorial is not built in", "for (n!)! add the brackets")
                base = Apply("factorial", (base,))
            elif token.kind == "raised":
                base = Apply("^", (base, self._exponent(start)))
            elif token.kind == "^":
                return Apply("^", (base, self._exponent(start)))
            else:
                return base

    def _transpose_mark(self, base: Expr) -> bool:
        cursor = self.cursor
        if cursor.peek().kind in ("T", "'"):
            cursor.take()
            return True
        if cursor.peek().kind != "^":
            return False
        if not self._knows("T"):
            bracketed = cursor.peek(1).kind in OPENING
            return cursor.peek(1 + bracketed).text == "T" and (
                cursor.skip("^", "name") or any(cursor.skip("^", a, "name", b) for a, b in OPENING.items())
            )
        if cursor.peek(1).text != "T":
            return False
        while isinstance(base, Apply) and base.op in ("+", "-", "*", "neg", "inv", "T"):
            base = base.args[-1]
        if isinstance(base, Name | Call) and self.names.may_be_matrix(base.name):
            raise cursor.peek().error(
                "`^T` is ambiguous, because T is declared: "
                "it can be read as the transpose `.T` or as the power `^(T)`",
                "write the one that you mean",
            )
        return False

    def _exponent(self, start: int) -> Expr:
        cursor = self.cursor
        middle = cursor.position
        if cursor.take().kind == "raised":
            return self._atom()
        exponent = self._factor()
        # Typed text does not show where an exponent ends. `A^-1b` and `x^2(1 - x)` have one sensible reading.
        unmarked = cursor.tokens[cursor.position - 1].kind in ("name", "number")
        if unmarked and self._juxtaposed() and not cursor.peek().spaced:
            natural = cursor.tokens[start].text == "e"
            if natural or not (cursor.peek().kind in OPENING or cursor.since(middle + 1) in ("-1", "−1")):
                raise self._ambiguous(start, middle, "^")
        return exponent

    # Atoms

    def _atom(self) -> Expr:
        cursor = self.cursor
        kind = cursor.peek().kind
        if kind == "number":
            return self._number(cursor.take())
        if kind == "name":
            return self._named(cursor.take())
        if kind in _BARS:
            return self._bars()
        if kind not in OPENING:
            raise cursor.unexpected("a number, a name or a bracket", "a term is missing here")
        with self._brackets():
            return self._sum()

    def _number(self, token: Token) -> Expr:
        digits, _, exponent = token.text.lower().partition("e")
        if exponent[:1] in ("+", "-") and self._knows(letter := token.text[len(digits)]):
            raise token.error(
                f"`{token.text}` is ambiguous, because {letter} is declared: it can be read as "
                f"`{digits}*10^({exponent})` or as `{digits}*{letter} {exponent[0]} {exponent[1:]}`",
                "write the one that you mean",
            )
        if len(token.text) > MAX_DIGITS or len(digits) + abs(int(exponent or 0)) > MAX_DIGITS:
            raise token.error(f"this number is past the limit of {MAX_DIGITS:,} digits", "use a name for it")
        return Number(Fraction(token.text))

    def _bars(self) -> Expr:
        cursor = self.cursor
        opener = cursor.take()
        marks = [opener.kind]
        if opener.kind == "|" and cursor.peek().kind == "|":
            # `||v||` is a norm, and `||a| - b|` is not.
            ahead = 1
            while cursor.peek(ahead).kind not in ("|", "end"):
                ahead += 1
            if cursor.peek(ahead + 1).kind == "|":
                marks.append(cursor.take().kind)
        outer, self._in_bars = self._in_bars, True
        inner = self._sum()
        self._in_bars = outer
        if not cursor.skip(*marks):
            raise opener.error(
                f"this `{''.join(marks)}` is never closed", "close it; arguments are separated by commas"
            )
        return Apply("abs", (inner,)) if marks == ["|"] else self._norm(opener, inner)

    def _norm(self, token: Token, vector: Expr) -> Expr:
        cursor = self.cursor
        kind = self.names.kinds.get(vector.name) if isinstance(vector, Name) else None
        if kind and kind.form in ("matrix", "symmetric", "posdef"):
            raise token.error("a matrix has several norms", "write the one you mean, as in trace(A.T*A)")
        if cursor.peek().text in ("2", "_2") and not cursor.peek().spaced:
            if cursor.peek().typed == "2":
                raise cursor.peek().error("an operator is missing after this norm", "write ^2 for its square")
            cursor.take()
        elif cursor.peek().text in ("1", "_1"):
            raise token.error("only the Euclidean norm is built in", "write Sum(abs(w[j]), (j, 1, d))")
        square = Apply("*", (Apply("T", (vector,)), vector))
        if cursor.peek(1).text == "2" and cursor.peek(2).kind != "^" and cursor.skip("^", "number"):
            return square
        if cursor.peek().typed == "²" and cursor.skip("raised", "(", "number", ")"):
            return square
        return Apply("sqrt", (square,))

    def _knows(self, name: str) -> bool:
        return name in self._bound or name in self.names

    def _spelling(self, name: str) -> str:
        return name if self._knows(name) or not self._knows(other_spelling(name)) else other_spelling(name)

    def _named(self, token: Token) -> Expr:
        cursor = self.cursor
        name = self._spelling(token.text)
        called = cursor.peek().kind == "("
        definition = None if name in self._bound else self.names.definitions.get(name)
        self._matrices_seen += name in self._bound or self.names.may_be_matrix(name)
        if definition and definition.parameters:
            usage = f"{name}({', '.join(definition.parameters)})"
            return Call(name, self._arguments(token, len(definition.parameters), usage))
        if self._knows(name) and not (called and name in USAGE and name not in ("norm", "transpose")):
            if called:
                self._require_product(token, defined=definition is not None)
            return Name(self._bound.get(name, name))
        if name == "pi":
            return Apply("pi")
        if name in INFINITIES:
            raise token.error(
                "infinity is not a number", "`oo` may stand only as a whole bound, or as the point of a limit"
            )
        if called and (name in USAGE or name in ALIASES):
            return self._built_in(token, name if name in USAGE else ALIASES[name])
        if name in USAGE or name == "ln":
            usage = USAGE[ALIASES.get(name, name)]
            raise token.error(f"`{name}` needs its arguments in round brackets", f"write it as {usage}")
        return self._subscripted(token, called)

    def _require_product(self, token: Token, defined: bool) -> None:
        """Refuse `f(...)`, for an f without parameters, where a function was probably meant."""
        cursor, name = self.cursor, token.text
        inside = [cursor.tokens[position] for position in cursor.inside()]
        if any(part.kind == "," for part in inside):
            advice = f"the function is {USAGE[ALIASES[name]]}" if name in ALIASES else ""
            raise token.error(
                f"`{name}` takes no arguments", advice or "make a function with `define f(x, y) =`"
            )
        if token.typed == "gamma" and not cursor.peek().spaced:
            raise token.error(
                "`gamma(...)` is ambiguous, because gamma is declared",
                "write `Gamma(...)` for the function, or `gamma*(...)` for a product",
            )
        if defined and len(inside) == 1 and inside[0].kind in ("name", "number"):
            raise token.error(
                f"`{name}({inside[0].typed})` is ambiguous, because `{name}` has no parameters",
                f"write `{name}*{inside[0].typed}` for a product, or begin it `define {name}(x) =`",
            )

    def _subscripted(self, token: Token, called: bool) -> Expr:
        """Read x_i, x₁ and X_ij as entries, and I_d as the identity, where they are not names."""
        stem, _, subscript = other_spelling(token.text).rpartition("_")
        if "_" in token.text or token.typed.isascii():
            stem, _, subscript = token.text.rpartition("_")
        kind = self.names.kinds.get(stem)
        parts = [subscript] if kind is None or kind.form in ("vector", "simplex") else list(subscript)
        if all(part.isdecimal() or part in self._bound or part in self.names.kinds for part in parts):
            indices = tuple(
                Number(Fraction(p)) if p.isdecimal() else Name(self._bound.get(p, p)) for p in parts
            )
            if kind and kind.sizes and len(parts) == (1 if kind.form in ("vector", "simplex") else 2):
                return Apply("index", (Name(self._bound.get(stem, stem)), *indices))
            if stem == "I" and not self._knows("I"):
                self._matrices_seen += 1
                return Apply("I", indices)
        raise self.names.undeclared(token, self._bound, called)

    # Brackets and built-ins

    @contextmanager
    def _brackets(self, usage: str = "") -> Iterator[None]:
        cursor = self.cursor
        advice = f"write it as {usage}" if usage else "round brackets hold one expression"
        if cursor.peek().kind not in OPENING:
            raise cursor.unexpected("`(`", advice)
        closer = OPENING[cursor.take().kind]
        outer, self._in_bars = self._in_bars, False
        yield
        self._in_bars = outer
        cursor.expect(closer, advice)

    def _list(self, usage: str = "x[i] or X[i, j]") -> tuple[Expr, ...]:
        with self._brackets(usage):
            items = [self._sum()] if self.cursor.peek().kind != ")" else []
            while self.cursor.skip(","):
                items.append(self._sum())
        return tuple(items)

    def _arguments(self, token: Token, count: int, usage: str, or_more: bool = False) -> tuple[Expr, ...]:
        arguments = self._list(usage) if self.cursor.peek().kind == "(" else ()
        if len(arguments) < count or (len(arguments) > count and not or_more):
            wanted = f"{count} argument{'s' * (count > 1)}"
            raise token.error(f"`{token.text}` takes {wanted}, not {len(arguments)}", f"write it as {usage}")
        return arguments

    def _built_in(self, token: Token, op: str) -> Expr:
        self._matrices_seen += op in MATRIX_MAKERS
        if op in ("max", "min"):
            return _nest(op, list(self._arguments(token, 2, USAGE[op], or_more=True)))
        if op in FUNCTIONS:
            return Apply(op, self._arguments(token, FUNCTIONS[op], USAGE[op]))
        if op == "transpose":
            return Apply("T", self._arguments(token, 1, USAGE[op]))
        if op == "norm":
            return self._norm(token, *self._arguments(token, 1, USAGE[op]))
        if op == "Piecewise":
            return self._piecewise()
        return self._derivative() if op == "diff" else self._binder(token, op)

    def _comma(self, op: str) -> None:
        self.cursor.expect(",", f"write it as {USAGE[op]}")

    def _piecewise(self) -> Expr:
        parts: list[Expr] = []
        with self._brackets(USAGE["Piecewise"]):
            while not parts or self.cursor.skip(","):
                with self._brackets(USAGE["Piecewise"]):
                    parts.append(self._sum())
                    self._comma("Piecewise")
                    parts.append(self._either())
        return Apply("Piecewise", tuple(parts))

    def _derivative(self) -> Expr:
        cursor = self.cursor
        with self._brackets(USAGE["diff"] + ", where x is a name"):
            result = self._sum()
            self._comma("diff")
            while True:
                variable = Name(self.variable(USAGE["diff"]))
                self._matrices_seen += self.names.may_be_matrix(variable.name)
                order = cursor.peek(1).text
                repeats = int(order) if len(order) == 1 and cursor.skip(",", "number") else 1
                for _ in range(repeats):
                    result = Apply("diff", (result, variable))
                if not cursor.skip(","):
                    return result

    def _binder(self, token: Token, op: str) -> Expr:
        cursor = self.cursor
        # The variables are written after the body that uses them, so look ahead for them.
        commas = [position for position in cursor.inside() if cursor.tokens[position].kind == ","]
        ranged = op not in ("Limit", "at")
        heads = [cursor.tokens[comma + 1 : comma + 3] for comma in (commas if ranged else commas[:1])]
        kinds = (["(", "name"],) if ranged else (["name", ","],)
        if not heads or any([part.kind for part in head] not in kinds for head in heads):
            raise token.error(f"`{token.text}` needs its variable and its range", f"write it as {USAGE[op]}")
        variables = [head[ranged]._replace(text=self._spelling(head[ranged].text)) for head in heads]
        outer = self._bound
        for variable in variables:
            require_unreserved(variable)
            if variable.text in self.names.definitions and variable.text not in outer:
                raise variable.error(
                    f"`{variable.text}` is an abbreviation, so it cannot be bound here", "choose another name"
                )
        names = [outer.get(variable.text, variable.text) for variable in variables]
        bindings = [(variable.text, name) for variable, name in zip(variables, names, strict=True)]
        with self._brackets(USAGE[op]):
            self._bound = outer | dict(bindings)
            result = self._sum()
            for done, name in enumerate(names, start=1):
                self._bound = outer | dict(bindings[done:])
                self._comma(op)
                if ranged:
                    with self._brackets(USAGE[op]):
                        result = self._range(op, name, result)
                else:
                    cursor.skip("name", ",")
                    if op == "Limit":
                        result = self._limit(name, result)
                    else:
                        result = Bind(op, name, result, (self._sum(),))
        return result

    def _limit(self, variable: str, body: Expr) -> Expr:
        first, point = self.cursor.peek(), self._endpoint()
        if self.cursor.peek().kind == "side":
            op = _SIDES[self.cursor.take().text]
        elif variable in self.names.kinds:
            written_out = self.names.scope.unfold(self.names.within_limits(first, point))
            op = implied_limit(self.names.kinds[variable], written_out)
        else:
            op = "Limit"
        return Bind(op, variable, body, (point,))

    def _range(self, op: str, variable: str, body: Expr) -> Expr:
        cursor = self.cursor
        cursor.take()
        self._comma(op)
        first = cursor.peek()
        if op == "Integral" and self.at_word("vector", "simplex"):
            size = self._arguments(cursor.take(), 1, f"{first.text}(d)")
            return Bind(
                "IntegralSpace" if first.text == "vector" else "IntegralSimplex", variable, body, size
            )
        read = self._sum if op in ("Expect", "Vector") else self._endpoint
        lower = read()
        if op == "Vector" and lower != _ONE:
            raise first.error("entries are counted from 1", f"write it as {USAGE[op]}")
        self._comma(op)
        return Bind(op, variable, body, (lower, read()))

    def _endpoint(self) -> Expr:
        cursor = self.cursor
        signed = cursor.peek().kind in ("+", "-")
        word = cursor.peek(signed).text
        if word in INFINITIES and not self._knows(word) and cursor.peek(signed + 1).kind in (",", ")"):
            infinity = _signed(cursor.take(), Apply("oo")) if signed else Apply("oo")
            cursor.take()
            return infinity
        return self._sum()


def _signed(sign: Token, operand: Expr) -> Expr:
    return Apply("neg", (operand,)) if sign.kind == "-" else operand


def _nest(op: str, parts: list[Expr]) -> Expr:
    return reduce(lambda left, right: Apply(op, (left, right)), parts)
