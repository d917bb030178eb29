"""Single entries of a vector whose entries are independent."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from derivations.notation.errors import Unsupported, shortened
from derivations.notation.meaning.evident import is_whole
from derivations.notation.meaning.laws import entry_law
from derivations.notation.meaning.places import TRUE, Place, fresh, guarded
from derivations.notation.sizes import canonical_size
from derivations.notation.text import text
from derivations.notation.tree import (
    ONE,
    ZERO,
    Apply,
    Bind,
    Expr,
    Name,
    children,
    conjuncts,
    replaced,
)


def differ(first: Expr, second: Expr) -> bool:
    """Whether two indices differ by a number other than 0."""
    gap = Apply("-", (first, second))
    size = canonical_size(gap, {name: Name(name) for name in gap.free})
    return size is not None and size != ZERO and not size.free


def listed(place: Place, length: Expr, indices: Sequence[Expr]) -> list[Expr]:
    """The conditions for these to be different indices of a vector."""
    for index in indices:
        if not is_whole(index, place.kinds):
            raise Unsupported(f"the index `{shortened(text(index))}` may not be a whole number")
    ends = [Apply("<=", pair) for i in indices if i != ONE for pair in ((ONE, i), (i, length))]
    return place.unknown(ends) + [Apply("!=", pair) for pair in combinations(indices, 2) if not differ(*pair)]


def require_different(indices: Sequence[Expr], givens: Sequence[Expr]) -> None:
    """A mean may be given one entry twice, but its density must then count once."""
    parts = (part for given in givens for part in conjuncts(given))
    apart = {frozenset(x.args) for x in parts if isinstance(x, Apply) and x.op in ("!=", "<", ">")}
    for first, second in combinations(indices, 2):
        if not differ(first, second) and {first, second} not in apart:
            raise Unsupported(
                "a mean is given two entries that may be the same one; "
                f"assume that `{shortened(text(first))} != {shortened(text(second))}`"
            )


def patched(parts: Sequence[Expr], index: Expr | None = None) -> Expr:
    """A vector with values at some indices, from the arguments of `patched`, or one entry of it."""
    vector, length, *patches = parts
    if index is None:
        each = fresh("i′", Apply("patched", tuple(parts)).free)
        return Bind("Vector", each, patched(parts, Name(each)), (ONE, length))
    cases: list[Expr] = []
    for at, value in zip(patches[::2], patches[1::2], strict=True):
        if at == index:
            return value
        cases += [] if differ(at, index) else [value, Apply("=", (index, at))]
    entry = Apply("index", (vector, index))
    return Apply("Piecewise", (*cases, entry, TRUE)) if cases else entry


def drawn(place: Place, name: str, law: Expr, body: Expr) -> Expr:
    """A `Draw`. Of a vector of which the body reads only a few different entries, it draws just those."""
    reads = list(dict.fromkeys(_entries_read(body, name, frozenset({name}))))
    if not isinstance(law, Bind) or Name(name) in reads or not reads:
        return Bind("Draw", name, body, (law,))
    indices = [children(read)[1] for read in reads]
    are_whole = all(is_whole(index, place.kinds) for index in indices)
    if not (are_whole and all(differ(*pair) for pair in combinations(indices, 2))):
        return Bind("Draw", name, body, (law,))
    in_range = listed(place, law.args[1], indices)
    if in_range and not all(_is_always_read(body, read) for read in reads):
        return Bind("Draw", name, body, (law,))
    for position, (read, index) in enumerate(zip(reads, indices, strict=True), 1):
        single = fresh(f"{name}{position}″", body.free | law.free)
        body = Bind("Draw", single, replaced(body, {read: Name(single)}), (entry_law(law, index),))
    return _guarded_within(body, in_range)


def _is_always_read(expr: Expr, entry: Expr) -> bool:
    """Whether the expression is undefined without the entry. A case or a range may pass it by."""
    match expr:
        case Apply("Piecewise" | "where", (_, condition, *_)):
            parts: Sequence[Expr] = [condition]
        case Apply("and" | "or", (first, _)) if first.free.isdisjoint(children(entry)[0].free):
            parts = []
        case Bind("Sum" | "Product" | "Integral", _, _, ends):
            parts = ends
        case _:
            parts = children(expr)
    return expr == entry or any(_is_always_read(part, entry) for part in parts)


def _guarded_within(expr: Expr, conditions: Sequence[Expr]) -> Expr:
    """Inside all the draws, which must stay directly within each other."""
    if isinstance(expr, Bind) and expr.op == "Draw":
        return replace(expr, body=_guarded_within(expr.body, conditions))
    return guarded(expr, conditions)


def _entries_read(expr: Expr, name: str, bound: frozenset[str]) -> Iterator[Expr]:
    """Each entry of the name that is read at an index with none of the `bound` names, or else the name."""
    match expr:
        case _ if name not in expr.free:
            pass
        case Apply("index" | "member", (Name(), index)) if bound.isdisjoint(index.free):
            yield expr
        case Name():
            yield expr
        case Apply("diff" | "argmax" | "argmin"):  # these vary a name that they do not bind
            yield Name(name)
        case _:
            inner = bound | {expr.variable} if isinstance(expr, Bind) else bound
            for part in children(expr):
                yield from _entries_read(part, name, inner)
