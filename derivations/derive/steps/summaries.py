"""Names for the sums over the data, such as x̄ and S."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from derivations.derive.features import ENTRY
from derivations.derive.steps.trees import TWO, listed, op
from derivations.derive.steps.working import Working
from derivations.derive.tidy import Tidier
from derivations.derive.words import Matrix, Scalar
from derivations.notation.text import text
from derivations.notation.tree import ONE, Apply, Bind, Expr, Name, has_op, operations, substitute


def name_sums(work: Working, tidier: Tidier, values: Iterable[Matrix | Scalar], averages: bool) -> None:
    """Define a name for each sum in the values that has none. With `averages`, plain data give their mean."""
    algebra = tidier.algebra
    [variable] = algebra.variables
    found = dict.fromkeys(operations(map(algebra.write, values), "Sum"))
    sums = [
        one
        for one in found
        if isinstance(one, Bind)
        and one.args[0] == ONE
        and variable not in one.free
        and algebra.atom(one) not in tidier.sums
        and not any(operations([one.body], "Sum"))
    ]
    for whole in sorted(sums, key=lambda one: _squared(one.body) is not None):
        data = _data(whole.body)
        if ENTRY in whole.free:
            index = work.index(whole)
            totals = Bind(
                "Vector",
                index,
                substitute(whole, {ENTRY: Name(index)}),
                (ONE, *algebra.kinds[variable].sizes),
            )
            is_count = has_op(whole.body, "indicator")
            work.define(["c", "counts"], totals, "how often each class occurs" if is_count else "the totals")
        elif data in algebra.kinds and algebra.kinds[data].entries == "binary":
            work.define(["h", f"h_{data}"], whole, f"the number of ones in {data}")
        elif data and averages:
            work.define([f"{data}bar"], op("/", whole, whole.args[1]), f"the mean of {data}")
        elif algebra.shape(whole).is_scalar:
            _name_scalar(work, whole, is_alone=len(sums) == 1)


def _name_scalar(work: Working, whole: Bind, is_alone: bool) -> None:
    data, base, letters = _data(whole.body), _squared(whole.body), _letters(whole.body)
    if data:
        work.define([*["S"] * is_alone, f"S_{data}"], whole, f"the sum of {data}")
    elif base and (mean := _mean(work, replace(whole, body=base))):
        scatter = replace(whole, body=op("^", op("-", base, mean), TWO))
        work.define(["S", f"SS_{_data(base)}".rstrip("_")], scatter, f"the scatter about {text(mean)}")
    else:
        vectors = sorted(
            name for name in whole.free if work.scope.kinds.get(name) and work.scope.kinds[name].sizes
        )
        meaning = (
            "the sum of squares"
            if base
            else "the sum of products"
            if letters
            else f"a summary of {listed(vectors or ['the data'])}"
        )
        own = [f"S_{letters}"] if letters else ["L"] if has_op(whole.body, "log") else []
        work.define([*own, "S", "W", "R", "Q"], whole, meaning)


def _data(term: Expr) -> str:
    """The name x, if this is x[i]."""
    match term:
        case Apply("index" | "member", (Name(name), Name())):
            return name
    return ""


def _squared(term: Expr) -> Expr | None:
    return term.args[0] if isinstance(term, Apply) and term.op == "^" and term.args[1] == TWO else None


def _mean(work: Working, whole: Bind) -> Expr | None:
    """The name that the mean of this sum's terms has already."""
    algebra = work.algebra()
    mean = algebra.read(op("/", whole, whole.args[1]))
    named = (
        one for one in work.scope.definitions if not one.parameters and any(operations([one.body], "Sum"))
    )
    return next((Name(one.name) for one in named if algebra.read(work.opened(one.body)) == mean), None)


def _letters(term: Expr) -> str:
    """xy for x[i] y[i], and xx for its square; nothing for what is no such product."""
    match term:
        case Apply("*", (left, right)) if _letters(left) and _letters(right):
            return _letters(left) + _letters(right)
    if base := _squared(term):
        return _letters(base) * 2
    return _data(term) if len(_data(term)) == 1 else ""
