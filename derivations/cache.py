"""The disk cache. It only saves time, so an entry that cannot be read or written is no error."""

from __future__ import annotations

import hashlib
import os
import pickle
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

Value = TypeVar("Value")


def folder() -> Path:
    """The one that DERIVATIONS_CACHE names; or else one in the checkout; or else the user's."""
    from platformdirs import user_cache_dir

    root = Path(__file__).parents[1]
    in_checkout = (root / "mkdocs.yml").is_file() and (root / "pyproject.toml").is_file()
    usual = root / ".cache" / "book" if in_checkout else user_cache_dir("derivations")
    return Path(os.environ.get("DERIVATIONS_CACHE", usual))


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def file_digest(path: Path) -> str:
    """Empty if the file cannot be read."""
    try:
        return hashlib.sha256(path.read_bytes()).hexdigest()
    except OSError:
        return ""


def read(entry: Path, key: str, kind: type[Value]) -> Value | None:
    """The value that was kept under this key, if every byte of it is still there."""
    with suppress(OSError):
        seal, _, pickled = entry.read_bytes().partition(b"\n")
        if seal == _seal(key, pickled) and isinstance(value := pickle.loads(pickled), kind):
            return value
    return None


def keep(entry: Path, key: str, value: object) -> None:
    """The key stands for all that went into the value, the code of its classes included."""
    pickled = pickle.dumps(value)
    with suppress(OSError):
        entry.parent.mkdir(parents=True, exist_ok=True)
        write_whole({entry: _seal(key, pickled) + b"\n" + pickled})


def write_whole(contents: Mapping[Path, bytes]) -> None:
    """Write every file beside its place and only then move them in, so that nobody meets a part of one."""
    with ExitStack() as stack:
        drafts = {}
        for path, content in contents.items():
            try:
                folder = stack.enter_context(TemporaryDirectory(dir=path.resolve().parent, prefix="."))
                drafts[path] = Path(folder, "draft")
                drafts[path].write_bytes(content)
            except OSError as error:
                raise OSError(error.errno, error.strerror, str(path)) from None
        for path, draft in drafts.items():
            os.replace(draft, path.resolve())


def _seal(key: str, pickled: bytes) -> bytes:
    return hashlib.sha256(key.encode() + pickled).hexdigest().encode()
