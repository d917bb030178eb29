"""Arguments that hold a name which their abbreviation binds."""

import pytest

from derivations.notation.parse import parse_document, parse_scope
from derivations.notation.readings import other_reading
from derivations.notation.text import citation_text, text

SCOPE = parse_scope("""
let n: size
let y, m, x, a: real
let v, t: positive
let w: vector(n)
define E(g) = Expect(g, (y, m, v))
define V(g) = E(g^2) - E(g)^2
define D(g) = diff(g, x)
define by_name(g, u) = diff(g, u)
define slope(x) = diff(x^3, x)
define total(g) = Sum(g, (i, 1, n))
define over(g, k) = Sum(g, (k, 1, n))
define weighted(g) = Sum(g*w[i], (i, 1, n))
define start(g) = at(g, x, 0)
define small(g) = Limit(g, t, 0)
define root(b) = Limit(sqrt(t), t, b)
define area(b) = Integral(x, (x, 0, b))
define hidden(y) = Expect(y, (y, m, v))
define square = y^2
""")


def reading(source):
    (chain,) = parse_document(source, SCOPE)
    return other_reading(chain.claims()[0], chain.lines[0].by)


@pytest.mark.parametrize(
    ("typed", "pasted"),
    [
        ("E(y^2)", "Expect(y^2, (y, m, v))"),
        ("E(square)", "Expect(y^2, (y, m, v))"),
        ("V(y)", "Expect(y^2, (y, m, v)) - Expect(y, (y, m, v))^2"),
        ("Expect(y - E(y), (y, m, v))", "Expect(y - Expect(y, (y, m, v)), (y, m, v))"),
        ("hidden(y^2)", "Expect(y^2, (y, m, v))"),
        ("D(x^2)", "diff(x^2, x)"),
        ("D(D(x^3))", "diff(diff(x^3, x), x)"),
        ("by_name(a^2, a)", "diff(a^2, a)"),
        ("over(w[n], n)", "Sum(w[n], (n, 1, n))"),
        ("Sum(total(w[i]), (i, 1, n))", "Sum(Sum(w[i], (i, 1, n)), (i, 1, n))"),
        ("Sum(w[i] - weighted(w[i]), (i, 1, n))", "Sum(w[i] - Sum(w[i]*w[i], (i, 1, n)), (i, 1, n))"),
        ("start(x + 1)", "at(x + 1, x, 0)"),
        ("small(sqrt(t))", "Limit(sqrt(t), t, 0+)"),
        ("root(0)", "Limit(sqrt(t), t, 0+)"),
    ],
)
def test_the_other_reading_pastes_the_argument_in(typed, pasted):
    assert text(reading(f"{typed} = 0").claim.left) == pasted


@pytest.mark.parametrize(
    "typed",
    [
        "E(a) + D(a) + total(x)",
        "slope(x) + slope(2*x) + slope(a)",
        "area(x) + hidden(y)",
        "root(1)",
        "Sum(weighted(w[i]), (i, 1, n))",
        "Sum(weighted(w[j])*w[j], (j, 1, n))",
        "E(Expect(y, (y, m, v)))",
    ],
)
def test_there_is_one_reading_where_the_intent_is_plain(typed):
    assert reading(f"{typed} = 0") is None


def test_the_message_shows_both_readings():
    message = reading("E(y^2) = 0").message
    assert "Expect(y^2, (y_, m, v))" in message
    assert "Expect(y^2, (y, m, v))" in message


@pytest.mark.parametrize("keyword", ["given", "suppose"])
def test_assumptions_and_hints_are_read_the_same_way(keyword):
    other = reading(f"{keyword} E(y) > 0\nm > 0 by some.lemma(a = D(x))")
    assert [text(given) for given in other.claim.scope.givens] == ["Expect(y, (y, m, v)) > 0"]
    assert [citation_text(one) for one in other.by] == ["some.lemma(a = diff(x, x))"]


def test_two_readings_of_a_hint_alone_are_only_noted():
    source = "m = m by some.lemma(a = D(x))"
    assert reading(source) is None
    (note,) = parse_document(source, SCOPE)[0].lines[0].notes
    assert "diff(x, x)" in note
