"""The normal update moves the old estimate a fixed share of the way to the data."""

from derivations.results.writing import Derivation, result


@result(
    "kalman-gain",
    title="The update as a correction",
    order=40,
    name="Kalman gain",
    headline="correction",
    aliases=("scalar Kalman filter", "innovation", "shrinkage", "credibility factor", "flat prior"),
)
def derive(d: Derivation) -> None:
    d.write(r"""
    let n: size           # the number of observations
    let sigma: positive   # the known standard deviation of the noise
    let mu0: real         # the prior's mean
    let sigma0: positive  # the prior's standard deviation

    mu ~ Normal(mu0, sigma0^2)                # the unknown mean
    x[i] ~ Normal(mu, sigma^2) for i in 1..n  # the observations

    define xbar = Sum(x[i], (i, 1, n)) / n  # the sample mean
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
    d.find("let g: positive  # the gain", matching=("mu_n", "mu0 + g * (xbar - mu0)"), in_terms_of="mu0")
    d.write(r"""
    lemma gain  # The gain is the prior's share of the two variances.
    g
      = 1 - (1 / sigma0^2) / (1 / sigma0^2 + n / sigma^2)  # The variance is one over the total precision.
      = 1 - sigma^2 / (sigma^2 + n * sigma0^2)   # Multiply above and below by $\sigma^2\sigma_0^2$.
      = n * sigma0^2 / (sigma^2 + n * sigma0^2)  # Use one denominator.
      = sigma0^2 / (sigma0^2 + sigma^2 / n)      # Divide above and below by $n$.

    lemma correction  # The new mean is the old one, plus the gain times the surprise.
    E[mu | x]
      # The posterior mean $\mu_n$ is the average weighted by precision.
      = (mu0 / sigma0^2 + n * xbar / sigma^2) / (1 / sigma0^2 + n / sigma^2)  by normal-normal.mean
      # Multiply above and below by $\sigma_0^2\sigma^2/n$.
      = (sigma^2 / n * mu0 + sigma0^2 * xbar) / (sigma0^2 + sigma^2 / n)
      = (1 - g) * mu0 + g * xbar  # The weight of $\bar x$ is the gain, and the weights add up to 1.
      = mu0 + g * (xbar - mu0)    # Collect the terms with $g$.

    lemma variance  # The same share of the variance is removed.
    sigma_n^2
      = sigma_n^2 / sigma0^2 * sigma0^2  # Divide and multiply by the prior's variance.
      = (1 - g) * sigma0^2               # The fraction is what the gain lacks of 1.

    lemma no-overshoot  # The gain stays below 1.
    g
      = 1 - sigma_n^2 / sigma0^2  # Write out the gain.
      < 1                         # What is taken away is positive.

    lemma much-data  # With ever more data, the gain tends to 1.
    Limit(g, n, oo)
      = Limit(sigma0^2 / (sigma0^2 + sigma^2 / n), n, oo)  # Write out the gain.
      = 1                                                  # $\sigma^2/n$ tends to 0.

    lemma certainty  # And the variance tends to 0.
    Limit(sigma_n^2, n, oo)
      = Limit((1 - g) * sigma0^2, n, oo)  # Write the variance with the gain.
      = (1 - 1) * sigma0^2  by much-data  # The gain tends to 1.
      = 0                                 # [routine] The bracket is 0.

    lemma vague-mean  # An ever wider prior leaves the sample mean.
    Limit(mu_n, sigma0, oo)
      # Weight by precision.
      = Limit((mu0 / sigma0^2 + n * xbar / sigma^2) / (1 / sigma0^2 + n / sigma^2), sigma0, oo)
          by normal-normal.mean
      = (n * xbar / sigma^2) / (n / sigma^2)  # The prior's precision tends to 0.
      = xbar                                  # [routine] Cancel.

    lemma vague-variance  # It leaves the sample mean's variance too.
    Limit(sigma_n^2, sigma0, oo)
      = Limit(1 / (1 / sigma0^2 + n / sigma^2), sigma0, oo)  by normal-normal.variance  # Precisions add.
      = sigma^2 / n  # The prior's precision tends to 0.

    lemma stubborn  # An ever narrower prior ignores the data.
    Limit(mu_n, sigma0, 0)
      # Write the mean as a correction.
      = Limit(mu0 + sigma0^2 / (sigma0^2 + sigma^2 / n) * (xbar - mu0), sigma0, 0)  by correction
      = mu0  # The gain's top tends to 0, and its bottom to $\sigma^2/n$.

    x_new ~ Normal(mu, sigma^2)                       # one more observation
    define g_new = sigma_n^2 / (sigma_n^2 + sigma^2)  # the gain of one more observation

    lemma next-gain  # Each further observation has a smaller gain.
    g_new
      = (1 / sigma^2) / (1 / sigma_n^2 + 1 / sigma^2)  # Divide above and below by $\sigma_n^2\sigma^2$.
      = (1 / sigma^2) / (1 / sigma0^2 + (n + 1) / sigma^2)  by normal-normal.precision  # Precisions add.
      = 1 / (sigma^2 / sigma0^2 + n + 1)               # Multiply above and below by $\sigma^2$.

    lemma next-mean  # Correcting by it gives the weighted average of all $n + 1$ observations and the prior.
    mu_n + g_new * (x_new - mu_n)
      = (1 - g_new) * mu_n + g_new * x_new  # Collect the terms with $\mu_n$.
      # Each weight is its own precision over the sum of the two.
      = (mu_n / sigma_n^2 + x_new / sigma^2) / (1 / sigma_n^2 + 1 / sigma^2)
      # Put in the mean and the precision after $n$ observations.
      = (mu0 / sigma0^2 + (n * xbar + x_new) / sigma^2) / (1 / sigma0^2 + (n + 1) / sigma^2)
          by normal-normal.mean; normal-normal.precision

    lemma sequential  # So the corrected mean is the posterior mean, given everything.
    E[mu | x, x_new]
      # Weight the prior and all $n + 1$ observations by their precisions.
      = (mu0 / sigma0^2 + (n * xbar + x_new) / sigma^2) / (1 / sigma0^2 + (n + 1) / sigma^2)
      = mu_n + g_new * (x_new - mu_n)  by next-mean  # This is the correction above.
    """)

    d.summary("xbar", kind="real")
    d.formula("gain", of="gain", meaning="the share of the way from the prior's mean to the sample's")
    d.formula("mean", of="correction", meaning="the posterior mean")
    d.formula("variance", of="variance", meaning="the posterior variance")
    d.formula("next_gain", of="next-gain", meaning="the gain of observation $n + 1$ alone")

    d.exercise(
        "You believe that a distance is 100 m, with standard deviation 4 m. A rangefinder whose noise has "
        "standard deviation 3 m reads 125 m. What is your new estimate, in metres?",
        hint="The gain is made of variances, not standard deviations.",
        fresh=True,
        solution=r"""
        100 + 4^2 / (4^2 + 3^2) * (125 - 100)
          = 100 + 16 / 25 * 25  # The gain is $16/25$, and the surprise is 25 m.
          = 116                 # Add the correction.
        """,
    )
    d.exercise(
        "The odds $g/(1 - g)$ say how much more the data weigh than the prior. Find them.",
        hint="The two weights have the same denominator.",
        names="n sigma sigma0",
        solution=r"""
        g / (1 - g)
          = sigma0^2 / (sigma^2 / n)  # The denominators cancel.
          = n * sigma0^2 / sigma^2    # The data outweigh the prior once $n$ passes $\sigma^2/\sigma_0^2$.
        """,
    )
    d.slip(
        "This filter runs away from its readings. Which line is wrong?",
        hint=r"If $\bar x$ is above $\mu_0$, which way should the estimate move?",
        steps=r"""
        E[mu | x]
          = (1 - g) * mu0 + g * xbar  # The mean is a weighted average.
          = mu0 - g * mu0 + g * xbar  # Multiply out.
          = mu0 + g * (mu0 - xbar)    # Collect the terms with $g$.
        """,
        wrong="mu0 + g * (mu0 - xbar)",
        mended="mu0 + g * (xbar - mu0)",
        explanation="The surprise is what you saw minus what you expected, in that order.",
    )
