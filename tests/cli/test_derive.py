"""`derivations derive`, and `= ?` in the cell magic and in notes."""

import io

import pytest

from derivations.cli.magic import derivation

MEAN = "let a, b: positive\nv ~ InverseGamma(a, b)\nx ~ Normal(0, v)\n\nE[v | x] = ?\n"


@pytest.fixture
def derive(command, tmp_path):
    def run(text, *flags, name="model.deriv", encoding="utf-8"):
        (tmp_path / name).write_text(text, encoding=encoding)
        return command("derive", tmp_path / name, *flags)

    return run


def test_what_is_printed_is_a_file_that_check_proves(derive, command, tmp_path):
    run = derive(MEAN, encoding="utf-16")
    assert run.status == 0
    assert "model.deriv:5: the answer needs a + 1/2 > 1" in run.err
    (tmp_path / "worked.deriv").write_text(run.out)
    assert command("check", tmp_path / "worked.deriv").status == 0


def test_json(derive):
    document = derive(MEAN, "--json").json
    assert (document["verdict"], document["text"]) == ("proved", derive(MEAN).out)
    [answer] = document["answers"]
    assert (answer["line"], answer["expression"]) == (5, "(b + x^2/2) / (a - 1/2)")


def test_latex_has_the_names_the_conditions_and_the_reasons(derive):
    printed = derive(MEAN, "--format", "latex").out
    assert printed.count(r"\begin{align*}") == 3
    assert r"a_{1} = a + \frac{1}{2}" in printed
    assert r"\text{Suppose } a_{1} > 1" in printed
    assert r"\item Bayes' rule" in printed


@pytest.mark.parametrize(
    ("text", "status", "verdict"),
    [
        ("w ~ Normal(0, 1)\ny ~ Bernoulli(sigmoid(w))\n\np(w | y) = ?", 3, "undecided"),
        ("let a: real\n\n(a + 1)^2 = a^2 + 1 = ?", 1, "refuted"),
        ("p(w | y) = ?", 2, "error"),
        ("", 2, "error"),
    ],
)
def test_exit_status(derive, text, status, verdict):
    run = derive(text, "--json")
    assert (run.status, run.json["verdict"]) == (status, verdict)
    assert [one["expression"] for one in run.json["answers"]] == [None] * (status != 2)


def test_standard_input(command, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"Integral(x*exp(-x), (x, 0, oo)) = ?")))
    assert command("derive", "--json").json["answers"][0]["expression"] == "1"


def test_a_missing_file_and_markdown_are_refused(derive, command):
    for run, words in (
        (command("derive", "none.deriv"), "cannot be read"),
        (derive(MEAN, name="a.md"), "Markdown"),
    ):
        assert (run.status, run.out) == (2, "")
        assert words in run.err


def test_check_looks_only_at_the_steps_above_a_question_in_notes(command, tmp_path):
    notes = tmp_path / "notes.md"
    notes.write_text(f"```deriv\n{MEAN}```\n\n```deriv\n1 + 1\n  = 3\n  = ?\n```\n")
    [report] = command("check", notes, "--json").json
    assert [(line["line"], line["verdict"]) for line in report["lines"]] == [(11, "refuted")]


def test_the_cell_magic_works_a_question_out():
    cell = derivation("", MEAN)
    assert cell.answers[0].line == 6
    assert cell.answers[0].evaluate(a=2, b=1, x=2) == pytest.approx(2)
    assert "1. Bayes' rule" in cell._repr_markdown_()
    assert r"b_{1} = b + \frac{x^{2}}{2}" in cell._repr_markdown_()
