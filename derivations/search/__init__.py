"""The search for a proof. It may be as clever as it likes, for the kernel checks every move."""

from derivations.search.attempts import prove

__all__ = ["prove"]
