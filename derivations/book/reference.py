"""Lists that the book makes of itself: its contents and its cited facts."""

from __future__ import annotations

from html import escape

from derivations import kernel
from derivations.book import progress, trusted
from derivations.book.chain import suppositions
from derivations.book.contents import SO_FAR, Book, Entry
from derivations.book.document import declared
from derivations.book.layout import line_html
from derivations.book.page import Block, Page
from derivations.book.prose import prose, sentence
from derivations.notation.document import Scope
from derivations.notation.latex import conclusion_latex
from derivations.notation.parse import parse_document


def totals(page: Page) -> dict[str, int | str]:
    """Counts that a page may quote. Lines are counted from the proofs."""
    book = page.book
    return {
        "results": len(book.entries),
        "lines": sum(entry.lines for entry in book.proved) if book.is_proved else "many",
        "facts": len(kernel.FACTS),
        "kernel_lines": trusted.kernel_lines(),
        "notation_lines": trusted.notation_lines(),
    }


def so_far(book: Book) -> str:
    """What a page that surveys the proofs must say until they are all there."""
    verb = "is" if len(book.proved) == 1 else "are"
    words = (
        f"So far {len(book.proved)} of the {len(book.entries)} results {verb} proved, and this page counts "
        "no others. Each result is proved before its own page is shown."
    )
    return f'<div {SO_FAR} data-search-exclude=""><p>{words}</p></div>'


def contents(block: Block, page: Page) -> str:
    """A chapter's results; outside a chapter, the chapters."""
    book, chapter = page.book, page.path.partition("/")[0]
    if chapter in book.chapters:
        rows = [
            (
                progress.count(page, [entry]) + entry.link(page.root) + _standard_name(entry),
                prose(entry.description),
            )
            for entry in book.chapter(chapter)
        ]
        items = "".join(f"<li>{link}<span>{words}</span></li>" for link, words in rows)
        total = progress.of_chapter(page, chapter)
    else:
        items = "".join(
            f"<li>{progress.count(page, book.chapter(name))}"
            f'<a href="{page.root}{name}/">{escape(title)}</a><ul>'
            + "".join(f"<li>{one.named_link(page.root)}{_own_title(one)}</li>" for one in book.chapter(name))
            + "</ul></li>"
            for name, title in book.chapters.items()
        )
        total = progress.of_book(page)
    return f'<ol class="contents" data-search-exclude="">{items}</ol>{total}'


def _standard_name(entry: Entry) -> str:
    return f" <small>{escape(entry.name)}</small>" if entry.has_two_names else ""


def _own_title(entry: Entry) -> str:
    return f" <small>{escape(entry.title)}</small>" if entry.has_two_names else ""


def facts(block: Block, page: Page) -> str:
    sections = []
    for fact in kernel.FACTS.values():
        users = [entry.link(page.root) for entry in page.book.entries.values() if fact.id in entry.facts]
        notes = {"Source": prose(sentence(fact.source)), "Used by": " · ".join(users)}
        sections.append(
            f"## {fact.title} {{ #{fact.id} }}\n\n<p>{prose(sentence(fact.statement))}</p>\n\n"
            f"{_stated(fact.text)}\n\n"
            + "".join(f'<p class="aside">{name}: {text}</p>' for name, text in notes.items() if text)
        )
    return "\n\n".join(sections)


def _stated(text: str) -> str:
    parts, above = [], Scope()
    for chain in parse_document(text):
        opening, above = declared(chain, above)
        condition = suppositions(chain)
        parts.append(opening + (condition and f"<p>{condition}</p>") + line_html(conclusion_latex(chain)))
    return f'<div class="steps">{"".join(parts)}</div>'
