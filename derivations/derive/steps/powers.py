"""A scalar as a product of powers: what a density is, and what is left of one without its constant."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import sympy

from derivations.derive.algebra import Algebra, Scalar
from derivations.derive.printing import product_tree, size
from derivations.derive.steps.trees import factors, op, signed_sum, terms, times
from derivations.derive.steps.working import Working
from derivations.derive.tidy import Tidier
from derivations.notation.operators import FUNCTIONS
from derivations.notation.tree import ONE, ZERO, Apply, Bind, Expr, has_op, operations

_GAMMAS = (sympy.gamma, sympy.beta, sympy.factorial, sympy.binomial)


@dataclass(frozen=True)
class Powers:
    """Each base with its power, times e to the sum of `exponents`, which stay as they were written."""

    algebra: Algebra
    bases: dict[Scalar, Scalar] = field(default_factory=dict)
    exponents: tuple[Expr, ...] = ()

    @staticmethod
    def of(algebra: Algebra, tree: Expr) -> Powers:
        match tree:
            case Apply("*" | "/" as symbol, (left, right)) if algebra.shape(left).is_scalar:
                return Powers.of(algebra, left) * Powers.of(algebra, right).raised(1 if symbol == "*" else -1)
            case Apply("^", (base, exponent)):
                return Powers.of(algebra, base).raised(algebra.read(exponent))
            case Apply("sqrt", (inner,)):
                return Powers.of(algebra, inner).raised(sympy.S.Half)
            case Apply("exp", (inner,)):
                return Powers(algebra, exponents=(inner,))
            case Bind("Product", _, body):
                return Powers.of(algebra, body)._over(tree)
        value = algebra.factored(algebra.read(tree))
        is_fraction = value.is_Add and algebra.holding(sympy.denom(sympy.together(value)), algebra.variables)
        whole = Powers(algebra)
        for factor in sympy.Mul.make_args(
            sympy.together(value) if is_fraction and not value.has(sympy.exp) else value
        ):
            base, power = factor.as_base_exp()
            if base == sympy.E:
                whole *= Powers(algebra, exponents=(algebra.write(power),))
            elif factor != 1:
                whole *= Powers(algebra, {base: power})
        return whole

    @staticmethod
    def of_logarithm(algebra: Algebra, logarithm: Scalar) -> Powers:
        bases, rest, mark = {}, logarithm, sympy.Dummy()
        for one in sorted(logarithm.atoms(sympy.log), key=str):
            marked = rest.xreplace({one: mark})
            if not (power := sympy.diff(marked, mark)).has(sympy.log, mark):
                bases[one.args[0]], rest = power, marked.xreplace({mark: sympy.S.Zero})
        return Powers(algebra, bases, (algebra.write(rest),) if rest != 0 else ())

    def __mul__(self, other: Powers) -> Powers:
        sums = {base: self.bases.get(base, 0) + other.bases.get(base, 0) for base in self.bases | other.bases}
        bases = {base: power for base, power in sums.items() if sympy.expand(power) != 0}
        return Powers(self.algebra, bases, (*self.exponents, *other.exponents))

    def raised(self, power: Scalar) -> Powers:
        factor = self.algebra.write(sympy.Integer(1) * power)
        exponents = tuple(one if power == 1 else op("*", factor, one) for one in self.exponents)
        return Powers(self.algebra, {base: k * power for base, k in self.bases.items()}, exponents)

    def parted(self, name: str) -> tuple[Powers, Powers]:
        """The factors that are free of the name, and the others."""

        def part(held: bool) -> Powers:
            bases = {b: k for b, k in self.bases.items() if self._holds(name, b, k) == held}
            return Powers(self.algebra, bases, tuple(e for e in self.exponents if (name in e.free) == held))

        return part(False), part(True)

    def tree(self, work: Working, tidy: Callable[[Scalar], Scalar] = lambda value: value) -> Expr:
        """Roots share one sign, and so do constants that are raised to the same power."""
        algebra = self.algebra
        above, below = list[Expr](), list[Expr]()
        whole = {b: k for b, k in self.bases.items() if k.is_Integer and not self._holds_variable(b)}
        plain = tidy(sympy.Mul(*(b**k for b, k in whole.items() if not self._is_long(b))))
        sign = -1 if plain.as_coeff_Mul()[0] < 0 else 1
        if (plain := sign * plain).is_Add:
            above.append(algebra.write(plain))
        else:
            for side, part in zip((above, below), sympy.fraction(plain), strict=True):
                side += [algebra.write(part)] if part != 1 else []
        groups: dict[tuple[Scalar, Scalar], list[Scalar]] = {}
        for base, power in self.bases.items():
            if base not in whole or self._is_long(base):
                power = tidy(power)
                is_shared = abs(power) == sympy.S.Half or not (
                    self._holds_variable(base) or self._holds_variable(power) or self._is_long(base)
                )
                power, base = (
                    (-power, 1 / tidy(base)) if _is_below(power) and is_shared else (power, tidy(base))
                )
                groups.setdefault((power, sympy.S.One if is_shared else base), []).append(base)
        for (power, _), bases in groups.items():
            top, bottom = (
                sympy.fraction(tidy(sympy.Mul(*bases)))
                if len(bases) > 1 or bases[0].is_Pow or bases[0].is_Rational
                else (bases[0], 1)
            )
            if top == 1 or (power.is_number and power < 0):
                below.append(
                    _raised(algebra, bottom if top == 1 else top, abs(power) if power.is_number else power)
                )
            else:
                above.append(_raised(algebra, top / bottom, power))
        if self.exponents and (exponent := self._exponent(work)) != ZERO:
            above.append(op("exp", exponent))
        tree = op("/", times(*above), times(*below)) if below else times(*above)
        return op("neg", tree) if sign < 0 else tree

    def _exponent(self, work: Working) -> Expr:
        whole = signed_sum((1, work.plain(one)) for one in self.exponents)
        return min(whole, work.plain(whole), key=size)

    def _is_long(self, base: Scalar) -> bool:
        """Whether it is a product over an index, which reads best after the other factors."""
        return has_op(self.algebra.trees.get(base, ONE), "Product")

    def _holds(self, name: str, *values: Scalar) -> bool:
        return any(self.algebra.holding(value, [name]) for value in values)

    def _holds_variable(self, value: Scalar) -> bool:
        return bool(self.algebra.holding(value, self.algebra.variables))

    def _over(self, product: Bind) -> Powers:
        """The product of this over an index."""
        algebra, index = self.algebra, product.variable
        exponents = tuple(replace(product, op="Sum", body=one) for one in self.exponents)
        whole = Powers(algebra, exponents=exponents)
        for base, power in self.bases.items():
            if not self._holds(index, base):
                whole *= Powers(algebra, {base: algebra.summed(power, index, product.args)})
                continue
            inner, outer = sympy.S.One, power
            if self._holds(index, power):
                inner, outer = (-power, -inner) if _is_below(power) else (power, inner)
            whole *= Powers(
                algebra, {algebra.atom(replace(product, body=_raised(algebra, base, inner))): outer}
            )
        return whole


def kernel_of(work: Working, tree: Expr, variable: str) -> Expr:
    """A product of densities' formulas, each without the factors that are free of the variable."""
    algebra = work.algebra(variable)

    def of_factor(factor: Expr) -> Expr:
        if isinstance(factor, Bind) and factor.op == "Product" and variable in factor.free:
            return replace(factor, body=kernel_of(work, factor.body, variable))
        return Powers.of(algebra, factor).parted(variable)[1].tree(work)

    scalars = all(algebra.shape(one).is_scalar for one in factors(tree))
    return product_tree(
        [k for one in (factors(tree) if scalars else [tree]) for k in factors(of_factor(one)) if k != ONE]
    )


def tidied(work: Working, tree: Expr) -> Expr:
    """The same closed form, as short as it can be made."""
    tidier = work.tidier()
    algebra, tree = tidier.algebra, work.opened(tree)
    if (
        isinstance(tree, Apply)
        and tree.op in FUNCTIONS
        and FUNCTIONS[tree.op].definition
        and FUNCTIONS[tree.op].of_numbers
    ):
        return op(tree.op, *(tidied(work, one) for one in tree.args))
    if isinstance(value := algebra.read(tree), dict):
        short = algebra.write(tidier.matrix(value))
        return min(tree, short, _under_one_sum(work, short), key=size)
    if value == 0 or value.is_Add or value.is_Number:
        logs = sympy.Add(*(term for term in sympy.Add.make_args(value) if term.has(sympy.log)))
        gathered = (
            [tidier.scalar(value)] if logs in (0, value) else [logs + tidier.scalar(value - logs), value]
        )
        short = work.plain(tree) if value == 0 else min(map(algebra.write, gathered), key=size)
        return min(short, tree, _under_one_sum(work, short), key=size)
    powers = _with_fewer_gammas(Powers.of(algebra, tree))
    if powers.exponents:
        exponent = tidier.scalar(sympy.Add(*map(algebra.read, powers.exponents)))
        powers = replace(powers, exponents=(algebra.write(exponent),))
    short = powers.tree(work, lambda part: _tidied_within(tidier, part))
    return short if any(operations([tree], "exp", "Product")) else min(short, tree, key=size)


def is_positive(work: Working, tree: Expr) -> Apply:
    """The condition that it is, as one would write it: a > 1 for a - 1, and r < -1 for -r - 1."""
    algebra = work.algebra()
    above, below = sympy.fraction(gap := algebra.read(tree))
    number, rest = (below if above.is_number and above > 0 else gap).as_content_primitive()[1].as_coeff_Add()
    larger, smaller = (
        sympy.Add(
            *(
                sign * term
                for term in sympy.Add.make_args(rest)
                if term.could_extract_minus_sign() == (sign < 0)
            )
        )
        for sign in (1, -1)
    )
    if larger == 0:
        return op("<", algebra.write(smaller), algebra.write(number))
    return op(">", algebra.write(larger), algebra.write(smaller - number))


def _under_one_sum(work: Working, tree: Expr) -> Expr:
    """Sums over the same range, as one."""
    sums = [(sign, one) for sign, one in terms(tree) if isinstance(one, Bind) and one.op == "Sum"]
    if len(sums) < 2 or len({(one.variable, one.args) for _, one in sums}) > 1:
        return tree
    whole = replace(sums[0][1], body=tidied(work, signed_sum((sign, one.body) for sign, one in sums)))
    return signed_sum([(1, whole), *(term for term in terms(tree) if term not in sums)])


def _tidied_within(tidier: Tidier, value: Scalar) -> Scalar:
    """With the arguments of its functions tidied too."""
    inner = {f: f.func(*map(tidier.scalar, f.args)) for f in value.atoms(sympy.Function)}
    return value.xreplace(inner) if value.has(*_GAMMAS) else tidier.scalar(value.xreplace(inner))


def _with_fewer_gammas(powers: Powers) -> Powers:
    """By Γ(s + 1) = s Γ(s), where that is shorter."""
    algebra = powers.algebra
    gammas = {b: k for b, k in powers.bases.items() if isinstance(b, _GAMMAS) and k.is_Integer}
    if len(gammas) < 2 and not any(isinstance(one, sympy.beta) for one in gammas):
        return powers
    before = sympy.Mul(*(base**power for base, power in gammas.items()))
    after = sympy.gammasimp(before.rewrite(sympy.gamma))
    if after.has(sympy.sin, sympy.Piecewise) or (
        after.has(*_GAMMAS) and sympy.count_ops(after) >= sympy.count_ops(before)
    ):
        return powers
    others = replace(powers, bases={b: k for b, k in powers.bases.items() if b not in gammas})
    return others * Powers.of(algebra, algebra.write(after))


def _is_below(power: Scalar) -> bool:
    return all(term.as_coeff_Mul()[0] < 0 for term in sympy.Add.make_args(power))


def _raised(algebra: Algebra, base: Scalar, power: Scalar) -> Expr:
    tree = algebra.write(base)
    return (
        tree
        if power == 1
        else op("sqrt", tree)
        if power == sympy.S.Half
        else op("^", tree, algebra.write(power))
    )
