"""Small pages of their own, made by the same directives as the book's and opened from a file."""

from pathlib import Path

import material
import pytest

import derivations.book
from derivations.book import code
from derivations.book.contents import Book
from derivations.book.interactive import DIRECTIVES
from derivations.book.interactive.exercises import READER
from derivations.book.interactive.trees import EVALUATOR
from derivations.book.page import Block, Page

ASSETS = Path(derivations.book.__file__).parent / "assets"
THEME = next(Path(material.__file__).parent.glob("templates/assets/stylesheets/main.*.css"))


@pytest.fixture
def page_file(tmp_path):
    """Write a page that holds one directive, and give its address."""

    def write(result, name, body="", book=None):
        page = Page("index.md", book or Book({}), result)
        with code.ready_names(Page("index.md", page.book, namespace=page.namespace), body):
            content = DIRECTIVES[name](Block(name, "", body, 1), page)
        for attachment, text in page.attachments.items():
            (tmp_path / attachment).write_text(text, encoding="utf-8")
        assets = [THEME, *(ASSETS / asset for asset in ["steps.css", "book.css", *page.required])]
        tags = {".css": '<link rel="stylesheet" href="{}">', ".js": '<script defer src="{}"></script>'}
        links = {
            kind: "".join(tag.format(asset.as_uri()) for asset in assets if asset.suffix == kind)
            for kind, tag in tags.items()
        }
        (tmp_path / "index.html").write_text(
            '<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
            + links[".css"]
            + '<body dir="ltr" data-md-color-scheme="default"><div class="md-content">'
            + f'<article class="md-content__inner md-typeset">{content}</article></div>'
            + f'<p id="after">After</p>{links[".js"]}',
            encoding="utf-8",
        )
        return (tmp_path / "index.html").as_uri()

    return write


@pytest.fixture(scope="module")
def scripts(browser):
    """A blank tab with the scripts that read and evaluate formulas."""
    tab = browser.new_page()
    for name in (*EVALUATOR, *READER):
        tab.add_script_tag(path=ASSETS / "play" / name)
    yield tab
    tab.close()


@pytest.fixture(scope="session")
def pages_with(site):
    """The built book's pages whose HTML holds a text; there must be some."""

    def find(text):
        pages = [
            page for page in sorted(site.rglob("index.html")) if text in page.read_text(encoding="utf-8")
        ]
        assert pages
        return pages

    return find
