"""Equations between matrices: which way to use them, and which consequences to draw."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from derivations.kernel import identities
from derivations.kernel.algebra import ONE, ZERO, Atom, Scalar, Unproved
from derivations.kernel.context import NONZERO, Context, Signs
from derivations.kernel.inverses import determinant, inverse
from derivations.kernel.matrices import SINGLE, Matrix, Word, flip, shape
from derivations.kernel.words import count, multiply, trace
from derivations.search.cases import carried, conditions_of, in_each_case
from derivations.search.knowledge import in_scope, of_kind, seen

MOST_RULES = 80
LONGEST_OVERLAP = 11
MOST_DETERMINANTS = 14


def unknown(ctx: Context, zero: Scalar) -> Atom | None:
    """An atom in which the equation is linear: one of unknown sign if possible, and a size last."""
    sizes = frozenset[Atom]().union(
        *(size.variables for v in ctx.variables if v.kind == "letter" for size in shape(v))
    )
    candidates = []
    for atom in zero.atoms:
        linear = {dict(monomial).get(atom, 0) for monomial in zero.terms} <= {0, 1}
        nested = any(atom in other.inside for other in zero.atoms if other != atom)
        below = any(atom in f.atoms for f in zero.divisors)
        plain = atom.kind not in ("exp", "pi", "abs", "root", "above", "zero", "parity") and atom.variables
        if linear and plain and not nested and not below and ctx.sign(c := zero.coefficient(atom)) <= NONZERO:
            is_bound = atom.kind == "variable" and atom.args[0][0] in "#@"
            loose = len(ctx.evident(Scalar.of(atom)))
            candidates.append((is_bound, atom not in sizes, atom.kind == "det", loose, not c.atoms, atom))
    return max(candidates)[-1] if candidates else None


def leading(ctx: Context, zero: Matrix) -> Word | None:
    """A letter that the equation defines, if there is one, and otherwise its longest word."""
    words = sorted(zero.terms, key=lambda word: (len(word), word), reverse=True)
    for word in words:
        rest = Matrix(zero.shape, {w: c for w, c in zero.terms.items() if w != word})
        names = {atom for letter in word for atom in letter.inside if atom.kind in ("letter", "inv")}
        if (
            len(word) == 1
            and word[0].kind in ("letter", "inv")
            and word[0] not in rest.inside | zero.terms[word].inside
        ):
            return word
        factored = any(letter.kind == "diag" for other in rest.terms for letter in other)
        if factored and names and names.isdisjoint(rest.inside) and all(x.kind != "diag" for x in word):
            return word  # XᵀX = Q diag(s) Qᵀ is meant to be read from left to right
    return words[0] or None


def multipliers(ctx: Context, matrix: Matrix) -> Iterator[tuple[Matrix, Matrix]]:
    """Nothing at first; then what clears an inverse at the start or the end of a word."""
    left, right = map(Matrix.identity, matrix.shape)
    yield left, right
    yield from dict.fromkeys((w[0].args[0], right) for w in matrix.terms if w and w[0].kind == "inv")
    yield from dict.fromkeys((left, w[-1].args[0]) for w in matrix.terms if w and w[-1].kind == "inv")


def _once(ctx: Context, stage: str, atoms: list[Atom]) -> list[Atom]:
    """The atoms, unless an enclosing case has already been through this stage for each."""
    return atoms if set(atoms) - {atom for (atom,) in seen(ctx, stage)} else []


def with_inverses(ctx: Context, value: Scalar, wanted: Signs) -> None:
    """Add AA⁻¹ = I for each inverse, and what follows where two equations overlap."""
    letters = [atom for atom in of_kind(value, "inv", *["letter"] * bool(ctx.rules)) if in_scope(ctx, atom)]
    if not _once(ctx, "inverted", letters) or len(seen(ctx, "completed")) > 2:
        return
    conditions = conditions_of(ctx, value)

    def prepare(case: Context) -> None:
        case.seen += [("completed", case.depth), *(("inverted", letter) for letter in letters)]
        case.seen.append(("goal", value))
        _two_sided(case)
        current, done, tried = value, set[Atom](), set[tuple[Word, int]]()
        for _ in range(4):
            waiting = [
                a for a in (*of_kind(current, "inv"), *_in_rules(ctx)) if a not in done and in_scope(case, a)
            ]
            for letter in [a for a in waiting if not any(b in a.inside for b in waiting if b != a)]:
                done.add(letter)
                case.seen.append(("inverted", letter))
                with suppress(Unproved):
                    if not any(
                        propose(case, letter.args[0]) for propose in (_spectral, _rank_one, _adjugate)
                    ):
                        identities.inverts(case, letter.args[0])
            while current and _resolve_overlaps(case, tried):
                current = carried(case, value, conditions)
            current = carried(case, value, conditions)
            if not current or not waiting:
                break
        if current:
            case.refresh()

    in_each_case(ctx, value, wanted, ZERO, prepare)


def _in_rules(ctx: Context) -> list[Atom]:
    if seen(ctx, "completed"):
        return []
    sides = [side for word, rest in ctx.rules.items() for side in (Matrix.word(*word), rest)]
    invertible = (fact.atom for fact, signs in ctx.assumed if ctx.rules and signs == NONZERO)
    sides += [inverse(ctx, atom.args[0]) for atom in invertible if atom and atom.kind == "det"]
    return [letter for side in sides for letter in of_kind(side, "inv")]


def _two_sided(ctx: Context) -> None:
    """A square matrix with an inverse on one side has it on both."""
    for word, rest in list(ctx.rules.items()):
        if (
            len(word) == 2
            and list(rest.terms) == [()]
            and shape(word[0]) == rest.shape
            and word[0].kind != "inv"
        ):
            with suppress(Unproved):
                identities.inverse_is(ctx, Matrix.word(word[0]), Matrix.word(word[1]) * rest.terms[()] ** -1)


def outer_product(matrix: Matrix) -> tuple[Matrix, Matrix] | None:
    """A column and a row whose product is the matrix's terms of rank one, or some of them."""
    cells: dict[tuple[Word, Word], Scalar] = {}
    for word, c in matrix.terms.items():
        k = next((k + 1 for k, letter in enumerate(word) if shape(letter)[1] == SINGLE), 0)
        cells |= {(word[:k], word[k:]): c} if k else {}
    if not cells:
        return None
    (first, last), pivot = next(iter(cells.items()))
    u = Matrix((matrix.shape[0], SINGLE), {a: c for (a, b), c in cells.items() if b == last})
    v = Matrix((SINGLE, matrix.shape[1]), {b: c / pivot for (a, b), c in cells.items() if a == first})
    if all(cells.get((a, b)) == c * d for a, c in u.terms.items() for b, d in v.terms.items()):
        return u, v
    return u, Matrix(v.shape, {last: ONE})


def _rank_one(ctx: Context, matrix: Matrix) -> bool:
    """Propose the Sherman-Morrison inverse, which the kernel multiplies out."""
    with suppress(Unproved):
        if pair := outer_product(matrix):
            u, v = pair
            base = inverse(ctx, matrix - multiply(ctx, u, v))
            weight = ctx.reciprocal(multiply(ctx, v, base, u).scalar + 1)
            identities.inverse_is(ctx, matrix, base - multiply(ctx, base, u, v, base) * weight)
            return True
    return False


def _spectral(ctx: Context, matrix: Matrix) -> bool:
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
            identities.inverse_is(ctx, matrix, along + outside * ctx.reciprocal(c) if outside else along)
            return True
    return False


def _adjugate(ctx: Context, matrix: Matrix) -> bool:
    """Propose (tr(A)I - A)/det A, the inverse of a 2×2 matrix, if it is wanted entry by entry."""
    if matrix.size.args[0] != ONE * 2 or not any(of_kind(part, "unit") for (part,) in seen(ctx, "goal")):
        return False
    with suppress(Unproved):
        identities.two_by_two(ctx, matrix)
        adjugate = Matrix.identity(matrix.size) * trace(ctx, matrix) - matrix
        identities.inverse_is(ctx, matrix, adjugate * ctx.reciprocal(determinant(ctx, matrix)))
        return True
    return False


def _resolve_overlaps(ctx: Context, tried: set[tuple[Word, int]]) -> bool:
    """One round of Knuth-Bendix completion, on the shortest overlaps that give something new."""
    leads = list(ctx.rules)
    for letter in sorted(
        {x for w, rest in ctx.rules.items() for x in (*w, *of_kind(rest, "inv"))} | _inverted(ctx)
    ):
        if letter.kind == "inv" and list(letter.args[0].terms.values()) == [ONE]:
            (base,) = letter.args[0].terms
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
            identities.associates(ctx, word, start, end)
    return len(ctx.rules) > rules


def _inverted(ctx: Context) -> set[Atom]:
    return {letter for (letter,) in seen(ctx, "inverted")}


def with_determinants(ctx: Context, value: Scalar, wanted: Signs) -> None:
    """Relate each determinant to others, by taking out factors and by Sylvester's identity."""
    atoms = [atom for atom in of_kind(value, "det") if in_scope(ctx, atom)]
    if not _once(ctx, "related", atoms) or len(seen(ctx, "determinants")) > 1:
        return

    def prepare(case: Context) -> None:
        case.seen += [("determinants", case.depth), *(("related", atom) for atom in atoms)]
        for a, b, result in seen(ctx, "*"):
            if a.shape == b.shape == result.flipped.shape and a.shape[0] != SINGLE and in_scope(ctx, result):
                with suppress(Unproved):
                    if set(determinant(case, result).atoms) & set(atoms) and len(result.terms) > 1:
                        identities.determinants_multiply(case, a, b)
        for atom in atoms:
            identities.two_by_two(case, atom.args[0])
        waiting, visited = [(atom.args[0], 0) for atom in atoms], set[Matrix]()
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


def _neighbours(ctx: Context, matrix: Matrix) -> Iterator[Matrix]:
    """Matrices whose determinant the kernel has just related to this one's."""
    identity = Matrix.identity(matrix.size)
    with suppress(Unproved):
        if () in matrix.terms:
            rest = matrix * ctx.reciprocal(matrix.terms[()]) - identity
            for u, v in _splittings(rest):
                identities.sylvester(ctx, u, v)
                yield Matrix.identity(v.shape[0]) + multiply(ctx, v, u)
    for word in matrix.terms:
        with suppress(Unproved):
            if word and () not in matrix.terms and ctx.sign(determinant(ctx, Matrix.word(*word))) <= NONZERO:
                undone = inverse(ctx, Matrix.word(*word))
                identities.determinants_multiply(ctx, matrix, undone)
                yield multiply(ctx, matrix, undone)
            if word and word[-1].kind == "inv" and (len(word) > 1 or len(word[-1].args[0].terms) > 1):
                identities.inverts(ctx, word[-1].args[0])
                identities.determinants_multiply(ctx, matrix, word[-1].args[0])
                yield multiply(ctx, matrix, word[-1].args[0])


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


def with_entries(ctx: Context, value: Scalar, wanted: Signs) -> None:
    """Write products as sums over entries where a diagonal, a built vector or a fixed size is involved."""

    def cuts(word: Word, cyclic: bool) -> Iterator[int]:
        for k in range(0 if cyclic else 1, len(word)):
            a, b = flip(word[k - 1 : k] or word[-1:])[0], word[k]
            kinds = {x.args[0].kind if x.kind == "T" else x.kind for x in (a, b)}
            if "unit" not in kinds and (
                kinds & {"diag", "vector"} or count(ctx, shape(b)[0]).number is not None
            ):
                yield k

    def expandable(scalar: Scalar) -> list[tuple[Atom, int]]:
        atoms = (atom for atom in of_kind(scalar, "dot", "trace") if in_scope(ctx, atom))
        return [(atom, k) for atom in atoms for k in list(cuts(atom.args, atom.kind == "trace"))[:1]]

    def prepare(case: Context) -> None:
        case.seen += [("expanded", atom) for atom, _ in expandable(value)]
        for atom, k in expandable(value):
            word = atom.args[k:] + atom.args[:k]
            with suppress(Unproved):
                if atom.kind == "dot":
                    identities.by_entries(case, Matrix.word(*atom.args[:k]), Matrix.word(*atom.args[k:]))
                else:
                    identities.by_entries(case, Matrix.identity(shape(word[0])[0]), Matrix.word(*word))

    if _once(ctx, "expanded", [atom for atom, _ in expandable(value)]):
        in_each_case(ctx, value, wanted, ZERO, prepare)


def with_lengths(ctx: Context, value: Scalar, wanted: Signs) -> None:
    """A vector whose squared length is known to be 0 is the zero vector."""
    words = [atom.args for atom, solution in ctx.equations.items() if atom.kind == "dot" and not solution]
    halves = [Matrix.word(*w[len(w) // 2 :]) for w in words if w == flip(w) and len(w) % 2 == 0]
    halves += [
        Matrix.word(*w[1:]) for w in ctx.rules if len(w) > 2 and flip(w[:1]) == w[1:2] and not ctx.rules[w]
    ]
    if halves and not seen(ctx, "lengths"):

        def prepare(case: Context) -> None:
            case.seen.append(("lengths", 0))
            for half in halves:
                identities.no_length(case, half)

        in_each_case(ctx, value, wanted, ZERO, prepare)
