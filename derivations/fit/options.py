"""The models, the flags that each takes, and the values that a flag may have."""

import difflib
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from derivations.fit.errors import DataError, listed, quoted

MOST_DEGREE = 50


@dataclass(frozen=True)
class Flag:
    """`kind` is text, texts, switch, degree, point, or for a number real, positive or nonnegative."""

    kind: str
    placeholder: str
    meaning: str


@dataclass(frozen=True)
class Model:
    title: str
    optional: tuple[str, ...]
    required: tuple[str, ...] = ()


FLAGS = {
    "column": Flag("text", "C", "the column of observations; not needed in a one-column table"),
    "success": Flag("text", "VALUE", "the outcome that counts as a success"),
    "successes": Flag("text", "C", "the column of numbers of successes"),
    "trials": Flag("text", "C", "the column of numbers of trials"),
    "failures": Flag("text", "C", "the column of numbers of failures"),
    "count": Flag("text", "C", "the column that says how often each category was seen"),
    "exposure": Flag("text", "C", "the column of exposures, such as the hours observed"),
    "alpha": Flag("positive", "A", "the prior's count for a success, or for each category (1)"),
    "beta": Flag("positive", "B", "the prior's count for a failure (1)"),
    "shape": Flag("positive", "A", "the shape of the Gamma prior"),
    "rate": Flag("positive", "B", "the rate, not the scale, of the Gamma prior"),
    "noise_variance": Flag("positive", "V", "the variance of the noise"),
    "prior_mean": Flag("real", "M", "the mean of the prior"),
    "prior_variance": Flag("positive", "V", "the variance of the prior"),
    "prior_count": Flag("positive", "K", "how many observations the prior mean is worth"),
    "y": Flag("text", "C", "the column to predict"),
    "x": Flag("texts", "C", "the columns to predict it from (every other column)"),
    "weights": Flag("text", "C", "the column of weights, each inverse to its row's noise variance"),
    "degree": Flag("degree", "K", "use the powers of each x column up to K (1)"),
    "no_intercept": Flag("switch", "", "take the columns as they stand"),
    "lambda_": Flag("nonnegative", "L", "the penalty"),
    "predict": Flag("point", "V,V", "a point to predict at: a value for each x column"),
    "decimal": Flag("text", "MARK", "point or comma, where the numbers do not show which"),
    "sheet": Flag("text", "NAME", "the sheet of a workbook"),
}
_READING = ("decimal", "sheet")
_REGRESSION = ("x", "degree", "no_intercept", "predict")
MODELS = {
    "coin": Model(
        "The chance of success", ("column", "success", "successes", "trials", "failures", "alpha", "beta")
    ),
    "categories": Model("The chance of each category", ("column", "count", "alpha")),
    "counts": Model("The rate behind counts", ("column", "exposure"), ("shape", "rate")),
    "waiting-times": Model("The rate behind waiting times", ("column",), ("shape", "rate")),
    "normal": Model("The mean of a normal", ("column", "noise_variance", "prior_mean", "prior_variance")),
    "normal-gamma": Model(
        "The mean and the variance of a normal", ("column",), ("prior_mean", "prior_count", "shape", "rate")
    ),
    "least-squares": Model("Least squares", (*_REGRESSION, "weights"), ("y",)),
    "ridge": Model(
        "Ridge regression",
        _REGRESSION,
        (
            "y",
            "lambda_",
        ),
    ),
    "lasso": Model(
        "The Lasso",
        _REGRESSION,
        (
            "y",
            "lambda_",
        ),
    ),
    "bayes-regression": Model(
        "Bayesian regression", (*_REGRESSION, "noise_variance", "prior_variance"), ("y",)
    ),
    "unknown-noise": Model("Regression with unknown noise", _REGRESSION, ("y", "lambda_", "shape", "rate")),
}


@dataclass(frozen=True)
class Options:
    """Checked flags. A number that a model requires is NaN only for the models that do not take it."""

    column: str | None = None
    success: str | None = None
    successes: str | None = None
    trials: str | None = None
    failures: str | None = None
    count: str | None = None
    exposure: str | None = None
    alpha: float = 1.0
    beta: float = 1.0
    shape: float = math.nan
    rate: float = math.nan
    noise_variance: float | None = None
    prior_mean: float | None = None
    prior_variance: float | None = None
    prior_count: float = math.nan
    y: str | None = None
    x: tuple[str, ...] | None = None
    weights: str | None = None
    degree: int = 1
    no_intercept: bool = False
    lambda_: float = math.nan
    predict: tuple[float, ...] | None = None
    decimal: str | None = None
    sheet: str | None = None

    def columns(self) -> list[str]:
        """Every column that is asked for by name."""
        names = (self.column, self.successes, self.trials, self.failures, self.count, self.exposure)
        return [name for name in (*names, self.y, self.weights, *(self.x or ())) if name is not None]

    def mark(self) -> str:
        marks = {None: "", "point": ".", "comma": ",", ".": ".", ",": ","}
        if self.decimal not in marks:
            raise DataError(f"--decimal must be point or comma, not {quoted(str(self.decimal))}")
        return marks[self.decimal]


def dashed(name: str) -> str:
    return "--" + name.rstrip("_").replace("_", "-")


def options_for(model: str, flags: Mapping[str, Any]) -> Options:
    if model not in MODELS:
        near = difflib.get_close_matches(str(model), MODELS, n=1)
        way_out = f"did you mean {near[0]}?" if near else f"the models are {listed([*MODELS])}"
        raise DataError(f"there is no model {quoted(str(model))}; {way_out}")
    given = {"lambda_" if name == "lambda" else name: v for name, v in flags.items() if v is not None}
    taken = (*MODELS[model].required, *MODELS[model].optional, *_READING)
    if unknown := [name for name in given if name not in taken]:
        raise DataError(
            f"{model} does not take {dashed(unknown[0])}; it takes {listed([*map(dashed, taken)])}"
        )
    if missing := [name for name in MODELS[model].required if name not in given]:
        raise DataError(f"{model} needs {listed([f'{dashed(n)} ({FLAGS[n].meaning})' for n in missing])}")
    return Options(**{name: _checked(name, value) for name, value in given.items()})


def _checked(name: str, value: Any) -> Any:
    several = isinstance(value, Iterable) and not isinstance(value, str)
    match FLAGS[name].kind:
        case "text":
            return str(value)
        case "texts":
            return tuple(map(str, value if several else [value]))
        case "switch":
            return bool(value)
        case "point":
            parts = value if several else str(value).split(",")
            return tuple(_number(name, part, "real") for part in parts)
        case "degree":
            if _number(name, value, "real") not in range(1, MOST_DEGREE + 1):
                raise DataError(f"--degree must be a whole number from 1 to {MOST_DEGREE}, not {value}")
            return int(float(value))
        case kind:
            return _number(name, value, kind)


def _number(name: str, value: Any, kind: str) -> float:
    try:
        number = float(value.replace("−", "-") if isinstance(value, str) else value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not math.isfinite(number):
        raise DataError(f"{dashed(name)} takes a finite number, such as 0.5, not {quoted(str(value))}")
    if (kind == "positive" and number <= 0) or (kind == "nonnegative" and number < 0):
        raise DataError(
            f"{dashed(name)} must be {'above 0' if kind == 'positive' else '0 or more'}, not {value}"
        )
    if number and not 1e-100 <= abs(number) <= 1e100:
        raise DataError(f"{dashed(name)} must be between 1e-100 and 1e100 in size, not {value}")
    return number
