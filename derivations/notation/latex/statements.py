"""Declarations, laws and definitions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, groupby

from derivations.notation.document import Declaration, Definition, Kind, Scope
from derivations.notation.latex.boxes import Level
from derivations.notation.latex.place import Wrap
from derivations.notation.latex.printer import Printer
from derivations.notation.operators import COLUMN, FUNCTIONS, NUMBER, SIZE
from derivations.notation.shapes import ONE, SCALAR, Shape
from derivations.notation.tree import Apply, Bind, Expr, Name, walk

_EMPTY = Scope()
_SETS = {
    "real": r"\mathbb{R}",
    "positive": r"(0, \infty)",
    "nonnegative": r"[0, \infty)",
    "probability": "(0, 1)",
    "integer": r"\mathbb{Z}",
    "count": r"\{0, 1, \ldots\}",
    "size": r"\{1, 2, \ldots\}",
    "binary": r"\{0, 1\}",
}
_SIGNS = {"positive": "> 0", "nonnegative": r"\ge 0"}
_QUALITIES = {"symmetric": "symmetric", "posdef": "positive definite"}


def kind_latex(kind: Kind, scope: Scope = _EMPTY) -> str:
    """The set of values that a kind allows."""
    printer = Printer.of(scope)
    if not kind.sizes:
        return _SETS[kind.entries]
    if kind.form == "simplex":
        return rf"\Delta_{{{printer.tex(kind.sizes[0])}}}"
    if kind.form == "vector":
        return f"{_SETS[kind.entries]}^{{{printer.tex(kind.sizes[0])}}}"
    rows, columns = (printer.box(size).at(Level.POWER).tex for size in (kind.sizes[0], kind.sizes[-1]))
    quality = rf" \text{{, {_QUALITIES[kind.form]}}}" if kind.form in _QUALITIES else ""
    return rf"{_SETS[kind.entries]}^{{{rows} \times {columns}}}{quality}"


def declaration_latex(
    names: Sequence[str], kind: Kind, scope: Scope = _EMPTY, wrap: Wrap | None = None
) -> str:
    """Of names that have one kind, and are all random or all fixed; or of one name that has a law."""
    printer = Printer.of(scope, wrap)
    random = scope.randoms.get(names[0])
    if random and random.law:
        return _drawn(printer, random, random.law)
    if random and all(scope.randoms[name].event for name in names):
        listed = printer.listed([*map(Name, names)])
        return rf"{listed} \text{{ ({'events' if names[1:] else 'an event'})}}"
    return _of_kind(printer, names, kind) + r" \text{ (random)}" * bool(random)


def declarations_latex(declarations: Sequence[Declaration], scope: Scope) -> list[str]:
    """With neighbours that are alike in one statement."""
    groups = groupby(declarations, lambda one: (one.kind, one.random, one.law and one.name))
    return [declaration_latex([one.name for one in alike], kind, scope) for (kind, *_), alike in groups]


def _drawn(printer: Printer, declaration: Declaration, law: Expr) -> str:
    name = Name(declaration.name)
    if not isinstance(law, Bind):
        return rf"{printer.tex(name)} \sim {printer.tex(law)}"
    inner, index = printer.binding(law.variable, SCALAR), Name(law.variable)
    entry = Apply("member" if declaration.kind.member else "index", (name, index))
    ends = r", \ldots, ".join(map(printer.tex, law.args))
    return rf"{inner.tex(entry)} \sim {inner.tex(law.body)} \quad \text{{for }} {inner.tex(index)} = {ends}"


def _of_kind(printer: Printer, names: Sequence[str], kind: Kind) -> str:
    if kind.form == "density":
        applied = [Apply("call", (Name(name), Name(kind.of))) for name in names]
        return rf"{printer.listed(applied)} > 0 \text{{ ({'densities' if names[1:] else 'a density'})}}"
    if kind.form == "stack":
        ends = [[Apply("member", (Name(name), end)) for end in (ONE, kind.sizes[0])] for name in names]
        listed = ", ".join(r", \ldots, ".join(map(printer.tex, pair)) for pair in ends)
        return rf"{listed} \in {kind_latex(kind.of_member, printer.scope)}"
    listed = ", ".join(printer.name(name, bold=bool(kind.sizes) and not kind.is_applied) for name in names)
    if kind.form == "function":
        domain = kind_latex(Kind("vector", kind.sizes), printer.scope) if kind.sizes else _SETS["real"]
        return rf"{listed} : {domain} \to {_SETS[kind.entries]}"
    if not kind.sizes and kind.entries in _SIGNS:
        return f"{listed} {_SIGNS[kind.entries]}"
    return rf"{listed} \in {kind_latex(kind, printer.scope)}"


def definition_latex(definition: Definition, scope: Scope = _EMPTY, wrap: Wrap | None = None) -> str:
    """`name = body`."""
    name, parameters, body = definition.name, definition.parameters, definition.body
    printer = _with_parameters(Printer.of(scope, wrap), definition)
    bold = not (printer.shape(body) or SCALAR).is_scalar
    head = printer.call(name, [*map(Name, parameters)], bold).tex if parameters else printer.name(name, bold)
    # A parameter that varies a law is put in for itself, which the head already says.
    while isinstance(body, Bind) and body.op == "at" and body.args == (Name(body.variable),):
        body = body.body
    return f"{head} = {printer.tex(body)}"


def _with_parameters(printer: Printer, definition: Definition) -> Printer:
    """A parameter has no kind. It takes the shape of the name that it hides, if the body then fits."""
    evident = dict(_evident_shapes(definition.body))
    declared = printer.shapes.names
    hiding = [name for name in definition.parameters if not declared.get(name, SCALAR).is_scalar][:4]
    for count in range(len(hiding), -1, -1):
        for kept in combinations(hiding, count):
            inner = printer
            for name in definition.parameters:
                inner = inner.binding(name, declared[name] if name in kept else evident.get(name, SCALAR))
            if inner.shape(definition.body):
                return inner
    return inner


def _evident_shapes(body: Expr) -> Iterator[tuple[str, Shape]]:
    """The names that an expression uses as only a vector or a matrix is used."""
    size = Name("′")
    for node in walk(body):
        match node:
            case Apply("T" | "squared_norm", (operand,)) | Apply("index", (operand, _)):
                shape = Shape(size, ONE)
            case Apply("index", (operand, _, _)):
                shape = Shape(size, size)
            case Apply(op, (operand, *_)) if op in FUNCTIONS:
                pattern = next(iter(FUNCTIONS[op].parameters.values()))
                if pattern in (NUMBER, SIZE):
                    continue
                shape = Shape(size, ONE if pattern == COLUMN else size)
            case _:
                continue
        yield from ((name, shape) for name in _added_names(operand))


def _added_names(expr: Expr) -> list[str]:
    if isinstance(expr, Apply) and expr.op in ("+", "-", "neg"):
        return [name for term in expr.args for name in _added_names(term)]
    return [expr.name] if isinstance(expr, Name) else []
