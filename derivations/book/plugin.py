"""The MkDocs plugin that publishes the book. The pages themselves come from the press."""

from __future__ import annotations

import json
import posixpath
import re
from fnmatch import fnmatch
from html import escape
from itertools import groupby
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemBytecodeCache
from mkdocs.config import config_options as options
from mkdocs.config.base import Config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, event_priority, get_plugin_logger
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

from derivations.book import cache, links, notebooks, record, static
from derivations.book.contents import url_of
from derivations.book.navigation import reading_order
from derivations.book.press import Press
from derivations.book.prose import punctuated, typeset_marked
from derivations.book.serving import LiveBook
from derivations.errors import BadInput

log = get_plugin_logger("book")


class BookConfig(Config):  # type: ignore[no-untyped-call]
    cache_dir = options.Type(str, default=".cache/book")
    order = options.ListOfItems(options.Type(str), default=[])
    only = options.Type(str, default="")


class BookPlugin(BasePlugin[BookConfig]):  # type: ignore[no-untyped-call]
    def __init__(self) -> None:
        self._press: Press | None = None
        self._live: LiveBook | None = None
        self._serving = False
        self._rendered: dict[str, tuple[object, tuple[Any, ...]]] = {}
        self._indexed: dict[str, tuple[object, list[Any]]] = {}

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self._serving = command == "serve"

    def on_shutdown(self) -> None:
        if self._press:
            self._press.close()
        self._press = self._live = None

    def on_config(self, config: MkDocsConfig) -> None:
        self._cache = Path(config.config_file_path).parent / self.config.cache_dir
        config.theme.dirs.insert(0, str(Path(__file__).parent / "theme"))
        config.plugins["mkdocs-jupyter"].config["cache_dir"] = str(self._cache / "jupyter")
        if self._press is None:
            self._press = Press(Path(config.docs_dir), self._cache)
            if self._serving and not self.config.only:
                self._live = LiveBook(self._press, self._cache / "bell" / "bell")

    def on_serve(self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: Any) -> None:
        server.watch(str(cache.PACKAGE))
        if self._live:
            server.watch(str(self._live.bell.parent))

    @event_priority(50)
    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        assert self._press
        patterns = self.config.only.split() or ["*"]
        self._edition = edition = (
            self._live.edition()
            if self._live
            else self._press.edition(lambda path: any(fnmatch(path, pattern) for pattern in patterns))
        )
        self._fail("\n\n".join(edition.errors))

        places = reading_order(edition.book, edition.titles, self.config.order)
        self._places = {place.path: place for place in places}
        config.nav = []
        for section, members in groupby(places, lambda place: place.section):
            pages = [{place.title: self._known_as(place.path)} for place in members]
            config.nav += [{section: pages}] if section else pages

        kept = [file for file in files if not file.src_uri.endswith((".md", ".py", ".pyc"))]
        listed = [{**vars(place), "url": url_of(place.path)} for place in places]
        made = {f"assets/book/{name}": static.content(name) for name in static.files()}
        made["contents.json"] = json.dumps(listed)
        for path, sheet in edition.sheets.items():
            made |= {url_of(path) + name: text for name, text in sheet.attachments.items()}
        kept += [File.generated(config, path, content=text) for path, text in made.items()]
        return Files(kept + [self._page_file(path, config) for path in self._places])

    def on_page_markdown(self, markdown: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> None:
        # Reading every page's Markdown again would be most of the wait after an edit.
        path, render = page.file.src_uri, page.render
        key = (markdown, list(self._places), config.markdown_extensions, repr(config.mdx_configs))

        def render_once(config: MkDocsConfig, files: Files) -> None:
            if path not in self._rendered or self._rendered[path][0] != key:
                render(config, files)
                self._rendered[path] = key, (page.content, page.toc, page.present_anchor_ids)
            page.content, page.toc, page.present_anchor_ids = self._rendered[path][1]

        page.render = render_once  # type: ignore[method-assign]

    def on_page_content(self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        path, book = page.file.src_uri.replace(".ipynb", ".md"), self._edition.book
        place, sheet = self._places[path], self._edition.sheets.get(path)
        page.meta = {"eyebrow": place.eyebrow, "required": sheet.required if sheet else []}
        if sheet is None or sheet.error:
            return html
        if place.kind == "result":
            entry = book.entries[Path(path).stem]
            page.meta |= {"tags": list(entry.aliases), "description": escape(entry.description)}
            html = html.replace(
                '<details class="checked"', record.relations(entry, book) + '<details class="checked"'
            )
        try:
            html = notebooks.slimmed(html) if place.kind == "notebook" else typeset_marked(html)
        except BadInput as error:
            self._fail(f"{path}: {error}")
            return _notice(place.title, f"{path}: {error}")
        html, dead = links.linked(punctuated(html), path, book, self._places)
        self._fail("\n".join(dead))
        return html

    def on_env(self, env: Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        (folder := self._cache / "templates").mkdir(parents=True, exist_ok=True)
        env.bytecode_cache = FileSystemBytecodeCache(str(folder))

    @event_priority(50)
    def on_page_context(self, context: Any, /, *, page: Page, config: MkDocsConfig, nav: Any) -> None:
        """Index the page's words in place of its HTML, and only when they have changed."""
        search: Any = config.plugins["material/search"]
        entries, content = search.search_index.entries, page.content or ""
        key = (content, page.title, repr(page.meta))
        if page.url in self._indexed and self._indexed[page.url][0] == key:
            entries += self._indexed[page.url][1]
        else:
            start, page.content = len(entries), _words(content)
            search.search_index.add_entry_from_context(page)
            page.content, self._indexed[page.url] = content, (key, entries[start:])
        page.meta["search"] = {"exclude": True}

    def on_post_page(self, output: str, /, *, page: Page, config: MkDocsConfig) -> str:
        # The theme's indentation is a third of a page's bytes.
        start, end = output.index("<article"), output.rindex("</article>")
        return (
            re.sub(r"\n\s+", "\n", output[:start]) + output[start:end] + re.sub(r"\n\s+", "\n", output[end:])
        )

    @event_priority(-100)
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        # From a folder a page may load a script, but may not fetch.
        index = Path(config.site_dir, "search", "search_index.json")
        index.with_suffix(".js").write_bytes(b"var __index = " + index.read_bytes())
        if self._live:
            self._live.catch_up(self._edition)

    def _page_file(self, path: str, config: MkDocsConfig) -> File:
        place, sheet = self._places[path], self._edition.sheets.get(path)
        if sheet is None or sheet.error:
            return File.generated(config, path, content=_notice(place.title, sheet.error if sheet else ""))
        if place.kind == "notebook":
            folder, name = self._cache / "notebooks", self._known_as(path)
            cache.write_whole(folder / name, sheet.text)
            return File(name, str(folder), config.site_dir, config.use_directory_urls)

        def link(match: re.Match[str]) -> str:
            target = posixpath.normpath(posixpath.join(posixpath.dirname(path), f"{match[1]}.md"))
            return f"]({match[1]}{Path(self._known_as(target)).suffix}"

        return File.generated(config, path, content=re.sub(r"\]\(([\w./-]*notebook)\.py", link, sheet.text))

    def _known_as(self, path: str) -> str:
        """A page's name within MkDocs, where a notebook that has run is an .ipynb file."""
        sheet = self._edition.sheets.get(path)
        ran = sheet and not sheet.error and self._places[path].kind == "notebook"
        return path.replace(".md", ".ipynb") if ran else path

    def _fail(self, message: str) -> None:
        """Stop a build. A live book goes on, with the message in place of the page."""
        if message and not self._serving:
            raise PluginError(message)
        if message:
            log.error(message)


def _words(html: str) -> str:
    """The page as search should see it: no displayed formulas, and inline formulas as text."""
    html = re.sub(
        r'<div class="(?:line|display)\b.*?</div>|<a class="number".*?</a>', " ", html, flags=re.DOTALL
    )
    return re.sub(
        r"<math.*?</math>", lambda formula: re.sub(r"<[^>]*>", "", formula[0]), html, flags=re.DOTALL
    )


def _notice(title: str, error: str) -> str:
    body = f'<p>This page does not build.</p><pre class="fault"><code>{escape(error)}</code></pre>'
    return f"<h1>{escape(title)}</h1>\n{body if error else '<p>This page is waiting to be built.</p>'}"
