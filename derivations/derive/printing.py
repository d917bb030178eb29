"""SymPy scalars back to trees, in the order that a person would write them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import reduce

import sympy

from derivations.derive.errors import NotFound
from derivations.notation.operators import FUNCTIONS
from derivations.notation.tree import ONE, Apply, Expr, Name, Number, nested, walk

SYMPY_FUNCTIONS = {
    name: getattr(sympy, one.sympy)
    for name, one in FUNCTIONS.items()
    if one.sympy and one.of_numbers and not one.variant_of
}
_NAMES = {function: name for name, function in SYMPY_FUNCTIONS.items()}


def size(tree: Expr) -> int:
    return sum(1 for _ in walk(tree))


def is_writable(value: sympy.Expr) -> bool:
    """Whether the notation has every function and constant in it."""
    lacking = (
        sympy.Limit,
        sympy.Integral,
        sympy.AccumBounds,
        sympy.I,
        sympy.nan,
        sympy.zoo,
        sympy.oo,
        -sympy.oo,
    )
    return not value.has(*lacking) and all(one.func in _NAMES for one in value.atoms(sympy.Function))


def scalar_tree(
    value: sympy.Expr, atoms: Mapping[sympy.Expr, Expr], later: frozenset[str], times: Expr | None = None
) -> Expr:
    """The tree of a scalar, or of that scalar `times` a matrix. Terms with the `later` names come last."""
    if value.is_Add and not times:
        terms = [scalar_tree(term, atoms, later) for term in value.args]
        return sum_tree(sorted(terms, key=lambda one: (not one.free, len(later & one.free), _order(one))))
    number, rest = value.as_coeff_Mul(rational=True)
    above: list[Expr] = []
    below: list[Expr] = []
    for factor in sympy.Mul.make_args(rest) if rest != 1 else ():
        base, exponent = (factor, sympy.Integer(1)) if isinstance(factor, sympy.exp) else factor.as_base_exp()
        if base.is_Add and exponent == -1 and (content := base.primitive()[0]).is_Integer:
            number, base = number / content, base / content  # SymPy multiplies 2 (a + b) out
        if base.is_Add and exponent.is_odd and all(term.could_extract_minus_sign() for term in base.args):
            number, base = -number, -base
        negative = exponent.could_extract_minus_sign()
        power = _power(base, -exponent if negative else exponent, atoms, later)
        (below if negative else above).append(power)
    above.sort(key=_order)
    below.sort(key=_order)
    if abs(number.p) != 1:
        above.insert(0, Number(Fraction(abs(number.p))))
    if number.q != 1:
        below.insert(0, Number(Fraction(number.q)))
    tree = product_tree([factor for one in (*above, times) for factor in _factors(one)])
    if below:
        tree = Apply("/", (tree, product_tree(below)))
    return Apply("neg", (tree,)) if number < 0 else tree


def sum_tree(terms: Sequence[Expr]) -> Expr:
    """The sum, with what is subtracted last."""

    def minus(term: Expr) -> Expr | None:
        return term.args[0] if isinstance(term, Apply) and term.op == "neg" else None

    def is_identity(term: Expr) -> bool:
        return any(isinstance(node, Apply) and node.op == "I" for node in _factors(term, through="/"))

    def append(tree: Expr, term: Expr) -> Expr:
        subtracted = minus(term)
        return Apply("-", (tree, subtracted)) if subtracted else Apply("+", (tree, term))

    return reduce(append, sorted(terms, key=lambda term: (minus(term) is not None, is_identity(term))))


def product_tree(factors: Sequence[Expr]) -> Expr:
    return reduce(lambda left, right: Apply("*", (left, right)), factors) if factors else ONE


def _factors(tree: Expr | None, through: str = "*") -> list[Expr]:
    if isinstance(tree, Apply) and tree.op in ("*", through):
        return [*_factors(tree.args[0], through), tree.args[1]]
    return [tree] if tree else []


def _order(tree: Expr) -> tuple[int, list[str]]:
    return size(tree), [node.name for node in walk(tree) if isinstance(node, Name)]


def _power(
    base: sympy.Expr, exponent: sympy.Expr, atoms: Mapping[sympy.Expr, Expr], later: frozenset[str]
) -> Expr:
    if isinstance(base, sympy.polygamma) and base.args[0] == 0:
        base = sympy.digamma(base.args[1], evaluate=False)
    if base in atoms:
        tree = atoms[base]
    elif base == sympy.pi:
        tree = Apply("pi")
    elif name := _NAMES.get(base.func):
        arguments = tuple(scalar_tree(one, atoms, later) for one in base.args)
        tree = nested(name, arguments) if FUNCTIONS[name].variadic else Apply(name, arguments)
    elif base == sympy.E:
        tree = Apply("exp", (ONE,))
    elif base.is_Add or base.is_Mul or base.is_Pow or base.is_Rational:
        tree = scalar_tree(base, atoms, later)
    else:
        raise NotFound(f"SymPy arrived at {base.func.__name__}, which the notation cannot write")
    if exponent == sympy.S.Half:
        return Apply("sqrt", (tree,))
    return tree if exponent == 1 else Apply("^", (tree, scalar_tree(exponent, atoms, later)))
