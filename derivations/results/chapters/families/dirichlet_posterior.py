"""A Dirichlet prior and counts of classes give a Dirichlet posterior: add each count to its own shape."""

from derivations.results.writing import Derivation, result


@result(
    "dirichlet-posterior",
    title="The posterior of a die",
    order=30,
    aliases=("Dirichlet distribution", "Dirichlet-categorical model", "Dirichlet-multinomial", "simplex"),
)
def derive(d: Derivation) -> None:
    d.use("Dirichlet")
    d.write(r"""
    let K: size                     # the number of classes
    let theta: simplex(K)           # the chances of the classes
    let c: vector(K, count)         # how often each class was seen
    let alpha: vector(K, positive)  # the prior's shapes, which act like counts

    # the Beta function of $K$ arguments
    define B(a) = Product(Gamma(a[k]), (k, 1, K)) / Gamma(Sum(a[k], (k, 1, K)))
    define likelihood = Product(theta[k]^c[k], (k, 1, K))  # the probability of a sequence with these counts
    define prior = Dirichlet(theta, alpha, K)              # what we believe before the data
    # the likelihood, averaged over the prior
    define evidence = Integral(likelihood * prior, (theta, simplex(K)))
    define posterior = likelihood * prior / evidence  # what we believe after the data, by Bayes' rule
    """)
    d.find(
        "let alpha_n: vector(K, positive)  # the posterior's shapes",
        matching=("likelihood * prior", "Dirichlet(theta, alpha_n, K)"),
        in_terms_of="theta",
        up_to="factor",
    )
    d.write(r"""
    define S = Sum(alpha_n[k], (k, 1, K))  # the total of the posterior's shapes

    lemma joint  # The likelihood only raises the prior's powers.
    likelihood * prior
      # Write out both. The prior's constant is $1/B(\boldsymbol{\alpha})$.
      = Product(theta[k]^c[k], (k, 1, K)) * Product(theta[k]^(alpha[k] - 1), (k, 1, K)) / B(alpha)
      # Add the exponents, class by class.
      = Product(theta[k]^(alpha[k] + c[k] - 1), (k, 1, K)) / B(alpha)
      # Name the new shapes: each is one more than its power.
      = Product(theta[k]^(alpha_n[k] - 1), (k, 1, K)) / B(alpha)

    lemma evidence  # The evidence is a ratio of two Beta functions.
    evidence
      # Average the likelihood over every possible die.
      = Integral(likelihood * prior, (theta, simplex(K)))
      # Put in the product above.
      = Integral(Product(theta[k]^(alpha_n[k] - 1), (k, 1, K)) / B(alpha), (theta, simplex(K)))
      # The denominator does not depend on $\boldsymbol{\theta}$: take it outside.
      = 1 / B(alpha) * Integral(Product(theta[k]^(alpha_n[k] - 1), (k, 1, K)), (theta, simplex(K)))
      # This is Dirichlet's integral. Every new shape is positive, because no count is negative.
      = 1 / B(alpha) * (Product(Gamma(alpha_n[k]), (k, 1, K)) / Gamma(Sum(alpha_n[k], (k, 1, K))))
      = B(alpha_n) / B(alpha)  # The second factor is the Beta function of the new shapes.

    lemma posterior  # The posterior is a Dirichlet density again.
    posterior
      # This is Bayes' rule.
      = likelihood * prior / evidence
      # Put in the product. To divide by the evidence, multiply by its reciprocal.
      = (Product(theta[k]^(alpha_n[k] - 1), (k, 1, K)) / B(alpha)) * (B(alpha) / B(alpha_n))
          by joint; evidence
      = Product(theta[k]^(alpha_n[k] - 1), (k, 1, K)) / B(alpha_n)  # The prior's constant cancels.
      = Dirichlet(theta, alpha_n, K)  # This is the Dirichlet density with the new shapes.

    # the multinomial coefficient: how many sequences have these counts
    define M = factorial(Sum(c[k], (k, 1, K))) / Product(factorial(c[k]), (k, 1, K))

    lemma multinomial  # Counts without their order give the same posterior.
    M * likelihood * prior / Integral(M * likelihood * prior, (theta, simplex(K)))
      # $M$ does not depend on $\boldsymbol{\theta}$: take it outside the integral.
      = M * likelihood * prior / (M * evidence)
      = posterior                                   # It cancels.
      = Dirichlet(theta, alpha_n, K)  by posterior  # We have found this already.

    let j: size  # any one class

    lemma mean  # The mean of a chance is its shape's share of the total.
    suppose j <= K
    Integral(theta[j] * Dirichlet(theta, alpha_n, K), (theta, simplex(K)))
      # Write out the density, and take its constant outside.
      = 1 / B(alpha_n) * Integral(theta[j]
          * Product(theta[k]^(alpha_n[k] - 1), (k, 1, K)), (theta, simplex(K)))
      # The factor $\theta_j$ raises one power by 1.
      # The vector $\mathbf{e}_j$ is 1 in place $j$ and 0 elsewhere.
      = 1 / B(alpha_n) * Integral(Product(theta[k]^(alpha_n[k] + unit(j, K)[k] - 1), (k, 1, K)), (theta,
          simplex(K)))
      # This is Dirichlet's integral again.
      = B(alpha_n + unit(j, K)) / B(alpha_n)
      # The other classes' Gamma functions cancel. The total has grown by 1.
      = Gamma(alpha_n[j] + 1) / Gamma(alpha_n[j]) * (Gamma(S) / Gamma(S + 1))
      = alpha_n[j] / S  # Use $\Gamma(z + 1) = z\,\Gamma(z)$ twice.

    lemma means  # The posterior mean is the shapes divided by their total.
    Vector(Integral(theta[l] * Dirichlet(theta, alpha_n, K), (theta, simplex(K))), (l, 1, K))
      = Vector(alpha_n[l] / S, (l, 1, K))  # Stack the means of all the classes in a vector.
      = alpha_n / S                        # Every entry has the same denominator.
    """)
    d.find(
        "let theta_map: vector(K)  # the MAP estimate",
        stationary="log(likelihood * prior)",
        in_terms_of="theta",
    )
    d.write(r"""
    define u = alpha_n - ones(K)  # the posterior's powers, each a shape less 1

    lemma mode  # With every shape above 1, the MAP is the peak.
    suppose alpha_n > 1
    B(alpha_n) * Dirichlet(theta, alpha_n, K)
      # The density's constant cancels. Every power is positive.
      = Product(theta[k]^u[k], (k, 1, K))
      # Such a product peaks where each chance is its power's share. The powers add up to $S - K$.
      <= Product((u[k] / (S - K))^u[k], (k, 1, K))  by multinomial-mle.peak(u = u)
      # This is the density at the MAP, times the same positive number.
      = B(alpha_n) * Dirichlet(theta_map, alpha_n, K)

    lemma unique  # Every other point is lower.
    suppose alpha_n > 1
    suppose j <= K
    suppose theta[j] != theta_map[j]
    B(alpha_n) * Dirichlet(theta, alpha_n, K)
      # The constant cancels, as before.
      = Product(theta[k]^u[k], (k, 1, K))
      # Away from the peak the bound is strict.
      < Product((u[k] / (S - K))^u[k], (k, 1, K))  by multinomial-mle.peak-unique(u = u)
      = B(alpha_n) * Dirichlet(theta_map, alpha_n, K)  # This is the same multiple of the density at the MAP.
    """)

    d.formula("alpha_n", of="posterior")
    d.formula("density", of="posterior", meaning=r"the posterior density at $\boldsymbol{\theta}$")
    d.formula("mean", of="means", meaning="the posterior mean")
    d.formula("mode", "theta_map", of="mode")
    d.conjugate(
        data="Categorical or multinomial",
        prior="Dirichlet",
        parameter="theta",
        update=("alpha_n",),
        scipy="stats.dirichlet(alpha_n)",
    )

    d.exercise(
        "The uniform prior has every shape equal to 1. How high is its density, for $K$ classes?",
        hint=r"Every power is 0, so only the constant is left. Use $\Gamma(K) = (K - 1)!$.",
        names="K",
        solution=r"""
        Dirichlet(theta, ones(K), K)
          = Gamma(K) / Product(Gamma(1), (k, 1, K))  # The powers vanish; the shapes add up to $K$.
          = factorial(K - 1)  # The simplex has volume $1/(K - 1)!$, so this density has total 1.
        """,
    )
    d.slip(
        "Three classes have prior shapes 2, 2, 2 and counts 6, 3, 1. "
        "A student finds the MAP chance of the first class. Which line is wrong?",
        hint="The MAP chances of the three classes must add up to 1.",
        fresh=True,
        steps=r"""
        (2 + 6 - 1) / ((2 + 6 - 1) + (2 + 3 - 1) + (2 + 1 - 1))
          = (8 - 1) / ((8 - 1) + (5 - 1) + (3 - 1))  # The posterior's shapes are 8, 5 and 3.
          = (8 - 1) / (8 + 5 + 3 - 2)  # The denominator is the total of the shapes less 2, as for a coin.
          = 1/2                        # Work out the fraction.
        """,
        wrong="(8 - 1) / (8 + 5 + 3 - 2)",
        mended="(8 - 1) / (8 + 5 + 3 - 3)",
        explanation="Each class gives up 1, so subtract $K = 3$. A coin's 2 is its number of faces.",
    )
