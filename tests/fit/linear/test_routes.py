"""Every route through the linear algebra, against the same problem solved in 80 digits."""

from decimal import Decimal, localcontext
from math import log, pi

import numpy as np
import pytest

from derivations.fit.fitting import fit


def eliminate(matrix, right):
    """Gauss–Jordan on Decimals: the solution and the log determinant."""
    both, determinant = np.hstack([matrix, right]), Decimal(1)
    for j in range(len(matrix)):
        determinant *= both[j, j]
        row = both[j, j:] / both[j, j]
        both[:, j:] -= np.outer(both[:, j], row)
        both[j, j:] = row
    return both[:, len(matrix) :], float(determinant.ln())


def reference(x, y, point, noise, prior, intercept):
    """The intercept is a column like any other here, under a prior too wide to matter."""
    lift, huge = np.vectorize(Decimal, otypes=[object]), Decimal("1e36")
    with localcontext(prec=90):
        x, point = (np.hstack([np.ones((len(a), int(intercept))), a]) for a in (x, point[None]))
        x, y, point, noise = lift(x), lift(y), lift(point[0]), Decimal(noise)
        variances = np.array([huge] * intercept + [Decimal(prior)] * (x.shape[1] - intercept))
        probes = np.column_stack([point, np.eye(len(point), 3, dtype=int).astype(object)])
        if len(x) > x.shape[1]:
            precision = x.T @ x / noise + np.diag(1 / variances)
            solved, determinant = eliminate(precision, np.column_stack([y @ x / noise, probes]))
            mean, columns = solved[:, 0], solved[:, 1:]
            determinant += float(sum(v.ln() for v in variances) + len(x) * noise.ln())
            misfit = y @ (y - x @ mean) / noise
        else:
            spread = x * variances
            solved, determinant = eliminate(
                spread @ x.T + np.diag([noise] * len(x)), np.column_stack([y, spread @ probes])
            )
            mean, misfit = solved[:, 0] @ spread, y @ solved[:, 0]
            columns = variances[:, None] * probes - spread.T @ solved[:, 1:]
        flat = intercept * log(2 * pi * 1e36)
        return {
            "coefficients": mean.astype(float),
            "columns": columns[:, 1:].astype(float),
            "log_evidence": -(len(x) * log(2 * pi) + determinant + float(misfit) - flat) / 2,
            "predictive_mean": float(point @ mean),
            "predictive_variance": float(noise + point @ columns[:, 0]),
        }


def problem(rows, columns, trouble):
    rng = np.random.default_rng(rows + columns)
    x = rng.normal(size=(rows + 1, columns))
    y = x[:-1, :2] @ [1.5, -2] + rng.normal(size=rows)
    if trouble == "far from 0":
        x, y = x + 1e7, y + 1e6
    elif trouble == "uneven scales":
        x[:, :2] *= [1e9, 1e-4]
    elif trouble == "nearly dependent":
        x[:, 1] = x[:, 0] + 1e-5 * x[:, 1]
        x[:, :2] *= 1e4
    elif trouble == "little noise":
        x *= 1e4
        y = x[:-1, 0] + 1e-3 * y
    return x[:-1], y, x[-1]


SHAPES = [(1, 3), (3, 3), (12, 3), (4, 9), (70, 45), (20, 45), (1200, 30), (8, 230)]
TROUBLES = ["none", "far from 0", "uneven scales", "nearly dependent", "little noise"]


@pytest.mark.parametrize(("rows", "columns"), SHAPES)
@pytest.mark.parametrize("trouble", TROUBLES)
def test_posterior(rows, columns, trouble):
    x, y, point = problem(rows, columns, trouble)
    for intercept in [True] if rows > 1000 else [True, False]:
        expected = reference(x, y, point, 0.5, 4, intercept)
        flags = {"no_intercept": not intercept, "predict": point}
        found = fit("bayes-regression", (x, y), noise_variance=0.5, prior_variance=4, **flags).estimates
        ridge = fit("ridge", (x, y), lambda_=0.125, **flags).estimates
        # Wide and ill conditioned, the route is an SVD in floats, which loses what the condition number says.
        limit = 1e-7 if (trouble, columns, intercept) == ("far from 0", 230, False) else 1e-9
        sizes = np.append([1] * intercept, np.abs(x).max(axis=0))
        for answer in (found, ridge):
            error = (answer["coefficients"] - expected["coefficients"]) * sizes
            assert np.abs(error).max() <= limit * np.abs(expected["coefficients"] * sizes).max()
        deviations = np.sqrt(found["covariance"].diagonal())
        error = (found["covariance"][:, :3] - expected["columns"]) / np.outer(deviations, deviations[:3])
        assert np.abs(error).max() < limit
        for key in ("log_evidence", "predictive_mean", "predictive_variance"):
            # The point is read as the decimals that print it, which moves it by a float's rounding.
            assert found[key] == pytest.approx(
                expected[key], rel=1e-7 if trouble == "far from 0" else 1e-9
            ), key


@pytest.mark.parametrize("dependent", [False, True])
def test_many_columns_and_more_rows(dependent):
    x, y, _ = problem(300, 210, "none")
    x[:, 1] = x[:, 0] if dependent else x[:, 1]
    stacked = np.vstack([x - x.mean(axis=0), 1e-3 * np.eye(210)])
    expected = np.linalg.lstsq(stacked, np.append(y - y.mean(), np.zeros(210)))[0]
    found = fit("bayes-regression", (x, y), noise_variance=1e-6, prior_variance=1).estimates
    np.testing.assert_allclose(found["coefficients"][1:], expected, atol=1e-8)


@pytest.mark.parametrize(("rows", "columns"), [(9000, 12), (20, 230)])
@pytest.mark.parametrize("model", ["ridge", "lasso", "unknown-noise"])
def test_a_quick_route_sees_missing_and_infinite_values(rows, columns, model):
    x, y, _ = problem(rows, columns, "none")
    flags = {"lambda_": 3} | ({"shape": 2, "rate": 1} if model == "unknown-noise" else {})
    expected = fit(model, (x[2:], y[2:]), **flags).estimates["coefficients"]
    x[0, 5] = y[1] = np.nan
    answer = fit(model, (x, y), **flags)
    np.testing.assert_allclose(answer.estimates["coefficients"], expected, atol=1e-10)
    assert answer.rows == rows - 2
    assert answer.notes[0].endswith("rows 1 and 2.")
    x[0, 5], y[1] = -np.inf, 0
    with pytest.raises(ValueError, match='row 1, column "x6": -inf is not a finite number'):
        fit(model, (x, y), **flags)
