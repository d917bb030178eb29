"""A model worked through on a reader's data: as numbers, as text, as a plot and as a page."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from derivations.fit.answer import Distribution, Working
from derivations.fit.work import work

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False)
class Fit:
    """A worked solution. Print it to read it; in Jupyter it shows itself."""

    model: str
    rows: int
    _working: Working = field(repr=False)

    @property
    def estimates(self) -> dict[str, Any]:
        """The estimates by name. One that does not exist is None, and a note says why."""
        return self._working.estimates

    @property
    def notes(self) -> list[str]:
        return list(self._working.notes)

    @property
    def prior(self) -> Any:
        """A frozen scipy.stats distribution, or None where there is none; so too the next two."""
        return _frozen(self._working.prior)

    @property
    def posterior(self) -> Any:
        return _frozen(self._working.posterior)

    @property
    def predictive(self) -> Any:
        return _frozen(self._working.predictive)

    def as_json(self) -> dict[str, Any]:
        """What `derivations fit --json` prints."""
        estimates = {k: v.tolist() if isinstance(v, np.ndarray) else v for k, v in self.estimates.items()}
        result = self._working.result
        return {
            "model": self.model,
            "rows": self.rows,
            "estimates": estimates,
            "notes": self.notes,
            "result": result,
        }

    # The renderers are imported late: they bring in the book's results, and Matplotlib.

    def plot(self) -> Figure:
        """Prior and posterior, or the fit with its predictive band."""
        from derivations.fit.solution.plot import plot

        return plot(self._working)

    def html(self) -> str:
        """The worked solution and its plot, as one self-contained page."""
        from derivations.fit.solution.page import page

        return page(self.model, self.rows, self._working)

    def __str__(self) -> str:
        from derivations.fit.solution.plain import plain

        return plain(self.model, self.rows, self._working)

    def _repr_html_(self) -> str:
        from derivations.fit.solution.page import fragment

        return fragment(self.model, self.rows, self._working)


def fit(model: str, data: Any, *, progress: bool = False, **flags: Any) -> Fit:
    """Work a model through on a path, a data frame, a dict of columns, an array, or a pair (X, y).

    The flags are those of `derivations fit`, with `_` for `-`, and `lambda_` for `--lambda`.
    """
    return Fit(model, *work(model, data, flags, progress))


def _frozen(distribution: Distribution | None) -> Any:
    return distribution and distribution.frozen()
