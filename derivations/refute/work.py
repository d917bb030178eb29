"""The ways an evaluation can fail, and the meter that keeps it short without a clock."""

from __future__ import annotations

from dataclasses import dataclass


class Undefined(Exception):
    """The expression has no real value here; the message is the cause."""


class NotWhole(Undefined):
    """A number that has to be whole is not."""


class Divergent(Undefined):
    """An integral or a series has no finite value."""


class NoLimit(Undefined):
    """A function that has values near a point grows there without bound."""


class Unknown(Exception):
    """The value may exist, but could not be computed."""


class NearZero(Unknown):
    """An interval reaches zero, so its sign is not known."""


class Kink(Unknown):
    """The rules of differentiation do not apply here; the definition may still settle it."""


@dataclass
class Work:
    """What an evaluation has spent, in units of about one operation on fractions, and what it rests on.

    `estimated` records that some value was estimated, not enclosed. With `cells`, nothing is estimated,
    and an integral that has no closed form is enclosed on that many cells.

    Where a mean and a variance do not settle an expectation, `skewed` says which of two distributions
    to take, or is None if neither will do. `distribution` describes the one that was taken.
    """

    allowed: int
    spent: int = 0
    estimated: bool = False
    cells: int = 0
    skewed: bool | None = None
    distribution: str = ""

    def allow(self, units: int) -> None:
        self.allowed = self.spent + units

    def charge(self, units: int) -> None:
        self.spent += units
        if self.spent > self.allowed:
            raise Unknown("it takes too much work to evaluate")

    def afford(self, units: int) -> None:
        """Refuse, before starting, a job that is known to cost too much."""
        if self.spent + units > self.allowed:
            raise Unknown("it takes too much work to evaluate")

    def estimate(self) -> None:
        """Every method whose error is not bounded starts here."""
        if self.cells:
            raise Unknown("it can only be estimated")
        self.estimated = True
