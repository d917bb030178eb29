"""A result, or one of its exercises, as a derivation file."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from derivations.check.relevance import mentioned, narrowed
from derivations.notation.chance import AVERAGES
from derivations.notation.document import Chain, Citation
from derivations.notation.plain import without_latex
from derivations.notation.text import document_text
from derivations.notation.tree import operations
from derivations.results.result import Exercise, Result

_ASKED_FOR = ("p", *AVERAGES, "Integral", "Limit", "diff", "argmax", "argmin")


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
    """The question, its names, and the steps to mend or the quantity that it asks for."""

    def in_full(citation: Citation) -> Citation:
        return citation if "." in citation.name else replace(citation, name=f"{id}.{citation.name}")

    lines = tuple(replace(line, by=tuple(map(in_full, line.by))) for line in exercise.chain.lines)
    chain = replace(exercise.chain, name="", part=0, lines=lines)
    sides = [chain.start, *(line.expression for line in lines), *chain.suppositions]
    sides += [value for line in lines for one in line.by for _, value in one.values]
    names = {*mentioned(sides), *exercise.names, *(line.variable for line in lines)}
    chain = replace(chain, scope=narrowed(chain.scope, names))
    if exercise.slip:
        return _file([exercise.question, "Mend the line that is refuted."], [chain])
    notes = [exercise.question]
    if cited := dict.fromkeys(f"`by {one.name}`" for line in lines for one in line.by):
        notes.append(f"A step that rests on the book may end in {' or '.join(cited)}.")
    text = _file(notes, [replace(chain, lines=())])
    # Any other start is already a move of the solution, and so is left to the reader.
    if any(operations([chain.start], *_ASKED_FOR)) and all(line.relation == "=" for line in lines):
        return f"{text}  = "
    above = text.rstrip().rpartition("\n")[0].rstrip()
    return f"{above}\n# Write an expression, and under it each step, starting with =, <= or >=.\n"


def _file(notes: Iterable[str], chains: Iterable[Chain]) -> str:
    def readable(chain: Chain) -> Chain:
        return replace(chain, lines=tuple(replace(one, why=without_latex(one.why)) for one in chain.lines))

    heading = "\n".join(f"# {' '.join(without_latex(note).split())}".rstrip() for note in notes)
    return f"{heading}\n\n{document_text(map(readable, chains))}"
