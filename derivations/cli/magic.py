"""The `%%derivation` cell magic: checks the cell or works it out, and typesets its chains."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable
from dataclasses import dataclass

from derivations import results
from derivations.check.library import Library
from derivations.check.report import Printer, Report
from derivations.check.text import Checked, check_text
from derivations.check.typeset import markdown_blocks
from derivations.derive.answer import Answer, Derived
from derivations.derive.text import derive_text
from derivations.notation.parse import asks


@dataclass(frozen=True)
class CheckedCell:
    checked: Checked

    @property
    def report(self) -> Report:
        return self.checked.report

    def _repr_pretty_(self, printer: Printer, cycle: bool) -> None:
        printer.text(str(self.report))

    def _repr_markdown_(self) -> str:
        return _above(markdown_blocks(self.checked), str(self.report))


@dataclass(frozen=True)
class DerivedCell:
    derived: Derived

    @property
    def report(self) -> Report:
        return self.derived.report

    @property
    def answers(self) -> tuple[Answer, ...]:
        return self.derived.answers

    def _repr_pretty_(self, printer: Printer, cycle: bool) -> None:
        printer.text("\n".join(filter(None, [self.derived.text, self.derived.summary()])))

    def _repr_markdown_(self) -> str:
        return _above(markdown_blocks(self.derived.checked, worked=True), self.derived.summary())


def derivation(line: str, cell: str) -> CheckedCell | DerivedCell:
    """Check the rest of this cell, which is written as a .deriv file is, and work out each `= ?` in it."""
    name, library = line.strip() or "cell", Library(results.chains)
    if asks(cell):
        return DerivedCell(derive_text(cell, name, first_line=2, library=library))
    return CheckedCell(check_text(cell, name, first_line=2, library=library))


def _above(blocks: Iterable[str], message: str) -> str:
    # Indented, so that whatever the message quotes stays text.
    return "\n\n".join([*blocks, textwrap.indent(message, "    ")])
