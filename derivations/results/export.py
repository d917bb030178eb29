"""A result as a derivation file."""

from __future__ import annotations

from derivations.notation.text import document_text
from derivations.results.result import Result


def deriv_text(result: Result) -> str:
    """The chains, without the exercises, as text that `derivations check` proves."""
    notes = [result.title, result.description, ""]
    notes += [f"{symbol.name}: {symbol.meaning}" for symbol in result.symbols]
    heading = "\n".join(f"# {' '.join(note.split())}".rstrip() for note in notes)
    chains = [lemma.chain for lemma in result.lemmas]
    return f"{heading}\n\n{document_text(chains)}"
