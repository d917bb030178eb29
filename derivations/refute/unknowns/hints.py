"""The assumption that a line lacks, when an instance makes it undefined."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from derivations.notation.chance import AVERAGES, NO_BAR, is_valued, own_value, parts_of
from derivations.notation.document import Claim
from derivations.notation.errors import Unsupported
from derivations.notation.meaning import meaning_of
from derivations.notation.meaning.averages import indicator
from derivations.notation.text import text
from derivations.notation.tree import ONE, ZERO, Apply, Bind, Expr, Name, children, factors, has_op, nested
from derivations.refute.search import search
from derivations.refute.unknowns.instances import Instance
from derivations.refute.unknowns.rewriting import Place
from derivations.refute.unknowns.terms import constant

_NEEDS = {"log": ">", "sqrt": ">="}


def hint(written: Claim, instance: Instance) -> str:
    """The first requirement of the line that the instance does not meet, in words; or nothing."""
    scope, place = written.scope, Place.outermost(instance.world, instance.values)
    needs = (need for side in (written.left, written.right) for need in _needs(scope.unfold(side), False))
    for need in dict.fromkeys(needs):
        if need.free <= scope.kinds.keys() and not need.free.isdisjoint(scope.randoms):
            with suppress(Unsupported):
                left, right = (place.read(meaning_of(side, scope)) for side in need.args)
                holds = Claim(instance.claim.scope, indicator(Apply(need.op, (left, right))), "=", ONE)
                if search(holds, 0, 1, tidy=False).status == "refuted":
                    return f"if that is not meant, {_advice(need, written)}"
    return ""


def _advice(need: Apply, written: Claim) -> str:
    match need:
        case Apply("=", (Apply("Pr", (Apply(">" | ">=" as op, (Name(name), _)), _)), _)):
            if name in written.scope.randoms and written.scope.kinds[name].entries in ("real", "nonnegative"):
                return f"write `let {name}: random {'positive' if op == '>' else 'nonnegative'}`"
    return f"add `given {text(need)}`"


def _needs(expr: Expr, averaged: bool) -> Iterator[Apply]:
    """Innermost first. Inside a mean, a condition has to hold with probability 1."""
    if not isinstance(expr, Apply | Bind) or expr.op == "Piecewise":
        return
    for part in children(expr):
        yield from _needs(part, averaged or expr.op in AVERAGES)
    if expr.op in AVERAGES and (events := list(_events(expr.args[-1]))):
        yield Apply(">", (Apply("Pr", (nested("and", events), NO_BAR)), ZERO))
    conditions = [Apply(_NEEDS[expr.op], (expr.args[0], ZERO))] if expr.op in _NEEDS else []
    for factor in _vanishing(expr.args[1]) if expr.op == "/" else ():
        signed = not (isinstance(factor, Apply) and factor.op in ("Var", "Pr"))
        conditions.append(Apply("!=" if signed else ">", (factor, ZERO)))
    for condition in conditions:
        side = condition.args[0]
        if isinstance(side, Apply) and side.op in AVERAGES:
            yield condition
        elif averaged and constant(side) is None:
            yield Apply("=", (Apply("Pr", (condition, NO_BAR)), ONE))


def _events(bar: Expr) -> Iterator[Expr]:
    for item in parts_of(bar):
        if not is_valued(item):
            yield item
        elif (pair := (own_value(parts_of(item)[0]), parts_of(item)[1]))[0] != pair[1]:
            yield Apply("=", pair)


def _vanishing(expr: Expr) -> Iterator[Expr]:
    """The parts that make it 0 if they are."""
    for factor in factors(expr):
        yield from _vanishing(children(factor)[0]) if has_op(factor, "sqrt", "^") else [factor]
