"""Waiting times update a Gamma prior just as counts do, and the next wait has a heavy tail."""

from derivations.results.writing import Derivation, result


@result(
    "exponential-gamma",
    title="The rate behind some waits",
    order=70,
    aliases=(
        "Gamma-exponential model",
        "waiting times",
        "Lomax distribution",
        "Pareto type II",
        "censoring",
        "survival function",
    ),
)
def derive(d: Derivation) -> None:
    d.use("Exponential", "GammaPdf")
    d.write(r"""
    let n: size                 # the number of waits
    let t: vector(n, positive)  # their lengths
    let r: positive             # the rate, in events per unit of time
    let a: positive             # the prior's shape, which counts like events
    let b: positive             # the prior's rate parameter, which counts like time waited

    # the total time waited
    define T = Sum(t[i], (i, 1, n))
    # the density of the waits, which are independent once $r$ is given
    define likelihood = Product(Exponential(t[i], r), (i, 1, n))
    """)
    d.find(
        "let r_hat: positive  # the maximum likelihood estimate",
        stationary="log(likelihood)",
        in_terms_of="r",
    )
    d.write(r"""
    lemma likelihood  # The waits matter only through their number and their total.
    likelihood
      = Product(r * exp(-r * t[i]), (i, 1, n))  # Write out each density.
      = r^n * exp(-r * Sum(t[i], (i, 1, n)))    # There are $n$ factors $r$, and the exponents add.
      = r^n * exp(-T * r)                       # The sum is the total time.

    lemma slope  # The log-likelihood is level at $\hat r$ alone.
    diff(log(likelihood), r)
      = diff(n * log(r) - T * r, r)  # Take the logarithm of the last line.
      = n / r - T                    # Differentiate.
      = T / r * (r_hat - r)          # Take out $T/r$, which is positive.

    lemma mle  # Every other rate is less likely than $\hat r$.
    suppose r != r_hat
    likelihood
      # The likelihood is a power times a decay.
      = r^n * exp(-T * r)  by likelihood
      # Such a product has a single peak, at the power divided by the rate of decay.
      < (n / T)^n * exp(-n)  by map-not-invariant.peak-unique(c = n, b = T)
      = r_hat^n * exp(-T * r_hat)  # This is the likelihood at $\hat r$.

    # what we believe before waiting
    define prior = GammaPdf(r, a, b)
    # the density of the waits, averaged over the prior
    define evidence = Integral(likelihood * prior, (r, 0, oo))
    define posterior = likelihood * prior / evidence  # what we believe afterwards, by Bayes' rule
    """)
    d.find(
        r"""
        let a_n: positive  # the posterior's shape
        let b_n: positive  # the posterior's rate parameter
        """,
        matching=("likelihood * prior", "GammaPdf(r, a_n, b_n)"),
        in_terms_of="r",
        up_to="factor",
    )
    d.write(r"""
    lemma joint  # Each wait adds 1 to the power and its length to the decay.
    likelihood * prior
      # Put in the likelihood and write out the prior.
      = (r^n * exp(-T * r)) * (b^a / Gamma(a)) * r^(a - 1) * exp(-b * r)  by likelihood
      = b^a / Gamma(a) * r^(a + n - 1) * exp(-(b + T) * r)  # Add the exponents of each base.
      = b^a / Gamma(a) * r^(a_n - 1) * exp(-b_n * r)        # Name the new shape and the new rate parameter.

    lemma evidence  # The evidence is the prior's constant over the posterior's.
    evidence
      # Put in the product above.
      = Integral(b^a / Gamma(a) * r^(a_n - 1) * exp(-b_n * r), (r, 0, oo))  by joint
      # Take the constant outside.
      = b^a / Gamma(a) * Integral(r^(a_n - 1) * exp(-b_n * r), (r, 0, oo))
      # This is the Gamma integral.
      = b^a / Gamma(a) * (Gamma(a_n) / b_n^a_n)  by beta-gamma-integrals.gamma(a = a_n, b = b_n)

    lemma posterior  # The posterior is a Gamma density again.
    posterior
      # This is Bayes' rule.
      = likelihood * prior / evidence
      # Multiply the product by the evidence's reciprocal. The prior's constant cancels.
      = r^(a_n - 1) * exp(-b_n * r) * (b_n^a_n / Gamma(a_n))  by joint; evidence
      = GammaPdf(r, a_n, b_n)  # This is the Gamma density with the new parameters.

    lemma mean  # Its mean is all the events over all the time, the prior's included.
    Integral(r * GammaPdf(r, a_n, b_n), (r, 0, oo))
      # The mean of a Gamma density is its shape over its rate parameter.
      = a_n / b_n  by beta-gamma-integrals.gamma-mean(a = a_n, b = b_n)

    let t_new: nonnegative  # a length for the next wait

    lemma predictive  # The next wait has a density that falls like a power.
    Integral(Exponential(t_new, r) * GammaPdf(r, a_n, b_n), (r, 0, oo))
      # Write out both densities, take the constant outside, and add the exponents.
      = b_n^a_n / Gamma(a_n) * Integral(r^a_n * exp(-(b_n + t_new) * r), (r, 0, oo))
      # This is the Gamma integral, with one more wait added to both parameters.
      = b_n^a_n / Gamma(a_n) * (Gamma(a_n + 1) / (b_n + t_new)^(a_n + 1))
          by beta-gamma-integrals.gamma(a = a_n + 1, b = b_n + t_new)
      # Use $\Gamma(a_n + 1) = a_n \Gamma(a_n)$, and multiply and divide by $b_n$.
      = a_n / b_n * (b_n / (b_n + t_new))^(a_n + 1)

    lemma survival  # So does the probability of waiting longer than a given time.
    Integral(Integral(Exponential(u, r), (u, t_new, oo)) * GammaPdf(r, a_n, b_n), (r, 0, oo))
      # The inner integral is that probability at a known rate. An antiderivative is $-e^{-ru}$.
      = Integral(exp(-r * t_new) * GammaPdf(r, a_n, b_n), (r, 0, oo))
      # Write out the posterior and add the exponents.
      = b_n^a_n / Gamma(a_n) * Integral(r^(a_n - 1) * exp(-(b_n + t_new) * r), (r, 0, oo))
      # The Gamma integral again, now with more time but no new event.
      = b_n^a_n / Gamma(a_n) * (Gamma(a_n) / (b_n + t_new)^a_n)
          by beta-gamma-integrals.gamma(a = a_n, b = b_n + t_new)
      = (b_n / (b_n + t_new))^a_n  # The Gamma functions cancel.

    lemma mean-wait  # The expected wait is longer than one over the expected rate.
    Integral(1 / r * GammaPdf(r, a_n, b_n), (r, 0, oo))
      # At a known rate the mean wait is $1/r$, which lowers the power by one.
      = b_n^a_n / Gamma(a_n) * Integral(r^(a_n - 2) * exp(-b_n * r), (r, 0, oo))
      # The Gamma integral. Its shape $a_n - 1$ is positive, because we have seen a wait.
      = b_n^a_n / Gamma(a_n) * (Gamma(a_n - 1) / b_n^(a_n - 1))
          by beta-gamma-integrals.gamma(a = a_n - 1, b = b_n)
      = b_n / (a_n - 1)  # Use $\Gamma(a_n) = (a_n - 1)\,\Gamma(a_n - 1)$.
      > b_n / a_n        # A smaller denominator makes a larger fraction.
    """)

    d.summary("T", kind="positive")
    d.formula("mle", "r_hat", of="slope")
    d.formula(
        "evidence",
        "b^a / Gamma(a) * (Gamma(a_n) / b_n^a_n)",
        of="evidence",
        meaning="the evidence, a density",
    )
    d.formula("a_n", of="posterior")
    d.formula("b_n", of="posterior")
    d.formula("density", of="posterior", meaning="the posterior density at $r$")
    d.formula("mean", of="mean", meaning="the posterior mean of the rate")
    d.formula("predictive", of="predictive", meaning="the predictive density of the next wait")
    d.formula("survival", of="survival", meaning="the probability that the next wait is longer still")
    d.formula("mean_wait", "b_n / (a_n - 1)", of="mean-wait", meaning="the expected length of the next wait")
    d.conjugate(
        data="Exponential",
        prior="Gamma",
        parameter="r",
        update=("a_n", "b_n"),
        scipy="stats.gamma(a_n, scale=1 / b_n)",
    )

    d.exercise(
        r"You have now waited a further $t_\mathrm{new}$, and nothing has happened. "
        "What is the posterior mean of the rate?",
        hint=r"An unfinished wait has probability $e^{-r t_\mathrm{new}}$. "
        "Multiply the posterior by it, and normalise.",
        names="a_n b_n t_new",
        solution=r"""
        Integral(r * exp(-r * t_new) * GammaPdf(r, a_n, b_n), (r, 0, oo))
            / Integral(exp(-r * t_new) * GammaPdf(r, a_n, b_n), (r, 0, oo))
          # The posterior's constant cancels, and both are Gamma integrals.
          = (Gamma(a_n + 1) / (b_n + t_new)^(a_n + 1)) / (Gamma(a_n) / (b_n + t_new)^a_n)
          = a_n / (b_n + t_new)  # An unfinished wait adds to the time, and not to the events.
        """,
    )
    d.slip(
        "The posterior has shape 3 and rate parameter 12 minutes. "
        "A student works out the expected wait. Which line is wrong?",
        hint="Is the average of a reciprocal the reciprocal of the average?",
        steps=r"""
        Integral(Integral(u * Exponential(u, r), (u, 0, oo)) * GammaPdf(r, 3, 12), (r, 0, oo))
          = Integral(1 / r * GammaPdf(r, 3, 12), (r, 0, oo))  # At a known rate the mean wait is $1/r$.
          = 1 / Integral(r * GammaPdf(r, 3, 12), (r, 0, oo))  # Average the rate, and turn it over.
          = 1 / (3/12)  # The mean of a Gamma density is its shape over its rate parameter.
          = 4           # Turn the fraction over.
        """,
        wrong="1 / Integral(r * GammaPdf(r, 3, 12), (r, 0, oo))",
        mended="12 / (3 - 1)",
        explanation="Low rates make very long waits, which this leaves out. The expected wait is 6 minutes.",
    )
