"""Names for the sums over the data, such as x̄ and S."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from derivations.derive.algebra import Scalar
from derivations.derive.features import ENTRY
from derivations.derive.steps.trees import TWO, op
from derivations.derive.steps.working import Working
from derivations.derive.tidy import Tidier
from derivations.notation.text import text
from derivations.notation.tree import ONE, Apply, Bind, Expr, Name, has_op, substitute, walk


def name_sums(work: Working, tidier: Tidier, values: Iterable[Scalar], length: Expr, averages: bool) -> None:
    """Define a name for each sum in the values that has none. With `averages`, plain data give their mean.

    `length` is that of the variable, if it is a vector.
    """
    trees = tidier.algebra.trees
    atoms = sorted({atom for value in values for atom in value.free_symbols} - tidier.sums.keys(), key=str)
    sums = [trees[atom] for atom in atoms if tidier.algebra.variables.isdisjoint(trees[atom].free)]
    means: dict[Expr, Expr] = {}
    for whole in sorted((one for one in sums if isinstance(one, Bind) and one.op == "Sum"), key=_is_square):
        if whole.args[0] != ONE or any(has_op(node, "Sum") for node in walk(whole.body)):
            continue
        if ENTRY in whole.free:
            index = work.index(whole)
            counts = Bind("Vector", index, substitute(whole, {ENTRY: Name(index)}), (ONE, length))
            is_count = has_op(whole.body, "indicator")
            work.define(["c", "counts"], counts, "how often each class occurs" if is_count else "the totals")
        elif (data := _data(whole.body)) and work.scope.kinds[data].entries == "binary":
            work.define(["h", f"h_{data}"], whole, f"the number of ones in {data}")
        elif data and averages:
            mean = op("/", whole, whole.args[1])
            means[whole.body] = work.define([f"{data}bar"], mean, f"the mean of {data}")
        elif data:
            work.define(["S", f"S_{data}"][_has_others(sums) :], whole, f"the sum of {data}")
        elif _is_square(whole) and (mean_name := means.get(whole.body.args[0]) or _mean(work, whole)):  # type: ignore[union-attr]
            scatter = replace(whole, body=op("^", op("-", whole.body.args[0], mean_name), TWO))  # type: ignore[union-attr]
            work.define(["S", f"S_{_letters(whole.body)}"], scatter, f"the scatter about {text(mean_name)}")
        else:
            letters = _letters(whole.body)
            first = [f"S_{letters}"] if letters else ["L"] if has_op(whole.body, "log") else []
            work.define([*first, "S", "W", "R", "Q"], whole, _meaning(whole))


def _has_others(sums: list[Expr]) -> bool:
    return sum(has_op(one, "Sum") for one in sums) > 1


def _data(term: Expr) -> str:
    """The name x, if this is x[i]."""
    match term:
        case Apply("index", (Name(name), Name())):
            return name
    return ""


def _is_square(whole: Bind) -> bool:
    return isinstance(whole.body, Apply) and whole.body.op == "^" and whole.body.args[1] == TWO


def _mean(work: Working, squares: Bind) -> Expr | None:
    """The name that the mean of what is squared has already."""
    assert isinstance(squares.body, Apply)
    mean = op("/", replace(squares, body=squares.body.args[0]), squares.args[1])
    algebra = work.algebra()
    named = (one for one in work.scope.definitions if not one.parameters and has_op(one.body, "/"))
    return next((Name(one.name) for one in named if algebra.read(one.body) == algebra.read(mean)), None)


def _letters(term: Expr) -> str:
    """xy for x[i] y[i], and xx for its square; nothing for what is no such product."""
    match term:
        case Apply("*", (left, right)) if _letters(left) and _letters(right):
            return _letters(left) + _letters(right)
        case Apply("^", (base, power)) if power == TWO:
            return _letters(base) * 2
    return _data(term) if len(_data(term)) == 1 else ""


def _meaning(whole: Bind) -> str:
    if _is_square(whole):
        return "the sum of squares"
    kinds = {"log": "logarithms", "abs": "absolute values", "*": "products", "^": "powers", "/": "ratios"}
    return f"a sum of {kinds.get(getattr(whole.body, 'op', ''), 'terms')} over the data"
