"""The worked solution for a terminal."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from unicodedata import combining, east_asian_width

from derivations.fit.answer import Working
from derivations.fit.options import MODELS
from derivations.fit.solution.digits import cells, fact
from derivations.fit.solution.formulas import equation, page_of


def plain(model: str, rows: int, working: Working) -> str:
    page = page_of(working.result)
    sections = {
        "The data": _facts(working.summary),
        "The book's formulas, with your numbers": list(_formulas(working)),
        "The estimates": _aligned(cells(working.comparison)),
        "The prediction": _facts(working.prediction),
        "Notes": [
            line
            for note in working.notes
            for line in textwrap.wrap(
                note, 96, initial_indent="- ", subsequent_indent="  ", break_on_hyphens=False
            )
        ],
        "The derivation": [
            f"{page.title}: {page.url}",
            f"`derivations serve` serves the book; `derivations show {page.id}` prints the steps.",
        ],
    }
    blocks = [
        heading + "".join(f"\n  {line}" for line in lines) for heading, lines in sections.items() if lines
    ]
    return "\n\n".join([f"{MODELS[model].title}, from {rows:,} row{'s' * (rows != 1)}", *blocks])


def _formulas(working: Working) -> Iterator[str]:
    for each in map(equation, working.steps):
        yield f"{each.label} ({each.page.id})"
        sides = [side.text for side in each.sides]
        line = " = ".join(sides)
        yield from (
            [f"    {line}"] if len(line) < 94 else [f"    {sides[0]}", *(f"    = {s}" for s in sides[1:])]
        )


def _facts(facts: Mapping[str, Any]) -> list[str]:
    return _aligned([[words, fact(words, value)] for words, value in facts.items() if value is not None])


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    return [
        "".join(
            cell + " " * (width + 3 - _width(cell)) for cell, width in zip(row, widths, strict=True)
        ).rstrip()
        for row in rows
    ]


def _width(text: str) -> int:
    """The columns that text takes in a terminal, where the bar of x̄ takes none and 中 takes two."""
    return sum(0 if combining(c) else 1 + (east_asian_width(c) in "WF") for c in text)
