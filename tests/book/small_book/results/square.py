"""The square of a sum."""

from derivations.results.builder import Derivation, result


@result("square", title="The square of a sum", order=20, aliases=("binomial square",))
def derive(d: Derivation) -> None:
    d.let("a", "real", "the first term")
    d.let("b", "real", "the second term")
    d.define("cross", "2 * a * b", "the mixed term")
    c = d.chain("expand", "The square has three terms.", "(a + b)^2")
    c.equals("a^2 + a * b + b * a + b^2", why="Multiply out.", routine=True)
    c.equals("a^2 + cross + b^2", why="Collect the mixed terms.")
    c.formula("cross")
