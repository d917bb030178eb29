"""A normal form as a tree again, to show a reader what the kernel could not settle."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import reduce
from itertools import count

from derivations.kernel.advice import Given, Granted
from derivations.kernel.algebra import ONE, Atom, Exp, Function, Log, Scalar
from derivations.kernel.atoms import Above, Indicator, Parity, Pi, Power, Product, Sum, Symbol
from derivations.kernel.chance.applied import Applied
from derivations.kernel.chance.areas import Area
from derivations.kernel.chance.densities import Density, Score
from derivations.kernel.chance.means import Mean
from derivations.kernel.chance.quantiles import Quantile
from derivations.kernel.matrices import (
    SCALAR,
    Band,
    Determinant,
    Diagonal,
    Dot,
    Inverse,
    Matrix,
    Ones,
    Summed,
    Trace,
    Transposed,
    Unit,
    Vector,
    Word,
)
from derivations.kernel.rules import NAMES
from derivations.notation.chance import parts_of, valued
from derivations.notation.document import Scope
from derivations.notation.meaning.averages import at_every_value
from derivations.notation.tree import (
    Apply,
    Bind,
    Expr,
    Name,
    Number,
    Random,
    children,
    substitute,
    walk,
    with_children,
)
from derivations.search.knowledge import of_kind, on_top

MOST_TERMS = 40  # more would tell a reader nothing
_ZERO, _ONE = Number(Fraction(0)), Number(Fraction(1))
_INFINITY = Apply("oo")


def as_tree(value: Scalar | Matrix) -> Expr | None:
    """None if the value is too long to read."""
    terms = sum(len(c.terms) for c in Matrix.of(value).terms.values())
    return _matrix(Matrix.of(value)) if terms <= MOST_TERMS and len(value.inside) <= 3 * MOST_TERMS else None


def with_values_apart(expr: Expr, scope: Scope) -> Expr:
    """Inside E, a random name reads as the variable. So a value of one is put in from outside, with `at`."""
    held: dict[str, str] = {}
    if isinstance(expr, Bind) and expr.op == "Mean":
        nodes = list(walk(expr))
        names = {node.name for node in nodes if isinstance(node, Name | Random)} | scope.kinds.keys()
        densities = (node.args[1] for node in nodes if isinstance(node, Apply) and node.op == "E_q")
        averaged = {scope.kinds[q].of for density in densities for q in density.free}
        values = {node.name for node in nodes if isinstance(node, Name)} & expr.free & scope.randoms.keys()
        for name in sorted(values - averaged - at_every_value(expr)):
            held[name] = next(fresh for k in count() if (fresh := f"{name}_{k}") not in names)
        expr = substitute(expr, {name: Name(fresh) for name, fresh in held.items()})
    expr = with_children(expr, tuple(with_values_apart(part, scope) for part in children(expr)))
    for name, fresh in held.items():
        expr = Bind("at", fresh, expr, (Name(name),))
    return expr


def _product(parts: Iterable[Expr]) -> Expr:
    return reduce(lambda a, b: Apply("*", (a, b)), [part for part in parts if part != _ONE] or [_ONE])


def _sum(parts: list[tuple[bool, Expr]]) -> Expr:
    """Of (is negative, size) pairs, the positive ones first."""
    (negative, result), *rest = sorted(parts, key=lambda part: part[0]) or [(False, _ZERO)]
    result = Apply("neg", (result,)) if negative else result
    for negative, part in rest:
        result = Apply("-" if negative else "+", (result, part))
    return result


def _over(powers: list[tuple[Expr, int]]) -> Expr:
    top, bottom = (
        _product(
            x if abs(k) == 1 else Apply("^", (x, Number(Fraction(abs(k))))) for x, k in powers if k * side > 0
        )
        for side in (1, -1)
    )
    return top if bottom == _ONE else Apply("/", (top, bottom))


def _scalar(value: Scalar) -> Expr:
    terms = []
    for monomial, c in value.terms.items():
        numbers: list[tuple[Expr, int]] = [
            (Number(Fraction(abs(c.numerator))), 1),
            (Number(Fraction(c.denominator)), -1),
        ]
        terms.append((c < 0, _over(numbers + [(_atom(atom), k) for atom, k in monomial])))
    return _over([(_sum(terms), 1), *((_scalar(f), -k) for f, k in value.divisors.items())])


def _matrix(value: Matrix) -> Expr:
    if value.shape == SCALAR:
        return _scalar(value.scalar)
    terms = []
    for word, c in value.terms.items():
        negative = c.primitive[0] < 0
        letters = _word(word) if word else Apply("I", (_scalar(value.size.length),))
        terms.append((negative, _product([_scalar(-c if negative else c), letters])))
    return _sum(terms)


def _word(word: Word) -> Expr:
    return _product(map(_atom, word))


def _exponential(exponent: Scalar) -> Expr:
    """exp(k log x) is how the kernel keeps x^k."""
    powers = []
    for logarithm in on_top(exponent, Log):
        if k := exponent.coefficient(logarithm):
            base, exponent = _scalar(logarithm.argument), exponent - k * logarithm
            powers.append(Apply("sqrt", (base,)) if k == ONE / 2 else Apply("^", (base, _scalar(k))))
    return _product([*powers, Apply("exp", (_scalar(exponent),)) if exponent else _ONE])


def _name(symbol: Symbol) -> str:
    return ("i" if symbol.whole else "t") + symbol.name[1:] if symbol.is_bound else symbol.name


def _atom(atom: Atom) -> Expr:
    match atom:
        case Symbol():
            return Name(_name(atom))
        case Pi():
            return Apply("pi")
        case Exp(x):
            return _exponential(x)
        case Parity(k):
            return Apply("^", (_scalar(-ONE), _scalar(k)))
        case Indicator(x):
            condition = Apply(">" if isinstance(atom, Above) else "=", (_scalar(x), _ZERO))
            return Apply("Piecewise", (_ONE, condition, _ZERO, Apply("True")))
        case Function(x):
            return Apply(NAMES[type(atom)], (_scalar(x),))
        case Power(base, exponent):
            return Apply("^", (_scalar(base), _scalar(exponent)))
        case Sum(index, body, lower, upper) | Product(index, body, lower, upper):
            return Bind(type(atom).__name__, _name(index), _scalar(body), (_scalar(lower), _scalar(upper)))
        case Summed(index, _, lower, upper):
            return Bind("Sum", _name(index), _matrix(atom.term), (_scalar(lower), _scalar(upper)))
        case Vector(index, body, size):
            return Bind("Vector", _name(index), _scalar(body), (_ONE, _scalar(size.length)))
        case Dot((Transposed(Unit(index)), column)) | Dot((Transposed(column), Unit(index))):
            return Apply("index", (_atom(column), _scalar(index)))
        case Dot(word):
            return _word(word)
        case Trace(word):
            return Apply("trace", (_word(word),))
        case Determinant(matrix):
            return Apply("det", (_matrix(matrix),))
        case Inverse(matrix):
            return Apply("inv", (_matrix(matrix),))
        case Diagonal(column):
            return Apply("diag", (_matrix(column),))
        case Transposed(letter):
            return Apply("T", (_atom(letter),))
        case Unit(index, size):
            return Apply("unit", (_scalar(index), _scalar(size.length)))
        case Ones(size):
            return Apply("ones", (_scalar(size.length),))
        case Band(skipped, rows, columns):
            width, below = _scalar(columns.length), rows.length - columns.length - skipped
            above, under = ([Apply("zeros", (_scalar(k), width))] if k else [] for k in (skipped, below))
            return Apply("Block", tuple(Apply("Row", (x,)) for x in (*above, Apply("I", (width,)), *under)))
        case Applied():
            return _applied(atom)
        case Density(labels):
            return Apply("Density", tuple(map(_given, labels)))
        case Score():
            return _score(atom)
        case Mean():
            return statement(Granted(atom.term, atom.index, atom.given))
        case Quantile():
            return Name("quantile(…)")
        case Area():
            return statement(Granted(Matrix.of(atom.body), atom.index, ends=atom.ends))
    return Name("…")


def _score(atom: Score) -> Expr:
    """By a name for each value that moves: the label's own if it is at hand, or else one put in with `at`."""
    written = {label: parts_of(_given(label)) for label in atom.labels}
    names = {label: label.name + "′" * (k + 1) for k, label in enumerate(dict.fromkeys(atom.by))}
    for label in names:
        others = (part for other in atom.labels if other != label for part in written[other])
        if written[label][1] == Name(label.name) and not any(label.name in part.free for part in others):
            names[label] = label.name
    items = (valued(x, Name(names[label]) if label in names else at) for label, (x, at) in written.items())
    tree: Expr = Apply("log", (Apply("Density", tuple(items)),))
    for label in atom.by:
        tree = Apply("diff", (tree, Name(names[label])))
    for label, name in names.items():
        tree = tree if name == label.name else Bind("at", name, tree, (written[label][1],))
    return tree


def statement(granted: Granted) -> Expr:
    variable, body = _name(granted.outcome), _matrix(granted.body)
    if granted.ends:
        lower, upper = granted.ends
        ends = (
            Apply("neg", (_INFINITY,)) if lower is None else _scalar(lower),
            _INFINITY if upper is None else _scalar(upper),
        )
        return Bind("Integral", variable, body, ends)
    drawn = {x.name for x in of_kind(granted.body, Applied) if x.argument.variables == {granted.outcome}}
    for z, _, q in (name.partition("~") for name in sorted(drawn) if "~" in name):
        body = Apply("E_q", (_as_value(body, Random(f"{z}~{q}"), Name(z)), Name(q)))
    return Bind("Mean", variable, body, tuple(map(_given, granted.given))) if variable in body.free else body


def _as_value(expr: Expr, variable: Random, value: Name) -> Expr:
    if isinstance(expr, Apply) and expr.op == "outcome" and expr.args[0] == variable:
        return value
    return with_children(expr, tuple(_as_value(child, variable, value) for child in children(expr)))


def _given(label: Given) -> Expr:
    whole = Random(label.name)
    return valued(
        Apply("index", (whole, *map(_scalar, label.index))) if label.index else whole, _matrix(label.value)
    )


def _applied(atom: Applied) -> Expr:
    name, argument = atom.name.rstrip("′"), _matrix(atom.argument)
    if atom.role in ("outcome", "member"):
        return Apply(atom.role, (Random(name) if atom.role == "outcome" else Name(name), argument))
    variable = argument if isinstance(argument, Name) or name == atom.name else Name("u")
    value: Expr = Apply("call", (Name(name), variable))
    for _ in range(len(atom.name) - len(name)):
        value = Apply("diff", (value, variable))
    return value if variable is argument else Bind("at", "u", value, (argument,))
