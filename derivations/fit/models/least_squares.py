"""Least squares, plain or weighted, from exact cross-products."""

from decimal import Decimal
from typing import Any

import numpy as np
from scipy.special import stdtrit

from derivations.fit.answer import TAILS, Comparison, Distribution, Step, Working
from derivations.fit.errors import DataError, listed, quoted
from derivations.fit.extended import floats
from derivations.fit.linear.design import Design, design_of
from derivations.fit.linear.gram import Factor, Gram
from derivations.fit.models import regression
from derivations.fit.options import Options
from derivations.fit.table.columns import Table

MOST_TERMS = 1000


def least_squares(table: Table, options: Options) -> Working:
    design = design_of(table, options)
    if design.width > MOST_TERMS:
        raise DataError(
            f"least squares takes at most {MOST_TERMS:,} terms, and there are {design.width:,}; "
            "choose columns with --x, or use ridge, lasso or bayes-regression"
        )
    point = regression.point_of(design, options)
    gram = design.exact()
    factor = gram.factor(0)
    solution = gram.solve(0, factor)
    rank = len(design.terms) - len(factor.dependent)
    freedom = table.rows - rank
    noise = solution.loss / freedom if freedom > 0 else None
    quantiles = stdtrit(max(freedom, 1), TAILS)

    notes, steps = [], []
    coefficients = errors = interval = None
    result = "normal-equations" if design.weights is None else "weighted-least-squares"
    if factor.dependent:
        result = "full-column-rank"
        notes += _dependence(design, gram, factor)
    else:
        coefficients = solution.coefficients()
        parts = regression.products(design, gram)
        if design.weights is not None:
            notes.append(
                "Means are weighted. The noise variance and the predictions are for a row of weight 1."
            )
        steps = [
            Step(
                "The weights",
                result,
                "w_hat" if design.weights is None else "w_wls",
                {},
                floats(solution.weights),
                parts,
            )
        ]
        notes += regression.centring_note(design, "is found by centring")
        if noise is not None:
            covariance, first = solution.covariance(noise), int(design.intercept)
            errors = np.sqrt(covariance.diagonal())
            source = "sampling-distribution" if design.weights is None else result
            label = "Their covariance, with the unbiased noise variance for σ²"
            steps.append(
                Step(label, source, "covariance", {"sigma^2": noise}, covariance[first:, first:], parts)
            )
            interval = coefficients[:, None] + errors[:, None] * quantiles
    if noise is None:
        notes.append(
            "There are no standard errors: the fit meets every row, and none is left to measure noise."
        )
    estimates: dict[str, Any] = {
        "coefficients": coefficients,
        "standard_errors": errors,
        "rank": rank,
        "terms": design.terms,
        "residual_sum_of_squares": solution.loss,
        "noise_variance": noise,
    }

    prediction, predictive = {}, None
    if point is not None:
        estimates |= {"predictive_mean": None, "predictive_variance": None}
        if coefficients is not None:
            mean = estimates["predictive_mean"] = float(solution.at(point)[0])
            prediction = regression.prediction(options, mean, None, None)
            if noise is not None:
                variance = estimates["predictive_variance"] = noise * float(1 + solution.spread(point)[0])
                prediction = regression.prediction(options, mean, variance, mean + variance**0.5 * quantiles)
                predictive = Distribution("t", (freedom, mean, variance**0.5)) if variance else None
    return Working(
        result,
        estimates,
        regression.summary(design, solution)
        | {"rank": rank, "residual sum of squares": solution.loss, "noise variance, unbiased": noise},
        steps,
        Comparison(
            design.terms,
            {"MLE": coefficients, "standard error": errors, "95 % confidence interval": interval},
        ),
        prediction,
        regression.scatter(
            design,
            options,
            solution,
            lambda terms: quantiles[1] * np.sqrt((noise or 0) * (1 + solution.spread(terms))),
            "95 % prediction band",
        ),
        notes,
        predictive=predictive,
    )


def _dependence(design: Design, gram: Gram, factor: Factor) -> list[str]:
    """Name each dependent column, and the columns that it is made of."""
    terms = design.terms[design.intercept :]
    lengths = np.sqrt(abs(gram.xx.diagonal()))
    notes = [
        "The columns are dependent, so many sets of coefficients fit equally well and none is given. "
        "Leave a column out with --x, or use ridge. A plot shows the fit without those named next."
    ]
    for j, combination in list(factor.dependent.items())[:20]:
        blur = abs(combination) @ gram.blur[: j + 1]
        visible = max(blur, lengths[j] * Decimal("1e-10"))
        parts = [quoted(terms[i]) for i in range(j) if abs(combination[i]) * lengths[i] > visible]
        if abs(combination @ gram.centre.x[: j + 1]) * gram.centre.mass.sqrt() > visible:
            parts.insert(0, "the intercept")
        made_of = f"a combination of {listed(parts)}, to within rounding" if parts else "0 in every row"
        notes.append(f"Column {quoted(terms[j])} is dependent: it is {made_of}.")
    if rest := [quoted(terms[j]) for j in list(factor.dependent)[20:]]:
        notes.append(f"Also dependent on the columns before them: {', '.join(rest)}.")
    return notes
