"""Expressions with abbreviations written out and equal parts shared."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from derivations.notation.document import Scope
from derivations.notation.tree import LIMITS, Apply, Bind, Expr, Name, Number, children
from derivations.refute.matrix import Value
from derivations.refute.scalar import tamed

INTEGRALS = frozenset({"Integral", "IntegralSpace", "IntegralSimplex"})


@dataclass(frozen=True, eq=False)
class Node:
    """`label` is a number's value, a name, or a binder's variable. A binder's body is its first part."""

    op: str
    parts: tuple[Node, ...] = ()
    label: Value = None
    free: frozenset[str] = frozenset()
    ops: frozenset[str] = frozenset()

    def walk(self) -> Iterator[Node]:
        """Each distinct node once."""
        seen, pending = {self}, [self]
        while pending:
            yield (current := pending.pop())
            fresh = [part for part in dict.fromkeys(current.parts) if part not in seen]
            seen.update(fresh)
            pending.extend(fresh)

    @property
    def binds(self) -> bool:
        return bool(self.parts) and self.label is not None


def node(op: str, *parts: Node, label: Value = None) -> Node:
    free = [part.free for part in parts]
    if op == "name":
        free = [frozenset({label})]
    elif parts and label is not None:
        free[0] -= {label}
    return Node(op, parts, label, frozenset().union(*free), frozenset({op}).union(*(p.ops for p in parts)))


def number(value: Value) -> Node:
    return node("number", label=value)


class Graph:
    """Turns the expressions of one scope into nodes."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self._nodes: dict[object, Node] = {}

    def add(self, expr: Expr) -> Node:
        return self._shared(self.scope.unfold(expr), {})

    def _shared(self, expr: Expr, done: dict[int, Node]) -> Node:
        if id(expr) in done:
            return done[id(expr)]
        parts = tuple(self._shared(child, done) for child in children(expr))
        label: Value = None
        match expr:
            case Number(value):
                op, label = "number", tamed(value)
            case Name(name):
                op, label = "name", name
            case Bind(op, variable):
                label = variable
                if op in LIMITS:  # one operator, whose last part names the sides
                    op, parts = "Limit", (*parts, node(op))
            case _:
                assert isinstance(expr, Apply)
                op = expr.op
        key = (op, label, parts)
        if key not in self._nodes:
            self._nodes[key] = node(op, *parts, label=label)
        done[id(expr)] = self._nodes[key]
        return done[id(expr)]
