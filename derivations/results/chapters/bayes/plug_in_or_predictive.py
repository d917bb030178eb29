"""A prediction from one best guess leaves out the uncertainty of that guess."""

from derivations.results.writing import Derivation, result


@result(
    "plug-in-or-predictive",
    title="Plug-in or predictive",
    order=40,
    aliases=(
        "posterior predictive",
        "law of total variance",
        "aleatoric and epistemic uncertainty",
        "model averaging",
        "overconfidence",
    ),
)
def derive(d: Derivation) -> None:
    d.use("Normal")
    d.write(r"""
    let mu: real           # an unknown quantity
    let mu_n: real         # its posterior mean
    let sigma_n: positive  # its posterior standard deviation
    let sigma: positive    # the standard deviation of a new observation around $\mu$

    lemma mean  # The predictive mean is the posterior mean.
    Expect(Expect(y, (y, mu, sigma^2)), (mu, mu_n, sigma_n^2))
      = Expect(mu, (mu, mu_n, sigma_n^2))  # For a known $\mu$, the new observation $y$ has mean $\mu$.
      = mu_n                               # Average that over the posterior.

    lemma variance  # The predictive variance is the noise plus our uncertainty.
    Expect(Expect((y - mu_n)^2, (y, mu, sigma^2)), (mu, mu_n, sigma_n^2))
      # For a known $\mu$, the expected squared error of a guess is the variance plus a square.
      = Expect(sigma^2 + (mu - mu_n)^2, (mu, mu_n, sigma_n^2))
          by point-estimates.squared-loss(m = mu, v = sigma^2, guess = mu_n)
      = sigma^2 + sigma_n^2  # Over the posterior, that square averages to the posterior variance.

    lemma too-narrow  # The plug-in's variance is always too small.
    Expect(Expect((y - mu_n)^2, (y, mu, sigma^2)), (mu, mu_n, sigma_n^2))
      = sigma^2 + sigma_n^2  by variance  # This is the predictive variance.
      > sigma^2                           # The plug-in keeps the first term alone.

    let y_new: real  # the new observation
    let k: positive  # the half-width of an interval, in the plug-in's standard deviations
    define spread = sqrt(sigma^2 + sigma_n^2)  # the predictive standard deviation

    lemma density  # With normal noise and a normal posterior, the predictive is a wider normal.
    Integral(Normal(y_new, mu, sigma^2) * Normal(mu, mu_n, sigma_n^2), (mu, -oo, oo))
      # This is the marginal of a linear Gaussian model.
      = Normal(y_new, mu_n, sigma^2 + sigma_n^2)
          by gaussian-conditioning.scalar-marginal(s = sigma^2, mu0 = mu_n, v = sigma_n^2)

    # The plug-in's interval is only $k\sigma$ wide on each side, and catches this much of the predictive.
    lemma coverage
    Integral(Normal(y, mu_n, spread^2), (y, mu_n - k * sigma, mu_n + k * sigma))
      # Count the half-width in predictive standard deviations: there are fewer than $k$.
      = erf(k * sigma / (sqrt(2) * spread))
          by gaussian-integral.within(mu = mu_n, v = spread^2, k = k * sigma / spread)

    let K: size                 # the number of hypotheses
    let p: simplex(K)           # their posterior probabilities
    let m: vector(K)            # the mean of a new observation under each
    let v: vector(K, positive)  # its variance under each

    define m_bar = Sum(p[j] * m[j], (j, 1, K))  # the predictive mean

    lemma total-variance  # When the noise differs between hypotheses, the same two parts appear.
    Sum(p[j] * Expect((y - m_bar)^2, (y, m[j], v[j])), (j, 1, K))
      # Under each hypothesis, the expected squared error is the variance plus a square.
      = Sum(p[j] * (v[j] + (m[j] - m_bar)^2), (j, 1, K))
      # Split the sum: the average of the variances, and the variance of the means.
      = Sum(p[j] * v[j], (j, 1, K)) + Sum(p[j] * (m[j] - m_bar)^2, (j, 1, K))
    """)

    d.formula("predictive_variance", of="variance", meaning="the variance of a new observation")
    d.formula("predictive", of="density", meaning="the predictive density")
    d.formula(
        "coverage",
        of="coverage",
        meaning="the probability that the plug-in's interval holds the new observation",
    )
    d.formula("total_variance", of="total-variance", meaning="the predictive variance over $K$ hypotheses")

    d.exercise(
        r"After $n$ observations under a very wide prior, the posterior variance of $\mu$ is $\sigma^2/n$. "
        "What share of the predictive variance does the plug-in leave out?",
        hint="Divide the missing part by the sum of both parts.",
        names="n sigma",
        solution=r"""
        let n: size  # the number of observations

        (sigma^2 / n) / (sigma^2 + sigma^2 / n)
          = (1 / n) / (1 + 1 / n)  # Cancel $\sigma^2$.
          = 1 / (n + 1)            # Half after one observation, and little after many.
        """,
    )
    d.slip(
        "A coin's chance of heads has posterior mean $m$ and variance $v$. "
        "This is meant to be the probability of a head and then a tail. Which line is wrong?",
        hint="Is the average of a square the square of the average?",
        fresh=True,
        steps=r"""
        let m: probability  # the posterior mean
        let v: positive     # the posterior variance

        Expect(theta * (1 - theta), (theta, m, v))
          = Expect(theta, (theta, m, v)) - Expect(theta^2, (theta, m, v))  # Multiply out.
          = m - m^2                                                        # Put in the posterior mean.
          = m * (1 - m)                                                    # Take out $m$.
        """,
        wrong="m - m^2",
        mended="m - (m^2 + v)",
        explanation=r"That is the plug-in. The mean of $\theta^2$ is $m^2 + v$: the tosses share one "
        "unknown coin, so they agree more often than independent tosses would.",
    )
