"""A block with a `?`, as a page shows it."""

from bs4 import BeautifulSoup

from derivations.book.checked import checked_html


def paragraphs(text, line=1):
    page = BeautifulSoup(checked_html(text, "notes.md", line, "deriv"), "html.parser")
    return [one.text for one in page.select("p")]


def test_only_a_condition_that_was_found_is_worded_as_one():
    model = "let a, b: positive\nv ~ InverseGamma(a, b)\ndefine c = 2*b  # twice the scale\n"
    shown = paragraphs(f"{model}\nsuppose b > 2  # as in week 1\nE[v] = ?", line=7)
    assert "This needs a > 1: an inverse Gamma density has a mean only then." in shown[0]
    assert shown[0].startswith("twice the scale") and shown[0].endswith(". as in week 1")
    assert [one for one in shown if one.startswith("Define")] == ["Define"]


def test_a_name_has_the_meaning_of_its_own_part():
    part = "let n: size\nr ~ Gamma(2, 1)\n{0}[i] ~ Poisson(r) for i in 1..n\n\np(r | {0}) = ?\n"
    shown = paragraphs(f"{part.format('k')}\n---\n{part.format('m')}")
    assert [one for one in shown if "sum of" in one] == ["Define the sum of k:", "Define the sum of m:"]
