"""A verdict is about what the author meant: where a line has two readings, both must get it."""

import pytest

import derivations

NAMES = "let n: size\nlet x, m: real\nlet v, t: positive\nlet z: vector(n)\n"


def line(definition, claim):
    [checked] = derivations.check(f"{NAMES}define {definition}\n\n{claim}").lines
    return checked


@pytest.mark.parametrize(
    ("definition", "true_if_apart", "true_if_together"),
    [
        ("E(g) = Expect(g, (x, m, v))", "E(x^2) - E(x)^2 = 0", "E(x^2) - E(x)^2 = v"),
        ("E(g) = Integral(g, (x, 0, 1))", "E(x) = x", "E(x) = 1/2"),
        ("D(g) = diff(g, x)", "D(x^2) = 0", "D(x^2) = 2*x"),
        ("S(g) = Sum(g, (m, 1, n))", "S(m) = n*m", "S(m) = n*(n + 1)/2"),
        ("L(g) = Limit(t + g, t, 0)", "L(t) = t", "L(t) = 0"),
    ],
)
def test_readings_that_differ_are_both_shown(definition, true_if_apart, true_if_together):
    apart, together = line(definition, true_if_apart), line(definition, true_if_together)
    assert (apart.verdict, together.verdict) == ("undecided", "undecided")
    assert "two readings" in apart.reason
    assert "true in the first reading" in apart.reason
    assert "true in the second" in together.reason
    assert (apart.counterexample, together.counterexample) == (None, None)


@pytest.mark.parametrize(("right", "verdict"), [("2*E(x)", "proved"), ("2*E(x) + 1", "refuted")])
def test_a_verdict_that_both_readings_get_stands_with_a_note(right, verdict):
    checked = line("E(g) = Integral(g, (x, 0, 1))", f"E(2*x) = {right}")
    assert checked.verdict == verdict
    assert any("two readings" in note for note in checked.notes)


def test_an_argument_that_holds_no_bound_name_has_one_reading():
    checked = line("E(g) = Integral(g*x, (x, 0, 1))", "E(m) = m/2")
    assert (checked.verdict, checked.notes) == ("proved", ())
