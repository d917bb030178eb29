"""The form of a function of one variable, and the family whose density has that form.

There is no table of conjugate pairs: the logarithm's features are matched against each family's own formula,
as `find` does for the book.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass

import sympy

from derivations.derive.algebra import Algebra
from derivations.derive.errors import NotFound
from derivations.derive.features import CONSTANT, ENTRY, Feature, Features, features
from derivations.derive.find import matched, stationary_point
from derivations.derive.printing import size
from derivations.derive.steps.familiar import tidied
from derivations.derive.steps.laws import ABOVE_ALL, Support, filled
from derivations.derive.steps.powers import Powers
from derivations.derive.steps.summaries import name_sums
from derivations.derive.steps.trees import TWO, folded, op, signed_sum, times
from derivations.derive.steps.working import Working
from derivations.derive.tidy import Tidier
from derivations.derive.words import Matrix, Scalar, add, scale
from derivations.notation.document import Kind
from derivations.notation.families import FAMILIES, MULTIVARIATE, Family, law_of
from derivations.notation.meaning.laws import Law
from derivations.notation.text import text
from derivations.notation.tree import INFINITE, ONE, ZERO, Apply, Bind, Expr, Name, operations, substitute

# In the order of preference: an exponential density is a Gamma one too.
_RECOGNISED = (
    *("Beta", "Normal", "Gamma", "InverseGamma", "LogNormal", "Wald", "Pareto", "StudentT", "Uniform"),
    *("Poisson", "NegativeBinomial", "Geometric", "Binomial", "Dirichlet"),
)
_KINDS = {"vector": "vector", "positives": "vector", "posdef": "posdef"}


@dataclass(frozen=True)
class Collected:
    """A function as a sum of features of its variable, and a constant."""

    work: Working
    tidier: Tidier
    source: Expr
    variable: str
    terms: Features
    constant: Scalar

    @staticmethod
    def of(
        work: Working, tree: Expr, variable: str, logarithm: bool = True, named: bool = False
    ) -> Collected:
        """By default, of the tree's logarithm. With `named`, the sums over the data get names."""
        tidier = work.tidier(variable)
        algebra = tidier.algebra
        terms = features(algebra, (algebra.logarithm if logarithm else algebra.read)(tree))
        constant = terms.pop(CONSTANT, sympy.S.Zero)
        if not named:
            return Collected(work, tidier, tree, variable, terms, constant)
        # A plain mean is the natural summary where every observation has the same weight.
        weights = [algebra.write(c) for one, c in terms.items() if _is_square(one)]
        averages = bool(weights) and not any(operations(weights, "Sum"))
        name_sums(work, tidier, [*terms.values(), constant], averages)
        return Collected.of(work, tree, variable, logarithm)

    def sum(self) -> Expr:
        """Without the constant."""
        parts = [self._term(feature, c) for feature, c in self._ordered()]
        return signed_sum((1, part) for part in parts) if parts else ZERO

    def product(self) -> Expr:
        """The exponential of that: a logarithm among the features gives a power."""
        write = self.tidier.algebra.write
        above, below, exponent = list[Expr](), list[Expr](), list[Expr]()
        for feature, c in self._ordered():
            if not (found := self._as_a_power(feature, c)):
                exponent.append(self._term(feature, c))
                continue
            base, power = found
            factor = write(base) if power in (1, -1) else op("^", write(base), write(power))
            (below if power == -1 else above).append(self._over_entries(feature, "Product", factor))
        above += [op("exp", signed_sum((1, one) for one in exponent))] if exponent else []
        return op("/", times(*above), times(*below)) if below else times(*above)

    def _as_a_power(self, feature: Feature, c: Scalar) -> tuple[Scalar, Scalar] | None:
        """The base and the power: c log x gives x^c, and for a count k, k log r gives r^k."""
        if feature.vector:
            return None
        if isinstance(feature.scalar, sympy.log):
            return feature.scalar.args[0], self.tidier.scalar(c)
        if self.tidier.algebra.kinds[self.variable].is_whole and not sympy.exp(c).has(sympy.exp, sympy.E):
            return self.tidier.scalar(sympy.exp(c)), feature.scalar
        return None

    def factor(self) -> Powers:
        """The exponential of the constant."""
        return Powers.of_logarithm(self.tidier.algebra, self.constant)

    def has_squares(self) -> bool:
        return any(map(_is_square, self.terms))

    def shapes(self) -> set[tuple[Expr, str]]:
        """Its features as trees. Where there is a square, a linear term is no news."""
        write = self.tidier.algebra.write
        linear = _linear(self.variable) if self.has_squares() else set()
        return {(write(one.scalar), one.form) for one in self.terms} | linear

    def _ordered(self) -> list[tuple[Feature, Matrix | Scalar]]:
        def place(feature: Feature) -> tuple[bool, bool, int]:
            is_power = isinstance(feature.scalar, sympy.log)
            return not is_power, not _is_square(feature), size(self.tidier.algebra.write(feature.scalar))

        return sorted(self.terms.items(), key=lambda pair: place(pair[0]))

    def _term(self, feature: Feature, c: Matrix | Scalar) -> Expr:
        """A square stands with its precision, as in -(1/t + n/v) x²/2, and a rate with its minus sign."""
        algebra, is_square = self.tidier.algebra, _is_square(feature)
        c = self.tidier.matrix(c) if isinstance(c, dict) else self.tidier.scalar(c)
        parts = (
            list(c.values())
            if isinstance(c, dict)
            else sympy.Add.make_args(c if c.is_Add else sympy.expand_mul(c))
        )
        negatives = [one.could_extract_minus_sign() for one in parts]
        is_rate = not (self.has_squares() or feature.scalar.has(sympy.log))
        is_negative = 2 * sum(negatives) >= len(parts) if is_rate or is_square else all(negatives)
        is_halved = is_square and any(one.as_coeff_Mul()[0].as_numer_denom()[1] % 2 == 0 for one in parts)
        c = scale((-1 if is_negative else 1) * (2 if is_halved else 1), c)
        if isinstance(c, dict):
            vector = Name(feature.vector)
            matrix = algebra.write(self.tidier.matrix(c))
            term = times(algebra.write(feature.scalar), op("T", vector), matrix, *[vector] * is_square)
            term = self.work.plain(term) if len(c) == 1 else term
        elif (c := self.tidier.scalar(c)).is_Add and not sympy.denom(feature.scalar).free_symbols:
            term = op("*", algebra.write(c), algebra.write(feature.scalar))
        else:
            term = algebra.write(c * feature.scalar)
        if is_halved:
            top, bottom = term.args if isinstance(term, Apply) and term.op == "/" else (term, ONE)
            term = folded(op("/", top, times(TWO, bottom)))
        term = self._over_entries(feature, "Sum", term)
        return op("neg", term) if is_negative else term

    def _over_entries(self, feature: Feature, binder: str, body: Expr) -> Expr:
        if feature.form != "entries":
            return body
        index = self.work.index(body)
        return Bind(binder, index, substitute(body, {ENTRY: Name(index)}), feature.bounds)


@dataclass(frozen=True)
class Form:
    """A family, and a value for each parameter, which may use those before it. The law is of x - `shift`."""

    family: Family
    values: dict[str, Expr]
    shift: Expr = ZERO

    def law(
        self, work: Working, names: dict[str, list[str]] | None = None, of: str = "", index: str = ""
    ) -> Expr:
        """With `names` to choose from, a parameter that is more than a name or a number is defined."""
        found: dict[str, Expr] = {}
        for parameter, value in self.values.items():
            value = substitute(value, {_unknown(one): tree for one, tree in found.items()})
            if not names:
                value = work.plain(value)
            elif value.free and not isinstance(value, Name):
                value = work.define(
                    names[parameter], value, f"the {_WORDS.get(parameter, parameter)} of {of}", index
                )
            found[parameter] = value
        return law_of(self.family, tuple(found[one] for one in self.family.parameters))

    def value(self, variable: Expr) -> Expr:
        return variable if self.shift == ZERO else op("-", variable, self.shift)


# For a parameter whose name in its family's record does not speak for itself.
_WORDS = {
    "a": "first shape",
    "b": "second shape",
    "alpha": "shapes",
    "r": "shape",
    "m": "log-mean",
    "v": "log-variance",
    "nu": "degrees of freedom",
    "squared_scale": "squared scale",
    "scale_matrix": "scale matrix",
    "minimum": "lower end",
    "p": "chance",
    "n": "number of trials",
}


def recognised(work: Working, kernel: Expr, variable: str, support: Support) -> Form:
    """The family whose density on this support is the kernel, up to a factor."""
    moved: dict[Expr, tuple[Expr, Support]] = {ZERO: (kernel, support)}
    moved |= _from_zero(work, kernel, variable, support)
    for shift, (tree, values) in moved.items():
        for family, ends in _candidates(values):
            with suppress(NotFound):
                return Form(family, _parameters(work, tree, variable, family, ends), shift)
    raise NotFound(f"no family's density in {variable} was recognised in {text(kernel)}")


def _from_zero(
    work: Working, kernel: Expr, variable: str, support: Support
) -> dict[Expr, tuple[Expr, Support]]:
    """By its lower end: the kernel and the support of the variable less that."""
    lower, upper = support.lower, support.upper
    if lower in (ZERO, *INFINITE) or not (upper == ABOVE_ALL or support.kind.is_whole):
        return {}
    upper = upper if upper == ABOVE_ALL else work.plain(op("-", upper, lower))
    return {
        lower: (
            substitute(kernel, {variable: op("+", Name(variable), lower)}),
            Support(support.kind, ZERO, upper),
        )
    }


def _candidates(support: Support) -> Iterator[tuple[Family, dict[str, Expr]]]:
    """The families that have this support, with the parameters that are its ends."""
    kind = support.kind
    for name in _RECOGNISED:
        family = MULTIVARIATE[name] if name in MULTIVARIATE and kind.sizes else FAMILIES[name]
        if family.form != kind.form or Kind(entries=family.entries).is_whole != kind.is_whole:
            continue
        pairs = list(zip(family.ends, (support.lower, support.upper), strict=True))
        ends = {end: value for end, value in pairs if end in family.parameters and value not in INFINITE}
        if kind.sizes or all(end in ends or end == text(value) for end, value in pairs):
            yield family, ends


def _parameters(
    work: Working, kernel: Expr, variable: str, family: Family, ends: dict[str, Expr]
) -> dict[str, Expr]:
    sizes = work.scope.kinds[variable].sizes
    with ExitStack() as declared:
        for name, allowed in zip(family.parameters, family.ranges, strict=True):
            form = _KINDS.get(allowed, "scalar")
            entries = "real" if allowed in ("real", "vector", "posdef") else "positive"
            declared.enter_context(
                work.binding(_unknown(name), Kind(form, sizes * (form != "scalar"), entries))
            )
        model = Collected.of(work, kernel, variable)
        algebra = model.tidier.algebra
        values = ends | _inner_parameters(family, model)
        unknowns = [_unknown(name) for name in family.parameters if name not in values]
        if family.name != "StudentT":
            parameters = tuple(values.get(name, Name(_unknown(name))) for name in family.parameters)
            density = filled(work, family.density, Law(family, parameters, *sizes), Name(variable))
            form_terms = features(algebra, algebra.logarithm(density))
            form_terms.pop(CONSTANT, None)
            _require_same_fixed_terms(algebra, model.terms, form_terms, unknowns)
            found = matched(model.tidier, model.terms, form_terms, unknowns)
            values |= {name[1:]: value for name, value in found.items()}
        for name, allowed in zip(family.parameters, family.ranges, strict=True):
            value = algebra.read(values[name])
            if (
                allowed not in ("real", "vector")
                and not isinstance(value, dict)
                and value.is_positive is False
            ):
                raise NotFound(f"its {name} is not positive")
    return values


def _require_same_fixed_terms(algebra: Algebra, model: Features, form: Features, unknowns: list[str]) -> None:
    if not model.keys() <= form.keys():
        raise NotFound("the family lacks a term")
    for feature, c in form.items():
        gap = add(c, scale(-1, model.get(feature, sympy.S.Zero)))
        if algebra.write(c).free.isdisjoint(unknowns) and sympy.expand(gap) != 0:
            raise NotFound("a term that the family fixes differs")


def _inner_parameters(family: Family, model: Collected) -> dict[str, Expr]:
    """Those that stand inside a feature, and so are no coefficient."""
    if family.name not in ("NegativeBinomial", "StudentT"):
        return {}
    algebra = model.tidier.algebra
    logs = {one.scalar.args[0]: c for one, c in model.terms.items() if isinstance(one.scalar, sympy.log)}
    for inner, power in logs.items():
        if family.name == "StudentT" and len(model.terms) == 1:
            return dict(zip(family.parameters, _of_student(model, inner, power), strict=True))
        if family.name == "NegativeBinomial" and isinstance(inner, sympy.gamma) and power == 1:
            shape = algebra.write(inner.args[0] - algebra.atom(Name(model.variable)))
            if model.variable not in shape.free:
                return {"r": shape}
    raise NotFound(f"it has no term of {family.name}'s form")


def _of_student(model: Collected, base: Scalar, power: Scalar) -> tuple[Expr, Expr, Expr]:
    """The degrees of freedom, centre and scale of a power of a quadratic."""
    work, tidier, variable = model.work, model.tidier, model.variable
    algebra = tidier.algebra
    quadratic = Collected.of(work, algebra.write(base), variable, logarithm=False)
    squares = [c for one, c in quadratic.terms.items() if _is_square(one)]
    if not squares or not quadratic.shapes() <= {
        (op("^", Name(variable), TWO), "plain"),
        (ONE, "quadratic"),
        *_linear(variable),
    }:
        raise NotFound("the base is no quadratic")
    centre = stationary_point(quadratic.tidier, quadratic.terms, variable)
    sizes = algebra.kinds[variable].sizes
    if not centre:
        raise NotFound("the quadratic has no centre")
    freedom = algebra.write(tidier.scalar(-2 * power - algebra.read((*sizes, ONE)[0])))
    least = tidied(work, substitute(algebra.write(base), {variable: centre}))
    spread = op("*", op("/", least, freedom), op("inv", quadratic.tidier.algebra.write(squares[0])))
    return freedom, tidied(work, work.plain(centre)), tidied(work, work.plain(spread))


def _linear(variable: str) -> set[tuple[Expr, str]]:
    return {(Name(variable), "plain"), (ONE, "linear")}


def _is_square(feature: Feature) -> bool:
    return feature.form == "quadratic" or feature.scalar.as_base_exp()[1] == 2


def _unknown(parameter: str) -> str:
    return f"#{parameter}"
