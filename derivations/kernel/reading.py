"""From a tree to its normal form. Reading a tree also proves that it is defined."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import reduce

from derivations.kernel import functions, integrals, inverses, words
from derivations.kernel.algebra import ONE, ZERO, Atom, Scalar, Unproved, exp, is_integer
from derivations.kernel.context import (
    NEGATIVE,
    NIL,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    Context,
)
from derivations.kernel.functions import HALF, absolute, indicator
from derivations.kernel.limits import derivative, limit, two_sided
from derivations.kernel.matrices import SCALAR, SINGLE, Matrix
from derivations.kernel.sums import product, summation
from derivations.notation.document import Scope
from derivations.notation.shapes import ShapeMismatch, Shapes
from derivations.notation.tree import Apply, Bind, Expr, Name, Number

RELATIONS = {"=": NIL, "!=": NONZERO, "<": NEGATIVE, "<=": NONPOSITIVE, ">": POSITIVE, ">=": NONNEGATIVE}
INFINITE: dict[Expr, int] = {Apply("oo"): 1, Apply("neg", (Apply("oo"),)): -1}

_OF_NUMBERS: dict[str, Callable[..., Scalar]] = {
    "pi": lambda ctx: functions.PI,
    "exp": lambda ctx, x: exp(x),
    "log": functions.log,
    "sqrt": functions.root,
    "abs": absolute,
    "sign": lambda ctx, x: indicator(ctx, x, POSITIVE) - indicator(ctx, x, NEGATIVE),
    "max": lambda ctx, x, y: (x + y + absolute(ctx, x - y)) * HALF,
    "min": lambda ctx, x, y: (x + y - absolute(ctx, x - y)) * HALF,
    "Gamma": functions.gamma,
    "factorial": lambda ctx, x: functions.gamma(ctx, x + 1),
    "Beta": functions.beta,
    "binomial": functions.binomial,
    "digamma": functions.digamma,
    "erf": functions.erf,
    "True": lambda ctx: ONE,
    "and": lambda ctx, x, y: x * y,
    "or": lambda ctx, x, y: x + y - x * y,
}
_OF_MATRICES: dict[str, Callable[..., Matrix | Scalar]] = {
    "+": lambda ctx, a, b: a + b,
    "-": lambda ctx, a, b: a - b,
    "neg": lambda ctx, a: a * -1,
    "*": words.multiply,
    "/": lambda ctx, a, b: a * ctx.reciprocal(b.scalar),
    "T": words.transpose,
    "inv": inverses.inverse,
    "det": inverses.determinant,
    "trace": words.trace,
    "diag": words.diagonal,
    "index": lambda ctx, a, *at: (
        words.entry(ctx, a, *(i.scalar for i in at)) if len(at) == 2 or a.shape[1] == SINGLE else a.scalar
    ),
    "row": lambda ctx, a, i: words.multiply(ctx, a.flipped, words.unit(ctx, i.scalar, a.shape[0])),
    "column": lambda ctx, a, j: words.multiply(ctx, a, words.unit(ctx, j.scalar, a.shape[1])),
}


@dataclass(frozen=True)
class Reader:
    """`names` gives each name's value. `lemma` may put an equal value for that of any subexpression."""

    ctx: Context
    names: Mapping[str, Matrix]
    scope: Scope
    lemma: Callable[[Reader, Matrix], Matrix] = lambda reader, value: value
    around: tuple[Bind, ...] = ()  # the binders that the reader stands in, outermost first

    def value(self, expr: Expr) -> Matrix:
        return self.lemma(self, Matrix.of(self._value(expr)))

    def scalar(self, expr: Expr) -> Scalar:
        return self.value(expr).scalar

    def size(self, expr: Expr) -> Atom:
        """A number of rows or columns, in terms of declared names, whatever equations hold of them."""
        bare = Context(self.ctx.advisor)
        bare.variables = {v for v in self.ctx.variables if v.args[0][0] not in "#@"}
        length = Reader(bare, self.names, self.scope, around=self.around).scalar(expr)
        if not is_integer(length):
            raise Unproved("a size must be a whole number")
        self.ctx.require(self.ctx.rebuild(length) - 1, NONNEGATIVE, "a size must be at least 1")
        return Atom("size", length)

    def _value(self, expr: Expr) -> Matrix | Scalar:
        ctx = self.ctx
        match expr:
            case Number(value):
                return Scalar.of(value.numerator if value.denominator == 1 else value)
            case Name(name) if name in self.names:
                return ctx.rebuild(self.names[name])
            case Bind(op):  # an empty range gives 0, whatever the shape of the body
                found = Matrix.of(self._bound(expr))
                return self._as_written(expr, found) if op in ("Sum", "Integral") and not found else found
            case Apply("I", (size,)):
                return Matrix.identity(self.size(size))
            case Apply("ones", (size,)):
                return words.ones(ctx, self.size(size))
            case Apply("unit", (index, size)):
                return words.unit(ctx, self.scalar(index), self.size(size))
            case Apply("Piecewise", parts):
                return self._piecewise(parts)
            case Apply("diff", (body, Name(name) as variable)):

                def f(at: Context, x: Matrix) -> Matrix:  # a Jacobian of one row is not a gradient
                    y = self._with(at, name, x).value(body)
                    return y if x.shape == SCALAR else self._as_written(body, y)

                return derivative(ctx, f, self.value(variable))
            case Apply("^", (base, exponent)):
                return self._power(self.value(base), self.scalar(exponent))
            case Apply(op, (left, right)) if op in RELATIONS:
                return indicator(ctx, self.scalar(left) - self.scalar(right), RELATIONS[op])
            case Apply(op, args) if op in _OF_NUMBERS:
                numbers = [self.scalar(arg) for arg in args]
                ctx.seen.append((op, *numbers))
                return _OF_NUMBERS[op](ctx, *numbers)
            case Apply(op, args) if op in _OF_MATRICES:
                matrices = [self.value(arg) for arg in args]
                result = _OF_MATRICES[op](ctx, *matrices)
                ctx.seen.extend([(op, *matrices, result)] if op == "*" else [])
                return result
        raise Unproved("the kernel has no rule for part of this line")

    def _as_written(self, expr: Expr, value: Matrix) -> Matrix:
        """The value, which must be a number just where the notation takes the expression for one."""
        with suppress(ShapeMismatch):
            shape = reduce(Shapes.inside, self.around, Shapes.of(self.scope)).shape(expr)
            if shape.is_scalar == (value.shape == SCALAR):
                return value
        raise Unproved("the kernel cannot tell whether this is a number or a matrix")

    def _with(self, ctx: Context, name: str, value: Matrix | Scalar) -> Reader:
        return replace(self, ctx=ctx, names={**self.names, name: Matrix.of(value)})

    def _power(self, base: Matrix, exponent: Scalar) -> Matrix | Scalar:
        if base.shape == SCALAR:
            self.ctx.seen.append(("^", base.scalar, exponent))
            return functions.power(self.ctx, base.scalar, exponent)
        k = exponent.number
        if k is None or k.denominator != 1 or abs(k) > 64:
            raise Unproved("the kernel knows only small whole powers of a matrix")
        factor = base if k >= 0 else inverses.inverse(self.ctx, base)
        return words.multiply(self.ctx, Matrix.identity(base.size), *[factor] * abs(int(k)))

    def _piecewise(self, parts: tuple[Expr, ...]) -> Matrix:
        """Each branch times the indicator that it is the first whose condition holds. One must."""
        left, weight, branches = ONE, ONE, []
        try:
            for branch, condition in zip(parts[::2], parts[1::2], strict=True):
                weight = left * self.scalar(condition) if left else ZERO
                branches += [self.value(branch) * weight] if weight else []
                left = weight = left - weight
        except Unproved as failure:  # perhaps only where another branch applies
            failure.question = weight.atoms[0].args[0] if weight.atoms else failure.question
            raise
        self.ctx.require(left, NIL, "no branch of Piecewise may apply")
        return sum(branches[1:], start=branches[0])

    def _bound(self, expr: Bind) -> Matrix | Scalar:
        ctx, args, inside = self.ctx, expr.args, replace(self, around=(*self.around, expr))

        def body(at: Context, x: Matrix | Scalar) -> Matrix:
            return inside._with(at, expr.variable, x).value(expr.body)

        def end(k: int) -> Scalar | None:
            return None if INFINITE.get(args[k]) == (-1, 1)[k] else self.scalar(args[k])

        match expr.op:
            case "Sum":
                lower, upper = self.scalar(args[0]), end(1)

                def term(at: Context, i: Scalar) -> Matrix:
                    ctx.seen.append(("Sum", lower, upper, i, value := body(at, i)))
                    return value

                return summation(ctx, term, lower, upper)
            case "Product":
                return product(ctx, body, self.scalar(args[0]), self.scalar(args[1]))
            case "Vector" if self.scalar(args[0]) == ONE:
                return words.vector(ctx, body, self.size(args[1]))
            case "Integral":
                return integrals.integral(ctx, body, end(0), end(1))
            case "IntegralSpace":
                return integrals.space_integral(ctx, body, self.size(args[0]))
            case "IntegralSimplex":
                return integrals.simplex_integral(ctx, body, self.size(args[0]))
            case "Expect":
                return integrals.expectation(ctx, body, self.value(args[0]), self.value(args[1]))
            case "at":
                return body(ctx, self.value(args[0]))
            case "Limit" | "LimitAbove" | "LimitBelow" if args[0] in INFINITE:
                return limit(ctx, body, None, -INFINITE[args[0]])
            case "Limit":
                return two_sided(ctx, body, self.scalar(args[0]))
            case "LimitAbove":
                return limit(ctx, body, self.scalar(args[0]), 1)
            case "LimitBelow":
                return limit(ctx, body, self.scalar(args[0]), -1)
        raise Unproved(f"the kernel cannot work out this {expr.op}")
