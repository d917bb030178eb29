"""How well a prior predicted the tosses, and how that weighs a fair coin against an unknown one."""

from derivations.results.writing import Derivation, result


@result(
    "coin-evidence",
    title="Is the coin fair?",
    order=80,
    name="Beta-binomial evidence and Bayes factor",
    headline="count",
    aliases=(
        "marginal likelihood",
        "Bayes factor",
        "Savage-Dickey ratio",
        "Occam's razor",
        "Lindley's paradox",
    ),
)
def derive(d: Derivation) -> None:
    d.write(r"""
    let n: size          # the number of tosses
    let alpha: positive  # the prior's first shape
    let beta: positive   # the prior's second shape

    theta ~ Beta(alpha, beta)              # the chance of heads
    x[i] ~ Bernoulli(theta) for i in 1..n  # the tosses, 1 for heads and 0 for tails

    define h = Sum(x[i], (i, 1, n))  # the number of heads

    lemma ordered  # The evidence of a sequence is a ratio of Beta functions.
    p(x)
      # Average the likelihood over the prior.
      = Integral(p(x | theta) * p(theta), (theta, 0, 1))
      # Add the exponents of each base, and take the prior's constant outside.
      = 1 / Beta(alpha, beta)
          * Integral(theta^(alpha + h - 1) * (1 - theta)^(beta + n - h - 1), (theta, 0, 1))
      # This is the Beta integral, with the posterior's shapes.
      = Beta(alpha + h, beta + n - h) / Beta(alpha, beta)  by beta-posterior.evidence
    """)
    d.summary("h", kind="count", within="h <= n")
    d.formula("evidence_sequence", of="ordered", meaning="the probability of the tosses in the order seen")

    d.afresh()
    d.write(r"""
    let n: size          # the number of tosses
    let alpha: positive  # the prior's first shape
    let beta: positive   # the prior's second shape

    theta ~ Beta(alpha, beta)  # the chance of heads
    h ~ Binomial(n, theta)     # the number of heads

    lemma count  # The evidence of a count adds up all the orders.
    p(h)
      # Average the likelihood over the prior.
      = Integral(p(h | theta) * p(theta), (theta, 0, 1))
      # The number of orders does not depend on $\theta$, so it comes out of the integral.
      = binomial(n, h) * Integral(theta^h * (1 - theta)^(n - h) * p(theta), (theta, 0, 1))
      # What is left is the evidence of one order.
      = binomial(n, h) * (Beta(alpha + h, beta + n - h) / Beta(alpha, beta))

    lemma uniform  # Under the uniform prior all counts are equally likely.
    Integral(p(h | theta) * Beta(theta | 1, 1), (theta, 0, 1))
      # This is the evidence above with both shapes 1, and !`Beta(1, 1) = 1`.
      = binomial(n, h) * Beta(h + 1, n - h + 1)
      # Write both through factorials, with !`let k: count; Gamma(k + 1) = factorial(k)` for whole $k$.
      = factorial(n) / (factorial(h) * factorial(n - h))
          * (factorial(h) * factorial(n - h) / factorial(n + 1))
          by beta-gamma-integrals.beta-through-gamma(alpha = h + 1, beta = n - h + 1)
      = 1 / (n + 1)  # Cancel. No $h$ is left.

    let theta0: probability  # the chance of heads that a rival model insists on, ½ for a fair coin
    define BF = p(h) / Binomial(h | n, theta0)  # the Bayes factor for the unknown coin against the rival

    lemma factor  # The Bayes factor is the same for the count as for the sequence.
    BF
      # Divide the evidence by the rival's binomial probability.
      = binomial(n, h) * Beta(alpha + h, beta + n - h)
          / (Beta(alpha, beta) * binomial(n, h) * theta0^h * (1 - theta0)^(n - h))  by count
      # The number of orders cancels, and leaves the ratio for one sequence.
      = Beta(alpha + h, beta + n - h) / (Beta(alpha, beta) * theta0^h * (1 - theta0)^(n - h))

    lemma heights  # It is also the prior's height over the posterior's, at $\theta_0$.
    p(theta = theta0) / p(theta = theta0 | h)
      # By Bayes' rule, the posterior is likelihood times prior over evidence.
      = p(theta = theta0) * p(h) / (Binomial(h | n, theta0) * p(theta = theta0))
      = p(h) / Binomial(h | n, theta0)  # The prior's height cancels.
      = BF                              # This is the ratio of the two evidences.
    """)

    d.formula("evidence_count", of="count", meaning="the probability of $h$ heads in any order")
    d.formula("bayes_factor", of="factor", meaning="the Bayes factor for the unknown coin against the rival")

    d.exercise(
        "All $n$ tosses land heads. What is the Bayes factor for a uniform prior against a fair coin?",
        hint="Under the uniform prior every count has the same evidence.",
        names="n",
        solution=r"""
        suppose alpha = 1, beta = 1, theta0 = 1/2, h = n
        BF
          = p(h) * 2^n  # The fair coin gives these tosses the probability $2^{-n}$.
          # The count is one of $n + 1$ equally likely ones.
          # At $n = 1$ it is 1: a single toss says nothing about fairness.
          = 2^n / (n + 1)
        """,
    )
    d.slip(
        "After 2 heads in 4, a student compares a uniform prior with a fair coin. Which line is wrong?",
        hint="Both models must be asked about the same event.",
        steps=r"""
        Integral(Binomial(2 | 4, theta), (theta, 0, 1)) / Binomial(2 | 4, 0.5)
          = Integral(Binomial(2 | 4, theta), (theta, 0, 1)) / 0.5^4  # Each fair toss has probability 0.5.
          = 0.2 / 0.5^4  # Under the uniform prior the five counts are equally likely.
          = 3.2          # Divide.
        """,
        wrong="Integral(Binomial(2 | 4, theta), (theta, 0, 1)) / 0.5^4",
        mended="Integral(Binomial(2 | 4, theta), (theta, 0, 1)) / (6 * 0.5^4)",
        explanation="The denominator is one sequence, but the numerator counts all six orders. "
        "The right factor, 8/15, favours the fair coin.",
    )

    d.keep(r"""
    lemma sequence
    Integral(theta^h * (1 - theta)^(n - h) * Beta(theta | alpha, beta), (theta, 0, 1))
      = Beta(alpha + h, beta + n - h) / Beta(alpha, beta)
    """)
