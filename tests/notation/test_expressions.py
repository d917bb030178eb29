"""Expressions as people type them."""

import ast
from fractions import Fraction

import pytest

from derivations.notation.errors import NotationError
from derivations.notation.parse import parse_condition, parse_expression, parse_scope
from derivations.notation.text import text
from derivations.notation.tree import Apply, Bind, Name, Number

PYTHON = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^"}


def python_tree(node):
    match node:
        case ast.BinOp(left, op, right):
            return Apply(PYTHON[type(op)], (python_tree(left), python_tree(right)))
        case ast.UnaryOp(ast.USub(), operand):
            return Apply("neg", (python_tree(operand),))
        case ast.Name(name):
            return Name(name)
    return Number(Fraction(str(node.value)))


@pytest.mark.parametrize(
    "source",
    ["a - b - c", "a/b/c", "a/b*c", "a**b**c", "-a**2", "a**-b*c", "a*-b", "a/-b*c", "a - (b - 0.25)"],
)
def test_precedence_is_that_of_python(source, scope):
    assert parse_expression(source, scope) == python_tree(ast.parse(source, mode="eval").body)


TYPED = """
2a ; 2*a
2(a + b) ; 2*(a + b)
a(b + c)^2 ; a*(b + c)^2
(a + b)(a - b) ; (a + b)*(a - b)
p^n (1 - p)^d ; p^n*(1 - p)^d
p^n(1 - p)^d ; p^n*(1 - p)^d
2πσ² ; 2*pi*sigma^2
σ₀² + σ_0 + 𝜎 ; sigma0^2 + sigma0 + sigma
αλ ; alpha*lambda
a × b · c ÷ 2 − a – b ; a*b*c/2 - a - b
aⁿ⁻¹ ; a^(n - 1)
a^{n - 1} ; a^(n - 1)
2[a + b] ; 2*(a + b)
½a ; 1/2*a
X'y + Xᵀy + X’y + X^T y + X^{T}y + transpose(X)y ; X.T*y + X.T*y + X.T*y + X.T*y + X.T*y + X.T*y
(XᵀX + λI(d))⁻¹Xᵀy ; (X.T*X + lambda*I(d))^(-1)*X.T*y
A^-1 w + A^-1w ; A^(-1)*w + A^(-1)*w
X@w ; X*w
ln(a) + Γ(a) + gamma(a) + beta(a, b) + Abs(z) ; log(a) + Gamma(a) + Gamma(a) + Beta(a, b) + abs(z)
tr(eye(d) + I_d) ; trace(I(d) + I(d))
Max(a, b, c) ; max(max(a, b), c)
e^-a + e^(a b) + 2e^a + eᵃ ; exp(-a) + exp(a*b) + 2*exp(a) + exp(a)
n! (n - 1)! ; factorial(n)*factorial(n - 1)
2|z| + |a - |z|| + ||z| - a| ; 2*abs(z) + abs(a - abs(z)) + abs(abs(z) - a)
‖y − X w‖² + ||w||^2 + ‖w‖₂ ; (y - X*w).T*(y - X*w) + w.T*w + sqrt(w.T*w)
√2 + √(2π)a ; sqrt(2) + sqrt(2*pi)*a
f (a) + exp (a) ; f(a) + exp(a)
1e-3 + .5 + 2.50 + 1E2 ; 0.001 + 0.5 + 2.5 + 100
a\u00a0+\tb\u200b ; a + b
∑(yᵢ + y_i + y₁ + X_i1, (i, 1, n)) ; Sum(y[i] + y[i] + y[1] + X[i, 1], (i, 1, n))
Sum(i(i + 1), (i, 1, n)) ; Sum(i*(i + 1), (i, 1, n))
Sum(e^2, (e, 1, n)) ; Sum(e^2, (e, 1, n))
Sum(i j, (j, 1, i), (i, 1, n)) ; Sum(Sum(i*j, (j, 1, i)), (i, 1, n))
∫(t, (t, −∞, +∞)) ; Integral(t, (t, -oo, oo))
diff(a^3, a, 2) ; diff(diff(a^3, a), a)
"""


@pytest.mark.parametrize(("typed", "plain"), [row.split(" ; ") for row in TYPED.strip().split("\n")])
def test_typed_forms_mean_their_plain_form(typed, plain, scope):
    assert text(parse_expression(typed, scope)) == plain


def test_decimals_are_exact():
    assert parse_expression("1.00000000000000000001") == Number(1 + Fraction(1, 10**20))


def test_accents_and_subscripts_are_spelled_out():
    scope = parse_scope("let x̄, ŵ, θ̂, αₙ, µ0, w_λ, x_{new}: real")
    names = [declaration.name for declaration in scope.declarations]
    assert names == ["xbar", "w_hat", "theta_hat", "alpha_n", "mu0", "w_lambda", "x_new"]


def test_a_declared_name_outranks_an_alias():
    scope = parse_scope("let e, T, beta, tr, norm: real")
    assert text(parse_expression("e^T + beta(1 - e) + tr(e) + norm(e)", scope)) == (
        "e^(T) + beta*(1 - e) + tr*e + norm*e"
    )


def test_a_binder_binds_the_declared_spelling(scope):
    assert parse_expression("at(σ₀, σ_0, a)", scope) == Bind("at", "sigma0", Name("sigma0"), (Name("a"),))


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("0 < a ≤ 1", "0 < a and a <= 1"),
        ("a ≠ b or a == c and b ≥ c", "a != b or a = c and b >= c"),
        ("((a + b) > 1 or a > 1) & invertible(A)", "(a + b > 1 or a > 1) and invertible(A)"),
    ],
)
def test_conditions(typed, plain, scope):
    assert text(parse_condition(typed, scope)) == plain


@pytest.mark.parametrize(
    ("typed", "readings"),
    [
        ("1/2a", ["(1/2)*a", "1/(2*a)"]),
        ("a/b c", ["(a/b)*c", "a/(b*c)"]),
        ("1/2(a + b)", ["(1/2)*(a + b)", "1/(2*(a + b))"]),
        ("1/2σ²", ["(1/2)*σ²", "1/(2*σ²)"]),
        ("2^3a", ["(2^3)*a", "2^(3*a)"]),
        ("e^-a(b + c)", ["(e^-a)*(b + c)", "e^(-a*(b + c))"]),
        ("√2π", ["(√2)*π", "√(2*π)"]),
        ("g(a)", ["g*a", "define g(x)"]),
    ],
)
def test_ambiguous_input_shows_both_readings(typed, readings, scope):
    with pytest.raises(NotationError, match="ambiguous") as caught:
        parse_expression(typed, scope)
    assert all(reading in str(caught.value) for reading in readings)


@pytest.mark.parametrize("typed", ["2e-3", "A^T", "(A*A)^T", "gamma(e)"])
def test_a_declaration_can_make_input_ambiguous(typed):
    with pytest.raises(NotationError, match="ambiguous"):
        parse_expression(typed, parse_scope("let e, gamma: real\nlet T: size\nlet A: posdef(T)"))


@pytest.mark.parametrize(
    ("typed", "column", "advice"),
    [
        ("1 + ab", 5, "a*b"),
        ("Xw", 1, "X*w"),
        ("σ² + lamda", 6, "lambda"),
        ("sqr(a)", 1, "sqrt"),
        ("a + q", 5, "let q: real"),
        ("Sum(i, (i, 1, i))", 15, "let i: real"),
        ("Sum(i, (i, 1, n)) + i", 21, "let i: real"),
        ("e", 1, "exp(1)"),
        ("2*(a + (b)", 3, "add `)`"),
        ("a + b)", 6, "remove it"),
        ("y[1)", 4, "`]`"),
        ("|a", 1, "close it"),
        ("a +", 4, "missing"),
        ("a 2", 3, "write *"),
        ("2½", 2, "+ or *"),
        ("Beta(a)", 1, "Beta(a, b)"),
        ("exp(a, b)", 1, "exp(x)"),
        ("normal(a, b)", 1, "normal(x, mu, s)"),
        ("f", 1, "f(x)"),
        ("log a", 1, "log(x)"),
        ("a(b, c)", 1, "define"),
        ("Sum(a, i, 1, n)", 1, "Sum(e, (i, 1, n))"),
        ("Sum(g, (g, 1, n))", 9, "another name"),
        ("Vector(i, (i, 0, n))", 15, "(i, 1, n)"),
        ("diff(a, 2*a)", 9, "diff(e, x)"),
        ("diff(a, g)", 9, "`let`"),
        ("1/oo", 3, "bound"),
        ("Integral(t, (t, 0, oo - 1))", 20, "bound"),
        ("at(a, a, ∞)", 10, "bound"),
        ("g'", 2, "diff"),
        ("A^-1.T", 5, "brackets"),
        ("X[1][2]", 5, "X[i, j]"),
        ("n!!", 2, "brackets"),
        ("‖w‖₁", 1, "abs"),
        (r"\alpha", 1, "LaTeX"),
        ("“a”", 1, "quotation"),
        ("__import__('os')", 1, "define"),
    ],
)
def test_an_error_has_a_place_and_a_way_out(typed, column, advice, scope):
    with pytest.raises(NotationError) as caught:
        parse_expression(typed, scope)
    assert (caught.value.line, caught.value.column) == (1, column)
    assert advice in caught.value.suggestion
