"""`diff` is partial, which an author who ties another name to its variable may not mean."""

import pytest

import derivations

NAMES = "let n: size\nlet y, c, d, s: real\nlet u, v: vector(n)\n"


def line(text):
    [checked] = derivations.check(NAMES + text.replace("; ", "\n")).lines
    return checked


@pytest.mark.parametrize(
    ("text", "if_held"),
    [
        ("given y = 2*c; diff(y, c) = 0", "true"),
        ("given y = 2*c; diff(y, c) = 2", "false"),
        ("given y = 2*c; diff(y*c, c) = y", "true"),
        ("given c = y / 2; diff(y, c) = 0", "true"),
        ("given y^2 + c^2 = 1; diff(y, c) = 0", "true"),
        ("given y = d^2 and d = c + 1; diff(y*c, c) = y", "true"),
        ("define f = y*c; ; suppose y = c^2; diff(f, c) = 3*c^2", "false"),
        ("given u = 2*v; diff(u.T*v, v) = u", "true"),
        ("given u[i] = c*v[i] for i in 1..n; diff(c*u[1], c) = u[1]", "true"),
        ("given y = v[1]; diff(y*v[1], v[1]) = y", "true"),
        ("given y = 2*c; diff(y*c, c) = 0 <=> y = 0", "true"),
        ("given y = 2*c; Integral(y, (c, 0, 1)) = 1", "false"),
        ("given y = 2*c; Limit(y, c, 0) = y", "true"),
        ("given y = 2*c; x ~ Normal(y, 1); diff(log(p(x)), c) = 0", "true"),
        ("let x: random; given y = 2*c; given E[x] = y; diff(E[x], c) = 0", "true"),
        ("let x: random; given E[x - c] = 0; diff(E[x], c) = 0", "true"),
    ],
)
def test_a_name_that_may_be_meant_to_move_leaves_the_line_undecided(text, if_held):
    checked = line(text)
    assert (checked.verdict, checked.counterexample) == ("undecided", None)
    assert "an equation ties" in checked.reason
    assert checked.reason.endswith(f"with it held, the line is {if_held}")


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("given c = s / n; diff(n*c^2 - 2*s*c, c) = 0", "proved"),
        ("given n*c = s; diff(n*c^2, c) - diff(2*s*c, c) + diff(s^2, c) = 0", "proved"),
        ("given c = s / n; diff(n*c^2 - 2*s*c, c) = 1", "refuted"),
    ],
)
def test_an_equation_that_says_where_the_derivative_is_taken_gets_a_note(text, verdict):
    checked = line(text)
    assert checked.verdict == verdict
    assert ["`s` is held fixed" in note for note in checked.notes] == [True]


@pytest.mark.parametrize(
    "text",
    [
        "given y = 2*c; at(diff(y*t, t), t, c) = y",
        "define z = 2*c; diff(z, c) = 2",
        "given y = 2*d; diff(y*c, c) = y",
        "given y < c; diff(y, c) = 0",
        "given c = 1 / n; diff(n*c, c) = n",
        "given y = 2*c; diff(c^2, c) = y",
    ],
)
def test_without_a_tie_nothing_is_said(text):
    checked = line(text)
    assert (checked.verdict, checked.notes) == ("proved", ())
