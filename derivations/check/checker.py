"""Gives every line of a file or a result to the refuter and to the kernel."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from derivations.check import worker
from derivations.check.outcome import Attempt, CrossCheck, verdict
from derivations.check.relevance import Reach, Shelf, mentioned, narrowed
from derivations.check.report import UNDECIDED, ChainReport, LineReport
from derivations.errors import InternalError
from derivations.notation.document import Chain, Citation, Claim, Line
from derivations.notation.errors import NotationError, nearest
from derivations.notation.text import relation_text, text
from derivations.notation.tree import Expr

# Processor time on one line, for the kernel and again for the refuter.
LINE_SECONDS = 10.0
# For the kernel on a line that is already refuted, and for seeking advice on one that is undecided.
SECOND_OPINION_SECONDS = 2.0
# How many times harder the refuter tries on a line that the kernel could not prove.
HARDER = 10


@dataclass(eq=False, repr=False)
class Argument:
    """A chain in its narrowed scope, which the kernel proves when first asked, and only once."""

    name: str
    written: Chain
    chain: Chain
    cited: dict[str, Argument]
    earlier: Sequence[Argument]
    seconds: float
    _attempts: dict[int, Attempt] = field(default_factory=dict)
    _lock: threading.RLock = field(default_factory=threading.RLock)
    _concluded: Attempt | None = None

    @cached_property
    def claims(self) -> list[Claim]:
        return self.chain.claims()

    def lemmas_for(self, line: Line) -> tuple[list[bytes], list[tuple[bytes, Citation]]]:
        """The theorems that the kernel may try on a line, and those that the line cites."""
        hints = []
        for citation in line.by:
            lemma = self.cited[citation.name]
            if theorem := lemma.theorem():
                names = {one.name for one in lemma.chain.scope.declarations}
                values = tuple(pair for pair in citation.values if pair[0] in names)
                hints.append((theorem, Citation(lemma.name, values)))
        return [theorem for lemma in self.earlier if (theorem := lemma.theorem())], hints

    def attempt(self, index: int, seconds: float) -> Attempt:
        with self._lock:
            if index not in self._attempts:
                lemmas, hints = self.lemmas_for(self.chain.lines[index])
                self._attempts[index] = _ask_kernel(
                    "attempt", self.claims[index], lemmas, hints, seconds=seconds
                )
            return self._attempts[index]

    def theorem(self) -> bytes | None:
        """The first expression related to the last, if the kernel proves every line."""
        with self._lock:
            if not self._concluded:
                steps = [self.attempt(index, self.seconds).theorem for index in range(len(self.claims))]
                self._concluded = Attempt(None)
                if all(steps):
                    self._concluded = _ask_kernel("conclusion", steps, self.name, seconds=LINE_SECONDS)
            return self._concluded.theorem


class Checker:
    """The chains of one file or result, each a lemma for those after it.

    `book` finds a chain that is cited as `result-id.chain-name`, or raises LookupError.
    A citation that names nothing raises NotationError here, before any work is done.
    """

    def __init__(
        self,
        chains: Sequence[Chain],
        book: Callable[[str], Argument],
        id: str = "",
        seconds: float = LINE_SECONDS,
    ) -> None:
        self._book, self._id, self._seconds = book, id, seconds
        self._shelf = Shelf(chains)
        self._reach: Reach = {}
        self._unrelated: dict[int, tuple[Expr, CrossCheck]] = {}
        self.named: dict[str, Argument] = {}
        self.arguments: list[Argument] = []
        for chain in chains:
            self.arguments.append(self.argument(chain))
            if chain.name:
                self.named[chain.name] = self.arguments[-1]

    def argument(self, chain: Chain) -> Argument:
        """A chain that comes after all those known so far."""
        cited = {one.name: self._resolve(one, line) for line in chain.lines for one in line.by}
        values = [value for line in chain.lines for one in line.by for _, value in one.values]
        names = mentioned(
            [chain.start, *(line.expression for line in chain.lines), *chain.suppositions, *values]
        )
        names |= {line.variable for line in chain.lines}
        names |= {one.name for lemma in cited.values() for one in lemma.chain.scope.declarations}
        name = f"{self._id}.{chain.name}" if self._id else chain.name or f"line {chain.number}"
        earlier = [self.arguments[index] for index in self._shelf.nearest(chain, len(self.arguments))]
        return Argument(
            name,
            chain,
            replace(chain, scope=narrowed(chain.scope, names, self._reach)),
            cited,
            earlier,
            self._seconds,
        )

    def check(self, argument: Argument, done: Callable[[], object] = lambda: None) -> ChainReport:
        """The verdict on each line. `done` is called after each."""
        lines = []
        for index in range(len(argument.claims)):
            lines.append(self._line(argument, index))
            done()
        return ChainReport(argument.written.name, tuple(lines))

    def _resolve(self, citation: Citation, line: Line) -> Argument:
        name = citation.name.removeprefix(f"{self._id}.")
        try:
            lemma = self._book(name) if "." in name else self.named[name]
        except KeyError:
            advice = nearest(name, self.named) or "name a chain by writing `lemma NAME` above it"
            raise NotationError(
                f"no chain above this line is named `{name}`", line.number, 1, advice
            ) from None
        except LookupError as error:
            raise NotationError(str(error), line.number, 1) from None
        declared = [one.name for one in lemma.written.scope.declarations]
        for given, _ in citation.values:
            if given not in declared:
                needed = [one.name for one in lemma.chain.scope.declarations]
                advice = f"it declares {', '.join(needed) or 'nothing'}"
                raise NotationError(f"`{name}` declares no name `{given}`", line.number, 1, advice)
        return lemma

    def _line(self, argument: Argument, index: int) -> LineReport:
        line, claim = argument.chain.lines[index], argument.claims[index]
        relation, expression = relation_text(line.relation, line.variable), text(line.expression)
        numbers = self._ask_refuter("cross_check", claim)
        attempt = argument.attempt(
            index, SECOND_OPINION_SECONDS if numbers.status == "refuted" else self._seconds
        )
        if numbers.status == "agreed" and not attempt.theorem:
            harder = self._ask_refuter("cross_check", claim, HARDER)
            numbers = numbers if harder.status == "unknown" else harder
        if numbers.status == "refuted" and attempt.theorem:
            raise InternalError(
                f"the kernel proved `{text(claim.left)} {relation} {expression}` (line {line.number} of "
                f"{self._id or 'the file'}), but {numbers.message}. Trust neither, and please report this."
            )
        assumed = self._assumptions(argument)
        if assumed.status != "agreed":
            numbers = assumed
        elif numbers.status == "unknown":
            assumed = self._ask_refuter("satisfiable", claim.scope)
        satisfiable = assumed.status == "agreed" and numbers.status != "unsampled"
        outcome, reason = verdict(numbers, attempt, satisfiable)
        if outcome == UNDECIDED and satisfiable and not attempt.impossible:
            reason += "\n" + _advice(argument, index)
        facts, uses = ((), ()) if reason else (attempt.facts, attempt.uses)
        return LineReport(
            line.number,
            relation,
            expression,
            outcome,
            reason,
            numbers.counterexample,
            facts,
            uses,
            numbers.samples,
        )

    def _assumptions(self, argument: Argument) -> CrossCheck:
        """Whether values meet the assumptions that narrowing left out. Each is looked at once."""
        scope = argument.written.scope
        kept = {id(given) for given in argument.chain.scope.givens}
        for given in scope.givens:
            if id(given) in kept:
                continue
            if id(given) not in self._unrelated:
                self._unrelated[id(given)] = (
                    given,
                    self._ask_refuter("satisfiable", narrowed(scope, mentioned([given]), self._reach)),
                )
            if (found := self._unrelated[id(given)][1]).status != "agreed":
                return found
        return CrossCheck("agreed")

    def _ask_refuter(self, task: str, *arguments: object) -> CrossCheck:
        try:
            found: CrossCheck = worker.run(task, *arguments, seconds=self._seconds)
        except worker.Stopped as stopped:
            return CrossCheck("unknown", f"the refuter {stopped}")
        return found


def _advice(argument: Argument, index: int) -> str:
    line = argument.chain.lines[index]
    if failed := [one.name for one in line.by if not argument.cited[one.name].theorem()]:
        return f"it cites {', '.join(failed)}, which is not proved; mend that first"
    try:
        more = worker.run(
            "advice",
            argument.claims[index],
            *argument.lemmas_for(line),
            SECOND_OPINION_SECONDS / 2,
            seconds=SECOND_OPINION_SECONDS,
        )
    except worker.Stopped:
        more = ""
    if more:
        return f"it is proved with `{more}`; if you do not mean that, try a smaller step"
    return "try a smaller step, or prove the part that changes in a chain of its own above this one"


def _ask_kernel(task: str, *arguments: object, seconds: float) -> Attempt:
    try:
        attempt: Attempt = worker.run(task, *arguments, seconds=seconds)
    except worker.Stopped as stopped:
        return Attempt(None, reason=f"the kernel {stopped}")
    return attempt
