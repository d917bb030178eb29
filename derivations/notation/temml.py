"""Temml's MathML, grouped as math-core's is. A page finds the terms and factors of a line by its groups."""

from __future__ import annotations

from xml.etree.ElementTree import Element, fromstring, tostring

_APPLIED = "\N{FUNCTION APPLICATION}"
_THIN = ".16em"


def as_math_core(mathml: str) -> str:
    formula = fromstring(mathml)
    _regroup(formula)
    if [child.tag for child in formula] == ["mrow"] and not formula.findall("mrow/*[@fence]"):
        formula[:] = formula[0]
    return tostring(formula, "unicode")


def _regroup(node: Element) -> None:
    for k, child in enumerate(node):
        _regroup(child)
        if child.tag == "mrow" and [one.tag for one in child] in (["munder"], ["munderover"], ["msubsup"]):
            node[k] = child[0]  # a sum's sign, which as a group would pass for a factor
        elif child.get("form") == "prefix" and child.text in ("+", "−"):
            child.attrib.update(lspace="0", rspace="0")
        elif k and child.tag == "mrow" and _is_function(child) and node[k - 1].tag not in ("mo", "mspace"):
            child.insert(0, Element("mspace", width=_THIN))


def _is_function(group: Element) -> bool:
    """As log is, with nothing before it."""
    return [one.tag for one in group[:2]] == ["mi", "mo"] and group[1].text == _APPLIED
