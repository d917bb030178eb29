"""Building and taking apart the trees of a derivation."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction

from derivations.derive.printing import product_tree
from derivations.notation.document import Line
from derivations.notation.text import text
from derivations.notation.tree import Apply, Bind, Expr, Name, Number, children, walk, with_children

TWO = Number(Fraction(2))


def op(name: str, *arguments: Expr) -> Apply:
    return Apply(name, arguments)


def equal(expression: Expr, why: str) -> Line:
    return Line(0, "=", expression, why=why)


def proportional(variable: str, expression: Expr, why: str) -> Line:
    return Line(0, "propto", expression, variable, why=why)


def within(around: Callable[[Expr], Expr], steps: Iterable[Line]) -> list[Line]:
    """The steps of a part, as steps of the whole."""
    return [replace(step, expression=around(step.expression)) for step in steps]


def moving(start: Expr, steps: Iterable[Line]) -> list[Line]:
    """Without the steps that print as the line above them does."""
    kept, above = [], text(start)
    for step in steps:
        if (printed := text(step.expression)) != above:
            kept.append(step)
        above = printed
    return kept


def replaced(tree: Expr, old: Expr, new: Expr) -> Expr:
    if tree == old or not old.free <= {node.name for node in walk(tree) if isinstance(node, Name)}:
        return new if tree == old else tree
    return with_children(tree, tuple(replaced(part, old, new) for part in children(tree)))


def factors(tree: Expr) -> list[Expr]:
    """Of a product of densities, or of other scalars that are not themselves products of matrices."""
    if isinstance(tree, Apply) and tree.op == "*":
        return [*factors(tree.args[0]), *factors(tree.args[1])]
    return [tree]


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


def entry_by_entry(tree: Expr, vector: str, entry: Name) -> Bind | None:
    """The tree as one product whose factor i holds `entry` for entry i of the vector, and no other entry."""
    plates = [one for one in factors(tree) if isinstance(one, Bind) and one.op == "Product"]
    if len(plates) != len(factors(tree)) or len({one.args for one in plates}) != 1:
        return None
    index = Name(plates[0].variable)
    body = times(*(replaced(one.body, Name(one.variable), index) for one in plates))
    body = replaced(body, op("index", Name(vector), index), entry)
    return None if vector in body.free else replace(plates[0], body=body)


def listed(parts: Sequence[Expr | str]) -> str:
    """In words: a, b and c."""
    *others, last = [part if isinstance(part, str) else text(part) for part in parts]
    return f"{', '.join(others)} and {last}" if others else last
