from fractions import Fraction

import numpy as np
import pytest
import sympy

from derivations.fit.fitting import fit
from tests.fit.nist import SETS, correct_digits, reference


@pytest.mark.parametrize("name", SETS)
def test_nist(name, shared, fit_text):
    data = reference(shared / "data" / "nist", name)
    flags = {"degree": data.degree, "no_intercept": not data.intercept}
    from_file = fit_text("least-squares", data.csv, y="y", **flags).estimates
    from_arrays = fit("least-squares", (data.x, data.y), **flags).estimates
    assert correct_digits(from_file["coefficients"], data.coefficients) >= 14
    assert correct_digits(from_arrays["coefficients"], data.coefficients) >= 13
    assert correct_digits(from_file["standard_errors"], data.errors) >= 14
    assert from_file["rank"] == from_arrays["rank"] == len(data.coefficients)


def test_a_cubic_in_timestamps():
    x = [1_700_000_000 + 3600 * k for k in range(12)]
    y = [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8]
    exact = sympy.Matrix([[t**k for k in range(4)] for t in x]).solve_least_squares(sympy.Matrix(y))
    found = fit("least-squares", (x, y), degree=3).estimates["coefficients"]
    assert correct_digits(found, [Fraction(c.p, c.q) for c in exact]) >= 14


@pytest.mark.parametrize("columns", [3, 60])
def test_weights_and_prediction_against_numpy(columns):
    rng = np.random.default_rng(columns)
    x, y, weights = rng.normal(size=(200, columns)), rng.normal(size=200), rng.uniform(0.1, 9, size=200)
    point = rng.normal(size=columns)
    found = fit("least-squares", (x, y), weights=weights, predict=point).estimates
    scaled = np.column_stack([np.ones(200), x]) * np.sqrt(weights)[:, None]
    expected, (squares,), *_ = np.linalg.lstsq(scaled, y * np.sqrt(weights))
    noise = squares / (199 - columns)
    covariance, point = noise * np.linalg.inv(scaled.T @ scaled), np.append(1, point)
    np.testing.assert_allclose(found["coefficients"], expected, rtol=1e-10)
    np.testing.assert_allclose(found["standard_errors"], np.sqrt(covariance.diagonal()), rtol=1e-12)
    assert found["predictive_variance"] == pytest.approx(noise + point @ covariance @ point, rel=1e-12)


@pytest.mark.parametrize(
    ("table", "rank", "note"),
    [
        ("a,b,c,y\n.1,.2,.3,1\n.7,.1,.8,2\n.4,.9,1.3,4\n.2,.2,.4,3\n.6,.5,1.1,7", 3, 'of "a" and "b", to'),
        ("a,b,c,y\n1,5,2,1\n2,3,4,2\n3,9,6,4\n4,1,8,3", 3, 'of "a", to'),
        ("a,c,y\n1,0,1\n0,1,2\n1,0,4\n0,1,3", 2, 'of the intercept and "a", to'),
        ("a,c,y\n1,0.1,1\n2,0.1,2\n3,0.1,4", 2, "of the intercept, to"),
        ("a,c,y\n1,0,1\n2,0,2\n3,0,4", 2, "0 in every row"),
        ("a,c,y\n1,5,1\n2,7,2", 2, "dependent"),
    ],
)
def test_dependent_columns_are_named(table, rank, note, fit_text):
    answer = fit_text("least-squares", table, y="y")
    assert (answer.estimates["coefficients"], answer.estimates["rank"]) == (None, rank)
    assert any(text.startswith('Column "c"') and note in text for text in answer.notes)


@pytest.mark.parametrize("columns", [2, 50])
def test_dependence_to_within_the_rounding_of_floats(columns):
    x = np.random.default_rng(0).normal(size=(90, columns))
    answer = fit("least-squares", (np.column_stack([x, x[:, 0] / 3 + x[:, 1] * 7]), x[:, 0] ** 2))
    assert answer.estimates["rank"] == columns + 1
    assert f'"x{columns + 1}" is dependent: it is a combination of "x1" and "x2"' in answer.notes[1]


def test_an_exact_fit_has_exact_zeros_and_a_square_one_no_errors(fit_text):
    found = fit_text("least-squares", "x,y\n0.1,0.3\n0.2,0.6\n0.7,2.1\n1.1,3.3", y="y", degree=2).estimates
    assert found["coefficients"].tolist() == [0, 3, 0]
    assert found["standard_errors"].tolist() == [0, 0, 0]
    answer = fit_text("least-squares", "x,y\n1,3\n2,5", y="y")
    assert answer.estimates["standard_errors"] is None
    assert any("no standard errors" in note for note in answer.notes)


def test_small_integer_types_do_not_overflow():
    x = np.array([100, 110, 120, 125], dtype=np.int8)
    found = fit("least-squares", (x, x.astype(np.int16) ** 2), degree=2).estimates
    assert found["coefficients"].tolist() == [0, 0, 1]
