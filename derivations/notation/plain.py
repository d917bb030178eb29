"""Sentences with LaTeX in them as plain text, for a comment that is read where nothing is typeset."""

from __future__ import annotations

import re
import unicodedata
from xml.etree.ElementTree import Element, fromstring

from derivations.notation.inline import Inline, Words
from derivations.notation.mathml import typeset

_SPACED = set("+−=<>≤≥≠∝∼≈∈∣→×⋅")
_SIGNS = str.maketrans({"\N{FUNCTION APPLICATION}": " ", "\N{VARIATION SELECTOR-1}": "", ",": ", "})
_ACCENTS = {"ˆ": "hat", "^": "hat", "¯": "bar", "‾": "bar", "~": "tilde", "˜": "tilde"}


def without_latex(words: str) -> str:
    """A formula that was typed in the notation is given as typed."""
    pieces = words.pieces if isinstance(words, Words) else (words,)
    return "".join(
        one.text if isinstance(one, Inline) else re.sub(r"\$\$?([^$]+)\$\$?", _plain, one) for one in pieces
    )


def _plain(formula: re.Match[str]) -> str:
    return " ".join(_written(fromstring(typeset(formula[1]))).split())


def _written(node: Element) -> str:
    parts = [_written(child) for child in node]
    match node.tag, parts:
        case "mfrac", [above, below]:
            return (
                f"{_one(above)}/{_one(below)} "
                if node.get("linethickness") is None
                else f"{above} choose {below}"
            )
        case "msqrt", _:
            return f"√{_one(''.join(parts))}"
        case "mover", [letter, accent] if accent in _ACCENTS:
            return f"{letter}_{_ACCENTS[accent]} "
        case "msup", [base, "⊤" | "′" as mark]:
            return base.rstrip() + mark.replace("⊤", "ᵀ")
        case "msubsup", [base, below, "⊤"]:
            return f"{base.rstrip()}_{_one(below)}ᵀ"
        case "msub" | "munder", [base, below]:
            return f"{base.rstrip()}_{_one(below)} "
        case "msup" | "mover", [base, above]:
            return f"{base.rstrip()}^{_one(above)} "
        case "msubsup" | "munderover", [base, below, above]:
            return f"{base.rstrip()}_{_one(below)}^{_one(above)} "
        case "mtr", _:
            return ", ".join(parts) + "; "
        case "mspace", _:
            return " " * ("width" in node.attrib)
    if node.tag == "mo" and node.text in _SPACED and node.get("lspace") != "0":
        return f" {node.text} "
    # A bold or a curly letter becomes the letter itself, which every font has.
    own = unicodedata.normalize("NFKC", node.text or "").translate(_SIGNS) if node.tag != "mn" else node.text
    return re.sub(r" +(?=[),/\]])|(?<=[a-z]{3}) +(?=\()", "", (own or "") + "".join(parts))


def _one(text: str) -> str:
    """In brackets, unless it is one symbol or one number."""
    text = text.strip()
    return text if re.fullmatch(r"[\d.]+|\S|[A-Z]+", text) else f"({text})"
