"""What the refuter reports."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Counterexample:
    """Values at which a claim fails, and its two sides there, all as text."""

    values: dict[str, str]
    left: str
    right: str


@dataclass(frozen=True)
class Finding:
    """`samples` counts the sets of values at which the claim was seen to hold.

    The status is `refuted` when the claim certainly fails, and `doubted` when it fails by a numerical
    estimate alone; both come with a counterexample, but for shapes that do not fit. It is `unsampled`
    when no values met the assumptions, and `unknown` when the sides could not be evaluated.
    """

    status: Literal["refuted", "doubted", "agreed", "unsampled", "unknown"]
    samples: int
    message: str
    counterexample: Counterexample | None = None
