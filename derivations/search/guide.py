"""A glance at a value in floating point, so that the search gives up at once on a goal that is false.

It only ever prunes: a mistake here can leave a line undecided, never make it proved.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import suppress
from random import Random
from typing import Any

import numpy as np

from derivations.kernel.algebra import BINDERS, Atom, Scalar
from derivations.kernel.context import Context, Signs
from derivations.kernel.matrices import Matrix, shape

POINTS = 8
TRIES = 12  # at a value for one variable
CLEAR = 1e-7  # a result smaller than this share of its terms may be rounding
_WHOLE = (0, 1, 1, 2, 2, 3, 3, 4, -1, -2)
_REAL = (0.0, 0.25, 0.5, 0.75, 0.125, 1.5, 2.0, 3.0, 5.0, -0.5, -1.25, -3.0)
_UNCLEAR = (ArithmeticError, ValueError, KeyError, IndexError)

Point = dict[Atom, Any]  # the variables' values, and those of the atoms worked out from them


def signs_seen(ctx: Context, value: Scalar) -> Signs:
    """Signs that the value takes at points which meet every assumption."""
    found = set()
    for point in () if value.variables.intersection(ctx.moving) else _points(ctx):
        with suppress(*_UNCLEAR):
            found.add(_sign(value, point))
    return frozenset(found)


def _points(ctx: Context) -> list[Point]:
    key = ("points", len(ctx.variables))
    if key not in ctx.memo:
        random, ctx.memo[key] = Random(ctx.depth), []
        starts = _points(ctx.parent) if ctx.parent else [Point()] * POINTS
        for start in starts * (1 if ctx.parent else 2):
            with suppress(*_UNCLEAR):
                if len(ctx.memo[key]) < POINTS:
                    ctx.memo[key].append(_extended(ctx, start, random))
    return ctx.memo[key]  # type: ignore[no-any-return]


def _extended(ctx: Context, start: Point, random: Random) -> Point:
    """The point with a value for each new variable. Raises ValueError if it breaks an assumption."""
    point = {v: start[v] for v in ctx.variables if v in start}
    for variable in sorted(ctx.variables - point.keys(), key=lambda v: (v.kind == "letter", v)):
        known = point.keys() | {variable}
        facts = [(f, signs) for f, signs in ctx.assumed if variable in f.variables and f.variables <= known]
        for _ in range(TRIES):
            point[variable] = 2.0**-12 if variable in ctx.moving else _draw(ctx, variable, point, random)
            with suppress(*_UNCLEAR):
                if all(_sign(f, dict(point)) in signs for f, signs in facts):
                    break
    for atom, solution in ctx.equations.items():
        if atom.kind == "variable":
            point[atom] = _number(solution, dict(point))
        elif atom.kind == "dot" and len(atom.args) == 2 and len(letters := _letters(atom)) == 1:
            degree = sum(letters[0] in x.variables for x in atom.args)  # Σp = 1 and uᵀu = 1, by scaling
            ratio = _number(solution, dict(point)) / _value(atom, dict(point))
            point[letters[0]] = point[letters[0]] * math.pow(ratio, 1 / degree)
    whole = (v for v in ctx.variables if v.args[1] == "integer")
    fits = all(np.all(point[v] == np.round(point[v])) for v in whole)
    fits &= all(point[v].shape == _shape(shape(v), point) for v in ctx.variables if v.kind == "letter")
    for fact, signs in ctx.assumed:
        fits = fits and _sign(fact, point, exact=signs != {0}) in signs
    for matrix, signs in ctx.entrywise:
        fits = fits and set(np.sign(_array(matrix, point)).flat) <= signs
    for word, rest in ctx.rules.items():
        fits = fits and not np.any(abs(_array(Matrix.word(*word) - rest, point)) > 1e-12)
    if not fits:
        raise ValueError("the point breaks an assumption")
    return point


def _letters(atom: Atom) -> list[Atom]:
    return [v for v in atom.variables if v.kind == "letter"]


def _draw(ctx: Context, variable: Atom, point: Point, random: Random) -> Any:
    choices: tuple[float, ...] = _WHOLE if variable.args[1] == "integer" else _REAL
    if variable.kind == "variable":
        return float(random.choice(choices))
    rows, columns = _shape(shape(variable), point)
    for matrix, signs in ctx.entrywise:
        if matrix.terms.get((variable,)) is not None and len(matrix.terms) <= 2:
            edge = -sum(c.offset for word, c in matrix.terms.items() if word != (variable,))
            choices = tuple(x for x in choices if np.sign(x - edge) in signs)
    entries = np.array([[float(random.choice(choices)) for _ in range(columns)] for _ in range(rows)])
    if variable.args[2] != "symmetric":
        return entries
    return (
        entries @ entries.T + np.eye(rows)
        if Matrix.word(variable) in ctx.semidefinite
        else entries + entries.T
    )


def _shape(sizes: tuple[Atom, ...], point: Point) -> tuple[int, ...]:
    lengths = tuple(round(_number(size.args[0], dict(point))) for size in sizes)
    if not all(1 <= length <= 9 for length in lengths):
        raise ValueError("no such small matrix")
    return lengths


def _terms(value: Scalar, point: Point) -> list[float]:
    below = math.prod(_number(f, point) ** k for f, k in value.divisors.items())
    return [float(c) * math.prod(_value(a, point) ** k for a, k in m) / below for m, c in value.terms.items()]


def _number(value: Scalar, point: Point) -> float:
    return math.fsum(_terms(value, point)) if len(value.terms) < 2 or _sign(value, point) else 0.0


def _sign(value: Scalar, point: Point, exact: bool = True) -> int:
    terms = _terms(value, point)
    result, scale = math.fsum(terms), sum(map(abs, terms))
    if abs(result) > CLEAR * scale:
        return 1 if result > 0 else -1
    if exact and (result or not all((term * 2**20).is_integer() and abs(term) < 2**20 for term in terms)):
        raise ArithmeticError("too close to call")
    return 0


def _array(matrix: Matrix, point: Point) -> Any:
    rows, columns = _shape(matrix.shape, point)
    parts = [(_product(w, point) if w else np.eye(rows)) * _number(c, point) for w, c in matrix.terms.items()]
    result = sum(parts, np.zeros((rows, columns)))
    return np.where(abs(result) < 1e-10 * sum(map(abs, parts)), 0.0, result)


def _product(word: tuple[Atom, ...], point: Point) -> Any:
    result = _value(word[0], point)
    for letter in word[1:]:
        result = result @ _value(letter, point)
    return result


def _bounded_exp(x: float) -> float:
    if abs(x) > 200:
        raise OverflowError("past the range in which floats can be trusted")
    return math.exp(x)


_OF_NUMBERS: dict[str, Callable[..., float]] = {
    "pi": lambda: math.pi,
    "exp": _bounded_exp,
    "log": math.log,
    "gamma": math.gamma,
    "erf": math.erf,
    "abs": abs,
    "root": math.sqrt,
    "power": math.pow,
    "parity": lambda k: 1.0 - 2 * (round(k) % 2),
    "above": lambda x: float(x > 0),
    "zero": lambda x: float(x == 0),
}


def _value(atom: Atom, point: Point) -> Any:
    if atom not in point:
        point[atom] = _worked_out(atom, point)
    return point[atom]


def _worked_out(atom: Atom, point: Point) -> Any:
    kind, args = atom.kind, atom.args
    if kind in BINDERS:
        ends = (
            (1, *_shape(args[2:], point))
            if kind == "vector"
            else [round(_number(e, point)) for e in args[2:]]
        )
        outer = {v: point[v] for v in atom.variables}
        terms = [
            _number(args[1], {**outer, args[0]: float(k)})
            for k in range(ends[0], min(ends[1], ends[0] + 30) + 1)
        ]
        if len(terms) > 30:
            raise OverflowError("too long a sum")
        return (
            np.array([terms]).T
            if kind == "vector"
            else math.prod(terms)
            if kind == "product"
            else _tidy(terms)
        )
    match kind:
        case "dot":
            sizes = np.abs(_value(args[0], point))
            for letter in args[1:]:
                sizes = sizes @ np.abs(_value(letter, point))
            return _clear(float(_product(args, point)[0, 0]), float(sizes[0, 0]))
        case "trace":
            return _tidy(list(np.diag(_product(args, point))))
        case "T":
            return _value(args[0], point).T
        case "ones" | "unit":
            rows = np.arange(1, _shape(args[-1:], point)[0] + 1)
            return (rows > 0 if kind == "ones" else rows == round(_number(args[0], point)))[:, None] * 1.0
        case "diag":
            return np.diag(_array(args[0], point)[:, 0])
        case "det" | "inv":
            matrix = _array(args[0], point)
            if np.linalg.cond(matrix) < 1e5:
                return float(np.linalg.det(matrix)) if kind == "det" else _cleaned(np.linalg.inv(matrix))
            if kind == "det" and np.linalg.cond(matrix) > 1e14:
                return 0.0
            raise ArithmeticError("nearly singular")
    return _OF_NUMBERS[kind](*(_number(arg, point) for arg in args))


def _cleaned(entries: Any) -> Any:
    """Rounding leaves specks where an entry is exactly 0, and a speck has a sign."""
    return np.where(abs(entries) < 1e-10 * abs(entries).max(), 0.0, entries)


def _tidy(terms: list[float]) -> float:
    return _clear(math.fsum(terms), sum(map(abs, terms)))


def _clear(result: float, scale: float) -> float:
    if result and abs(result) < CLEAR * scale:
        raise ArithmeticError("too close to call")
    return result
