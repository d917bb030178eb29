"""On average the most likely variance is too small, by the factor (n − 1)/n."""

from derivations.results.writing import Derivation, result


@result(
    "variance-bias",
    title="Why n − 1",
    order=20,
    aliases=("Bessel's correction", "unbiased variance", "degrees of freedom", "ddof", "standard error"),
)
def derive(d: Derivation) -> None:
    d.write(r"""
    let n: size          # the number of observations
    let x: vector(n)     # the observations, which vary from sample to sample
    let mu: real         # the true mean
    let sigma: positive  # the true standard deviation

    define m = mu * ones(n)                     # the mean of $\mathbf{x}$: every entry has mean $\mu$
    define C = sigma^2 * I(n)                   # its covariance: variances $\sigma^2$, and no correlation
    define xbar = Sum(x[i], (i, 1, n)) / n      # the sample mean
    define S = Sum((x[i] - xbar)^2, (i, 1, n))  # the scatter about the sample mean

    lemma mean  # On average the sample mean is right.
    Expect(xbar, (x, m, C))
      = 1 / n * Sum(Expect(x[i], (x, m, C)), (i, 1, n))  # The mean of a sum is the sum of the means.
      = 1 / n * Sum(mu, (i, 1, n))                       # Each observation has mean $\mu$.
      = mu                                               # [routine] There are $n$ equal terms.

    lemma wobble  # But in any one sample it is off by a little.
    Expect((xbar - mu)^2, (x, m, C))
      # The error of the mean is the mean of the errors.
      = Expect((1 / n * Sum(x[i] - mu, (i, 1, n)))^2, (x, m, C))
      # The square of a sum has a term for each pair $i, j$. Average each term.
      = 1 / n^2 * Sum(Sum(Expect((x[i] - mu) * (x[j] - mu), (x, m, C)), (j, 1, n)), (i, 1, n))
      = 1 / n^2 * Sum(Sum(C[i, j], (j, 1, n)), (i, 1, n))  # That average is a covariance.
      = 1 / n^2 * Sum(sigma^2, (i, 1, n))                  # Only the terms with $j = i$ are not zero.
      = sigma^2 / n                                        # [routine] There are $n$ equal terms.

    lemma scatter  # The scatter falls short by one observation's worth.
    Expect(S, (x, m, C))
      # Squared distances from $\mu$ are the scatter plus one square. Solve that for the scatter.
      = Expect(Sum((x[i] - mu)^2, (i, 1, n)) - n * (xbar - mu)^2, (x, m, C))  by gaussian-mle.split
      # Average term by term.
      = Sum(Expect((x[i] - mu)^2, (x, m, C)), (i, 1, n)) - n * Expect((xbar - mu)^2, (x, m, C))
      = n * sigma^2 - n * Expect((xbar - mu)^2, (x, m, C))  # Each observation has variance $\sigma^2$.
      = n * sigma^2 - n * (sigma^2 / n)  by wobble          # Put in the variance of the sample mean.
      = (n - 1) * sigma^2                                   # [routine] Collect the terms.

    lemma bias  # The most likely variance is too small on average.
    Expect(S / n, (x, m, C))
      = 1 / n * Expect(S, (x, m, C))       # A constant factor comes out of an average.
      = (n - 1) / n * sigma^2  by scatter  # Put in the mean scatter.
    """)
    d.find(
        "let divisor: positive  # what to divide the scatter by",
        matching=("(n - 1) * sigma^2", "divisor * sigma^2"),
        in_terms_of="sigma",
    )
    d.write(r"""
    lemma unbiased  # The scatter over $n - 1$ is unbiased.
    suppose n > 1
    Expect(S / divisor, (x, m, C))
      = 1 / (n - 1) * Expect(S, (x, m, C))  # A constant factor comes out of an average.
      = sigma^2  by scatter                 # Put in the mean scatter, and cancel.
    """)

    d.formula("variance_of_mean", of="wobble", meaning="the variance of the sample mean")
    d.formula("expected_mle", of="bias", meaning="the mean of the most likely variance, over samples")
    d.formula("factor", "(n - 1) / n", of="bias", meaning="that mean as a share of the true variance")

    d.exercise(
        "Some notes divide the scatter by $n + 1$. "
        r"What is the bias of that estimate: its mean, minus $\sigma^2$?",
        hint="You know the mean of $S$.",
        names="n sigma mu",
        solution=r"""
        Expect(S / (n + 1), (x, m, C)) - sigma^2
          = (n - 1) * sigma^2 / (n + 1) - sigma^2  # Put in the mean scatter.
          = -2 * sigma^2 / (n + 1)                 # Use one denominator.
        """,
    )
    d.exercise(
        r"The sample mean is unbiased for $\mu$. "
        r"Is its square unbiased for $\mu^2$? Find the mean of $\bar x^2$.",
        hint=r"Write $\bar x^2$ as $(\bar x - \mu)^2 + 2\mu\bar x - \mu^2$.",
        names="n sigma mu",
        solution=r"""
        Expect(xbar^2, (x, m, C))
          # Rewrite the square around $\mu$, and average term by term.
          = Expect((xbar - mu)^2, (x, m, C)) + 2 * mu * Expect(xbar, (x, m, C)) - mu^2
          = sigma^2 / n + 2 * mu * mu - mu^2  by wobble; mean  # Both averages are known.
          = mu^2 + sigma^2 / n  # It is too large, by the variance of the sample mean.
        """,
    )
    d.slip(
        "According to these lines, averaging many readings is no better than taking one. Which is wrong?",
        hint="Halve every error. What happens to the squared errors?",
        steps=r"""
        Expect((xbar - mu)^2, (x, m, C))
          = Expect((1 / n * Sum(x[i] - mu, (i, 1, n)))^2, (x, m, C))  # Write out the sample mean.
          = 1 / n * Expect(Sum(x[i] - mu, (i, 1, n))^2, (x, m, C))  # Take the constant outside.
          = 1 / n * (n * sigma^2)  # The variances of uncorrelated errors add.
          = sigma^2                # Cancel.
        """,
        wrong="1 / n * Expect(Sum(x[i] - mu, (i, 1, n))^2, (x, m, C))",
        mended="1 / n^2 * Expect(Sum(x[i] - mu, (i, 1, n))^2, (x, m, C))",
        explanation="The constant was inside the square, so it comes out as $1/n^2$.",
    )
