"""The stable routines against the book's formulas, evaluated exactly or in high precision."""

from fractions import Fraction

import numpy as np
import pytest

import derivations
from derivations.fit.solution.formulas import equation, formula_of, with_numbers
from derivations.fit.work import work
from derivations.notation.document import Declaration, Kind, Scope
from derivations.notation.tree import Apply, Number, free_names
from derivations.refute import evaluate
from tests.fit.solution.examples import COUNTS, EXAMPLES, EXPOSURES, POINT, WEIGHTS, X, Y

exactly = np.vectorize(Fraction, otypes=[object])


def working_of(name, **more):
    data, flags = EXAMPLES[name]
    return work(name.split()[0], data, flags | more)[1]


def raw_data(name, intercept):
    """What the formulas need besides the summary numbers, made here from the example's rows."""
    if not isinstance(EXAMPLES[name][0], tuple):
        return {}
    x, y, weights = exactly(X), exactly(Y), exactly(WEIGHTS if "weighted" in name else np.ones(len(Y)))
    x_mean, y_mean = (weights @ each / weights.sum() * intercept for each in (x, y))
    arrays = {"X": x - x_mean, "y": y - y_mean, "r": weights, "x_new": exactly(POINT) - x_mean}
    return {key: array.tolist() for key, array in arrays.items()}


def cases():
    for name, (data, _) in EXAMPLES.items():
        yield name, True
        if isinstance(data, tuple):
            yield name, False


@pytest.mark.parametrize(("name", "intercept"), list(cases()))
def test_each_step_has_the_value_of_the_books_formula(name, intercept):
    steps = working_of(name, **({} if intercept else {"no_intercept": True})).steps
    assert steps
    for step in steps:
        formula = formula_of(step)
        logged = step.formula.startswith("log ")
        expression = Apply("log", (formula.expression,)) if logged else formula.expression
        values = raw_data(name, intercept)
        for key, value in step.inputs.items():
            values[key.removesuffix("^2")] = float(value) ** 0.5 if key.endswith("^2") else value
        needed = {key: value for key, value in values.items() if key in free_names(expression)}
        expected = np.array(evaluate(expression, formula.scope, needed), dtype=float)
        np.testing.assert_allclose(
            np.array(step.value, dtype=float), expected, rtol=1e-13, err_msg=step.label
        )


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_printed_line_has_every_number_in_it_and_comes_to_its_value(name):
    for step in working_of(name).steps:
        expression, arrays = with_numbers(step)
        kinds = {
            key: Kind(
                "vector" if np.ndim(value) == 1 else "matrix",
                tuple(Number(Fraction(k)) for k in np.shape(value)),
            )
            for key, value in arrays.items()
        }
        scope = Scope(tuple(map(Declaration, kinds, kinds.values())))
        assert free_names(expression) <= set(arrays), equation(step).sides
        found = evaluate(
            expression, scope, {key: np.array(value, float).tolist() for key, value in arrays.items()}
        )
        np.testing.assert_allclose(
            np.array(found, float), np.array(step.value, float), rtol=1e-4, err_msg=step.label
        )


SAMPLE = {"n": len(Y), "xbar": exactly(Y).mean(), "S": exactly(Y).var() * len(Y)}
ROWS = {"X": X.tolist(), "y": Y.tolist()}
EVENTS = {"k": COUNTS, "t": EXPOSURES, "s": sum(COUNTS), "T": sum(EXPOSURES)}


@pytest.mark.parametrize(
    ("model", "result", "name", "inputs"),
    [
        ("counts", "poisson-predictive", "evidence", EVENTS),
        ("normal-gamma", "normal-gamma", "evidence", {"mu0": -1, "kappa0": 0.5, **SAMPLE}),
        ("bayes-regression", "regression-evidence", "log_evidence", {"sigma": 2, "tau": 1.5, **ROWS}),
        ("unknown-noise", "unknown-noise", "log_evidence", {"lambda": 1.5, **ROWS}),
    ],
)
def test_an_evidence_too_long_to_print_has_the_value_of_the_books_formula(model, result, name, inputs):
    formula = next(each for each in derivations.get(result).result.formulas if each.name == name)
    prior = {} if model == "bayes-regression" else {"a": 2.5, "b": 4}
    value = float(evaluate(formula.expression, formula.scope, inputs | prior))
    found = working_of(model, **({"no_intercept": True} if "X" in inputs else {})).estimates["log_evidence"]
    assert found == pytest.approx(np.log(value) if name == "evidence" else value, rel=1e-13)
