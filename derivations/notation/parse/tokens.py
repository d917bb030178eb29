"""From characters, as people type them, to tokens."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from derivations.notation.alphabet import GREEK
from derivations.notation.errors import NotationError, shortened
from derivations.notation.limits import MAX_CHARACTERS, MAX_LINE_TOKENS, MAX_NAME


class Token(NamedTuple):
    """`kind` is `name`, `number`, `side` (of a limit), `end` or an operator.

    `text` is in ASCII, and `typed` as it was typed.
    """

    kind: str
    text: str
    typed: str
    line: int
    column: int
    spaced: bool

    def error(self, message: str, suggestion: str = "") -> NotationError:
        return NotationError(message, self.line, self.column, suggestion)


class Row(NamedTuple):
    """One line of a file. `comment` is None where the line has none."""

    tokens: list[Token]
    comment: str | None
    indent: int


OPENING = {"(": ")", "[": "]", "{": "}"}
CLOSING = frozenset(OPENING.values())
BARS = ("|", "‖")
SCRIPT_N = "𝒩"  # the name N, but with a bar it is Normal even where N is a size

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴷᴹᴺᵅᵝᵞᵟᶿ"
_LOWERED = "₀₁₂₃₄₅₆₇₈₉ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ"
_FRACTIONS = "½⅓⅔¼¾⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
_ACCENTS = {"\u0304": "bar", "\u0305": "bar", "\u0302": "_hat", "\u0303": "_tilde"}
_INVISIBLE = "\ufeff\u200b\u200c\u200d\u200e\u200f\u2060\u2061\u00ad\x1a"
_KEPT = frozenset(_RAISED + _LOWERED + _FRACTIONS + "ᵀ´")
_LOOKALIKES = {"ɑ": "α", "∆": "Δ", "Β": "B", "Ι": "I", "Τ": "T", "Χ": "X", "\u2062": " "}

_SPELLINGS = {
    "+": "+",
    "-": "- − – — ‐ ‒",
    "*": "* × · ⋅ ∗ ∙ • @",
    "/": "/ ÷ ⁄ ∕",
    "^": "^ **",
    "'": "' ’ ‘ ′ ´ ʼ",
    "T": "ᵀ ⊤ ^⊤ ^{⊤}",
    "=": "= == := ≔ ≡",
    "!=": "!= ≠ <>",
    "<=": "<= ≤ ⩽ ≦",
    ">=": ">= ≥ ⩾ ≧",
    "propto": "∝",
    "=>": "=> ==> ⇒ ⟹",
    "<=>": "<=> <==> ⇔ ⟺",
    "and": "& && ∧ ∩",
    "or": "∨ ∪",
    "~": "~ ∼",
    "⊥": "⊥ ⊥⊥ ⫫ ⟂ ⟂⟂",
    "..": ".. ... … ⋯",
    "|": "| ∣",
    "‖": "‖ ∥",
    **{symbol: symbol for symbol in "<>()[]{},;:.!√¬∈"},
}
_OPERATORS = {typed: kind for kind, spellings in _SPELLINGS.items() for typed in spellings.split()}
_SYMBOLS = {"∞": "oo", "∑": "Sum", "∏": "Product", "∫": "Integral"}
_ADVICE = {
    "\\": "LaTeX commands are not read: write alpha for \\alpha, and (a)/(b) for \\frac{a}{b}",
    "$": "leave out the dollar signs",
    "%": "a comment begins with #, a percentage is written /100, and a remainder is not supported",
    **dict.fromkeys("≈≃≅", "only exact relations are supported: =, <, <=, >, >= and propto(x)"),
    **dict.fromkeys("∂∇", "write a derivative or a gradient as diff(e, x)"),
    **dict.fromkeys('"“”', "leave out the quotation marks; a comment begins with #"),
    "±": "write one chain for each sign",
    "→": "a limit is written Limit(e, t, a), and an implication =>",
    "?": "if this was a Greek letter or a symbol, it was lost in saving: save the file as UTF-8",
}

_GREEK = "".join(GREEK)
_MARKS = "".join(_ACCENTS) + _LOWERED
_TOKEN = re.compile(
    rf"""(?P<space>\s+|\\\s*$)
    |(?P<number>(?:[0-9]+(?:\.[0-9]+|\.(?![A-Za-z.]))?|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?)
    |(?P<T>\.T(?![A-Za-z0-9_]))
    |(?P<name>(?:[{_GREEK}](?:bar|hat|tilde)?[0-9{_MARKS}]*
        |[A-Za-z][A-Za-z0-9]*[{_MARKS}]*|(?=[_{_LOWERED}])[{_LOWERED}]*)
        (?:_(?:\{{[A-Za-z0-9{_GREEK}]+\}}|[{_GREEK}]|[A-Za-z0-9]*)[{_MARKS}]*)*)
    |(?P<side>(?:\^?(?:\+-|[-+−±])|[⁺⁻]|\^\{{[-+−]\}})(?=\s*\)))
    |(?P<raised>[{_RAISED}]+)
    |(?P<operator>{"|".join(map(re.escape, sorted(_OPERATORS, key=len, reverse=True)))})
    |(?P<other>.)""",
    re.VERBOSE,
)
_SPELLED_OUT = str.maketrans({**GREEK, **_ACCENTS, "{": "", "}": ""})


def rows(text: str) -> Iterator[Row]:
    """The lines of a text, as tokens."""
    for number, line in enumerate(lines(text), start=1):
        code, mark, comment = line.partition("#")
        code = code.rstrip()
        tokens = list(islice(_tokens(code, number), MAX_LINE_TOKENS + 1)) if code else []
        if len(tokens) > MAX_LINE_TOKENS:
            raise tokens[-1].error(
                f"this line is past the limit of {MAX_LINE_TOKENS:,} symbols", "split it up"
            )
        wide = code.lstrip(_INVISIBLE).expandtabs(4)
        yield Row(tokens, comment.strip() if mark else None, len(wide) - len(wide.lstrip()))


def lines(text: str) -> list[str]:
    if len(text) > MAX_CHARACTERS:
        raise NotationError(
            f"the text is past the limit of {MAX_CHARACTERS:,} characters", suggestion="split it up"
        )
    return re.split("\r\r\n|\r\n|[\r\n\x85\u2028\u2029]", text.lstrip("\ufeff"))


def spelled(tokens: Sequence[Token]) -> str:
    """Tokens as they were typed, short enough for a message."""
    return shortened("".join(" " * token.spaced + token.typed for token in tokens).strip())


@lru_cache(maxsize=1024)
def _plain(character: str) -> str:
    """A character without its font, and with its accent set apart."""
    if character in _INVISIBLE:
        return ""
    if character in _KEPT or character in _OPERATORS:
        return character
    plain = unicodedata.normalize("NFKD", character)
    return _LOOKALIKES.get(plain, plain) if plain[1:] in ("", *_ACCENTS) else character


def _tokens(code: str, line: int) -> Iterator[Token]:
    columns: Sequence[int] = range(1, len(code) + 1)
    original = code
    if not (code.isascii() and code.isprintable()):
        plain = [_plain(character) for character in code]
        columns = [column for column, piece in enumerate(plain, start=1) for _ in piece]
        code = "".join(plain)
    spaced = True
    for match in _TOKEN.finditer(code):
        group, typed = match.lastgroup or "", match.group()
        if group == "operator":  # half of all tokens
            kind = _OPERATORS[typed]
            yield Token(kind, kind, typed, line, columns[match.start()], spaced)
        elif group != "space":
            token = Token(group, typed, typed, line, columns[match.start()], spaced)
            if typed in _FRACTIONS and code[match.start() - 1 : match.start()].isdecimal():
                raise token.error(f"a number before `{typed}` could be added or multiplied", "write + or *")
            if typed == "?" and not code[match.end() :].strip(" ."):  # elsewhere it is a letter that was lost
                yield token._replace(kind="?")
            elif typed == "N" and original[token.column - 1] == SCRIPT_N:
                yield token._replace(typed=SCRIPT_N)
            else:
                yield from _read(token)
        spaced = group == "space"


def _read(token: Token) -> Iterator[Token]:
    typed = token.typed
    if token.kind == "name":
        name = typed if typed.isascii() and "{" not in typed else _ascii_name(typed)
        if len(name) > MAX_NAME:
            raise token.error(f"this name is past the limit of {MAX_NAME} characters", "shorten it")
        kind = name if name in ("propto", "and", "or") else "name"
        yield Token(kind, name, typed, token.line, token.column, token.spaced)
    elif token.kind in ("number", "T"):
        yield token._replace(text=typed.replace("−", "-"))
    elif token.kind == "side":
        signs = unicodedata.normalize("NFKC", typed).strip("^{}")
        yield token._replace(text=signs.replace("−", "-").replace("±", "+-"))
    elif typed in "⌊⌈":
        yield token._replace(kind="name", text="floor" if typed == "⌊" else "ceil", typed="")
        yield token._replace(kind="(", text="(", spaced=False)
    elif typed in "⌋⌉":
        yield token._replace(kind=")", text=")")
    elif typed in _SYMBOLS:
        yield token._replace(kind="name", text=_SYMBOLS[typed])
    elif token.kind == "raised" or typed in _FRACTIONS:
        if len(typed) > MAX_NAME:
            raise token.error(f"this superscript is past the limit of {MAX_NAME} characters", "use ^")
        inner = list(_tokens(f"({unicodedata.normalize('NFKC', typed)})", token.line))
        yield token._replace(kind="raised" if token.kind == "raised" else "(")
        for part in inner if token.kind == "raised" else inner[1:]:
            yield part._replace(typed="", column=token.column, spaced=False)
    else:
        shown = f"`{typed}`" if typed.isprintable() else f"U+{ord(typed):04X}"
        advice = "this symbol is not supported" if typed.isprintable() else "it is invisible: remove it"
        if typed.isalpha():
            advice = "names are made of Latin and Greek letters, digits and _"
        raise token.error(f"the character {shown} has no meaning here", _ADVICE.get(typed, advice))


def _ascii_name(typed: str) -> str:
    """σ₀ is sigma0, xᵢ is x_i, x̄ is xbar and ŵ is w_hat."""
    marked = re.sub(f"(?<![{_LOWERED}_])(?=[{_LOWERED[10:]}])", "_", typed)
    return unicodedata.normalize("NFKC", marked.translate(_SPELLED_OUT))
