"""Integrals and sums: by recognising a density without its constant, or else by SymPy."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import sympy

from derivations.derive.algebra import Algebra, Scalar, collect
from derivations.derive.errors import NotFound
from derivations.derive.printing import size
from derivations.derive.steps.forms import Collected, Form, recognised
from derivations.derive.steps.laws import Support, formulas, narrowed, record, title
from derivations.derive.steps.moments import mean_under
from derivations.derive.steps.powers import Powers, kernel_of, tidied
from derivations.derive.steps.trees import equal, op, signed_sum, terms, times
from derivations.derive.steps.working import Working
from derivations.notation.document import Kind, Line
from derivations.notation.text import text
from derivations.notation.tree import INFINITE, ONE, ZERO, Apply, Bind, Expr, Name, rational, substitute

MOST_TERMS = 6  # of a sum that is written out
_SHORT = 7  # a parameter of at most this size needs no name
_COMPARISONS = {sympy.Gt: ">", sympy.Ge: ">=", sympy.Lt: "<", sympy.Le: "<=", sympy.Ne: "!="}


def support_in(binder: Bind) -> Support:
    """The values over which it runs."""
    if binder.op in ("IntegralSpace", "IntegralSimplex"):
        is_space = binder.op == "IntegralSpace"
        return Support(Kind("vector", binder.args) if is_space else Kind("simplex", binder.args, "positive"))
    lower, upper = binder.args
    least = rational(lower)
    if binder.op in ("Sum", "Product", "Vector"):
        entries = "integer" if least is None or least < 0 else "size" if least else "count"
    else:
        entries = "real" if least is None or least < 0 else "probability" if upper == ONE else "positive"
    return Support(Kind(entries=entries), lower, upper)


def integral_steps(work: Working, binder: Bind, converges: bool = False) -> list[Line]:
    """Of an integral, or of a sum. Unless it is known that it `converges`, what that needs is required."""
    variable, support = binder.variable, support_in(binder)
    with work.binding(variable, support.kind):
        opened = work.opened(binder.body, variable)
        if written := _term_by_term(work, replace(binder, body=opened)):
            return written
        support = narrowed(work, support, opened, variable)
        body = formulas(work, opened, variable)
        steps = [equal(support.over(variable, body), "Write out the densities.")] if body != opened else []
        if not work.algebra().shape(body).is_scalar:
            raise NotFound("the integral of a vector or a matrix is not worked out", steps)
        routes = [
            partial(_as_a_density, work, body, variable, support, converges),
            partial(_as_a_mean, work, body, variable, support, converges),
            partial(_split, work, body, variable, support),
            *[partial(_by_sympy, work, body, variable, support)] * work.is_patient,
        ]
        try:
            return steps + work.first_of(routes)
        except NotFound as failure:
            raise NotFound(str(failure), steps + failure.steps) from None


def at_value(work: Working, tree: Expr, variable: str, value: Expr) -> Expr:
    """With a value for the variable, and the cases that this settles chosen."""
    return settled(work, substitute(work.opened(tree, variable), {variable: value}))


def settled(work: Working, tree: Expr) -> Expr:
    match tree:
        case Apply("pdf", (value, Apply("~Bernoulli", (chance,)))) if value in (ZERO, ONE):
            return work.plain(settled(work, chance if value == ONE else op("-", ONE, chance)))
        case Apply("pdf", (value, Apply("~Categorical", (chances,)))):
            return op("index", chances, value)
        case Apply("pdf", (value, Apply(family, parameters))):
            return op("pdf", value, op(family, *(work.plain(settled(work, one)) for one in parameters)))
        case Apply("indicator", (condition,)) if not condition.free and isinstance(condition, Apply):
            return ONE if work.holds(condition) else ZERO
        case Apply("Piecewise", (value, Apply(_, sides) as condition, *others)) if not condition.free:
            if not sides or work.holds(condition):
                return settled(work, value)
            return settled(work, op("Piecewise", *others)) if others else tree
        case Apply(name, parts):
            return op(name, *(settled(work, one) for one in parts))
        case Bind(_, _, body):
            return replace(tree, body=settled(work, body))
    return tree


def _term_by_term(work: Working, binder: Bind) -> list[Line]:
    first, last = (*map(rational, binder.args), None)[:2]
    if binder.op != "Sum" or first is None or last is None or not 0 <= last - first < MOST_TERMS:
        return []
    values = (
        work.plain(op("+", binder.args[0], work.algebra().write(sympy.Integer(k))))
        for k in range(int(last - first) + 1)
    )
    parts = [(1, at_value(work, binder.body, binder.variable, value)) for value in values]
    return [equal(signed_sum(parts), f"Write out the sum over {binder.variable}.")]


def _as_a_density(work: Working, body: Expr, variable: str, support: Support, converges: bool) -> list[Line]:
    """The integrand is a density times a constant, and the density's integral is 1."""
    outside, collected = _apart(work, body, variable)
    kernel = collected.product()
    inside = support.over(variable, kernel)
    steps = [equal(times(outside, inside), f"Collect the terms in {variable}, and take the rest outside.")]
    try:
        form = recognised(work, collected.source, variable, support)
    except NotFound as failure:
        raise NotFound(str(failure), steps) from None
    law = _law(work, form, variable, support, converges)
    density = formulas(work, op("pdf", form.value(Name(variable)), law))
    own = kernel_of(work, work.opened(density, variable), variable)
    scale = tidied(work, op("/", own, density))
    if form.family.name in ("Normal", "LogNormal", "Wald", "StudentT") or form.shift != ZERO:
        outside = times(outside, _ratio(work, kernel, own, variable, form))
        why = "Complete the square." if form.family.name == "Normal" else "Bring it to the standard form."
        steps.append(equal(times(outside, support.over(variable, own)), why))
    what = "term" if support.kind.is_whole else "integrand"
    why = f"The {what} is the density of {text(law)}, without its constant."
    steps.append(equal(times(outside, scale), why))
    is_square = (
        form.family.name == "Normal" and not support.kind.sizes
    )  # written out, its exponent is one square
    whole = times(outside, scale)
    forms = [whole, *[work.without_parameters(whole)] * is_square]
    return simplified(
        steps,
        min((tidied(work, one) for one in forms[::-1]), key=lambda tree: size(work.without_parameters(tree))),
    )


def simplified(steps: list[Line], short: Expr) -> list[Line]:
    """With a last step to the short form, or with that in place of a last line that it only reorders."""
    if size(short) < size(steps[-1].expression) - 2 or short.free != steps[-1].expression.free:
        return [*steps, equal(short, "Simplify.")]
    return [*steps[:-1], replace(steps[-1], expression=short)]


def _apart(work: Working, body: Expr, variable: str) -> tuple[Expr, Collected]:
    """The factors that are free of the variable, and the others, collected."""
    free, held = Powers.of(work.algebra(variable), body).parted(variable)
    collected = Collected.of(work, held.tree(work), variable, named=True)
    return tidied(work, times(free.tree(work), collected.factor().tree(work))), collected


def _law(work: Working, form: Form, variable: str, support: Support, converges: bool) -> Expr:
    law = form.law(work)
    if form.family.name == "Normal" and size(law) > 2 * _SHORT:
        names = {"mean": ["m_n", f"m_{variable}"], "variance": ["v_n", f"v_{variable}"]}
        law = form.law(work, names | {"covariance": ["V_n", f"V_{variable}"]}, f"the square in {variable}")
    for allowed in () if converges else record(work, law).ranges():
        for condition in allowed.conditions:
            condition = _as_usual(work, condition)
            if support.kind.is_whole and not work.holds(condition):
                raise NotFound("its terms may not be positive")
            work.require(condition, "the integral converges only then")
    return law


def _as_usual(work: Working, condition: Apply) -> Apply:
    """a > 1, for 0 < a - 1."""
    algebra = work.algebra()
    gap = algebra.read(op("-", *condition.args[::-1]))
    if (top := sympy.fraction(gap))[0].is_number and top[0] > 0:
        gap = top[1]
    gap = gap.as_content_primitive()[1]
    parts = terms(algebra.write(gap))
    larger, smaller = ([(1, term) for sign, term in parts if sign == side] or [(1, ZERO)] for side in (1, -1))
    return op(">", signed_sum(larger), signed_sum(smaller))


def _ratio(work: Working, kernel: Expr, own: Expr, variable: str, form: Form) -> Expr:
    """The constant by which the kernel exceeds the family's own."""
    if form.family.name == "StudentT":
        centre = form.values["centre"]
        return tidied(work, substitute(op("/", kernel, own), {variable: centre}))
    return tidied(work, Collected.of(work, op("/", kernel, own), variable).factor().tree(work))


def _as_a_mean(work: Working, body: Expr, variable: str, support: Support, converges: bool) -> list[Line]:
    """The integrand is a density times a polynomial or a logarithm, whose mean is known."""
    algebra = work.algebra(variable)
    powers = Powers.of(algebra, body)
    is_signed = support.kind.is_whole or support.kind.entries == "real"
    weights = {
        base: k
        for base, k in powers.parted(variable)[1].bases.items()
        if k.is_Integer
        and k > 0
        and (isinstance(base, sympy.log) or base.is_Add or is_signed and base.is_Symbol)
    }
    if not weights:
        raise NotFound("no factor is a polynomial")
    weight = Powers(algebra, weights).tree(work)
    rest = (powers * Powers(algebra, weights).raised(-1)).tree(work)
    form = recognised(work, _apart(work, rest, variable)[1].source, variable, support)
    mass = _as_a_density(work, rest, variable, support, converges)[-1].expression
    law = _law(work, form, variable, support, converges)
    if form.shift != ZERO:
        raise NotFound("the density is shifted")
    mean = mean_under(work, law, variable, weight)
    averaged = support.over(variable, times(weight, op("pdf", Name(variable), law)))
    steps = [
        equal(times(mass, averaged), f"Apart from {text(weight)}, this is {title(law)} times a constant."),
        equal(times(mass, mean), f"What is left is the mean of {text(weight)} under that law."),
    ]
    return simplified(steps, tidied(work, times(mass, mean)))


def _split(work: Working, body: Expr, variable: str, support: Support) -> list[Line]:
    algebra = work.algebra(variable)
    value = algebra.read(body)
    parts = collect(value, algebra.holding(value, [variable]))
    if len(parts) < 2 or value.is_polynomial() and not support.kind.is_whole:
        raise NotFound("it is not a sum")
    apart = [
        (1, algebra.write(c * algebra.atom(support.over(variable, algebra.write(part)))))
        for part, c in parts.items()
    ]
    return [equal(signed_sum(apart), "Multiply out, and take one term at a time.")]


def _by_sympy(work: Working, body: Expr, variable: str, support: Support) -> list[Line]:
    algebra = work.algebra()
    value, symbol = algebra.read(body), algebra.atom(Name(variable))
    if support.kind.sizes or not algebra.holding(value, [variable]) <= {symbol}:
        raise NotFound(f"SymPy cannot see {variable} in {text(body)}")
    if (
        support.upper in INFINITE
        and not support.kind.is_whole
        and any(one.has(symbol) for one in value.atoms(sympy.gamma, sympy.beta))
    ):
        raise NotFound("a Gamma function has no integral")
    ends = [
        sympy.oo * (1, -1)[INFINITE.index(end)] if end in INFINITE else algebra.read(end)
        for end in (support.lower, support.upper)
    ]
    wholes = {
        atom: sympy.Dummy(integer=True, **{"positive" if atom.is_positive else "real": True})
        for atom, tree in algebra.trees.items()
        if isinstance(tree, Name) and algebra.kinds.get(tree.name, Kind()).is_whole
    }
    solver = sympy.summation if support.kind.is_whole else sympy.integrate
    found = solver(value.xreplace(wholes), tuple(one.xreplace(wholes) for one in (symbol, *ends)))
    found = _first_case(
        work, algebra, sympy.piecewise_fold(found.xreplace({new: old for old, new in wholes.items()}))
    )
    answer = tidied(work, algebra.write(min(found, sympy.simplify(found), key=sympy.count_ops)))
    if support.kind.is_whole:
        is_series = support.upper in INFINITE
        return [
            equal(
                answer,
                "Sum the series." if is_series else "Sum it: the terms are differences of this formula.",
            )
        ]
    return _by_antiderivative(work, algebra, value, variable, support, answer)


def _by_antiderivative(
    work: Working, algebra: Algebra, value: Scalar, variable: str, support: Support, answer: Expr
) -> list[Line]:
    try:
        primitive = sympy.integrate(value, algebra.atom(Name(variable)), conds="none")
        tree = algebra.write(min(primitive, sympy.simplify(primitive), key=sympy.count_ops))
    except NotFound:
        return [equal(answer, "Substitute, so that it is a standard integral.")]
    ends = (
        Bind("Limit" if end in INFINITE else "at", variable, tree, (end,))
        for end in (support.upper, support.lower)
    )
    return [equal(op("-", *ends), "Find an antiderivative."), equal(answer, "Put in the two ends.")]


def _first_case(work: Working, algebra: Algebra, found: Scalar) -> Scalar:
    """SymPy's usual case, and what it requires."""
    if not isinstance(found, sympy.Piecewise):
        return found
    value, condition = found.args[0].args
    if isinstance(condition, sympy.Eq) and len(found.args) == 2:
        value, condition = found.args[1].expr, sympy.Not(condition)
    for part in sympy.And.make_args(condition):
        if part.func not in _COMPARISONS:
            raise NotFound("SymPy's answer has cases that the notation cannot write")
        work.require(
            op(_COMPARISONS[part.func], *map(algebra.write, part.args)), "the formula holds only then"
        )
    return value
