"""What can go wrong, other than a wrong line."""


class BadInput(ValueError):
    """Input that cannot be used. The message names the place, the cause and the way out."""


class BrokenResult(BadInput):
    """A result whose source does not make a derivation."""


class InternalError(Exception):
    """The kernel proved a line that the refuter refuted: one of the two is at fault."""
