"""An integral or a sum that is no density's, as SymPy finds it."""

from __future__ import annotations

import sympy

from derivations.derive.algebra import Algebra
from derivations.derive.errors import NotFound
from derivations.derive.printing import is_writable
from derivations.derive.steps.familiar import tidied
from derivations.derive.steps.laws import Support
from derivations.derive.steps.trees import equal, op
from derivations.derive.steps.working import Working
from derivations.derive.words import Scalar
from derivations.notation.document import Line
from derivations.notation.meaning.evident import is_whole
from derivations.notation.text import text
from derivations.notation.tree import INFINITE, ZERO, Bind, Expr, Name

_INFINITE: dict[Expr, Scalar] = dict(zip(INFINITE, (sympy.oo, -sympy.oo), strict=True))


_COMPARISONS = {sympy.Gt: ">", sympy.Ge: ">=", sympy.Lt: "<", sympy.Le: "<=", sympy.Ne: "!="}


def by_sympy(work: Working, body: Expr, variable: str, support: Support) -> list[Line]:
    algebra = work.algebra()
    value, symbol = algebra.read(body), algebra.atom(Name(variable))
    if support.kind.sizes or not algebra.holding(value, [variable]) <= {symbol}:
        raise NotFound(f"SymPy cannot see {variable} in {text(body)}")
    if not support.kind.is_whole and any(one.has(symbol) for one in value.atoms(sympy.gamma, sympy.beta)):
        raise NotFound("no integral of a Gamma function is known")
    ends = (_INFINITE.get(end) or algebra.read(end) for end in (support.lower, support.upper))
    limits = sympy.Tuple(symbol, *ends)
    known = {
        atom: _with_what_is_known(work, algebra.trees[atom])
        for atom in value.free_symbols | limits.free_symbols
    }
    back = {new: old for old, new in known.items()}
    value, limits = value.xreplace(known), limits.xreplace(known)

    def written(found: Scalar) -> Expr:
        usual = _first_case(work, algebra, sympy.piecewise_fold(found).xreplace(back)).xreplace(known)
        return algebra.write(min(usual, sympy.simplify(usual), key=sympy.count_ops).xreplace(back))

    if support.kind.is_whole:
        answer = tidied(work, written(sympy.summation(value, limits)))
        is_series = support.upper in INFINITE
        return [
            equal(answer, "Sum the series." if is_series else "Each term is a difference of this formula.")
        ]
    primitive = sympy.integrate(value, limits[0], conds="none", meijerg=False)
    if primitive.has(sympy.Integral) or not is_writable(primitive):
        answer = tidied(work, written(sympy.integrate(value, limits)))
        return [equal(answer, "This is a standard integral.")]
    at_ends = [
        sympy.limit(primitive, limits[0], end, side) for end, side in ((limits[2], "-"), (limits[1], "+"))
    ]
    is_plain = all(one.is_finite is not False and is_writable(one) for one in at_ends)
    answer = tidied(work, written(at_ends[0] - at_ends[1] if is_plain else sympy.integrate(value, limits)))
    tree = written(primitive)
    upper, lower = (
        Bind("Limit" if end in INFINITE else "at", variable, tree, (end,))
        for end in (support.upper, support.lower)
    )
    return [equal(op("-", upper, lower), "Find an antiderivative."), equal(answer, "Put in the two ends.")]


def _with_what_is_known(work: Working, atom: Expr) -> Scalar:
    """A symbol that tells SymPy whether the atom is positive, and whether it is whole."""
    sign = "positive" if work.holds(op(">", atom, ZERO)) else "real"
    return sympy.Dummy(integer=is_whole(atom, work.scope.kinds) or None, **{sign: True})


def _first_case(work: Working, algebra: Algebra, found: Scalar) -> Scalar:
    """SymPy's usual case, and what it requires."""
    if not isinstance(found, sympy.Piecewise):
        return found
    value, condition = found.args[0].args
    if isinstance(condition, sympy.Eq) and len(found.args) == 2:
        value, condition = found.args[1].expr, sympy.Not(condition)
    for part in sympy.And.make_args(condition):
        if part.func not in _COMPARISONS:
            raise NotFound("SymPy's answer has cases that the notation cannot write")
        work.require(
            op(_COMPARISONS[part.func], *map(algebra.write, part.args)), "the formula holds only then"
        )
    return value
