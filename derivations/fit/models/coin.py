"""Successes and failures, under a Beta prior."""

from collections import Counter
from fractions import Fraction

from scipy.special import betaincinv

from derivations.fit.answer import TAILS, Densities, Distribution, Step, Working, side_by_side
from derivations.fit.errors import DataError, listed, quoted
from derivations.fit.logspace import exact, log, log_beta
from derivations.fit.options import Options
from derivations.fit.table.cells import OUTCOMES, label
from derivations.fit.table.columns import Table

_SYNONYMS = {"heads": "h", "head": "h", "tails": "t", "tail": "t", "y": "yes", "n": "no", "f": "false"}


def coin(table: Table, options: Options) -> Working:
    notes: list[str] = []
    tallied = options.successes or options.trials or options.failures
    h, n, success = _from_tallies(table, options) if tallied else _from_outcomes(table, options, notes)
    alpha, beta = exact(options.alpha), exact(options.beta)
    a, b = alpha + h, beta + n - h
    mle = h / n if n else None
    mean, mode = float(a / (a + b)), _mode(a, b, notes)
    interval = betaincinv(float(a), float(b), TAILS)
    log_evidence = float(log_beta(a, b) - log_beta(alpha, beta) - log_beta(h + 1, n - h + 1) - log(n + 1))

    data, updated = {"alpha": alpha, "beta": beta, "h": h, "n": n}, {"alpha": a, "beta": b}
    steps = [
        Step("The posterior's α", "beta-posterior", "alpha_n", data, a),
        Step("The posterior's β", "beta-posterior", "beta_n", data, b),
        Step("The posterior mean, from that α and β", "beta-moments", "mean", updated, mean),
    ]
    if a > 1 and b > 1:
        steps.append(Step("The MAP, the posterior's mode", "beta-mode", "mode", updated, mode))
    if n:
        steps.append(Step("The MLE", "coin-mle", "mle", data, mle))
        steps.append(Step("The log evidence", "coin-evidence", "log evidence_count", data, log_evidence))
    else:
        notes.append("There are no trials, so there is no MLE and the posterior is the prior.")
    prior = Distribution("beta", (options.alpha, options.beta))
    posterior = Distribution("beta", (float(a), float(b)))
    return Working(
        "beta-posterior",
        {
            "alpha": float(a),
            "beta": float(b),
            "mle": mle,
            "mean": mean,
            "mode": mode,
            "interval": interval.tolist(),
            "log_evidence": log_evidence,
            "successes": h,
            "trials": n,
        },
        {"trials, n": n, f"successes ({success}), h": h},
        steps,
        side_by_side(["chance of success"], [mle], [mode], [mean], [interval]),
        {"chance that the next trial succeeds": mean},
        Densities("chance of success", {"prior": prior, "posterior": posterior}, mle),
        notes,
        prior,
        posterior,
        Distribution("bernoulli", (mean,)),
    )


def _mode(a: Fraction, b: Fraction, notes: list[str]) -> float | None:
    if a > 1 and b > 1:
        return float((a - 1) / (a + b - 2))
    if a == b == 1 or max(a, b) < 1:
        shape = "flat" if a == 1 else "unbounded at both 0 and 1"
        notes.append(f"There is no mode: the posterior density is {shape}.")
        return None
    end, height = 0 if a < b else 1, "unbounded" if min(a, b) < 1 else "highest"
    notes.append(
        f"The mode is {end}, where the density is {height}; the usual formula needs α and β above 1."
    )
    return float(end)


def _from_tallies(table: Table, options: Options) -> tuple[int, int, str]:
    other = options.trials or options.failures
    if not (options.successes and other) or (options.trials and options.failures):
        raise DataError("give --successes with exactly one of --trials and --failures")
    if options.column or options.success:
        raise DataError("give a column of outcomes with --column, or tallies with --successes, not both")
    h = n = 0
    columns = [table.find(options.successes), table.find(other)]
    for batch in table.batches(columns):
        successes, others = batch.counts(0), batch.counts(1)
        trials = others if options.trials else successes + others
        possible = successes <= trials
        batch.require(0, possible, f"successes are more than the {trials[possible.argmin()]} trials")
        h, n = h + sum(successes.tolist()), n + sum(trials.tolist())
    return h, n, f"column {quoted(table.names[columns[0]])}"


def _outcome(text: str) -> str:
    return _SYNONYMS.get(text.casefold(), text.casefold())


def _from_outcomes(table: Table, options: Options, notes: list[str]) -> tuple[int, int, str]:
    column = table.only(options.column)
    tally: Counter[str] = Counter()
    spelled: dict[str, str] = {}
    places: dict[str, str] = {}
    for batch in table.batches([], column):
        for text, count in Counter(batch.labels).items():
            if (outcome := _outcome(text)) not in tally:
                place = f"row {batch.rows[batch.labels.index(text)]}, column {quoted(table.names[column])}"
                spelled[outcome], places[outcome] = quoted(text), place
            tally[outcome] += count
        if len(tally) > 2:
            break
    pairs = [(_outcome(first), _outcome(second)) for first, second in OUTCOMES]
    pair = max(pairs, key=lambda pair: tally[pair[0]] + tally[pair[1]])
    strays = [outcome for outcome in tally if outcome not in pair]
    if len(tally) > 2:
        stray = min(strays, key=tally.__getitem__)
        others = listed([spelled[outcome] for outcome in tally if outcome != stray])
        raise DataError(
            f"{places[stray]}: {spelled[stray]} stands beside {others}, and a coin has two outcomes; "
            "correct it, or use the model categories"
        )
    if options.success is None:
        if strays:
            raise DataError(
                f"{places[strays[0]]}: cannot tell whether {spelled[strays[0]]} is a success; "
                "write 0/1, H/T, yes/no or TRUE/FALSE, or name the success with --success"
            )
        success = pair[0]
    else:
        success = _outcome(label(options.success))
        if success not in tally and not strays and success in ("1", "0", "true", "false"):
            success = pair[success in ("0", "false")]
        elif success not in tally and len(tally) == 2:
            seen = listed([*spelled.values()])
            raise DataError(f"--success {quoted(options.success)} is neither of the outcomes, {seen}")
    if success not in tally:
        notes.append(f"Every outcome is {listed([*spelled.values()])}, which counts as a failure.")
    return tally[success], table.rows, spelled.get(success, "none")
