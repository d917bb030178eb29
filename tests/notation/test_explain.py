from derivations.notation.explain import understood
from derivations.notation.parse import parse_document


def explained(source):
    return understood(parse_document(source)[0].claims()[0])


def test_products_are_explicit_and_abbreviations_written_out():
    source = """
let n, unused: size
let f, a: real
let x: vector(n)
define first = x[1]
given first > 0

f(a + first) >= log(first)/a
"""
    assert explained(source) == [
        "for all n: size",
        "for all f, a: real",
        "for all x: vector(n)",
        "assuming x[1] > 0",
        "  f*(a + x[1])",
        "  >= log(x[1])/a",
        "and both sides are defined, so wherever it is used: a != 0; x[1] > 0",
    ]


def test_the_side_of_each_limit_is_said():
    lines = explained("let t: positive\nLimit(t, t, 0) = Limit(h, h, 0) + Limit(0, h, oo)")
    assert lines[2:] == ["where t tends to 0 from above", "where h tends to 0 from both sides"]


def test_proportionality_says_what_moves_and_what_does_not():
    lines = explained("let p, q, c: probability\ngiven q = 1 - p\n\nc*q propto(p) q")
    assert lines[-2:] == ["tied to p by an assumed equation, and so not held fixed: q", "held fixed: c"]


def test_a_second_reading_is_shown():
    assert "  diff(x^2, x)" in explained("let x: real\ndefine D(g) = diff(g, x)\n\nD(x^2) = 2x")
