"""The command line. A command's module is imported only when that command runs."""

from __future__ import annotations

import argparse
import difflib
import importlib
import io
import json
import os
import sys
from collections.abc import Sequence

from derivations.errors import BadInput, InternalError

# Each command's module, which has configure_NAME and run_NAME, and its help.
COMMANDS = {
    "list": ("contents", "list the results"),
    "show": ("show", "show one derivation, step by step"),
    "verify": ("verify", "prove the book afresh"),
    "check": ("check", "check your own derivations"),
    "eval": ("evaluate", "evaluate a result at given numbers"),
    "fit": ("fit", "work a model through on your own data"),
    "serve": ("book", "serve the book"),
    "build": ("book", "build the book as static files"),
    "pdf": ("book", "write the book as one PDF"),
}
BAD_INPUT, INTERNAL_ERROR, INTERRUPTED = 2, 70, 130
EXIT_STATUS = {"proved": 0, "refuted": 1, "error": BAD_INPUT, "undecided": 3}


def print_json(document: object) -> None:
    print(json.dumps(document, indent=2, allow_nan=False))


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return _run(words)
    except BrokenPipeError:
        # The reader has gone, as after `| head`; keep Python from complaining as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (BadInput, OSError) as error:
        return _fail(str(error), words, BAD_INPUT)
    except InternalError as error:
        return _fail(f"internal error: {error}", words, INTERNAL_ERROR)
    except KeyboardInterrupt:
        return INTERRUPTED


def _run(words: list[str]) -> int:
    if not words or words[0] not in COMMANDS:
        return _without_a_command(words)
    name = words[0]
    module_name, summary = COMMANDS[name]
    module = importlib.import_module(f"{__name__}.{module_name}")
    parser = argparse.ArgumentParser(
        prog=f"derivations {name}", description=f"{summary[0].upper()}{summary[1:]}."
    )
    getattr(module, f"configure_{name}")(parser)
    status: int = getattr(module, f"run_{name}")(parser.parse_intermixed_args(words[1:]))
    sys.stdout.flush()
    return status


def _without_a_command(words: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="derivations", description="A textbook of Bayesian estimation in which every line is proved."
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, (_, summary) in COMMANDS.items():
        commands.add_parser(name, help=summary)
    if words and (near := difflib.get_close_matches(words[0], COMMANDS, n=1)) and words[0][0] != "-":
        raise BadInput(f"there is no command {words[0]}; did you mean {near[0]}?")
    if parser.parse_args(words).version:
        from importlib.metadata import version

        print(version("derivations"))
        return 0
    parser.print_help(sys.stderr)
    return BAD_INPUT


def _fail(message: str, words: list[str], status: int) -> int:
    print(f"derivations: {message}", file=sys.stderr)
    if "--json" in words:
        print_json({"error": message})
    return status
