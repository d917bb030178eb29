"""Mostly, a binder takes a name that a mean, a law or a shape reads without its being written."""

import pytest

from tests.kernel.proving import is_proved


@pytest.mark.parametrize(
    "text",
    [
        "let X: random positive\nat(E[Exponential(X | 1)], X, -1) = E[exp(-X)]",
        "let X, Y: random\nlet q: density(X)\ndefine G(a) = at(a * E_q[Y], Y, 2)\nG(Y) = 2 * Y",
        "let n: size\nlet t: simplex(n)\nSum(Categorical(k | t), (k, 1, n)) = 1",
        "let n: size\nLimit(Poisson(n | 1) * factorial(n), n, oo) = exp(-1)",
        "U ~ Uniform(0, 1)\nx ~ Uniform(0, U)\ny ~ Normal(x, 1)\nat(E[y | x], x, 1/2) = 1/2",
        "n ~ Binomial(3, 1/2)\nh ~ Binomial(n, 1/2)\ny ~ Normal(h, 1)\nSum(E[y | h], (h, 0, 3)) = 6",
        "let Y: random\nlet c, m: real\ngiven E[Y] = m\nargmin(E[(Y - c)^2], c) = m",
    ],
)
def test_what_was_meant_is_proved(text):
    assert is_proved(text)
