"""A normal prior on a mean gives a normal posterior: precisions add, and they weight the means."""

from derivations.results.writing import Derivation, result


@result(
    "normal-normal",
    title="The posterior of a normal mean",
    order=30,
    aliases=(
        "normal-normal model",
        "Gaussian conjugate prior",
        "known variance",
        "precision-weighted average",
        "inverse-variance weighting",
        "sensor fusion",
    ),
)
def derive(d: Derivation) -> None:
    d.use("Normal")
    d.write(r"""
    let n: size           # the number of observations
    let x: vector(n)      # the observations
    let mu: real          # their unknown mean
    let sigma: positive   # the known standard deviation of the noise
    let mu0: real         # the prior's mean
    let sigma0: positive  # the prior's standard deviation

    define xbar = Sum(x[i], (i, 1, n)) / n      # the sample mean
    define S = Sum((x[i] - xbar)^2, (i, 1, n))  # the scatter about the sample mean
    define likelihood = Product(Normal(x[i], mu, sigma^2), (i, 1, n))  # given $\mu$, the data are independent
    define prior = Normal(mu, mu0, sigma0^2)    # what we believe about $\mu$ before the data
    """)
    d.find(
        r"""
        let mu_n: real         # the posterior's mean
        let sigma_n: positive  # the posterior's standard deviation
        """,
        matching=("likelihood * prior", "Normal(mu, mu_n, sigma_n^2)"),
        in_terms_of="mu",
        up_to="factor",
    )
    d.write(r"""
    lemma likelihood  # As a function of $\mu$, the likelihood is one bell.
    likelihood
      # Write out the $n$ normal densities.
      = Product(1 / sqrt(2 * pi * sigma^2) * exp(-(x[i] - mu)^2 / (2 * sigma^2)), (i, 1, n))
      # The square root appears $n$ times, and multiplying exponentials adds their exponents.
      = (2 * pi * sigma^2)^(-n / 2) * exp(-1 / (2 * sigma^2) * Sum((x[i] - mu)^2, (i, 1, n)))
      # Squared distances from $\mu$ are the scatter plus one square.
      = (2 * pi * sigma^2)^(-n / 2) * exp(-(S + n * (xbar - mu)^2) / (2 * sigma^2))  by gaussian-mle.split
      # Part the factor that holds $\mu$ from those that do not.
      = (2 * pi * sigma^2)^(-n / 2) * exp(-S / (2 * sigma^2)) * exp(-n * (xbar - mu)^2 / (2 * sigma^2))

    lemma precision  # Precisions add.
    1 / sigma_n^2
      = (sigma^2 + n * sigma0^2) / (sigma^2 * sigma0^2)  # Square $\sigma_n$, and turn it over.
      = 1 / sigma0^2 + n / sigma^2                       # Divide each term by the denominator.

    lemma variance  # The variance is one over that sum.
    sigma_n^2
      = 1 / (1 / sigma0^2 + n / sigma^2)  by precision  # Turn the precision over.

    lemma mean  # The mean is an average, weighted by precision.
    mu_n
      # [routine] Write out $\mu_n$.
      = sigma_n^2 * (mu0 / sigma0^2 + n * xbar / sigma^2)
      # Multiplying by the variance is dividing by the sum of the precisions.
      = (mu0 / sigma0^2 + n * xbar / sigma^2) / (1 / sigma0^2 + n / sigma^2)  by variance

    lemma leftover  # The constant that completing the square will leave.
    (mu0^2 / sigma0^2 + n * xbar^2 / sigma^2) - mu_n^2 / sigma_n^2
      # Put in the mean and the precision; one factor of the precision cancels.
      = (mu0^2 / sigma0^2 + n * xbar^2 / sigma^2)
          - (mu0 / sigma0^2 + n * xbar / sigma^2)^2 / (1 / sigma0^2 + n / sigma^2)  by mean; precision
      # Use one denominator. The terms $\mu_0^2/\sigma_0^4$ and $n^2\bar x^2/\sigma^4$ cancel.
      = n / (sigma^2 * sigma0^2) * ((xbar^2 - 2 * xbar * mu0 + mu0^2) / (1 / sigma0^2 + n / sigma^2))
      # The top is a square. Multiply the bottom by $\sigma^2\sigma_0^2/n$ to absorb the factor in front.
      = (xbar - mu0)^2 / (sigma0^2 + sigma^2 / n)

    lemma square  # The data's square and the prior's make one square, and a constant.
    n * (xbar - mu)^2 / sigma^2 + (mu - mu0)^2 / sigma0^2
      # Multiply out both squares.
      = n / sigma^2 * (mu^2 - 2 * xbar * mu + xbar^2) + 1 / sigma0^2 * (mu^2 - 2 * mu0 * mu + mu0^2)
      # Collect the powers of $\mu$.
      = (1 / sigma0^2 + n / sigma^2) * mu^2 - 2 * (mu0 / sigma0^2 + n * xbar / sigma^2) * mu
          + (mu0^2 / sigma0^2 + n * xbar^2 / sigma^2)
      # The first bracket is the precision, and the second is the mean times the precision.
      = 1 / sigma_n^2 * mu^2 - 2 * (mu_n / sigma_n^2) * mu + (mu0^2 / sigma0^2 + n * xbar^2 / sigma^2)
          by precision; mean
      # Complete the square: add $\mu_n^2/\sigma_n^2$ to the first two terms, and take it from the last.
      = (mu - mu_n)^2 / sigma_n^2 + ((mu0^2 / sigma0^2 + n * xbar^2 / sigma^2) - mu_n^2 / sigma_n^2)
          by completing-the-square.scalar(x = mu, p = 1 / sigma_n^2, q = mu_n / sigma_n^2,
              c = (mu0^2 / sigma0^2 + n * xbar^2 / sigma^2))
      # The constant is the one worked out above.
      = (mu - mu_n)^2 / sigma_n^2 + (xbar - mu0)^2 / (sigma0^2 + sigma^2 / n)  by leftover

    # all the factors without $\mu$
    define H = (2 * pi * sigma^2)^(-n / 2) * exp(-S / (2 * sigma^2)) * (1 / sqrt(2 * pi * sigma0^2))
        * exp(-(xbar - mu0)^2 / (2 * (sigma0^2 + sigma^2 / n)))

    lemma joint  # Likelihood times prior is a bell of height $H$.
    likelihood * prior
      # Put in the likelihood.
      = (2 * pi * sigma^2)^(-n / 2) * exp(-S / (2 * sigma^2)) * exp(-n * (xbar - mu)^2 / (2 * sigma^2))
          * prior  by likelihood
      # Write out the prior, and add the two exponents that hold $\mu$.
      = (2 * pi * sigma^2)^(-n / 2) * exp(-S / (2 * sigma^2)) * (1 / sqrt(2 * pi * sigma0^2))
          * exp(-1 / 2 * (n * (xbar - mu)^2 / sigma^2 + (mu - mu0)^2 / sigma0^2))
      # Complete the square. The constant left over becomes a factor of its own.
      = (2 * pi * sigma^2)^(-n / 2) * exp(-S / (2 * sigma^2)) * (1 / sqrt(2 * pi * sigma0^2))
          * exp(-(xbar - mu0)^2 / (2 * (sigma0^2 + sigma^2 / n))) * exp(-(mu - mu_n)^2 / (2 * sigma_n^2))
          by square
      = H * exp(-(mu - mu_n)^2 / (2 * sigma_n^2))  # Only the last factor holds $\mu$. Call the rest $H$.

    define evidence = Integral(likelihood * prior, (mu, -oo, oo))  # the density of the data

    lemma evidence  # The evidence is the area under that bell.
    evidence
      = Integral(H * exp(-(mu - mu_n)^2 / (2 * sigma_n^2)), (mu, -oo, oo))  by joint  # Put in the product.
      = H * Integral(exp(-(mu - mu_n)^2 / (2 * sigma_n^2)), (mu, -oo, oo))  # $H$ does not depend on $\mu$.
      # This is a Gaussian integral, with variance $\sigma_n^2$.
      = H * sqrt(2 * pi * sigma_n^2)  by gaussian-integral.bell(mu = mu_n, v = sigma_n^2)

    lemma posterior  # The posterior is normal.
    likelihood * prior / evidence
      # Put in the product and its integral.
      = H * exp(-(mu - mu_n)^2 / (2 * sigma_n^2)) / (H * sqrt(2 * pi * sigma_n^2))  by joint; evidence
      = 1 / sqrt(2 * pi * sigma_n^2) * exp(-(mu - mu_n)^2 / (2 * sigma_n^2))  # $H$ is positive, and cancels.
      = Normal(mu, mu_n, sigma_n^2)  # This is a normal density, constant and all.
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
        update=("mu_n", "sigma_n"),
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
        r"A prior is as precise as $k$ observations, so that $\sigma_0^2 = \sigma^2/k$. "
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
        sigma_n^2
          = 1 / (1 / sigma0^2 + n / sigma^2)        # The variance is one over the precision.
          = 1 / (1 / sigma0^2 + 1 / (sigma^2 / n))  # The sample mean has variance $\sigma^2/n$.
          = sigma0^2 + sigma^2 / n                  # Turn the fractions over.
          = (n * sigma0^2 + sigma^2) / n            # Use one denominator.
        """,
        wrong="sigma0^2 + sigma^2 / n",
        mended="sigma0^2 * (sigma^2 / n) / (sigma0^2 + sigma^2 / n)",
        explanation="One over a sum is not the sum of the reciprocals. "
        "Precisions add here; variances do not.",
    )
