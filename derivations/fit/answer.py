"""What a model finds, as data: the estimates, and the working that led to them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from derivations.fit.extended import Floats

TAILS = np.array([0.025, 0.975])


@dataclass(frozen=True)
class Step:
    """A formula of the book, the numbers for its inputs, and its value by the stable route.

    `formula` is its name in the result, after "log " for its logarithm. The keys of `inputs` and of
    `products`, the larger parts that are already worked out, are in the book's notation.
    """

    label: str
    result: str
    formula: str
    inputs: Mapping[str, Any]
    value: Any
    products: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Comparison:
    """Estimates side by side: under each heading a value, or a pair of bounds, for each name. NaN is none."""

    names: Sequence[str]
    columns: Mapping[str, Any]


@dataclass(frozen=True)
class Distribution:
    """A call of scipy.stats, which is slow to import and so is left until it is wanted."""

    name: str
    arguments: tuple[Any, ...]

    def frozen(self) -> Any:
        from scipy import stats

        if self.name != "multivariate_normal":
            return getattr(stats, self.name)(*self.arguments)
        mean, covariance = self.arguments
        try:
            # From a bare matrix, SciPy would take a small variance beside a large one for 0.
            return stats.multivariate_normal(
                mean, stats.Covariance.from_cholesky(np.linalg.cholesky(covariance))
            )
        except np.linalg.LinAlgError:
            return stats.multivariate_normal(mean, covariance, allow_singular=True)


@dataclass(frozen=True)
class Densities:
    """A picture of labelled densities over one axis, and the maximum likelihood estimate if there is one."""

    axis: str
    curves: Mapping[str, Distribution]
    mle: float | None = None


@dataclass(frozen=True)
class Shares:
    """A picture of each category's prior mean, posterior mean and interval."""

    names: Sequence[str]
    prior: float
    mean: Floats
    interval: Floats


@dataclass(frozen=True)
class Scatter:
    """A picture of sampled rows and a fit. `band` gives, for rows of x, the fit and the band's half-width."""

    x_names: Sequence[str]
    y_name: str
    x: Floats
    y: Floats
    band: Callable[[Floats], tuple[Floats, Floats]]
    band_meaning: str
    point: tuple[float, ...] | None
    rows: int


@dataclass(frozen=True)
class Working:
    """`summary` and `prediction` map words to numbers, and `result` is the id of the page that derives it."""

    result: str
    estimates: dict[str, Any]
    summary: Mapping[str, Any]
    steps: Sequence[Step]
    comparison: Comparison
    prediction: Mapping[str, Any]
    picture: Densities | Shares | Scatter | None
    notes: Sequence[str] = ()
    prior: Distribution | None = None
    posterior: Distribution | None = None
    predictive: Distribution | None = None


def side_by_side(names: Sequence[str], mle: Any, mode: Any, mean: Any, interval: Any) -> Comparison:
    return Comparison(
        names, {"MLE": mle, "MAP": mode, "posterior mean": mean, "95 % credible interval": interval}
    )
