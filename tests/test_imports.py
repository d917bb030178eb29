"""Imports run one way, and what should start at once does not load SymPy."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "derivations"
LAYERS = ["notation", "kernel", "search", "refute", "check", "derive", "results", "fit", "book", "cli"]


def nodes(layer):
    for path in sorted((PACKAGE / layer).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            yield path, node


def imports(layer):
    for path, node in nodes(layer):
        if isinstance(node, ast.Import):
            yield from ((path, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            parents = path.relative_to(PACKAGE.parent).parts[: -node.level] if node.level else ()
            module = ".".join([*parents, *filter(None, [node.module])])
            yield from ((path, f"{module}.{alias.name}") for alias in node.names)


def test_every_folder_of_the_package_is_a_layer():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_only_those_below_it(layer):
    allowed = {"notation", layer} if layer in ("kernel", "refute") else LAYERS[: LAYERS.index(layer) + 1]
    targets = [(path, name.split(".")[1]) for path, name in imports(layer) if name.startswith("derivations.")]
    assert targets
    assert [(path.name, name) for path, name in targets if name in LAYERS and name not in allowed] == []


@pytest.mark.parametrize("layer", LAYERS)
def test_nothing_imports_a_parser_that_runs_text_as_code(layer):
    assert [name for _, name in imports(layer) if name.endswith(("sympify", "parse_expr"))] == []
    called = [getattr(node.func, "attr", None) for _, node in nodes(layer) if isinstance(node, ast.Call)]
    assert not {"sympify", "parse_expr"}.intersection(called)


@pytest.mark.parametrize("words", [["--help"], ["list"], ["list", "--json"], ["check", "--help"]])
def test_quick_commands_do_not_import_sympy(words):
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "derivations", *words], capture_output=True, text=True
    )
    assert run.returncode == 0
    assert "derivations.cli" in run.stderr
    assert "sympy" not in run.stderr
