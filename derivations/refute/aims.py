"""Conditions under which a claim is most likely to fail: poles, corners, branches and ties."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from derivations.notation.document import Kind
from derivations.notation.tree import COMPARISONS
from derivations.refute.graph import ANALYSIS, Node, node
from derivations.refute.signs import Signs

_COSTLY = ANALYSIS | {"Expect", "ExpectWithinKind", "diff"}
_ZERO, _ONE = node("number", number=0), node("number", number=1)


def aims(left: Node, relation: str, right: Node, kinds: Mapping[str, Kind], givens: list[Node]) -> list[Node]:
    found: dict[object, Node] = {}
    signs = Signs(kinds, givens)
    pairs = [pair for part in node("=", left, right).walk() for pair in _delicate(part, signs)][3:]
    if (left.ops | right.ops) & ANALYSIS:
        pairs += [pair for part in node("=", left, right).walk() for pair in _divergent(part, signs)]
    if relation in ("<", "<=", ">", ">="):
        pairs = [(left, "=", right), (left, ">" if "<" in relation else "<", right), *pairs]
    for a, op, b in pairs:
        aim = node(op, a, b)
        if aim.free and aim.free <= kinds.keys() and not aim.ops & _COSTLY:
            found.setdefault((a, op, b), aim)
    return list(found.values())


def _delicate(part: Node, signs: Signs) -> Iterator[tuple[Node, str, Node]]:
    op, parts = part.op, part.parts
    if op in COMPARISONS or op in ("max", "min"):
        yield from ((parts[0], relation, parts[1]) for relation in "=<>")
    elif op in ("abs", "sign"):
        yield from ((parts[0], relation, _ZERO) for relation in "=<>" if not signs.positive(parts[0]))
    elif op == "/" and not signs.nonzero(parts[1]):
        yield parts[1], "=", _ZERO
    elif op == "inv" and not signs.nonzero(parts[0]):
        yield node("det", parts[0]), "=", _ZERO
    elif op in ("log", "sqrt", "Gamma", "digamma", "Beta") or (op == "^" and not parts[1].is_whole()):
        for argument in parts if op == "Beta" else parts[:1]:
            if not signs.nonnegative(argument):
                yield argument, "<", _ZERO
            if not signs.nonzero(argument):
                yield argument, "=", _ZERO
    elif op in ("Sum", "Product") and not (parts[1].is_number(1) and signs.positive(parts[2])):
        yield parts[1], ">", node("+", parts[2], _ONE)


def _divergent(part: Node, signs: Signs) -> Iterator[tuple[Node, str, Node]]:
    """An exponent of -1 or less, at which a power has no integral."""
    if part.op == "^" and not signs.nonnegative(exponent := part.parts[1]):
        is_less_one = exponent.op == "-" and exponent.parts[1].is_number(1)
        shape = exponent.parts[0] if is_less_one else node("+", exponent, _ONE)
        if not signs.positive(shape) and exponent.op != "neg":
            yield shape, "<=", _ZERO
