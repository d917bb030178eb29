"""Normal observations: with known noise under a normal prior, or with a normal-gamma prior."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from scipy.special import gammaincinv, ndtri, stdtrit

from derivations.fit.answer import (
    TAILS,
    Comparison,
    Densities,
    Distribution,
    Step,
    Working,
    side_by_side,
)
from derivations.fit.errors import DataError, listed
from derivations.fit.extended import as_stored, cross_products, joined
from derivations.fit.logspace import exact, log, log_gamma_integral
from derivations.fit.options import Options, dashed
from derivations.fit.table.columns import Table


@dataclass(frozen=True)
class Sample:
    """`scatter` is the sum of squared distances from the mean."""

    name: str
    n: int
    mean: Fraction
    scatter: Fraction

    def inputs(self) -> dict[str, Fraction | int]:
        return {"n": self.n, "xbar": self.mean, "S": self.scatter}

    def summary(self) -> dict[str, Fraction | int]:
        return {"observations, n": self.n, "their mean, x̄": self.mean, "sum of (x − x̄)², S": self.scatter}

    def estimates(self) -> dict[str, object]:
        return {"sample_mean": float(self.mean), "mle_variance": float(self.scatter / self.n)}


def normal(table: Table, options: Options) -> Working:
    flags = {name: getattr(options, name) for name in ("noise_variance", "prior_mean", "prior_variance")}
    missing = [dashed(name) for name, value in flags.items() if value is None]
    if 0 < len(missing) < len(flags):
        raise DataError(f"a posterior also needs {listed(missing)}; for unknown noise, use normal-gamma")
    sample = _sample(table, options)
    if missing:
        return _without_prior(sample)
    noise, prior_mean, prior_variance = map(exact, flags.values())
    n = sample.n
    variance = 1 / (1 / prior_variance + n / noise)
    mean = float(variance * (prior_mean / prior_variance + n * sample.mean / noise))
    misfit = sample.scatter / noise + (sample.mean - prior_mean) ** 2 / (prior_variance + noise / n)
    log_evidence = (
        -float(n * log(2 * math.pi) + n * log(noise) + log(prior_variance / variance) + float(misfit)) / 2
    )
    deviation, predictive_deviation = math.sqrt(variance), math.sqrt(variance + noise)
    interval = mean + deviation * ndtri(TAILS)

    data = {"mu0": prior_mean, "sigma0^2": prior_variance, "sigma^2": noise, **sample.inputs()}
    prior = Distribution("norm", (float(prior_mean), math.sqrt(prior_variance)))
    posterior = Distribution("norm", (mean, deviation))
    return Working(
        "normal-normal",
        sample.estimates()
        | {
            "mean": mean,
            "variance": float(variance),
            "predictive_variance": float(variance + noise),
            "interval": interval.tolist(),
            "log_evidence": log_evidence,
        },
        sample.summary(),
        [
            Step("The posterior mean", "normal-normal", "mean", data, mean),
            Step("The posterior variance", "normal-normal", "variance", data, variance),
            Step(
                "The predictive variance", "normal-predictive", "predictive_variance", data, variance + noise
            ),
            Step("The log evidence", "normal-predictive", "log_evidence", data, log_evidence),
        ],
        side_by_side(["mean"], [sample.mean], [mean], [mean], [interval]),
        {
            "mean of the next observation": mean,
            "its variance": variance + noise,
            "95 % predictive interval": mean + predictive_deviation * ndtri(TAILS),
        },
        Densities(f"mean of {sample.name}", {"prior": prior, "posterior": posterior}, float(sample.mean)),
        prior=prior,
        posterior=posterior,
        predictive=Distribution("norm", (mean, predictive_deviation)),
    )


def normal_gamma(table: Table, options: Options) -> Working:
    assert options.prior_mean is not None
    sample = _sample(table, options)
    mu0, kappa0, a0, b0 = map(exact, (options.prior_mean, options.prior_count, options.shape, options.rate))
    n = sample.n
    kappa, a = kappa0 + n, a0 + Fraction(n, 2)
    mean = float((kappa0 * mu0 + n * sample.mean) / kappa)
    b = b0 + (sample.scatter + kappa0 * n * (sample.mean - mu0) ** 2 / kappa) / 2
    log_evidence = log_gamma_integral(a, b) - log_gamma_integral(a0, b0)
    log_evidence = float(log_evidence + (log(kappa0 / kappa) - n * log(2 * math.pi)) / 2)
    degrees, predictive_square = float(2 * a), b * (kappa + 1) / (a * kappa)
    scale, quantiles = math.sqrt(b / (a * kappa)), stdtrit(degrees, TAILS)
    interval, noise_interval = mean + scale * quantiles, float(b) / gammaincinv(float(a), TAILS[::-1])
    noise = float(b / (a - 1)) if a > 1 else None
    predictive_variance = None if noise is None else noise * float((kappa + 1) / kappa)

    notes = ["The MAP and the interval of each parameter are those of its own marginal posterior."]
    if noise is None:
        notes.append(
            "The noise variance has no mean, and no variance exists: the posterior's shape is at most 1."
        )
    data = {"mu0": mu0, "kappa0": kappa0, "a": a0, "b": b0, **sample.inputs()}
    updated = {"kappa_n": kappa, "a_n": a, "b_n": b}
    prior = Distribution("t", (float(2 * a0), float(mu0), math.sqrt(b0 / (a0 * kappa0))))
    posterior = Distribution("t", (degrees, mean, scale))
    return Working(
        "normal-gamma",
        sample.estimates()
        | {
            "mean": mean,
            "count": float(kappa),
            "shape": float(a),
            "rate": float(b),
            "variance": None if noise is None else noise / float(kappa),
            "noise_variance": noise,
            "predictive_variance": predictive_variance,
            "interval": interval.tolist(),
            "log_evidence": log_evidence,
        },
        sample.summary(),
        [
            Step("The posterior mean", "normal-gamma", "mu_n", data, mean),
            Step("The observations that it is worth", "normal-gamma", "kappa_n", data, kappa),
            Step("The posterior's shape", "normal-gamma", "a_n", data, a),
            Step("The posterior's rate", "normal-gamma", "b_n", data, b),
            Step("The predictive's degrees of freedom", "student-t-predictive", "degrees", updated, degrees),
            Step(
                "The predictive's squared scale",
                "student-t-predictive",
                "scale_squared",
                updated,
                predictive_square,
            ),
        ],
        side_by_side(
            ["mean", "noise variance"],
            [sample.mean, sample.scatter / n],
            [mean, b / (a + 1)],
            [mean, noise],
            [interval, noise_interval],
        ),
        {
            "mean of the next observation": mean,
            "its variance": predictive_variance,
            "95 % predictive interval": mean + math.sqrt(predictive_square) * quantiles,
        },
        Densities(f"mean of {sample.name}", {"prior": prior, "posterior": posterior}, float(sample.mean)),
        notes,
        prior,
        posterior,
        Distribution("t", (degrees, mean, math.sqrt(predictive_square))),
    )


def _without_prior(sample: Sample) -> Working:
    mean, variance = float(sample.mean), sample.scatter / sample.n
    notes = [
        "For a posterior, give --noise-variance, --prior-mean and --prior-variance, or use normal-gamma."
    ]
    fitted = Distribution("norm", (mean, math.sqrt(variance))) if float(variance) else None
    if fitted is None:
        notes.append(
            "Every value is the same, so the likelihood grows without bound as the variance falls to 0."
        )
    return Working(
        "gaussian-mle",
        sample.estimates(),
        sample.summary(),
        [
            Step("The MLE of the mean", "gaussian-mle", "mean", sample.inputs(), mean),
            Step("The MLE of the variance", "gaussian-mle", "variance", sample.inputs(), variance),
        ],
        Comparison(["mean", "variance"], {"MLE": [mean, variance]}),
        {"95 % plug-in interval for the next observation": mean + math.sqrt(variance) * ndtri(TAILS)},
        Densities(sample.name, {"fitted normal": fitted}, mean) if fitted else None,
        notes,
    )


def _sample(table: Table, options: Options) -> Sample:
    """The sums are exact, so the textbook's Σx² − (Σx)²/n cancels nothing but zeros."""
    column = table.only(options.column)
    total = squares = Fraction(0)
    lowest, highest = math.inf, -math.inf
    for batch in table.batches([column]):
        products = cross_products(joined(as_stored(np.ones(len(batch.rows))), table.precise(batch.numbers)))
        total, squares = total + Fraction(products[0, 1]), squares + Fraction(products[1, 1])
        lowest, highest = min(lowest, batch.numbers.min()), max(highest, batch.numbers.max())
    scatter = squares - total**2 / table.rows if lowest < highest else Fraction(0)
    # Decimals that add to 0 leave the rounding of their 32nd digit.
    mean = total / table.rows if abs(total) > 1e-30 * table.rows * max(highest, -lowest) else Fraction(0)
    return Sample(table.names[column], table.rows, mean, scatter)
