"""As the data grow, the posterior of the weights closes in on least squares."""

from derivations.results.writing import Derivation, result


@result(
    "posterior-concentration",
    title="As the data grow",
    order=45,
    name="Posterior concentration in regression",
    headline="near",
    after=("regression-posterior", "normal-equations"),
    aliases=("large-sample limit", "asymptotics", "washing out the prior"),
)
def derive(d: Derivation) -> None:
    d.write(r"""
    let n: size          # the number of observations
    let d: size          # the number of weights
    let X: matrix(n, d)  # the features; row $i$ is written $\mathbf{x}_i^\top$
    let sigma: positive  # the standard deviation of the noise
    let tau: positive    # the prior standard deviation of each weight
    let c: positive      # a floor under the features' mean square, in every direction
    let M: matrix(d, d)  # any matrix; $\mathbf{M}^\top \mathbf{M}$ is what the features hold above the floor
    let u: vector(d)     # any direction among the weights
    # every eigenvalue of $\mathbf{X}^\top \mathbf{X}$ is at least $cn$
    given X.T * X = c * n * I(d) + M.T * M

    w[j] ~ Normal(0, tau^2) for j in 1..d                  # the unknown weights
    y[i] ~ Normal(row(X, i).T * w, sigma^2) for i in 1..n  # the observed outputs

    define lambda = sigma^2 / tau^2        # the penalty that the prior amounts to
    define A = X.T * X + lambda * I(d)     # the matrix of the ridge loss's quadratic part
    define w_hat = inv(X.T * X) * X.T * y  # the least-squares weights
    define B = M.T * M                     # what the features hold above the floor
    define k = c * n + lambda              # a floor under the eigenvalues of $\mathbf{A}$
    define z = inv(A) * u                  # the vector that $\mathbf{A}$ takes to $\mathbf{u}$

    lemma shrinks  # The inverse of $\mathbf{A}$ divides every length by at least $k$.
    norm(u)^2
      = norm(k * z + B * z)^2  # Use !`u = A * z` and !`A = k * I(d) + B`.
      = k^2 * norm(z)^2 + 2 * k * norm(M * z)^2 + norm(B * z)^2  # Multiply out.
      >= k^2 * norm(z)^2  # A squared length is never negative.

    lemma narrow  # The posterior variance in any direction is at most of order $1/n$.
    Var[u.T * w | y]
      # The posterior covariance is $\sigma^2 \mathbf{A}^{-1}$.
      = sigma^2 * u.T * z
      # Use !`k * z = u - B * z`.
      = sigma^2 / k * (norm(u)^2 - u.T * B * z)
      # In the second term, put $k\mathbf{z} + \mathbf{B}\mathbf{z}$ for $\mathbf{u}$.
      = sigma^2 / k * (norm(u)^2 - k * norm(M * z)^2 - norm(B * z)^2)
      <= sigma^2 / (c * n + lambda) * norm(u)^2  # Neither term that is taken away is negative.

    lemma gap  # The posterior mean misses least squares by a shrunken copy of it.
    w_hat - E[w | y]
      = w_hat - inv(A) * X.T * y  by regression-posterior.mean  # Put in the posterior mean.
      = inv(A) * (A * w_hat - X.T * y)            # Take out the inverse.
      = lambda * inv(A) * w_hat  # The normal equations say that !`X.T * X * w_hat = X.T * y`.

    lemma near  # The mean's relative distance from least squares is at most of order $1/n$.
    norm(w_hat - E[w | y])
      = lambda * norm(inv(A) * w_hat)  by gap  # Put in the gap.
      # The inverse divides the length of the least-squares weights by at least $k$.
      <= lambda / (c * n + lambda) * norm(w_hat)  by shrinks(u = w_hat)

    lemma bounded  # The least-squares weights are bounded by the outputs' mean square.
    norm(w_hat)^2
      # Add a term that is not negative.
      <= norm(w_hat)^2 + norm(M * w_hat)^2 / (c * n)
      = norm(X * w_hat)^2 / (c * n)  # By the condition, the numerator is the fit's squared length.
      # The residual is perpendicular to the fit, so Pythagoras applies.
      = (norm(y)^2 - norm(y - X * w_hat)^2) / (c * n)
      <= norm(y)^2 / (c * n)  # Drop the residual.

    let epsilon: positive  # a tolerance, as small as you like
    let r: positive        # a ceiling over the outputs' root mean square

    lemma narrow-eventually  # From some $n$ on, the variance is below the tolerance.
    suppose n > sigma^2 * norm(u)^2 / (c * epsilon)
    Var[u.T * w | y]
      <= sigma^2 / (c * n + lambda) * norm(u)^2  by narrow  # This is the bound on the variance.
      <= sigma^2 / (c * n) * norm(u)^2  # Dropping the penalty makes the denominator smaller.
      < epsilon                         # Use the supposition on $n$.

    lemma capped  # The least-squares weights stay within a fixed length.
    suppose norm(y)^2 <= n * r^2
    norm(w_hat)
      <= sqrt(norm(y)^2 / (c * n))  by bounded  # Take the root of the bound on their squared length.
      <= r / sqrt(c)                            # The outputs' mean square is at most $r^2$.

    lemma near-eventually  # From some $n$ on, the mean is within the tolerance of least squares.
    suppose norm(y)^2 <= n * r^2, n > lambda * r / (epsilon * c * sqrt(c))
    norm(w_hat - E[w | y])
      <= lambda / (c * n + lambda) * norm(w_hat)  by near  # This is the bound on the distance.
      <= lambda / (c * n + lambda) * (r / sqrt(c))  by capped  # The least-squares weights are bounded.
      < lambda / (c * n) * (r / sqrt(c))  # Drop the penalty from the denominator.
      < epsilon                         # Use the supposition on $n$.
    """)

    d.afresh()
    d.write(r"""
    let n: size          # the number of observations
    let sigma: positive  # the standard deviation of the noise
    let tau: positive    # the prior standard deviation of each weight
    let c: positive      # a floor under the features' mean square, in every direction

    define lambda = sigma^2 / tau^2  # the penalty that the prior amounts to

    lemma narrow-rate  # The factor in the bound on the variance is below a multiple of $1/n$.
    sigma^2 / (c * n + lambda)
      < sigma^2 / (c * n)  # Dropping the penalty makes the denominator smaller.

    lemma near-rate  # So is the factor in the bound on the distance.
    lambda / (c * n + lambda)
      < lambda / (c * n)  # Drop it again.

    lemma narrow-limit  # The first factor falls to zero.
    Limit(sigma^2 / (c * n + lambda), n, oo)
      = 0  # Only the denominator grows.

    lemma near-limit  # So does the second.
    Limit(lambda / (c * n + lambda), n, oo)
      = 0  # The denominator is the same.
    """)

    d.formula(
        "variance_bound",
        "sigma^2 / (c * n + lambda)",
        of="narrow-rate",
        meaning="the most that the posterior variance can be, along a direction of length 1",
    )
    d.formula(
        "distance_bound",
        "lambda / (c * n + lambda)",
        of="near-rate",
        meaning="the most that the posterior mean can miss least squares by, as a share of its length",
    )

    d.exercise(
        r"The features have $c = 1/2$, and $\sigma = 2$ and $\tau = 1$. With how many observations does "
        "the bound first put the posterior mean within 1% of least squares?",
        hint=r"The penalty is 4, and $cn + \lambda$ must be a hundred times that.",
        fresh=True,
        solution=r"""
        (100 * 4 - 4) / (1 / 2)
          = 792  # Then $cn + \lambda$ is 400.
        """,
    )
    d.exercise(
        "One weight is measured directly $n$ times, so every feature is 1. "
        "By what share of the least-squares weight does the posterior mean fall short of it?",
        hint=r"$\mathbf{A}$ is the number $n + \lambda$.",
        names="n lambda",
        fresh=True,
        solution=r"""
        let n: size           # the number of observations
        let lambda: positive  # the penalty that the prior amounts to

        lambda * inv(ones(n).T * ones(n) + lambda)
          = lambda / (n + lambda)  # This is the bound with $c = 1$, so the bound cannot be improved.
        """,
    )
