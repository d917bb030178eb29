"""With the mean known, an inverse-Gamma prior on the variance gives an inverse-Gamma posterior."""

from derivations.results import densities
from derivations.results.builder import Derivation, Unknown, result

SHAPE = "v^(-a_n - 1) * exp(-b_n / v)"


@result(
    "normal-inverse-gamma",
    title="The posterior of a variance",
    order=60,
    aliases=("inverse-Gamma prior", "unknown variance", "scaled inverse chi-squared", "noise level"),
)
def derive(d: Derivation, prior: str = "InvGammaPdf(v, a, b)") -> None:
    d.use(densities.NORMAL, densities.INVERSE_GAMMA, densities.GAMMA)
    d.let("n", "size", "the number of observations")
    d.let("x", "vector(n)", "the observations")
    d.let("mu", "real", "their known mean")
    d.let("v", "positive", r"their unknown variance, $\sigma^2$")
    d.let("a", "positive", "the prior's shape")
    d.let("b", "positive", "the prior's scale")
    d.summary("R", "Sum((x[i] - mu)^2, (i, 1, n))", "the sum of squared errors", kind="nonnegative")
    d.define("likelihood", "Product(Normal(x[i], mu, v), (i, 1, n))", "given $v$, the data are independent")
    d.define("prior", prior, "what we believe about $v$ before the data")
    d.find(
        Unknown("a_n", "positive", "the posterior's shape"),
        Unknown("b_n", "positive", "the posterior's scale"),
        matching=("likelihood * prior", "InvGammaPdf(v, a_n, b_n)"),
        in_terms_of="v",
        up_to="factor",
    )
    d.conjugate(
        data="Normal, known mean",
        prior="Inverse Gamma",
        parameter="v",
        update=("a_n", "b_n"),
        scipy="stats.invgamma(a_n, scale=b_n)",
    )
    _posterior(d)
    _estimates(d)
    _precision(d)
    _exercises(d)


def _posterior(d: Derivation) -> None:
    front = "(2 * pi)^(-n / 2) * (b^a / Gamma(a))"

    c = d.chain("likelihood", "The likelihood is a power of $v$ times an exponential in $1/v$.", "likelihood")
    c.equals(
        "Product(1 / sqrt(2 * pi * v) * exp(-(x[i] - mu)^2 / (2 * v)), (i, 1, n))",
        why="Write out the $n$ normal densities.",
    )
    c.equals(
        "(2 * pi)^(-n / 2) * v^(-n / 2) * exp(-R / (2 * v))",
        why="The square root appears $n$ times, and the exponents add up to the sum of squared errors.",
    )

    c = d.chain("joint", "The prior has the same form, and so has the product.", "likelihood * prior")
    c.equals(
        f"{front} * v^(-n / 2) * v^(-a - 1) * exp(-R / (2 * v)) * exp(-b / v)",
        why="Write out both, and put like factors side by side.",
        by="likelihood",
    )
    c.equals(
        f"{front} * v^(-(a + n / 2) - 1) * exp(-(b + R / 2) / v)",
        why="Add the powers, and add the exponents.",
    )
    c.equals(f"{front} * {SHAPE}", why="Name the new shape and scale.")
    c.formula("a_n")
    c.formula("b_n")

    d.define("evidence", "Integral(likelihood * prior, (v, 0, oo))", "the density of the data")
    closed = f"{front} * (Gamma(a_n) / b_n^a_n)"
    c = d.chain("evidence", "The evidence is the area under the product.", "evidence")
    c.equals(f"Integral({front} * {SHAPE}, (v, 0, oo))", why="Put in the product.", by="joint")
    c.equals(f"{front} * Integral({SHAPE}, (v, 0, oo))", why="Take out the factors without $v$.")
    c.equals(
        closed,
        why="This is the inverse-Gamma integral.",
        by="beta-gamma-integrals.inverse-gamma(a = a_n, b = b_n)",
    )
    c.formula("evidence", closed, meaning="the density of the data under the model")

    c = d.chain("posterior", "The posterior is inverse-Gamma.", "likelihood * prior / evidence")
    c.equals(
        f"b_n^a_n / Gamma(a_n) * {SHAPE}",
        why="Put in the product and its integral. The two factors in front of each cancel.",
        by="joint; evidence",
    )
    c.equals("InvGammaPdf(v, a_n, b_n)", why="This is an inverse-Gamma density, constant and all.")
    c.formula("density", meaning="the posterior density at $v$")


def _estimates(d: Derivation) -> None:
    front = "b_n^a_n / Gamma(a_n)"

    c = d.chain(
        "mean",
        "The posterior mean of the variance.",
        "Integral(v * InvGammaPdf(v, a_n, b_n), (v, 0, oo))",
        suppose="a_n > 1",
    )
    c.equals(
        f"{front} * Integral(v^(-(a_n - 1) - 1) * exp(-b_n / v), (v, 0, oo))",
        why="The extra $v$ lowers the shape by one.",
    )
    c.equals(
        f"{front} * (Gamma(a_n - 1) / b_n^(a_n - 1))",
        why="The inverse-Gamma integral again. It needs a positive shape, $a_n - 1$.",
        by="beta-gamma-integrals.inverse-gamma(a = a_n - 1, b = b_n)",
    )
    c.equals("b_n / (a_n - 1)", why=r"Use $\Gamma(a_n) = (a_n - 1)\,\Gamma(a_n - 1)$, and cancel.")
    c.formula("mean", meaning="the posterior mean of the variance")

    d.find(
        Unknown("v_map", "positive", "the most probable variance"),
        stationary="InvGammaPdf(v, a_n, b_n)",
        in_terms_of="v",
    )
    c = d.chain("mode", "The posterior has one peak.", "InvGammaPdf(v, a_n, b_n)", suppose="v != v_map")
    c.equals(
        f"{front} * ((1 / v)^(a_n + 1) * exp(-b_n * (1 / v)))", why="Write the density in terms of $1/v$."
    )
    c.less_than(
        f"{front} * (((a_n + 1) / b_n)^(a_n + 1) * exp(-(a_n + 1)))",
        why="A power times a decay is highest where its variable, here $1/v$, is the power over the rate.",
        by="map-not-invariant.peak-unique(r = 1 / v, b = b_n, c = a_n + 1)",
    )
    c.equals("InvGammaPdf(v_map, a_n, b_n)", why="This is the density at the mode.")

    c = d.chain("pooled", "The mode pools the prior's squared errors with the data's.", "v_map")
    c.equals("b_n / (a_n + 1)", why="Write it with the posterior's parameters.")
    c.formula("mode", meaning="the most probable variance")
    c.equals("(2 * b + R) / (2 * a + n + 2)", why="Write those out, and double above and below.")


def _precision(d: Derivation) -> None:
    d.let("phi", "positive", "the precision, $1/v$")
    c = d.chain(
        "precision",
        "The precision has a Gamma posterior, with the same two numbers.",
        "InvGammaPdf(1 / phi, a_n, b_n) * abs(diff(1 / phi, phi))",
    )
    c.equals(
        "b_n^a_n / Gamma(a_n) * phi^(a_n + 1) * exp(-b_n * phi) * (1 / phi^2)",
        why=r"Write out the density. The derivative of $1/\phi$ is $-1/\phi^2$.",
    )
    c.equals(
        "GammaPdf(phi, a_n, b_n)", why="The power drops to $a_n - 1$, and the scale $b_n$ is now a rate."
    )


def _exercises(d: Derivation) -> None:
    s = d.exercise(
        "The prior has $a = 3$ and $b = 4$. Four errors are $1$, $-3$, $2$ and $-2$. "
        "What is the posterior mean of the variance?",
        hint="Half the count goes to the shape, and half the sum of squares to the scale.",
        fresh=True,
    ).solution("(4 + (1^2 + (-3)^2 + 2^2 + (-2)^2) / 2) / (3 + 4 / 2 - 1)")
    s.equals("13 / (5 - 1)", why="The posterior has shape 5 and scale 13.")
    s.equals("13 / 4", why="The mean is the scale over one less than the shape.")

    s = d.exercise(
        "What is the posterior mean of the *precision* $1/v$? It is not one over the mean of $v$.",
        hint="Dividing by $v$ raises the shape by one.",
    ).solution("Integral(1 / v * InvGammaPdf(v, a_n, b_n), (v, 0, oo))", names="a_n b_n")
    s.equals("b_n^a_n / Gamma(a_n) * (Gamma(a_n + 1) / b_n^(a_n + 1))", why="The inverse-Gamma integral.")
    s.equals("a_n / b_n", why=r"Use $\Gamma(a_n + 1) = a_n\Gamma(a_n)$, and cancel.")

    s = d.exercise(
        "In this derivation the shape never learns how many observations there were. Which line is wrong?",
        hint="A factor may be dropped only if it is free of the unknown.",
    ).solution("likelihood * prior")
    s.equals("(2 * pi * v)^(-n / 2) * exp(-R / (2 * v)) * prior", why="Multiply the $n$ densities.")
    s.slip(
        "exp(-R / (2 * v)) * prior",
        relation="propto(v)",
        mended="v^(-n / 2) * exp(-R / (2 * v)) * prior",
        why="Drop the normalising constant.",
        explanation=r"It was a constant while $\mu$ was the unknown. Now the unknown is $v$, "
        "and $v^{-n/2}$ must stay.",
    )
    s.proportional_to(
        "v^(-a - 1) * exp(-(b + R / 2) / v)", "v", why="Write out the prior without its constant."
    )
