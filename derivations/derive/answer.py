"""What `derivations.derive` hands to a user."""

from __future__ import annotations

import textwrap
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from derivations.check.report import ERROR, PROVED, UNDECIDED, Printer, Report, counted, worst
from derivations.check.text import Checked
from derivations.errors import BadInput
from derivations.notation.document import Declaration, Kind, Scope
from derivations.notation.text import text
from derivations.notation.tree import ONE, Apply, Expr, Name, children, with_children

if TYPE_CHECKING:
    import sympy

    from derivations.derive.evaluation.inputs import Array


def cancelled(tree: Expr) -> Expr:
    """With n (S / n) as S, and (1 / a) b as b / a: what writing out a mean and a variance leaves."""
    tree = with_children(tree, tuple(map(cancelled, children(tree))))
    match tree:
        case Apply("*", (count, Apply("/", (whole, divisor)))) if count == divisor:
            return whole
        case Apply("*", (Apply("*", (factor, count)), Apply("/", (whole, divisor)))) if count == divisor:
            return Apply("*", (factor, whole))
        case Apply("*", (Apply("/", (one, divisor)), factor)) if one == ONE:
            return Apply("/", (factor, divisor))
    return tree


@dataclass(frozen=True, repr=False)
class Answer:
    """To the `?` on `line`. Without a closed form, `reason` says what stood in the way."""

    line: int
    tree: Expr | None = None
    scope: Scope = field(default_factory=Scope)
    needs: tuple[Expr, ...] = ()
    reason: str = ""

    @property
    def text(self) -> str | None:
        """The closed form in the notation, and in the text's own names."""
        return text(self.tree) if self.tree else None

    @property
    def conditions(self) -> list[str]:
        """What the answer needs, besides what the text assumes."""
        return [text(one) for one in self.needs]

    @property
    def expression(self) -> sympy.Basic | None:
        """The closed form in SymPy, with a density as its formula."""
        from derivations.notation.symbolic import to_sympy

        return to_sympy(*self._explicit(self.scope)) if self.tree else None

    def evaluate(self, /, **inputs: object) -> Array:
        """The value in floating point. Arrays broadcast; λ is `lambda_`."""
        from derivations.derive.evaluation.point import value_at

        tree, scope = self._explicit(self.scope)
        match self.tree:  # a density is 0 outside its support, so that a plot's grid may reach the ends
            case Apply("pdf", (Name(name), _)) if not (kind := scope.kinds[name]).sizes:
                anywhere = Declaration(name, Kind(entries="integer" if kind.is_whole else "real"))
                declared = tuple(anywhere if one.name == name else one for one in scope.declarations)
                tree, _ = self._explicit(Scope(declared, (), self.scope.definitions))
                scope = Scope(declared, tuple(one for one in scope.givens if name not in one.free))
        return value_at(tree, scope, inputs)

    def json(self) -> dict[str, object]:
        return {
            "line": self.line,
            "expression": self.text,
            "conditions": self.conditions,
            "reason": self.reason,
        }

    def __repr__(self) -> str:
        return f"Answer(line={self.line}, text={self.text!r})"

    def _explicit(self, scope: Scope) -> tuple[Expr, Scope]:
        from derivations.derive.explicit import explicit, of_values

        if not self.tree:
            raise BadInput(f"line {self.line} has no closed form: {self.reason}")
        tree = explicit(self.tree, scope)
        values = of_values(scope, tree.free)
        return tree, Scope(values.declarations, tuple(map(values.unfold, values.givens)))


@dataclass(frozen=True, repr=False)
class Derived:
    """`text` is the input with its questions worked out, and `checked` has its chains, which are all proved.

    `report` has the verdicts on the user's own steps, by their lines in the input, and any internal
    error on a step that was found, by the line of its `?`.
    For a page, `meanings` says what each new name stands for, by its part and name. `remarks` has the other
    comments, by the lines of `checked`: the user's as written, and a condition's as a sentence that names it.
    """

    report: Report
    text: str = ""
    answers: tuple[Answer, ...] = ()
    checked: Checked = field(default_factory=lambda: Checked(Report("")))
    meanings: Mapping[tuple[int, str], str] = field(default_factory=dict)
    remarks: Mapping[int, str] = field(default_factory=dict)

    @property
    def verdict(self) -> str:
        return worst([self.report.verdict, *(PROVED if one.tree else UNDECIDED for one in self.answers)])

    def json(self) -> dict[str, object]:
        answers = [one.json() for one in self.answers]
        faults = [line.json() for line in self.report.lines if line.verdict != PROVED]
        error = {"error": self.report.json()["error"]} if self.verdict == ERROR else {}
        return {"verdict": self.verdict, "text": self.text, "answers": answers, "faults": faults, **error}

    def summary(self) -> str:
        """What went wrong, what each answer needs, and the tally."""
        name = self.report.name
        if self.report.error:
            return str(self.report)
        parts = [str(self.report).rpartition("\n")[0]] if self.report.verdict != PROVED else []
        for one in self.answers:
            if not one.tree:
                parts += [f"{name}:{one.line}: no closed form was found", textwrap.indent(one.reason, "  ")]
            elif one.needs:
                parts.append(f"{name}:{one.line}: the answer needs {' and '.join(one.conditions)}")
        found = sum(bool(one.tree) for one in self.answers)
        asked, lines = counted(len(self.answers), "question"), counted(len(self.checked.report.lines), "line")
        return "\n".join([*parts, f"{name}: {found} of {asked} answered, {lines} proved"])

    def __repr__(self) -> str:
        return f"Derived(verdict={self.verdict!r}, answers={self.answers!r})"

    def __str__(self) -> str:
        return self.text or self.summary()

    def _repr_pretty_(self, printer: Printer, cycle: bool) -> None:
        printer.text(str(self))
