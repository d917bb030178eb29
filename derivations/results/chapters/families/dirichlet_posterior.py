"""A Dirichlet prior and counts of classes give a Dirichlet posterior: add each count to its own shape."""

from derivations.results.writing import Derivation, result


@result(
    "dirichlet-posterior",
    title="The posterior of a die",
    order=30,
    name="Dirichlet-multinomial posterior",
    headline="update",
    after=("beta-posterior", "multinomial-mle"),
    aliases=("Dirichlet distribution", "Dirichlet-categorical model", "Dirichlet-multinomial", "simplex"),
)
def derive(d: Derivation) -> None:
    d.write(r"""
    let K: size                     # the number of classes
    let n: count                    # the number of observations
    let alpha: vector(K, positive)  # the prior's shapes, which act like counts

    theta ~ Dirichlet(alpha)   # the chances of the classes
    c ~ Multinomial(n, theta)  # how often each class was seen

    # the Beta function of $K$ arguments
    define B(a) = Product(Gamma(a[k]), (k, 1, K)) / Gamma(Sum(a[k], (k, 1, K)))
    # the multinomial coefficient: how many sequences have these counts
    define M = factorial(n) / Product(factorial(c[k]), (k, 1, K))
    """)
    d.find(
        "let alpha_n: vector(K, positive)  # the posterior's shapes",
        matching=("p(c | theta) * p(theta)", "Dirichlet(theta | alpha_n)"),
        in_terms_of="theta",
        up_to="factor",
    )
    d.write(r"""
    lemma product  # The likelihood only raises the prior's powers.
    p(c | theta) * p(theta)
      # Each of the $M$ sequences with these counts has the same probability.
      = M * Product(theta[k]^c[k], (k, 1, K)) * p(theta)
      # Write out the prior.
      = M * Product(theta[k]^c[k], (k, 1, K)) * (Product(theta[k]^(alpha[k] - 1), (k, 1, K)) / B(alpha))
      # Add the exponents, class by class.
      = M / B(alpha) * Product(theta[k]^(alpha[k] + c[k] - 1), (k, 1, K))
      # Name the new shapes: each is one more than its power.
      = M / B(alpha) * Product(theta[k]^(alpha_n[k] - 1), (k, 1, K))

    lemma marginal  # The evidence is $M$ times a ratio of two Beta functions.
    p(c)
      # Average the likelihood over every possible die.
      = Integral(p(c | theta) * p(theta), (theta, simplex(K)))
      # Put in the product above, and take what is free of $\boldsymbol{\theta}$ outside.
      = M / B(alpha) * Integral(Product(theta[k]^(alpha_n[k] - 1), (k, 1, K)), (theta, simplex(K)))
      # This is Dirichlet's integral. Every new shape is positive, because no count is negative.
      = M / B(alpha) * B(alpha_n)

    lemma update  # The posterior is a Dirichlet density again.
    p(theta | c)
      # This is Bayes' rule.
      = p(c | theta) * p(theta) / p(c)
      # Put in the product and the evidence. $M$ cancels, and so does the prior's constant.
      = Product(theta[k]^(alpha_n[k] - 1), (k, 1, K)) / B(alpha_n)  by product; marginal
      = Dirichlet(theta | alpha_n)    # This is the Dirichlet density with the new shapes.
      = Dirichlet(theta | alpha + c)  # Each count joins its own shape.

    define S = Sum(alpha_n[k], (k, 1, K))  # the total of the posterior's shapes
    let j: size                            # any one class

    lemma class-mean  # The mean of a chance is its shape's share of the total.
    suppose j <= K
    E[theta[j] | c]
      # Average over the posterior, and take its constant outside.
      = 1 / B(alpha_n)
          * Integral(theta[j] * Product(theta[k]^(alpha_n[k] - 1), (k, 1, K)), (theta, simplex(K)))
      # The factor $\theta_j$ raises one power by 1.
      # The vector $\mathbf{e}_j$ is 1 in place $j$ and 0 elsewhere.
      = 1 / B(alpha_n)
          * Integral(Product(theta[k]^(alpha_n[k] + unit(j, K)[k] - 1), (k, 1, K)), (theta, simplex(K)))
      # This is Dirichlet's integral again.
      = B(alpha_n + unit(j, K)) / B(alpha_n)
      # The other classes' Gamma functions cancel. The total has grown by 1.
      = Gamma(alpha_n[j] + 1) / Gamma(alpha_n[j]) * (Gamma(S) / Gamma(S + 1))
      = alpha_n[j] / S  # Use !`let z: positive; Gamma(z + 1) = z * Gamma(z)` twice.

    lemma posterior-mean  # The posterior mean is the shapes divided by their total.
    E[theta | c]
      = Vector(alpha_n[l] / S, (l, 1, K))  # Stack the means of all the classes in a vector.
      = alpha_n / S                        # Every entry has the same denominator.
    """)
    d.find(
        "let theta_map: vector(K)  # the MAP estimate",
        stationary="log(p(c | theta) * p(theta))",
        in_terms_of="theta",
    )
    d.write(r"""
    lemma map  # With every shape above 1, the MAP takes 1 from each before it takes shares.
    suppose alpha_n > 1
    argmax(p(theta | c), theta)
      # The density's constant is positive, and does not move the peak.
      = argmax(Product(theta[k]^(alpha_n[k] - 1), (k, 1, K)), theta)
      # A product of positive powers peaks where each chance is its power's share of their total.
      = theta_map
      = (alpha_n - ones(K)) / (S - K)  # Each power is a shape less 1, so their total is $S - K$.
    """)

    d.formula("alpha_n", of="update")
    d.formula(
        "density",
        "Dirichlet(theta | alpha_n)",
        of="update",
        meaning=r"the posterior density at $\boldsymbol{\theta}$",
    )
    d.formula("mean", of="posterior-mean", meaning="the posterior mean")
    d.formula("mode", "theta_map", of="map")
    d.conjugate(
        data="Multinomial",
        prior="Dirichlet",
        parameter="theta",
        update=("update",),
        scipy="stats.dirichlet(alpha + c)",
    )

    d.exercise(
        "The uniform prior has every shape equal to 1. How high is its density, for $K$ classes?",
        hint="Every power is 0, so only the constant is left. Use !`Gamma(K) = factorial(K - 1)`.",
        names="K",
        solution=r"""
        Dirichlet(theta | ones(K))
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
          = (8 - 1) / (8 + 5 + 3 - 2)                # Gather the shapes below.
          = 1 / 2                                    # Work out the fraction.
        """,
        wrong="(8 - 1) / (8 + 5 + 3 - 2)",
        mended="(8 - 1) / (8 + 5 + 3 - 3)",
        explanation="Each class gives up 1, so subtract $K = 3$. "
        "The 2 in a coin's formula is its number of faces.",
    )

    d.afresh()
    d.write(r"""
    let K: size                     # the number of classes
    let n: size                     # the number of observations
    let alpha: vector(K, positive)  # the prior's shapes, which act like counts

    theta ~ Dirichlet(alpha)                 # the chances of the classes
    x[i] ~ Categorical(theta) for i in 1..n  # the class of each observation

    # how often each class was seen
    define c = Vector(Sum(indicator(x[i] = k), (i, 1, n)), (k, 1, K))

    lemma sequence  # The sequence gives the same posterior as its counts.
    p(theta | x)
      # This is Bayes' rule, without the evidence $p(\mathbf{x})$, which is free of $\boldsymbol{\theta}$.
      propto(theta) p(x | theta) * p(theta)
      # The likelihood has a factor $\theta_k$ for each observation of class $k$.
      = Product(theta[k]^c[k], (k, 1, K)) * p(theta)  by multinomial-mle.likelihood
      # Add the exponents, and drop the prior's constant.
      propto(theta) Product(theta[k]^(alpha[k] + c[k] - 1), (k, 1, K))
      # Divide by the integral over the simplex, another constant.
      propto(theta) Dirichlet(theta | alpha + c)
    """)
    d.conjugate(
        data="Categorical",
        prior="Dirichlet",
        parameter="theta",
        update=("sequence",),
        scipy="stats.dirichlet(alpha + c)",
    )

    d.afresh()
    d.keep(r"""
    let K, j: size
    let theta: simplex(K)
    let c: vector(K, count)
    let alpha: vector(K, positive)
    define B(a) = Product(Gamma(a[k]), (k, 1, K)) / Gamma(Sum(a[k], (k, 1, K)))
    define M = factorial(Sum(c[k], (k, 1, K))) / Product(factorial(c[k]), (k, 1, K))
    define J = Product(theta[k]^c[k], (k, 1, K)) * Dirichlet(theta | alpha)
    define alpha_n = alpha + c
    define S = Sum(alpha_n[k], (k, 1, K))
    define u = alpha_n - ones(K)
    define f(t) = Product(t[k]^u[k], (k, 1, K))

    lemma joint
    J = f(theta) / B(alpha)

    lemma evidence
    Integral(J, (theta, simplex(K))) = B(alpha_n) / B(alpha)

    lemma posterior
    J / Integral(J, (theta, simplex(K))) = Dirichlet(theta | alpha_n)

    lemma multinomial
    M * J / Integral(M * J, (theta, simplex(K))) = Dirichlet(theta | alpha_n)

    lemma mean
    suppose j <= K
    Integral(theta[j] * Dirichlet(theta | alpha_n), (theta, simplex(K))) = alpha_n[j] / S

    lemma means
    Vector(Integral(theta[l] * Dirichlet(theta | alpha_n), (theta, simplex(K))), (l, 1, K)) = alpha_n / S

    lemma mode
    suppose alpha_n > 1
    f(theta) <= f(u / (S - K))  by multinomial-mle.peak(u = u)

    lemma unique
    suppose alpha_n > 1, j <= K, theta[j] != u[j] / (S - K)
    f(theta) < f(u / (S - K))  by multinomial-mle.peak-unique(u = u)
    """)
