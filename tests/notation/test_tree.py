"""Taking a product apart, and putting one part of a tree for another."""

import pytest

from derivations.notation.parse import parse_document, parse_expression
from derivations.notation.text import text
from derivations.notation.tree import factors, replaced

SCOPE = parse_document("let n, i: size\nlet a, b: real\nlet x: vector(n)\n\na = a")[0].scope


def read(typed):
    return parse_expression(typed, SCOPE)


def test_factors_keep_their_order_through_brackets():
    assert [text(one) for one in factors(read("a*(b*(a + b))*(a/b)"))] == ["a", "b", "a + b", "a/b"]


@pytest.mark.parametrize(
    ("before", "parts", "after"),
    [
        ("exp(a) - b", {"exp(a)": "b", "b": "exp(a)"}, "b - exp(a)"),
        ("x[i] + Sum(x[i], (i, 1, n))", {"x[i]": "a"}, "a + Sum(x[i], (i, 1, n))"),
        ("Sum(i, (i, 1, 2*i))", {"2*i": "n"}, "Sum(i, (i, 1, n))"),
        ("Sum(a*i, (i, 1, n))", {"a": "x[i]"}, "Sum(x[i]*i_, (i_, 1, n))"),
        ("a*Sum(i, (i, 1, n))", {"a": "x[i]"}, "x[i]*Sum(i, (i, 1, n))"),
    ],
)
def test_a_part_is_replaced_only_where_its_names_are_free(before, parts, after):
    assert replaced(read(before), {read(old): read(new) for old, new in parts.items()}) == read(after)
