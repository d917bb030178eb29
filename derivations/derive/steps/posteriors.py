"""From likelihood times prior to a density: drop the constants, collect, recognise the family, normalise."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import partial

from derivations.derive.errors import NotFound
from derivations.derive.printing import size
from derivations.derive.steps.familiar import tidied
from derivations.derive.steps.forms import Collected, Form, recognised
from derivations.derive.steps.integrals import integral_steps
from derivations.derive.steps.laws import Support, formulas, law_in, narrowed, title
from derivations.derive.steps.powers import kernel_of
from derivations.derive.steps.restating import STACKING, as_vectors
from derivations.derive.steps.trees import Place, entry_by_entry, equal, op, proportional, within
from derivations.derive.steps.values import at_value
from derivations.derive.steps.working import Working
from derivations.notation.document import Kind, Line
from derivations.notation.errors import shortened
from derivations.notation.families import FAMILIES, family_of, law_of
from derivations.notation.text import text
from derivations.notation.tree import (
    INFINITE,
    ONE,
    ZERO,
    Apply,
    Bind,
    Expr,
    Name,
    Random,
    factors,
    operations,
    replaced,
)

ENTRY = "#one"  # stands for entry i of a vector, while that entry is worked on
MOST_STEPS = 24
_SIZE = Kind(entries="size")
# The usual letter for a parameter, where the prior's has no name to go by.
_LETTERS = {"mean": "m", "centre": "m", "variance": "v", "squared_scale": "v", "covariance": "V", "p": "q"}
_LETTERS |= {"shape": "a", "rate": "b", "scale": "b", "minimum": "b", "n": "k"}


def posterior_steps(
    work: Working, start: Expr, opening: list[Line], name: str, support: Support, in_full: bool
) -> list[Line]:
    """`opening` leads from the density `start`, up to a factor, to a product of densities.

    The steps that drop constants become a side chain, and those that are returned are all `=`. They begin
    with Bayes' rule `in_full` where the kernel needs a restated likelihood to work out the evidence.
    """
    joint, kind = opening[-1].expression, work.scope.kinds[name]
    over = partial(Bind, "SumOver" if kind.is_whole else "IntegralOver", name, args=(Random(name),))
    labelled, laws = (op("/", one.expression, over(one.expression)) for one in opening)
    bayes = [equal(labelled, "Bayes' rule, with its denominator."), replace(opening[-1], expression=laws)]
    plate = entry_by_entry(work.opened(joint, name), name, Name(ENTRY)) if not support.kind.sizes else None
    if not plate or not kind.sizes:
        whole = replace(support, kind=kind) if kind.sizes else support
        return bayes * in_full + _Posterior(work, start, name, name, whole).steps(opening, joint)
    entry = op("index", Name(name), Name(plate.variable))
    with work.binding(plate.variable, _SIZE), work.binding(ENTRY, support.kind):
        posterior = _Posterior(work, start, name, ENTRY, support, replace(plate, body=entry))
        return bayes * in_full + posterior.steps(opening, plate.body)


def kernel_steps(work: Working, joint: Expr, variable: str, shown: str) -> list[Line]:
    """From a product of densities to its factors that hold the variable, which is called `shown`."""
    opened = work.opened(joint, variable)
    stacked = as_vectors(work, opened, variable) if work.scope.kinds[variable].form == "vector" else opened
    steps = [equal(stacked, STACKING)] if stacked != opened else []
    kernel = kernel_of(work, formulas(work, stacked, variable), variable)
    why = f"Write out each density, without its factors that are free of {shown}."
    return [*steps, proportional(shown, kernel, why)]


def as_family(work: Working, formula: Expr, name: str, support: Support) -> list[Line]:
    """A last step, if this formula for the density of a name is a family's."""
    plate = entry_by_entry(formula, name, Name(ENTRY))
    if law_in(formula, name) or (work.scope.kinds[name].sizes and not plate):
        return []
    variable, body = (ENTRY, plate.body) if plate else (name, formula)
    law: Expr
    density: Expr
    with work.binding(variable, support.kind):
        try:
            if support.kind.entries == "binary":
                law = law_of(FAMILIES["Bernoulli"], (tidied(work, at_value(work, body, variable, ONE)),))
                density = op("pdf", Name(variable), law)
            else:
                kernel = kernel_of(work, formulas(work, work.opened(body, variable), variable), variable)
                form = recognised(work, kernel, variable, support)
                density = op("pdf", form.value(Name(variable)), law := form.law(work))
        except NotFound:
            return []
    if plate:
        density = replace(
            plate, body=replaced(density, {Name(ENTRY): op("index", Name(name), Name(plate.variable))})
        )
    return [equal(density, f"As a function of {name}, {'each factor' if plate else 'this'} is {title(law)}.")]


class _Posterior:
    """Of the name, or of its entry in each factor of a `plate`, whose body is that entry."""

    def __init__(
        self,
        work: Working,
        start: Expr,
        name: str,
        variable: str,
        support: Support,
        plate: Bind | None = None,
    ) -> None:
        self.work, self.start, self.name, self.variable = work, start, name, variable
        self.support, self.plate = support, plate
        self.shown, self.bounds = text(plate.body) if plate else name, ""

    def steps(self, opening: list[Line], joint: Expr) -> list[Line]:
        work, variable = self.work, self.variable
        if self.plate:
            opening = [
                *opening,
                equal(self._whole(joint), f"Each entry of {self.name} has factors of its own."),
            ]
        try:
            wide, self.support = self.support, narrowed(work, self.support, joint, variable)
        except NotFound as failure:
            raise NotFound(str(failure), opening) from None
        if wide != self.support:
            self.bounds = (
                f", from {text(self.support.lower)} to {text(self.support.upper)}, where it is not 0"
            )
        is_finite = self.support.kind.is_whole and self.support.upper not in INFINITE
        routes = [partial(self._recognised, opening, joint), partial(self._integrated, opening, joint)]
        if is_finite and not self.support.kind.sizes:
            has_few = self.support.kind.entries == "binary" or self.support.lower == ONE
            routes.insert(0 if has_few else 1, partial(self._weighed, opening, joint))
        return work.first_of(routes)

    def _whole(self, tree: Expr) -> Expr:
        return (
            replace(self.plate, body=replaced(tree, {Name(ENTRY): self.plate.body})) if self.plate else tree
        )

    def _collected(self, opening: list[Line], joint: Expr) -> tuple[list[Line], Expr, Expr]:
        """The steps to the collected kernel; that kernel; and the one before it."""
        steps = kernel_steps(self.work, joint, self.variable, self.name)
        kernel = steps[-1].expression
        collected = Collected.of(self.work, kernel, self.variable, named=True)
        move = "Multiply out, and collect" if collected.has_squares() else "Collect"
        why = f"{move} the terms in {self.shown}"
        if collected.constant != 0:
            last = proportional(self.name, collected.product(), f"{why}; drop the others.")
        else:
            last = equal(collected.product(), f"{why}.")
        return [*opening, *within(self._whole, [*steps, last])], last.expression, kernel

    def _recognised(self, opening: list[Line], joint: Expr) -> list[Line]:
        work, variable = self.work, self.variable
        steps, _, kernel = self._collected(opening, joint)
        try:
            form = recognised(work, kernel, variable, self.support)
        except NotFound:
            raise NotFound(self._spoiler(joint), steps[:-1]) from None
        work.aside(self.start, steps)
        value = form.value(self.plate.body if self.plate else Name(variable))
        of = text(self.start) if value == Name(self.name) else f"the law of {text(value)}"
        is_brief = self.plate and form.family.name != "Normal"
        law = form.law(
            work,
            None if is_brief else self._names(form, joint),
            of,
            self.plate.variable if self.plate else "",
        )
        density = op("pdf", form.value(Name(variable)), law)
        formula = formulas(work, density)
        if form.family.name == "Normal":
            square = self._whole(next(operations([formula], "exp")))
            why = f"Complete the square, which changes only a factor that is free of {self.shown}."
            work.aside(self.start, [proportional(self.name, square, why)])
        total = "sum" if self.support.kind.is_whole else "integral"
        why = f"The form above is that of {title(law)}{self.bounds}: divide it by its {total}."
        closing = [equal(formula, why), equal(density, "Call it by its name.")]
        return within(self._whole, closing)

    def _weighed(self, opening: list[Line], joint: Expr) -> list[Line]:
        """Of few values, each has its share of the total weight."""
        work, variable, support = self.work, self.variable, self.support
        index = work.index(joint, *([self.plate] if self.plate else []))
        if support.kind.entries == "binary":
            one, zero = (at_value(work, joint, variable, value) for value in (ONE, ZERO))
            total: Expr = op("+", one, zero)
            share = op("/", one, total)
            shortest = min(share, tidied(work, share), key=size)
            chance = work.define(["r", "q", f"r_{self.name}"], shortest, f"the chance that {self.name} is 1")
            law: Expr | None = law_of(FAMILIES["Bernoulli"], (chance,))
        else:
            with work.binding(index, support.kind):
                weight = at_value(work, joint, variable, Name(index))
            total = work.define(["Z"], support.over(index, weight), "the total weight")
            chances = Bind("Vector", index, op("/", weight, total), (ONE, support.upper))
            law = None
            if support.lower == ONE:
                chances_name = work.define(
                    ["r", "q", f"r_{self.name}"], chances, f"the chance of each value of {self.name}"
                )
                law = law_of(FAMILIES["Categorical"], (chances_name,))
        work.aside(self.start, opening)
        steps = [
            equal(
                op("/", joint, total),
                f"Divide by the sum over all values of {self.shown}, so that the total is 1.",
            )
        ]
        if law:
            steps.append(equal(op("pdf", Name(variable), law), f"This is {title(law)}."))
        return within(self._whole, steps)

    def _integrated(self, opening: list[Line], joint: Expr) -> list[Line]:
        """No family has this form, but its integral may have a formula."""
        work = self.work
        steps, kernel, _ = self._collected(opening, joint)
        if self.plate or self.support.kind.sizes:
            raise NotFound("its integral is not worked out")
        whole = self.support.over(self.variable, kernel)
        work.aside(self.start, steps)
        why = "No family was recognised. Divide by the integral, so that the total is 1."
        return within(partial(op, "/", kernel), [equal(whole, why), *closed_integral(work, whole)])

    def _spoiler(self, joint: Expr) -> str:
        """The factor whose form differs from the prior's, which comes last."""
        work, variable = self.work, self.variable
        kernels = [kernel_steps(work, one, variable, self.name)[-1].expression for one in factors(joint)]
        *others, usual = (Collected.of(work, one, variable).shapes() for one in kernels)
        spoiler = next((one for one, own in zip(kernels, others, strict=False) if not own <= usual), None)
        law = law_in(factors(joint)[-1], variable)
        prior = f"the prior, {title(law)}" if law else "the prior"
        failure = f"no family was recognised in {self.shown}"
        if not spoiler:
            return f"{failure}, though each factor has the form of {prior}"
        try:
            recognised(work, kernels[-1], variable, self.support)
            blame = "What seems to spoil conjugacy is this factor, which"
        except NotFound:
            blame = "Nor is the prior's own family, so the model may still be conjugate. This factor"
        factor = shortened(text(self._whole(spoiler)), 300)
        return f"{failure}. {blame} could not be brought to the form of {prior}:\n{factor}"

    def _names(self, form: Form, joint: Expr) -> dict[str, list[str]]:
        """Each parameter is called after the prior's, if that has a name: a gives a_n."""
        scope, parameters = self.work.scope, form.family.parameters
        letters = {one: _LETTERS.get(one, one) for one in parameters}
        prior = law_in(factors(joint)[-1], self.name)
        if isinstance(prior, Apply) and family_of(prior).name == form.family.name:
            named = [
                (one, value)
                for one, value in zip(parameters, prior.args, strict=True)
                if isinstance(value, Name)
            ]
            letters |= {one: re.sub(r"_.*|\d+$", "", value.name) for one, value in named}
        plates = [one.args[1].free for one in factors(joint) if isinstance(one, Bind)]
        sizes = [
            *(one for one in "nN" if one in scope.kinds and scope.kinds[one].is_whole),
            *sorted(set().union(*plates)),
        ]
        mark = next((f"_{one}" for one in sizes if len(one) == 1 and one not in scope.randoms), "1")
        own = self.name.replace("_", "")
        return {one: [f"{letter}{mark}", f"{letter}_{own}"] for one, letter in letters.items()}


def closed_integral(work: Working, binder: Bind) -> list[Line]:
    """The steps of an integral that is known to converge, and of each part into which it falls."""

    def is_part(place: Place) -> bool:
        return isinstance(node := place.part, Bind) and (node.op, node.variable) == (
            binder.op,
            binder.variable,
        )

    steps: list[Line] = []
    tree: Expr = binder
    while place := next(filter(is_part, Place(tree).inside()), None):
        if len(steps) > MOST_STEPS:
            raise NotFound("the integral falls into too many parts")
        assert isinstance(part := place.part, Bind)
        steps += within(place.filled, integral_steps(work, part, converges=True))
        tree = steps[-1].expression
    return steps
