"""The standard densities, which `chapters/densities.deriv` defines once for every page."""

from __future__ import annotations

from functools import lru_cache
from pathlib import Path

from derivations.notation.document import Scope
from derivations.notation.text import definition_text
from derivations.results.blame import blaming
from derivations.results.section import parse_section

FILE = Path(__file__).parent / "chapters" / "densities.deriv"


def densities() -> dict[str, str]:
    """Each density's `define` line, with its meaning beside it."""
    return _densities(FILE.read_bytes())


@lru_cache(maxsize=1)
def _densities(content: bytes) -> dict[str, str]:
    with blaming(FILE, content):
        section = parse_section(content.decode(), Scope())
    meanings = {symbol.name: symbol.meaning for symbol in section.symbols}
    return {
        one.name: f"define {definition_text(one)}  # {meanings[one.name]}"
        for one in section.scope.definitions
    }
