"""What is left of the steps that were found, when the kernel does not prove them all."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from derivations.check.argument import Argument, Bench
from derivations.check.outcome import UNMET
from derivations.derive.solution import Aside, Named, Solution, is_closed
from derivations.notation.document import Line, Scope
from derivations.notation.text import text
from derivations.notation.tree import Expr

_NO_PROOF = "the kernel could not prove the steps that would come next"
_FROM_THE_JOINT = (
    "The kernel cannot show that the evidence is finite, so the steps start from the joint density"
)


@dataclass(frozen=True)
class Path:
    """Steps that hold, perhaps from a `start` of their own, and whether they reach the last one found."""

    steps: tuple[Line, ...]
    is_whole: bool
    start: Expr | None = None


def proved_path(argument: Argument, own: int, patient: Bench, is_open: bool) -> Path | None:
    """Of the steps below the user's `own`; nothing if they all hold.

    A step that does not hold is passed over, and its reason joins the next one's. If the last is not
    reached so, it gets a `patient` try from where the steps got to, and one from the start. Where the
    question `is_open` in any case, and Bayes' rule is not proved, the steps start below it.
    """
    chain = argument.chain
    start, steps = chain.lines[own - 1].expression if own else chain.start, chain.lines[own:]
    pairs = list(zip(argument.claims[own:], steps, strict=True))
    if all(patient.runner.each(lambda pair: argument.attempt(*pair).theorem, pairs)):
        return None

    def holds(above: Sequence[Line], leap: Line, bench: Bench | None = None) -> bool:
        [claim] = replace(chain, start=above[-1].expression if above else start, lines=(leap,)).claims()
        attempt = bench.kernel(claim, (), argument.hints(leap)) if bench else argument.attempt(claim, leap)
        return attempt.theorem is not None

    is_moved = is_open and steps[0].relation == "propto" and not holds([], steps[0])
    if is_moved:
        start, steps = steps[0].expression, steps[1:]
    kept: list[Line] = []
    passed: list[Line] = []
    for step in steps:
        if holds(kept, leap := _merged([*passed, step])):
            kept, passed = [*kept, leap], []
        else:
            passed.append(step)
    for count in dict.fromkeys([len(kept), 0]) if passed and not is_open else ():
        if holds(kept[:count], leap := _merged([*kept[count:], *passed]), patient):
            return Path((*kept[:count], leap), is_whole=True)
    return Path(tuple(kept), not passed, start if is_moved else None)


def shortened_to(
    solution: Solution, aside: Aside | None, path: Path, scope: Scope, why: str = _NO_PROOF
) -> Solution:
    """With the path for the steps of a side chain, or else for those of the answer. `why` it ends there."""
    if path.start:
        moved = [Aside(path.start, path.steps, solution.conditions)] if path.steps else []
        parts = (*(part for part in solution.parts if part is not aside), *moved)
        obstacle = f"{solution.obstacle}\n{_FROM_THE_JOINT}"
        return replace(solution, parts=parts, steps=solution.steps if aside else (), obstacle=obstacle)
    if aside:
        left = [replace(aside, steps=path.steps, lemma=aside.lemma * path.is_whole)] if path.steps else []
        return replace(
            solution,
            parts=tuple(new for part in solution.parts for new in (left if part is aside else [part])),
        )
    if path.is_whole or (path.steps and is_closed(scope.unfold(path.steps[-1].expression))):
        return replace(solution, steps=path.steps)
    return replace(solution, steps=path.steps, obstacle=solution.obstacle or why)


def without_values(solution: Solution) -> Solution:
    """Where nothing was seen to meet its conditions."""
    needs = " and ".join(text(one.condition) for one in solution.conditions)
    return without_conditions(solution, f"it would need {needs}, and {UNMET}" if needs else UNMET)


def without_conditions(solution: Solution, obstacle: str) -> Solution:
    """Only the names, and the side chains that suppose nothing."""
    parts = tuple(one for one in solution.parts if isinstance(one, Named) or not one.conditions)
    return Solution(parts, obstacle=obstacle)


def _merged(steps: Sequence[Line]) -> Line:
    weakest = next((step for step in steps if step.relation == "propto"), steps[-1])
    why = " ".join(dict.fromkeys(step.why for step in steps))
    by = tuple(dict.fromkeys(one for step in steps for one in step.by))
    return replace(weakest, expression=steps[-1].expression, by=by, why=why)
