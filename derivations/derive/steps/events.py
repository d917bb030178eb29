"""The probability of an event, a mean given one, and the density of a function of a name."""

from __future__ import annotations

from dataclasses import replace

from derivations.derive.errors import NotFound
from derivations.derive.find import inverse
from derivations.derive.steps.familiar import tidied
from derivations.derive.steps.gradients import derivative, is_linear
from derivations.derive.steps.laws import Support, formulas, support_of
from derivations.derive.steps.means import Average
from derivations.derive.steps.model import item, p, wholes
from derivations.derive.steps.trees import equal, op, times
from derivations.derive.steps.values import at_value
from derivations.derive.steps.working import Working
from derivations.notation.chance import is_valued, parts_of, valued
from derivations.notation.document import Kind, Line
from derivations.notation.families import family_of
from derivations.notation.text import text
from derivations.notation.tree import INFINITE, NEGATED, ONE, ZERO, Apply, Expr, Name, Random, conjuncts

_FLIPPED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}


def probability_steps(work: Working, node: Apply) -> list[Line]:
    average = Average(work, node)
    conditions, name = _comparisons(average, average.parts[0]), average.names[-1]
    if masses := _at_values(average, conditions):
        return [equal(p(masses, average.given), "This is the mass at these values.")]
    is_plain = len(average.names) == 1 and _are_bounds(conditions, name)
    if is_plain and work.scope.kinds[name].is_whole:
        return _of_counts(average, name, conditions)
    law = average.density()[1] if is_plain else None
    if len(conditions) == 1 and (family_of(law).name == "Normal" if law else _are_normal(average)):
        return _of_normals(average, conditions[0])
    if len(average.names) > 1 and _are_bounds(conditions, name):
        inner = (*map(item, average.names[:-1]), *average.given)
        held = average.newly_held(inner)
        why = f"Work it out with {held} held fixed, and average over {held}."
        return [equal(average.of("E", average.of("Pr", average.parts[0], given=inner)), why)]
    if not is_plain:
        raise NotFound(f"the probability of {text(node.args[0])} is not supported")
    whole = _range(average, conditions).over(name, average.density()[0])
    return [equal(whole, f"Integrate the density of {name} over that range.")]


def mean_given_steps(work: Working, node: Apply) -> list[Line]:
    """Of a mean that has an event after its bar."""
    given = parts_of(node.args[-1])
    [event, *others], bar = [one for one in given if not is_valued(one)], op("|", *filter(is_valued, given))
    average = Average(work, op(node.op, node.args[0], event, bar))
    conditions, name = _comparisons(average, average.parts[1]), average.names[-1]
    if (
        others
        or len(average.names) > 1
        or not _are_bounds(conditions, name)
        or work.scope.kinds[name].is_whole
    ):
        raise NotFound(f"a mean given {text(event)} is not supported")
    part = _range(average, conditions).over(name, times(average.parts[0], average.density()[0]))
    return [
        equal(op("/", part, op("Pr", event, bar)), "Average over the event, and divide by its probability.")
    ]


def transformed_steps(work: Working, node: Apply) -> list[Line]:
    """p(g(x) = t), for a g that has an inverse."""
    law_of, value = node.args
    assert isinstance(law_of, Apply)
    average = Average(work, law_of)
    if len(average.names) != 1 or work.scope.kinds[name := average.names[0]].is_whole:
        raise NotFound("the density of a function is supported only for a function of one real name")
    with work.binding("#t", Kind()):
        back = inverse(work.tidier(name), average.parts[0], name, Name("#t"))
        slope = at_value(work, derivative(work, back, "#t"), "#t", value)
    back = at_value(work, back, "#t", value)
    is_rising, is_falling = (work.holds(op(relation, slope, ZERO)) for relation in "><")
    stretch = slope if is_rising else work.plain(op("neg", slope)) if is_falling else op("abs", slope)
    changed = times(at_value(work, average.density()[0], name, back), stretch)
    return [
        equal(changed, f"Change the variable: {name} = {text(back)}, times the size of its derivative."),
        equal(tidied(work, formulas(work, changed)), "Write out the density."),
    ]


def _comparisons(average: Average, event: Expr) -> list[Apply]:
    """Those that `and` joins, each with the last random name on its left if it stands alone on a side."""
    found = [one for one in conjuncts(event) if isinstance(one, Apply) and one.op in NEGATED]
    if not average.names or len(found) != len(conjuncts(event)):
        raise NotFound(f"the event {text(event)} is not supported")
    last = Name(average.names[-1])
    return [op(_FLIPPED[one.op], *one.args[::-1]) if one.args[1] == last else one for one in found]


def _at_values(average: Average, conditions: list[Apply]) -> list[Expr]:
    """Each whole name with its value, if that is all that the event says."""
    values = {
        one.args[0]: one.args[1] for one in conditions if one.op == "=" and not average.is_random(one.args[1])
    }
    names = [
        name for name in average.names if Name(name) in values and average.work.scope.kinds[name].is_whole
    ]
    return (
        [valued(Random(name), values[Name(name)]) for name in names] if len(names) == len(conditions) else []
    )


def _are_bounds(conditions: list[Apply], name: str) -> bool:
    return all(one.args[0] == Name(name) and name not in one.args[1].free for one in conditions)


def _range(average: Average, conditions: list[Apply]) -> Support:
    """The values of the one real name that meet the conditions."""
    work, law = average.work, average.density()[1]
    whole = support_of(work, law) if law else average.model.support(average.names[0], wholes(average.given))
    lower, upper = whole.lower, whole.upper
    for one in conditions:
        if one.op in ("=", "!="):
            raise NotFound("a real name is compared by =, and not by < or >")
        for end, relation in ((whole.lower, ">="), (whole.upper, "<=")):
            if end not in INFINITE:
                work.require(op(relation, one.args[1], end), "otherwise the bound lies outside the support")
        lower, upper = (one.args[1], upper) if one.op[0] == ">" else (lower, one.args[1])
    return replace(whole, lower=lower, upper=upper)


def _of_counts(average: Average, name: str, conditions: list[Apply]) -> list[Line]:
    [condition, *others] = conditions
    if others:
        raise NotFound("the probability of a range of counts is not worked out")
    bound = condition.args[1]
    if condition.op in ("!=", ">", ">="):
        opposite = average.of("Pr", op(NEGATED[condition.op], *condition.args))
        return [equal(op("-", ONE, opposite), "Take the opposite event.")]
    support = average.model.support(name, wholes(average.given))
    last = bound if condition.op == "<=" else average.work.plain(op("-", bound, ONE))
    whole = replace(support, upper=last).over(name, average.density()[0])
    return [equal(whole, f"Add the masses of the values up to {text(last)}.")]


def _are_normal(average: Average) -> bool:
    laws = average.model.network.laws
    hidden = average.model.network.ancestors(average.names, wholes(average.given))
    return all(name in laws and family_of(laws[name]).name == "Normal" for name in hidden)


def _of_normals(average: Average, condition: Apply) -> list[Line]:
    """A linear function of normal names is normal."""
    larger, smaller = condition.args if condition.op[0] == ">" else condition.args[::-1]
    gap = average.work.plain(op("-", larger, smaller))
    if condition.op in ("=", "!=") or not is_linear(average.work, gap, *average.names):
        raise NotFound(f"the probability of {text(condition)} is not supported")
    ratio = op("/", average.of("E", gap), op("sqrt", average.of("Var", gap)))
    return [equal(op("Phi", ratio), f"{text(gap)} is normal: standardise it.")]
