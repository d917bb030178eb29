"""Expressions as SymPy scalars and as sums of matrix words, over atoms that stand for trees.

Nothing here is trusted, so it takes liberties, such as splitting the logarithm of any product.
"""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from typing import Any

import sympy

from derivations.derive.printing import SYMPY_FUNCTIONS, scalar_tree, sum_tree
from derivations.derive.words import (
    Factor,
    Matrix,
    Scalar,
    Word,
    add,
    collect,
    form_of,
    scale,
    total,
    transpose,
    transposed,
    word_tree,
)
from derivations.notation.document import Declaration, Kind, Scope
from derivations.notation.shapes import Shape, shape_of
from derivations.notation.tree import (
    ONE,
    Apply,
    Bind,
    Expr,
    Name,
    Number,
    children,
    free_names,
    has_op,
    operations,
    rational,
    substitute,
    with_children,
)

_FORMS = {"vector": "column", "simplex": "column", "matrix": "general", "posdef": "symmetric"}


class Algebra:
    """Translates trees, and remembers what each SymPy symbol stands for.

    Whatever holds one of `variables` is multiplied out and taken out of sums; the rest is left as written.
    With `brackets`, that goes for a sum of matrices in a product too. In a sum, the data come last.
    """

    def __init__(self, scope: Scope, variables: Collection[str], brackets: bool = False) -> None:
        sizes = (name for name, kind in scope.kinds.items() if kind.entries == "size")
        summaries = (one.name for one in scope.definitions if any(operations([one.body], "Sum")))
        self.brackets, self.later = brackets, frozenset({*scope.randoms, *sizes, *summaries})
        self.variables = frozenset(variables)
        self.kinds = {one.name: one.kind for one in scope.declarations}
        self.bodies = {one.name: one.body for one in scope.definitions if not one.parameters}
        self.scope = scope
        self.trees: dict[Scalar, Expr] = {}
        self.words: dict[Scalar, Word] = {}
        self._symbols: dict[Expr, Scalar] = {}

    def read(self, tree: Expr) -> Any:
        """A `Scalar` or a `Matrix`, as the tree's shape has it."""
        match tree:
            case Number(number):
                return sympy.Rational(number.numerator, number.denominator)
            case Name(name):
                return self._leaf(tree, self._form_of_name(name))
            case Apply("pi"):
                return sympy.pi
            case Apply("+", (left, right)):
                return add(self.read(left), self.read(right))
            case Apply("-", (left, right)):
                return add(self.read(left), scale(-1, self.read(right)))
            case Apply("neg", (inner,)):
                return scale(-1, self.read(inner))
            case Apply("*", (left, right)):
                return self.multiply(self._operand(left), self._operand(right))
            case Apply("/", (left, right)):
                return scale(self._reciprocal(right), self.read(left))
            case Apply("^", (base, exponent)):
                return self._power(tree, self.read(base), self.read(exponent))
            case Apply("T", (inner,)):
                return transpose(self._operand(inner))
            case Apply("inv", (inner,)):
                return self.inverse(self.read(inner))
            case Apply("det", (inner,)):
                return self._determinant(self.read(inner))
            case Apply("trace", (inner,)):
                return self.trace(self.read(inner))
            case Apply("zeros" | "zero_matrix"):
                return sympy.Integer(0)
            case Apply("log", (inner,)):
                return self.logarithm(inner)
            case Apply("index", (vector, index)):
                if not isinstance(entries := self.read(vector), dict):  # 0, or a vector of one entry
                    return entries
                return total(c * self._entry(word, index) for word, c in entries.items())
            case Apply("Beta", (a, b)) if ONE in (a, b):
                return 1 / self.read(b if a == ONE else a)
            case Apply(op, arguments) if op in SYMPY_FUNCTIONS:
                return SYMPY_FUNCTIONS[op](*map(self.read, arguments))
            case Bind("Sum", index, body, bounds):
                return self.summed(self.read(body), index, bounds)
            case Apply("diff", (inner, Name(name))) if self._is_explicit(value := self.read(inner), name):
                return sympy.diff(value, self.atom(Name(name)))
            case Bind("at", name, body, (point,)) if self._is_explicit(value := self.read(body), name):
                return value.subs(self.atom(Name(name)), self.read(point))
            case Apply("I"):
                return self._leaf(tree, "identity")
            case Apply("diag"):
                return self._leaf(tree, "symmetric")
            case Apply("ones" | "unit" | "row" | "column") | Bind("Vector"):
                return self._leaf(tree, "column")
            case Apply("member", (Name(name), _)):
                return self._leaf(tree, _FORMS[self.kinds[name].member])
        shape = self.shape(tree)
        return self._leaf(tree, "scalar" if shape.is_scalar else "column" if shape.is_vector else "general")

    def shape(self, tree: Expr) -> Shape:
        return shape_of(tree, self.scope_of(tree))

    def scope_of(self, tree: Expr) -> Scope:
        """A name that is not declared is taken for the index of a sum."""
        indices = sorted(tree.free - self.kinds.keys() - self.scope.abbreviations.keys())
        declared = (*self.scope.declarations, *(Declaration(one, Kind(entries="size")) for one in indices))
        return replace(self.scope, declarations=declared) if indices else self.scope

    def write(self, value: Matrix | Scalar) -> Expr:
        if not isinstance(value, dict):
            if value.has(sympy.log(sympy.pi)) and value.has(sympy.log(2)):
                value = value.xreplace({sympy.log(sympy.pi): sympy.log(2 * sympy.pi) - sympy.log(2)})
            return scalar_tree(value, self.trees, self.later)
        terms = [scalar_tree(c, self.trees, self.later, word_tree(word)) for word, c in value.items()]
        return sum_tree(sorted(terms, key=lambda term: isinstance(term, Name) and term.name in self.later))

    def atom(self, tree: Expr) -> Scalar:
        key = _with_standard_bound_names(tree)
        if key not in self._symbols:
            kind = self.kinds.get(tree.name) if isinstance(tree, Name) else None
            sign = "positive" if kind and kind.entries in ("positive", "probability", "size") else "real"
            self._symbols[key] = sympy.Symbol(f"atom{len(self._symbols)}", **{sign: True})
            self.trees[self._symbols[key]] = tree
        return self._symbols[key]

    def holding(self, value: Scalar, names: Collection[str]) -> set[Scalar]:
        """The atoms of a scalar in which any of these names is free."""
        return {atom for atom in value.free_symbols if not free_names(self.trees[atom]).isdisjoint(names)}

    def multiply(self, left: Matrix | Scalar, right: Matrix | Scalar) -> Matrix | Scalar:
        if not isinstance(left, dict):
            return scale(left, right)
        if not isinstance(right, dict):
            return scale(right, left)
        return total(scale(a * b, self._word(u + v)) for u, a in left.items() for v, b in right.items())

    def inverse(self, value: Matrix | Scalar) -> Matrix | Scalar:
        if not isinstance(value, dict):
            return 1 / value
        if len(value) > 1:
            common = self._common(value)
            value, outside = scale(1 / common, value), 1 / common
        else:
            [(word, c)] = value.items()
            value, outside = {word: sympy.Integer(1)}, 1 / c
            match word:
                case (Factor(form="identity"),):
                    return scale(outside, value)
                case (Factor(Apply("inv", (inner,)), transposed=False),):
                    return scale(outside, self._operand(inner))
        form = "symmetric" if transpose(value) == value else "general"
        return {(Factor(Apply("inv", (self.write(value),)), form),): outside}

    def logarithm(self, tree: Expr) -> Scalar:
        match tree:
            case Apply("*" | "/" as op, (left, right)) if not isinstance(self.read(left), dict):
                return self.logarithm(left) + (1 if op == "*" else -1) * self.logarithm(right)
            case Apply("^", (base, exponent)):
                return self.read(exponent) * self.logarithm(base)
            case Apply("sqrt", (inner,)):
                return self.logarithm(inner) / 2
            case Apply("exp", (inner,)):
                return self.read(inner)
            case Bind("Product", index, body, bounds):
                return self.summed(self.logarithm(body), index, bounds)
            case Apply("binomial", (whole, part)):
                n, k = self.read(whole), self.read(part)
                return total(s * sympy.log(sympy.factorial(m)) for s, m in ((1, n), (-1, k), (-1, n - k)))
        value = self.factored(self.read(tree))
        if value.is_Add and self.holding(sympy.denom(sympy.together(value)), self.variables):
            # SymPy writes a factor as θ - 1 where a density has 1 - θ; the signs cancel.
            powers = sympy.factor(value).as_powers_dict().items()
            return total(k * sympy.log(-base if base.as_coeff_Add()[0] < 0 else base) for base, k in powers)
        return sympy.expand_log(sympy.log(value), force=True)

    def summed(
        self, value: Matrix | Scalar, index: str, bounds: tuple[Expr, ...], open_powers: bool = False
    ) -> Matrix | Scalar:
        """The sum over an index, with every factor that is free of it taken outside."""
        terms = []
        for word, coefficient in value.items() if isinstance(value, dict) else [((), value)]:
            for varying, rest in collect(coefficient, self.holding(coefficient, self.variables)).items():
                product = varying * rest
                for inside, outside in collect(product, self.holding(product, [index]), open_powers).items():
                    terms.append(scale(outside, self._sum(inside, word, index, bounds)))
        return total(terms)

    def _sum(self, c: Scalar, word: Word, index: str, bounds: tuple[Expr, ...]) -> Matrix | Scalar:
        """The sum of c times a word, which may be empty."""
        varying = [k for k, factor in enumerate(word) if index in factor.tree.free]
        if not varying:
            scalar = self._scalar_sum(c, index, bounds)
            return {word: scalar} if word else scalar
        if len(varying) == 1 < len(word) and not word[k := varying[0]].transposed:
            before, after = (self._word(part) if part else sympy.S.One for part in (word[:k], word[k + 1 :]))
            return self.multiply(self.multiply(before, self._sum(c, (word[k],), index, bounds)), after)
        return self._leaf(Bind("Sum", index, self.write({word: c}), bounds), form_of({word: c}))

    def _scalar_sum(self, c: Scalar, index: str, bounds: tuple[Expr, ...]) -> Scalar:
        """Observed values are added up."""
        if c == 1:
            return self.read(bounds[1]) - self.read(bounds[0]) + 1
        term, (first, last) = self.write(c), map(rational, bounds)
        if first and last and term.free == {index} and any(operations([term], "Block")):
            places = (Number(Fraction(k)) for k in range(int(first), int(last) + 1))
            return total(self.read(substitute(term, {index: place})) for place in places)
        return self.atom(Bind("Sum", index, term, bounds))

    def _is_explicit(self, value: Matrix | Scalar, name: str) -> bool:
        """Whether this is a scalar in which SymPy sees the name wherever it stands."""
        return not isinstance(value, dict) and self.holding(value, [name]) <= {self.atom(Name(name))}

    def _form_of_name(self, name: str) -> str:
        if name in self.kinds:
            return _FORMS.get(self.kinds[name].form, self.kinds[name].form)
        value = self.read(self.scope.unfold(self.bodies[name])) if name in self.bodies else None
        return form_of(value) if isinstance(value, dict) else "scalar"

    def _operand(self, tree: Expr) -> Matrix | Scalar:
        value = self.read(tree)
        is_kept = self.brackets and self.variables.isdisjoint(tree.free)
        if not is_kept or not isinstance(value, dict) or len(value) == 1:
            return value
        if form_of(transpose(value)) == "column":
            return transpose(self._leaf(self.write(transpose(value)), "column"))
        return self._leaf(self.write(value), form_of(value))

    def factored(self, value: Scalar) -> Scalar:
        """v + v/k as v (1 + 1/k), where v is a variable."""
        terms = collect(value, self.holding(value, self.variables), open_powers=False) if value.is_Add else {}
        return sympy.Mul(*next(iter(terms.items()))) if len(terms) == 1 else value

    def _reciprocal(self, tree: Expr) -> Scalar:
        """Factor by factor, as SymPy would multiply 2 (a + b) out."""
        if isinstance(tree, Apply) and tree.op == "*" and all(self.shape(one).is_scalar for one in tree.args):
            return self._reciprocal(tree.args[0]) * self._reciprocal(tree.args[1])
        if isinstance(tree, Apply) and tree.op == "^" and isinstance(tree.args[1], Number):
            return self._reciprocal(tree.args[0]) ** self.read(tree.args[1])
        return 1 / self.factored(self.read(tree))

    def _common(self, value: Matrix) -> Scalar:
        """The factor in the variables that every term has."""
        parts = (c.as_independent(*self.holding(c, self.variables), as_Add=False)[1] for c in value.values())
        first, *others = parts
        return first if set(others) <= {first} else reduce(sympy.gcd, others, first)

    def trace(self, value: Matrix | Scalar) -> Scalar:
        def of(word: Word) -> Scalar:
            if word[-1].form == "column":
                return self._word(word[-1:] + word[:-1])
            if word[0].form == "identity":
                return self.read(self.shape(word[0].tree).rows)
            turns = [one[k:] + one[:k] for one in (word, transposed(word)) for k in range(len(word))]
            trees = [Apply("trace", (word_tree(turn),)) for turn in turns]
            return self.atom(next((tree for tree in trees if tree in self._symbols), trees[0]))

        return total(c * of(word) for word, c in value.items()) if isinstance(value, dict) else value

    def _leaf(self, tree: Expr, form: str) -> Matrix | Scalar:
        return self.atom(tree) if form == "scalar" else {(Factor(tree, form),): sympy.Integer(1)}

    def _word(self, word: Word) -> Matrix | Scalar:
        """A product of factors, in which each run from a row to the next column is a scalar."""
        word = tuple(factor for factor in word if factor.form != "identity") or word[:1]
        for k, (first, second) in enumerate(pairwise(word)):
            if first.transposed == second.transposed and _are_inverses(first.tree, second.tree):
                identity = Factor(Apply("I", (self.shape(first.tree).rows,)), "identity")
                return self._word((*word[:k], identity, *word[k + 2 :]))
        start = None
        for end, factor in enumerate(word):
            if factor.form == "column" and factor.transposed:
                start = end
            elif factor.form == "column" and start is not None:
                run, rest = word[start : end + 1], word[:start] + word[end + 1 :]
                run = min(run, transposed(run), key=repr)
                if len(run) == 2 and all(has_op(one.tree, "ones") for one in run):
                    atom = self.read(self.shape(factor.tree).rows)
                else:
                    self.words[atom := self.atom(word_tree(run))] = run
                return scale(atom, self._word(rest)) if rest else atom
        return {word: sympy.Integer(1)}

    def _power(self, tree: Expr, base: Matrix | Scalar, exponent: Scalar) -> Matrix | Scalar:
        if not isinstance(base, dict):
            if base.is_Mul and not exponent.is_number and self.holding(base, self.variables):
                return sympy.Mul(*(b ** (k * exponent) for b, k in base.as_powers_dict().items()))
            return base**exponent
        if not exponent.is_Integer or exponent == 0:
            return self._leaf(tree, "general")
        return reduce(self.multiply, [base if exponent > 0 else self.inverse(base)] * abs(int(exponent)))

    def _determinant(self, value: Matrix | Scalar) -> Scalar:
        if not isinstance(value, dict):
            return value
        size = self.read(self.shape(self.write(value)).rows)
        if len(value) > 1:
            common = self._common(value)
            return common**size * self.atom(Apply("det", (self.write(scale(1 / common, value)),)))
        [(word, c)] = value.items()
        match word:
            case (Factor(Apply("inv", (inner,))),):
                return c**size / self._determinant(self.read(inner))
        rest = 1 if word[0].form == "identity" else self.atom(Apply("det", (word_tree(word),)))
        return c**size * rest

    def _entry(self, word: Word, index: Expr) -> Scalar:
        match word:
            case (Factor(Apply("Block", rows) as listed),) if isinstance(index, Number):
                if 0 < index.value <= len(rows) == rational(self.shape(listed).rows):
                    return self.read(children(rows[int(index.value) - 1])[0])
            case (Factor(Apply("ones")),):
                return sympy.Integer(1)
            case (Factor(Bind("Vector", bound, body, (Number(first), _))),) if first == 1:
                return self.read(substitute(body, {bound: index}))
            case (Factor(matrix, "general" | "symmetric", flipped), _, *_):
                line = Factor(Apply("column" if flipped else "row", (matrix, index)), "column", True)
                return self._word((line, *word[1:]))
        return self.atom(Apply("index", (word_tree(word), index)))


def _are_inverses(first: Expr, second: Expr) -> bool:
    return Apply("inv", (first,)) == second or Apply("inv", (second,)) == first


def _with_standard_bound_names(tree: Expr, depth: int = 0) -> Expr:
    if isinstance(tree, Bind):
        name = f"#{depth}"
        tree = Bind(tree.op, name, substitute(tree.body, {tree.variable: Name(name)}), tree.args)
    return with_children(tree, tuple(_with_standard_bound_names(part, depth + 1) for part in children(tree)))
