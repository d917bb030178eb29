"""Conditions under which a claim is most likely to fail: poles, corners, branches and ties."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from derivations.notation.document import Kind
from derivations.notation.tree import COMPARISONS
from derivations.refute.graph import ANALYSIS, Node, node

_COSTLY = ANALYSIS | {"Expect", "ExpectWithinKind", "diff"}
_ZERO, _ONE = node("number", number=0), node("number", number=1)


def aims(left: Node, relation: str, right: Node, kinds: Mapping[str, Kind]) -> list[Node]:
    found: dict[object, Node] = {}
    signs = _Signs(kinds)
    pairs = [pair for part in node("=", left, right).walk() for pair in _delicate(part, signs)][3:]
    if relation in ("<", "<=", ">", ">="):
        pairs = [(left, "=", right), (left, ">" if "<" in relation else "<", right), *pairs]
    for a, op, b in pairs:
        aim = node(op, a, b)
        if aim.free and aim.free <= kinds.keys() and not aim.ops & _COSTLY:
            found.setdefault((a, op, b), aim)
    return list(found.values())


def _delicate(part: Node, signs: _Signs) -> Iterator[tuple[Node, str, Node]]:
    op, parts = part.op, part.parts
    if op in COMPARISONS or op in ("max", "min"):
        yield from ((parts[0], relation, parts[1]) for relation in "=<>")
    elif op in ("abs", "sign"):
        yield from ((parts[0], relation, _ZERO) for relation in "=<>" if not signs.positive(parts[0]))
    elif op == "/" and not signs.positive(parts[1]):
        yield parts[1], "=", _ZERO
    elif op == "inv" and not signs.positive(parts[0]):
        yield node("det", parts[0]), "=", _ZERO
    elif op in ("log", "sqrt", "Gamma", "digamma", "Beta") or (op == "^" and not parts[1].is_whole()):
        for argument in parts if op == "Beta" else parts[:1]:
            if not signs.positive(argument):
                yield from ((argument, relation, _ZERO) for relation in "=<")
    elif op in ("Sum", "Product") and not (parts[1].number == 1 and signs.positive(parts[2])):
        yield parts[1], ">", node("+", parts[2], _ONE)


class _Signs:
    """A quick guess at what is positive, or positive definite. A wrong guess only wastes or skips an aim."""

    def __init__(self, kinds: Mapping[str, Kind]) -> None:
        self._kinds = kinds
        self._known: dict[Node, bool] = {}

    def positive(self, part: Node) -> bool:
        if part not in self._known:
            self._known[part] = self._guess(part)
        return self._known[part]

    def _guess(self, part: Node) -> bool:
        if part.op == "name":
            kind = self._kinds.get(part.name, Kind())
            if kind.form in ("matrix", "symmetric"):
                return False
            return kind.form in ("posdef", "simplex") or kind.entries in ("positive", "probability", "size")
        if part.op == "+":
            return any(map(self.positive, part.parts)) and all(map(self._nonnegative, part.parts))
        if part.op == "-":
            a, b = part.parts
            return (
                a.number == 1 and b.op == "name" and self._kinds.get(b.name, Kind()).entries == "probability"
            )
        if part.op in ("*", "/", "Beta"):
            return all(map(self.positive, part.parts))
        if part.op in ("^", "sqrt", "Gamma", "inv", "det", "index", "Sum", "Product", "diag"):
            return self.positive(part.parts[0])
        return part.op in ("exp", "pi", "I", "factorial") or (part.op == "number" and part.number != 0)

    def _nonnegative(self, part: Node) -> bool:
        if part.op == "name" and self._kinds.get(part.name, Kind()).entries in (
            "count",
            "nonnegative",
            "binary",
        ):
            return True
        if part.op == "*" and any(a.op == "T" and a.parts[0] is b for a, b in (part.parts, part.parts[::-1])):
            return True
        if part.op in ("+", "*", "/"):
            return all(map(self._nonnegative, part.parts))
        if part.op in ("index", "Sum"):
            return self._nonnegative(part.parts[0])
        return self.positive(part) or part.op == "abs" or (part.op == "^" and part.parts[1].number == 2)
