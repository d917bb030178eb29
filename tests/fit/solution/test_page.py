import re
from html.parser import HTMLParser

import numpy as np
import pytest

from derivations import fit
from tests.fit.solution.examples import EXAMPLES

NAME = '<script>alert("$x^{$")</script>'
HOSTILE = [
    ("least-squares", {NAME: [1, 2, 4], "<b>y": [1, 3, 4]}, {"y": "<b>y"}),
    ("least-squares", {NAME: [1, 1, 1], "<b>y": [1, 3, None]}, {"y": "<b>y"}),
    ("lasso", {NAME: [1, 2, 4], "<b>y": [1, 3, 4]}, {"y": "<b>y", "lambda_": 1}),
    ("categories", [NAME, "<b>", NAME], {}),
    ("coin", [NAME, "<b>"], {"success": NAME}),
    ("normal", {NAME: [1, 2, None]}, {}),
]


class Reading(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_report_has_formulas_and_a_plot_and_links_to_pages_that_exist(name, pytestconfig, monkeypatch):
    monkeypatch.setenv("DERIVATIONS_URL", "https://example.org/book")
    data, flags = EXAMPLES[name]
    page = fit(name.split()[0], data, **flags).html()
    tags = Reading(page).tags
    assert {"math", "img", "table", "a"} <= {tag for tag, _ in tags}
    assert all(url.startswith("data:") for url in re.findall(r'(?:src="|srcset="|url\()(.{5})', page))
    for link in {attributes["href"] for _, attributes in tags if "href" in attributes}:
        path = link.removeprefix("https://example.org/book/").removesuffix("/")
        assert (pytestconfig.rootpath / "docs" / f"{path}.md").exists()


@pytest.mark.parametrize(("model", "data", "flags"), HOSTILE)
def test_names_and_values_stay_text(model, data, flags):
    reading = Reading(fit(model, data, **flags).html())
    assert not {"script", "b"} & {tag for tag, _ in reading.tags}
    assert NAME in reading.text


def test_control_characters_do_not_reach_the_terminal():
    assert "\x1b" not in str(fit("lasso", {"\x1b[2Jx": [1, 2, 4], "y": [1, 3, 4]}, y="y", lambda_=1))
    assert "\x1b" not in str(fit("categories", ["\x1b[2J", "b"]))


def test_a_long_answer_is_cut_short():
    rng = np.random.default_rng(0)
    answer = fit("bayes-regression", (rng.normal(size=(9, 300)), rng.normal(size=9)), noise_variance=0.01)
    assert "and 201 more" in str(answer)
    assert len(str(answer)) < 12_000


def test_the_report_in_a_browser(chromium, tmp_path):
    from playwright.sync_api import sync_playwright

    data, flags = EXAMPLES["bayes-regression"]
    path = tmp_path / "report.html"
    path.write_text(fit("bayes-regression", data, **flags).html(), encoding="utf-8")
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=chromium).new_page(
            viewport={"width": 375, "height": 700}
        )
        requests, messages = [], []
        tab.on("request", lambda request: requests.append(request.url))
        tab.on("console", lambda message: messages.append(message.text))
        tab.goto(path.as_uri())
        assert tab.evaluate("document.images[0].naturalWidth") > 0
        assert tab.evaluate("document.documentElement.scrollWidth") <= 375
    assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]
    assert messages == []
