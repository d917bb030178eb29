import numpy as np
import pytest
from sklearn.linear_model import Lasso

from derivations.fit.fitting import fit

SHAPES = [(30, 5), (6, 15), (120, 50), (25, 45), (9000, 12), (30, 400), (260, 210)]


def problem(rows, columns, kind):
    rng = np.random.default_rng(rows)
    x = rng.normal(size=(rows, columns))
    if kind == "correlated":
        x = 0.05 * x + rng.normal(size=(rows, 1)) + 100
    elif kind == "repeated":
        x = np.rint(x)
        x[:, 1], x[:, 2], x[:, 3] = x[:, 0], 7, x[:, 0] - x[:, 4]
    elif kind == "uneven":
        x *= 10 ** rng.uniform(-3, 3, columns)
    return x, x[:, :5] @ [3, -2, 1, 0.5, -1] + rng.normal(size=rows)


@pytest.mark.parametrize(("rows", "columns"), SHAPES)
@pytest.mark.parametrize("kind", ["plain", "correlated", "repeated", "uneven"])
@pytest.mark.parametrize("share", [1.5, 0.2, 1e-4])
def test_the_conditions_for_a_minimum_hold(rows, columns, kind, share):
    x, y = problem(rows, columns, kind)
    centred = x - x.mean(axis=0)
    penalty = share * 2 * np.abs(y @ centred).max()
    answer = fit("lasso", (x, y), lambda_=penalty)
    intercept, *weights = answer.estimates["coefficients"]
    residual = y - y.mean() - centred @ weights
    pull, used = 2 * residual @ centred / penalty, np.flatnonzero(weights)
    assert np.abs(pull).max() <= 1 + 1e-8
    np.testing.assert_allclose(pull[used], np.sign(weights)[used], rtol=1e-8)
    assert intercept == pytest.approx(y.mean() - x.mean(axis=0) @ weights)
    assert (len(used) == 0) == (share > 1)
    assert not any("Rounding" in note for note in answer.notes)


@pytest.mark.parametrize(("rows", "columns"), SHAPES)
@pytest.mark.parametrize("intercept", [True, False])
def test_scikit_learn_agrees_once_its_loss_is_rescaled(rows, columns, intercept):
    x, y = problem(rows, columns, "plain")
    peer = Lasso(alpha=0.1, fit_intercept=intercept, tol=1e-13, max_iter=100_000).fit(x, y)
    found = fit("lasso", (x, y), lambda_=0.1 * 2 * rows, no_intercept=not intercept).estimates
    np.testing.assert_allclose(found["coefficients"][intercept:], peer.coef_, atol=1e-8)
