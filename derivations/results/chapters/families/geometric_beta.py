"""Trying until you succeed leads to the same Beta posterior as a fixed number of tries."""

from derivations.results.writing import Derivation, result


@result(
    "geometric-beta",
    title="Trying until it works",
    order=10,
    aliases=(
        "Beta-geometric model",
        "negative binomial likelihood",
        "stopping rule",
        "likelihood principle",
        "inverse sampling",
    ),
)
def derive(d: Derivation) -> None:
    d.use("BetaPdf")
    d.write(r"""
    define Geometric(j, p) = (1 - p)^j * p  # the probability of $j$ failures and then a success

    let n: size              # the number of successes waited for
    let x: vector(n, count)  # the number of failures before each of them
    let theta: probability   # the chance that one try succeeds
    let alpha: positive      # the prior's first shape, which counts like successes
    let beta: positive       # the prior's second shape, which counts like failures

    # the total number of failures
    define s = Sum(x[i], (i, 1, n))
    # the probability of the runs, which are independent once $\theta$ is given
    define likelihood = Product(Geometric(x[i], theta), (i, 1, n))
    # what we believe before trying
    define prior = BetaPdf(theta, alpha, beta)
    # the probability of the runs, averaged over the prior
    define evidence = Integral(likelihood * prior, (theta, 0, 1))
    define posterior = likelihood * prior / evidence  # what we believe afterwards, by Bayes' rule
    """)
    d.find(
        r"""
        let alpha_n: positive  # the posterior's first shape
        let beta_n: positive   # the posterior's second shape
        """,
        matching=("likelihood * prior", "BetaPdf(theta, alpha_n, beta_n)"),
        in_terms_of="theta",
        up_to="factor",
    )
    d.write(r"""
    lemma joint  # The runs raise the prior's powers, just as tosses do.
    likelihood * prior
      # Write out each run.
      = Product((1 - theta)^x[i] * theta, (i, 1, n)) * prior
      # Each run brings one factor $\theta$, and the exponents of $1 - \theta$ add up to $s$.
      = theta^n * (1 - theta)^s * prior
      # Write out the prior.
      = theta^n * (1 - theta)^s * (theta^(alpha - 1) * (1 - theta)^(beta - 1) / Beta(alpha, beta))
      # Add the exponents of each base.
      = theta^(alpha + n - 1) * (1 - theta)^(beta + s - 1) / Beta(alpha, beta)
      # Name the new shapes: each is one more than its power.
      = theta^(alpha_n - 1) * (1 - theta)^(beta_n - 1) / Beta(alpha, beta)

    lemma evidence  # The evidence is a ratio of two Beta functions.
    evidence
      # Put in the product above.
      = Integral(theta^(alpha_n - 1) * (1 - theta)^(beta_n - 1) / Beta(alpha, beta), (theta, 0, 1))  by joint
      # Take the constant outside.
      = 1 / Beta(alpha, beta) * Integral(theta^(alpha_n - 1) * (1 - theta)^(beta_n - 1), (theta, 0, 1))
      # This is the Beta integral.
      = Beta(alpha_n, beta_n) / Beta(alpha, beta)
          by beta-gamma-integrals.beta(alpha = alpha_n, beta = beta_n)

    lemma posterior  # The posterior is a Beta density again.
    posterior
      # This is Bayes' rule.
      = likelihood * prior / evidence
      # Put in the product and the evidence. The prior's constant cancels.
      = theta^(alpha_n - 1) * (1 - theta)^(beta_n - 1) / Beta(alpha_n, beta_n)  by joint; evidence
      = BetaPdf(theta, alpha_n, beta_n)  # This is the Beta density with the new shapes.

    # the probability of $j$ failures in all before success number $m$
    define NegBinomial(j, m, p) = binomial(j + m - 1, j) * p^m * (1 - p)^j

    lemma evidence-total  # The evidence of the total is larger, by the number of orders.
    Integral(NegBinomial(s, n, theta) * prior, (theta, 0, 1))
      # The binomial coefficient is free of $\theta$: take it outside.
      = binomial(s + n - 1, s) * Integral(theta^n * (1 - theta)^s * prior, (theta, 0, 1))
      # What remains is the evidence of the runs.
      = binomial(s + n - 1, s) * (Beta(alpha_n, beta_n) / Beta(alpha, beta))

    lemma negative-binomial  # The total alone gives the same posterior.
    NegBinomial(s, n, theta) * prior / Integral(NegBinomial(s, n, theta) * prior, (theta, 0, 1))
      # To divide by the evidence of the total, multiply by its reciprocal.
      = NegBinomial(s, n, theta) * prior / binomial(s + n - 1, s)
          * (Beta(alpha, beta) / Beta(alpha_n, beta_n))  by evidence-total
      # The binomial coefficient stands above and below, and cancels.
      = theta^n * (1 - theta)^s * prior * (Beta(alpha, beta) / Beta(alpha_n, beta_n))
      = BetaPdf(theta, alpha_n, beta_n)  # Add the exponents and cancel the prior's constant, as before.

    let k: count  # a number of failures before the next success

    lemma predictive  # The next run's probability is a ratio of Beta functions.
    Integral(Geometric(k, theta) * BetaPdf(theta, alpha_n, beta_n), (theta, 0, 1))
      # Write out both, take the constant outside, and add the exponents.
      = 1 / Beta(alpha_n, beta_n) * Integral(theta^alpha_n * (1 - theta)^(beta_n + k - 1), (theta, 0, 1))
      # This is the Beta integral, with one success and $k$ failures added to the shapes.
      = Beta(alpha_n + 1, beta_n + k) / Beta(alpha_n, beta_n)
          by beta-gamma-integrals.beta(alpha = alpha_n + 1, beta = beta_n + k)

    lemma longer  # Leave out the success, and you have the probability of at least $k$ failures.
    Integral((1 - theta)^k * BetaPdf(theta, alpha_n, beta_n), (theta, 0, 1))
      # All of the next $k$ tries must fail, which raises the second power alone.
      = 1 / Beta(alpha_n, beta_n)
          * Integral(theta^(alpha_n - 1) * (1 - theta)^(beta_n + k - 1), (theta, 0, 1))
      # The Beta integral once more.
      = Beta(alpha_n, beta_n + k) / Beta(alpha_n, beta_n)
          by beta-gamma-integrals.beta(alpha = alpha_n, beta = beta_n + k)
    """)

    d.summary("s", kind="count")
    d.formula("evidence_runs", of="evidence", meaning="the probability of these very runs")
    d.formula("alpha_n", of="posterior")
    d.formula("beta_n", of="posterior")
    d.formula("density", of="posterior", meaning=r"the posterior density at $\theta$")
    d.formula(
        "evidence_total",
        of="evidence-total",
        meaning="the probability of $s$ failures before success number $n$",
    )
    d.formula(
        "probability",
        of="predictive",
        meaning="the probability of $k$ failures before the next success",
    )
    d.formula("at_least", of="longer", meaning="the probability that the next $k$ tries all fail")
    d.conjugate(
        data="Geometric or negative binomial",
        prior="Beta",
        parameter="theta",
        update=("alpha_n", "beta_n"),
        scipy="stats.beta(alpha_n, beta_n)",
    )

    d.exercise(
        "Under the uniform prior, before any data, how probable are exactly $k$ failures and then a success?",
        hint=r"The integral is $\mathrm{B}(2, k + 1)$. Write it with factorials.",
        names="k",
        solution=r"""
        Integral(Geometric(k, theta), (theta, 0, 1))
          = Beta(2, k + 1)                   # This is the Beta integral.
          = factorial(k) / factorial(k + 2)  # Write it through $\Gamma$, with $\Gamma(2) = 1$.
          = 1 / ((k + 1) * (k + 2))          # Cancel. It falls like a power of $k$, not geometrically.
        """,
    )
    d.exercise(
        r"At a known $\theta$, a run has $(1 - \theta)/\theta$ failures on average. "
        "How many should you expect in the next run, given the data?",
        hint="Average it over the posterior. One power falls by 1, and the other rises by 1.",
        names="alpha_n beta_n",
        solution=r"""
        Integral((1 - theta) / theta * BetaPdf(theta, alpha_n, beta_n), (theta, 0, 1))
          # A Beta integral. We have seen a success, so $\alpha_n - 1$ is positive.
          = Beta(alpha_n - 1, beta_n + 1) / Beta(alpha_n, beta_n)
          = beta_n / (alpha_n - 1)  # Write both through $\Gamma$, and use $\Gamma(z + 1) = z\,\Gamma(z)$.
        """,
    )
    d.slip(
        "The fifth try is the first success. The prior is Beta(2, 2). Which line of this update is wrong?",
        hint="How many of the five tries failed?",
        steps=r"""
        Geometric(4, theta) * BetaPdf(theta, 2, 2)
          propto(theta) Geometric(4, theta) * theta * (1 - theta)  # Drop the prior's constant.
          = (1 - theta)^5 * theta * theta * (1 - theta)  # Write out the probability of a run of five tries.
          = theta^2 * (1 - theta)^6                      # Add the exponents.
          propto(theta) BetaPdf(theta, 3, 7)             # Each shape is one more than its power.
        """,
        wrong="(1 - theta)^5 * theta * theta * (1 - theta)",
        mended="(1 - theta)^4 * theta * theta * (1 - theta)",
        explanation="The fifth try is the success, so only four failed. The posterior is Beta(3, 6).",
    )
