"""Categories, under a symmetric Dirichlet prior."""

from collections import Counter

import numpy as np
from scipy.special import betaincinv

from derivations.fit.answer import TAILS, Distribution, Shares, Step, Working, side_by_side
from derivations.fit.errors import DataError, listed, quoted
from derivations.fit.logspace import exact
from derivations.fit.options import Options
from derivations.fit.table.columns import Table

MOST_CATEGORIES = 100_000


def categories(table: Table, options: Options) -> Working:
    tally = _tally(table, options)
    names = sorted(tally, key=lambda name: (len(name) if name.isdigit() else np.inf, name))
    counts, alpha, size = [tally[name] for name in names], exact(options.alpha), len(names)
    n = sum(counts)
    total = n + alpha * size
    updated = np.array([float(alpha + count) for count in counts])
    rest = np.array([float(total - alpha - count) for count in counts])
    mean = updated / float(total)
    interval = betaincinv(updated[:, None], rest[:, None], TAILS) if size > 1 else np.ones((1, 2))
    mle = [count / n for count in counts] if n else None
    has_mode = alpha + min(counts) >= 1 and total > size
    mode = [float((alpha + count - 1) / (total - size)) for count in counts] if has_mode else None

    notes = ["Only the categories in the table are counted; to add one, give it a count of 0 with --count."]
    spellings = Counter(name.casefold() for name in names)
    if alike := [quoted(name) for name in names if spellings[name.casefold()] > 1]:
        notes.append(f"{listed(alike)} are counted apart, though some differ only in case.")
    if mle is None:
        notes.append("Every count is 0, so there is no MLE.")
    if mode is None:
        notes.append("There is no MAP: the posterior density is flat, or unbounded along an edge.")
    data = {"alpha": [alpha] * size, "c": counts, "K": size}
    sums = {"Sum(alpha[k], (k, 1, K))": alpha * size, "Sum(c[k], (k, 1, K))": n}
    steps = [
        Step("The posterior's α", "dirichlet-posterior", "alpha_n", data, updated),
        Step(
            "The posterior mean, where S is their sum",
            "dirichlet-posterior",
            "mean",
            data,
            mean,
            {"alpha_n": updated, "S": total},
        ),
    ]
    if mode and updated.min() > 1:
        steps.append(Step("The MAP", "dirichlet-posterior", "mode", data, mode, sums))
    by_name = {"alpha": updated.tolist(), "mean": mean.tolist(), "mle": mle, "mode": mode}
    by_name |= {"interval": interval.tolist(), "counts": counts}
    likeliest = int(mean.argmax())
    return Working(
        "dirichlet-posterior",
        {key: values and dict(zip(names, values, strict=True)) for key, values in by_name.items()},
        {"observations, n": n, "categories, K": size, "in this order": listed([*map(quoted, names)])},
        steps,
        side_by_side(names, mle, mode, mean, interval),
        {f"chance that the next is {quoted(names[likeliest])}, the likeliest": mean[likeliest]},
        Shares(names, 1 / size, mean, interval),
        notes,
        Distribution("dirichlet", (np.full(size, options.alpha),)),
        Distribution("dirichlet", (updated,)),
        Distribution("multinomial", (1, mean)),
    )


def _tally(table: Table, options: Options) -> Counter[str]:
    counted = [] if options.count is None else [table.find(options.count)]
    column = table.only(options.column, *counted)
    tally: Counter[str] = Counter()
    for batch in table.batches(counted, column):
        if counted:
            for name, count in zip(batch.labels, batch.counts(0).tolist(), strict=True):
                tally[name] += count
        else:
            tally.update(batch.labels)
        if len(tally) > MOST_CATEGORIES:
            name = quoted(table.names[column])
            raise DataError(f"column {name} has more than the limit of {MOST_CATEGORIES:,} categories")
    return tally
