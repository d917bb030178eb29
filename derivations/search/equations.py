"""Equations between matrices: which way to use them, and which consequences to draw."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress

from derivations.kernel.advice import WrittenProduct
from derivations.kernel.algebra import ONE, ZERO, Atom, Exp, Scalar, is_integer
from derivations.kernel.atoms import Above, Abs, Parity, Pi, Root, Variable, Zero, is_constant
from derivations.kernel.context import View
from derivations.kernel.errors import Unproved
from derivations.kernel.matrices import (
    SINGLE,
    Determinant,
    Diagonal,
    Dot,
    Inverse,
    Matrix,
    Named,
    Trace,
    Unit,
    Vector,
    Word,
    flip,
)
from derivations.kernel.opaque import Opaque
from derivations.kernel.rules import (
    associates,
    by_cofactors,
    by_entries,
    count,
    determinant,
    determinants_multiply,
    inverse,
    inverse_is,
    inverts,
    multiply,
    no_length,
    sylvester,
    trace,
)
from derivations.kernel.signs import NONZERO, Signs
from derivations.search.cases import carried, conditions_of, in_each_case
from derivations.search.complements import relate_determinant, woodbury
from derivations.search.knowledge import in_scope, of_kind, on_top
from derivations.search.notes import mark, marked, written

MOST_RULES = 80
LONGEST_OVERLAP = 11
MOST_DETERMINANTS = 14


def unknown(ctx: View, zero: Scalar) -> Atom | None:
    """An atom in which the equation is linear: one of unknown sign if possible, and a size last."""
    sizes = frozenset[Atom]().union(
        *(size.variables for v in ctx.variables if isinstance(v, Named) for size in v.shape)
    )
    for product in on_top(zero, Dot):  # one that the search wants written entry by entry
        if zero.coefficient(product) == ONE and product in marked(ctx, "spelt out"):
            return product
    candidates = []
    for atom in zero.atoms:
        linear = {dict(monomial).get(atom, 0) for monomial in zero.terms} <= {0, 1}
        nested = any(atom in other.inside for other in zero.atoms if other != atom)
        below = any(atom in f.atoms for f in zero.divisors)
        plain = not isinstance(atom, Exp | Pi | Abs | Root | Above | Zero | Parity) and not is_constant(atom)
        if linear and plain and not nested and not below:
            is_bound = isinstance(atom, Variable) and atom.is_bound
            loose, is_monic = len(ctx.evident(atom.scalar)), not zero.coefficient(atom).atoms
            # Given n = jk, putting n/k for j would hide that it is whole.
            stays_whole = not is_integer(zero) or is_integer(zero / zero.coefficient(atom))
            is_opaque = isinstance(atom, Determinant | Opaque)
            candidates.append((is_bound, stays_whole, atom not in sizes, is_opaque, loose, is_monic, atom))
    ranked = (atom for *_, atom in sorted(candidates, reverse=True))
    return next((atom for atom in ranked if ctx.sign(zero.coefficient(atom)) <= NONZERO), None)


def leading(ctx: View, zero: Matrix) -> Word | None:
    """A letter that the equation defines, if there is one, and otherwise its longest word."""
    words = sorted(zero.terms, key=lambda word: (len(word), word), reverse=True)
    # While overlaps are resolved, a rule that lengthens a word may never end.
    definable = (Inverse,) if marked(ctx, "completed") else (Named, Inverse, Opaque)
    words.sort(key=lambda word: len(word) != 1 or not isinstance(word[0], Opaque))  # a mean before all else
    for word in words:
        rest = Matrix(zero.shape, {w: c for w, c in zero.terms.items() if w != word})
        names = {atom for letter in word for atom in letter.inside if isinstance(atom, Named | Inverse)}
        if (
            len(word) == 1
            and isinstance(word[0].upright, definable)
            and word[0].upright not in rest.inside | zero.terms[word].inside
        ):
            return word
        factored = any(isinstance(letter, Diagonal) for other in rest.terms for letter in other)
        if (
            factored
            and names
            and names.isdisjoint(rest.inside)
            and all(not isinstance(x, Diagonal) for x in word)
        ):
            return word  # XᵀX = Q diag(s) Qᵀ is meant to be read from left to right
    return max(words, key=lambda word: (len(word), word)) or None


def multipliers(ctx: View, matrix: Matrix) -> Iterator[tuple[Matrix, Matrix]]:
    """Nothing at first; then what clears an inverse at the start or the end of a word."""
    left, right = map(Matrix.identity, matrix.shape)
    yield left, right
    yield from dict.fromkeys((w[0].matrix, right) for w in matrix.terms if w and isinstance(w[0], Inverse))
    yield from dict.fromkeys((left, w[-1].matrix) for w in matrix.terms if w and isinstance(w[-1], Inverse))


def _is_new(ctx: View, stage: str, atoms: Iterable[Atom]) -> bool:
    """Whether there is an atom that no enclosing case has taken through this stage."""
    return not marked(ctx, stage).issuperset(atoms)


def with_inverses(ctx: View, value: Scalar, wanted: Signs) -> None:
    """Add AA⁻¹ = I for each inverse, and what follows where two equations overlap."""
    kinds = (Inverse, Named) if ctx.rules else (Inverse,)
    letters = [atom for atom in of_kind(value, *kinds) if in_scope(ctx, atom)]
    if not _is_new(ctx, "inverted", letters) or len(marked(ctx, "completed")) > 2:
        return
    conditions = conditions_of(ctx, value)

    def prepare(case: View) -> None:
        mark(case, "completed", case)
        mark(case, "inverted", *letters)
        if of_kind(value, Unit):
            mark(case, "entries wanted", case)
        if of_kind(value, Determinant):
            mark(case, "determinants wanted", case)
        _two_sided(case)
        current, done, tried = value, set[Atom](), set[tuple[Word, int]]()
        for _ in range(4):
            waiting = [
                a
                for a in (*of_kind(current, Inverse), *_in_rules(ctx))
                if a not in done and in_scope(case, a)
            ]
            for letter in [a for a in waiting if not any(b in a.inside for b in waiting if b != a)]:
                done.add(letter)
                mark(case, "inverted", letter)
                with suppress(Unproved):
                    if not any(propose(case, letter.matrix) for propose in _PROPOSALS):
                        inverts(case, letter.matrix)
            while current and _resolve_overlaps(case, tried):
                current = carried(case, value, conditions)
            current = carried(case, value, conditions)
            if not current or not waiting:
                break
        if current:
            case.refresh()

    in_each_case(ctx, value, wanted, ZERO, prepare)


def _in_rules(ctx: View) -> list[Inverse]:
    if marked(ctx, "completed"):
        return []
    sides = [side for word, rest in ctx.rules.items() for side in (Matrix.word(*word), rest)]
    invertible = (fact.atom for fact, signs in ctx.assumed if ctx.rules and signs == NONZERO)
    sides += [inverse(ctx, atom.matrix) for atom in invertible if isinstance(atom, Determinant)]
    return [letter for side in sides for letter in of_kind(side, Inverse)]


def _two_sided(ctx: View) -> None:
    """A square matrix with an inverse on one side has it on both."""
    for word, rest in list(ctx.rules.items()):
        if len(word) < 2 or list(rest.terms) != [()] or any(isinstance(x, Inverse) for x in word[:-1]):
            continue
        cuts = [k for k in range(1, len(word)) if word[k].shape[0] is rest.size]
        if len(word) == 2 or not any(isinstance(x, Inverse) for x in word):
            for k in cuts[:1]:
                a, b = Matrix.word(*word[:k]), Matrix.word(*word[k:]) * rest.terms[()] ** -1
                with suppress(Unproved):
                    inverse_is(ctx, a, b)
                    if len(word) > 2:
                        inverse_is(ctx, b, a)


def outer_product(matrix: Matrix) -> tuple[Matrix, Matrix] | None:
    """A column and a row whose product is the matrix's terms of rank one, or some of them."""
    cells: dict[tuple[Word, Word], Scalar] = {}
    for word, c in matrix.terms.items():
        k = next((k + 1 for k, letter in enumerate(word) if letter.shape[1] == SINGLE), 0)
        cells |= {(word[:k], word[k:]): c} if k else {}
    if not cells:
        return None
    (first, last), pivot = next(iter(cells.items()))
    u = Matrix((matrix.shape[0], SINGLE), {a: c for (a, b), c in cells.items() if b == last})
    v = Matrix((SINGLE, matrix.shape[1]), {b: c / pivot for (a, b), c in cells.items() if a == first})
    if all(cells.get((a, b)) == c * d for a, c in u.terms.items() for b, d in v.terms.items()):
        return u, v
    return u, Matrix(v.shape, {last: ONE})


def _rank_one(ctx: View, matrix: Matrix) -> bool:
    """Propose the Sherman-Morrison inverse, which the kernel multiplies out."""
    with suppress(Unproved):
        if pair := outer_product(matrix):
            u, v = pair
            base = inverse(ctx, matrix - multiply(ctx, u, v))
            weight = ctx.reciprocal(multiply(ctx, v, base, u).scalar + 1)
            if marked(ctx, "determinants wanted"):  # the determinant lemma
                inverts(ctx, matrix - multiply(ctx, u, v))
                sylvester(ctx, u, multiply(ctx, v, base))
                determinants_multiply(ctx, matrix, base)
            inverse_is(ctx, matrix, base - multiply(ctx, base, u, v, base) * weight)
            return True
    return False


def _spectral(ctx: View, matrix: Matrix) -> bool:
    """Propose the inverse of QDQᵀ + cI, for a diagonal D and a Q with orthonormal columns."""
    words = [word for word in matrix.terms if word]
    if not ctx.rules or len({word[0] for word in words}) != 1:
        return False
    with suppress(Unproved):
        q, c = Matrix.word(words[0][0]), matrix.terms.get((), ZERO)
        identity, core = Matrix.identity(q.shape[1]), multiply(ctx, q.flipped, matrix, q)
        if multiply(ctx, q.flipped, q) == identity and core.is_diagonal:
            outside = Matrix.identity(matrix.size) - multiply(ctx, q, q.flipped)
            along = multiply(ctx, q, inverse(ctx, core), q.flipped)
            inverse_is(ctx, matrix, along + outside * ctx.reciprocal(c) if outside else along)
            return True
    return False


def _adjugate(ctx: View, matrix: Matrix) -> bool:
    """Propose (tr(A)I - A)/det A, the inverse of a 2×2 matrix, if it is wanted entry by entry."""
    if matrix.size.length != ONE * 2 or not marked(ctx, "entries wanted"):
        return False
    with suppress(Unproved):
        by_cofactors(ctx, matrix)
        adjugate = Matrix.identity(matrix.size) * trace(ctx, matrix) - matrix
        inverse_is(ctx, matrix, adjugate * ctx.reciprocal(determinant(ctx, matrix)))
        return True
    return False


def _of_projection(ctx: View, matrix: Matrix) -> bool:
    """Propose (I - W/(a + c))/a, the inverse of aI + W where W² = cW."""
    identity, a = Matrix.identity(matrix.size), matrix.terms.get((), ZERO)
    if not a or len((part := matrix - identity * a).terms) != 1:
        return False
    with suppress(Unproved):
        (word,), square = part.terms, multiply(ctx, part, part)
        if square.terms.keys() == {word}:
            c = square.terms[word] * ctx.reciprocal(part.terms[word])
            inverse_is(ctx, matrix, (identity - part * ctx.reciprocal(a + c)) * ctx.reciprocal(a))
            return True
    return False


def _unscaling(ctx: View, matrix: Matrix) -> Matrix | None:
    """D⁻¹, for a matrix cI + DBD with a diagonal D, as standardising each entry of a vector leaves."""
    ends = {letter for word in matrix.terms if word for letter in (word[0], word[-1])}
    if len(ends) == 1 and () in matrix.terms and all(len(word) != 1 for word in matrix.terms):
        with suppress(Unproved):
            return inverse(ctx, Matrix.word(d)) if isinstance(d := ends.pop(), Diagonal) else None
    return None


def _of_rescaled(ctx: View, matrix: Matrix) -> bool:
    """Propose E(EAE)⁻¹E, the inverse of A, where E takes a diagonal off both its sides."""
    with suppress(Unproved):
        if e := _unscaling(ctx, matrix):
            inverts(ctx, plain := multiply(ctx, e, matrix, e))
            inverse_is(ctx, matrix, multiply(ctx, e, inverse(ctx, plain), e))
            return True
    return False


_PROPOSALS = (_of_rescaled, _spectral, _rank_one, _of_projection, woodbury, _adjugate)


def _resolve_overlaps(ctx: View, tried: set[tuple[Word, int]]) -> bool:
    """One round of Knuth-Bendix completion, on the shortest overlaps that give something new."""
    leads = list(ctx.rules)
    letters = {x for w, rest in ctx.rules.items() for x in (*w, *rest.inside)} | marked(ctx, "inverted")
    for letter in sorted(x for x in letters if isinstance(x, Inverse)):
        if list(letter.matrix.terms.values()) == [ONE]:
            (base,) = letter.matrix.terms
            leads += [(letter, *base), (*base, letter)]
    overlaps = set()
    for a in leads:
        for b in leads:
            for start in range(len(a)):
                shared = min(len(b), len(a) - start)
                if a[start : start + shared] == b[:shared] and (start or len(b) < len(a)):
                    word = a + b[shared:]
                    overlaps.add(
                        (len(word), word, start, start + len(b)) if start else (len(a), a, 0, len(a))
                    )
    rules = len(ctx.rules)
    for length, word, start, end in sorted(overlaps):
        if (word, start) in tried or length > LONGEST_OVERLAP or len(ctx.rules) > MOST_RULES:
            continue
        if len(ctx.rules) > rules + 3:
            break
        tried.add((word, start))
        with suppress(Unproved):
            associates(ctx, word, start, end)
    return len(ctx.rules) > rules


def with_determinants(ctx: View, value: Scalar, wanted: Signs) -> None:
    """Relate each determinant to others, by taking out factors and by Sylvester's identity."""
    atoms = [atom for atom in of_kind(value, Determinant) if in_scope(ctx, atom)]
    if not _is_new(ctx, "related", atoms) or len(marked(ctx, "determinants")) > 1:
        return

    def prepare(case: View) -> None:
        mark(case, "determinants", case)
        mark(case, "related", *atoms)
        for atom in atoms:
            relate_determinant(case, atom.matrix)
            if e := _unscaling(case, atom.matrix):
                determinants_multiply(case, e, atom.matrix)
                determinants_multiply(case, multiply(case, e, atom.matrix), e)
        for product in written(ctx, WrittenProduct):
            a, b, result = product.left, product.right, product.value
            if a.shape == b.shape == result.flipped.shape and a.shape[0] != SINGLE and in_scope(ctx, result):
                with suppress(Unproved):
                    if set(determinant(case, result).atoms) & set(atoms) and len(result.terms) > 1:
                        determinants_multiply(case, a, b)
        for atom in atoms:
            by_cofactors(case, atom.matrix)
        waiting, visited = [(atom.matrix, 0) for atom in atoms], set[Matrix]()
        conditions = conditions_of(ctx, value)
        while waiting and len(visited) < MOST_DETERMINANTS * len(atoms):
            matrix, distance = waiting.pop(0)
            if matrix not in visited and len(matrix.terms) > 1 and distance < 5:
                visited.add(matrix)
                waiting += [(other, distance + 1) for other in _neighbours(case, matrix)]
                with suppress(Unproved):
                    if not carried(case, value, conditions):
                        return

    in_each_case(ctx, value, wanted, ZERO, prepare)


def _neighbours(ctx: View, matrix: Matrix) -> Iterator[Matrix]:
    """Matrices whose determinant the kernel has just related to this one's."""
    identity = Matrix.identity(matrix.size)
    with suppress(Unproved):
        if () in matrix.terms:
            rest = matrix * ctx.reciprocal(matrix.terms[()]) - identity
            for u, v in _splittings(rest):
                sylvester(ctx, u, v)
                yield Matrix.identity(v.shape[0]) + multiply(ctx, v, u)
    for word in matrix.terms:
        with suppress(Unproved):
            if word and () not in matrix.terms and ctx.sign(determinant(ctx, Matrix.word(*word))) <= NONZERO:
                undone = inverse(ctx, Matrix.word(*word))
                determinants_multiply(ctx, matrix, undone)
                yield multiply(ctx, matrix, undone)
            if word and isinstance(word[-1], Inverse) and (len(word) > 1 or len(word[-1].matrix.terms) > 1):
                inverts(ctx, word[-1].matrix)
                determinants_multiply(ctx, matrix, word[-1].matrix)
                yield multiply(ctx, matrix, word[-1].matrix)


def _splittings(matrix: Matrix) -> Iterator[tuple[Matrix, Matrix]]:
    """Ways to write the matrix as a product: of rank one, or with a letter that starts or ends every word."""
    if (pair := outer_product(matrix)) and len(pair[0].terms) * len(pair[1].terms) == len(matrix.terms):
        yield pair
        return
    for side in (matrix, matrix.flipped):
        if len(starts := {word[:1] for word in side.terms}) == 1 and any(
            len(word) > 1 for word in side.terms
        ):
            u = Matrix.word(*starts.pop())
            v = Matrix(u.flipped.shape, {word[1:]: c for word, c in side.terms.items()})
            yield (u, v) if side is matrix else (v.flipped, u.flipped)


def with_entries(ctx: View, value: Scalar, wanted: Signs) -> None:
    """Write products as sums over entries where a diagonal, a built vector or a fixed size is involved."""

    def cuts(word: Word, cyclic: bool) -> Iterator[int]:
        for k in range(0 if cyclic else 1, len(word)):
            pair = (word[k - 1].upright, word[k].upright)
            by_entry = any(isinstance(x, Diagonal | Vector) for x in pair)
            is_fixed = count(ctx, word[k].shape[0]).number is not None
            if (by_entry or is_fixed) and not any(isinstance(x, Unit) for x in pair):
                yield k

    def expandable(scalar: Scalar) -> list[tuple[Dot | Trace, int]]:
        atoms = (x for x in sorted(scalar.inside) if isinstance(x, Dot | Trace) and in_scope(ctx, x))
        return [(atom, k) for atom in atoms for k in list(cuts(atom.word, isinstance(atom, Trace)))[:1]]

    def prepare(case: View) -> None:
        mark(case, "expanded", *(atom for atom, _ in expandable(value)))
        for atom, k in expandable(value):
            word = atom.word[k:] + atom.word[:k]
            with suppress(Unproved):
                if isinstance(atom, Dot):
                    by_entries(case, Matrix.word(*atom.word[:k]), Matrix.word(*atom.word[k:]))
                else:
                    by_entries(case, Matrix.identity(word[0].shape[0]), Matrix.word(*word))

    if _is_new(ctx, "expanded", [atom for atom, _ in expandable(value)]):
        in_each_case(ctx, value, wanted, ZERO, prepare)


def with_lengths(ctx: View, value: Scalar, wanted: Signs) -> None:
    """A vector whose squared length is known to be 0 is the zero vector."""
    words = [atom.word for atom, solution in ctx.equations.items() if isinstance(atom, Dot) and not solution]
    halves = [Matrix.word(*w[len(w) // 2 :]) for w in words if w == flip(w) and len(w) % 2 == 0]
    halves += [
        Matrix.word(*w[1:]) for w in ctx.rules if len(w) > 2 and flip(w[:1]) == w[1:2] and not ctx.rules[w]
    ]
    if halves and not marked(ctx, "lengths"):

        def prepare(case: View) -> None:
            mark(case, "lengths", case)
            for half in halves:
                no_length(case, half)

        in_each_case(ctx, value, wanted, ZERO, prepare)
