"""What the working of every linear model shares: its summary, its prediction and its picture."""

from collections.abc import Callable
from contextlib import suppress
from decimal import localcontext
from typing import Any

import numpy as np

from derivations.fit.answer import Scatter
from derivations.fit.errors import DataError, listed, quoted
from derivations.fit.extended import PRECISE, Floats, Numbers, decimals, floats, typed
from derivations.fit.linear.design import Design, powers
from derivations.fit.linear.gram import Gram
from derivations.fit.linear.rows import Rows
from derivations.fit.linear.solution import IllConditioned, Line
from derivations.fit.options import Options

# With more terms than this, matrices are too large to print.
SHOWN_TERMS = 6


def point_of(design: Design, options: Options) -> Numbers | None:
    """The terms at the point of --predict, as a matrix of one row."""
    if options.predict is None:
        return None
    if len(options.predict) != len(design.columns):
        raise DataError(
            f"--predict has {len(options.predict)} values, and needs one for each x column: "
            + listed([*map(quoted, design.names)])
        )
    return powers(np.array([[*map(typed, options.predict)]]), design.degree)


def summary(design: Design, line: Line) -> dict[str, Any]:
    terms = design.terms[design.intercept :]
    facts: dict[str, Any] = {
        "rows, n": design.table.rows,
        "y": quoted(design.table.names[design.response]),
        "columns of X": listed([*map(quoted, terms[:20])], len(terms)),
    }
    if design.intercept:
        facts |= {
            "mean of y": float(line.centre.y),
            "means of the columns": floats(line.centre.x[:21]),
        }
    return facts


def products(design: Design, data: Gram | Rows) -> dict[str, Any]:
    """The parts of the book's matrix formulas, in the book's notation."""
    if isinstance(data, Rows) or design.width > SHOWN_TERMS:
        return {}
    between = " * " if design.weights is None else " * diag(r) * "
    parts = {"X.T X": data.xx, "X.T y": data.xy, "y.T y": data.yy, "d": design.width}
    return {name.replace(" ", between): floats(value) for name, value in parts.items()}


def centring_note(design: Design, role: str) -> list[str]:
    if not design.intercept:
        return []
    return [
        f"The intercept {role}: X and y in the formulas are "
        "centred, and the intercept is the mean of y less the weights times the means of the columns. "
        "The book proves the formulas, not this centring."
    ]


def prediction(
    options: Options, mean: float, variance: float | None, interval: Floats | None
) -> dict[str, Any]:
    where = ", ".join(f"{value:.15g}" for value in (options.predict or ())[:10])
    spread = {"its variance, noise included": variance, "95 % predictive interval": interval}
    return {f"y at x = {where}": mean} | ({} if interval is None else spread)


def scatter(
    design: Design, options: Options, line: Line, half_width: Callable[[Numbers], Any], meaning: str
) -> Scatter:
    """`half_width` gives the band's half-width at rows of terms."""
    degree = design.degree

    def band(x: Floats) -> tuple[Floats, Floats]:
        with localcontext(PRECISE):
            terms = powers(decimals(x) if line.weights.dtype == object else x, degree)
            return line.at(terms), half_width(terms) + np.zeros(len(x))

    name = design.table.names[design.response]
    return Scatter(design.names, name, *design.sample, band, meaning, options.predict, design.table.rows)


def mle(design: Design, data: Gram | Rows) -> tuple[dict[str, Floats], list[str]]:
    """The least-squares coefficients to set beside a penalised fit, or a note on why there are none."""
    if design.table.rows < len(design.terms):
        return {}, ["There is no one MLE: the coefficients outnumber the rows."]
    with suppress(IllConditioned):
        if isinstance(data, Gram) and not (factor := data.factor(0)).dependent:
            return {"MLE": data.solve(0, factor).coefficients()}, []
    return {}, ["No MLE is shown: the columns are dependent or nearly so, and least-squares says which."]
