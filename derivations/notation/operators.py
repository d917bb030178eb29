"""One record for each built-in. The parser, the shape checker, the limits and the printers read these.

To add a function, add its record here, its rule to the kernel and its numerics to the refuter. Those two
stay apart, so that each is a check on the other.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum

# A shape, as rows and columns. Within one record, a letter is the same size wherever it stands.
Pattern = tuple[str, str]

NUMBER = ("1", "1")
COLUMN = ("n", "1")
SQUARE = ("n", "n")
MATRIX = ("n", "d")
SIZE = ("size", "n")  # a whole number, which is the n of the other patterns


class Standing(Enum):
    """What becomes of a built-in when a file uses its name for something else."""

    HIDDEN = "the file's own name wins, so adding such a built-in changes no file's meaning"
    REDEFINABLE = "`define name(x)` wins; a declared name wins except before a bracket"
    FIXED = "`define name(x)` is refused; a declared name wins except before a bracket"


@dataclass(frozen=True)
class Function:
    """A built-in whose arguments are plain expressions. In a tree it is `Apply(name, arguments)`."""

    name: str
    parameters: Mapping[str, Pattern]
    gives: Pattern = NUMBER
    domain: str = ""  # where it is defined, with each parameter in braces; empty for everywhere
    spellings: tuple[str, ...] = ()  # besides its name in lower case and with a capital
    latex: str = ""  # before its brackets; empty for its name upright, or for a layout in latex/printer.py
    sympy: str = ""
    estimate: Callable[..., float] | None = None  # a rough value, to see how large a constant is
    explosive: bool = False  # whether a large argument gives a value too long to write down
    variadic: bool = False  # whether f(a, b, c) may be written for f(f(a, b), c)
    misfit: str = ""  # the way out for other shapes, where they are notation that we lack and not a mistake
    standing: Standing = Standing.HIDDEN

    @property
    def usage(self) -> str:
        return f"{self.name}({', '.join(self.parameters)})"

    @property
    def of_numbers(self) -> bool:
        return all(pattern == NUMBER for pattern in self.parameters.values())


@dataclass(frozen=True)
class Construct:
    """A built-in with a grammar of its own, which is in parse/calls.py."""

    name: str
    usage: str
    spellings: tuple[str, ...] = ()
    standing: Standing = Standing.HIDDEN


_X = {"x": NUMBER}
_A_B = {"a": NUMBER, "b": NUMBER}
_FIXED, _REDEFINABLE = Standing.FIXED, Standing.REDEFINABLE
_OFF_THE_POLES = "{x} is not 0, -1, -2, ..."

_FUNCTIONS = (
    Function("exp", _X, latex=r"\exp", sympy="exp", estimate=math.exp, explosive=True, standing=_FIXED),
    Function("log", _X, domain="{x} > 0", spellings=("ln",), sympy="log", estimate=math.log, standing=_FIXED),
    Function("sqrt", _X, domain="{x} >= 0", sympy="sqrt", estimate=math.sqrt, standing=_FIXED),
    Function(
        "abs",
        _X,
        sympy="Abs",
        estimate=abs,
        misfit="write det(A) for a determinant, norm(v) for a length, "
        "or Vector(abs(v[i]), (i, 1, n)) for each entry",
        standing=_FIXED,
    ),
    Function("sign", _X, spellings=("sgn",), sympy="sign", standing=_FIXED),
    Function("max", _A_B, latex=r"\max", sympy="Max", estimate=max, variadic=True, standing=_FIXED),
    Function("min", _A_B, latex=r"\min", sympy="Min", estimate=min, variadic=True, standing=_FIXED),
    Function("erf", _X, sympy="erf", standing=_REDEFINABLE),
    Function(
        "Gamma",
        _X,
        domain=_OFF_THE_POLES,
        latex=r"\Gamma",
        sympy="gamma",
        estimate=math.gamma,
        explosive=True,
        standing=_FIXED,
    ),
    Function("digamma", _X, domain=_OFF_THE_POLES, latex=r"\psi", sympy="digamma", standing=_REDEFINABLE),
    Function(
        "factorial",
        _X,
        domain="{x} is not -1, -2, ...",
        sympy="factorial",
        estimate=lambda x: math.gamma(x + 1),
        explosive=True,
        standing=_FIXED,
    ),
    Function(
        "Beta",
        _A_B,
        domain="none of {a}, {b} and their sum is 0, -1, -2, ...",
        spellings=("B",),
        latex=r"\mathrm{B}",
        sympy="beta",
        explosive=True,
        standing=_FIXED,
    ),
    Function(
        "binomial",
        {"n": NUMBER, "k": NUMBER},
        domain="{n} is not -1, -2, ...",
        spellings=("choose", "binom", "comb"),
        sympy="binomial",
        explosive=True,
        standing=_FIXED,
    ),
    Function(
        "inv",
        {"A": SQUARE},
        gives=SQUARE,
        domain="{A} is invertible",
        spellings=("inverse", "Inverse"),
        sympy="Inverse",
        standing=_FIXED,
    ),
    Function("det", {"A": SQUARE}, latex=r"\det", sympy="Determinant", standing=_FIXED),
    Function(
        "trace",
        {"A": SQUARE},
        spellings=("tr", "Tr"),
        latex=r"\operatorname{tr}",
        sympy="Trace",
        standing=_FIXED,
    ),
    Function(
        "diag",
        {"v": COLUMN},
        gives=SQUARE,
        sympy="DiagMatrix",
        misfit="the diagonal of a matrix is Vector(A[i, i], (i, 1, n)), and a row v gives diag(v.T)",
        standing=_REDEFINABLE,
    ),
    Function(
        "I",
        {"d": SIZE},
        gives=SQUARE,
        spellings=("eye", "Identity", "identity"),
        sympy="Identity",
        standing=_FIXED,
    ),
    Function("ones", {"n": SIZE}, gives=COLUMN, standing=_REDEFINABLE),
    Function("unit", {"i": NUMBER, "n": SIZE}, gives=COLUMN, domain="1 <= {i} <= {n}", standing=_REDEFINABLE),
    Function(
        "row",
        {"X": MATRIX, "i": NUMBER},
        gives=("d", "1"),
        domain="{X} has a row {i}",
        standing=_REDEFINABLE,
    ),
    Function(
        "column",
        {"X": MATRIX, "j": NUMBER},
        gives=COLUMN,
        domain="{X} has a column {j}",
        standing=_REDEFINABLE,
    ),
)

_CONSTRUCTS = (
    Construct("Sum", "Sum(e, (i, 1, n))", ("Sigma",), _FIXED),
    Construct("Product", "Product(e, (i, 1, n))", ("prod", "Prod", "Pi"), _FIXED),
    Construct("Vector", "Vector(e, (i, 1, n))", (), _FIXED),
    Construct("Integral", "Integral(e, (x, a, b))", ("integrate",), _FIXED),
    Construct("Expect", "Expect(e, (y, mean, variance))", (), _FIXED),
    Construct("Limit", "Limit(e, t, a)", ("lim",), _FIXED),
    Construct("at", "at(e, x, value)", (), _FIXED),
    Construct("diff", "diff(e, x)", ("Derivative", "grad"), _FIXED),
    Construct("Piecewise", "Piecewise((e, condition), (e, True))", (), _FIXED),
    Construct("norm", "norm(v)"),
    Construct("transpose", "transpose(A)"),
)

FUNCTIONS = {function.name: function for function in _FUNCTIONS}
BUILT_INS: dict[str, Function | Construct] = {**FUNCTIONS, **{one.name: one for one in _CONSTRUCTS}}

# Every way to type a built-in. A single letter has no second case: i is not I.
SPELLINGS = {
    spelling: built_in
    for name, built_in in BUILT_INS.items()
    for spelling in (name, *built_in.spellings, *((name.lower(), name.title()) if len(name) > 1 else ()))
}

# The operators that make a matrix out of scalars alone.
MATRIX_MAKERS = frozenset(
    {"Vector", "IntegralSpace", "IntegralSimplex"}
    | {function.name for function in _FUNCTIONS if SIZE in function.parameters.values()}
)
