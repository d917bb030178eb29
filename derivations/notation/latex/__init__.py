"""Trees to LaTeX that KaTeX accepts, as does LaTeX itself with amsmath (and amsfonts, for ℝ and 𝔼).

Where a function takes `wrap`, it calls `wrap(name, latex)` for each declared or defined name, and prints
what that returns.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations

from derivations.notation.document import Chain, Definition, Kind, Scope
from derivations.notation.latex.boxes import Level
from derivations.notation.latex.printer import RELATIONS, Piece, Printer, Wrap
from derivations.notation.latex.symbols import distribution
from derivations.notation.operators import COLUMN, FUNCTIONS, NUMBER, SIZE
from derivations.notation.shapes import ONE, SCALAR, Shape
from derivations.notation.tree import Apply, Expr, Name, walk

__all__ = [
    "Piece",
    "Wrap",
    "chain_latex",
    "declaration_latex",
    "definition_latex",
    "kind_latex",
    "latex",
    "name_latex",
    "pieces",
    "relation_latex",
]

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


def latex(expr: Expr, scope: Scope = _EMPTY, wrap: Wrap | None = None) -> str:
    """An expression or a condition."""
    return Printer.of(scope, wrap).tex(expr)


def pieces(expr: Expr, scope: Scope = _EMPTY, wrap: Wrap | None = None) -> tuple[Piece, ...]:
    """The terms of an expression, or the factors of its only term. Joined by spaces they are its LaTeX."""
    terms = Printer.of(scope, wrap).terms(expr)
    return terms[0].parts if len(terms) == 1 and terms[0].parts else tuple(terms)


def name_latex(name: str, scope: Scope = _EMPTY) -> str:
    printer = Printer.of(scope)
    definition = printer.definitions.get(name)
    if definition and definition.parameters:
        return distribution(name) or printer.name(name, bold=False)
    return printer.tex(Name(name))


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
    printer = Printer.of(scope, wrap)
    listed = ", ".join(printer.name(name, bold=bool(kind.sizes)) for name in names)
    if not kind.sizes and kind.entries in _SIGNS:
        return f"{listed} {_SIGNS[kind.entries]}"
    return rf"{listed} \in {kind_latex(kind, scope)}"


def definition_latex(definition: Definition, scope: Scope = _EMPTY, wrap: Wrap | None = None) -> str:
    """`name = body`."""
    name, parameters, body = definition.name, definition.parameters, definition.body
    printer = _with_parameters(Printer.of(scope, wrap), definition)
    bold = not (printer.shape(body) or SCALAR).is_scalar
    head = printer.call(name, [*map(Name, parameters)], bold).tex if parameters else printer.name(name, bold)
    return f"{head} = {printer.tex(body)}"


def relation_latex(relation: str, variable: str = "", scope: Scope = _EMPTY) -> str:
    if relation != "propto":
        return RELATIONS[relation]
    return rf"\propto_{{{name_latex(variable, scope)}}}" if variable else r"\propto"


def chain_latex(chain: Chain) -> str:
    """An `align*` block, a step to a line."""
    printer = Printer.of(chain.scope)
    steps = [
        f"  &{relation_latex(line.relation, line.variable, chain.scope)} {printer.tex(line.expression)}"
        for line in chain.lines
    ]
    # The empty group keeps an opening [ from being read as an option of the environment.
    start = printer.tex(chain.start)
    return "\n".join(
        [r"\begin{align*}", "{}" * start.startswith("[") + start, " \\\\\n".join(steps), r"\end{align*}"]
    )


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
