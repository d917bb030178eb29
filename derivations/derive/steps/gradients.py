"""Derivatives by a scalar, a vector or a matrix, read off the differential."""

from __future__ import annotations

from dataclasses import replace

import sympy

from derivations.derive.algebra import Algebra
from derivations.derive.errors import NotFound
from derivations.derive.features import features
from derivations.derive.printing import SYMPY_FUNCTIONS, size
from derivations.derive.steps.familiar import tidied
from derivations.derive.steps.laws import formulas
from derivations.derive.steps.trees import TWO, equal, listed, op, signed_sum, terms
from derivations.derive.steps.working import Working
from derivations.derive.words import Matrix, Scalar, Word, collect, scale, total, transposed
from derivations.notation.document import Kind, Line
from derivations.notation.meaning.defined import definition
from derivations.notation.operators import FUNCTIONS
from derivations.notation.text import text
from derivations.notation.tree import ONE, ZERO, Apply, Bind, Expr, Name, has_op, operations, substitute

_STEP = "#step"  # the small change in the variable


_FACTS = {
    "det": "log(det(M)) changes by trace(inv(M)*dM)",
    "inv": "inv(M) changes by -inv(M)*dM*inv(M)",
    "sigmoid": "sigmoid has the slope sigmoid*(1 - sigmoid)",
}


def derivative_steps(work: Working, node: Apply) -> list[Line]:
    body, by = node.args
    if not isinstance(by, Name):
        whole, *indices = by.args if isinstance(by, Apply) and by.op == "index" else (by,)
        if not isinstance(whole, Name):
            raise NotFound(f"a derivative by {text(by)} is not worked out")
        entry = op("index", op("diff", body, whole), *indices)
        return [equal(entry, "This is one entry of the gradient.")]
    opened = work.opened(body, by.name)
    written = formulas(work, opened, by.name)
    steps = [equal(op("diff", written, by), "Write out each density.")] if written != opened else []
    if any(
        has_op(one.args[0], "*", "/", "^", "exp", "sqrt", "Product") for one in operations([written], "log")
    ):
        written = work.plain(written)
        steps.append(equal(op("diff", written, by), "The logarithm of a product is a sum."))
    held = [(sign, term) for sign, term in terms(written) if by.name in term.free]
    if not held:
        return [*steps, equal(work.plain(op("*", ZERO, node)), f"It is free of {by.name}.")]
    if len(terms(written)) > 1:
        dropped = f"; those free of {by.name} give 0" if len(held) < len(terms(written)) else ""
        apart = signed_sum((sign, op("diff", term, by)) for sign, term in held)
        steps.append(equal(apart, f"Differentiate term by term{dropped}."))
    found = signed_sum((sign, derivative(work, term, by.name)) for sign, term in held)
    steps.append(equal(found, _rules([term for _, term in held], by.name)))
    short = tidied(work, found)
    return [*steps, equal(short, "Collect the terms.")] if size(short) < size(found) - 3 else steps


def derivative(work: Working, tree: Expr, variable: str) -> Expr:
    """As `diff` has it: a gradient is a column, and a Jacobian's rows follow the tree's."""
    kind, tree = work.scope.kinds[variable], work.opened(tree, variable)
    if variable not in tree.free:
        return ZERO
    if not kind.sizes:
        return work.plain(substitute(_differential(work, tree, variable), {_STEP: ONE}))
    is_vector = kind.form in ("vector", "simplex")
    with work.binding(
        _STEP, Kind("vector", kind.sizes) if is_vector else Kind("matrix", (kind.sizes * 2)[:2])
    ):
        algebra = work.algebra(_STEP)
        change = algebra.read(_differential(work, tree, variable))
        if isinstance(change, dict):
            slope = total(scale(c, _before_step(algebra, word, c)) for word, c in change.items())
        else:
            slope = _gradient(algebra, change) if is_vector else _by_matrix(algebra, change)
        if _STEP in (found := algebra.write(slope)).free:
            raise NotFound(f"the derivative of {text(tree)} by {variable} has no form in whole matrices")
        return found


def is_linear(work: Working, tree: Expr, *variables: str) -> bool:
    try:
        return all(derivative(work, tree, one).free.isdisjoint(variables) for one in variables)
    except NotFound:
        return False


def _gradient(algebra: Algebra, change: Scalar) -> Matrix | Scalar:
    parts = []
    for feature, c in features(algebra, change).items():
        match algebra.trees.get(feature.scalar):
            case Apply("index", (Name(), entry)) if feature.form == "plain":
                parts.append(scale(c, algebra.read(op("unit", entry, *algebra.kinds[_STEP].sizes))))
            case _:
                parts.append(c if feature.form == "linear" else algebra.read(Name(_STEP)))
    return total(parts)


def _by_matrix(algebra: Algebra, change: Scalar) -> Matrix | Scalar:
    """A term tr(A D B) has the derivative AᵀBᵀ."""
    parts = []
    for part, c in collect(change, algebra.holding(change, [_STEP])).items():
        tree = algebra.trees.get(part)
        word = algebra.words.get(part, ())
        if isinstance(tree, Apply) and tree.op == "trace":
            [word] = algebra.read(tree.args[0])
        places = [k for k, factor in enumerate(word) if factor.tree == Name(_STEP)]
        if not places:
            return algebra.read(Name(_STEP))
        word, place = (
            (transposed(word), len(word) - 1 - places[0]) if word[places[0]].transposed else (word, places[0])
        )
        rest = transposed(word[:place]) + transposed(word[place + 1 :])
        parts.append({rest: c} if rest else scale(c, algebra.read(op("I", algebra.kinds[_STEP].sizes[0]))))
    return total(parts)


def _before_step(algebra: Algebra, word: Word, c: Scalar) -> Matrix | Scalar:
    if word[-1].tree != Name(_STEP):
        return algebra.read(Name(_STEP))
    return {word[:-1]: sympy.S.One} if word[:-1] else algebra.read(op("I", *algebra.kinds[_STEP].sizes))


def _differential(work: Working, tree: Expr, variable: str) -> Expr:
    """The change in a tree that holds the variable, to first order in the step."""

    def changed(whole: Apply, slopes: list[Expr]) -> Expr:
        """The sum, over the arguments that move, of each one's slope times its change."""
        pairs = zip(whole.args, slopes, strict=True)
        return signed_sum((1, op("*", slope, d(part))) for part, slope in pairs if variable in part.free)

    def d(node: Expr) -> Expr:
        match node:
            case Name():
                return Name(_STEP)
            case Apply("+" | "-" | "neg"):
                return signed_sum((sign, d(term)) for sign, term in terms(node) if variable in term.free)
            case Apply("*", (a, b)):
                pairs = [(d(a), b)] if variable in a.free else []
                pairs += [(a, d(b))] if variable in b.free else []
                return signed_sum((1, op("*", *pair)) for pair in pairs)
            case Apply("/", (a, b)):
                parts = [(1, op("/", d(a), b))] if variable in a.free else []
                parts += [(-1, op("/", op("*", a, d(b)), op("^", b, TWO)))] if variable in b.free else []
                return signed_sum(parts)
            case Apply("^", (a, k)) if work.algebra().shape(a).is_scalar:
                return changed(node, [op("*", k, op("^", a, op("-", k, ONE))), op("*", node, op("log", a))])
            case Apply("^", (a, k)) if k in (TWO, op("neg", ONE)):
                return d(op("*", a, a) if k == TWO else op("inv", a))
            case Apply("T" | "trace" | "index" | "row" | "column" | "diag" as linear, (a, *rest)):
                return op(linear, d(a), *rest)
            case Bind("Sum" | "Vector", _, body):
                return replace(node, body=d(body))
            case Bind("Product", _, body):
                return op("*", node, replace(node, op="Sum", body=op("/", d(body), body)))
            case Apply("inv", (a,)):
                return op("neg", op("*", op("*", node, d(a)), node))
            case Apply("det", (a,)):
                return op("*", node, op("trace", op("*", op("inv", a), d(a))))
            case Apply("log", (a,)):
                return op("/", d(a), a)
            case Apply("sigmoid"):
                return changed(node, [op("*", node, op("-", ONE, node))])
            case Apply(name) if name in SYMPY_FUNCTIONS:
                return changed(node, _slopes(work, node))
            case Apply(name, arguments) if name in FUNCTIONS and FUNCTIONS[name].definition:
                return d(definition(name, arguments))
        raise NotFound(f"the derivative of {text(node)} is not worked out")

    return d(tree)


def _slopes(work: Working, call: Apply) -> list[Expr]:
    """The derivative of a function of numbers by each of its arguments."""
    algebra, places = work.algebra(), {f"#{k}": part for k, part in enumerate(call.args)}
    symbols = [sympy.Symbol(name, real=True) for name in places]
    algebra.trees |= {symbol: Name(symbol.name) for symbol in symbols}
    value = SYMPY_FUNCTIONS[call.op](*symbols)
    return [substitute(algebra.write(sympy.diff(value, one)), places) for one in symbols]


def _rules(parts: list[Expr], variable: str) -> str:
    """The rules that these terms call for, in words."""
    held = [node for node in operations(parts, *FUNCTIONS, "*", "^", "Sum") if variable in node.free]
    ops = {node.op for node in held}
    is_product = any(node.op == "*" and all(variable in one.free for one in node.args) for node in held)
    is_nested = any(node.op not in ("*", "Sum", "trace") and Name(variable) not in node.args for node in held)
    rules = [*["the product rule"] * is_product, *["the chain rule"] * is_nested]
    facts = [fact for name, fact in _FACTS.items() if name in ops]
    by = f", by {listed(rules)}" if rules else ""
    return f"Differentiate{' under the sum' * ('Sum' in ops)}{by}{f': {listed(facts)}' if facts else ''}."
