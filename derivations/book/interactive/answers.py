"""What the browser compares a reader's answer with: the solution's values at sampled points."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import TypeAlias, TypedDict

import numpy as np

from derivations.book.interactive.spellings import densities
from derivations.book.interactive.trees import Json, browser_tree
from derivations.book.page import PageError
from derivations.derive.explicit import of_values
from derivations.notation.document import Scope
from derivations.notation.shapes import shape_of
from derivations.notation.tree import Apply, Expr, Name, free_names
from derivations.refute import Undefined, Unknown, evaluate, samples
from derivations.refute.values import Written
from derivations.results.result import Exercise

_POINTS, _FEWEST_POINTS, _ATTEMPTS = 14, 2, 120
# Outside this range, a right answer in another form may lose its digits in the browser's doubles.
_SMALLEST, _LARGEST = 1e-5, 1e8
_NO_UNITS = frozenset({"and", "or", "at", "in", "with", "is", "does", "that", "the"})

Value: TypeAlias = "float | list[Value]"


class Key(TypedDict):
    """All that the box knows of an exercise. A shape is rows and columns, each 1 or the tree of a size."""

    names: list[str]
    shapes: dict[str, Json]
    sizes: list[str]
    shape: Json  # the answer's
    points: list[list[Value]]  # each lists the values of `names`, and then the answer's
    isConstant: bool
    without: list[str]
    units: list[str]
    variable: str  # that of which the answer is a density, if it may be given by its family's name
    densities: dict[str, Json]


def answer_key(exercise: Exercise) -> Key:
    answer, scope = exercise.answer, exercise.chain.scope
    assert answer is not None
    browser_tree(answer)  # an answer must be something that a reader can type
    sides = [side for name in exercise.names for side in _sides(Name(name), scope)]
    counts = {name for name in exercise.names if name in scope.kinds and scope.kinds[name].entries == "size"}
    sizes = sorted({name for side in sides for name in free_names(side)} or counts)
    names = list(dict.fromkeys([*exercise.names, *sizes]))
    points = _usable_points(exercise, names, answer)
    variable = "" if exercise.without else _variable(exercise.chain.start, names)
    return {
        "names": names,
        "shapes": {name: list(map(browser_tree, _sides(Name(name), scope))) for name in names},
        "sizes": sizes,
        "shape": list(map(browser_tree, _sides(answer, scope))),
        "points": points,
        "isConstant": len({entry for point in points for entry in np.ravel(np.array(point[-1]))}) == 1
        or all(point[-1] == points[0][-1] for point in points),
        "without": list(exercise.without),
        "units": [word for word in _units(exercise.question) if not names or _is_no_formula(word, names)],
        "variable": variable,
        "densities": densities() if variable else {},
    }


def _sides(expr: Expr, scope: Scope) -> tuple[Expr, Expr]:
    shape = shape_of(expr, scope)
    return shape.rows, shape.columns


def _variable(asked: Expr, names: list[str]) -> str:
    match asked:
        case Apply("p", (Apply("is", (_, Name(name))), *_)) if name in names:
            return name
    return ""


def _units(question: str) -> list[str]:
    """The words with which the question counts or measures: "100 m", "in metres?", "how many times"."""
    found = re.findall(
        r"\d ([a-z]+)|\bin ([a-z]+)\?|[Hh]ow many ((?:[a-z]+ ){1,4})", " ".join(question.split())
    )
    return sorted({word for groups in found for word in " ".join(groups).split()} - _NO_UNITS)


def _is_no_formula(word: str, names: list[str]) -> bool:
    """After a formula, a short word such as `a` may be a factor."""
    return len(word) > 4 and word not in names


def _usable_points(exercise: Exercise, names: list[str], answer: Expr) -> list[list[Value]]:
    points: list[list[Value]] = []
    for point in _points(exercise, [*map(Name, names), answer]):
        size = np.abs(np.array(point[-1])).max()
        if point not in points and (not names or size == 0 or _SMALLEST < size < _LARGEST):
            points.append(point)
        if len(points) == (_POINTS if names else 1):
            break
    if len(points) < (_FEWEST_POINTS if names else 1):
        raise PageError("too few values meet its assumptions and give its answer a value to compare with")
    return points


def _points(exercise: Exercise, expressions: list[Expr]) -> Iterator[list[Value]]:
    """Only declared names are drawn, so that defined names keep their ties to each other."""
    scope = of_values(exercise.chain.scope, exercise.names)
    for values in islice(samples(scope), _ATTEMPTS):
        with suppress(Undefined, Unknown, OverflowError):
            yield [_doubles(evaluate(expression, scope, values)) for expression in expressions]


def _doubles(value: Written) -> Value:
    if isinstance(value, list):
        return list(map(_doubles, value))
    return int(value) if value == int(value) and abs(value) < _LARGEST else float(value)
