"""A claim as it was understood, in words and plain notation."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from derivations.notation.document import Claim, Scope
from derivations.notation.operators import FUNCTIONS
from derivations.notation.readings import other_reading
from derivations.notation.text import kind_text, relation_text, text
from derivations.notation.tree import LIMITS, Apply, Bind, Expr, Number, free_names, walk

_SIDES = {"Limit": "from both sides", "LimitAbove": "from above", "LimitBelow": "from below"}
_INFINITE = (Apply("oo"), Apply("neg", (Apply("oo"),)))


def understood(claim: Claim) -> list[str]:
    """For which values the claim is made, its sides written out, and what else it says, a line for each."""
    scope = claim.scope
    sides = [scope.expand(claim.left), scope.expand(claim.right)]
    givens = [scope.expand(given) for given in scope.givens]
    names = _names(claim, [*sides, *givens])
    nodes = [node for side in sides for node in walk(side)]
    lines = [
        *_kinds(scope, names),
        *(f"assuming {text(given)}" for given in givens),
        f"  {text(sides[0])}",
        f"  {relation_text(claim.relation, claim.variable)} {text(sides[1])}",
        *dict.fromkeys(_limits(nodes)),
        *_proportionality(claim, names),
    ]
    if needs := list(dict.fromkeys(_domains(nodes))):
        lines.append(f"and both sides are defined, so wherever it is used: {'; '.join(needs)}")
    if other := other_reading(claim):
        lines += ["that is the first of two readings:", *other.message.split("\n")]
    return lines


def _names(claim: Claim, parts: Sequence[Expr]) -> list[str]:
    """The declared names that the claim depends on, in order."""
    kinds = claim.scope.kinds
    used = {claim.variable}.union(*map(free_names, parts)) & kinds.keys()
    used = used.union(*(free_names(size) for name in used for size in kinds[name].sizes))
    return [name for name in kinds if name in used]


def _kinds(scope: Scope, names: Sequence[str]) -> Iterator[str]:
    for kind, group in groupby(names, key=scope.kinds.__getitem__):
        yield f"for all {', '.join(group)}: {kind_text(kind)}"


def _limits(nodes: Sequence[Expr]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, Bind) and node.op in LIMITS and node.args[0] not in _INFINITE:
            yield f"where {node.variable} tends to {text(node.args[0])} {_SIDES[node.op]}"


def _proportionality(claim: Claim, names: Sequence[str]) -> Iterator[str]:
    if claim.relation != "propto":
        return
    tied = claim.tied()
    yield f"by a factor that is never zero, and stays the same as {claim.variable} varies"
    if moving := [name for name in names if name in tied and name != claim.variable]:
        yield f"tied to {claim.variable} by an assumed equation, and so not held fixed: {', '.join(moving)}"
    if fixed := [name for name in names if name not in tied]:
        yield f"held fixed: {', '.join(fixed)}"


def _domains(nodes: Sequence[Expr]) -> Iterator[str]:
    """What each function and each quotient asks of its arguments, wherever it is evaluated."""
    for node in nodes:
        match node:
            case Apply("/", (_, bottom)) if not isinstance(bottom, Number):
                yield f"{text(bottom)} != 0"
            case Apply(op, args) if op in FUNCTIONS and FUNCTIONS[op].domain and free_names(node):
                function = FUNCTIONS[op]
                yield function.domain.format_map(dict(zip(function.parameters, map(text, args), strict=True)))
