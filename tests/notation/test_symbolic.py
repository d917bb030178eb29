import math
import operator
from functools import partial

import numpy as np
import pytest
import sympy as sp
from sympy.matrices.expressions.matexpr import MatrixElement

from derivations.notation.errors import NotationError
from derivations.notation.parse import parse_expression, parse_scope
from derivations.notation.symbolic import to_sympy
from derivations.notation.text import text
from derivations.notation.tree import Name, Number

POINT = {"a": 0.7, "b": 1.3, "c": 2.1}
FLOATS = {
    **{"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "^": math.pow},
    **{"neg": operator.neg, "exp": math.exp, "log": math.log, "sqrt": math.sqrt, "abs": abs},
}


def symbol(name, scope):
    return to_sympy(Name(name), scope)


def value(tree):
    if isinstance(tree, Name | Number):
        return POINT[tree.name] if isinstance(tree, Name) else float(tree.value)
    return FLOATS[tree.op](*map(value, tree.args))


def test_the_value_is_kept(random_trees, scope):
    point = {symbol(name, scope): number for name, number in POINT.items()}
    compared = 0
    for tree in random_trees("+ - * / + - * / ^ neg exp log sqrt", 250, depth=3):
        try:
            expected = pytest.approx(value(tree), rel=1e-9, abs=1e-12)
            exported = to_sympy(tree, scope)
        except (ValueError, ZeroDivisionError, OverflowError):
            continue
        assert float(exported.subs(point)) == expected, text(tree)
        compared += 1
    assert compared > 150


a, b, c, p, sigma, sigma0, penalty = sp.symbols("a b c p sigma sigma0 lambda", positive=True)
n, d, i = sp.symbols("n d i", integer=True, positive=True)
t, z = sp.symbols("t z", real=True)
X, A, S = sp.MatrixSymbol("X", n, d), sp.MatrixSymbol("A", d, d), sp.MatrixSymbol("S", d, d)
y, w, u = sp.MatrixSymbol("y", n, 1), sp.MatrixSymbol("w", d, 1), sp.MatrixSymbol("u", d, 1)
real_a = sp.Symbol("a", real=True)
entries = partial(sp.IndexedBase, real=True)
EXPECTED = {
    "a - b": a - b,
    "1 - p": 1 - p,
    "a + b - 2": a + b - 2,
    "-a/2": -a / 2,
    "sigma^2/sigma0^2": sigma**2 / sigma0**2,
    "(a - 1) / (a + b - 2)": (a - 1) / (a + b - 2),
    "2*a/(3*b*c^2)": 2 * a / (3 * b * c**2),
    "1/sqrt(a)": 1 / sp.sqrt(a),
    "p^(a - 1)*(1 - p)^(b - 1) / Beta(a, b)": p ** (a - 1) * (1 - p) ** (b - 1) / sp.beta(a, b),
    "Sum((y[i] - z)^2, (i, 1, n)) / n": sp.Sum((sp.IndexedBase("y", real=True)[i] - z) ** 2, (i, 1, n)) / n,
    "Integral(exp(-t^2), (t, -oo, oo))": sp.Integral(sp.exp(-(t**2)), (t, -sp.oo, sp.oo)),
    "Limit(a/t, t, oo)": sp.Limit(a / t, t, sp.oo),
    "at(diff(a^2, a), a, 1)": sp.Subs(sp.Derivative(real_a**2, real_a), real_a, 1),
    "Piecewise((a, z > 0), (0, True))": sp.Piecewise((a, z > 0), (0, True)),
    "digamma(a)": sp.polygamma(0, a),
    "inv(X.T*X + lambda*I(d))*X.T*y": (X.T * X + penalty * sp.Identity(d)).inv() * X.T * y,
    "w.T*A*w/2": sp.Trace(w.T * A * w) / 2,
    "y - X*w": y - X * w,
    "log(det(A))": sp.log(sp.Determinant(A)),
    "trace(A*S)": sp.Trace(A * S),
    "A^2": A**2,
    "row(X, 2).T*w": sp.Trace(X[1, :] * w),
    "column(X, 2)": X[:, 1],
    "unit(2, d)": sp.Identity(d)[:, 1],
    "ones(n)": sp.OneMatrix(n, 1),
    "diag(w)": sp.DiagMatrix(w),
    "(w - a*column(A, 1)/2 + ones(d))[2]": entries("w")[2] - a * entries("A")[2, 1] / 2 + 1,
    "Sum(row(X, i), (i, 1, n))[2]": sp.Sum(entries("X")[i, 2], (i, 1, n)),
    "(A + S)[1, 2]": entries("A")[1, 2] + entries("S")[1, 2],
    "(X*w)[2]": MatrixElement(X * w, 1, 0),
    "Expect(t^2, (t, z, a))": sp.Function("Expect")(sp.Lambda(t, t**2), z, a),
    "Integral(exp(-u.T*u), (u, vector(d)))": sp.Function("IntegralSpace")(
        sp.Lambda(u, sp.exp(-sp.Trace(u.T * u))), d
    ),
}


@pytest.mark.parametrize("source", EXPECTED)
def test_each_form_becomes_its_like_in_sympy(source, scope):
    assert to_sympy(parse_expression(source, scope), scope) == EXPECTED[source]


def test_matrix_formulas_agree_with_numpy():
    scope = parse_scope("let X: matrix(3, 2)\nlet y: vector(3)")
    design, targets = np.array([[1, 2], [3, 5], [4, -1]]), np.array([[2], [0], [7]])
    source = "(y.T*y)*inv(X.T*X + 2I(2))*X.T*y + row(X, 3) + Vector(j^2, (j, 1, 2))"
    formula = to_sympy(parse_expression(source, scope), scope)
    point = {symbol("X", scope): sp.ImmutableMatrix(design), symbol("y", scope): sp.ImmutableMatrix(targets)}
    ridge = np.linalg.solve(design.T @ design + 2 * np.eye(2), design.T @ targets)
    expected = (targets.T @ targets) * ridge + design[2:].T + [[1], [4]]
    assert np.array(formula.as_explicit().subs(point).doit(), dtype=float) == pytest.approx(expected)


def test_kinds_become_assumptions(scope):
    assert symbol("n", scope).is_integer and symbol("a", scope).is_positive
    assert symbol("z", scope).is_real and symbol("z", scope).is_positive is None


def test_substitution_does_not_capture(scope):
    expr = to_sympy(parse_expression("at(Integral(a*b, (a, 0, 1)), b, a)", scope), scope)
    assert expr.doit() == symbol("a", scope) / 2


def test_what_sympy_cannot_say_is_an_error(scope):
    with pytest.raises(NotationError, match="diff"):
        to_sympy(parse_expression("diff(exp(-w.T*w), w)", scope), scope)
