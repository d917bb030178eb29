"""The same prediction can be written with covariances between points alone, as a Gaussian process."""

from derivations.results.writing import Derivation, result


@result(
    "kernel-view",
    title="Regression as a Gaussian process",
    order=80,
    aliases=("Gaussian process", "kernel trick", "kernel ridge regression", "kriging", "function-space view"),
)
def derive(d: Derivation) -> None:
    d.use("Normal", "MvNormal")
    d.write(r"""
    let n: size           # the number of observations
    let d: size           # the number of weights
    let X: matrix(n, d)   # the features, one row for each observation
    let y: vector(n)      # the observed outputs
    let sigma: positive   # the standard deviation of the noise
    let tau: positive     # the prior standard deviation of each weight
    let x_new: vector(d)  # the features of a new point
    let y_new: real       # its output, not yet seen
    let x: vector(d)      # the features of any other point

    define lambda = sigma^2 / tau^2                    # the penalty that the prior amounts to
    define w_map = inv(X.T * X + lambda * I(d)) * X.T * y  # the posterior mean
    define V = sigma^2 * inv(X.T * X + lambda * I(d))  # the posterior covariance
    define kernel(x, z) = tau^2 * x.T * z              # the kernel of two points
    define K = tau^2 * X * X.T                         # the kernel of each pair of observed points
    define g = tau^2 * X * x_new                       # the kernel of each observed point with the new one
    define kappa = tau^2 * x_new.T * x_new             # the kernel of the new point with itself
    define C = K + sigma^2 * I(n)                      # the covariance of the outputs

    lemma covariance  # The kernel is the prior covariance of the curve's heights at two points.
    Expect((x.T * w) * (x_new.T * w), (w, 0 * ones(d), tau^2 * I(d)))
      # The second height is a number, so it equals its transpose. Take the features outside.
      = x.T * Expect(w * w.T, (w, 0 * ones(d), tau^2 * I(d))) * x_new
      = x.T * (tau^2 * I(d)) * x_new  # The weights have mean zero, so this is their covariance.
      = kernel(x, x_new)              # The identity drops out.

    lemma predictive  # This is the prediction to be rewritten.
    Integral(Normal(y_new, x_new.T * w, sigma^2) * MvNormal(w, w_map, V), (w, vector(d)))
      # Average over the posterior of the weights.
      = Normal(y_new, w_map.T * x_new, sigma^2 + x_new.T * V * x_new)
          by regression-predictive.integral(m = w_map, B = V)

    lemma mean  # The predictive mean needs only the kernel.
    w_map.T * x_new
      # Transpose this number, and use the dual form of the ridge weights.
      = x_new.T * (X.T * inv(X * X.T + lambda * I(n)) * y)  by ridge-closed-form.dual(lambda = lambda)
      # Multiply by the prior variance, both outside the inverse and inside it.
      = tau^2 * x_new.T * X.T * inv(tau^2 * X * X.T + sigma^2 * I(n)) * y
      = g.T * inv(C) * y  # The features now appear only in products with each other.

    lemma variance  # So does the predictive variance.
    sigma^2 + x_new.T * V * x_new
      # Woodbury's identity trades the inverse among weights for one among outputs.
      = sigma^2 + sigma^2 * x_new.T * ((I(d) - X.T * inv(X * X.T + lambda * I(n)) * X) / lambda) * x_new
          by woodbury.ridge-woodbury(lambda = lambda)
      # Multiply out. The noise variance over the penalty is the prior variance.
      = sigma^2 + tau^2 * x_new.T * x_new - tau^2 * x_new.T * X.T * inv(X * X.T + lambda * I(n)) * X * x_new
      = sigma^2 + kappa - g.T * inv(C) * g  # Multiply by the prior variance inside and out, as before.

    define c = inv(C) * y  # one coefficient for each observation

    lemma bumps  # The fitted curve is a sum of kernels, one at each observation.
    g.T * inv(C) * y
      # Write the product of two vectors as a sum.
      = Sum(c[i] * g[i], (i, 1, n))
      # Entry $i$ of $\mathbf{g}$ pairs row $i$ with the new point.
      = Sum(c[i] * kernel(row(X, i), x_new), (i, 1, n))
    """)

    d.summary("K", kind="symmetric(n)")
    d.summary("g", kind="vector(n)")
    d.summary("kappa", kind="nonnegative")
    d.formula("predictive_mean", of="mean", meaning="the mean of the new output")
    d.formula("predictive_variance", of="variance", meaning="the variance of the new output, noise included")

    d.exercise(
        "One output, 3, has been observed with noise variance 1. Each point has kernel 2 with itself, and "
        "the two points have kernel 1 with each other. What is the predictive variance at the new point?",
        hint=r"With one observation, $\mathbf{C}$ and $\mathbf{g}$ are numbers. "
        "Remember the new output's noise.",
        fresh=True,
        solution=r"""
        1 + 2 - 1^2 / (2 + 1)
          = 8 / 3  # The observation takes $1/3$ off the prior's 3. Its value played no part.
        """,
    )
    d.exercise(
        r"An input $t$ has the three features $1$, $\sqrt2\,t$ and $t^2$. "
        "What is the kernel of the inputs $t$ and $u$?",
        hint="Multiply matching features and add. The sum is a perfect square.",
        names="tau t u",
        solution=r"""
        let t: real  # one input
        let u: real  # another

        tau^2 * (1 * 1 + (sqrt(2) * t) * (sqrt(2) * u) + t^2 * u^2)
          = tau^2 * (1 + t * u)^2  # This is the polynomial kernel of degree 2.
        """,
    )
