"""Trees to plain text that parses back to the same trees."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from decimal import Decimal
from fractions import Fraction

from derivations.notation.document import Chain, Citation, Definition, Kind, Line, Scope
from derivations.notation.sides import may_be_edge
from derivations.notation.tree import COMPARISONS, LIMITS, Apply, Bind, Call, Expr, Name, Number

_OR, _AND, _COMPARISON, _SUM, _SIGN, _PRODUCT, _POWER, _ATOM = range(8)
_LEVELS = {
    "or": _OR,
    "and": _AND,
    **dict.fromkeys(COMPARISONS, _COMPARISON),
    **dict.fromkeys("+-", _SUM),
    "neg": _SIGN,
    **dict.fromkeys("*/", _PRODUCT),
    **dict.fromkeys(("^", "squared_norm"), _POWER),
}


def text(expr: Expr) -> str:
    """An expression or a condition. A `Number` with no decimal form reads back as a quotient."""
    match expr:
        case Number(value):
            return decimal(value) or f"({Decimal(value.numerator)}/{Decimal(value.denominator)})"
        case Name(name):
            return name
        case Call(name, args):
            return f"{name}({_listed(args)})"
        case Bind("at", variable, body, (value,)):
            return f"at({text(body)}, {variable}, {text(value)})"
        case Bind(op, variable, body, (point,)) if op in LIMITS:
            side = {"LimitAbove": "+", "LimitBelow": "-"}.get(op, "+-" if may_be_edge(point) else "")
            return f"Limit({text(body)}, {variable}, {text(point)}{side})"
        case Bind("IntegralSpace" | "IntegralSimplex" as op, variable, body, args):
            region = "vector" if op == "IntegralSpace" else "simplex"
            return f"Integral({text(body)}, ({variable}, {region}({_listed(args)})))"
        case Bind(op, variable, body, args):
            return f"{op}({text(body)}, ({variable}, {_listed(args)}))"
        case Apply("neg", (operand,)):
            return f"-{_operand(operand, _PRODUCT)}"
        case Apply("squared_norm", (operand,)):  # in bars, because a file may have a `norm` of its own
            return f"||{_operand(operand, _ATOM)}||^2"
        case Apply("T", (operand,)):
            return f"{_suffixed(operand)}.T"
        case Apply("index", (operand, *indices)):
            return f"{_suffixed(operand)}[{_listed(indices)}]"
        case Apply("^", (base, exponent)):
            return f"{_operand(base, _ATOM)}^{'(T)' if exponent == Name('T') else _operand(exponent, _ATOM)}"
        case Apply(op, (left, right)) if op in _LEVELS:
            level = _LEVELS[op]
            sides = _operand(left, level), _operand(right, _PRODUCT if level == _SUM else level + 1)
            tight = level == _PRODUCT and not (op == "/" and " " in "".join(sides))
            return (op if tight else f" {op} ").join(sides)
        case Apply("Piecewise", args):
            return f"Piecewise({', '.join(f'({_listed(args[k : k + 2])})' for k in range(0, len(args), 2))})"
    return f"{expr.op}({_listed(expr.args)})" if expr.args else expr.op


def decimal(value: Fraction) -> str:
    """The exact decimal form of a non-negative number, or nothing if it has none."""
    places = value.denominator.bit_length() - 1
    scaled = value * 10**places
    if scaled.denominator != 1:
        return ""
    # By way of Decimal, because Python refuses to print a very long int.
    digits = str(Decimal(scaled.numerator)).zfill(places + 1)
    return f"{digits[:-places]}.{digits[-places:]}".rstrip("0") if places else digits


def kind_text(kind: Kind) -> str:
    if kind.form == "scalar":
        return kind.entries
    stated = kind.form in ("vector", "matrix") and kind.entries != "real"
    return f"{kind.form}({_listed(kind.sizes)}{f', {kind.entries}' * stated})"


def definition_text(definition: Definition) -> str:
    parameters = f"({', '.join(definition.parameters)})" if definition.parameters else ""
    return f"{definition.name}{parameters} = {text(definition.body)}"


def relation_text(relation: str, variable: str = "") -> str:
    return f"propto({variable})" if relation == "propto" else relation


def citation_text(citation: Citation) -> str:
    values = ", ".join(f"{name} = {text(value)}" for name, value in citation.values)
    return f"{citation.name}({values})" if values else citation.name


def document_text(chains: Iterable[Chain]) -> str:
    """A `.deriv` file with these chains. The scope of each must extend that of the one before."""
    blocks: list[str] = []
    stated = Scope()
    for chain in chains:
        lasting = list(chain.scope.givens)
        for supposition in chain.suppositions:
            lasting.remove(supposition)
        scope = Scope(chain.scope.declarations, tuple(lasting), chain.scope.definitions)
        blocks += ["\n".join(_statements(scope, stated)), "\n".join(_chain(chain))]
        stated = scope
    return "\n\n".join(filter(None, blocks)) + "\n"


def _statements(scope: Scope, stated: Scope) -> Iterator[str]:
    """What `scope` adds to `stated`."""
    groups: list[tuple[list[str], Kind]] = []
    for declaration in scope.declarations[len(stated.declarations) :]:
        if not groups or groups[-1][1] != declaration.kind:
            groups.append(([], declaration.kind))
        groups[-1][0].append(declaration.name)
    for names, kind in groups:
        yield f"let {', '.join(names)}: {kind_text(kind)}"
    for definition in scope.definitions[len(stated.definitions) :]:
        yield f"define {definition_text(definition)}"
    for given in scope.givens[len(stated.givens) :]:
        yield f"given {text(given)}"


def _chain(chain: Chain) -> Iterator[str]:
    if chain.name:
        yield f"lemma {chain.name}"
    for supposition in chain.suppositions:
        yield f"suppose {text(supposition)}"
    yield text(chain.start)
    yield from map(_step, chain.lines)


def _step(line: Line) -> str:
    by = f"  by {'; '.join(map(citation_text, line.by))}" if line.by else ""
    why = f"  # {' '.join(line.why.split())}" if line.why else ""
    return f"  {relation_text(line.relation, line.variable)} {text(line.expression)}{by}{why}"


def _listed(parts: Iterable[Expr]) -> str:
    return ", ".join(map(text, parts))


def _operand(expr: Expr, level: int) -> str:
    own = _LEVELS.get(expr.op, _ATOM) if isinstance(expr, Apply) else _ATOM
    return text(expr) if own >= level else f"({text(expr)})"


def _suffixed(expr: Expr) -> str:
    bracketed = isinstance(expr, Number) or (isinstance(expr, Apply) and expr.op == "index")
    return f"({text(expr)})" if bracketed else _operand(expr, _ATOM)
