"""The picture of a fit, in the style of the book's figures."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from derivations.fit.answer import Densities, Scatter, Shares, Working
from derivations.fit.errors import DataError, printable
from derivations.style import LIGHT, settings

_MOST_SHARES = 20


def plot(working: Working) -> Figure:
    if working.picture is None:
        raise DataError("there is nothing to plot: every value is the same")
    with _style():
        figure = Figure(figsize=(6.4, 3.9), facecolor=LIGHT["PAPER"])
        axes = figure.subplots()
        match working.picture:
            case Densities():
                _densities(axes, working.picture)
            case Shares():
                _shares(axes, working.picture)
            case Scatter(x_names=[_]):
                _curve(axes, working.picture)
            case Scatter():
                _against_fitted(axes, working.picture)
        figure.legend(loc="outside upper center", ncols=4, columnspacing=1.2)
    return figure


def description(working: Working) -> str:
    """What the plot shows, for a reader who cannot see it."""
    match working.picture:
        case Densities(axis, curves):
            return f"The density of the {' and the '.join(curves)}, over the {axis}."
        case Scatter([x_name], y_name, band_meaning=band):
            return f"{y_name} against {x_name}, with the fitted curve and its {band}."
        case Scatter(_, y_name, band_meaning=band):
            return f"Observed against fitted {y_name}, with the {band} at each row."
    return "Each category's posterior mean and 95 % credible interval, beside the prior mean."


def picture_bytes(figure: Figure, extension: str) -> bytes:
    buffer = io.BytesIO()
    with _style():
        figure.savefig(buffer, format=extension, dpi=160, facecolor=LIGHT["PAPER"])
    return buffer.getvalue()


@contextmanager
def _style() -> Iterator[None]:
    # A $ in a column's name is money, not mathematics; a letter that the font lacks is no reason for alarm.
    style: Any = settings() | {"text.parse_math": False}
    with matplotlib.rc_context(style), warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        yield


def _named(name: str) -> str:
    return printable(name if len(name) <= 50 else name[:49] + "…")


def _densities(axes: Axes, picture: Densities) -> None:
    curves = {name: distribution.frozen() for name, distribution in picture.curves.items()}
    *others, last = curves.values()
    low, high = last.ppf([0.001, 0.999])
    reach = high - low
    for other in others:
        # As much of the prior as leaves the posterior wide enough to read.
        start, end = other.ppf([0.001, 0.999])
        low, high = np.clip(start, low - 1.5 * reach, low), np.clip(end, high, high + 1.5 * reach)
    low, high = np.clip([low - 0.15 * reach, high + 0.15 * reach], *last.support())
    grid = np.linspace(low, high, 602)[1:-1]
    top = 0.0
    for name, curve in curves.items():
        density, colour = np.exp(curve.logpdf(grid)), LIGHT["PRIOR" if name == "prior" else "POSTERIOR"]
        axes.plot(grid, density, color=colour, label=name, linestyle="--" if name == "prior" else "-")
        top = max(top, np.nan_to_num(density[6:-6], posinf=0).max())
    inside = np.linspace(last.ppf(0.025), last.ppf(0.975), 300)
    axes.fill_between(
        inside, np.exp(last.logpdf(inside)), color=LIGHT["POSTERIOR"], alpha=0.15, lw=0, label="95 % interval"
    )
    if picture.mle is not None and low - 0.5 * reach <= picture.mle <= high + 0.5 * reach:
        axes.axvline(picture.mle, color=LIGHT["LIKELIHOOD"], lw=1.2, linestyle=":", label="MLE")
    axes.set(xlabel=_named(picture.axis), ylabel="density", ylim=(0, 1.1 * top or 1))
    axes.locator_params(axis="x", nbins=6)


def _shares(axes: Axes, picture: Shares) -> None:
    shown = np.argsort(-picture.mean, kind="stable")[:_MOST_SHARES]
    places, colour = np.arange(len(shown)), LIGHT["POSTERIOR"]
    axes.axvline(picture.prior, color=LIGHT["PRIOR"], linestyle="--", label="prior mean")
    axes.plot(picture.mean[shown], places, "o", color=colour, label="posterior mean")
    axes.hlines(places, *picture.interval[shown].T, color=colour, alpha=0.35, lw=5, label="95 % interval")
    axes.set_yticks(places, [_named(picture.names[k])[:24] for k in shown])
    rest = f" (the likeliest {len(shown)} of {len(picture.names):,})" * (len(shown) < len(picture.names))
    axes.set(xlabel="chance" + rest, xlim=(0, None), ylim=(len(shown) - 0.5, -0.5))


def _curve(axes: Axes, picture: Scatter) -> None:
    x = picture.x[:, 0]
    ends = [x.min(), x.max(), *(picture.point or ())]
    margin = 0.04 * np.ptp(ends) or max(1, abs(ends[0]) / 10)
    grid = np.linspace(min(ends) - margin, max(ends) + margin, 300)
    mean, half = picture.band(grid[:, None])
    colour = LIGHT["POSTERIOR"]
    _dots(axes, x, picture)
    axes.plot(grid, mean, color=colour, label="fit")
    if half.any():
        axes.fill_between(
            grid, mean - half, mean + half, color=colour, alpha=0.15, lw=0, label=picture.band_meaning
        )
    if picture.point:
        at, reach = picture.band(np.array([picture.point]))
        axes.errorbar(picture.point, at, reach, fmt="D", color=LIGHT["ACCENT"], capsize=3, label="prediction")
    axes.set(xlabel=_named(picture.x_names[0]), ylabel=_named(picture.y_name))


def _against_fitted(axes: Axes, picture: Scatter) -> None:
    mean, half = picture.band(picture.x)
    order, colour = np.argsort(mean), LIGHT["POSTERIOR"]
    _dots(axes, mean, picture)
    mean, half = mean[order], half[order]
    axes.plot(mean, mean, color=colour, label="fit")
    if half.any():
        axes.fill_between(
            mean, mean - half, mean + half, color=colour, alpha=0.15, lw=0, label=picture.band_meaning
        )
    axes.set(xlabel=f"fitted {_named(picture.y_name)}", ylabel=f"observed {_named(picture.y_name)}")


def _dots(axes: Axes, x: Any, picture: Scatter) -> None:
    few = len(x) <= 100
    label = "data" if len(x) == picture.rows else f"{len(x)} of the rows"
    axes.plot(
        x, picture.y, "o", color=LIGHT["DATA"], ms=4 if few else 2, alpha=1 if few else 0.5, label=label
    )
