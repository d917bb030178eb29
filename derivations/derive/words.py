"""A matrix as a sum of words with SymPy scalars for coefficients, and a scalar as a sum of terms."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import reduce
from typing import TypeAlias

import sympy

from derivations.derive.printing import product_tree
from derivations.notation.tree import (
    Apply,
    Expr,
)

Scalar: TypeAlias = sympy.Expr


@dataclass(frozen=True)
class Factor:
    """A vector or matrix that is not taken apart. `form` is column, general, symmetric or identity."""

    tree: Expr
    form: str
    transposed: bool = False

    def transpose(self) -> Factor:
        return (
            self if self.form in ("symmetric", "identity") else replace(self, transposed=not self.transposed)
        )


Word = tuple[Factor, ...]


Matrix = dict[Word, Scalar]


def transposed(word: Word) -> Word:
    return tuple(factor.transpose() for factor in reversed(word))


def transpose(value: Matrix | Scalar) -> Matrix | Scalar:
    return {transposed(word): c for word, c in value.items()} if isinstance(value, dict) else value


def scale(c: Scalar, value: Matrix | Scalar) -> Matrix | Scalar:
    if not isinstance(value, dict):
        return c * value
    return {word: c * own for word, own in value.items()} if c != 0 else sympy.Integer(0)


def add(first: Matrix | Scalar, second: Matrix | Scalar) -> Matrix | Scalar:
    """The sum; the scalar 0 stands for a zero of any shape."""
    if not isinstance(first, dict) and not isinstance(second, dict):
        return first + second
    if not isinstance(first, dict) or not isinstance(second, dict):
        return first if isinstance(first, dict) else second
    sums = {word: first.get(word, 0) + second.get(word, 0) for word in {**first, **second}}
    return {word: c for word, c in sums.items() if c != 0} or sympy.Integer(0)


def total(values: Iterable[Matrix | Scalar]) -> Matrix | Scalar:
    return reduce(add, values, sympy.Integer(0))


def collect(value: Scalar, atoms: set[Scalar], open_powers: bool = True) -> dict[Scalar, Scalar]:
    """A scalar as a sum of terms: the part of each that holds the atoms, and its coefficient."""
    one = sympy.Integer(1)
    if value.free_symbols.isdisjoint(atoms):
        return {one: value}
    terms: dict[Scalar, Scalar] = {}
    if value.is_Add:
        pairs = [pair for term in value.args for pair in collect(term, atoms, open_powers).items()]
    elif value.is_Mul or (
        open_powers and value.is_Pow and value.base.is_Add and value.exp.is_Integer and value.exp > 0
    ):
        pairs = [(one, one)]
        for factor in value.args if value.is_Mul else [value.base] * int(value.exp):
            parts = collect(factor, atoms, open_powers).items()
            pairs = [(u * v, a * b) for u, a in pairs for v, b in parts]
    else:
        pairs = [(value, one)]
    for part, coefficient in pairs:
        terms[part] = terms.get(part, 0) + coefficient
    return {part: c for part, c in terms.items() if c != 0}


def form_of(value: Matrix) -> str:
    last = next(iter(value))[-1]
    if last.form == "column" and not last.transposed:
        return "column"
    return "symmetric" if transpose(value) == value else "general"


def word_tree(word: Word) -> Expr:
    return product_tree([Apply("T", (one.tree,)) if one.transposed else one.tree for one in word])
