"""Splitting into cases, and carrying what is known into each."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from derivations.kernel.algebra import ZERO, Scalar, Unproved, factors, is_integer
from derivations.kernel.context import NONNEGATIVE, NONPOSITIVE, Context, Signs
from derivations.kernel.inequalities import by_cases, restated
from derivations.kernel.inverses import determinant
from derivations.kernel.matrices import Matrix
from derivations.search.knowledge import about, in_scope, of_kind

MOST_VALUES = 4  # of a bounded whole number that are tried one by one


def conditions_of(ctx: Context, value: Scalar | Matrix) -> list[Scalar]:
    """The values whose signs make this one defined, innermost first."""
    found = []
    for atom in sorted(value.inside):
        if in_scope(ctx, atom):
            found += [
                f for arg in atom.args if isinstance(arg, Scalar) for f in arg.divisors if in_scope(ctx, f)
            ]
            found += [atom.args[0]] if atom.kind in ("log", "root") else []
            found += [Scalar.of(atom)] if atom.kind == "det" else []
            found += [determinant(ctx, atom.args[0])] if atom.kind == "inv" else []
    return found + (list(value.divisors) if isinstance(value, Scalar) else [])


def carried(case: Context, value: Scalar, conditions: list[Scalar]) -> Scalar:
    """The value's normal form in a case, where its side conditions may have taken another form."""
    for condition in conditions:
        with suppress(Unproved):
            restated(case, condition)
    return case.rebuild(value)


def in_each_case(
    ctx: Context,
    value: Scalar,
    wanted: Signs,
    question: Scalar,
    prepare: Callable[[Context], object] | None = None,
) -> None:
    """Show the wanted signs for each sign of the question; 0 gives one fresh copy of the context."""
    conditions = conditions_of(ctx, value)
    for condition in conditions:
        ctx.sign(condition)

    def work(case: Context) -> None:
        if prepare:
            prepare(case)
        new = carried(case, value, conditions)
        if (new == value and not question and case.assumed == ctx.assumed) or not case.holds(new, wanted):
            raise Unproved("a case is left over")

    by_cases(ctx, value, question, work)


def split(ctx: Context, value: Scalar, wanted: Signs) -> bool:
    """Cases on the argument of an absolute value, an indicator or a power; or on a bounded whole number."""
    for atom in of_kind(value, "abs", "root", "above", "zero", "power"):
        if in_scope(ctx, atom.args[0]):
            undecided = len(ctx.sign(atom.args[0])) > 1 and ctx.rebuild(value) == value
            with suppress(Unproved):
                in_each_case(ctx, value, wanted, atom.args[0] if undecided else ZERO)
            return undecided and atom.kind != "root"
    if (question := _few_values(ctx, value)) is not None:
        in_each_case(ctx, value, wanted, question)
    return False


def _few_values(ctx: Context, value: Scalar) -> Scalar | None:
    for atom in of_kind(value, "variable", "dot"):
        x = Scalar.of(atom)
        if is_integer(x) and in_scope(ctx, x):
            facts = [*about(ctx, atom), *(fact for fact, _ in ctx.assumed)]
            lines = [(f.offset, f.coefficient(atom).offset) for f in facts if f.atoms == [atom]]
            ends = {-offset / step for offset, step in lines if step}
            if ends and max(ends) - min(ends) <= MOST_VALUES and ctx.evident(x - max(ends)) <= NONPOSITIVE:
                for k in range(int(min(ends)), int(max(ends)) + 1):
                    if 0 in ctx.sign(x - k) and ctx.evident(x - k) <= NONNEGATIVE:
                        return x - k
    return None


def least_whole(ctx: Context, value: Scalar, wanted: Signs) -> None:
    """A count is 0 or at least 1."""
    for x in map(Scalar.of, value.atoms):
        if is_integer(x) and ctx.sign(x) == NONNEGATIVE and len(value.atoms) <= 3:
            return in_each_case(ctx, value, wanted, x)


def behind(ctx: Context, failure: Unproved) -> Scalar | None:
    """The quantity of unknown sign that stopped a side from being read."""
    question = failure.question
    if not isinstance(question, Scalar) or not question.atoms:
        return None
    inner = [atom.args[0] for atom in of_kind(question, "abs", "above", "zero", "power")]
    for candidate in (*inner, *factors(question)[1], question):
        with suppress(Unproved):
            if len(ctx.sign(ctx.checked(candidate))) > 1:
                return candidate
    return None
