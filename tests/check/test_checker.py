"""From the refuter's and the kernel's answers to a verdict."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import derivations
from derivations import results
from derivations.check import checker, worker
from derivations.check.library import Library
from derivations.check.outcome import Attempt, CrossCheck
from derivations.check.relevance import MAX_LEMMAS, Shelf, narrowed
from derivations.check.text import check_text
from derivations.errors import InternalError
from derivations.notation.parse import parse_document, parse_scope
from derivations.notation.text import scope_text
from tests.check.test_worker import Costly

SQUARE = "let a: real\n\n(a + 1)^2\n = a^2 + 2*a + 1\n"


def verdicts(text):
    return [(line.line, line.verdict) for line in derivations.check(text).lines]


@pytest.fixture
def answer(monkeypatch):
    """Replaces what the worker says to some tasks."""
    real = worker.run

    def replace(**answers):
        def run(task, *arguments, seconds):
            if isinstance(answers.get(task), Exception):
                raise answers[task]
            return answers[task] if task in answers else real(task, *arguments, seconds=seconds)

        monkeypatch.setattr(worker, "run", run)

    return replace


def test_a_wrong_line_does_not_stop_those_after_it():
    text = "let a: real\n\n(a + 1)^2\n = a^2 + 1\n = 1 + a^2\n = 2 + a^2\n\na\n = a"
    assert verdicts(text) == [(4, "refuted"), (5, "proved"), (6, "refuted"), (9, "proved")]


def test_a_chain_with_a_wrong_line_is_no_lemma():
    assert verdicts("let a: real\n\nlemma bad\na\n = a + 1\n\n2*a\n = 2*a + 2 by bad") == [
        (5, "refuted"),
        (8, "refuted"),
    ]


def test_a_refuted_line_has_values_at_which_the_sides_differ():
    [line] = derivations.check("let a: size\n\n(a + 1)^2 = a^2 + 1").lines
    a = int(line.counterexample["values"]["a"])
    assert (line.counterexample["left"], line.counterexample["right"]) == (str((a + 1) ** 2), str(a**2 + 1))


def test_shapes_that_do_not_fit_refute_a_line():
    [line] = derivations.check("let n, d: size\nlet X: matrix(n, d)\n\nX = X.T").lines
    assert line.verdict == "refuted"
    assert "n×d" in line.reason


@pytest.mark.parametrize("claim", ["a = a + 1", "a = a", "b = b", "b = b + 1"])
def test_impossible_assumptions_prove_nothing_and_are_reported(claim):
    [line] = derivations.check(f"let a, b: real\ngiven a > 1\ngiven a < 0\n\n{claim}").lines
    assert line.verdict == "undecided"
    assert "assumptions" in line.reason


def test_a_supposition_holds_for_its_own_chain_alone():
    text = "let a: real\n\nsuppose a > 0\nabs(a) = a\n\nabs(a) = a"
    assert [verdict for _, verdict in verdicts(text)] == ["proved", "refuted"]


def test_numbers_that_agree_are_no_proof(answer):
    answer(attempt=Attempt(None, reason="the sides differ", leftover="a - 1"), advice="given a > 0")
    [line] = derivations.check(SQUARE).lines
    assert line.verdict == "undecided"
    assert all(part in line.reason for part in ("left over: a - 1", "numbers agreed", "`given a > 0`"))


def test_disagreement_is_an_internal_error_and_no_verdict(answer):
    answer(cross_check=CrossCheck("refuted", "with a = 1 the sides differ"))
    with pytest.raises(InternalError, match="line 4"):
        derivations.check(SQUARE)


def test_a_proof_stands_without_a_comparison_if_the_assumptions_can_be_met(answer):
    answer(cross_check=worker.Stopped("was stopped"))
    assert verdicts(SQUARE) == [(4, "proved")]
    answer(cross_check=worker.Stopped("was stopped"), satisfiable=CrossCheck("unsampled"))
    assert verdicts(SQUARE) == [(4, "undecided")]


def test_advice_names_the_assumption_that_is_missing():
    [chain] = parse_document("let d: size\nlet A: matrix(d, d)\n\nA * inv(A) = I(d)")
    assert worker.run("advice", chain.claims()[0], [], [], 5, seconds=10) == "given invertible(A)"


def test_a_line_past_its_time_is_undecided_and_the_next_is_checked(monkeypatch):
    real, slow = worker.run, parse_document(SQUARE)[0].claims()[0]

    def run(task, subject, *rest, seconds):
        endless = task in ("attempt", "advice") and subject == slow
        return real(task, Costly(pow, 9, 10**8) if endless else subject, *rest, seconds=seconds)

    monkeypatch.setattr(worker, "run", run)
    monkeypatch.setattr(checker, "SECOND_OPINION_SECONDS", 0.1)
    first, second = check_text(f"{SQUARE}\na = a", library=Library(results.chains), seconds=0.5).report.lines
    assert (first.verdict, second.verdict) == ("undecided", "proved")
    assert "the kernel was stopped at its limit of 0.5 s" in first.reason


def test_it_works_from_several_threads():
    with ThreadPoolExecutor(2) as pool:
        found = list(pool.map(verdicts, [SQUARE, SQUARE.replace("2*a", "3*a")] * 2))
    assert found == [[(4, "proved")], [(4, "refuted")]] * 2


def test_a_file_may_cite_the_book(sample_book):
    report = derivations.check("let p, q: real\n\np^2 + q^2\n >= 2*p*q by square.bound(u = p, v = q)")
    assert report.verdict == "proved"


@pytest.mark.parametrize(
    ("citation", "advice"),
    [
        ("squar.bound", "square"),
        ("square.bond", "`bound`"),
        ("square.bound(z = 1)", "u, v"),
        ("mine", "lemma NAME"),
    ],
)
def test_a_citation_of_nothing_is_bad_input(sample_book, citation, advice):
    report = derivations.check(f"let p: real\n\np\n = p by {citation}")
    assert (report.verdict, report.place[0]) == ("error", 4)
    assert advice in report.error


def test_a_scope_is_narrowed_to_what_bears_on_the_names():
    needed = "let n: size\nlet x: vector(n)\nlet a, b: real\ngiven a < b\ndefine s = a * x.T * x"
    scope = parse_scope(f"let m: size\nlet c: real\ngiven c > 0\n{needed}\ndefine t = c * a")
    assert scope_text(narrowed(scope, ["s"])) == scope_text(parse_scope(needed))


def test_a_long_file_offers_few_lemmas_and_among_them_the_one_that_fits():
    filler = "".join(f"a + {k} = {k} + a\n\n" for k in range(200))
    chains = parse_document(
        f"let a, b: positive\n\nGamma(b + 1) = b * Gamma(b)\n\n{filler}2 * Gamma(b + 1) = a"
    )
    nearest = Shelf(chains).nearest(chains[-1], len(chains) - 1)
    assert len(nearest) == MAX_LEMMAS
    assert 0 in nearest
