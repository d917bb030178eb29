"""Where the evidence is flat, each variance is a sum of squares over a count; flat is not yet highest."""

from derivations.results.writing import Derivation, result


@result(
    "empirical-bayes",
    title="Letting the data choose the variances",
    order=60,
    aliases=(
        "type II maximum likelihood",
        "evidence approximation",
        "MacKay updates",
        "hyperparameters",
        "BayesianRidge",
    ),
)
def derive(d: Derivation) -> None:
    d.use("Normal")
    d.write(r"""
    let n: size          # the number of observations
    let d: size          # the number of weights
    let X: matrix(n, d)  # the features, of any shape and rank
    let y: vector(n)     # the observed outputs
    let sigma: positive  # the standard deviation of the noise
    let tau: positive    # the prior standard deviation of each weight

    define lambda = sigma^2 / tau^2              # the penalty that the prior amounts to
    define A = X.T * X + lambda * I(d)           # the matrix of the ridge loss
    define w_map = inv(A) * X.T * y              # the posterior mean
    define RSS = norm(y - X * w_map)^2           # its residual sum of squares
    define gamma = trace(X * inv(A) * X.T)       # the effective degrees of freedom
    define C = sigma^2 * I(n) + tau^2 * X * X.T  # the covariance of the outputs
    # the log evidence
    define L = log(Integral(Product(Normal(y[i] - row(X, i).T * w, 0, sigma^2), (i, 1, n))
        * Product(Normal(w[j], 0, tau^2), (j, 1, d)), (w, vector(d))))

    lemma inverse  # The inverse of $\mathbf{C}$ turns outputs into residuals.
    sigma^2 * inv(C)
      # Woodbury's identity.
      = I(n) - X * inv(A) * X.T  by woodbury.woodbury-data(A = tau^2 * I(d), C = sigma^2 * I(n))

    lemma weights  # It also gives the weights.
    tau^2 * X.T * inv(C) * y
      = X.T * inv(X * X.T + lambda * I(n)) * y             # Take the prior variance inside the inverse.
      = w_map  by ridge-closed-form.dual(lambda = lambda)  # This is the dual form of ridge.

    lemma noise-slope  # The slope of the log evidence along the noise.
    sigma * diff(L, sigma)
      # Use the $n \times n$ form, where the variances appear only in $\mathbf{C}$.
      = sigma * diff(-(n * log(2 * pi) + log(det(C)) + y.T * inv(C) * y) / 2, sigma)
          by regression-evidence.log-outputs
      # Differentiate the inverse, and the log determinant by Jacobi's formula.
      = sigma / 2 * (y.T * inv(C) * diff(C, sigma) * inv(C) * y - trace(inv(C) * diff(C, sigma)))
      # The derivative of $\mathbf{C}$ is $2\sigma \mathbf{I}$, and $\mathbf{C}$ is symmetric.
      = norm((sigma^2 * inv(C)) * y)^2 / sigma^2 - trace(sigma^2 * inv(C))
      # Replace the inverse in both places.
      = norm((I(n) - X * inv(A) * X.T) * y)^2 / sigma^2 - trace(I(n) - X * inv(A) * X.T)  by inverse
      = RSS / sigma^2 - (n - gamma)  # The vector holds the residuals, and the identity has trace $n$.

    lemma prior-slope  # Its slope along the prior's width.
    tau * diff(L, tau)
      # Start from the same form.
      = tau * diff(-(n * log(2 * pi) + log(det(C)) + y.T * inv(C) * y) / 2, tau)
          by regression-evidence.log-outputs
      # Differentiate by the same two rules.
      = tau / 2 * (y.T * inv(C) * diff(C, tau) * inv(C) * y - trace(inv(C) * diff(C, tau)))
      # Now the derivative of $\mathbf{C}$ is $2\tau \mathbf{X}\mathbf{X}^\top$.
      = norm(tau^2 * X.T * inv(C) * y)^2 / tau^2 - trace(inv(C) * (tau^2 * X * X.T))
      # The vector holds the weights, and the last bracket is $\mathbf{C}$ less the noise.
      = w_map.T * w_map / tau^2 - trace(I(n) - sigma^2 * inv(C))  by weights
      = w_map.T * w_map / tau^2 - gamma  by inverse  # Replace the inverse: the identities cancel.

    lemma spare  # The fit never uses up all the observations.
    n - gamma
      = trace(I(n) - X * inv(A) * X.T)       # The identity has trace $n$.
      = trace(sigma^2 * inv(C))  by inverse  # This is the inverse of $\mathbf{C}$ again.
      > 0                                    # A positive definite matrix has a positive diagonal.

    lemma noise-equation  # The noise slope is zero exactly when the noise variance equals the first fraction.
    sigma * diff(L, sigma)
      = RSS / sigma^2 - (n - gamma)  by noise-slope  # This is the slope.
      # Take out a positive factor.
      = (RSS / (n - gamma) - sigma^2) * ((n - gamma) / sigma^2)  by spare

    # Then the prior slope is zero exactly when the prior variance equals the first fraction.
    lemma prior-equation
    suppose gamma > 0
    tau * diff(L, tau)
      = w_map.T * w_map / tau^2 - gamma  by prior-slope      # This is the slope.
      = (w_map.T * w_map / gamma - tau^2) * (gamma / tau^2)  # Take out a positive factor.

    let R: positive  # the least ridge loss, at a penalty held fixed
    let v: positive  # a noise variance
    # the part of the log evidence that then varies with $v$
    define f(v) = -n / 2 * log(2 * pi * v) - R / (2 * v)
    """)
    d.find(
        "let v_best: positive  # the best noise variance at that penalty",
        stationary="f(v)",
        in_terms_of="v",
    )
    d.write(r"""
    lemma best-scale  # Then the evidence is lower: one noise variance is best.
    suppose v != v_best
    f(v)
      # Add and subtract the value at the candidate, and write $R$ as $n$ times the candidate.
      = f(v_best) + n / 2 * (log(v_best / v) - (v_best / v - 1))
      < f(v_best)  # $\log x < x - 1$ for every positive $x$ but 1.

    lemma best-value  # This is the value there.
    f(v_best)
      = -n / 2 * (log(2 * pi * v_best) + 1)  # The loss cancels in the second term.

    # the evidence of an example with three observations
    define example(sigma, tau) = Normal(0, 0, sigma^2 + tau^2 / 9) * Normal(sqrt(6), 0, sigma^2 + tau^2)
        * Normal(0, 0, sigma^2 + 9 * tau^2)

    lemma flat-noise  # At $\sigma = \tau = 1$ the example's noise slope is zero.
    at(diff(log(example(sigma, 1)), sigma), sigma, 1)
      # Differentiate the logarithm of each density. Their variances are $10/9$, 2 and 10.
      = -9 / 10 + (6 / 2^2 - 1 / 2) - 1 / 10
      = 0  # The middle observation balances the other two.

    lemma flat-prior  # At $\sigma = \tau = 1$ the example's prior slope is zero.
    at(diff(log(example(1, tau)), tau), tau, 1)
      # Differentiate the logarithm of each density. Their variances are $10/9$, 2 and 10.
      = -1 / 10 + (6 / 2^2 - 1 / 2) - 9 / 10
      = 0  # The middle observation balances the other two.

    let p: probability  # the noise's share of the two variances, when they add up to 2

    lemma saddle  # Then the evidence is higher than at that flat point.
    suppose p != 1 / 2
    example(sqrt(2 * p), sqrt(2 * (1 - p))) / example(1, 1)
      # The middle density is the same in both. The other two are taken at their centres.
      = sqrt(10 / 9 * 10) / sqrt((2 * p + 2 * (1 - p) / 9) * (2 * p + 18 * (1 - p)))
      # Collect the terms in each bracket, and cancel.
      = 5 / sqrt((1 + 8 * p) * (9 - 8 * p))
      # The product of the brackets falls short of 25 by $16(2p - 1)^2$.
      = sqrt(1 + 16 * (2 * p - 1)^2 / ((1 + 8 * p) * (9 - 8 * p)))
      > 1  # Both brackets are positive, and so is the square.
    """)

    d.formula("noise_slope", of="noise-slope", meaning=r"the slope of the log evidence against $\log \sigma$")
    d.formula("gamma", of="noise-slope")
    d.formula("prior_slope", of="prior-slope", meaning=r"the slope of the log evidence against $\log \tau$")
    d.formula(
        "next_noise_variance",
        "RSS / (n - gamma)",
        of="noise-equation",
        meaning=r"what $\sigma^2$ equals where its slope is zero",
    )
    d.formula(
        "next_prior_variance",
        "w_map.T * w_map / gamma",
        of="prior-equation",
        meaning=r"what $\tau^2$ equals where its slope is zero",
    )
    d.formula("v_best", of="best-value")

    d.exercise(
        "A fit to 20 observations uses 4 effective degrees of freedom. Its residual sum of squares is 8, "
        "and its squared weights add up to 12. The evidence is stationary. What is the penalty?",
        hint="Find each variance from its equation, then divide.",
        fresh=True,
        solution=r"""
        (8 / (20 - 4)) / (12 / 4)
          = 1 / 6  # The noise variance is $1/2$ and the prior variance is 3.
        """,
    )
    d.exercise(
        r"Each of $n$ weights is measured once, directly, so $\mathbf{X} = \mathbf{I}$. "
        r"Give $\gamma$ in terms of $n$, $\sigma$ and $\tau$.",
        hint=r"$\mathbf{A}$ is a multiple of the identity.",
        names="n sigma tau",
        solution=r"""
        trace(inv(I(n) + lambda * I(n)))
          # All $n$ diagonal entries are equal.
          = n / (1 + lambda)
          # Each measurement counts by the share of its variance that is signal.
          = n * tau^2 / (sigma^2 + tau^2)
        """,
    )
