import re

import numpy as np
import pandas as pd
import pytest

from derivations.fit.errors import DataError
from derivations.fit.fitting import fit

X = np.array([[1, 5], [2, 3], [4, 4], [7, 1], [8, 9]])
Y = np.array([1.5, 2, 4, 3, 9])
COLUMNS = {"a": X[:, 0], "b": X[:, 1], "y": Y}
FRAME = pd.DataFrame(COLUMNS)


@pytest.mark.parametrize(
    ("data", "flags"),
    [
        ((X, Y), {}),
        ((X.tolist(), Y.tolist()), {}),
        ((np.asfortranarray(X, dtype=np.float32), Y[:, None]), {}),
        (X.astype(np.uint8), {"y": Y}),
        (np.column_stack([X, Y]), {"y": "x3"}),
        (COLUMNS, {"y": "y"}),
        (FRAME, {"y": "Y"}),
        (FRAME.astype(float), {"y": "y"}),
        (FRAME.convert_dtypes(), {"y": "y"}),
        (FRAME.astype(str), {"y": "y"}),
        (FRAME.assign(name="text"), {"y": "y", "x": ["a", "b"]}),
        (FRAME.to_records(index=False), {"y": "y"}),
        ((FRAME[["a", "b"]], FRAME["y"]), {}),
    ],
)
def test_forms_of_data(data, flags):
    expected = np.linalg.lstsq(np.column_stack([np.ones(5), X]), Y)[0]
    np.testing.assert_allclose(fit("least-squares", data, **flags).estimates["coefficients"], expected)


@pytest.mark.parametrize(
    "data",
    [
        [1, None, 3],
        np.array([1, np.nan, 3]),
        np.ma.array([1, 99, 3], mask=[0, 1, 0]),
        pd.Series([1, pd.NA, 3], dtype="Int8"),
        pd.DataFrame({"x": pd.array([1, pd.NA, 3], dtype="Float64")}),
        pd.DataFrame({"x": [1, pd.NA, 3.0]}),
    ],
)
def test_forms_of_a_missing_value(data):
    answer = fit("normal", data)
    assert (answer.rows, answer.estimates["sample_mean"]) == (2, 2)
    assert answer.notes[0].endswith("row 2.")


@pytest.mark.parametrize(
    "data",
    [[True, False, True], np.array([1.0, 0, 1]), ("H", "T", "H"), pd.Categorical(["yes", "no", "yes"])],
)
def test_forms_of_outcomes(data):
    assert fit("coin", data).estimates["mle"] == 2 / 3


def test_the_data_are_left_as_they_were():
    x, y = np.random.default_rng(0).normal(size=(5, 300)) + 1e3, Y.copy()
    x.flags.writeable = y.flags.writeable = False
    for model in ("ridge", "lasso", "least-squares"):
        assert fit(model, (x, y), **({} if model == "least-squares" else {"lambda": 1})).rows == 5


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([], "no rows"),
        (pd.DataFrame(), "no rows"),
        ([1, "two"], 'row 2, column "x": "two" is not a number'),
        (np.array([1 + 2j]), "not a number"),
        (np.array(["2020-01-01"], dtype="datetime64[ns]"), "not a number"),
        ([[1, 2], [3]], "differ in length"),
        ({"a": [1, 2], "b": [3]}, "differ in length"),
        (np.zeros((2, 2, 2)), "1 or 2 axes"),
        (None, "1 or 2 axes"),
    ],
)
def test_refusals(data, message):
    with pytest.raises(DataError, match=re.escape(message)):
        fit("normal", data)
