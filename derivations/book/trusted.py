"""The size of the code that a verdict of "proved" depends on."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]


@cache
def kernel_lines() -> int:
    return _length((_PACKAGE / "kernel").rglob("*.py"))


@cache
def notation_lines() -> int:
    return _length(notation_files())


def notation_files() -> list[Path]:
    """The parser, the shape checker and all else in notation/ that the kernel or the checker imports."""
    users = [*(_PACKAGE / "kernel").rglob("*.py"), *(_PACKAGE / "check").rglob("*.py")]
    found: list[Path] = []
    while users:
        for file in _notation_imported_by(users.pop()):
            if file not in found:
                found.append(file)
                users.append(file)
    return found


def _notation_imported_by(file: Path) -> Iterator[Path]:
    for node in ast.walk(ast.parse(file.read_bytes())):
        if (
            isinstance(node, ast.ImportFrom)
            and node.module
            and node.module.startswith("derivations.notation")
        ):
            module = _PACKAGE.parent.joinpath(*node.module.split("."))
            candidates = [module.with_suffix(".py"), module / "__init__.py"]
            candidates += [module / f"{alias.name}.py" for alias in node.names]
            yield from filter(Path.is_file, candidates)


def _length(files: Iterable[Path]) -> int:
    return sum(len(file.read_bytes().splitlines()) for file in files)
