"""Under a normal prior the weights have a normal posterior, centred on the ridge weights."""

from derivations.results.writing import Derivation, result


@result(
    "regression-posterior",
    title="The posterior of the weights",
    order=10,
    aliases=("Bayesian linear regression", "posterior covariance", "Bayesian ridge", "credible ellipse"),
)
def derive(d: Derivation) -> None:
    d.use("Normal", "MvNormal")
    d.write(r"""
    let n: size          # the number of observations
    let d: size          # the number of weights
    let X: matrix(n, d)  # the features, of any shape and rank; row $i$ is written $\mathbf{x}_i^\top$
    let y: vector(n)     # the observed outputs
    let w: vector(d)     # the unknown weights
    let sigma: positive  # the standard deviation of the noise
    let tau: positive    # the prior standard deviation of each weight

    # the outputs are $\mathbf{X}\mathbf{w}$ plus independent normal noise
    define likelihood(w) = Product(Normal(y[i] - row(X, i).T * w, 0, sigma^2), (i, 1, n))
    # before the data, the weights are independent and normal around zero
    define prior(w) = Product(Normal(w[j], 0, tau^2), (j, 1, d))
    define lambda = sigma^2 / tau^2                        # the penalty that the prior amounts to
    define loss(w) = norm(y - X * w)^2 + lambda * w.T * w  # the ridge loss
    define A = X.T * X + lambda * I(d)                     # the matrix of its quadratic part
    """)
    d.find("let w_map: vector(d)  # the posterior mean", stationary="loss(w)", in_terms_of="w")
    d.find(
        "let V: posdef(d)  # the posterior covariance",
        matching=("exp(-loss(w) / (2 * sigma^2))", "MvNormal(w, w_map, V)"),
        in_terms_of="w",
        up_to="factor",
    )
    d.write(r"""
    lemma square  # The loss is a square around one point, plus a constant.
    loss(w)
      # Multiply out the squared length.
      = y.T * y - y.T * X * w - w.T * X.T * y + w.T * X.T * X * w + lambda * w.T * w
      # The two cross terms are numbers and transposes of each other, so they are equal.
      # The two quadratic terms make $\mathbf{A}$.
      = w.T * A * w - 2 * (X.T * y).T * w + y.T * y
      # $\mathbf{X}^\top \mathbf{y}$ is $\mathbf{A}$ times the centre, and $\mathbf{A}$ is symmetric.
      = w.T * A * w - 2 * w_map.T * A * w + y.T * y
      # Add and subtract the term that the square lacks.
      = (w.T * A * w - 2 * w_map.T * A * w + w_map.T * A * w_map) + y.T * y - w_map.T * A * w_map
      # The bracket is now a complete square.
      = (w - w_map).T * A * (w - w_map) + y.T * y - w_map.T * A * w_map
          by completing-the-square.matrix(A = A, g = X.T * y, c = y.T * y)
      # The square vanishes at the centre, so the constant is the loss there.
      = (w - w_map).T * A * (w - w_map) + loss(w_map)

    # likelihood times prior, at their peak
    define height = (2 * pi * sigma^2)^(-n / 2) * (2 * pi * tau^2)^(-d / 2)
        * exp(-loss(w_map) / (2 * sigma^2))

    lemma joint  # Likelihood times prior is a bell in the weights.
    likelihood(w) * prior(w)
      # The two exponents add up to the ridge loss.
      = (2 * pi * sigma^2)^(-n / 2) * (2 * pi * tau^2)^(-d / 2) * exp(-loss(w) / (2 * sigma^2))
          by ridge-is-map.joint(tau = tau)
      # Complete the square.
      = (2 * pi * sigma^2)^(-n / 2) * (2 * pi * tau^2)^(-d / 2)
          * exp(-((w - w_map).T * A * (w - w_map) + loss(w_map)) / (2 * sigma^2))  by square
      # Gather everything that is free of $\mathbf{w}$ into one factor.
      = height * exp(-(w - w_map).T * (A / sigma^2) * (w - w_map) / 2)
      # The matrix in the middle is the inverse of $\mathbf{V}$.
      = height * exp(-(w - w_map).T * inv(V) * (w - w_map) / 2)

    define evidence = Integral(likelihood(w) * prior(w), (w, vector(d)))  # the density of the outputs

    lemma evidence  # The evidence is the bell's height times its width.
    evidence
      # Put in the bell.
      = Integral(height * exp(-(w - w_map).T * inv(V) * (w - w_map) / 2), (w, vector(d)))  by joint
      # The height is a constant.
      = height * Integral(exp(-(w - w_map).T * inv(V) * (w - w_map) / 2), (w, vector(d)))
      # The Gaussian integral in $d$ dimensions.
      = height * sqrt(det(2 * pi * V))  by gaussian-integral.vector-bell(m = w_map, C = V)

    define posterior(w) = likelihood(w) * prior(w) / evidence  # the density of the weights, by Bayes' rule

    lemma posterior  # The posterior is normal.
    posterior(w)
      # The numerator is the bell.
      = height * exp(-(w - w_map).T * inv(V) * (w - w_map) / 2) / evidence  by joint
      # The denominator is its integral.
      = height * exp(-(w - w_map).T * inv(V) * (w - w_map) / 2) / (height * sqrt(det(2 * pi * V)))
          by evidence
      = MvNormal(w, w_map, V)  # The height cancels, and a normal density is left.

    lemma mean  # Its mean is the ridge weights.
    Integral(w * posterior(w), (w, vector(d)))
      = Integral(w * MvNormal(w, w_map, V), (w, vector(d)))  by posterior  # Put in the posterior.
      = w_map  by gaussian-integral.vector-mean(m = w_map, C = V)          # A normal's mean is its centre.
      = inv(X.T * X + lambda * I(d)) * X.T * y                             # [routine] Write it out.

    lemma covariance  # Its covariance does not depend on the outputs.
    Integral((w - w_map) * (w - w_map).T * posterior(w), (w, vector(d)))
      # Put in the posterior.
      = Integral((w - w_map) * (w - w_map).T * MvNormal(w, w_map, V), (w, vector(d)))  by posterior
      # A normal's covariance is the inverse of the matrix in its exponent.
      = V  by gaussian-integral.vector-covariance(m = w_map, C = V)
      = sigma^2 * inv(X.T * X + lambda * I(d))  # [routine] Write it out.

    lemma precision  # Precisions add: the data's and the prior's.
    inv(V)
      = (X.T * X + lambda * I(d)) / sigma^2  # Invert both factors.
      = X.T * X / sigma^2 + I(d) / tau^2     # Divide each term by the noise variance.
    """)

    d.formula("density", of="posterior", meaning=r"the posterior density at $\mathbf{w}$")
    d.formula("mean", of="mean", meaning="the posterior mean of the weights")
    d.formula("covariance", of="covariance", meaning="the posterior covariance of the weights")
    d.conjugate(
        data="Linear regression, noise known",
        prior="Normal",
        parameter="w",
        update=("w_map", "V"),
        scipy="stats.multivariate_normal(w_map, V)",
    )

    d.exercise(
        r"A line through the origin is fitted at the inputs 1, 2 and 2, with $\sigma = 2$ and $\tau = 1$. "
        "What is the posterior variance of its slope?",
        hint=r"With one weight, $\mathbf{X}^\top \mathbf{X}$ is the sum of the squared inputs.",
        fresh=True,
        solution=r"""
        2^2 / (1^2 + 2^2 + 2^2 + 2^2 / 1^2)
          = 4 / 13  # The penalty is 4 and the squares add up to 9. No output was needed.
        """,
    )
    d.exercise(
        r"Every feature is zero, so $\mathbf{X}^\top \mathbf{X} = 0$. What is the posterior covariance?",
        hint="Such observations say nothing about the weights.",
        names="sigma tau d",
        solution=r"""
        sigma^2 * inv(lambda * I(d))
          = sigma^2 / lambda * I(d)  # Invert a multiple of the identity.
          = tau^2 * I(d)             # It is the prior's.
        """,
    )
    d.slip(
        "A student turns the posterior's precision into its covariance. Find the wrong line.",
        hint="Is one over a sum the sum of one over each?",
        steps=r"""
        suppose invertible(X.T * X)
        inv(X.T * X / sigma^2 + I(d) / tau^2)
          = sigma^2 * inv(X.T * X + sigma^2 / tau^2 * I(d))    # Take out the noise variance.
          = sigma^2 * (inv(X.T * X) + tau^2 / sigma^2 * I(d))  # Invert each term.
          = sigma^2 * inv(X.T * X) + tau^2 * I(d)              # So the two covariances add.
        """,
        wrong="sigma^2 * (inv(X.T * X) + tau^2 / sigma^2 * I(d))",
        mended="sigma^2 * inv(X.T * X + lambda * I(d))",
        explanation="The inverse of a sum is not the sum of the inverses. "
        "Here it would make us less sure after the data than before.",
    )
