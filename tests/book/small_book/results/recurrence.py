"""Gamma grows like the factorial."""

from derivations.results.writing import Derivation, result


@result("recurrence", title="Gamma's recurrence", order=10)
def derive(d: Derivation) -> None:
    d.write(r"""
    let x: positive  # the argument

    lemma step  # One step up multiplies by the argument.
    Gamma(x + 1)
      = x * Gamma(x)  # The cited recurrence.
    """)
