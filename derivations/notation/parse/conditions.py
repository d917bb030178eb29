"""The grammar of conditions. From loosest to tightest: `or`, `and`, comparisons."""

from __future__ import annotations

from derivations.notation.parse.reader import Reader
from derivations.notation.parse.vocabulary import PREDICATES, TRUTHS
from derivations.notation.tree import COMPARISONS, Apply, Expr, nested


def condition(reader: Reader) -> Expr:
    parts = [_conjunction(reader)]
    while reader.cursor.skip("or"):
        parts.append(_conjunction(reader))
    return nested("or", parts)


def _conjunction(reader: Reader) -> Expr:
    parts = [_comparison(reader)]
    while reader.cursor.skip("and"):
        parts.append(_comparison(reader))
    return nested("and", parts)


def _comparison(reader: Reader) -> Expr:
    cursor = reader.cursor
    if reader.at_word(*TRUTHS):
        cursor.take()
        return Apply("True")
    if reader.at_word(*PREDICATES):
        token = cursor.take()
        return Apply(token.text, reader.arguments(token, 1, f"{token.text}(A)"))
    if _at_bracketed_condition(reader):
        with reader.brackets():
            return condition(reader)
    left = reader.expression()
    comparisons: list[Expr] = []
    while cursor.peek().kind in COMPARISONS:
        op, seen = cursor.take().kind, reader.matrices_seen
        right = reader.expression()
        reader.needs_shapes |= op not in ("=", "!=") and reader.matrices_seen > seen
        comparisons.append(Apply(op, (left, right)))
        left = right
    if not comparisons:
        raise cursor.unexpected("a comparison", "a condition is like `a > 1` or `invertible(A)`")
    return nested("and", comparisons)


def _at_bracketed_condition(reader: Reader) -> bool:
    return any(
        token.kind in (*COMPARISONS, "and", "or")
        or (token.text in ("True", *PREDICATES) and not reader.knows(token.text))
        for token in reader.cursor.bracketed()
    )
