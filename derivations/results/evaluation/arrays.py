"""Evaluates a tree on NumPy arrays, in floating point.

Every value has two last axes, its rows and columns; any axes before them broadcast. Products of
quantities that can overflow are formed from logarithms.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import special

from derivations.notation.tree import Apply, Bind, Expr, Name, Number, walk

Array = NDArray[Any]
Values = Mapping[str, Array]

TOLERANCE = 1e-9
_GROWING = {"exp", "Gamma", "Beta", "factorial", "binomial", "det", "Product"}


class NoArrayForm(Exception):
    """The tree holds something, such as an integral, that has no closed form here."""


def _close(left: Array, right: Array) -> Array:
    scale = np.maximum(np.abs(left), np.abs(right)).max(axis=(-2, -1), keepdims=True)
    same: Array = (np.abs(left - right) <= TOLERANCE * scale).all(axis=(-2, -1), keepdims=True)
    return same


def _boxed(scalars: Any) -> Array:
    return np.asarray(scalars)[..., None, None]


def _invertible(matrix: Array) -> Array:
    # Scaled first, so that the units of a row or a column do not decide it.
    for axis in (-1, -2):
        largest = np.abs(matrix).max(axis=axis, keepdims=True)
        matrix = matrix / np.where(largest > 0, largest, 1)
    return _boxed(np.linalg.matrix_rank(matrix) == matrix.shape[-1])


def _times(left: Array, right: Array) -> Array:
    return left * right if (1, 1) in (left.shape[-2:], right.shape[-2:]) else left @ right


def _whole(value: Array) -> int:
    if np.unique(value).size != 1:
        raise NoArrayForm
    return int(value.flat[0])


def _pick(matrix: Array, index: Array, axis: int) -> Array:
    depth = max(matrix.ndim, index.ndim)
    matrix, index = (one.reshape((1,) * (depth - one.ndim) + one.shape) for one in (matrix, index))
    # An index outside the range belongs to a term that a sum leaves out.
    return np.take_along_axis(matrix, np.clip(index.astype(int) - 1, 0, matrix.shape[axis] - 1), axis)


def _entry(matrix: Array, i: Array, j: Array | None = None) -> Array:
    if j is None:
        return _pick(matrix, i, -2 if matrix.shape[-1] == 1 else -1)
    return _pick(_pick(matrix, i, -2), j, -1)


def _power(base: Array, exponent: Array) -> Array:
    return base**exponent if base.shape[-2:] == (1, 1) else np.linalg.matrix_power(base, _whole(exponent))


def _everywhere(test: Callable[[Array, Array], Array]) -> Callable[[Array, Array], Array]:
    return lambda left, right: np.asarray(test(left, right).all(axis=(-2, -1), keepdims=True))


_OPERATORS: dict[str, Callable[..., Array]] = {
    "+": np.add,
    "-": np.subtract,
    "*": _times,
    "/": np.divide,
    "^": _power,
    "neg": np.negative,
    "T": np.matrix_transpose,
    "pi": lambda: _boxed(math.pi),
    "True": lambda: _boxed(True),
    "exp": np.exp,
    "sqrt": np.sqrt,
    "abs": np.abs,
    "sign": np.sign,
    "max": np.maximum,
    "min": np.minimum,
    "erf": special.erf,
    "digamma": special.digamma,
    "Gamma": special.gamma,
    "factorial": lambda x: special.gamma(x + 1),
    "Beta": special.beta,
    "binomial": special.binom,
    "inv": np.linalg.inv,
    "det": lambda matrix: _boxed(np.linalg.det(matrix)),
    "trace": lambda matrix: _boxed(np.linalg.trace(matrix)),
    "I": lambda size: np.eye(_whole(size)),
    "ones": lambda size: np.ones((_whole(size), 1)),
    "unit": lambda i, size: (np.arange(1, _whole(size) + 1)[:, None] == i).astype(float),
    "diag": lambda vector: vector * np.eye(vector.shape[-2]),
    "index": _entry,
    "row": lambda matrix, i: _pick(matrix, i, -2).mT,
    "column": lambda matrix, j: _pick(matrix, j, -1),
    "=": _close,
    "!=": lambda left, right: np.asarray((left != right).any(axis=(-2, -1), keepdims=True)),
    "<": _everywhere(np.less),
    "<=": _everywhere(np.less_equal),
    ">": _everywhere(np.greater),
    ">=": _everywhere(np.greater_equal),
    "and": np.logical_and,
    "or": np.logical_or,
    "invertible": _invertible,
    "diagonal": lambda matrix: _close(matrix, matrix * np.eye(*matrix.shape[-2:])),
}


def value_of(tree: Expr, values: Values) -> Array:
    """The value of a tree without abbreviations. It is nan or infinite where the tree is undefined."""
    match tree:
        case Number(number):
            return _boxed(float(number))
        case Name(name):
            return values[name]
        case Apply("*" | "/" | "^" | "sqrt") | Bind("Product") if _can_overflow(tree):
            sign, logarithm = _signed_logarithm(tree, values)
            return np.asarray(sign * np.exp(logarithm))
        case Apply("log", (inner,)):
            sign, logarithm = _signed_logarithm(inner, values)
            return np.where(sign < 0, np.nan, logarithm)
        case Apply("Piecewise", parts):
            pieces = [value_of(part, values) for part in parts]
            return np.select(pieces[1::2], pieces[::2], np.nan)
        case Bind("at", name, body, (point,)):
            return value_of(body, {**values, name: value_of(point, values)})
        case Bind("Sum"):
            inner_values, inside = _over_index(tree, values)
            return np.asarray(np.where(inside, value_of(tree.body, inner_values), 0).sum(axis=0))
        case Bind("Vector"):
            inner_values, inside = _over_index(tree, values)
            if not inside.all():
                raise NoArrayForm
            return np.moveaxis((value_of(tree.body, inner_values) * inside)[..., 0], 0, -2)
    return _applied(tree, values)


def _applied(tree: Expr, values: Values) -> Array:
    if not isinstance(tree, Apply) or tree.op not in _OPERATORS:
        raise NoArrayForm
    return _OPERATORS[tree.op](*(value_of(part, values) for part in tree.args))


def _can_overflow(tree: Expr) -> bool:
    return any(
        node.op in _GROWING or (node.op == "^" and any(isinstance(part, Name) for part in walk(node.args[1])))
        for node in walk(tree)
        if isinstance(node, Apply | Bind)
    )


def _over_index(tree: Bind, values: Values) -> tuple[Values, Array]:
    """The values with the index along a new first axis, and which of its terms lie between the bounds."""
    lower, upper = (value_of(bound, values) for bound in tree.args)
    depth = max((value.ndim for value in values.values()), default=2)
    index = np.arange(lower.min(), max(upper.max(), lower.min()) + 1).reshape((-1,) + (1,) * depth)
    return {**values, tree.variable: index}, (lower <= index) & (index <= upper)


def _signed_logarithm(tree: Expr, values: Values) -> tuple[Array, Array]:
    """The sign of each entry, and the logarithm of its size."""
    match tree:
        case Apply("*" | "/" as op, (left, right)):
            (s, u), (t, v) = _signed_logarithm(left, values), _signed_logarithm(right, values)
            if (1, 1) in (u.shape[-2:], v.shape[-2:]):
                return s * t, u + v if op == "*" else u - v
            return _split((s * np.exp(u)) @ (t * np.exp(v)))
        case Apply("^", (base, exponent)):
            (s, u), power = _signed_logarithm(base, values), value_of(exponent, values)
            if u.shape[-2:] == (1, 1):
                return s**power, np.where(power == 0, 0, power * u)
        case Apply("sqrt", (inner,)):
            s, u = _signed_logarithm(inner, values)
            return np.sqrt(s), u / 2
        case Apply("neg", (inner,)):
            s, u = _signed_logarithm(inner, values)
            return -s, u
        case Apply("+" | "-" as op, (left, right)) if _can_overflow(tree):
            (s, u), (t, v) = _signed_logarithm(left, values), _signed_logarithm(right, values)
            top = np.nan_to_num(np.maximum(u, v), neginf=0)
            sign, rest = _split(_OPERATORS[op](s * np.exp(u - top), t * np.exp(v - top)))
            return sign, top + rest
        case Apply("exp", (inner,)):
            return _boxed(1.0), value_of(inner, values)
        case Apply("Gamma" | "factorial" as op, (inner,)):
            x = value_of(inner, values) + (op == "factorial")
            return special.gammasgn(x), special.gammaln(x)
        case Apply("Beta", parts):
            a, b = (value_of(part, values) for part in parts)
            return special.gammasgn(a) * special.gammasgn(b) * special.gammasgn(a + b), special.betaln(a, b)
        case Apply("binomial", parts):
            n, k = (value_of(part, values) for part in parts)
            usual, (s, u) = (k >= 0) & (k <= n), _split(special.binom(n, k))
            return np.where(usual, 1, s), np.where(usual, -np.log1p(n) - special.betaln(k + 1, n - k + 1), u)
        case Apply("det", (inner,)):
            s, u = np.linalg.slogdet(value_of(inner, values))
            return _boxed(s), _boxed(u)
        case Bind("Product"):
            inner_values, inside = _over_index(tree, values)
            s, u = _signed_logarithm(tree.body, inner_values)
            return np.where(inside, s, 1).prod(axis=0), np.where(inside, u, 0).sum(axis=0)
    return _split(
        _applied(tree, values) if isinstance(tree, Apply) and tree.op == "^" else value_of(tree, values)
    )


def _split(value: Array) -> tuple[Array, Array]:
    return np.sign(value), np.log(np.abs(value))
