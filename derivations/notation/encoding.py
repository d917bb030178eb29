"""From the bytes of a file, as editors and spreadsheets save them, to text."""

from __future__ import annotations

import codecs
from collections.abc import Iterable, Iterator
from itertools import chain

from derivations.notation.errors import NotationError
from derivations.notation.limits import MAX_BYTES

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_ADVICE = "save it as plain text in UTF-8"

# chardet expects prose. It takes a table that begins "BMI" for a bitmap, and digits in UTF-16 for Chinese
# with the bytes swapped. Which ASCII character stands where says nothing of the encoding, so it sees letters.
_ASCII = bytes([*range(0x20, 0x80), 0x1A, 0x1B])
_AS_LETTERS = bytes.maketrans(_ASCII, b"a" * len(_ASCII))
_SHORTEST_SAMPLE = 16


def decode(data: bytes) -> str:
    """The text of a derivation file."""
    if len(data) > MAX_BYTES:
        raise NotationError(f"the file is past the limit of {MAX_BYTES:,} bytes", suggestion="split it up")
    if data.startswith((b"PK\x03\x04", b"%PDF", b"{\\rtf")):
        raise NotationError("this is a document or an archive, not plain text", suggestion=_ADVICE)
    try:
        return "".join(decoded([data]))
    except UnicodeError:
        raise NotationError(
            "the file is not text in UTF-8, UTF-16 or Windows-1252", suggestion=_ADVICE
        ) from None


def decoded(blocks: Iterable[bytes], errors: str = "strict") -> Iterator[str]:
    """The text of a stream, block by block. Raises UnicodeError for what is not text.

    The first block that is not plain ASCII decides the encoding, however late it comes.
    """
    blocks = iter(blocks)
    for block in blocks:
        if block.isascii() and b"\0" not in block:
            yield block.decode("ascii")
        else:
            yield from codecs.iterdecode(chain([block], blocks), _encoding(block), errors)


def _encoding(block: bytes) -> str:
    import chardet  # slow to import, and most files never need it

    sample = block.translate(_AS_LETTERS) * (1 + _SHORTEST_SAMPLE // len(block))
    encoding = chardet.detect(sample, max_bytes=len(sample), include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise UnicodeError("not text")
    return encoding
