"""NIST's regression sets and their certified values, for the tests and the benchmark."""

import re
from dataclasses import dataclass
from fractions import Fraction
from math import log10
from pathlib import Path

import numpy as np

SETS = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley", *(f"Wampler{k}" for k in range(1, 6))]


@dataclass(frozen=True)
class Reference:
    csv: str
    x: np.ndarray
    y: np.ndarray
    degree: int
    intercept: bool
    coefficients: list[Fraction]
    errors: list[Fraction]


def reference(folder: Path, name: str) -> Reference:
    lines = (folder / f"{name}.dat").read_text().splitlines()
    certified = [line.split() for line in lines[:60] if re.match(r"\s+B\d+\s", line)]
    rows = [line.split() for line in lines[60:] if line.strip()]
    header = ["y", *(f"x{j}" for j in range(1, len(rows[0])))]
    data, intercept = np.array(rows, dtype=float), certified[0][0] == "B0"
    return Reference(
        "\n".join(map(",".join, [header, *rows])),
        data[:, 1:],
        data[:, 0],
        (len(certified) - intercept) // (len(header) - 1),
        intercept,
        [Fraction(row[1]) for row in certified],
        [Fraction(row[2]) for row in certified],
    )


def correct_digits(values, certified: list[Fraction]) -> float:
    """The log relative error of the worst value, up to the 15 digits that are certified."""
    errors = [abs(Fraction(float(v)) - c) / (abs(c) or 1) for v, c in zip(values, certified, strict=True)]
    return min(15.0, max(0.0, -log10(max(*errors, 1e-15))))
