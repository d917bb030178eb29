"""A ∝ B and A = B + const: the factor, or the term, is the same at any two values of the variable.

That says something only if the variable has two values. So the names that equations tie to it move with it,
and assumptions on it are used only once an example has shown that they leave it room.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from derivations.kernel.advice import Advisor
from derivations.kernel.algebra import ONE
from derivations.kernel.assumptions import difference
from derivations.kernel.context import View
from derivations.kernel.errors import Unproved
from derivations.kernel.inverses import is_zero
from derivations.kernel.lemmas import instance, size_names
from derivations.kernel.reading import Reader
from derivations.kernel.signs import NIL, NONZERO
from derivations.kernel.substitution import empty_context
from derivations.notation.chance import INDEPENDENCES
from derivations.notation.document import Claim, Declaration, Kind, Scope, leading
from derivations.notation.meaning.averages import at_every_value
from derivations.notation.meaning.stated import stated
from derivations.notation.tree import (
    Apply,
    Bind,
    Expr,
    Name,
    Number,
    Random,
    conjuncts,
    free_names,
    rational,
    substitute,
    walk,
)

_ZERO, _ONE = Number(Fraction(0)), Number(Fraction(1))
# Strict comparisons, and operators that are continuous on an open domain.
_OPEN = {
    "<",
    ">",
    "!=",
    "invertible",
    "+",
    "-",
    "*",
    "/",
    "neg",
    "T",
    "index",
    "Vector",
    "log",
    "exp",
    "call",
}


def at_two_values(claim: Claim, advisor: Advisor[View]) -> tuple[Scope, list[Expr]]:
    """A scope with a second, primed value for all that moves, and both sides at the first and the second."""
    scope = claim.scope
    variable = next((d for d in scope.declarations if d.name == claim.variable), None)
    if variable is None or variable.name in size_names(scope.declarations):
        what = "proportionality" if claim.relation == "propto" else "`const`"
        raise Unproved(f"{what} needs a declared variable that is not a size")
    parts = [part for given in scope.givens for part in conjuncts(given)]
    standing = tuple(part for part in parts if _holds_at_any(part, variable.name))
    scope = replace(scope, givens=tuple(part for part in parts if part not in standing))
    require_no_tied_distribution(claim)
    moving = _moving(scope, variable, claim.tied())
    if not _has_room(scope, variable, moving, advisor):
        # The assumptions may tie it without an equation: do without them, and move every name in them.
        moving = _moving(scope, variable, _linked(scope, {variable.name}, leading))
        givens = tuple(given for given in scope.givens if moving.isdisjoint(free_names(given)))
        if any(map(_is_random, (claim.left, claim.right))) and any(
            _is_random(given) for given in scope.givens if given not in givens
        ):
            raise Unproved(f"an assumption may tie `{variable.name}` to a distribution that is not known")
        loosened = (_loosened(d) if d is variable else d for d in scope.declarations)
        scope = Scope(tuple(loosened), givens)
    sides, both = [claim.left, claim.right], doubled(scope, moving)
    return replace(both, givens=(*both.givens, *standing)), sides + [primed(side, moving) for side in sides]


def proportional(reader: Reader, sides: Sequence[Expr]) -> None:
    """A ∝ B if A and B vanish together and A(p) B(p') = A(p') B(p) for all allowed p and p'."""
    ctx, (a, b, other_a, other_b) = reader.ctx, map(reader.scalar, sides)
    ratio = ctx.rebuild(a / b) if b else ONE
    ctx.require(ratio, NONZERO, "the factor between the two sides may be zero")
    ctx.require(a - ratio * b, NIL, "the two sides may not vanish together")
    if not (ctx.holds(other_a - ratio * other_b, NIL) or ctx.holds(a * other_b - other_a * b, NIL)):
        raise Unproved("the factor between the two sides depends on the variable", ratio)


def differ_by_constant(reader: Reader, sides: Sequence[Expr]) -> None:
    """A = B + const if A(p) - B(p) = A(p') - B(p') for all allowed p and p'."""
    gap = difference(reader, *sides[:2])
    if not is_zero(reader.ctx, gap - difference(reader, *sides[2:])):
        raise Unproved("the kernel cannot show that the difference of the sides is free of the variable", gap)


def _holds_at_any(given: Expr, variable: str) -> bool:
    """Whether the assumption is about distributions, and so leaves the variable's value free."""
    return (isinstance(given, Apply) and given.op in INDEPENDENCES) or variable in at_every_value(given)


def require_no_tied_distribution(claim: Claim) -> None:
    """Given E[X] = m, the distribution of X moves with m, and it has no second value here."""
    parts = (part for given in claim.scope.givens for part in conjuncts(given))
    givens = tuple(part for part in parts if not _holds_at_any(part, claim.variable))
    tied = replace(claim, scope=replace(claim.scope, givens=givens)).tied()
    if any(stated(given) and tied & given.free for given in givens):
        raise Unproved(
            f"a stated density moves with `{claim.variable}`; make that a random name, after the bar"
        )
    if _is_random(claim.left) or _is_random(claim.right):
        for node in (node for given in givens if not stated(given) for node in walk(given)):
            if isinstance(node, Apply) and node.op == "=" and tied & node.free and _is_random(node):
                raise Unproved(f"an assumption ties `{claim.variable}` to a distribution that is not known")


def _is_random(expr: Expr) -> bool:
    return any(isinstance(node, Random) for node in walk(expr))


def _moving(scope: Scope, variable: Declaration, tied: Collection[str]) -> set[str]:
    """The tied names, but for the variable's own sizes, and the matrices whose size is among them."""
    names = set(tied) - size_names([variable])
    return names | {d.name for d in scope.declarations if names & size_names([d])}


def _linked(scope: Scope, names: set[str], joins: Callable[[Expr], Set[str]] = free_names) -> set[str]:
    """These names, and all that a chain of assumptions joins to them."""
    while reached := [one.free for one in scope.givens if joins(one) & names and not one.free <= names]:
        names = names.union(*reached)
    return names


def _loosened(variable: Declaration) -> Declaration:
    """Of all kinds, only a simplex can be a single point."""
    is_simplex = variable.kind.form == "simplex"
    return replace(variable, kind=Kind("vector", variable.kind.sizes, "positive")) if is_simplex else variable


def primed(expr: Expr, moving: Iterable[str]) -> Expr:
    return substitute(expr, {name: Name(name + "'") for name in moving})


def doubled(scope: Scope, moving: set[str]) -> Scope:
    """With a second, primed value of each of these names, that meets the same assumptions."""
    declarations = (
        Declaration(d.name + "'", replace(d.kind, sizes=tuple(primed(size, moving) for size in d.kind.sizes)))
        for d in scope.declarations
        if d.name in moving
    )
    givens = (primed(given, moving) for given in scope.givens if moving & free_names(given))
    return Scope((*scope.declarations, *declarations), (*scope.givens, *givens))


def _has_room(scope: Scope, variable: Declaration, moving: set[str], advisor: Advisor[View]) -> bool:
    """Whether the assumptions allow two values of the variable that differ in every entry."""
    names = {variable.name}
    is_simplex = variable.kind.form == "simplex"
    own = [given for given in scope.givens if variable.name in given.free]
    if not is_simplex and (not own or (not variable.kind.is_whole and all(_is_open(x, names) for x in own))):
        return True
    while names != (
        wider := _linked(scope, names | size_names(d for d in scope.declarations if d.name in names))
    ):
        names = wider
    givens = tuple(given for given in scope.givens if names & free_names(given))
    if not givens and isinstance(variable.kind.sizes[0], Name):
        return True
    if any(scope.kinds[name].is_applied for name in names) or any(map(_is_random, givens)):
        return False  # an example has only numbers
    both = doubled(Scope(tuple(d for d in scope.declarations if d.name in names), givens), moving)
    both = replace(both, givens=(*both.givens, _differs(variable)))
    numbers = Reader(empty_context(advisor), {}, Scope())

    def fits(values: Mapping[str, Expr]) -> bool:
        declarations = tuple(d for d in both.declarations if d.name in values)
        givens = tuple(given for given in both.givens if free_names(given) <= values.keys())
        with suppress(Unproved):
            return bool(instance(numbers, Scope(declarations, givens), values))
        return False

    example = dict(advisor.example(both, fits))
    return all(d.name in example for d in both.declarations) and fits(example)


def _is_open(condition: Expr, names: Set[str]) -> bool:
    """Whether it is a strict inequality between continuous functions, and so holds near wherever it holds."""
    for node in (node for node in walk(condition) if names & node.free):
        is_power = isinstance(node, Apply) and node.op == "^" and rational(node.args[1]) in range(2, 10)
        if isinstance(node, Apply | Bind) and node.op not in _OPEN and not is_power:
            return False
    return isinstance(condition, Apply) and condition.op in ("<", ">", "!=", "invertible")


def _differs(variable: Declaration) -> Expr:
    """The condition ∏ (w - w') ≠ 0, over all entries."""
    kind = variable.kind
    sizes = kind.sizes * 2 if kind.form in ("symmetric", "posdef") else kind.sizes
    indices = ("#i", "#j")[: len(sizes)]
    gap: Expr = Apply("-", (Name(variable.name), Name(variable.name + "'")))
    if sizes:
        gap = Apply("index", (gap, *map(Name, indices)))
    for index, size in zip(indices, sizes, strict=True):
        gap = Bind("Product", index, gap, (_ONE, size))
    return Apply("!=", (gap, _ZERO))
