"""Under Gaussian noise the most likely weights are the least-squares weights."""

from derivations.results.writing import Derivation, result


@result(
    "mle-is-least-squares",
    title="Maximum likelihood is least squares",
    order=40,
    name="Maximum likelihood for linear regression",
    headline="least-squares",
    after=("gaussian-mle",),
    aliases=("Gaussian noise", "MLE of linear regression", "noise variance", "negative log-likelihood"),
)
def derive(d: Derivation) -> None:
    d.write(r"""
    let n: size          # the number of observations
    let d: size          # the number of weights
    let X: matrix(n, d)  # the features; row $i$ is written $\mathbf{x}_i^\top$
    let w: vector(d)     # the unknown weights
    let sigma: positive  # the unknown standard deviation of the noise

    y[i] ~ Normal(row(X, i).T * w, sigma^2) for i in 1..n  # the outputs: each is its prediction plus noise

    define RSS(w) = norm(y - X * w)^2  # the residual sum of squares

    lemma likelihood  # The weights enter the likelihood only through the RSS.
    p(y | w, sigma^2)
      # The outputs are independent, so their densities multiply.
      = Product(Normal(y[i] | row(X, i).T * w, sigma^2), (i, 1, n))
      # Write out the normal density.
      = Product(1 / sqrt(2 * pi * sigma^2) * exp(-(y[i] - row(X, i).T * w)^2 / (2 * sigma^2)), (i, 1, n))
      # The square root appears $n$ times, and multiplying exponentials adds their exponents.
      = (2 * pi * sigma^2)^(-n / 2) * exp(-1 / (2 * sigma^2) * Sum((y[i] - row(X, i).T * w)^2, (i, 1, n)))
      # The sum is the residual sum of squares.
      = (2 * pi * sigma^2)^(-n / 2) * exp(-RSS(w) / (2 * sigma^2))  by normal-equations.residuals

    define ell(w, sigma) = log(p(y | w, sigma^2))  # the log-likelihood

    lemma logarithm  # The log-likelihood falls as the RSS grows.
    ell(w, sigma)
      # Put in the likelihood.
      = log((2 * pi * sigma^2)^(-n / 2) * exp(-RSS(w) / (2 * sigma^2)))  by likelihood
      # The logarithm turns a product into a sum, and brings exponents down.
      = -n / 2 * log(2 * pi * sigma^2) - RSS(w) / (2 * sigma^2)

    lemma least-squares  # Whatever the noise level, the most likely weights are the least-squares weights.
    argmax(p(y | w, sigma^2), w)
      # The logarithm is strictly increasing, so it keeps the peak in its place.
      = argmax(ell(w, sigma), w)
      # Drop the first term, which is free of $\mathbf{w}$: it raises or lowers every height alike.
      = argmax(-RSS(w) / (2 * sigma^2), w)  by logarithm
      # Multiply by the negative number $-2\sigma^2$. The highest point becomes the lowest.
      = argmin(RSS(w), w)
      # Write out the residual sum of squares.
      = argmin(norm(y - X * w)^2, w)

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
      # Write out the log-likelihood.
      = -n / 2 * log(2 * pi * sigma^2) - RSS(w) / (2 * sigma^2)  by logarithm
      # The RSS is least at $\hat{\mathbf{w}}$, and it is subtracted.
      <= -n / 2 * log(2 * pi * sigma^2) - RSS(w_hat) / (2 * sigma^2)  by normal-equations.minimum
      = ell(w_hat, sigma)  # This is the log-likelihood at $\hat{\mathbf{w}}$.

    lemma weights-unique  # Then the weights are strictly less likely.
    suppose w != w_hat
    ell(w, sigma)
      = -n / 2 * log(2 * pi * sigma^2) - RSS(w) / (2 * sigma^2)  by logarithm  # Write it out again.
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
    lemma best-noise  # With the best weights in place, one noise level is the most likely.
    argmax(ell(w_hat, sigma), sigma)
      # Write out the log-likelihood.
      = argmax(-n / 2 * log(2 * pi * sigma^2) - R_min / (2 * sigma^2), sigma)
      # The slope is positive below this point, and negative above it.
      = sigma_hat

    lemma variance  # The estimate of the noise variance is the mean squared residual.
    sigma_hat^2
      = RSS(w_hat) / n  # Square $\hat\sigma$.

    define q = sigma_hat^2 / sigma^2  # the most likely noise variance, divided by any other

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
        # the likelihood of weights whose residual sum of squares is $R$
        define L(R) = (2 * pi * sigma^2)^(-n / 2) * exp(-R / (2 * sigma^2))

        L(R1) / L(R2)
          = exp(-R1 / (2 * sigma^2)) / exp(-R2 / (2 * sigma^2))  # The factors in front cancel.
          = exp((R2 - R1) / (2 * sigma^2))  # Dividing exponentials subtracts their exponents.
        """,
    )
    d.slip(
        "A student works out the greatest value of the log-likelihood. Find the wrong line.",
        hint=r"What is the least residual sum of squares, in terms of $\hat\sigma$?",
        steps=r"""
        ell(w_hat, sigma_hat)
          = -n / 2 * log(2 * pi * sigma_hat^2) - R_min / (2 * sigma_hat^2)  # Put in both estimates.
          # Split the logarithm.
          = -n / 2 * log(2 * pi) - n / 2 * log(sigma_hat^2) - R_min / (2 * sigma_hat^2)
          # The logarithm of a square is twice the logarithm.
          = -n / 2 * log(2 * pi) - n * log(sigma_hat) - R_min / (2 * sigma_hat^2)
          = -n / 2 * log(2 * pi) - n * log(sigma_hat) - 1 / 2  # The last fraction cancels.
        """,
        wrong="-n / 2 * log(2 * pi) - n * log(sigma_hat) - 1 / 2",
        mended="-n / 2 * log(2 * pi) - n * log(sigma_hat) - n / 2",
        explanation="The variance is the *mean* squared residual, so !`R_min = n * sigma_hat^2`.",
    )

    d.keep(r"""
    lemma noise-unique
    suppose q != 1
    ell(w_hat, sigma)
      = ell(w_hat, sigma_hat) + n / 2 * (log(q) - (q - 1))  by gap
      < ell(w_hat, sigma_hat)
    """)
