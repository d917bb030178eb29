"""The ridge penalty buys a smaller variance at the price of a bias."""

from derivations.results.writing import Derivation, result


@result(
    "ridge-bias-variance",
    title="Bias against variance",
    order=40,
    aliases=("bias-variance trade-off", "bias-variance decomposition", "mean squared error", "overfitting"),
)
def derive(d: Derivation) -> None:
    d.write(r"""
    let n: size           # the number of observations
    let d: size           # the number of weights
    let X: matrix(n, d)   # the features, the same in every repetition
    let w: vector(d)      # the true weights
    let sigma: positive   # the standard deviation of the noise
    let lambda: positive  # the penalty
    let y: vector(n)      # the outputs, with mean $\mathbf{X}\mathbf{w}$ and covariance $\sigma^2 \mathbf{I}$

    define A = X.T * X + lambda * I(d)  # the matrix of the ridge loss
    define w_ridge = inv(A) * X.T * y   # the ridge weights
    define epsilon = y - X * w          # the noise

    lemma error  # The error has a fixed part and a noisy part.
    w_ridge - w
      # The outputs are the true prediction plus the noise.
      = inv(A) * X.T * (X * w + epsilon) - w
      # Multiply out; $\mathbf{X}^\top \mathbf{X}$ is $\mathbf{A}$ without the penalty.
      = inv(A) * (A - lambda * I(d)) * w + inv(A) * X.T * epsilon - w
      # $\mathbf{A}$ cancels its inverse, and $\mathbf{w}$ cancels.
      = -lambda * inv(A) * w + inv(A) * X.T * epsilon

    define bias = -lambda * inv(A) * w  # the average error

    lemma bias  # On average, ridge misses the truth by its bias.
    Expect(w_ridge - w, (y, X * w, sigma^2 * I(n)))
      # Fixed terms and factors come out of an expectation.
      = bias + inv(A) * X.T * Expect(epsilon, (y, X * w, sigma^2 * I(n)))
      = bias  # The noise averages to zero.

    define covariance = sigma^2 * inv(A) * X.T * X * inv(A)  # the covariance of the ridge weights

    lemma covariance  # The noise scatters the estimate around its average.
    Expect((w_ridge - w - bias) * (w_ridge - w - bias).T, (y, X * w, sigma^2 * I(n)))
      # Put in the noisy part and its transpose; the inverse of $\mathbf{A}$ is symmetric.
      = inv(A) * X.T * Expect(epsilon * epsilon.T, (y, X * w, sigma^2 * I(n))) * X * inv(A)
      = covariance  # The noise has covariance $\sigma^2 \mathbf{I}$.

    lemma decomposition  # The mean squared error is squared bias plus variance.
    Expect(norm(w_ridge - w)^2, (y, X * w, sigma^2 * I(n)))
      # Expand the square of the two parts, and average term by term.
      = bias.T * bias + 2 * bias.T * inv(A) * X.T * Expect(epsilon, (y, X * w, sigma^2 * I(n)))
          + Expect(norm(inv(A) * X.T * epsilon)^2, (y, X * w, sigma^2 * I(n)))
      # The cross term averages to zero. The last adds up the variances, the covariance's diagonal.
      = bias.T * bias + trace(covariance)

    let q: vector(d)  # a singular direction of $\mathbf{X}$, of length 1
    let s: positive   # its singular value

    lemma direction  # Along a singular direction the inverse is a division.
    suppose X.T * X * q = s^2 * q, q.T * q = 1
    inv(A) * q
      = inv(A) * (s^2 * q + lambda * q) / (s^2 + lambda)  # Multiply and divide by $s^2 + \lambda$.
      = inv(A) * (A * q) / (s^2 + lambda)  # $\mathbf{X}^\top \mathbf{X}$ stretches $\mathbf{q}$ by $s^2$.
      = q / (s^2 + lambda)                 # $\mathbf{A}$ cancels its inverse.

    lemma bias-along  # There the bias grows in size with the penalty.
    suppose X.T * X * q = s^2 * q, q.T * q = 1
    q.T * bias
      # The inverse of $\mathbf{A}$ is symmetric, so it may act on $\mathbf{q}$.
      = -lambda * (inv(A) * q).T * w
      = -lambda / (s^2 + lambda) * q.T * w  by direction  # It divides $\mathbf{q}$.

    lemma variance-along  # And the variance falls.
    suppose X.T * X * q = s^2 * q, q.T * q = 1
    q.T * covariance * q
      = sigma^2 * (inv(A) * q).T * X.T * X * (inv(A) * q)  # Let each inverse act on its $\mathbf{q}$.
      = sigma^2 * q.T * (X.T * X * q) / (s^2 + lambda)^2  by direction  # Each divides it.
      # $\mathbf{X}^\top \mathbf{X}$ stretches $\mathbf{q}$ by $s^2$, and $\mathbf{q}$ has length 1.
      = sigma^2 * s^2 / (s^2 + lambda)^2

    # the true weight along the direction
    define c = q.T * w
    # squared bias plus variance along the direction
    define risk(lambda) = (lambda^2 * c^2 + sigma^2 * s^2) / (s^2 + lambda)^2

    lemma risk  # Together they make the error along that direction.
    suppose X.T * X * q = s^2 * q, q.T * q = 1
    (q.T * bias)^2 + q.T * covariance * q
      # Put in both.
      = (lambda * c / (s^2 + lambda))^2 + sigma^2 * s^2 / (s^2 + lambda)^2  by bias-along; variance-along
      = risk(lambda)  # They have the same denominator.

    lemma slope  # The risk starts by falling, and turns at most once.
    diff(risk(lambda), lambda)
      # Differentiate the numerator, then the denominator.
      = 2 * lambda * c^2 / (s^2 + lambda)^2 - 2 * (lambda^2 * c^2 + sigma^2 * s^2) / (s^2 + lambda)^3
      = 2 * s^2 * (lambda * c^2 - sigma^2) / (s^2 + lambda)^3  # Put both over one denominator.
    """)
    d.find(
        "let lambda_best: positive  # the best penalty for this direction",
        stationary="risk(lambda)",
        in_terms_of="lambda",
    )
    d.write(r"""
    lemma best  # Then the risk is strictly larger.
    suppose c != 0, lambda != lambda_best
    risk(lambda) - risk(lambda_best)
      # Put in the best penalty, and cancel a common factor.
      = risk(lambda) - sigma^2 * c^2 / (s^2 * c^2 + sigma^2)
      # Over a common denominator, the numerator is a perfect square.
      = s^2 * c^4 * (lambda - lambda_best)^2 / ((s^2 + lambda)^2 * (s^2 * c^2 + sigma^2))
      > 0  # Every factor is positive.

    lemma gain  # The best penalty beats least squares.
    suppose c != 0
    risk(lambda_best)
      = sigma^2 / (s^2 + lambda_best)  # Put in the best penalty, and cancel a common factor.
      < sigma^2 / s^2                  # A smaller denominator makes a larger fraction.
      = risk(0)                        # This is the error with no penalty.
    """)

    d.summary("c", kind="real")
    d.formula("bias", of="bias")
    d.formula("covariance", of="covariance")
    d.formula(
        "mean_squared_error",
        of="decomposition",
        meaning="the mean squared distance from the true weights",
    )
    d.formula("squared_bias", "bias.T * bias", of="decomposition", meaning="the squared length of the bias")
    d.formula(
        "variance",
        "trace(covariance)",
        of="decomposition",
        meaning="the sum of the weights' variances",
    )
    d.formula("lambda_best", of="gain")
    d.formula("least_risk", "risk(lambda_best)", of="gain", meaning="the least error along the direction")

    d.exercise(
        "What does the error along a direction tend to as the penalty grows without bound?",
        hint="Where do the ridge weights go?",
        names="c s sigma",
        solution=r"""
        Limit(risk(lambda), lambda, oo)
          = c^2  # The estimate goes to zero: no variance is left, and the whole true weight is missed.
        """,
    )
    d.exercise(
        r"What is the slope of the error along a direction, as a function of $\lambda$, at $\lambda = 0$?",
        hint=r"The squared bias starts as $\lambda^2$, so it has no slope there.",
        names="c s sigma",
        solution=r"""
        Limit(diff(risk(lambda), lambda), lambda, 0)
          # This is the slope found above.
          = Limit(2 * s^2 * (lambda * c^2 - sigma^2) / (s^2 + lambda)^3, lambda, 0)
          = -2 * sigma^2 / s^4  # It is negative whatever the truth is: a little penalty always helps.
        """,
    )
