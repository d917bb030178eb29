"""What each operator and function of matrices makes of the values of its arguments."""

from __future__ import annotations

import operator
from collections.abc import Callable

from derivations.notation.tree import COMPARISONS
from derivations.refute import interval, matrix, scalar
from derivations.refute.matrix import Matrix, Value, as_matrix, as_scalar, entries
from derivations.refute.scalar import allows, sign
from derivations.refute.work import Undefined, Unknown


def count(value: Value) -> int:
    """A number of rows or columns."""
    found = scalar.whole(as_scalar(value), "a size")
    if not 1 <= found <= matrix.MOST_ENTRIES:
        raise Unknown("a size is too large" if found > 0 else "a matrix has no entries")
    return found


def _position(value: Value, length: int) -> int:
    index = scalar.whole(as_scalar(value), "an index")
    if not 1 <= index <= length:
        raise Undefined(f"{f'index {index}' if abs(index) < 10**9 else 'an index'} is outside 1 to {length}")
    return index - 1


def _index(value: Value, *indices: Value) -> Value:
    array = as_matrix(value)
    if len(indices) == 2:
        return array.rows[_position(indices[0], array.shape[0])][_position(indices[1], array.shape[1])]
    if array.shape[0] == 1:
        return array.rows[0][_position(indices[0], array.shape[1])]
    return array.rows[_position(indices[0], array.shape[0])][0]


def _row(value: Value, index: Value) -> Matrix:
    array = as_matrix(value)
    return matrix.column(array.rows[_position(index, array.shape[0])])


def _unit(index: Value, length: Value) -> Matrix:
    position = _position(index, count(length))
    return matrix.column(int(i == position) for i in range(count(length)))


def _comparison(relation: str) -> Callable[[Value, Value], bool]:
    def compare(a: Value, b: Value) -> bool:
        holds = (allows(relation, sign(gap)) for gap in entries(matrix.subtract(a, b)))
        return any(holds) if relation == "!=" else all(holds)

    return compare


def off_diagonal(value: Value) -> list[scalar.Scalar]:
    return [x for i, row in enumerate(as_matrix(value).rows) for j, x in enumerate(row) if i != j]


def _infinity() -> Value:
    raise Unknown("infinity is not a number to compute with")


OPERATORS: dict[str, Callable[..., Value]] = {
    **{relation: _comparison(relation) for relation in COMPARISONS},
    "+": matrix.add,
    "-": matrix.subtract,
    "*": matrix.multiply,
    "/": lambda a, b: matrix.multiply(a, scalar.reciprocal(as_scalar(b))),
    "^": matrix.power,
    "neg": lambda a: matrix.mapped(operator.neg, a),
    "T": matrix.transpose,
    "index": _index,
    "inv": matrix.inverse,
    "det": matrix.determinant,
    "trace": matrix.trace,
    "I": lambda n: matrix.diagonal([1] * count(n)),
    "diag": lambda v: matrix.diagonal(entries(v)),
    "ones": lambda n: matrix.column([1] * count(n)),
    "unit": _unit,
    "row": _row,
    "column": lambda value, j: _row(matrix.transpose(value), j),
    "invertible": lambda value: sign(matrix.determinant(value)) != 0,
    "diagonal": lambda value: not any(map(sign, off_diagonal(value))),
    "pi": interval.pi,
    "oo": _infinity,
    "True": lambda: True,
}
