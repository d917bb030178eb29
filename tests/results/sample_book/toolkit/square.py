"""A square is never negative."""

from derivations.results.builder import Derivation, result


@result("square", title="A square", order=1)
def derive(d: Derivation) -> None:
    d.let("u", "real", "a number")
    d.let("v", "real", "another")
    c = d.chain("bound", "The sum of two squares is at least twice the product.", "u^2 + v^2")
    c.equals("(u - v)^2 + 2 * u * v", why="Complete the square.")
    c.at_least("2 * u * v", why="A square is never negative.")
    c.formula("bound", meaning="the lower bound")
