"""The formulas in a page's own sentences: each is read with the names last shown, and proved if claimed."""

from __future__ import annotations

from derivations import results
from derivations.book.page import Block, Page, PageError
from derivations.book.sheet import recording
from derivations.check.library import Library, explained
from derivations.check.report import PROVED, faults_of
from derivations.notation.document import Chain, Scope
from derivations.notation.errors import NotationError
from derivations.notation.inline import Inline, read_inline
from derivations.results.verify import inline_report


def follow(block: Block, page: Page) -> None:
    """Below this block, sentences have the names of the part that it showed last."""
    if page.result and block.name in ("statement", "steps"):
        names = block.argument.split()
        page.sentences.part = (page.result.lemma(names[-1]) if names else page.result.shown[-1]).chain.part


def formula(mark: str, source: str, page: Page) -> Inline:
    """Raises PageError with the checker's message, unless what it claims is proved."""
    result, sentences = page.result, page.sentences
    scope = result.part_shown(sentences.part).scope if result else Scope()

    def chains(id: str) -> list[Chain]:
        if result and id == result.id:
            return [lemma.chain for lemma in result.lemmas]
        with recording() as reads:
            try:
                return results.chains(id) if id else []
            finally:
                sentences.cites |= reads

    try:
        inline = read_inline(mark, source, scope, sentences.part)
    except NotationError as error:
        raise PageError(explained(error)) from None
    if inline.chain and inline not in sentences.proved:
        sentences.library = sentences.library or Library(chains)
        report = inline_report(inline, "", sentences.library.checker(result.id if result else ""), result)
        if report.verdict != PROVED:
            raise PageError("\n".join(faults_of(report)))
        sentences.proved[inline] = report
    return inline
