"""How implications, added constants and sets of best values compose, and what advice cannot do to them."""

from dataclasses import replace

import pytest

from derivations import kernel
from derivations.kernel import Unproved, conclude
from derivations.kernel.algebra import ONE, ZERO
from derivations.notation.document import Citation
from derivations.notation.parse import parse_document
from derivations.notation.tree import Apply, Name
from derivations.refute import refute
from derivations.search import prove
from derivations.search.advisor import Search
from tests.kernel.proving import claims_in, last_claim, lemma

REALS = "let x, y: real\n\n"
FALSE = claims_in("false-implications.txt") | claims_in("false-optima.txt")


@pytest.mark.parametrize("name", FALSE)
def test_a_false_claim_is_refuted(name):
    assert refute(last_claim(FALSE[name]), tidy=False).status == "refuted"


@pytest.mark.parametrize(
    ("chain", "relation"),
    [
        ("x = 1\n  <=> 2 * x = 2\n  <=> x + 1 = 2", "<=>"),
        ("x = 1\n  => x^2 = 1\n  <=> 2 * x^2 = 2", "=>"),
        ("x = 1\n  <=> 2 * x = 2\n  => x > 0", "=>"),
        ("2 * (x + y)\n  = 2 * x + 2 * y\n  = 2 * x + const(x)", "const"),
        ("argmax(-x^2, x)\n  = argmin(x^2, x)\n  = 0", "="),
    ],
)
def test_a_chain_concludes_its_weakest_relation(chain, relation):
    assert lemma(REALS + chain).claim.relation == relation


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("argmin(x^2, x) = 0", "0 <= y^2"),
        ("x + y = x + const(x)", "x <= x + 1"),
        ("x + y = x + const(x)", "x = x + const(y)"),
    ],
)
def test_steps_that_say_nothing_together_are_not_joined(first, second):
    steps = [prove(last_claim(REALS + text)) for text in (first, second)]
    with pytest.raises(Unproved):
        conclude(steps, "lemma")


@pytest.mark.parametrize(
    ("proved", "false"),
    [("x + y = x + const(x)", "x + y = x"), ("argmin((x - y)^2, x) = y", "x = y")],
)
def test_such_a_lemma_is_not_an_equation_between_numbers(proved, false):
    theorem = lemma(REALS + proved)
    with pytest.raises(Unproved):
        prove(last_claim(REALS + false), [theorem], [(theorem, Citation("lemma"))])


@pytest.mark.parametrize("step", [-1, 0, "abs", "sin", "log"])
def test_a_comparison_goes_only_through_what_is_increasing_and_defined(step):
    advisor = Search()
    advisor.transforms = lambda at, a, b: [
        (a, b, step if isinstance(step, str) else ONE * step),
        (a, ZERO, ONE),
    ]
    for text in ("x < y => x > y", "x < y => abs(x) < abs(y)", "x < y => sin(x) < sin(y)", "x < y => 0 < 0"):
        with pytest.raises(Unproved):
            kernel.prove(last_claim(REALS + text), advisor)


def test_a_name_that_an_equation_ties_to_the_variable_is_not_held_fixed():
    [chain] = parse_document("let x, y: real\ngiven x + y = 1\n\nargmin(x^2 + y^2, x) = argmax(x^2 + y^2, x)")
    with pytest.raises(Unproved, match="ties"):
        prove(chain.claims()[0])


def test_a_mean_that_is_tied_to_the_variable_is_no_constant():
    with pytest.raises(Unproved, match="ties"):
        prove(last_claim("let X: random\nlet m: real\ngiven E[X] = m\n\nE[X] + m = m + const(m)"))


def test_what_is_granted_is_said_in_the_names_of_the_claim():
    text = "let X: random\nlet c: real\n\nargmin(E[abs(X - c)], c) = argmax(-E[abs(X - c)], c)"
    assert [mean.free for mean in prove(last_claim(text)).granted] == [{"c"}]


def test_the_variable_may_be_a_density():
    claim = last_claim(
        "let x, z: random\nlet q: density(z)\n\nE_q[log(p(x, z)) - log(q(z))] = KL(q(z), p(z | x))"
    )
    bound = Apply("argmax", (claim.left, Name("q")))
    assert prove(replace(claim, left=bound, right=Apply("argmin", (claim.right, Name("q")))))
    with pytest.raises(Unproved):
        prove(replace(claim, left=bound, right=Apply("argmax", (claim.right, Name("q")))))
