"""Trying until you succeed leads to the same Beta posterior as a fixed number of tries."""

from derivations.results import densities
from derivations.results.builder import Derivation, Unknown, result

POWERS = "theta^(alpha_n - 1) * (1 - theta)^(beta_n - 1)"
POSTERIOR = "BetaPdf(theta, alpha_n, beta_n)"


@result(
    "geometric-beta",
    title="Trying until it works",
    order=10,
    aliases=(
        "Beta-geometric model",
        "negative binomial likelihood",
        "stopping rule",
        "likelihood principle",
        "inverse sampling",
    ),
)
def derive(d: Derivation, prior: str = "BetaPdf(theta, alpha, beta)") -> None:
    d.use(densities.BETA)
    d.define("Geometric(j, p)", "(1 - p)^j * p", "the probability of $j$ failures and then a success")
    d.let("n", "size", "the number of successes waited for")
    d.let("x", "vector(n, count)", "the number of failures before each of them")
    d.let("theta", "probability", "the chance that one try succeeds")
    d.let("alpha", "positive", "the prior's first shape, which counts like successes")
    d.let("beta", "positive", "the prior's second shape, which counts like failures")
    d.summary("s", "Sum(x[i], (i, 1, n))", "the total number of failures", kind="count")
    d.define(
        "likelihood",
        "Product(Geometric(x[i], theta), (i, 1, n))",
        r"the probability of the runs, which are independent once $\theta$ is given",
    )
    d.define("prior", prior, "what we believe before trying")
    d.define(
        "evidence",
        "Integral(likelihood * prior, (theta, 0, 1))",
        "the probability of the runs, averaged over the prior",
    )
    d.define("posterior", "likelihood * prior / evidence", "what we believe afterwards, by Bayes' rule")
    d.find(
        Unknown("alpha_n", "positive", "the posterior's first shape"),
        Unknown("beta_n", "positive", "the posterior's second shape"),
        matching=("likelihood * prior", POSTERIOR),
        in_terms_of="theta",
        up_to="factor",
    )
    d.conjugate(
        data="Geometric or negative binomial",
        prior="Beta",
        parameter="theta",
        update=("alpha_n", "beta_n"),
        scipy="stats.beta(alpha_n, beta_n)",
    )
    _posterior(d)
    d.define(
        "NegBinomial(j, m, p)",
        "binomial(j + m - 1, j) * p^m * (1 - p)^j",
        "the probability of $j$ failures in all before success number $m$",
    )
    _total_alone(d)
    d.let("k", "count", "a number of failures before the next success")
    _next_run(d)
    _exercises(d)


def _posterior(d: Derivation) -> None:
    c = d.chain("joint", "The runs raise the prior's powers, just as tosses do.", "likelihood * prior")
    c.equals("Product((1 - theta)^x[i] * theta, (i, 1, n)) * prior", why="Write out each run.")
    c.equals(
        "theta^n * (1 - theta)^s * prior",
        why=r"Each run brings one factor $\theta$, and the exponents of $1 - \theta$ add up to $s$.",
    )
    c.equals(
        "theta^n * (1 - theta)^s * (theta^(alpha - 1) * (1 - theta)^(beta - 1) / Beta(alpha, beta))",
        why="Write out the prior.",
    )
    c.equals(
        "theta^(alpha + n - 1) * (1 - theta)^(beta + s - 1) / Beta(alpha, beta)",
        why="Add the exponents of each base.",
    )
    c.equals(f"{POWERS} / Beta(alpha, beta)", why="Name the new shapes: each is one more than its power.")

    c = d.chain("evidence", "The evidence is a ratio of two Beta functions.", "evidence")
    c.equals(
        f"Integral({POWERS} / Beta(alpha, beta), (theta, 0, 1))", why="Put in the product above.", by="joint"
    )
    c.equals(f"1 / Beta(alpha, beta) * Integral({POWERS}, (theta, 0, 1))", why="Take the constant outside.")
    c.equals(
        "Beta(alpha_n, beta_n) / Beta(alpha, beta)",
        why="This is the Beta integral.",
        by="beta-gamma-integrals.beta(alpha = alpha_n, beta = beta_n)",
    )
    c.formula("evidence_runs", meaning="the probability of these very runs")

    c = d.chain("posterior", "The posterior is a Beta density again.", "posterior")
    c.equals("likelihood * prior / evidence", why="This is Bayes' rule.")
    c.equals(
        f"{POWERS} / Beta(alpha_n, beta_n)",
        why="Put in the product and the evidence. The prior's constant cancels.",
        by="joint; evidence",
    )
    c.equals(POSTERIOR, why="This is the Beta density with the new shapes.")
    c.formula("alpha_n")
    c.formula("beta_n")
    c.formula("density", meaning=r"the posterior density at $\theta$")


def _total_alone(d: Derivation) -> None:
    joint = "NegBinomial(s, n, theta) * prior"
    orders = "binomial(s + n - 1, s)"

    c = d.chain(
        "evidence-total",
        "The evidence of the total is larger, by the number of orders.",
        f"Integral({joint}, (theta, 0, 1))",
    )
    c.equals(
        f"{orders} * Integral(theta^n * (1 - theta)^s * prior, (theta, 0, 1))",
        why=r"The binomial coefficient is free of $\theta$: take it outside.",
    )
    c.equals(
        f"{orders} * (Beta(alpha_n, beta_n) / Beta(alpha, beta))",
        why="What remains is the evidence of the runs.",
    )
    c.formula("evidence_total", meaning="the probability of $s$ failures before success number $n$")

    c = d.chain(
        "negative-binomial",
        "The total alone gives the same posterior.",
        f"{joint} / Integral({joint}, (theta, 0, 1))",
    )
    c.equals(
        f"{joint} / {orders} * (Beta(alpha, beta) / Beta(alpha_n, beta_n))",
        why="To divide by the evidence of the total, multiply by its reciprocal.",
        by="evidence-total",
    )
    c.equals(
        "theta^n * (1 - theta)^s * prior * (Beta(alpha, beta) / Beta(alpha_n, beta_n))",
        why="The binomial coefficient stands above and below, and cancels.",
    )
    c.equals(POSTERIOR, why="Add the exponents and cancel the prior's constant, as before.")


def _next_run(d: Derivation) -> None:
    c = d.chain(
        "predictive",
        "The next run's probability is a ratio of Beta functions.",
        f"Integral(Geometric(k, theta) * {POSTERIOR}, (theta, 0, 1))",
    )
    c.equals(
        "1 / Beta(alpha_n, beta_n) * Integral(theta^alpha_n * (1 - theta)^(beta_n + k - 1), (theta, 0, 1))",
        why="Write out both, take the constant outside, and add the exponents.",
    )
    c.equals(
        "Beta(alpha_n + 1, beta_n + k) / Beta(alpha_n, beta_n)",
        why="This is the Beta integral, with one success and $k$ failures added to the shapes.",
        by="beta-gamma-integrals.beta(alpha = alpha_n + 1, beta = beta_n + k)",
    )
    c.formula("probability", meaning="the probability of $k$ failures before the next success")

    c = d.chain(
        "longer",
        "Leave out the success, and you have the probability of at least $k$ failures.",
        f"Integral((1 - theta)^k * {POSTERIOR}, (theta, 0, 1))",
    )
    c.equals(
        """1 / Beta(alpha_n, beta_n)
        * Integral(theta^(alpha_n - 1) * (1 - theta)^(beta_n + k - 1), (theta, 0, 1))""",
        why="All of the next $k$ tries must fail, which raises the second power alone.",
    )
    c.equals(
        "Beta(alpha_n, beta_n + k) / Beta(alpha_n, beta_n)",
        why="The Beta integral once more.",
        by="beta-gamma-integrals.beta(alpha = alpha_n, beta = beta_n + k)",
    )
    c.formula("at_least", meaning="the probability that the next $k$ tries all fail")


def _exercises(d: Derivation) -> None:
    s = d.exercise(
        "Under the uniform prior, before any data, how probable are exactly $k$ failures and then a success?",
        hint=r"The integral is $\mathrm{B}(2, k + 1)$. Write it with factorials.",
    ).solution("Integral(Geometric(k, theta), (theta, 0, 1))", names="k")
    s.equals("Beta(2, k + 1)", why="This is the Beta integral.")
    s.equals("factorial(k) / factorial(k + 2)", why=r"Write it through $\Gamma$, with $\Gamma(2) = 1$.")
    s.equals("1 / ((k + 1) * (k + 2))", why="Cancel. It falls like a power of $k$, not geometrically.")

    s = d.exercise(
        r"At a known $\theta$, a run has $(1 - \theta)/\theta$ failures on average. "
        "How many should you expect in the next run, given the data?",
        hint="Average it over the posterior. One power falls by 1, and the other rises by 1.",
    ).solution(f"Integral((1 - theta) / theta * {POSTERIOR}, (theta, 0, 1))", names="alpha_n beta_n")
    s.equals(
        "Beta(alpha_n - 1, beta_n + 1) / Beta(alpha_n, beta_n)",
        why=r"A Beta integral. We have seen a success, so $\alpha_n - 1$ is positive.",
    )
    s.equals(
        "beta_n / (alpha_n - 1)", why=r"Write both through $\Gamma$, and use $\Gamma(z + 1) = z\,\Gamma(z)$."
    )

    s = d.exercise(
        "The fifth try is the first success. The prior is Beta(2, 2). Which line of this update is wrong?",
        hint="How many of the five tries failed?",
    ).solution("Geometric(4, theta) * BetaPdf(theta, 2, 2)")
    s.proportional_to("Geometric(4, theta) * theta * (1 - theta)", "theta", why="Drop the prior's constant.")
    s.slip(
        "(1 - theta)^5 * theta * theta * (1 - theta)",
        mended="(1 - theta)^4 * theta * theta * (1 - theta)",
        why="Write out the probability of a run of five tries.",
        explanation="The fifth try is the success, so only four failed. The posterior is Beta(3, 6).",
    )
    s.equals("theta^2 * (1 - theta)^6", why="Add the exponents.")
    s.proportional_to("BetaPdf(theta, 3, 7)", "theta", why="Each shape is one more than its power.")
