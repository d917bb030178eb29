"""∝ is never proved for want of a second value of its variable."""

import pytest

from derivations import kernel
from derivations.kernel import Unproved
from derivations.notation.parse import parse_expression
from derivations.search.advisor import Search
from tests.kernel.proving import is_proved, last_claim

P = "let p, q, r: probability\n"
K = "let k, m: count\nlet x: positive\n"
W = "let d: size\nlet w, v: vector(d)\nlet c: real\n"
# Assumptions under which the variable cannot move while all other names stay still, and a wrong ∝ for each.
TIES = {
    "an equation": (P + "given q = 1 - p", "p^3*q^2 propto(p) p^7"),
    "two equations": (P + "given q = 1 - r\ngiven r = p", "p^3*q^2 propto(p) p^3"),
    "an equation not solved for either": (P + "given p^2 + q^2 = 1", "p*q^2 propto(p) p"),
    "a definition": (P + "define s = p + q\ngiven s = 1", "p^3*q^2 propto(p) p^3"),
    "two inequalities": (P + "given p + q <= 1\ngiven p + q >= 1", "p^3*q^2 propto(p) p^7"),
    "two inequalities, by the other name": (P + "given p <= q\ngiven q <= p", "p*q propto(p) p"),
    "a circle of inequalities": (P + "given p <= q\ngiven q <= r\ngiven r <= p", "p*r propto(p) p"),
    "one inequality": (P + "given (p - q)^2 <= 0", "p*q propto(p) p"),
    "an absolute value": (P + "given abs(p - q) <= 0", "p propto(p) p^2"),
    "or, of equations": (P + "given p = q or p = 1 - q", "p*q propto(p) p"),
    "or, of inequalities": (P + "given p <= q\ngiven p >= q or p > 2", "p*q propto(p) p"),
    "whole numbers": (K + "given m - 1 < k\ngiven k < m + 1", "2^k*3^m propto(k) 2^k"),
    "a floor": (K + "given k <= x\ngiven x < k + 1", "2^k*x propto(k) 2^k"),
    "the kinds": (K + "given k + m <= 0", "2^k propto(k) 3^k"),
    "a size": (W + "let k: count\ngiven k = d", "k*d propto(k) k"),
    "an entry": (W + "given w[1] = c", "exp(w[1] + c) propto(w) exp(w[1])"),
    "a squeezed entry": (W + "given w[1] <= c\ngiven w[1] >= c", "exp(w[1]) propto(w) 1"),
    "a vector": (W + "given v = 2*w", "exp(w.T*w + v.T*v) propto(w) exp(w.T*w)"),
    "a length": (W + "given (w - v).T*(w - v) <= 0", "exp(w.T*w + v.T*v) propto(w) exp(w.T*w)"),
    "one value": (P + "given p = 1/2", "p propto(p) p^7"),
    "one value, squeezed": (P + "given p >= 1/2\ngiven p <= 1/2", "p propto(p) p^7"),
    "one whole value": (K + "given k > 0\ngiven k < 2", "k propto(k) k^7"),
    "a plane that is a point": (W + "given d = 1\ngiven ones(d).T*w = 0", "exp(w[1]) propto(w) 1"),
    "a simplex that is a point": ("let t: simplex(1)", "t[1] propto(t) t[1]^7"),
    "a simplex given to be a point": ("let d: size\nlet t: simplex(d)\ngiven d = 1", "t[1] propto(t) t[1]^7"),
}
ORDINARY = {
    "a tied name": (P + "given q = 1 - p", "p^3*q^2 propto(p) p^3*(1 - p)^2"),
    "a tied name, declared first": (P + "given p = q^2", "r*p*q propto(q) q^3"),
    "a tied function": ("let s, z: real\ngiven s = exp(z)", "2*s propto(z) exp(z)"),
    "a lower bound": (
        "let x, theta: positive\ngiven x < theta",
        "x/(theta - x) propto(theta) 1/abs(x - theta)",
    ),
    "a closed interval": (
        "let a, b, x: real\ngiven a <= x\ngiven x <= b",
        "abs(x - a)*exp(b) propto(x) x - a",
    ),
    "a narrow interval": ("let x: real\ngiven x > 1000\ngiven x < 1001", "2*abs(x) propto(x) x"),
    "a count": (K + "given k <= m", "binomial(m, k) propto(k) 1/(factorial(k)*factorial(m - k))"),
    "an equation among the others": (P + "given q = 1 - r", "p*q propto(p) p"),
    "bounded entries": (W + "given w > 0", "exp(c)*abs(w[1]) propto(w) w[1]"),
    "a plane": (W + "given ones(d).T*w = 0", "exp(c + ones(d).T*w + w.T*w) propto(w) exp(w.T*w)"),
    "a simplex": ("let t: simplex(3)", "(1 + ones(3).T*t)*t[1] propto(t) t[1]"),
    "a matrix": ("let d: size\nlet A: matrix(d, d)\ngiven det(A) > 0", "2*abs(det(A)) propto(A) det(A)"),
    "one value, and true anyway": (P + "given p = 1/2", "q*p propto(p) p"),
}


@pytest.mark.parametrize("name", TIES)
def test_a_tied_variable_does_not_make_everything_proportional(name, unguided):
    assert not is_proved("\n\n".join(TIES[name]))


@pytest.mark.parametrize("name", ORDINARY)
def test_assumptions_that_leave_the_variable_room_are_used(name):
    assert is_proved("\n\n".join(ORDINARY[name]))


@pytest.mark.parametrize(
    "values",
    [{}, {"p": "1/2"}, {"p": "1/2", "p'": "1/2"}, {"p": "1/2", "p'": "1/3"}, {"p": "1/2", "p'": "p"}],
)
def test_a_false_example_of_two_values_is_not_believed(values):
    claim = last_claim("let p: probability\ngiven p = 1/2\n\np propto(p) p^7")
    search = Search()
    search.example = lambda scope, fits: {
        name: parse_expression(x, claim.scope) for name, x in values.items()
    }
    with pytest.raises(Unproved):
        kernel.prove(claim, search)
