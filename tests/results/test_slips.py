"""Nothing but the mathematics tells which line of an exercise is the wrong one."""

from math import sqrt

import pytest

from derivations import results
from derivations.notation.text import text


@pytest.fixture(scope="module")
def slips():
    """Each exercise's chain, and the index of its wrong line."""
    exercises = (one for id in results.ids() for one in results.load(id).exercises)
    return [(one.chain, one.slip.mended.number - 1) for one in exercises if one.slip]


def growth(chain, k):
    claim = chain.claims()[k]
    return len(text(claim.right)) - len(text(claim.left))


# What can be seen of line k without reading it.
LOOKS = {
    "its place": lambda chain, k: k,
    "its distance from an end": lambda chain, k: min(k, len(chain.lines) - 1 - k),
    "its length": lambda chain, k: len(text(chain.lines[k].expression)),
    "its growth": growth,
    "its change in length": lambda chain, k: abs(growth(chain, k)),
    "its relation": lambda chain, k: chain.lines[k].relation == "=",
    "the length of its reason": lambda chain, k: len(chain.lines[k].why),
    "a formula in its reason": lambda chain, k: "$" in chain.lines[k].why,
    "a second clause in its reason": lambda chain, k: any(mark in chain.lines[k].why[:-1] for mark in ",;:."),
    "a reason that says what to take out": lambda chain, k: chain.lines[k].why.startswith("Take"),
}


def edge(slips, look, pick):
    """By how many standard deviations a reader beats luck, choosing among the lines that `pick` likes."""
    excess = variance = 0
    for chain, wrong in slips:
        seen = [look(chain, k) for k in range(len(chain.lines))]
        chosen, luck = [k for k, one in enumerate(seen) if one == pick(seen)], 1 / len(seen)
        excess += (wrong in chosen) / len(chosen) - luck
        variance += luck / len(chosen) - luck**2
    return excess / sqrt(variance)


def test_there_are_at_least_three_lines_to_choose_from(slips):
    assert min(len(chain.lines) for chain, _ in slips) >= 3


def test_each_line_is_wrong_about_as_often_as_the_others(slips):
    """Among the exercises of each length, since the reader sees the length."""
    for length in {len(chain.lines) for chain, _ in slips}:
        wrongs = [wrong for chain, wrong in slips if len(chain.lines) == length]
        counts = {f"line {k + 1}": wrongs.count(k) for k in range(length)}
        assert max(counts.values()) - min(counts.values()) <= 2, (
            f"of {length} lines, the wrong one is {counts}"
        )


@pytest.mark.parametrize("pick", [max, min])
@pytest.mark.parametrize("look", LOOKS)
def test_the_look_of_a_line_gives_a_guesser_no_edge(slips, look, pick):
    """A look that the wrong line seldom has is a tell too: it rules a line out."""
    assert abs(edge(slips, LOOKS[look], pick)) < 2


def test_a_tell_would_be_seen(slips):
    look = LOOKS["the length of its reason"]
    wordy = [(chain, max(range(len(chain.lines)), key=lambda k: look(chain, k))) for chain, _ in slips]
    assert edge(wordy, look, max) > 2
