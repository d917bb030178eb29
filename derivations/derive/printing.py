"""SymPy scalars back to trees, in the order that a person would write them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import reduce

import sympy

from derivations.errors import BrokenResult
from derivations.notation.tree import Apply, Expr, Name, Number, walk

ONE = Number(Fraction(1))
_FUNCTIONS = {sympy.exp: "exp", sympy.log: "log", sympy.Abs: "abs"}


def size(tree: Expr) -> int:
    return sum(1 for _ in walk(tree))


def scalar_tree(value: sympy.Expr, atoms: Mapping[sympy.Expr, Expr], times: Expr | None = None) -> Expr:
    """The tree of a scalar, or of that scalar `times` a matrix."""
    if value.is_Add and not times:
        return sum_tree([scalar_tree(term, atoms) for term in value.args])
    number, rest = value.as_coeff_Mul(rational=True)
    above: list[Expr] = []
    below: list[Expr] = []
    for factor in sympy.Mul.make_args(rest) if rest != 1 else ():
        base, exponent = (factor, sympy.Integer(1)) if isinstance(factor, sympy.exp) else factor.as_base_exp()
        negative = exponent.could_extract_minus_sign()
        (below if negative else above).append(_power(base, -exponent if negative else exponent, atoms))
    above.sort(key=_order)
    below.sort(key=_order)
    if abs(number.p) != 1:
        above.insert(0, Number(Fraction(abs(number.p))))
    if number.q != 1:
        below.insert(0, Number(Fraction(number.q)))
    tree = product_tree([*above, *_factors(times)])
    if below:
        tree = Apply("/", (tree, product_tree(below)))
    return Apply("neg", (tree,)) if number < 0 else tree


def sum_tree(terms: Sequence[Expr], keep_order: bool = False) -> Expr:
    """The sum, with what is subtracted last."""

    def minus(term: Expr) -> Expr | None:
        return term.args[0] if isinstance(term, Apply) and term.op == "neg" else None

    def is_identity(term: Expr) -> bool:
        return any(isinstance(node, Apply) and node.op == "I" for node in _factors(term, through="/"))

    def append(tree: Expr, term: Expr) -> Expr:
        subtracted = minus(term)
        return Apply("-", (tree, subtracted)) if subtracted else Apply("+", (tree, term))

    ordered = (
        terms if keep_order else sorted(terms, key=lambda term: (isinstance(term, Number), _order(term)))
    )
    return reduce(append, sorted(ordered, key=lambda term: (minus(term) is not None, is_identity(term))))


def product_tree(factors: Sequence[Expr]) -> Expr:
    return reduce(lambda left, right: Apply("*", (left, right)), factors) if factors else ONE


def _factors(tree: Expr | None, through: str = "*") -> list[Expr]:
    if isinstance(tree, Apply) and tree.op in ("*", through):
        return [*_factors(tree.args[0], through), tree.args[1]]
    return [tree] if tree else []


def _order(tree: Expr) -> tuple[int, list[str]]:
    return size(tree), [node.name for node in walk(tree) if isinstance(node, Name)]


def _power(base: sympy.Expr, exponent: sympy.Expr, atoms: Mapping[sympy.Expr, Expr]) -> Expr:
    if base in atoms:
        tree = atoms[base]
    elif base == sympy.pi:
        tree = Apply("pi")
    elif base.func in _FUNCTIONS:
        tree = Apply(_FUNCTIONS[base.func], (scalar_tree(base.args[0], atoms),))
    elif base == sympy.E:
        tree = Apply("exp", (ONE,))
    elif base.is_Add or base.is_Mul or base.is_Pow or base.is_Rational:
        tree = scalar_tree(base, atoms)
    else:
        raise BrokenResult(f"find arrived at {base}, which the notation cannot write")
    if exponent == sympy.S.Half:
        return Apply("sqrt", (tree,))
    return tree if exponent == 1 else Apply("^", (tree, scalar_tree(exponent, atoms)))
