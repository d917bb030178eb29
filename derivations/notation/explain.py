"""A claim as it was understood, in words and plain notation."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby

from derivations.notation.chance import (
    OVER_ALL_VALUES,
    is_law,
    is_valued,
    owner,
    parts_of,
    without_bar,
)
from derivations.notation.document import Claim, Scope
from derivations.notation.errors import ShapeMismatch, Unsupported
from derivations.notation.families import family_of
from derivations.notation.meaning import unfolded
from derivations.notation.meaning.averages import throughout, with_means
from derivations.notation.meaning.distributions import is_discrete
from derivations.notation.meaning.laws import Law
from derivations.notation.operators import FUNCTIONS
from derivations.notation.properties import PROPERTIES
from derivations.notation.readings import other_reading
from derivations.notation.shapes import SCALAR, Shapes
from derivations.notation.text import declaration_text, kind_text, relation_text, text
from derivations.notation.tree import (
    INFINITE,
    LIMITS,
    Apply,
    Bind,
    Expr,
    Name,
    Number,
    Random,
    children,
    free_names,
    walk,
)

_SIDES = {"Limit": "from both sides", "LimitAbove": "from above", "LimitBelow": "from below"}
_OPTIMA = ("argmax", "argmin")
_ONE_OPTIMUM = "the set has just one member, which is the other side"
_IMPLICATIONS = {
    "=>": "wherever the first holds, so does the second",
    "<=>": "each holds just where the other does",
}
_UP_TO = {"propto": "by a factor that is never zero, and", "const": "up to an added term that"}


def understood(claim: Claim) -> list[str]:
    """For which values the claim is made, its sides written out, and what else it says, a line for each."""
    scope = claim.scope
    sides = [scope.expand(claim.left), scope.expand(claim.right)]
    givens = [scope.expand(given) for given in scope.givens]
    names = _names(claim, [*sides, *givens])
    nodes = [node for side in sides for node in walk(side)]
    relation = "=" if claim.relation == "const" else relation_text(claim.relation, claim.variable)
    lines = [
        *_kinds(scope, [name for name in names if name not in scope.randoms and not scope.kinds[name].of]),
        *_model(scope, names),
        *_kinds(scope, [name for name in names if scope.kinds[name].of]),
        *(line for given in givens for line in _assumption(given)),
        f"  {text(sides[0])}",
        f"  {relation} {text(sides[1])}",
        *_roles(claim),
        *dict.fromkeys(_operators(nodes, scope)),
        *_densities(nodes, scope),
        *_relation(claim, names),
    ]
    if needs := list(dict.fromkeys(_domains(nodes))):
        lines.append(f"and both sides are defined, so wherever it is used: {'; '.join(needs)}")
    if other := other_reading(claim):
        lines += ["that is the first of two readings:", *other.message.split("\n")]
    return lines


def _names(claim: Claim, parts: Sequence[Expr]) -> list[str]:
    """The declared names that the claim depends on, in order."""
    scope = claim.scope
    used = {claim.variable}.union(*map(_mentioned, parts))
    for one in reversed(scope.declarations):  # each is stated with names above it alone
        if one.name in used:
            stated = [*one.kind.sizes, *filter(None, [one.law])]
            used = used.union({one.kind.of}, *(_mentioned(scope.expand(part)) for part in stated))
    return [name for name in scope.kinds if name in used]


def _mentioned(expr: Expr) -> frozenset[str]:
    return expr.free | {node.name for node in walk(expr) if isinstance(node, Random)}


def _kinds(scope: Scope, names: Sequence[str]) -> Iterator[str]:
    for kind, group in groupby(names, key=scope.kinds.__getitem__):
        yield f"for all {', '.join(group)}: {kind_text(kind)}"


def _model(scope: Scope, names: Sequence[str]) -> Iterator[str]:
    """How the random names are distributed."""
    randoms = [scope.randoms[name] for name in names if name in scope.randoms]
    for kind, group in groupby((one for one in randoms if not one.law), key=lambda one: one.kind):
        listed = ", ".join(one.name for one in group)
        yield f"for any distribution of {listed}: random {kind_text(kind)}"
    drawn = [(one, scope.expand(one.law)) for one in randoms if one.law]
    if len(randoms) - len(drawn) > 1:
        yield "  jointly, with no independence but what is assumed"
    for declaration, law in drawn:
        yield f"with {declaration_text(replace(declaration, law=law))}"
        yield from (f"  {words}" for words in _parametrisation(law, scope))
        parents = [name for name in scope.randoms if name in law.free]
        others = [one.name for one in randoms[: randoms.index(declaration)] if one.name not in parents]
        apart = ["its entries are independent"] * isinstance(law, Bind)
        apart += [f"it is independent of {', '.join(others)}"] * bool(others)
        if apart:
            yield f"  {' and '.join(apart)}" + (f", given {', '.join(parents)}" if parents else "")


def _parametrisation(law: Expr, scope: Scope) -> list[str]:
    """What each parameter is, where a family is parametrised in more ways than one."""
    shapes = Shapes.of(scope)
    if isinstance(law, Bind):
        shapes, law = shapes.binding(law.variable, SCALAR, whole=True), law.body
    family = family_of(law)
    with suppress(ShapeMismatch, Unsupported):
        family = Law.of(scope.unfold(law), shapes).family
    if not family.note:
        return []
    named = zip(family.parameters, children(law), strict=True)
    values = ", ".join(f"{name.replace('_', ' ')} = {text(value)}" for name, value in named)
    return [f"{values}; {family.note}"]


def _assumption(given: Expr) -> Iterator[str]:
    yield f"assuming {text(given)}"
    match given:
        case Apply("independent", (*groups, bar)):
            together = "together, and not only in pairs" if len(groups) > 2 else "of each other"
            yield f"  these are independent {together}{_whatever(bar)}"
        case Apply(op, (Name(function),)) if op in PROPERTIES:
            yield f"  everywhere, {function} {PROPERTIES[op].meaning}"
        case Apply("iid", (whole, bar)):
            yield f"  the entries of {text(whole)} are independent and have one distribution{_whatever(bar)}"


def _whatever(bar: Expr) -> str:
    given = ", ".join(text(parts_of(item)[0] if is_valued(item) else item) for item in parts_of(bar))
    return given and f", given {given}"


def _roles(claim: Claim) -> Iterator[str]:
    """Which random names are averaged, and which stand for values. One name may do both."""
    if claim.relation == "~" and not is_law(claim.left):  # a law is of the variables, as a mean is
        claim = replace(claim, left=Apply("E", without_bar(claim.left)))
    if claim.relation == "⊥":
        right, bar = without_bar(claim.right)
        claim = replace(claim, left=Apply("E", (claim.left, bar)), right=Apply("E", (right, bar)))
    try:
        read = with_means(unfolded(claim))
    except Unsupported:
        return
    nodes, randoms = [*walk(read.left), *walk(read.right)], claim.scope.randoms
    averaged = {owner(node.args[0]) for node in nodes if isinstance(node, Apply) and node.op == "outcome"}
    varied = {text(node.args[1]) for node in nodes if isinstance(node, Apply) and node.op in _OPTIMA}
    roles = {
        "averaged over": averaged,
        "at every value of": (read.left.free | read.right.free) - varied,
        "in the assumptions, at every value of": frozenset().union(*map(throughout, read.scope.givens)),
    }
    for role, names in roles.items():
        if listed := [name for name in randoms if name in names]:
            yield f"{role} {', '.join(listed)}"


def _operators(nodes: Sequence[Expr], scope: Scope) -> Iterator[str]:
    """What the operators mean that can be taken in more ways than one."""
    for node in nodes:
        match node:
            case Bind(op, variable, _, (point,)) if op in LIMITS and point not in INFINITE:
                yield f"where {variable} tends to {text(point)} {_SIDES[op]}"
            case Bind(op, variable) if op in OVER_ALL_VALUES:
                yield f"where the {op.removesuffix('Over').lower()} is over all values of {variable}"
            case Apply("pdf", (_, law)):
                yield from (f"where {text(law)} has {words}" for words in _parametrisation(law, scope))
            case Apply("given", (_, bar)):
                yield f"where the law is the conditional one{_whatever(bar)}"
            case Apply("quantile" | "median", (of, *level)):
                reached = f"{text(level[0])}, which must lie strictly between 0 and 1" if level else "1/2"
                least = "the least value at which the distribution function reaches"
                yield f"where {text(node)} is {least} {reached}"
                if is_law(of):
                    yield from (f"where {text(of)} has {words}" for words in _parametrisation(of, scope))
            case Apply("density_at", (Apply("law_of", (body, _)), _)):
                with suppress(Unsupported):
                    slope = "the slope of the distribution function, which must have one there"
                    yield f"where {text(node)} is {'a probability' if is_discrete(body, scope) else slope}"
            case Apply("E_q", (_, Name(q))):
                yield f"where E_{q} averages over {scope.kinds[q].of} alone, with the density {q}"
            case Apply("KL", (first, second)):
                yield f"where KL is the mean of log({text(first)} / {text(second)}) under {text(first)}"
            case Apply("argmax" | "argmin" as op, (_, Name(variable))):
                best = "greatest" if op == "argmax" else "least"
                yield f"where {op} is the set of all allowed {variable} at which its expression is {best}"


def _densities(nodes: Sequence[Expr], scope: Scope) -> Iterator[str]:
    found: dict[bool, list[str]] = {True: [], False: []}
    for node in dict.fromkeys(nodes):
        if isinstance(node, Apply) and node.op == "p":
            whole = all(scope.kinds[owner(parts_of(item)[0])].is_whole for item in node.args[:-1])
            found[whole].append(text(node))
    for whole, words in ((True, "probabilities"), (False, "densities, which may exceed 1")):
        if found[whole]:
            yield f"as {words}: {', '.join(found[whole])}"


def _relation(claim: Claim, names: Sequence[str]) -> Iterator[str]:
    optima = [
        isinstance(side, Apply) and side.op in _OPTIMA
        for side in map(claim.scope.expand, (claim.left, claim.right))
    ]
    if any(optima):
        yield "the two sets have the same members, perhaps none" if all(optima) else _ONE_OPTIMUM
    if claim.relation == "~":
        law = claim.scope.expand(claim.right)
        yield "the two laws are the same" if is_law(claim.left) else "the first has exactly this distribution"
        yield from (f"  {words}" for words in _parametrisation(law, claim.scope))
    if claim.relation == "⊥":
        yield "the two are independent, which is more than being uncorrelated"
    if claim.relation == "!=":
        yield "the two differ at all allowed values, and not only at some"
    if claim.relation in _IMPLICATIONS:
        yield f"{_IMPLICATIONS[claim.relation]}; neither is itself claimed"
    if claim.relation not in _UP_TO:
        return
    tied = claim.tied()
    yield f"{_UP_TO[claim.relation]} stays the same as {claim.variable} varies"
    if moving := [name for name in names if name in tied and name != claim.variable]:
        yield f"tied to {claim.variable} by an assumed equation, and so not held fixed: {', '.join(moving)}"
    if fixed := [name for name in names if name not in tied]:
        yield f"held fixed: {', '.join(fixed)}"


def _domains(nodes: Sequence[Expr]) -> Iterator[str]:
    """What each function and each quotient asks of its arguments, wherever it is evaluated."""
    for node in nodes:
        match node:
            case Apply("/", (_, bottom)) if not isinstance(bottom, Number):
                yield f"{text(bottom)} != 0"
            case Apply(op, args) if op in FUNCTIONS and FUNCTIONS[op].domain and free_names(node):
                function = FUNCTIONS[op]
                yield function.domain.format_map(dict(zip(function.parameters, map(text, args), strict=True)))
