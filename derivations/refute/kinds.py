"""Small readable values of each kind, drawn at random, and the test that a value is of its kind."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from random import Random

from derivations.notation.document import Kind
from derivations.notation.tree import Number
from derivations.refute import matrix
from derivations.refute.matrix import Matrix, Value, entries
from derivations.refute.scalar import Scalar, as_whole, divide, is_exact, sign, tamed, total
from derivations.refute.work import Undefined, Unknown

WHOLE = ("integer", "count", "size", "binary")
MOODS = ("plain", "edge", "plain", "small", "wide", "flat", "large", "edge", "plain")


def _numbers(text: str) -> tuple[Scalar, ...]:
    return tuple(tamed(Fraction(word)) for word in text.split())


# For each kind of entry, the values of each mood. A plain value is never 0 or 1, at which too many
# wrong formulas are right. In a flat mood every entry takes the first edge value.
_TABLE = {
    "real": "2 3 -2 -1 1/2 -3 -1/2 3/2 4 5 | 0 0 1 -1 | 1/2 -1/2 1/3 -1/4 | 5 -6 7 -8 | 10 -10 1/10 30 -25",
    "positive": "2 3 1/2 3/2 4 5/2 5 2/3 | 1 1 2 1/2 | 1/2 1/3 1/4 1/5 | 5 6 7 9 | 10 1/10 20 1/20 2 1/2",
    "nonnegative": "2 3 1/2 3/2 4 5/2 | 0 0 1 | 0 1/2 1/3 1/4 | 5 6 7 9 | 10 1/10 20 0",
    "probability": "1/3 1/4 2/3 3/4 2/5 4/5 | 1/2 | 1/4 1/5 1/10 | 3/4 4/5 9/10 | 1/20 19/20 1/100 99/100",
    "integer": "2 3 -2 -1 -3 4 | 0 0 1 -1 | 0 1 -1 -2 | 5 -6 7 -5 | 10 -11 15 0",
    "count": "2 3 4 1 5 | 0 0 1 | 0 0 1 2 | 5 6 7 8 | 0 10 13 20",
    "size": "2 3 4 5 | 1 1 2 | 1 2 | 5 6 7 | 1 10 13",
    "binary": "0 1 | 0 1 | 0 | 1 | 0 1",
}
_POOLS = {
    entry: dict(zip(("plain", "edge", "small", "large", "wide"), map(_numbers, row.split("|")), strict=True))
    for entry, row in _TABLE.items()
}
_REAL_ENTRIES = _numbers("1 2 3 -1 -2 4 -3 2 1")  # whole numbers keep exact matrix algebra quick


def simplest(entry: str) -> tuple[Scalar, ...]:
    """The values of this kind that a reader would try first."""
    return tuple(x for x in _numbers("1 2 0 -1 3 1/2 -2 1/3") if allows(entry, x))


def draw_scalar(entry: str, mood: str, random: Random) -> Scalar:
    if mood == "flat":
        return _POOLS[entry]["edge"][0]
    if mood == "edge" and random.random() < 0.3:
        mood = "plain"
    return random.choice(_POOLS[entry][mood])


def draw(kind: Kind, shape: tuple[int, int], mood: str, random: Random) -> Value:
    if kind.form == "scalar":
        return draw_scalar(kind.entries, mood, random)
    height, width = shape

    def entry(entries: str = kind.entries) -> Scalar:
        if entries == "real" and mood == "plain":
            return random.choice(_REAL_ENTRIES)
        return draw_scalar(entries, mood, random)

    if kind.form == "simplex":
        weights = [entry("size") for _ in range(height)]
        mass = total(weights)
        return shaped(kind, [[divide(weight, mass)] for weight in weights])
    if kind.form == "posdef":
        reach = {"plain": 2, "edge": 1, "small": 1, "flat": 0}.get(mood, 3)
        lower = [
            [random.randint(-reach, reach) if j < i else int(i == j) for j in range(width)]
            for i in range(height)
        ]
        scales = [entry("size" if mood == "plain" else "positive") for _ in range(height)]
        half = matrix.multiply(Matrix(lower), matrix.diagonal(scales))
        return shaped(kind, matrix.as_matrix(matrix.multiply(half, matrix.transpose(Matrix(lower)))).rows)
    rows = [[entry() for _ in range(width)] for _ in range(height)]
    if mood == "edge" and random.random() < 0.4:  # equal rows: a constant vector, a singular matrix
        rows = [list(rows[0]) for _ in rows]
    if kind.form == "symmetric":
        rows = [[rows[min(i, j)][max(i, j)] for j in range(width)] for i in range(height)]
    return shaped(kind, rows)


def shaped(kind: Kind, rows: Sequence[Sequence[Scalar]]) -> Value:
    """These rows as a value of the kind; a size written as 1 is no axis."""
    axes = [size != Number(Fraction(1)) for size in kind.sizes]
    wide = axes[-1] and kind.form not in ("vector", "simplex")
    return Matrix(rows, axes[0], wide) if axes[0] or wide else rows[0][0]


def allows(entry: str, x: Scalar) -> bool:
    if entry in WHOLE:
        k = as_whole(x)
        return (
            k is not None and {"integer": True, "count": k >= 0, "size": k >= 1, "binary": k in (0, 1)}[entry]
        )
    if entry == "real":
        return True
    return bool(sign(x) >= (entry != "nonnegative") and (entry != "probability" or sign(1 - x) > 0))


def is_of(kind: Kind, value: Value) -> bool:
    values = entries(value)
    try:
        if kind.form == "simplex":
            return total(values) == 1 and all(sign(x) > 0 for x in values)
        if kind.form in ("symmetric", "posdef"):
            if any(entries(matrix.subtract(value, matrix.transpose(value)))):
                return False
            if kind.form == "posdef" and len(matrix.factor(value)) ** 2 != len(values):
                return False
        return all(allows(kind.entries, x) for x in values)
    except (Undefined, Unknown):
        return False


def directions(kind: Kind, value: Value) -> list[list[Scalar]]:
    """A basis of the changes that keep a value's form, each as a flat list of entries."""
    height, width = matrix.as_matrix(value).shape
    cells = [(i, j) for i in range(height) for j in range(width)]
    if kind.form == "simplex":
        return [[(i == k) - (i == height - 1) for i in range(height)] for k in range(height - 1)]
    if kind.form in ("symmetric", "posdef"):
        return [[int(cell in ((i, j), (j, i))) for cell in cells] for i, j in cells if i <= j]
    return [[int(cell == chosen) for cell in cells] for chosen in cells]


def orthogonal(order: int, random: Random) -> list[list[Scalar]]:
    """A random orthogonal matrix of fractions: a signed permutation, turned by Pythagorean angles."""
    rows: list[list[Scalar]] = [
        [random.choice((1, -1)) * (j == k) for j in range(order)] for k in random.sample(range(order), order)
    ]
    for i in range(order - 1):
        cosine, sine = (Fraction(x, 5) for x in random.choice(((3, 4), (4, 3), (3, -4))))
        pairs = list(zip(rows[i], rows[i + 1], strict=True))
        rows[i] = [tamed(cosine * a - sine * b) for a, b in pairs]
        rows[i + 1] = [tamed(sine * a + cosine * b) for a, b in pairs]
    return rows


def structured(value: Value, random: Random) -> Iterator[Value]:
    """Values of the same shape that solve the usual nonlinear matrix equations."""
    height, width = matrix.as_matrix(value).shape
    order = max(height, width)
    if order > 8 or not all(map(is_exact, entries(value))):
        return
    frame = Matrix(orthogonal(order, random))
    found: list[Value] = [frame]
    if height == width:
        skew = Matrix(
            [[random.randint(-1, 2) if j > i else int(i == j) for j in range(order)] for i in range(order)]
        )
        for basis, spectrum in ((skew, (0, 1)), (frame, (0, 1)), (skew, (1, -1)), (frame, (1, -1))):
            scaled = matrix.multiply(basis, matrix.diagonal([random.choice(spectrum) for _ in range(order)]))
            found.append(matrix.multiply(scaled, matrix.inverse(basis)))
        found.append(matrix.subtract(skew, matrix.diagonal([1] * order)))
    found.append(Matrix([[i * x for x in entries(value)[:width]] for i in range(1, height + 1)]))
    random.shuffle(found)
    found += [matrix.diagonal([1] * order), matrix.diagonal([0] * order)]
    for candidate in found:
        yield matrix.refilled(
            value, (x for row in matrix.as_matrix(candidate).rows[:height] for x in row[:width])
        )
