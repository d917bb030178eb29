"""A chain of lines as HTML, each printed from the tree that was checked."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from html import escape

from derivations.book.layout import line_html
from derivations.book.page import Block, Page, PageError
from derivations.book.prose import prose, sentence
from derivations.check.report import LineReport
from derivations.notation.document import Chain, Line, Scope
from derivations.notation.latex import constant_remarks, latex, relation_latex
from derivations.notation.latex.sentences import in_brief, styled, taken_for_granted
from derivations.notation.mathml import typeset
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
            f" Uses {_listed(sorted(sources.values(), key=_line_number))}." if sources else ""
        )

    chain = steps_html(lemma.chain, lemma.name, reason, claim=prose(sentence(lemma.statement)))
    numbers = {line.number for line in lemma.chain.lines}
    granted = in_brief(words for line in page.report.lines if line.line in numbers for words in line.granted)
    said = page.granted.setdefault(lemma.chain.part, set())
    if not (new := [words for words in granted if words not in said]):
        return chain
    said.update(new)
    note = sentence_html(f"Taken for granted, here and below: {'; '.join(new)}.", lemma.chain.scope)
    return f'{chain}<p class="granted">{note}</p>'


def steps_html(
    chain: Chain, anchor: str, reason: Callable[[Line], str] = lambda line: prose(line.why), claim: str = ""
) -> str:
    """The chain, each line under its `reason`. Line k is at `#anchor-k`, and a `claim` at `#anchor`."""
    before = latex(chain.start, chain.scope)
    rows = [f'<div class="step" id="{anchor}-0">{line_html(before)}</div>']
    folded = _foldable(chain)
    remarks = {k: f" {sentence_html(words, chain.scope)}" for k, words in constant_remarks(chain).items()}
    for k, line in enumerate(chain.lines, 1):
        tex = latex(line.expression, chain.scope)
        routine = k in folded
        rows.append(
            f'<div class="step{" routine" * routine}" id="{anchor}-{k}">'
            f'<a class="number" href="#{anchor}-{k}" aria-label="Line {line.number}">({line.number})</a>'
            f'<div class="why">{reason(line)}{remarks.get(k, "")}</div>'
            f"{line_html(tex, before, relation_latex(line.relation, line.variable, chain.scope))}</div>"
        )
        before = tex
    if count := len(folded):
        rows.append(
            f'<button class="fold" type="button">Hide {count} routine step{"s" * (count > 1)}</button>'
        )
    opening = " ".join(filter(None, (suppositions(chain), claim and f"<em>{claim}</em>")))
    named = claim and f' id="{anchor}"'
    return f'<div class="steps"{named}>{opening and f"<p>{opening}</p>"}{"".join(rows)}</div>'


def _foldable(chain: Chain) -> set[int]:
    """The lines that their author marked as routine, but for the last and any that is no equality."""
    return {k for k, line in enumerate(chain.lines[:-1], 1) if line.routine and line.relation == "="}


def granted_html(lines: Iterable[LineReport], scope: Scope) -> str:
    """What the proofs of these lines took for granted."""
    granted = taken_for_granted(words for line in lines for words in line.granted)
    return granted and f'<p class="granted">{sentence_html(granted, scope)}</p>'


def sentence_html(words: str, scope: Scope) -> str:
    return styled(words, scope, escape, typeset, lambda code: f"<code>{escape(code)}</code>")


def suppositions(chain: Chain) -> str:
    conditions = [typeset(latex(condition, chain.scope)) for condition in chain.suppositions]
    return f"Suppose {_listed(conditions)}." if conditions else ""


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


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), items[-1])))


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
