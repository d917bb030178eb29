"""How well a prior predicted the tosses, and how that weighs a fair coin against an unknown one."""

from derivations.results.writing import Derivation, result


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
    d.use("Binomial", "BetaPdf")
    d.write(r"""
    let n: size          # the number of tosses
    let h: count         # the number of heads
    let alpha: positive  # the prior's first shape
    let beta: positive   # the prior's second shape
    given h <= n         # there are no more heads than tosses

    # the probability of one sequence with $h$ heads, for a known coin
    define L(t) = t^h * (1 - t)^(n - h)
    # the evidence of that one sequence
    define sequence = Integral(L(theta) * BetaPdf(theta, alpha, beta), (theta, 0, 1))
    # the evidence of $h$ heads in any order
    define tally = Integral(Binomial(h, n, theta) * BetaPdf(theta, alpha, beta), (theta, 0, 1))

    lemma sequence  # The evidence of a sequence is a ratio of Beta functions.
    sequence
      # Add the exponents of each base, and take the prior's constant outside.
      = 1 / Beta(alpha, beta)
          * Integral(theta^(alpha + h - 1) * (1 - theta)^(beta + n - h - 1), (theta, 0, 1))
      # This is the Beta integral, with the posterior's shapes.
      = Beta(alpha + h, beta + n - h) / Beta(alpha, beta)
          by beta-gamma-integrals.beta(alpha = alpha + h, beta = beta + n - h)

    lemma count  # The evidence of a count adds up all the orders.
    tally
      # The number of orders does not depend on $\theta$, so it comes out of the integral.
      = binomial(n, h) * sequence
      # Put in the evidence of one order.
      = binomial(n, h) * (Beta(alpha + h, beta + n - h) / Beta(alpha, beta))  by sequence

    lemma uniform  # Under the uniform prior all counts are equally likely.
    at(at(tally, alpha, 1), beta, 1)
      # Put both shapes equal to 1; $\mathrm{B}(1, 1) = 1$.
      = binomial(n, h) * Beta(h + 1, n - h + 1)
      # Write both through factorials, with $\Gamma(k + 1) = k!$.
      = factorial(n) / (factorial(h) * factorial(n - h))
          * (factorial(h) * factorial(n - h) / factorial(n + 1))
          by beta-gamma-integrals.beta-through-gamma(alpha = h + 1, beta = n - h + 1)
      = 1 / (n + 1)  # Cancel. No $h$ is left.

    let theta0: probability  # the chance of heads that a rival model insists on, ½ for a fair coin
    define BF = tally / Binomial(h, n, theta0)  # the Bayes factor for the unknown coin against the rival

    lemma factor  # The Bayes factor is the same for the count as for the sequence.
    BF
      # In both models, a count's probability is the number of orders times that of one order.
      = binomial(n, h) * sequence / (binomial(n, h) * L(theta0))
      # The number of orders cancels.
      = sequence / L(theta0)
      # Put in the evidence of the sequence.
      = Beta(alpha + h, beta + n - h) / (Beta(alpha, beta) * L(theta0))  by sequence

    lemma heights  # It is also the prior's height over the posterior's, at $\theta_0$.
    BetaPdf(theta0, alpha, beta) / BetaPdf(theta0, alpha + h, beta + n - h)
      # Write out both densities, and pair their factors.
      = Beta(alpha + h, beta + n - h) / Beta(alpha, beta) * (theta0^(alpha - 1) / theta0^(alpha + h - 1))
          * ((1 - theta0)^(beta - 1) / (1 - theta0)^(beta + n - h - 1))
      # The prior's powers cancel, and leave the likelihood below.
      = Beta(alpha + h, beta + n - h) / (Beta(alpha, beta) * L(theta0))
      = BF  by factor  # This is the Bayes factor found above.
    """)

    d.formula("evidence_sequence", of="sequence", meaning="the probability of the tosses in the order seen")
    d.formula("evidence_count", of="count", meaning="the probability of $h$ heads in any order")
    d.formula("bayes_factor", of="factor", meaning="the Bayes factor for the unknown coin against the rival")

    d.exercise(
        "All $n$ tosses land heads. What is the Bayes factor for a uniform prior against a fair coin?",
        hint="Under the uniform prior every count has the same evidence.",
        names="n",
        solution=r"""
        Integral(theta^n, (theta, 0, 1)) / (1/2)^n
          = (1 / (n + 1)) / (1/2)^n  # This count is one of $n + 1$ equally likely ones.
          = 2^n / (n + 1)            # At $n = 1$ it is 1: a single toss says nothing about fairness.
        """,
    )
    d.slip(
        "After 2 heads in 4, a student compares a uniform prior with a fair coin. Which line is wrong?",
        hint="Both models must be asked about the same event.",
        steps=r"""
        Integral(Binomial(2, 4, theta), (theta, 0, 1)) / Binomial(2, 4, 1/2)
          = (1/5) / Binomial(2, 4, 1/2)  # The five possible counts are equally likely.
          = (1/5) / (1/2)^4              # Each toss of the fair coin has probability ½.
          = 16/5                         # Divide.
        """,
        wrong="(1/5) / (1/2)^4",
        mended="(1/5) / (6 * (1/2)^4)",
        explanation="That is one sequence, but the numerator counts all six orders. "
        "The right factor, 8/15, favours the fair coin.",
    )
