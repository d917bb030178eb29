"""Gamma grows like the factorial."""

from derivations.results.builder import Derivation, result


@result("recurrence", title="Gamma's recurrence", order=10)
def derive(d: Derivation) -> None:
    d.let("x", "positive", "the argument")
    c = d.chain("step", "One step up multiplies by the argument.", "Gamma(x + 1)")
    c.equals("x * Gamma(x)", why="The cited recurrence.")
