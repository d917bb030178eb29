"""The `steps` directive: a chain of the page's result, with its reasons and the lemmas that it used."""

from __future__ import annotations

import re

from derivations.book.chain import listed, sentence_html, steps_html
from derivations.book.page import Block, Page, PageError
from derivations.book.prose import prose, sentence
from derivations.book.workbench.links import to_chain
from derivations.notation.document import Line
from derivations.notation.latex.sentences import in_brief
from derivations.results.result import Lemma, Result


def steps(block: Block, page: Page) -> str:
    result = result_of(page)
    lemma = lemma_of(result, block.argument)
    if lemma.name in page.shown:
        raise PageError(f"the chain {lemma.name} is shown twice; `::: conclusion {lemma.name}` recalls it")
    page.shown.add(lemma.name)
    assert page.report
    uses = {line.line: line.uses for line in page.report.lines}

    def reason(line: Line) -> str:
        sources = dict(_source(name, page) for name in uses[line.number])
        return prose(line.why) + (
            f" Uses {listed(sorted(sources.values(), key=_line_number))}." if sources else ""
        )

    claim = prose(sentence(lemma.statement))
    chain = steps_html(lemma.chain, lemma.name, reason, claim, to_chain(page, result, lemma.name))
    numbers = {line.number for line in lemma.chain.lines}
    granted = in_brief(words for line in page.report.lines if line.line in numbers for words in line.granted)
    said = page.granted.setdefault(lemma.chain.part, set())
    if not (new := [words for words in granted if words not in said]):
        return chain
    said.update(new)
    note = sentence_html(f"Taken for granted, here and below: {'; '.join(new)}.", lemma.chain.scope)
    return f'{chain}<p class="granted">{note}</p>'


def result_of(page: Page) -> Result:
    if page.result is None:
        raise PageError("this works only on a result's page")
    return page.result


def lemma_of(result: Result, name: str) -> Lemma:
    try:
        lemma = result.lemma(name)
    except LookupError as error:
        raise PageError(str(error)) from None
    if lemma.kept:
        raise PageError(f"the chain {result.id}.{name} is only kept for readers' files, and is on no page")
    return lemma


def _line_number(link: str) -> int:
    number = re.search(r">\((\d+)\)<", link)
    return int(number[1]) if number else 0


def _source(name: str, page: Page) -> tuple[str, str]:
    """A lemma's result, or its own name on its own page, and a link to the lemma."""
    result = result_of(page)
    id, _, chain = name.rpartition(".")
    if id in ("", result.id):
        return chain, f'<a href="#{chain}">({result.lemma(chain).chain.lines[-1].number})</a>'
    return id, page.book.entries[id].link(page.root, chain)
