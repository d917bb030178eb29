"""Expressions and conditions in LaTeX, with the brackets that a careful author would write."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from derivations.notation.chance import is_law
from derivations.notation.latex.boxes import Box, Level, applied, times
from derivations.notation.latex.calculus import bound, derivative, evaluated, optimum, primed
from derivations.notation.latex.conditions import CONDITIONS, condition
from derivations.notation.latex.functions import LOGARITHMS, function, logarithm_head, part
from derivations.notation.latex.place import Place
from derivations.notation.latex.probability import OF_CHANCE, chance, law
from derivations.notation.latex.symbols import is_word
from derivations.notation.text import decimal
from derivations.notation.tree import Apply, Bind, Call, Expr, Name, Number, Random, TypedNorm, dot_square

# Names that print as a built-in does, and so must not be taken for a function beside a bracket.
_LIKE_FUNCTIONS = ("Gamma", "psi")


@dataclass(frozen=True)
class Piece:
    """A term or a factor. `latex` begins with its operator: `+`, `-`, `*` (often unwritten) or none.

    A term that is a product has its factors in `parts`, the first of which carries the term's sign.
    """

    latex: str
    expression: Expr
    operator: str = ""
    parts: tuple[Piece, ...] = ()


class Printer(Place):
    def box(self, expr: Expr) -> Box:
        match expr:
            case Number(value):
                if digits := decimal(value):
                    return Box(digits, edge="number")
                return Box(
                    rf"\frac{{{value.numerator}}}{{{value.denominator}}}", Level.POWER, edge="fraction"
                )
            case Name(name) | Random(name):
                wordy = is_word(name) or name in _LIKE_FUNCTIONS
                return Box(self.name(name, self.is_matrix(expr)), edge="word" if wordy else "")
            case Call(name, args):
                return self.call(name, args, self.is_matrix(expr))
            case Bind("at"):
                return primed(self, expr) or evaluated(self, expr)
            case Bind():
                return bound(self, expr)
            case Apply("+" | "-"):
                return Box(_joined(self.terms(expr)), Level.SUM)
            case Apply("neg", (operand,)):
                return Box("-" + self.box(operand).at(Level.PRODUCT).tex, Level.SIGN)
            case TypedNorm(_, (_, vector)) if self._is_typed_norm(expr):
                return Box(self.norm(vector) + "^{2}", Level.POWER)
            case Apply("*"):
                return self._product(expr)
            case Apply("/", (top, bottom)):
                over, under = self.low(top), self.low(bottom)
                return Box(rf"\frac{{{over}}}{{{under}}}", Level.POWER, edge="fraction")
            case Apply("^", (base, exponent)):
                return self.raised(base, self.script(exponent))
            case Apply("T" | "inv" as op, (base,)):
                return self.raised(base, r"\top" if op == "T" else "-1")
            case Apply("index" | "member" | "row" | "column" as op, (whole, *indices)):
                return part(self, op, whole, indices)
            case Apply("diff", (body, variable)):
                return derivative(self, body, variable)
            case Apply("argmax" | "argmin" as op, (body, variable)):
                return optimum(self, op, body, variable)
            case Apply(op) if op in OF_CHANCE:
                return chance(self, expr)
            case Apply() if is_law(expr):
                return law(self, expr)
            case Apply(op) if op in CONDITIONS:
                return Box(condition(self, expr), Level.CASES)
        return function(self, expr)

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
        while isinstance(expr, Apply) and expr.op == "*" and not self._is_typed_norm(expr):
            expr, last = expr.args
            factors.append(last)
        factors.append(expr)
        pieces: list[Piece] = []
        boxes: list[Box] = []
        while factors:
            factor = factors.pop()
            if factors and self._is_squared_norm(factor, factors[-1]):
                box = Box(self.norm(factors[-1]) + "^{2}", Level.POWER)
                factor = Apply("*", (factor, factors.pop()))
            else:
                box = self._factor(factor, first=not boxes, last=not factors)
            between = times(boxes[-1], box) if boxes else ""
            pieces.append(Piece(between + box.tex, factor, "*" if boxes else ""))
            boxes.append(box)
        return pieces, boxes

    def _factor(self, expr: Expr, first: bool, last: bool) -> Box:
        if isinstance(expr, Apply) and expr.op in LOGARITHMS and not last:
            return applied(logarithm_head(self, expr), self.tex(expr.args[0]))
        if (
            isinstance(expr, Apply)
            and expr.op == "*"
            and expr == dot_square(vector := expr.args[1])
            and self.is_vector(vector)
        ):
            return Box(self.norm(vector) + "^{2}", Level.POWER)
        box = self.box(expr).at(Level.OPERATOR)
        # An evaluation bar does not show where it begins.
        barred = isinstance(expr, Bind) and expr.op == "at" and not first
        return box.bracketed() if barred or (box.greedy and not last) else box

    def _is_typed_norm(self, expr: Expr) -> bool:
        return isinstance(expr, TypedNorm) and self.is_vector(expr.args[1])

    def _is_squared_norm(self, left: Expr, right: Expr) -> bool:
        compound = isinstance(right, Apply) and right.op in ("+", "-", "*", "/")
        return compound and left == Apply("T", (right,)) and self.is_vector(right)


def _joined(pieces: Sequence[Piece]) -> str:
    return " ".join(piece.latex for piece in pieces)
