"""The notation's functions and densities, for the answer box, which so needs no list of its own."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache

from derivations.book.interactive.trees import Json, browser_tree
from derivations.derive.explicit import explicit
from derivations.notation.document import Declaration, Kind, Scope
from derivations.notation.families import FAMILIES, Family, law_of
from derivations.notation.meaning.defined import definition
from derivations.notation.operators import FUNCTIONS, VARIANTS, Function
from derivations.notation.tree import Apply, Name

_WHOLE = ("binary", "count", "integer", "size")


@cache
def functions() -> dict[str, Json]:
    """Each has `spellings`, the `counts` of its arguments (none for any), and perhaps a `definition`."""
    return {name: _function(one) for name, one in FUNCTIONS.items()}


@cache
def densities() -> dict[str, Json]:
    """Of the continuous families of numbers. In a `definition` the value comes before the parameters."""
    plain = (one for one in FAMILIES.values() if one.form == "scalar" and not (one.vectors or one.matrices))
    return {one.name: _density(one) for one in plain if one.entries not in _WHOLE}


def _function(function: Function) -> Json:
    variants = [function, *filter(None, [VARIANTS.get(function.name)])]
    record: dict[str, Json] = {
        "spellings": [] if function.variant_of else [function.name, *function.spellings],
        "counts": [] if function.variadic else [len(one.parameters) for one in variants],
    }
    if function.definition and function.of_numbers:
        record["definition"] = browser_tree(definition(function.name, _arguments(function.parameters)))
    return record


def _density(family: Family) -> Json:
    value, *parameters = arguments = _arguments(["x", *family.parameters])
    scope = Scope(tuple(Declaration(one.name, Kind()) for one in arguments))
    density = explicit(Apply("pdf", (value, law_of(family, tuple(parameters)))), scope)
    spellings = [family.name, *family.spellings]
    return {"spellings": spellings, "count": len(parameters), "definition": browser_tree(density)}


def _arguments(parameters: Iterable[str]) -> list[Name]:
    """#0, #1 and so on, which no typed name can capture."""
    return [Name(f"#{k}") for k, _ in enumerate(parameters)]
