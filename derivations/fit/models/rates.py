"""Counts and waiting times, under a Gamma prior on their rate."""

import math
from fractions import Fraction

import numpy as np
from scipy.special import gammaincinv

from derivations.fit.answer import TAILS, Densities, Distribution, Step, Working, side_by_side
from derivations.fit.logspace import exact, log, log_gamma_integral, log_poisson, wide
from derivations.fit.options import Options
from derivations.fit.table.columns import Table


def counts(table: Table, options: Options) -> Working:
    exposed = [] if options.exposure is None else [table.find(options.exposure)]
    events, exposure, constant = 0, Fraction(0), wide(0)
    for batch in table.batches([table.only(options.column, *exposed), *exposed]):
        seen = sum(batch.counts(0).tolist())
        exposures = batch.numbers[:, 1] if exposed else np.ones(len(batch.rows))
        batch.require(-1, exposures > 0, "is not positive, and an exposure must be")
        total = _total(exposures.tolist())
        # The likelihood is rate^seen exp(-rate total) times a constant, which is read off near its peak.
        peak = max(seen, 1) / float(total)
        constant += log_poisson(batch.numbers[:, 0], peak * exposures)
        constant += wide(peak) * wide(total) - seen * log(peak)
        events, exposure = events + seen, exposure + total
    a, b = exact(options.shape) + events, exact(options.rate) + exposure
    mean = float(a / b)
    return _gamma_update(
        "poisson-gamma",
        options,
        {"s": events, "T": exposure},
        {"total count, s": events, "total exposure, T": exposure},
        float(constant + _log_ratio(options, a, b)),
        {"mean count in the next unit of exposure": mean, "its variance": float(a / b + a / b**2)},
        Distribution("nbinom", (float(a), float(b / (b + 1)))),
        [],
    )


def waiting_times(table: Table, options: Options) -> Working:
    waited = Fraction(0)
    for batch in table.batches([table.only(options.column)]):
        batch.require(0, batch.numbers[:, 0] >= 0, "is negative, and a waiting time cannot be")
        waited += _total(batch.numbers[:, 0].tolist())
    a, b = exact(options.shape) + table.rows, exact(options.rate) + waited
    return _gamma_update(
        "exponential-gamma",
        options,
        {"n": table.rows, "T": waited},
        {"waiting times, n": table.rows, "their total, T": waited},
        float(_log_ratio(options, a, b)),
        {
            "mean of the next wait": float(b / (a - 1)),
            "95 % predictive interval": float(b) * np.expm1(-np.log1p(-TAILS) / float(a)),
        },
        Distribution("lomax", (float(a), 0, float(b))),
        ["evidence"] if waited else [],
    )


def _total(values: list[float]) -> Fraction:
    """A sum to twice a float's digits, since an evidence multiplies its error by the number of events."""
    high = math.fsum(values)
    return Fraction(high) + Fraction(math.fsum([*values, -high]))


def _log_ratio(options: Options, a: Fraction, b: Fraction) -> float:
    ratio: float = log_gamma_integral(a, b) - log_gamma_integral(exact(options.shape), exact(options.rate))
    return ratio


def _gamma_update(
    result: str,
    options: Options,
    totals: dict[str, Fraction | int],
    summary: dict[str, Fraction | int],
    log_evidence: float,
    prediction: dict[str, object],
    predictive: Distribution,
    evidences: list[str],
) -> Working:
    """`totals` are the number of events and the time in which they came, as the result names them."""
    events, time = totals.values()
    data = {"a": exact(options.shape), "b": exact(options.rate), **totals}
    a, b = data["a"] + events, data["b"] + time
    mle, mean, mode = float(events / time) if time else None, float(a / b), float(max(a - 1, 0) / b)
    interval = gammaincinv(float(a), TAILS) / float(b)
    steps = [
        Step("The posterior's shape", result, "a_n", data, a),
        Step("The posterior's rate", result, "b_n", data, b),
        Step("The posterior mean", result, "mean", data, mean),
    ]
    notes = []
    if mle is None:
        notes.append("There is no MLE: every wait is 0, so the likelihood rises with the rate for ever.")
    elif events:
        steps.append(Step("The MLE", result, "mle", data, mle))
    steps += [Step("The log evidence", result, f"log {name}", data, log_evidence) for name in evidences]
    if a < 1:
        notes.append("The mode is 0, where the posterior density is unbounded.")
    prior = Distribution("gamma", (options.shape, 0, 1 / options.rate))
    posterior = Distribution("gamma", (float(a), 0, float(1 / b)))
    return Working(
        result,
        {
            "shape": float(a),
            "rate": float(b),
            "mle": mle,
            "mean": mean,
            "mode": mode,
            "interval": interval.tolist(),
            "log_evidence": log_evidence,
        },
        summary,
        steps,
        side_by_side(["rate"], [mle], [mode], [mean], [interval]),
        prediction,
        Densities("rate", {"prior": prior, "posterior": posterior}, mle),
        notes,
        prior,
        posterior,
        predictive,
    )
