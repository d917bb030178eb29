"""Bayes' rule holds for densities as it does for probabilities, with an integral for the evidence."""

from derivations.results.writing import Derivation, result


@result(
    "bayes-for-densities",
    title="When the unknown is a number",
    name="Bayes' rule for densities",
    order=10,
    headline="rule",
    after=("bayes-rule",),
    aliases=(
        "continuous Bayes' theorem",
        "evidence integral",
        "likelihood of i.i.d. data",
        "maximum likelihood in general",
        "intractable posterior",
    ),
)
def derive(d: Derivation) -> None:
    d.write(r"""
    let n: size                  # the number of observations
    let d: size                  # the number of unknown parameters
    let theta: random vector(d)  # the unknown parameters
    let x: random vector(n)      # the data

    lemma rule  # The posterior is the likelihood times the prior, over the evidence.
    p(theta | x)
      # A conditional density is the joint density over that of what is given.
      = p(theta, x) / p(x)
      = p(x | theta) * p(theta) / p(x)  # Use the same definition the other way round, in the numerator.

    lemma evidence  # The evidence is the likelihood, averaged over the prior.
    p(x)
      = Integral(p(theta, x), theta)              # To forget a quantity, integrate over all its values.
      = Integral(p(x | theta) * p(theta), theta)  # Split the joint density as before.

    lemma area  # Dividing by the evidence gives the posterior area 1.
    Integral(p(theta | x), theta)
      = Integral(p(x | theta) * p(theta) / p(x), theta)  # Put in Bayes' rule.
      = Integral(p(x | theta) * p(theta), theta) / p(x)  # The evidence is a constant: take it out.
      = 1                                                # The integral is the evidence itself.

    lemma mean  # The evidence stays in the posterior mean.
    E[theta | x]
      = Integral(theta * p(theta | x), theta)  # Weight each value by its posterior density.
      # Put in Bayes' rule, and take the evidence out of the integral.
      = Integral(theta * p(x | theta) * p(theta), theta) / p(x)
    """)

    d.afresh()
    d.write(r"""
    let n: size                  # the number of observations
    let d: size                  # the number of unknown parameters
    let theta: random vector(d)  # the unknown parameters
    let x: random vector(n)      # the data

    given iid(x | theta)  # given the parameters, the observations are independent and share one density

    lemma likelihood  # The log-likelihood has one term for each observation.
    log(p(x | theta))
      = log(Product(p(x[i] | theta), (i, 1, n)))  # The densities of independent observations multiply.
      = Sum(log(p(x[i] | theta)), (i, 1, n))      # The logarithm of a product is a sum.

    lemma mle  # The maximum likelihood estimate maximises the sum of the log-densities.
    argmax(p(x | theta), theta)
      = argmax(log(p(x | theta)), theta)  # The logarithm is increasing, so it leaves the peak where it is.
      = argmax(Sum(log(p(x[i] | theta)), (i, 1, n)), theta)  # Put in the log-likelihood.

    lemma map  # The MAP estimate maximises the same sum with one more term, and needs no evidence.
    argmax(p(theta | x), theta)
      = argmax(p(x | theta) * p(theta) / p(x), theta)  # Put in Bayes' rule.
      # The evidence is positive and free of the parameters. It changes the height of the peak, not its place.
      = argmax(p(x | theta) * p(theta), theta)
      = argmax(log(p(x | theta)) + log(p(theta)), theta)                    # Take logarithms.
      = argmax(Sum(log(p(x[i] | theta)), (i, 1, n)) + log(p(theta)), theta)  # Put in the log-likelihood.
    """)

    d.afresh()
    d.write(r"""
    let n: size              # the number of observations
    let theta: random        # one unknown parameter
    let x: random vector(n)  # the data
    let m: real              # a candidate for the posterior median

    lemma median  # The median is where the area under likelihood times prior reaches half the evidence.
    Pr(theta <= m | x) = 1/2
      <=> Integral(p(theta | x), (theta, -oo, m)) = 1/2  # A probability is an area under the density.
      # Put in Bayes' rule, and multiply both sides by the evidence.
      <=> Integral(p(x | theta) * p(theta), (theta, -oo, m)) = p(x) / 2
    """)

    d.afresh()
    d.write(r"""
    let n: size      # the number of bulbs
    let b: positive  # the rate of the exponential prior, in years

    theta ~ Exponential(b)                   # the rate at which bulbs fail
    x[i] ~ Exponential(theta) for i in 1..n  # the lifetimes of the bulbs

    define T = Sum(x[i], (i, 1, n))  # the total of the lifetimes

    lemma bulb-likelihood  # The lifetimes enter only through their total.
    p(x | theta)
      = Product(theta * exp(-theta * x[i]), (i, 1, n))  # Multiply the densities of the lifetimes.
      = theta^n * exp(-theta * T)                       # Add the exponents.

    lemma bulb-evidence  # Here the integral can be done.
    p(x)
      = Integral(p(x | theta) * p(theta), (theta, 0, oo))  # Average the likelihood over the prior.
      # Write out both, and add the exponents.
      = b * Integral(theta^n * exp(-(b + T) * theta), (theta, 0, oo))
      = b * factorial(n) / (b + T)^(n + 1)  # This is the Gamma integral.

    lemma bulb-posterior  # The posterior is a Gamma density.
    p(theta | x)
      = p(x | theta) * p(theta) / p(x)  # This is Bayes' rule.
      # Put in all three. The prior's factor $b$ cancels.
      = (b + T)^(n + 1) / factorial(n) * theta^n * exp(-(b + T) * theta)
      = Gamma(theta | n + 1, b + T)  # This is the Gamma density with shape $n + 1$ and rate $b + T$.

    lemma bulb-mle  # The likeliest rate is failures over time.
    argmax(p(x | theta), theta)
      = argmax(n * log(theta) - T * theta, theta)  # Take the logarithm of the likelihood.
      = n / T  # The slope $n/\theta - T$ is positive below this value, and negative above it.

    lemma bulb-map  # The prior acts like $b$ more years without a failure.
    argmax(p(theta | x), theta)
      # Add the logarithm of the prior, but for its constant.
      = argmax(n * log(theta) - T * theta - b * theta, theta)
      = n / (b + T)  # This is the same problem, with $b + T$ for $T$.

    lemma bulb-mean  # The posterior mean lies above the peak.
    E[theta | x]
      # Weight each rate by its posterior density.
      = (b + T)^(n + 1) / factorial(n) * Integral(theta^(n + 1) * exp(-(b + T) * theta), (theta, 0, oo))
      = (n + 1) / (b + T)  # This is the Gamma integral again, with one more power.
    """)

    d.summary("T", kind="positive")
    d.formula("evidence", of="bulb-evidence", meaning="the density of these lifetimes, under the prior")
    d.formula("density", of="bulb-posterior", meaning=r"the posterior density at $\theta$")
    d.formula("mle", of="bulb-mle", meaning="the maximum likelihood estimate of the rate")
    d.formula("map", of="bulb-map", meaning="the MAP estimate of the rate")
    d.formula("mean", of="bulb-mean", meaning="the posterior mean of the rate")

    d.exercise(
        r"One observation has the density $\theta y^{\theta - 1}$ between 0 and 1, where $\theta > 0$. "
        r"Find the maximum likelihood estimate of $\theta$.",
        hint="Take the logarithm, and see where its slope changes sign.",
        fresh=True,
        names="y",
        solution=r"""
        let y: probability
        let theta: positive

        argmax(theta * y^(theta - 1), theta)
          = argmax(log(theta) + (theta - 1) * log(y), theta)  # Take the logarithm.
          = -1 / log(y)  # The slope $1/\theta + \log y$ falls through zero here.
        """,
    )
    d.slip(
        "Likelihood times prior is proportional to $\\theta^2 e^{-3\\theta}$, for $\\theta > 0$. "
        "A student finds the posterior mean. Which line is wrong?",
        hint="What is the area under this curve?",
        fresh=True,
        steps=r"""
        let theta: positive

        Integral(theta * Gamma(theta | 3, 3), (theta, 0, oo))
          = Integral(theta * theta^2 * exp(-3 * theta), (theta, 0, oo))  # Write out the posterior.
          = Integral(theta^3 * exp(-3 * theta), (theta, 0, oo))          # Add the exponents.
          = factorial(3) / 3^4                                           # This is the Gamma integral.
          = 2 / 27                                                       # Simplify.
        """,
        wrong="Integral(theta * theta^2 * exp(-3 * theta), (theta, 0, oo))",
        mended="Integral(theta * theta^2 * exp(-3 * theta), (theta, 0, oo)) / (2 / 27)",
        explanation="A constant may be dropped to find a peak, but not to find a mean. "
        "The curve has area 2/27, and dividing by that gives the mean 1.",
    )
