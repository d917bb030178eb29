"""A lean page is the same page to a browser."""

from derivations.book.layout import line_html
from derivations.book.lean import lean

TREE = """() => [...document.querySelectorAll("*")].map((node) => [
  node.namespaceURI, node.localName, node.children.length, node.children.length ? "" : node.textContent,
  [...node.attributes].filter(({ name }) => !["xmlns", "data-tex"].includes(name)).map((one) => one.value),
])"""
LINE = line_html(r"\sum_{i=1}^n a \, (b + x_i)", "a")
PAGE = f"""<svg xmlns="http://www.w3.org/2000/svg"><path d="M0"/><path d="M1" /></svg><article>
<div class="steps"><div class="step" id="c-0">{LINE}</div></div><div class="formula">{LINE}</div>
<template data-for='[data-part="0"]'></template><p title="a b" data-empty="" hidden>x="y"</p>
<script type="application/json">"<b class="kept">"</script></article>"""


def test_a_browser_reads_the_same_elements_from_fewer_bytes(tab):
    trees = []
    for page in (PAGE, lean(PAGE)):
        tab.set_content(page)
        trees.append(tab.evaluate(TREE))
    assert trees[0] == trees[1] and len(lean(PAGE)) < 0.95 * len(PAGE)


def test_only_a_step_keeps_its_latex(tab):
    tab.set_content(lean(PAGE))
    assert tab.locator("[data-tex]").count() == tab.locator(".step [data-tex]").count() == 1
