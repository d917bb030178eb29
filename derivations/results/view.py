"""A result as `derivations.get` hands it to a user."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from derivations.results.result import Result


@dataclass(frozen=True, repr=False)
class ResultView:
    """A result's formulas, as SymPy expressions and at numbers. It prints, and typesets itself in Jupyter."""

    result: Result

    @property
    def id(self) -> str:
        return self.result.id

    @property
    def title(self) -> str:
        return self.result.title

    @property
    def formulas(self) -> dict[str, Any]:
        """Each formula as a SymPy expression in its inputs; of a formula with several cases, the first."""
        from derivations.notation.symbolic import to_sympy

        formulas: dict[str, Any] = {}
        for one in self.result.formulas:
            if one.name not in formulas:
                formulas[one.name] = to_sympy(one.expression, one.scope)
        return formulas

    def evaluate(self, /, **inputs: object) -> dict[str, Any]:
        """Every formula whose inputs are given, in floating point. Arrays broadcast; λ is `lambda_`."""
        from derivations.results.evaluation import evaluate_result

        return evaluate_result(self.result, inputs, exact=False).values

    def exact(self, /, **inputs: object) -> dict[str, Any]:
        """The same at single values: a Fraction where the value is rational, else an mpmath number."""
        from derivations.results.evaluation import evaluate_result

        return evaluate_result(self.result, inputs, exact=True).values

    def __repr__(self) -> str:
        return f"derivations.get({self.id!r})"

    def __str__(self) -> str:
        from derivations.results.display import as_text

        return as_text(self.result)

    def _repr_markdown_(self) -> str:
        from derivations.results.display import as_markdown

        return as_markdown(self.result)
