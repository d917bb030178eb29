"""Under a Laplace prior on the weights, the most probable weights minimise the Lasso loss."""

from derivations.results.writing import Derivation, result


@result(
    "lasso-is-map",
    title="The Lasso is the most probable fit",
    order=50,
    name="The Lasso as MAP estimation",
    headline="map",
    after=("ridge-is-map",),
    aliases=("L1 regularization", "Laplace prior", "double exponential prior", "sparsity"),
)
def derive(d: Derivation) -> None:
    d.write(r"""
    let n: size          # the number of observations
    let d: size          # the number of weights
    let X: matrix(n, d)  # the features, of any shape and rank; row $i$ is written $\mathbf{x}_i^\top$
    let sigma: positive  # the standard deviation of the noise
    let b: positive      # the scale of the Laplace prior (not a rate)

    w[j] ~ Laplace(0, b) for j in 1..d                      # the unknown weights
    y[i] ~ Normal(row(X, i).T * w, sigma^2) for i in 1..n  # the outputs: each is its prediction plus noise

    define L1(w) = Sum(abs(w[j]), (j, 1, d))  # the sum of the weights' sizes, also written $\|\mathbf{w}\|_1$

    lemma prior  # The prior rewards a small sum of sizes.
    p(w)
      # Before the data, the weights are independent.
      = Product(Laplace(w[j] | 0, b), (j, 1, d))
      # Write out the Laplace density.
      = Product(1 / (2 * b) * exp(-abs(w[j]) / b), (j, 1, d))
      # The denominator appears $d$ times, and multiplying exponentials adds their exponents.
      = (2 * b)^(-d) * exp(-L1(w) / b)
    """)
    d.find(
        "let lambda: positive  # the Lasso penalty that the prior amounts to",
        matching=("p(y | w) * p(w)", "exp(-(norm(y - X * w)^2 + lambda * L1(w)) / (2 * sigma^2))"),
        in_terms_of="w",
        up_to="factor",
    )
    d.write(r"""
    # the positive factors in front of the likelihood and the prior
    define C = (2 * pi * sigma^2)^(-n / 2) * (2 * b)^(-d)
    define J(w) = norm(y - X * w)^2 + lambda * L1(w)  # the Lasso loss

    lemma joint  # Likelihood times prior depends on the weights only through the Lasso loss.
    p(y | w) * p(w)
      # The likelihood is that of least squares.
      = (2 * pi * sigma^2)^(-n / 2) * exp(-norm(y - X * w)^2 / (2 * sigma^2)) * p(w)
          by mle-is-least-squares.likelihood
      # Put in the prior, call the two factors in front $C$, and add the exponents.
      = C * exp(-norm(y - X * w)^2 / (2 * sigma^2) - L1(w) / b)  by prior
      # Take the first denominator out of both terms. The prior has no 2 of its own to cancel.
      = C * exp(-1 / (2 * sigma^2) * (norm(y - X * w)^2 + 2 * sigma^2 / b * L1(w)))
      # Name what multiplies the sum of sizes $\lambda$, and the whole bracket $J$.
      = C * exp(-J(w) / (2 * sigma^2))

    lemma map  # The most probable weights are those with the least Lasso loss.
    argmax(p(w | y), w)
      # Use Bayes' rule, and drop the evidence, which is positive and free of $\mathbf{w}$.
      = argmax(p(y | w) * p(w), w)
      # Put in the product, and drop $C$ for the same reason.
      = argmax(exp(-J(w) / (2 * sigma^2)), w)  by joint
      # The logarithm is strictly increasing, so it keeps the peak.
      = argmax(-J(w) / (2 * sigma^2), w)
      # Multiply by $-2\sigma^2$. A negative factor turns the highest point into the lowest.
      = argmin(J(w), w)
      # Write out the loss.
      = argmin(norm(y - X * w)^2 + lambda * Sum(abs(w[j]), (j, 1, d)), w)
    """)
    d.find(
        "let alpha_sklearn: positive  # the `alpha` of scikit-learn's `Lasso`",
        matching=("J(w) / (2 * n)", "norm(y - X * w)^2 / (2 * n) + alpha_sklearn * L1(w)"),
        in_terms_of="w",
    )
    d.write(r"""
    lemma scikit-learn  # scikit-learn minimises the same loss divided by $2n$.
    J(w) / (2 * n)
      # Divide both terms.
      = norm(y - X * w)^2 / (2 * n) + lambda / (2 * n) * L1(w)
      # What multiplies the sum of sizes is its `alpha`.
      = norm(y - X * w)^2 / (2 * n) + alpha_sklearn * L1(w)
    """)

    d.formula("lambda", of="joint")
    d.formula("loss", "J(w)", of="joint", meaning=r"the Lasso loss at $\mathbf{w}$")
    d.formula("alpha_sklearn", of="scikit-learn")

    d.exercise(
        "What is the variance of one weight under a Laplace prior of scale $b$?",
        hint="The mean is zero and the density is symmetric: double the integral over the positive half.",
        fresh=True,
        solution=r"""
        let b: positive    # the scale of the Laplace prior
        w ~ Laplace(0, b)  # one weight

        Var[w]
          = Integral(t^2 * Laplace(t | 0, b), (t, -oo, oo))  # The mean is zero, so average the square.
          = Integral(t^2 * exp(-t / b), (t, 0, oo)) / b  # The two halves are equal.
          = Gamma(3) * b^3 / b  # This is a Gamma integral with shape 3 and rate $1/b$.
          = 2 * b^2             # !`Gamma(3) = 2`. So the scale is not the standard deviation.
        """,
    )
    d.slip(
        "A student copies the ridge argument for the Lasso. Find the wrong line.",
        hint="Multiply each line out again.",
        steps=r"""
        -log(exp(-norm(y - X * w)^2 / (2 * sigma^2)) * exp(-L1(w) / b))
          # The logarithm undoes both exponentials.
          = norm(y - X * w)^2 / (2 * sigma^2) + L1(w) / b
          # Take out the first denominator.
          = 1 / (2 * sigma^2) * (norm(y - X * w)^2 + sigma^2 / b * L1(w))
          # Write the penalty as a sum over the weights.
          = 1 / (2 * sigma^2) * (norm(y - X * w)^2 + sigma^2 / b * Sum(abs(w[j]), (j, 1, d)))
        """,
        wrong="1 / (2 * sigma^2) * (norm(y - X * w)^2 + sigma^2 / b * L1(w))",
        mended="1 / (2 * sigma^2) * (norm(y - X * w)^2 + 2 * sigma^2 / b * L1(w))",
        explanation="A normal prior has a 2 in its exponent that cancels this one. A Laplace prior has none.",
    )

    d.keep(r"""
    let v: vector(d)

    lemma odds
    p(y | w) * p(w) / at(p(y | w) * p(w), w, v)
      = C * exp(-J(w) / (2 * sigma^2)) / (C * exp(-J(v) / (2 * sigma^2)))
      = exp((J(v) - J(w)) / (2 * sigma^2))

    lemma lower
    suppose J(w) < J(v)
    p(y | w) * p(w) / at(p(y | w) * p(w), w, v)
      = exp((J(v) - J(w)) / (2 * sigma^2))  by odds
      > 1

    lemma higher
    suppose J(w) >= J(v)
    p(y | w) * p(w) / at(p(y | w) * p(w), w, v)
      = exp((J(v) - J(w)) / (2 * sigma^2))  by odds
      <= 1
    """)
