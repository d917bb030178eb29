"""What stands above an answer: its new names, its side chains, and the conditions that it needs."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, count
from typing import TypeVar

from derivations.check.relevance import mentioned, narrowed
from derivations.check.tasks import attempt
from derivations.derive.algebra import Algebra
from derivations.derive.errors import DoesNotExist, NotFound
from derivations.derive.find import constants
from derivations.derive.solution import Aside, Condition, Known, Named, Notebook
from derivations.derive.steps.trees import moving, op
from derivations.derive.tidy import Tidier
from derivations.notation.document import (
    Citation,
    Claim,
    Declaration,
    Definition,
    Kind,
    Line,
    Scope,
    written_out,
)
from derivations.notation.text import text
from derivations.notation.tree import (
    ZERO,
    Apply,
    Bind,
    Call,
    Expr,
    Name,
    children,
    has_op,
    operations,
    rational,
    substitute,
)

Found = TypeVar("Found")


class Working:
    """`known` has the closed form of each density that a side chain has found."""

    def __init__(self, scope: Scope, notebook: Notebook) -> None:
        self._outer = replace(scope, definitions=(*scope.definitions, *notebook.definitions))
        self._users = scope.abbreviations.keys()
        self._bound: tuple[Declaration, ...] = ()
        self._taken, self.is_patient = notebook.taken, notebook.is_patient
        self.known = notebook.known
        self.parts: tuple[Named | Aside, ...] = ()
        self.conditions: tuple[Condition, ...] = ()

    @property
    def scope(self) -> Scope:
        bound = {one.name: one for one in self._bound}
        declared = (one for one in self._outer.declarations if one.name not in bound or one.random)
        local = (one for one in bound.values() if one.name not in self._outer.randoms)
        return replace(self._outer, declarations=(*declared, *local)) if bound else self._outer

    @contextmanager
    def binding(self, name: str, kind: Kind) -> Iterator[None]:
        """Inside a sum or an integral over this name."""
        before, self._bound = self._bound, (*self._bound, Declaration(name, kind))
        try:
            yield
        finally:
            self._bound = before

    def first_of(self, routes: Iterable[Callable[[], Found]]) -> Found:
        """By the first route that leads somewhere. If none does, what the first wrote is kept."""
        start, failures = self._state(), []
        for route in routes:
            try:
                return route()
            except NotFound as failure:
                failures.append((failure, self._state()))
                vars(self).update(start)
        vars(self).update(failures[0][1])
        raise failures[0][0]

    def algebra(self, *variables: str) -> Algebra:
        return Algebra(self.scope, variables, brackets=True)

    def tidier(self, *variables: str) -> Tidier:
        """It knows the user's names and the summaries. A parameter's name would hide what cancels."""
        names = [name for name in constants(self.scope, variables) if name not in self._parameters()]
        return Tidier(self.algebra(*variables), names)

    def without_parameters(self, tree: Expr) -> Expr:
        return written_out(tree, self.scope, self.scope.abbreviations.keys() - self._parameters())

    def _parameters(self) -> set[str]:
        """The names that were defined here, other than those for a sum or a mean over the data."""
        ours = [one for one in self._outer.definitions if one.name not in self._users]
        plain = (one for one in ours if not one.parameters)
        summaries = {
            one.name for one in plain if any(has_op(part, "Sum") for part in (one.body, *children(one.body)))
        }
        return {one.name for one in ours} - summaries

    def opened(self, tree: Expr, *variables: str) -> Expr:
        """Without the abbreviations that hide one of the variables, or that have parameters."""
        return written_out(tree, self.scope, constants(self.scope, variables))

    def plain(self, tree: Expr) -> Expr:
        """Without its zeros and ones, and with nothing multiplied out."""
        algebra = self.algebra()
        written = algebra.write(algebra.read(self.opened(tree)))
        if written != ZERO or (shape := algebra.shape(tree)).is_scalar:
            return written
        return op("zeros", shape.rows) if shape.is_vector else op("zero_matrix", shape.rows, shape.columns)

    def fresh(self, *names: str, besides: Collection[str] = ()) -> str:
        """The first of these names that is not in use, or else the first with a number."""
        scope = self.scope
        taken = {one.replace("_", "") for one in (*self._taken, *scope.kinds, *scope.abbreviations, *besides)}
        numbered = (f"{names[0].partition('_')[0].rstrip('0123456789')}{k}" for k in count(2))
        return next(one for one in chain(names, numbered) if one.replace("_", "") not in taken)

    def index(self, *around: Expr) -> str:
        """A name for an index, which none of these trees has."""
        inner = {
            node.variable for node in operations(around, "Sum", "Product", "Vector") if isinstance(node, Bind)
        }
        taken = inner.union(self.scope.kinds, self.scope.abbreviations, *(one.free for one in around))
        return next(name for name in chain("kjilr", (f"k{k}" for k in count(1))) if name not in taken)

    def is_local(self, tree: Expr) -> bool:
        """Whether it has a name that means nothing outside the sum or integral at hand."""
        return not tree.free <= {*self._outer.kinds, *self._outer.abbreviations}

    def define(self, names: Sequence[str], body: Expr, meaning: str, index: str = "") -> Expr:
        """A name for the body, perhaps as a function of an index: one that it has, or else a new one."""
        parameters = (index,) if index in body.free else ()
        if self.is_local(substitute(body, dict.fromkeys(parameters, ZERO))):
            return body
        same = (one for one in self._outer.definitions if (one.parameters, one.body) == (parameters, body))
        if not (definition := next(same, None)):
            definition = Definition(self.fresh(*names), parameters, body)
            self._outer = replace(self._outer, definitions=(*self._outer.definitions, definition))
            self.parts += (Named(definition, meaning),)
        return Call(definition.name, (Name(index),)) if parameters else Name(definition.name)

    def aside(self, start: Expr, steps: Iterable[Line], lemma: str = "") -> None:
        lines = moving(start, steps)
        if lines and not any(map(self.is_local, [start, *(line.expression for line in lines)])):
            self.parts += (Aside(start, tuple(lines), self.conditions, lemma),)

    def learn(self, density: Expr, closed: Expr) -> str:
        """Remember a closed form, and give a name for its chain: mu-given-x for p(mu | x)."""
        words = "-".join(re.findall(r"\w+", text(density).removeprefix("p").replace("|", "given")))
        stem = words if "given" in words else f"density-of-{words}"
        names = chain([stem], (f"{stem}-{k}" for k in count(2)))
        lemma = next(
            one for one in names if one not in {*self._taken, *(one.lemma for one in self.known.values())}
        )
        self.known = {**self.known, density: Known(closed, lemma)}
        return lemma

    def citing(self, *densities: Expr) -> tuple[Citation, ...]:
        return tuple(Citation(self.known[one].lemma) for one in densities if one in self.known)

    def holds(self, condition: Apply) -> bool:
        """Whether the kernel proves a comparison, or that a matrix is invertible."""
        if condition.op == "invertible":
            condition = op("=", *[op("inv", *condition.args)] * 2)
        left, right = condition.args
        scope = narrowed(self.scope, mentioned([left, right]))
        return attempt(Claim(scope, left, condition.op, right), (), ()).theorem is not None

    def require(self, condition: Apply, why: str) -> None:
        """Suppose it from here on, unless it follows from what is assumed."""
        if self.holds(condition) or self.is_local(condition):
            return
        if all(rational(self.scope.unfold(side)) is not None for side in condition.args):
            raise DoesNotExist(f"it would need {text(condition)}, which is false: {why}")
        self.suppose(condition, why)

    def suppose(self, condition: Expr, why: str) -> None:
        if condition not in self._outer.givens:
            self._outer = replace(self._outer, givens=(*self._outer.givens, condition))
            self.conditions += (Condition(condition, why),)

    def _state(self) -> dict[str, object]:
        return dict(vars(self))
