"""Over repeated experiments the least-squares weights are right on average, with covariance σ²(XᵀX)⁻¹."""

from derivations.results.writing import Derivation, result


@result(
    "sampling-distribution",
    title="How far the estimate scatters",
    order=50,
    name="Sampling distribution of least squares",
    headline="scatter",
    after=("variance-bias",),
    aliases=("confidence interval", "standard error", "unbiased estimator", "Gauss-Markov theorem", "BLUE"),
)
def derive(d: Derivation) -> None:
    d.write(r"""
    let n: size          # the number of observations
    let d: size          # the number of weights
    let X: matrix(n, d)  # the features, the same in every repetition
    let w: vector(d)     # the true weights
    let sigma: positive  # the standard deviation of the noise

    let y: random vector(n)        # the outputs, which need not be normal
    given E[y] = X * w             # the outputs are the true predictions, on average
    given Cov[y] = sigma^2 * I(n)  # the noise is uncorrelated, and has the same variance in every output
    given invertible(X.T * X)      # no column of $\mathbf{X}$ is a combination of the others

    define X_left = inv(X.T * X) * X.T  # the left pseudoinverse of $\mathbf{X}$
    define w_hat = X_left * y           # the least-squares weights

    lemma unbiased  # On average the estimate is the truth.
    E[w_hat]
      = X_left * E[y]                        # A fixed matrix comes out of an expectation.
      = X_left * X * w                       # Put in the mean of the outputs.
      = w  by normal-equations.left-inverse  # The pseudoinverse undoes $\mathbf{X}$.

    lemma scatter  # The estimate's covariance is set by the noise and the inputs.
    Cov[w_hat]
      # A fixed matrix comes out of a covariance on the left, and its transpose on the right.
      = X_left * Cov[y] * X_left.T
      # Put in the covariance of the outputs.
      = sigma^2 * X_left * X_left.T
      # Write out the pseudoinverse. The inverse of a symmetric matrix is symmetric.
      = sigma^2 * inv(X.T * X) * (X.T * X) * inv(X.T * X)
      # $\mathbf{X}^\top \mathbf{X}$ cancels one of the inverses.
      = sigma^2 * inv(X.T * X)

    define epsilon = y - X * w         # the noise
    define H = X * inv(X.T * X) * X.T  # the hat matrix

    lemma leftover  # The residual is the part of the noise that the fit does not soak up.
    y - X * w_hat
      # The fit is $\mathbf{H}\mathbf{y}$, and the outputs are the true prediction plus the noise.
      = (I(n) - H) * (X * w + epsilon)
      # !`H * X = X`, so the true prediction leaves no residual.
      = (I(n) - H) * epsilon

    lemma expected-rss  # On average the residuals are smaller than the noise.
    E[norm(y - X * w_hat)^2]
      # Put in the residual.
      = E[norm((I(n) - H) * epsilon)^2]
      # Multiply out. $\mathbf{H}$ is symmetric.
      = E[epsilon.T * (I(n) - 2 * H + H * H) * epsilon]
      # Projecting twice is projecting once.
      = E[epsilon.T * (I(n) - H) * epsilon]  by projection.idempotent
      # A number is its own trace, and inside a trace the first factor may move to the end.
      = E[trace((I(n) - H) * epsilon * epsilon.T)]
      # The trace is a sum, so the expectation goes inside it, and past the fixed matrix.
      = trace((I(n) - H) * E[epsilon * epsilon.T])
      # That expectation is the covariance of the outputs, $\sigma^2 \mathbf{I}$.
      = sigma^2 * (n - Sum(H[i, i], (i, 1, n)))
      # The diagonal of $\mathbf{H}$ adds up to $d$.
      = (n - d) * sigma^2  by projection.trace

    let B: matrix(d, n)   # the matrix of a rival estimate $\mathbf{B}\mathbf{y}$
    let x_new: vector(d)  # the features at which we predict

    lemma best-unbiased  # No other unbiased linear estimate gives a steadier prediction.
    suppose B * X = I(d)
    Var[x_new.T * B * y]
      # Fixed factors come out on each side, and leave the covariance of the outputs.
      = sigma^2 * x_new.T * B * B.T * x_new
      # Write $\mathbf{B}$ as the pseudoinverse plus a rest.
      # The rest times $\mathbf{X}$ is 0, so the cross terms vanish.
      = sigma^2 * x_new.T * inv(X.T * X) * x_new + sigma^2 * norm((B - X_left).T * x_new)^2
      # A squared length is never negative.
      >= sigma^2 * x_new.T * inv(X.T * X) * x_new
      # The matrix in the middle, with $\sigma^2$, is the covariance of $\hat{\mathbf{w}}$.
      = Var[x_new.T * w_hat]
    """)

    d.formula("covariance", of="scatter", meaning="the covariance of the least-squares weights")
    d.formula("expected_rss", of="expected-rss", meaning="the average of the least residual sum of squares")

    d.exercise(
        "Measure each of the $n$ inputs four times in place of once. "
        "What is the new covariance of the weights?",
        hint=r"$\mathbf{X}^\top \mathbf{X}$ is a sum with one term for each row.",
        names="sigma X",
        solution=r"""
        sigma^2 * inv(4 * X.T * X)
          = sigma^2 / 4 * inv(X.T * X)  # Four times the data halves every standard error.
        """,
    )
    d.exercise(
        r"Fit a line through the origin, with $n$ measurements all at the input $t$ and noise $\sigma$. "
        "What is the standard error of the slope?",
        hint=r"$\mathbf{X}$ is one column whose entries are all $t$. "
        "The standard error is the root of the variance.",
        fresh=True,
        solution=r"""
        let n: size          # the number of observations
        let t: positive      # the input
        let sigma: positive  # the standard deviation of the noise

        sqrt(sigma^2 / norm(t * ones(n))^2)
          = sqrt(sigma^2 / (n * t^2))  # The column has $n$ entries, each with square $t^2$.
          = sigma / (t * sqrt(n))      # Going twice as far out is worth four times the measurements.
        """,
    )
    d.slip(
        "A student finds the covariance of the residuals. Find the wrong line.",
        hint=r"Are the fit and the outputs uncorrelated?",
        steps=r"""
        Cov[y - H * y]
          = Cov[y] + Cov[H * y]                 # The covariances of the two terms add.
          = Cov[y] + H * Cov[y] * H.T           # Take out the fixed matrix.
          = sigma^2 * I(n) + sigma^2 * H * H.T  # The outputs have the covariance of the noise.
          = sigma^2 * (I(n) + H)                # The hat matrix is an orthogonal projection.
        """,
        wrong="Cov[y] + Cov[H * y]",
        mended="Cov[y] - Cov[H * y]",
        explanation="The fit follows the outputs, so there are cross terms. "
        "With them, !`Cov[y - H * y] = sigma^2 * (I(n) - H)`.",
    )

    d.afresh()
    d.write(r"""
    let n: size          # the number of observations
    let d: size          # the number of weights
    let X: matrix(n, d)  # the features; row $i$ is written $\mathbf{x}_i^\top$
    let w: vector(d)     # the true weights
    let sigma: positive  # the standard deviation of the noise

    y[i] ~ Normal(row(X, i).T * w, sigma^2) for i in 1..n  # the outputs: each is its prediction plus noise

    given invertible(X.T * X)  # no column of $\mathbf{X}$ is a combination of the others

    define X_left = inv(X.T * X) * X.T  # the left pseudoinverse of $\mathbf{X}$
    define w_hat = X_left * y           # the least-squares weights
    define epsilon = y - X * w          # the noise

    lemma error  # The estimate's error is the noise, passed through the pseudoinverse.
    w_hat - w
      = X_left * (X * w + epsilon) - w         # The outputs are the true prediction plus the noise.
      = X_left * X * w + X_left * epsilon - w  # [routine] Multiply out.
      = X_left * epsilon  by normal-equations.left-inverse  # The pseudoinverse undoes $\mathbf{X}$.

    lemma normal  # Under normal noise the estimate is normal.
    w_hat
      # The estimate is the truth plus its error.
      = w + X_left * epsilon
      # A fixed vector plus a fixed matrix times a normal vector is normal.
      ~ Normal(w, sigma^2 * X_left * X_left.T)
      # This is the covariance found above.
      = Normal(w, sigma^2 * inv(X.T * X))
    """)

    d.afresh()
    d.keep(r"""
    let n, d: size
    let X: matrix(n, d)
    let w: vector(d)
    let sigma: positive
    let y: vector(n)
    given invertible(X.T * X)
    define w_hat = inv(X.T * X) * X.T * y

    lemma mean
    Expect(w_hat, (y, X * w, sigma^2 * I(n))) = w

    lemma covariance
    Expect((w_hat - w) * (w_hat - w).T, (y, X * w, sigma^2 * I(n))) = sigma^2 * inv(X.T * X)

    lemma residuals
    Expect(norm(y - X * w_hat)^2, (y, X * w, sigma^2 * I(n))) = (n - d) * sigma^2

    let B: matrix(d, n)
    let x_new: vector(d)

    lemma gauss-markov
    suppose B * X = I(d)
    Expect((x_new.T * (B * y - w))^2, (y, X * w, sigma^2 * I(n)))
      = sigma^2 * x_new.T * inv(X.T * X) * x_new + sigma^2 * norm((B - inv(X.T * X) * X.T).T * x_new)^2
      >= sigma^2 * x_new.T * inv(X.T * X) * x_new
    """)
