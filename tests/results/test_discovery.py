"""Finding and verifying results, on a small book that the tests edit."""

import pytest

import derivations
from derivations import results
from derivations.results.export import deriv_text
from derivations.results.verify import verify

IDS = ["square", "tosses", "penalty"]


def edit(id, old, new):
    path = results.source(id)
    source = path.read_text(encoding="utf-8")
    assert old in source
    path.write_text(source.replace(old, new), encoding="utf-8")


def test_results_come_in_the_order_of_chapters_and_then_their_own(sample_book):
    source = results.source("tosses").read_text(encoding="utf-8")
    for id, order in (("zeroth", 5), ("after", 15)):
        text = source.replace('"tosses"', f'"{id}"').replace("order=10", f"order={order}")
        (sample_book / "coins" / f"{id}.py").write_text(text, encoding="utf-8")
    assert [entry.id for entry in results.entries()] == ["square", "zeroth", "tosses", "after", "penalty"]


def test_the_sample_book_is_proved_and_downloads_as_files_that_are(sample_book):
    assert [report.verdict for report in verify(IDS)] == ["proved"] * 3
    assert [derivations.check(deriv_text(results.load(id))).verdict for id in IDS] == ["proved"] * 3


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("def derive(", "def derive((", "SyntaxError"),
        ("2 * u * v", "2 * u * z", "`z`"),
        ('"square"', '"other"', "@result"),
    ],
)
def test_a_broken_result_stops_only_itself_and_what_cites_it(sample_book, old, new, cause):
    edit("square", old, new)
    square, tosses, penalty = verify(IDS)
    assert (square.verdict, tosses.verdict, penalty.verdict) == ("error", "proved", "error")
    assert "square.py" in square.error
    assert cause in square.error


def test_results_may_not_cite_each_other_in_a_circle(sample_book):
    edit("square", "# Complete the square.", "by penalty.spread")
    assert "square → penalty → square" in verify(["square"])[0].error


def test_a_wrong_line_names_the_result_the_step_and_a_counterexample(sample_book):
    edit("tosses", "(n - h) * prior", "(n + h) * prior")
    [report] = verify(["tosses"])
    assert str(report).startswith("tosses:1: refuted, in posterior\n")
    assert report.lines[0].counterexample


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("= alpha + beta + n", "= alpha + beta + h", "exercise 1, line 1: refuted"),
        ("(alpha + 1)^2 - 1", "alpha^2 + 0", "it must be refuted"),
        ("2 * alpha + 1 - 1", "alpha + 1 - 1", "exercise 2, mended line 1: refuted"),
        ("= alpha^2  ", "= alpha^3  ", "exercise 2, line 2: refuted"),
    ],
)
def test_a_faulty_exercise_fails_its_result(sample_book, old, new, fault):
    edit("tosses", old, new)
    [report] = verify(["tosses"])
    assert report.verdict == "refuted"
    assert fault in str(report)
