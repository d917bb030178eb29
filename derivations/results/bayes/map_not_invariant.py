"""The peak of a density moves when the same unknown is measured on another scale."""

from derivations.results import densities
from derivations.results.builder import Derivation, Unknown, result


@result(
    "map-not-invariant",
    title="The mode depends on the scale",
    order=50,
    aliases=("reparameterisation", "change of variables", "Jacobian", "invariance of the MAP estimate"),
)
def derive(d: Derivation, posterior: str = "GammaPdf(r, a, b)") -> None:
    d.use(densities.GAMMA)
    d.let("r", "positive", "an unknown rate")
    d.let("b", "positive", "the rate parameter of its Gamma posterior")
    _peak(d)
    d.let("a", "positive", "the shape of that posterior")
    d.let("t", "positive", "the mean wait, $1/r$")
    d.define("f_r(r)", posterior, "the posterior density of the rate")
    d.define("f_t(t)", "f_r(1 / t) * abs(diff(1 / t, t))", "the posterior density of the wait")
    d.find(Unknown("r_map", "positive", "the mode of the rate"), stationary="f_r(r)", in_terms_of="r")
    d.find(
        Unknown("t_map", "positive", "the mode of the wait"),
        stationary="f_r(1 / t) / t^2",
        in_terms_of="t",
    )
    _rate(d)
    _wait(d)
    _exercises(d)


def _peak(d: Derivation) -> None:
    d.let("c", "positive", "a power")
    height = "(c / b)^c * exp(-c)"
    factored = f"{height} * exp(c * (log(b * r / c) - (b * r / c - 1)))"

    c = d.chain("ratio", "Compare a power times a decay with its value at $r = c/b$.", "r^c * exp(-b * r)")
    c.equals(f"{height} * (b * r / c)^c * exp(c - b * r)", why="Take out that value as a factor.")
    c.equals(factored, why="Write the rest as one exponential, with $z^c = e^{c \\log z}$.")

    c = d.chain("peak", "It is nowhere higher than there.", "r^c * exp(-b * r)")
    c.equals(factored, why="Take out the value at $c/b$.", by="ratio")
    c.at_most(height, why="$\\log z \\le z - 1$ for every $z > 0$, so the last factor is at most 1.")

    c = d.chain("peak-unique", "Everywhere else it is lower.", "r^c * exp(-b * r)", suppose="r != c / b")
    c.equals(factored, why="Take out the value at $c/b$.", by="ratio")
    c.less_than(height, why="$\\log z < z - 1$ unless $z = 1$.")


def _rate(d: Derivation) -> None:
    c = d.chain(
        "rate-mode", "The density of the rate has one peak.", "f_r(r)", suppose=["a > 1", "r != r_map"]
    )
    c.equals("b^a / Gamma(a) * (r^(a - 1) * exp(-b * r))", why="Write out the density.")
    c.less_than(
        "b^a / Gamma(a) * (((a - 1) / b)^(a - 1) * exp(-(a - 1)))",
        why="The bracket is a power times a decay, with $c = a - 1$.",
        by="peak-unique(c = a - 1)",
    )
    c.equals("f_r(r_map)", why="This is the density at the mode.")


def _wait(d: Derivation) -> None:
    c = d.chain("wait-density", "The density of the wait gains two powers of $1/t$.", "f_t(t)")
    c.equals("f_r(1 / t) / t^2", why="The derivative of $1/t$ is $-1/t^2$.")
    c.equals(
        "b^a / Gamma(a) * ((1 / t)^(a + 1) * exp(-b / t))",
        why="Write out the density and collect the powers.",
    )
    c.formula("wait_density", meaning="the posterior density of the wait")

    c = d.chain("wait-total", "With that factor it has area 1, as it must.", "Integral(f_t(t), (t, 0, oo))")
    c.equals(
        "b^a / Gamma(a) * Integral(t^(-a - 1) * exp(-b / t), (t, 0, oo))",
        why="Put in the density, and take its constant outside.",
        by="wait-density",
    )
    c.equals("1", why="This is the inverse-Gamma integral.", by="beta-gamma-integrals.inverse-gamma")

    c = d.chain("wait-mode", "The density of the wait has one peak too.", "f_t(t)", suppose="t != t_map")
    c.equals("b^a / Gamma(a) * ((1 / t)^(a + 1) * exp(-b / t))", why="Put in the density.", by="wait-density")
    c.less_than(
        "b^a / Gamma(a) * (((a + 1) / b)^(a + 1) * exp(-(a + 1)))",
        why="The bracket is a power of $1/t$ times a decay, now with $c = a + 1$.",
        by="peak-unique(r = 1 / t, c = a + 1)",
    )
    c.equals("f_t(t_map)", why="This is the density at the mode.")
    c.formula("t_map")

    c = d.chain("moved", "The two peaks never describe the same rate.", "1 / t_map", suppose="a > 1")
    c.equals("(a + 1) / b", why="Turn the most probable wait into a rate.")
    c.equals("r_map + 2 / b", why="Compare it with the most probable rate.")
    c.greater_than("r_map", why="$b$ is positive.")
    c.formula("r_map")


def _exercises(d: Derivation) -> None:
    s = d.exercise(
        "Now describe the unknown by $u = \\log r$. The density of $u$ is that of $r$ times $dr/du = r$. "
        "Differentiate the logarithm of this density by $r$. Its zero is a third “most probable” rate.",
        hint="The extra $r$ raises the power by one. The constant drops out when you differentiate.",
    ).solution("diff(log(f_r(r) * r), r)", names="a b r")
    s.equals("diff(a * log(b) - log(Gamma(a)) + a * log(r) - b * r, r)", why="Take the logarithm.")
    s.equals("a / r - b", why="This is 0 at $r = a/b$, halfway between the other two answers.")

    s = d.exercise(
        "A student checks that the density of the wait has area 1, and finds that it has not. "
        "Which line is wrong?",
        hint="What happens to $dr$?",
    ).solution("Integral(f_r(r), (r, 0, oo))", suppose="a > 1")
    s.equals("b^a / Gamma(a) * Integral(r^(a - 1) * exp(-b * r), (r, 0, oo))", why="Write out the density.")
    s.slip(
        "b^a / Gamma(a) * Integral(t^(1 - a) * exp(-b / t) / t, (t, 0, oo))",
        mended="b^a / Gamma(a) * Integral(t^(1 - a) * exp(-b / t) / t^2, (t, 0, oo))",
        why="Substitute $r = 1/t$.",
        explanation="The size of $dr/dt$ is $1/t^2$, not $1/t$.",
    )
    s.equals(
        "b^a / Gamma(a) * Gamma(a - 1) / b^(a - 1)", why="The inverse-Gamma integral, with shape $a - 1$."
    )
    s.equals("b / (a - 1)", why="Use $\\Gamma(a) = (a - 1)\\,\\Gamma(a - 1)$.")
