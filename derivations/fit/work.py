"""Each model of `fit`, from the data as given to its working."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from decimal import localcontext
from typing import Any

import numpy as np

from derivations.fit.answer import Working
from derivations.fit.errors import DataError
from derivations.fit.extended import PRECISE, floats
from derivations.fit.models.bayesian import bayes_regression, unknown_noise
from derivations.fit.models.categories import categories
from derivations.fit.models.coin import coin
from derivations.fit.models.least_squares import least_squares
from derivations.fit.models.normal import normal, normal_gamma
from derivations.fit.models.penalised import lasso, ridge
from derivations.fit.models.rates import counts, waiting_times
from derivations.fit.options import Options, dashed, options_for
from derivations.fit.table.arrays import array_table
from derivations.fit.table.columns import Table
from derivations.fit.table.files import file_table

_MODELS: dict[str, Callable[[Table, Options], Working]] = {
    "coin": coin,
    "categories": categories,
    "counts": counts,
    "waiting-times": waiting_times,
    "normal": normal,
    "normal-gamma": normal_gamma,
    "least-squares": least_squares,
    "ridge": ridge,
    "lasso": lasso,
    "bayes-regression": bayes_regression,
    "unknown-noise": unknown_noise,
}
_ARRAY_FLAGS = ("y", "weights", "exposure", "count")
_OUT_OF_RANGE = "an estimate is beyond the range of floating-point numbers; rescale the data or the flags"


def work(model: str, data: Any, flags: Mapping[str, Any], progress: bool = False) -> tuple[int, Working]:
    """The number of rows used, and the working."""
    with _opened(model, data, flags, progress) as (table, options):
        try:
            with localcontext(PRECISE), np.errstate(all="ignore"):
                working = _MODELS[model](table, options)
        except (OverflowError, ZeroDivisionError):
            raise DataError(_OUT_OF_RANGE) from None
        if not all(_is_finite(value) for key, value in working.estimates.items() if key != "terms"):
            raise DataError(_OUT_OF_RANGE)
        return table.rows, replace(working, notes=[*table.notes, *working.notes])


def _is_finite(value: Any) -> bool:
    if isinstance(value, dict):
        value = list(value.values())
    # The diagonal will do for a covariance, which may have a hundred million entries.
    if isinstance(value, np.ndarray) and value.ndim == 2 and value.shape[1] > 2:
        value = value.diagonal()
    return value is None or bool(np.isfinite(floats(value)).all())


@contextmanager
def _opened(
    model: str, data: Any, flags: Mapping[str, Any], progress: bool
) -> Iterator[tuple[Table, Options]]:
    if (
        isinstance(data, tuple)
        and len(data) == 2
        and all(np.iterable(part) for part in data)
        and "y" not in flags
    ):
        data, flags = (data, flags) if isinstance(data[0], str) else (data[0], {**flags, "y": data[1]})
    arrays = {
        name: value
        for name, value in flags.items()
        if name in _ARRAY_FLAGS and np.iterable(value) and not isinstance(value, str)
    }
    options = options_for(model, {**flags, **{name: name for name in arrays}})
    if isinstance(data, str | os.PathLike) or hasattr(data, "read") and callable(data.read):
        if arrays:
            raise DataError(f"with a file, {dashed(next(iter(arrays)))} must be the name of a column")
        with file_table(data, options.columns(), options.mark(), options.sheet, progress) as table:
            yield table, options
    else:
        table = array_table(data, arrays, options.mark())
        added: dict[str, Any] = dict(zip(arrays, table.names[len(table.names) - len(arrays) :], strict=True))
        yield table, replace(options, **added)
