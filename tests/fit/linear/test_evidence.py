import numpy as np
import pytest
from scipy import optimize, stats
from sklearn.linear_model import BayesianRidge

from derivations.fit.fitting import fit


def problem(rows, columns):
    rng = np.random.default_rng(1)
    x = rng.normal(size=(rows, columns)) * 0.7 ** np.arange(columns).clip(0, 12)
    return x, x @ rng.normal(size=columns) + 0.5 * rng.normal(size=rows)


@pytest.mark.parametrize(("rows", "columns"), [(40, 4), (90, 45), (9000, 12), (40, 220), (300, 220)])
def test_scikit_learn_finds_the_same_variances(rows, columns):
    x, y = problem(rows, columns)
    flat = {"alpha_1": 0, "alpha_2": 0, "lambda_1": 0, "lambda_2": 0}
    peer = BayesianRidge(fit_intercept=False, tol=1e-14, max_iter=500, **flat).fit(x, y)
    found = fit("bayes-regression", (x, y), no_intercept=True).estimates
    assert found["noise_variance"] == pytest.approx(1 / peer.alpha_, rel=1e-9)
    assert found["prior_variance"] == pytest.approx(1 / peer.lambda_, rel=1e-9)
    np.testing.assert_allclose(found["coefficients"], peer.coef_, atol=1e-9)


@pytest.mark.parametrize("given", [{}, {"noise_variance": 2.0}, {"prior_variance": 0.1}])
@pytest.mark.parametrize("columns", [3, 220])
def test_a_direct_search_finds_no_more_evidence(given, columns):
    x, y = problem(25, columns)
    contrasts = np.linalg.svd(np.ones((25, 1)))[0][:, 1:].T
    kernel = contrasts @ x @ x.T @ contrasts.T

    def log_evidence(logs):
        noise, prior = (
            given.get("noise_variance", np.exp(logs[0])),
            given.get("prior_variance", np.exp(logs[1])),
        )
        return stats.multivariate_normal.logpdf(
            contrasts @ y, cov=noise * np.eye(24) + prior * kernel
        ) - np.log(5)

    found = fit("bayes-regression", (x, y + 10), **given).estimates
    best = optimize.minimize(lambda logs: -log_evidence(logs), [0, 0])
    assert found["log_evidence"] == pytest.approx(-best.fun, abs=1e-7)
    logs = np.log([found["noise_variance"], found["prior_variance"]])
    assert found["log_evidence"] == pytest.approx(log_evidence(logs), rel=1e-12)
    assert given.items() <= {key: found[key] for key in given}.items()


def test_no_signal_gives_a_prior_variance_of_zero():
    y = np.array([1, -1, -1, 1.1])
    answer = fit("bayes-regression", ([1, 2, 3, 4], y), predict=9)
    assert answer.estimates["prior_variance"] == answer.estimates["coefficients"][1] == 0
    assert answer.estimates["noise_variance"] == pytest.approx(y.var(ddof=1))
    assert answer.estimates["predictive_variance"] == pytest.approx(y.var(ddof=1) * (1 + 1 / 4))
    assert any("prior variance of 0" in note for note in answer.notes)


def test_an_exact_fit_has_no_noise_and_no_evidence(fit_text):
    answer = fit_text("bayes-regression", "x,y\n0.1,1.3\n0.2,1.6\n0.7,3.1\n0.9,3.7", y="y", predict=2)
    assert answer.estimates["coefficients"].tolist() == [1, 3]
    assert (answer.estimates["noise_variance"], answer.estimates["log_evidence"]) == (0, None)
    assert (answer.estimates["predictive_mean"], answer.estimates["predictive_variance"]) == (7, 0)
    assert any("grows without bound" in note for note in answer.notes)


@pytest.mark.parametrize("columns", [30, 230])
def test_a_wide_fit_without_noise_keeps_the_prior_where_no_row_reaches(columns):
    x = np.random.default_rng(2).normal(size=(6, columns))
    y = np.linalg.svd(x)[0][:, 0]
    found = fit("bayes-regression", (x, y), no_intercept=True).estimates
    inverse = np.linalg.pinv(x)
    prior = np.sum((inverse @ y) ** 2) / 6
    assert (found["noise_variance"], found["prior_variance"]) == (0, pytest.approx(prior))
    np.testing.assert_allclose(found["coefficients"], inverse @ y, atol=1e-12)
    np.testing.assert_allclose(found["covariance"], prior * (np.eye(columns) - inverse @ x), atol=1e-14)


@pytest.mark.parametrize("table", ["x,y\n1,2", "x,y\n1,2\n2,5", "x,y\n1,2\n2,2\n3,2", "x,y\n1,2\n1,3\n1,7"])
def test_rows_that_cannot_choose_the_variances_are_refused(table, fit_text):
    with pytest.raises(ValueError, match="give --noise-variance and --prior-variance"):
        fit_text("bayes-regression", table, y="y")
