"""What to expect of the next toss, and of the next many, from a coin that is still uncertain."""

from derivations.results.writing import Derivation, result


@result(
    "beta-binomial-predictive",
    title="Predicting the next tosses",
    order=70,
    aliases=(
        "rule of succession",
        "beta-binomial distribution",
        "posterior predictive",
        "sunrise problem",
        "overdispersion",
    ),
)
def derive(d: Derivation) -> None:
    d.use("Binomial", "BetaPdf")
    d.write(r"""
    let n: count         # the number of tosses so far
    let h: count         # the number of heads among them
    let alpha: positive  # the prior's first shape
    let beta: positive   # the prior's second shape
    given h <= n         # there are no more heads than tosses

    define alpha_n = alpha + h                  # the posterior's first shape
    define beta_n = beta + n - h                # the posterior's second shape
    define f(t) = BetaPdf(t, alpha_n, beta_n)   # the posterior density at $t$
    define mu_n = alpha_n / (alpha_n + beta_n)  # the posterior mean

    lemma next  # The probability that the next toss is heads is the posterior mean.
    Integral(theta * f(theta), (theta, 0, 1))
      # A known coin lands heads with probability $\theta$, and the average of $\theta$ is its mean.
      = mu_n  by beta-moments.mean(alpha = alpha_n, beta = beta_n)
      = (alpha + h) / (alpha + beta + n)  # Write out the shapes.

    lemma succession  # The uniform prior gives the rule of succession.
    at(at(mu_n, alpha, 1), beta, 1)
      = (h + 1) / (n + 2)  # Both shapes are 1: add one head and one tail to those seen.

    let m: size   # the number of tosses to come
    let k: count  # a number of heads among those
    # the predictive probability of $j$ heads in $m$ more tosses
    define P(j) = Integral(Binomial(j, m, theta) * f(theta), (theta, 0, 1))

    lemma predictive  # The count of heads to come is beta-binomial.
    suppose k <= m
    P(k)
      # Write out the binomial probability and the posterior.
      = Integral(binomial(m, k) * theta^k * (1 - theta)^(m - k)
          * (theta^(alpha_n - 1) * (1 - theta)^(beta_n - 1) / Beta(alpha_n, beta_n)), (theta, 0, 1))
      # Take the constants outside, and add the exponents of each base.
      = binomial(m, k) / Beta(alpha_n, beta_n)
          * Integral(theta^(alpha_n + k - 1) * (1 - theta)^(beta_n + m - k - 1), (theta, 0, 1))
      # This is the Beta integral, with the future tosses added to the shapes.
      = binomial(m, k) * (Beta(alpha_n + k, beta_n + m - k) / Beta(alpha_n, beta_n))
          by beta-gamma-integrals.beta(alpha = alpha_n + k, beta = beta_n + m - k)

    lemma mean  # The expected count is $m$ times the posterior mean.
    Sum(k * P(k), (k, 0, m))
      # The sum is finite, so it can go inside the integral.
      = Integral(Sum(k * Binomial(k, m, theta), (k, 0, m)) * f(theta), (theta, 0, 1))
      = m * Integral(theta * f(theta), (theta, 0, 1))  # A known coin gives $m\theta$ heads on average.
      = m * mu_n  by next                              # The integral is the posterior mean.

    lemma variance  # Over several tosses, doubt about the coin makes the count vary more than a binomial one.
    Sum((k - m * mu_n)^2 * P(k), (k, 0, m))
      # Again take the sum inside.
      = Integral(Sum((k - m * mu_n)^2 * Binomial(k, m, theta), (k, 0, m)) * f(theta), (theta, 0, 1))
      # For a known coin, a mean squared distance is the binomial variance $m\theta(1 - \theta)$ plus the
      # squared distance of the mean $m\theta$.
      = Integral((m * theta * (1 - theta) + m^2 * (theta - mu_n)^2) * f(theta), (theta, 0, 1))
      # Write $\theta$ as $\mu_n + (\theta - \mu_n)$, multiply out, and collect powers of the bracket.
      = Integral((m * mu_n * (1 - mu_n) + m * (1 - 2 * mu_n) * (theta - mu_n)
          + m * (m - 1) * (theta - mu_n)^2) * f(theta), (theta, 0, 1))
      # A constant is its own average, and deviations from the mean average to 0.
      = m * mu_n * (1 - mu_n) + m * (m - 1) * Integral((theta - mu_n)^2 * f(theta), (theta, 0, 1))
      # The integral is the posterior variance.
      = m * mu_n * (1 - mu_n) + m * (m - 1) * (mu_n * (1 - mu_n) / (alpha_n + beta_n + 1))
          by beta-moments.variance(alpha = alpha_n, beta = beta_n)
      # Take out the variance of a binomial count with the same mean.
      = m * mu_n * (1 - mu_n) * (1 + (m - 1) / (alpha_n + beta_n + 1))
    """)

    d.formula("next_heads", of="next", meaning="the probability that the next toss is heads")
    d.formula("probability", of="predictive", meaning="the probability of $k$ heads in the next $m$ tosses")
    d.formula("mean", of="mean", meaning="the expected number of heads in the next $m$ tosses")
    d.formula("variance", of="variance", meaning="the variance of that number")

    d.exercise(
        "With a uniform prior and $n$ heads in $n$ tosses, "
        "how probable is it that the next $m$ are all heads?",
        hint=r"The posterior density is $(n + 1)\theta^n$. Average $\theta^m$ over it.",
        names="n m",
        solution=r"""
        Integral(theta^m * BetaPdf(theta, n + 1, 1), (theta, 0, 1))
          = (n + 1) * Integral(theta^(n + m), (theta, 0, 1))  # Write out the density and add powers.
          = (n + 1) / (n + m + 1)                             # Integrate. At $m = n + 1$ it is an even bet.
        """,
    )
    d.slip(
        "A student wants the probability of two more heads when the posterior is Beta(7, 3). "
        "Which line is wrong?",
        hint="The tosses are independent for a known coin. Is this coin known?",
        steps=r"""
        Integral(Binomial(2, 2, theta) * BetaPdf(theta, 7, 3), (theta, 0, 1))
          # Two heads have probability $\theta^2$.
          = Integral(theta^2 * BetaPdf(theta, 7, 3), (theta, 0, 1))
          # The two tosses are independent, so average each and multiply.
          = Integral(theta * BetaPdf(theta, 7, 3), (theta, 0, 1))^2
          = (7/10)^2  # The posterior mean is 7/10.
          = 49/100    # Square it.
        """,
        wrong="Integral(theta * BetaPdf(theta, 7, 3), (theta, 0, 1))^2",
        mended="7/10 * (8/11)",
        explanation="The mean of a square is not the square of the mean. "
        "A first head moves the posterior to Beta(8, 3), so the second has probability 8/11.",
    )
