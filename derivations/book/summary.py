"""Results in brief, each under its model: a chapter's summary, and the table of conjugate pairs."""

from __future__ import annotations

from collections.abc import Iterable
from html import escape

from derivations import results
from derivations.book.contents import Entry
from derivations.book.layout import line_html
from derivations.book.page import Block, Page, PageError
from derivations.book.prose import prose
from derivations.book.statement import explained, model_of, modelled
from derivations.notation.document import Chain, Scope
from derivations.notation.latex import (
    conclusion_latex,
    declarations_latex,
    definition_latex,
    latex,
    name_latex,
)
from derivations.notation.mathml import typeset
from derivations.results.result import ConjugatePair, Result


def summary(block: Block, page: Page) -> str:
    """The headline of each result that is named, or else of each of the chapter's."""
    ids = block.argument.split() or [entry.id for entry in page.book.chapter(page.path.partition("/")[0])]
    if not ids or page.result:
        raise PageError("a summary stands on a page of a chapter that is no result's, or names its results")
    told: dict[str, str] = {}
    rows = "".join(_headline(id, page, told) for id in ids)
    return (
        '<div><label class="in-full" data-search-exclude=""><input type="checkbox"> '
        "Show each result’s model and definitions</label>"
        f'<ol class="summary" data-search-exclude="">{rows}</ol></div>'
    )


def _headline(id: str, page: Page, told: dict[str, str]) -> str:
    """`told` has each name's latest definition on the page, which is not given again."""
    result = results.load(id)
    lemma = result.lemma(result.headline)
    needed, scope = model_of([lemma.chain], lemma.chain.scope), lemma.chain.scope
    defined = {one.name: definition_latex(one, scope) for one in needed.definitions}
    better = _updates(result, lemma.chain.part)
    where = [better.get(name, tex) for name, tex in defined.items() if told.get(name) != tex]
    told.update(defined | dict.fromkeys(needed.kinds, ""))
    return (
        f"<li>{page.book.entries[id].named_link(page.root)}{_run(_laws(needed, scope))}"
        f"{line_html(conclusion_latex(lemma.chain))}{_run(_conditions(needed, scope), 'if')}"
        f"{_run(where, 'where')}</li>"
    )


def _updates(result: Result, part: int) -> dict[str, str]:
    """A posterior's parameters in the form that the conjugate pair gives them, such as 1/σₙ² = …."""
    names = {name for pair in result.pairs if pair.part == part for name in pair.update}
    chains = [one.chain for one in result.shown if one.name in names and not one.chain.suppositions]
    return {name: conclusion_latex(chain) for chain in chains for name in explained(chain)}


def conjugate_pairs(block: Block, page: Page) -> str:
    rows = [
        _pair(pair, result, entry, page)
        for entry in page.book.proved
        for result in [results.load(entry.id)]
        for pair in result.pairs
    ]
    head = "<tr><th>Model</th><th>Update, and the posterior in SciPy</th></tr>"
    return f'<table class="pairs"><thead>{head}</thead>{"".join(rows)}</table>'


def _pair(pair: ConjugatePair, result: Result, entry: Entry, page: Page) -> str:
    part = result.part_shown(pair.part)
    scope, defined = part.scope, part.scope.abbreviations
    chains = {name: result.lemma(name).chain for name in pair.update if name not in defined}
    needed = model_of(chains.values(), scope, {pair.parameter, *(defined.keys() & pair.update)})
    update = "".join(
        _claim(chains[name]) if name in chains else line_html(definition_latex(defined[name], scope))
        for name in pair.update
    )
    told = {*pair.update, *(name for chain in chains.values() for name in explained(chain))}
    where = [definition_latex(one, scope) for one in needed.definitions if one.name not in told]
    legend = "; ".join(
        f"{typeset(name_latex(one.name, scope))}:&nbsp;{prose(one.meaning)}"
        for one in part.symbols
        if one.name in needed.kinds or one.name in needed.abbreviations
    )
    title = f"{prose(pair.data[0].upper() + pair.data[1:])} · {prose(pair.prior)} prior"
    return (
        f'<tbody><tr><th colspan="2">{title}{entry.named_link(page.root)}</th></tr>'
        f"<tr><td>{''.join(map(line_html, _model(needed, scope)))}</td>"
        f"<td>{update}{_run(where, 'where')}<code>{escape(pair.scipy)}</code></td></tr>"
        f'<tr><td colspan="2" class="aside">{legend}.</td></tr></tbody>'
    )


def _claim(chain: Chain) -> str:
    supposed = [latex(condition, chain.scope) for condition in chain.suppositions]
    return line_html(conclusion_latex(chain)) + _run(supposed, "if")


def _model(needed: Scope, scope: Scope) -> list[str]:
    return [*_laws(needed, scope), *_conditions(needed, scope)]


def _laws(needed: Scope, scope: Scope) -> list[str]:
    """The `~` lines and the unknown functions."""
    return list(declarations_latex(modelled(needed), scope))


def _conditions(needed: Scope, scope: Scope) -> list[str]:
    """The assumptions. A chain's suppositions are among them."""
    return [latex(one, scope) for one in needed.givens]


def _run(formulas: Iterable[str], word: str = "") -> str:
    """Formulas side by side, as many to a row as fit."""
    lines = "".join(map(line_html, formulas))
    return lines and f'<div class="{f"run {word}".strip()}">{word and f"<span>{word}</span>"}{lines}</div>'
