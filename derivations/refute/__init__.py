"""Looks for values at which a claim fails. It shares only the tree with the kernel, and proves nothing."""

from derivations.refute.claims import refute
from derivations.refute.finding import Counterexample, Finding
from derivations.refute.search import GLANCE
from derivations.refute.unknowns import density_conditions
from derivations.refute.values import evaluate, samples
from derivations.refute.work import Undefined, Unknown

__all__ = [
    "GLANCE",
    "Counterexample",
    "Finding",
    "Undefined",
    "Unknown",
    "density_conditions",
    "evaluate",
    "refute",
    "samples",
]
