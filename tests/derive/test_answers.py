"""An answer as SymPy and on arrays, against SciPy, NumPy and quadrature."""

import numpy as np
import pytest
import sympy
from scipy import integrate, stats

import derivations
from derivations.derive.solution import Notebook
from derivations.derive.steps.laws import filled
from derivations.derive.steps.moments import MOMENTS
from derivations.derive.steps.working import Working
from derivations.notation.document import Scope
from derivations.notation.families import FAMILIES
from derivations.notation.meaning.laws import Law
from derivations.notation.parse import parse_expression
from derivations.refute import evaluate

COIN = """
let n: size
let a, b: positive
theta ~ Beta(a, b)
x[i] ~ Bernoulli(theta) for i in 1..n
"""
LAWS = {
    "Bernoulli": ("0.3", stats.bernoulli(0.3)),
    "Binomial": ("7, 0.3", stats.binom(7, 0.3)),
    "Poisson": ("2.5", stats.poisson(2.5)),
    "Geometric": ("0.3", stats.geom(0.3, loc=-1)),
    "NegativeBinomial": ("2.5, 0.3", stats.nbinom(2.5, 0.3)),
    "DiscreteUniform": ("2, 8", stats.randint(2, 9)),
    "BetaBinomial": ("7, 1.5, 2.5", stats.betabinom(7, 1.5, 2.5)),
    "Normal": ("1.5, 4", stats.norm(1.5, 2)),
    "LogNormal": ("0.5, 0.25", stats.lognorm(0.5, scale=np.exp(0.5))),
    "Uniform": ("1, 4", stats.uniform(1, 3)),
    "Beta": ("1.5, 2.5", stats.beta(1.5, 2.5)),
    "Exponential": ("2.5", stats.expon(scale=0.4)),
    "ChiSquared": ("5", stats.chi2(5)),
    "Gamma": ("1.5, 2.5", stats.gamma(1.5, scale=0.4)),
    "InverseGamma": ("4.5, 2.5", stats.invgamma(4.5, scale=2.5)),
    "Pareto": ("4.5, 2.5", stats.pareto(4.5, scale=2.5)),
    "Laplace": ("1.5, 2.5", stats.laplace(1.5, 2.5)),
    "StudentT": ("5, 1.5, 4", stats.t(5, 1.5, 2)),
    "Weibull": ("1.5, 2.5", stats.weibull_min(1.5, scale=2.5)),
    "Wald": ("1.5, 2.5", stats.invgauss(1.5 / 2.5, scale=2.5)),
}


def answer(text):
    [found] = derivations.derive(text).answers
    return found


def test_a_posterior_broadcasts():
    grid, tosses = np.linspace(0, 1, 5), [1, 0, 1, 1]
    found = answer(f"{COIN}\np(theta | x) = ?").evaluate(a=2, b=3, x=tosses, θ=grid)
    np.testing.assert_allclose(found, stats.beta(5, 4).pdf(grid))


def test_an_answer_is_a_sympy_expression():
    found = answer("let a, b: positive\nr ~ Gamma(a, b)\nk ~ Poisson(r)\n\nE[r | k] = ?").expression
    a, b = sympy.symbols("a b", positive=True)
    k = sympy.Symbol("k", integer=True, nonnegative=True)
    assert sympy.simplify(found - (a + k) / (b + 1)) == 0


def test_a_matrix_answer_is_ridge():
    text = """
    let n, d: size
    let X: matrix(n, d)
    let sigma, tau: positive
    w[j] ~ Normal(0, tau^2) for j in 1..d
    y[i] ~ Normal(row(X, i).T * w, sigma^2) for i in 1..n

    argmax(p(w | y), w) = ?
    """
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(6, 3)), rng.normal(size=6)
    stacked, *_ = np.linalg.lstsq(np.vstack([X, 0.25 * np.eye(3)]), np.r_[y, np.zeros(3)])
    np.testing.assert_allclose(answer(text).evaluate(X=X, y=y, sigma=0.5, tau=2), stacked)


def test_an_evidence_agrees_with_quadrature():
    text = "let n: size\nlet m: real\nlet t, v: positive\nmu ~ Normal(m, t)\n"
    found = answer(f"{text}x[i] ~ Normal(mu, v) for i in 1..n\n\np(x) = ?")
    data = [0.3, 1.9, 1.1]
    area, _ = integrate.quad(
        lambda mu: stats.norm(mu, 0.5).pdf(data).prod() * stats.norm(1, 2).pdf(mu), -9, 9
    )
    assert found.evaluate(x=data, m=1, t=4, v=0.25) == pytest.approx(area)


@pytest.mark.parametrize(
    ("inputs", "words"),
    [
        ({"a": 0.5, "b": 1}, "a > 1 is broken"),
        ({"a": 3}, "needs a value for b"),
        ({"a": 3, "b": 1, "c": 1}, "has no input c"),
        ({"a": 3, "b": -1}, "b must be positive"),
    ],
)
def test_values_that_the_answer_does_not_allow_are_refused(inputs, words):
    found = answer("let a, b: positive\nv ~ InverseGamma(a, b)\n\nE[v] = ?")
    assert found.conditions == ["a > 1"]
    with pytest.raises(ValueError, match=words):
        found.evaluate(**inputs)


@pytest.mark.parametrize("name", [name for name in MOMENTS if FAMILIES[name].form == "scalar"])
def test_the_moments_are_scipys(name):
    (typed, peer), known = LAWS[name], MOMENTS[name]
    law = Law(FAMILIES[name], tuple(map(parse_expression, typed.split(","))))
    work = Working(Scope(), Notebook(frozenset()))
    found = [
        evaluate(filled(work, one, law), Scope(), {})
        for one in (known.mean, known.variance, *known.logarithms)
    ]
    logarithms = [peer.expect(one) for one in (np.log, lambda x: np.log(1 - x))[: len(known.logarithms)]]
    assert list(map(float, found)) == pytest.approx([peer.mean(), peer.var(), *logarithms], rel=1e-6)


@pytest.mark.parametrize(
    ("law", "peer"),
    [
        ("Dirichlet(t)", stats.dirichlet([0.2, 0.3, 0.5])),
        ("Multinomial(7, t)", stats.multinomial(7, [0.2, 0.3, 0.5])),
    ],
)
def test_the_moments_of_vectors_are_scipys(law, peer):
    text = f"let K: size\nlet t: simplex(K)\nx ~ {law}\n\nE[x] = ?\n\nCov[x] = ?"
    mean, covariance = (one.evaluate(t=[0.2, 0.3, 0.5]) for one in derivations.derive(text).answers)
    np.testing.assert_allclose(mean, peer.mean())
    np.testing.assert_allclose(covariance, peer.cov())
