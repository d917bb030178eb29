"""A quick guess at signs, which spares the search for a zero that cannot exist. It decides nothing."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from derivations.notation.document import Kind
from derivations.refute.graph import Node

_KEEP_SIGN = ("^", "sqrt", "Gamma", "inv", "det", "index", "Sum", "Product", "diag")


class Signs:
    """A matrix counts as positive if it is positive definite, and a vector if its entries are."""

    def __init__(self, kinds: Mapping[str, Kind], givens: Iterable[Node]) -> None:
        self._kinds = kinds
        self._positive: dict[Node, bool] = {}
        self._ordered: set[tuple[Node, Node]] = set()  # (smaller, larger)
        self._nonzero: set[Node] = set()
        for given in givens:
            if given.op in ("<", "<=", ">", ">="):
                low, high = given.parts if "<" in given.op else given.parts[::-1]
                self._ordered.add((low, high))
                if low.op == "number" and (low.number or "=" not in given.op):
                    self._positive[high] = True
            elif given.op == "invertible" or (given.op == "!=" and given.parts[1].is_number(0)):
                self._nonzero.add(given.parts[0])

    def nonzero(self, part: Node) -> bool:
        if part in self._nonzero or self.positive(part):
            return True
        if part.op in ("*", "/"):
            return all(map(self.nonzero, part.parts))
        return part.op in ("^", "neg", "inv", "det", "sqrt") and self.nonzero(part.parts[0])

    def positive(self, part: Node) -> bool:
        if part not in self._positive:
            self._positive[part] = self._guess(part)
        return self._positive[part]

    def _guess(self, part: Node) -> bool:
        if part in self._nonzero:
            return self._is_square(part)
        if part.op == "name":
            kind = self._kinds.get(part.name, Kind())
            if kind.form in ("matrix", "symmetric"):
                return False
            return kind.form in ("posdef", "simplex") or kind.entries in ("positive", "probability", "size")
        if part.op in ("+", "-"):
            if part.parts[0].is_number(1) and self._entries(part.parts[1]) == "probability":
                return True
            rest = self._terms_left(part)
            return rest is not None and any(map(self.positive, rest)) and all(map(self.nonnegative, rest))
        if part.op in ("*", "/", "Beta"):
            return all(map(self.positive, part.parts))
        if part.op in _KEEP_SIGN:
            return self.positive(part.parts[0])
        return part.op in ("exp", "pi", "I", "ones", "factorial") or bool(part.number)

    def nonnegative(self, part: Node) -> bool:
        if self.positive(part) or self._entries(part) in ("count", "nonnegative", "binary"):
            return True
        if part.op in ("+", "-"):
            rest = self._terms_left(part)
            return rest is not None and all(map(self.nonnegative, rest))
        if part.op in ("*", "/"):
            return self._is_square(part) or all(map(self.nonnegative, part.parts))
        if part.op in ("index", "Sum", "Product"):
            return self.nonnegative(part.parts[0])
        return part.op in ("abs", "sqrt") or (part.op == "^" and part.parts[1].is_number(2))

    def _entries(self, part: Node) -> str:
        return self._kinds.get(part.name, Kind()).entries if part.op == "name" else "real"

    def _is_square(self, part: Node) -> bool:
        """Whether it is `A.T * A`, but for positive factors."""
        factors = (
            [factor for factor in _factors(part) if not self.positive(factor)] if part.op == "*" else [part]
        )
        return all(
            (a.op == "T" and a.parts[0] is b) or (b.op == "T" and b.parts[0] is a)
            for a, b in zip(factors, reversed(factors), strict=True)
        )

    def _terms_left(self, part: Node) -> list[Node] | None:
        """The terms of a sum, without each that is subtracted and a larger one to make up for it."""
        added, subtracted = _terms(part)
        for low in subtracted:
            high = next((term for term in added if (low, term) in self._ordered), None)
            if high is None:
                return None
            added.remove(high)
        return added


def _factors(part: Node) -> list[Node]:
    return [factor for side in part.parts for factor in _factors(side)] if part.op == "*" else [part]


def _terms(part: Node) -> tuple[list[Node], list[Node]]:
    """What a sum adds, and what it subtracts."""
    if part.op not in ("+", "-"):
        return [part], []
    (added, subtracted), (same, opposite) = map(_terms, part.parts)
    return (added + same, subtracted + opposite) if part.op == "+" else (added + opposite, subtracted + same)
