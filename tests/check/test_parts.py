"""`---` starts a file afresh."""

import pytest

import derivations
from derivations.book.checked import checked_html

FIRST = "let a: positive\ngiven a > 2\n\nlemma big\na^2 > 4\n\n---\n\n"


@pytest.mark.parametrize(
    ("second", "verdict"),
    [
        ("let a: positive\n\na^2 > 4", "refuted"),
        ("let a: positive\n\na^2 > 4  by big", "refuted"),
        ("let a: vector(3)\n\na.T * a >= 0  by big", "proved"),
        ("let b: positive\n\n(b + 2)^2 > 4  by big(a = b + 2)", "proved"),
        ("a ~ Normal(0, 1)\n\nE[a^2] = 1", "proved"),
        ("a + a = 2 * a", "error"),
    ],
)
def test_no_name_or_assumption_is_left(second, verdict):
    assert derivations.check(FIRST + second).verdict == verdict


def test_an_independence_is_forgotten():
    claim = "\n\nlemma {}\nE[X * Y] = E[X] * E[Y]"
    first = "let X, Y: random\ngiven independent(X, Y)" + claim.format("product")
    report = derivations.check(f"{first}\n\n---\n\nlet X, Y: random{claim.format('again')}  by product")
    assert [line.verdict for line in report.lines] == ["proved", "refuted"]


def test_a_page_declares_the_names_again():
    page = checked_html(FIRST + "let a: positive\n\na + a > a", "notes.md", 1, "notes")
    assert page.count("<p>Let") == 2


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("---\n1 = -1", "refuted"),
        ("let a: real\ngiven a < 0\n---\na > 0", "error"),
        ("let a: real\na = a\n---\nlet a: positive\na > 0", "proved"),
    ],
)
def test_the_dashes_are_no_minus_signs_of_a_line_beside_them(text, verdict):
    assert derivations.check(text).verdict == verdict
