"""The shapes of probability, as it is written (`chance`) and as it is meant (`meaning`)."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeVar

from derivations.notation.chance import OVER_ALL_VALUES, QUANTILES, is_law, is_valued, owner, parts_of
from derivations.notation.dimensions import SCALAR, Place, Shape, Stack
from derivations.notation.errors import Unsupported, shortened
from derivations.notation.families import MULTIVARIATE_T, family_of
from derivations.notation.text import text
from derivations.notation.tree import ONE, Apply, Bind, Expr

OPERATORS = ("E", "given", "Var", "Cov", "Pr", "p", "pdf", "E_q", "KL", "Density", "density_at", *QUANTILES)
BINDERS = ("Mean", "Draw", "Each", "Every", *OVER_ALL_VALUES)

_Place = TypeVar("_Place", bound=Place)


def shape(place: Place, expr: Expr) -> Shape:
    match expr:
        case Apply("E" | "given", (body, bar)):
            _check_given(place, parts_of(bar))
            return place.shape(body)
        case Apply("E_q", (body, _)):
            return place.shape(body)
        case Apply("Var" | "Cov" as op, (*parts, bar)):
            _check_given(place, parts_of(bar))
            if any(place.shape(part).columns != ONE for part in parts):
                raise place.lack(f"{op} is supported for scalars and columns only", *parts)
            return Shape(place.shape(parts[0]).rows, place.shape(parts[-1]).rows)
        case Apply("Pr" | "p", (*items, bar)):
            _check_given(place, (*items, *parts_of(bar)))
        case Apply("Density", items):
            _check_given(place, items)
        case Apply("pdf", (value, law)):
            if place.value(value) != (wanted := law_shape(place, law)):
                raise place.lack(f"a value of `{shortened(text(law))}` is {wanted}", value)
        case Apply("quantile" | "median" | "density_at" as op, (law, *rest)):
            if not is_law(law):
                _check_given(place, parts_of(parts_of(law)[1]))
                law = parts_of(law)[0]
            of = law_shape(place, law) if is_law(law) else place.shape(law)
            if of != SCALAR or not all(place.shape(part).is_scalar for part in rest):
                what = "the density of an expression" if op == "density_at" else f"a {op}"
                raise place.lack(
                    f"{what} is supported for scalars only", *([] if is_law(law) else [law]), *rest
                )
        case Apply("KL", densities):
            for density in densities:
                place.shape(density)
    return SCALAR


def inside(place: _Place, binder: Bind) -> _Place:
    """The shapes in the body of one of `BINDERS`."""
    name, args = binder.variable, binder.args
    if binder.op == "Mean":
        _check_given(place, args)
        return place.binding(name, SCALAR)
    if binder.op == "Each":
        return place.binding(name, SCALAR, whole=True)
    if binder.op == "Draw":
        value, entries = law_shape(place, args[0]), family_of(args[0]).entries
        return place.binding(
            name, value, whole=value == SCALAR and entries in ("binary", "count", "size", "integer")
        )
    value = place.value(args[0])
    return place.binding(name, value, whole=value == SCALAR and place.randoms[owner(args[0])].is_whole)


def law_shape(place: Place, law: Expr) -> Shape | Stack:
    """The shape of a value that has this law."""
    if isinstance(law, Bind):
        inner, count = inside(place, law), place.size(law.args[1])
        each = law_shape(inner, law.body)
        assert isinstance(each, Shape)
        if inner.wholes[law.variable].free & (each.rows.free | each.columns.free):
            raise Unsupported(f"a length that changes with {law.variable} is not supported")
        return Shape(count, ONE) if each.is_scalar and family_of(law).form == "scalar" else Stack(count, each)
    family, parameters = family_of(law), parts_of(law)
    shapes = [place.shape(parameter) for parameter in parameters]
    if family.name == "Normal":
        if shapes[0].columns != ONE or shapes[1] != Shape(shapes[0].rows, shapes[0].rows):
            advice = "write v*I(d) for equal variances, and m*ones(d) for equal means"
            problem = "Normal takes two scalars, or a column and its covariance matrix"
            raise place.lack(problem, *parameters, advice=advice)
        return shapes[0]
    if family.name == "StudentT" and not all(shape.is_scalar for shape in shapes[1:]):
        if shapes[1].columns != ONE or shapes[2] != Shape(shapes[1].rows, shapes[1].rows):
            advice = (
                "write m*ones(d) for equal centres; for independent entries, `x[i] ~ ... for i in 1..n`, "
                "which no scale matrix gives"
            )
            problem = "after nu, StudentT takes two scalars, or a column and its scale matrix"
            raise place.lack(problem, *parameters[1:], advice=advice)
        family = MULTIVARIATE_T
    for name, parameter, found in zip(family.parameters, parameters, shapes, strict=True):
        if name in family.vectors and found.columns != ONE:
            raise place.lack(f"in {family.usage}, {name} must be a column", parameter)
        if name not in (*family.vectors, *family.matrices) and not found.is_scalar:
            advice = "for a law of each entry, write `x[i] ~ ... for i in 1..n`"
            raise place.lack(f"in {family.usage}, {name} must be a scalar", parameter, advice=advice)
    sized = (*family.vectors, *family.matrices)
    named = dict(zip(family.parameters, zip(parameters, shapes, strict=True), strict=True))
    value = named[sized[0]][1] if family.form != "scalar" else SCALAR
    # The covariances of a matrix are among its rows, and then among its columns.
    square = [name for name, allowed in zip(named, family.ranges, strict=True) if allowed == "posdef"]
    for name, size in zip(square, (value.rows, value.columns), strict=False):
        if named[name][1] != Shape(size, size):
            raise place.lack(f"in {family.usage}, {name} must be {Shape(size, size)}", named[name][0])
    return value


def distributed(place: Place, left: Expr, law: Expr) -> Shape:
    """The shape of what is claimed to have a law."""
    found, wanted = law_shape(place, left) if is_law(left) else place.shape(left), law_shape(place, law)
    if found != wanted:
        advice = "to claim a law of one entry, write x[i] with a declared i"
        problem = f"a value of `{shortened(text(law))}` is {wanted}, not {found}"
        raise place.lack(problem, *([] if is_law(left) else [left]), advice=advice)
    assert isinstance(found, Shape)
    return found


def check_independence(place: Place, groups: Iterable[Expr], bar: Expr) -> None:
    for group in groups:
        for label in parts_of(group) if isinstance(group, Apply) and group.op == "group" else [group]:
            place.value(label)
    _check_given(place, parts_of(bar))


def _check_given(place: Place, items: Iterable[Expr]) -> None:
    """Each is a label with a value of its shape, or a condition."""
    for item in items:
        if not is_valued(item):
            place.condition(item)
            continue
        label, value = parts_of(item)
        if place.value(label) != place.value(value):
            raise place.lack("a random name needs a value of its own shape", label, value)
