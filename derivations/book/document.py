"""A .deriv text as HTML. Its comments are its author's text, and are never read as markup."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from html import escape

from derivations.book.chain import granted_html, steps_html
from derivations.book.layout import line_html
from derivations.check.report import LineReport
from derivations.notation.document import Chain, Scope
from derivations.notation.latex import declarations_latex, definition_latex, latex
from derivations.notation.mathml import typeset


def document_html(
    chains: Sequence[Chain],
    remarks: Mapping[int, str],
    anchor: str,
    verdicts: Sequence[LineReport] = (),
    meanings: Mapping[tuple[int, str], str] | None = None,
    foot: str = "",
) -> str:
    """The chains with their declarations. `remarks` are by line, counted as the chains count them.

    With the `verdicts` on its steps it is finished, and they count from 1. Without, each keeps its line.
    """
    parts, above, done, numbered = [], Scope(), 0, 0
    for k, chain in enumerate(chains, 1):
        parts += [_paragraph(remarks, done + 1, chain.number)]
        if k > 1 and chain.part != chains[k - 2].part:
            above = Scope()
            parts.insert(-1, "<hr>")
        opening, above = declared(chain, above, meanings)
        lines, done = [], chain.number
        own = verdicts[numbered : numbered + len(chain.lines)]
        for line in chain.lines:
            notes = verdicts[numbered].notes if verdicts else ()
            numbered += 1
            why = _joined(remarks, done + 1, line.number) + "".join(map(note_html, notes))
            lines.append(replace(line, number=numbered if verdicts else line.number, why=why))
            done = line.number
        shown = replace(chain, lines=tuple(lines))
        steps = steps_html(shown, f"{anchor}-{k}", lambda line: line.why, foot=foot * (k == len(chains)))
        parts += [opening, steps]
        parts.append(granted_html(own, chain.scope))
    parts.append(_paragraph(remarks, done + 1, max(remarks, default=0)))
    return f'<div class="derivation">{"".join(parts)}</div>'


def declared(
    chain: Chain, above: Scope, meanings: Mapping[tuple[int, str], str] | None = None
) -> tuple[str, Scope]:
    """What is declared for this chain and was not in the scope `above`, and the scope above the next."""
    scope = replace(chain.scope, givens=tuple(c for c in chain.scope.givens if c not in chain.suppositions))
    fresh = [one for one in scope.declarations if one not in above.declarations]
    names = _sentence("Let", declarations_latex([one for one in fresh if not one.law], scope))
    givens = _sentence("Assume", [latex(one, scope) for one in scope.givens if one not in above.givens])
    model = "".join(map(line_html, declarations_latex([one for one in fresh if one.law], scope)))
    if model:
        opening = f"<p>{names} The model {'goes on' if above.randoms else 'is'}</p>{model}"
        opening += givens and f"<p>{givens}</p>"
    else:
        opening = f"<p>{f'{names} {givens}'.strip()}</p>" if names or givens else ""
    is_introduced = False  # whether a bare "Define" stands above, and covers the next definition too
    for one in scope.definitions:
        if one not in above.definitions:
            if meaning := (meanings or {}).get((chain.part, one.name)):
                opening += f"<p>Define {escape(meaning)}:</p>"
            elif not is_introduced:
                opening += "<p>Define</p>"
            opening, is_introduced = opening + line_html(definition_latex(one, scope)), not meaning
    return opening, scope


def _sentence(verb: str, formulas: Sequence[str]) -> str:
    if not formulas:
        return ""
    marks = [*"," * (len(formulas) - 1), "" if formulas[-1].endswith(".}") else "."]
    whole = (
        f'<span class="unbroken">{typeset(tex)}{mark}</span>'
        for tex, mark in zip(formulas, marks, strict=True)
    )
    return f"{verb} {' '.join(whole)}"


def note_html(text: str) -> str:
    """How the checker read a line, where its author might have meant something else."""
    return f'<div class="reading"><strong>Note:</strong> {message_html(text)}</div>'


def message_html(text: str) -> str:
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text)).replace("\n", "<br>")


def _joined(remarks: Mapping[int, str], first: int, last: int) -> str:
    return escape(" ".join(text for number, text in remarks.items() if first <= number <= last))


def _paragraph(remarks: Mapping[int, str], first: int, last: int) -> str:
    text = _joined(remarks, first, last)
    return text and f"<p>{text}</p>"
