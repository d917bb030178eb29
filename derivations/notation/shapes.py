"""The shape of every expression. The kernel trusts this, so whatever is not listed is refused.

It is refused as a `ShapeMismatch` where the mathematics is wrong, and as `Unsupported` where some common
convention gives it a value. A 1×1 matrix is a scalar. Two sizes fit when they are the same polynomial, after
the assumptions of the form `n = d`. Whether a size is at least 1, or an index in range, depends on values
and is not decided here.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from derivations.notation.conventions import excuse
from derivations.notation.document import Claim, Kind, Scope
from derivations.notation.errors import ShapeMismatch, Unsupported, shortened
from derivations.notation.operators import FUNCTIONS, MATRIX_MAKERS, SIZE, SQUARE, Function
from derivations.notation.sizes import canonical_size, whole_names
from derivations.notation.text import text
from derivations.notation.tree import (
    COMPARISONS,
    ONE,
    ZERO,
    Apply,
    Bind,
    Expr,
    Name,
    Number,
    free_names,
    rational,
    walk,
)

__all__ = ["ONE", "SCALAR", "ZERO", "Shape", "ShapeMismatch", "Shapes", "check_shapes", "shape_of"]

_BY_ENTRY = "for each entry of a column, write Vector(..., (i, 1, n))"


@dataclass(frozen=True)
class Shape:
    """Rows and columns, as canonical trees: equal sizes compare equal."""

    rows: Expr
    columns: Expr

    @property
    def is_scalar(self) -> bool:
        return self.rows == self.columns == ONE

    @property
    def is_vector(self) -> bool:
        return self.columns == ONE != self.rows

    @property
    def is_flat(self) -> bool:
        """Whether it is a column, a row or a scalar."""
        return ONE in (self.rows, self.columns)

    @property
    def is_square(self) -> bool:
        return self.rows == self.columns

    def __str__(self) -> str:
        sizes = (f"({text(s)})" if isinstance(s, Apply) else text(s) for s in (self.rows, self.columns))
        return "a scalar" if self.is_scalar else "×".join(sizes)


SCALAR = Shape(ONE, ONE)


def shape_of(expr: Expr, scope: Scope) -> Shape:
    return Shapes.of(scope).shape(scope.expand(expr))


def check_shapes(claim: Claim) -> Shape:
    """Check the assumptions and both sides of a claim, and return the shape of the sides."""
    scope = claim.scope
    shapes = Shapes.of(scope)
    suspects: Sequence[Expr] = ()
    try:
        for given in map(scope.expand, scope.givens):
            suspects = [given]
            shapes.condition(given, entrywise=True)
        suspects = [scope.expand(claim.left), scope.expand(claim.right)]
        try:
            return shapes.related(claim.relation, *suspects)
        except Unsupported:
            # Any norm is a scalar, so shapes can be wrong whichever norm was meant.
            replace(shapes, any_norm=True).related(claim.relation, *suspects)
            raise
    except ShapeMismatch as mismatch:
        if lack := excuse(suspects, scope):
            raise Unsupported(f"{mismatch}; {lack}") from None
        raise


@dataclass(frozen=True)
class Shapes:
    """The shapes of the names at one place in an expression that has no abbreviations."""

    names: Mapping[str, Shape]
    wholes: Mapping[str, Expr]
    scalars: frozenset[str]  # declared as scalars, and so without entries
    depth: int = 0
    any_norm: bool = False  # whether to pass over a norm that `Scope.unfold` cannot write out
    _found: dict[Expr, Shape] = field(default_factory=dict, init=False, compare=False, repr=False)

    @staticmethod
    @lru_cache(maxsize=32)
    def of(scope: Scope) -> Shapes:
        wholes = whole_names(scope)
        names = {name: _declared(kind, wholes) for name, kind in scope.kinds.items()}
        return Shapes(names, wholes, frozenset(name for name, kind in scope.kinds.items() if not kind.sizes))

    def binding(self, name: str, shape: Shape, whole: bool = False) -> Shapes:
        wholes = {other: size for other, size in self.wholes.items() if other != name}
        if whole:
            # The primes keep it apart from a size of the same name outside the binder.
            wholes[name] = Name(name + "′" * (self.depth + 1))
        names, scalars = {**self.names, name: shape}, self.scalars - {name}
        return replace(self, names=names, wholes=wholes, scalars=scalars, depth=self.depth + 1)

    def without(self, unknown: Iterable[str]) -> Shapes:
        """The same, where these names stand for something whose shape is not known."""
        hidden = set(unknown)
        names = {name: shape for name, shape in self.names.items() if name not in hidden}
        wholes = {name: size for name, size in self.wholes.items() if name not in hidden}
        return replace(self, names=names, wholes=wholes)

    def inside(self, binder: Bind) -> Shapes:
        """The shapes in the body of a binder."""
        op, name, args = binder.op, binder.variable, binder.args
        if op in ("IntegralSpace", "IntegralSimplex"):
            return self.binding(name, Shape(self.size(args[0]), ONE))
        if op == "at":
            whole = canonical_size(args[0], self.wholes)
            inner = self.binding(name, self.shape(args[0]))
            return replace(inner, wholes={**inner.wholes, name: whole}) if whole else inner
        if op == "Expect":
            return self.binding(name, self._random(*args))
        counting = op in ("Sum", "Product", "Vector")
        if not all(self.shape(end).is_scalar for end in args):
            if counting:
                raise self._mismatch("a bound must be a scalar", *args)
            raise self._lack("only a scalar can be a bound or the point of a limit", *args)
        return self.binding(name, SCALAR, whole=counting)

    def size(self, expr: Expr) -> Expr:
        value, shown = rational(expr), shortened(text(expr))
        if value is not None and (value < 1 or value.denominator != 1):
            raise ShapeMismatch(f"`{shown}` is not a size")
        size = canonical_size(expr, self.wholes)
        if size is None:
            raise Unsupported(f"`{shown}` is not supported as a size, which is a polynomial in whole numbers")
        if size == ZERO or (isinstance(size, Apply) and not free_names(size)):
            raise ShapeMismatch(f"`{shown}` is not a size")
        return size

    def shape(self, expr: Expr) -> Shape:
        if expr not in self._found:
            self._found[expr] = self._shape(expr)
        return self._found[expr]

    def condition(self, expr: Expr, entrywise: bool = False) -> None:
        """With `entrywise`, as in an assumption, a vector may be compared with a scalar on its right."""
        match expr:
            case Apply("True"):
                pass
            case Apply("and" | "or", args):
                for part in args:
                    self.condition(part, entrywise)
            case Apply("invertible", (matrix,)):
                if not self.shape(matrix).is_square:
                    raise self._mismatch("only a square matrix can be invertible", matrix)
            case Apply("diagonal", (matrix,)):
                if not self.shape(matrix).is_square:
                    raise self._lack("diagonal is supported for square matrices only", matrix)
            case Apply(op, (left, right)) if op in COMPARISONS:
                first, second = self.shape(left), self.shape(right)
                if op in ("=", "!=") and first.is_scalar != second.is_scalar and ZERO not in (left, right):
                    raise self._lack(f"{op} for each entry is not supported", left, right)
                if not (entrywise and op not in ("=", "!=") and first.is_vector and second.is_scalar):
                    self.related(op, left, right)
            case _:
                raise ShapeMismatch(f"`{shortened(text(expr))}` is not a condition")

    def related(self, relation: str, left: Expr, right: Expr) -> Shape:
        first, second = self.shape(left), self.shape(right)
        if relation in ("=", "!=") and ZERO in (left, right):
            return second if left == ZERO else first
        ordered = relation not in ("=", "!=", "propto")
        if first != second and not (ordered and SCALAR in (first, second)):
            raise self._mismatch("the two sides differ in shape", left, right)
        if ordered and not (first.is_scalar and second.is_scalar):
            advice = "compare entries, such as x[i], or quadratic forms, such as v.T*A*v"
            raise self._lack(f"{relation} is supported for scalars only", left, right, advice=advice)
        return first

    def _shape(self, expr: Expr) -> Shape:
        match expr:
            case Number() | Apply("pi" | "oo"):
                return SCALAR
            case Name(name) if name in self.names:
                return self.names[name]
            case Bind():
                return self._bound(expr)
            case Apply("+" | "-" | "*" | "/" | "^" | "diff" as op, (left, right)):
                return self._binary(op, left, right)
            case Apply("neg", (operand,)):
                return self.shape(operand)
            case Apply("T", (operand,)):
                return Shape(self.shape(operand).columns, self.shape(operand).rows)
            case Apply("index", (whole, *indices)):
                return self._entry(whole, indices)
            case Apply(op, args) if op in FUNCTIONS:
                return self._applied(FUNCTIONS[op], args)
            case Apply("squared_norm", (operand,)):
                return self._norm(operand)
            case Apply("Piecewise", args):
                for condition in args[1::2]:
                    self.condition(condition)
                if len(set(map(self.shape, args[::2]))) > 1:
                    raise self._mismatch("the cases differ in shape", *args[::2])
                return self.shape(args[0])
        raise ShapeMismatch(f"`{shortened(text(expr))}` has no value here")

    def _norm(self, operand: Expr) -> Shape:
        shape = self.shape(operand)
        if shape.columns == ONE or self.any_norm:
            return SCALAR
        if shape.is_flat:
            advice = "pass its transpose, which is as long"
            raise self._lack("a row is not supported in an abbreviation's norm", operand, advice=advice)
        advice = "Frobenius's is ||A||_F, or sqrt(trace(A.T*A)); the others are not supported"
        raise self._lack("a matrix has several norms", operand, advice=advice)

    def _applied(self, function: Function, args: Sequence[Expr]) -> Shape:
        sizes: dict[str, Expr] = {"1": ONE}
        for (parameter, pattern), argument in zip(function.parameters.items(), args, strict=True):
            if pattern == SIZE:
                sizes[pattern[1]] = self.size(argument)
                continue
            shape = self.shape(argument)
            if shape == Shape(*map(sizes.setdefault, pattern, (shape.rows, shape.columns))):
                continue
            wanted = "a square matrix" if pattern == SQUARE else "×".join(pattern).replace("1×1", "a scalar")
            if function.misfit or function.of_numbers:
                problem = f"{function.usage} is supported only where {parameter} is {wanted}"
                advice = function.misfit or (_BY_ENTRY if shape.is_flat else "")
                raise self._lack(problem, argument, advice=advice)
            raise self._mismatch(f"in {function.usage}, {parameter} must be {wanted}", argument)
        if function.name in ("row", "column"):
            self._require_entries(args[0])
        return Shape(*(sizes[letter] for letter in function.gives))

    def _binary(self, op: str, left: Expr, right: Expr) -> Shape:
        first, second = self.shape(left), self.shape(right)
        match op:
            case "+" | "-" if first == second:
                return first
            case "*" | "/" | "diff" if second.is_scalar:
                return first
            case "*" | "diff" if first.is_scalar:
                return second
            case "*" if first.columns == second.rows:
                return Shape(first.rows, second.columns)
            case "diff" if first.is_vector and second.is_vector:
                return Shape(first.rows, second.rows)
            case "^" if first.is_scalar and second.is_scalar:
                return SCALAR
            case "^" if first.is_square and canonical_size(right, self.wholes) is not None:
                return first
        raise self._misfit(op, left, right)

    def _misfit(self, op: str, left: Expr, right: Expr) -> Exception:
        first, second = self.shape(left), self.shape(right)
        match op:
            case "+" | "-" if SCALAR in (first, second) and first.is_flat and second.is_flat:
                advice = "for a scalar c in every entry, write c*ones(n)"
                return self._lack("a scalar does not spread over a vector", left, right, advice=advice)
            case "+" | "-" | "*":
                done = {"+": "added", "-": "subtracted", "*": "multiplied"}[op]
                return self._mismatch(f"these cannot be {done}", left, right)
            case "/" if first in (SCALAR, second) or (second.is_square and second.rows == first.columns):
                advice = f"for an inverse, multiply by inv(A) on the side that you mean; {_BY_ENTRY}"
                return self._lack("only division by a scalar is supported", left, right, advice=advice)
            case "/":
                return self._mismatch("only a scalar can divide", left, right)
            case "^" if not (first.is_flat or first.is_square):
                return self._mismatch("only a square matrix has powers", left)
            case "^":
                problem = "only powers of a scalar, and whole powers of a square matrix, are supported"
                return self._lack(problem, left, right)
        return self._lack("this derivative is not supported", left, right)

    def _entry(self, whole: Expr, indices: Sequence[Expr]) -> Shape:
        if not all(self.shape(index).is_scalar for index in indices):
            raise self._mismatch("an index must be a scalar", *indices)
        self._require_entries(whole)
        if len(indices) == 1 and self.shape(whole).columns != ONE:
            advice = "write X[i, j] for an entry, or row(X, i) for a row, as a column"
            raise self._lack("one index is supported for a column only", whole, advice=advice)
        return SCALAR

    def _require_entries(self, whole: Expr) -> None:
        sized = any(isinstance(node, Apply | Bind) and node.op in MATRIX_MAKERS for node in walk(whole))
        if self.shape(whole).is_scalar and not sized and free_names(whole) <= self.scalars:
            # People write a[b + c] for a product, and E[X] for an expectation.
            advice = "write * for a product; an operator such as E[X] is not supported"
            raise self._lack("only vectors and matrices have entries", whole, advice=advice)

    def _random(self, mean: Expr, variance: Expr) -> Shape:
        """The shape of a random variable with these moments."""
        shape, spread = self.shape(mean), self.shape(variance)
        if shape.columns == ONE and spread == Shape(shape.rows, shape.rows):
            return shape
        if shape.columns != ONE or spread in (SCALAR, shape):
            problem = "Expect supports two scalars, or a column and its covariance matrix"
            raise self._lack(problem, mean, variance)
        raise self._mismatch("the mean and the variance do not fit", mean, variance)

    def _bound(self, binder: Bind) -> Shape:
        inner = self.inside(binder)
        shape = inner.shape(binder.body)
        if binder.op in ("Product", "Vector") and not shape.is_scalar:
            raise inner._lack(f"{binder.op} is supported for scalars only", binder.body)
        if binder.variable + "′" * inner.depth in free_names(shape.rows) | free_names(shape.columns):
            raise inner._mismatch(f"the shape changes with {binder.variable}", binder.body)
        if binder.op != "Vector":
            return shape
        if binder.args[0] != ONE:
            raise Unsupported("the entries of a Vector are counted from 1")
        return Shape(self.size(binder.args[1]), ONE)

    def _mismatch(self, problem: str, *parts: Expr) -> ShapeMismatch:
        return ShapeMismatch(self._described(problem, parts))

    def _lack(self, problem: str, *parts: Expr, advice: str = "") -> Unsupported:
        return Unsupported(self._described(problem, parts) + (f"; {advice}" if advice else ""))

    def _described(self, problem: str, parts: Sequence[Expr]) -> str:
        shapes = " and ".join(f"`{shortened(text(part))}` is {self.shape(part)}" for part in parts)
        return f"{problem}: {shapes}"


def _declared(kind: Kind, wholes: Mapping[str, Expr]) -> Shape:
    if not kind.sizes:
        return SCALAR
    sizes = [canonical_size(size, wholes) or size for size in kind.sizes]
    return Shape(sizes[0], ONE if kind.form in ("vector", "simplex") else sizes[-1])
