"""A normal form as a tree again, to show a reader what the kernel could not settle."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import reduce

from derivations.kernel.algebra import ONE, Atom, Exp, Function, Log, Scalar
from derivations.kernel.atoms import Above, Indicator, Parity, Pi, Power, Product, Sum, Symbol
from derivations.kernel.matrices import (
    SCALAR,
    Determinant,
    Diagonal,
    Dot,
    Inverse,
    Matrix,
    Ones,
    Trace,
    Transposed,
    Unit,
    Vector,
    Word,
)
from derivations.kernel.rules import NAMES
from derivations.notation.tree import Apply, Bind, Expr, Name, Number
from derivations.search.knowledge import on_top

MOST_TERMS = 40  # more would tell a reader nothing
_ZERO, _ONE = Number(Fraction(0)), Number(Fraction(1))


def as_tree(value: Scalar | Matrix) -> Expr | None:
    """None if the value is too long to read."""
    terms = sum(len(c.terms) for c in Matrix.of(value).terms.values())
    return _matrix(Matrix.of(value)) if terms <= MOST_TERMS and len(value.inside) <= 3 * MOST_TERMS else None


def _product(parts: Iterable[Expr]) -> Expr:
    return reduce(lambda a, b: Apply("*", (a, b)), [part for part in parts if part != _ONE] or [_ONE])


def _sum(parts: list[tuple[bool, Expr]]) -> Expr:
    """Of (is negative, size) pairs, the positive ones first."""
    (negative, result), *rest = sorted(parts, key=lambda part: part[0]) or [(False, _ZERO)]
    result = Apply("neg", (result,)) if negative else result
    for negative, part in rest:
        result = Apply("-" if negative else "+", (result, part))
    return result


def _over(powers: list[tuple[Expr, int]]) -> Expr:
    top, bottom = (
        _product(
            x if abs(k) == 1 else Apply("^", (x, Number(Fraction(abs(k))))) for x, k in powers if k * side > 0
        )
        for side in (1, -1)
    )
    return top if bottom == _ONE else Apply("/", (top, bottom))


def _scalar(value: Scalar) -> Expr:
    terms = []
    for monomial, c in value.terms.items():
        numbers: list[tuple[Expr, int]] = [
            (Number(Fraction(abs(c.numerator))), 1),
            (Number(Fraction(c.denominator)), -1),
        ]
        terms.append((c < 0, _over(numbers + [(_atom(atom), k) for atom, k in monomial])))
    return _over([(_sum(terms), 1), *((_scalar(f), -k) for f, k in value.divisors.items())])


def _matrix(value: Matrix) -> Expr:
    if value.shape == SCALAR:
        return _scalar(value.scalar)
    terms = []
    for word, c in value.terms.items():
        negative = c.primitive[0] < 0
        letters = _word(word) if word else Apply("I", (_scalar(value.size.length),))
        terms.append((negative, _product([_scalar(-c if negative else c), letters])))
    return _sum(terms)


def _word(word: Word) -> Expr:
    return _product(map(_atom, word))


def _exponential(exponent: Scalar) -> Expr:
    """exp(k log x) is how the kernel keeps x^k."""
    powers = []
    for logarithm in on_top(exponent, Log):
        if k := exponent.coefficient(logarithm):
            base, exponent = _scalar(logarithm.argument), exponent - k * logarithm
            powers.append(Apply("sqrt", (base,)) if k == ONE / 2 else Apply("^", (base, _scalar(k))))
    return _product([*powers, Apply("exp", (_scalar(exponent),)) if exponent else _ONE])


def _name(symbol: Symbol) -> str:
    return ("i" if symbol.whole else "t") + symbol.name[1:] if symbol.is_bound else symbol.name


def _atom(atom: Atom) -> Expr:
    match atom:
        case Symbol():
            return Name(_name(atom))
        case Pi():
            return Apply("pi")
        case Exp(x):
            return _exponential(x)
        case Parity(k):
            return Apply("^", (_scalar(-ONE), _scalar(k)))
        case Indicator(x):
            condition = Apply(">" if isinstance(atom, Above) else "=", (_scalar(x), _ZERO))
            return Apply("Piecewise", (_ONE, condition, _ZERO, Apply("True")))
        case Function(x):
            return Apply(NAMES[type(atom)], (_scalar(x),))
        case Power(base, exponent):
            return Apply("^", (_scalar(base), _scalar(exponent)))
        case Sum(index, body, lower, upper) | Product(index, body, lower, upper):
            return Bind(type(atom).__name__, _name(index), _scalar(body), (_scalar(lower), _scalar(upper)))
        case Vector(index, body, size):
            return Bind("Vector", _name(index), _scalar(body), (_ONE, _scalar(size.length)))
        case Dot((Transposed(Unit(index)), column)) | Dot((Transposed(column), Unit(index))):
            return Apply("index", (_atom(column), _scalar(index)))
        case Dot(word):
            return _word(word)
        case Trace(word):
            return Apply("trace", (_word(word),))
        case Determinant(matrix):
            return Apply("det", (_matrix(matrix),))
        case Inverse(matrix):
            return Apply("inv", (_matrix(matrix),))
        case Diagonal(column):
            return Apply("diag", (_matrix(column),))
        case Transposed(letter):
            return Apply("T", (_atom(letter),))
        case Unit(index, size):
            return Apply("unit", (_scalar(index), _scalar(size.length)))
        case Ones(size):
            return Apply("ones", (_scalar(size.length),))
    raise TypeError(atom)
