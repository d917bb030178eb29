"""Means, variances and probabilities, one move at a time. A move may leave simpler ones to be worked out."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from derivations.derive.algebra import collect, total
from derivations.derive.errors import NotFound
from derivations.derive.steps.densities import found
from derivations.derive.steps.gradients import is_linear
from derivations.derive.steps.laws import formulas, law_in, record, support_of
from derivations.derive.steps.model import Items, Model, bar_of, is_own, item, name_of, p, wholes
from derivations.derive.steps.moments import covariance_under, mean_under, one_entry
from derivations.derive.steps.powers import tidied
from derivations.derive.steps.trees import TWO, equal, listed, op, routine, signed_sum, terms, times
from derivations.derive.steps.working import Working
from derivations.notation.chance import parts_of, valued
from derivations.notation.document import Line
from derivations.notation.families import family_of
from derivations.notation.text import text
from derivations.notation.tree import (
    INFINITE,
    NEGATED,
    ONE,
    ZERO,
    Apply,
    Bind,
    Expr,
    Name,
    Random,
    conjuncts,
    operations,
    substitute,
)

_FLIPPED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}


class _Average:
    """One of E, Var, Cov and Pr, with what it is given and the names that it averages."""

    def __init__(self, work: Working, node: Apply) -> None:
        self.work, self.model, self.given = work, Model(work), bar_of(node)
        values = {name_of(one): parts_of(one)[1] for one in self.given if not is_own(one) and wholes([one])}
        hidden = work.scope.randoms.keys() - wholes(self.given)
        self.parts = [substitute(work.opened(one, *hidden, *values), values) for one in node.args[:-1]]
        self.names = self.model.sorted(hidden & set[str]().union(*(one.free for one in self.parts)))

    def of(self, operator: str, *parts: Expr, given: Items | None = None) -> Expr:
        if operator == "Cov" and len(set(parts)) == 1:
            operator, parts = "Var" if self.work.algebra().shape(parts[0]).is_scalar else "Cov", parts[:1]
        return op(operator, *parts, op("|", *(self.given if given is None else given)))

    def is_random(self, tree: Expr) -> bool:
        return not tree.free.isdisjoint(self.names)

    def held_first(self) -> Items | None:
        """What to hold fixed in an inner average, which is then over the last name alone; or no need to."""
        model, last = self.model, self.names[-1]
        others = [*self.given, *map(item, self.names[:-1])]
        if model.below({last}, self.given):
            # Entries that share a hidden parent have a simple law only once that is held.
            shared = model.network.parents(last) - wholes(others) if model.is_plate(last) else set()
            return (*map(item, model.sorted(shared)), *others) if self.names[:-1] or shared else None
        names = set(self.names)
        shared = model.parents(map(item, names))
        if len(names) > 1 and shared.isdisjoint(names) and not model.below(names, self.given):
            others = [*self.given, *map(item, model.sorted(shared - wholes(self.given)))]
            if others[len(self.given) :] and model.separate({last}, names - {last}, others):
                return tuple(others)
            others = [*self.given, *map(item, self.names[:-1])]
        needed = (model.network.parents(last) | set[str]().union(*(one.free for one in self.parts))) - {last}
        held = {name_of(one): one for one in others if wholes([one])}
        inner = tuple(held.get(name, item(name)) for name in model.order if name in needed)
        return inner if wholes(inner) - wholes(self.given) else None

    def density(self) -> tuple[Expr, Expr | None]:
        """Of the one name that is averaged, and its law if that has a name."""
        [name] = self.names
        self.model.require_laws([name])
        density = found(self.work, (item(name),), self.model.relevant({name}, self.given))
        return density, law_in(density, name)

    def law_in_words(self, value: Expr, law: Expr) -> str:
        bearing = self.model.relevant(set(self.names), self.given)
        value, law = (
            (op("index", value, Name(law.variable)), law.body) if isinstance(law, Bind) else (value, law)
        )
        return f"{f'Given {listed(bearing)}, ' if bearing else 'Here '}{text(value)} ~ {text(law)}"


def mean_steps(work: Working, node: Apply) -> list[Line]:
    average = _Average(work, node)
    [body] = average.parts
    if not average.names:
        return [routine(body, "The mean of what is fixed is itself.")]
    if any(operations([body], "pdf")):
        return [equal(average.of("E", work.plain(formulas(work, body))), "Write out the density.")]
    if (apart := _term_by_term(average, body)) and apart != average.of("E", body):
        return [equal(apart, "The mean is linear: take it term by term, with the constants outside.")]
    if inner := average.held_first():
        outer = listed(average.model.sorted(wholes(inner) - wholes(average.given)))
        why = f"The tower rule: average with {outer} held fixed, and then over {outer}."
        return [equal(average.of("E", average.of("E", body, given=inner)), why)]
    [name], (density, law) = average.names, average.density()
    if law:
        single = one_entry(work, law, name, body)
        words = average.law_in_words(*((single.written, single.law) if single else (Name(name), law)))
        with suppress(NotFound):
            what = (
                "its mean" if body in (Name(name), single and single.written) else f"the mean of {text(body)}"
            )
            return [equal(mean_under(work, law, name, body), f"{words}: put in {what}.")]
        if single:
            variable = work.fresh("t", "u", "s")
            integrand = times(
                substitute(single.tree, {single.name: Name(variable)}), op("pdf", Name(variable), single.law)
            )
            return [
                equal(support_of(work, single.law).over(variable, integrand), f"{words}: average over that.")
            ]
    support = support_of(work, law) if law else average.model.support(name, wholes(average.given))
    if work.scope.kinds[name].form == "vector":
        support = replace(support, kind=work.scope.kinds[name])
    return [equal(support.over(name, times(body, density)), f"Average over the density of {name}.")]


def _term_by_term(average: _Average, body: Expr) -> Expr | None:
    work = average.work
    algebra = work.algebra(*average.names)
    value = algebra.read(body)
    if isinstance(value, dict):
        if not is_linear(work, body, *average.names):
            return None
        return substitute(body, {name: average.of("E", Name(name)) for name in average.names})
    parts = collect(value, algebra.holding(value, average.names))
    if len(parts) == 1 and 1 in parts.values():
        return None
    means = (
        c * algebra.atom(average.of("E", algebra.write(part))) if part != 1 else c
        for part, c in parts.items()
    )
    return algebra.write(total(means))


def covariance_steps(work: Working, node: Apply) -> list[Line]:
    """Of a variance too."""
    average = _Average(work, node)
    first, second = average.parts[0], average.parts[-1]
    noun = "variance" if first == second else "covariance"
    if not (average.is_random(first) and average.is_random(second)):
        return [routine(work.plain(op("*", ZERO, node)), f"What is fixed has no {noun}.")]
    names = [set(average.names) & one.free for one in (first, second)]
    if names[0].isdisjoint(names[1]) and average.model.separate(names[0], names[1], average.given):
        return [equal(work.plain(op("*", ZERO, node)), "They are independent, so their covariance is 0.")]
    if len(average.names) > 1 and (apart := _bilinear(average, first, second)):
        return [equal(apart, f"Multiply out the {noun} of a sum.")]
    if inner := average.held_first():
        means = [average.of("E", one, given=inner) for one in (first, second)]
        whole = op(
            "+", average.of("E", average.of("Cov", first, second, given=inner)), average.of("Cov", *means)
        )
        outer = listed(average.model.sorted(wholes(inner) - wholes(average.given)))
        return [equal(whole, f"The law of total {noun}, with {outer} held fixed inside.")]
    [name], (_, law) = average.names, average.density()
    if law and (single := one_entry(work, law, name, op("+", first, second)) if first == second else None):
        tree = single.tree.args[0]  # type: ignore[union-attr]
        with work.binding(single.name, record(work, single.law).kind), suppress(NotFound):
            if is_linear(work, tree, single.name):
                spread = covariance_under(work, single.law, single.name, tree, tree)
                return [
                    equal(spread, f"{average.law_in_words(single.written, single.law)}: put in its variance.")
                ]
    if isinstance(law, Bind) and node.op == "Var" and (apart := _entry_by_entry(work, law, name, first)):
        why = f"{average.law_in_words(Name(name), law)}, independently: the variances add."
        return [equal(apart, why)]
    if law and is_linear(work, first, name) and is_linear(work, second, name):
        with suppress(NotFound):
            spread = covariance_under(work, law, name, first, second)
            what = "covariance matrix" if work.scope.kinds[name].sizes else "variance"
            scaled = "" if first == second == Name(name) else ", times the slope on each side"
            return [equal(spread, f"{average.law_in_words(Name(name), law)}: put in its {what}{scaled}.")]
    if first == second and node.op == "Var":
        whole = op("-", average.of("E", op("^", first, TWO)), op("^", average.of("E", first), TWO))
        return [equal(whole, "The variance is the mean of the square, less the square of the mean.")]
    other = second if work.algebra().shape(second).is_scalar else op("T", second)
    mean = average.of("E", second) if other == second else op("T", average.of("E", second))
    whole = op("-", average.of("E", op("*", first, other)), op("*", average.of("E", first), mean))
    return [equal(whole, "The covariance is the mean of the product, less the product of the means.")]


def _entry_by_entry(work: Working, law: Bind, name: str, body: Expr) -> Expr | None:
    """The variance of a sum over independent entries."""
    with suppress(NotFound):
        if any(operations([body], "Sum")):
            square, mean = (mean_under(work, law, name, one) for one in (op("^", body, TWO), body))
            return tidied(work, op("-", square, op("^", mean, TWO)))
    return None


def _bilinear(average: _Average, first: Expr, second: Expr) -> Expr | None:
    left, right = ([one for one in terms(side) if average.is_random(one[1])] for side in (first, second))
    if len(left) * len(right) == 1 or not average.work.algebra().shape(first).is_scalar:
        return None
    if first != second:
        return signed_sum((s * t, average.of("Cov", u, v)) for s, u in left for t, v in right)
    crossed = [
        (s * t, op("*", TWO, average.of("Cov", u, v)))
        for k, (s, u) in enumerate(left)
        for t, v in left[k + 1 :]
    ]
    return signed_sum([*((1, average.of("Var", u)) for _, u in left), *crossed])


def probability_steps(work: Working, node: Apply) -> list[Line]:
    average = _Average(work, node)
    conditions = [one for one in conjuncts(average.parts[0]) if isinstance(one, Apply) and one.op in NEGATED]
    if not average.names or len(conditions) != len(conjuncts(average.parts[0])):
        raise NotFound(f"the probability of {text(node.args[0])} is not worked out")
    conditions = [
        one if average.is_random(one.args[0]) else op(_FLIPPED[one.op], *one.args[::-1]) for one in conditions
    ]
    is_plain = all(
        one.args[0] == Name(average.names[0]) and not average.is_random(one.args[1]) for one in conditions
    )
    name = average.names[0]
    if is_plain and work.scope.kinds[name].is_whole:
        return _of_counts(average, name, conditions)
    law = average.density()[1] if is_plain else None
    if len(conditions) == 1 and (not is_plain or (law and family_of(law).name == "Normal")):
        return _of_normals(average, conditions[0])
    if not is_plain or any(one.op in ("=", "!=") for one in conditions):
        raise NotFound(f"the probability of {text(node.args[0])} is not worked out")
    support = support_of(work, law) if law else average.model.support(name, wholes(average.given))
    for one in conditions:
        end, value = ("lower" if one.op[0] == ">" else "upper"), one.args[1]
        for limit, relation in ((support.lower, ">="), (support.upper, "<=")):
            if limit not in INFINITE:
                work.require(op(relation, value, limit), "otherwise the bound lies outside the support")
        support = replace(support, **{end: value})  # type: ignore[arg-type]
    return [
        equal(support.over(name, average.density()[0]), f"Integrate the density of {name} over that range.")
    ]


def _of_counts(average: _Average, name: str, conditions: list[Apply]) -> list[Line]:
    def mass(value: Expr) -> Expr:
        return p([valued(Random(name), value)], average.given)

    [condition, *others] = conditions
    if others:
        raise NotFound("the probability of a range of counts is not worked out")
    bound = condition.args[1]
    if condition.op == "=":
        return [equal(mass(bound), "This is the mass at one value.")]
    if condition.op in ("!=", ">", ">="):
        opposite = average.of("Pr", op(NEGATED[condition.op], *condition.args))
        return [equal(op("-", ONE, opposite), "Take the opposite event.")]
    support = average.model.support(name, wholes(average.given))
    last = bound if condition.op == "<=" else average.work.plain(op("-", bound, ONE))
    whole = replace(support, upper=last).over(name, average.density()[0])
    return [equal(whole, f"Add the masses of the values up to {text(last)}.")]


def _of_normals(average: _Average, condition: Apply) -> list[Line]:
    """A linear function of normal names is normal."""
    work, model = average.work, average.model
    larger, smaller = condition.args if condition.op[0] == ">" else condition.args[::-1]
    gap = work.plain(op("-", larger, smaller))
    hidden = model.network.ancestors(average.names, wholes(average.given))
    model.require_laws(hidden)
    are_normal = all(family_of(model.network.laws[name]).name == "Normal" for name in hidden)
    if condition.op in ("=", "!=") or not are_normal or not is_linear(work, gap, *average.names):
        raise NotFound(f"the probability of {text(condition)} is worked out only for normal names")
    ratio = op("/", average.of("E", gap), op("sqrt", average.of("Var", gap)))
    return [equal(op("Phi", ratio), f"{text(gap)} is normal: standardise it.")]
