"""Under a Laplace prior on the weights, the most probable weights minimise the Lasso loss."""

from derivations.results.writing import Derivation, result


@result(
    "lasso-is-map",
    title="The Lasso is the most probable fit",
    order=50,
    aliases=("L1 regularization", "Laplace prior", "double exponential prior", "sparsity", "basis pursuit"),
)
def derive(d: Derivation) -> None:
    d.use("Normal", "Laplace")
    d.write(r"""
    let n: size          # the number of observations
    let d: size          # the number of weights
    let X: matrix(n, d)  # the features, of any shape and rank; row $i$ is written $\mathbf{x}_i^\top$
    let y: vector(n)     # the observed outputs
    let w: vector(d)     # the unknown weights
    let sigma: positive  # the standard deviation of the noise
    let b: positive      # the scale of the Laplace prior (not a rate)

    # the outputs are $\mathbf{X}\mathbf{w}$ plus independent normal noise
    define likelihood(w) = Product(Normal(y[i], row(X, i).T * w, sigma^2), (i, 1, n))
    # before the data, the weights are independent and Laplace around zero
    define prior(w) = Product(Laplace(w[j], 0, b), (j, 1, d))
    define RSS(w) = norm(y - X * w)^2         # the residual sum of squares
    define L1(w) = Sum(abs(w[j]), (j, 1, d))  # the sum of the weights' sizes, also written $\|\mathbf{w}\|_1$

    lemma prior  # The prior rewards a small sum of sizes.
    prior(w)
      # Write out the Laplace density.
      = Product(exp(-abs(w[j]) / b) / (2 * b), (j, 1, d))
      # The denominator appears $d$ times, and multiplying exponentials adds their exponents.
      = (2 * b)^(-d) * exp(-L1(w) / b)
    """)
    d.find(
        "let lambda: positive  # the penalty that the prior amounts to",
        matching=("likelihood(w) * prior(w)", "exp(-(RSS(w) + lambda * L1(w)) / (2 * sigma^2))"),
        in_terms_of="w",
        up_to="factor",
    )
    d.write(r"""
    define loss(w) = RSS(w) + lambda * L1(w)               # the Lasso loss
    define C = (2 * pi * sigma^2)^(-n / 2) * (2 * b)^(-d)  # a positive factor free of $\mathbf{w}$
    define joint(w) = likelihood(w) * prior(w)             # the posterior density, times the evidence

    lemma joint  # Likelihood times prior depends on the weights only through the Lasso loss.
    joint(w)
      # The likelihood is that of least squares.
      = (2 * pi * sigma^2)^(-n / 2) * exp(-RSS(w) / (2 * sigma^2)) * prior(w)
          by mle-is-least-squares.likelihood
      # Put in the prior, call the two factors in front $C$, and add the exponents.
      = C * exp(-RSS(w) / (2 * sigma^2) - L1(w) / b)  by prior
      # Put both terms over the first one's denominator. The prior has no 2 of its own to cancel.
      = C * exp(-(RSS(w) + 2 * sigma^2 / b * L1(w)) / (2 * sigma^2))
      = C * exp(-loss(w) / (2 * sigma^2))  # What multiplies the sum of sizes is the penalty $\lambda$.

    let v: vector(d)  # rival weights

    lemma odds  # The posterior odds of two sets of weights come from their losses.
    joint(w) / joint(v)
      # Use that form twice. The evidence would cancel in this ratio.
      = C * exp(-loss(w) / (2 * sigma^2)) / (C * exp(-loss(v) / (2 * sigma^2)))
      = exp((loss(v) - loss(w)) / (2 * sigma^2))  # Cancel $C$, and subtract the exponents.

    lemma lower  # Then the posterior is higher.
    suppose loss(w) < loss(v)
    joint(w) / joint(v)
      = exp((loss(v) - loss(w)) / (2 * sigma^2))  by odds  # These are the odds.
      > 1                                                  # The exponent is positive.

    lemma higher  # Then the posterior is no higher.
    suppose loss(w) >= loss(v)
    joint(w) / joint(v)
      = exp((loss(v) - loss(w)) / (2 * sigma^2))  by odds  # These are the odds.
      <= 1                                                 # The exponent is not positive.
    """)
    d.find(
        "let alpha_sklearn: positive  # the `alpha` of scikit-learn's `Lasso`",
        matching=("loss(w) / (2 * n)", "RSS(w) / (2 * n) + alpha_sklearn * L1(w)"),
        in_terms_of="w",
    )
    d.write(r"""
    lemma scikit-learn  # scikit-learn minimises the same loss divided by $2n$.
    loss(w) / (2 * n)
      = RSS(w) / (2 * n) + lambda / (2 * n) * L1(w)  # Divide both terms.
      = RSS(w) / (2 * n) + alpha_sklearn * L1(w)     # What multiplies the sum of sizes is its `alpha`.
    """)

    d.formula("lambda", of="joint")
    d.formula("loss", "loss(w)", of="joint", meaning=r"the Lasso loss at $\mathbf{w}$")
    d.formula("alpha_sklearn", of="scikit-learn")

    d.exercise(
        "What is the variance of one weight under a Laplace prior of scale $b$?",
        hint="The mean is zero and the density is symmetric: double the integral over the positive half.",
        fresh=True,
        solution=r"""
        # the Laplace density with centre $m$ and scale $b$
        define Laplace(x, m, b) = exp(-abs(x - m) / b) / (2 * b)
        let b: positive  # the scale of the Laplace prior

        Integral(t^2 * Laplace(t, 0, b), (t, -oo, oo))
          = Integral(t^2 * exp(-t / b), (t, 0, oo)) / b  # The two halves are equal.
          = Gamma(3) * b^3 / b  # This is a Gamma integral with shape 3 and rate $1/b$.
          = 2 * b^2             # $\Gamma(3) = 2$. So the scale is not the standard deviation.
        """,
    )
    d.slip(
        "A student copies the ridge argument for the Lasso. Find the wrong line.",
        hint="Multiply each line out again.",
        steps=r"""
        -log(exp(-RSS(w) / (2 * sigma^2)) * exp(-L1(w) / b))
          = RSS(w) / (2 * sigma^2) + L1(w) / b              # The logarithm undoes both exponentials.
          = (RSS(w) + sigma^2 / b * L1(w)) / (2 * sigma^2)  # Take out the first denominator, as for ridge.
          = (RSS(w) + sigma^2 * L1(w) / b) / (2 * sigma^2)  # Tidy up.
        """,
        wrong="(RSS(w) + sigma^2 / b * L1(w)) / (2 * sigma^2)",
        mended="(RSS(w) + 2 * sigma^2 / b * L1(w)) / (2 * sigma^2)",
        explanation="A normal prior has a 2 in its exponent that cancels this one. A Laplace prior has none.",
    )
