"""Links that open a derivation in the workbench, and the files beside a page that they name."""

from __future__ import annotations

from html import escape
from urllib.parse import urlencode

from derivations.book.contents import WORKBENCH, url_of
from derivations.book.page import Page
from derivations.results.export import deriv_text, lemmas_text, working_text
from derivations.results.result import Result

LEMMAS = "lemmas.txt"


def published(page: Page, result: Result) -> str:
    """The address of the result's source. Beside it go the chains that a reader may cite."""
    page.attach(LEMMAS, lemmas_text(result))
    return page.attach(_source(result), deriv_text(result))


def to_chain(page: Page, result: Result, name: str) -> str:
    return _link(page, "Edit and run", _source(result), chain=name)


def to_text(page: Page, name: str, text: str) -> str:
    return _link(page, "Edit and run", page.attach(f"{name}.txt", text))


def to_working(page: Page, result: Result, number: int) -> str:
    file = page.attach(f"exercise-{number}.txt", working_text(result.exercises[number - 1], result.id))
    return _link(page, "Check my working", file)


def _source(result: Result) -> str:
    return f"{result.id}.deriv"


def _link(page: Page, words: str, file: str, **place: str) -> str:
    query = urlencode({"open": url_of(page.path) + file, **place}, safe="/")
    address = escape(f"{page.root}{url_of(WORKBENCH)}?{query}")
    return f'<a class="run" href="{address}" data-search-exclude>{words}</a>'
