"""`derivations check`: finds the wrong line in a user's files."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from derivations import results
from derivations.check.checker import LINE_SECONDS
from derivations.check.library import Library, explained
from derivations.check.report import PROVED, Report, worst
from derivations.check.text import Checked, check_markdown, check_text, deriv_blocks
from derivations.cli import EXIT_STATUS, print_json
from derivations.errors import BadInput
from derivations.notation.encoding import decode
from derivations.notation.errors import NotationError
from derivations.notation.limits import MAX_BYTES

MARKDOWN = (".md", ".markdown")
STANDARD_INPUT = "-"
MAX_SECONDS = 3600


def configure_check(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="*",
        metavar="FILE",
        help="a .deriv file, a Markdown file with deriv blocks, a folder of them, or - for standard input",
    )
    parser.add_argument(
        "--format",
        choices=("text", "latex", "json"),
        default="text",
        help="latex prints the chains that are proved",
    )
    parser.add_argument("--json", action="store_true", help="the same as --format json")
    parser.add_argument(
        "--seconds",
        type=float,
        default=LINE_SECONDS,
        help="processor time for one line (default %(default)g)",
    )
    parser.add_argument(
        "--skip-prose",
        action="store_true",
        help="pass over a Markdown file that has no deriv block, as in a folder",
    )


def run_check(arguments: argparse.Namespace) -> int:
    form = "json" if arguments.json else arguments.format
    if not 0 < arguments.seconds <= MAX_SECONDS:
        raise BadInput(f"--seconds must be above 0 and at most {MAX_SECONDS}")
    options = {
        "library": Library(results.chains),
        "seconds": arguments.seconds,
        "progress": sys.stderr.isatty(),
    }
    reports = []
    for name in arguments.files or [STANDARD_INPUT]:
        for checked in _checks(name, options, arguments.skip_prose):
            reports.append(checked.report)
            if form == "latex":
                _print_latex(checked)
            if form != "json":
                print(checked.report, file=sys.stderr if form == "latex" else sys.stdout, flush=True)
    if form == "json":
        print_json([{"file": report.name, **report.json()} for report in reports])
    return EXIT_STATUS[worst(report.verdict for report in reports)]


def _checks(name: str, options: dict[str, Any], skip_prose: bool) -> Iterator[Checked]:
    if name == STANDARD_INPUT or not os.path.isdir(name):
        yield from _file(name, options, skip_prose)
        return
    empty = True
    for folder, folders, files in os.walk(name):
        folders[:] = sorted(one for one in folders if not one.startswith(".") and one != "node_modules")
        for file in sorted(files):
            if not file.startswith(".") and Path(file).suffix.lower() in (".deriv", *MARKDOWN):
                for checked in _file(os.path.join(folder, file), options, skip_prose=True):
                    empty = False
                    yield checked
    if empty:
        yield Checked(
            Report(name, error="this folder has no .deriv file, and no Markdown file with a deriv block")
        )


def _file(path: str, options: dict[str, Any], skip_prose: bool) -> Iterator[Checked]:
    name = "<stdin>" if path == STANDARD_INPUT else path
    try:
        text = decode(_read(path))
    except OSError as error:
        yield Checked(Report(name, error=f"the file cannot be read: {error.strerror or error}"))
        return
    except NotationError as error:
        yield Checked(Report(name, error=explained(error), place=(error.line, error.column)))
        return
    markdown = Path(path).suffix.lower() in MARKDOWN or (path == STANDARD_INPUT and any(deriv_blocks(text)))
    if not markdown:
        yield check_text(text, name, **options)
    elif blocks := check_markdown(text, name, **options):
        yield _joined(blocks)
    elif not skip_prose:
        yield Checked(
            Report(name, error="the file has no claim in it; put each derivation in a ```deriv block")
        )


def _read(path: str) -> bytes:
    if path != STANDARD_INPUT:
        with open(path, "rb") as file:
            return file.read(MAX_BYTES + 1)
    if sys.stdin.isatty():
        print("Type a derivation, and end it with Ctrl-D (on Windows, Ctrl-Z).", file=sys.stderr)
    return sys.stdin.buffer.read(MAX_BYTES + 1)


def _joined(blocks: list[Checked]) -> Checked:
    """A file's blocks as one report: every chain that could be read, and the first error."""
    first = next((block.report for block in blocks if block.report.error), blocks[0].report)
    report = replace(first, chains=tuple(chain for block in blocks for chain in block.report.chains))
    return Checked(report, tuple(chain for block in blocks for chain in block.chains))


def _print_latex(checked: Checked) -> None:
    from derivations.notation.latex import chain_latex

    for chain, report in zip(checked.chains, checked.report.chains, strict=True):
        if report.verdict == PROVED:
            print(chain_latex(chain), end="\n\n")
