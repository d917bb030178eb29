"""The immutable expression tree that is printed, proved and evaluated."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True)
class Number:
    """An exact number, never negative: a minus sign is the operator `neg`."""

    value: Fraction


@dataclass(frozen=True)
class Name:
    """A declared name, a bound variable, or an abbreviation without parameters."""

    name: str


@dataclass(frozen=True)
class Apply:
    """A built-in operator, function or constant.

    Arithmetic: `+ - * / ^` (two arguments each), `neg`, `T`, and `index` of (x, i) or (X, i, j).
    Constants, without arguments: `pi`, `oo`, `True`.
    Functions: those in `FUNCTIONS`.
    Conditions: those in `COMPARISONS`, `and`, `or` (two arguments each), `invertible`, `diagonal`.
    `Piecewise` has the arguments (value, condition, value, condition, ...).
    `diff` has the arguments (expression, Name); the name stays free.
    """

    op: str
    args: tuple[Expr, ...] = ()


@dataclass(frozen=True)
class Call:
    """An abbreviation with parameters, applied to arguments."""

    name: str
    args: tuple[Expr, ...]


@dataclass(frozen=True)
class Bind:
    """An operator that binds `variable` in `body`, and not in `args`.

    `Sum`, `Product`, `Integral`, `Vector`: args are (lower, upper).
    `IntegralSpace`, over every vector of d entries, and `IntegralSimplex`: args are (d,).
    `Expect`, over any distribution with these moments: args are (mean, variance).
    `Limit`, from both sides or at infinity, `LimitAbove` and `LimitBelow`: args are (point,).
    `at`: args are (value,).
    """

    op: str
    variable: str
    body: Expr
    args: tuple[Expr, ...]


Expr = Number | Name | Apply | Call | Bind

COMPARISONS = ("=", "!=", "<", "<=", ">", ">=")

# Each limit, with the sides from which it approaches a finite point: 1 is from above.
LIMITS = {"Limit": (1, -1), "LimitAbove": (1,), "LimitBelow": (-1,)}

# Each function's number of arguments.
FUNCTIONS = {
    **dict.fromkeys(("exp", "log", "sqrt", "abs", "sign", "Gamma", "factorial", "erf", "digamma"), 1),
    **dict.fromkeys(("max", "min", "Beta", "binomial"), 2),
    **dict.fromkeys(("inv", "det", "trace", "I", "diag", "ones"), 1),
    **dict.fromkeys(("unit", "row", "column"), 2),
}


def children(expr: Expr) -> tuple[Expr, ...]:
    """The direct subexpressions; a binder's body comes first."""
    if isinstance(expr, Bind):
        return (expr.body, *expr.args)
    return expr.args if isinstance(expr, Apply | Call) else ()


def with_children(expr: Expr, parts: tuple[Expr, ...]) -> Expr:
    """The same node over other subexpressions, in the order of `children`."""
    match expr:
        case Apply(op):
            return Apply(op, parts)
        case Call(name):
            return Call(name, parts)
        case Bind(op, variable):
            return Bind(op, variable, parts[0], parts[1:])
    return expr


def walk(expr: Expr) -> Iterator[Expr]:
    """Every subexpression, outermost first."""
    pending = [expr]
    while pending:
        node = pending.pop()
        yield node
        pending.extend(reversed(children(node)))


def free_names(expr: Expr) -> frozenset[str]:
    """The names that no binder of the expression binds."""
    if isinstance(expr, Name):
        return frozenset({expr.name})
    if isinstance(expr, Bind):
        return (free_names(expr.body) - {expr.variable}).union(*map(free_names, expr.args))
    return frozenset().union(*map(free_names, children(expr)))


def substitute(expr: Expr, values: Mapping[str, Expr]) -> Expr:
    """Put values for free names, all at once, renaming a bound variable that would capture one."""
    names = free_names(expr)
    values = {name: value for name, value in values.items() if name in names and value != Name(name)}
    if not values:
        return expr
    if isinstance(expr, Name):
        return values[expr.name]
    taken = names.union(*map(free_names, values.values()))
    if isinstance(expr, Apply) and expr.op == "diff":
        body, variable = expr.args
        assert isinstance(variable, Name)
        if variable.name in values or any(variable.name in free_names(v) for v in values.values()):
            # Differentiate first and substitute afterwards: the two do not commute.
            fresh = Name(_fresh(variable.name, taken))
            derivative = Apply("diff", (substitute(body, {**values, variable.name: fresh}), fresh))
            return Bind("at", fresh.name, derivative, (values.get(variable.name, variable),))
    if isinstance(expr, Bind):
        inner = {name: value for name, value in values.items() if name != expr.variable}
        bound, body = expr.variable, expr.body
        if any(bound in free_names(value) for value in inner.values()):
            bound = _fresh(bound, taken)
            inner[expr.variable] = Name(bound)
        return Bind(expr.op, bound, substitute(body, inner), tuple(substitute(a, values) for a in expr.args))
    return with_children(expr, tuple(substitute(child, values) for child in children(expr)))


def _fresh(name: str, taken: frozenset[str]) -> str:
    while name in taken:
        name += "_"
    return name
