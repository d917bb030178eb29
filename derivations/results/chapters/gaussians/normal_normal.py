"""A normal prior on a mean gives a normal posterior: precisions add, and they weight the means."""

from derivations.results.writing import Derivation, result


@result(
    "normal-normal",
    title="The posterior of a normal mean",
    order=30,
    name="Normal-normal posterior",
    headline="posterior",
    after=("bayes-for-densities", "completing-the-square"),
    aliases=(
        "normal-normal model",
        "normal-normal update",
        "Gaussian conjugate prior",
        "known variance",
        "precision-weighted average",
        "inverse-variance weighting",
        "sensor fusion",
    ),
)
def derive(d: Derivation) -> None:
    d.write(r"""
    let n: size           # the number of observations
    let sigma: positive   # the known standard deviation of the noise
    let mu0: real         # the prior's mean
    let sigma0: positive  # the prior's standard deviation

    mu ~ Normal(mu0, sigma0^2)                # the unknown mean
    x[i] ~ Normal(mu, sigma^2) for i in 1..n  # the observations

    define xbar = Sum(x[i], (i, 1, n)) / n      # the sample mean
    define S = Sum((x[i] - xbar)^2, (i, 1, n))  # the scatter about the sample mean

    lemma expand  # The logarithm of the posterior is a quadratic in $\mu$.
    log(p(mu | x))
      # Take the logarithm of Bayes' rule. The evidence $p(\mathbf{x})$ is free of $\mu$.
      = log(p(x | mu)) + log(p(mu)) + const(mu)
      # Once $\mu$ is given the observations are independent, so their log densities add.
      = Sum(log(Normal(x[i] | mu, sigma^2)), (i, 1, n)) + log(Normal(mu | mu0, sigma0^2)) + const(mu)
      # Keep the exponent of each density. The factor in front of it is free of $\mu$.
      = -Sum((x[i] - mu)^2 / (2 * sigma^2), (i, 1, n)) - (mu - mu0)^2 / (2 * sigma0^2) + const(mu)
      # Multiply out the squares, and drop the terms in $x_i^2$ and $\mu_0^2$.
      = -Sum((mu^2 - 2 * x[i] * mu) / (2 * sigma^2), (i, 1, n)) - (mu^2 - 2 * mu0 * mu) / (2 * sigma0^2)
          + const(mu)
      # The sum has $n$ copies of $\mu^2$, and the observations add up to $n\bar x$.
      = -(n * mu^2 - 2 * n * xbar * mu) / (2 * sigma^2) - (mu^2 - 2 * mu0 * mu) / (2 * sigma0^2) + const(mu)
      # Collect the powers of $\mu$.
      = -1 / 2 * (1 / sigma0^2 + n / sigma^2) * mu^2 + (mu0 / sigma0^2 + n * xbar / sigma^2) * mu + const(mu)

    let m: real      # the mean of any normal density
    let v: positive  # the variance of any normal density

    lemma match  # The logarithm of any normal density is a quadratic too.
    log(Normal(mu | m, v))
      = -(mu - m)^2 / (2 * v) + const(mu)                   # Keep the exponent.
      = -1 / 2 * (1 / v) * mu^2 + (m / v) * mu + const(mu)  # Multiply out, and drop the term in $m^2$.
    """)
    d.find(
        r"""
        let mu_n: real         # the posterior's mean
        let sigma_n: positive  # the posterior's standard deviation
        """,
        matching=("p(x | mu) * p(mu)", "Normal(mu | mu_n, sigma_n^2)"),
        in_terms_of="mu",
        up_to="factor",
    )
    d.write(r"""
    lemma precision  # Precisions add.
    1 / sigma_n^2
      = 1 / sigma0^2 + n / sigma^2  # Equate the coefficients of $-\mu^2/2$.

    lemma variance  # The variance is one over that sum.
    sigma_n^2
      = 1 / (1 / sigma0^2 + n / sigma^2)  by precision  # Turn the precision over.

    lemma mean  # The mean is an average, weighted by precision.
    mu_n
      # Equate the coefficients of $\mu$, and multiply both by the variance.
      = sigma_n^2 * (mu0 / sigma0^2 + n * xbar / sigma^2)
      # Multiplying by the variance is dividing by the sum of the precisions.
      = (mu0 / sigma0^2 + n * xbar / sigma^2) / (1 / sigma0^2 + n / sigma^2)  by variance

    lemma shortcut  # With those names, the posterior has the shape of a normal density.
    p(mu | x)
      # Undo the logarithm. The added constant becomes a factor that is free of $\mu$: drop it.
      propto(mu) exp(-1 / 2 * (1 / sigma0^2 + n / sigma^2) * mu^2
          + (mu0 / sigma0^2 + n * xbar / sigma^2) * mu)
      # The two brackets are $1/\sigma_n^2$ and $\mu_n/\sigma_n^2$.
      = exp(-(mu^2 - 2 * mu_n * mu) / (2 * sigma_n^2))
      # Complete the square by adding $\mu_n^2$ on top. That changes only a factor free of $\mu$.
      propto(mu) exp(-(mu - mu_n)^2 / (2 * sigma_n^2))
      # Divide by $\sqrt{2\pi\sigma_n^2}$, which is also free of $\mu$.
      propto(mu) Normal(mu | mu_n, sigma_n^2)

    lemma weights  # The mean lies between the prior's and the sample's.
    mu_n
      # Start from the average weighted by precision.
      = (mu0 / sigma0^2 + n * xbar / sigma^2) / (1 / sigma0^2 + n / sigma^2)  by mean
      # Multiply above and below by $\sigma^2\sigma_0^2$.
      = (sigma^2 * mu0 + n * sigma0^2 * xbar) / (n * sigma0^2 + sigma^2)
      # Split the fraction.
      = sigma^2 / (n * sigma0^2 + sigma^2) * mu0 + n * sigma0^2 / (n * sigma0^2 + sigma^2) * xbar

    lemma likelihood  # As a function of $\mu$, the likelihood is one bell.
    p(x | mu)
      # Multiply the $n$ densities. Squared distances from $\mu$ are the scatter plus one square.
      = (2 * pi * sigma^2)^(-n / 2) * exp(-(S + n * (xbar - mu)^2) / (2 * sigma^2))
          by gaussian-mle.likelihood(v = sigma^2)
      # Separate the factor that holds $\mu$ from those that do not.
      = (2 * pi * sigma^2)^(-n / 2) * exp(-S / (2 * sigma^2)) * exp(-n * (xbar - mu)^2 / (2 * sigma^2))

    lemma square  # The data's square and the prior's make one square, and a constant.
    n * (xbar - mu)^2 / sigma^2 + (mu - mu0)^2 / sigma0^2
      # Two squares in $\mu$ make one, whose weight is the sum of theirs, and a constant.
      = (mu - mu_n)^2 / sigma_n^2 + sigma_n^2 * (n / sigma^2) * (1 / sigma0^2) * (xbar - mu0)^2
          by completing-the-square.two-squares(x = mu, x1 = xbar, x2 = mu0, p1 = n / sigma^2,
              p2 = 1 / sigma0^2)
      # Write $\sigma_n^2$ as one over the precision. Multiply above and below by $\sigma^2\sigma_0^2/n$.
      = (mu - mu_n)^2 / sigma_n^2 + (xbar - mu0)^2 / (sigma0^2 + sigma^2 / n)

    # the factors of likelihood times prior that are free of $\mu$
    define H = (2 * pi * sigma^2)^(-n / 2) * exp(-S / (2 * sigma^2)) * (1 / sqrt(2 * pi * sigma0^2))
        * exp(-(xbar - mu0)^2 / (2 * (sigma0^2 + sigma^2 / n)))

    lemma joint  # Likelihood times prior is a bell of height $H$.
    p(x | mu) * p(mu)
      # Put in the likelihood, write out the prior, and add the two exponents that hold $\mu$.
      = (2 * pi * sigma^2)^(-n / 2) * exp(-S / (2 * sigma^2)) * (1 / sqrt(2 * pi * sigma0^2))
          * exp(-1 / 2 * (n * (xbar - mu)^2 / sigma^2 + (mu - mu0)^2 / sigma0^2))  by likelihood
      # Complete the square. Its constant and the factors in front make up $H$.
      = H * exp(-(mu - mu_n)^2 / (2 * sigma_n^2))  by square

    lemma evidence  # The evidence is the area under that bell.
    p(x)
      = Integral(p(x | mu) * p(mu), (mu, -oo, oo))  # Average the likelihood over the prior.
      # Put in the product. $H$ is free of $\mu$, and comes outside.
      = H * Integral(exp(-(mu - mu_n)^2 / (2 * sigma_n^2)), (mu, -oo, oo))  by joint
      # This is a Gaussian integral, with variance $\sigma_n^2$.
      = H * sqrt(2 * pi * sigma_n^2)  by gaussian-integral.bell(mu = mu_n, v = sigma_n^2)

    lemma posterior  # The posterior is normal.
    p(mu | x)
      = p(x | mu) * p(mu) / p(x)  # This is Bayes' rule.
      # Put in the product and its integral. $H$ is positive, and cancels.
      = 1 / sqrt(2 * pi * sigma_n^2) * exp(-(mu - mu_n)^2 / (2 * sigma_n^2))  by joint; evidence
      = Normal(mu | mu_n, sigma_n^2)  # This is a normal density, constant and all.
    """)

    d.summary("xbar", kind="real")
    d.summary("S", kind="nonnegative", within="n > 1 or S = 0")
    d.formula("precision", of="precision", meaning="the posterior precision")
    d.formula("variance", of="variance", meaning="the posterior variance")
    d.formula("mean", of="mean", meaning="the posterior mean")
    d.formula("density", of="posterior", meaning=r"the posterior density at $\mu$")
    d.conjugate(
        data="Normal, known variance",
        prior="Normal",
        parameter="mu",
        update=("posterior", "precision", "weights"),
        scipy="stats.norm(mu_n, sigma_n)",
    )

    d.exercise(
        "The prior has mean 10 and standard deviation 2. "
        "Three readings, each with noise of standard deviation 3, average 17. What is the posterior mean?",
        hint="The two precisions are $1/4$ and $3/9$.",
        fresh=True,
        solution=r"""
        (1 / 2^2 * 10 + 3 / 3^2 * 17) / (1 / 2^2 + 3 / 3^2)
          = (3 * 10 + 4 * 17) / (3 + 4)  # Multiply above and below by 12: the weights are 3 to 4.
          = 14                           # Four sevenths of the way from 10 to 17.
        """,
    )
    d.exercise(
        r"A prior is as precise as $k$ observations: its variance is $\sigma^2/k$. "
        r"Write the posterior mean without $\sigma$ or $\sigma_0$.",
        hint=r"The prior's precision is $k/\sigma^2$.",
        names="k n mu0 xbar",
        solution=r"""
        let k: positive  # the observations that the prior is worth

        at(mu_n, sigma0, sigma / sqrt(k))
          = (k / sigma^2 * mu0 + n / sigma^2 * xbar) / (k / sigma^2 + n / sigma^2)  # Weight by precision.
          = (k * mu0 + n * xbar) / (k + n)  # The mean of $n$ real observations and $k$ imagined at $\mu_0$.
        """,
    )
    d.slip(
        "This derivation of the posterior variance ends with an answer that never shrinks to 0, "
        "however many observations there are. Which line is wrong?",
        hint="Try each line with all the numbers equal to 1.",
        steps=r"""
        Var[mu | x]
          = 1 / (1 / sigma0^2 + n / sigma^2)  # The variance is one over the precision.
          = sigma0^2 + sigma^2 / n            # Turn the fractions over.
          = (n * sigma0^2 + sigma^2) / n      # Use one denominator.
        """,
        wrong="sigma0^2 + sigma^2 / n",
        mended="sigma0^2 * (sigma^2 / n) / (sigma0^2 + sigma^2 / n)",
        explanation="One over a sum is not the sum of the reciprocals. "
        "Precisions add here; variances do not.",
    )

    d.keep(r"""
    lemma leftover
    (mu0^2 / sigma0^2 + n * xbar^2 / sigma^2) - mu_n^2 / sigma_n^2
      = (xbar - mu0)^2 / (sigma0^2 + sigma^2 / n)
    """)
