"""A result's formulas at given numbers: exactly, or on arrays."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from derivations.derive.evaluation.inputs import named
from derivations.derive.evaluation.point import Point
from derivations.errors import BadInput
from derivations.notation.document import written_out
from derivations.notation.tree import Expr, Name, free_names
from derivations.refute import Undefined
from derivations.results.result import Formula, Result


@dataclass(frozen=True)
class Evaluation:
    """The formulas that the inputs settle, and why each of the others was left out."""

    values: dict[str, Any]
    left_out: dict[str, str]


def evaluate_result(result: Result, inputs: Mapping[str, object], exact: bool) -> Evaluation:
    """Every formula whose inputs are given. Values that the result does not allow raise BadInput."""
    given = named(inputs, input_names(result), result.id)
    values: dict[str, Any] = {}
    missing: dict[str, str] = {}
    refused: dict[str, str] = {}
    for formula in result.formulas:
        if formula.name in values:
            continue
        point = _point(result, formula, given, exact)
        if not point.knows(formula.expression):
            needed = [name for name in formula.inputs if name not in point.values]
            missing.setdefault(formula.name, f"it needs {', '.join(needed)}")
        elif breach := next(filter(None, map(point.breach, formula.suppositions)), ""):
            refused.setdefault(formula.name, breach)
        else:
            try:
                values[formula.name] = point.value(formula.expression)
            except Undefined as cause:
                refused.setdefault(formula.name, f"it is undefined: {cause}")
    left_out = {name: reason for name, reason in (missing | refused).items() if name not in values}
    if not values:
        reasons = "; ".join(f"{name}: {reason}" for name, reason in (refused or missing).items())
        raise BadInput(f"{result.id} gives no value here ({reasons or 'it has no formula'})")
    return Evaluation(values, left_out)


def input_names(result: Result) -> list[str]:
    """The formulas' inputs, their sizes, the data behind a summary, and the names in assumptions."""
    names: set[str] = set()
    for formula in result.formulas:
        names = names.union(free_names(formula.expression), *map(free_names, formula.scope.givens))
        names |= free_names(result.lemma(formula.lemma).chain.scope.unfold(formula.shown))
    declared = [one for formula in result.formulas for one in formula.scope.declarations if one.name in names]
    names = names.union(*(free_names(size) for one in declared for size in one.kind.sizes))
    return [symbol.name for symbol in result.symbols if symbol.name in names]


def _point(result: Result, formula: Formula, given: Mapping[str, object], exact: bool) -> Point:
    point = Point(formula.scope, exact)
    for name in point.kinds:
        if name in given:
            point.put(name, given[name])
    point.check_sizes()
    scope = result.lemma(formula.lemma).chain.scope
    for summary in (one for one in result.summaries if one.name in scope.abbreviations):
        body = written_out(Name(summary.name), scope, point.values.keys() - {summary.name})
        if point.knows(body):
            _put_summary(point, summary.name, body)
    for condition in formula.scope.givens:
        if condition not in formula.suppositions and (breach := point.breach(condition)):
            raise BadInput(breach)
    return point


def _put_summary(point: Point, name: str, body: Expr) -> None:
    try:
        value = point.value(body)
    except Undefined:
        return
    if name not in point.values:
        point.put(name, value)
    elif not np.allclose(point.values[name].astype(float), np.asarray(value, dtype=float), rtol=1e-9, atol=0):
        raise BadInput(f"{name} does not agree with the data given; leave out one or the other")
