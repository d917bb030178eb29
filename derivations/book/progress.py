"""The places where assets/play/progress.js says how many exercises the reader has done.

An exercise is named chapter/result/fingerprint, so the start of a name stands for a page or a chapter.
"""

from __future__ import annotations

from collections.abc import Sequence

from derivations.book.contents import Entry
from derivations.book.page import Page


def count(page: Page, entries: Sequence[Entry]) -> str:
    """Room for a count of these results' exercises. It is empty without the script, and so in the PDF."""
    names = _names(page, entries)
    return names and f'<i class="progress-count" data-exercises="{names}"></i>'


def of_result(page: Page, id: str) -> str:
    entry = page.book.entries.get(id)
    return _total(page, [entry], f"{entry.chapter}/{id}/", "on this page") if entry else ""


def of_chapter(page: Page, name: str) -> str:
    return _total(page, page.book.chapter(name), f"{name}/", "in this chapter")


def of_book(page: Page) -> str:
    return _total(page, list(page.book.entries.values()), "", "in the book")


def _total(page: Page, entries: Sequence[Entry], start: str, where: str) -> str:
    """The count of them all, and a button that clears every answer whose name has this `start`."""
    if not (names := _names(page, entries)):
        return ""
    page.require("play/progress.js")
    page.require("play/progress.css")
    return (
        f'<form class="progress" data-exercises="{names}" data-clears="{start}" data-where="{where}" '
        'data-search-exclude=""><p role="status"></p><button>Clear answers</button></form>'
    )


def _names(page: Page, entries: Sequence[Entry]) -> str:
    known = page.book.exercises
    return " ".join(f"{one.chapter}/{one.id}/{mark}" for one in entries for mark in known.get(one.id, ()))
