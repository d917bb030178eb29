"""What can go wrong, other than a wrong line."""


class BadInput(ValueError):
    """Input that cannot be used. The message names the place, the cause and the way out."""


class BrokenResult(BadInput):
    """A result whose source does not make a derivation."""


class InternalError(Exception):
    """A fault of ours, or of the machine, and none of the input's."""


def summary(error: BaseException) -> str:
    """An unforeseen exception in one line, to stand in place of a traceback."""
    if isinstance(error, MemoryError):
        return "there is not enough memory"
    return f"{type(error).__name__}: {' '.join(str(error).split())[:200]}"
