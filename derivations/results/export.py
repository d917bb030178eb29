"""A result, or one of its exercises, as a derivation file."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from derivations.notation.document import Chain, Citation
from derivations.notation.plain import without_latex
from derivations.notation.text import document_text
from derivations.results.result import Exercise, Result


def deriv_text(result: Result) -> str:
    """The chains of the page, without the exercises, as text that `derivations check` proves."""
    notes = [result.title, result.description, ""]
    parts = map(result.part_shown, range(len(result.parts)))
    notes += dict.fromkeys(f"{symbol.name}: {symbol.meaning}" for part in parts for symbol in part.symbols)
    return _file(notes, [lemma.chain for lemma in result.shown])


def lemmas_text(result: Result) -> str:
    """Every chain that may be cited, with no word of comment."""
    chains = (lemma.chain for lemma in result.lemmas)
    return document_text(
        replace(one, lines=tuple(replace(line, why="") for line in one.lines)) for one in chains
    )


def working_text(exercise: Exercise, id: str) -> str:
    """The steps to mend; or else the expression to start from, above a step that is left open."""

    def in_full(citation: Citation) -> Citation:
        return citation if "." in citation.name else replace(citation, name=f"{id}.{citation.name}")

    lines = tuple(replace(line, by=tuple(map(in_full, line.by))) for line in exercise.chain.lines)
    chain = replace(exercise.chain, name="", part=0, lines=lines)
    if exercise.slip:
        return _file([exercise.question, "Mend the line that is refuted."], [chain])
    notes = [exercise.question, "Write your steps at the end, each on a line that starts with its sign."]
    if cited := dict.fromkeys(f"`by {one.name}`" for line in lines for one in line.by):
        notes.append(f"A step that rests on the book may end in {' or '.join(cited)}.")
    return _file(notes, [replace(chain, lines=())]) + "  = "


def _file(notes: Iterable[str], chains: Iterable[Chain]) -> str:
    def readable(chain: Chain) -> Chain:
        return replace(chain, lines=tuple(replace(one, why=without_latex(one.why)) for one in chain.lines))

    heading = "\n".join(f"# {' '.join(without_latex(note).split())}".rstrip() for note in notes)
    return f"{heading}\n\n{document_text(map(readable, chains))}"
