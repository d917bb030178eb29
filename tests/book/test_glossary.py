"""What pointing at a symbol says."""

import pytest

from derivations.book import static
from derivations.book.chain import steps_html
from derivations.book.glossary import glossary
from derivations.results.writing import result


@result("symbols", title="Symbols", order=1)
def symbols(d):
    d.write(r"""
    let n: size
    let X: matrix(n, n)  # the features
    let x: vector(n)     # a new input
    let t: vector(n)     # the times

    lemma first  # Rows and entries.
    Sum(row(X, i).T * x * t[i], (i, 1, n)) + x.T * I(n) * x + grad(x.T * x, x).T * x
      = 0  # Never proved here.
    """)
    d.afresh()
    d.write(r"""
    let a: positive
    t ~ Beta(a, a)  # a chance

    lemma second  # Signs.
    E[t] + Var[t] + p(t) + Beta(a, a) + Gamma(a) + Normal(t | 0, 1)
      = 0  # Never proved here.
    """)


@pytest.fixture(scope="module")
def meanings(browser):
    """For each chain, what each of its symbols says when it has the focus."""
    made = symbols.build()
    body = "".join(steps_html(lemma.chain, lemma.name, lambda line: "") for lemma in made.lemmas)
    tab = browser.new_page()
    tab.set_content(
        f"<article>{body}{glossary(made, body)}</article><script>{static.content('book.js')}</script>"
    )
    told = """(symbols) => symbols.map((symbol) => {
      symbol.focus();
      return [symbol.textContent, document.querySelector("#meaning").textContent];
    })"""
    return {
        name: dict(tab.locator(f"#{name}-0 [data-symbol]").evaluate_all(told)) for name in ("first", "second")
    }


@pytest.mark.parametrize(
    ("chain", "symbol", "words"),
    [
        ("first", "𝐱", "a new input"),
        ("first", "𝐱i⊤", "row i of 𝐗, the features"),
        ("first", "ti", "entry i of 𝐭, the times"),
        ("first", "𝐈", "identity"),
        ("first", "∇", "gradient"),
        ("second", "t", "a chance"),
        ("second", "𝔼", "expectation"),
        ("second", "Var", "variance"),
        ("second", "p", "density"),
        ("second", "B", "Beta function"),
        ("second", "Γ", "Gamma function"),
        ("second", "𝒩", "normal distribution"),
    ],
)
def test_a_symbol_has_the_meaning_of_its_own_part(meanings, chain, symbol, words):
    assert words in {key.rstrip("\ufe00"): told for key, told in meanings[chain].items()}[symbol]
