"""From a page's source to Markdown, with no site generator."""

import re
from dataclasses import replace
from fractions import Fraction
from xml.etree.ElementTree import fromstring

import numpy as np
import pytest
from bs4 import BeautifulSoup
from markdown import markdown
from scipy import stats

import derivations
from derivations import results, style
from derivations.book import code, links, static
from derivations.book.chain import steps_html
from derivations.book.checked import checked_html
from derivations.book.contents import Book, Entry, url_of
from derivations.book.layout import line_html
from derivations.book.page import Block, Page, PageError
from derivations.book.record import relations
from derivations.book.render import render
from derivations.book.steps import steps
from derivations.check.report import PROVED, ChainReport, LineReport, Report
from derivations.notation.latex import conclusion_latex, latex
from derivations.notation.latex.sentences import in_brief
from derivations.notation.mathml import BadLatex, typeset
from derivations.notation.parse import parse_document

BOOK = Book(
    {
        "first": Entry("first", "A <first>", "coins", proved=True),
        "second": Entry("second", "The second", "regression", needs=("first",), proved=True),
    }
)


def rendered(body):
    return render(f"# Title\n\n{body}\n", Page("coins/aside.md", BOOK))


def signs(html, selector="math"):
    return "".join(node.text for node in BeautifulSoup(html, "html.parser").select(selector))


@pytest.mark.parametrize(
    ("path", "url"), [("index.md", ""), ("coins/index.md", "coins/"), ("coins/reindex.md", "coins/reindex/")]
)
def test_a_page_is_at_its_folder_address(path, url):
    assert url_of(path) == url


def test_a_block_is_shown_with_what_it_prints_and_its_last_value():
    page = rendered("```python hidden\nsecret = 6\n```\n\n```python\nprint(secret * 7)\nsecret + 1\n```")
    assert "42\n7\n```" in page
    assert "secret = 6" not in page


def test_a_formula_that_starts_a_line_stays_in_its_paragraph():
    html = markdown(rendered("Take\n?`abs(1 - 2) * abs(3)` and {{ 1e-9 }}\nas given."))
    [paragraph] = BeautifulSoup(html, "html.parser").select("p")
    assert len(paragraph.select("math")) == 2 and paragraph.text.endswith("as given.")


def test_code_spans_and_other_fences_are_left_alone():
    body = "`{{ 1 / 0 }}`\n\n````text\n::: nothing\n```python\n1 / 0\n```\n{{ 1 / 0 }}\n````"
    assert body in rendered(body)


@pytest.mark.parametrize(
    ("value", "spec", "expected"),
    [
        (2 / 3, "", "0.6667"),
        (-0.5, ".2f", "−0.50"),
        (-1e-9, ".2f", "0.00"),
        (np.float64(123456.7), "", "123,457"),
        (np.array(0.25), ".0%", "25%"),
        (10000, ",", "10,000"),
        (Fraction(1, 3), ".3f", "0.333"),
        (np.array([1.5, 2]), "", "(1.5, 2)"),
    ],
)
def test_a_value_in_a_sentence(value, spec, expected):
    assert code.written(value, spec) == expected


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("one\ntwo {{ missing }}", "aside.md:4: NameError"),
        ("{{ np.nan }}", "aside.md:3: this value is nan"),
        ("```python\nx = 1\ny = x / 0\n```", "aside.md:5: ZeroDivisionError"),
        ("```python\nx = 1\ny = (\n```", "aside.md:5: SyntaxError"),
        ("::: statment", "aside.md:3: there is no directive `statment`; did you mean `statement`"),
        ("::: steps a", "aside.md:3: this works only on a result's page"),
        ("!!! note\n    ::: statement", "aside.md:4: a directive starts in the first column"),
        ("```figure\ncaption: c\n---\nplt.plot([1])\n```", "aside.md:3: a figure needs a line `alt"),
        ("```figure\nalt: a\ncaption: c\n---\npass\n```", "this drew 0"),
        ("```figure\nalt: a\ncaption: c\n---\nplt.plot(nothing)\n```", "aside.md:7: NameError"),
        ("```figure\nalt: a\ncaption: $\\frac{1$\n---\nplt.plot([1])\n```", "aside.md:3: cannot typeset"),
    ],
)
def test_a_fault_names_its_line(body, message):
    with pytest.raises(PageError, match=re.escape(message)):
        rendered(body)


@pytest.mark.parametrize("tex", [r"\frac{1}", r"\alhpa", "x^", r"\left( x", "{x"])
def test_a_bad_formula_is_refused(tex):
    with pytest.raises(BadLatex, match="cannot typeset"):
        typeset(tex)


def test_a_figure_has_a_drawing_for_each_theme_and_a_reserved_size():
    page = Page("aside.md", BOOK)
    html = render('# T\n```figure\nalt: A "line"\ncaption: c\n---\nplt.plot([0, 1], color=PRIOR)\n```', page)
    pictures = BeautifulSoup(html, "html.parser").select("img")
    for picture, (own, other) in zip(
        pictures, [style.COLOURS["PRIOR"], style.COLOURS["PRIOR"][::-1]], strict=True
    ):
        svg = page.attachments[picture["src"]]
        assert own in svg and other not in svg
        *_, width, height = map(float, fromstring(svg).get("viewBox").split())
        assert int(picture["width"]) / int(picture["height"]) == pytest.approx(width / height, rel=0.01)
        assert picture["alt"] == 'A "line"'


def test_figures_and_pages_share_their_colours():
    for name, (light, dark) in style.COLOURS.items():
        assert re.findall(rf"--{name.lower()}: (#\w+);", static.content("book.css")) == [light, dark]


def test_a_checked_block_shows_how_a_line_was_read():
    text = "let f, x, y: real\n\nf(x + y)\n  = f(x) + f(y)\n"
    [verdict] = derivations.check(text).lines
    notes = BeautifulSoup(checked_html(text, "notes.md", 1, "a"), "html.parser").select(".reading")
    assert [note.text for note in notes] == [f"Note: {note.replace('`', '')}" for note in verdict.notes]
    assert "product" in notes[0].text


def test_only_what_changed_is_marked():
    assert signs(line_html("a b + 2 c d + e f", "a b + x y + e f", "="), ".new") == "2cd"
    assert signs(line_html("a + b", "a + b", "="), ".new") == ""


def test_a_long_line_is_cut_before_its_operators_but_not_inside_a_short_bracket():
    line = line_html(r"a b c d e f g h (p + q) + i j k l m n o r s t - u v w x y z a b")
    parts = [math.text for math in BeautifulSoup(line, "html.parser").select("math")]
    assert parts == ["abcdefgh(p+q)", "+ijklmnorst", "−uvwxyzab"]


def test_arg_min_stays_with_its_bracket():
    lasso = results.load("lasso-is-map")
    line = line_html(conclusion_latex(lasso.lemma(lasso.headline).chain))
    [part] = [math.text for math in BeautifulSoup(line, "html.parser").select("math") if "min" in math.text]
    assert "[" in part


def test_a_short_norm_is_not_cut():
    line = line_html(r"a b c d e f g h i j k l m n o p q r s t + \lVert u - v \rVert^2 + w")
    assert [len(math.text) for math in BeautifulSoup(line, "html.parser").select("math")] == [20, 7, 2]


def test_only_a_line_that_cannot_be_cut_to_fit_a_phone_is_to_shrink():
    terms = " + ".join("abcdefghijklmnop")
    assert "--em:" in line_html(rf"\begin{{bmatrix}}{terms}\end{{bmatrix}}")
    assert "--em:" not in line_html(rf"\frac{{{terms}}}{{2}}")
    assert "--em:" not in line_html(terms)


def test_a_step_names_what_the_kernel_used_and_not_what_its_author_cited():
    result = results.load("beta-posterior")
    lemma = next(one for one in result.lemmas if any(line.by for line in one.chain.lines))
    first, *rest = (LineReport(line.number, "=", "", PROVED) for line in lemma.chain.lines)
    report = Report(result.id, (ChainReport(lemma.name, (replace(first, uses=("second.sum",)), *rest)),))
    html = steps(Block("steps", lemma.name, "", 1), Page("coins/beta-posterior.md", BOOK, result, report))
    assert re.findall(r'Uses <a href="([^"]*)"', html) == ["../../regression/second/#sum"]


def test_cutting_and_marking_keep_every_sign_of_every_line_in_order():
    chains = [lemma.chain for id in results.ids() for lemma in results.load(id).lemmas]
    assert chains

    def signs(html):
        return "".join(fromstring(f"<all>{html}</all>").itertext())

    for chain in chains:
        for claim in chain.claims():
            before, tex = (latex(side, chain.scope) for side in (claim.left, claim.right))
            assert signs(line_html(tex, before)) == signs(typeset(tex, True))


@pytest.mark.parametrize(
    ("lines", "relation"),
    [("= a\n<= a + 1\n= 1 + a", "≤"), ("<= a\n< a + 1\n<= a + 2", "<"), ("= a\n= a", "=")],
)
def test_a_conclusion_has_the_relation_that_its_lines_add_up_to(lines, relation):
    [chain] = parse_document(f"let a: real\n\na\n{lines}")
    assert signs(typeset(conclusion_latex(chain)))[1] == relation


def test_needs_and_used_by_are_the_two_ends_of_one_link():
    first, second = (relations(entry, BOOK) for entry in BOOK.entries.values())
    assert "Used by" in first and 'href="../../regression/second/"' in first and "Needs" not in first
    assert "Needs" in second and "A &lt;first&gt;" in second and "Used by" not in second


def test_links_are_made_outside_code_and_dead_ones_are_named():
    html = '[[second|that]] <code>[[first]]</code> <a href="../facts.md#x"> [[frist]] <a href="gone.md">'
    made, dead = links.linked(html, "coins/first.md", BOOK, {"facts.md"})
    assert made.startswith('<a href="../../regression/second/">that</a> <code>[[first]]</code>')
    assert 'href="../../facts/#x"' in made
    assert "did you mean `first`" in dead[0] and "coins/gone.md" in dead[1]


def test_each_conjugate_pair_has_a_scipy_call_in_its_own_names():
    pairs = [(results.load(id), pair) for id in results.ids() for pair in results.load(id).pairs]
    assert pairs
    for result, pair in pairs:
        call = compile(pair.scipy, result.id, "eval")
        assert set(call.co_names) & {symbol.name for symbol in result.symbols}, result.id
        assert any(hasattr(getattr(stats, name, None), "rvs") for name in call.co_names), result.id
        known = {symbol.name for symbol in result.symbols} | {"stats", "np", "sqrt", "lambda_"}
        unknown = [
            n for n in call.co_names if n not in known and not hasattr(stats, n) and not hasattr(np, n)
        ]
        assert not unknown, result.id


def test_a_link_that_a_table_has_cut_is_reported():
    html = markdown("| a |\n|---|\n| [[first|words]] |", extensions=["tables"])
    [message] = links.linked(html, "coins/first.md", BOOK, set())[1]
    assert "a table cuts" in message


def test_a_line_folds_if_it_is_marked_and_is_an_equality_before_the_last():
    [chain] = parse_document("let a: real\n\na\n= a + 0\n= 0 + a\n<= a + 1\n= 1 + a")
    lines = tuple(replace(line, routine=k != 2) for k, line in enumerate(chain.lines, 1))
    html = BeautifulSoup(steps_html(replace(chain, lines=lines), "c", lambda line: line.why), "html.parser")
    assert [step["id"] for step in html.select(".routine")] == ["c-1"]


def test_several_suppositions_are_listed_with_commas():
    [chain] = parse_document("let a, b, c: real\n\nsuppose a > 0, b > 0, c > 0\na\n= a + 0")
    assert (
        BeautifulSoup(steps_html(chain, "c", lambda line: line.why), "html.parser").p.text
        == "Suppose a>0, b>0 and c>0."
    )


def test_what_is_taken_for_granted_is_said_once_in_each_part():
    result = results.load("bayes-for-densities")
    first, second, *later = result.shown
    other = next(one for one in later if one.chain.part != first.chain.part)
    assert first.chain.part == second.chain.part
    granted = {first.name: ("this",), second.name: ("this", "that"), other.name: ("this",)}
    chains = tuple(
        ChainReport(
            one.name,
            tuple(
                LineReport(line.number, "=", "", PROVED, granted=granted.get(one.name, ()))
                for line in one.chain.lines
            ),
        )
        for one in result.shown
    )
    page = Page("probability/bayes-for-densities.md", BOOK, result, Report(result.id, chains))
    said = [signs(steps(Block("steps", name, "", 1), page), ".granted") for name in granted]
    assert said == [f"Taken for granted, here and below: {what}." for what in ("this", "that", "this")]


def test_one_clause_speaks_for_all_that_is_granted_of_its_kind():
    smooth = ["`T` and `A` are as smooth as the line needs", "`A` is as smooth as the line needs"]
    smooth += ["the densities are as smooth in `eta` as the line needs"]
    everywhere = ["`E[A | B] = 1` holds at every value of `B`", "`E[B | A] = 1` holds at every value of `A`"]
    density = "`x` has a density, positive at all its values"
    first, second, third = in_brief([*smooth, *everywhere, density])
    assert "smooth" in first and "every value" in second and third == density


def test_a_result_to_read_first_is_needed_and_an_unknown_one_is_a_dead_link():
    entry = Entry("third", "The third", "coins", after=("first", "frist"))
    html, [dead] = links.linked(relations(entry, BOOK), entry.path, BOOK, set())
    assert "Needs" in html and "coins/first/" in html and "did you mean `first`" in dead


def test_a_summary_has_the_name_the_model_and_the_headline(sample_book):
    book = Book({"tosses": Entry("tosses", "Tosses", "coins", name="Standard name")}, {"coins": "Coins"})
    [row] = BeautifulSoup(
        render("# T\n\n::: summary\n", Page("coins/summary.md", book)), "html.parser"
    ).select("li")
    result = results.load("tosses")
    assert row.a.text == "Standard name"
    assert [line["data-tex"] for line in row.select("li > .line")] == [
        conclusion_latex(result.lemma(result.headline).chain)
    ]


def test_a_summary_gives_a_parameter_as_its_conjugate_pair_does():
    book = Book({"normal-normal": Entry("normal-normal", "Mean", "gaussians")}, {"gaussians": "Gaussians"})
    html = render("# T\n\n::: summary\n", Page("gaussians/summary.md", book))
    lines = [line["data-tex"] for line in BeautifulSoup(html, "html.parser").select(".line")]
    assert conclusion_latex(results.load("normal-normal").lemma("precision").chain) in lines
    assert not any("sqrt" in line for line in lines)


def test_what_the_last_chain_supposes_is_not_assumed_by_its_part():
    result = results.load("poisson-gamma")
    assert result.shown[-1].chain.suppositions
    assert result.part_shown(0).scope.givens == ()


def test_a_conjugate_pair_shows_its_model_and_explains_every_letter():
    book = Book({"beta-posterior": Entry("beta-posterior", "Coin", "coins", proved=True)})
    html = render("# T\n\n::: conjugate-pairs\n", Page("conjugate-pairs.md", book))
    for row in BeautifulSoup(html, "html.parser").select("tbody"):
        assert "θ∼Beta(α,β)" in row.text.replace("\N{FUNCTION APPLICATION}", "")
        assert {"θ", "α", "β", "n", "h"} <= {letter.text for letter in row.select(".aside mi")}
