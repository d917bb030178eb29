"""Writes what was found as briefly as it can, in the names that the result has defined."""

from __future__ import annotations

from collections.abc import Collection, Iterator

import sympy

from derivations.derive.algebra import Algebra
from derivations.derive.features import ENTRY
from derivations.derive.printing import size
from derivations.derive.words import Factor, Matrix, Scalar, scale
from derivations.notation.document import written_out
from derivations.notation.tree import Apply, Bind, Expr, Name, free_names, has_op, substitute, walk

_LONG = 12  # operations


class Tidier:
    """Knows the abbreviations among `names`, and which sum each of them can stand in for."""

    def __init__(self, algebra: Algebra, names: Collection[str]) -> None:
        self.algebra = algebra
        self.scalars: list[tuple[Scalar, Scalar]] = []
        self.matrices: list[tuple[Matrix, Matrix]] = []
        self.sums: dict[Scalar, Scalar] = {}
        for name in names:
            body = written_out(algebra.bodies[name], algebra.scope, names)
            short, long = algebra.read(Name(name)), algebra.read(body)
            if isinstance(body, Bind) and body.op == "Vector":
                entry = substitute(body.body, {body.variable: Name(ENTRY)})
                self._learn_sum(algebra.atom(Apply("index", (Name(name), Name(ENTRY)))), algebra.read(entry))
            if isinstance(long, dict):
                self.matrices.append((short, long))
            elif not long.is_number:
                self.scalars.append((short, long))
                self._learn_sum(short, long)
                self._learn_sum(short, self._opened(long))

    def scalar(self, value: Scalar) -> Scalar:
        folded = (self._without_sums(form) for form in (value, self._opened(value)))
        forms = [value, *(form for one in dict.fromkeys(folded) for form in self._forms(one))]
        return self._with_complements(min(forms, key=self._cost))

    def matrix(self, value: Matrix) -> Matrix:
        for short, long in self.matrices:
            match [*long.items()]:
                case [((Factor(Bind("Sum")) as whole,), c)]:
                    [(name,)] = short
                    value = {
                        tuple(name if one == whole else one for one in word): own / c ** word.count(whole)
                        for word, own in value.items()
                    }
        for short, long in self.matrices:
            if (
                long.keys() == value.keys()
                and len(ratios := {sympy.cancel(value[w] / long[w]) for w in long}) == 1
            ):
                value = scale(ratios.pop(), short)
                break
        return {word: self.scalar(c) for word, c in value.items()}

    def quotient(self, left: Matrix, right: Matrix | None = None) -> Expr:
        """The inverse of `left`, times `right`, with both scaled so as to be shortest."""
        algebra = self.algebra
        trees = []
        for common in dict.fromkeys(
            [sympy.Integer(1), *left.values(), *(c.as_coeff_Mul()[0] for c in left.values())]
        ):
            inverse = algebra.inverse(self.matrix(scale(1 / common, left)))
            if right is None:
                trees.append(algebra.write(self.matrix(scale(1 / common, inverse))))
                continue
            scaled = self.matrix(scale(1 / common, right))
            trees.append(algebra.write(self.matrix(algebra.multiply(inverse, scaled))))
            if len(scaled) > 1:
                trees.append(Apply("*", (algebra.write(inverse), algebra.write(scaled))))
        return min(trees, key=size)

    def _with_complements(self, value: Scalar) -> Scalar:
        """With each factor p q - 1, for probabilities p and q, as -(1 - p q)."""
        kinds, trees = self.algebra.kinds, self.algebra.trees

        def is_chance(atom: Scalar) -> bool:
            tree = trees.get(atom)
            return isinstance(tree, Name) and tree.name in kinds and kinds[tree.name].entries == "probability"

        sign, factors = 1, []
        for factor in sympy.Mul.make_args(value):
            base, k = factor.as_base_exp()
            is_turned = (
                not value.is_Add and k.is_Integer and all(map(is_chance, sympy.Mul.make_args(base + 1)))
            )
            sign *= (-1) ** k if is_turned else 1
            factors.append((-base) ** k if is_turned else factor)
        return sign * sympy.Mul(*factors)

    def _cost(self, value: Scalar) -> tuple[int, int, int]:
        """The size and, to settle a tie, how many names are subtracted and how many are repeated."""
        tree = self.algebra.write(value)
        minus = [node.args[-1] for node in walk(tree) if isinstance(node, Apply) and node.op in ("-", "neg")]
        repeated = sum(isinstance(node, Name) for node in walk(tree)) - len(free_names(tree))
        return size(tree), sum(len(free_names(part)) for part in minus), repeated

    def _forms(self, value: Scalar) -> Iterator[Scalar]:
        for form in dict.fromkeys([*_rearranged(value), *self._apart(value)]):
            yield form
            for short, long in self.scalars:
                if long.free_symbols <= form.free_symbols:
                    yield form.subs(long, short)

    def _apart(self, value: Scalar) -> Iterator[Scalar]:
        """With the term in one sum set apart, as a scatter is from the square that is left."""
        for atom in sorted(value.free_symbols, key=str) if sympy.count_ops(value) > _LONG else ():
            tree = self.algebra.trees[atom]
            body = self.algebra.bodies.get(tree.name) if isinstance(tree, Name) else tree
            if body and has_op(body, "Sum") and not (slope := sympy.diff(value, atom)).has(atom):
                yield sympy.factor(slope) * atom + sympy.factor(value.subs(atom, 0))

    def _sums_in(self, value: Scalar) -> dict[Scalar, Bind]:
        trees = {atom: self.algebra.trees[atom] for atom in sorted(value.free_symbols, key=str)}
        return {atom: tree for atom, tree in trees.items() if isinstance(tree, Bind) and tree.op == "Sum"}

    def _opened(self, value: Scalar) -> Scalar:
        """With the powers inside its sums multiplied out."""
        algebra = self.algebra
        return value.xreplace(
            {
                atom: algebra.summed(algebra.read(tree.body), tree.variable, tree.args, open_powers=True)
                for atom, tree in self._sums_in(value).items()
            }
        )

    def _learn_sum(self, short: Scalar, long: Scalar) -> None:
        if sums := self._sums_in(long):
            largest = max(sums, key=lambda atom: size(sums[atom]))
            slope = sympy.diff(long, largest)
            if largest not in self.sums and slope != 0 and not slope.has(largest):
                self.sums[largest] = (short - long.subs(largest, 0)) / slope

    def _without_sums(self, value: Scalar) -> Scalar:
        for _ in self.sums:
            value = value.xreplace(self.sums)
        return value


def _rearranged(value: Scalar) -> Iterator[Scalar]:
    """The same value, multiplied out, factorised, over one denominator, and so on."""
    yield value
    has_root = any(abs(power.exp) == sympy.S.Half for power in value.atoms(sympy.Pow))
    if has_root and not value.could_extract_minus_sign():
        yield sympy.Pow(value**2, sympy.S.Half, evaluate=False)
        yield 1 / sympy.sqrt(sympy.expand(value**-2))
    if not value.has(sympy.Add) or _is_plain_sum(value):
        return
    expanded, together = sympy.expand(value), sympy.together(value)
    yield from (expanded, sympy.factor_terms(expanded), sympy.factor(value))
    above, below = map(sympy.expand, sympy.fraction(together))
    yield from (above / below, -above / -below, 1 / sympy.expand(1 / together))
    plain = sympy.Add(*(term for term in sympy.Add.make_args(expanded) if term.as_coeff_Mul()[1].is_Symbol))
    if plain != 0:
        yield plain + sympy.factor(expanded - plain)
    for atom in sorted(value.free_symbols, key=str):
        shared = expanded.is_Add and all(term.has(atom) for term in expanded.args)
        if shared and not (rest := sympy.expand(expanded / atom)).has(atom):
            yield atom * rest


def _is_plain_sum(value: Scalar) -> bool:
    """Such as a - b + 1, which nothing makes shorter."""
    return bool(value.is_Add) and all(term.is_Atom or (-term).is_Atom for term in value.args)
