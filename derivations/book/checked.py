"""A block of a page that is proved, or worked out, before it is typeset."""

from __future__ import annotations

from derivations import results
from derivations.book.document import document_html
from derivations.book.page import Block, Page, PageError
from derivations.book.workbench.links import to_text
from derivations.check.library import Library
from derivations.check.report import PROVED, Report
from derivations.check.text import check_text
from derivations.derive.text import derive_text
from derivations.notation.parse import asks, comments


def checked(block: Block, page: Page) -> str:
    """A derivation on any page of the book, which must be proved."""
    anchor = f"deriv-{block.line}"
    return checked_html(block.body, page.path, block.line + 1, anchor, to_text(page, anchor, block.body))


def checked_html(text: str, name: str, line: int, anchor: str, foot: str = "") -> str:
    """Raises PageError with the checker's message unless every line is proved. The text starts on `line`."""
    library = Library(results.chains)
    if asks(text):
        derived = derive_text(text, name, line, library=library)
        _require_proved(derived.report)
        worked = derived.checked
        return document_html(
            worked.chains, derived.remarks, anchor, worked.report.lines, derived.meanings, foot
        )
    verdicts = check_text(text, name, line, library=library)
    _require_proved(verdicts.report)
    remarks = {number + line - 1: remark for number, remark in comments(text).items()}
    return document_html(verdicts.chains, remarks, anchor, verdicts.report.lines, foot=foot)


def _require_proved(report: Report) -> None:
    if report.verdict != PROVED:
        raise PageError(str(report))
