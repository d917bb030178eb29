"""The values of names at one place in an expression, and what has been computed from them."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from derivations.refute.graph import Node
from derivations.refute.matrix import Value, as_scalar, entries
from derivations.refute.scalar import Scalar, level_of
from derivations.refute.work import Unknown, Work

End: TypeAlias = "Scalar | float"  # the end of a range, where a float is an infinity
LOWEST_LEVEL = 1  # kept for a series whose terms are differentiated


@dataclass(slots=True)
class Frame:
    """`rule` computes one node. Its result is remembered in the outermost frame that determines it."""

    rule: Callable[[Node, Frame], Value]
    values: Mapping[str, Value]
    work: Work
    parent: Frame | None = None
    variable: str = ""
    known: dict[Node, Value] = field(default_factory=dict)

    def value(self, node: Node) -> Value:
        """Raises `Undefined` where the expression has no value, and `Unknown` where none was found."""
        if node.op == "name":
            try:
                return self.values[node.name]
            except KeyError:
                raise Unknown(f"{node.name} has no value") from None
        if node.op == "number":
            return node.number
        frame = self
        while frame.parent is not None and frame.variable not in node.free:
            frame = frame.parent
        found = frame.known.get(node)
        if found is None:
            found = frame.known[node] = self.rule(node, frame)
        return found

    def bind(self, variable: str, value: Value) -> Frame:
        return Frame(self.rule, {**self.values, variable: value}, self.work, self, variable)

    def body(self, binder: Node) -> Callable[[Value], Value]:
        return lambda value: self.bind(binder.name, value).value(binder.parts[0])

    def end(self, node: Node) -> End:
        if node.op == "oo":
            return math.inf
        return -self.end(node.parts[0]) if node.op == "neg" else as_scalar(self.value(node))

    def inputs(self, node: Node) -> list[Scalar]:
        return [x for name in node.free for x in entries(self.values.get(name, 0))]

    def level(self, node: Node) -> int:
        """A level above that of every variable on which the node depends."""
        return 1 + max(LOWEST_LEVEL, level_of(*self.inputs(node)))
