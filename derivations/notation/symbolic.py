"""Trees as SymPy expressions, for users to compute with. SymPy is never trusted with a proof.

A vector or matrix is a `MatrixSymbol`, and an entry of one an `Indexed`, counted from 1; SymPy does not
know that the two are related. An entry of a sum or a multiple is that of the entries. One of a product or
an inverse is SymPy's `MatrixElement`, which counts from 0. A 1×1 product is a scalar, and so is wrapped in
`Trace`.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import sympy as sp
from sympy.matrices.expressions.matexpr import MatrixElement

from derivations.notation.chance import INDEPENDENCES, OVER_ALL_VALUES, parts_of
from derivations.notation.document import Kind, Scope
from derivations.notation.errors import NotationError, ShapeMismatch, Unsupported, shortened
from derivations.notation.meaning import meaning_of
from derivations.notation.meaning.laws import Law
from derivations.notation.operators import FUNCTIONS
from derivations.notation.shapes import SCALAR, Shapes
from derivations.notation.text import text
from derivations.notation.tree import ONE, Apply, Bind, Expr, Name, Number, substitute, walk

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
_ENDS = {
    **dict.fromkeys(("real", "integer"), (-sp.oo, sp.oo)),
    **dict.fromkeys(("positive", "nonnegative", "count"), (0, sp.oo)),
    **dict.fromkeys(("probability", "binary"), (0, 1)),
    "size": (1, sp.oo),
}
_FUNCTIONS = {
    **{name: getattr(sp, function.sympy) for name, function in FUNCTIONS.items() if function.sympy},
    **{"=": sp.Eq, "!=": sp.Ne, "<": sp.Lt, "<=": sp.Le, ">": sp.Gt, ">=": sp.Ge, "and": sp.And, "or": sp.Or},
}
_CONSTANTS = {"pi": sp.pi, "oo": sp.oo, "True": sp.true}
_RANGED = {"Sum": sp.Sum, "Product": sp.Product, "Integral": sp.Integral}
_OF_UNKNOWN_LAWS = ("Mean", "Density", *INDEPENDENCES)
_DIRECTIONS = {"Limit": "+-", "LimitAbove": "+", "LimitBelow": "-"}


def to_sympy(expr: Expr, scope: Scope) -> sp.Basic:
    """An expression or a condition, with its abbreviations written out and nothing integrated or summed."""
    try:
        meant = meaning_of(expr, scope)
    except (ShapeMismatch, Unsupported) as error:
        raise NotationError(f"`{shortened(text(expr))}` cannot be given to SymPy: {error}") from None
    if any(isinstance(node, Apply | Bind) and node.op in _OF_UNKNOWN_LAWS for node in walk(meant)):
        raise NotationError(
            f"SymPy has no form for `{shortened(text(expr))}`, which speaks of an unknown distribution",
            suggestion="give each random name a law, with `~`",
        )
    return _Export(Shapes.of(scope), scope.kinds).convert(meant)


@dataclass(frozen=True)
class _Export:
    shapes: Shapes
    kinds: Mapping[str, Kind]

    def convert(self, expr: Expr) -> sp.Basic:
        match expr:
            case Number(value):
                return sp.Rational(value.numerator, value.denominator)
            case Name(name):
                shape = self.shapes.names.get(name, SCALAR)
                if shape.is_scalar:
                    return sp.Symbol(name, **self._assumptions(name))
                return sp.MatrixSymbol(name, self._size(shape.rows), self._size(shape.columns))
            case Bind("Draw", name, body, (law,)):
                return self._drawn(name, body, law)
            case Bind(op, name, body) if op in OVER_ALL_VALUES and not self.kinds[name].sizes:
                ranged = sp.Sum if op == "SumOver" else sp.Integral
                return ranged(
                    self.convert(body), (self.convert(Name(name)), *_ENDS[self.kinds[name].entries])
                )
            case Bind(op) if op in (*OVER_ALL_VALUES, "Quantile"):
                pass
            case Bind():
                try:
                    return self._binder(expr)
                except TypeError as error:
                    raise _inexpressible(expr) from error
            case Apply("index", (Name(name), *indices)) if not self.shapes.names.get(name, SCALAR).is_scalar:
                return self._indexed(name, *indices)
            case Apply("index", (Apply("member", (Name(name), place)), *indices)):
                return self._indexed(name, place, *indices)
            case Apply("index", (array, *indices)) if entry := self._entry(array, indices):
                return self.convert(entry)
            case Apply("call", (Name(name), *args)):
                return sp.Function(name, **self._assumptions(name))(*map(self.convert, args))
            case Apply("Block", rows):
                return _block([[self.convert(one) for one in parts_of(row)] for row in rows])
            case Apply("member" | "argmax" | "argmin" | "const"):
                pass
            case Apply(op, args):
                parts = [self.convert(argument) for argument in args]
                try:
                    result = _applied(op, parts)
                except (TypeError, ValueError, IndexError, NotImplementedError) as error:
                    raise _inexpressible(expr) from error
                return sp.Trace(result) if _is_matrix(result) and result.shape == (1, 1) else result
        raise _inexpressible(expr)

    def _indexed(self, name: str, *indices: Expr) -> sp.Basic:
        return sp.IndexedBase(name, **self._assumptions(name))[tuple(map(self.convert, indices))]

    def _entry(self, array: Expr, indices: Sequence[Expr]) -> Expr | None:
        """In terms of the entries of its parts, if the array is worked out entry by entry."""
        match array:
            case Apply("+" | "-" | "neg" | "*" | "/" as op, parts):
                scalars = [self.shapes.shape(part).is_scalar for part in parts]
                if op != "*" or any(scalars):
                    pairs = zip(parts, scalars, strict=True)
                    return Apply(
                        op, tuple(x if scalar else Apply("index", (x, *indices)) for x, scalar in pairs)
                    )
            case Bind("Sum"):
                entry = Apply("index", (array.body, *(Name(f"#{k}") for k in range(len(indices)))))
                return substitute(replace(array, body=entry), {f"#{k}": one for k, one in enumerate(indices)})
            case Apply("row", (matrix, row)) if len(indices) == 1:
                return Apply("index", (matrix, row, *indices))
            case Apply("column", (matrix, column)) if len(indices) == 1:
                return Apply("index", (matrix, *indices, column))
            case Apply("ones"):
                return ONE
            case Bind("Vector", variable, body):
                return substitute(body, {variable: indices[0]})
        return None

    def _assumptions(self, name: str) -> dict[str, bool]:
        return _ASSUMPTIONS[self.kinds.get(name, Kind()).entries]

    def _size(self, size: Expr) -> sp.Basic:
        return _Export(Shapes({}, {}, frozenset()), self.kinds).convert(size)

    def _drawn(self, name: str, body: Expr, drawn_from: Expr) -> sp.Basic:
        """A mean, as the integral or the sum against the density. SymPy has none over a vector."""
        law = None if isinstance(drawn_from, Bind) else Law.of(drawn_from, self.shapes)
        if not law or law.kind.sizes:
            raise NotationError(f"SymPy has no form for a mean over the vector `{name}`")
        inner = _Export(self.shapes.binding(name, SCALAR, law.kind.is_whole), {**self.kinds, name: law.kind})
        term = inner.convert(Apply("*", (law.density(Name(name)), body)))
        if _is_matrix(term):
            raise _inexpressible(body)
        ranged = sp.Sum if law.kind.is_whole else sp.Integral
        return ranged(term, (inner.convert(Name(name)), *map(self.convert, law.ends)))

    def _binder(self, binder: Bind) -> sp.Basic:
        op, name = binder.op, binder.variable
        if op == "at" and not any(
            isinstance(node, Apply) and node.op == "diff" for node in walk(binder.body)
        ):
            return self.convert(substitute(binder.body, {name: binder.args[0]}))
        args = [self.convert(argument) for argument in binder.args]
        try:
            shapes = self.shapes.inside(binder)
        except (ShapeMismatch, Unsupported):
            shapes = self.shapes.binding(name, SCALAR)
        inner = _Export(shapes, {**self.kinds, name: Kind(entries=_entries(op, args))})
        variable, body = inner.convert(Name(name)), inner.convert(binder.body)

        def bound(entry: sp.Basic) -> sp.Basic:
            if op in _RANGED:
                return _RANGED[op](entry, (variable, *args))
            if op in _DIRECTIONS:
                return sp.Limit(entry, variable, args[0], "+" if args[0].is_infinite else _DIRECTIONS[op])
            if op == "at":
                return sp.Subs(entry, variable, args[0])
            # SymPy has nothing like the others, so each stands as an unknown function of a `Lambda`.
            return sp.Function(op)(sp.Lambda(variable, entry), *args)

        row, column = sp.Dummy("r", integer=True), sp.Dummy("c", integer=True)
        if op == "Vector":
            entries = sp.Lambda((row, column), body.subs(variable, row + 1))
            return entries(0, 0) if args[1] == 1 else sp.FunctionMatrix(args[1], 1, entries)
        if _is_matrix(body):
            return sp.FunctionMatrix(*body.shape, sp.Lambda((row, column), bound(body[row, column])))
        return bound(body)


def _entries(op: str, args: Sequence[sp.Basic]) -> str:
    """What the range of a bound variable says about it."""
    if op in ("Sum", "Product", "Vector"):
        return "size" if args[0].is_positive else "count" if args[0].is_nonnegative else "integer"
    inside = op == "Integral" and all(end.is_extended_nonnegative for end in args)
    return "positive" if inside or op == "IntegralSimplex" else "real"


def _is_matrix(value: sp.Basic) -> bool:
    return isinstance(value, sp.MatrixExpr)


def _block(rows: Sequence[Sequence[sp.Basic]]) -> sp.Basic:
    if not any(_is_matrix(one) for row in rows for one in row):
        return sp.ImmutableMatrix(rows)
    return sp.BlockMatrix(
        [[one if _is_matrix(one) else sp.ImmutableMatrix([one]) for one in row] for row in rows]
    )


def _applied(op: str, parts: Sequence[sp.Basic]) -> sp.Basic:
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


def _of_matrix(op: str, matrix: sp.MatrixExpr, indices: Sequence[sp.Basic]) -> sp.Basic:
    if op == "index":
        return MatrixElement(matrix, indices[0], indices[1] if indices[1:] else 0)
    if op == "row":
        return sp.Transpose(sp.MatrixSlice(matrix, (indices[0], indices[0] + 1), (0, matrix.cols)))
    if op == "column":
        return sp.MatrixSlice(matrix, (0, matrix.rows), (indices[0], indices[0] + 1))
    return matrix.T if op == "T" else _FUNCTIONS[op](matrix)


def _inexpressible(expr: Expr) -> NotationError:
    return NotationError(f"SymPy has no reliable form for `{shortened(text(expr))}`")
