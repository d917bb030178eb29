"""A chain of lines as HTML, each printed from the tree that was checked."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from html import escape

from derivations.book.layout import line_html
from derivations.check.report import LineReport
from derivations.notation.document import Chain, Line, Scope
from derivations.notation.latex import constant_remarks, latex, relation_latex
from derivations.notation.latex.sentences import styled, taken_for_granted
from derivations.notation.mathml import typeset


def steps_html(
    chain: Chain, anchor: str, reason: Callable[[Line], str], claim: str = "", foot: str = ""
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
    return f'<div class="steps"{named}>{opening and f"<p>{opening}</p>"}{"".join(rows)}{foot}</div>'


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
    return f"Suppose {listed(conditions)}." if conditions else ""


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), items[-1])))
