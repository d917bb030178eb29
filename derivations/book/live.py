"""One edition on a live site, to which pages are written one at a time."""

from __future__ import annotations

import posixpath
import threading
from collections.abc import Mapping
from pathlib import Path

from jinja2 import Environment
from mkdocs.commands.build import get_context
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

from derivations.book import search
from derivations.book.contents import SO_FAR, root_of
from derivations.book.edition import Edition
from derivations.book.navigation import Place
from derivations.book.sheet import Sheet
from derivations.book.workbench.delivery import Delivery
from derivations.book.workbench.runtime import FOLDER
from derivations.cache import write_whole

# A request for this address is answered once every result has its verdict.
VERDICTS = "verdicts"


class LiveSite:
    """`sheets` is where the plugin looks for a page's sheet, and `files` has the pages too."""

    def __init__(
        self,
        edition: Edition,
        sheets: dict[str, Sheet | None],
        nav: Navigation,
        config: MkDocsConfig,
        files: Files,
        delivery: Delivery,
    ) -> None:
        self.edition, self._sheets, self._delivery = edition, sheets, delivery
        self._nav, self._config, self._files = nav, config, files
        self.pages = {page.url: page for page in nav.pages}
        self.verdicts_are_in = threading.Event()
        self._env: Environment | None = None
        self._writing = threading.Lock()

    def open(self, env: Environment, places: Mapping[str, Place]) -> None:
        """MkDocs has built all but the pages."""
        for page in self._nav.pages:
            search.add_title(page, places[page.file.src_uri], self._config)
        self._env = env

    def close(self) -> None:
        """Write no more: the folder is about to be another edition's."""
        with self._writing:
            self._env = None
        self.verdicts_are_in.set()

    def prepare(self, url: str) -> None:
        """Bring up to date the file at this address."""
        folder, name = posixpath.split(url)
        if page := self.pages.get(url.removesuffix("index.html")) or self.pages.get(f"{url}/"):
            self.publish(page)
        elif url.startswith(FOLDER):
            self._delivery.wait()
            with self._writing:
                if self._env:
                    self._delivery.write()
        elif name.startswith("search_index."):
            with self._writing:
                if self._env:
                    search.write_index(self._config)
        elif (page := self.pages.get(folder and f"{folder}/")) and self._may_attach(page, url):
            self.publish(page)

    def publish(self, page: Page) -> None:
        """Make the page, and write it with its figures and downloads."""
        path, early = page.file.src_uri, not self.verdicts_are_in.is_set()
        sheet = self.edition.sheet(path)
        with self._writing:
            if not self._env:
                return
            folder = Path(page.file.abs_dest_path).parent
            folder.mkdir(parents=True, exist_ok=True)
            if sheet:
                write_whole({folder / name: text.encode() for name, text in sheet.attachments.items()})
            self._sheets[path] = sheet
            html = self._themed(page, self._env)
            if early and SO_FAR in html:
                html = html.replace("</body>", f"{_reload_once(path)}</body>")
            write_whole({folder / "index.html": html.encode()})

    def check_anchors(self) -> None:
        with self._writing:
            for page in self._nav.pages if self._env else ():
                page.validate_anchor_links(files=self._files, log_level=self._config.validation.links.anchors)

    def _may_attach(self, page: Page, url: str) -> bool:
        """Whether the address could be a figure or a download of a page that is not yet written."""
        return page.file.src_uri not in self._sheets and not self._files.get_file_from_path(url)

    def _themed(self, page: Page, env: Environment) -> str:
        """What a build does to each page."""
        config, files, plugins = self._config, self._files, self._config.plugins
        page.markdown = plugins.on_page_markdown("", page=page, config=config, files=files)
        page.render(config, files)
        page.content = plugins.on_page_content(page.content or "", page=page, config=config, files=files)
        page.active = True
        try:
            context = get_context(self._nav, files.documentation_pages(), config, page)
            context = plugins.on_page_context(context, page=page, config=config, nav=self._nav)
            html = env.get_template("main.html").render(context)
            return plugins.on_post_page(html, page=page, config=config)
        finally:
            page.active = False


def _reload_once(path: str) -> str:
    reload = "(answer) => answer.ok && location.reload()"
    return f'<script>fetch("{root_of(path)}{VERDICTS}").then({reload}, () => {{}})</script>'
