"""How well a prior predicted the tosses, and how that weighs a fair coin against an unknown one."""

from derivations.results import densities
from derivations.results.builder import Derivation, result


@result(
    "coin-evidence",
    title="Is the coin fair?",
    order=80,
    aliases=(
        "marginal likelihood",
        "Bayes factor",
        "Savage-Dickey ratio",
        "Occam's razor",
        "Lindley's paradox",
    ),
)
def derive(d: Derivation) -> None:
    d.use(densities.BINOMIAL, densities.BETA)
    d.let("n", "size", "the number of tosses")
    d.let("h", "count", "the number of heads")
    d.let("alpha", "positive", "the prior's first shape")
    d.let("beta", "positive", "the prior's second shape")
    d.given("h <= n", "there are no more heads than tosses")
    d.define(
        "L(t)", "t^h * (1 - t)^(n - h)", "the probability of one sequence with $h$ heads, for a known coin"
    )
    d.define(
        "sequence",
        "Integral(L(theta) * BetaPdf(theta, alpha, beta), (theta, 0, 1))",
        "the evidence of that one sequence",
    )
    d.define(
        "tally",
        "Integral(Binomial(h, n, theta) * BetaPdf(theta, alpha, beta), (theta, 0, 1))",
        "the evidence of $h$ heads in any order",
    )
    _evidence(d)
    _bayes_factor(d)
    _exercises(d)


def _evidence(d: Derivation) -> None:
    ratio = "Beta(alpha + h, beta + n - h) / Beta(alpha, beta)"
    c = d.chain("sequence", "The evidence of a sequence is a ratio of Beta functions.", "sequence")
    c.equals(
        """1 / Beta(alpha, beta)
        * Integral(theta^(alpha + h - 1) * (1 - theta)^(beta + n - h - 1), (theta, 0, 1))""",
        why="Add the exponents of each base, and take the prior's constant outside.",
    )
    c.equals(
        ratio,
        why="This is the Beta integral, with the posterior's shapes.",
        by="beta-gamma-integrals.beta(alpha = alpha + h, beta = beta + n - h)",
    )
    c.formula("evidence_sequence", meaning="the probability of the tosses in the order seen")

    c = d.chain("count", "The evidence of a count adds up all the orders.", "tally")
    c.equals(
        "binomial(n, h) * sequence",
        why=r"The number of orders does not depend on $\theta$, so it comes out of the integral.",
    )
    c.equals(f"binomial(n, h) * ({ratio})", why="Put in the evidence of one order.", by="sequence")
    c.formula("evidence_count", meaning="the probability of $h$ heads in any order")

    c = d.chain(
        "uniform",
        "Under the uniform prior all counts are equally likely.",
        "at(at(tally, alpha, 1), beta, 1)",
    )
    c.equals(
        "binomial(n, h) * Beta(h + 1, n - h + 1)", why=r"Put both shapes equal to 1; $\mathrm{B}(1, 1) = 1$."
    )
    c.equals(
        """factorial(n) / (factorial(h) * factorial(n - h))
        * (factorial(h) * factorial(n - h) / factorial(n + 1))""",
        why=r"Write both through factorials, with $\Gamma(k + 1) = k!$.",
        by="beta-gamma-integrals.beta-through-gamma(alpha = h + 1, beta = n - h + 1)",
    )
    c.equals("1 / (n + 1)", why="Cancel. No $h$ is left.")


def _bayes_factor(d: Derivation) -> None:
    d.let("theta0", "probability", "the chance of heads that a rival model insists on, ½ for a fair coin")
    d.define(
        "BF", "tally / Binomial(h, n, theta0)", "the Bayes factor for the unknown coin against the rival"
    )
    factor = "Beta(alpha + h, beta + n - h) / (Beta(alpha, beta) * L(theta0))"

    c = d.chain("factor", "The Bayes factor is the same for the count as for the sequence.", "BF")
    c.equals(
        "binomial(n, h) * sequence / (binomial(n, h) * L(theta0))",
        why="In both models, a count's probability is the number of orders times that of one order.",
    )
    c.equals("sequence / L(theta0)", why="The number of orders cancels.")
    c.equals(factor, why="Put in the evidence of the sequence.", by="sequence")
    c.formula("bayes_factor", meaning="the Bayes factor for the unknown coin against the rival")

    c = d.chain(
        "heights",
        r"It is also the prior's height over the posterior's, at $\theta_0$.",
        "BetaPdf(theta0, alpha, beta) / BetaPdf(theta0, alpha + h, beta + n - h)",
    )
    c.equals(
        """Beta(alpha + h, beta + n - h) / Beta(alpha, beta) * (theta0^(alpha - 1) / theta0^(alpha + h - 1))
        * ((1 - theta0)^(beta - 1) / (1 - theta0)^(beta + n - h - 1))""",
        why="Write out both densities, and pair their factors.",
    )
    c.equals(factor, why="The prior's powers cancel, and leave the likelihood below.")
    c.equals("BF", why="This is the Bayes factor found above.", by="factor")


def _exercises(d: Derivation) -> None:
    s = d.exercise(
        "All $n$ tosses land heads. What is the Bayes factor for a uniform prior against a fair coin?",
        hint="Under the uniform prior every count has the same evidence.",
    ).solution("Integral(theta^n, (theta, 0, 1)) / (1/2)^n", names="n")
    s.equals("(1 / (n + 1)) / (1/2)^n", why="This count is one of $n + 1$ equally likely ones.")
    s.equals("2^n / (n + 1)", why="At $n = 1$ it is 1: a single toss says nothing about fairness.")

    s = d.exercise(
        "After 2 heads in 4, a student compares a uniform prior with a fair coin. Which line is wrong?",
        hint="Both models must be asked about the same event.",
    ).solution("Integral(Binomial(2, 4, theta), (theta, 0, 1)) / Binomial(2, 4, 1/2)")
    s.equals("(1/5) / Binomial(2, 4, 1/2)", why="The five possible counts are equally likely.")
    s.slip(
        "(1/5) / (1/2)^4",
        mended="(1/5) / (6 * (1/2)^4)",
        why="Each toss of the fair coin has probability ½.",
        explanation="That is one sequence, but the numerator counts all six orders. The right factor, "
        "8/15, favours the fair coin.",
    )
    s.equals("16/5", why="Divide.")
