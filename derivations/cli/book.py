"""`serve`, `build` and `pdf`: the book, live, as static files, or as one document."""

from __future__ import annotations

import argparse
import json
import os
import shutil
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from derivations.errors import BadInput

_PACKAGE = Path(__file__).parents[1]


def configure_serve(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=8000, help="the port on this machine (default 8000)")


def configure_build(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--site-dir", type=Path, default=Path("site"), metavar="DIR", help="default: site")
    parser.add_argument("--json", action="store_true", help="print one JSON document")


def configure_pdf(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--output",
        type=Path,
        default=Path("derivations.pdf"),
        metavar="FILE",
        help="default: derivations.pdf",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON document")


def run_serve(arguments: argparse.Namespace) -> int:
    # Found out now, before any work is done.
    try:
        socket.create_server(("127.0.0.1", arguments.port)).close()
    except (OSError, OverflowError) as error:
        raise BadInput(
            f"cannot serve on port {arguments.port}: {error}; choose another with --port"
        ) from None
    return _mkdocs("serve", "--livereload", "--dev-addr", f"127.0.0.1:{arguments.port}")


def run_build(arguments: argparse.Namespace) -> int:
    target = arguments.site_dir.resolve()
    if target.exists() and any(target.iterdir()) and not (target / "assets" / "book").is_dir():
        raise BadInput(f"{target} holds other files, which a build would delete; give an empty or new folder")
    with _built() as site:
        if site is None:
            return _failed(arguments)
        target.mkdir(parents=True, exist_ok=True)
        for old in target.glob("[!.]*"):
            shutil.rmtree(old) if old.is_dir() and not old.is_symlink() else old.unlink()
        shutil.copytree(site, target, dirs_exist_ok=True)
    print(json.dumps({"site_dir": str(target)}) if arguments.json else f"Open {target / 'index.html'}")
    return 0


def run_pdf(arguments: argparse.Namespace) -> int:
    from derivations.book.pdf import find_chromium, write_pdf

    find_chromium()
    output = arguments.output.resolve()
    if output.is_dir() or not output.parent.is_dir():
        raise BadInput(f"cannot write {output}; name a file in a folder that exists")
    with _built() as site:
        if site is None:
            return _failed(arguments)
        write_pdf(site, output)
    print(json.dumps({"output": str(output)}) if arguments.json else f"Wrote {output}")
    return 0


@contextmanager
def _built() -> Iterator[Path | None]:
    """The site in a folder of its own, so that a failed build leaves nothing behind."""
    with TemporaryDirectory() as folder:
        yield None if _mkdocs("build", "--strict", "--site-dir", folder) else Path(folder)


def _failed(arguments: argparse.Namespace) -> int:
    if arguments.json:
        print(json.dumps({"error": "the book does not build; standard error says why"}))
    return 1


def _mkdocs(*arguments: str) -> int:
    from click import Abort, ClickException
    from mkdocs.__main__ import cli

    config = _PACKAGE.parent / "mkdocs.yml"
    if not (config.is_file() and (_PACKAGE.parent / "pyproject.toml").is_file()):
        config = _PACKAGE / "book" / "source" / "mkdocs.yml"
    os.environ.setdefault("NO_MKDOCS_2_WARNING", "1")
    try:
        cli.main([*arguments, "--config-file", str(config)], standalone_mode=False)
    except Abort:
        raise KeyboardInterrupt from None
    except ClickException as error:
        error.show()
        return 1
    except SystemExit as stopped:
        return 1 if stopped.code else 0
    return 0
