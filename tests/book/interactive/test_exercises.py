"""An exercise passes any equivalent answer, and shows a wrong one where it differs."""

import re

import pytest

from derivations import results
from derivations.book.interactive.answers import answer_key
from derivations.notation.text import text
from tests.book.interactive.examples import coin, line


@pytest.fixture
def answer(tab, page_file):
    def typed(example, number, attempt):
        tab.goto(page_file(example.build(), "exercises"))
        form = tab.locator(f"#exercise-{number} form")
        form.locator("input").fill(attempt)
        form.locator("input").press("Enter")
        return form

    return typed


VERDICTS = {
    (coin, 1): {
        "right": ["(α+h)/(α+β+n)", "1 - (beta + n - h)/(n + beta + alpha)", "exp(ln(h + α) - ln(n + α + β))"],
        "wrong": ["(α+h)/(α+β+n-2)", "h/n", "(α+h)/(α+β+n) + 0.00001", "log(-α)", "(β+h)/(α+β+n)"],
        "unread": ["", "(α+h", "theta", "h/2n"],
    },
    (coin, 2): {
        "right": ["401/1002", "802/2004", "0.400", "0.4002", "0,40020", "40.0%", "4.002e-1", "p = .4002"],
        "wrong": ["400/1000", "0.4000", "0.401", "0.4003", "0", "-0.400"],
        "unread": ["0.4", "0.40"],
    },
    (coin, 4): {"right": ["|α - β|", "max(α, β) - β"], "wrong": ["β - α"]},
    (line, 1): {
        "right": ["(X'X + λI)^-1 X'y", "Xᵀ(XXᵀ + λI)⁻¹y", "inv(X.T*X + lambda*I(d))*X.T*y"],
        "wrong": ["(X'X)^-1 X'y", "(X'X + λ)^-1 X'y", "y'X (X'X + λI)^-1", "(X'X - λI)^-1 X'y"],
    },
    (line, 2): {
        "right": ["[1/3, 2/3]", "(0.333, 0.667)", "[1, 2]/3"],
        "wrong": ["[2/3, 1/3]", "1/3", "[0.333, 0.666]"],
    },
}


@pytest.mark.parametrize(("exercise", "expected"), VERDICTS.items(), ids=range(len(VERDICTS)))
def test_verdicts(answer, exercise, expected):
    form = answer(*exercise, "")
    for verdict, texts in expected.items():
        for attempt in texts:
            form.locator("input").fill(attempt)
            form.locator("input").press("Enter")
            assert form.get_attribute("data-verdict") == verdict, (attempt, form.inner_text())


def test_a_wrong_answer_is_shown_values_at_which_it_differs(answer):
    reply = answer(coin, 1, "(α + h)/(α + β + n + 1)").locator(".exercise-reply").text_content()
    alpha, beta, h, n, yours, solution = map(float, re.findall(r"\d+(?:\.\d+)?", reply))
    assert yours == pytest.approx((alpha + h) / (alpha + beta + n + 1), rel=1e-3)
    assert solution == pytest.approx((alpha + h) / (alpha + beta + n), rel=1e-3)


def test_a_right_answer_is_typeset_and_not_called_proved(answer):
    form = answer(coin, 1, "(alpha + h)/(alpha + beta + n)")
    assert form.locator(".exercise-preview mfrac").text_content() == "α+hα+β+n"
    assert "not a proof" in form.locator(".exercise-reply").text_content()


def test_an_ambiguous_answer_is_shown_both_readings(answer):
    fractions = answer(coin, 1, "1/2n").locator(".exercise-reply mfrac")
    assert fractions.all_text_contents() == ["12", "12n"]


def test_markup_in_an_answer_stays_text(answer):
    form = answer(coin, 1, "<b>h</b>")
    assert form.get_attribute("data-verdict") == "unread" and not form.locator("b").count()


def test_the_wrong_line_is_found(tab, page_file):
    tab.goto(page_file(coin.build(), "exercises"))
    form = tab.locator("#exercise-3 form")
    for number, verdict in ((1, "wrong"), (3, "wrong"), (2, "right")):
        form.get_by_role("button", name=f"Line {number}").click()
        assert form.get_attribute("data-verdict") == verdict
    assert "cross term" in form.inner_text()


def test_points_meet_the_assumptions_and_vary():
    points = answer_key(coin.build().exercises[0])["points"]
    assert all(alpha > 0 and beta > 0 and 0 <= h <= n for alpha, beta, h, n, _ in points)
    assert all(len(set(column)) > 2 for column in zip(*points, strict=True))


# Types into one exercise's box, or presses one of its lines, and gives the verdicts.
TRY = """([number, tries]) => {
    const form = document.querySelector(`#exercise-${number} form`);
    const input = form.querySelector("input");
    return tries.map((attempt) => {
        if (input) input.value = attempt;
        input?.dispatchEvent(new Event("input"));
        form.querySelectorAll("button")[input ? 0 : attempt - 1].click();
        return [form.dataset.verdict, form.querySelector(".exercise-reply").textContent];
    });
}"""


def tries(exercise):
    if exercise.slip:
        wrong_line = exercise.slip.mended.number
        return {one.number: "right" if one.number == wrong_line else "wrong" for one in exercise.chain.lines}
    right = text(exercise.answer)
    return {right: "right", "1" if right == "0" else f"({right}) * 21/20": "wrong"}


def test_every_exercise_of_the_book_passes_its_answer_and_fails_another(tab, pages_with, exhaustive):
    faults = []
    for page in pages_with("class=exercise ")[:: 1 if exhaustive else 15]:
        tab.goto(page.as_uri())
        for number, exercise in enumerate(results.load(page.parent.name).exercises, 1):
            expected = tries(exercise)
            replies = tab.evaluate(TRY, [number, list(expected)])
            for (attempt, wanted), (verdict, reply) in zip(expected.items(), replies, strict=True):
                if verdict != wanted:
                    faults.append(f"{page.parent.name}, exercise {number}: {attempt}: {reply}")
    assert not faults, "\n".join(faults)
