"""Over repeated experiments the least-squares weights are right on average, with covariance σ²(XᵀX)⁻¹."""

from derivations.results.writing import Derivation, result


@result(
    "sampling-distribution",
    title="How far the estimate scatters",
    order=50,
    aliases=("sampling distribution", "standard error", "unbiased estimator", "Gauss-Markov theorem", "BLUE"),
)
def derive(d: Derivation) -> None:
    d.write(r"""
    let n: size          # the number of observations
    let d: size          # the number of weights
    let X: matrix(n, d)  # the features, the same in every repetition
    let w: vector(d)     # the true weights
    let sigma: positive  # the standard deviation of the noise
    let y: vector(n)     # the outputs, with mean $\mathbf{X}\mathbf{w}$ and covariance $\sigma^2 \mathbf{I}$
    given invertible(X.T * X)  # no column of $\mathbf{X}$ is a combination of the others

    define X_left = inv(X.T * X) * X.T  # the left pseudoinverse of $\mathbf{X}$
    define w_hat = X_left * y           # the least-squares weights
    define epsilon = y - X * w          # the noise

    lemma error  # The estimate's error is the noise, passed through the pseudoinverse.
    w_hat - w
      = X_left * (X * w + epsilon) - w         # The outputs are the true prediction plus the noise.
      = X_left * X * w + X_left * epsilon - w  # [routine] Multiply out.
      = X_left * epsilon  by normal-equations.left-inverse  # The pseudoinverse undoes $\mathbf{X}$.

    lemma mean  # On average the estimate is the truth.
    Expect(w_hat, (y, X * w, sigma^2 * I(n)))
      = X_left * Expect(y, (y, X * w, sigma^2 * I(n)))  # A fixed matrix comes out of an expectation.
      = X_left * X * w                                  # The outputs have mean $\mathbf{X}\mathbf{w}$.
      = w  by normal-equations.left-inverse             # The pseudoinverse undoes $\mathbf{X}$.

    lemma covariance  # Its covariance is set by the noise and the inputs.
    Expect((w_hat - w) * (w_hat - w).T, (y, X * w, sigma^2 * I(n)))
      # Put in the error, and its transpose.
      = Expect(X_left * epsilon * epsilon.T * X_left.T, (y, X * w, sigma^2 * I(n)))
      # Fixed matrices come out on each side.
      = X_left * Expect(epsilon * epsilon.T, (y, X * w, sigma^2 * I(n))) * X_left.T
      = X_left * (sigma^2 * I(n)) * X_left.T  # What is left inside is the covariance of the noise.
      = sigma^2 * inv(X.T * X) * (X.T * X) * inv(X.T * X)  # Write out the pseudoinverse.
      = sigma^2 * inv(X.T * X)                # $\mathbf{X}^\top \mathbf{X}$ cancels one of the inverses.

    define H = X * inv(X.T * X) * X.T  # the hat matrix

    lemma residuals  # On average the residuals are smaller than the noise.
    Expect(norm(y - X * w_hat)^2, (y, X * w, sigma^2 * I(n)))
      # The residual is $(\mathbf{I} - \mathbf{H})\mathbf{y}$,
      # and $\mathbf{I} - \mathbf{H}$ sends $\mathbf{X}\mathbf{w}$ to 0.
      = Expect(norm((I(n) - H) * epsilon)^2, (y, X * w, sigma^2 * I(n)))
      # Multiply out; $\mathbf{H}$ is symmetric.
      = Expect(epsilon.T * (I(n) - 2 * H + H * H) * epsilon, (y, X * w, sigma^2 * I(n)))
      # $\mathbf{H}\mathbf{H}$ is $\mathbf{H}$.
      = Expect(epsilon.T * (I(n) - H) * epsilon, (y, X * w, sigma^2 * I(n)))  by projection.idempotent
      # A product $\epsilon_i\epsilon_j$ averages to $\sigma^2$ if $i = j$ and to 0 otherwise.
      = sigma^2 * (n - Sum(H[i, i], (i, 1, n)))
      = (n - d) * sigma^2  by projection.trace  # The diagonal of $\mathbf{H}$ adds up to $d$.

    let B: matrix(d, n)   # the matrix of a rival estimate $\mathbf{B}\mathbf{y}$
    let x_new: vector(d)  # the features at which we predict

    lemma gauss-markov  # No other unbiased linear estimate gives a steadier prediction.
    suppose B * X = I(d)
    Expect((x_new.T * (B * y - w))^2, (y, X * w, sigma^2 * I(n)))
      # $\mathbf{B}$ also undoes $\mathbf{X}$, so its error is $\mathbf{B}$ times the noise.
      = Expect((x_new.T * B * epsilon)^2, (y, X * w, sigma^2 * I(n)))
      # The noise has covariance $\sigma^2 \mathbf{I}$.
      = sigma^2 * x_new.T * B * B.T * x_new
      # Write $\mathbf{B}$ as the pseudoinverse plus a rest.
      # The rest times $\mathbf{X}$ is 0, so the cross terms vanish.
      = sigma^2 * x_new.T * inv(X.T * X) * x_new + sigma^2 * norm((B - X_left).T * x_new)^2
      # Drop the squared length. What remains is the variance of the least-squares prediction.
      >= sigma^2 * x_new.T * inv(X.T * X) * x_new
    """)

    d.formula("covariance", of="covariance", meaning="the covariance of the least-squares weights")
    d.formula("expected_rss", of="residuals", meaning="the average of the least residual sum of squares")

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
