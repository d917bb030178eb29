"""A Beta prior and a run of tosses give a Beta posterior: add heads to one shape and tails to the other."""

from derivations.results.writing import Derivation, result


@result(
    "beta-posterior",
    title="The posterior of a coin",
    order=40,
    name="Beta-Bernoulli posterior",
    headline="posterior",
    after=("bayes-for-densities", "beta-moments"),
    aliases=(
        "Beta posterior",
        "Beta-binomial model",
        "conjugate prior",
        "pseudo-counts",
        "credible interval",
    ),
)
def derive(d: Derivation) -> None:
    d.write(r"""
    let n: size          # the number of tosses
    let alpha: positive  # the prior's first shape, which counts like heads
    let beta: positive   # the prior's second shape, which counts like tails

    theta ~ Beta(alpha, beta)              # the chance of heads
    x[i] ~ Bernoulli(theta) for i in 1..n  # the tosses, 1 for heads and 0 for tails

    define h = Sum(x[i], (i, 1, n))  # the number of heads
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
    lemma joint  # Multiplying by the likelihood only raises the prior's powers.
    p(x | theta) * p(theta)
      # Once $\theta$ is given the tosses are independent, so their probabilities multiply.
      = Product(p(x[i] | theta), (i, 1, n)) * p(theta)
      # Write out each toss: its factor is $\theta$ for heads and $1 - \theta$ for tails.
      = Product(theta^x[i] * (1 - theta)^(1 - x[i]), (i, 1, n)) * p(theta)
      # The exponents of $\theta$ add up to the $h$ heads, and those of $1 - \theta$ to the $n - h$ tails.
      = (theta^h * (1 - theta)^(n - h)) * p(theta)  by coin-mle.likelihood
      # Write out the prior.
      = theta^h * (1 - theta)^(n - h) * (theta^(alpha - 1) * (1 - theta)^(beta - 1) / Beta(alpha, beta))
      # Add the exponents of each base.
      = theta^(alpha + h - 1) * (1 - theta)^(beta + n - h - 1) / Beta(alpha, beta)
      # Name the new shapes, !`alpha_n = alpha + h` and !`beta_n = beta + n - h`.
      = theta^(alpha_n - 1) * (1 - theta)^(beta_n - 1) / Beta(alpha, beta)

    lemma evidence  # The evidence is a ratio of two Beta functions.
    p(x)
      # Average the likelihood over every coin that the prior allows.
      = Integral(p(x | theta) * p(theta), (theta, 0, 1))
      # Put in the product above.
      = Integral(theta^(alpha_n - 1) * (1 - theta)^(beta_n - 1) / Beta(alpha, beta), (theta, 0, 1))  by joint
      # The denominator does not depend on $\theta$: take it outside.
      = 1 / Beta(alpha, beta) * Integral(theta^(alpha_n - 1) * (1 - theta)^(beta_n - 1), (theta, 0, 1))
      # This is the Beta integral. Both new shapes are positive, because !`0 <= h <= n`.
      = Beta(alpha_n, beta_n) / Beta(alpha, beta)
          by beta-gamma-integrals.beta(alpha = alpha_n, beta = beta_n)

    lemma posterior  # The posterior is a Beta density again.
    p(theta | x)
      # This is Bayes' rule.
      = p(x | theta) * p(theta) / p(x)
      # Put in the product. To divide by the evidence, multiply by its reciprocal.
      = (theta^(alpha_n - 1) * (1 - theta)^(beta_n - 1) / Beta(alpha, beta))
          * (Beta(alpha, beta) / Beta(alpha_n, beta_n))  by joint; evidence
      # The prior's constant cancels.
      = theta^(alpha_n - 1) * (1 - theta)^(beta_n - 1) / Beta(alpha_n, beta_n)
      = Beta(theta | alpha_n, beta_n)          # This is the Beta density with the new shapes.
      = Beta(theta | alpha + h, beta + n - h)  # Heads join the first shape, and tails the second.

    lemma shortcut  # The shapes can be read off without doing the integral.
    p(theta | x)
      # Drop the evidence $p(\mathbf{x})$, from which $\theta$ has been integrated out.
      propto(theta) p(x | theta) * p(theta)
      # Write out both, and drop the prior's constant $\mathrm{B}(\alpha, \beta)$.
      propto(theta) theta^h * (1 - theta)^(n - h) * theta^(alpha - 1) * (1 - theta)^(beta - 1)
      # Add the exponents of each base.
      = theta^(alpha_n - 1) * (1 - theta)^(beta_n - 1)
      # Divide by $\mathrm{B}(\alpha_n, \beta_n)$, which is also free of $\theta$.
      propto(theta) Beta(theta | alpha_n, beta_n)
    """)

    d.summary("h", kind="count", within="h <= n")
    d.formula("alpha_n", of="posterior")
    d.formula("beta_n", of="posterior")
    d.formula(
        "density",
        "Beta(theta | alpha_n, beta_n)",
        of="posterior",
        meaning=r"the posterior density at $\theta$",
    )
    d.conjugate(
        data="Bernoulli",
        prior="Beta",
        parameter="theta",
        update=("posterior",),
        scipy="stats.beta(alpha + h, beta + n - h)",
    )

    d.exercise(
        "Start from the uniform prior, and see heads, heads, tails. "
        r"Write the posterior density in $\theta$.",
        hint="The uniform prior is Beta(1, 1). "
        "For the constant, use !`let k: count; Gamma(k + 1) = factorial(k)` for a whole number $k$.",
        names="theta",
        solution=r"""
        suppose alpha = 1, beta = 1, n = 3, h = 2
        p(theta | x)
          = Beta(theta | 3, 2)  by posterior    # Add two heads and one tail to the shapes.
          = theta^2 * (1 - theta) / Beta(3, 2)  # Write out the density.
          # The constant is !`Beta(3, 2) = factorial(2) * factorial(1) / factorial(4) = 1/12`.
          = 12 * theta^2 * (1 - theta)
        """,
    )
    d.exercise(
        "With a uniform prior and $n$ heads in $n$ tosses, how probable is it that the coin favours tails?",
        hint="The posterior is Beta($n + 1$, 1). Integrate its density from 0 to ½.",
        names="n",
        solution=r"""
        suppose alpha = 1, beta = 1, h = n
        Pr(theta < 1/2 | x)
          = Integral(Beta(theta | n + 1, 1), (theta, 0, 1/2))  # A probability is an area under the posterior.
          = Integral((n + 1) * theta^n, (theta, 0, 1/2))  # !`Beta(n + 1, 1) = 1/(n + 1)`.
          = (1/2)^(n + 1)  # An antiderivative is $\theta^{n + 1}$. Each head halves the doubt.
        """,
    )
    d.slip(
        "A student updates a Beta(3, 3) prior with 4 heads and 1 tail. Which line is wrong?",
        hint="A shape and a power are not the same number.",
        steps=r"""
        theta^4 * (1 - theta) * Beta(theta | 3, 3)
          = theta^4 * (1 - theta) * 30 * theta^2 * (1 - theta)^2  # Write out the prior with its constant.
          = 30 * theta^6 * (1 - theta)^3                          # Add the exponents.
          propto(theta) theta^6 * (1 - theta)^3                   # Drop the constant.
          propto(theta) Beta(theta | 6, 3)                        # Recognise a Beta density.
        """,
        wrong="Beta(theta | 6, 3)",
        mended="Beta(theta | 7, 4)",
        explanation="Each shape is one more than its power, so the posterior is Beta(7, 4).",
    )

    d.afresh()
    d.write(r"""
    let n: size          # the number of tosses
    let alpha: positive  # the prior's first shape
    let beta: positive   # the prior's second shape

    theta ~ Beta(alpha, beta)  # the chance of heads
    h ~ Binomial(n, theta)     # the number of heads, with their order forgotten

    lemma count-evidence  # The evidence of a count has one more factor: the number of its orders.
    p(h)
      # Average the likelihood over the prior.
      = Integral(p(h | theta) * p(theta), (theta, 0, 1))
      # Write out the binomial probability. Its coefficient is free of $\theta$, and comes outside.
      = binomial(n, h) * Integral(theta^h * (1 - theta)^(n - h) * p(theta), (theta, 0, 1))
      # Write out the prior, and add the exponents.
      = binomial(n, h) / Beta(alpha, beta)
          * Integral(theta^(alpha + h - 1) * (1 - theta)^(beta + n - h - 1), (theta, 0, 1))
      # This is the same Beta integral.
      = binomial(n, h) * (Beta(alpha + h, beta + n - h) / Beta(alpha, beta))

    lemma count-posterior  # The count gives the same posterior as the sequence.
    p(theta | h)
      # This is Bayes' rule.
      = p(h | theta) * p(theta) / p(h)
      # Write out the likelihood and the prior, and add their exponents.
      = binomial(n, h) * (theta^(alpha + h - 1) * (1 - theta)^(beta + n - h - 1) / (Beta(alpha, beta) * p(h)))
      # Put in the evidence. The number of orders cancels, and so does the prior's constant.
      = theta^(alpha + h - 1) * (1 - theta)^(beta + n - h - 1) / Beta(alpha + h, beta + n - h)
          by count-evidence
      = Beta(theta | alpha + h, beta + n - h)  # This is a Beta density.
    """)
    d.conjugate(
        data="Binomial",
        prior="Beta",
        parameter="theta",
        update=("count-posterior",),
        scipy="stats.beta(alpha + h, beta + n - h)",
    )
