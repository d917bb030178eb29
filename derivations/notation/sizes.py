"""Sizes as polynomials with whole coefficients, so that n + 1 and 1 + n are one size."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction

from derivations.notation.document import Kind, Scope
from derivations.notation.tree import (
    ONE,
    ZERO,
    Apply,
    Expr,
    Name,
    Number,
    conjuncts,
    nested,
    substitute,
    walk,
)

# Each monomial, as its sorted names, with its coefficient.
_Polynomial = dict[tuple[str, ...], int]

_MAX_TERMS = 100
_MAX_POWER = 30


def whole_names(scope: Scope) -> dict[str, Expr]:
    """The names that stand for whole numbers, each with the canonical size that the assumptions make it."""
    wholes: dict[str, Expr] = {n: Name(n) for n, kind in scope.kinds.items() if kind == Kind(entries="size")}
    for given in scope.givens:
        for part in conjuncts(scope.unfold(given)):
            if isinstance(part, Apply) and part.op == "=":
                wholes = _identified(wholes, *part.args)
    others = [Kind(entries=entries) for entries in ("integer", "count", "binary")]
    return wholes | {name: Name(name) for name, kind in scope.kinds.items() if kind in others}


def canonical_size(expr: Expr, wholes: Mapping[str, Expr]) -> Expr | None:
    """One tree for all ways to write a polynomial, or None if `expr` is not one.

    `wholes` has the names that stand for whole numbers, each with the canonical size that it equals.
    """
    polynomial = _polynomial(expr, wholes)
    if polynomial is None:
        return None
    result: Expr | None = None
    for names, count in sorted(polynomial.items(), key=lambda term: (term[1] < 0, -len(term[0]), term[0])):
        factors: list[Expr] = [Name(name) for name in names]
        if abs(count) != 1 or not names:
            factors.insert(0, Number(Fraction(abs(count))))
        term = nested("*", factors)
        if result is None:
            result = term if count > 0 else Apply("neg", (term,))
        else:
            result = Apply("+" if count > 0 else "-", (result, term))
    return result or ZERO


def _polynomial(expr: Expr, wholes: Mapping[str, Expr] | None) -> _Polynomial | None:
    match expr:
        case Number(value) if value.denominator == 1:
            return {(): int(value)} if value else {}
        case Name(name):
            if wholes is None:
                return {(name,): 1}
            return _polynomial(wholes[name], None) if name in wholes else None
        case Apply("neg", (operand,)):
            return _polynomial(Apply("-", (ZERO, operand)), wholes)
        case Apply("^", (base, Number(power))) if power.denominator == 1 and power <= _MAX_POWER:
            size = canonical_size(base, wholes) if wholes is not None else base
            return _polynomial(nested("*", [ONE, *[size] * int(power)]), None) if size else None
        case Apply("+" | "-" | "*" as op, (first, second)):
            left, right = _polynomial(first, wholes), _polynomial(second, wholes)
            if left is None or right is None:
                return None
            total: Counter[tuple[str, ...]] = Counter()
            if op == "*":
                for names, count in left.items():
                    for others, factor in right.items():
                        total[tuple(sorted(names + others))] += count * factor
            else:
                total.update(left)
                total.update({names: count if op == "+" else -count for names, count in right.items()})
            if sum(len(names) + 1 for names in total) <= _MAX_TERMS:
                return {names: count for names, count in total.items() if count}
    return None


def _identified(wholes: dict[str, Expr], left: Expr, right: Expr) -> dict[str, Expr]:
    """Use an assumption such as `n = d` to write one size in terms of the others."""
    sides = [canonical_size(side, wholes) for side in (left, right)]
    for one, other in (sides, sides[::-1]):
        if isinstance(one, Name) and other and _is_positive(other) and one not in walk(other):
            same: dict[str, Expr] = {name: Name(name) for name in wholes}
            return {
                name: canonical_size(substitute(size, {one.name: other}), same) or size
                for name, size in wholes.items()
            }
    return wholes


def _is_positive(size: Expr) -> bool:
    return not any(
        node == ZERO or (isinstance(node, Apply) and node.op in ("-", "neg")) for node in walk(size)
    )
