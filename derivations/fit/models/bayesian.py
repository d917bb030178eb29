"""Bayesian linear regression, with the noise variance given, chosen by the evidence, or integrated out."""

import math
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np
from scipy.special import ndtri, stdtrit

from derivations.fit.answer import TAILS, Distribution, Step, Working, side_by_side
from derivations.fit.errors import DataError
from derivations.fit.extended import floats
from derivations.fit.linear.design import Design, design_of
from derivations.fit.linear.evidence import Variances, best_variances
from derivations.fit.linear.gram import Gram
from derivations.fit.linear.rows import Rows
from derivations.fit.linear.solution import Solution
from derivations.fit.logspace import exact, log_gamma_integral
from derivations.fit.models import regression
from derivations.fit.options import Options
from derivations.fit.table.columns import Table

MOST_TERMS = 10_000
_FLAT_PRIOR = (
    "The log evidence takes the intercept's flat prior to have density 1, so compare it only with other "
    "models of the same y that have an intercept."
)


def bayes_regression(table: Table, options: Options) -> Working:
    design = _design(table, options)
    point = regression.point_of(design, options)

    def solve(data: Gram | Rows) -> tuple[Gram | Rows, Variances, Solution]:
        noise, prior = options.noise_variance, options.prior_variance
        if noise and prior:
            chosen = Variances(noise, prior)
        else:
            chosen = best_variances(data.spectrum(), table.rows - design.intercept, noise, prior)
        return data, chosen, data.solve_with_loss(chosen.noise / chosen.prior)

    data, chosen, solution = design.solved(solve)
    freedom = table.rows - design.intercept
    log_evidence = (
        _log_volume(design, solution) - (freedom * math.log(chosen.noise) + solution.loss / chosen.noise) / 2
    )
    noise, prior, scale = chosen.noise, chosen.prior, chosen.noise
    if chosen.vanishing == "prior":
        prior = 0
        solution = replace(solution, weights=solution.weights * 0, root=solution.root * 0, seen=None)
    elif chosen.vanishing == "noise":
        # Directions that no row reaches keep the prior's variance, which is the limit of σ²/λ.
        noise, scale = 0, scale if _has_unseen(solution) else 0
    coefficients, covariance = solution.coefficients(), solution.covariance(scale)
    interval = coefficients[:, None] + np.sqrt(covariance.diagonal())[:, None] * ndtri(TAILS)

    estimates: dict[str, Any] = {
        "coefficients": coefficients,
        "covariance": covariance,
        "log_evidence": None if chosen.unbounded else log_evidence,
        "predictive_mean": None,
        "predictive_variance": None,
        "noise_variance": noise,
        "prior_variance": prior,
        "interval": interval,
        "terms": design.terms,
    }
    inputs = {"sigma^2": noise, "tau^2": prior}
    parts, first = regression.products(design, data), int(design.intercept)
    parts = parts | {"lambda": solution.penalty}
    known = {"w_map": coefficients[first:], "V": covariance[first:, first:]}
    steps = [
        Step("The penalty", "ridge-is-map", "lambda", inputs, solution.penalty),
        Step(
            "The weights' posterior mean", "regression-posterior", "mean", inputs, coefficients[first:], parts
        ),
        Step(
            "Their covariance",
            "regression-posterior",
            "covariance",
            inputs,
            covariance[first:, first:],
            parts,
        ),
    ]
    mle, notes = regression.mle(design, data)
    notes = [*_variance_notes(options, chosen), *regression.centring_note(design, "has a flat prior"), *notes]
    notes += [_FLAT_PRIOR] * design.intercept
    prediction, predictive = {}, None
    if point is None:
        notes.append("There is no prediction without a point: give one with --predict.")
    else:
        mean, variance = float(solution.at(point)[0]), noise + scale * float(solution.spread(point)[0])
        estimates |= {"predictive_mean": mean, "predictive_variance": variance}
        prediction = regression.prediction(options, mean, variance, mean + variance**0.5 * ndtri(TAILS))
        predictive = Distribution("norm", (mean, variance**0.5)) if variance else None
        own = variance - first * noise / table.rows
        label = (
            "The predictive variance" + f", before the intercept adds σ²/n = {noise / table.rows:.6g}" * first
        )
        known |= {"x_new": floats(solution.centred(point)[0])}
        own_mean = mean - float(solution.centre.y)
        mean_label = "The predictive mean" + ", before the mean of y is added back" * first
        steps.append(Step(mean_label, "regression-predictive", "predictive_mean", inputs, own_mean, known))
        steps.append(Step(label, "regression-predictive", "predictive_variance", inputs, own, known))
    return Working(
        "regression-posterior",
        estimates,
        regression.summary(design, solution)
        | {
            "noise variance, σ²": noise,
            "prior variance, τ²": prior,
            "log evidence": estimates["log_evidence"],
        },
        [] if chosen.vanishing else steps,
        side_by_side(design.terms, mle.get("MLE"), coefficients, coefficients, interval),
        prediction,
        regression.scatter(
            design,
            options,
            solution,
            lambda terms: ndtri(TAILS[1]) * np.sqrt(noise + scale * solution.spread(terms)),
            "95 % predictive band",
        ),
        notes,
        Distribution("multivariate_normal", (np.zeros(design.width), prior)) if prior and not first else None,
        Distribution("multivariate_normal", (coefficients, covariance)) if scale else None,
        predictive,
    )


def unknown_noise(table: Table, options: Options) -> Working:
    if not options.lambda_:
        raise DataError("--lambda must be above 0 here: it is the weights' prior precision, in units of 1/σ²")
    design = _design(table, options)
    point = regression.point_of(design, options)
    data, solution = design.solved(lambda data: (data, data.solve_with_loss(options.lambda_)))
    a0, b0, first = exact(options.shape), exact(options.rate), int(design.intercept)
    a, b = a0 + Fraction(table.rows - first, 2), b0 + Fraction(solution.loss) / 2
    log_evidence = _log_volume(design, solution) + float(
        log_gamma_integral(a, b) - log_gamma_integral(a0, b0)
    )
    degrees, square = float(2 * a), float(b / a)
    quantiles = stdtrit(degrees, TAILS)
    coefficients, shape = solution.coefficients(), solution.covariance(square)
    interval = coefficients[:, None] + np.sqrt(shape.diagonal())[:, None] * quantiles
    inflation = float(a / (a - 1)) if a > 1 else None

    estimates: dict[str, Any] = {
        "coefficients": coefficients,
        "covariance": inflation and inflation * shape,
        "shape": float(a),
        "rate": float(b),
        "noise_variance": inflation and inflation * square,
        "log_evidence": log_evidence,
        "predictive_mean": None,
        "predictive_variance": None,
        "interval": interval,
        "terms": design.terms,
    }
    mle, notes = regression.mle(design, data)
    notes = [*regression.centring_note(design, "has a flat prior"), *notes]
    notes += [
        "The intercept uses up one row, so n in the formulas is one less than the rows.",
        _FLAT_PRIOR,
    ] * first
    if inflation is None:
        notes.append(
            "The noise variance has no mean, and no variance exists: the posterior's shape is at most 1."
        )
    prediction, predictive = {}, None
    if point is None:
        notes.append("There is no prediction without a point: give one with --predict.")
    else:
        mean, spread = float(solution.at(point)[0]), square * float(1 + solution.spread(point)[0])
        variance = inflation and inflation * spread
        estimates |= {"predictive_mean": mean, "predictive_variance": variance}
        prediction = regression.prediction(options, mean, variance, mean + spread**0.5 * quantiles)
        predictive = Distribution("t", (degrees, mean, spread**0.5))
    inputs = {"lambda": options.lambda_, "a": a0, "b": b0, "n": table.rows - first}
    parts, weights = regression.products(design, data), coefficients[first:]
    residual = max(0, solution.loss - options.lambda_ * weights @ weights)
    known = {"w_map": weights, "(y - X * w_map).T * (y - X * w_map)": residual}
    return Working(
        "unknown-noise",
        estimates,
        regression.summary(design, solution)
        | {"posterior mean of σ²": estimates["noise_variance"], "log evidence": log_evidence},
        [
            Step("The weights' posterior mean", "unknown-noise", "mean", inputs, coefficients[first:], parts),
            Step("The posterior's shape", "unknown-noise", "a_n", inputs, a),
            Step(
                "The posterior's rate",
                "unknown-noise",
                "b_n",
                inputs,
                b,
                known,
            ),
        ],
        side_by_side(design.terms, mle.get("MLE"), coefficients, coefficients, interval),
        prediction,
        regression.scatter(
            design,
            options,
            solution,
            lambda terms: quantiles[1] * np.sqrt(square * (1 + solution.spread(terms))),
            "95 % predictive band",
        ),
        notes,
        posterior=Distribution("multivariate_t", (coefficients, shape, degrees, True)),
        predictive=predictive,
    )


def _design(table: Table, options: Options) -> Design:
    design = design_of(table, options)
    if design.width > MOST_TERMS:
        raise DataError(
            f"a covariance is given for at most {MOST_TERMS:,} terms, and there are {design.width:,}; "
            "choose columns with --x, or use ridge"
        )
    return design


def _log_volume(design: Design, solution: Solution) -> float:
    """The part of the log evidence in which the noise variance does not appear."""
    rows = design.table.rows
    shrinkage = solution.log_determinant - design.width * math.log(solution.penalty)
    return (
        -((rows - design.intercept) * math.log(2 * math.pi) + shrinkage + design.intercept * math.log(rows))
        / 2
    )


def _has_unseen(solution: Solution) -> bool:
    return solution.seen is not None or (floats(solution.root) ** 2).sum() * solution.penalty > 0.5


def _variance_notes(options: Options, chosen: Variances) -> list[str]:
    free = [name for name in ("noise", "prior") if getattr(options, f"{name}_variance") is None]
    notes = [f"The {name} variance was chosen to make the evidence greatest." for name in free]
    if chosen.vanishing == "prior":
        notes.append(
            "The evidence rises all the way to a prior variance of 0: the columns explain no more than noise "
            "would, so every weight is 0. Give --prior-variance to overrule it."
        )
    elif chosen.vanishing == "noise":
        notes.append(
            "The evidence rises all the way to a noise variance of 0, so the fit meets every row. "
            "Give --noise-variance to overrule it."
        )
    if chosen.unbounded:
        notes.append("There is no log evidence: it grows without bound as the noise variance falls.")
    return notes
