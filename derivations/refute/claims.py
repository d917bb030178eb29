"""A claim as it was written, put to the search in a form that it can evaluate."""

from __future__ import annotations

from dataclasses import replace

from derivations.notation.chance import OF_LAWS
from derivations.notation.document import Claim
from derivations.notation.errors import ShapeMismatch, Unsupported
from derivations.notation.meaning import meaning
from derivations.notation.shapes import check_shapes
from derivations.notation.tree import operations
from derivations.refute.finding import Finding
from derivations.refute.same_law import refute_law
from derivations.refute.search import search
from derivations.refute.unknowns import is_about_unknowns, search_instances

_SOMETIMES = (
    "`!=` claims that the sides always differ; to show that they can, `suppose` values at which they do"
)
_AT_A_JUMP = "where a density jumps its value is a convention; leave that point out, with `given`"


def refute(claim: Claim, seed: int = 0, effort: int = 1, tidy: bool = True) -> Finding:
    """Look for values at which the claim fails.

    The same arguments always give the same finding. The work grows in proportion to `effort`;
    at `GLANCE` it is small, whatever the claim.
    With `tidy`, a counterexample's values are made as simple as they will go.
    """
    finding = _refuted(claim, seed, effort, tidy)
    is_equal_somewhere = finding.status == "refuted" and "is undefined" not in finding.message
    if claim.relation == "!=" and is_equal_somewhere and finding.counterexample:
        other = _refuted(replace(claim, relation="="), seed, effort, tidy)
        if other.status != "agreed" and finding.counterexample.values:  # as on a blackboard: not always equal
            return Finding("doubted", finding.samples, f"{finding.message}\n{_SOMETIMES}")
    sides = map(claim.scope.expand, (claim.left, claim.right))
    if "no derivative at this point" in finding.message and any(operations(sides, "density_at")):
        return Finding("doubted", finding.samples, f"{finding.message}\n{_AT_A_JUMP}")
    return finding


def _refuted(claim: Claim, seed: int, effort: int, tidy: bool) -> Finding:
    try:
        check_shapes(claim)
        if claim.relation in OF_LAWS:
            return refute_law(claim, lambda part: refute(part, seed, effort, tidy))
        if is_about_unknowns(meant := meaning(claim)):
            return search_instances(claim, meant, seed, effort, tidy)
        return search(meant, seed, effort, tidy)
    except ShapeMismatch as mismatch:
        return Finding("refuted", 0, str(mismatch))
    except Unsupported as lack:
        return Finding("unknown", 0, str(lack))
    except RecursionError:
        return Finding("unknown", 0, "the line is nested too deeply to evaluate")
