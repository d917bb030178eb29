"""Simpler values to try in place of a counterexample's."""

from __future__ import annotations

from collections.abc import Iterator

from derivations.refute import kinds, matrix
from derivations.refute.matrix import Matrix, entries
from derivations.refute.operators import count
from derivations.refute.sampling import Sampler, Values
from derivations.refute.scalar import is_exact


def simpler(values: Values, name: str, position: int, sampler: Sampler) -> Iterator[Values]:
    """The same values with one entry made simpler, simplest first. They may break the assumptions."""
    kind, current = sampler.kinds[name], entries(values[name])
    if position >= len(current) or not is_exact(current[position]):
        return
    if name in sampler.dimensions:
        yield from (
            _cropped({**values, name: size}, sampler) for size in range(1, min(count(values[name]), 4))
        )
        return
    options = kinds.simplest(kind.entries)
    if current[position] in options[:3]:
        return
    width = matrix.as_matrix(values[name]).shape[1]
    mirror = (
        position % width * width + position // width if kind.form in ("symmetric", "posdef") else position
    )
    for option in options:
        if option == current[position]:
            return
        changed = [option if i in (position, mirror) else x for i, x in enumerate(current)]
        yield {**values, name: matrix.refilled(values[name], changed)}


def _cropped(values: Values, sampler: Sampler) -> Values:
    for name, value in values.items():
        if isinstance(value, Matrix):
            height, width = sampler.shape(name, values)
            rows = [
                [value.rows[i % value.shape[0]][j % value.shape[1]] for j in range(width)]
                for i in range(height)
            ]
            values[name] = Matrix(rows, value.tall, value.wide)
    return values
