"""The search through instances of a claim, simplest first."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from random import Random

from mpmath import mp

from derivations.notation.document import Claim
from derivations.notation.errors import Unsupported
from derivations.notation.tree import ZERO, Apply, Bind, Name, Number, walk
from derivations.refute.finding import Finding
from derivations.refute.search import GLANCE, search
from derivations.refute.unknowns.divergence import plain_integrals
from derivations.refute.unknowns.hints import hint
from derivations.refute.unknowns.instances import Attempt, Instance
from derivations.refute.unknowns.nearness import have_a_solution
from derivations.refute.unknowns.problem import Problem
from derivations.refute.unknowns.rewriting import Place
from derivations.refute.unknowns.styles import NORMAL, styles, with_aims
from derivations.refute.unknowns.wording import worded
from derivations.refute.unknowns.workings import workings
from derivations.refute.unknowns.world import is_plain
from derivations.refute.work import Work

# In the units of `Work`, at an effort of 1.
_BUDGET, _PATIENCE = 16_000, 160_000
_ONE_ATTEMPT, _ONE_SEARCH, _ONE_INTEGRAL, _ONE_FAILURE = 200, 1_800, 3_000, 7_000
_FEWEST_AGREED, _MOST_TURNS, _MOST_TURNS_UNMET = 2, 16, 64
_AT_A_GLANCE = 4_000
_ROUNDED = "the line fails where the assumptions hold up to rounding, which may not be enough"
_SHORT = 160  # characters, in a message that it is not worth trying to shorten


def is_about_unknowns(claim: Claim) -> bool:
    """Of a claim as `meaning` gives it."""
    scope = claim.scope
    return any(kind.is_applied for kind in scope.kinds.values()) or not all(
        map(is_plain, (claim.left, claim.right, *scope.givens))
    )


def search_instances(written: Claim, claim: Claim, seed: int, effort: int, tidy: bool) -> Finding:
    """`claim` is the meaning of `written`."""
    problem = Problem(written, claim)
    with mp.workprec(53):
        finding = _Trials(problem, seed, effort, tidy, strict=True).run()
        if finding.status in ("unsampled", "unknown") and problem.has_two_readings:
            loosely = _Trials(problem, seed, min(effort, 1), tidy=False, strict=False).run()
            return finding if loosely.status == "unsampled" else loosely
    return finding


class _Trials:
    def __init__(self, problem: Problem, seed: int, effort: int, tidy: bool, strict: bool) -> None:
        self.problem, self.seed, self.effort, self.tidy, self.strict = problem, seed, effort, tidy, strict
        self.work, self.agreed, self.samples, self.obstacle = Work(0), 0, 0, ""
        self.failures: list[tuple[Finding, Instance]] = []
        self.diverged = False
        self.first_refuted: int | None = None  # the work that had been spent by then

    def run(self) -> Finding:
        for turn, instance in self._instances():
            effort = self.effort if self.problem.is_vacuous else min(self.effort, 1)
            finding = search(instance.claim, self.seed + turn, effort, self.tidy)
            self.work.spent += _cost(instance.claim, finding)
            if finding.status == "agreed":
                self.agreed, self.samples = self.agreed + 1, self.samples + finding.samples
            elif finding.status == "unknown":
                self.obstacle = self.obstacle or finding.message
            elif _diverges(finding):
                if self.strict and self.effort != GLANCE and (certain := self._for_every_instance(instance)):
                    return certain
                self.obstacle = self.obstacle or "an integral diverges in each instance that was tried"
            elif finding.status != "unsampled":
                if not self.strict:
                    return Finding(
                        "unknown", 0, "it fails only if an assumption is meant for one value alone"
                    )
                if self.tidy and finding.status == "refuted":
                    finding = self._at_zero(instance) or finding
                finding = worded(finding, instance, self.problem)
                if finding.status == "refuted" and not have_a_solution(instance.solved):
                    finding = replace(finding, status="doubted", message=f"{_ROUNDED}: {finding.message}")
                self.failures.append((finding, instance))
                if finding.status == "refuted":
                    if not self.tidy or len(finding.message) < _SHORT:
                        break
                    self.first_refuted = self.first_refuted or self.work.spent
        return self._outcome()

    def _at_zero(self, instance: Instance) -> Finding | None:
        """At 0 the tails of a real name are at their top, where the densities are fractions."""
        claim, kinds = instance.claim, instance.claim.scope.kinds
        names = (claim.left.free | claim.right.free) & self.problem.claim.dense - self.problem.moving
        zeros = [
            Apply("=", (Name(name), ZERO))
            for name, kind in kinds.items()
            if name in names and (kind.form, kind.entries) == ("scalar", "real")
        ]
        if not zeros:
            return None
        scope = replace(claim.scope, givens=(*claim.scope.givens, *zeros))
        finding = search(replace(claim, scope=scope), self.seed, 1, tidy=True)
        return finding if finding.status == "refuted" and "is undefined" not in finding.message else None

    def _outcome(self) -> Finding:
        if self.failures:
            finding, instance = min(
                self.failures, key=lambda f: (f[0].status != "refuted", len(f[0].message))
            )
            written, remarks = self.problem.written, []
            if "is undefined" in finding.message:
                remarks = [hint(written, instance)]
            elif self.tidy and finding.counterexample and not self.problem.moving:
                remarks = workings(written, instance, finding.counterexample.values)
            message = "\n".join(filter(None, (finding.message, *remarks)))
            return replace(finding, samples=self.samples, message=message)
        if self.agreed:
            sets = "1 set" if self.samples == 1 else f"{self.samples} sets"
            return Finding("agreed", self.samples, f"the line holds at {sets} of values")
        if self.obstacle:
            return Finding("unknown", 0, self.obstacle)
        return Finding("unsampled", 0, "no values were found that meet the assumptions")

    def _instances(self) -> Iterator[tuple[int, Instance]]:
        problem, seen = self.problem, set[Claim]()
        plan = styles(Random(self.seed), problem.is_constrained, problem.continuous_styles, problem.marks)
        plan = with_aims(plan) if problem.failure and self.strict else plan
        plan = plan if self.strict else chain([NORMAL], plan)  # whose density is one formula
        for turn, style in enumerate(
            islice(plan, 1 if problem.is_vacuous else _MOST_TURNS_UNMET * max(self.effort, 1))
        ):
            if self._is_over(turn):
                return
            self.work.spent += _ONE_ATTEMPT
            smallest = not seen and self.work.spent > 2 * _BUDGET
            attempt = Attempt(problem, style, turn, self.seed, self.strict, self.work, smallest)
            try:
                for instance in attempt.instances():
                    if instance.claim not in seen:
                        seen.add(instance.claim)
                        yield turn, instance
                    if self.effort == GLANCE and self._is_over(turn):
                        return
            except Unsupported as lack:
                self.work.spent += _ONE_ATTEMPT
                if not style.free:  # or else the style alone is at fault
                    self.obstacle = self.obstacle or str(lack)

    def _is_over(self, turn: int) -> bool:
        claim, effort, spent = self.problem.claim, self.effort, self.work.spent
        if self.agreed and isinstance(claim.left, Number) and isinstance(claim.right, Number):
            return True  # all that was asked is whether the assumptions can be met
        if effort == GLANCE:
            return spent > (_AT_A_GLANCE if self.agreed or self.obstacle or self.failures else _PATIENCE)
        if self.first_refuted is not None:  # only a shorter counterexample is still looked for
            return spent > self.first_refuted + _BUDGET
        if not (self.agreed or self.failures):
            if self.problem.has_slopes and self.obstacle:  # the smooth densities are all of one form
                return spent > 2 * _ONE_FAILURE * effort
            return spent > _PATIENCE * effort
        if self.problem.is_constrained and self.agreed < _FEWEST_AGREED * effort and not self.failures:
            return spent > 2 * _BUDGET * effort
        return spent > _BUDGET * effort or turn >= _MOST_TURNS * effort

    def _for_every_instance(self, instance: Instance) -> Finding | None:
        """The refutation by an integral that diverges whatever is chosen, if there is one."""
        claim, place = self.problem.claim, Place.outermost(instance.world, instance.values)
        first, self.diverged = not self.diverged, True
        for side in (claim.left, claim.right) if first else ():
            for integral in map(place.read, plain_integrals(side, claim.scope.kinds)):
                nil = Apply("*", (ZERO, integral))  # which is 0 unless it is undefined
                left, right = (nil, ZERO) if side is claim.left else (ZERO, nil)
                finding = search(Claim(instance.claim.scope, left, "=", right), 0, 1, self.tidy)
                if finding.status == "refuted" and _diverges(finding):
                    return replace(finding, message=f"{finding.message}, whatever the distribution")
        return None


def _cost(claim: Claim, finding: Finding) -> int:
    """About the work of a search."""
    if finding.status in ("unknown", "unsampled"):
        return _ONE_FAILURE
    nodes = (node for side in (claim.left, claim.right) for node in walk(side))
    is_slow = any(isinstance(node, Bind) and node.op != "at" for node in islice(nodes, 400))
    return _ONE_INTEGRAL * is_slow + _ONE_SEARCH * bool(claim.left.free or claim.right.free)


def _diverges(finding: Finding) -> bool:
    """What is written is taken to converge, so an instance in which it does not is no counterexample."""
    return any(word in finding.message.partition("is undefined")[2] for word in ("diverge", "converge"))
