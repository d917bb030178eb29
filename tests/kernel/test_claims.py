"""True claims from across the subject, and claims that are wrong in the way that one rule could overlook."""

import pytest

from derivations.notation.parse import parse_document
from derivations.refute import refute
from tests.kernel.proving import claims_in, is_proved

TRUE, FALSE = claims_in("true-*.txt"), claims_in("false.txt")
UNSEEN = claims_in("false-unseen.txt")  # each says why it is false


def findings(text):
    return {refute(claim, tidy=False).status for chain in parse_document(text) for claim in chain.claims()}


@pytest.mark.parametrize("name", TRUE)
def test_a_true_claim_is_proved_unaided(name):
    assert is_proved(TRUE[name])


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", TRUE)
def test_a_true_claim_is_not_refuted(name):
    assert "refuted" not in findings(TRUE[name])


@pytest.mark.parametrize("name", FALSE)
def test_a_false_claim_is_refused(name, unguided):
    assert not is_proved(FALSE[name])


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", FALSE)
def test_a_false_claim_has_a_counterexample(name):
    assert "refuted" in findings(FALSE[name])


@pytest.mark.parametrize("name", UNSEEN)
def test_a_false_claim_that_the_refuter_cannot_see_is_refused(name, unguided):
    assert not is_proved(UNSEEN[name])
