"""A chain as it is put to the kernel and the refuter. Each question is asked once, when first needed."""

from __future__ import annotations

import threading
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic

from derivations.check import tasks
from derivations.check.outcome import Attempt
from derivations.check.runner import Answer, Arguments, Runner, Stopped
from derivations.errors import InternalError, summary
from derivations.kernel import Theorem, Unproved, conclude
from derivations.notation.document import Chain, Citation, Claim, Line
from derivations.refute import GLANCE, Finding

# Processor time on one line, for the kernel and again for the refuter.
LINE_SECONDS = 10.0


class Once(Generic[Answer]):
    """Answers that threads share. One that asks while another is working waits for it."""

    def __init__(self) -> None:
        self._locks: dict[Hashable, threading.Lock] = {}
        self._answers: dict[Hashable, Answer] = {}

    def get(self, question: Hashable, work: Callable[[], Answer]) -> Answer:
        with self._locks.setdefault(question, threading.Lock()):
            if question not in self._answers:
                self._answers[question] = work()
            return self._answers[question]


@dataclass(frozen=True)
class Bench:
    """The kernel and the refuter, on a runner. If either is stopped or fails, that is its answer."""

    runner: Runner
    seconds: float = LINE_SECONDS

    def kernel(self, claim: Claim, lemmas: Sequence[Theorem], hints: tasks.Hints) -> Attempt:
        try:
            return self.run(tasks.attempt, claim, lemmas, hints)
        except Stopped as stopped:
            return Attempt(None, f"the kernel {stopped}", obstacle="limit")

    def refuter(self, task: Callable[[*Arguments], Finding], *arguments: *Arguments) -> Finding:
        try:
            return self.run(task, *arguments)
        except Stopped as stopped:
            return Finding("unknown", 0, f"the refuter {stopped}")

    def run(self, task: Callable[[*Arguments], Answer], *arguments: *Arguments) -> Answer:
        try:
            return self.runner.run(task, *arguments, seconds=self.seconds)
        except (Stopped, InternalError):
            raise
        except Exception as error:
            raise Stopped(f"failed, which is a fault in the checker ({summary(error)})") from error


@dataclass(eq=False, repr=False)
class Argument:
    """`chain` is the chain as `written`, in the part of its scope that bears on it.

    A chain of the book is cited on the kernel's word, since `verify` puts it to the refuter.
    """

    name: str
    written: Chain
    chain: Chain
    cited: Mapping[str, Argument]
    earlier: Sequence[Argument]
    bench: Bench
    of_the_book: bool
    nameable: Collection[str]  # what a citation may give a value, whether or not the chain needs it
    _findings: Once[Finding] = field(default_factory=Once)
    _attempts: Once[Attempt] = field(default_factory=Once)
    _theorem: Once[Theorem | None] = field(default_factory=Once)

    def __post_init__(self) -> None:
        self.claims = self.chain.claims()

    def finding(self, claim: Claim, line: Line) -> Finding:
        """A glance is enough for a line that the kernel proves, if values can meet its assumptions."""
        glance = self.cross_check(claim, GLANCE)
        is_proved = glance.status in ("agreed", "unknown") and self._alone(claim, line).theorem
        if is_proved and (glance.status == "agreed" or self.satisfiable(claim).status == "agreed"):
            return glance
        finding = self.cross_check(claim, 1)
        return glance if glance.status == "refuted" != finding.status else finding

    def cross_check(self, claim: Claim, effort: int) -> Finding:
        return self._findings.get(
            (claim, effort), lambda: self.bench.refuter(tasks.cross_check, claim, effort)
        )

    def satisfiable(self, claim: Claim) -> Finding:
        """Whether values meet the claim's assumptions."""
        question = claim.scope, claim.dense
        return self._findings.get(question, lambda: self.bench.refuter(tasks.satisfiable, *question))

    def attempt(self, claim: Claim, line: Line) -> Attempt:
        alone = self._alone(claim, line)
        # Most lines need no earlier chain, and so need not wait for one to be proved.
        if alone.theorem or alone.obstacle != "gap" or not (lemmas := self.lemmas()):
            return alone
        return self._attempts.get(
            (claim, line.by, "with lemmas"), lambda: self.bench.kernel(claim, lemmas, self.hints(line))
        )

    def _alone(self, claim: Claim, line: Line) -> Attempt:
        """With only what the line cites."""
        return self._attempts.get((claim, line.by), lambda: self.bench.kernel(claim, (), self.hints(line)))

    def lemmas(self) -> list[Theorem]:
        """The theorems that the kernel may try unasked."""
        return [theorem for lemma in self.earlier if (theorem := lemma.theorem())]

    def hints(self, line: Line) -> tasks.Hints:
        """The theorems that the line cites."""
        hints = []
        for citation in line.by:
            lemma = self.cited[citation.name]
            if theorem := lemma.theorem():
                names = {one.name for one in lemma.chain.scope.declarations}
                values = tuple(pair for pair in citation.values if pair[0] in names)
                hints.append((theorem, Citation(lemma.name, values)))
        return hints

    def theorem(self) -> Theorem | None:
        """The first expression related to the last, if the kernel proves every line."""
        return self._theorem.get(None, self._conclusion)

    def _conclusion(self) -> Theorem | None:
        steps = []
        for claim, line in zip(self.claims, self.chain.lines, strict=True):
            if not self.of_the_book and self.finding(claim, line).status == "refuted":
                return None
            if not (step := self.attempt(claim, line).theorem):
                return None
            steps.append(step)
        try:
            return conclude(steps, self.name)
        except Unproved:
            return None
