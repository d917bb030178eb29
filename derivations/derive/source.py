"""A user's text, with the steps that were found put in the place of each `?`."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from derivations.check.relevance import mentioned
from derivations.derive.solution import Aside, Condition, Named, Solution
from derivations.notation.document import Chain, Line
from derivations.notation.parse import Passage, parse_passages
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

    For each chain, `owners` has the place of the stated chain that it serves, and the side chain if it is one.
    """

    rows: list[str] = field(default_factory=list)
    origins: dict[int, int] = field(default_factory=dict)
    owners: list[tuple[int, Aside | None]] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n".join(self.rows).rstrip("\n") + "\n"

    def copy(self, row: str, number: int) -> None:
        self.rows.append(row)
        self.origins[len(self.rows)] = number

    def gap(self) -> None:
        self.rows += [""] if self.rows and self.rows[-1].strip() else []


class Source:
    """Raises NotationError if the text cannot be read."""

    def __init__(self, written: str) -> None:
        self.rows = lines(written)
        self.stated = [Stated(one, one.chain) for one in parse_passages(written, questions=True) if one.chain]
        self.names = frozenset(
            token.text for row in rows(written) for token in row.tokens if token.kind == "name"
        )

    def printed(self, solutions: Mapping[int, Solution], withdrawn: Mapping[int, str]) -> Printed:
        """Both go by a chain's place. One that is `withdrawn`, for the reason given, becomes a comment."""
        printed, done = Printed(), 0
        used = _used([one for place, one in solutions.items() if place not in withdrawn])
        for place, stated in enumerate(self.stated):
            span, solution = stated.passage.rows, solutions.get(place, Solution())
            self._copy(printed, range(done + 1, span.start))
            done = span.stop - 1
            is_shown = place not in withdrawn and bool(stated.own or solution.steps)
            parts = [
                one
                for one in solution.parts
                if isinstance(one, Named)
                and one.definition.name in used
                or isinstance(one, Aside)
                and place not in withdrawn
            ]
            self._working(printed, place, parts)
            if is_shown:
                printed.rows += _supposing(solution.conditions)
                printed.owners.append((place, None))
                self._chain(printed, stated, solution)
            else:
                printed.rows += [f"# {self.rows[number - 1]}".rstrip() for number in span]
            if (
                remark := withdrawn.get(place)
                or solution.obstacle
                and f"No closed form was found: {solution.obstacle}"
            ):
                printed.gap()
                printed.rows += _remark(remark)
                printed.rows += [""] if done < len(self.rows) and self.rows[done].strip() else []
        self._copy(printed, range(done + 1, len(self.rows) + 1))
        return printed

    def _copy(self, printed: Printed, numbers: range) -> None:
        for number in numbers:
            printed.copy(self.rows[number - 1], number)

    def _working(self, printed: Printed, place: int, parts: Sequence[Named | Aside]) -> None:
        suppositions = [f"suppose {text(one)}" for one in self.stated[place].chain.suppositions]
        for above, part in zip([None, *parts], parts, strict=False):
            if not (isinstance(above, Named) and isinstance(part, Named)):
                printed.gap()
            if isinstance(part, Named):
                printed.rows.append(f"define {definition_text(part.definition)}  # {part.meaning}")
            else:
                printed.rows += [*suppositions, *_supposing(part.conditions), text(part.start)]
                printed.rows += map(step_text, part.steps)
                printed.owners.append((place, part))
        if parts:
            printed.gap()

    def _chain(self, printed: Printed, stated: Stated, solution: Solution) -> None:
        span, question = stated.passage.rows, stated.passage.question
        self._copy(printed, range(span.start, question.line if question else span.stop))
        if question:
            row = self.rows[question.line - 1]
            comments = [
                "".join(self.rows[number - 1].partition("#")[1:])
                for number in range(question.line, span.stop)
            ]
            if head := "  ".join(filter(None, [row[: question.column - 1].rstrip(), *comments])):
                printed.copy(head, question.line)
            printed.rows += map(step_text, solution.steps)


def asks(written: str) -> bool:
    """Whether a text has a `= ?`. Raises NotationError."""
    return "?" in written and any(token.kind == "?" for row in rows(written) for token in row.tokens)


def _remark(remark: str) -> list[str]:
    """A sentence, and perhaps under it a formula, which stays on one line."""
    sentence, _, formula = remark.partition("\n")
    wrapped = textwrap.wrap(
        sentence if formula else f"{sentence}.", WIDTH, break_long_words=False, break_on_hyphens=False
    )
    return [f"# {row}" for row in (*wrapped, *[f"  {formula}"] * bool(formula))]


def _supposing(conditions: Sequence[Condition]) -> Iterator[str]:
    return (f"suppose {text(one.condition)}  # {one.why}" for one in conditions)


def _used(solutions: Sequence[Solution]) -> set[str]:
    """The names that a step or a condition has, directly or through a definition."""
    parts = [part for one in solutions for part in one.parts]
    chains = [*solutions, *(part for part in parts if isinstance(part, Aside))]
    trees = [step.expression for one in chains for step in one.steps]
    trees += [condition.condition for one in chains for condition in one.conditions]
    used = set(mentioned([*trees, *(part.start for part in parts if isinstance(part, Aside))]))
    for part in reversed(parts):
        if isinstance(part, Named) and part.definition.name in used:
            used |= part.definition.body.free
    return used
