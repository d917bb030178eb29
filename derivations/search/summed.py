"""Signs of expressions in sums: bring them under one Σ and look at a single term."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import permutations

from derivations.kernel.algebra import ONE, ZERO, Atom, Scalar, Unproved, total
from derivations.kernel.context import NIL, NONNEGATIVE, POSITIVE, Context, Signs
from derivations.kernel.functions import indicator, root
from derivations.kernel.identities import interchange
from derivations.kernel.inequalities import combination, step_by_step, tangent, termwise
from derivations.kernel.matrices import Matrix, shape
from derivations.kernel.sums import as_term, summation
from derivations.kernel.words import count, entry
from derivations.search.cases import in_each_case
from derivations.search.knowledge import in_scope, of_kind, seen
from derivations.search.logarithms import tangents
from derivations.search.polynomials import add_up

Range = tuple[Scalar, Scalar]


def _ranges(ctx: Context, value: Scalar) -> list[Range]:
    """The ranges of the value's sums and, where the claim wrote a sum, of those."""
    own = [atom.args[2:] for atom in value.atoms if atom.kind == "sum"]
    own += [(ONE, count(ctx, shape(atom.args[0])[0])) for atom in value.atoms if atom.kind == "trace"]
    hidden = any(atom.kind in ("dot", "trace") for atom in value.atoms)
    written = [(lower, upper) for lower, upper, *_ in seen(ctx, "Sum") if upper is not None] if hidden else []
    bounded = [(ONE, count(ctx, matrix.shape[0])) for matrix, _ in ctx.entrywise] if hidden else []
    return [
        ends for ends in dict.fromkeys(own + written + bounded) if all(in_scope(ctx, end) for end in ends)
    ][:3]


def _summand(ctx: Context, atom: Atom, ends: Range) -> Scalar | None:
    """The term whose sum over this range is the atom."""
    inner, i = ctx.over("integer", *ends)
    if atom.kind == "sum" and atom.args[2:] == ends:
        return inner.rebuild(atom.args[1], {atom.args[0]: i})  # type: ignore[no-any-return]
    word = atom.args if atom.kind in ("dot", "trace") else ()
    if atom.kind == "trace" and (ONE, count(ctx, shape(word[0])[0])) == ends:
        return entry(inner, Matrix.word(*word), i, i)

    def kind(k: int) -> str:
        return str(word[k].args[0].kind if word[k].kind == "T" else word[k].kind)

    cuts = [
        k for k in range(1, len(word)) if (ONE, count(ctx, shape(word[k])[0])) == ends and atom.kind == "dot"
    ]
    cuts = [k for k in cuts if "unit" not in (kind(k - 1), kind(k))]
    if not cuts:
        return None
    k = min(cuts, key=lambda k: ("ones" not in (kind(k - 1), kind(k)), abs(2 * k - len(word))))
    return entry(inner, Matrix.word(*word[:k]), ONE, i) * entry(inner, Matrix.word(*word[k:]), i)


def _under_one_sum(
    ctx: Context, value: Scalar, ends: Range, kinds: tuple[str, ...]
) -> tuple[list[Scalar], Scalar]:
    """Terms whose sums are the parts of the value that have such a sum as a factor, and the rest."""
    parts, rest = list[Scalar](), value
    for atom in sorted(value.atoms, key=lambda atom: (atom.kind != "sum", -atom)):
        below = any(atom in f.atoms for f in value.divisors)
        if atom.kind in kinds and not below and (term := _summand(ctx, atom, ends)) is not None:
            for k in sorted({k for monomial in rest.terms for a, k in monomial if a == atom and k > 0}):
                weight = rest.coefficient(atom, k) * Scalar.of(atom) ** (k - 1)
                parts, rest = [*parts, term * weight], rest - weight * atom
    return parts, rest


def regrouped(ctx: Context, value: Scalar, wanted: Signs) -> None:
    """Sums of fractions, brought over one denominator."""
    for ends in dict.fromkeys(a.args[2:] for a in value.atoms if a.kind == "sum" and a.args[1].divisors):
        parts, _ = _under_one_sum(ctx, value, ends, ("sum",))
        if (zero := termwise(ctx, [*parts, -total(parts)], *ends)) and ctx.holds(value - zero, wanted):
            add_up(ctx, zero, value - zero)
            return


def merged(ctx: Context, value: Scalar, wanted: Signs) -> None:
    for ends in _ranges(ctx, value):
        inner, length = ctx.over("integer", *ends)[0], ends[1] - ends[0] + 1
        parts, rest = _under_one_sum(ctx, value, ends, ("sum", "dot", "trace"))
        options = [[*parts, rest / length], parts] if rest and length else [parts]
        options += [[*parts, term] for term in _assumed_sums(ctx, rest, ends)]
        for terms in options if parts else ():
            with suppress(Unproved):
                left = value - total(
                    summation(ctx, as_term(t, _index(ctx, ends)), *ends).scalar for t in terms
                )
                if left == value or not ctx.sign(left) <= wanted | NIL:
                    continue
                if inner.holds(
                    inner.checked(total(terms)), wanted | NIL if ctx.evident(left) == POSITIVE else wanted
                ):
                    add_up(ctx, termwise(ctx, terms, *ends), left)
                    return


def jensen(ctx: Context, value: Scalar, wanted: Signs) -> None:
    """Bound the logarithm in each term by a tangent, and add up."""
    for ends in dict.fromkeys(
        a.args[2:] for a in value.atoms if a.kind == "sum" and of_kind(a.args[1], "log")
    ):
        inner = ctx.over("integer", *ends)[0]
        parts, rest = _under_one_sum(ctx, value, ends, ("sum",))
        for spread in (rest / (ends[1] - ends[0] + 1), *_assumed_sums(ctx, rest, ends)):
            for x, weight in tangents(inner, total(parts) + spread)[:2]:
                fact = termwise(ctx, [combination(inner, [[(tangent(inner, x), 1), (weight, 1)]])], *ends)
                if not of_kind(value - fact, "log") and ctx.holds(value - fact, wanted):
                    add_up(ctx, fact, value - fact)
                    return


def _index(ctx: Context, ends: Range) -> Scalar:
    return ctx.over("integer", *ends)[1]


def _assumed_sums(ctx: Context, rest: Scalar, ends: Range) -> Iterator[Scalar]:
    """Terms that sum to `rest` by assumption: with Σp = Σq = 1, a constant c is Σcp, and 0 is Σ(q - p)."""
    terms = []
    for atom, solution in list(ctx.equations.items()):
        if solution.number and in_scope(ctx, atom) and (term := _summand(ctx, atom, ends)) is not None:
            terms.append(term / solution)
    yield from (term * rest for term in terms if rest)
    yield from (a * (rest + 1) - b for a, b in permutations(terms[:3], 2))


def cauchy_schwarz(ctx: Context, value: Scalar, wanted: Signs) -> None:
    """(Σg)² ≤ Σf Σh where g² = fh and f > 0, from Σ f(g/f - c)² ≥ 0."""
    for ends in _ranges(ctx, value):
        inner, i = ctx.over("integer", *ends)
        terms = list(filter(None, (_summand(ctx, atom, ends) for atom in value.atoms)))[:4]
        for a, h in permutations([*terms, ONE], 2):
            for geometric in (False, True):
                with suppress(Unproved):
                    g = root(inner, a * h) if geometric else a
                    f = inner.checked(g * g / h)
                    if f == h or not inner.sign(f) <= POSITIVE:
                        continue
                    mass, first, second = (summation(ctx, as_term(t, i), *ends).scalar for t in (f, g, h))
                    if not set((mass * second - first * first).atoms) <= set(value.atoms):
                        continue
                    term = combination(inner, [[(f, 1), (g / f - first * ctx.reciprocal(mass), 2)]])
                    if _dominates(ctx, value, wanted, termwise(ctx, [term], *ends)):
                        return


def _dominates(ctx: Context, value: Scalar, wanted: Signs, fact: Scalar) -> bool:
    """Take away the multiple of a fact that removes one of its sums."""
    for atom in (atom for atom in fact.atoms if atom.kind in ("sum", "dot") and fact.coefficient(atom)):
        with suppress(Unproved):
            weight = ctx.checked(value.coefficient(atom) / fact.coefficient(atom))
            if (
                weight
                and ctx.sign(weight) <= NONNEGATIVE
                and ctx.sign(rest := value - fact * weight) <= wanted
            ):
                add_up(ctx, combination(ctx, [[(fact, 1), (weight, 1)]]), rest)
                return True
    return False


def one_term(ctx: Context, value: Scalar, wanted: Signs) -> None:
    """A sum of terms that are not negative is at least any one of them."""
    indices = [u.args[0] for fact in (value, *(f for f, _ in ctx.assumed)) for u in of_kind(fact, "unit")]
    indices = [k for k in dict.fromkeys(indices) if in_scope(ctx, k)][:2]
    for ends in _ranges(ctx, value) if indices else ():
        inner, i = ctx.over("integer", *ends)
        parts, rest = _under_one_sum(ctx, value, ends, ("sum", "dot"))
        options = [total(parts), total(parts) + rest / (ends[1] - ends[0] + 1)] if parts else []
        options += [total(parts) + term for term in _assumed_sums(ctx, rest, ends)]
        options += [t for atom in ctx.equations if in_scope(ctx, atom) and (t := _summand(ctx, atom, ends))]
        for term, k in ((term, k) for term in dict.fromkeys(options) for k in indices):
            with suppress(Unproved):
                if inner.holds(inner.checked(term), NONNEGATIVE):
                    others = combination(inner, [[(term, 1), (ONE - indicator(inner, i - k, NIL), 2)]])
                    fact = termwise(ctx, [others], *ends)
                    left = value - fact
                    if not any(atom.kind == "sum" for atom in left.atoms) and ctx.holds(left, wanted):
                        add_up(ctx, fact, left)
                        return


def by_induction(ctx: Context, value: Scalar, wanted: Signs) -> None:
    """Over the length of the sums that are left."""
    lengths = {
        n for atom in value.atoms if atom.kind == "sum" for n in atom.args[3].atoms if n.kind == "variable"
    }
    for n in sorted(lengths)[:1]:
        step_by_step(ctx, value, n, ONE if ctx.sign(n.scalar) <= POSITIVE else ZERO, wanted)


def interchanged(ctx: Context, value: Scalar, wanted: Signs) -> None:
    """Swap the order of each double sum."""
    done = {atom for (atom,) in seen(ctx, "swapped")}
    pairs = [
        (outer, inner)
        for outer in of_kind(value, "sum")
        for inner in outer.args[1].atoms
        if inner.kind == "sum" and in_scope(ctx, outer) and outer not in done
    ]

    def prepare(case: Context) -> None:
        case.seen += [("swapped", atom) for atom in of_kind(value, "sum")]
        for outer, inner in pairs:
            (i, _, low, high), (j, _, first, last) = outer.args, inner.args
            ranges = (first, last, low, high)
            if i in last.variables:  # j ≤ i + c
                c = last - i
                ranges = (first, high + c, Scalar.of(j) - c, high)
            with suppress(Unproved):
                interchange(case, outer, inner, ranges)

    if pairs and len(done) < 12:
        in_each_case(ctx, value, wanted, ZERO, prepare)
