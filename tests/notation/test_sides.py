import pytest

from derivations.notation.latex import latex
from derivations.notation.parse import parse_document, parse_expression, parse_scope
from derivations.notation.text import text

SCOPE = parse_scope("let t: positive\nlet p: probability\nlet x: real\ndefine origin = 0")


@pytest.mark.parametrize(
    ("typed", "op"),
    [
        ("Limit(t, t, 0)", "LimitAbove"),
        ("Limit(t, t, origin)", "LimitAbove"),
        ("Limit(t, t, 1)", "Limit"),
        ("Limit(t, t, oo)", "Limit"),
        ("Limit(p, p, 1)", "LimitBelow"),
        ("Limit(p, p, 2/2)", "LimitBelow"),
        ("Limit(x, x, 0)", "Limit"),
        ("Limit(h, h, 0)", "Limit"),
        ("Limit(x, x, 0+)", "LimitAbove"),
        ("Limit(x, x, 0⁺)", "LimitAbove"),
        ("Limit(x, x, t + 1^-)", "LimitBelow"),
        ("Limit(t, t, 0±)", "Limit"),
    ],
)
def test_the_side_is_in_the_tree_and_survives_printing(typed, op):
    limit = parse_expression(typed, SCOPE)
    assert limit.op == op
    assert parse_expression(text(limit), SCOPE) == limit
    assert parse_expression(text(limit), parse_scope("let t, p, x: real\ndefine origin = 0")).op == op


def test_renaming_the_variable_keeps_the_side():
    scope = parse_scope("define f(a) = Limit(sqrt(t) + a, t, 0)", SCOPE)
    assert text(scope.unfold(parse_expression("f(t)", scope))) == "Limit(sqrt(t_) + t, t_, 0+)"


def test_latex_shows_the_side():
    assert latex(parse_expression("Limit(t, t, 0)", SCOPE), SCOPE) == r"\lim_{t \to 0^{+}} t"


@pytest.mark.parametrize(
    ("statements", "tied"),
    [
        ("given q < p", "p"),
        ("given q = 1 - p", "p q"),
        ("given r = 2*q\ngiven q = 1 - p", "p q r"),
        ("define odds = p/(1 - p)\ngiven r > 0 and (q = odds or q = 0)", "p q"),
        ("given q = r", "p"),
        ("given q = Integral(p, (p, 0, r))", "p"),
    ],
)
def test_equations_tie_names_to_the_variable_of_a_proportionality(statements, tied):
    (chain,) = parse_document(f"let p, q, r: real\n{statements}\n\np propto(p) 2*p")
    assert chain.claims()[0].tied() == set(tied.split())
