"""Claims about unknown distributions, densities, functions and stacks, tried on small instances of them."""

from derivations.refute.unknowns.formulas import search_instances
from derivations.refute.unknowns.trials import is_about_unknowns

__all__ = ["is_about_unknowns", "search_instances"]
