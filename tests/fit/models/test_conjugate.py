"""The models of one column, against SciPy, quadrature and exact arithmetic."""

import re
from fractions import Fraction
from math import log

import mpmath
import numpy as np
import pytest
from scipy import integrate, stats

from derivations.fit.errors import DataError
from derivations.fit.fitting import fit


def by_quadrature(joint, low, high):
    """The log evidence and the posterior mean."""
    evidence = integrate.quad(joint, low, high, epsabs=0)[0]
    return log(evidence), integrate.quad(lambda t: t * joint(t), low, high, epsabs=0)[0] / evidence


@pytest.mark.parametrize(
    "outcomes",
    ["1 0 1", "1.0 0.0 1.0", "H t h", "Heads TAILS heads", "YES no Yes", "y n y", "TRUE false True", "T F T"],
)
def test_outcomes(outcomes, fit_text):
    for header in ("toss\n", "", "Coin tosses\ntoss\n"):
        found = fit_text("coin", header + outcomes.replace(" ", "\n")).estimates
        assert (found["alpha"], found["beta"]) == (3, 2)


@pytest.mark.parametrize(
    ("outcomes", "success", "mle"),
    [
        ("H T T", "t", 2 / 3),
        ("up down up", "UP", 2 / 3),
        ("T T", "H", 0),
        ("T T", None, 0),
        ("yes no no", True, 1 / 3),
    ],
)
def test_which_outcome_succeeds(outcomes, success, mle):
    assert fit("coin", outcomes.split(), success=success).estimates["mle"] == mle


@pytest.mark.parametrize(
    ("alpha", "beta", "mode"),
    [
        (3, 2, 2 / 3),
        (1, 2, 0),
        (0.5, 2, 0),
        (0.5, 1, 0),
        (2, 1, 1),
        (1, 0.5, 1),
        (1, 1, None),
        (0.5, 0.7, None),
    ],
)
def test_the_mode_of_every_shape_of_beta(alpha, beta, mode):
    answer = fit("coin", {"h": [0], "n": [0]}, successes="h", trials="n", alpha=alpha, beta=beta)
    assert (answer.estimates["mode"], answer.estimates["mle"]) == (mode, None)
    assert any("mode" in note for note in answer.notes) == (min(alpha, beta) <= 1)


def test_coin_against_scipy():
    data = {"h": np.array([90, 50], np.int8), "t": np.array([70, 60], np.int8)}
    answer = fit("coin", data, successes="h", failures="t", alpha=2.5, beta=4)
    assert answer.estimates["log_evidence"] == pytest.approx(
        stats.betabinom.logpmf(140, 270, 2.5, 4), rel=1e-11
    )
    np.testing.assert_allclose(stats.beta.cdf(answer.estimates["interval"], 142.5, 134), [0.025, 0.975])
    assert answer.posterior.mean() == answer.predictive.pmf(1) == pytest.approx(142.5 / 276.5)


def test_huge_counts_keep_their_evidence():
    coin = fit("coin", {"h": [4 * 10**15] * 3000, "n": [9 * 10**15] * 3000}, successes="h", trials="n")
    assert coin.estimates["log_evidence"] == pytest.approx(-log(27 * 10**18 + 1), rel=1e-15)
    counts, exposures = [10**12 + 10**6, 3 * 10**12, 0], [1, 3, 2.0**-40]
    with mpmath.workdps(50):
        total, exposure = sum(counts), mpmath.fsum(exposures)
        expected = sum(
            k * mpmath.log(t) - mpmath.loggamma(k + 1) for k, t in zip(counts, exposures, strict=True)
        )
        rate = mpmath.mpf("1e-12")
        expected += mpmath.log(rate) + mpmath.loggamma(total + 1) - (total + 1) * mpmath.log(exposure + rate)
    found = fit("counts", counts, exposure=exposures, shape=1, rate=1e-12).estimates["log_evidence"]
    assert found == pytest.approx(float(expected), rel=1e-11)


def test_counts_against_quadrature():
    counts, exposures = np.array([3, 0, 41]), np.array([0.5, 0.25, 9])
    answer = fit("counts", counts, exposure=exposures, shape=2, rate=4)
    joint = lambda r: stats.poisson.pmf(counts, r * exposures).prod() * stats.gamma.pdf(r, 2, scale=1 / 4)  # noqa: E731
    assert (answer.estimates["log_evidence"], answer.estimates["mean"]) == pytest.approx(
        by_quadrature(joint, 0, 12)
    )
    assert answer.predictive.mean() == pytest.approx(answer.posterior.mean())
    np.testing.assert_allclose(
        stats.gamma.cdf(answer.estimates["interval"], 46, scale=1 / 13.75), [0.025, 0.975]
    )


def test_waiting_times_against_quadrature():
    waits = np.array([0.3, 2.5, 0, 1.1])
    answer = fit("waiting-times", waits, shape=2, rate=4)
    joint = lambda r: stats.expon.pdf(waits, scale=1 / r).prod() * stats.gamma.pdf(r, 2, scale=1 / 4)  # noqa: E731
    assert (answer.estimates["log_evidence"], answer.estimates["mean"]) == pytest.approx(
        by_quadrature(joint, 0, 30)
    )
    assert answer.predictive.sf(2) == pytest.approx(answer.posterior.expect(lambda r: np.exp(-2 * r)))


def test_normal_against_the_joint_normal():
    x = np.array([1, 2, 6.5])
    answer = fit("normal", x, noise_variance=4, prior_mean=-1, prior_variance=9)
    joint = stats.multivariate_normal.logpdf
    evidence = joint(x, -np.ones(3), 4 * np.eye(3) + 9)
    assert answer.estimates["log_evidence"] == pytest.approx(evidence)
    assert answer.predictive.logpdf(7) == pytest.approx(
        joint([*x, 7], -np.ones(4), 4 * np.eye(4) + 9) - evidence
    )


def test_normal_gamma_against_the_joint_t():
    x = np.array([1, 2, 6.5])
    answer = fit("normal-gamma", x, prior_mean=-1, prior_count=0.5, shape=2, rate=3)

    def joint(values):
        return stats.multivariate_t.logpdf(
            values, -np.ones(len(values)), 1.5 * (np.eye(len(values)) + 2), df=4
        )

    assert answer.estimates["log_evidence"] == pytest.approx(joint(x))
    assert answer.predictive.logpdf(7) == pytest.approx(joint([*x, 7]) - joint(x))
    assert answer.estimates["predictive_variance"] == pytest.approx(answer.predictive.var())
    assert answer.estimates["variance"] == pytest.approx(answer.posterior.var())


@pytest.mark.parametrize("intercept", [False, True])
def test_unknown_noise_against_the_joint_t(intercept):
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(7, 2)), rng.normal(size=7)
    flags = {"lambda_": 0.5, "shape": 2, "rate": 3, "no_intercept": not intercept}
    answer = fit("unknown-noise", (x[:6], y[:6]), predict=x[6], **flags)

    def joint(n):
        # A flat prior on the intercept leaves only the differences between rows as evidence.
        keep = np.eye(n)[1:] - np.eye(n)[0] if intercept else np.eye(n)
        shape = 1.5 * keep @ (np.eye(n) + 2 * x[:n] @ x[:n].T) @ keep.T
        return stats.multivariate_t.logpdf(keep @ y[:n], shape=shape, df=4)

    assert answer.estimates["log_evidence"] == pytest.approx(joint(6))
    assert answer.predictive.logpdf(y[6]) == pytest.approx(joint(7) - joint(6))
    np.testing.assert_allclose(answer.posterior.loc, answer.estimates["coefficients"])


def test_a_variance_of_close_decimals_is_exact(fit_text):
    values = ["1000000000.2", *["1000000000.1", "1000000000.3"] * 5000]
    found = fit_text("normal", "\n".join(["x", *values])).estimates
    assert found == {"sample_mean": 1000000000.2, "mle_variance": float(Fraction(100, 10001))}
    assert fit_text("normal", "x\n0.1\n0.1\n0.1").estimates["mle_variance"] == 0
    assert fit_text("normal", "x\n0.1\n0.2\n-0.3").estimates["sample_mean"] == 0


def test_categories_against_scipy(fit_text):
    answer = fit_text("categories", "pet,n\ncat,3\n dog,5\ncat,1\nNone,0", count="n", alpha=2)
    assert answer.estimates["alpha"] == {"None": 2, "cat": 6, "dog": 7}
    assert list(answer.estimates["mean"].values()) == pytest.approx(stats.dirichlet.mean([2, 6, 7]))
    assert answer.estimates["mode"] == pytest.approx({"None": 1 / 12, "cat": 5 / 12, "dog": 6 / 12})
    assert answer.estimates["interval"]["cat"] == pytest.approx(stats.beta.interval(0.95, 6, 9))
    assert fit("categories", ["a", "b"], count=[0, 3], alpha=0.5).estimates["mode"] is None


@pytest.mark.parametrize(
    ("model", "table", "flags", "message"),
    [
        ("coin", "toss\nH\nX\nT\nH", {}, 'row 3, column "toss": "X" stands beside "H" and "T"'),
        ("coin", "toss\n1\n0\n2", {"success": 1}, 'row 4, column "toss": "2"'),
        ("coin", "toss\nH\n1\n0", {}, 'row 2, column "toss": "H"'),
        ("coin", "toss\nup\ndown", {}, "--success"),
        ("coin", "toss\nH\nT", {"success": "X"}, "neither of the outcomes"),
        ("coin", "h,n\n1,20\n12,10", {"successes": "h", "trials": "n"}, 'row 3, column "h": 12 successes'),
        ("coin", "h,t\n1,-2", {"successes": "h", "failures": "t"}, 'column "t": -2 is negative'),
        ("counts", "k\n1\n2.5", {}, 'row 3, column "k": 2.5 is not a whole number'),
        ("counts", "k\n1e17", {}, "too large"),
        ("counts", "k,t\n1,0", {"exposure": "t"}, 'row 2, column "t": 0 is not positive'),
        ("waiting-times", "t\n1\n-0.5", {}, "-0.5 is negative"),
        ("categories", "c,n\na,-1", {"count": "n"}, "-1 is negative"),
        ("least-squares", "x,y,w\n1,2,0", {"y": "y", "weights": "w"}, 'column "w": 0 is not positive'),
        ("least-squares", "x,y\n1e40,2", {"y": "y", "degree": 9}, "to the power 9"),
    ],
)
def test_impossible_data_are_refused(model, table, flags, message, fit_text):
    prior = {"shape": 1, "rate": 1} if model in ("counts", "waiting-times") else {}
    with pytest.raises(DataError, match=re.escape(message)):
        fit_text(model, table, **flags, **prior)


def test_case_matters_among_categories_but_for_the_usual_outcomes():
    answer = fit("categories", ["Aa", "aa", "aa", "Yes", "YES"])
    assert answer.estimates["counts"] == {"Aa": 1, "aa": 2, "yes": 2}
    assert any("differ only in case" in note for note in answer.notes)
