"""A normal form as a tree again, to show a reader what the kernel could not settle."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import reduce

from derivations.kernel.algebra import ONE, Atom, Scalar
from derivations.kernel.matrices import SCALAR, Matrix, Word
from derivations.notation.tree import Apply, Bind, Expr, Name, Number

MOST_TERMS = 40  # more would tell a reader nothing
_FUNCTIONS = {"root": "sqrt", "gamma": "Gamma", "power": "^"}
_BINDERS = {"sum": "Sum", "product": "Product", "vector": "Vector"}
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
        letters = _word(word) if word else Apply("I", (_atom(value.shape[0]),))
        terms.append((negative, _product([_scalar(-c if negative else c), letters])))
    return _sum(terms)


def _word(word: Word) -> Expr:
    return _product(map(_atom, word))


def _exponential(exponent: Scalar) -> Expr:
    """exp(k log x) is how the kernel keeps x^k."""
    powers = []
    for logarithm in (atom for atom in exponent.atoms if atom.kind == "log"):
        if k := exponent.coefficient(logarithm):
            base, exponent = _scalar(logarithm.args[0]), exponent - k * logarithm
            powers.append(Apply("sqrt", (base,)) if k == ONE / 2 else Apply("^", (base, _scalar(k))))
    return _product([*powers, Apply("exp", (_scalar(exponent),)) if exponent else _ONE])


def _atom(atom: Atom) -> Expr:
    kind, args = atom.kind, atom.args
    if kind in ("variable", "letter"):
        name = args[0]
        return Name(name if name[0] not in "#@" else ("i" if args[1] == "integer" else "t") + name[1:])
    if kind == "size":
        return _scalar(args[0])
    if kind == "dot":
        for word in (args, args[::-1]):
            ends = [letter.args[0] if letter.kind == "T" else letter for letter in word]
            if len(word) == 2 and ends[0].kind == "unit":
                return Apply("index", (_atom(ends[1]), _scalar(ends[0].args[0])))
        return _word(args)
    if kind == "exp":
        return _exponential(args[0])
    if kind == "trace":
        return Apply("trace", (_word(args),))
    parts = tuple(_atom(arg) if isinstance(arg, Atom) else _matrix(Matrix.of(arg)) for arg in args)
    if kind in _BINDERS:
        assert isinstance(parts[0], Name)
        return Bind(
            _BINDERS[kind], parts[0].name, parts[1], parts[2:] if len(parts) == 4 else (_ONE, parts[2])
        )
    if kind in ("above", "zero"):
        condition = Apply(">" if kind == "above" else "=", (parts[0], _ZERO))
        return Apply("Piecewise", (_ONE, condition, _ZERO, Apply("True")))
    return (
        Apply("^", (_scalar(-ONE), *parts)) if kind == "parity" else Apply(_FUNCTIONS.get(kind, kind), parts)
    )
