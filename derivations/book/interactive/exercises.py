"""The `exercises` directive: each question with its answer box or its lines, a hint and a solution."""

from __future__ import annotations

import json

from derivations.book.chain import steps_html, suppositions
from derivations.book.interactive.answers import Key, answer_key
from derivations.book.interactive.spellings import functions
from derivations.book.interactive.trees import data_script, require
from derivations.book.layout import line_html
from derivations.book.page import Block, Page, PageError
from derivations.book.prose import prose, sentence
from derivations.book.workbench.links import to_working
from derivations.notation.document import Chain
from derivations.notation.latex import latex, name_latex, relation_latex
from derivations.notation.mathml import typeset
from derivations.results.result import Exercise, Slip

READER = (
    "spelling.js",
    "tokens.js",
    "trees.js",
    "parse.js",
    "shapes.js",
    "answer.js",
    "compare.js",
    "mathml.js",
)
_ASSETS = (*READER, "pasting.js", "exercises.js", "exercises.css")


def exercises(block: Block, page: Page) -> str:
    if not page.result:
        raise PageError("exercises belong on a result's page")
    numbered = {str(number): one for number, one in enumerate(page.result.exercises, 1)}
    chosen = block.argument.split() or list(numbered)
    if unknown := [number for number in chosen if number not in numbered]:
        raise PageError(f"there is no exercise {unknown[0]}; this result has {len(numbered)}")
    require(page, *_ASSETS)
    # Beside the page, since it would be a large part of each box.
    table = page.attach(
        "functions.js", f"(window.Derivations ??= {{}}).functions = {json.dumps(functions())};"
    )
    return f'<script defer src="{table}"></script>' + "".join(
        exercise_html(numbered[number], int(number), to_working(page, page.result, int(number)))
        for number in chosen
    )


def exercise_html(exercise: Exercise, number: int, link: str = "") -> str:
    anchor = f"exercise-{number}"
    if exercise.slip:
        task = steps_html(exercise.chain, anchor, lambda line: prose(line.why)) + _line_choice(
            exercise.chain, exercise.slip
        )
        solution = _mending(exercise.chain, exercise.slip)
    else:
        assumed = suppositions(exercise.chain)
        task = (assumed and f'<p class="aside">{assumed}</p>') + _answer_box(exercise, number)
        solution = steps_html(exercise.chain, anchor, lambda line: prose(line.why))
    return (
        f'<div class="exercise" id="{anchor}"><p class="label">Exercise {number}</p>'
        f"{_paragraphs(exercise.question)}{task}{link}"
        f"<details><summary>Hint</summary>{_paragraphs(exercise.hint)}</details>"
        '<details class="exercise-solution" data-search-exclude>'
        f"<summary>Solution</summary>{solution}</details></div>"
    )


def _paragraphs(text: str) -> str:
    made = prose(text).replace("\n", " ")
    return made if made.startswith(("<p>", "<div")) else f"<p>{made}</p>"


def _answer_box(exercise: Exercise, number: int) -> str:
    try:
        key = answer_key(exercise)
    except PageError as error:
        raise PageError(f"exercise {number}: {error}") from None
    return (
        '<form class="exercise-answer" data-search-exclude><div class="exercise-entry">'
        f'<input aria-label="Your answer to exercise {number}" aria-describedby="terms-{number}" '
        f'placeholder="{"A formula" if key["names"] else "A number"}" '
        'autocomplete="off" autocapitalize="off" spellcheck="false">'
        '<button type="submit">Check</button></div>'
        '<div class="exercise-preview"></div><div class="exercise-reply" role="status"></div>'
        f'<p class="exercise-terms" id="terms-{number}">{_terms(key, exercise.chain)} '
        f"The check is numeric, not a proof.</p>{data_script(key)}</form>"
    )


def _terms(key: Key, chain: Chain) -> str:
    """What may be typed, and how."""
    *values, answer = key["points"][0]
    if not values:
        entries = " Write a vector as <code>[1, 2]</code>, a matrix as <code>[[1, 2], [3, 4]]</code>."
        exact = "Give the exact value, or a decimal rounded to three or more significant digits."
        return exact + entries * isinstance(answer, list)
    names = ", ".join(_spelling(name, chain) for name in key["names"])
    signs = " <code>x'</code> is a transpose, <code>A^-1</code> an inverse, <code>x[i]</code> an entry."
    arrays = any(isinstance(value, list) for value in values)
    form = "Any equivalent form passes" if not key["without"] else "Give the form that is asked for"
    return f"You may use {names}.{signs * arrays} {form}, in plain text or LaTeX."


def _spelling(name: str, chain: Chain) -> str:
    return typeset(name_latex(name, chain.scope)) + f" (<code>{name}</code>)" * (len(name) > 1)


def _line_choice(chain: Chain, slip: Slip) -> str:
    buttons = "".join(
        f'<button type="button" aria-pressed="false">Line {line.number}</button>' for line in chain.lines
    )
    return (
        f'<form class="exercise-choice" data-line="{slip.mended.number}" data-search-exclude>'
        f'<div class="exercise-entry" role="group" aria-label="Which line is wrong?">{buttons}</div>'
        f'<div class="exercise-reply" role="status"></div>'
        f"<template>{prose(sentence(slip.explanation))}</template></form>"
    )


def _mending(chain: Chain, slip: Slip) -> str:
    mended, scope = slip.mended, chain.scope
    before = [chain.start, *(line.expression for line in chain.lines)][mended.number - 1]
    relation = relation_latex(mended.relation, mended.variable, scope)
    return (
        f"<p>Line {mended.number} is wrong. {prose(sentence(slip.explanation))} It should read:</p>"
        f"{line_html(latex(before, scope))}"
        f"{line_html(latex(mended.expression, scope), latex(before, scope), relation)}"
    )
