"""A closed form, or a condition, as one would write it."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import sympy

from derivations.derive.printing import size
from derivations.derive.steps.powers import Powers
from derivations.derive.steps.trees import op, signed_sum, terms
from derivations.derive.steps.working import Working
from derivations.derive.tidy import Tidier
from derivations.derive.words import Scalar
from derivations.notation.operators import FUNCTIONS
from derivations.notation.tree import Apply, Bind, Expr, operations

_GAMMAS = (sympy.gamma, sympy.beta, sympy.factorial, sympy.binomial)
_OPAQUE = {name for name, one in FUNCTIONS.items() if one.definition and one.of_numbers}  # to the algebra


def tidied(work: Working, tree: Expr) -> Expr:
    """The same closed form, as short as it can be made."""
    tidier = work.tidier()
    algebra, tree = tidier.algebra, work.opened(tree)
    if isinstance(tree, Apply) and tree.op in _OPAQUE:
        return op(tree.op, *(tidied(work, one) for one in tree.args))
    value = algebra.read(tree)
    if value == 0:
        return work.plain(tree)
    if isinstance(value, dict):
        short = algebra.write(tidier.matrix(value))
        return min(tree, short, _under_one_sum(work, short), key=size)
    if value.is_Add or value.is_Number:
        # A logarithm is not put over the other terms' denominator.
        logs = sympy.Add(*(term for term in sympy.Add.make_args(value) if term.has(sympy.log)))
        forms = [tidier.scalar(value)] if logs in (0, value) else [logs + tidier.scalar(value - logs), value]
        short = min(map(algebra.write, forms), key=size)
        return min(short, tree, _under_one_sum(work, short), key=size)
    powers = _with_fewer_gammas(Powers.of(algebra, tree))
    if powers.exponents:
        exponent = tidier.scalar(sympy.Add(*map(algebra.read, powers.exponents)))
        powers = replace(powers, exponents=(algebra.write(exponent),))
    short = powers.tree(work, partial(_tidied_within, tidier))
    return short if any(operations([tree], "exp", "Product")) else min(short, tree, key=size)


def is_positive(work: Working, tree: Expr) -> Apply:
    """The condition that it is, as one would write it: a > 1 for a - 1, and r < -1 for -r - 1."""
    algebra = work.algebra()
    above, below = sympy.fraction(gap := algebra.read(tree))
    number, rest = (below if above.is_number and above > 0 else gap).as_content_primitive()[1].as_coeff_Add()
    smaller = -sympy.Add(*(term for term in sympy.Add.make_args(rest) if term.could_extract_minus_sign()))
    if rest + smaller == 0:
        return op("<", algebra.write(smaller), algebra.write(number))
    return op(">", algebra.write(rest + smaller), algebra.write(smaller - number))


def _under_one_sum(work: Working, tree: Expr) -> Expr:
    """Sums over the same range, as one."""
    sums = [(sign, one) for sign, one in terms(tree) if isinstance(one, Bind) and one.op == "Sum"]
    if len(sums) < 2 or len({(one.variable, one.args) for _, one in sums}) > 1:
        return tree
    whole = replace(sums[0][1], body=tidied(work, signed_sum((sign, one.body) for sign, one in sums)))
    return signed_sum([(1, whole), *(term for term in terms(tree) if term not in sums)])


def _tidied_within(tidier: Tidier, value: Scalar) -> Scalar:
    """With the arguments of its functions tidied too."""
    inner = {f: f.func(*map(tidier.scalar, f.args)) for f in value.atoms(sympy.Function)}
    return value.xreplace(inner) if value.has(*_GAMMAS) else tidier.scalar(value.xreplace(inner))


def _with_fewer_gammas(powers: Powers) -> Powers:
    """By Γ(s + 1) = s Γ(s), where that is shorter."""
    algebra = powers.algebra
    gammas = {b: k for b, k in powers.bases.items() if isinstance(b, _GAMMAS) and k.is_Integer}
    if len(gammas) < 2 and not any(isinstance(one, sympy.beta) for one in gammas):
        return powers
    before = sympy.Mul(*(base**power for base, power in gammas.items()))
    after = sympy.gammasimp(before.rewrite(sympy.gamma))
    if after.has(sympy.sin, sympy.Piecewise) or (
        after.has(*_GAMMAS) and sympy.count_ops(after) >= sympy.count_ops(before)
    ):
        return powers
    others = replace(powers, bases={b: k for b, k in powers.bases.items() if b not in gammas})
    return others * Powers.of(algebra, algebra.write(after))
