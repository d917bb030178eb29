"""The form of a function of one variable, and the family whose density has that form.

There is no table of conjugate pairs: the logarithm's features are matched against each family's own formula,
as `find` does for the book.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace

import sympy

from derivations.derive.algebra import Algebra, Matrix, Scalar, scale
from derivations.derive.errors import NotFound
from derivations.derive.features import CONSTANT, ENTRY, Feature, Features, features
from derivations.derive.find import matched
from derivations.derive.printing import size
from derivations.derive.steps.laws import ABOVE_ALL, Support, filled
from derivations.derive.steps.powers import Powers
from derivations.derive.steps.summaries import name_sums
from derivations.derive.steps.trees import TWO, op, signed_sum, times
from derivations.derive.steps.working import Working
from derivations.derive.tidy import Tidier
from derivations.notation.document import Kind
from derivations.notation.families import FAMILIES, MULTIVARIATE, Family, law_of
from derivations.notation.meaning.laws import Law
from derivations.notation.text import text
from derivations.notation.tree import INFINITE, ONE, ZERO, Bind, Expr, Name, substitute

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
        if named:
            values = [one for c in terms.values() for one in (c.values() if isinstance(c, dict) else [c])]
            averages = any(one.scalar == algebra.atom(Name(variable)) ** 2 for one in terms)
            length = (*algebra.kinds[variable].sizes, ONE)[0]
            name_sums(work, tidier, [*values, constant], length, averages)
            return Collected.of(work, tree, variable, logarithm)
        return Collected(work, tidier, variable, terms, constant)

    def sum(self) -> Expr:
        """Without the constant."""
        parts = [self._term(feature, c) for feature, c in self._ordered()]
        return signed_sum((1, part) for part in parts) if parts else ZERO

    def product(self) -> Expr:
        """The exponential of that: a logarithm among the features gives a power."""
        algebra, powers, exponent = self.tidier.algebra, list[Expr](), list[Expr]()
        for feature, c in self._ordered():
            if isinstance(feature.scalar, sympy.log) and not feature.vector:
                base, power = algebra.write(feature.scalar.args[0]), algebra.write(self.tidier.scalar(c))
                powers.append(
                    self._over_entries(feature, "Product", base if power == ONE else op("^", base, power))
                )
            else:
                exponent.append(self._term(feature, c))
        return times(*powers, *([op("exp", signed_sum((1, one) for one in exponent))] if exponent else []))

    def factor(self) -> Powers:
        """The exponential of the constant."""
        return Powers.of_logarithm(self.tidier.algebra, self.constant)

    def _ordered(self) -> list[tuple[Feature, Matrix | Scalar]]:
        def place(feature: Feature) -> tuple[bool, bool, int]:
            is_square = feature.form == "quadratic" or feature.scalar.as_base_exp()[1] == 2
            return (
                not feature.scalar.has(sympy.log),
                not is_square,
                size(self.tidier.algebra.write(feature.scalar)),
            )

        return sorted(self.terms.items(), key=lambda pair: place(pair[0]))

    def _term(self, feature: Feature, c: Matrix | Scalar) -> Expr:
        """A square stands with its precision, as in -(1/t + n/v) x²/2."""
        algebra, vector = self.tidier.algebra, Name(feature.vector)
        is_square = feature.form == "quadratic" or feature.scalar.as_base_exp()[1] == 2
        first = next(iter(c.values())) if isinstance(c, dict) else sympy.expand(c).as_ordered_terms()[0]
        if isinstance(c, dict):
            is_negative = feature.form == "quadratic" and first.could_extract_minus_sign()
            halved = is_square and first.as_coeff_Mul()[0].q % 2 == 0
        else:
            parts = sympy.Add.make_args(sympy.expand(c))
            is_negative = all(
                one.could_extract_minus_sign() for one in parts if not (one.is_number and len(parts) > 1)
            )
            halved = is_square and any(one.as_coeff_Mul()[0].as_numer_denom()[1] == 2 for one in parts)
        c = scale((-1 if is_negative else 1) * (2 if halved else 1), c)
        if isinstance(c, dict):
            matrix = algebra.write(self.tidier.matrix(c))
            term = times(algebra.write(feature.scalar), op("T", vector), matrix, *[vector] * is_square)
        elif (c := self.tidier.scalar(c)).is_Add and not sympy.denom(feature.scalar).free_symbols:
            term = op("*", algebra.write(c), algebra.write(feature.scalar))
        else:
            term = algebra.write(c * feature.scalar)
        term = self._over_entries(feature, "Sum", op("/", term, TWO) if halved else term)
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

    def law(self, work: Working, names: dict[str, list[str]] | None = None, of: str = "") -> Expr:
        """With `names` to choose from, a parameter that is more than a name or a number is defined."""
        found: dict[str, Expr] = {}
        for parameter, value in self.values.items():
            value = substitute(value, {_unknown(one): tree for one, tree in found.items()})
            if names and value.free and not isinstance(value, Name):
                value = work.define(names[parameter], value, f"{_WORDS.get(parameter, parameter)} of {of}")
            found[parameter] = value
        return law_of(self.family, tuple(found[one] for one in self.family.parameters))

    def value(self, variable: Expr) -> Expr:
        return variable if self.shift == ZERO else op("-", variable, self.shift)


_WORDS = {
    **{
        one: f"the {one}"
        for one in ("mean", "variance", "covariance", "shape", "rate", "scale", "centre", "minimum")
    },
    **{
        "a": "the first shape",
        "b": "the second shape",
        "alpha": "the shapes",
        "nu": "the degrees of freedom",
    },
    **{
        "squared_scale": "the squared scale",
        "p": "the chance",
        "r": "the shape",
        "n": "the number of trials",
    },
    **{"m": "the log-mean", "v": "the log-variance"},
}


def recognised(work: Working, kernel: Expr, variable: str, support: Support) -> Form:
    """The family whose density on this support is the kernel, times something that is free of the variable."""
    shifts = [ZERO]
    if support.upper == ABOVE_ALL and support.lower not in (ZERO, *INFINITE):
        shifts.append(support.lower)
    for shift in shifts:
        moved = substitute(kernel, {variable: op("+", Name(variable), shift)}) if shift != ZERO else kernel
        for family, ends in _candidates(replace(support, lower=ZERO) if shift != ZERO else support):
            with suppress(NotFound):
                return Form(family, _parameters(work, moved, variable, family, ends), shift)
    raise NotFound(f"{text(kernel)} has the form of no family's density in {variable}")


def _candidates(support: Support) -> Iterator[tuple[Family, dict[str, Expr]]]:
    """The families that have this support, with the parameters that are its ends."""
    kind = support.kind
    for name in _RECOGNISED:
        family = MULTIVARIATE["Normal"] if name == "Normal" and kind.sizes else FAMILIES[name]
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
        if algebra.write(c).free.isdisjoint(unknowns) and sympy.expand(c - model.get(feature, 0)) != 0:
            raise NotFound("a term that the family fixes differs")


def _inner_parameters(family: Family, model: Collected) -> dict[str, Expr]:
    """Those that stand inside a feature, and so are no coefficient."""
    algebra, tidy = model.tidier.algebra, model.tidier.scalar
    if family.name not in ("NegativeBinomial", "StudentT"):
        return {}
    x = algebra.atom(Name(model.variable))
    logs = {one.scalar.args[0]: c for one, c in model.terms.items() if isinstance(one.scalar, sympy.log)}
    for inner, power in logs.items():
        if family.name == "NegativeBinomial" and isinstance(inner, sympy.gamma) and power == 1:
            if not (shape := inner.args[0] - x).has(x):
                return {"r": algebra.write(shape)}
        elif family.name == "StudentT" and len(model.terms) == 1 and inner.is_polynomial(x):
            curvature = sympy.diff(inner, x, 2) / 2
            if curvature != 0 and not curvature.has(x) and algebra.holding(inner, [model.variable]) == {x}:
                freedom, centre = -2 * power - 1, sympy.cancel(x - sympy.diff(inner, x) / (2 * curvature))
                spread = inner.subs(x, centre) / (curvature * freedom)
                found = zip(family.parameters, (freedom, centre, spread), strict=True)
                return {name: algebra.write(tidy(value)) for name, value in found}
    raise NotFound(f"it has no term of {family.name}'s form")


def _unknown(parameter: str) -> str:
    return f"#{parameter}"
