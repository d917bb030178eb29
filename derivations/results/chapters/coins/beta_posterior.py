"""A Beta prior and a run of tosses give a Beta posterior: add heads to one shape and tails to the other."""

from derivations.results.writing import Derivation, result


@result(
    "beta-posterior",
    title="The posterior of a coin",
    order=40,
    aliases=("Beta-Bernoulli model", "Beta-binomial model", "conjugate prior", "pseudo-counts"),
)
def derive(d: Derivation) -> None:
    d.use("Bernoulli", "BetaPdf")
    d.write(r"""
    let n: size               # the number of tosses
    let x: vector(n, binary)  # the tosses, 1 for heads and 0 for tails
    let theta: probability    # the chance of heads
    let alpha: positive       # the prior's first shape, which counts like heads
    let beta: positive        # the prior's second shape, which counts like tails

    # the number of heads
    define h = Sum(x[i], (i, 1, n))
    # the probability of the tosses, which are independent once $\theta$ is given
    define likelihood = Product(Bernoulli(x[i], theta), (i, 1, n))
    # what we believe before the tosses
    define prior = BetaPdf(theta, alpha, beta)
    # the probability of the tosses, averaged over the prior
    define evidence = Integral(likelihood * prior, (theta, 0, 1))
    define posterior = likelihood * prior / evidence  # what we believe after them, by Bayes' rule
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
    lemma joint  # Multiplying by the likelihood only raises the prior's powers.
    likelihood * prior
      # Write out each toss: its factor is $\theta$ for heads and $1 - \theta$ for tails.
      = Product(theta^x[i] * (1 - theta)^(1 - x[i]), (i, 1, n)) * prior
      # There are $h$ factors $\theta$ and $n - h$ factors $1 - \theta$.
      = (theta^h * (1 - theta)^(n - h)) * prior  by coin-mle.likelihood
      # Write out the prior.
      = theta^h * (1 - theta)^(n - h) * (theta^(alpha - 1) * (1 - theta)^(beta - 1) / Beta(alpha, beta))
      # Add the exponents of each base.
      = theta^(alpha + h - 1) * (1 - theta)^(beta + n - h - 1) / Beta(alpha, beta)
      # Name the new shapes: each is one more than its power.
      = theta^(alpha_n - 1) * (1 - theta)^(beta_n - 1) / Beta(alpha, beta)

    lemma evidence  # The evidence is a ratio of two Beta functions.
    evidence
      # Average the likelihood over every coin that the prior allows.
      = Integral(likelihood * prior, (theta, 0, 1))
      # Put in the product above.
      = Integral(theta^(alpha_n - 1) * (1 - theta)^(beta_n - 1) / Beta(alpha, beta), (theta, 0, 1))  by joint
      # The denominator does not depend on $\theta$: take it outside.
      = 1 / Beta(alpha, beta) * Integral(theta^(alpha_n - 1) * (1 - theta)^(beta_n - 1), (theta, 0, 1))
      # This is the Beta integral. Both new shapes are positive, because $0 \le h \le n$.
      = Beta(alpha_n, beta_n) / Beta(alpha, beta)
          by beta-gamma-integrals.beta(alpha = alpha_n, beta = beta_n)

    lemma posterior  # The posterior is a Beta density again.
    posterior
      # This is Bayes' rule.
      = likelihood * prior / evidence
      # Put in the product. To divide by the evidence, multiply by its reciprocal.
      = (theta^(alpha_n - 1) * (1 - theta)^(beta_n - 1) / Beta(alpha, beta))
          * (Beta(alpha, beta) / Beta(alpha_n, beta_n))  by joint; evidence
      # The prior's constant cancels.
      = theta^(alpha_n - 1) * (1 - theta)^(beta_n - 1) / Beta(alpha_n, beta_n)
      = BetaPdf(theta, alpha_n, beta_n)  # This is the Beta density with the new shapes.

    lemma shortcut  # The shapes can be read off without doing the integral.
    posterior
      # Drop the evidence, from which $\theta$ has been integrated out.
      propto(theta) likelihood * prior
      # Add the exponents, and drop the prior's constant $\mathrm{B}(\alpha, \beta)$.
      propto(theta) theta^(alpha_n - 1) * (1 - theta)^(beta_n - 1)
      # Divide by $\mathrm{B}(\alpha_n, \beta_n)$, which is also free of $\theta$.
      propto(theta) BetaPdf(theta, alpha_n, beta_n)
    """)

    d.summary("h", kind="count", within="h <= n")
    d.formula("alpha_n", of="posterior")
    d.formula("beta_n", of="posterior")
    d.formula("density", of="posterior", meaning=r"the posterior density at $\theta$")
    d.conjugate(
        data="Bernoulli or binomial",
        prior="Beta",
        parameter="theta",
        update=("alpha_n", "beta_n"),
        scipy="stats.beta(alpha_n, beta_n)",
    )

    d.exercise(
        "Start from the uniform prior, and see heads, heads, tails. "
        r"Write the posterior density in $\theta$.",
        hint=r"The uniform prior is Beta(1, 1). For the constant, use $\Gamma(k + 1) = k!$.",
        names="theta",
        solution=r"""
        BetaPdf(theta, 1 + 2, 1 + 1)
          = theta^2 * (1 - theta) / Beta(3, 2)  # Two heads and one tail give Beta(3, 2).
          = 12 * theta^2 * (1 - theta)          # $\mathrm{B}(3, 2) = 2!\,1!/4! = 1/12$.
        """,
    )
    d.exercise(
        "With a uniform prior and $n$ heads in $n$ tosses, how probable is it that the coin favours tails?",
        hint="The posterior is Beta($n + 1$, 1). Integrate its density from 0 to ½.",
        names="n",
        solution=r"""
        Integral(BetaPdf(theta, n + 1, 1), (theta, 0, 1/2))
          = Integral((n + 1) * theta^n, (theta, 0, 1/2))  # $\mathrm{B}(n + 1, 1) = 1/(n + 1)$.
          = (1/2)^(n + 1)  # An antiderivative is $\theta^{n + 1}$. Each head halves the doubt.
        """,
    )
    d.slip(
        "A student updates a Beta(3, 3) prior with 4 heads and 1 tail. Which line is wrong?",
        hint="A shape and a power are not the same number.",
        steps=r"""
        theta^4 * (1 - theta) * BetaPdf(theta, 3, 3)
          propto(theta) theta^4 * (1 - theta) * theta^2 * (1 - theta)^2  # Drop the prior's constant.
          = theta^6 * (1 - theta)^3           # Add the exponents.
          propto(theta) BetaPdf(theta, 6, 3)  # Recognise a Beta density.
          = 168 * theta^5 * (1 - theta)^2     # Write out the density with its constant.
        """,
        wrong="BetaPdf(theta, 6, 3)",
        mended="BetaPdf(theta, 7, 4)",
        explanation="Each shape is one more than its power, so the posterior is Beta(7, 4).",
    )
