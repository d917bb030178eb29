"""A user's text, with the steps that were found put in the place of each `?`."""

from __future__ import annotations

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from derivations.check.relevance import mentioned
from derivations.derive.solution import Aside, Condition, Named, Solution
from derivations.notation.document import Chain, Citation, Line
from derivations.notation.parse import Passage, comments, parse_passages
from derivations.notation.parse.tokens import lines, rows
from derivations.notation.text import definition_text, step_text, text

WIDTH = 100  # of a remark


@dataclass(frozen=True)
class Stated:
    """A chain of the user's. If it `asks`, its last line is the `?`."""

    passage: Passage
    chain: Chain

    @property
    def asks(self) -> bool:
        return self.passage.question is not None

    @property
    def own(self) -> tuple[Line, ...]:
        """The steps that the user wrote."""
        return self.chain.lines[:-1] if self.asks else self.chain.lines


@dataclass
class Printed:
    """`origins` has the number in the source of each row that is the user's.

    `places` has the place of the stated chain that a row belongs to, or was found for.
    For each chain, `owners` has the place of the stated chain that it serves, and itself if a side chain.
    Only the definitions and the lemmas' names that are `used` are printed.
    """

    used: set[str]
    rows: list[str] = field(default_factory=list)
    origins: dict[int, int] = field(default_factory=dict)
    places: dict[int, int] = field(default_factory=dict)
    owners: list[tuple[int, Aside | None]] = field(default_factory=list)
    meanings: dict[tuple[int, str], str] = field(default_factory=dict)
    _lemmas: dict[str, str] = field(default_factory=dict)
    _reworded: dict[int, str] = field(default_factory=dict)

    @property
    def text(self) -> str:
        return "\n".join(self.rows).rstrip("\n") + "\n"

    @property
    def remarks(self) -> dict[int, str]:
        return {row: remark for row, remark in (comments(self.text) | self._reworded).items() if remark}

    def copy(self, row: str, number: int) -> None:
        self.rows.append(row)
        self.origins[len(self.rows)] = number

    def gap(self) -> None:
        self.rows += [""] if self.rows and self.rows[-1].strip() else []

    def heading(self, lemma: str, conditions: Sequence[Condition], users: str = "") -> None:
        """A chain that the user has named keeps that name."""
        if lemma in self.used:
            self._lemmas |= dict.fromkeys([lemma, users or lemma], users or lemma)
            self.rows += [] if users else [f"lemma {lemma}"]
        for one in conditions:
            self.rows.append(f"suppose {text(one.condition)}  # {one.why}")
            self._reworded[len(self.rows)] = f"This needs {text(one.condition)}: {one.why}."

    def define(self, named: Named, part: int) -> None:
        self.rows.append(f"define {definition_text(named.definition)}  # {named.meaning}")
        self.meanings[part, named.definition.name] = named.meaning
        self._reworded[len(self.rows)] = ""

    def steps(self, steps: Sequence[Line]) -> None:
        for step in steps:
            cited = (Citation(self._lemmas[one.name]) for one in step.by if one.name in self._lemmas)
            self.rows.append(step_text(replace(step, by=tuple(dict.fromkeys(cited)))))

    def remark(self, remark: str) -> None:
        """Its rows are sentences, but for one under a colon: that is a formula, and stays whole."""
        self.gap()
        for above, row in pairwise(["", *remark.split("\n")]):
            sentence = row if row.endswith(":") else f"{row}."
            wrapped = textwrap.wrap(sentence, WIDTH, break_long_words=False, break_on_hyphens=False)
            self.rows += [f"#   {row}"] if above.endswith(":") else [f"# {part}" for part in wrapped]


class Source:
    """Raises NotationError if the text cannot be read."""

    def __init__(self, written: str) -> None:
        self.rows = lines(written)
        self.stated = [Stated(one, one.chain) for one in parse_passages(written, questions=True) if one.chain]
        words = (token.text for row in rows(written) for token in row.tokens if token.kind == "name")
        self.names = frozenset({*words, *(one.chain.name for one in self.stated)})

    def printed(self, solutions: Mapping[int, Solution], withdrawn: Mapping[int, str]) -> Printed:
        """Both go by a chain's place. One that is `withdrawn`, for the reason given, becomes a comment."""
        shown = [one for place, one in solutions.items() if place not in withdrawn]
        printed, done = Printed(_used(shown)), 0
        for place, stated in enumerate(self.stated):
            span, solution = stated.passage.rows, solutions.get(place, Solution())
            self._copy(printed, range(done + 1, span.start))
            first = len(printed.rows) + 1
            self._working(printed, place, solution, is_withdrawn=place in withdrawn)
            if place not in withdrawn and (stated.own or solution.steps):
                self._chain(printed, stated, solution)
                printed.owners.append((place, None))
            else:
                printed.rows += [f"# {self.rows[number - 1]}".rstrip() for number in span]
            printed.places |= dict.fromkeys(range(first, len(printed.rows) + 1), place)
            done = span.stop - 1
            if place in withdrawn or solution.obstacle:
                printed.remark(withdrawn.get(place) or f"No closed form was found: {solution.obstacle}")
                printed.rows += [""] if "".join(self.rows[done : done + 1]).strip() else []
        self._copy(printed, range(done + 1, len(self.rows) + 1))
        return printed

    def _copy(self, printed: Printed, numbers: range) -> None:
        for number in numbers:
            printed.copy(self.rows[number - 1], number)

    def _working(self, printed: Printed, place: int, solution: Solution, is_withdrawn: bool) -> None:
        """A later answer may need a name of one that is withdrawn."""
        suppositions = [f"suppose {text(one)}" for one in self.stated[place].chain.suppositions]
        above: Named | Aside | None = None
        for part in solution.parts:
            if isinstance(part, Named) and part.definition.name in printed.used:
                if not isinstance(above, Named):
                    printed.gap()
                printed.define(part, self.stated[place].chain.part)
                above = part
            elif isinstance(part, Aside) and not is_withdrawn:
                printed.gap()
                printed.heading(part.lemma, part.conditions)
                printed.rows += [*suppositions, text(part.start)]
                printed.steps(part.steps)
                printed.owners.append((place, part))
                above = part
        if above:
            printed.gap()

    def _chain(self, printed: Printed, stated: Stated, solution: Solution) -> None:
        span, question = stated.passage.rows, stated.passage.question
        lemma = "" if stated.own or solution.obstacle else solution.lemma
        printed.heading(lemma, solution.conditions, stated.chain.name)
        self._copy(printed, range(span.start, question.line if question else span.stop))
        if question:
            comments = (
                "".join(row.partition("#")[1:]) for row in self.rows[question.line - 1 : span.stop - 1]
            )
            before = self.rows[question.line - 1][: question.column - 1].rstrip()
            if head := "  ".join(filter(None, [before, *comments])):
                printed.copy(head, question.line)
            printed.steps(solution.steps)


def _used(solutions: Sequence[Solution]) -> set[str]:
    """The lemmas that are cited, and the names in a step or a condition, or in a definition of one."""
    parts = [part for one in solutions for part in one.parts]
    chains: list[Solution | Aside] = [*solutions, *(part for part in parts if isinstance(part, Aside))]
    trees = [step.expression for one in chains for step in one.steps]
    trees += [condition.condition for one in chains for condition in one.conditions]
    used = set(mentioned([*trees, *(part.start for part in parts if isinstance(part, Aside))]))
    for part in reversed(parts):
        if isinstance(part, Named) and part.definition.name in used:
            used |= mentioned([part.definition.body])
    return used | {one.name for chain in chains for step in chain.steps for one in step.by}
