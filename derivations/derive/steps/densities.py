"""Any density of a model: by its own statement, by Bayes' rule, or by averaging over a hidden name."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from derivations.derive.errors import NotFound
from derivations.derive.steps.familiar import tidied
from derivations.derive.steps.gradients import is_linear
from derivations.derive.steps.laws import law_in, pdf, support_of
from derivations.derive.steps.model import Items, Model, bar_of, is_own, item, name_of, p, wholes
from derivations.derive.steps.moments import covariance_under, mean_under, one_entry
from derivations.derive.steps.posteriors import as_family, closed_integral, posterior_steps
from derivations.derive.steps.restating import STACKING, SWITCHING, as_cases, as_vectors
from derivations.derive.steps.trees import (
    entry_by_entry,
    equal,
    folded,
    listed,
    op,
    proportional,
    times,
    within,
)
from derivations.derive.steps.values import at_value, settled
from derivations.derive.steps.working import Working
from derivations.notation.chance import own_value, parts_of, valued
from derivations.notation.document import Kind, Line
from derivations.notation.text import text
from derivations.notation.tree import (
    Apply,
    Bind,
    Expr,
    Name,
    Random,
    children,
    factors,
    has_op,
    operations,
    replaced,
    substitute,
)


def density_steps(work: Working, node: Apply) -> list[Line]:
    model, targets, given = Model(work), node.args[:-1], bar_of(node)
    model.require_possible(given)
    if node in work.known:
        return [equal(work.known[node].expression, "This was found above.", work.citing(node))]
    if stated := _stated(model, targets, given):
        return [equal(stated, in_place_of(work, node))]
    names = set(map(name_of, targets))
    model.require_laws(model.network.ancestors(names | set(map(name_of, given))) - wholes(given))
    if not all(map(is_own, targets)):
        return _at_values(work, targets, given)
    below = model.below(names, model.relevant(names, given))
    hidden = model.sorted(model.parents(targets) - wholes(given))
    if len(targets) == 1 and not wholes(targets) and (below or any(map(model.is_plate, hidden))):
        if shared := [one for one in hidden if not model.is_plate(one)]:
            return _averaged(work, targets, given, shared[0])
        return _of_entry(work, model, targets[0], given)
    if below and len(targets) > 1:
        return _by_chain_rule(work, model, targets, given)
    return work.first_of(_routes(work, model, targets, given, below))


def in_place_of(work: Working, node: Apply) -> str:
    """The reason for putting in what `found` gives."""
    stated = _stated(Model(work), node.args[:-1], bar_of(node))
    if not stated or node in work.known:
        return f"Put in {text(node)} from above."
    return "Put in the model's law." if has_op(stated, "pdf") else "By the model, these densities multiply."


def found(work: Working, targets: Items, given: Items, about: str = "") -> Expr:
    """The closed form of a density. The working for it becomes a side chain.

    One that the model states is restated, where that shows how it depends on the name that it is `about`.
    """
    model, node = Model(work), p(targets, given)
    if node not in work.known and (stated := _stated(model, targets, given)):
        if not (restated := about and _restated(model, stated, about)):
            return stated
        steps = [equal(stated, in_place_of(work, node)), restated]
        work.aside(node, steps, work.learn(node, restated.expression))
    if node not in work.known:
        try:
            steps = density_steps(work, node)
        except NotFound as failure:
            work.aside(node, failure.steps)
            raise NotFound(f"for {text(node)}, {failure}") from None
        work.aside(node, steps, work.learn(node, steps[-1].expression))
    return work.known[node].expression


def bayes_steps(work: Working, target: Expr, given: Items) -> list[Line]:
    """From p(target | given), up to a factor, to a product of densities, of which the prior is the last."""
    model, name = Model(work), name_of(target)
    bearing = model.relevant({name}, given)
    below = model.below({name}, bearing)
    others = tuple(one for one in bearing if one not in below)
    known = (target, *given)
    parts: list[tuple[Items, Items]]
    if model.parents(below) <= wholes(known):
        held = [one for one in below if name in model.parents([one])]
        parts = [
            ((one,), _in_order(model, [k for k in known if name_of(k) in model.parents([one])]))
            for one in held
        ]
    else:
        parts = [
            (below, _in_order(model, [target, *model.relevant(set(map(name_of, below)), others, (target,))]))
        ]
    parts.append(((target,), model.relevant({name}, others)))
    why = f"Bayes' rule: the denominator is free of {name}."
    if len(bearing) < len(given) or others:
        why = f"Bayes' rule: keep the factors of the joint density that hold {name}."
    steps = [proportional(name, times(*(p(*part) for part in parts)), why)]
    try:
        densities = [found(work, *part, about=name) for part in parts]
    except NotFound as failure:
        raise NotFound(str(failure), steps) from None
    return [*steps, _putting_in(model, parts, times(*densities))]


def _stated(model: Model, targets: Items, given: Items) -> Expr | None:
    """The product of the model's own laws, if that is the density."""
    known = (*targets, *given)
    entries = {own_value(parts_of(one)[0]) for one in known if is_own(one)}
    if model.below(set(map(name_of, targets)), given):
        return None
    product = times(*(model.factor(one, known) for one in targets))
    hidden = model.parents(targets) - wholes(known)
    return None if _reads(model.work.scope.unfold(product), hidden, entries) else product


def _restated(model: Model, stated: Expr, name: str) -> Line | None:
    """A mixture by its cases, or a regression whose entries have variances of their own as one vector."""
    work = model.work
    opened = work.opened(stated, name)
    if (cases := as_cases(work, opened, name)) != opened:
        return equal(cases, SWITCHING)
    if work.scope.kinds[name].form == "vector" and model.is_read_whole(name):
        stacked = as_vectors(work, opened, name)
        if has_op(stacked, "pdf") and stacked != opened and any(operations([stacked], "diag")):
            return equal(stacked, STACKING)
    return None


def _reads(tree: Expr, hidden: set[str], entries: set[Expr]) -> bool:
    """Whether it reads one of the hidden names, other than by these entries."""
    if tree in entries or hidden.isdisjoint(tree.free):
        return False
    return isinstance(tree, Name) or any(_reads(part, hidden, entries) for part in children(tree))


def _routes(
    work: Working, model: Model, targets: Items, given: Items, below: Items
) -> list[Callable[[], list[Line]]]:
    names = set(map(name_of, targets))
    parents = model.parents(targets) - wholes((*targets, *given))
    further = model.network.ancestors(parents, wholes(given)) - parents - names
    # Entries that are hidden are averaged one by one, so what ties them together must be held fixed first.
    tied = {
        one for one in parents if model.is_plate(one) and model.network.parents(one) & (further | parents)
    }
    hidden = [*model.sorted(parents - tied), *model.sorted(further), *model.sorted(tied)]
    if not below:
        return [partial(_averaged, work, targets, given, one) for one in hidden]
    others = (targets[0], *(one for one in given if one not in below))
    shared = [one for one in hidden if not model.separate({one}, set(map(name_of, below)), others)]
    averages: list[Callable[[], list[Line]]] = [
        partial(_averaged, work, targets, given, one) for one in shared[:1]
    ]
    return [*averages, partial(_by_bayes, work, targets[0], given)]


def _by_bayes(work: Working, target: Expr, given: Items) -> list[Line]:
    name = name_of(target)
    opening = bayes_steps(work, target, given)
    prior = law_in(factors(opening[-1].expression)[-1], name)
    support = support_of(work, prior) if prior else Model(work).support(name, wholes(given))
    restated = (one for one in operations([opening[0].expression], "p") if one in work.known)
    in_full = any(_stated(Model(work), one.args[:-1], parts_of(one.args[-1])) for one in restated)
    return posterior_steps(work, p([target], given), opening, name, support, in_full)


def _averaged(work: Working, targets: Items, given: Items, hidden: str) -> list[Line]:
    """p(y | x) = ∫ p(y | h, x) p(h | x) dh."""
    model, names = Model(work), set(map(name_of, targets))
    inner_given = [item(hidden), *model.relevant(names, given, (item(hidden),))]
    if _stated(model, targets, fewer := tuple(one for one in inner_given if name_of(one) not in names)):
        inner_given = list(fewer)
    parts = [(targets, _in_order(model, inner_given)), ((item(hidden),), model.relevant({hidden}, given))]
    binder = "SumOver" if work.scope.kinds[hidden].is_whole else "IntegralOver"
    over = Bind(binder, hidden, times(*(p(*part) for part in parts)), (Random(hidden),))
    unneeded = [parts_of(one)[0] for one in given if one not in parts[0][1]]
    remark = (
        f": given that, {listed(model.sorted(names))} is independent of {listed(unneeded)}"
        if unneeded
        else ""
    )
    steps = [equal(over, f"Average over {hidden}{remark}.")]
    try:
        outer = found(work, *parts[1], about=hidden)
        inner = found(work, *parts[0], about=hidden)
        steps.append(_putting_in(model, parts, replace(over, body=times(inner, outer))))
        steps += _mixture_steps(work, model, inner, outer, hidden, wholes(given))
    except NotFound as failure:
        raise NotFound(str(failure), [*steps, *failure.steps]) from None
    if len(targets) == 1 and wholes(targets):
        steps += as_family(
            work, steps[-1].expression, name := name_of(targets[0]), model.support(name, wholes(given))
        )
    return steps


def _mixture_steps(
    work: Working, model: Model, inner: Expr, outer: Expr, hidden: str, known: set[str]
) -> list[Line]:
    """The integral of one density against the other, which is that of the hidden name."""
    law, entry = law_in(outer, hidden), Name(work.fresh("t", "u", "s", "z", "w"))
    support = support_of(work, law) if law else model.support(hidden, known)
    inner = work.opened(inner, hidden)
    if isinstance(law, Bind) and (plate := entry_by_entry(times(inner, outer), hidden, entry)):
        *above, below = factors(plate.body)
        with work.binding(plate.variable, Kind(entries="size")), work.binding(entry.name, support.kind):
            steps = [
                equal(support.over(entry.name, plate.body), f"Each entry of {hidden} is averaged on its own.")
            ]
            steps += _mixture_steps(work, model, times(*above), below, entry.name, known)
        return within(lambda body: replace(plate, body=body), steps)
    steps = []
    if work.scope.kinds[hidden].form == "vector":
        support = replace(support, kind=work.scope.kinds[hidden])
        if (stacked := as_vectors(work, times(inner, outer), hidden)) != times(inner, outer):
            steps.append(equal(support.over(hidden, stacked), STACKING))
            *above, outer = factors(stacked)
            inner, law = times(*above), law_in(outer, hidden)
    if law and (step := _by_moments(work, inner, hidden, law)):
        return [*steps, step]
    whole = support.over(hidden, times(inner, outer))
    if support.kind.is_whole and support.upper.free and not support.kind.sizes:
        with suppress(NotFound):
            return work.first_of([partial(closed_integral, work, whole), partial(_finite_sum, work, whole)])
    return [*steps, *closed_integral(work, whole)]


def _finite_sum(work: Working, whole: Bind) -> list[Line]:
    index = work.index(whole)
    with work.binding(index, Kind(entries="count")):
        body = at_value(work, whole.body, whole.variable, Name(index))
    return [equal(replace(whole, variable=index, body=body), "The sum is finite.")]


def _by_moments(work: Working, inner: Expr, hidden: str, law: Expr) -> Line | None:
    """Where the average stays in the inner family, and its parameters are moments."""
    match inner:
        case Apply("pdf", (value, Apply("~Bernoulli" | "~Categorical" as family, (chance,)))):
            with suppress(NotFound):
                mean = tidied(work, mean_under(work, law, hidden, chance))
                why = f"The chance of each value is its average chance: the mean of {text(chance)}."
                return equal(op("pdf", value, op(family, mean)), why)
        case Apply("pdf", (value, Apply("~Normal", (centre, noise)))) if isinstance(law, Apply):
            if (
                law.op == "~Normal"
                and hidden not in noise.free | value.free
                and is_linear(work, centre, hidden)
            ):
                mean = mean_under(work, law, hidden, centre)
                spread = work.plain(op("+", noise, covariance_under(work, law, hidden, centre, centre)))
                why = "A linear function of a normal, plus normal noise, is normal: the variances add."
                return equal(op("pdf", value, op("~Normal", mean, spread)), why)
    return None


def _by_chain_rule(work: Working, model: Model, targets: Items, given: Items) -> list[Line]:
    *earlier, last = _in_order(model, list(targets))
    parts = [
        ((last,), model.relevant({name_of(last)}, _in_order(model, [*earlier, *given]))),
        (tuple(earlier), given),
    ]
    steps = [equal(times(*(p(*part) for part in parts)), "The product rule: take one name at a time.")]
    try:
        return [*steps, _putting_in(model, parts, times(*(found(work, *part) for part in parts)))]
    except NotFound as failure:
        raise NotFound(str(failure), steps) from None


def _at_values(work: Working, targets: Items, given: Items) -> list[Line]:
    labels = [parts_of(one)[0] for one in targets]
    density = found(work, tuple(valued(label, own_value(label)) for label in labels), given)
    values = {f"#{k}": parts_of(one)[1] for k, one in enumerate(targets)}
    density = work.opened(density, *map(name_of, targets))
    density = replaced(density, dict(zip(map(own_value, labels), map(Name, values), strict=True)))
    density = folded(settled(work, substitute(density, values)))
    return [
        equal(density, f"Put {listed([one for one in targets if not is_own(one)])} into the density above.")
    ]


def _of_entry(work: Working, model: Model, target: Expr, given: Items) -> list[Line]:
    """One entry's density, from that of the whole vector. The kernel settles whether other entries matter."""
    name, value = name_of(target), parts_of(target)[1]
    others = dict.fromkeys(
        one if wholes([one]) else item(name_of(one)) for one in given if name_of(one) != name
    )
    law = law_in(found(work, (item(name),), tuple(others)), name)
    if not law or not (entry := one_entry(work, law, name, value)):
        raise NotFound(f"the density of {name} does not give that of {text(value)} alone")
    return [equal(pdf(value, entry.law), f"This is the law of one entry, read off that of {name}.")]


def _in_order(model: Model, items: list[Expr]) -> Items:
    return tuple(sorted(items, key=lambda one: model.order.index(name_of(one))))


def _putting_in(model: Model, parts: list[tuple[Items, Items]], expression: Expr) -> Line:
    stated = {part: None if p(*part) in model.work.known else _stated(model, *part) for part in parts}
    above = [p(*part) for part, law in stated.items() if not law]
    sources = [
        *["the model's laws"] * any(stated.values()),
        *(f"{listed(above)} from above" for _ in above[:1]),
    ]
    plates = [part for part, law in stated.items() if isinstance(law, Bind) and part[1]]
    remarks = [
        f": given {listed(given)}, the entries of {name_of(targets[0])} are independent"
        for targets, given in plates
    ]
    why = f"Put in {', and '.join(sources)}{remarks[0] if len(remarks) == 1 and not above else ''}."
    return equal(expression, why, model.work.citing(*above))
