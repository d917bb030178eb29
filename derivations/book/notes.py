"""The MkDocs plugin for anyone's notes: each fenced `deriv` block is checked and typeset."""

from __future__ import annotations

import os
import re
from functools import lru_cache

from mkdocs.config.base import LegacyConfig
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

from derivations.book import static
from derivations.book.checked import checked_html
from derivations.check.text import deriv_blocks
from derivations.errors import BadInput

_STYLE = "assets/derivations/steps.css"
_FENCE = re.compile(r"```|~~~")


class NotesPlugin(BasePlugin[LegacyConfig]):  # type: ignore[no-untyped-call]
    def on_config(self, config: MkDocsConfig) -> None:
        config.extra_css.insert(0, _STYLE)
        self._blocks: dict[str, dict[str, str]] = {}
        self._faults: list[str] = []

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        files.append(File.generated(config, _STYLE, content=static.content("steps.css")))
        licence = static.content("fonts/LICENSE.txt")
        files.append(File.generated(config, "assets/derivations/font-licence.txt", content=licence))
        return files

    # Before other plugins, which could move the lines or read a comment as a template.
    @event_priority(100)
    def on_page_markdown(self, markdown: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        name = os.path.relpath(page.file.abs_src_path) if page.file.abs_src_path else page.file.src_uri
        front_matter = page.file.content_string.count("\n") - markdown.count("\n")
        lines: list[str | None] = list(source := markdown.split("\n"))
        blocks = self._blocks[page.file.src_uri] = {}
        for number, (text, opening, closing) in enumerate(deriv_blocks(markdown), 1):
            html, fault = _checked(text, name, opening + 1 + front_matter, f"deriv-{number}")
            if fault:
                self._faults.append(fault)
            token = f"derivationblock{number}typesethere"
            blocks[token] = html
            first, last = opening - 1, closing
            margin = _FENCE.split(source[first])[0]
            gap = re.sub(r"[^>]", " ", margin).rstrip()
            lines[first:last] = [None] * (last - first)
            lines[first] = f"{gap}\n{margin}{token}\n{gap}"
        return "\n".join(line for line in lines if line is not None)

    def on_page_content(self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        for token, block in self._blocks.pop(page.file.src_uri, {}).items():
            html = re.sub(rf"<p>\s*{token}\s*</p>", token, html).replace(token, block)
        return html

    def on_env(self, env: object, /, *, config: MkDocsConfig, files: Files) -> None:
        # Every page has been read by now and none written, so one run names every wrong line.
        if self._faults:
            raise PluginError("\n".join(self._faults))


@lru_cache(maxsize=1024)
def _checked(text: str, name: str, line: int, anchor: str) -> tuple[str, str]:
    """The block typeset, or else the message that says why it is not proved."""
    try:
        return checked_html(text, name, line, anchor), ""
    except BadInput as error:
        return "", str(error)
