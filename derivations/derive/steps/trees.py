"""Building and taking apart the trees of a derivation."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from derivations.derive.printing import product_tree
from derivations.notation.document import Citation, Line
from derivations.notation.text import text
from derivations.notation.tree import (
    ONE,
    ZERO,
    Apply,
    Bind,
    Expr,
    Name,
    Number,
    children,
    factors,
    has_op,
    rational,
    replaced,
    substitute,
    with_children,
)

TWO = Number(Fraction(2))


@dataclass(frozen=True)
class Place:
    """A part of a tree, by the index of the child at each level."""

    tree: Expr
    path: tuple[int, ...] = ()

    @property
    def part(self) -> Expr:
        return [*self.around()][-1]

    def inside(self) -> Iterator[Place]:
        """This place, and every one within it, outermost first."""
        yield self
        for index in range(len(children(self.part))):
            yield from Place(self.tree, (*self.path, index)).inside()

    def around(self) -> Iterator[Expr]:
        """From the whole tree down to the part."""
        node = self.tree
        yield node
        for index in self.path:
            yield (node := children(node)[index])

    def filled(self, new: Expr) -> Expr:
        """A product stays flat, and a term that has become 0 goes."""
        for node, index in reversed(list(zip(self.around(), self.path, strict=False))):
            new = with_children(node, (*children(node)[:index], new, *children(node)[index + 1 :]))
            if has_op(new, "*"):
                new = times(new)
            elif has_op(new, "+", "-") and ZERO in children(new):
                new = folded(new)
        return new


def op(name: str, *arguments: Expr) -> Apply:
    return Apply(name, arguments)


def equal(expression: Expr, why: str, by: tuple[Citation, ...] = ()) -> Line:
    return Line(0, "=", expression, by=by, why=why)


def routine(expression: Expr, why: str) -> Line:
    """A step that is too small to show, where the one above it can take its place."""
    return Line(0, "=", expression, why=why, routine=True)


def proportional(variable: str, expression: Expr, why: str) -> Line:
    return Line(0, "propto", expression, variable, why=why)


def within(around: Callable[[Expr], Expr], steps: Iterable[Line]) -> list[Line]:
    """The steps of a part, as steps of the whole."""
    return [replace(step, expression=around(step.expression)) for step in steps]


def moving(start: Expr, steps: Iterable[Line]) -> list[Line]:
    """Without the steps that print as the line above them does. One that is routine, or has the reason of the
    step above it, becomes part of that."""
    kept: list[Line] = []
    for step in steps:
        if text(step.expression) == text(kept[-1].expression if kept else start):
            continue
        if kept and step.relation == "=" and (step.routine or step.why == kept[-1].why):
            step = replace(kept[-1], expression=step.expression, by=(*kept.pop().by, *step.by))
        kept.append(step)
    return kept


def times(*parts: Expr) -> Expr:
    return product_tree([factor for part in parts for factor in factors(part) if text(factor) != "1"])


def terms(tree: Expr, sign: int = 1) -> list[tuple[int, Expr]]:
    """Those of a sum, each with its sign."""
    match tree:
        case Apply("+" | "-" as symbol, (left, right)):
            return [*terms(left, sign), *terms(right, sign if symbol == "+" else -sign)]
        case Apply("neg", (inner,)):
            return terms(inner, -sign)
    return [(sign, tree)]


def signed_sum(parts: Iterable[tuple[int, Expr]]) -> Expr:
    (sign, whole), *others = [term for sign, part in parts for term in terms(part, sign)]
    whole = whole if sign > 0 else op("neg", whole)
    for sign, term in others:
        whole = op("+" if sign > 0 else "-", whole, term)
    return whole


def number(value: Fraction | int) -> Expr:
    top, bottom = (Number(Fraction(abs(one))) for one in Fraction(value).as_integer_ratio())
    size = top if bottom == ONE else op("/", top, bottom)
    return op("neg", size) if value < 0 else size


def folded(tree: Expr) -> Expr:
    """Without the arithmetic, the zeros and the ones that plain values leave in a formula."""
    tree = with_children(tree, tuple(map(folded, children(tree))))
    if has_op(tree, "+", "-", "*") and (value := rational(tree)) is not None:
        return number(value)
    match tree:
        case Apply("*" | "/" | "^", (kept, one)) if one == ONE:
            return kept
        case Apply("*", (one, kept)) if one == ONE:
            return kept
        case Apply("+" | "-", (kept, zero)) if zero == ZERO or has_op(zero, "zeros"):
            return kept
        case Apply("+", (zero, kept)) if zero == ZERO:
            return kept
        case Apply("^", (base, power)) if power == ZERO or base == ONE:
            return ONE
        case Apply("*" | "/" as symbol, (top, Apply("/", (one, bottom)))) if one == ONE:
            return folded(op("*" if symbol == "/" else "/", top, bottom))
    return tree


def entry_by_entry(tree: Expr, vector: str, entry: Name) -> Bind | None:
    """The tree as one product whose factor i has `entry` for the vector's entry i, and no other."""
    plates = [one for one in factors(tree) if isinstance(one, Bind) and one.op == "Product"]
    if len(plates) != len(factors(tree)) or len({one.args for one in plates}) != 1:
        return None
    index = Name(plates[0].variable)
    body = times(*(substitute(one.body, {one.variable: index}) for one in plates))
    body = replaced(body, {op("index", Name(vector), index): entry})
    return None if vector in body.free else replace(plates[0], body=body)


def listed(parts: Sequence[Expr | str]) -> str:
    """In words: a, b and c."""
    *others, last = [part if isinstance(part, str) else text(part) for part in parts]
    return f"{', '.join(others)} and {last}" if others else last
