"""Works an expression into a closed form, innermost operator first."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace

from derivations.derive.errors import DoesNotExist, NotFound
from derivations.derive.printing import size
from derivations.derive.solution import INTEGRALS, Notebook, Solution, is_closed, is_open
from derivations.derive.steps.densities import density_steps, found, in_place_of
from derivations.derive.steps.gradients import derivative_steps
from derivations.derive.steps.integrals import at_value, integral_steps, support_in
from derivations.derive.steps.laws import formulas, support_of
from derivations.derive.steps.means import covariance_steps, mean_steps, probability_steps
from derivations.derive.steps.model import Model, bar_of
from derivations.derive.steps.moments import mean_under
from derivations.derive.steps.optima import by_bayes, optimum_steps, posterior_in
from derivations.derive.steps.powers import tidied
from derivations.derive.steps.trees import equal, factors, folded, moving, op, terms, times, within
from derivations.derive.steps.working import Working
from derivations.notation.chance import OVER_ALL_VALUES
from derivations.notation.document import Line, Scope, written_out
from derivations.notation.errors import ShapeMismatch, Unsupported
from derivations.notation.text import text
from derivations.notation.tree import (
    ZERO,
    Apply,
    Bind,
    Call,
    Expr,
    Name,
    children,
    has_op,
    operations,
    walk,
    with_children,
)

MOST_MOVES = 40
_BRIEF = 24  # an answer of at most this size is shown without the names of its parameters


def solve(question: Expr, scope: Scope, notebook: Notebook) -> tuple[Solution, Notebook]:
    """With the notebook for the next question."""
    work, steps, obstacle, lemma = Working(scope, notebook), list[Line](), "", ""
    try:
        for step in _steps(work, question):
            steps.append(step)
    except (NotFound, DoesNotExist, ShapeMismatch, Unsupported) as failure:
        obstacle = str(failure)
    else:
        closed = steps[-1].expression if steps else question
        lemma = work.learn(question, closed) if has_op(question, "p") and question not in work.known else ""
        steps += _finished(work, closed)
    steps = moving(question, steps) or (
        [] if obstacle else [equal(question, "This is a closed form already.")]
    )
    definitions = work.scope.definitions[len(scope.definitions) :]
    notebook = replace(
        notebook, definitions=definitions, known=notebook.known if work.conditions else work.known
    )
    return Solution(work.parts, tuple(steps), work.conditions, obstacle, lemma), notebook


@dataclass(frozen=True)
class _Place:
    """A part of a tree, by the index of the child at each level."""

    tree: Expr
    path: tuple[int, ...] = ()

    def around(self) -> Iterator[Expr]:
        """From the whole tree down to the part."""
        node = self.tree
        yield node
        for index in self.path:
            yield (node := children(node)[index])

    def filled(self, new: Expr) -> Expr:
        for node, index in reversed(list(zip(self.around(), self.path, strict=False))):
            new = with_children(node, (*children(node)[:index], new, *children(node)[index + 1 :]))
            new = (
                times(new)
                if has_op(new, "*")
                else folded(new)
                if ZERO in children(new) and has_op(new, "+", "-")
                else new
            )
        return new


def _steps(work: Working, tree: Expr) -> Iterator[Line]:
    scope = work.scope
    hiding = [one.name for one in scope.definitions if not is_closed(scope.unfold(one.body))]
    if any(isinstance(node, Name | Call) and node.name in hiding for node in walk(tree)):
        tree = written_out(tree, scope, scope.abbreviations.keys() - set(hiding))
        yield equal(tree, "Write out the definitions.")
    tried: set[Expr] = set()
    for _ in range(MOST_MOVES):
        path = _innermost(tree, tried)
        if path is None:
            return
        place = _Place(tree, path)
        *outer, node = place.around()
        with ExitStack() as bound:
            for binder in outer:
                if isinstance(binder, Bind) and binder.op in (*INTEGRALS, "Sum", "Product", "Vector"):
                    bound.enter_context(work.binding(binder.variable, support_in(binder).kind))
            try:
                steps = within(place.filled, _move(work, node, is_whole=not path))
            except NotFound as failure:
                if not is_open(node):
                    tried.add(node)
                    continue
                yield from within(
                    place.filled, (one for one in failure.steps if not path or one.relation == "=")
                )
                raise
        yield from steps
        tree = steps[-1].expression
    raise NotFound(f"it takes more than {MOST_MOVES} moves")


def _innermost(tree: Expr, tried: set[Expr]) -> tuple[int, ...] | None:
    """The path to the first part that can be worked on."""
    if isinstance(tree, Apply) and tree.op in ("argmax", "argmin") and posterior_in(tree):
        return ()
    for index, child in enumerate(children(tree)):
        if (path := _innermost(child, tried)) is not None:
            return (index, *path)
    return () if is_open(tree) or (tree not in tried and _may_have_a_formula(tree)) else None


def _may_have_a_formula(tree: Expr) -> bool:
    """A finite sum over no data, such as 1 + 2 + … + n."""
    if not isinstance(tree, Bind) or tree.op != "Sum":
        return False
    return not any(
        tree.variable in one.free for one in operations([tree.body], "index", "member", "row", "column")
    )


def _move(work: Working, node: Expr, is_whole: bool) -> list[Line]:
    match node:
        case Apply("p") if not is_whole:
            return [
                equal(found(work, node.args[:-1], bar_of(node)), in_place_of(work, node), work.citing(node))
            ]
        case Apply("p"):
            return density_steps(work, node)
        case Apply("E"):
            return mean_steps(work, node)
        case Apply("Var" | "Cov"):
            return covariance_steps(work, node)
        case Apply("Pr"):
            return probability_steps(work, node)
        case Apply("diff"):
            return derivative_steps(work, node)
        case Apply("argmax" | "argmin"):
            posterior = posterior_in(node)
            return by_bayes(work, node, posterior) if posterior else optimum_steps(work, node)
        case Apply("KL", (first, second)) if has_op(first, "pdf"):
            return _divergence(work, first, second)
        case Bind("at", name, body, (value,)):
            return [equal(at_value(work, body, name, value), f"Put {text(value)} for {name}.")]
        case Bind(operator, name, body) if operator in OVER_ALL_VALUES:
            Model(work).require_laws([name])
            support = Model(work).support(name, set())
            support = (
                replace(support, kind=work.scope.kinds[name]) if work.scope.kinds[name].sizes else support
            )
            return [equal(support.over(name, body), f"These are the values of {name}.")]
        case Bind(operator) if operator in (*INTEGRALS, "Sum"):
            return integral_steps(work, node)
    raise NotFound(f"questions such as {text(node)} are not supported")


def _divergence(work: Working, first: Expr, second: Expr) -> list[Line]:
    value, law = children(first)
    ratio = op("-", op("log", first), op("log", second))
    expanded = work.plain(formulas(work, ratio))
    support = support_of(work, law)
    return [
        equal(
            support.over(text(value), times(first, op("log", op("/", first, second)))),
            "Write out the divergence.",
        ),
        equal(
            mean_under(work, law, text(value), expanded),
            f"This is a mean under {text(law)}: put in its moments.",
        ),
    ]


def _finished(work: Working, tree: Expr) -> Iterator[Line]:
    """A density stays under its name, unless it is taken at a number, or something is done to it."""
    densities = list(operations([tree], "pdf"))
    is_at_a_number = any(not one.args[0].free for one in densities)
    if densities and all(has_op(one, "pdf", "Product") for one in factors(tree)) and not is_at_a_number:
        if size(written := work.without_parameters(tree)) <= _BRIEF:
            yield equal(written, "Write out the parameters.")
        return
    with suppress(NotFound, ShapeMismatch, Unsupported):
        if is_at_a_number or (densities and len(terms(tree)) == 1 and not has_op(tree, "Sum", "Product")):
            yield equal(tree := formulas(work, tree), "Write out each density.")
        if has_op(tree, "log") and len(terms(apart := work.plain(tree))) > 1:
            yield equal(apart, "The logarithm of a product is a sum.")
            return
        # An exponential is rearranged only for a clear gain.
        if size(short := tidied(work, tree)) < size(tree) - 4 * any(operations([tree], "exp")):
            yield equal(tree := short, "Simplify.")
        forms = dict.fromkeys([work.without_parameters(tree), work.scope.unfold(tree)])
        written = min((tidied(work, work.plain(one)) for one in forms), key=size)
        if written.free != tree.free and size(written) <= max(size(tree) - 1, _BRIEF * (tree not in forms)):
            yield equal(written, "Write out the definitions, and simplify.")
