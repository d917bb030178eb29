"""Ridge and the Lasso."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import ndtri

from derivations.fit.answer import TAILS, Comparison, Step, Working
from derivations.fit.errors import quoted
from derivations.fit.extended import Floats, Numbers, floats
from derivations.fit.linear.design import Design, design_of
from derivations.fit.linear.gram import Gram
from derivations.fit.linear.lasso import lasso as solve_lasso
from derivations.fit.linear.rows import Rows
from derivations.fit.linear.solution import Line, Solution
from derivations.fit.models import regression
from derivations.fit.models.least_squares import least_squares
from derivations.fit.options import Options
from derivations.fit.table.columns import Table


def ridge(table: Table, options: Options) -> Working:
    penalty = options.lambda_
    if not penalty:
        return _unpenalised(table, options)
    design = design_of(table, options)
    point = regression.point_of(design, options)
    data, line = design.solved(lambda data: (data, data.ridge(penalty)))
    freedom = max(1, table.rows - design.intercept)

    def half_width(terms: Numbers) -> Floats:
        """That of Bayesian regression with this λ, at the noise variance with the greatest evidence."""
        solution = line
        if not isinstance(solution, Solution):
            assert isinstance(data, Rows)
            solution = replace(data, careful=True).solve(penalty)
        return floats(ndtri(TAILS[1]) * np.sqrt(solution.loss / freedom * (1 + solution.spread(terms))))

    parts = regression.products(design, data)
    step = Step(
        "The weights", "ridge-closed-form", "w_ridge", {"lambda": penalty}, floats(line.weights), parts
    )
    band = half_width, "95 % predictive band"
    return _working("ridge-closed-form", design, options, data, line, point, [step], band)


def lasso(table: Table, options: Options) -> Working:
    penalty = options.lambda_
    if not penalty:
        return _unpenalised(table, options)
    design = design_of(table, options)
    point = regression.point_of(design, options)
    data, line = design.solved(lambda data: (data, solve_lasso(data, penalty)))
    steps = [
        Step(
            f"The weight of {quoted(term)}, which its update leaves where it is",
            "coordinate-descent",
            "update",
            {"c": float(correlation + square * weight), "z": float(square), "lambda": penalty},
            float(weight),
        )
        for term, correlation, square, weight in zip(
            design.terms[design.intercept :][: regression.SHOWN_TERMS],
            line.correlations,
            line.squares,
            line.weights,
            strict=False,
        )
        if square > 0
    ]
    used = int(np.count_nonzero(line.weights))
    noise = float(line.residual) / max(1, table.rows - design.intercept - used)
    band = lambda _: ndtri(TAILS[1]) * noise**0.5, "95 % band of the noise alone"
    working = _working("lasso-is-map", design, options, data, line, point, steps, band)
    gap, notes = line.gap(penalty), [*working.notes]
    if gap > 1e-9 * float(line.total):
        notes.append(f"Rounding stopped the search early: the loss may be up to {gap:.3g} above its minimum.")
    return replace(
        working,
        estimates=working.estimates | {"duality_gap": gap},
        summary={**working.summary, "weights that are not 0": used},
        notes=notes,
    )


def _unpenalised(table: Table, options: Options) -> Working:
    working = least_squares(table, options)
    return replace(working, notes=["With a penalty of 0 this is least squares.", *working.notes])


def _working(
    result: str,
    design: Design,
    options: Options,
    data: Gram | Rows,
    line: Line,
    point: Numbers | None,
    steps: list[Step],
    band: tuple[Callable[[Numbers], Any], str],
) -> Working:
    coefficients = line.coefficients()
    estimates: dict[str, Any] = {"coefficients": coefficients, "terms": design.terms}
    prediction = {}
    if point is not None:
        estimates["predictive_mean"] = mean = float(line.at(point)[0])
        prediction = regression.prediction(options, mean, None, None)
    mle, notes = regression.mle(design, data)
    return Working(
        result,
        estimates,
        regression.summary(design, line) | {"penalty, λ": options.lambda_},
        steps,
        Comparison(design.terms, mle | {"MAP": coefficients}),
        prediction,
        regression.scatter(design, options, line, *band),
        [*regression.centring_note(design, "is not penalised"), *notes],
    )
