"""`derivations eval`: a result at given numbers."""

from __future__ import annotations

import argparse
import re
import sys
from fractions import Fraction
from typing import Any

from derivations import results
from derivations.cli.output import print_json
from derivations.errors import BadInput

# Past this many digits a fraction tells a reader less than its decimal does.
MAX_SHOWN_DIGITS = 60


def configure_eval(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a result, as `derivations list` names it")
    parser.add_argument(
        "inputs", nargs="*", metavar="name=value", help="such as n=10, p=1/3, y=[1,2] or X=[[1,2],[3,4]]"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON document")


def run_eval(arguments: argparse.Namespace) -> int:
    from derivations.results.evaluation import evaluate_result

    result = results.load(arguments.id)
    found = evaluate_result(result, _inputs(arguments.inputs), exact=True)
    if arguments.json:
        numbers = {name: _number(value) for name, value in found.values.items()}
        texts = {name: _text(value) for name, value in found.values.items()}
        print_json({"id": result.id, "values": numbers, "text": texts, "left_out": found.left_out})
        return 0
    for name, value in found.values.items():
        exact, decimal = _text(value), _text(value, exact=False)
        print(f"{name} = {exact}" + (f" ≈ {decimal}" if "/" in exact else ""))
    for name, reason in found.left_out.items():
        print(f"({name} is left out: {reason})", file=sys.stderr)
    return 0


def _inputs(words: list[str]) -> dict[str, str]:
    """Names and values, however the shell has split them: `y = [1, 2]` is one input."""
    stray, *parts = re.split(r"([^\s=,\[\]]+)\s*=", " ".join(words))
    if stray.strip():
        raise BadInput(f"{stray.strip()} is not of the form name=value")
    names, values = parts[::2], [value.strip().removesuffix(",") for value in parts[1::2]]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise BadInput(f"{repeated[0]} is given twice")
    return dict(zip(names, values, strict=True))


def _number(value: Any) -> Any:
    """For JSON; null if it is too large for a float, in which case the text has it."""
    if isinstance(value, list):
        return [_number(entry) for entry in value]
    if abs(value) > sys.float_info.max:
        return None
    return int(value) if isinstance(value, Fraction) and value.denominator == 1 else float(value)


def _text(value: Any, exact: bool = True) -> str:
    import mpmath

    if isinstance(value, list):
        return f"[{', '.join(_text(entry, exact) for entry in value)}]"
    if isinstance(value, Fraction):
        short = abs(value.numerator) * value.denominator < 10**MAX_SHOWN_DIGITS
        if short and (exact or value.denominator == 1):
            return str(value)
        value = mpmath.mpf(value.numerator) / value.denominator
    return str(mpmath.nstr(value, 10))
