"""Claims about unknown distributions, densities, functions and stacks, tried on small instances of them."""

from derivations.refute.unknowns.formulas import density_conditions, search_instances
from derivations.refute.unknowns.trials import is_about_unknowns

__all__ = ["density_conditions", "is_about_unknowns", "search_instances"]
