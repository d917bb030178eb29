"""Works an expression into a closed form, innermost operator first."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace

from derivations.derive.errors import DoesNotExist, NotFound
from derivations.derive.printing import size
from derivations.derive.solution import INTEGRALS, Notebook, Solution, is_closed, is_open
from derivations.derive.steps.densities import density_steps, found, in_place_of
from derivations.derive.steps.events import mean_given_steps, probability_steps, transformed_steps
from derivations.derive.steps.familiar import tidied
from derivations.derive.steps.gradients import derivative_steps
from derivations.derive.steps.integrals import integral_steps, support_in
from derivations.derive.steps.laws import formulas, support_of
from derivations.derive.steps.means import covariance_steps, mean_steps
from derivations.derive.steps.model import Model, bar_of, is_own, name_of, wholes
from derivations.derive.steps.moments import mean_under
from derivations.derive.steps.optima import by_bayes, optimum_steps, posterior_in
from derivations.derive.steps.posteriors import as_family
from derivations.derive.steps.trees import (
    Place,
    equal,
    moving,
    op,
    proportional,
    terms,
    times,
    within,
)
from derivations.derive.steps.values import at_value
from derivations.derive.steps.working import Working
from derivations.notation.chance import OVER_ALL_VALUES, QUANTILES, is_law, is_valued
from derivations.notation.document import Chain, Line, written_out
from derivations.notation.errors import ShapeMismatch, Unsupported
from derivations.notation.text import text
from derivations.notation.tree import (
    Apply,
    Bind,
    Call,
    Expr,
    Name,
    children,
    factors,
    has_op,
    operations,
    walk,
    with_children,
)

MOST_MOVES = 40
_BRIEF = 28  # an answer of at most this size is shown without the names of its parameters


def solve(chain: Chain, notebook: Notebook) -> tuple[Solution, Notebook]:
    """Of a chain that ends in a question; with the notebook for the next."""
    work, steps, obstacle, lemma = Working(chain.scope, notebook), list[Line](), "", ""
    question = chain.lines[-1].expression
    try:
        for step in _from_the_start(work, chain) or _steps(work, question):
            steps.append(step)
    except (NotFound, DoesNotExist, ShapeMismatch, Unsupported) as failure:
        obstacle = str(failure)
    else:
        closed = steps[-1].expression if steps else question
        if isinstance(chain.start, Apply) and chain.start.op == "p" and len(chain.lines) > 1:
            steps += _named(work, chain.start, closed)
        elif has_op(question, "p") and question not in work.known:
            lemma = work.learn(question, closed)
        with suppress(NotFound, ShapeMismatch, Unsupported):  # the answer stands without these steps
            steps.extend(_finished(work, steps[-1].expression if steps else question))
    steps = moving(question, steps) or (
        [] if obstacle else [equal(question, "This is a closed form already.")]
    )
    definitions = work.scope.definitions[len(chain.scope.definitions) :]
    known = notebook.known if work.conditions or chain.suppositions else work.known
    solution = Solution(work.parts, tuple(steps), work.conditions, obstacle, lemma)
    return solution, replace(notebook, definitions=definitions, known=known)


def _from_the_start(work: Working, chain: Chain) -> list[Line]:
    """Below a step that dropped a factor from a density, what is asked for is still that density."""
    start, dropping = chain.start, [line for line in chain.lines if line.relation != "="]
    if not isinstance(start, Apply) or start.op != "p" or {line.relation for line in dropping} != {"propto"}:
        return []
    density = found(work, start.args[:-1], bar_of(start))
    step = proportional(
        dropping[-1].variable, density, f"Divide by the total: that gives {text(start)}, as found above."
    )
    return [replace(step, by=work.citing(start))]


def _named(work: Working, start: Apply, closed: Expr) -> list[Line]:
    """The family, where the user's steps began at the density of one name."""
    names = wholes(start.args[:-1])
    if len(start.args) != 2 or not is_own(start.args[0]) or not names & Model(work).network.laws.keys():
        return []
    [name] = names
    return as_family(work, closed, name, Model(work).support(name, {name_of(one) for one in bar_of(start)}))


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
        place = Place(tree, path)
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
    if has_op(tree, "density_at", *QUANTILES) or (has_op(tree, "argmax", "argmin") and posterior_in(tree)):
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
        case Apply("density_at"):
            return transformed_steps(work, node)
        case Apply("E", (_, bar)) if not all(map(is_valued, children(bar))):
            return mean_given_steps(work, node)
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


def _with_parameters(work: Working, tree: Expr) -> Expr:
    """Each law's parameters written out, as briefly as they can be."""
    if not is_law(tree):
        return with_children(tree, tuple(_with_parameters(work, part) for part in children(tree)))
    written = work.without_parameters(tree)
    if written == tree or size(written) > 2 * _BRIEF or work.is_local(written):
        return written
    return with_children(tree, tuple(min(part, tidied(work, part), key=size) for part in children(written)))


def _finished(work: Working, tree: Expr) -> Iterator[Line]:
    """A density stays under its name, unless it is taken at a number, or something is done to it."""
    densities = list(operations([tree], "pdf"))
    is_at_a_number = any(not one.args[0].free for one in densities)
    if densities and all(has_op(one, "pdf", "Product") for one in factors(tree)) and not is_at_a_number:
        if size(written := _with_parameters(work, tree)) <= _BRIEF:
            yield equal(written, "Write out the parameters.")
        return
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
