"""`derivations derive`: works out each `= ?` of a user's file."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from derivations import results
from derivations.check import pool
from derivations.check.files import MARKDOWN, STANDARD_INPUT, file_name, file_text
from derivations.check.library import Library
from derivations.check.report import Report
from derivations.cli.check import add_seconds, seconds_of
from derivations.cli.output import exit_status, print_json
from derivations.derive.answer import Derived
from derivations.derive.text import derive_text


def configure_derive(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        nargs="?",
        default=STANDARD_INPUT,
        metavar="FILE",
        help="a .deriv file in which a chain ends in `= ?`, or - for standard input",
    )
    parser.add_argument("--format", choices=("text", "latex", "json"), default="text")
    parser.add_argument("--json", action="store_true", help="the same as --format json")
    add_seconds(parser, "one line, and for the search for one answer")


def run_derive(arguments: argparse.Namespace) -> int:
    form = "json" if arguments.json else arguments.format
    derived = _derived(arguments.file, seconds_of(arguments))
    if form == "json":
        print_json(derived.json())
    elif form == "latex":
        from derivations.check.typeset import latex_blocks

        print(*(f"{block}\n\n" for block in latex_blocks(derived.checked, worked=True)), sep="", end="")
    else:
        print(derived.text, end="", flush=True)
    if form != "json":
        print(derived.summary(), file=sys.stderr)
    return exit_status([derived.report], derived.verdict)


def _derived(path: str, seconds: float) -> Derived:
    name = file_name(path)
    if Path(path).suffix.lower() in MARKDOWN:
        way_out = "put the block in a .deriv file, or let the MkDocs plugin work it out in the page"
        return Derived(Report(name, error=f"derive does not read Markdown; {way_out}"))
    written = file_text(path)
    if isinstance(written, Report):
        return Derived(written)
    pool.warm_up()  # a second worker starts while the first searches
    return derive_text(written, name, library=Library(results.chains), seconds=seconds)
