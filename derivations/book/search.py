"""What the theme's search is told of each page."""

from __future__ import annotations

import re
from pathlib import Path
from typing import cast

from material.plugins.search.plugin import SearchIndex, SearchPlugin
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.pages import Page

from derivations.cache import write_whole


def add_page(page: Page, config: MkDocsConfig) -> None:
    """Index the page's words in place of its HTML, and in place of all that was known of it."""
    index, content = _index(config), page.content or ""
    index.entries = [entry for entry in index.entries if entry["location"].partition("#")[0] != page.url]
    page.content = _words(content)
    index.add_entry_from_context(page)
    page.content = content
    page.meta["search"] = {"exclude": True}


def add_title(page: Page, aliases: tuple[str, ...], config: MkDocsConfig) -> None:
    """Let a page that is not yet made be found by its names."""
    _index(config).entries.append({"location": page.url, "title": page.title, "text": "", "tags": aliases})


def write_index(config: MkDocsConfig) -> None:
    data = _index(config).generate_search_index(None).encode()
    file = Path(config.site_dir, "search", "search_index.json")
    # From a folder a page may load a script, but may not fetch.
    write_whole({file: data, file.with_suffix(".js"): b"var __index = " + data})


def _index(config: MkDocsConfig) -> SearchIndex:
    return cast(SearchPlugin, config.plugins["material/search"]).search_index


def _words(html: str) -> str:
    """The page as search should see it: no displayed formulas, and inline formulas as text."""
    html = re.sub(
        r'<div class="(?:line|display)\b.*?</div>|<a class="number".*?</a>', " ", html, flags=re.DOTALL
    )
    return re.sub(
        r"<math.*?</math>", lambda formula: re.sub(r"<[^>]*>", "", formula[0]), html, flags=re.DOTALL
    )
