"""Reports in words: the place, the cause and the way out."""

from __future__ import annotations

import textwrap

from derivations.check.report import PROVED, REFUTED, UNDECIDED, LineReport, Report


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" + ("" if number == 1 else "s")


def describe(report: Report) -> str:
    """Each line that is not proved, and then the tally."""
    parts = [
        _line(f"{report.name}:{line.line}", line, chain.name)
        for chain in report.chains
        for line in chain.lines
        if line.verdict != PROVED
    ]
    for number, exercise in enumerate(report.exercises, 1):
        for line in exercise.faults:
            place = (
                f"{report.name}, exercise {number}, {'mended ' * (line is exercise.mended)}line {line.line}"
            )
            meant_wrong = (
                exercise.mended and line is not exercise.mended and line.line == exercise.mended.line
            )
            parts.append(
                _line(place, line, "") + ("\n  as the wrong line, it must be refuted" if meant_wrong else "")
            )
    if report.error:
        place = "".join(f":{number}" for number in report.place if number)
        return "\n".join([*parts, f"{report.name}{place}: error", textwrap.indent(report.error, "  ")])
    return "\n".join([*parts, f"{report.name}: {_tally(report)}"])


def _line(place: str, line: LineReport, chain: str) -> str:
    heading = f"{place}: {line.verdict}" + (f", in {chain}" if chain else "")
    return f"{heading}\n    {line.relation} {line.expression}\n{textwrap.indent(line.reason, '  ')}".rstrip()


def _tally(report: Report) -> str:
    verdicts = [line.verdict for line in report.lines]
    parts = [f"{verdicts.count(PROVED)} of {counted(len(verdicts), 'line')} proved"]
    parts += [f"{verdicts.count(one)} {one}" for one in (REFUTED, UNDECIDED) if one in verdicts]
    if report.exercises:
        sound = sum(exercise.verdict == PROVED for exercise in report.exercises)
        parts.append(f"{sound} of {counted(len(report.exercises), 'exercise')}")
    return ", ".join(parts)
