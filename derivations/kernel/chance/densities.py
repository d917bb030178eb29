"""Joint densities of unknown distributions. A density of whole numbers is a mass."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import combinations

from derivations.kernel.advice import Given, Givens
from derivations.kernel.algebra import ONE, ZERO, Scalar, total
from derivations.kernel.chance.applied import require_among
from derivations.kernel.context import Context, Substitution, remembered
from derivations.kernel.errors import Unproved
from derivations.kernel.matrices import SCALAR, SINGLE, Matrix
from derivations.kernel.model import Values
from derivations.kernel.opaque import Opaque
from derivations.kernel.signs import NONZERO, POSITIVE, Signs
from derivations.kernel.sums import product
from derivations.kernel.words import count, entry, unit


@dataclass(frozen=True, eq=False)
class Density(Opaque):
    labels: Givens

    @property
    def signs(self) -> Signs:
        return POSITIVE

    def remade(self, put: Substitution) -> Scalar:
        return density(put.ctx, substituted(put, self.labels))

    def derivative(self, ctx: Context, rate: Callable[[Matrix], Matrix]) -> Matrix:
        """p′ = p (log p)′. Smoothness is granted to a derivative that the line takes, and not to a search."""
        if not ctx.moving:
            return super().derivative(ctx, rate)
        return Score(self.labels, ()).derivative(ctx, rate) * self.scalar


@dataclass(frozen=True, eq=False)
class Score(Opaque):
    """The partial derivative of the logarithm of a joint density, by each label in `by`."""

    labels: Givens
    by: Givens

    def remade(self, put: Substitution) -> Scalar:
        return _score(put.ctx, substituted(put, self.labels), substituted(put, self.by))

    def derivative(self, ctx: Context, rate: Callable[[Matrix], Matrix]) -> Matrix:
        if any(rate(Matrix.of(i)) for label in self.labels for i in label.index):
            return super().derivative(ctx, rate)
        moving = [(label, speed) for label in self.labels if (speed := rate(label.value))]
        return Matrix.of(total(_score(ctx, self.labels, (*self.by, x)) * speed.scalar for x, speed in moving))


def _score(ctx: Context, labels: Givens, by: Givens) -> Scalar:
    """That the density is smooth in these real numbers is recorded as granted. So their order is free."""
    model, listed = ctx.proof.model, in_order(ctx, labels)
    if not by or not {*by} <= {*listed} or not have_density(ctx, (label.name for label in listed)):
        raise Unproved("a name may have no density")
    if any(label.value.shape != SCALAR or model.values[label.name].kind.is_whole for label in by):
        raise Unproved("the kernel differentiates an unknown density only by a real number")
    names, moving = {label.name for label in listed}, {label.name for label in by}
    if names & model.stated and any(some & moving for some in ctx.proof.stated):  # a formula may have a kink
        raise Unproved("a density that rests on a stated one is not taken to be smooth")
    model.smooth.update(moving)
    return ctx.solved(Score(listed, tuple(sorted(by, key=listed.index))))


def substituted(put: Substitution, given: Givens) -> Givens:
    return tuple(Given(x.name, tuple(map(put.scalar, x.index)), put.matrix(x.value)) for x in given)


def in_order(ctx: Context, labels: Iterable[Given]) -> Givens:
    """The same, once each is shown to be a value of its kind, and no two to be of one variable."""
    listed = tuple(sorted(labels, key=lambda label: (label.name, [i.order for i in label.index])))
    for label in listed:
        if (values := ctx.proof.model.values.get(label.name)) is None:
            raise Unproved(f"the kernel has no rule for {label.name}")
        if label.index:
            if values.kind.form != "vector" or values.shape[1] is not SINGLE or len(label.index) > 1:
                raise Unproved("only the entries of a plain vector can stand in a density, or after a bar")
            unit(ctx, label.index[0], values.shape[0])
            values = Values(replace(values.kind, form="scalar", sizes=()), SCALAR)
        require_among(ctx, label.value, values, label.name)
    for a, b in combinations(listed, 2):
        if a.name == b.name:
            gap = a.index[0] - b.index[0] if a.index and b.index else ZERO
            ctx.require(gap, NONZERO, f"{a.name} may be given twice")
    return listed


def is_binary(ctx: Context, label: Given) -> bool:
    return label.value.shape == SCALAR and ctx.proof.model.values[label.name].kind.entries == "binary"


def have_density(ctx: Context, names: Iterable[str]) -> bool:
    return ctx.proof.model.dense.issuperset(names)


def density(ctx: Context, labels: Iterable[Given]) -> Scalar:
    """It is positive, and that of no names at all is 1."""
    return _density(ctx, in_order(ctx, labels))


@remembered
def _density(ctx: Context, labels: Givens) -> Scalar:
    if not labels:
        return ONE
    if not have_density(ctx, (label.name for label in labels)):
        raise Unproved("a name may have no density")
    value = _as_stated(ctx, labels) or _of_independent(ctx, labels)
    value = value or _of_sample(ctx, labels) or _of_failure(ctx, labels)
    value = ctx.learn(value or ctx.solved(Density(labels)), POSITIVE)
    for label in labels:  # a mass is less than the sum of which it is one term
        if ctx.proof.model.values[label.name].kind.is_whole:
            ctx.learn(_density(ctx, _without(labels, label)) - value, POSITIVE)
    return value


def _without(labels: Givens, *some: Given) -> Givens:
    return tuple(label for label in labels if label not in some)


def _as_stated(ctx: Context, labels: Givens) -> Scalar | None:
    """p(a, c) = f(a, c) p(c), if p(a | c) = f(a, c) is given for every value."""
    names, formulas = frozenset(label.name for label in labels), ctx.proof.stated
    if names not in formulas or any(label.index for label in labels):
        return None
    formula = formulas.pop(names)  # an integral in it may ask for this density again
    try:
        return formula(ctx, labels)
    except Unproved:
        return None
    finally:
        formulas[names] = formula


def _of_independent(ctx: Context, labels: Givens) -> Scalar | None:
    """p(a, b, c) = p(a, c) p(b, c) / p(c), if a ⫫ b | c."""
    for pair in combinations(dict.fromkeys(label.name for label in labels), 2):
        a, b = ([label for label in labels if label.name == name] for name in pair)
        rest = _without(labels, *a, *b)
        whole = not any(label.index for label in rest)
        if whole and ctx.proof.model.independent(pair[:1], pair[1:], (label.name for label in rest)):
            top = _density(ctx, _without(labels, *a)) * _density(ctx, _without(labels, *b))
            return top * ctx.reciprocal(_density(ctx, rest))
    return None


def _of_sample(ctx: Context, labels: Givens) -> Scalar | None:
    """p(x | c) = ∏ p(x[1] = xᵢ | c), if the entries of x are iid given c. So too for some of them."""
    for name, given in ctx.proof.model.iid.items():
        own = [label for label in labels if label.name == name]
        rest = _without(labels, *own)
        others = {label.name for label in rest}
        if not own or any(label.index for label in rest) or own[0].index == (ONE,) and len(own) == 1:
            continue

        def single(at: Context, value: Matrix, name: str = name, rest: Givens = rest) -> Scalar:
            return density(at, [Given(name, (ONE,), value), *rest]) * at.reciprocal(density(at, rest))

        if own[0].index and (others == given or (others < given and len(own) == 1)):
            return math.prod((single(ctx, label.value) for label in own), start=_density(ctx, rest))
        x = own[0].value
        if others == given and ctx.proof.model.values[name].kind.form == "vector":

            def factor(at: Context, i: Scalar, x: Matrix = x) -> Matrix:
                return Matrix.of(single(at, Matrix.of(entry(at, x, i))))

            return product(ctx, factor, ONE, count(ctx, x.shape[0])) * _density(ctx, rest)
    return None


def _of_failure(ctx: Context, labels: Givens) -> Scalar | None:
    """p(a = 0, c) = p(c) - p(a = 1, c), for a binary a."""
    for label in labels:
        if is_binary(ctx, label) and not label.value:
            rest = _without(labels, label)
            return _density(ctx, rest) - density(ctx, [Given(label.name, label.index, Matrix.of(ONE)), *rest])
    return None


def checked(ctx: Context, labels: Givens) -> Givens:
    """The same, once their indices and values are shown to be defined."""
    return tuple(Given(x.name, tuple(map(ctx.checked, x.index)), ctx.checked(x.value)) for x in labels)
