"""A displayed formula that marks what is new in it, and wraps at its operators on a narrow screen.

Browsers do not break MathML, so a long formula is cut into several `<math>` elements that flow like words.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from difflib import SequenceMatcher
from html import escape
from xml.etree.ElementTree import Element, fromstring, tostring

from derivations.notation.mathml import typeset

_PHONE = 14.0  # the em that a line has on a phone
_SHRUNK = 17.0  # and when its type is as small as it may be
_RELATIONS = set("=<>≤≥≠∝∼")
_SIGNS = set("+−")
_OPENING, _CLOSING = set("([{"), set(")]}")
_TIMES, _NO_BRACKET = "⋅", "\N{INVISIBLE SEPARATOR}"
_BARS = set("|‖")
_LARGE = set("∑∏∫")
_SCRIPTS = ("msub", "msup", "msubsup", "munder", "mover", "munderover")


def line_html(tex: str, before: str = "", relation: str = "") -> str:
    """The formula `relation tex`, with the parts marked that the formula `before` lacks."""
    formula = fromstring(typeset(tex, True))
    if before:
        _mark_changes(formula, fromstring(typeset(before, True)))
    sign = _html(_math(fromstring(typeset(relation, True)), "relation")) if relation else ""
    cut = list(_parts(formula))
    parts = "".join(_html(part) for part in _flowing(cut))
    # A part that cannot be cut, such as a wide matrix, tells the style sheet how far to shrink it.
    widest = max(_total(part) + bool(k) for k, (part, _) in enumerate(cut)) + 1.5 * bool(relation)
    size = f' style="--em:{widest:.1f}"' if widest > _PHONE + 1.5 else ""
    source = escape(f"{relation} {tex}".strip())
    return f'<div class="line" data-tex="{source}"{size}>{sign}<span>{parts}</span></div>'


def lines_set_aside(markdown: str) -> tuple[str, list[str]]:
    """The text with a number for each line, whose tags Markdown would be slow to read and leave alone."""
    lines: list[str] = []

    def numbered(line: re.Match[str]) -> str:
        lines.append(line[0])
        return f'<div class="line">{len(lines) - 1}</div>'

    return re.sub(r'<div class="line" data-tex=.*?</div>', numbered, markdown), lines


def lines_put_back(html: str, lines: list[str]) -> str:
    return re.sub(r'<div class="line">(\d+)</div>', lambda number: lines[int(number[1])], html)


def _html(node: Element) -> str:
    return tostring(node, "unicode").replace(" />", "/>")


def _math(nodes: Iterable[Element], kind: str) -> Element:
    math = Element("math", {"class": kind} if kind else {})
    math.extend(nodes)
    return math


def _flowing(cut: list[tuple[list[Element], bool]], beside: float = 0) -> list[Element]:
    for part, _ in cut:
        for node in part:
            _let_wrap(node, beside + _total(part) - _width(node))
    return [_math(part, "factor" * factor) for part, factor in cut]


def _let_wrap(node: Element, beside: float) -> None:
    """Cut the inside of each wide fraction too. Its parts flow in a box that the fraction holds.

    `beside` is the em that the rest of its row takes.
    """
    for k, child in enumerate(node):
        if _width(node) + beside <= _SHRUNK:
            return
        room = max(_PHONE - beside, _PHONE / 2)
        cut = list(_parts(child, room)) if node.tag == "mfrac" and child.tag == "mrow" else []
        if len(cut) > 1:
            kind = "wrapping new" if child.get("class") == "new" else "wrapping"
            box = Element("span", {"class": kind, "style": f"--beside:{_PHONE - room:.1f}em"})
            box.extend(_flowing(cut, beside))
            node[k] = Element("mtext")
            node[k].append(box)
        elif node.tag not in _SCRIPTS or k == 0:
            _let_wrap(child, beside + (_width(node) - _width(child)) * (node.tag not in ("mfrac", "mtable")))


def _mark_changes(formula: Element, before: Element) -> None:
    leaves = _leaves(formula)
    old, new = ([leaf.text for leaf in side] for side in (_leaves(before), leaves))
    kept: set[Element] = set()
    for _, start, size in SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks():
        run = leaves[start : start + size]
        # A lone letter or bracket amid changes is a coincidence, not something kept.
        if sum(leaf.tag != "mo" for leaf in run) > (0 if start == 0 or start + size == len(new) else 1):
            kept.update(run)

    def mark(node: Element) -> None:
        inside = _leaves(node)
        # A bracket keeps its partner's colour.
        if inside and kept.isdisjoint(inside) and node.text not in _OPENING | _CLOSING:
            node.set("class", "new")
        else:
            for child in node:
                mark(child)

    for node in formula:
        mark(node)


def _leaves(node: Element) -> list[Element]:
    return [leaf for leaf in node.iter() if leaf.text and leaf.text.strip().isprintable()]


def _parts(formula: Element, room: float = _PHONE) -> Iterator[tuple[list[Element], bool]]:
    """Runs that stay on one line, each with whether it multiplies the run before it."""
    if _width(formula) <= room:
        yield list(formula), False
        return
    units = list(_units([inner for node in formula for inner in _opened(node)]))
    part: list[Element] = []
    factor = False
    for piece, multiplies in _pieces(units, room - 2):
        first = piece[0]
        crowded = _total(part) > 3 and _total(part + piece) > room - 2
        if crowded and _last(part).tag == "munder":  # arg min keeps its operand, if a line can hold both
            crowded = _total(part + piece) > _SHRUNK
        if part and (_is_operator(first) or _starts_clause(part, first) or crowded):
            yield part, factor
            part, factor = [], multiplies
            if _is_operator(first) or first.text == _TIMES:
                first.set("form", "infix")
        part += piece
    yield part, factor


def _pieces(units: list[list[Element]], room: float) -> Iterator[tuple[list[Element], bool]]:
    """The terms' factors, each with whether it follows another. One wider than `room` is cut further."""
    before: list[Element] = []
    for factor in _runs(units, _may_break):
        multiplies = bool(before) and _ends_factor(before, factor[0][0]) and _starts_factor(factor[0][0])
        before = [node for unit in factor for node in unit]
        for run in _runs(factor, _may_break_at_need) if _total(before) > room else [factor]:
            yield [node for unit in run for node in unit], multiplies
            multiplies = False


def _runs(
    units: list[list[Element]], breaks: Callable[[list[Element], Element], bool]
) -> list[list[list[Element]]]:
    runs = [units[:1]]
    for unit in units[1:]:
        if breaks([node for earlier in runs[-1] for node in earlier], unit[0]):
            runs.append([])
        runs[-1].append(unit)
    return runs


def _may_break(before: list[Element], node: Element) -> bool:
    between_factors = _ends_factor(before, node) and _starts_factor(node)
    return _is_operator(node) or node.text == _TIMES or _starts_clause(before, node) or between_factors


def _may_break_at_need(before: list[Element], node: Element) -> bool:
    """After a comma, a condition's bar, or a sign such as ∫ or arg max, and before a differential."""
    last = _last(before)
    sign = _nucleus(last)
    opens = sign.text in _LARGE | set(",∣") or _is_middle(sign) or last.tag == "munder"
    return node.tag != "mspace" and (opens or _is_differential(node))


def _is_operator(node: Element) -> bool:
    return node.tag == "mo" and node.text in _RELATIONS | _SIGNS and node.get("lspace") != "0"


def _units(nodes: list[Element]) -> Iterator[list[Element]]:
    """The nodes one by one, except that a short bracket stays whole."""
    start = 0
    while start < len(nodes):
        end, depth, barred = start, 0, False
        while end == start or (depth > 0 or barred) and end < len(nodes):
            nucleus = _nucleus(nodes[end])
            text = nucleus.text
            barred ^= text in _BARS and not _is_middle(nucleus)
            depth, end = depth + (text in _OPENING) - (text in _CLOSING), end + 1
        if _total(nodes[start:end]) > _PHONE - 2:
            end = start + 1
        yield nodes[start:end]
        start = end


def _opened(node: Element) -> list[Element]:
    """The contents of a group too wide for a phone, its brackets fixed at the height they would have."""
    group = node[0] if node.tag in ("msup", "msub") else node
    if (
        group.tag not in ("mrow", "mpadded")
        or _width(node) <= _PHONE - 2
        or node.find(".//mtable") is not None
    ):
        return [node]
    inner = list(group)
    ends = inner[0].text, inner[-1].text
    bracketed = ends[0] in _OPENING and ends[1] in _CLOSING or ends == (_NO_BRACKET, "|")
    if bracketed and inner[0].get("stretchy") != "false":
        tags = {one.tag for one in group.iter()}
        size = "2.6em" if "munderover" in tags else "2.3em" if "mfrac" in tags else "1.2em"
        for bracket in (inner[0], inner[-1]):
            bracket.attrib.update(minsize=size, maxsize=size, symmetric="true", stretchy="true")
    elif group is not node:
        return [node]
    if group is not node:
        power, closing = Element(node.tag), Element("mrow")  # a bracket stretches only within a row
        closing.append(inner[-1])
        power.extend([closing, node[1]])
        inner[-1] = power
    if "new" in (node.get("class"), group.get("class")):
        for one in inner:
            one.set("class", "new")
    return [deeper for one in inner for deeper in _opened(one)]


def _is_middle(bar: Element) -> bool:
    """Whether it is the tall bar of a condition, which has no partner."""
    return bar.get("stretchy") == "true" and bar.get("lspace") == "0"


def _nucleus(node: Element) -> Element:
    return (
        _nucleus(node[0])
        if node.tag in _SCRIPTS or (node.tag == "mrow" and [one.tag for one in node] == ["mo"])
        else node
    )


def _starts_clause(before: list[Element], node: Element) -> bool:
    return node.tag == "mtext" and before[-1].get("width") == "1em"


def _last(nodes: list[Element]) -> Element:
    return next((node for node in reversed(nodes) if node.tag != "mspace"), nodes[-1])


def _ends_factor(before: list[Element], following: Element) -> bool:
    last = _nucleus(_last(before))
    if last.text in _CLOSING or last.tag in ("mfrac", "mrow", "mpadded", "msqrt") and len(_leaves(last)) > 1:
        return True
    # A power of a letter, unless a bracket may hold its argument.
    bracket = any(leaf.text in _OPENING for leaf in _leaves(following)[:1])
    return _last(before).tag == "msup" and last.tag == "mi" and not bracket


def _starts_factor(node: Element) -> bool:
    first = next(iter(_leaves(node)), None)
    if first is None or _is_differential(node):
        return False
    return first.tag != "mo" or first.text in _OPENING | _LARGE or (first.text or "").isalpha()


def _is_differential(node: Element) -> bool:
    return any(leaf.get("mathvariant") == "normal" and leaf.text == "d" for leaf in _leaves(node)[:1])


def _total(nodes: Iterable[Element]) -> float:
    return sum(map(_width, nodes))


def _width(node: Element) -> float:
    """About how many em the node takes."""
    if node.text:
        return 1.2 if node.text in _RELATIONS | _SIGNS | _LARGE else sum(map(_letter_width, node.text))
    widths = [_width(child) for child in node]
    if node.tag in ("span", "mfrac", "mtable", "munder", "mover", "munderover"):
        return max(widths, default=0) + 0.2
    if node.tag in _SCRIPTS:
        return widths[0] + 0.65 * max(widths[1:])
    return sum(widths)


def _letter_width(letter: str) -> float:
    return 0.62 if letter.isupper() or "BOLD" in unicodedata.name(letter, "") else 0.48
