"""A square is never negative."""

from derivations.results.writing import Derivation, result


@result("square", title="A square", order=1)
def derive(d: Derivation) -> None:
    d.write(r"""
    let u: real  # a number
    let v: real  # another

    lemma bound  # The sum of two squares is at least twice the product.
    u^2 + v^2
      = (u - v)^2 + 2 * u * v  # Complete the square.
      >= 2 * u * v             # A square is never negative.
    """)

    d.formula("bound", of="bound", meaning="the lower bound")
