"""Answers each `= ?` of a text. What is printed has been read back and checked, as any file is."""

from __future__ import annotations

from dataclasses import replace
from itertools import groupby

from derivations.check.argument import LINE_SECONDS, Argument, Bench
from derivations.check.checker import Checker
from derivations.check.library import Library
from derivations.check.report import PROVED, ChainReport, Report
from derivations.check.runner import Stopped
from derivations.check.text import Checked, Read, read_text, unreadable
from derivations.derive.answer import Answer, Derived
from derivations.derive.mending import proved_path
from derivations.derive.solution import Aside, Named, Notebook, Solution, is_closed
from derivations.derive.source import Printed, Source, Stated
from derivations.errors import BrokenResult
from derivations.notation.document import Line, Scope
from derivations.notation.errors import NotationError, ShapeMismatch, Unsupported, shortened
from derivations.notation.families import FAMILIES
from derivations.notation.operators import SPELLINGS
from derivations.notation.shapes import shape_of
from derivations.notation.text import text
from derivations.notation.tree import Expr

# A new name must not hide a built-in from the lines below it.
_BUILT_IN = frozenset(
    {*SPELLINGS, *FAMILIES, *(one for family in FAMILIES.values() for one in family.spellings), *"EeHPpT"}
)


def derive_text(
    written: str,
    name: str = "<text>",
    first_line: int = 1,
    *,
    library: Library,
    seconds: float = LINE_SECONDS,
) -> Derived:
    """Text that cannot be read gives a report with an error, and raises nothing."""
    bench = Bench(library.runner, seconds)
    try:
        source = Source("\n" * (first_line - 1) + written.lstrip("\ufeff"))
        _require_questions(source)
        Checker(
            [one.chain for one in source.stated], library.lemma, bench
        )  # which looks at laws and citations
    except (NotationError, BrokenResult) as error:
        return Derived(unreadable(name, error, first_line))
    derived = _Draft(source, name, library, bench).finished()
    return replace(derived, text=derived.text[first_line - 1 :])


def solved(question: Expr, scope: Scope, notebook: Notebook) -> tuple[Solution, Notebook]:
    from derivations.derive.steps.closing import solve  # with SymPy, which only a worker should pay for

    return solve(question, scope, notebook)


def _solution(stated: Stated, notebook: Notebook, bench: Bench) -> tuple[Solution, Notebook]:
    """If the search is stopped, a hasty one may still give the steps up to the hard part."""
    for is_patient in (True, False):
        try:
            question, scope = stated.chain.lines[-1].expression, stated.chain.scope
            solution, after = bench.run(solved, question, scope, replace(notebook, is_patient=is_patient))
            return solution, replace(after, is_patient=True)
        except Stopped as stopped:
            obstacle = f"the search {stopped}"
    return Solution(obstacle=obstacle), notebook


def _require_questions(source: Source) -> None:
    if not source.stated:
        raise NotationError("there is no question", 1, 1, "write an expression, and after it `= ?`")
    for one in source.stated:
        if question := one.passage.question:
            try:
                shape_of(one.chain.lines[-1].expression, one.chain.scope)
            except (ShapeMismatch, Unsupported) as error:
                raise NotationError(str(error), question.line, question.column) from None


class _Draft:
    """The text so far. It only ever loses steps, until all that are left are proved."""

    def __init__(self, source: Source, name: str, library: Library, bench: Bench) -> None:
        self.source, self.name, self.library, self.bench = source, name, library, bench
        self.solutions: dict[int, Solution] = {}
        self.withdrawn: dict[int, str] = {}
        self.reports: dict[int, ChainReport] = {}  # on the user's own steps
        for _, part in groupby(enumerate(source.stated), lambda pair: pair[1].chain.part):
            notebook = Notebook(source.names | _BUILT_IN)
            for place, stated in (pair for pair in part if pair[1].asks):
                self.solutions[place], notebook = _solution(stated, notebook, bench)

    def finished(self) -> Derived:
        printed, read = self._read()
        if self._mended(printed, read):
            printed, read = self._read()
        while self._struck(printed, checked := read.check()):
            printed, read = self._read()
        report = Report(self.name, tuple(self.reports[place] for place in sorted(self.reports)))
        scopes = {
            place: chain.scope
            for (place, aside), chain in zip(printed.owners, checked.chains, strict=True)
            if not aside
        }
        answers = [self._answer(place, scopes.get(place)) for place in self.solutions]
        return Derived(report, printed.text, tuple(answers), checked)

    def _read(self) -> tuple[Printed, Read]:
        printed = self.source.printed(self.solutions, self.withdrawn)
        if not printed.owners:
            return printed, Read(Report(self.name))
        read = read_text(printed.text, self.name, self.library, self.bench.seconds)
        if not read.report.error:
            return printed, read
        # Something that was found cannot be typed, or a chain cites one that is now a comment.
        row = read.report.place[0]
        number = next(
            (printed.origins[one] for one in sorted(printed.origins) if one >= row), len(self.source.rows)
        )
        shown = [place for place, _ in printed.owners]
        place = next((one for one in shown if number < self.source.stated[one].passage.rows.stop), shown[-1])
        if self.solutions.get(place, Solution()).steps or self.solutions.get(place, Solution()).parts:
            self.solutions[place] = Solution(
                obstacle=f"what was found cannot be read back: {read.report.error}"
            )
        else:
            self.withdrawn[place] = f"This chain is left out: {read.report.error}"
        return self._read()

    def _mended(self, printed: Printed, read: Read) -> bool:
        """Whether any chain had to lose a step. The kernel alone is asked, which is quick to say no."""
        arguments = [argument for checker in read.checkers for argument in checker.arguments]

        def path(position: int) -> tuple[list[Line], bool] | None:
            (place, aside), argument = printed.owners[position], arguments[position]
            own = 0 if aside else len(self.source.stated[place].own)
            found = list(zip(argument.claims, argument.chain.lines, strict=True))[own:]
            if all(self.bench.runner.each(lambda pair: argument.attempt(*pair).theorem, found)):
                return None
            chain = argument.written
            start = chain.lines[own - 1].expression if own else chain.start
            return proved_path(start, chain.lines[own:], lambda above, line: _holds(argument, above, line))

        paths = list(self.bench.runner.each(path, range(len(arguments))))
        for (place, aside), argument, found in zip(printed.owners, arguments, paths, strict=True):
            if found:
                self._shorten(place, aside, *found, argument.written.scope)
        return any(paths)

    def _shorten(
        self, place: int, aside: Aside | None, steps: list[Line], is_whole: bool, scope: Scope
    ) -> None:
        solution = self.solutions[place]
        if aside:
            left = [replace(aside, steps=tuple(steps))] if steps else []
            parts = tuple(kept for part in solution.parts for kept in (left if part is aside else [part]))
            self.solutions[place] = replace(solution, parts=parts)
            return
        obstacle = solution.obstacle
        if not (is_whole or obstacle or steps and is_closed(scope.unfold(steps[-1].expression))):
            obstacle = "the kernel could not prove the steps that would come next"
        self.solutions[place] = replace(solution, steps=tuple(steps), obstacle=obstacle)

    def _struck(self, printed: Printed, checked: Checked) -> bool:
        """Whether any chain had to go, as it has a line that is not proved."""
        for (place, aside), chain, report in zip(
            printed.owners, checked.chains, checked.report.chains, strict=True
        ):
            stated = self.source.stated[place]
            own = (
                []
                if aside
                else [
                    replace(line, line=printed.origins[line.line]) for line in report.lines[: len(stated.own)]
                ]
            )
            if own:
                self.reports[place] = replace(report, lines=tuple(own))
            if fault := next((line for line in own if line.verdict != PROVED), None):
                self.withdrawn[place] = (
                    f"The chain above is left out: its step on line {fault.line} is {fault.verdict}"
                )
            elif report.verdict != PROVED and place not in self.withdrawn:
                good = next(k for k, line in enumerate(report.lines) if line.verdict != PROVED)
                if report.lines[good].samples == 0 and self.solutions[place].conditions and not aside:
                    self.solutions[place] = _unconditional(self.solutions[place])
                else:
                    self._shorten(place, aside, list(chain.lines[len(own) : good]), False, chain.scope)
        return checked.report.verdict != PROVED

    def _answer(self, place: int, scope: Scope | None) -> Answer:
        stated: Stated = self.source.stated[place]
        solution, line = self.solutions[place], stated.chain.lines[-1].number
        if place in self.withdrawn or solution.obstacle or not scope:
            reason = "a step above it is not proved" if place in self.withdrawn else solution.obstacle
            return Answer(line, reason=reason)
        own = stated.chain.scope.abbreviations
        ours = replace(scope, definitions=tuple(one for one in scope.definitions if one.name not in own))
        needs = tuple(ours.expand(one.condition) for one in solution.conditions)
        return Answer(line, ours.expand(solution.steps[-1].expression), scope, needs)


def _holds(argument: Argument, above: Expr, line: Line) -> bool:
    [claim] = replace(argument.chain, start=above, lines=(line,)).claims()
    return argument.attempt(claim, line).theorem is not None


def _unconditional(solution: Solution) -> Solution:
    """No values were found that meet its conditions."""
    needs = " and ".join(shortened(text(one.condition)) for one in solution.conditions)
    parts = tuple(one for one in solution.parts if isinstance(one, Named) or not one.conditions)
    return Solution(parts, obstacle=f"it would need {needs}, and no values were found that meet that")
