"""What is wrong with a table or a flag, in words for the person who made it."""

from collections.abc import Sequence

from derivations.errors import BadInput


class DataError(BadInput):
    """The data or the flags cannot be used. The message names the place, the cause and the way out."""


def printable(text: str) -> str:
    """The text with control characters spelled out, so that none can steer a terminal."""
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def quoted(text: str) -> str:
    """A name or a cell, fit to stand in a message."""
    return f'"{printable(text if len(text) <= 60 else text[:57] + "...")}"'


def listed(items: Sequence[str], total: int | None = None) -> str:
    """`a, b and c`, cut short after twenty. `total` counts items that the caller has not kept."""
    shown = list(items[:20])
    if hidden := (total or len(items)) - len(shown):
        shown.append(f"{hidden:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
