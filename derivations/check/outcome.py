"""What the refuter and the kernel each say of a line, and the verdict that follows from the two."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from derivations.check.report import PROVED, REFUTED, UNDECIDED

UNMET = "no values were found that meet the assumptions, so they may contradict each other"


@dataclass(frozen=True)
class CrossCheck:
    """`status` is that of the refuter's `Finding`."""

    status: str
    message: str = ""
    samples: int = 0
    counterexample: dict[str, Any] | None = None


@dataclass(frozen=True)
class Attempt:
    """The kernel's theorem, pickled because only workers import the kernel, or why there is none."""

    theorem: bytes | None
    facts: tuple[str, ...] = ()
    uses: tuple[str, ...] = ()
    reason: str = ""
    leftover: str = ""
    impossible: bool = False


def verdict(numbers: CrossCheck, attempt: Attempt, satisfiable: bool) -> tuple[str, str]:
    """The verdict and its reason, where the two do not contradict each other."""
    if numbers.status == "refuted":
        return REFUTED, numbers.message
    if attempt.impossible:
        return UNDECIDED, f"nothing can meet the assumptions: {attempt.reason}"
    if not satisfiable:
        return UNDECIDED, f"{UNMET}\nmend or remove a `given`; an equation is easier to meet as a `define`"
    if attempt.theorem:
        return PROVED, ""
    left = f"\nleft over: {attempt.leftover}" if attempt.leftover else ""
    if numbers.status == "agreed":
        compared = f"the numbers agreed at all {numbers.samples} points tried, which is no proof"
    elif numbers.status == "doubted":
        compared = numbers.message
    else:
        compared = f"the numbers could not be compared: {numbers.message or 'no side could be evaluated'}"
    return UNDECIDED, f"{attempt.reason}{left}\n{compared}"
