"""What a result says: its symbols, assumptions, definitions and conclusions."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import groupby

from derivations import results
from derivations.book.chain import suppositions
from derivations.book.layout import line_html
from derivations.book.page import Block, Page, PageError
from derivations.book.prose import prose, sentence
from derivations.book.steps import lemma_of, result_of
from derivations.check.relevance import mentioned, narrowed
from derivations.notation.chance import AVERAGES, OF_LAWS
from derivations.notation.document import Chain, Declaration, Scope
from derivations.notation.latex import (
    conclusion_latex,
    declaration_latex,
    definition_latex,
    latex,
)
from derivations.notation.mathml import typeset
from derivations.notation.tree import Call, has_op
from derivations.results.result import Lemma, Part, Result


def statement(block: Block, page: Page) -> str:
    """A box for each part that the chains are from: the model, the claims, and every symbol, folded."""
    result = result_of(page)
    lemmas = [lemma_of(result, name) for name in block.argument.split()] or result.shown
    parts = groupby(lemmas, lambda lemma: lemma.chain.part)
    return "".join(_stated(result.part_shown(number), list(own)) for number, own in parts)


def model_of(chains: Iterable[Chain], scope: Scope, names: Iterable[str] = ()) -> Scope:
    """The random names, assumptions and abbreviations on which these conclusions, and these names, rest."""
    ends = [end for one in chains for end in (one.start, one.lines[-1].expression, *one.suppositions)]
    return narrowed(scope, {*names, *mentioned(ends)})


def modelled(scope: Scope) -> list[Declaration]:
    """What a lecturer writes above a claim: the random names and the unknown functions."""
    return [one for one in scope.declarations if one.random or one.kind.form in ("function", "density")]


def _stated(part: Part, lemmas: Sequence[Lemma]) -> str:
    scope, needed = part.scope, model_of((lemma.chain for lemma in lemmas), part.scope)
    meanings = {symbol.name: symbol.meaning for symbol in part.symbols}
    model = [(declaration_latex([one.name], one.kind, scope), meanings[one.name]) for one in modelled(needed)]
    assumed = [(latex(one.condition, scope), one.meaning) for one in part.assumptions]
    relevant = [
        row for row, one in zip(assumed, part.assumptions, strict=True) if one.condition in needed.givens
    ]
    told = {name for lemma in lemmas for name in explained(lemma.chain)}
    defined = {one.name: (definition_latex(one, scope), meanings[one.name]) for one in scope.definitions}
    where = [defined[one.name] for one in needed.definitions if one.name not in told]
    declared = [
        (declaration_latex([one.name], one.kind, scope), meanings[one.name]) for one in scope.declarations
    ]
    board = {
        "Model" if model else "Assume": _glossed([*model, *relevant]),
        "Then" if model or relevant else "Claim": "".join(map(_concluded, lemmas)),
        "Where": _glossed(where),
    }
    listed = {"Let": _terms(declared), "Assume": _terms(assumed), "Define": _glossed(defined.values())}
    return (
        f'<div class="statement" data-part="{lemmas[0].chain.part}">{_labelled(board)}'
        '<details class="symbols" data-search-exclude="">'
        f"<summary>All symbols and assumptions</summary>{_labelled(listed)}</details></div>"
    )


def explained(chain: Chain) -> Collection[str]:
    """A chain such as 1/σₙ² = … says what its name is, better than the definition does. Its mean does not."""
    of_a_law = has_op(chain.start, *AVERAGES) or any(line.relation in OF_LAWS for line in chain.lines)
    names = mentioned([chain.start])
    return names if len(names) == 1 and not of_a_law and not isinstance(chain.start, Call) else ()


def _labelled(sections: Mapping[str, str]) -> str:
    return "".join(f'<p class="label">{label}</p>{body}' for label, body in sections.items() if body)


def _glossed(rows: Iterable[tuple[str, str]]) -> str:
    return "".join(
        f'<div class="defined">{line_html(tex)}<p class="aside">{prose(meaning)}</p></div>'
        for tex, meaning in rows
    )


def conclusion(block: Block, page: Page) -> str:
    chain = _named_chain(block.argument, page)
    condition = suppositions(chain)
    aside = condition and f'<p class="aside">{condition}</p>'
    line = line_html(conclusion_latex(chain))
    return f'<div class="formula"{_part_mark(block, chain.part)}>{aside}{line}</div>'


def definition(block: Block, page: Page) -> str:
    found = [_named_definition(name, page) for name in block.argument.split() or [""]]
    lines = "".join(line_html(tex) for tex, _ in found)
    return f'<div class="formula"{_part_mark(block, found[0][1])}>{lines}</div>'


def _part_mark(block: Block, part: int) -> str:
    """Tells the glossary whose names a formula has. Those of another result are not this page's."""
    return "" if "." in block.argument else f' data-part="{part}"'


def inline_formulas(page: Page) -> dict[str, Callable[[str], str]]:
    """What a sentence may call between `{{` and `}}`."""
    return {
        "definition": lambda name: typeset(_named_definition(name, page)[0]),
        "conclusion": lambda name: typeset(conclusion_latex(_named_chain(name, page))),
    }


def _concluded(lemma: Lemma) -> str:
    words = f"{suppositions(lemma.chain)} {prose(sentence(lemma.statement))}"
    return f'<div class="conclusion"><p>{words}</p>{line_html(conclusion_latex(lemma.chain))}</div>'


def _terms(terms: list[tuple[str, str]]) -> str:
    rows = "".join(f"<dt>{typeset(tex)}</dt><dd>{prose(meaning)}</dd>" for tex, meaning in terms)
    return rows and f"<dl>{rows}</dl>"


def _owner(name: str, page: Page) -> tuple[Result, str]:
    id, _, own = name.rpartition(".")
    return results.load(id) if id else result_of(page), own


def _named_chain(name: str, page: Page) -> Chain:
    return lemma_of(*_owner(name, page)).chain


def _named_definition(name: str, page: Page) -> tuple[str, int]:
    """Its LaTeX and its part: the part last shown if that defines it, or else the first that does."""
    result, own = _owner(name, page)
    scopes = [result.part_shown(number).scope for number in range(len(result.parts))]
    for number in (*[page.sentences.part] * ("." not in name), *range(len(scopes))):
        if own in scopes[number].abbreviations:
            return definition_latex(scopes[number].abbreviations[own], scopes[number]), number
    names = ", ".join(name for scope in scopes for name in scope.abbreviations)
    raise PageError(f"{result.id} does not define `{own}`; it defines {names or 'nothing'}")
