"""What a cell's text means: a number, an outcome, a label or nothing."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from derivations.fit.errors import quoted
from derivations.fit.extended import Floats

# Success first. A lone T is tails: it is true only beside an F.
OUTCOMES = (
    ("1", "0"),
    ("h", "t"),
    ("heads", "tails"),
    ("head", "tail"),
    ("yes", "no"),
    ("y", "n"),
    ("true", "false"),
    ("t", "f"),
    ("success", "failure"),
)
# Case is ignored in these alone: among categories it may carry meaning, as in the genotypes Aa and aa.
_WORDS = frozenset(word for pair in OUTCOMES for word in pair if len(word) > 1)
_NO_LABEL = frozenset({"", "na", "n/a", "nan", "null", "#n/a", "<na>"})
_NO_NUMBER = _NO_LABEL | {"none"}

_NUMBER = r"[+-]?(?:(?:\d+|[1-9]\d{0,2}(?:%(group)s\d{3})+|[1-9]\d?(?:%(group)s\d\d)+%(group)s\d{3})"
_NUMBER += r"(?:%(mark)s\d*)?|%(mark)s\d+)(?:[eE][+-]?\d+)?"
_SPELLINGS = {
    ".": re.compile(_NUMBER % {"mark": r"\.", "group": "[, '’]"}, re.ASCII),
    ",": re.compile(_NUMBER % {"mark": ",", "group": "[. '’]"}, re.ASCII),
}
_PLAIN = {
    ".": str.maketrans("", "", ", '’"),
    ",": str.maketrans(",", ".", ". '’"),
}
_MARK_NAMES = {".": "point", ",": "comma"}


class Stored(str):
    """The text of a number that was stored as a number, to which no decimal mark applies."""


class BadCell(Exception):
    """A cell, by its position in the batch, and what is wrong with it."""

    def __init__(self, position: int, cause: str) -> None:
        self.position, self.cause = position, cause


def folded(name: str) -> str:
    """A name without the differences that people do not see or mean."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def label(cell: str) -> str:
    """A cell as a label, empty when missing. 1.0 is 1, since one gap makes pandas write a column so."""
    text = " ".join(unicodedata.normalize("NFC", cell).split())
    if text.casefold() in _NO_LABEL:
        return ""
    if text.casefold() in _WORDS:
        return text.casefold()
    whole = re.fullmatch(r"(-?\d+)[.,]0{1,2}", text)
    return whole[1] if whole else text


def reading(cell: str, mark: str) -> float | None:
    """The number that a cell spells with this decimal mark, if it spells one."""
    if isinstance(cell, Stored):
        return float(cell)
    text = cell.strip()
    if not text.isascii():
        text = "".join(c if c in "²³¹" else unicodedata.normalize("NFKC", c) for c in text).replace("−", "-")
    return float(text.translate(_PLAIN[mark])) if _SPELLINGS[mark].fullmatch(text) else None


def is_number(cell: str) -> bool:
    return any(reading(cell, mark) is not None for mark in _SPELLINGS)


def evident_mark(cells: Iterable[str]) -> str:
    """The decimal mark of the first cell that can be read one way only, or nothing."""
    for cell in cells:
        if "." in cell or "," in cell:
            marks = [mark for mark in _SPELLINGS if reading(cell, mark) is not None]
            if len(marks) == 1:
                return marks[0]
    return ""


@dataclass
class NumberColumn:
    """Reads one column's batches, keeping to the decimal mark that its first numbers show.

    Where they show none, as 1,234 does not, `elsewhere` is the mark of the other columns, and `usual` holds
    the signs that in this kind of file can be taken to belong to a number with a decimal point.
    """

    mark: str
    elsewhere: str
    usual: str
    assumed: str = ""

    def read(self, cells: Sequence[str]) -> Floats:
        """The numbers, with NaN for a missing one."""
        joined = "".join(cells)
        if not self.mark and ("." in joined or "," in joined):
            self.mark = evident_mark(cells) or self.elsewhere or self._usual_mark(cells)
        if "_" not in joined and not (self.mark == "," and "." in joined):
            plain = [cell.replace(",", ".") for cell in cells] if self.mark == "," else cells
            try:
                values = np.fromiter(map(float, plain), np.float64, len(cells))
                if not np.isinf(values).any():
                    return values
            except ValueError:
                pass
        return np.array([self._one(position, cell) for position, cell in enumerate(cells)])

    def _usual_mark(self, cells: Sequence[str]) -> str:
        doubtful = [(i, cell) for i, cell in enumerate(cells) if reading(cell, ".") != reading(cell, ",")]
        for position, cell in doubtful:
            if ("," if "," in cell else ".") not in self.usual:
                raise BadCell(
                    position,
                    f"{quoted(cell.strip())} is ambiguous: it is {reading(cell, '.'):g} with a decimal point "
                    f"and {reading(cell, ','):g} with a decimal comma; "
                    "pass --decimal point or --decimal comma",
                )
            if "," in cell:
                self.assumed = self.assumed or cell.strip()
        return "." if doubtful else ""

    def _one(self, position: int, cell: str) -> float:
        value = reading(cell, self.mark or ".")
        if value is not None and math.isfinite(value):
            return value
        text = cell.strip()
        if text.casefold() in _NO_NUMBER:
            return math.nan
        if value is not None or text.casefold().lstrip("+-−") in ("inf", "infinity", "∞"):
            cause = "is not a finite number; correct it, or empty the cell to leave the row out"
        elif is_number(text):
            cause = (
                f"does not fit the decimal {_MARK_NAMES[self.mark]} of this column; use one mark throughout"
            )
        else:
            cause = "is not a number; correct it, or empty the cell to leave the row out"
        raise BadCell(position, f"{quoted(text)} {cause}")
