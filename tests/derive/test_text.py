"""The text that is printed: where the steps go, what they are called, and that none is unproved."""

import re

import pytest

import derivations
from derivations import results
from derivations.check.library import Library
from derivations.check.runner import SameThread, Stopped
from derivations.derive import text as drafting
from derivations.derive.solution import Condition, Solution
from derivations.notation.document import Line
from derivations.notation.parse import parse_condition, parse_expression

RATE = """let n: size
let a, b: positive
r ~ Gamma(a, b)
k[i] ~ Poisson(r) for i in 1..n
"""
POSTERIOR = "Gamma(r | a + Sum(k[i], (i, 1, n)), b + n)"


def derived(text):
    """Whatever is printed, `check` proves."""
    found = derivations.derive(text)
    assert derivations.check(found.text).verdict == "proved", found.text
    return found


def test_a_posterior_takes_a_teachers_steps():
    found = derived(f"{RATE}\np(r | k) = ?")
    reasons = [line.why for chain in found.checked.chains for line in chain.lines]
    moves = [
        "Bayes' rule",
        "Put in",
        "Write out each density",
        "Collect",
        "Gamma density",
        "its name",
        "parameters",
    ]
    assert [move in why for move, why in zip(moves, reasons, strict=True)] == [True] * 7
    assert re.findall(r"define (.*?)  #", found.text) == [
        "S = Sum(k[i], (i, 1, n))",
        "a_n = a + S",
        "b_n = b + n",
    ]
    assert (found.answers[0].line, found.answers[0].text) == (6, POSTERIOR)


def test_the_users_own_text_stays():
    found = derived(
        f"# Counts\n{RATE}\n# Question 1\nlemma mine\nE[r | k]  # the mean\n  = ?  # please\n\n# The end"
    )
    kept = [
        "# Counts",
        *RATE.splitlines(),
        "# Question 1",
        "lemma mine",
        "E[r | k]  # the mean",
        "# please",
        "# The end",
    ]
    assert [row for row in found.text.splitlines() if row in kept] == kept


def test_a_users_summary_is_used_and_a_users_names_are_left_alone():
    below = "\n\nlet a_n, S: real\ndefine b_n = 2\n\na_n + S = S + a_n"
    found = derived(f"{RATE}define total = Sum(k[i], (i, 1, n))\n\np(r | k) = ?{below}")
    assert found.answers[0].text == "Gamma(r | a + total, b + n)"


def test_what_one_question_found_is_cited_by_the_next():
    found = derived(f"{RATE}z ~ Poisson(r)\n\nlemma post\np(r | k) = ?\n\np(z | k) = ?\n\nVar[r | k] = ?")
    assert found.verdict == "proved"
    assert found.text.count("Bayes' rule") == 1
    assert "by post" in found.text


def test_each_part_has_names_and_lemmas_of_its_own():
    part = f"{RATE}z ~ Poisson(r)\n\np(z | k) = ?\n"
    first, second = derived(f"{part}\n---\n{part}").answers
    assert first.text == second.text
    assert first.text.startswith("NegativeBinomial(z | ")


def test_a_supposition_holds_for_the_working_too():
    found = derived(f"{RATE}\nsuppose a > 1\nargmax(p(r | k), r) = ?")
    assert (found.verdict, found.answers[0].conditions) == ("proved", [])


def test_a_question_may_follow_steps_and_be_cited_below():
    text = "let a: positive\n\nlemma L\nIntegral(x*x*exp(-a*x), (x, 0, oo))"
    text += "\n  = Integral(x^2*exp(-a*x), (x, 0, oo)) = ?"
    found = derived(f"{text}\n\nIntegral(x*x*exp(-2*x), (x, 0, oo)) = 1/4  by L(a = 2)")
    assert (found.verdict, found.answers[0].text) == ("proved", "2/a^3")


def test_deriving_again_changes_nothing():
    once = derived(f"{RATE}\nE[r | k] = ?").text
    assert derivations.derive(once).text == once


@pytest.mark.parametrize(
    "typed", ["p(r | k)=?", "p(r | k) = ?.", "p(r | k) =\n  ?", "p(r | k)\r\n\t= ？ \r\n"]
)
def test_ways_to_type_a_question(typed):
    assert derived(f"\ufeff{RATE}\n{typed}").answers[0].text == POSTERIOR


@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        ("let a: real\n", (1, 1), "there is no question"),
        ("let a: real\n\na + c = ?", (3, 5), "`c`"),
        ("let a: real\n\na <= ?", (3, 6), "can only end a chain"),
        ("let a: real\n\na = ?\n  = a", (4, 3), "ends its chain"),
        ("let a: real\ndefine b = ?", (2, 12), "can only end a chain"),
        ("let a: real\n\n? + a = ?", (3, 1), "lost in saving"),
        ("let n: size\nlet x: vector(n)\n\nx + 1*x*x = ?", (4, 11), "x"),
        ("let a: real\nx ~ Gamma(a, 1)\n\nE[x] = ?", (2, 1), "may not be defined"),
    ],
)
def test_bad_input_is_named(text, place, words):
    found = derivations.derive(text)
    assert (found.verdict, found.text, found.report.place) == ("error", "", place)
    assert words in found.report.error


def test_check_points_to_derive():
    assert "derivations derive" in derivations.check(f"{RATE}\np(r | k) = ?").error


def test_a_wrong_step_of_the_users_is_reported_and_left_out():
    found = derived(f"{RATE}\nE[r | k] = ?\n\nE[r]\n  = b / a\n  = ?")
    assert found.verdict == "refuted"
    assert [(line.line, line.verdict) for line in found.report.lines] == [(9, "refuted")]
    assert [bool(one.text) for one in found.answers] == [True, False]
    assert "#   = b / a" in found.text


def test_without_conjugacy_the_factor_that_spoils_it_is_named():
    found = derived("w ~ Normal(0, 1)\nx ~ Normal(w, 1)\ny ~ Bernoulli(sigmoid(w))\n\np(w | x, y) = ?")
    assert (found.verdict, found.answers[0].expression) == ("undecided", None)
    assert found.answers[0].reason.endswith("\nsigmoid(w)^y*(1 - sigmoid(w))^(1 - y)")
    assert found.checked.chains[-1].lines[-1].relation == "propto"


def test_a_mean_that_does_not_exist_gets_no_answer():
    [found] = derivations.derive("x ~ Pareto(1, 2)\n\nE[x] = ?").answers
    assert found.text is None
    assert "1 > 1" in found.reason


def with_a_search_that_finds(monkeypatch, *expressions, needs=""):
    def solved(chain, notebook):
        scope = chain.scope
        steps = (
            Line(0, "=", parse_expression(one, scope), why=f"Step {k}.") for k, one in enumerate(expressions)
        )
        conditions = [Condition(parse_condition(needs, scope), "so")] if needs else []
        return Solution((), tuple(steps), tuple(conditions)), notebook

    monkeypatch.setattr(drafting, "solved", solved)
    return drafting.derive_text(f"{RATE}\nE[2*r] = ?", library=Library(results.chains, SameThread()))


def test_a_wrong_step_of_the_searchs_is_passed_over(monkeypatch):
    found = with_a_search_that_finds(monkeypatch, "2*E[r]", "2*b/a", "2*a/b")
    assert found.text.endswith("E[2*r]\n  = 2*E[r]  # Step 0.\n  = 2*a/b  # Step 1. Step 2.\n")


def test_a_wrong_answer_of_the_searchs_is_never_printed(monkeypatch):
    found = with_a_search_that_finds(monkeypatch, "2*E[r]", "2*b/a")
    assert (found.verdict, found.answers[0].text) == ("undecided", None)
    assert "2*E[r]" in found.text
    assert "2*b/a" not in found.text


def test_a_condition_that_nothing_meets_proves_nothing(monkeypatch):
    found = with_a_search_that_finds(monkeypatch, "2*b/a", needs="a + b < 0")
    assert (found.verdict, found.answers[0].text) == ("undecided", None)
    assert "2*b/a" not in found.text


def test_a_search_that_is_stopped_is_tried_again_in_haste(monkeypatch):
    def solved(chain, notebook, search=drafting.solved):
        if notebook.is_patient:
            raise Stopped("was stopped")
        return search(chain, notebook)

    monkeypatch.setattr(drafting, "solved", solved)
    found = drafting.derive_text(f"{RATE}\np(r | k) = ?", library=Library(results.chains, SameThread()))
    assert found.answers[0].text == POSTERIOR


@pytest.mark.parametrize("own", ["propto(r) p(k | r) * p(r)", "= p(k | r) * p(r) / p(k)"])
def test_below_the_users_own_bayes_rule_the_answer_is_the_posterior(own):
    assert derived(f"{RATE}\np(r | k)\n  {own}\n  = ?").answers[0].text == POSTERIOR


def test_data_that_cannot_occur_are_named():
    [found] = derivations.derive("t ~ Beta(1, 1)\nh ~ Binomial(3, t)\n\np(t | h = 5) = ?").answers
    assert found.text is None
    assert "h = 5 cannot occur" in found.reason


def test_a_mean_that_is_written_out_is_not_divided_and_multiplied():
    text = (
        "let n: size\nlet v: positive\nmu ~ Normal(0, 1)\nx[i] ~ Normal(mu, v) for i in 1..n\n\np(mu | x) = ?"
    )
    assert "/ n" not in derived(text).answers[0].text


def test_what_was_found_under_a_supposition_is_not_cited_without_it():
    found = derived(f"{RATE}\nsuppose a > 1\np(r | k) = ?\n\nE[r | k] = ?")
    assert (found.verdict, found.text.count("Bayes' rule")) == ("proved", 2)
