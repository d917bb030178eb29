"""What a derivation says: declarations, assumptions, abbreviations and chains of lines."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from derivations.notation.tree import (
    Apply,
    Call,
    Expr,
    Name,
    children,
    dot_square,
    free_names,
    substitute,
    with_children,
)


@dataclass(frozen=True)
class Kind:
    """The values that a name may take.

    `form` is scalar, vector, simplex (a vector of positive entries that sum to 1), matrix, symmetric
    or posdef. `sizes` is empty for a scalar, (rows, columns) for a matrix, and one size otherwise.
    `entries` is real, positive, nonnegative, probability, integer, count, size or binary.
    """

    form: str = "scalar"
    sizes: tuple[Expr, ...] = ()
    entries: str = "real"


@dataclass(frozen=True)
class Declaration:
    name: str
    kind: Kind


@dataclass(frozen=True)
class Definition:
    name: str
    parameters: tuple[str, ...]
    body: Expr


@dataclass(frozen=True)
class Scope:
    """Everything declared, assumed and defined above a line."""

    declarations: tuple[Declaration, ...] = ()
    givens: tuple[Expr, ...] = ()
    definitions: tuple[Definition, ...] = ()

    @cached_property
    def kinds(self) -> Mapping[str, Kind]:
        return {declaration.name: declaration.kind for declaration in self.declarations}

    @cached_property
    def abbreviations(self) -> Mapping[str, Definition]:
        return {definition.name: definition for definition in self.definitions}

    @cached_property
    def _expanded(self) -> dict[Expr, Expr]:
        return {}

    def abbreviates(self, expr: Expr) -> bool:
        return expr.folded or not self.abbreviations.keys().isdisjoint(expr.free)

    def unfold(self, expr: Expr) -> Expr:
        """Write out every abbreviation, and every norm, which `check_shapes` allows only of a column."""
        return _without_norms(self.expand(expr))

    def expand(self, expr: Expr) -> Expr:
        """Write out every abbreviation.

        A binder around an abbreviation binds the names in its text. A binder in that text does not bind
        the names in an argument; `readings` has the reading in which it does.
        """
        if not self.abbreviates(expr):
            return expr
        if expr not in self._expanded:
            parts = tuple(map(self.expand, children(expr)))
            if isinstance(expr, Name | Call) and expr.name in self.abbreviations:
                definition = self.abbreviations[expr.name]
                arguments = dict(zip(definition.parameters, parts, strict=True))
                self._expanded[expr] = substitute(self.expand(definition.body), arguments)
            else:
                self._expanded[expr] = with_children(expr, parts)
        return self._expanded[expr]

    def __reduce__(self) -> tuple[object, ...]:
        return Scope, (self.declarations, self.givens, self.definitions)  # without what is cached


def _without_norms(expr: Expr) -> Expr:
    if not expr.folded:
        return expr
    parts = tuple(map(_without_norms, children(expr)))
    if isinstance(expr, Apply) and expr.op == "squared_norm":
        return dot_square(parts[0])
    return with_children(expr, parts)


def written_out(expr: Expr, scope: Scope, keep: Collection[str] = ()) -> Expr:
    """The expression without abbreviations, other than those named in `keep`."""
    others = tuple(one for one in scope.definitions if one.name not in keep)
    return replace(scope, definitions=others).unfold(expr)


@dataclass(frozen=True)
class Claim:
    """For all values that the scope allows, both sides are defined, real and so related.

    `relation` is `=`, `<`, `<=`, `>`, `>=`, or `propto`, whose variable is `variable`.
    """

    scope: Scope
    left: Expr
    relation: str
    right: Expr
    variable: str = ""

    def tied(self) -> frozenset[str]:
        """The variable of a `propto`, with the names that assumed equations make move with it.

        The factor of proportionality must be free of them all. Other relations tie nothing.
        """
        if self.relation != "propto":
            return frozenset()
        groups = [
            free_names(self.scope.unfold(equation))
            for given in self.scope.givens
            for equation in _equations(given)
        ]
        tied = frozenset({self.variable})
        while reached := [group for group in groups if group & tied and not group <= tied]:
            tied = tied.union(*reached)
        return tied


def _equations(condition: Expr) -> list[Expr]:
    match condition:
        case Apply("="):
            return [condition]
        case Apply("and" | "or", parts):
            return [equation for part in parts for equation in _equations(part)]
    return []


@dataclass(frozen=True)
class Citation:
    """A hint: use the lemma `name`, with these values for its names; the others keep their own."""

    name: str
    values: tuple[tuple[str, Expr], ...] = ()


@dataclass(frozen=True)
class Line:
    """One step of a chain. `number` is its line in a file, or its step number in a result."""

    number: int
    relation: str
    expression: Expr
    variable: str = ""
    by: tuple[Citation, ...] = ()
    why: str = ""
    routine: bool = False
    # How something in it, or in a statement that it uses, was read, where that may be a surprise.
    notes: tuple[str, ...] = field(default=(), compare=False)


@dataclass(frozen=True)
class Chain:
    """An expression and the lines that follow from it.

    `scope` includes `suppositions`, the givens that hold for this chain alone.
    """

    scope: Scope
    number: int
    start: Expr
    lines: tuple[Line, ...]
    name: str = ""
    suppositions: tuple[Expr, ...] = ()

    def claims(self) -> list[Claim]:
        """What each line claims about the line before it."""
        before = [self.start, *(line.expression for line in self.lines)]
        return [
            Claim(self.scope, left, line.relation, line.expression, line.variable)
            for left, line in zip(before, self.lines, strict=False)
        ]
