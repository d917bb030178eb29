"""Trying until you succeed leads to the same Beta posterior as a fixed number of tries."""

from derivations.results.writing import Derivation, result


@result(
    "geometric-beta",
    title="Trying until it works",
    order=10,
    name="Beta-geometric posterior",
    headline="posterior",
    after=("beta-posterior",),
    aliases=(
        "Beta-geometric model",
        "negative binomial likelihood",
        "stopping rule",
        "likelihood principle",
        "inverse sampling",
    ),
)
def derive(d: Derivation) -> None:
    d.write(r"""
    let n: size          # the number of runs, each of which ends in one success
    let alpha: positive  # the prior's first shape, which counts like successes
    let beta: positive   # the prior's second shape, which counts like failures

    theta ~ Beta(alpha, beta)              # the chance that one try succeeds
    x[i] ~ Geometric(theta) for i in 1..n  # the number of failures in each run

    define s = Sum(x[i], (i, 1, n))  # the total number of failures
    """)
    d.find(
        r"""
        let alpha_n: positive  # the posterior's first shape
        let beta_n: positive   # the posterior's second shape
        """,
        matching=("p(x | theta) * p(theta)", "Beta(theta | alpha_n, beta_n)"),
        in_terms_of="theta",
        up_to="factor",
    )
    d.write(r"""
    lemma joint  # The runs raise the prior's powers, just as tosses do.
    p(x | theta) * p(theta)
      # Once $\theta$ is given the runs are independent. Write out the probability of each.
      = Product((1 - theta)^x[i] * theta, (i, 1, n)) * p(theta)
      # Each run brings one factor $\theta$, and the exponents of $1 - \theta$ add up to $s$.
      = theta^n * (1 - theta)^s * p(theta)
      # Write out the prior.
      = theta^n * (1 - theta)^s * (theta^(alpha - 1) * (1 - theta)^(beta - 1) / Beta(alpha, beta))
      # Add the exponents of each base.
      = theta^(alpha + n - 1) * (1 - theta)^(beta + s - 1) / Beta(alpha, beta)
      # Name the new shapes: each is one more than its power.
      = theta^(alpha_n - 1) * (1 - theta)^(beta_n - 1) / Beta(alpha, beta)

    lemma evidence  # The evidence is a ratio of two Beta functions.
    p(x)
      # Average the likelihood over the prior.
      = Integral(p(x | theta) * p(theta), (theta, 0, 1))
      # Put in the product above.
      = Integral(theta^(alpha_n - 1) * (1 - theta)^(beta_n - 1) / Beta(alpha, beta), (theta, 0, 1))  by joint
      # Take the constant outside.
      = 1 / Beta(alpha, beta) * Integral(theta^(alpha_n - 1) * (1 - theta)^(beta_n - 1), (theta, 0, 1))
      # This is the Beta integral.
      = Beta(alpha_n, beta_n) / Beta(alpha, beta)
          by beta-gamma-integrals.beta(alpha = alpha_n, beta = beta_n)

    lemma posterior  # The posterior is a Beta density again.
    p(theta | x)
      # This is Bayes' rule.
      = p(x | theta) * p(theta) / p(x)
      # Put in the product and the evidence. The prior's constant cancels.
      = theta^(alpha_n - 1) * (1 - theta)^(beta_n - 1) / Beta(alpha_n, beta_n)  by joint; evidence
      = Beta(theta | alpha_n, beta_n)      # This is the Beta density with the new shapes.
      = Beta(theta | alpha + n, beta + s)  # Successes join the first shape, and failures the second.

    x_new ~ Geometric(theta)  # the number of failures in the next run
    let k: count              # any number of failures

    lemma predictive  # The next run's probability is a ratio of Beta functions.
    p(x_new = k | x)
      # Average the geometric probability over the posterior.
      = Integral(Geometric(k | theta) * p(theta | x), (theta, 0, 1))
      # Write out both, take the constant outside, and add the exponents.
      = 1 / Beta(alpha_n, beta_n) * Integral(theta^alpha_n * (1 - theta)^(beta_n + k - 1), (theta, 0, 1))
      # This is the Beta integral, with one success and $k$ failures added to the shapes.
      = Beta(alpha_n + 1, beta_n + k) / Beta(alpha_n, beta_n)
          by beta-gamma-integrals.beta(alpha = alpha_n + 1, beta = beta_n + k)

    lemma longer  # Leave out the success, and you have the probability of at least $k$ failures.
    Pr(x_new >= k | x)
      # All of the next $k$ tries must fail. Average the chance of that over the posterior.
      = Integral((1 - theta)^k * p(theta | x), (theta, 0, 1))
      # This raises the second power alone.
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
    d.formula(
        "density",
        "Beta(theta | alpha_n, beta_n)",
        of="posterior",
        meaning=r"the posterior density at $\theta$",
    )
    d.formula(
        "probability",
        of="predictive",
        meaning="the probability of $k$ failures before the next success",
    )
    d.formula("at_least", of="longer", meaning="the probability that the next $k$ tries all fail")
    d.conjugate(
        data="Geometric",
        prior="Beta",
        parameter="theta",
        update=("posterior",),
        scipy="stats.beta(alpha + n, beta + s)",
    )

    d.exercise(
        "Under the uniform prior, before any data, how probable are exactly $k$ failures and then a success?",
        hint=r"The integral is $\mathrm{B}(2, k + 1)$. Write it with factorials.",
        names="k",
        solution=r"""
        Integral(Geometric(k | theta), (theta, 0, 1))
          = Beta(2, k + 1)                   # This is the Beta integral.
          = factorial(k) / factorial(k + 2)  # Write it through $\Gamma$, with !`Gamma(2) = 1`.
          = 1 / ((k + 1) * (k + 2))          # Cancel. It falls like a power of $k$, not geometrically.
        """,
    )
    d.exercise(
        r"At a known $\theta$, a run has $(1 - \theta)/\theta$ failures on average. "
        "How many should you expect in the next run, given the data?",
        hint="Average it over the posterior. One power falls by 1, and the other rises by 1.",
        names="alpha_n beta_n",
        solution=r"""
        E[(1 - theta) / theta | x]
          # Average over the posterior.
          = Integral((1 - theta) / theta * Beta(theta | alpha_n, beta_n), (theta, 0, 1))
          # A Beta integral. We have seen a success, so $\alpha_n - 1$ is positive.
          = Beta(alpha_n - 1, beta_n + 1) / Beta(alpha_n, beta_n)
          # Write both through $\Gamma$, and use !`let z: positive; Gamma(z + 1) = z * Gamma(z)`.
          = beta_n / (alpha_n - 1)
        """,
    )
    d.slip(
        "The fifth try is the first success. The prior is Beta(2, 2). Which line of this update is wrong?",
        hint="How many of the five tries failed?",
        steps=r"""
        Geometric(4 | theta) * Beta(theta | 2, 2)
          = (1 - theta)^5 * theta * Beta(theta | 2, 2)  # Write out the probability of a run of five tries.
          propto(theta) (1 - theta)^5 * theta * theta * (1 - theta)  # Drop the prior's constant.
          = theta^2 * (1 - theta)^6         # Add the exponents.
          propto(theta) Beta(theta | 3, 7)  # Each shape is one more than its power.
        """,
        wrong="(1 - theta)^5 * theta * Beta(theta | 2, 2)",
        mended="(1 - theta)^4 * theta * Beta(theta | 2, 2)",
        explanation="The fifth try is the success, so only four failed. The posterior is Beta(3, 6).",
    )

    d.afresh()
    d.write(r"""
    let n: size          # the number of successes waited for
    let alpha: positive  # the prior's first shape, which counts like successes
    let beta: positive   # the prior's second shape, which counts like failures

    theta ~ Beta(alpha, beta)       # the chance that one try succeeds
    s ~ NegativeBinomial(n, theta)  # the number of failures before the last success

    lemma total-marginal  # The evidence of the total has one more factor: the number of its orders.
    p(s)
      # Average the likelihood over the prior.
      = Integral(p(s | theta) * p(theta), (theta, 0, 1))
      # Write out the likelihood. The number of orders is free of $\theta$: take it outside.
      = binomial(s + n - 1, s) * Integral(theta^n * (1 - theta)^s * p(theta), (theta, 0, 1))
      # What remains is the integral that gave the evidence of the runs.
      = binomial(s + n - 1, s) * (Beta(alpha + n, beta + s) / Beta(alpha, beta))

    lemma total-posterior  # The total alone gives the same posterior.
    p(theta | s)
      # This is Bayes' rule.
      = p(s | theta) * p(theta) / p(s)
      # Put in the likelihood and the evidence. The number of orders stands above and below, and cancels.
      = theta^n * (1 - theta)^s * p(theta) * (Beta(alpha, beta) / Beta(alpha + n, beta + s))
          by total-marginal
      # Add the exponents and cancel the prior's constant, as before.
      = Beta(theta | alpha + n, beta + s)
    """)
    d.conjugate(
        data="Negative binomial",
        prior="Beta",
        parameter="theta",
        update=("total-posterior",),
        scipy="stats.beta(alpha + n, beta + s)",
    )

    d.afresh()
    d.keep(r"""
    let n: size
    let x: vector(n, count)
    let theta: probability
    let alpha, beta: positive
    define s = Sum(x[i], (i, 1, n))
    define J = binomial(s + n - 1, s) * theta^n * (1 - theta)^s * Beta(theta | alpha, beta)

    lemma evidence-total
    Integral(J, (theta, 0, 1)) = binomial(s + n - 1, s) * (Beta(alpha + n, beta + s) / Beta(alpha, beta))

    lemma negative-binomial
    J / Integral(J, (theta, 0, 1)) = Beta(theta | alpha + n, beta + s)
    """)
    d.formula(
        "evidence_total",
        of="evidence-total",
        meaning="the probability of $s$ failures before success number $n$",
    )
