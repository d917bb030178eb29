"""Checks a user's own derivations, which may cite the book."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from derivations.check.checker import LINE_SECONDS, Checker
from derivations.check.library import Library, explained
from derivations.check.report import Report
from derivations.errors import BrokenResult
from derivations.notation.document import Chain
from derivations.notation.errors import NotationError
from derivations.notation.parse import parse_document


@dataclass(frozen=True)
class Checked:
    report: Report
    chains: tuple[Chain, ...] = ()


def check_text(
    text: str,
    name: str = "<text>",
    first_line: int = 1,
    *,
    library: Library,
    seconds: float = LINE_SECONDS,
    progress: bool = False,
) -> Checked:
    """The verdict on each line. Text that cannot be read gives a report with an error, and raises nothing."""
    try:
        chains = parse_document("\n" * (first_line - 1) + text)
        checker = Checker(chains, library.lemma, seconds=seconds)
    except NotationError as error:
        place = (error.line, error.column) if error.line or first_line == 1 else (first_line, 0)
        return Checked(Report(name, error=explained(error), place=place))
    except BrokenResult as error:
        return Checked(Report(name, error=f"it cites a result that is broken: {error}"))
    if not progress:
        return Checked(Report(name, tuple(map(checker.check, checker.arguments))), chains)
    from tqdm import tqdm

    with tqdm(None, name, sum(len(chain.lines) for chain in chains), False, unit="line", delay=1) as bar:
        return Checked(
            Report(name, tuple(checker.check(one, bar.update) for one in checker.arguments)), chains
        )


def check_markdown(text: str, name: str, **options: Any) -> list[Checked]:
    """`check_text` on each fenced `deriv` block. Each block stands alone; line numbers are the file's."""
    return [check_text(block, name, first + 1, **options) for block, first, _ in deriv_blocks(text)]


def deriv_blocks(markdown: str) -> Iterator[tuple[str, int, int]]:
    """Each block's text, and the numbers of the lines that open and close its fence."""
    from markdown_it import MarkdownIt

    # Without indented code and raw HTML, a fence inside a MkDocs admonition or a <div> is found too.
    for token in MarkdownIt("commonmark").disable(["code", "html_block", "inline"]).parse(markdown):
        language = token.info.lower().replace("{", " ").replace("}", " ").split()[:1]
        if token.type == "fence" and token.map and language in (["deriv"], [".deriv"]):
            yield token.content, token.map[0] + 1, token.map[1]
