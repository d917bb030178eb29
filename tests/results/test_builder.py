"""Writing a result, and what the builder refuses."""

import pytest

from derivations import results
from derivations.errors import BrokenResult
from derivations.notation.text import text
from derivations.results.builder import result
from derivations.results.verify import verify_result
from derivations.results.view import ResultView


def built(write):
    def derive(d):
        d.let("a, b", "positive", "two numbers")
        d.define("total", "a + b", "their sum")
        d.define("unused", "a - b", "their difference")
        c = d.chain("double", "Twice the sum.", "2 * total")
        c.equals("at(a^2, a, 0) + 2 * a + 2 * b", why="Multiply out.")
        write(d, c)

    return result("trial", title="A trial", order=1)(derive).build()


def test_steps_are_numbered_through_the_result(sample_book):
    tosses = results.load("tosses")
    assert [[line.number for line in lemma.chain.lines] for lemma in tosses.lemmas] == [[1, 2], [3]]
    assert tosses.description == "A Beta prior stays a Beta after some tosses of a coin."
    assert {one.name: one.origin for one in tosses.symbols}["alpha_n"] == "found"


def test_a_formula_is_written_in_summaries_and_not_in_the_data(sample_book):
    formulas = {one.name: one for one in results.load("tosses").formulas}
    assert text(formulas["beta_n"].expression) == "beta + n - h"
    assert set(formulas["beta_n"].inputs) == {"beta", "n", "h"}


def test_a_formula_may_be_a_definition_in_use_or_part_of_a_line():
    trial = built(lambda d, c: (c.formula("total"), c.formula("twice", "2 * b")))
    assert ResultView(trial).exact(a=1, b=5) == {"total": 6, "twice": 10}


@pytest.mark.parametrize("formula", [("unused",), ("other", "3 * b"), ("bound", "a^2")])
def test_a_formula_that_no_line_uses_is_refused(formula):
    with pytest.raises(BrokenResult, match="is in no line"):
        built(lambda d, c: c.formula(*formula))


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda d, c: d.chain("double", "Again.", "a"), "a name of its own"),
        (lambda d, c: d.chain("empty", "Nothing.", "a"), "has no line"),
        (lambda d, c: (c.at_most("a", why=""), c.at_least("b", why="")), "do not add up"),
        (lambda d, c: c.proportional_to("a", "total", why=""), "not a declared name"),
        (lambda d, c: d.exercise("What?", hint=""), "has no solution"),
        (
            lambda d, c: d.exercise("What?", hint="").solution("a", names="a").equals("b", why=""),
            "differ in b",
        ),
        (
            lambda d, c: d.conjugate(data="", prior="", parameter="a", update=["a_n"], scipy=""),
            "nothing defines",
        ),
    ],
)
def test_what_makes_no_derivation_is_refused(write, message):
    with pytest.raises(BrokenResult, match=message):
        built(write)


def test_an_answer_is_the_last_line_in_the_readers_names():
    def write(d, c):
        d.exercise("?", hint="").solution("2 * total").equals("total + total", why="")
        d.exercise("?", hint="").solution("2 * total", names="total").equals("total + total", why="")

    plain, named = built(write).exercises
    assert (plain.names, text(plain.answer)) == (("a", "b"), "a + b + (a + b)")
    assert (named.names, text(named.answer)) == (("total",), "total + total")


def test_what_is_found_follows_the_model(sample_book):
    changed = results.entry("penalty").build(prior_variance="4 * tau")
    assert ResultView(changed).exact(sigma=6, tau=3) == {"lambda": 3}
    assert verify_result(changed).verdict == "proved"
    changed = results.entry("tosses").build(prior="BetaPdf(theta, 2 * alpha, beta + 1)")
    values = ResultView(changed).exact(alpha=3, beta=1, h=4, n=5)
    assert (values["alpha_n"], values["beta_n"]) == (10, 3)
