"""The foot of a result's page: what it rests on, what rests on it, and what was checked."""

from __future__ import annotations

from derivations.book.contents import Book, Entry, root_of
from derivations.book.page import Page
from derivations.book.prose import prose


def relations(entry: Entry, book: Book) -> str:
    root = root_of(entry.path)
    # A name that is no result's becomes a dead link, which the build reports.
    needs = [one.link(root) for one in book.entries.values() if one.id in entry.comes_after]
    needs += [f"[[{id}]]" for id in entry.after if id not in book.entries]
    users = [book.entries[id].link(root) for id in book.used_by(entry.id)]
    used_by = "Used by" if book.is_proved else "Used by, so far"
    rows = "".join(
        f'<p class="label">{label}</p><p>{" · ".join(links)}</p>'
        for label, links in (("Needs", needs), (used_by, users))
        if links
    )
    return rows and f'<div class="relations" data-search-exclude="">{rows}</div>'


def checked(page: Page) -> str:
    # Imported here, so that the server starts without SymPy.
    from derivations.book.chain import granted_html
    from derivations.book.workbench.links import published
    from derivations.kernel import FACTS

    result, report = page.result, page.report
    assert result and report
    sampled = [line.samples for line in report.lines if line.samples]
    inline = [*report.inline, *page.sentences.proved.values()]
    cited = sorted({*report.facts, *(id for one in inline for id in one.facts)})
    in_sentences = f" It also proved {_counted(len(inline), 'formula')} inside sentences." * bool(inline)
    in_sentences += granted_html((line for one in inline for line in one.lines), result.scope)
    facts = [f'<a href="{page.root}facts/#{id}">{prose(FACTS[id].title)}</a>' for id in cited]
    earlier = [page.book.entries[id].link(page.root) for id in report.needs]
    numbers = (
        f"Both sides of {_counted(len(sampled), 'line')} were evaluated, "
        f"at {_counted(sum(sampled), 'point')} in all, and agreed."
        if sampled
        else "No line could be evaluated, so the proof stands alone."
    )
    items = {
        "Proved": f"The kernel proved {_counted(len(report.lines), 'line')} in "
        f"{_counted(len(report.chains), 'chain')}, for all values and sizes that the assumptions allow."
        + in_sentences,
        "Cited facts": f"{'; '.join(facts) or 'None'}.",
        "Other results": f"{'; '.join(earlier) or 'None'}.",
        "Cross-checked": numbers,
        "Not checked": "The words; any formula that a sentence only mentions, such as a condition, "
        "a definition or a mistake; and whether the model suits your data.",
    }
    listed = "".join(f"<li><strong>{name}.</strong> {text}</li>" for name, text in items.items())
    file = published(page, result)
    return (
        f'<details class="checked" data-search-exclude=""><summary>What was checked</summary>'
        f'<ul>{listed}</ul><p>Check it yourself: download <a href="{file}" download>{file}</a> '
        f"and run <code>derivations check {file}</code>.</p></details>"
    )


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
