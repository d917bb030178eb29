"""What is left of a chain of found steps when the kernel does not prove them all."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from derivations.notation.document import Line
from derivations.notation.tree import Expr

Holds = Callable[[Expr, Line], bool]  # whether the kernel proves a step from the line above it


def proved_path(
    start: Expr, steps: Sequence[Line], holds: Holds, holds_in_time: Holds
) -> tuple[list[Line], bool]:
    """Steps that hold, and whether they reach the last.

    A step that does not hold at once is passed over, and its reason joins the next one's. If the last is not
    reached so, it is given more time, from where the steps got to and then from the start.
    """
    kept: list[Line] = []
    passed: list[Line] = []
    for step in steps:
        leap = _merged([*passed, step])
        if holds(kept[-1].expression if kept else start, leap):
            kept, passed = [*kept, leap], []
        else:
            passed.append(step)
    for count in dict.fromkeys([len(kept), 0]) if passed else ():
        leap = _merged([*kept[count:], *passed])
        if holds_in_time(kept[count - 1].expression if count else start, leap):
            return [*kept[:count], leap], True
    return kept, not passed


def _merged(steps: Sequence[Line]) -> Line:
    weakest = next((step for step in steps if step.relation == "propto"), steps[-1])
    why = " ".join(dict.fromkeys(step.why for step in steps))
    by = tuple(dict.fromkeys(one for step in steps for one in step.by))
    return replace(weakest, expression=steps[-1].expression, by=by, why=why)
