"""Values that a label of 0 or 1 switches, as in a mixture: f(z) = z f(1) + (1 - z) f(0)."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress

from derivations.kernel.advice import Primitive
from derivations.kernel.algebra import ONE, ZERO, Atom, Function, Scalar, is_integer
from derivations.kernel.atoms import Indicator, Sum, Variable
from derivations.kernel.context import View
from derivations.kernel.errors import Unproved
from derivations.kernel.matrices import Dot, Unit
from derivations.kernel.signs import NEGATIVE, NIL, NONNEGATIVE, POSITIVE
from derivations.search.cases import in_each_case
from derivations.search.knowledge import in_scope, of_kind, on_top


def linear_in_label(ctx: View, term: Scalar, lower: Scalar, upper: Scalar) -> Primitive | None:
    """The partial sums of the same term, written as a linear function of a label that it hides.

    So Σ log(zᵢa + (1 - zᵢ)b) and Σ zᵢ log a + Σ (1 - zᵢ) log b get one normal form, wherever they stand.
    """
    inner, i = ctx.over("integer", lower, upper)
    for label in _labels(inner, term, (x for x in _hidden(term) if i.variables <= x.variables)):
        with suppress(Unproved):
            on, off = (inner.rebuild(term, {label: value}) for value in (ONE, ZERO))
            linear = off + (on - off) * label
            if label not in on.inside | off.inside and inner.holds(linear - term, NIL):
                return Primitive(_partial_sum(inner, linear, lower, upper, i))
    return None


def by_label(ctx: View, value: Scalar) -> None:
    """The strict sign of a value that a label switches, as za + (1 - z)b, where both cases have it."""
    for label in _labels(ctx, value, on_top(value, Dot)) if not value.divisors else ():
        off, step = (value.coefficient(label, k) for k in (0, 1))
        if step.atoms and value == off + step * label and label not in off.inside | step.inside:
            if (signs := ctx.sign(off)) in (POSITIVE, NEGATIVE) and ctx.sign(off + step) == signs:
                with suppress(Unproved):
                    in_each_case(ctx, value, signs, label.scalar)
            return


def _hidden(term: Scalar) -> Iterator[Dot]:
    """The entries that stand within a function or a divisor."""
    curved = [x.argument for x in on_top(term, Function) if not isinstance(x, Indicator)]
    for part in (*curved, *term.divisors):
        yield from of_kind(part, Dot)


def _labels(ctx: View, value: Scalar, entries: Iterable[Dot]) -> list[Dot]:
    """Those of the value's entries that are 0 or 1. Only a vector with a bound other than 0 can have any."""
    bounded = frozenset[Atom]().union(*(x.variables for x, _ in ctx.entrywise if len(x.terms) > 1))
    return [
        x
        for x in (() if bounded.isdisjoint(value.variables) else dict.fromkeys(entries))
        if of_kind(x, Unit) and not bounded.isdisjoint(x.variables) and in_scope(ctx, x)
        if is_integer(z := x.scalar) and ctx.sign(z) == NONNEGATIVE == ctx.sign(ONE - z)
    ]


def _partial_sum(inner: View, term: Scalar, lower: Scalar, upper: Scalar, i: Scalar) -> Scalar:
    """Of the terms before the ith. Its normal form would bring in the ith, even past the end."""
    earlier, j = inner.over("integer", lower, upper)
    (index,) = on_top(j, Variable)
    return Sum(index, earlier.rebuild(term, {i.atoms[0]: j}), lower, i - 1).scalar
