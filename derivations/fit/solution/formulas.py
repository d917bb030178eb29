"""The book's own formulas, taken from its results, with a reader's numbers put in."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any

import numpy as np

from derivations import results
from derivations.derive.explicit import explicit
from derivations.fit.answer import Step
from derivations.fit.solution.digits import is_small, rounded, written
from derivations.notation.document import Scope
from derivations.notation.errors import NotationError
from derivations.notation.latex import latex
from derivations.notation.parse import parse_expression
from derivations.notation.text import text
from derivations.notation.tree import Apply, Bind, Expr, Name, Number, children, factors, with_children
from derivations.results.result import Formula

_SERVED = "http://127.0.0.1:8000/"


@dataclass(frozen=True)
class Page:
    """A result's page: at `path` within the book, and at `url` while the book is served or published."""

    id: str
    title: str
    path: str
    url: str


@dataclass(frozen=True)
class Side:
    text: str
    latex: str


@dataclass(frozen=True)
class Equation:
    """The formula, the formula with the numbers put in, and its value, without any that repeats."""

    label: str
    page: Page
    sides: tuple[Side, ...]


def page_of(result_id: str) -> Page:
    result = results.load(result_id)
    path = f"{result.chapter}/{result.id}/"
    return Page(
        result.id, result.title, path, f"{(os.environ.get('DERIVATIONS_URL') or _SERVED).rstrip('/')}/{path}"
    )


def formula_of(step: Step) -> Formula:
    name = step.formula.removeprefix("log ")
    return next(each for each in results.load(step.result).formulas if each.name == name)


def in_symbols(step: Step) -> tuple[Expr, Scope]:
    """The formula as it stands in its chain, keeping the abbreviations that the step has numbers for."""
    formula = formula_of(step)
    scope = results.load(step.result).lemma(formula.lemma).chain.scope
    kept = [name for name in (*step.inputs, *step.products) if Name(name) != formula.shown]
    expression = explicit(formula.shown, scope, kept)
    return expression if step.formula == formula.name else Apply("log", (expression,)), scope


def with_numbers(step: Step) -> tuple[Expr, dict[str, Any]]:
    """The step's expression with its numbers in it. Each array stands as a name, which the dict explains."""
    expression, scope = in_symbols(step)
    arrays: dict[str, Any] = {}
    known: dict[Expr, Expr] = {}
    for source, value in {**step.inputs, **step.products}.items():
        if np.ndim(value) and not is_small(value):
            continue
        # A step may offer more than this formula has a name for.
        with suppress(NotationError):
            part = parse_expression(source, scope)
            if np.size(value) > 1:
                arrays[name := f"Z{len(arrays) + 1000}"] = value
                known[part] = Name(name)
            else:
                known[part] = _number(np.ravel(value)[0] if np.ndim(value) else value)
            if isinstance(part, Apply) and part.op == "^":
                known[part.args[0]] = Apply("sqrt", (known[part],))
    return _with_known(expression, known), arrays


def equation(step: Step) -> Equation:
    expression, scope = in_symbols(step)
    filled, arrays = with_numbers(step)
    sides = [_side(expression, scope, {}), _side(filled, scope, arrays)]
    sides.append(Side(written(step.value), _latex_of(step.value)))
    distinct = {side.text: side for side in sides}
    return Equation(step.label, page_of(step.result), tuple(distinct.values()))


def _side(expression: Expr, scope: Scope, arrays: Mapping[str, Any]) -> Side:
    plain = re.sub(r"\w+", lambda word: written(arrays.get(word[0], word[0])), text(expression))
    return Side(
        plain, latex(expression, scope, lambda name, tex: _latex_of(arrays[name]) if name in arrays else tex)
    )


def _number(value: Any) -> Expr:
    digits, _, exponent = rounded(abs(value)).partition("e")
    number: Expr = Number(Fraction(digits))
    if exponent:
        number = Apply("*", (number, Apply("^", (Number(Fraction(10)), _number(int(exponent))))))
    return Apply("neg", (number,)) if value < 0 else number


def _latex_of(value: Any) -> str:
    if not np.ndim(value):
        return latex(_number(value))
    if not is_small(value):
        return rf"\text{{{' × '.join(map(str, np.shape(value)))} numbers}}"
    rows = (" & ".join(map(_latex_of, np.ravel(row))) for row in value)
    return r"\begin{bmatrix}" + r" \\ ".join(rows) + r"\end{bmatrix}"


def _with_known(expression: Expr, known: Mapping[Expr, Expr]) -> Expr:
    """Put in each known part, also where it is a run of factors in a longer product."""
    if expression in known:
        return known[expression]
    if isinstance(expression, Bind):
        return expression
    rest = factors(expression)
    if len(rest) == 1:
        return with_children(expression, tuple(_with_known(child, known) for child in children(expression)))
    runs = {tuple(factors(part)): value for part, value in known.items()}
    done: list[Expr] = []
    while rest:
        length = next((k for k in range(len(rest), 1, -1) if tuple(rest[:k]) in runs), 1)
        done.append(runs[tuple(rest[:length])] if length > 1 else _with_known(rest[0], known))
        rest = rest[length:]
    return reduce(lambda left, right: Apply("*", (left, right)), done)
