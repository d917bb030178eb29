"""The moments that one knows by heart, of one variable with a named law."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction

import sympy

from derivations.derive.algebra import Algebra
from derivations.derive.errors import NotFound
from derivations.derive.features import CONSTANT, features
from derivations.derive.steps.gradients import derivative, is_linear
from derivations.derive.steps.laws import filled, record, title
from derivations.derive.steps.trees import TWO, op
from derivations.derive.steps.working import Working
from derivations.derive.words import Scalar, collect, total
from derivations.notation.families import FAMILIES, family_of, law_of
from derivations.notation.meaning.laws import Law, entry_law
from derivations.notation.text import text
from derivations.notation.tree import Apply, Bind, Expr, Name, Number, operations, replaced, substitute


@dataclass(frozen=True)
class Moments:
    """In the names of the family's record. Only moments of an order below `finite` exist."""

    mean: str
    variance: str
    finite: str = ""
    logarithms: tuple[str, ...] = ()  # the mean of log(x), and of log(1 - x)


_TOTAL = "Sum(alpha[k], (k, 1, K))"
MOMENTS = {
    "Bernoulli": Moments("p", "p * (1 - p)"),
    "Binomial": Moments("n * p", "n * p * (1 - p)"),
    "Poisson": Moments("mean", "mean"),
    "Geometric": Moments("(1 - p) / p", "(1 - p) / p^2"),
    "NegativeBinomial": Moments("r * (1 - p) / p", "r * (1 - p) / p^2"),
    "DiscreteUniform": Moments("(a + b) / 2", "((b - a + 1)^2 - 1) / 12"),
    "BetaBinomial": Moments("n * a / (a + b)", "n * a * b * (a + b + n) / ((a + b)^2 * (a + b + 1))"),
    "Multinomial": Moments("n * t", "n * (diag(t) - t * t.T)"),
    "Dirichlet": Moments(
        f"alpha / {_TOTAL}", f"(diag(alpha) / {_TOTAL} - alpha * alpha.T / {_TOTAL}^2) / ({_TOTAL} + 1)"
    ),
    "Normal": Moments("mean", "variance"),
    "LogNormal": Moments("exp(m + v / 2)", "(exp(v) - 1) * exp(2 * m + v)", logarithms=("m",)),
    "Uniform": Moments("(a + b) / 2", "(b - a)^2 / 12"),
    "Beta": Moments(
        "a / (a + b)",
        "a * b / ((a + b)^2 * (a + b + 1))",
        logarithms=("digamma(a) - digamma(a + b)", "digamma(b) - digamma(a + b)"),
    ),
    "Exponential": Moments("1 / rate", "1 / rate^2", logarithms=("digamma(1) - log(rate)",)),
    "ChiSquared": Moments("k", "2 * k", logarithms=("digamma(k / 2) + log(2)",)),
    "Gamma": Moments("shape / rate", "shape / rate^2", logarithms=("digamma(shape) - log(rate)",)),
    "InverseGamma": Moments(
        "scale / (shape - 1)",
        "scale^2 / ((shape - 1)^2 * (shape - 2))",
        "shape",
        ("log(scale) - digamma(shape)",),
    ),
    "Pareto": Moments(
        "shape * minimum / (shape - 1)",
        "shape * minimum^2 / ((shape - 1)^2 * (shape - 2))",
        "shape",
        ("log(minimum) + 1 / shape",),
    ),
    "Laplace": Moments("centre", "2 * scale^2"),
    "StudentT": Moments("centre", "nu * squared_scale / (nu - 2)", "nu"),
    "Weibull": Moments(
        "scale * Gamma(1 + 1 / shape)", "scale^2 * (Gamma(1 + 2 / shape) - Gamma(1 + 1 / shape)^2)"
    ),
    "Wald": Moments("mean", "mean^3 / shape"),
}
_MOST_TERMS = 8  # of the powers of a normal variable


def moment(work: Working, law: Expr, order: int) -> Expr:
    """The mean, of order 1, or the variance or covariance matrix, of order 2."""
    if isinstance(law, Bind):
        each = replace(law, op="Vector", body=moment(work, law.body, order))
        if not work.algebra().shape(each.body).is_scalar:
            raise NotFound("the moments of a stack of vectors are not worked out")
        if law.variable not in each.body.free:
            return work.plain(op("*", each.body, op("ones" if order == 1 else "I", law.args[1])))
        return each if order == 1 else op("diag", each)
    found = record(work, law)
    known = _moments(found)
    if known.finite:
        limit = filled(work, known.finite, found)
        why = f"{title(law)} has {'a mean' if order == 1 else 'a variance'} only then"
        work.require(op(">", limit, Number(Fraction(order))), why)
    if found.family.matrices and order == 2:
        nu, spread = found.parameters[0], found.parameters[-1]
        return op("*", op("/", nu, op("-", nu, Number(Fraction(2)))), spread) if known.finite else spread
    return filled(work, known.mean if order == 1 else known.variance, found)


def mean_under(work: Working, law: Expr, variable: str, tree: Expr) -> Expr:
    """The mean of a tree that is linear in the variable, or a polynomial in it or in its logarithm."""
    tree = work.opened(tree, variable)
    if tree == Name(variable):
        return moment(work, law, 1)
    is_share = family_of(law).name == "Dirichlet" and is_linear(work, tree, variable)
    if not is_share and (single := one_entry(work, law, variable, tree)):
        with work.binding(single.name, record(work, single.law).kind):
            return mean_under(work, single.law, single.name, single.tree)
    if is_linear(work, tree, variable):
        return work.plain(substitute(tree, {variable: moment(work, law, 1)}))
    algebra = work.algebra(variable)
    if isinstance(value := algebra.read(tree), dict):
        return _outer_square(work, law, variable, tree)
    if not work.scope.kinds[variable].sizes and is_linear(
        work, slope := derivative(work, tree, variable), variable
    ):
        # Of a quadratic: its value at the mean, and the variance times half its curvature.
        spread = op("*", op("/", derivative(work, slope, variable), TWO), moment(work, law, 2))
        at_mean = substitute(tree, {variable: moment(work, law, 1)})
        return work.plain(op("+", at_mean, algebra.write(sympy.expand_mul(algebra.read(spread), deep=False))))
    parts = collect(value, algebra.holding(value, [variable])).items()
    return algebra.write(total(c * _of_part(work, algebra, law, variable, part) for part, c in parts))


def covariance_under(work: Working, law: Expr, variable: str, first: Expr, second: Expr) -> Expr:
    """Of two trees that are linear in the variable."""
    if not (is_linear(work, first, variable) and is_linear(work, second, variable)):
        raise NotFound(f"they are not linear in {variable}")
    spread, algebra = moment(work, law, 2), work.algebra()
    if first == second == Name(variable):
        return spread

    def slope(tree: Expr) -> Expr:
        found = derivative(work, tree, variable)
        return op("T", found) if algebra.shape(tree).is_scalar else found

    return work.plain(op("*", op("*", slope(first), spread), op("T", slope(second))))


@dataclass(frozen=True)
class Entry:
    """One entry of a vector under a name of its own, with its law, and a tree in that name."""

    name: str
    law: Expr
    tree: Expr
    written: Expr


def one_entry(work: Working, law: Expr, variable: str, tree: Expr) -> Entry | None:
    """If the tree reads just one entry of the vector."""
    reads = {
        one for one in operations([tree], "index") if one.args[0] == Name(variable) and len(one.args) == 2
    }
    if len(reads) != 1 or not (read := reads.pop()).free <= tree.free:
        return None
    name, index = f"#{variable}", read.args[1]
    if variable in (single := replaced(tree, {read: Name(name)})).free:
        return None
    if isinstance(law, Bind):
        return Entry(name, entry_law(law, index), single, read)
    found = record(work, law)
    *others, last = found.parameters
    own = (
        work.plain(op("index", last, index)) if not found.family.matrices else op("index", last, index, index)
    )
    match found.family.name:
        case "Normal" | "StudentT":
            marginal = law_of(found.family, (*others[:-1], work.plain(op("index", others[-1], index)), own))
        case "Multinomial":
            marginal = law_of(FAMILIES["Binomial"], (*others, own))
        case "Dirichlet":
            whole = work.define(["A", "alpha_sum"], filled(work, _TOTAL, found), "the total of the shapes")
            marginal = law_of(FAMILIES["Beta"], (own, op("-", whole, own)))
        case _:
            return None
    return Entry(name, marginal, single, read)


def _moments(law: Law) -> Moments:
    if law.family.name not in MOMENTS:
        raise NotFound(f"the moments of {law.family.name} are not worked out")
    return MOMENTS[law.family.name]


def _of_part(work: Working, algebra: Algebra, law: Expr, variable: str, part: Scalar) -> Scalar:
    if part == 1:
        return part
    if isinstance(law, Bind) and all(_is_sum(algebra.trees.get(one), law) for one in part.free_symbols):
        return _of_sums(work, algebra, law, variable, part)
    if work.scope.kinds[variable].sizes:
        return _of_quadratic(work, algebra, law, variable, part)
    found, x = record(work, law), algebra.atom(Name(variable))
    for logarithm, formula in zip((sympy.log(x), sympy.log(1 - x)), _moments(found).logarithms, strict=False):
        if part == logarithm:
            return algebra.read(filled(work, formula, found))
    base, power = part.as_base_exp()
    most = _MOST_TERMS if found.family.name in ("Normal", "Bernoulli") else 2
    if base != x or not power.is_Integer or not 0 < power <= most:
        raise NotFound(f"the mean of {text(algebra.write(part))} is no moment that is known by heart")
    raw = [sympy.S.One, mean := algebra.read(moment(work, law, 1))]
    while len(raw) <= power and found.family.name != "Bernoulli":  # Stein's identity; at order 2, any law's
        raw.append(
            sympy.expand_mul(mean * raw[-1], deep=False)
            + (len(raw) - 1) * algebra.read(moment(work, law, 2)) * raw[-2]
        )
    return raw[-1]


def _is_sum(tree: Expr | None, plate: Bind) -> bool:
    return isinstance(tree, Bind) and tree.op == "Sum" and tree.args == plate.args


def _of_sums(work: Working, algebra: Algebra, law: Bind, variable: str, part: Scalar) -> Scalar:
    """A sum over independent entries, or a product of two such, whose covariance is summed entry by entry."""
    sums = [
        algebra.trees.get(one) for one, k in part.as_powers_dict().items() if k in (1, 2) for _ in range(k)
    ]
    index = Name(law.variable)
    bodies = [substitute(one.body, {one.variable: index}) for one in sums if isinstance(one, Bind)]
    if len(bodies) not in (1, 2) or sympy.Mul(*(algebra.atom(one) for one in sums if one)) != part:
        raise NotFound(f"the mean of {text(algebra.write(part))} is not worked out")

    def each(body: Expr) -> Scalar:
        if not one_entry(work, law, variable, body):
            raise NotFound(f"{text(body)} reads several entries of {variable}")
        return algebra.read(mean_under(work, law, variable, body))

    def summed(value: Scalar) -> Scalar:
        return algebra.summed(value, index.name, law.args)

    means = [each(body) for body in bodies]
    if len(means) == 1:
        return summed(means[0])
    return summed(means[0]) * summed(means[1]) + summed(
        sympy.expand(each(op("*", *bodies)) - means[0] * means[1])
    )


def _of_quadratic(work: Working, algebra: Algebra, law: Expr, variable: str, part: Scalar) -> Scalar:
    """E[xᵀAx] = mᵀAm + tr(AS)."""
    whole = algebra.write(part)
    if is_linear(work, whole, variable):
        return algebra.read(substitute(whole, {variable: moment(work, law, 1)}))
    [(feature, matrix), *others] = features(algebra, part).items()
    if others or feature.form != "quadratic" or feature.scalar != CONSTANT.scalar:
        raise NotFound(f"the mean of {text(whole)} is no moment that is known by heart")
    at_mean = substitute(whole, {variable: moment(work, law, 1)})
    return algebra.read(at_mean) + algebra.trace(algebra.multiply(matrix, algebra.read(moment(work, law, 2))))


def _outer_square(work: Working, law: Expr, variable: str, tree: Expr) -> Expr:
    """E[u vᵀ] = Cov[u, v] + E[u] E[v]ᵀ."""
    match tree:
        case Apply("*", (u, Apply("T", (v,)))) if is_linear(work, u, variable) and is_linear(
            work, v, variable
        ):
            first, second = (mean_under(work, law, variable, one) for one in (u, v))
            spread = covariance_under(work, law, variable, u, v)
            return work.plain(op("+", spread, op("*", first, op("T", second))))
    raise NotFound(f"the mean of the matrix {text(tree)} is not worked out")
