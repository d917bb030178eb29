"""A density that an assumption gives by a formula, as in p(x | t) = h(x) exp(t x - A(t)).

Such an assumption states a model, so it holds at every value of its random names.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from derivations.notation.chance import own_value, owner, parts_of
from derivations.notation.document import Scope, assumed_constants
from derivations.notation.errors import Unsupported
from derivations.notation.tree import (
    Apply,
    Bind,
    Expr,
    Name,
    Random,
    children,
    conjuncts,
    has_op,
    operations,
    walk,
)


@dataclass(frozen=True)
class Stated:
    """The density of `name`, given the `parents`, is the formula in these names."""

    name: str
    parents: tuple[str, ...]
    formula: Expr

    @property
    def names(self) -> tuple[str, ...]:
        return self.name, *self.parents


def with_every(given: Expr, scope: Scope) -> Expr:
    """An assumption from `with_means`, with each stated density in it under an `Every` for each name.

    The formula must hold all those names and no other random one, and more than a density h of the first.
    """
    if has_op(given, "and"):
        return Apply("and", tuple(with_every(part, scope) for part in parts_of(given)))
    found = _equation(given)
    if not found or found.formula.free & scope.randoms.keys() != set(found.names):
        return given
    bases = [
        Apply("call", (Name(h), Name(x))) for h, kind in scope.kinds.items() if (x := kind.of) == found.name
    ]
    if found.formula in bases or set(bases).isdisjoint(operations([found.formula], "call")):
        return given
    if any(scope.randoms[x].law for x in found.names) or any(operations([found.formula], "Density", "Mean")):
        return given
    for name in found.names:
        given = Bind("Every", name, given, (Random(name),))
    return given


def stated(given: Expr) -> Stated | None:
    """What an assumption from `with_every` states, if it is such a one."""
    if not (isinstance(given, Bind) and given.op == "Every"):
        return None
    return stated(given.body) or _equation(given.body)


def require_held(sides: Sequence[Expr], givens: Sequence[Expr], scope: Scope) -> None:
    """Given p(x) = h(x) exp(c x), whoever writes diff(p(x), c) means p to move with c, and it does not."""
    fixed = assumed_constants(scope, givens)
    for node in (node for expr in (*sides, *givens) if fixed for node in walk(expr)):
        if isinstance(node, Bind):
            varied = fixed & {node.variable}
        else:
            varied = fixed & parts_of(node)[1].free if has_op(node, "diff") else set()
        if varied and any(operations([node], "Density", "outcome")):
            raise Unsupported(
                f"`{min(varied)}` is a constant of a distribution in an assumption, and cannot vary here; "
                "declare it `random`, and put it after the bar, or state the law with `~`"
            )


def require_unbounded(givens: Sequence[Expr]) -> None:
    """Beside p(x | t) = f(x, t), whoever assumes t < 0 may mean that the formula holds only there."""
    parts = [part for given in givens for part in conjuncts(given)]
    names = {name for one in map(stated, parts) if one for name in one.names}
    for part in parts if names else ():
        is_plain = not any(isinstance(node, Random) for node in walk(part))
        if is_plain and any(operations([part], "<", "<=", ">", ">=")) and (bounded := names & _bare(part)):
            raise Unsupported(
                f"a stated density holds at every value of `{min(bounded)}`, so it cannot stand with a bound "
                "on that name; declare a kind, as in `random positive`, or put the bound before `=>`"
            )


def _bare(expr: Expr) -> frozenset[str]:
    """The free names that stand outside every unknown function: A''(t) > 0 is no bound on t."""
    match expr:
        case Name(name):
            return frozenset({name})
        case Apply("call"):
            return frozenset()
        case Apply("diff", (body, _)):
            return _bare(body)
        case Bind("at", variable, body) if variable not in _bare(body):
            return _bare(body)
    return expr.free & frozenset[str]().union(*map(_bare, children(expr)))


def _equation(given: Expr) -> Stated | None:
    match given:
        case Apply("=", (Apply("/", (Apply("Density", items), Apply("Density", behind))), formula)):
            pass
        case Apply("=", (Apply("Density", items), formula)):
            behind = ()
        case _:
            return None
    pairs = [parts_of(item) for item in items]
    if items[1:] != behind or not all(isinstance(x, Random) and at == own_value(x) for x, at in pairs):
        return None
    name, *parents = (owner(label) for label, _ in pairs)
    return None if len({name, *parents}) < len(pairs) else Stated(name, tuple(parents), formula)
