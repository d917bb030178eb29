"""Compiles the modules of each archive in /archives, in place. It runs in the browser's Python, under Node.

That Python may be another version than the build's, and compiling would take most of a reader's wait.
"""

from __future__ import annotations

import marshal
from importlib.util import MAGIC_NUMBER
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZipFile

_NEVER_IMPORTED = {"tests", "benchmarks", "f2py", "include", "_examples"}


def compile_archive(archive: Path) -> None:
    with ZipFile(archive) as source:
        members = {
            PurePosixPath(one.filename): source.read(one) for one in source.filelist if not one.is_dir()
        }
    with ZipFile(archive, "w", ZIP_DEFLATED) as target:
        for path, content in members.items():
            if _NEVER_IMPORTED.intersection(path.parts) or path.suffix in (".pyi", ".a"):
                continue
            if path.suffix == ".py":
                code = compile(content, str(path), "exec", dont_inherit=True)
                # With no source beside it, the twelve bytes that would date one are not looked at.
                path, content = path.with_suffix(".pyc"), MAGIC_NUMBER + bytes(12) + marshal.dumps(code)
            target.writestr(str(path), content)


if __name__ == "__main__":
    for one in Path("/archives").glob("*.zip"):
        compile_archive(one)
