"""Whatever is not marked as an estimate encloses the true value, which mpmath finds another way."""

from contextlib import suppress
from fractions import Fraction
from random import Random

import mpmath
import pytest

from derivations.notation.parse import parse_expression, parse_scope
from derivations.refute.evaluation import frame_of
from derivations.refute.germ import Ray
from derivations.refute.graph import Graph
from derivations.refute.interval import enclose
from derivations.refute.work import Undefined, Unknown, Work

SCOPE = parse_scope("let x: real")
FUNCTIONS = {name: getattr(mpmath, name) for name in ("exp", "log", "sqrt", "erf", "digamma", "mpf")}
FORMS = [
    *(
        "({} + {})",
        "({} - {})",
        "({})*({})",
        "({})*({})",
        "({})/({})",
        "({})^2",
        "({})^(N2/3)",
        "max({}, {})",
    ),
    *("exp(-({}))", "exp(-({}))", "log({})", "sqrt({})", "abs({})", "erf({})", "({})^(-sqrt(N2))"),
]
OUTERMOST = ["Gamma({})", "Gamma({})/Gamma({})", "digamma({})", "({})^({})"]
FACTORS = [
    *("x", "(x - N1/3)^2", "(N2 - x)", "abs(x - N1/2)", "abs(x^2 - N2)", "abs(x)^(N1/3)", "1/(N1 + x^2)^2"),
    *("exp(-x^2/3)", "exp(-(x - N1)^2)", "exp(-abs(x))", "log(abs(x))", "max(x, N1)", "sqrt(abs(N1 - x))"),
]


def expression(random, depth):
    if depth == 0 or random.random() < 0.1:
        return random.choice(["x", "x", "x", "(N1/x)", "(x + N1)", "N1", "N3", "(N1/2)"])
    return random.choice(FORMS).format(*(expression(random, depth - 1) for _ in range(2)))


def reference(text):
    """The same text as a Python function. `N` marks a number that has to be one of mpmath's."""
    names = {**FUNCTIONS, "Gamma": mpmath.gamma, **{f"N{i}": mpmath.mpf(i) for i in range(4)}}
    return lambda x: eval(text.replace("^", "**"), {**names, "x": mpmath.mpf(x)})


def certain(text, **values):
    node = Graph(SCOPE).add(parse_expression(text.replace("N", ""), SCOPE))
    return frame_of(values, Work(10**5, cells=24)).value(node)


def encloses(number, value, slack):
    interval = enclose(number)
    return abs(interval.middle - value) <= interval.width / 2 * (1 + 1e-9) + slack * (1 + abs(value))


@pytest.mark.parametrize("seed", [0, *(pytest.param(s, marks=pytest.mark.exhaustive) for s in range(1, 12))])
def test_a_germ_encloses_its_function_from_its_start_on(seed):
    random, checked = Random(seed), 0
    for _ in range(120):
        text = random.choice([*FORMS, *OUTERMOST]).format(expression(random, 2), expression(random, 2))
        ray = Ray(1, Work(10**5), start=random.choice((4, 32)))
        try:
            terms = ray.terms(certain(text, x=ray.variable))
        except (Unknown, Undefined):
            continue
        with mpmath.workdps(120):
            for t in (ray.start, ray.start + 1, 3 * ray.start, 40 * ray.start):
                low = high = 0
                for growth, coefficient in terms.items():
                    logs = (
                        enclose(weight).middle * mpmath.mpf(t) ** _real(a) * mpmath.log(t) ** _real(b)
                        if a or b
                        else enclose(weight).middle * mpmath.log(mpmath.log(t))
                        for (a, b), weight in growth.weights
                    )
                    rate = mpmath.exp(sum(logs))
                    low += rate * enclose(coefficient).low.middle
                    high += rate * enclose(coefficient).high.middle
                if all(enclose(w).width < 1e-40 for growth in terms for _, w in growth.weights):
                    value = reference(text)(t)
                    slack = 1e-25 * abs(value) + 1e-100
                    assert low - slack <= value <= high + slack, (text, t)
                    checked += 1
    assert checked > 200


def _real(number):
    return mpmath.mpf(number.numerator) / number.denominator


@pytest.mark.parametrize("seed", [0, *(pytest.param(s, marks=pytest.mark.exhaustive) for s in range(1, 12))])
def test_a_certain_integral_encloses_a_quadrature(seed):
    random, closed, coarse = Random(seed), 0, 0
    kinks = [-mpmath.sqrt(2), 0, 0.5, 1, mpmath.sqrt(2)]
    for _ in range(25):
        low, high = random.choice([(0, 1), (-1, 2), (0, "oo"), (1, "oo"), ("-oo", 1), ("-oo", "oo")])
        text = "*".join(random.sample(FACTORS, 2))
        text += "*exp(-x^2/3)" if isinstance(low, str) or isinstance(high, str) else ""
        with suppress(Unknown):
            found = certain(f"Integral({text}, (x, {low}, {high}))")
            low, high = (float(str(end).replace("oo", "inf")) for end in (low, high))
            value = mpmath.quad(reference(text), [low, *(x for x in kinks if low < x < high), high])
            assert encloses(found, value, 1e-8), (text, low, high)
            closed, coarse = closed + (enclose(found).width < 1e-20), coarse + (enclose(found).width > 1e-20)
    assert closed >= 3 and coarse >= 3


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("Sum(1/k^2, (k, 1, oo))", lambda: mpmath.zeta(2)),
        ("Sum(1/k^1.01, (k, 1, oo))", lambda: mpmath.zeta(mpmath.mpf("1.01"))),
        ("Sum(log(k)/k^3, (k, 1, oo))", lambda: -mpmath.zeta(3, derivative=1)),
        ("Sum((-1)^k/k, (k, 1, oo))", lambda: -mpmath.log(2)),
        ("Sum(k^3*0.9^k, (k, 0, oo))", lambda: 48690),
        ("Sum((-30)^k/factorial(k), (k, 0, oo))", lambda: mpmath.exp(-30)),
        ("Sum(1/binomial(2*k, k), (k, 0, oo))", lambda: (36 + 2 * mpmath.sqrt(3) * mpmath.pi) / 27),
        ("diff(Sum(x^k/k^2, (k, 1, oo)), x)", lambda: 2 * mpmath.log(2)),
        ("diff(Integral(exp(x*t^2), (t, 0, x)), x)", lambda: mpmath.diff(_moving_integral, 0.5)),
        ("Integral(1/(exp(t) + 1)/sqrt(t), (t, 0, oo))", lambda: mpmath.gamma(0.5) * mpmath.altzeta(0.5)),
        ("Gamma(x - 3) + Gamma(1.4616321)", lambda: mpmath.gamma(-2.5) + mpmath.gamma("1.4616321")),
    ],
)
def test_a_certain_value_encloses_the_known_one_closely(text, value):
    found = certain(text, x=Fraction(1, 2))
    with mpmath.workdps(30):
        assert encloses(found, value(), 1e-22)
        assert enclose(found).width < 0.1 * abs(value())


def _moving_integral(x):
    return mpmath.quad(lambda t: mpmath.exp(x * t * t), [0, x])
