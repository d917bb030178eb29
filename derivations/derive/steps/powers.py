"""A scalar as a product of powers: what a density is, and what is left of one without its constant."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import sympy

from derivations.derive.algebra import Algebra
from derivations.derive.printing import product_tree, size
from derivations.derive.steps.trees import folded, op, signed_sum, times
from derivations.derive.steps.working import Working
from derivations.derive.words import Scalar
from derivations.notation.tree import ONE, ZERO, Apply, Bind, Expr, factors, has_op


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
        """As one fraction: whole powers of constants first, then the other powers, then the exponential."""
        is_plain = {b: k.is_Integer and not self._is_alone(b) for b, k in self.bases.items()}
        plain = tidy(sympy.Mul(*(b**k for b, k in self.bases.items() if is_plain[b])))
        sign = -1 if plain.as_coeff_Mul()[0] < 0 else 1
        sides = (sign * plain, sympy.S.One) if plain.is_Add else sympy.fraction(sign * plain)
        above, below = ([self.algebra.write(side)] for side in sides)
        for base, power in self._shared({b: tidy(k) for b, k in self.bases.items() if not is_plain[b]}, tidy):
            if sympy.numer(base) == 1:
                base, power = 1 / base, -power
            is_below = _is_below(power) and (power.is_number or not self._is_alone(base))
            (below if is_below else above).append(_raised(self.algebra, base, -power if is_below else power))
        if self.exponents and (exponent := self._exponent(work)) != ZERO:
            above.append(op("exp", exponent))
        tree = folded(op("/", times(*above), times(*below)))
        return op("neg", tree) if sign < 0 else tree

    def _shared(
        self, bases: dict[Scalar, Scalar], tidy: Callable[[Scalar], Scalar]
    ) -> list[tuple[Scalar, Scalar]]:
        """Square roots share one sign, and constants that have the same power share that."""
        groups: dict[tuple[Scalar, Scalar], Scalar] = {}
        for base, power in bases.items():
            if abs(power) == sympy.S.Half or not (self._is_alone(base) or self._holds_variable(power)):
                key = (-power if _is_below(power) else power, sympy.S.One)
                groups[key] = groups.get(key, 1) * tidy(base) ** (-1 if _is_below(power) else 1)
            else:
                groups[power, base] = tidy(base)
        return [(tidy(base), power) for (power, _), base in groups.items()]

    def _exponent(self, work: Working) -> Expr:
        whole = signed_sum((1, work.plain(one)) for one in self.exponents)
        return min(whole, work.plain(whole), key=size)

    def _is_alone(self, base: Scalar) -> bool:
        """Whether it stands by itself: it holds the variable, or is a product over an index."""
        return self._holds_variable(base) or has_op(self.algebra.trees.get(base, ONE), "Product")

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


def _is_below(power: Scalar) -> bool:
    return all(term.as_coeff_Mul()[0] < 0 for term in sympy.Add.make_args(power))


def _raised(algebra: Algebra, base: Scalar, power: Scalar) -> Expr:
    if power == sympy.S.Half:
        return op("sqrt", algebra.write(base))
    return algebra.write(base) if power == 1 else op("^", algebra.write(base), algebra.write(power))
