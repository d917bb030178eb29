"""What tells one exercise from another. It is read from a result's file, so nothing is run or derived."""

from __future__ import annotations

import ast
from pathlib import Path

from derivations.cache import digest

_HELP = ("hint", "explanation")


def fingerprints(file: Path) -> tuple[str, ...]:
    """A short digest of each exercise's text, but for its spacing, its hint and its explanation."""
    found = []
    for node in ast.walk(ast.parse(file.read_bytes())):
        match node:
            case ast.Call(ast.Attribute(attr="exercise" | "slip"), arguments, keywords):
                parts = [*arguments, *(one.value for one in keywords if one.arg not in _HELP)]
                found.append((node.lineno, digest(*map(_words, parts))[:8]))
    return tuple(mark for _, mark in sorted(found))


def _words(part: ast.expr) -> list[str]:
    texts = (str(one.value) for one in ast.walk(part) if isinstance(one, ast.Constant))
    return " ".join(texts).split()
