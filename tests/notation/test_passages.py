"""Statements with the comments that speak of them."""

from derivations.notation.parse import parse_passages

TEXT = """# A heading, which a blank line sets apart.

let a: positive  # a length
# twice
# that length
define b = 2 * a
given a > 1

# It is longer.
lemma longer
suppose a < 5  # not the statement
# not a reason
b
  > a  # the reason
"""


def test_a_statement_keeps_the_comment_beside_or_directly_above_it():
    passages = list(parse_passages(TEXT))
    assert [(one.line, one.comment) for one in passages] == [
        (3, "a length"),
        (6, "twice that length"),
        (7, ""),
        (10, "It is longer."),
    ]
    assert [line.why for line in passages[-1].chain.lines] == ["the reason"]
    assert len(passages[-1].scope.givens) == 1
