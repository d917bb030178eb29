"""What the refuter and the kernel each say of a line, and the verdict that follows from the two."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from derivations.check.report import PROVED, REFUTED, UNDECIDED
from derivations.kernel import Theorem
from derivations.refute import Finding

UNMET = "no values were found that meet the assumptions, so they may contradict each other"


@dataclass(frozen=True)
class Attempt:
    """The kernel's theorem, or why there is none.

    The `obstacle` is a gap in the proof, which a lemma or an assumption might close; a limit that stopped
    the work; notation that could not be read; or assumptions that nothing can meet.
    """

    theorem: Theorem | None
    reason: str = ""
    leftover: str = ""
    obstacle: Literal["gap", "limit", "notation", "assumptions"] = "gap"


def verdict(numbers: Finding, attempt: Attempt, satisfiable: bool) -> tuple[str, str]:
    """The verdict and its reason, where the two do not contradict each other."""
    if numbers.status == "refuted":
        return REFUTED, numbers.message
    if attempt.obstacle == "assumptions":
        return UNDECIDED, f"nothing can meet the assumptions: {attempt.reason}"
    if not satisfiable and numbers.status == "unknown":
        return UNDECIDED, f"it is not known whether values meet the assumptions: {numbers.message}"
    if not satisfiable:
        return UNDECIDED, f"{UNMET}\nmend or remove a `given`; an equation is easier to meet as a `define`"
    if attempt.theorem:
        return PROVED, ""
    parts = [attempt.reason, attempt.leftover and f"left over: {attempt.leftover}"]
    if numbers.status == "agreed":
        parts.append(f"the numbers agreed at all {numbers.samples} points tried, which is no proof")
    elif numbers.status == "doubted":
        parts.append(numbers.message)
    elif numbers.message != attempt.reason:
        parts.append(f"the numbers could not be compared: {numbers.message or 'no side could be evaluated'}")
    return UNDECIDED, "\n".join(filter(None, parts))
