"""Runs the kernel in this process, without the refuter."""

import re
from pathlib import Path

from derivations.kernel import Unproved, conclude
from derivations.notation.parse import parse_document
from derivations.search import prove

CLAIMS = Path(__file__).with_name("claims")


def claims_in(pattern, folder=CLAIMS):
    """{name: text} for these files of a folder, where `## name` starts a text. All are model-labelled."""
    found = {}
    for path in sorted(folder.glob(pattern)):
        parts = re.split(r"^## (.*)\n", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
        assert len(set(parts[1::2])) == len(parts[1::2]) > 0, f"{path.name} repeats a name, or has none"
        found |= {f"{path.stem}/{name}": text for name, text in zip(parts[1::2], parts[2::2], strict=True)}
    assert found, f"no file is called {pattern}"
    return found


def last_claim(text):
    return parse_document(text)[-1].claims()[-1]


def lemma(text, name="lemma"):
    return conclude([prove(claim) for claim in parse_document(text)[-1].claims()], name)


def is_proved(text):
    lemmas = []
    try:
        for chain in parse_document(text):
            lemmas.append(conclude([prove(claim, lemmas) for claim in chain.claims()], "lemma"))
    except Unproved:
        return False
    return True
