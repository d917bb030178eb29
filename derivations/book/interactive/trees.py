"""Expression trees in the form that the browser evaluates (assets/play/formulas.js)."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from typing import TypeAlias

from derivations.book.page import Page, PageError
from derivations.notation.meaning.defined import definition
from derivations.notation.operators import FUNCTIONS
from derivations.notation.tree import COMPARISONS, Apply, Bind, Expr, Name, Number, children, dot_square

Json: TypeAlias = "str | float | None | Sequence[Json] | Mapping[str, Json]"

ARITHMETIC = ("+", "-", "*", "/", "^", "neg", "T", "index", "pi")
OPERATORS = frozenset({*ARITHMETIC, *FUNCTIONS, *COMPARISONS, "and", "or", "True", "Piecewise"})
BINDERS = frozenset({"Sum", "Product", "Vector", "at"})
EVALUATOR = ("scalars.js", "matrices.js", "formulas.js", "axes.js")


def browser_tree(expr: Expr) -> Json:
    """A number, a name, `[operator, *arguments]` or `[binder, variable, body, *arguments]`."""
    match expr:
        case Number(value):
            return value.numerator if value.denominator == 1 else float(value)
        case Name(name):
            return name
        case Apply(op, args) if op in FUNCTIONS and FUNCTIONS[op].definition:
            return browser_tree(definition(op, args))
        case Apply("squared_norm", (vector,)):
            return browser_tree(Apply("trace", (dot_square(vector),)))
        case Apply("indicator", (condition,)):
            return ["Piecewise", 1, browser_tree(condition), 0, ["True"]]
        case Apply("Block", rows):
            return ["matrix", *(["vector", *map(browser_tree, children(row))] for row in rows)]
        case Apply(op, args) if op in OPERATORS:
            return [op, *map(browser_tree, args)]
        case Bind(op, variable, body, args) if op in BINDERS:
            return [op, variable, browser_tree(body), *map(browser_tree, args)]
    what = expr.op if isinstance(expr, Apply | Bind) else expr.name
    raise PageError(f"the browser cannot evaluate {what}; use the closed form that a chain derives")


def data_script(data: object) -> str:
    """JSON inside a page, where no text in it can close the element."""
    text = json.dumps(data, separators=(",", ":"), ensure_ascii=False, allow_nan=False)
    return '<script type="application/json">' + text.replace("<", "\\u003c") + "</script>"


def require(page: Page, *assets: str) -> None:
    """Load these files of assets/play, after the scripts that evaluate trees."""
    for asset in (*EVALUATOR, *assets):
        page.require(f"play/{asset}")
