"""Where a proof starts, with its scope declared and assumed, and what it took for granted on the way."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import partial

from derivations.kernel.advice import Advisor, Given, Givens, Granted, WrittenDensity
from derivations.kernel.algebra import Scalar, factors
from derivations.kernel.assumptions import conditions, declare, shape_of
from derivations.kernel.atoms import Symbol
from derivations.kernel.chance.applied import Applied, outcome
from derivations.kernel.chance.densities import density
from derivations.kernel.chance.means import as_atom, at_outcome
from derivations.kernel.chance.measures import any_value
from derivations.kernel.chance.quantiles import Quantile
from derivations.kernel.context import Context, Proof, View
from derivations.kernel.errors import Impossible, Unproved
from derivations.kernel.matrices import SCALAR, SINGLE, Matrix
from derivations.kernel.model import Values
from derivations.kernel.reading import Reader
from derivations.kernel.signs import NEGATIVE, POSITIVE
from derivations.kernel.substitution import empty_context
from derivations.notation.chance import INDEPENDENCES
from derivations.notation.document import Kind, Scope
from derivations.notation.meaning.averages import at_every_value
from derivations.notation.meaning.stated import Stated, stated
from derivations.notation.properties import assumed_of
from derivations.notation.tree import Apply, Bind, Expr, Name, Random, conjuncts

_SIZE = Kind(entries="size")


def assuming(advisor: Advisor[View], scope: Scope, dense: frozenset[str] = frozenset()) -> Reader:
    """A reader in whose context the scope is declared and assumed."""
    names: dict[str, Matrix] = {}
    reader = Reader(empty_context(advisor), names, scope)
    sizes = {d.name for d in scope.declarations if d.kind == _SIZE}
    equal = {frozenset(given.args) for given in scope.givens if isinstance(given, Apply) and given.op == "="}
    for d in scope.declarations:
        if d.kind.is_applied:
            continue
        # Sizes that are given to be equal become one, so that their matrices fit together.
        twins = [x for x in names if {x, d.name} <= sizes and {Name(x), Name(d.name)} in equal]
        names[d.name] = names[twins[0]] if twins else declare(reader, d.name, d.kind)
    _take_in_model(reader, dense)
    for given in scope.givens:
        with suppress(Unproved):  # an assumption that cannot be read is not used
            for condition in conditions(reader, given, assuming=True):
                condition.assume(reader.ctx)
        if reader.ctx.absurd:
            raise Impossible("no values meet the assumptions", leftover=given)
    for one in filter(None, (stated(part) for given in scope.givens for part in conjuncts(given))):
        _require_one_sign(reader, one)
    return reader


def _require_one_sign(reader: Reader, one: Stated) -> None:
    """The formula is defined at every value, and each factor with no unknown function keeps its sign."""
    ctx, names = reader.ctx, dict(reader.names)
    for name in reversed(one.names):
        ctx, _, names[name] = any_value(ctx, name)
    for f in factors(Reader(ctx, names, reader.scope).scalar(one.formula))[1]:
        is_open = any(isinstance(x, Applied) and x.role == "function" for x in f.inside)
        varies = not f.variables <= reader.ctx.variables
        if varies and not (is_open or ctx.holds(f, POSITIVE) or ctx.holds(f, NEGATIVE)):
            raise Unproved(f"the formula for the density of `{one.name}` may not be positive at every value")


def _take_in_model(reader: Reader, dense: frozenset[str]) -> None:
    scope, model = reader.scope, reader.ctx.proof.model

    def values(kind: Kind) -> Values:
        return Values(kind, shape_of(reader, kind))

    model.dense = dense
    for d in scope.declarations:
        match d.kind:
            case Kind("stack", sizes, entries, "vector"):
                table = Kind("matrix", sizes, entries)
                model.rows[d.name] = declare(reader, d.name, table)
                if d.random:
                    model.values[d.name] = values(table)
            case Kind("stack", (length, *_)) if not d.random:
                model.values[d.name] = values(d.kind.of_member)
                model.lengths[d.name] = reader.size(length), SINGLE
            case Kind("function", sizes):
                model.values[d.name] = values(Kind())
                model.arguments[d.name] = values(Kind("vector", sizes))
                model.properties[d.name] = assumed_of(d.name, scope.givens)
            case Kind("density", of=z) if z in model.values:
                model.values[d.name], model.copies[d.name] = (
                    Values(Kind(entries="positive"), SCALAR),
                    f"{z}~{d.name}",
                )
                model.arguments[d.name] = model.values[model.copies[d.name]] = model.values[z]
            case kind if d.random and not kind.is_applied:
                model.values[d.name] = values(kind)
    for given in (part for whole in scope.givens for part in conjuncts(whole)):
        if isinstance(given, Apply) and given.op in INDEPENDENCES:
            model.take_in(given)
        elif one := stated(given):
            model.stated.add(one.name)
            reader.ctx.proof.stated.setdefault(frozenset(one.names), partial(_joint, reader, one))
            reader.ctx.written.append(WrittenDensity(tuple(Given(x, (), reader.names[x]) for x in one.names)))
        elif (names := at_every_value(given)) and names <= model.values.keys():
            model.bars.append(names)
            reader.ctx.proof.everywhere.append(partial(_assume_at, reader, given, names))


def _joint(reader: Reader, one: Stated, ctx: Context, labels: Givens) -> Scalar:
    there = Reader(ctx, {**reader.names, **{label.name: label.value for label in labels}}, reader.scope)
    return there.scalar(one.formula) * density(ctx, (label for label in labels if label.name != one.name))


def _assume_at(reader: Reader, given: Expr, names: frozenset[str], ctx: Context, omega: Scalar) -> None:
    values = {name: outcome(ctx, name, omega) for name in names}
    for condition in conditions(Reader(ctx, {**reader.names, **values}, reader.scope), given, assuming=True):
        condition.assume(ctx)


def taken_for_granted(reader: Reader) -> frozenset[Expr]:
    """At the end of a proof: the means and integrals that must converge absolutely, and what is smooth.

    The search puts each in writing. One that does not read back as what it stands for is marked `unchecked`,
    with the names that it holds. It stays granted where those keep their meaning, and cannot be discharged.
    """
    proof = reader.ctx.proof
    trees = {
        granted: proof.advisor.statement(granted)
        for granted in dict.fromkeys(proof.granted)
        if not _follows(proof, granted)
    }
    checked = (
        tree if _reads_as(reader, tree, one) else Apply("unchecked", (tree, *_names_in(one, reader.scope)))
        for one, tree in trees.items()
    )
    written = [*checked, *proof.granted_by_lemmas]
    return frozenset([*written, *(Apply("smooth", (Random(name),)) for name in proof.model.smooth)])


def _names_in(granted: Granted, scope: Scope) -> list[Name]:
    parts = (granted.body, *granted.given, *filter(None, granted.ends or ()))
    if any(isinstance(x, Quantile) for part in parts for x in part.inside):  # whose names are not in view
        return [Name(name) for name in scope.kinds]
    named = (x.name for part in parts for x in part.inside if isinstance(x, Symbol | Applied | Given))
    return [Name(name) for name in sorted({part for name in named for part in name.rstrip("′'").split("~")})]


def _reads_as(reader: Reader, tree: Expr, granted: Granted) -> bool:
    with suppress(Unproved):
        if isinstance(tree, Bind) and tree.op == "Mean" and granted.ends is None:
            inner, omega = at_outcome(reader.ctx)
            body = inner.rebuild(granted.body, {granted.outcome: omega.scalar})
            same = reader.given(tree.args) == granted.given
            return same and reader.within(tree, inner, omega.scalar).value(tree.body) == body
    return False


def _follows(proof: Proof, granted: Granted) -> bool:
    """Where a mean converges, so does the conditional one, at almost every value of what is given."""
    at_a_point = (x.name in proof.model.dense and not _is_outcome(x.value) for x in granted.given)
    return bool(granted.given) and not any(at_a_point) and replace(granted, given=()) in proof.granted


def _is_outcome(value: Matrix) -> bool:
    atom = as_atom(value)
    return isinstance(atom, Applied) and atom.role == "outcome"
