"""Arg max and arg min: drop the constants, take logarithms, and set the derivative to zero."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

import sympy

from derivations.derive.errors import NotFound
from derivations.derive.features import vector_of
from derivations.derive.find import stationary_point
from derivations.derive.steps.densities import bayes_steps, found
from derivations.derive.steps.familiar import is_positive
from derivations.derive.steps.forms import Collected
from derivations.derive.steps.gradients import derivative
from derivations.derive.steps.laws import formulas, record
from derivations.derive.steps.model import Model, bar_of, item
from derivations.derive.steps.powers import Powers, kernel_of
from derivations.derive.steps.restating import STACKING, as_vectors
from derivations.derive.steps.trees import equal, folded, op, terms, within
from derivations.derive.steps.working import Working
from derivations.notation.document import Line
from derivations.notation.text import text
from derivations.notation.tree import (
    ONE,
    ZERO,
    Apply,
    Bind,
    Expr,
    Name,
    children,
    factors,
    has_op,
    operations,
    replaced,
)

_AT_AN_EDGE = "otherwise the best point is at an edge, or there is no single one"


def posterior_in(node: Expr) -> Apply | None:
    """The density of the variable, if the function is that, its logarithm, or minus that."""
    body, variable = children(node)
    while isinstance(body, Apply) and body.op in ("log", "neg"):
        body = body.args[0]
    assert isinstance(variable, Name)
    return (
        body
        if isinstance(body, Apply) and body.op == "p" and body.args[:-1] == (item(variable.name),)
        else None
    )


def by_bayes(work: Working, node: Apply, posterior: Apply) -> list[Line]:
    """The evidence does not move the optimum, so it is never worked out."""
    name, given, model = text(node.args[1]), bar_of(posterior), Model(work)
    steps = [equal(posterior, "")]
    if (
        model.below({name}, given)
        and posterior not in work.known
        and model.parents([item(name)]) <= posterior.free
    ):
        steps = bayes_steps(work, item(name), given)
        why = f"Bayes' rule: the denominator is positive, and free of {name}."
        steps = [equal(steps[0].expression, why), *steps[1:]]
    else:
        steps = [equal(found(work, posterior.args[:-1], given), f"Put in the density of {name}.")]
    return within(lambda density: replaced(node, {posterior: density}), steps)


def optimum_steps(work: Working, node: Apply) -> list[Line]:
    """Of a function in closed form."""
    variable = text(node.args[1])
    body = work.opened(node.args[0], variable)
    steps = []

    def move(tree: Expr, why: str) -> Expr:
        steps.extend([equal(op(node.op, tree, node.args[1]), why)] if tree != body else [])
        return tree

    for given in operations(map(work.scope.unfold, work.scope.givens), "="):
        if variable in given.free:
            raise NotFound(f"an optimum under the constraint {text(given)} is not supported")
    for density in operations([body], "pdf"):
        if variable in op("+", *record(work, density.args[1]).ends).free:
            raise NotFound(
                f"{variable} bounds the values of {text(density.args[0])}, so the optimum may be at an edge"
            )
    is_density = all(has_op(one, "pdf", "Product") for one in factors(body))
    if work.scope.kinds[variable].form == "vector":
        stacked = _inside_logarithm(body, partial(as_vectors, work, vector=variable))
        body = move(stacked, STACKING)
    if any(operations([body], "pdf")):
        kernel = _inside_logarithm(
            formulas(work, body, variable), partial(kernel_of, work, variable=variable)
        )
        what = "density, without its factors" if is_density else "log density, without its terms"
        kernel = kernel if is_density else work.plain(kernel)
        body = move(kernel, f"Write out each {what} that are free of {variable}.")
    if is_density or _is_easier_as_a_sum(work, body, variable):
        body = move(work.plain(op("log", body)), "Take the logarithm, which is increasing.")
    collected = Collected.of(work, body, variable, logarithm=False, named=True)
    body = move(collected.sum(), f"Collect the terms in {variable}, and drop the others.")
    try:
        return [*steps, _stationary(work, collected, 1 if node.op == "argmax" else -1)]
    except NotFound as failure:
        raise NotFound(str(failure), steps) from None


def _is_easier_as_a_sum(work: Working, body: Expr, variable: str) -> bool:
    """Whether it is one product, with an exponential or a power in it that is no number."""
    if len(terms(body)) > 1 or terms(body)[0][0] < 0:
        return False
    held = Powers.of(work.algebra(variable), body).parted(variable)[1]
    return bool(held.exponents) or not all(power.is_number for power in held.bases.values())


def _inside_logarithm(tree: Expr, change: Callable[[Expr], Expr]) -> Expr:
    if isinstance(tree, Apply) and tree.op in ("log", "neg"):
        return op(tree.op, _inside_logarithm(tree.args[0], change))
    return change(tree) if len(terms(tree)) == 1 and not has_op(tree, "Sum") else tree


def _stationary(work: Working, collected: Collected, sign: int) -> Line:
    """The last step, to a maximum if the sign is 1, with a side chain that solves for it."""
    variable, function = collected.variable, collected.sum()
    if any(variable in one.free for one in operations([function], "abs", "max", "min")):
        return _thresholded(work, collected, sign)
    by = Name(variable)
    if point := stationary_point(collected.tidier, collected.terms, variable):
        _require_optimum(work, collected, point, sign)
    if point and work.scope.kinds[variable].form == "simplex":
        return equal(
            point, "With a Lagrange multiplier for the total, each weight over its entry is the same."
        )
    with suppress(NotFound):
        solving = [Line(0, "<=>", op("=", derivative(work, function, variable), ZERO), why="Differentiate.")]
        solving += [Line(0, "<=>", op("=", by, point), why=f"Solve for {variable}.")] if point else []
        work.aside(op("=", op("diff", function, by), ZERO), solving)
    if not point:
        raise NotFound(
            f"the equation that sets the derivative to zero could not be solved for one {variable}"
        )
    way = "falls" if sign > 0 else "rises"
    return equal(point, f"The derivative is zero only here, and the function {way} away from this point.")


def _thresholded(work: Working, collected: Collected, sign: int) -> Line:
    """The best x of -a x²/2 + b x - c |x| is sign(b) max(|b| - c, 0) / a."""
    algebra, tidy = collected.tidier.algebra, collected.tidier.scalar
    x = algebra.atom(Name(collected.variable))
    found = {
        feature.scalar: sympy.Integer(sign) * c
        for feature, c in collected.terms.items()
        if feature.form == "plain"
    }
    if len(found) < len(collected.terms) or found.keys() != {x**2, x, abs(x)}:
        raise NotFound(f"the function has a kink in {collected.variable}")
    a, b, c = (algebra.write(tidy(one)) for one in (-2 * found[x**2], found[x], -found[abs(x)]))
    for part in (a, c):
        work.require(is_positive(work, part), _AT_AN_EDGE)
    shrunk = op("*", op("sign", b), op("max", op("-", op("abs", b), c), ZERO))
    why = "Set the derivative to zero on each side of 0; where neither side has a zero, the kink is best."
    return equal(folded(op("/", shrunk, a)), why)


def _require_optimum(work: Working, collected: Collected, point: Expr, sign: int) -> None:
    """What it takes for the stationary point to be defined, to be allowed, and to be the best."""
    algebra, variable = collected.tidier.algebra, collected.variable
    kind = work.scope.kinds[variable]
    for inverse in operations([work.scope.unfold(point)], "inv"):
        work.require(op("invertible", *inverse.args), "otherwise there is no single best point")
    if kind.form == "simplex":
        [weight] = collected.terms.values()
        weights = algebra.write(vector_of(algebra, collected.tidier.scalar(weight), kind.sizes[0]))
        index = Name(work.index(weights))
        logarithms = Bind("Sum", index.name, op("log", op("index", weights, index)), (ONE, *kind.sizes))
        if not work.holds(
            op("=", logarithms, logarithms)
        ):  # which are defined where every weight is positive
            work.suppose(op(">", weights, ZERO), "otherwise the best point is at an edge")
    if kind.sizes:
        return
    for part in _positive_parts(collected, point, sign):
        condition = is_positive(work, algebra.write(collected.tidier.scalar(part)))
        work.require(condition, _AT_AN_EDGE)


def _positive_parts(collected: Collected, point: Expr, sign: int) -> Iterator[sympy.Expr]:
    algebra = collected.tidier.algebra
    x, entries = algebra.atom(Name(collected.variable)), algebra.kinds[collected.variable].entries
    value = algebra.read(point)
    above, below = sympy.fraction(sympy.together(value))
    if (
        above.is_negative
        or below.is_negative
        or all(one.could_extract_minus_sign() for one in (above, below))
    ):
        above, below = -above, -below
    wanted = [one.args[0] for one in value.atoms(sympy.log)]
    if entries in ("positive", "probability", "nonnegative"):
        wanted += [above, sympy.expand(below - above) if entries == "probability" else below]
    else:
        function = sum(c * feature.scalar for feature, c in collected.terms.items())
        curvature = -sign * sympy.diff(function, x, 2)
        wanted += [sympy.numer(sympy.together(curvature))] if not curvature.has(x) else []
    for whole in wanted:
        number, rest = sympy.factor_terms(whole).as_coeff_Mul()
        bases = (factor.as_base_exp()[0] for factor in sympy.Mul.make_args(rest))
        for k, base in enumerate(one for one in bases if not one.is_positive):
            yield -base if k == 0 and number < 0 else base
