"""Means and covariances, one move at a time. A move may leave simpler ones to be worked out."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from derivations.derive.errors import NotFound
from derivations.derive.steps.densities import found
from derivations.derive.steps.familiar import tidied
from derivations.derive.steps.gradients import is_linear
from derivations.derive.steps.laws import formulas, law_in, record, support_of
from derivations.derive.steps.model import Items, Model, bar_of, is_own, item, name_of, wholes
from derivations.derive.steps.moments import covariance_under, mean_under, one_entry
from derivations.derive.steps.trees import TWO, equal, listed, op, routine, signed_sum, terms, times
from derivations.derive.steps.working import Working
from derivations.derive.words import collect, total
from derivations.notation.chance import parts_of
from derivations.notation.document import Line
from derivations.notation.text import text
from derivations.notation.tree import (
    ZERO,
    Apply,
    Bind,
    Expr,
    Name,
    operations,
    substitute,
)


class Average:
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
        """What to hold fixed in an inner average, so that this is simpler; nothing if there is no need."""
        model, given, names = self.model, self.given, set(self.names)
        *earlier, last = self.names
        others = (*given, *map(item, earlier))
        if model.below({last}, given):
            # Entries that share a hidden parent have a simple law only once that is held.
            shared = model.network.parents(last) - wholes(others) if model.is_plate(last) else set()
            return (*map(item, model.sorted(shared)), *others) if earlier or shared else None
        parents = model.parents(map(item, names)) - wholes(given)
        common = (*given, *map(item, model.sorted(parents)))
        if earlier and parents and parents.isdisjoint(names) and model.separate({last}, set(earlier), common):
            return common
        needed = model.network.parents(last).union(*(one.free for one in self.parts)) - {last}
        held = {name_of(one): one for one in others if wholes([one])}
        inner = tuple(held.get(name, item(name)) for name in model.order if name in needed)
        return inner if wholes(inner) - wholes(given) else None

    def newly_held(self, inner: Items) -> str:
        return listed(self.model.sorted(wholes(inner) - wholes(self.given)))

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
    average = Average(work, node)
    [body] = average.parts
    if not average.names:
        return [routine(body, "The mean of what is fixed is itself.")]
    if any(operations([body], "pdf")):
        return [equal(average.of("E", work.plain(formulas(work, body))), "Write out the density.")]
    if (apart := _term_by_term(average, body)) and apart != average.of("E", body):
        return [equal(apart, "The mean is linear: take it term by term, with the constants outside.")]
    if inner := average.held_first():
        outer = average.newly_held(inner)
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


def _term_by_term(average: Average, body: Expr) -> Expr | None:
    work = average.work
    algebra = work.algebra(*average.names)
    value = algebra.read(body)
    if isinstance(value, dict):
        if not is_linear(work, body, *average.names):
            return None
        return substitute(body, {name: average.of("E", Name(name)) for name in average.names})
    is_one_scalar = len(average.names) == 1 and not work.scope.kinds[average.names[0]].sizes
    parts = collect(value, algebra.holding(value, average.names), open_powers=not is_one_scalar)
    if len(parts) == 1 and 1 in parts.values():
        return None
    means = (
        c * algebra.atom(average.of("E", algebra.write(part))) if part != 1 else c
        for part, c in parts.items()
    )
    return algebra.write(total(means))


def covariance_steps(work: Working, node: Apply) -> list[Line]:
    """Of a variance too."""
    average = Average(work, node)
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
        outer = average.newly_held(inner)
        return [equal(whole, f"The law of total {noun}, with {outer} held fixed inside.")]
    if law := average.density()[1]:
        with suppress(NotFound):
            return [_spread_of(average, law, first, second)]
    if first == second and node.op == "Var":
        whole = op("-", average.of("E", op("^", first, TWO)), op("^", average.of("E", first), TWO))
        return [equal(whole, "The variance is the mean of the square, less the square of the mean.")]
    other = second if work.algebra().shape(second).is_scalar else op("T", second)
    mean = average.of("E", second) if other == second else op("T", average.of("E", second))
    whole = op("-", average.of("E", op("*", first, other)), op("*", average.of("E", first), mean))
    return [equal(whole, "The covariance is the mean of the product, less the product of the means.")]


def _spread_of(average: Average, law: Expr, first: Expr, second: Expr) -> Line:
    """The covariance under the law of the one name, where the law's own gives it."""
    work, [name] = average.work, average.names
    if first == second and (single := one_entry(work, law, name, first)):
        with work.binding(single.name, record(work, single.law).kind):
            spread = covariance_under(work, single.law, single.name, single.tree, single.tree)
        return equal(spread, f"{average.law_in_words(single.written, single.law)}: put in its variance.")
    words = average.law_in_words(Name(name), law)
    if first == second and isinstance(law, Bind) and any(operations([first], "Sum")):
        square, mean = (mean_under(work, law, name, one) for one in (op("^", first, TWO), first))
        return equal(
            tidied(work, op("-", square, op("^", mean, TWO))), f"{words}, independently: the variances add."
        )
    what = "covariance matrix" if work.scope.kinds[name].sizes else "variance"
    scaled = "" if first == second == Name(name) else ", times the slope on each side"
    return equal(covariance_under(work, law, name, first, second), f"{words}: put in its {what}{scaled}.")


def _bilinear(average: Average, first: Expr, second: Expr) -> Expr | None:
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
