"""A tree at one value of a name."""

from __future__ import annotations

from dataclasses import replace

from derivations.derive.steps.trees import op
from derivations.derive.steps.working import Working
from derivations.notation.tree import ONE, ZERO, Apply, Bind, Expr, substitute


def at_value(work: Working, tree: Expr, variable: str, value: Expr) -> Expr:
    """With a value for the variable, and the cases that this settles chosen."""
    return settled(work, substitute(work.opened(tree, variable), {variable: value}))


def settled(work: Working, tree: Expr) -> Expr:
    match tree:
        case Apply("pdf", (value, Apply("~Bernoulli", (chance,)))) if value in (ZERO, ONE):
            return work.plain(settled(work, chance if value == ONE else op("-", ONE, chance)))
        case Apply("pdf", (value, Apply("~Categorical", (chances,)))):
            return op("index", chances, value)
        case Apply("pdf", (value, Apply(family, parameters))):
            return op("pdf", value, op(family, *(work.plain(settled(work, one)) for one in parameters)))
        case Apply("indicator", (condition,)) if not condition.free and isinstance(condition, Apply):
            return ONE if work.holds(condition) else ZERO
        case Apply("Piecewise", (value, Apply(_, sides) as condition, *others)) if not condition.free:
            if not sides or work.holds(condition):
                return settled(work, value)
            return settled(work, op("Piecewise", *others)) if others else tree
        case Apply(name, parts):
            return op(name, *(settled(work, one) for one in parts))
        case Bind(_, _, body):
            return replace(tree, body=settled(work, body))
    return tree
