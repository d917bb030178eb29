"""Unknown functions that are assumed convex, concave, increasing or decreasing."""

from itertools import product

import numpy as np
import pytest
import sympy as sp

from derivations.kernel import Unproved
from derivations.notation.document import Citation
from derivations.notation.errors import NotationError, Unsupported
from derivations.notation.explain import understood
from derivations.notation.latex import latex
from derivations.notation.parse import parse_condition, parse_document, parse_scope
from derivations.notation.properties import PROPERTIES
from derivations.notation.text import text
from derivations.notation.tree import Name
from derivations.refute import refute
from derivations.refute.unknowns.functions import formulas_with
from derivations.search import prove
from tests.kernel.proving import claims_in, is_proved, last_claim, lemma

FALSE = claims_in("false-convexity.txt")
SCOPE = "let f, g: function\nlet h: function(2)\nlet x, y: real\ndefine s(t) = t^2\n"


@pytest.mark.parametrize("name", FALSE)
def test_a_false_claim_is_refuted(name):
    assert refute(last_claim(FALSE[name])).status == "refuted"


@pytest.mark.parametrize("word", PROPERTIES)
def test_the_refuter_tries_only_functions_that_have_the_property(word):
    wanted, grid = PROPERTIES[word], np.linspace(-3, 3, 25)
    for formula in formulas_with("f", [wanted]):
        f = sp.sympify(formula.replace("arctan", "atan").replace("max", "Max"))
        steps = wanted.sign * np.diff([float(f.subs("t", t)) for t in grid], wanted.order)
        assert steps.min() > (1e-6 if wanted.strict else -1e-12), formula


def test_properties_that_exclude_each_other_are_met_by_nothing():
    for first, second in product(PROPERTIES.values(), repeat=2):
        if first.order == second.order and first.sign != second.sign and first.strict:
            with pytest.raises(Unsupported):
                formulas_with("f", [first, second])
    assert refute(last_claim(SCOPE + "given strictly_convex(f), concave(f)\n\nx = y")).status == "unknown"


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("f is convex", "convex(f)"),
        ("h concave", "concave(h)"),
        ("strictly convex(f)", "strictly_convex(f)"),
        ("f is strictly decreasing", "strictly_decreasing(f)"),
        ("nondecreasing(g)", "increasing(g)"),
    ],
)
def test_a_property_is_read_as_it_is_typed(typed, read):
    assert text(parse_condition(typed, parse_scope(SCOPE))) == read


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("given convex(s)\n\nx = x", "not declared as one"),
        ("given increasing(h)\n\nx = x", "no order"),
        ("given convex(f) or x > 0\n\nx = x", "only be assumed"),
        ("given not convex(f)\n\nx = x", "state the opposite"),
        ("convex(f) => x = x", "only be assumed"),
        ("indicator(convex(f)) = 1", "only be assumed"),
    ],
)
def test_a_property_stands_only_as_an_assumption_on_an_unknown_function(lines, message):
    with pytest.raises(NotationError, match=message):
        parse_document(SCOPE + lines)


def test_a_declared_name_hides_a_property():
    assert is_proved("let convex, x: positive\ngiven convex(x + 1) > 2\n\nconvex*x + convex > 1")


def test_a_property_is_printed_and_explained():
    claim = last_claim(SCOPE + "given increasing(f), strictly_convex(f)\n\nf(x) <= f(x + 1)")
    assert latex(claim.scope.givens[1], claim.scope) == r"f \text{ is strictly convex}"
    assert "  everywhere, f never falls, and may be flat" in understood(claim)


@pytest.mark.parametrize(
    ("assumed", "applies"),
    [("strictly_convex(g)", True), ("convex(g)", True), ("convex(f)", False), ("concave(g)", False)],
)
def test_a_lemma_needs_its_property_of_the_function_that_is_put_in(assumed, applies):
    midpoint = lemma(SCOPE + "given convex(f)\n\n2*f((x + y)/2) <= f(x) + f(y)")
    claim = last_claim(SCOPE + f"given {assumed}\n\n2*g((x + y)/2) <= g(x) + g(y)")
    hints = [(midpoint, Citation("lemma", (("f", Name("g")),)))]
    if applies:
        assert prove(claim, hints=hints).uses == {"lemma"}
    else:
        with pytest.raises(Unproved):
            prove(claim, hints=hints)
