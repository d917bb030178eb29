"""The brief search that a proved line gets."""

import pytest

from derivations.refute import GLANCE, refute
from derivations.refute.search import _WHOLE_GLANCE
from derivations.refute.work import Work
from tests.kernel.proving import last_claim

NESTED = """let a: positive
Integral(Integral(exp(-a * x^2 * y^3) / (1 + x + y), (x, 0, 1)), (y, 0, 1))
  = Integral(Integral(exp(-a * x^2 * y^3) / (1 + x + y), (y, 0, 1)), (x, 0, 1))"""


@pytest.mark.parametrize(
    "text",
    [
        "let a, b: real\n(a + b)^2 = a^2 + b^2",
        "let a: real\n(a - 7) / (a - 7) = 1",
        "let a: real\nsqrt(a^2) = a",
        "let a, b: real\n(a - b)^2 > 0",
        "let d: size\nlet A, B: posdef(d)\ninv(A * B) = inv(A) * inv(B)",
        "let X, Y: random\nE[X * Y] = E[X] * E[Y]",
        "let a: positive\ntheta ~ Beta(a, 2)\nx ~ Bernoulli(theta)\np(theta | x) propto(theta) p(x | theta)",
    ],
)
def test_a_glance_sees_the_slips_that_a_faulty_rule_would_make(text):
    assert refute(last_claim(text), effort=GLANCE).status == "refuted"


def test_a_glance_gives_up_within_a_costly_evaluation(monkeypatch):
    charge, charged = Work.charge, []
    monkeypatch.setattr(Work, "charge", lambda work, units: charged.append(units) or charge(work, units))

    def spent(effort):
        charged.clear()
        assert refute(last_claim(NESTED), effort=effort).status in ("agreed", "unknown")
        return sum(charged)

    assert spent(GLANCE) < 1.1 * _WHOLE_GLANCE < spent(1) / 5


def test_a_glance_still_looks_for_values_that_are_hard_to_find():
    text = "let n: size\nlet x: vector(n)\ngiven x > 50\ngiven n > 100\nx[1] > 0"
    assert refute(last_claim(text), effort=GLANCE).status == "agreed"
