"""An integrand as a formula in its variable: a sum of polynomials times powers and exponentials.

Those are the densities of the usual families, whose integrals have closed forms.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from derivations.refute import polynomial
from derivations.refute.functions import exp, log, power, sqrt
from derivations.refute.polynomial import Polynomial
from derivations.refute.scalar import Function, Scalar, Varying, as_whole, divide, reciprocal, sign, tamed
from derivations.refute.work import Unknown, Work

_MULTIPLIED_OUT = 12


class Cut(Exception):
    """The piece has to be cut at this point, for a formula changes there."""

    def __init__(self, piece: Piece, point: Scalar) -> None:
        self.piece, self.point = piece, point


class NoForm(Unknown):
    def __init__(self) -> None:
        super().__init__("an integral has no closed form")


@dataclass(frozen=True)
class Powers:
    """u^left (length - u)^right, times other positive polynomials, which are 1 at 0, to their exponents."""

    left: Scalar = 0
    right: Scalar = 0
    others: tuple[tuple[Polynomial, Scalar], ...] = ()

    def __bool__(self) -> bool:
        return bool(self.left or self.right or self.others)

    def __mul__(self, other: Powers) -> Powers:
        if not self or not other:
            return self or other
        others = list(self.others)
        for base, exponent in other.others:
            earlier = next((pair for pair in others if pair[0] == base), None)
            if earlier:
                others.remove(earlier)
                exponent = exponent + earlier[1]
            if exponent:
                others.append((base, exponent))
        return Powers(tamed(self.left + other.left), tamed(self.right + other.right), tuple(others))

    def __pow__(self, exponent: Scalar) -> Powers:
        left, right = (tamed(end * exponent) if end else 0 for end in (self.left, self.right))
        return Powers(left, right, tuple((base, own * exponent) for base, own in self.others))


@dataclass(slots=True)
class Term:
    """factor * powers * exp(exponent) * the logarithm of each of `logs`."""

    factor: Polynomial
    powers: Powers = Powers()
    exponent: Polynomial = field(default_factory=dict)
    logs: tuple[Powers, ...] = ()

    def __mul__(self, other: Term) -> Term:
        return Term(
            polynomial.multiplied(self.factor, other.factor),
            self.powers * other.powers,
            polynomial.added(self.exponent, other.exponent),
            self.logs + other.logs,
        )

    def is_like(self, other: Term) -> bool:
        return self.exponent == other.exponent and self.powers == other.powers and self.logs == other.logs


@dataclass(frozen=True, eq=False)
class Piece:
    """The values of u: all reals if `whole_line`, or else those from 0 to `length`, if it has one."""

    level: int
    work: Work
    length: Scalar | None
    whole_line: bool

    @property
    def variable(self) -> Form:
        return Form(self, [Term({1: 1})])

    def terms(self, x: Scalar) -> list[Term]:
        if isinstance(x, Form) and x.piece is self:
            return x.terms
        return [Term({0: x})] if x else []

    def collected(self, terms: Iterable[Term]) -> Scalar:
        total: list[Term] = []
        for term in terms:
            self.work.charge(2 + 2 * len(term.factor) + len(total))
            if term.powers.left and (shift := as_whole(term.powers.left)):
                factor, powers = polynomial.scaled(term.factor, 1, shift), replace(term.powers, left=0)
                term = Term(factor, powers, term.exponent, term.logs)
            for i, like in enumerate(total):
                if like.is_like(term):
                    factor = polynomial.added(like.factor, term.factor)
                    total[i] = Term(factor, term.powers, term.exponent, term.logs)
                    break
            else:
                total.append(term)
        total = [term for term in total if term.factor]
        if len(total) == 1 and total[0].factor.keys() == {0}:
            [only] = total
            if not only.powers and not only.logs and only.exponent.keys() <= {0}:
                return only.factor[0] * exp(only.exponent.get(0, 0))
        return Form(self, total) if total else 0

    def factored(self, factor: Polynomial) -> tuple[Scalar, Powers]:
        """A polynomial as a number times positive powers. Raises `Cut` where it has a zero."""
        left, right = min(factor), 0
        if self.whole_line and (left or len(factor) > 1):
            raise Cut(self, 0 if left else _centre(factor))
        self.work.afford(10 * (max(factor) - left))
        factor = polynomial.scaled(factor, 1, -left)
        if self.length is not None:
            factor, right = polynomial.without_root(factor, self.length)
        if len(factor) == 1:
            return factor[0], Powers(left, right)
        for root in _roots(factor):
            if sign(root) > 0 and (self.length is None or sign(self.length - root) > 0):
                raise Cut(self, root)
        base = {**polynomial.scaled(factor, reciprocal(factor[0])), 0: 1}
        return factor[0], Powers(left, right, ((base, 1),))


def _centre(factor: Polynomial) -> Scalar:
    """The mean of the roots."""
    degree = max(factor)
    return divide(-factor.get(degree - 1, 0), degree * factor[degree])


def _roots(factor: Polynomial) -> list[Scalar]:
    """At least the positive roots."""
    if len({sign(coefficient) for coefficient in factor.values()}) == 1:
        return []
    centre = _centre(factor)
    if max(factor) == 1:
        return [centre]
    if max(factor) > 2:
        raise NoForm
    spread = centre * centre - divide(factor[0], factor[2])
    return [] if sign(spread) < 0 else [centre - sqrt(spread), centre + sqrt(spread)]


@dataclass
class Form(Varying):
    piece: Piece
    terms: list[Term]

    def __post_init__(self) -> None:
        self.level = self.piece.level

    def plus(self, other: Scalar) -> Scalar:
        return self.piece.collected([*self.terms, *self.piece.terms(other)])

    def times(self, other: Scalar) -> Scalar:
        others = self.piece.terms(other)
        self.piece.work.charge(sum(len(a.factor) * len(b.factor) for a in self.terms for b in others))
        return self.piece.collected(a * b for a in self.terms for b in others)

    def sign(self) -> int:
        signs = {sign(self._factored(term)[0]) for term in self.terms}
        if len(signs) > 1:
            raise NoForm
        return signs.pop()

    def power(self, exponent: Scalar) -> Scalar:
        if (count := as_whole(exponent)) is not None and 0 < count <= _MULTIPLIED_OUT:
            return self * power(self, count - 1)
        number, powers, inner = self._as_product()
        term = Term({0: power(number, exponent)}, powers**exponent, polynomial.scaled(inner, exponent))
        return self.piece.collected([term])

    def through(self, function: Function) -> Scalar:
        if function is exp:
            product = Term({0: 1})
            for term in self.terms:
                product = product * _exponential(term)
            return self.piece.collected([product])
        if function is not log:
            raise NoForm
        number, powers, inner = self._as_product()
        return log(number) + self.piece.collected(
            [Term(inner), Term({0: 1} if powers else {}, logs=(powers,))]
        )

    def _as_product(self) -> tuple[Scalar, Powers, Polynomial]:
        if len(self.terms) > 1:
            raise NoForm
        return *self._factored(self.terms[0]), self.terms[0].exponent

    def _factored(self, term: Term) -> tuple[Scalar, Powers]:
        if term.logs:
            raise NoForm
        number, powers = self.piece.factored(term.factor)
        return number, powers * term.powers


def _exponential(term: Term) -> Term:
    if term.powers or term.exponent:
        raise NoForm
    if not term.logs:
        return Term({0: 1}, exponent=term.factor)
    if len(term.logs) > 1 or term.factor.keys() != {0}:
        raise NoForm
    return Term({0: 1}, term.logs[0] ** term.factor[0])
