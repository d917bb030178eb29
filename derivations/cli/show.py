"""`derivations show`: one derivation, step by step."""

import argparse

from derivations import results
from derivations.cli.output import print_json
from derivations.errors import BrokenResult
from derivations.results.display import as_json, as_latex, as_text


def configure_show(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a result, as `derivations list` names it")
    parser.add_argument("--format", choices=("text", "latex", "json"), default="text")
    parser.add_argument("--json", action="store_true", help="the same as --format json")


def run_show(arguments: argparse.Namespace) -> int:
    result = results.load(arguments.id)
    if arguments.json or arguments.format == "json":
        from derivations.results.verify import verify

        # The verdicts, facts and lemmas are the kernel's, so it has to run.
        [report] = verify([result.id])
        if report.error:
            raise BrokenResult(report.error)
        print_json(as_json(result, report))
    else:
        print(as_latex(result) if arguments.format == "latex" else as_text(result))
    return 0
