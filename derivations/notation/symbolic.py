"""Between trees and SymPy, which finds results and is never trusted with a proof.

A vector or matrix is a `MatrixSymbol`, and an entry of one an `Indexed`, counted from 1; SymPy does not
know that the two are related. A 1×1 product is a scalar, and so is wrapped in `Trace`.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.matrices.expressions.matexpr import MatrixElement

from derivations.notation.document import Kind, Scope
from derivations.notation.errors import NotationError, ShapeMismatch, shortened
from derivations.notation.shapes import ONE, SCALAR, ZERO, Shapes
from derivations.notation.text import text
from derivations.notation.tree import Apply, Bind, Expr, Name, Number, substitute, walk

_EMPTY = Scope()
_ASSUMPTIONS = {
    "real": {"real": True},
    "positive": {"positive": True},
    "nonnegative": {"nonnegative": True},
    "probability": {"positive": True},
    "integer": {"integer": True},
    "count": {"integer": True, "nonnegative": True},
    "size": {"integer": True, "positive": True},
    "binary": {"integer": True, "nonnegative": True},
}
_FUNCTIONS = {
    **{name: getattr(sp, name) for name in ("exp", "log", "sign", "factorial", "erf", "binomial", "digamma")},
    **{"abs": sp.Abs, "Gamma": sp.gamma, "Beta": sp.beta, "max": sp.Max, "min": sp.Min},
    **{"=": sp.Eq, "!=": sp.Ne, "<": sp.Lt, "<=": sp.Le, ">": sp.Gt, ">=": sp.Ge, "and": sp.And, "or": sp.Or},
}
_OPS = {function: op for op, function in _FUNCTIONS.items()}
_CONSTANTS = {"pi": sp.pi, "oo": sp.oo, "True": sp.true}
_RANGED = {"Sum": sp.Sum, "Product": sp.Product, "Integral": sp.Integral}
_DIRECTIONS = {"Limit": "+-", "LimitAbove": "+", "LimitBelow": "-"}
# SymPy has nothing like these, so they stand as unknown functions of a `Lambda`.
_OPAQUE = ("Expect", "IntegralSpace", "IntegralSimplex")
_GROUP = 30


def to_sympy(expr: Expr, scope: Scope = _EMPTY) -> Any:
    """An expression or a condition, with its abbreviations written out and nothing integrated or summed."""
    kinds = {declaration.name: declaration.kind for declaration in scope.declarations}
    return _Export(Shapes.of(scope), kinds).convert(scope.unfold(expr))


def symbol(name: str, scope: Scope) -> Any:
    """The SymPy symbol that `to_sympy` gives a declared name."""
    return to_sympy(Name(name), scope)


def from_sympy(expr: Any, scope: Scope = _EMPTY) -> Expr:
    """A tree as a person would write it: `a - b`, one fraction bar, numbers first and constants last."""
    if not isinstance(expr, sp.Basic):
        expr = sp.Rational(Fraction(expr))
    order = {declaration.name: place for place, declaration in enumerate(scope.declarations)}
    taken = {*order, *(definition.name for definition in scope.definitions)}
    taken |= {atom.name for atom in expr.atoms(sp.Symbol) if not atom.is_Dummy}
    dummies: dict[Any, str] = {}
    for dummy in sorted(expr.atoms(sp.Dummy), key=lambda atom: atom.dummy_index):
        stem = dummy.name if re.fullmatch(r"[A-Za-z][A-Za-z0-9]?", dummy.name) else "k"
        dummies[dummy] = next(
            name for k in range(len(taken) + 1) if (name := f"{stem}{k or ''}") not in taken
        )
        taken.add(dummies[dummy])
    return _Import(order, dummies).convert(expr)


@dataclass(frozen=True)
class _Export:
    shapes: Shapes
    kinds: Mapping[str, Kind]

    def convert(self, expr: Expr) -> Any:
        match expr:
            case Number(value):
                return sp.Rational(value.numerator, value.denominator)
            case Name(name):
                shape = self.shapes.names.get(name, SCALAR)
                if shape.is_scalar:
                    return sp.Symbol(name, **self._assumptions(name))
                return sp.MatrixSymbol(name, self._size(shape.rows), self._size(shape.columns))
            case Bind():
                return self._binder(expr)
            case Apply("index", (Name(name), *indices)) if not self.shapes.names.get(name, SCALAR).is_scalar:
                return sp.IndexedBase(name, **self._assumptions(name))[tuple(map(self.convert, indices))]
            case Apply(op, args):
                parts = [self.convert(argument) for argument in args]
                try:
                    result = _applied(op, parts)
                except (TypeError, ValueError, IndexError, NotImplementedError) as error:
                    raise _inexpressible(expr) from error
                return sp.Trace(result) if _is_matrix(result) and result.shape == (1, 1) else result
        raise _inexpressible(expr)

    def _assumptions(self, name: str) -> dict[str, bool]:
        return _ASSUMPTIONS[self.kinds.get(name, Kind()).entries]

    def _size(self, size: Expr) -> Any:
        return _Export(Shapes({}, {}, frozenset()), self.kinds).convert(size)

    def _binder(self, binder: Bind) -> Any:
        op, name = binder.op, binder.variable
        if op == "at" and not any(
            isinstance(node, Apply) and node.op == "diff" for node in walk(binder.body)
        ):
            return self.convert(substitute(binder.body, {name: binder.args[0]}))
        args = [self.convert(argument) for argument in binder.args]
        try:
            shapes = self.shapes.inside(binder)
        except ShapeMismatch:
            shapes = self.shapes.binding(name, SCALAR)
        inner = _Export(shapes, {**self.kinds, name: Kind(entries=_entries(op, args))})
        variable, body = inner.convert(Name(name)), inner.convert(binder.body)

        def bound(entry: Any) -> Any:
            if op in _RANGED:
                return _RANGED[op](entry, (variable, *args))
            if op in _DIRECTIONS:
                return sp.Limit(entry, variable, args[0], "+" if args[0].is_infinite else _DIRECTIONS[op])
            if op == "at":
                return sp.Subs(entry, variable, args[0])
            return sp.Function(op)(sp.Lambda(variable, entry), *args)

        row, column = sp.Dummy("r", integer=True), sp.Dummy("c", integer=True)
        if op == "Vector":
            entries = sp.Lambda((row, column), body.subs(variable, row + 1))
            return entries(0, 0) if args[1] == 1 else sp.FunctionMatrix(args[1], 1, entries)
        if _is_matrix(body):
            return sp.FunctionMatrix(*body.shape, sp.Lambda((row, column), bound(body[row, column])))
        return bound(body)


def _entries(op: str, args: Sequence[Any]) -> str:
    """What the range of a bound variable says about it."""
    if op in ("Sum", "Product", "Vector"):
        return "size" if args[0].is_positive else "count" if args[0].is_nonnegative else "integer"
    inside = op == "Integral" and all(end.is_extended_nonnegative for end in args)
    return "positive" if inside or op == "IntegralSimplex" else "real"


def _is_matrix(value: Any) -> bool:
    return isinstance(value, sp.MatrixExpr)


def _applied(op: str, parts: Sequence[Any]) -> Any:
    match op, parts:
        case "+", (left, right):
            return left + right
        case "-", (left, right):
            return left - right
        case "*", (left, right):
            return left * right
        case "/", (left, right):
            return left * (1 / right)
        case "^", (base, exponent):
            return base**exponent
        case "neg", (operand,):
            return -operand
        case "sqrt", (operand,):
            return sp.sqrt(operand)
        case "I", (size,):
            return sp.Identity(size)
        case "ones", (size,):
            return sp.OneMatrix(size, 1)
        case "unit", (index, size):
            return sp.MatrixSlice(sp.Identity(size), (0, size), (index - 1, index))
        case "diff", (body, variable) if not (_is_matrix(body) or _is_matrix(variable)):
            return sp.Derivative(body, variable)
        case "Piecewise", _ if not _is_matrix(parts[0]):
            return sp.Piecewise(*zip(parts[::2], parts[1::2], strict=True))
        case "invertible", (matrix,):
            return sp.Ne(sp.Determinant(matrix) if _is_matrix(matrix) else matrix, 0)
        case "=" | "!=", (left, right) if _is_matrix(left) or _is_matrix(right):
            shape = left.shape if _is_matrix(left) else right.shape
            return _FUNCTIONS[op](
                *(sp.ZeroMatrix(*shape) if side == 0 else side for side in parts), evaluate=False
            )
        case "T" | "inv" | "det" | "trace" | "diag" | "index" | "row" | "column", (matrix, *indices):
            if not _is_matrix(matrix):
                return 1 / matrix if op == "inv" else matrix
            return _of_matrix(op, matrix, [index - 1 for index in indices])
        case _ if op in _CONSTANTS:
            return _CONSTANTS[op]
        case _ if op in _FUNCTIONS:
            return _FUNCTIONS[op](*parts)
    raise NotImplementedError(op)


def _of_matrix(op: str, matrix: Any, indices: Sequence[Any]) -> Any:
    if op == "index":
        return MatrixElement(matrix, indices[0], indices[1] if indices[1:] else 0)
    if op == "row":
        return sp.Transpose(sp.MatrixSlice(matrix, (indices[0], indices[0] + 1), (0, matrix.cols)))
    if op == "column":
        return sp.MatrixSlice(matrix, (0, matrix.rows), (indices[0], indices[0] + 1))
    unary = {"inv": sp.Inverse, "det": sp.Determinant, "trace": sp.Trace, "diag": sp.DiagMatrix}
    return unary[op](matrix) if op in unary else matrix.T


def _inexpressible(expr: Expr) -> NotationError:
    return NotationError(f"SymPy has no reliable form for `{shortened(text(expr))}`")


@dataclass(frozen=True)
class _Import:
    order: Mapping[str, int]
    dummies: Mapping[Any, str]

    def convert(self, expr: Any) -> Expr:
        for op, constant in _CONSTANTS.items():
            if expr is constant:
                return Apply(op)
        if isinstance(expr, sp.Symbol | sp.MatrixSymbol):
            return Name(self.dummies.get(expr, expr.name))
        if isinstance(expr, sp.Float):
            expr = sp.Rational(str(expr))
        if expr.is_Integer and expr >= 0:
            return Number(Fraction(int(expr)))
        if expr is -sp.oo:
            return Apply("neg", (Apply("oo"),))
        if expr is sp.E:
            return Apply("exp", (ONE,))
        if isinstance(expr, sp.Add):
            return self._sum(expr.args)
        if isinstance(expr, sp.Mul | sp.Pow | sp.Rational):
            negative, size = self._product(expr)
            return Apply("neg", (size,)) if negative else size
        result = self._of_matrices(expr) or self._binder(expr) or self._function(expr)
        if result is None:
            raise NotationError(f"the notation has no form for `{shortened(str(expr))}`")
        return result

    def _place(self, expr: Any) -> tuple[Any, ...]:
        """Names come in the order in which they were declared."""
        names = {str(atom) for atom in expr.free_symbols}
        return sorted(self.order.get(name, len(self.order)) for name in names), sp.default_sort_key(expr)

    def _sum(self, terms: Sequence[Any]) -> Expr:
        signed = [
            self._product(term) for term in sorted(terms, key=lambda t: (_is_constant(t), self._place(t)))
        ]
        lead = next((place for place, (negative, _) in enumerate(signed) if not negative), 0)
        signed.insert(0, signed.pop(lead))
        groups: list[Expr] = []
        for start in range(0, len(signed), _GROUP):
            (negative, first), *rest = signed[start : start + _GROUP]
            total = Apply("neg", (first,)) if negative else first
            for negative, term in rest:
                total = Apply("-" if negative else "+", (total, term))
            groups.append(total)
        return _nest("+", groups)

    def _product(self, expr: Any) -> tuple[bool, Expr]:
        """Whether a term is negative, and the term without its sign."""
        factors = [part for factor in sp.Mul.make_args(expr) for part in sp.Mul.make_args(factor)]
        if isinstance(expr, sp.MatMul):
            factors = [part for f in expr.args for part in ((f,) if _is_matrix(f) else sp.Mul.make_args(f))]
        number = sp.Mul(*(factor for factor in factors if factor.is_Rational))
        scalars = [f for f in factors if not f.is_Rational and not _is_matrix(f)]
        above: list[Expr] = [Number(Fraction(abs(number.p)))] if abs(number.p) != 1 else []
        below: list[Expr] = [Number(Fraction(number.q))] if number.q != 1 else []
        for factor in sorted(scalars, key=lambda f: (bool(f.free_symbols), _weight(f), self._place(f))):
            base, exponent = factor.args if isinstance(factor, sp.Pow) else (factor, sp.S.One)
            negative = exponent.is_Rational and exponent < 0
            (below if negative else above).append(self._power(base, -exponent if negative else exponent))
        matrices = [self.convert(factor) for factor in factors if _is_matrix(factor)]
        top = _nest("*", above + matrices or [ONE])
        return number.p < 0, Apply("/", (top, _nest("*", below))) if below else top

    def _power(self, base: Any, exponent: Any) -> Expr:
        if exponent == 1:
            return self.convert(base)
        if exponent == sp.S.Half:
            return Apply("sqrt", (self.convert(base),))
        return Apply("^", (self.convert(base), self.convert(exponent)))

    def _apply(self, op: str, *args: Any) -> Expr:
        return Apply(op, tuple(map(self.convert, args)))

    def _of_matrices(self, expr: Any) -> Expr | None:
        match expr:
            case sp.Indexed():
                return Apply("index", (Name(expr.base.name), *map(self.convert, expr.indices)))
            case MatrixElement():
                indices = (expr.i + 1,) if expr.parent.cols == 1 else (expr.i + 1, expr.j + 1)
                return (
                    self.convert(expr.parent)
                    if expr.parent.shape == (1, 1)
                    else self._apply("index", expr.parent, *indices)
                )
            case sp.Trace() | sp.Determinant():
                op = "trace" if isinstance(expr, sp.Trace) else "det"
                return self.convert(expr.arg) if expr.arg.shape == (1, 1) else self._apply(op, expr.arg)
            case sp.Transpose():
                inner = self.convert(expr.arg)
                return inner.args[0] if isinstance(inner, Apply) and inner.op == "T" else Apply("T", (inner,))
            case sp.MatPow():
                return (
                    self._apply("inv", expr.base) if expr.exp == -1 else self._apply("^", expr.base, expr.exp)
                )
            case sp.Identity():
                return self._apply("I", expr.rows)
            case sp.DiagMatrix():
                return self._apply("diag", expr.args[0])
            case sp.OneMatrix() | sp.ZeroMatrix():
                ones = self._apply("ones", expr.rows)
                if expr.cols != 1:
                    ones = Apply("*", (ones, Apply("T", (self._apply("ones", expr.cols),))))
                return ones if isinstance(expr, sp.OneMatrix) else Apply("*", (ZERO, ones))
            case sp.MatrixSlice() if expr.shape == (expr.parent.rows, 1):
                if isinstance(expr.parent, sp.Identity):
                    return self._apply("unit", expr.colslice[1], expr.rows)
                return self._apply("column", expr.parent, expr.colslice[1])
            case sp.MatrixSlice() if expr.shape == (1, expr.parent.cols):
                return Apply("T", (self._apply("row", expr.parent, expr.rowslice[1]),))
            case sp.FunctionMatrix() if expr.cols == 1:
                index = expr.lamda.variables[0]
                name = self.dummies.get(index, index.name)
                return Bind(
                    "Vector", name, self.convert(expr.lamda(index - 1, 0)), (ONE, self.convert(expr.rows))
                )
        return None

    def _bind(self, op: str, variable: Any, body: Expr, *args: Any) -> Expr:
        return Bind(op, self.dummies.get(variable, variable.name), body, tuple(map(self.convert, args)))

    def _binder(self, expr: Any) -> Expr | None:
        match expr:
            case sp.Sum() | sp.Product() | sp.Integral() if all(len(limit) == 3 for limit in expr.limits):
                body = self.convert(expr.function)
                for variable, *ends in expr.limits:
                    body = self._bind(type(expr).__name__, variable, body, *ends)
                return body
            case sp.Limit():
                body, variable, point, direction = expr.args
                op = next(op for op, signs in _DIRECTIONS.items() if signs == str(direction))
                return self._bind("Limit" if point.is_infinite else op, variable, self.convert(body), point)
            case sp.Subs() if len(expr.variables) == 1:
                return self._bind("at", expr.variables[0], self.convert(expr.expr), *expr.point)
            case sp.Derivative():
                return _nest("diff", [self.convert(part) for part in (expr.expr, *expr.variables)])
            case AppliedUndef() if expr.name in _OPAQUE:
                function, *args = expr.args
                return self._bind(expr.name, function.variables[0], self.convert(function.expr), *args)
        return None

    def _function(self, expr: Any) -> Expr | None:
        match expr:
            case sp.Piecewise():
                return self._apply("Piecewise", *(part for case in expr.args for part in case.args))
            case sp.polygamma() if expr.args[0] == 0:
                return self._apply("digamma", expr.args[1])
            case sp.loggamma():
                return Apply("log", (self._apply("Gamma", *expr.args),))
            case sp.erfc():
                return Apply("-", (ONE, self._apply("erf", *expr.args)))
            case sp.Max() | sp.Min() | sp.And() | sp.Or():
                return _nest(_OPS[type(expr)], [self.convert(part) for part in expr.args])
        return self._apply(_OPS[type(expr)], *expr.args) if type(expr) in _OPS else None


def _is_constant(term: Any) -> bool:
    """A number or a multiple of the identity, which comes last in a sum."""
    return not term.free_symbols or any(isinstance(part, sp.Identity) for part in (term, *term.args))


def _weight(factor: Any) -> int:
    """In a product, names come first, then brackets, then functions, then sums and integrals."""
    base = factor.base if isinstance(factor, sp.Pow) else factor
    if isinstance(base, sp.Sum | sp.Product | sp.Integral | sp.Limit | sp.Derivative):
        return 3
    return 0 if base.is_Atom else 1 if base.is_Add else 2


def _nest(op: str, parts: Sequence[Expr]) -> Expr:
    return reduce(lambda left, right: Apply(op, (left, right)), parts)
