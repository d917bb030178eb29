"""When the noise is unequal, each squared residual counts in proportion to its precision."""

from derivations.results.writing import Derivation, result


@result(
    "weighted-least-squares",
    title="Weighted least squares",
    order=60,
    aliases=("WLS", "heteroscedastic noise", "inverse-variance weighting", "unequal variances"),
)
def derive(d: Derivation) -> None:
    d.use("Normal")
    d.write(r"""
    let n: size                 # the number of observations
    let d: size                 # the number of weights
    let X: matrix(n, d)         # the features; row $i$ is written $\mathbf{x}_i^\top$
    let y: vector(n)            # the observed outputs
    let w: vector(d)            # any weights
    let r: vector(n, positive)  # the relative precisions: output $i$ has variance $\sigma^2/r_i$
    let sigma: positive         # the standard deviation of the noise at relative precision 1

    # the relative precisions, down a diagonal
    define R = diag(r)
    # each output is its prediction plus independent normal noise of its own variance
    define likelihood(w) = Product(Normal(y[i], row(X, i).T * w, sigma^2 / r[i]), (i, 1, n))
    define loss(w) = (y - X * w).T * R * (y - X * w)  # the weighted sum of squared residuals

    lemma likelihood  # The most likely weights have the least weighted loss.
    likelihood(w)
      # Write out the normal density.
      = Product(sqrt(r[i] / (2 * pi * sigma^2))
          * exp(-r[i] * (y[i] - row(X, i).T * w)^2 / (2 * sigma^2)), (i, 1, n))
      # Drop the square roots, which are free of $\mathbf{w}$, and add the exponents.
      propto(w) exp(-Sum(r[i] * (y[i] - row(X, i).T * w)^2, (i, 1, n)) / (2 * sigma^2))
      = exp(-loss(w) / (2 * sigma^2))  # The diagonal matrix $\mathbf{R}$ multiplies residual $i$ by $r_i$.

    lemma gradient  # The loss's gradient gives the weighted normal equations.
    diff(loss(w), w)
      # Multiply out. $\mathbf{R}$ is symmetric, so the two cross terms are the same number.
      = diff(y.T * R * y - 2 * w.T * X.T * R * y + w.T * X.T * R * X * w, w)
      # Differentiate term by term.
      # The first is free of $\mathbf{w}$, and the second is a number, so we may transpose it.
      = -2 * diff((X.T * R * y).T * w, w) + diff(w.T * (X.T * R * X) * w, w)
      # One is a linear form, the other a quadratic form in a symmetric matrix. Take out the 2.
      = 2 * (X.T * R * X * w - X.T * R * y)
          by gradients.linear(g = X.T * R * y); gradients.symmetric(A = X.T * R * X)

    given invertible(X.T * R * X)  # no column of $\mathbf{X}$ is a combination of the others
    """)
    d.find(
        "let w_wls: vector(d)  # the weighted least-squares estimate",
        stationary="loss(w)",
        in_terms_of="w",
    )
    d.write(r"""
    lemma stationary  # The estimate solves them.
    X.T * R * (y - X * w_wls)
      # Multiply out, and write out the estimate.
      = X.T * R * y - X.T * R * X * inv(X.T * R * X) * X.T * R * y
      = 0  # A matrix cancels its inverse, and then the two terms cancel.

    lemma excess  # Any other weights cost the same, plus a weighted sum of squares.
    loss(w)
      # Split the residual into that of the estimate and the change in the prediction, and expand.
      = loss(w_wls) - 2 * (w - w_wls).T * (X.T * R * (y - X * w_wls))
          + (w - w_wls).T * (X.T * R * X) * (w - w_wls)
      = loss(w_wls) + (w - w_wls).T * (X.T * R * X) * (w - w_wls)  by stationary  # The cross term is zero.

    lemma unique  # Then the loss is strictly larger.
    suppose w != w_wls
    loss(w)
      # Split off the excess.
      = loss(w_wls) + (w - w_wls).T * (X.T * R * X) * (w - w_wls)  by excess
      # The excess adds up the squared changes in the predictions, each times a positive $r_i$.
      # The columns are independent, so some prediction has changed.
      > loss(w_wls)

    define B = inv(X.T * R * X) * X.T * R  # the matrix that turns outputs into the estimate

    lemma covariance  # If $\mathbf{w}$ is the truth, the estimate scatters around it with this covariance.
    Expect((w_wls - w) * (w_wls - w).T, (y, X * w, sigma^2 * inv(R)))
      # $\mathbf{B}$ undoes $\mathbf{X}$, so the error is $\mathbf{B}$ times the noise;
      # fixed matrices come out on each side.
      = B * Expect((y - X * w) * (y - X * w).T, (y, X * w, sigma^2 * inv(R))) * B.T
      # What is left inside is the covariance of the noise.
      = B * (sigma^2 * inv(R)) * B.T
      # Write out $\mathbf{B}$; one $\mathbf{R}$ cancels.
      = sigma^2 * inv(X.T * R * X) * (X.T * R * X) * inv(X.T * R * X)
      = sigma^2 * inv(X.T * R * X)  # The middle factor cancels one of the inverses.

    lemma equal  # With equal precisions it is ordinary least squares.
    suppose r = ones(n)
    w_wls
      = inv(X.T * X) * X.T * y  # $\mathbf{R}$ is the identity.
    """)

    d.formula("w_wls", of="stationary")
    d.formula("covariance", of="covariance", meaning="the covariance of the estimate")

    d.exercise(
        r"Fit one constant to outputs $\mathbf{y}$ with relative precisions $\mathbf{r}$. "
        "What is the estimate?",
        hint=r"$\mathbf{X}$ is a column of ones, so both products are plain sums.",
        names="r y n",
        solution=r"""
        inv(ones(n).T * R * ones(n)) * ones(n).T * R * y
          = r.T * y / Sum(r[i], (i, 1, n))  # It is the average of the outputs, weighted by precision.
        """,
    )
    d.exercise(
        "One scale reads 10 g with standard deviation 1 g, another 15 g with standard deviation 2 g. "
        "What is the most likely mass, in grams?",
        hint="A precision is one over a *variance*.",
        fresh=True,
        solution=r"""
        (10 / 1^2 + 15 / 2^2) / (1 / 1^2 + 1 / 2^2)
          = (4 * 10 + 15) / 5  # The first reading counts four times as much as the second.
          = 11                 # [routine] Add up.
        """,
    )
