"""The Beta and Gamma integrals, which normalise most of the priors in this book."""

from derivations.results import densities
from derivations.results.builder import Derivation, result


@result(
    "beta-gamma-integrals",
    title="The Beta and Gamma integrals",
    order=10,
    aliases=("Beta function", "Gamma function", "Euler integrals", "normalising constant"),
)
def derive(d: Derivation) -> None:
    d.use(densities.GAMMA, densities.INVERSE_GAMMA, densities.BETA)
    _gamma(d)
    _beta(d)
    _exercises(d)


def _gamma(d: Derivation) -> None:
    d.let("a", "positive", "the shape")
    d.let("b", "positive", "the rate")

    c = d.chain(
        "gamma",
        "A rate $b$ in the exponent divides the Gamma integral by $b^a$.",
        "Integral(x^(a - 1) * exp(-b * x), (x, 0, oo))",
    )
    c.equals(
        "Integral((u / b)^(a - 1) * exp(-u) * (1 / b), (u, 0, oo))",
        why="Substitute $x = u/b$, so that $dx = du/b$. Since $b > 0$, the limits stay $0$ and $\\infty$.",
    )
    c.equals(
        "1 / b^a * Integral(u^(a - 1) * exp(-u), (u, 0, oo))",
        why="Take out the powers of $1/b$: $a - 1$ from the bracket and one from $dx$.",
    )
    c.equals("Gamma(a) / b^a", why="The integral that remains is the definition of $\\Gamma(a)$.")
    c.formula("gamma_integral", meaning="the Gamma integral with shape $a$ and rate $b$")

    c = d.chain(
        "gamma-total", "The Gamma density integrates to 1.", "Integral(GammaPdf(x, a, b), (x, 0, oo))"
    )
    c.equals(
        "b^a / Gamma(a) * Integral(x^(a - 1) * exp(-b * x), (x, 0, oo))",
        why="Write out the density, and take its constant outside.",
    )
    c.equals("b^a / Gamma(a) * (Gamma(a) / b^a)", why="This is the Gamma integral.", by="gamma")
    c.equals("1", why="Cancel.", routine=True)

    c = d.chain(
        "gamma-mean",
        "The mean of a Gamma density is its shape over its rate.",
        "Integral(x * GammaPdf(x, a, b), (x, 0, oo))",
    )
    c.equals(
        "b^a / Gamma(a) * Integral(x^a * exp(-b * x), (x, 0, oo))",
        why="Take the constant outside. The extra $x$ raises the power by one.",
    )
    c.equals(
        "b^a / Gamma(a) * (Gamma(a + 1) / b^(a + 1))",
        why="This is the Gamma integral again, with shape $a + 1$.",
        by="gamma(a = a + 1)",
    )
    c.equals("b^a / Gamma(a) * (a * Gamma(a) / b^(a + 1))", why="Use $\\Gamma(a + 1) = a\\,\\Gamma(a)$.")
    c.equals("a / b", why="Cancel $\\Gamma(a)$ and $b^a$.", routine=True)
    c.formula("gamma_mean", meaning="the mean of the Gamma density")

    c = d.chain(
        "inverse-gamma",
        "With $1/x$ in the exponent, the integral has the same value.",
        "Integral(x^(-a - 1) * exp(-b / x), (x, 0, oo))",
    )
    c.equals(
        "Integral(u^(a + 1) * exp(-b * u) / u^2, (u, 0, oo))",
        why="Substitute $x = 1/u$, so that $dx = -du/u^2$. The limits swap, and swapping them back "
        "removes the minus sign.",
    )
    c.equals("Integral(u^(a - 1) * exp(-b * u), (u, 0, oo))", why="Collect the powers of $u$.", routine=True)
    c.equals("Gamma(a) / b^a", why="This is the Gamma integral.", by="gamma")

    c = d.chain(
        "inverse-gamma-total",
        "The inverse-Gamma density integrates to 1.",
        "Integral(InvGammaPdf(x, a, b), (x, 0, oo))",
    )
    c.equals(
        "b^a / Gamma(a) * Integral(x^(-a - 1) * exp(-b / x), (x, 0, oo))",
        why="Write out the density, and take its constant outside.",
    )
    c.equals("b^a / Gamma(a) * (Gamma(a) / b^a)", why="Use the integral just found.", by="inverse-gamma")
    c.equals("1", why="Cancel.", routine=True)


def _beta(d: Derivation) -> None:
    d.let("alpha", "positive", "the first shape: one more than the power of $x$")
    d.let("beta", "positive", "the second shape: one more than the power of $1 - x$")

    c = d.chain(
        "beta",
        "The Beta function is the name of this integral.",
        "Integral(x^(alpha - 1) * (1 - x)^(beta - 1), (x, 0, 1))",
    )
    c.equals("Beta(alpha, beta)", why="This is the definition of the Beta function.")

    c = d.chain(
        "euler",
        "The Beta integral times one Gamma function is a product of two Gamma functions.",
        "Beta(alpha, beta) * Gamma(alpha + beta)",
    )
    c.equals(
        "Integral(u^(alpha - 1) * Gamma(alpha + beta) / (1 + u)^(alpha + beta), (u, 0, oo))",
        why="In the Beta integral substitute $x = u/(1 + u)$. Then $1 - x = 1/(1 + u)$ and "
        "$dx = du/(1 + u)^2$.",
    )
    c.equals(
        """Integral(u^(alpha - 1) * Integral(s^(alpha + beta - 1) * exp(-(1 + u) * s), (s, 0, oo)),
                    (u, 0, oo))""",
        why="Read the Gamma integral backwards, with shape $\\alpha + \\beta$ and rate $1 + u$.",
    )
    c.equals(
        """Integral(s^(alpha + beta - 1) * exp(-s) * Integral(u^(alpha - 1) * exp(-s * u), (u, 0, oo)),
                    (s, 0, oo))""",
        why="Integrate over $u$ first. The order is free, because the integrand is positive.",
    )
    c.equals(
        "Integral(s^(alpha + beta - 1) * exp(-s) * Gamma(alpha) / s^alpha, (s, 0, oo))",
        why="The inner integral is a Gamma integral, with shape $\\alpha$ and rate $s$.",
    )
    c.equals(
        "Gamma(alpha) * Gamma(beta)",
        why="The power of $s$ is now $\\beta - 1$, which gives $\\Gamma(\\beta)$.",
    )

    c = d.chain(
        "beta-through-gamma",
        "The Beta function is a ratio of Gamma functions.",
        "Beta(alpha, beta)",
    )
    c.equals(
        "Gamma(alpha) * Gamma(beta) / Gamma(alpha + beta)",
        why="Divide both ends of the last chain by $\\Gamma(\\alpha + \\beta)$.",
    )
    c.formula("beta_integral", meaning="the Beta integral")

    c = d.chain(
        "beta-step",
        "Raising the first shape by one multiplies the Beta function by a simple fraction.",
        "Beta(alpha + 1, beta)",
    )
    c.equals(
        "Gamma(alpha + 1) * Gamma(beta) / Gamma(alpha + beta + 1)",
        why="Write it through $\\Gamma$.",
        by="beta-through-gamma(alpha = alpha + 1)",
    )
    c.equals(
        "alpha * Gamma(alpha) * Gamma(beta) / ((alpha + beta) * Gamma(alpha + beta))",
        why="Use $\\Gamma(z + 1) = z\\,\\Gamma(z)$, above with $z = \\alpha$ and below with "
        "$z = \\alpha + \\beta$.",
    )
    c.equals(
        "alpha / (alpha + beta) * Beta(alpha, beta)",
        why="The three Gamma functions make a Beta function again.",
        by="beta-through-gamma",
    )

    c = d.chain(
        "beta-total", "The Beta density integrates to 1.", "Integral(BetaPdf(x, alpha, beta), (x, 0, 1))"
    )
    c.equals(
        "1 / Beta(alpha, beta) * Integral(x^(alpha - 1) * (1 - x)^(beta - 1), (x, 0, 1))",
        why="Write out the density, and take its constant outside.",
    )
    c.equals("Beta(alpha, beta) / Beta(alpha, beta)", why="This is the Beta integral.", by="beta")
    c.equals("1", why="Cancel.", routine=True)


def _exercises(d: Derivation) -> None:
    s = d.exercise(
        "What is the area under $x^2 (1 - x)^3$ between 0 and 1?",
        hint="Each shape is one *more* than its power, and $\\Gamma(k + 1) = k!$.",
    ).solution("Integral(x^2 * (1 - x)^3, (x, 0, 1))")
    s.equals("Beta(3, 4)", why="The powers are 2 and 3, so the shapes are 3 and 4.")
    s.equals("Gamma(3) * Gamma(4) / Gamma(7)", why="Write it through $\\Gamma$.")
    s.equals("2 * 6 / 720", why="These are $2!$, $3!$ and $6!$.")
    s.equals("1 / 60", why="Cancel.")

    s = d.exercise(
        "Find the mean of $x^2$ under the Gamma density with shape $a$ and rate $b$.",
        hint="The extra $x^2$ raises the shape by two. Then use $\\Gamma(z + 1) = z\\,\\Gamma(z)$ twice.",
    ).solution("Integral(x^2 * GammaPdf(x, a, b), (x, 0, oo))")
    s.equals("b^a / Gamma(a) * Integral(x^(a + 1) * exp(-b * x), (x, 0, oo))", why="Collect the powers.")
    s.equals("b^a / Gamma(a) * (Gamma(a + 2) / b^(a + 2))", why="The Gamma integral, with shape $a + 2$.")
    s.equals("a * (a + 1) / b^2", why="$\\Gamma(a + 2) = (a + 1)\\,a\\,\\Gamma(a)$.")

    s = d.exercise(
        "A student works out a Gamma integral by substitution. Which line is wrong?",
        hint="A substitution changes three things: the integrand, the limits and $dx$.",
    ).solution("Integral(x * x * exp(-b * x), (x, 0, oo))")
    s.equals("Integral(x^2 * exp(-b * x), (x, 0, oo))", why="Collect the powers of $x$.")
    s.slip(
        "Integral((u / b)^2 * exp(-u), (u, 0, oo))",
        mended="Integral((u / b)^2 * exp(-u) / b, (u, 0, oo))",
        why="Substitute $x = u/b$.",
        explanation="$dx$ is $du/b$, not $du$. One factor $1/b$ is missing from here on.",
    )
    s.equals("Gamma(3) / b^2", why="Take out $1/b^2$; the rest is $\\Gamma(3)$.")
    s.equals("2 / b^2", why="$\\Gamma(3) = 2!$.")
