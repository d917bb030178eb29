"""Theorems, and the only two ways to make one: prove a claim, or join the steps of a chain."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import InitVar, dataclass

from derivations.kernel.advice import Advisor
from derivations.kernel.assumptions import conditions, declare, difference, is_plain_zero
from derivations.kernel.context import Context, View
from derivations.kernel.errors import Impossible, Unproved
from derivations.kernel.inverses import is_zero
from derivations.kernel.lemmas import Lemma, unfolded
from derivations.kernel.matrices import Matrix
from derivations.kernel.proportion import at_two_values, proportional
from derivations.kernel.reading import Reader
from derivations.kernel.signs import RELATIONS
from derivations.kernel.substitution import empty_context
from derivations.kernel.terms import workspace
from derivations.notation.document import Citation, Claim, Kind, Scope
from derivations.notation.errors import ShapeMismatch, Unsupported
from derivations.notation.shapes import check_shapes
from derivations.notation.tree import Apply, Name

_SEAL = object()
_SIZE = Kind(entries="size")


@dataclass(frozen=True)
class Theorem:
    """A proved claim, with the cited facts and the lemmas that its proof used."""

    seal: InitVar[object]
    claim: Claim
    facts: frozenset[str]
    uses: frozenset[str]
    name: str = ""

    def __post_init__(self, seal: object) -> None:
        if seal is not _SEAL:
            raise TypeError("only the kernel makes a theorem")


def prove(
    claim: Claim,
    advisor: Advisor[View],
    hints: Sequence[tuple[Theorem, Citation]] = (),
    outright: bool = False,
) -> Theorem:
    """Prove a claim, or raise `Unproved`.

    A cited lemma is applied wherever one of its sides occurs or, if `outright`, assumed for the whole line.
    """
    with workspace(advisor.factors):
        return _proved(claim, advisor, hints, outright)


def _proved(
    claim: Claim, advisor: Advisor[View], hints: Sequence[tuple[Theorem, Citation]], outright: bool
) -> Theorem:
    claimed = unfolded(claim)
    scope, sides = claimed.scope, [claimed.left, claimed.right]
    if claim.relation == "propto":
        scope, sides = at_two_values(claimed, advisor)
    reader = assuming(advisor, scope)
    cited = [
        Lemma(theorem.name, unfolded(theorem.claim), {name: claim.scope.unfold(e) for name, e in by.values})
        for theorem, by in hints
        if isinstance(theorem, Theorem) and theorem.claim.relation in RELATIONS
    ]
    for lemma in cited if outright else ():
        lemma.assume(reader)

    def with_lemmas(at: Reader, value: Matrix) -> Matrix:
        for lemma in cited:
            value = lemma.apply(at, value)
        return value

    def goal(ctx: Context) -> None:
        at = Reader(ctx, reader.names, scope, lemma=with_lemmas if cited and not outright else None)
        if claim.relation == "propto":
            return proportional(at, sides)
        gap = difference(at, claimed.left, claimed.right)
        shown = (
            is_zero(ctx, gap) if claim.relation == "=" else ctx.holds(gap.scalar, RELATIONS[claim.relation])
        )
        if not shown:
            raise Unproved(f"the kernel cannot show that the difference of the sides {claim.relation} 0", gap)

    _in_every_case(reader.ctx, goal)
    return Theorem(_SEAL, claim, frozenset(reader.ctx.cited), frozenset(x.name for x in cited if x.used))


def assuming(advisor: Advisor[View], scope: Scope) -> Reader:
    """A reader in whose context the scope is declared and assumed."""
    names: dict[str, Matrix] = {}
    reader = Reader(empty_context(advisor), names, scope)
    sizes = {d.name for d in scope.declarations if d.kind == _SIZE}
    equal = {frozenset(given.args) for given in scope.givens if isinstance(given, Apply) and given.op == "="}
    for d in scope.declarations:
        # Sizes that are given to be equal become one, so that their matrices fit together.
        twins = [x for x in names if {x, d.name} <= sizes and {Name(x), Name(d.name)} in equal]
        names[d.name] = names[twins[0]] if twins else declare(reader, d.name, d.kind)
    for given in scope.givens:
        with suppress(Unproved):  # an assumption that cannot be read is not used
            for condition in conditions(reader, given, assuming=True):
                condition.assume(reader.ctx)
        if reader.ctx.absurd:
            raise Impossible("no values meet the assumptions", leftover=given)
    return reader


def _in_every_case(ctx: Context, goal: Callable[[Context], None]) -> None:
    try:
        goal(ctx)
    except Unproved as failure:
        if (question := ctx.advisor.question(ctx.view, failure)) is None:
            raise
        for case in ctx.branches(question):
            _in_every_case(case, goal)


def conclude(steps: Sequence[Theorem], name: str) -> Theorem:
    """The first expression of a chain is related to its last as the steps' relations compose."""
    claims = [step.claim for step in steps]
    if any(a.right != b.left or a.scope != b.scope for a, b in zip(claims, claims[1:], strict=False)):
        raise Unproved("the steps do not form a chain")
    relations = {(claim.relation, claim.variable) for claim in claims if claim.relation != "="} or {("=", "")}
    if relations in ({("<", ""), ("<=", "")}, {(">", ""), (">=", "")}):
        relations = {min(relations)}
    if len(relations) > 1 or (("!=", "") in relations and len(claims) > 1):
        raise Unproved("the relations of this chain do not combine into one")
    relation, variable = relations.pop()
    claim = Claim(claims[0].scope, claims[0].left, relation, claims[-1].right, variable)
    if any(
        is_plain_zero(step.right) for step in claims[:-1]
    ):  # a plain 0 fits a different shape on each side
        try:
            check_shapes(claim)
        except (ShapeMismatch, Unsupported) as mismatch:
            raise Unproved(f"the ends of this chain differ in shape: {mismatch}") from None
    facts, uses = (
        frozenset[str]().union(*parts) for parts in zip(*((s.facts, s.uses) for s in steps), strict=True)
    )
    return Theorem(_SEAL, claim, facts, uses, name)
