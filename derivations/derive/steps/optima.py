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
from derivations.derive.steps.forms import Collected
from derivations.derive.steps.gradients import derivative
from derivations.derive.steps.laws import as_vectors, formulas, record
from derivations.derive.steps.model import Model, bar_of, item
from derivations.derive.steps.powers import kernel_of
from derivations.derive.steps.trees import equal, op, replaced, signed_sum, terms, within
from derivations.derive.steps.working import Working
from derivations.notation.document import Line
from derivations.notation.text import text
from derivations.notation.tree import ONE, ZERO, Apply, Expr, Name, has_op, operations


def posterior_in(node: Apply) -> Apply | None:
    """The density of the variable, if the function is that, its logarithm, or minus that."""
    body, variable = node.args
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
        why = f"Bayes' rule: a positive factor that is free of {name} does not move the optimum."
        steps = [equal(steps[0].expression, why), *steps[1:]]
    else:
        steps = [equal(found(work, posterior.args[:-1], given), f"Put in the density of {name}.")]
    return within(partial(replaced, node, posterior), steps)


def optimum_steps(work: Working, node: Apply) -> list[Line]:
    """Of a function in closed form."""
    variable = text(node.args[1])
    body = opened = work.opened(node.args[0], variable)

    def best(tree: Expr, why: str) -> Line:
        return equal(op(node.op, tree, node.args[1]), why)

    steps = []
    for density in operations([opened], "pdf"):
        if variable in op("+", *record(work, density.args[1]).ends).free:
            raise NotFound(
                f"{variable} bounds the values of {text(density.args[0])}, so the optimum may be at an edge"
            )
    if work.scope.kinds[variable].form == "vector":
        body = _inside_logarithm(body, partial(as_vectors, work, vector=variable))
        steps += [best(body, "Independent normal entries make one normal vector.")] if body != opened else []
    if any(operations([body], "pdf")):
        body = _inside_logarithm(formulas(work, body, variable), partial(kernel_of, work, variable=variable))
        steps.append(best(body, f"Write out each density, and drop the factors that are free of {variable}."))
    is_product = (
        len(terms(body)) == 1
        and not isinstance(work.algebra().read(body), sympy.Add)
        and any(operations([body], "exp", "Product", "^"))
        and not any(operations([body], "Sum"))
        or bool(steps)
        and _inside_logarithm(body, lambda _: ONE) == ONE
    )
    routes = [partial(_stationary, work, node, body, logarithm) for logarithm in (is_product, not is_product)]
    try:
        return steps + work.first_of(routes)
    except NotFound as failure:
        raise NotFound(str(failure), steps + failure.steps) from None


def _inside_logarithm(tree: Expr, change: Callable[[Expr], Expr]) -> Expr:
    if isinstance(tree, Apply) and tree.op in ("log", "neg"):
        return op(tree.op, _inside_logarithm(tree.args[0], change))
    return change(tree) if len(terms(tree)) == 1 and not has_op(tree, "Sum") else tree


def _stationary(work: Working, node: Apply, body: Expr, logarithm: bool) -> list[Line]:
    by = node.args[1]
    variable = text(by)
    collected = Collected.of(work, body, variable, logarithm, named=True)
    function = collected.sum()
    why = f"ollect the terms in {variable}, and drop the others."
    steps = [
        equal(
            op(node.op, function, by),
            f"The logarithm is increasing, so take it. C{why}" if logarithm else f"C{why}",
        )
    ]
    point = stationary_point(collected.tidier, collected.terms, variable)
    is_simplex = work.scope.kinds[variable].form == "simplex"
    if point:
        _require_optimum(work, collected, point, 1 if node.op == "argmax" else -1)
    if not is_simplex:
        with suppress(NotFound):
            slope = derivative(work, function, variable)
            solving = [Line(0, "<=>", op("=", slope, ZERO), why="Differentiate.")]
            solving += [Line(0, "<=>", op("=", by, point), why=f"Solve for {variable}.")] if point else []
            work.aside(op("=", op("diff", function, by), ZERO), solving)
    if not point:
        raise NotFound(
            f"the equation that sets the derivative to zero cannot be solved for {variable}", steps
        )
    if is_simplex:
        return [*steps, equal(point, "By Lagrange's condition, each entry is proportional to its weight.")]
    shape = "rises up to" if node.op == "argmax" else "falls down to"
    why = f"The derivative is zero only here, and the function {shape} this point from every side."
    return [*steps, equal(point, why)]


def _require_optimum(work: Working, collected: Collected, point: Expr, sign: int) -> None:
    """What it takes for the stationary point to be defined, to be allowed, and to be the best."""
    algebra, variable = collected.tidier.algebra, collected.variable
    kind = work.scope.kinds[variable]
    for inverse in operations([work.scope.unfold(point)], "inv"):
        work.require(op("invertible", *inverse.args), "otherwise there is no single best point")
    if kind.form == "simplex":
        [weight] = collected.terms.values()
        weights = algebra.write(vector_of(algebra, collected.tidier.scalar(weight), kind.sizes[0]))
        work.suppose(op(">", weights, ZERO), "otherwise the best point is at an edge")
    if kind.sizes:
        return
    for part in _positive_parts(collected, point, sign):
        plain = signed_sum([*terms(algebra.write(collected.tidier.scalar(part)))])
        larger, smaller = ([(1, t) for s, t in terms(plain) if s == side] or [(1, ZERO)] for side in (1, -1))
        work.require(
            op(">", signed_sum(larger), signed_sum(smaller)),
            "otherwise there is no single best point inside the range",
        )


def _positive_parts(collected: Collected, point: Expr, sign: int) -> Iterator[sympy.Expr]:
    algebra = collected.tidier.algebra
    x, entries = algebra.atom(Name(collected.variable)), algebra.kinds[collected.variable].entries
    value = algebra.read(point)
    above, below = sympy.fraction(sympy.together(value))
    if below.could_extract_minus_sign() and above.could_extract_minus_sign():
        above, below = -above, -below
    wanted = [one.args[0] for one in value.atoms(sympy.log)]
    if entries in ("positive", "probability", "nonnegative"):
        wanted += [above, sympy.expand(below - above) if entries == "probability" else below]
    else:
        function = sum(c * feature.scalar for feature, c in collected.terms.items())
        curvature = -sign * sympy.diff(function, x, 2)
        wanted += [sympy.numer(sympy.together(curvature))] if not curvature.has(x) else []
    for whole in wanted:
        for factor in sympy.Mul.make_args(sympy.factor_terms(whole)):
            base = factor.as_base_exp()[0]
            if not base.is_number and not base.is_positive:
                yield base
