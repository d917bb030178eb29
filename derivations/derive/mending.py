"""What is left of a chain of found steps when the kernel does not prove them all."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from derivations.notation.document import Line
from derivations.notation.tree import Expr


def proved_path(
    start: Expr, steps: Sequence[Line], holds: Callable[[Expr, Line], bool]
) -> tuple[list[Line], bool]:
    """Steps that hold, and whether they reach the last.

    A step that does not hold is passed over, and its reason joins the next one's. If the last cannot be reached
    so, it is tried from each line further up.
    """
    kept: list[Line] = []
    passed: list[Line] = []
    for step in steps:
        leap = _merged([*passed, step])
        if holds(kept[-1].expression if kept else start, leap):
            kept, passed = [*kept, leap], []
        else:
            passed.append(step)
    for count in reversed(range(len(kept))) if passed else ():
        leap = _merged([*kept[count:], *passed])
        if holds(kept[count - 1].expression if count else start, leap):
            return [*kept[:count], leap], True
    return kept, not passed


def _merged(steps: Sequence[Line]) -> Line:
    weakest = next((step for step in steps if step.relation == "propto"), steps[-1])
    why = " ".join(dict.fromkeys(step.why for step in steps))
    return replace(weakest, expression=steps[-1].expression, why=why)
