"""Probability in LaTeX, in words and in SymPy."""

import pickle
import re

import pytest
import sympy as sp
from scipy import special, stats

from derivations.book.layout import line_html
from derivations.notation.errors import NotationError
from derivations.notation.explain import understood
from derivations.notation.latex import (
    chain_latex,
    conclusion_latex,
    constant_remarks,
    declarations_latex,
    latex,
)
from derivations.notation.mathml import typeset
from derivations.notation.parse import parse_condition, parse_document, parse_expression, parse_scope
from derivations.notation.symbolic import to_sympy
from derivations.notation.text import text

SCOPE = parse_scope("""
let n, k: size
let a, b: positive
let X, Y, Z: random
let A, B: event
let u: random vector(n)
let q: density(Z)
let f: function
let S: vector(n, posdef(2))
let w: vector(n)
theta ~ Beta(a, b)
x[i] ~ Bernoulli(theta) for i in 1..n
h ~ Poisson(a/2)
""")
PRINTED = r"""
p(theta | x) ; p(\theta \mid \mathbf{x})
p(x[1] = 1 | theta) ; p(x_{1} = 1 \mid \theta)
E[X]^2 * Var[X | Y] ; \mathbb{E}[X]^{2} \operatorname{Var}[X \mid Y]
E[X/2 | Y] ; \mathbb{E}\!\left[ \frac{X}{2} \,\middle|\, Y \right]
Cov[u] ; \operatorname{Cov}[\mathbf{u}]
Pr(X > 0 | Y > 0) ; \Pr(X > 0 \mid Y > 0)
P(A | B) ; \Pr(A \mid B)
Pr(A and X > 0 | not B) ; \Pr(A \text{ and } X > 0 \mid \neg B)
p(A | Y) / p(A) ; \frac{p(A \mid Y)}{p(A)}
E[A | B] ; \mathbb{E}[A \mid B]
E_q[log(q(Z))] ; \mathbb{E}_{q}[\log q(Z)]
KL(q(Z), p(Z | X)) ; \mathrm{KL}(q(Z) \parallel p(Z \mid X))
Normal(X | 0, a/2) ; \mathcal{N}(X \mid 0, a/2)
Beta(theta | a, b) * Beta(a, b) ; \mathrm{Beta}(\theta \mid a, b) \, \mathrm{B}(a, b)
Integral(p(X, Z), Z) ; \int p(X, Z) \, \mathrm{d}Z
Sum(p(h), h) ; \sum_{h} p(h)
[[a, b], [w[1], 0]] ; \begin{bmatrix} a & b \\ {} w_{1} & 0 \end{bmatrix}
det(S[k]) * S[k][1, 2] ; \det(\mathbf{S}_{k}) \, [\mathbf{S}_{k}]_{1,2}
diff(f(w[1]), w[k]) ; \frac{\partial}{\partial w_{k}} f(w_{1})
Sum(w[j], (j, 1, n), j != k) ; \sum_{\begin{subarray}{c} j=1 \\ {} j \ne k \end{subarray}}^{n} w_{j}
indicator(X > a) ; \mathbb{I}[X > a]
sigmoid(a) + Phi(a) ; \sigma(a) + \Phi(a)
log2(a) * log(a, b) ; \log_{2}(a) \log_{b} a
a * ‖w‖² ; a \lVert \mathbf{w}\rVert^{2}
f''(a)^2 ; f''(a)^{2}
zeros(n, k) ; \mathbf{0}_{n \times k}
"""


@pytest.mark.parametrize(("source", "tex"), [row.split(" ; ") for row in PRINTED.strip().split("\n")])
def test_expressions_look_as_in_a_textbook(source, tex):
    assert latex(parse_expression(source, SCOPE), SCOPE) == tex
    assert typeset(tex)


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("independent(X, Y | Z)", "X⫫Y∣Z"),
        ("independent((X, Y), Z)", "(X,Y)⫫Z"),
        ("independent(X, Y, Z)", "X,Y,Z mutually independent"),
        ("iid(u | Z)", "u1,...,un i.i.d. given Z"),
    ],
)
def test_independence(source, shown):
    mathml = typeset(latex(parse_condition(source, SCOPE), SCOPE))
    assert re.sub("<.*?>", "", mathml).replace("\N{NBSP}", " ") == shown


def test_declarations():
    assert declarations_latex(SCOPE.declarations, SCOPE)[2:] == [
        r"X, Y, Z \in \mathbb{R} \text{ (random)}",
        r"A, B \text{ (events)}",
        r"\mathbf{u} \in \mathbb{R}^{n} \text{ (random)}",
        r"q(Z) > 0 \text{ (a density)}",
        r"f : \mathbb{R} \to \mathbb{R}",
        r"\mathbf{S}_{1}, \ldots, \mathbf{S}_{n} \in \mathbb{R}^{2 \times 2} \text{, positive definite}",
        r"\mathbf{w} \in \mathbb{R}^{n}",
        r"\theta \sim \mathrm{Beta}(a, b)",
        r"x_{i} \sim \mathrm{Bernoulli}(\theta) \quad \text{for } i = 1, \ldots, n",
        r"h \sim \mathrm{Poisson}(a/2)",
    ]


def test_a_built_in_gives_way_to_a_name_that_prints_like_it():
    scope = parse_scope("let p, sigma: positive\nlet X: random")
    assert latex(parse_expression("sigmoid(sigma)", scope), scope) == r"\operatorname{sigmoid}(\sigma)"
    assert latex(parse_expression("p(X)", SCOPE), scope) == "P(X)"


@pytest.mark.parametrize(
    ("source", "conclusion"),
    [
        ("a + b = a + const(a) = a + 1 = 1 + a", r"a + b = 1 + a + \mathrm{const}"),
        ("a + b = a + const(a)", r"a + b = a + \mathrm{const}"),
        ("a = b <=> 2a = 2b => a <= b", r"a = b \Rightarrow a \le b"),
        ("a = b <=> 2a = 2b", r"a = b \Leftrightarrow 2 a = 2 b"),
        (
            "argmax(-a - b, a) = argmin(a, a)",
            r"\operatorname*{arg\,max}_{a} \, [-a - b] = \operatorname*{arg\,min}_{a} \, a",
        ),
    ],
)
def test_a_conclusion_claims_no_more_than_its_chain(source, conclusion):
    assert conclusion_latex(parse_document(source, SCOPE)[0]) == conclusion


def test_the_variable_of_a_constant_is_said_once():
    (chain,) = parse_document("a + b = b + a = a + const(a) = a + 1 + const(a)", SCOPE)
    assert constant_remarks(chain) == {2: "Here const is any term that is free of `a`."}


def test_a_long_line_breaks_between_its_terms_and_not_at_a_bar():
    term = "KL(q(Z), p(Z | X)) + E[X/2 | Y]"
    html = line_html(latex(parse_expression(f"{term} + {term}", SCOPE), SCOPE))
    assert [re.sub("<.*?>", "", part)[0] for part in re.findall("<math.*?</math>", html)] == list("K+++")


def test_the_shared_claims_are_typeset_and_explained(shared):
    files = sorted((shared / "claims/probability").glob("*/*.deriv"))
    assert files
    for chain in (chain for file in files for chain in parse_document(file.read_text(encoding="utf-8"))):
        for tex in (chain_latex(chain), *declarations_latex(chain.scope.declarations, chain.scope)):
            assert typeset(tex)
        assert all(map(understood, chain.claims()))


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("E[X | Y] = Y", ["averaged over X", "at every value of Y", "no independence"]),
        ("E[x[1]] = 1", ["for all a, b", "with theta ~ Beta(a, b)", "entries are independent, given theta"]),
        ("E[h * theta] = 1", ["it is independent of theta"]),
        ("Normal(X | a, b) > 0", ["variance = b", "not a standard deviation"]),
        ("p(h) = p(X)", ["as probabilities: p(h)", "may exceed 1: p(X)"]),
        ("argmin(a^2, a) = 1", ["all allowed a", "just one member"]),
        ("a + b = a + const(a)", ["added term that stays the same as a varies", "held fixed: b"]),
        ("a = 1 => a > 0", ["neither is itself claimed"]),
        ("suppose independent(X, Y, Z)\nE[X] = 0", ["not only in pairs"]),
        ("suppose E[X | Y] = 0\nE[X] = 0", ["in the assumptions, at every value of Y"]),
    ],
)
def test_an_explanation_says(source, said):
    lines = "\n".join(understood(parse_document(source, SCOPE)[0].claims()[0]))
    assert [words for words in said if words not in lines] == []


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("E[theta^2]", stats.beta(3, 2).moment(2)),
        ("E[h]", stats.poisson(1.5).mean()),
        ("Normal(1 | a, b)", stats.norm(3, 2**0.5).pdf(1)),
        ("sigmoid(a) + Phi(b) + log(a, b)", special.expit(3) + special.ndtr(2) + 1.584962500721156),
        ("det([[a, b], [1, a]])", 7),
    ],
)
def test_sympy_gets_the_value(source, expected):
    exported = to_sympy(parse_expression(source, SCOPE), SCOPE)
    point = dict(zip(sp.symbols("a b", positive=True), (3, 2), strict=True))
    assert float(exported.subs(point).doit()) == pytest.approx(expected)


@pytest.mark.parametrize("source", ["E[X]", "p(X | Y)", "det(S[k])"])
def test_what_sympy_lacks_is_refused(source):
    with pytest.raises(NotationError, match="SymPy"):
        to_sympy(parse_expression(source, SCOPE), SCOPE)


@pytest.mark.parametrize(
    ("source", "printed", "plain"),
    [
        ("p(x | s)", r"p(x \mid s)", "p(x)"),
        ("p(x | mu, s^2)", r"p(x \mid \mu, s^{2})", "p(x | mu)"),
        ("p(mu = 0 | x, m, s)", r"p(\mu = 0 \mid x, m, s)", "p(mu = 0 | x)"),
    ],
)
def test_a_fixed_parameter_after_the_bar_is_printed_and_changes_nothing(source, printed, plain):
    scope = parse_scope("let m: real\nlet s: positive\nmu ~ Normal(m, 1)\nx ~ Normal(mu, s^2)")
    density, without = (
        pickle.loads(pickle.dumps(parse_expression(source, scope))),
        parse_expression(plain, scope),
    )
    assert (text(density), latex(density, scope)) == (source, printed)
    assert density == without == density
    assert len({density, without}) == 1


@pytest.mark.parametrize(
    "typed", ["{}", "{} / 2", "{} * a", "a * {}", "-{} + a", "E[{}]", "a * {} / 2 + u.T * X * u"]
)
def test_a_squared_length_prints_as_it_was_typed_and_has_one_tree(typed):
    norm, product = (parse_expression(typed.format(one), SCOPE) for one in ("norm(u)^2", "(u.T * u)"))
    assert norm == product == norm and hash(norm) == hash(product)
    assert r"\lVert \mathbf{u}\rVert^{2}" in latex(pickle.loads(pickle.dumps(norm)), SCOPE)
    assert r"\lVert" not in latex(parse_expression(typed.format("u.T * u"), SCOPE), SCOPE)


def test_a_line_breaks_before_an_argmin_and_not_between_it_and_its_operand():
    side = r"\operatorname*{arg\,min}_{w} \, [\lVert Y - X W\rVert^{2} + \lambda \lVert W\rVert^{2}]"
    parts = re.findall(r"<math.*?</math>", line_html(f"{side} = {side}"))
    assert [("<munder>" in part, "]" in part) for part in parts] == [(True, True)] * 2
