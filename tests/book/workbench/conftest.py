import json

import pytest

from derivations.book.workbench.runtime import MANIFEST
from tests.book.workbench.reader import Reader


@pytest.fixture(scope="session")
def bench_url(site, site_url):
    if "://" in json.loads((site / MANIFEST).read_text())["pyodide"]:
        pytest.skip("the build could not fetch the browser's Python, which takes npm, Node and pip")
    return f"{site_url}workbench/"


@pytest.fixture(scope="module")
def new_reader(browser):
    """Each has a browser profile of their own. A script error in any of them fails the test."""
    contexts, errors = [], []

    def reader(**options):
        contexts.append(context := browser.new_context(**options))
        context.on("weberror", lambda error: errors.append(error.error))
        return Reader(context.new_page())

    yield reader
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def reader(new_reader):
    one = new_reader(permissions=["clipboard-read", "clipboard-write"])
    yield one
    one.tab.close()


@pytest.fixture(scope="module")
def running(new_reader, bench_url):
    """One reader for many tests, since the checker takes seconds to start."""
    return new_reader().visit(bench_url)
