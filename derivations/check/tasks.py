"""What the checker gives its runner: the only place where the refuter and the kernel are run on a line."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from derivations.check.outcome import Attempt
from derivations.kernel import Impossible, Theorem, Unproved
from derivations.notation.document import Citation, Claim, Scope
from derivations.notation.errors import ShapeMismatch, Unsupported, shortened
from derivations.notation.shapes import check_shapes
from derivations.notation.text import text
from derivations.notation.tree import Number
from derivations.refute import GLANCE, Finding, refute

Hints = Sequence[tuple[Theorem, Citation]]


def cross_check(claim: Claim, effort: int = 1) -> Finding:
    return refute(claim, effort=effort, tidy=effort != GLANCE)


def satisfiable(scope: Scope, dense: frozenset[str] = frozenset()) -> Finding:
    zero = Number(Fraction(0))
    return refute(Claim(scope, zero, "=", zero, dense=dense))


def attempt(claim: Claim, lemmas: Sequence[Theorem], hints: Hints) -> Attempt:
    from derivations.search import prove  # with NumPy, which only a worker should pay for

    try:
        check_shapes(claim)
        theorem = prove(claim, lemmas, hints)
    except (ShapeMismatch, Unsupported) as unread:
        return Attempt(None, str(unread), obstacle="notation")
    except Impossible as impossible:
        return Attempt(None, impossible.reason, obstacle="assumptions")
    except Unproved as unproved:
        leftover = shortened(text(unproved.leftover), 400) if unproved.leftover else ""
        return Attempt(None, unproved.reason, leftover)
    if theorem.claim != claim:
        raise RuntimeError("the search proved some other claim")
    return Attempt(theorem)


def proved_in(scope: Scope, claim: Claim, lemmas: Sequence[Theorem], hints: Hints) -> bool:
    """Whether the claim is proved in this other scope, whose assumptions values can meet."""
    proof = attempt(replace(claim, scope=scope), lemmas, hints)
    return proof.theorem is not None and satisfiable(scope, claim.dense).status == "agreed"
