"""The posterior is the likelihood times the prior, divided by the evidence."""

from derivations.results import densities
from derivations.results.builder import Derivation, Unknown, result


@result(
    "bayes-rule",
    title="Bayes' rule",
    order=10,
    aliases=(
        "Bayes' theorem",
        "likelihood",
        "prior",
        "posterior",
        "evidence",
        "marginal likelihood",
        "conjugacy",
        "frequentist",
        "base rate",
    ),
)
def derive(d: Derivation, coin_prior: str = "BetaPdf(theta, alpha, beta)") -> None:
    d.use(densities.BERNOULLI, densities.BETA)
    d.let("K", "size", "the number of hypotheses, of which exactly one is true")
    d.let("k", "size", "one of the hypotheses")
    d.given("k <= K")
    _from_a_table(d)
    _independent_data(d)
    _conjugacy(d, coin_prior)
    _exercises(d)


def _from_a_table(d: Derivation) -> None:
    d.let("M", "size", "the number of possible outcomes")
    d.let(
        "J", "matrix(K, M, positive)", "the probability of each hypothesis (row) with each outcome (column)"
    )
    d.let("o", "size", "the outcome that we saw")
    d.given("o <= M")
    d.define("before(k)", "Sum(J[k, m], (m, 1, M))", "the probability of hypothesis $k$: its row's total")
    d.define("explains(k)", "J[k, o] / before(k)", "the probability of the outcome, given hypothesis $k$")
    d.define("after(k)", "J[k, o] / Sum(J[j, o], (j, 1, K))", "the probability of $k$, given the outcome")

    c = d.chain("rule", "Bayes' rule turns one conditional probability into the other.", "after(k)")
    c.equals(
        "J[k, o] / Sum(J[j, o], (j, 1, K))",
        why="To condition on an outcome is to keep its column, and divide by the column's total.",
    )
    c.equals(
        "explains(k) * before(k) / Sum(J[j, o], (j, 1, K))",
        why="The product rule: a cell is its share of its row, times the row's total.",
    )
    c.equals(
        "explains(k) * before(k) / Sum(explains(j) * before(j), (j, 1, K))",
        why="The same holds for every cell of the column.",
    )


def _independent_data(d: Derivation) -> None:
    d.let("n", "size", "the number of observations")
    d.let("p", "simplex(K)", "the prior: each hypothesis's probability before the data")
    d.let("L", "matrix(n, K, positive)", "the probability of each observation (row) under each hypothesis")
    d.define(
        "likelihood(k)",
        "Product(L[i, k], (i, 1, n))",
        "the probability of all the data under hypothesis $k$, if the observations are independent",
    )
    d.define("evidence", "Sum(likelihood(j) * p[j], (j, 1, K))", "the probability of the data")
    d.define("posterior(k)", "likelihood(k) * p[k] / evidence", "the probability of $k$, given the data")

    c = d.chain("total", "The posterior probabilities add up to 1.", "Sum(posterior(j), (j, 1, K))")
    c.equals(
        "Sum(likelihood(j) * p[j], (j, 1, K)) / evidence",
        why="The evidence is the same for every hypothesis, so it comes out of the sum.",
    )
    c.equals("1", why="The numerator is the evidence.")
    c.formula("evidence")

    c = d.chain("shape", "The posterior is proportional to the likelihood times the prior.", "posterior(k)")
    c.formula("posterior", "posterior(k)", meaning="the posterior probability of hypothesis $k$")
    c.proportional_to("likelihood(k) * p[k]", "k", why="Drop the evidence, which does not depend on $k$.")

    c = d.chain(
        "odds", "Each observation multiplies the odds by its own ratio.", "posterior(k) / posterior(1)"
    )
    c.equals("likelihood(k) * p[k] / (likelihood(1) * p[1])", why="The evidence cancels.")
    c.equals(
        "p[k] / p[1] * Product(L[i, k] / L[i, 1], (i, 1, n))",
        why="Pair the factors of the two likelihoods, observation by observation.",
    )
    c.formula("odds", meaning="the posterior odds of hypothesis $k$ against the first")

    c = d.chain("logarithm", "In logarithms, each observation adds one term.", "log(posterior(k))")
    c.equals("log(likelihood(k)) + log(p[k]) - log(evidence)", why="A logarithm turns products into sums.")
    c.equals(
        "Sum(log(L[i, k]), (i, 1, n)) + log(p[k]) - log(evidence)", why="The likelihood is a product too."
    )
    c.formula("log_posterior", meaning="the logarithm of the posterior probability of hypothesis $k$")


def _conjugacy(d: Derivation, coin_prior: str) -> None:
    d.let("theta", "probability", "a coin's chance of heads")
    d.let("x", "binary", "one toss, 1 for heads")
    d.let("alpha", "positive", "the first shape of the coin's Beta prior")
    d.let("beta", "positive", "its second shape")
    joint = f"Bernoulli(x, theta) * {coin_prior}"
    d.find(
        Unknown("alpha_n", "positive", "the first shape after the toss"),
        Unknown("beta_n", "positive", "the second shape after the toss"),
        matching=(joint, "BetaPdf(theta, alpha_n, beta_n)"),
        in_terms_of="theta",
        up_to="factor",
    )

    c = d.chain("conjugate", "After one toss, a Beta prior is a Beta again.", joint)
    c.proportional_to(
        "theta^x * (1 - theta)^(1 - x) * theta^(alpha - 1) * (1 - theta)^(beta - 1)",
        "theta",
        why="Write out both, and drop the prior's constant, which does not depend on $\\theta$.",
    )
    c.equals(
        "theta^(alpha_n - 1) * (1 - theta)^(beta_n - 1)",
        why="Add the powers of $\\theta$, and those of $1 - \\theta$.",
    )
    c.proportional_to(
        "BetaPdf(theta, alpha_n, beta_n)",
        "theta",
        why="Divide by the constant that makes this a Beta density.",
    )
    c.formula("alpha_n")
    c.formula("beta_n")

    c = d.chain(
        "already-normalised",
        "That Beta density has area 1, so it is the posterior itself.",
        "Integral(BetaPdf(theta, alpha_n, beta_n), (theta, 0, 1))",
    )
    c.equals(
        "1",
        why="Every Beta density integrates to 1.",
        by="beta-gamma-integrals.beta-total(alpha = alpha_n, beta = beta_n)",
    )


def _exercises(d: Derivation) -> None:
    s = d.exercise(
        "One coin in a hundred has heads on both sides; the rest are fair. You pick one and toss five heads "
        "in a row. What is the probability that it has two heads?",
        hint="The two likelihoods are 1 and $(1/2)^5$.",
        fresh=True,
    ).solution("1 * (1/100) / (1 * (1/100) + (1/2)^5 * (99/100))")
    s.equals("32 / (32 + 99)", why="Multiply above and below by $100 \\times 32$.")
    s.equals("32 / 131", why="It is still more likely to be fair.")

    e = d.exercise(
        "A disease has prevalence $p$. A test is positive with probability $s$ in the sick and $f$ in the "
        "healthy. This is meant to be the probability of disease after two independent positive tests. "
        "Which line is wrong?",
        hint="Follow the prior from line to line.",
        fresh=True,
    )
    e.let("p", "probability", "the prevalence")
    e.let("s", "probability", "the chance of a positive test in the sick")
    e.let("f", "probability", "the chance of a positive test in the healthy")
    s = e.solution(
        "p * Product(s, (i, 1, 2)) / (p * Product(s, (i, 1, 2)) + (1 - p) * Product(f, (i, 1, 2)))"
    )
    s.equals("s^2 * p / (s^2 * p + f^2 * (1 - p))", why="Each likelihood has two equal factors.")
    s.slip(
        "s^2 / (s^2 + f^2)",
        mended="s^2 / (s^2 + f^2 * (1 - p) / p)",
        why="Cancel the prior.",
        explanation="The two terms below have different priors, $p$ and $1 - p$. They cancel only "
        "if $p = 1/2$.",
    )
    s.equals("1 / (1 + (f / s)^2)", why="Divide above and below by $s^2$.")
