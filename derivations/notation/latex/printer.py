"""Expressions and conditions in LaTeX, with the brackets that a careful author would write."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from derivations.notation.alphabet import GREEK, other_spelling
from derivations.notation.document import Definition, Scope
from derivations.notation.errors import ShapeMismatch, Unsupported
from derivations.notation.latex.boxes import Box, Level, applied, fenced, is_tall, times
from derivations.notation.latex.symbols import distribution, is_word, symbol, verbatim
from derivations.notation.operators import FUNCTIONS
from derivations.notation.shapes import SCALAR, Shape, Shapes
from derivations.notation.text import decimal, text
from derivations.notation.tree import LIMITS, Apply, Bind, Call, Expr, Name, Number, free_names, walk

Wrap = Callable[[str, str], str]

RELATIONS = {"=": "=", "!=": r"\ne", "<": "<", "<=": r"\le", ">": ">", ">=": r"\ge"}
_CONSTANTS = {"pi": r"\pi", "oo": r"\infty", "True": r"\text{always}"}
_SIDES = {"LimitAbove": "+", "LimitBelow": "-"}
# Names that print as a built-in does, and so must not be taken for a function beside a bracket.
_LIKE_FUNCTIONS = {function.latex[1:] for function in FUNCTIONS.values()} & set(GREEK.values())


@dataclass(frozen=True)
class Piece:
    """A term or a factor. `latex` begins with its operator: `+`, `-`, `*` (often unwritten) or none.

    A term that is a product has its factors in `parts`, the first of which carries the term's sign.
    """

    latex: str
    expression: Expr
    operator: str = ""
    parts: tuple[Piece, ...] = ()


@dataclass(frozen=True)
class Printer:
    scope: Scope
    shapes: Shapes
    definitions: Mapping[str, Definition]
    wrap: Wrap | None = None
    bound: frozenset[str] = frozenset()

    @staticmethod
    def of(scope: Scope, wrap: Wrap | None = None) -> Printer:
        return Printer(scope, Shapes.of(scope), scope.abbreviations, wrap)

    def binding(self, name: str, shape: Shape) -> Printer:
        shapes = self.shapes.binding(name, shape, whole=shape.is_scalar)
        return replace(self, shapes=shapes, bound=self.bound | {name})

    def shape(self, expr: Expr) -> Shape | None:
        """None where the shapes do not fit: a wrong line must still be printed."""
        try:
            return self.shapes.shape(self.scope.unfold(expr))
        except (ShapeMismatch, Unsupported, ValueError):
            return None

    def tex(self, expr: Expr) -> str:
        return self.box(expr).tex

    def box(self, expr: Expr) -> Box:
        match expr:
            case Number(value):
                if digits := decimal(value):
                    return Box(digits, edge="number")
                return Box(
                    rf"\frac{{{value.numerator}}}{{{value.denominator}}}", Level.POWER, edge="fraction"
                )
            case Name(name):
                wordy = is_word(name) or name in _LIKE_FUNCTIONS
                return Box(self.name(name, self._is_matrix(expr)), edge="word" if wordy else "")
            case Call(name, args):
                return self.call(name, args, self._is_matrix(expr))
            case Bind("at"):
                return self._evaluated(expr)
            case Bind():
                return self._binder(expr)
            case Apply("+" | "-"):
                return Box(_joined(self.terms(expr)), Level.SUM)
            case Apply("neg", (operand,)):
                return Box("-" + self.box(operand).at(Level.PRODUCT).tex, Level.SIGN)
            case Apply("*"):
                return self._product(expr)
            case Apply("/", (top, bottom)):
                over, under = (self._script(e) if _is_slashable(e) else self.tex(e) for e in (top, bottom))
                return Box(rf"\frac{{{over}}}{{{under}}}", Level.POWER, edge="fraction")
            case Apply("^", (base, exponent)):
                return self._raised(base, self._script(exponent))
            case Apply("T" | "inv" as op, (base,)):
                return self._raised(base, r"\top" if op == "T" else "-1")
            case Apply("index" | "row" | "column" as op, (whole, *indices)):
                return self._part(op, whole, indices)
            case Apply("diff", (body, Name() as variable)):
                return self._derivative(body, variable)
            case Apply("Piecewise", args):
                return self._cases(args)
            case Apply(op) if op in (*RELATIONS, "and", "or", "invertible", "diagonal"):
                return Box(self._condition(expr), Level.CASES)
        return self._function(expr)

    # Names

    def name(self, name: str, bold: bool, index: str = "") -> str:
        twin = other_spelling(name)
        if "_" in name and twin != name and self._knows(twin):
            return self._wrapped(name, verbatim(name) + (f"_{{{index}}}" if index else ""))
        return self._wrapped(name, symbol(name, bold, index))

    def call(self, name: str, args: Sequence[Expr], bold: bool) -> Box:
        first, *rest = map(self.tex, args)
        family = distribution(name)
        if family and rest:
            bar = r" \,\middle|\, " if is_tall(first + "".join(rest)) else r" \mid "
            return applied(self._wrapped(name, family), first + bar + ", ".join(rest))
        head = self._wrapped(name, family) if family else self.name(name, bold)
        return applied(head, ", ".join([first, *rest]))

    def _wrapped(self, name: str, tex: str) -> str:
        return self.wrap(name, tex) if self.wrap and name not in self.bound else tex

    def _knows(self, name: str) -> bool:
        return name in self.shapes.names or name in self.definitions

    def _is_matrix(self, expr: Expr) -> bool:
        known = self.shapes.names.get(expr.name) if isinstance(expr, Name) else None
        return not (known or self.shape(expr) or SCALAR).is_scalar

    def _is_vector(self, expr: Expr) -> bool:
        return (self.shape(expr) or SCALAR).is_vector

    def _part(self, op: str, whole: Expr, indices: Sequence[Expr]) -> Box:
        scripts = [self._script(index) for index in indices]
        short = all(len(text(index)) == 1 for index in indices)
        numbered = all(isinstance(index, Number) for index in indices)
        below = ("" if short and not numbered else ",").join(scripts)
        if isinstance(whole, Name) and not is_word(whole.name):
            name, spelled = whole.name, "".join(map(text, indices))
            shown = name[0].lower() + name[1:] if op == "row" else name
            # x_n must not stand both for an entry of x and for a name of its own.
            taken = self._knows(f"{shown}_{spelled}") or self._knows(other_spelling(f"{shown}_{spelled}"))
            if op == "index" and not taken:
                return Box(self.name(name, False, below))
            if op == "row" and shown != name and not taken:
                return Box(self._wrapped(name, symbol(shown, True, below)))
            if op == "column":
                return Box(self.name(name, True, f":,{below}"))
        brackets = fenced(self.tex(whole), "[", "]")
        if op == "row":
            return Box(rf"{brackets}_{{{below},:}}^{{\top}}", Level.POWER)
        return Box(f"{brackets}_{{{':,' if op == 'column' else ''}{below}}}")

    # Sums and products

    def terms(self, expr: Expr) -> list[Piece]:
        signed: list[tuple[str, Expr]] = []
        while isinstance(expr, Apply) and expr.op in ("+", "-"):
            signed.append((expr.op, expr.args[1]))
            expr = expr.args[0]
        signed.append(("-", expr.args[0]) if isinstance(expr, Apply) and expr.op == "neg" else ("", expr))
        pieces: list[Piece] = []
        for sign, term in reversed(signed):
            prefix = f"{sign} " if pieces else sign
            if isinstance(term, Apply) and term.op == "*":
                first, *rest = self._factors(term)[0]
                parts = (replace(first, latex=prefix + first.latex, operator=sign), *rest)
                pieces.append(Piece(_joined(parts), term, sign, parts if rest else ()))
            else:
                box = self.box(term)
                alone = len(signed) == 1 and not sign
                pieces.append(Piece(prefix + (box if alone else box.at(Level.PRODUCT)).tex, term, sign))
        return pieces

    def _product(self, expr: Expr) -> Box:
        pieces, boxes = self._factors(expr)
        return boxes[0] if len(boxes) == 1 else Box(_joined(pieces), Level.PRODUCT, boxes[-1].greedy)

    def _factors(self, expr: Expr) -> tuple[list[Piece], list[Box]]:
        factors: list[Expr] = []
        while isinstance(expr, Apply) and expr.op == "*":
            expr, last = expr.args
            factors.append(last)
        factors.append(expr)
        pieces: list[Piece] = []
        boxes: list[Box] = []
        while factors:
            factor = factors.pop()
            if factors and self._is_squared_norm(factor, factors[-1]):
                box = Box(self._norm(factors[-1]) + "^{2}", Level.POWER)
                factor = Apply("*", (factor, factors.pop()))
            else:
                box = self._factor(factor, first=not boxes, last=not factors)
            between = times(boxes[-1], box) if boxes else ""
            pieces.append(Piece(between + box.tex, factor, "*" if boxes else ""))
            boxes.append(box)
        return pieces, boxes

    def _factor(self, expr: Expr, first: bool, last: bool) -> Box:
        if isinstance(expr, Apply) and expr.op == "log" and not last:
            return applied(r"\log", self.tex(expr.args[0]))
        box = self.box(expr).at(Level.OPERATOR)
        # An evaluation bar does not show where it begins.
        barred = isinstance(expr, Bind) and expr.op == "at" and not first
        return box.bracketed() if barred or (box.greedy and not last) else box

    def _is_squared_norm(self, left: Expr, right: Expr) -> bool:
        compound = isinstance(right, Apply) and right.op in ("+", "-", "*", "/")
        return compound and left == Apply("T", (right,)) and self._is_vector(right)

    def _norm(self, vector: Expr) -> str:
        return fenced(self.tex(vector), r"\lVert", r"\rVert")

    # Powers

    def _raised(self, base: Expr, script: str) -> Box:
        box = self.box(base).at(Level.ATOM)
        return Box(f"{box.tex}^{{{script}}}", Level.POWER, edge=box.edge)

    def _script(self, expr: Expr) -> str:
        """An exponent or an index, where a fraction is written with a slash."""
        match expr:
            case Apply("/", (top, bottom)):
                over, under = self.box(top), self.box(bottom)
                if over.greedy or is_tall(over.tex + under.tex):
                    return rf"\frac{{{over.tex}}}{{{under.tex}}}"
                return f"{over.at(Level.PRODUCT).tex}/{under.at(Level.POWER).tex}"
            case Apply("neg", (Apply("/") as fraction,)):
                return "-" + self._script(fraction)
            case Apply("+" | "-" as op, (left, right)) if not _is(left, "Piecewise"):
                after = self._script(right) if _is(right, "/") else self.box(right).at(Level.PRODUCT).tex
                return f"{self._script(left)} {op} {after}"
        return self.tex(expr)

    # Functions

    def _function(self, expr: Apply) -> Box:
        match expr.op, expr.args:
            case op, ():
                return Box(_CONSTANTS[op])
            case "I" | "ones" | "unit" as op, (first, *_):
                letter = {"I": "I", "ones": "1", "unit": "e"}[op]
                return Box(rf"\mathbf{{{letter}}}_{{{self._script(first)}}}")
            case "abs", (inner,):
                return Box(fenced(self.tex(inner), r"\lvert", r"\rvert"))
            case "sqrt", (Apply("*", (Apply("T", (left,)), right)),) if left == right and self._is_vector(
                right
            ):
                return Box(self._norm(right))
            case "sqrt", (Apply("squared_norm", (inner,)),):
                return Box(self._norm(inner))
            case "squared_norm", (inner,):
                return Box(self._norm(inner) + "^{2}", Level.POWER)
            case "sqrt", (inner,):
                return Box(rf"\sqrt{{{self.tex(inner)}}}", Level.POWER, edge="function")
            case "factorial", (inner,):
                box = self.box(inner).at(Level.ATOM)
                return Box(box.tex + "!", Level.POWER, edge=box.edge or "function")
            case "binomial", (top, bottom):
                return Box(rf"\binom{{{self.tex(top)}}}{{{self.tex(bottom)}}}")
            case "log", (inner,):
                return self._logarithm(inner)
        head = FUNCTIONS[expr.op].latex
        if not head or (head[1:] in _LIKE_FUNCTIONS and head[1:] != expr.op and self._knows(head[1:])):
            head = rf"\operatorname{{{expr.op}}}"
        return applied(head, ", ".join(map(self.tex, expr.args)))

    def _logarithm(self, inner: Expr) -> Box:
        box = self.box(inner)
        # In log (a + b)^2 a reader cannot tell what is squared.
        if box.level >= Level.OPERATOR and not box.tex.startswith(("(", r"\left(")) and not _is(inner, "at"):
            return Box(rf"\log {box.tex}", Level.OPERATOR, greedy=True, edge="function")
        return replace(applied(r"\log", box.tex), level=Level.OPERATOR)

    def _cases(self, args: Sequence[Expr]) -> Box:
        lines = [
            self.tex(value)
            + " & "
            + (r"\text{otherwise}" if _is(when, "True") else rf"\text{{if }} {{{self.tex(when)}}}")
            for value, when in zip(args[::2], args[1::2], strict=True)
        ]
        return Box(r"\begin{cases} " + r" \\ {} ".join(lines) + r" \end{cases}", Level.CASES)

    def _condition(self, expr: Apply) -> str:
        match expr.op, expr.args:
            case "invertible" | "diagonal" as op, (matrix,):
                return rf"{self.tex(matrix)} \text{{ is {op}}}"
            case "and", (Apply(one, (_, middle)) as left, Apply(other, (same, last))) if middle == same and (
                {one, other} <= {"<", "<="} or {one, other} <= {">", ">="}
            ):
                return f"{self.tex(left)} {RELATIONS[other]} {self.box(last).at(Level.SUM).tex}"
            case "and" | "or" as op, parts:
                mixed = "or" if op == "and" else "and"
                sides = (fenced(self.tex(part)) if _is(part, mixed) else self.tex(part) for part in parts)
                return rf" \text{{ {op} }} ".join(sides)
        return f" {RELATIONS[expr.op]} ".join(self.box(side).at(Level.SUM).tex for side in expr.args)

    # Calculus

    def _derivative(self, body: Expr, variable: Name) -> Box:
        by = self.tex(variable)
        if self._is_matrix(variable) and not self._is_matrix(body):
            return Box(rf"\nabla_{{{by}}} \, {self._differentiated(body)}", Level.OPERATOR, greedy=True)
        top, bottom = r"\partial", rf"\partial {by}" + (r"^{\top}" if self._is_matrix(variable) else "")
        if (
            isinstance(body, Apply)
            and body.op == "diff"
            and body.args[1] == variable
            and not self._is_matrix(variable)
        ):
            top, bottom, body = r"\partial^{2}", bottom + "^{2}", body.args[0]
        if isinstance(body, Name):
            return Box(rf"\frac{{{top} {self.tex(body)}}}{{{bottom}}}", Level.POWER, edge="fraction")
        tex = rf"\frac{{{top}}}{{{bottom}}} {self._differentiated(body)}"
        return Box(tex, Level.OPERATOR, greedy=True, edge="fraction")

    def _differentiated(self, body: Expr) -> str:
        box = self.box(body)
        # A bar would be read as evaluating the derivative, and a fraction as multiplying ∂/∂x.
        return (box.bracketed() if _is(body, "at", "/") else box.at(Level.OPERATOR)).tex

    def _inside(self, binder: Bind) -> Printer:
        try:
            shapes = self.shapes.inside(replace(binder, args=tuple(map(self.scope.unfold, binder.args))))
        except (ShapeMismatch, Unsupported):
            return self.binding(binder.variable, self.shapes.names.get(binder.variable, SCALAR))
        return replace(self, shapes=shapes, bound=self.bound | {binder.variable})

    def _binder(self, binder: Bind) -> Box:
        inner = self._inside(binder)
        variable, body = inner.tex(Name(binder.variable)), inner.box(binder.body)
        if binder.op in _SIDES:
            scripts = [self._raised(binder.args[0], _SIDES[binder.op]).tex]
        else:
            scripts = [self._script(argument) for argument in binder.args]
        first, last = scripts[0], scripts[-1]
        if binder.op == "Vector":
            return Box(f"{fenced(body.tex, '[', ']')}_{{{variable}={first}}}^{{{last}}}", Level.POWER)
        if binder.op == "Expect":
            return Box(
                rf"\mathbb{{E}}_{{{variable} \sim ({first},\, {last})}}{fenced(body.tex, '[', ']')}",
                edge="function",
            )
        head = {
            "Sum": rf"\sum_{{{variable}={first}}}^{{{last}}}",
            "Product": rf"\prod_{{{variable}={first}}}^{{{last}}}",
            **dict.fromkeys(LIMITS, rf"\lim_{{{variable} \to {first}}}"),
            "Integral": rf"\int_{{{first}}}^{{{last}}}",
            "IntegralSpace": rf"\int_{{\mathbb{{R}}^{{{first}}}}}",
            "IntegralSimplex": rf"\int_{{\Delta_{{{first}}}}}",
        }[binder.op]
        operand = (body.bracketed() if _is(binder.body, "at") else body.at(Level.PRODUCT)).tex
        if binder.op.startswith("Integral"):
            return Box(rf"{head} {operand} \, \mathrm{{d}}{variable}", Level.OPERATOR)
        return Box(f"{head} {operand}", Level.OPERATOR, greedy=True)

    def _evaluated(self, expr: Expr) -> Box:
        printer, values = self, list[str]()
        assigned: set[str] = set()
        # Nested substitutions share a bar where their order cannot matter.
        while isinstance(expr, Bind) and expr.op == "at":
            if assigned & {expr.variable, *free_names(self.scope.unfold(expr.args[0]))}:
                break
            inner = printer._inside(expr)
            values.insert(0, f"{inner.tex(Name(expr.variable))} = {printer._script(expr.args[0])}")
            assigned.add(expr.variable)
            printer, expr = inner, expr.body
        body = printer.box(expr).at(Level.OPERATOR if _is(expr, "diff") else Level.POWER)
        below = r",\, ".join(values)
        return Box(rf"\left. {body.tex} \right|_{{{below}}}", Level.OPERATOR)


def _is(expr: Expr, *ops: str) -> bool:
    return isinstance(expr, Apply | Bind) and expr.op in ops


def _is_slashable(expr: Expr) -> bool:
    """Whether the fractions in a numerator or denominator can be written a/b with no bracket added."""
    match expr:
        case Apply("+" | "-" | "neg", args):
            return all(map(_is_slashable, args))
        case Apply("/", (top, bottom)):
            simple = all(
                isinstance(node, Name | Number) or _is(node, "*", "^", "index") for node in walk(top)
            )
            return simple and (isinstance(bottom, Name | Number) or _is(bottom, "^", "index"))
    return True


def _joined(pieces: Sequence[Piece]) -> str:
    return " ".join(piece.latex for piece in pieces)
