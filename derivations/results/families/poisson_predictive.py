"""How probable the counts were, and why the next count is negative binomial and not Poisson."""

from derivations.results import densities
from derivations.results.builder import Derivation, result

POSTERIOR = "GammaPdf(r, a_n, b_n)"


@result(
    "poisson-predictive",
    title="Predicting the next count",
    order=60,
    aliases=(
        "negative binomial distribution",
        "Gamma-Poisson mixture",
        "Poisson marginal likelihood",
        "overdispersion",
    ),
)
def derive(d: Derivation) -> None:
    d.use(densities.POISSON, densities.GAMMA)
    d.let("n", "size", "the number of counts so far")
    d.let("k", "vector(n, count)", "those counts")
    d.let("t", "vector(n, positive)", "their exposures")
    d.let("r", "positive", "the unknown rate, in events per unit of exposure")
    d.let("a", "positive", "the prior's shape")
    d.let("b", "positive", "the prior's rate parameter")
    d.summary("s", "Sum(k[i], (i, 1, n))", "the total count", kind="count")
    d.summary("T", "Sum(t[i], (i, 1, n))", "the total exposure", kind="positive")
    d.define("a_n", "a + s", "the posterior's shape")
    d.define("b_n", "b + T", "the posterior's rate parameter")
    d.define(
        "C", "Product(t[i]^k[i] / factorial(k[i]), (i, 1, n))", "the likelihood's factors without the rate"
    )
    _evidence(d)
    d.let("t_new", "positive", "the exposure to come")
    d.let("k_new", "count", "a number of events in it")
    d.define("p", "b_n / (b_n + t_new)", "the share of all the exposure that is already behind us")
    d.define(
        "P(j)",
        f"Integral(Poisson(j, r * t_new) * {POSTERIOR}, (r, 0, oo))",
        "the predictive probability of $j$ events",
    )
    d.define("mu", "t_new * (a_n / b_n)", "the count expected at the posterior mean rate")
    _predictive(d)
    d.let("u", "positive", "the mean of any Poisson count")
    _known_rate(d)
    _moments(d)
    _exercises(d)


def _evidence(d: Derivation) -> None:
    c = d.chain(
        "evidence",
        "The evidence is $C$ times the prior's constant over the posterior's.",
        "Integral(Product(Poisson(k[i], r * t[i]), (i, 1, n)) * GammaPdf(r, a, b), (r, 0, oo))",
    )
    c.equals(
        "C * (b^a / Gamma(a)) * Integral(r^(a_n - 1) * exp(-b_n * r), (r, 0, oo))",
        why="Multiply likelihood by prior as on the last page, and take the constants outside.",
        by="poisson-gamma.joint",
    )
    c.equals(
        "C * (b^a / Gamma(a)) * (Gamma(a_n) / b_n^a_n)",
        why="This is the Gamma integral.",
        by="beta-gamma-integrals.gamma(a = a_n, b = b_n)",
    )
    c.formula("evidence", meaning="the probability of the counts, averaged over the prior")


def _predictive(d: Derivation) -> None:
    ways = "Gamma(a_n + k_new) / (Gamma(a_n) * factorial(k_new))"
    constants = "t_new^k_new / factorial(k_new) * (b_n^a_n / Gamma(a_n))"

    c = d.chain("predictive", "The next count is negative binomial.", "P(k_new)")
    c.equals(
        """Integral((r * t_new)^k_new / factorial(k_new) * exp(-r * t_new)
        * (b_n^a_n / Gamma(a_n)) * r^(a_n - 1) * exp(-b_n * r), (r, 0, oo))""",
        why="Write out the Poisson probability and the posterior.",
    )
    c.equals(
        f"{constants} * Integral(r^(a_n + k_new - 1) * exp(-(b_n + t_new) * r), (r, 0, oo))",
        why="Take the constants outside, and add the exponents of each base.",
    )
    c.equals(
        f"{constants} * (Gamma(a_n + k_new) / (b_n + t_new)^(a_n + k_new))",
        why="This is the Gamma integral, with the future added to both parameters.",
        by="beta-gamma-integrals.gamma(a = a_n + k_new, b = b_n + t_new)",
    )
    c.equals(
        f"{ways} * (b_n / (b_n + t_new))^a_n * (t_new / (b_n + t_new))^k_new",
        why="Share out the power in the denominator between the two powers above it.",
    )
    c.equals(f"{ways} * p^a_n * (1 - p)^k_new", why="The two fractions add up to 1, and the first is $p$.")
    c.formula("probability", meaning="the probability of that many events in the exposure to come")
    c.formula("p")


def _known_rate(d: Derivation) -> None:
    c = d.chain("poisson-mean", "A Poisson count has the mean $u$.", "Sum(j * Poisson(j, u), (j, 0, oo))")
    c.equals(
        "u * exp(-u) * Sum(u^(j - 1) / factorial(j - 1), (j, 1, oo))",
        why="The first term is 0. In the rest, cancel $j$ against the factorial and take one $u$ outside.",
    )
    c.equals("u", why="The series is that of $e^u$.")

    c = d.chain(
        "poisson-spread",
        r"Its mean squared distance from $\mu$ is $u$, plus the squared distance of its mean.",
        "Sum((j - mu)^2 * Poisson(j, u), (j, 0, oo))",
    )
    c.equals(
        "Sum((j * (j - 1) + (1 - 2 * mu) * j + mu^2) * Poisson(j, u), (j, 0, oo))",
        why="Multiply out, and write $j^2$ as $j(j - 1) + j$.",
    )
    c.equals(
        "u^2 + (1 - 2 * mu) * u + mu^2",
        why="In the same way $j(j - 1)$ cancels two factors of the factorial, and averages to $u^2$.",
    )
    c.equals("u + (u - mu)^2", why="Collect the square.")


def _moments(d: Derivation) -> None:
    d.define(
        "Q(j)",
        "Gamma(a_n + j) / (Gamma(a_n) * factorial(j)) * p^a_n * (1 - p)^j",
        "the negative binomial probability of $j$",
    )
    c = d.chain(
        "mean", "The expected count is the exposure times the posterior mean.", "Sum(j * Q(j), (j, 0, oo))"
    )
    c.equals(
        f"Integral(r * t_new * {POSTERIOR}, (r, 0, oo))",
        why="Sum at a known rate first. That gives the Poisson mean, the rate times the exposure.",
    )
    c.equals(f"t_new * Integral(r * {POSTERIOR}, (r, 0, oo))", why="Take the exposure outside.")
    c.equals(
        "mu",
        why="The integral is the posterior mean.",
        by="beta-gamma-integrals.gamma-mean(a = a_n, b = b_n)",
    )
    c.formula("mean", meaning="the expected count in the exposure to come")

    c = d.chain(
        "variance",
        "Doubt about the rate makes the variance larger than the mean.",
        "Sum((j - mu)^2 * Q(j), (j, 0, oo))",
    )
    c.equals(
        f"Integral((r * t_new + (r * t_new - mu)^2) * {POSTERIOR}, (r, 0, oo))",
        why="Again sum at a known rate first. That gives the Poisson mean squared distance found above.",
    )
    c.equals(
        f"mu + t_new^2 * Integral((r - a_n / b_n)^2 * {POSTERIOR}, (r, 0, oo))",
        why=r"The first term averages to $\mu$, as above. Take the exposure out of the square.",
    )
    c.equals(
        "mu + t_new^2 * (a_n / b_n^2)",
        why="The integral is the posterior variance.",
        by="poisson-gamma.variance",
    )
    c.equals("mu * (1 + t_new / b_n)", why=r"Take out $\mu$, the variance of a Poisson count with this mean.")
    c.formula("variance", meaning="the variance of that count")


def _exercises(d: Derivation) -> None:
    s = d.exercise(
        "The posterior has shape 3 and rate parameter 2 years. How probable is at least one event next year?",
        hint="Find the probability of none, which is the average of $e^{-r}$ over the posterior.",
    ).solution("1 - Integral(Poisson(0, r) * GammaPdf(r, 3, 2), (r, 0, oo))")
    s.equals("1 - 4 * Integral(r^2 * exp(-3 * r), (r, 0, oo))", why="Write out both and add the exponents.")
    s.equals("1 - 4 * (2 / 3^3)", why="This is the Gamma integral.")
    s.equals("19/27", why="It is $1 - p^3$, with $p = 2/3$.")

    e = d.exercise(
        "Divide the predictive probability of $j + 1$ events by that of $j$. "
        "The probabilities rise for as long as this ratio is above 1.",
        hint=r"Use $\Gamma(z + 1) = z\,\Gamma(z)$. Most factors cancel.",
    )
    e.let("j", "count", "a number of events")
    c = e.solution("P(j + 1) / P(j)", names="a_n p j")
    c.equals(
        "Gamma(a_n + j + 1) / Gamma(a_n + j) * (factorial(j) / factorial(j + 1)) * (1 - p)",
        why="Put in the negative binomial twice, and cancel the common factors.",
    )
    c.equals("(a_n + j) / (j + 1) * (1 - p)", why="Each ratio leaves only its last factor.")
