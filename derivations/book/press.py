"""Makes a page, unless it has one that was made from the same sources by the same code."""

from __future__ import annotations

import threading
from collections import defaultdict

from derivations import cache
from derivations.book.job import Job, make
from derivations.book.proofs import Proofs, checker_digest, code_digest
from derivations.book.sheet import Sheet
from derivations.check import pool


class Press:
    """It outlives each edition of a live book."""

    def __init__(self) -> None:
        self._code = code_digest()
        self.proofs = Proofs()
        self._sheets: dict[str, tuple[str, Sheet]] = {}
        self._making: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)

    def refresh(self) -> None:
        """Take up any edit to the code, and give each page that failed another try."""
        self._sheets = {path: (key, one) for path, (key, one) in self._sheets.copy().items() if not one.error}
        if (code := code_digest()) != self._code:
            pool.retire()
            self._code = code
            if checker_digest() != self.proofs.key:
                self.proofs = Proofs()

    def sheet(self, job: Job) -> Sheet:
        key, entry = cache.digest(self._code, job), cache.folder() / "pages" / job.path
        with self._making[job.path]:
            last_key, last = self._sheets.get(job.path, ("", None))
            sheet = last if last_key == key else cache.read(entry, key, Sheet)
            if not (sheet and sheet.is_current()):
                sheet = pool.run(make, job)
                if not sheet.error:
                    cache.keep(entry, key, sheet)
            self._sheets[job.path] = key, sheet
            return sheet
