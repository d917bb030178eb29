"""Derivatives of an unknown density, and a density that an assumption states by a formula."""

import pytest

import derivations
from derivations.notation.errors import NotationError
from derivations.notation.parse import parse_document
from derivations.refute import refute
from tests.kernel.proving import is_proved, last_claim

NAMES = "let x, t: random\nlet h: density(x)\nlet A: function\n"
FAMILY = f"{NAMES}given p(x | t) = h(x) * exp(t*x - A(t))\n"
SWAP = "given Integral(diff(p(x | t), t), x) = diff(Integral(p(x | t), x), t)\n"


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("let x: random\ndiff(log(p(x)), x) = diff(p(x), x) / p(x)", "the densities are as smooth in `x` as"),
        (f"{FAMILY}p(x = 0 | t) = h(0) / exp(A(t))", "holds at every value of `t` and `x`"),
    ],
)
def test_the_verdict_says_how_the_density_was_taken(text, sentence):
    [line] = derivations.check(text).lines
    assert line.verdict == "proved"
    assert any(sentence in one for one in line.granted)


def test_a_line_without_a_derivative_is_granted_no_smoothness():
    [line] = derivations.check("let x, t: random\nargmax(p(t | x), t) = argmax(log(p(x, t)), t)").lines
    assert line.verdict == "proved"
    assert not any("smooth" in one for one in line.granted)


@pytest.mark.parametrize(
    "given",
    [
        "p(x | t) = 2 * h(x) * exp(0 * t)",  # its area is 2
        "p(x | t) = h(x) * (1 + t * (x - Integral(x * h(x), x)))",  # its area is 1, but it is not positive
    ],
)
def test_a_formula_that_is_no_density_proves_nothing(given):
    [line] = derivations.check(f"{NAMES}given {given}\np(x | t) > 0").lines
    assert line.verdict == "undecided"


def test_a_formula_must_have_area_one_at_the_values_that_are_not_assumed_too():
    text = f"{NAMES}given t = 0\ngiven p(x | t) = h(x) * exp(t)\nIntegral(p(x | t = 1), x) = exp(1)"
    [line] = derivations.check(text).lines
    assert line.verdict == "undecided"
    assert "no values were found" in line.reason


BUMP = "max(0, 1 - (t^3 + t - 2210)^2)"  # 1 at t = 13, and 0 wherever a sample falls


@pytest.mark.parametrize(
    ("formula", "absurd", "words"),
    [
        (f"exp({BUMP})", "Integral(p(x | t = 13), x) = exp(1)", "always has area 1"),
        (f"(1 + T(x) * {BUMP})", "p(x = -2 | t = 13) = -h(-2)", "is always positive"),
    ],
)
def test_a_formula_that_fails_between_the_samples_proves_nothing(formula, absurd, words):
    text = f"{NAMES}let T: function\ngiven T(-2) = -2\ngiven p(x | t) = h(x) * {formula}\n{absurd}"
    [line] = derivations.check(text).lines
    assert line.verdict == "undecided"
    assert words in line.reason


@pytest.mark.parametrize("line", ["diff(log(p(x)), c) = 0", "at(E[x], c, 0) = E[x]"])
def test_a_constant_of_a_stated_density_cannot_vary(line):
    [found] = derivations.check(f"{NAMES}let c: real\ngiven p(x) = h(x) * exp(c*x - A(c))\n{line}").lines
    assert found.verdict == "undecided"
    assert "declare it `random`" in found.reason


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (f"{NAMES}{SWAP}E[diff(log(p(x | t)), t) | t] = 0", "agreed"),
        (f"{NAMES}{SWAP}E[diff(log(p(x | t)), t)^2 | t] = 0", "refuted"),
        (f"{FAMILY}{SWAP}Var[x | t] = A''(t)", "agreed"),
        (f"{FAMILY}{SWAP}Var[x | t] = A'(t)", "doubted"),
        (f"{FAMILY}p(t | x) = p(x | t) * p(t) / p(x)", "agreed"),
        (f"{FAMILY}p(t | x) = p(x | t)", "doubted"),
    ],
)
def test_the_refuter_finds_a_model_that_meets_these_assumptions(text, status):
    assert refute(last_claim(text)).status == status


@pytest.mark.parametrize(
    "lines",
    [
        "define L(c) = p(x)\ngiven p(x) = Normal(x | c, 1)\n",
        "define L(c) = E[x]\n\nsuppose E[x] = c",
        "given p(x) = Normal(x | c, 1)\ndefine K(c) = p(x) + 0*c\ndefine L(t) = K(t)\n",
    ],
)
def test_a_parameter_that_is_spelt_as_a_constant_of_an_assumed_law_is_refused(lines):
    with pytest.raises(NotationError, match="is ambiguous"):
        parse_document(f"let c: real\nlet x: random\n{lines}\nL(0) = L(1)")


def test_such_a_parameter_may_stand_in_a_mean():
    assert is_proved("let m: real\nlet X: random\ngiven E[X] = m\ndefine V(m) = E[X - m]\n\nV(0) = m")
