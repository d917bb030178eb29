"""A scalar as a sum of features of its variables, such as log θ or wᵀ(·)w, each with a coefficient."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TypeAlias

import sympy

from derivations.derive.algebra import Algebra
from derivations.derive.words import (
    Factor,
    Matrix,
    Scalar,
    Word,
    add,
    collect,
    scale,
    total,
    transpose,
    transposed,
)
from derivations.notation.tree import ONE, Apply, Bind, Expr, Name, free_names, substitute, walk

# The index in a feature that sums over entries. No declared name can be spelt like this.
ENTRY = "#entry"


@dataclass(frozen=True)
class Feature:
    """`scalar`, times one of these, with the coefficient c:

    plain: c.  linear: cᵀw.  quadratic: wᵀcw, with c symmetric; w is the name `vector`.
    entries: c, and the whole is summed over ENTRY between `bounds`.
    """

    scalar: Scalar
    form: str = "plain"
    vector: str = ""
    bounds: tuple[Expr, ...] = ()


Features: TypeAlias = "dict[Feature, Matrix | Scalar]"
CONSTANT = Feature(sympy.Integer(1))


def features(algebra: Algebra, value: Scalar) -> Features:
    found: Features = {}
    for part, outer in collect(value, algebra.holding(value, algebra.variables)).items():
        for feature, coefficient in _of_product(algebra, part):
            found[feature] = add(found.get(feature, 0), scale(outer, coefficient))
    return {feature: c for feature, c in found.items() if c != 0}


def vector_of(algebra: Algebra, entry: Scalar, length: Expr) -> Matrix:
    """The vector whose entry ENTRY is this scalar."""
    terms = []
    for part, c in collect(entry, algebra.holding(entry, [ENTRY]), open_powers=False).items():
        tree = algebra.write(part)
        if part == 1:
            tree = Apply("ones", (length,))
        elif isinstance(tree, Apply) and tree.op == "index" and tree.args[1:] == (Name(ENTRY),):
            tree = tree.args[0]
        else:
            taken = {node.variable for node in walk(tree) if isinstance(node, Bind)}
            taken |= {*algebra.kinds, *algebra.bodies}
            index = next(name for name in ("k", "j", "i", "m", "entry") if name not in taken)
            tree = Bind("Vector", index, substitute(tree, {ENTRY: Name(index)}), (ONE, length))
        terms.append(scale(c, algebra.read(tree)))
    matrix: Matrix = total(terms)
    return matrix


def _of_product(algebra: Algebra, part: Scalar) -> Iterator[tuple[Feature, Matrix | Scalar]]:
    powers = part.as_powers_dict() if part != 1 else {}
    sums = [atom for atom in powers if _is_sum(algebra.trees.get(atom)) and powers[atom] == 1]
    forms = {atom: power for atom, power in powers.items() if atom in algebra.words}
    if len(sums) == 1 and not forms:
        whole = algebra.trees[sums[0]]
        assert isinstance(whole, Bind)
        for feature, c in _of_sum(algebra, whole):
            yield replace(feature, scalar=feature.scalar * part / sums[0]), c
        return
    if all(power in (1, 2) for power in forms.values()):
        words = [algebra.words[atom] for atom, power in forms.items() for _ in range(power)]
        if polynomial := _of_words(algebra, words):
            form, vector, c = polynomial
            yield Feature(part / sympy.Mul(*(atom**power for atom, power in forms.items())), form, vector), c
            return
    yield Feature(part), sympy.Integer(1)


def _is_sum(tree: Expr | None) -> bool:
    return isinstance(tree, Bind) and tree.op == "Sum"


def _of_words(algebra: Algebra, words: list[Word]) -> tuple[str, str, Matrix] | None:
    """Recognise bᵀw, wᵀAw and (aᵀw)(bᵀw)."""

    def variable(factor: Factor) -> str:
        return (
            factor.tree.name
            if isinstance(factor.tree, Name) and factor.tree.name in algebra.variables
            else ""
        )

    # Turn each word so that it ends in the variable.
    words = [word if variable(word[-1]) else transposed(word) for word in words]
    names = {variable(word[-1]) for word in words}
    if len(names) != 1 or not (name := names.pop()):
        return None
    form, one = "quadratic", sympy.Integer(1)
    if len(words) == 2:
        middle = transposed(words[0][:-1]) + words[1][:-1]
    elif len(words) == 1 and variable(words[0][0]) == name:
        middle = words[0][1:-1] or (Factor(Apply("I", algebra.kinds[name].sizes), "identity"),)
    else:
        form, middle = "linear", transposed(words[0][:-1])
    if len(words) > 2 or any(name in free_names(factor.tree) for factor in middle):
        return None
    c = {middle: one}
    return form, name, c if form == "linear" else scale(one / 2, add(c, transpose(c)))


def _of_sum(algebra: Algebra, whole: Bind) -> Iterator[tuple[Feature, Matrix | Scalar]]:
    index, bounds = whole.variable, whole.args

    def renamed(value: Scalar) -> Scalar:
        return algebra.read(substitute(algebra.write(value), {index: Name(ENTRY)}))

    for feature, c in features(algebra, algebra.read(whole.body)).items():
        if not algebra.holding(feature.scalar, [index]):
            yield feature, algebra.summed(c, index, bounds)
        elif feature.form != "plain":
            yield Feature(algebra.atom(whole)), sympy.Integer(1)
        else:
            yield _of_entries(algebra, renamed(feature.scalar), renamed(c), bounds)


def _of_entries(
    algebra: Algebra, part: Scalar, c: Scalar, bounds: tuple[Expr, ...]
) -> tuple[Feature, Matrix | Scalar]:
    """A sum of c times an entry of the variable, or its square, is a linear or a quadratic form."""
    base, power = part.as_base_exp()
    match algebra.trees.get(base):
        case Apply("index", (Name(name), Name())) if power in (1, 2) and bounds == (
            ONE,
            *algebra.kinds[name].sizes,
        ):
            if power == 1:
                return Feature(CONSTANT.scalar, "linear", name), vector_of(algebra, c, bounds[1])
            if algebra.holding(c, [ENTRY]):
                matrix = algebra.read(Apply("diag", (algebra.write(vector_of(algebra, c, bounds[1])),)))
            else:
                matrix = scale(c, algebra.read(Apply("I", bounds[1:])))
            return Feature(CONSTANT.scalar, "quadratic", name), matrix
    return Feature(part, "entries", bounds=bounds), c
