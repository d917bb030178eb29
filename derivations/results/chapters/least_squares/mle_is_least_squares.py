"""Under Gaussian noise the most likely weights are the least-squares weights."""

from derivations.results.writing import Derivation, result


@result(
    "mle-is-least-squares",
    title="Maximum likelihood is least squares",
    order=40,
    aliases=("Gaussian noise", "MLE of linear regression", "noise variance", "negative log-likelihood"),
)
def derive(d: Derivation) -> None:
    d.use("Normal")
    d.write(r"""
    let n: size          # the number of observations
    let d: size          # the number of weights
    let X: matrix(n, d)  # the features; row $i$ is written $\mathbf{x}_i^\top$
    let y: vector(n)     # the observed outputs
    let w: vector(d)     # any weights
    let sigma: positive  # the standard deviation of the noise

    # the residual sum of squares
    define RSS(w) = norm(y - X * w)^2
    # each output is its prediction plus independent normal noise
    define likelihood(w, sigma) = Product(Normal(y[i], row(X, i).T * w, sigma^2), (i, 1, n))

    lemma likelihood  # The weights enter the likelihood only through the RSS.
    likelihood(w, sigma)
      # Write out the normal density.
      = Product(exp(-(y[i] - row(X, i).T * w)^2 / (2 * sigma^2)) / sqrt(2 * pi * sigma^2), (i, 1, n))
      # The square root appears $n$ times, and multiplying exponentials adds their exponents.
      = (2 * pi * sigma^2)^(-n / 2) * exp(-Sum((y[i] - row(X, i).T * w)^2, (i, 1, n)) / (2 * sigma^2))
      # The sum is the residual sum of squares.
      = (2 * pi * sigma^2)^(-n / 2) * exp(-RSS(w) / (2 * sigma^2))  by normal-equations.residuals

    define ell(w, sigma) = log(likelihood(w, sigma))  # the log-likelihood

    lemma logarithm  # The log-likelihood falls as the RSS grows.
    ell(w, sigma)
      # Put in the likelihood.
      = log((2 * pi * sigma^2)^(-n / 2) * exp(-RSS(w) / (2 * sigma^2)))  by likelihood
      # The logarithm turns a product into a sum, and brings exponents down.
      = -n / 2 * log(2 * pi * sigma^2) - RSS(w) / (2 * sigma^2)

    given invertible(X.T * X)  # no column of $\mathbf{X}$ is a combination of the others
    """)
    d.find(
        "let w_hat: vector(d)  # the most likely weights",
        stationary="-n / 2 * log(2 * pi * sigma^2) - RSS(w) / (2 * sigma^2)",
        in_terms_of="w",
    )
    d.write(r"""
    lemma weights  # Whatever the noise level, no weights are more likely.
    ell(w, sigma)
      # As above.
      = -n / 2 * log(2 * pi * sigma^2) - RSS(w) / (2 * sigma^2)  by logarithm
      # The RSS is least at $\hat{\mathbf{w}}$, and it is subtracted.
      <= -n / 2 * log(2 * pi * sigma^2) - RSS(w_hat) / (2 * sigma^2)  by normal-equations.minimum
      = ell(w_hat, sigma)  # This is the log-likelihood at $\hat{\mathbf{w}}$.

    lemma weights-unique  # Then the weights are strictly less likely.
    suppose w != w_hat
    ell(w, sigma)
      = -n / 2 * log(2 * pi * sigma^2) - RSS(w) / (2 * sigma^2)  by logarithm  # As above.
      < ell(w_hat, sigma)  by normal-equations.unique                          # Their RSS is strictly larger.

    define R_min = RSS(w_hat)  # the least residual sum of squares
    given R_min > 0            # the fit does not pass through every point

    lemma slope  # The slope in the noise level changes sign once.
    diff(ell(w_hat, sigma), sigma)
      = diff(-n / 2 * log(2 * pi * sigma^2) - R_min / (2 * sigma^2), sigma)  # Write it out.
      = -n / sigma + R_min / sigma^3     # Differentiate each term.
      = (R_min - n * sigma^2) / sigma^3  # [routine] Put both over one denominator.
    """)
    d.find(
        "let sigma_hat: positive  # the most likely standard deviation of the noise",
        stationary="-n / 2 * log(2 * pi * sigma^2) - R_min / (2 * sigma^2)",
        in_terms_of="sigma",
    )
    d.write(r"""
    lemma variance  # The estimate of the noise variance is the mean squared residual.
    sigma_hat^2
      = RSS(w_hat) / n  # Square it.

    define q = sigma_hat^2 / sigma^2  # the candidate variance over a competitor

    lemma gap  # The difference in log-likelihood depends on one ratio.
    ell(w_hat, sigma) - ell(w_hat, sigma_hat)
      # Write out both log-likelihoods; a difference of logarithms is the logarithm of the ratio.
      = n / 2 * log(q) - R_min / (2 * sigma^2) + R_min / (2 * sigma_hat^2)
      = n / 2 * (log(q) - (q - 1))  by variance  # The least RSS is $n\hat\sigma^2$.

    lemma maximum  # No weights and noise level are more likely than the two estimates.
    ell(w, sigma)
      <= ell(w_hat, sigma)  by weights  # First improve the weights.
      = ell(w_hat, sigma_hat) + n / 2 * (log(q) - (q - 1))  by gap  # Put in the difference found above.
      <= ell(w_hat, sigma_hat)          # $\log q$ is never above its tangent $q - 1$.

    lemma noise-unique  # Then the noise level is strictly less likely.
    suppose q != 1
    ell(w_hat, sigma)
      = ell(w_hat, sigma_hat) + n / 2 * (log(q) - (q - 1))  by gap  # Put in the difference found above.
      < ell(w_hat, sigma_hat)  # The logarithm touches its tangent only at 1.
    """)

    d.formula("log_likelihood", of="logarithm", meaning=r"the log-likelihood of $\mathbf{w}$ and $\sigma$")
    d.formula("w_hat", of="weights")
    d.formula("noise_variance", of="variance", meaning="the most likely variance of the noise")
    d.formula("sigma_hat", of="maximum")

    d.exercise(
        "A fit to 12 points leaves a residual sum of squares of 75. "
        "What is the most likely *standard deviation* of the noise?",
        hint="The mean squared residual is a variance.",
        fresh=True,
        solution=r"""
        sqrt(75 / 12)
          = sqrt(25 / 4)  # The most likely variance is the RSS over $n$.
          = 5 / 2         # Its square root is the standard deviation.
        """,
    )
    d.exercise(
        "Two sets of weights have residual sums of squares $R_1$ and $R_2$. "
        r"With noise $\sigma$, what is the likelihood of the first divided by the likelihood of the second?",
        hint="The factor in front of the exponential is the same for both.",
        names="R1 R2 sigma n",
        fresh=True,
        solution=r"""
        let n: size          # the number of observations
        let R1: positive     # the first residual sum of squares
        let R2: positive     # the second residual sum of squares
        let sigma: positive  # the standard deviation of the noise
        # the likelihood of an RSS
        define likelihood(R) = (2 * pi * sigma^2)^(-n / 2) * exp(-R / (2 * sigma^2))

        likelihood(R1) / likelihood(R2)
          = exp(-R1 / (2 * sigma^2)) / exp(-R2 / (2 * sigma^2))  # The factors in front cancel.
          = exp((R2 - R1) / (2 * sigma^2))  # Dividing exponentials subtracts their exponents.
        """,
    )
