"""What can be said about a value's atoms: the raw material of a proof of its sign."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from derivations.kernel import inequalities
from derivations.kernel.algebra import ONE, Atom, Scalar, Unproved, factors, is_integer
from derivations.kernel.context import ANY, NONZERO, POSITIVE, Context
from derivations.kernel.inverses import is_semidefinite
from derivations.kernel.matrices import SCALAR, SINGLE, Matrix, Word, flip, shape
from derivations.kernel.words import count, entry, multiply


def seen(ctx: Context, *operators: str) -> list[tuple[Any, ...]]:
    """The operands of these operators, as the claim wrote them."""
    found = (item[1:] for place in ctx.lineage for item in place.seen if item[0] in operators)
    return list(dict.fromkeys(found))


def of_kind(value: Scalar | Matrix, *kinds: str) -> list[Atom]:
    """The atoms of these kinds at any depth, innermost first."""
    return sorted(atom for atom in value.inside if atom.kind in kinds)


def in_scope(ctx: Context, value: Atom | Scalar | Matrix) -> bool:
    return value.variables <= ctx.variables


def sandwiches(word: Word) -> Iterator[tuple[Matrix, Matrix]]:
    """Each way to write the word as BᵀPB, the longest B first."""
    for k in range(len(word) // 2, 0, -1):
        if flip(word[:k]) == word[-k:]:
            middle = word[k:-k]
            yield (
                Matrix.word(*word[-k:]),
                Matrix.word(*middle) if middle else Matrix.identity(shape(word[-k])[0]),
            )


def written_squares(ctx: Context) -> list[tuple[Matrix, Matrix]]:
    """(B, P) for each product BᵀPB in the claim that expanding has disguised."""
    products = seen(ctx, "*")
    found = [(gap, Matrix.identity(gap.shape[0])) for (gap,) in seen(ctx, "!=")]
    for a, b, result in products:
        if result.shape[0] != result.shape[1] or SCALAR in (a.shape, b.shape):
            continue
        for outer, rest, side in ((b, a, 1), (a.flipped, b, 0)):
            if len(outer.terms) > 1:
                found += [(outer, Matrix.identity(outer.shape[0]))] * (
                    a.flipped.terms.keys() == b.terms.keys()
                )
                inner = (product[side] for product in products if product[2] == rest)
                found += [(outer, p) for p in inner if p.shape == (outer.shape[0],) * 2]
    return list(dict.fromkeys(found))


def about(ctx: Context, atom: Atom) -> list[Scalar]:
    """Values that hold the atom and whose signs are now known."""
    ctx = ctx.home(atom)
    if ("about", atom) not in ctx.memo:
        facts = ctx.memo["about", atom] = []
        with suppress(Unproved):
            facts.extend(_about(ctx, atom))
        ctx.memo["about", atom] = facts
    return ctx.memo["about", atom]  # type: ignore[no-any-return]


def _about(ctx: Context, atom: Atom) -> Iterator[Scalar]:
    value = Scalar.of(atom)
    match atom.kind:
        case "dot":
            yield from _about_product(ctx, atom)
        case "trace":
            word = Matrix.word(*atom.args)
            if any(
                is_semidefinite(ctx, Matrix.word(*atom.args[k:], *atom.args[:k]))
                for k in range(len(atom.args))
            ):
                inner, i = ctx.over("integer", ONE, count(ctx, word.size))
                for k in range(len(atom.args)):
                    inner.sign(term := entry(inner, Matrix.word(*atom.args[k:], *atom.args[:k]), i, i))
                    yield inequalities.termwise(ctx, [term], ONE, count(ctx, word.size))
        case "det":
            is_semidefinite(ctx, atom.args[0])
        case "sum":
            variable, body, lower, upper = atom.args
            inner, i = ctx.over("integer", lower, upper)
            inner.sign(term := inner.rebuild(body, {variable: i}))
            yield inequalities.termwise(ctx, [term], lower, upper)
        case "log" if len(ctx.sign(atom.args[0] - 1)) < 3:
            x = atom.args[0]
            above, below = inequalities.tangent(ctx, x), inequalities.tangent(ctx, x**-1)
            inequalities.combination(ctx, [[(x - 1, 1)], [(-above, 1)]])
            inequalities.combination(ctx, [[(below, 1)], [(x - 1, 1), (x, -1)]])
        case "pi" | "erf":
            yield from inequalities.constant_bounds(ctx, value)
        case "above" | "zero":
            yield inequalities.combination(ctx, [[(ONE - value, 2)]])
        case "power" if len(ctx.sign(atom.args[0])) > 1:
            inequalities.by_cases(ctx, value, atom.args[0], lambda case: case.sign(case.rebuild(value)))


def _about_product(ctx: Context, atom: Atom) -> Iterator[Scalar]:
    """A row times a column: an entry of a bounded matrix, a sum of such entries, or a square."""
    word: Word = atom.args
    ends = [letter.args[0] if letter.kind == "T" else letter for letter in (word[0], word[-1])]
    indices = [letter.args[0] for letter in ends if letter.kind == "unit"]
    letters = {inner for inner in atom.inside if inner.kind == "letter"}
    for position, (matrix, _) in enumerate(ctx.entrywise):
        if letters.isdisjoint(matrix.inside):
            continue
        is_column = matrix.shape[1] == SINGLE
        for at in (
            [(i, ONE) for i in indices] if is_column else [indices, indices[::-1]] * (len(indices) == 2)
        ):
            with suppress(Unproved):
                yield inequalities.entry_bound(ctx, position, *at)
        if is_column and any(letter.kind == "ones" for letter in ends):
            inner, i = ctx.over("integer", ONE, length := count(ctx, matrix.shape[0]))
            yield inequalities.termwise(ctx, [inequalities.entry_bound(inner, position, i, ONE)], ONE, length)
    for b, p in sandwiches(word):
        with suppress(Unproved):
            if not ctx.evident(Scalar.of(atom)) <= POSITIVE:
                inequalities.squares(ctx, [(ONE, b, p)])
    bounded = frozenset[Atom]().union(*(matrix.inside for matrix, _ in ctx.entrywise))
    k = 2 if ends[0].kind == "unit" else 1
    if (
        letters <= bounded
        and k < len(word) - (ends[1].kind == "unit")
        and not ctx.evident(Scalar.of(atom)) <= POSITIVE
    ):
        a, b = Matrix.word(*word[:k]), Matrix.word(*word[k:])
        inner, i = ctx.over("integer", ONE, length := count(ctx, b.shape[0]))
        inner.sign(term := entry(inner, a, ONE, i) * entry(inner, b, i))
        yield inequalities.termwise(ctx, [term], ONE, length)


def _written(ctx: Context, atoms: set[Atom]) -> Iterator[Scalar]:
    """The squares and sums in the claim that share an atom with the value, before they were expanded."""
    if any(atom.kind == "dot" for atom in atoms):
        for b, p in written_squares(ctx):
            if b.shape[1] == SINGLE and in_scope(ctx, b) and in_scope(ctx, p):
                if ("square", b, p) not in ctx.memo:
                    ctx.memo["square", b, p] = None
                    with suppress(Unproved):
                        if atoms.intersection(multiply(ctx, b.flipped, p, b).scalar.atoms):
                            ctx.memo["square", b, p] = inequalities.squares(ctx, [(ONE, b, p)]).scalar
                        else:
                            del ctx.memo["square", b, p]
                yield from filter(None, [ctx.memo.get(("square", b, p))])
    if any(atom.kind in ("dot", "sum", "trace") for atom in atoms):
        for place in ctx.lineage:
            for _, lower, upper, index, body in [item for item in place.seen if item[0] == "Sum"]:
                if upper is not None and body.shape == SCALAR and len(body.scalar.terms) > 1:
                    yield from _written_sum(place, lower, upper, index, body.scalar)


def _written_sum(ctx: Context, lower: Scalar, upper: Scalar, index: Scalar, body: Scalar) -> list[Scalar]:
    key = ("written", lower, upper, body)
    if key not in ctx.memo and index.atom is not None:
        ctx.memo[key] = []
        with suppress(Unproved):
            inner, i = ctx.over("integer", ctx.checked(lower), ctx.checked(upper))
            term = inner.rebuild(body, {index.atom: i})
            if inner.sign(term) != ANY:
                ctx.memo[key] = [inequalities.termwise(ctx, [term], lower, upper)]
    return ctx.memo.get(key, [])  # type: ignore[no-any-return]


def _simplest(ctx: Context, fact: Scalar) -> Scalar:
    """The fact without its factors of known sign, and as a polynomial."""
    if len(fact.terms) == 1 and len(fact.atoms) == 1:
        return fact
    known = [(f, -k) for f, k in factors(fact)[1].items() if k < 0 or len(ctx.evident(f) - NONZERO) == 0]
    known = [
        (f, k if len(ctx.evident(f)) == 1 else k + k % 2)
        for f, k in known
        if k > 0 or len(ctx.evident(f)) == 1
    ]
    if len(known) == len(factors(fact)[1]):
        known = [(f, k) for f, k in known if k > 0 or len(f.terms) == 1]
    return inequalities.combination(ctx, [[(fact, 1), *known]]) if known else fact


def relevant(ctx: Context, value: Scalar) -> list[Scalar]:
    """The polynomials of known sign that are connected to the value through shared atoms."""
    atoms, found = set(value.atoms), dict[Scalar, None]()
    assumed = [fact for fact, _ in ctx.assumed if in_scope(ctx, fact)]
    for _ in range(3):
        before = len(atoms)
        candidates = [
            *assumed,
            *(fact for atom in sorted(atoms) for fact in about(ctx, atom)),
            *_written(ctx, atoms),
        ]
        for fact in candidates:
            if fact not in found and atoms.intersection(fact.atoms):
                found[fact] = None
                atoms.update(atom for atom in fact.atoms if len(fact.terms) > 1 or atom in atoms)
        if len(atoms) == before:
            break
    facts = []
    for fact in [*found, *map(Scalar.of, sorted(atoms))]:
        with suppress(Unproved):
            if ctx.evident(fact) != ANY:
                facts.append(fact := _simplest(ctx, fact).primitive[1])
                if is_integer(fact) and len(signs := ctx.evident(fact)) == 1 and 0 not in signs:
                    facts.append(inequalities.whole_gap(ctx, fact * min(signs)))
    return [fact for fact in dict.fromkeys(facts) if fact.atoms]
