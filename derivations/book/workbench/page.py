"""The `workbench` directive: the editor, its buttons, and the examples to start from."""

from __future__ import annotations

import re
from html import escape

from markdown.extensions.toc import slugify

from derivations.book.contents import url_of
from derivations.book.interactive.trees import data_script
from derivations.book.page import Block, Page, PageError
from derivations.book.workbench.links import LEMMAS
from derivations.book.workbench.runtime import MANIFEST
from derivations.notation.limits import MAX_CHARACTERS

_ASSETS = ("editor.js", "texts.js", "checker.js", "workbench.js", "workbench.css")
_MARKUP = """
<div class="workbench" data-search-exclude>
<p class="bench-origin"></p>
<p class="bench-examples">Start from: {examples}</p>
<div class="bench-source">
<div class="bench-editor"><div class="bench-rows" aria-hidden="true"></div>
<textarea aria-label="Your derivation" aria-describedby="bench-error" autocomplete="off" autocapitalize="off"
 autocorrect="off" spellcheck="false"></textarea></div>
<div class="bench-bar">
<button type="button" data-do="check" aria-keyshortcuts="Control+Enter Meta+Enter">Check</button>
<button type="button" data-do="stop" disabled>Stop</button>
<div class="bench-state"><p class="bench-status" role="status"></p>
<progress aria-label="Loading the checker" hidden></progress></div>
</div>
<p id="bench-error" role="alert"></p>
<div class="bench-actions">
<button type="button" data-do="share">Copy a link</button>
<button type="button" data-do="deriv">Download .deriv</button>
<button type="button" data-do="latex">Download LaTeX</button>
<button type="button" data-do="reset">Start again</button>
</div>
<p class="bench-notice" role="status"></p>
</div>
<section class="bench-verdicts" aria-label="Verdicts"></section>
{data}
</div>
"""


def workbench(block: Block, page: Page) -> str:
    examples = examples_of(block.body)
    for asset in _ASSETS:
        page.require(f"workbench/{asset}")
    data = {
        "root": page.root,
        "manifest": MANIFEST,
        "limit": MAX_CHARACTERS,
        "examples": {slugify(title, "-"): text for title, text in examples.items()},
        "titles": {url_of(entry.path): entry.name or entry.title for entry in page.book.entries.values()},
        "lemmas": {id: url_of(entry.path) + LEMMAS for id, entry in page.book.entries.items()},
    }
    links = (f'<a href="?example={slugify(title, "-")}">{escape(title)}</a>' for title in examples)
    markup = _MARKUP.replace("\n", "").format(examples=" · ".join(links), data=data_script(data))
    return markup + "<noscript><p>The workbench needs JavaScript.</p></noscript>"


def examples_of(body: str) -> dict[str, str]:
    """Each text by the title that stands above it, as `== Title`."""
    _, *parts = re.split(r"(?m)^== (.+)\n", body)
    if not parts:
        raise PageError("the workbench needs an example, under a line `== Its title`")
    return {title: f"{text.strip()}\n" for title, text in zip(parts[::2], parts[1::2], strict=True)}
