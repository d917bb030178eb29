"""Medians, quantiles, erfinv, and the density of an expression."""

import pytest
from scipy import special, stats

import derivations
from derivations.notation.errors import NotationError
from derivations.notation.explain import understood
from derivations.notation.latex import latex
from derivations.notation.mathml import typeset
from derivations.notation.parse import parse_expression, parse_scope
from derivations.notation.text import text
from derivations.refute import refute
from tests.kernel.proving import claims_in, is_proved, last_claim

FALSE = claims_in("false-quantiles.txt")
MODEL = "let u: probability\nlet t: real\nlet v: vector(2)\nlet R: random\nX, Y ~ Normal(0, 1)\n"


@pytest.mark.parametrize("name", FALSE)
def test_a_false_claim_is_refuted(name):
    assert refute(last_claim(FALSE[name])).status == "refuted"


@pytest.mark.parametrize(
    ("model", "expression", "expected"),
    [
        ("", "quantile(Normal(1, 4), 0.9)", stats.norm(1, 2).ppf(0.9)),
        ("", "quantile(Gamma(3, 2), 0.2)", stats.gamma(3, scale=1 / 2).ppf(0.2)),
        ("", "median(Beta(2, 5))", stats.beta(2, 5).median()),
        ("", "quantile(Cauchy(1, 3), 0.01)", stats.cauchy(1, 3).ppf(0.01)),
        ("", "quantile(Poisson(3), 0.7)", stats.poisson(3).ppf(0.7)),
        ("", "median(Binomial(3, 1/2))", stats.binom(3, 0.5).ppf(0.5)),
        ("X ~ Exponential(2)", "quantile(-X, 0.3)", -stats.expon(scale=1 / 2).ppf(0.7)),
        ("X ~ Exponential(2)", "median(X | X > 1)", stats.expon(1, 1 / 2).median()),
        ("X ~ Normal(0, 1)", "p(1 - 3*X = 2)", stats.norm(1, 3).pdf(2)),
        ("X ~ Gamma(3, 1)", "p(2*X = 5)", stats.chi2(6).pdf(5)),
        ("X ~ Poisson(3)", "p(X/2 = 3/2)", stats.poisson(3).pmf(3)),
        ("", "erfinv(-0.999)", special.erfinv(-0.999)),
        ("", "Phi^-1(0.975)", stats.norm.ppf(0.975)),
    ],
)
def test_the_meaning_is_that_of_scipy(model, expression, expected):
    def status(relation, bound):
        return refute(last_claim(f"{model}\n\n{expression} {relation} {bound:.9f}")).status

    low, high = expected - 1e-4, expected + 1e-4
    assert status(">", low) == status("<", high) == "agreed"
    assert {status("<", low), status(">", high)} <= {"refuted", "doubted"}


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("median(X + Y | X)", r"\operatorname{median}(X + Y \mid X)"),
        ("quantile(X, u | X > 0)", r"\operatorname{quantile}(X, u \mid X > 0)"),
        ("quantile(Gamma(2, 3), u)", r"\operatorname{quantile}(\mathrm{Gamma}(2, 3), u)"),
        ("p(X + Y = t | X)", r"p(X + Y = t \mid X)"),
        ("Phiinv(u)", r"\Phi^{-1}(u)"),
        ("erfinv(u)", r"\operatorname{erf}^{-1}(u)"),
    ],
)
def test_it_is_printed(typed, printed):
    scope = parse_scope(MODEL)
    tree = parse_expression(typed, scope)
    assert (text(tree), latex(tree, scope)) == (typed, printed)
    assert typeset(printed).startswith("<math")


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("median(v)", "sample is not supported"),
        ("median(X, Y, 3)", "cannot take 3"),
        ("quantile(X)", "cannot take 1"),
        ("median(Beta(X^2, 1))", "ambiguous"),
        ("p(X + Y = X)", "fixed value"),
        ("p(X + Y = t, X = 0)", "only alone"),
    ],
)
def test_it_is_an_error(typed, message):
    with pytest.raises(NotationError, match=message):
        parse_expression(typed, parse_scope(MODEL))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("median(X*v) = 0", "scalars only"),
        ("p(max(X, 0) = t) = Normal(t | 0, 1)", "mass at a point"),
        ("p(X - X = t) = 0", "a convention"),
        ("T ~ Exponential(1)\n\np(2*T = t) = p(T = t/2)/2", "a convention"),
        ("p(2*R = t) = 0", "needs a density of `R`"),
    ],
)
def test_it_is_undecided(line, cause):
    report = derivations.check(f"{MODEL}\n{line}")
    assert report.verdict == "undecided" and cause in report.lines[-1].reason


def test_a_declared_name_hides_the_word():
    assert is_proved(
        "let median, quantile, x: real\n\nmedian(x + 1) - quantile = median*x + median - quantile"
    )


def test_the_convention_is_explained():
    lines = understood(last_claim(f"{MODEL}\nmedian(X) = 0"))
    assert "where median(X) is the least value at which the distribution function reaches 1/2" in lines
    assert "averaged over X" in lines
