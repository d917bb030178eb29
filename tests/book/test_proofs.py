"""What is proved again after an edit, and what a page waits for."""

import pytest

from derivations import results
from derivations.book import proofs
from derivations.book.edition import Edition
from derivations.book.press import Press
from derivations.book.sheet import Sheet
from derivations.check import pool
from derivations.check.runner import SameThread
from derivations.results.verify import report_on, verify

IDS = ["square", "tosses", "penalty"]


def edit(id, old, new):
    path = results.source(id)
    source = path.read_text(encoding="utf-8")
    assert old in source
    path.write_text(source.replace(old, new), encoding="utf-8")


@pytest.fixture
def proving(sample_book, tmp_path, monkeypatch):
    """The ids that have been proved, with an empty cache. Only this process knows of the sample book."""
    asked = []
    monkeypatch.setenv("DERIVATIONS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(pool, "run", SameThread().run)
    monkeypatch.setattr(pool, "each", map)
    monkeypatch.setattr(proofs, "report_on", lambda one, *rest: asked.append(one.id) or report_on(one, *rest))
    return asked


@pytest.fixture
def proved_again(proving):
    """Fills a cache; each call then asks it for the book, and returns the ids that had to be proved."""

    def ask():
        proving.clear()
        assert list(proofs.reports(IDS).values()) == verify(IDS)
        return proving

    assert ask() == IDS
    return ask


def test_the_cache_proves_again_just_what_an_edit_touches(proved_again, tmp_path):
    assert proved_again() == []
    edit("tosses", "Add the exponents.", "Add them.")
    assert proved_again() == ["tosses"]
    edit("square", ">= 2 * u * v", ">= 3 * u * v")
    assert proved_again() == ["square", "penalty"]
    (tmp_path / "cache" / "proofs" / "tosses").write_text("{")
    assert "tosses" in proved_again()


def test_a_change_to_the_checker_empties_the_cache(proved_again, monkeypatch):
    monkeypatch.setattr(proofs, "checker_digest", lambda: "another")
    assert proved_again() == IDS


def test_a_live_book_cites_no_theorem_that_an_edit_has_undone(proving):
    live = proofs.Proofs()
    assert live.of("penalty").report.verdict == "proved"
    edit("square", ">= 2 * u * v", ">= 3 * u * v")
    assert live.of("square").report.verdict == "refuted"
    assert live.of("penalty").report == verify(["penalty"])[0]
    assert "square" not in live.of("penalty").report.needs


@pytest.fixture
def edition(proving, tmp_path, monkeypatch):
    monkeypatch.setattr("derivations.book.sheet._RESULTS", results.FOLDER)
    pages = {
        "index.md": '# Home\n\nIt takes {{ totals["lines"] }} lines.',
        "map.md": "# Map\n\n::: map",
        "aside.md": '# Aside\n\n{{ derivations.get("squ" + "are").evaluate(u=2, v=3)["bound"] }}',
        "citing.md": "# Citing\n\n!`let t: positive; t^2 + 1 >= 2 * t by penalty.spread(sigma = t, tau = 1)`",
        "toolkit/index.md": "# Tools\n\n::: contents",
        "toolkit/square.md": "::: steps bound",
    }
    for name, text in pages.items():
        (tmp_path / "docs" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "docs" / name).write_text(text, encoding="utf-8")
    return lambda: Edition(tmp_path / "docs", Press(), ["*"])


@pytest.mark.parametrize(
    ("path", "needed"),
    [("index.md", []), ("toolkit/index.md", []), ("toolkit/square.md", ["square"]), ("aside.md", ["square"])],
)
def test_a_page_waits_for_what_it_shows_and_no_more(edition, proving, path, needed):
    assert not edition().sheet(path).error
    assert proving == needed


def test_a_sentence_waits_for_no_whole_result_behind_its_lemma_but_follows_an_edit_to_it(edition, proving):
    sheet = edition().sheet("citing.md")
    assert not sheet.error and "square" not in proving and sheet.is_current()
    edit("square", ">= 2 * u * v", ">= 3 * u * v")
    assert not sheet.is_current()


@pytest.mark.parametrize("path", ["toolkit/square.md", "aside.md"])
def test_a_page_that_shows_or_quotes_a_false_result_gives_way_to_the_verdict(edition, path):
    edit("square", ">= 2 * u * v", ">= 3 * u * v")
    sheet = edition().sheet(path)
    assert sheet == Sheet(error=sheet.error) and "square:2: refuted" in sheet.error


def test_a_result_edited_since_its_proof_gets_no_page(edition):
    book = edition()
    book.proof("square")
    edit("square", ">= 2 * u * v", ">= 3 * u * v")
    assert "edited after it was proved" in book.sheet("aside.md").error
    assert "3" not in book.sheet("toolkit/square.md").attachments["square.deriv"]


def test_a_page_on_the_whole_book_counts_only_what_is_proved_and_says_so(edition):
    book = edition()
    assert "So far 0 of the 3" in (home := book.sheet("index.md").text) and "takes many lines" in home
    book.proof("square")
    assert "So far 1 of the 3" in book.sheet("map.md").text
    lines = sum(len(book.proof(id).report.lines) for id in IDS)
    assert "So far" not in (home := book.sheet("index.md").text) and f"takes {lines} lines" in home


def test_the_map_draws_no_arc_from_a_result_that_is_not_proved(edition):
    book = edition()
    assert (early := book.sheet("map.md").text).count("not yet proved") == 3 and "<path" not in early
    book.proof("penalty")
    assert 'data-from="penalty" data-to="square"' in book.sheet("map.md").text
