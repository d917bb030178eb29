"""What the press asks of its worker processes, which alone import the mathematics."""

from __future__ import annotations

import sys
from collections.abc import Collection
from pathlib import Path

from derivations.book.cache import Sheet, file_digest, recording
from derivations.book.contents import Book, Entry
from derivations.book.page import Page
from derivations.check.report import Report
from derivations.errors import BadInput

_REHEARSAL = r"""# Nothing

```figure
alt: A line.
caption: A line.
---
plt.plot([0, 1], label=r"$\theta^2$")
plt.legend()
```
"""


def survey(ids: Collection[str], cache: Path) -> tuple[list[Entry], dict[str, Report]]:
    """Every readable result in reading order, and the verdicts on `ids`."""
    from derivations import results
    from derivations.check import pool
    from derivations.results.verify import reports

    entries = [
        Entry(
            one.id, one.title.replace("'", "’"), one.chapter, description=one.description, aliases=one.aliases
        )
        for one in results.entries()
    ]
    verdicts = reports(list(ids), cache, progress=sys.stderr.isatty())
    if len(ids) > 1:
        pool.retire()  # The pages need the memory.
    return entries, verdicts


def sheet(
    path: str, source: str, book: Book, report: Report | None, docs: str, key: str, proved: str
) -> Sheet:
    """`proved` is the digest that the result's file had before `report` was made."""
    from derivations import results
    from derivations.book import notebooks
    from derivations.book.render import render

    with recording(docs) as reads:
        try:
            page = Page(path, book, results.load(report.name) if report else None, report)
            if report and file_digest(results.source(report.name)) != proved:
                return Sheet(error=f"{path}: {report.name} was edited after it was proved; build again")
            if path.endswith("/notebook.md"):
                text, reads = notebooks.execute(source, page, docs)
            else:
                text = render(source, page)
        except BadInput as error:
            return Sheet(error=str(error), key=key, reads=reads)
    return Sheet(text, page.attachments, page.required, key=key, reads=reads)


def warm_up() -> None:
    """Pay for the slow imports, the fonts and the first drawing before the first edit, not after it."""
    import derivations.results.evaluation  # noqa: F401
    from derivations.book.render import render

    render(_REHEARSAL, Page("index.md", Book({})))
    derivations.check("let a: real\n2 * a = a + a")
