"""What release b79c581 offered still holds. The files beside this one record it, and are never edited."""

import json
from pathlib import Path

import pytest

from derivations import results
from derivations.check.library import Library
from derivations.check.text import check_text
from derivations.notation.parse import parse_document

HERE = Path(__file__).parent
SURFACE = json.loads((HERE / "surface.json").read_text(encoding="utf-8"))
LIBRARY = Library(results.chains)  # shared, so that what the files cite is proved once
# To prove every download is to prove the book a second time, so the others run with --exhaustive.
SAMPLE = ("beta-posterior", "normal-normal", "ridge-is-map")
every_released_result = pytest.mark.parametrize("id", SURFACE["results"])


def download(id):
    return (HERE / "downloads" / f"{id}.deriv").read_text(encoding="utf-8")


def statement(chain):
    """What a citation of this chain gives, without abbreviations."""
    ends = [chain.scope.unfold(end) for end in (chain.start, chain.lines[-1].expression)]
    relations = {(line.relation, line.variable) for line in chain.lines} - {("=", "")}
    return ends, relations, {chain.scope.unfold(given) for given in chain.scope.givens}


@pytest.mark.parametrize(
    "id",
    [pytest.param(id, marks=() if id in SAMPLE else pytest.mark.exhaustive) for id in SURFACE["results"]],
)
def test_a_saved_download_is_still_proved(id):
    report = check_text(download(id), library=LIBRARY).report
    assert report.verdict == "proved", str(report)
    assert [chain.name for chain in report.chains] == SURFACE["results"][id]["chains"]


@every_released_result
def test_each_chain_keeps_its_name_and_says_the_same(id):
    result = results.load(id)
    for saved in parse_document(download(id)):
        chain = result.lemma(saved.name).chain
        assert statement(chain) == statement(saved), saved.name
        assert set(saved.scope.declarations) <= set(chain.scope.declarations), saved.name


@every_released_result
def test_each_formula_keeps_its_name_and_inputs(id):
    offered = [[one.name, " ".join(sorted(one.inputs))] for one in results.load(id).formulas]
    assert [one for one in SURFACE["results"][id]["formulas"] if one not in offered] == []


def test_each_page_keeps_its_address(site):
    assert [page for page in SURFACE["pages"] if not (site / page / "index.html").is_file()] == []
