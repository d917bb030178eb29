"""A product of densities in the form that shows how it depends on a variable."""

from __future__ import annotations

from dataclasses import replace

from derivations.derive.steps.trees import folded, number, op, signed_sum, terms, times
from derivations.derive.steps.values import settled
from derivations.derive.steps.working import Working
from derivations.notation.document import Kind
from derivations.notation.meaning.evident import kind_of
from derivations.notation.tree import (
    ONE,
    ZERO,
    Apply,
    Bind,
    Expr,
    Name,
    children,
    factors,
    has_op,
    operations,
    rational,
    replaced,
    walk,
)

MOST_COLUMNS = 12  # of a design matrix that is written out
STACKING = "Independent normal entries make one normal vector."
SWITCHING = "Each observation has one of several laws: a power of 0 or 1 picks it."


def as_vectors(work: Working, densities: Expr, vector: str) -> Expr:
    """With each product of normal densities that is about the vector as one density."""

    def stacked(plate: Bind, value: Expr, mean: Expr, variance: Expr) -> Expr:
        values = _column(work, value, plate)
        means = _by_design(work, mean, plate, vector) or _column(work, mean, plate)
        if any(vector in one.free for one in operations([values, means], "Vector")):
            return plate
        if (
            plate.variable in variance.free
            and has_op(variance, "/")
            and children(variance)[0].free.isdisjoint([plate.variable])
        ):
            scale, precision = children(variance)
            spread = op("*", scale, op("inv", op("diag", _column(work, precision, plate))))
        elif plate.variable in variance.free:
            spread = op("diag", _column(work, variance, plate))
        else:
            spread = op("*", variance, op("I", plate.args[1]))
        return op("pdf", values, op("~Normal", means, work.plain(spread)))

    def of_factor(factor: Expr) -> Expr:
        match factor:
            case Bind("Product", _, Apply("pdf", (value, Apply("~Normal", (mean, variance))))):
                if vector in factor.free - variance.free and work.algebra().shape(mean).is_scalar:
                    return stacked(factor, value, mean, variance)
        return factor

    return times(*map(of_factor, factors(densities)))


def as_cases(work: Working, density: Expr, variable: str) -> Expr:
    """A law that a label switches, as the product over its cases, each to the power of its indicator."""
    single = density.body if isinstance(density, Bind) else density
    if not isinstance(single, Apply) or single.op != "pdf":
        return density
    law, kinds = single.args[1], work.scope.kinds

    def whole(body: Expr) -> Expr:
        return replace(density, body=body) if isinstance(density, Bind) else body

    def case(old: Expr, new: Expr, power: Expr) -> Expr:
        return op("^", settled(work, op("pdf", single.args[0], replaced(law, {old: new}))), power)

    for node in walk(law):
        match node:
            case Apply("Piecewise", (first, condition, second, Apply("True"))) if (
                variable not in condition.free
            ):
                chosen = op("indicator", condition)
                return whole(times(case(node, first, chosen), case(node, second, op("-", ONE, chosen))))
            case Apply("index", (Name(name), Apply("index") as label)) if name == variable:
                index = Name(work.index(density))
                each = whole(case(label, index, op("indicator", op("=", label, index))))
                return Bind("Product", index.name, each, (ONE, *kinds[variable].sizes))
        is_label = has_op(node, "indicator") or kind_of(node, kinds) == Kind(entries="binary")
        if is_label and variable not in node.free:
            one, zero = case(node, ONE, node), case(node, ZERO, op("-", ONE, node))
            if (variable in one.free) != (variable in zero.free):
                return whole(times(one, zero))
    return density


def _by_design(work: Working, mean: Expr, plate: Bind, vector: str) -> Expr | None:
    """Means that are linear in the entries of a vector of fixed length, as a design matrix times it."""
    length = rational(work.scope.kinds[vector].sizes[0])
    if length is None or not 1 < length <= MOST_COLUMNS:
        return None
    entries = [op("index", Name(vector), number(k + 1)) for k in range(int(length))]
    columns: dict[Expr | None, list[tuple[int, Expr]]] = {}
    for sign, term in terms(mean):
        entry = next((one for one in entries if one in _above_the_line(term)), None)
        weight = folded(replaced(term, {entry: ONE})) if entry else term
        if vector in weight.free or (entry and list(walk(term)).count(entry) > 1):
            return None
        columns.setdefault(entry, []).append((sign, weight))
    made = {entry: _column(work, signed_sum(parts), plate) for entry, parts in columns.items()}
    row = op("Row", *(made.get(entry, op("zeros", plate.args[1])) for entry in entries))
    product = op("*", op("Block", row), Name(vector))
    return signed_sum([(1, product), (1, made[None])]) if None in made else product


def _above_the_line(term: Expr) -> list[Expr]:
    """The factors of a product, or of the numerator of a quotient."""
    match term:
        case Apply("*", (first, second)):
            return [*_above_the_line(first), *_above_the_line(second)]
        case Apply("/" | "neg", (top, *_)):
            return _above_the_line(top)
    return [term]


def _column(work: Working, entry: Expr, plate: Bind) -> Expr:
    """The vector that has this entry at the plate's index."""
    index, length = Name(plate.variable), plate.args[1]

    def of_term(term: Expr) -> Expr:
        if index.name not in term.free:
            return op("*", term, op("ones", length))
        match term:
            case Apply("index", (vector, at)) if at == index and index.name not in vector.free:
                return vector
            case Apply("*", (Apply("T", (Apply("row", (matrix, at)),)), vector)) | Apply(
                "*", (Apply("T", (vector,)), Apply("row", (matrix, at)))
            ) if at == index and index.name not in matrix.free | vector.free:
                return op("*", matrix, vector)
            case Bind("Sum", inner, Apply("*", pair)):
                for first, second in (pair, pair[::-1]):
                    match first, second:
                        case Apply("index", (matrix, i, Name(j))), Apply("index", (vector, Name(k))):
                            if i == index and j == k == inner:
                                return op("*", matrix, vector)
            case Apply("*" | "/" as symbol, (first, second)) if index.name not in second.free:
                if work.algebra().shape(second).is_scalar:
                    return op(symbol, of_term(first), second)
            case Apply("*", (first, second)) if index.name not in first.free:
                if work.algebra().shape(first).is_scalar:
                    return op("*", first, of_term(second))
        return Bind("Vector", index.name, term, (ONE, length))

    return work.plain(signed_sum((sign, of_term(term)) for sign, term in terms(entry)))
