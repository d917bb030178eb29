"""SymPy solves for a result's unknowns. What it finds is only a definition until lines prove it useful."""

from __future__ import annotations

from collections.abc import Collection, Sequence

import sympy

from derivations.derive.algebra import Algebra
from derivations.derive.errors import NotFound
from derivations.derive.explicit import explicit, on_its_support
from derivations.derive.features import CONSTANT, ENTRY, Feature, Features, features, vector_of
from derivations.derive.printing import size
from derivations.derive.tidy import Tidier
from derivations.derive.words import Factor, Matrix, Scalar, add, scale, total
from derivations.errors import BrokenResult
from derivations.notation.document import Scope, written_out
from derivations.notation.shapes import shape_of
from derivations.notation.text import text
from derivations.notation.tree import Apply, Expr, Name, free_names, substitute


def matching(
    model: Expr, form: Expr, variables: Sequence[str], up_to: str, unknowns: Sequence[str], scope: Scope
) -> dict[str, Expr]:
    """Values of the unknowns that give both sides the same coefficients; each may use those before it."""
    if up_to not in ("", "factor", "constant"):
        raise BrokenResult('up_to is "factor" or "constant", or is left out')
    kept = constants(scope, [*variables, *unknowns])
    algebra = Algebra(scope, variables)
    read = algebra.logarithm if up_to == "factor" else algebra.read
    left, right = (features(algebra, read(_scalar(side, scope, kept))) for side in (model, form))
    if up_to:
        left.pop(CONSTANT, None)
        right.pop(CONSTANT, None)
    return matched(Tidier(algebra, kept), left, right, unknowns)


def matched(tidier: Tidier, left: Features, right: Features, unknowns: Sequence[str]) -> dict[str, Expr]:
    algebra, equations = tidier.algebra, []
    for feature in {**left, **right}:
        equation = add(left.get(feature, 0), scale(-1, right.get(feature, sympy.Integer(0))))
        if (feature in left) != (feature in right) and free_names(algebra.write(equation)).isdisjoint(
            unknowns
        ):
            raise NotFound(f"the two sides cannot match: only one has {_described(algebra, feature)}")
        equations.append(equation)
    return _solve(tidier, equations, unknowns)


def stationary(function: Expr, variable: str, scope: Scope) -> Expr:
    """The one value of the variable at which the function's derivative is zero."""
    kept = constants(scope, [variable])
    algebra = Algebra(scope, [variable])
    tidier = Tidier(algebra, kept)
    tree = _scalar(function, scope, kept)
    # A positive function is stationary where its logarithm is, and a product is easier as a sum.
    readings = [algebra.read, algebra.logarithm]
    for read in readings[::-1] if algebra.read(tree).has(sympy.exp) else readings:
        terms = {feature: c for feature, c in features(algebra, read(tree)).items() if feature != CONSTANT}
        if found := stationary_point(tidier, terms, variable):
            return found
    raise NotFound(f"find cannot solve for one stationary point in {variable}")


def stationary_point(tidier: Tidier, terms: Features, variable: str) -> Expr | None:
    solve = _stationary_scalar if tidier.algebra.kinds[variable].form == "scalar" else _stationary_vector
    return solve(tidier, terms, variable)


def inverse(tidier: Tidier, function: Expr, variable: str, value: Expr) -> Expr:
    """The one point at which a scalar function has this value."""
    algebra = tidier.algebra
    equation, symbol = algebra.read(function) - algebra.read(value), algebra.atom(Name(variable))
    if algebra.holding(equation, [variable]) != {symbol} or (root := _root(equation, symbol)) is None:
        raise NotFound(f"{text(function)} has no inverse that could be found")
    return algebra.write(tidier.scalar(root))


def _stationary_scalar(tidier: Tidier, terms: Features, variable: str) -> Expr | None:
    algebra = tidier.algebra
    symbol = algebra.atom(Name(variable))
    function: Scalar = total(c * feature.scalar for feature, c in terms.items() if feature.form == "plain")
    if any(feature.form != "plain" for feature in terms) or algebra.holding(function, [variable]) != {symbol}:
        return None
    if any(power.base.has(symbol) and not power.exp.is_number for power in function.atoms(sympy.Pow)):
        return None
    root = _root(sympy.diff(function, symbol), symbol)
    return None if root is None else algebra.write(tidier.scalar(root))


def _stationary_vector(tidier: Tidier, terms: Features, variable: str) -> Expr | None:
    algebra = tidier.algebra
    quadratic, linear = (Feature(CONSTANT.scalar, form, variable) for form in ("quadratic", "linear"))
    if terms.keys() == {quadratic}:
        return Apply("zeros", algebra.kinds[variable].sizes)
    if terms.keys() == {quadratic, linear}:
        return tidier.quotient(terms[quadratic], scale(-sympy.S.Half, terms[linear]))
    kind = algebra.kinds[variable]
    logarithms = sympy.log(algebra.atom(Apply("index", (Name(variable), Name(ENTRY)))))
    if kind.form == "simplex" and [feature.scalar for feature in terms] == [logarithms]:
        # Lagrange's condition makes each entry proportional to the weight on its logarithm.
        [(feature, weight)] = terms.items()
        weight = tidier.scalar(weight)
        index = next(name for name in ("k", "j", "entry") if name not in {*algebra.kinds, *algebra.bodies})
        weights = algebra.read(substitute(algebra.write(weight), {ENTRY: Name(index)}))
        whole = algebra.write(tidier.scalar(algebra.summed(weights, index, feature.bounds)))
        return Apply("/", (algebra.write(vector_of(algebra, weight, kind.sizes[0])), whole))
    return None


def _solve(tidier: Tidier, equations: list[Matrix | Scalar], unknowns: Sequence[str]) -> dict[str, Expr]:
    """Solve, again and again, an equation in which one unknown is left."""
    algebra = tidier.algebra
    for equation in list(equations):
        if isinstance(equation, dict) and free_names(
            algebra.write(dict.fromkeys(equation, sympy.S.One))
        ).isdisjoint(unknowns):
            equations += equation.values()
    found: dict[str, Expr] = {}
    while pending := [name for name in unknowns if name not in found]:
        ready = (
            (name, _isolate(tidier, equation, name))
            for name in pending
            for equation in equations
            if free_names(algebra.write(equation)).intersection(pending) == {name}
        )
        solved = next(({name: value} for name, value in ready if value), None)
        found |= solved or _solve_together(tidier, equations, pending)
    return {name: _briefest(tidier, value, found) for name, value in found.items()}


def _solve_together(
    tidier: Tidier, equations: list[Matrix | Scalar], names: Sequence[str]
) -> dict[str, Expr]:
    algebra = tidier.algebra
    symbols = [algebra.atom(Name(name)) for name in names]
    usable = [
        one
        for one in equations
        if not isinstance(one, dict) and set() < algebra.holding(one, names) <= set(symbols)
    ]
    solutions = sympy.solve(usable, symbols, dict=True) if usable else []
    if len(solutions) != 1 or solutions[0].keys() != set(symbols):
        raise NotFound(f"matching the coefficients does not settle {', '.join(names)}")
    return {
        name: algebra.write(tidier.scalar(solutions[0][symbol]))
        for name, symbol in zip(names, symbols, strict=True)
    }


def _isolate(tidier: Tidier, equation: Matrix | Scalar, name: str) -> Expr | None:
    algebra = tidier.algebra
    kind = algebra.kinds[name]
    if isinstance(equation, dict):
        return None if kind.form == "scalar" else _isolate_matrix(tidier, equation, name)
    symbol = algebra.atom(Name(name) if kind.form == "scalar" else Apply("index", (Name(name), Name(ENTRY))))
    if algebra.holding(equation, [name]) != {symbol} or (root := _root(equation, symbol)) is None:
        return None
    root = tidier.scalar(root)
    if kind.form != "scalar":
        return algebra.write(tidier.matrix(vector_of(algebra, root, kind.sizes[0])))
    return None if algebra.holding(root, [ENTRY]) else algebra.write(root)


def _isolate_matrix(tidier: Tidier, equation: Matrix, name: str) -> Expr | None:
    """Solve L U + R = 0, in which U is the unknown or its inverse."""
    algebra = tidier.algebra
    terms = {word: c for word, c in equation.items() if name in free_names(algebra.write({word: c}))}
    rest = {word: -c for word, c in equation.items() if word not in terms}
    lasts = {word[-1] for word in terms}
    identity = (Factor(Apply("I", algebra.kinds[name].sizes[:1]), "identity"),)
    left = {word[:-1] or identity: c for word, c in terms.items()}
    if len(lasts) != 1 or name in free_names(algebra.write(left)):
        return None
    match lasts.pop():
        case Factor(Name(), "column") if not rest:
            return Apply("zeros", algebra.kinds[name].sizes)
        case _ if not rest:
            return None
        case Factor(Name(), transposed=False):
            return tidier.quotient(left, rest)
        case Factor(Apply("inv", (Name(),)), transposed=False):
            return tidier.quotient(algebra.multiply(algebra.inverse(left), rest))
    return None


def _root(equation: Scalar, symbol: Scalar) -> Scalar | None:
    """The equation's only root. Of several, a positive symbol takes the one that looks positive."""
    for numerator in (equation, sympy.numer(sympy.together(equation))):
        slope = sympy.diff(numerator, symbol)
        if slope != 0 and not slope.has(symbol):
            return -numerator.subs(symbol, 0) / slope
    try:
        roots = sympy.solve(numerator, symbol, check=False, simplify=False)
    except NotImplementedError:
        return None
    if symbol.is_positive and len(roots) > 1:
        positive = {
            one: sympy.Rational(k + 7, 5) for k, one in enumerate(sorted(numerator.free_symbols, key=str))
        }
        roots = [root for root in roots if root != 0]
        roots = [root for root in roots if root.subs(positive).is_positive] or [
            root for root in roots if not (-root in roots and root.could_extract_minus_sign())
        ]
    return roots[0] if len(roots) == 1 else None


def _briefest(tidier: Tidier, value: Expr, found: dict[str, Expr]) -> Expr:
    """The value, without the other unknowns if that is shorter."""
    algebra = tidier.algebra
    opened = value
    for _ in found:  # each may use those before it
        opened = substitute(opened, found)
    if opened == value:
        return value
    if isinstance(alone := algebra.read(opened), dict):  # a matrix keeps them, unless a name cancels
        return algebra.write(alone) if algebra.write(alone).free < opened.free else value
    return min(algebra.write(tidier.scalar(alone)), value, key=size)


def constants(scope: Scope, changing: Collection[str]) -> list[str]:
    """The abbreviations that can stay as they are, because nothing in them changes."""
    fixed = {one.name for one in scope.declarations} - set(changing)
    plain = [one.name for one in scope.definitions if not one.parameters]
    return [name for name in plain if free_names(scope.unfold(Name(name))) <= fixed]


def _scalar(tree: Expr, scope: Scope, kept: Collection[str]) -> Expr:
    if not shape_of(tree, scope).is_scalar:
        raise BrokenResult(f"find works on scalars, and {text(tree)} is not one")
    plain = explicit(tree, scope, kept)
    return plain if plain == written_out(tree, scope, kept) else on_its_support(plain)


def _described(algebra: Algebra, feature: Feature) -> str:
    if feature.vector:
        return f"a term that is {feature.form} in {feature.vector}"
    return "a term in " + text(substitute(algebra.write(feature.scalar), {ENTRY: Name("k")}))
