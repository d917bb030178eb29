"""Integrals, limits and derivatives: which numerical method each one gets."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction

from derivations.notation.tree import LIMITS
from derivations.refute import limits, matrix, space
from derivations.refute.frame import Frame
from derivations.refute.graph import INTEGRALS, Node
from derivations.refute.interval import size
from derivations.refute.matrix import Matrix, Value, as_scalar, entries, entrywise
from derivations.refute.operators import count
from derivations.refute.quadrature import integrate
from derivations.refute.scalar import Dual, Scalar, is_zero, level_of, parts
from derivations.refute.work import Kink, Undefined, Unknown, Work

# How large or small a body's constants may be.
_QUADRATURE_BITS, _LIMIT_BITS, _GROWTH_BITS = 36, 200, 18
_EDGE = "a derivative is taken at the edge of a domain"


def integral(node: Node, frame: Frame) -> Value:
    low, high = map(frame.end, node.parts[1:])
    columns, inner = frame.columns(node), _nesting(node.parts[0], node.label)
    if type(low) is float and low == high:
        raise Unknown("an integral starts and ends at the same infinity")
    if float not in (type(low), type(high)) and is_zero(high - low):
        with suppress(Undefined, Unknown):
            return matrix.mapped(lambda _: 0, frame.body(node)(low))
        return 0
    frame.require_moderate(node, _QUADRATURE_BITS)
    return entrywise(lambda f: integrate(f, low, high, columns, inner, frame.work), frame.body(node))


def multiple_integral(node: Node, frame: Frame) -> Value:
    body, work = node.parts[0], frame.work
    length, columns, inner = (
        count(frame.value(node.parts[1])),
        frame.columns(node),
        _nesting(body, node.label),
    )
    over_space = node.op == "IntegralSpace"
    exponent = space.gaussian_exponent(body, node.label) if over_space and not columns else None

    def at(part: Node) -> Callable[[list[Scalar]], Value]:
        return lambda point: frame.bind(node.label, matrix.column(point)).value(part)

    def method(integrand: space.Integrand) -> Scalar:
        if exponent is not None:
            with work.watching():
                found = space.gauss_hermite(integrand, lambda x: as_scalar(at(exponent)(x)), length, work)
            if found is not None:
                return found
        frame.require_moderate(node, _QUADRATURE_BITS)
        return (space.over_space if over_space else space.over_simplex)(
            integrand, length, columns, inner, work
        )

    return entrywise(method, at(body))


def _nesting(node: Node, variable: str) -> int:
    """How many integrals that depend on the variable lie one inside another."""
    if variable not in node.free or not node.ops & INTEGRALS:
        return 0
    names = {variable, node.label} if node.binds else {variable}
    return (node.op in INTEGRALS) + max(_nesting(part, name) for part in node.parts for name in names)


def limit(node: Node, frame: Frame) -> Value:
    point, sides = frame.end(node.parts[1]), LIMITS[node.parts[2].op]
    if frame.columns(node) or _nesting(node.parts[0], node.label):
        raise Unknown("a limit and an integral stand one inside the other")
    frame.require_moderate(node, _LIMIT_BITS)
    if type(point) is float:
        sides = (1 if point > 0 else -1,)

    def method(function: limits.Function) -> Scalar:
        def approach(side: int) -> Scalar:
            return limits.limit(
                lambda t: function(side * t if type(point) is float else point + side / t), frame.work
            )

        return limits.common([approach(side) for side in sides], "the limits from the two sides differ")

    try:
        return entrywise(method, frame.afresh().body(node))
    except Undefined:
        frame.require_moderate(node, _GROWTH_BITS)  # a tiny power of t passes for log(t) a long way out
        raise


def derivative(node: Node, frame: Frame) -> Value:
    point = frame.value(node.parts[1])
    partials = [_partial(node, frame, index) for index in range(len(entries(point)))]
    if type(point) is not Matrix:
        return partials[0]
    if type(partials[0]) is Matrix and partials[0].tall and not partials[0].wide and not point.wide:
        return Matrix(list(zip(*map(entries, partials), strict=True)))
    return matrix.refilled(point, map(as_scalar, partials))


def _partial(node: Node, frame: Frame, index: int) -> Value:
    """The derivative along one entry: by the rules where they apply, and otherwise from its definition."""
    body, variable = node.parts[0], node.parts[1].label
    point = frame.values[variable]
    start, level = entries(point)[index], 1 + level_of(*frame.inputs(node))

    def at(entry: Scalar, origin: Frame) -> Value:
        values = (entry if i == index else x for i, x in enumerate(entries(point)))
        return origin.bind(variable, matrix.refilled(point, values)).value(body)

    with suppress(Kink):
        return matrix.mapped(lambda x: parts(x, level)[1], at(Dual(start, 1, level), frame))
    if frame.columns(node):
        raise Unknown("a derivative of an integral stands inside an integral")
    frame.value(body)  # undefined at the point itself is not the edge of a domain
    if body.ops & (INTEGRALS | {"oo"}):
        scale = Fraction(float(min(size(start), 1))).limit_denominator(10**6) or Fraction(1)
        return entrywise(
            lambda f: limits.difference_quotient(f, scale, frame.work), lambda h: at(start + h, frame)
        )
    frame.require_moderate(Node("diff", (body,), variable), _QUADRATURE_BITS)
    fresh = frame.afresh()
    return entrywise(lambda f: _slope(f, "diff" in body.ops, frame.work), lambda h: at(start + h, fresh))


def _slope(function: limits.Function, nested: bool, work: Work) -> Scalar:
    """The limit of the difference quotient at 0."""

    def from_side(side: int) -> Scalar:
        def quotient(t: Scalar) -> Scalar:
            try:
                return (function(side / t) - function(0)) * t * side
            except Undefined:
                raise Unknown(_EDGE) from None

        return limits.limit(quotient, work, near=nested)

    try:
        return limits.common([from_side(1), from_side(-1)], "")
    except Undefined:
        raise Undefined("there is no derivative at this point") from None
