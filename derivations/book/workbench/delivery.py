"""Puts the runtime on a site. It is prepared beside the pages, so that neither waits for the other."""

from __future__ import annotations

import threading
from collections.abc import Callable
from pathlib import Path

from derivations.book.workbench.runtime import MANIFEST, Runtime, runtime
from derivations.check.argument import Once


class Delivery:
    def __init__(self, site: Path, say: Callable[[str], None]) -> None:
        self._site, self._say = site, say
        self._prepared = Once[Runtime]()

    def begin(self) -> None:
        threading.Thread(target=self.wait, daemon=True).start()

    def wait(self) -> Runtime:
        return self._prepared.get(None, runtime)

    def write(self) -> None:
        if (self._site / MANIFEST).exists():
            return
        prepared = self.wait()
        for address, content in prepared.files.items():
            (self._site / address).parent.mkdir(parents=True, exist_ok=True)
            (self._site / address).write_bytes(content)
        if prepared.lack:
            self._say(
                f"The workbench will offer to load Python from Pyodide's own site, since {prepared.lack}"
            )
