"""Every update in this chapter is the same one: add up a statistic of the data, and count."""

from derivations.results import densities
from derivations.results.builder import Derivation, Steps, Unknown, result


@result(
    "exponential-family",
    title="One update behind them all",
    order=80,
    aliases=("exponential family", "natural parameter", "sufficient statistic", "log-partition function"),
)
def derive(d: Derivation, observation: str = "g[i] * exp(t.T * row(F, i) - p)") -> None:
    d.use(densities.BERNOULLI, densities.POISSON, densities.EXPONENTIAL, densities.NORMAL)
    d.let("n", "size", "the number of observations")
    d.let("d", "size", "the number of statistics of each")
    d.let("F", "matrix(n, d)", "the statistics: row $i$ belongs to observation $i$")
    d.let("g", "vector(n, positive)", "each observation's factor that is free of the parameter")
    d.let("phi", "vector(d)", "the natural parameter")
    d.let("psi", "real", "the log-normaliser at that parameter")
    d.let("chi", "vector(d)", "the prior's imaginary total of the statistics")
    d.let("nu", "real", "the prior's imaginary number of observations")
    d.define("s", "Sum(row(F, i), (i, 1, n))", "the total of the statistics")
    d.define("G", "Product(g[i], (i, 1, n))", "the product of the free factors")
    d.define(
        "L(t, p)",
        f"Product({observation}, (i, 1, n))",
        r"the likelihood at natural parameter $\mathbf{t}$ with log-normaliser $p$",
    )
    d.find(
        Unknown("chi_n", "vector(d)", "the posterior's total"),
        Unknown("nu_n", "real", "the posterior's number of observations"),
        matching=("L(phi, psi) * exp(phi.T * chi - nu * psi)", "exp(phi.T * chi_n - nu_n * psi)"),
        in_terms_of="phi psi",
        up_to="factor",
    )
    _update(d)
    _normalised(d)
    _members(d)
    _exercises(d)


def _update(d: Derivation) -> None:
    c = d.chain("likelihood", r"The parameter meets the data only in $\mathbf{s}$ and $n$.", "L(phi, psi)")
    c.equals("G * Product(exp(phi.T * row(F, i) - psi), (i, 1, n))", why="Gather the free factors.")
    c.equals(
        "G * exp(Sum(phi.T * row(F, i) - psi, (i, 1, n)))",
        why="Multiplying exponentials adds their exponents.",
    )
    c.equals(
        "G * exp(phi.T * s - n * psi)",
        why=r"Take $\boldsymbol{\phi}$ out of the sum. The term $\psi$ occurs $n$ times.",
    )

    c = d.chain(
        "update",
        "A prior shaped like the likelihood keeps its form.",
        "L(phi, psi) * exp(phi.T * chi - nu * psi)",
    )
    c.equals(
        "G * exp(phi.T * s - n * psi) * exp(phi.T * chi - nu * psi)",
        why="Put in the likelihood.",
        by="likelihood",
    )
    c.equals("G * exp(phi.T * (chi + s) - (nu + n) * psi)", why="Add the exponents, and collect like terms.")
    c.equals("G * exp(phi.T * chi_n - nu_n * psi)", why="Name the two new totals.")
    c.formula("chi_n")
    c.formula("nu_n")


def _normalised(d: Derivation) -> None:
    d.let("K", "size", "the number of candidates for the parameter")
    d.let("P", "matrix(K, d)", "their natural parameters, one a row")
    d.let("q", "vector(K)", "their log-normalisers")
    d.define(
        "Z(u, v)",
        "Sum(exp(row(P, k).T * u - v * q[k]), (k, 1, K))",
        "the prior's form, added up over the candidates",
    )
    c = d.chain(
        "evidence",
        "The evidence is a ratio of two normalising constants.",
        "Sum(L(row(P, k), q[k]) * (exp(row(P, k).T * chi - nu * q[k]) / Z(chi, nu)), (k, 1, K))",
    )
    c.equals(
        "1 / Z(chi, nu) * Sum(L(row(P, k), q[k]) * exp(row(P, k).T * chi - nu * q[k]), (k, 1, K))",
        why="The prior's constant is the same for every candidate: take it outside.",
    )
    c.equals(
        "1 / Z(chi, nu) * Sum(G * exp(row(P, k).T * chi_n - nu_n * q[k]), (k, 1, K))",
        why="Make the update at each candidate.",
    )
    c.equals("G * (Z(chi_n, nu_n) / Z(chi, nu))", why="Take out $G$. What is left is $Z$ at the new totals.")
    c.formula("evidence", meaning="the probability of the data, averaged over the candidates")


def _member(d: Derivation, name: str, sentence: str, density: str, written: str) -> Steps:
    c = d.chain(name, sentence, density)
    c.equals(written, why="Write out the definition.")
    return c


def _members(d: Derivation) -> None:
    d.let("x", "real", "one observation")
    d.let("h", "count", "one count")
    d.let("theta", "probability", "a coin's chance of heads")
    d.let("r", "positive", "a rate")
    d.let("mu", "real", "a mean")
    d.let("sigma", "positive", "a known standard deviation")

    c = _member(d, "coin", "A toss.", "Bernoulli(x, theta)", "theta^x * (1 - theta)^(1 - x)")
    c.equals("exp(x * log(theta) + (1 - x) * log(1 - theta))", why="Write it through its logarithm.")
    c.equals(
        "exp(log(theta / (1 - theta)) * x - log(1 / (1 - theta)))",
        why="Collect the terms in $x$. The natural parameter is the logarithm of the odds.",
    )

    c = _member(d, "poisson", "A Poisson count.", "Poisson(h, r)", "r^h * exp(-r) / factorial(h)")
    c.equals(
        "1 / factorial(h) * exp(log(r) * h - r)",
        why=r"Move the power into the exponent. The natural parameter is $\log r$, and $\psi$ is $r$.",
    )

    c = _member(d, "waiting", "A waiting time.", "Exponential(x, r)", "r * exp(-r * x)")
    c.equals(
        "exp(-r * x - log(1 / r))",
        why=r"Move the factor $r$ into the exponent. The natural parameter is $-r$.",
    )

    c = _member(
        d,
        "normal",
        "A measurement with known noise.",
        "Normal(x, mu, sigma^2)",
        "exp(-(x - mu)^2 / (2 * sigma^2)) / sqrt(2 * pi * sigma^2)",
    )
    c.equals(
        "Normal(x, 0, sigma^2) * exp(mu / sigma^2 * x - mu^2 / (2 * sigma^2))",
        why=r"Expand the square, and set apart what is free of $\mu$. "
        r"The natural parameter is $\mu/\sigma^2$.",
    )


def _exercises(d: Derivation) -> None:
    e = d.exercise(
        r"A coin's log-normaliser, in terms of its natural parameter $u$, is $\log(1 + e^u)$. "
        r"Find its derivative at $u = \log(\theta/(1 - \theta))$.",
        hint=r"Differentiate first. Then put in $e^u = \theta/(1 - \theta)$.",
    )
    s = e.solution("at(diff(log(1 + exp(u)), u), u, log(theta / (1 - theta)))", names="theta")
    s.equals("at(exp(u) / (1 + exp(u)), u, log(theta / (1 - theta)))", why="Use the chain rule.")
    s.equals("theta / (1 - theta) / (1 + theta / (1 - theta))", why="Put in the odds.")
    s.equals("theta", why="This is the mean of a toss. The slope of the log-normaliser gives the mean.")

    s = d.exercise(
        r"A geometric count has probability $\theta (1 - \theta)^h$. What is its natural parameter, "
        "when the statistic is $h$?",
        hint="Take the logarithm, and read off what multiplies $h$.",
    ).solution("log(theta * (1 - theta)^(h + 1)) - log(theta * (1 - theta)^h)", names="theta")
    s.equals(
        "(h + 1) * log(1 - theta) - h * log(1 - theta)",
        why=r"The coefficient of $h$ is what the logarithm gains when $h$ grows by 1; $\log\theta$ cancels.",
    )
    s.equals("log(1 - theta)", why=r"What remains, $\log\theta$, is $-\psi$.")
