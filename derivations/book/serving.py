"""Serves the book before it is made: a page that is asked for comes first, and the rest behind it."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from wsgiref.types import StartResponse, WSGIEnvironment

from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import get_plugin_logger

from derivations.book.live import VERDICTS, LiveSite
from derivations.check import pool

log = get_plugin_logger("book")
_send_file = LiveReloadServer.serve_request


class Server:
    """Stands in front of MkDocs' own server, which watches for edits, reloads browsers and sends files."""

    def __init__(self) -> None:
        self._site: LiveSite | None = None
        self._asked = 0
        self._changed = threading.Condition()
        self._closed = threading.Event()
        # MkDocs hands a plugin its server only when live reload is on.
        LiveReloadServer.serve_request = lambda *request: self._answer(*request)  # type: ignore[method-assign]

    def offer(self, site: LiveSite) -> None:
        with self._changed:
            self._site = site
            self._changed.notify_all()
        threading.Thread(target=self._make_the_rest, args=(site,), daemon=True).start()

    def withdraw(self) -> None:
        """Hold every request until the next site is offered."""
        with self._changed:
            site, self._site = self._site, None
            self._changed.notify_all()
        if site:
            site.close()

    def close(self) -> None:
        self._closed.set()
        self.withdraw()
        pool.stop()

    def _answer(
        self, server: LiveReloadServer, request: WSGIEnvironment, start: StartResponse
    ) -> Iterable[bytes]:
        path = request["PATH_INFO"].encode("latin-1").decode("utf-8", "ignore")
        if path.startswith("/livereload/"):
            return _send_file(server, request, start)
        url = path.removeprefix(server.mount_path)
        if url == VERDICTS:
            self._offered().verdicts_are_in.wait()
            start(
                "503 Service Unavailable" if self._closed.is_set() else "200 OK",
                [("Cache-Control", "no-store")],
            )
            return []
        heads: list[tuple[str, list[tuple[str, str]]]] = []
        while True:
            site = self._offered()
            with self._ahead_of_the_rest(), suppress(pool.Abandoned), pool.until(self._closed):
                site.prepare(url)
            body = _send_file(server, request, lambda *head: heads.append(head))
            # After an edit meanwhile, the file is that of another edition, or is missing.
            if site is self._site:
                start(*heads[-1])
                return body

    def _offered(self) -> LiveSite:
        with self._changed:
            while not self._site:
                self._changed.wait()
            return self._site

    @contextmanager
    def _ahead_of_the_rest(self) -> Iterator[None]:
        with self._changed:
            self._asked += 1
        try:
            yield
        finally:
            with self._changed:
                self._asked -= 1
                self._changed.notify_all()

    def _make_the_rest(self, site: LiveSite) -> None:
        """One step at a time, and none begun while a reader waits."""
        with suppress(pool.Abandoned), pool.until(self._closed):
            for step in _steps(site):
                with self._changed:
                    self._changed.wait_for(lambda: not self._asked or self._site is not site)
                    if self._site is not site:
                        return
                step()


def _steps(site: LiveSite) -> Iterator[Callable[[], object]]:
    # The home page is the likeliest request, and it makes a worker import all that any page needs.
    yield partial(site.prepare, "")
    yield from (partial(site.edition.proof, id) for id in site.edition.wanted_results())
    yield site.verdicts_are_in.set
    yield from (partial(site.publish, page) for page in site.pages.values())
    yield site.check_anchors
    yield partial(log.info, "Every page has been made")
