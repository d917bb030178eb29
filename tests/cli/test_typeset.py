"""A model, a constant and what was taken for granted are shown wherever a user's file is."""

import pytest
from bs4 import BeautifulSoup

from derivations.book.checked import checked_html
from derivations.cli.magic import derivation
from derivations.notation.document import Scope
from derivations.notation.latex.sentences import styled

MODEL = """
let a, b: positive
theta ~ Beta(a, b)

E[theta] = a / (a + b)

log(p(theta)) = (a - 1) * log(theta) + (b - 1) * log(1 - theta) + const(theta)
"""
UNKNOWN = """
let X, Y: random

suppose independent(X, Y)
E[X * Y] = E[X] * E[Y]
"""


@pytest.fixture
def latex_of(command, tmp_path):
    def printed(text):
        (tmp_path / "notes.deriv").write_text(text, encoding="utf-8")
        return command("check", "--format", "latex", str(tmp_path / "notes.deriv")).out

    return printed


def test_what_several_lines_took_for_granted_is_said_once(latex_of):
    printed = latex_of("let X: random\n\nVar[X] = E[X^2] - E[X]^2 = E[X^2] - E[X]^2 + E[X^3] - E[X^3]")
    granted = printed.partition("Taken for granted")[2]
    assert granted.count("absolutely") == granted.count(r"$\mathbb{E}[X^{2}]$") == 1


def test_latex_states_the_model_once_and_the_variable_of_a_constant(latex_of):
    printed = latex_of(MODEL)
    assert printed.count(r"\theta \sim \mathrm{Beta}(a, b)") == 1
    assert r"free of $\theta$" in printed
    assert "granted" not in printed


def test_latex_says_what_was_supposed_and_taken_for_granted(latex_of):
    before, _, after = latex_of(UNKNOWN).partition("align")
    assert r"X \mathrel{\perp\!\!\!\perp} Y" in before
    assert "Taken for granted: " in after and r"$\mathbb{E}[X]$" in after


def test_a_notebook_shows_the_same():
    assert "\\begin{gathered}\n  \\theta \\sim" in derivation("", MODEL)._repr_markdown_()
    assert r"$\mathbb{E}[X]$" in derivation("", UNKNOWN)._repr_markdown_()


def test_a_page_shows_the_same():
    model, unknown = (
        BeautifulSoup(checked_html(one, "notes.md", 1, "a"), "html.parser") for one in (MODEL, UNKNOWN)
    )
    assert "θ∼Beta(a,b)" in model.text and "free of θ" in model.text
    assert not model.select(".granted")
    assert "X⫫Y" in unknown.text and "𝔼[X]" in unknown.select_one(".granted").text


def test_what_cannot_be_read_in_a_sentence_stays_code():
    shown = styled("`1/2` and `x`", Scope(), str.upper, "${}$".format, "<{}>".format)
    assert shown == r"$\frac{1}{2}$ AND <x>"
