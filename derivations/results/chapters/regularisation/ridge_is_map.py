"""Under a normal prior on the weights, the most probable weights are the ridge weights."""

from derivations.results.writing import Derivation, result


@result(
    "ridge-is-map",
    title="Ridge is the most probable fit",
    order=20,
    name="Ridge regression as MAP estimation",
    headline="map",
    after=("mle-is-least-squares", "bayes-for-densities"),
    aliases=(
        "L2 penalty as a prior",
        "Gaussian prior",
        "maximum a posteriori",
        "MAP regression",
    ),
)
def derive(d: Derivation) -> None:
    d.write(r"""
    let n: size          # the number of observations
    let d: size          # the number of weights
    let X: matrix(n, d)  # the features, of any shape and rank; row $i$ is written $\mathbf{x}_i^\top$
    let sigma: positive  # the standard deviation of the noise
    let tau: positive    # the prior standard deviation of each weight

    w[j] ~ Normal(0, tau^2) for j in 1..d                   # the unknown weights
    y[i] ~ Normal(row(X, i).T * w, sigma^2) for i in 1..n  # the outputs: each is its prediction plus noise

    lemma likelihood  # The likelihood rewards a small residual.
    p(y | w)
      # Once the weights are given the outputs are independent, so their densities multiply.
      = Product(Normal(y[i] | row(X, i).T * w, sigma^2), (i, 1, n))
      # Write out the normal density.
      = Product(1 / sqrt(2 * pi * sigma^2) * exp(-(y[i] - row(X, i).T * w)^2 / (2 * sigma^2)), (i, 1, n))
      # The square root appears $n$ times, and multiplying exponentials adds their exponents.
      = (2 * pi * sigma^2)^(-n / 2) * exp(-1 / (2 * sigma^2) * Sum((y[i] - row(X, i).T * w)^2, (i, 1, n)))
      # The squared residuals add up to the squared length of the vector of residuals.
      = (2 * pi * sigma^2)^(-n / 2) * exp(-1 / (2 * sigma^2) * norm(y - X * w)^2)
          by normal-equations.residuals

    lemma prior  # The prior rewards small weights.
    p(w)
      # Before the data, the weights are independent.
      = Product(Normal(w[j] | 0, tau^2), (j, 1, d))
      # Write out the normal density.
      = Product(1 / sqrt(2 * pi * tau^2) * exp(-w[j]^2 / (2 * tau^2)), (j, 1, d))
      # Gather the $d$ factors in the same way. The squared weights add up to a squared length.
      = (2 * pi * tau^2)^(-d / 2) * exp(-1 / (2 * tau^2) * norm(w)^2)
    """)
    d.find(
        "let lambda: positive  # the ridge penalty that the prior amounts to",
        matching=("p(y | w) * p(w)", "exp(-(norm(y - X * w)^2 + lambda * norm(w)^2) / (2 * sigma^2))"),
        in_terms_of="w",
        up_to="factor",
    )
    d.write(r"""
    lemma map  # The most probable weights are those with the least ridge loss.
    argmax(p(w | y), w)
      # This is Bayes' rule.
      = argmax(p(y | w) * p(w) / p(y), w)
      # The evidence $p(\mathbf{y})$ is positive and free of $\mathbf{w}$: it only rescales the heights.
      = argmax(p(y | w) * p(w), w)
      # The logarithm is strictly increasing, so it keeps the peak. It turns the product into a sum.
      = argmax(log(p(y | w)) + log(p(w)), w)
      # Put in both densities. The factors in front become added terms, and the exponents come down.
      = argmax(-n / 2 * log(2 * pi * sigma^2) - 1 / (2 * sigma^2) * norm(y - X * w)^2
          - d / 2 * log(2 * pi * tau^2) - 1 / (2 * tau^2) * norm(w)^2, w)  by likelihood; prior
      # Drop the two terms that are free of $\mathbf{w}$: they raise or lower every height alike.
      = argmax(-1 / (2 * sigma^2) * norm(y - X * w)^2 - 1 / (2 * tau^2) * norm(w)^2, w)
      # Change the sign. The highest point becomes the lowest.
      = argmin(1 / (2 * sigma^2) * norm(y - X * w)^2 + 1 / (2 * tau^2) * norm(w)^2, w)
      # Multiply both terms by the positive number $2\sigma^2$.
      = argmin(norm(y - X * w)^2 + sigma^2 / tau^2 * norm(w)^2, w)
      # Name the ratio of the variances $\lambda$. This is the ridge loss.
      = argmin(norm(y - X * w)^2 + lambda * norm(w)^2, w)

    define J(w) = norm(y - X * w)^2 + lambda * norm(w)^2  # the ridge loss
    define A = X.T * X + lambda * I(d)                    # the matrix of the ridge loss's quadratic part

    lemma flat  # The loss is flat at just one point.
    diff(J(w), w) = 0
      # The gradient of a squared length is twice the vector. The chain rule brings $-\mathbf{X}^\top$.
      <=> -2 * X.T * (y - X * w) + 2 * lambda * w = 0
      # Halve, and gather the terms in $\mathbf{w}$ on the left.
      <=> (X.T * X + lambda * I(d)) * w = X.T * y
      # The matrix is $\mathbf{A}$. A positive penalty makes it positive definite, so it has an inverse.
      <=> w = inv(A) * X.T * y
    """)
    d.find("let w_map: vector(d)  # the most probable weights", stationary="J(w)", in_terms_of="w")
    d.write(r"""
    define delta = w - w_map  # how far the weights are from the most probable ones

    lemma minimiser  # Then the loss is larger, so the candidate is its one minimiser.
    suppose w != w_map
    J(w)
      # Complete the square, as for any ridge loss.
      = J(w_map) + delta.T * A * delta  by ridge-closed-form.excess(lambda = lambda)
      # Write out $\mathbf{A}$: the excess is two squared lengths.
      = J(w_map) + norm(X * delta)^2 + lambda * norm(delta)^2
      > J(w_map)  # The first is not negative, and the second is positive.

    lemma closed-form  # The posterior has one peak, and the ridge formula gives it.
    argmax(p(w | y), w)
      = argmin(J(w), w)  # The peak is where the loss is least.
      = w_map            # All other weights have a larger loss.
      = inv(X.T * X + lambda * I(d)) * X.T * y  # Write out $\mathbf{A}$.

    # the positive factors in front of the likelihood and the prior
    define C = (2 * pi * sigma^2)^(-n / 2) * (2 * pi * tau^2)^(-d / 2)

    lemma joint  # Likelihood times prior depends on the weights only through the ridge loss.
    p(y | w) * p(w)
      # Put in both, call the two factors in front $C$, and add the exponents.
      = C * exp(-1 / (2 * sigma^2) * norm(y - X * w)^2 - 1 / (2 * tau^2) * norm(w)^2)
          by likelihood; prior
      # Take the first term's factor out of both. What is left is the loss.
      = C * exp(-J(w) / (2 * sigma^2))

    define rho = 1 / tau^2  # the prior precision of each weight

    lemma precision-form  # The same weights, written with the prior's precision.
    w_map
      # The penalty is the noise variance times the prior's precision.
      = inv(X.T * X + sigma^2 * rho * I(d)) * X.T * y
      # Take the noise variance out of the inverse.
      = inv(X.T * X / sigma^2 + rho * I(d)) * (X.T * y / sigma^2)
    """)

    d.formula("lambda", of="joint")
    d.formula("loss", "J(w)", of="joint", meaning=r"the ridge loss at $\mathbf{w}$")
    d.formula("w_map", of="closed-form")

    d.exercise(
        "The noise has standard deviation 3, and the prior standard deviation of each weight is $1/2$. "
        "Which penalty makes ridge give the most probable weights?",
        hint="The penalty is a ratio of *variances*.",
        fresh=True,
        solution=r"""
        3^2 / (1 / 2)^2
          = 36  # The noise variance is 9 and the prior variance is $1/4$.
        """,
    )
    d.exercise(
        r"Some software minimises the *mean* squared residual plus $\kappa \lVert \mathbf{w} \rVert^2$. "
        r"Which $\kappa$ gives the most probable weights?",
        hint="Dividing the whole ridge loss by $n$ does not move its minimum.",
        names="sigma tau n",
        solution=r"""
        lambda / n
          # This is $\kappa$, since !`J(w) / n = norm(y - X * w)^2 / n + lambda / n * norm(w)^2`.
          # On this scale a fixed prior fades as the data grow.
          = sigma^2 / (n * tau^2)
        """,
    )
    d.exercise(
        r"One weight has the prior $\mathcal N(m, \tau^2)$, which is not centred on zero. "
        r"You see one output $y$, drawn from $\mathcal N(xw, \sigma^2)$. What is the most probable weight?",
        hint="Follow the same steps. The penalty now charges for the distance from $m$.",
        names="x y m sigma tau",
        fresh=True,
        solution=r"""
        let x: real                 # the feature
        let m: real                 # the prior mean of the weight
        let sigma: positive         # the standard deviation of the noise
        let tau: positive           # the prior standard deviation of the weight
        w ~ Normal(m, tau^2)        # the weight
        y ~ Normal(x * w, sigma^2)  # the output

        argmax(p(w | y), w)
          # Take minus the logarithm, drop what is free of $w$, and multiply by $2\sigma^2$.
          = argmin((y - x * w)^2 + sigma^2 / tau^2 * (w - m)^2, w)
          # This parabola opens upwards, so set its slope to zero. Ridge now shrinks towards $m$.
          = (tau^2 * x * y + sigma^2 * m) / (tau^2 * x^2 + sigma^2)
        """,
    )
    d.slip(
        "A student reads the penalty off minus the log posterior. Find the wrong line.",
        hint=r"Multiply each line out again, with a noise variance of 4.",
        steps=r"""
        norm(y - X * w)^2 / (2 * sigma^2) + norm(w)^2 / (2 * tau^2)
          # Take out the half.
          = 1 / 2 * (norm(y - X * w)^2 / sigma^2 + norm(w)^2 / tau^2)
          # Name the prior's precision.
          = 1 / 2 * (norm(y - X * w)^2 / sigma^2 + rho * norm(w)^2)
          # Take out the noise variance.
          = 1 / (2 * sigma^2) * (norm(y - X * w)^2 + rho * norm(w)^2)
        """,
        wrong="1 / (2 * sigma^2) * (norm(y - X * w)^2 + rho * norm(w)^2)",
        mended="1 / (2 * sigma^2) * (norm(y - X * w)^2 + sigma^2 * rho * norm(w)^2)",
        explanation=r"It must come out of both terms. Without that, the line holds only when $\sigma = 1$.",
    )

    d.keep(r"""
    lemma stationary
    at(diff(J(w), w), w, w_map) = 0

    lemma mode
    suppose w != w_map
    p(w | y) / at(p(w | y), w, w_map)
      = exp(-(J(w) - J(w_map)) / (2 * sigma^2))
      < 1  by minimiser

    lemma posterior
    p(w | y)
      = C / p(y) * exp(-J(w) / (2 * sigma^2))  by joint
      propto(w) exp(-J(w) / (2 * sigma^2))

    lemma precision
    lambda = sigma^2 * rho

    lemma two-deviations
    Integral(Normal(t | 0, 1 / rho), (t, -2 / sqrt(rho), 2 / sqrt(rho)))
      = Integral(Normal(t | 0, tau^2), (t, -2 * sqrt(tau^2), 2 * sqrt(tau^2)))
      = erf(sqrt(2))  by gaussian-integral.within(mu = 0, v = tau^2, k = 2)
    """)
