"""Under a normal prior on the weights, the most probable weights are the ridge weights."""

from derivations.results.writing import Derivation, result


@result(
    "ridge-is-map",
    title="Ridge is the most probable fit",
    order=20,
    aliases=(
        "Tikhonov regularisation",
        "weight decay",
        "Gaussian prior",
        "maximum a posteriori",
        "MAP regression",
    ),
)
def derive(d: Derivation) -> None:
    d.use("Normal")
    d.write(r"""
    let n: size          # the number of observations
    let d: size          # the number of weights
    let X: matrix(n, d)  # the features, of any shape and rank; row $i$ is written $\mathbf{x}_i^\top$
    let y: vector(n)     # the observed outputs
    let w: vector(d)     # the unknown weights
    let sigma: positive  # the standard deviation of the noise
    let tau: positive    # the prior standard deviation of each weight

    # the outputs are $\mathbf{X}\mathbf{w}$ plus independent normal noise
    define likelihood(w) = Product(Normal(y[i] - row(X, i).T * w, 0, sigma^2), (i, 1, n))
    # before the data, the weights are independent and normal around zero
    define prior(w) = Product(Normal(w[j], 0, tau^2), (j, 1, d))
    define RSS(w) = norm(y - X * w)^2  # the residual sum of squares

    lemma likelihood  # The likelihood rewards a small residual.
    likelihood(w)
      # Write out the density of the noise that each output needs.
      = Product(exp(-(y[i] - row(X, i).T * w)^2 / (2 * sigma^2)) / sqrt(2 * pi * sigma^2), (i, 1, n))
      # The square root appears $n$ times, and multiplying exponentials adds their exponents.
      = (2 * pi * sigma^2)^(-n / 2) * exp(-Sum((y[i] - row(X, i).T * w)^2, (i, 1, n)) / (2 * sigma^2))
      # The sum is the residual sum of squares.
      = (2 * pi * sigma^2)^(-n / 2) * exp(-RSS(w) / (2 * sigma^2))  by normal-equations.residuals

    lemma prior  # The prior rewards small weights.
    prior(w)
      # Write out the density of each weight.
      = Product(exp(-w[j]^2 / (2 * tau^2)) / sqrt(2 * pi * tau^2), (j, 1, d))
      # Gather the $d$ factors in the same way; the squared weights add up to $\mathbf{w}^\top \mathbf{w}$.
      = (2 * pi * tau^2)^(-d / 2) * exp(-w.T * w / (2 * tau^2))
    """)
    d.find(
        "let lambda: positive  # the penalty that the prior amounts to",
        matching=("likelihood(w) * prior(w)", "exp(-(RSS(w) + lambda * w.T * w) / (2 * sigma^2))"),
        in_terms_of="w",
        up_to="factor",
    )
    d.write(r"""
    # the ridge loss
    define loss(w) = RSS(w) + lambda * w.T * w
    # a positive factor free of $\mathbf{w}$
    define C = (2 * pi * sigma^2)^(-n / 2) * (2 * pi * tau^2)^(-d / 2)

    lemma joint  # Their product depends on the weights only through the ridge loss.
    likelihood(w) * prior(w)
      # Put in both, and call the two factors in front $C$.
      = C * exp(-RSS(w) / (2 * sigma^2)) * exp(-w.T * w / (2 * tau^2))  by likelihood; prior
      # [routine] Add the exponents.
      = C * exp(-RSS(w) / (2 * sigma^2) - w.T * w / (2 * tau^2))
      # Put both terms over the first one's denominator.
      = C * exp(-(RSS(w) + sigma^2 / tau^2 * w.T * w) / (2 * sigma^2))
      # What multiplies $\mathbf{w}^\top \mathbf{w}$ is the penalty $\lambda$.
      = C * exp(-loss(w) / (2 * sigma^2))

    # the density of the outputs, over all weights
    define evidence = Integral(likelihood(w) * prior(w), (w, vector(d)))
    define posterior(w) = likelihood(w) * prior(w) / evidence  # the density of the weights, by Bayes' rule

    lemma posterior  # The lower the ridge loss, the higher the posterior density.
    posterior(w)
      # Divide the product by the evidence.
      = C / evidence * exp(-loss(w) / (2 * sigma^2))  by joint
      # Drop $C$ and the evidence: both are positive and free of $\mathbf{w}$.
      propto(w) exp(-loss(w) / (2 * sigma^2))

    define A = X.T * X + lambda * I(d)  # the matrix of the loss's quadratic part
    """)
    d.find("let w_map: vector(d)  # the most probable weights", stationary="loss(w)", in_terms_of="w")
    d.write(r"""
    lemma stationary  # The loss is flat at one point.
    at(diff(loss(w), w), w, w_map)
      # This is the ridge gradient.
      = at(2 * (A * w - X.T * y), w, w_map)  by ridge-closed-form.gradient(lambda = lambda)
      # Put in the point. $\mathbf{A}$ has an inverse since $\lambda > 0$.
      = 2 * (A * inv(A) * X.T * y - X.T * y)
      = 0  # $\mathbf{A}$ cancels its inverse.

    lemma minimiser  # Then the loss is larger: it has one minimiser.
    suppose w != w_map
    loss(w)
      # Complete the square, as for any ridge loss.
      = loss(w_map) + (w - w_map).T * A * (w - w_map)  by ridge-closed-form.excess(lambda = lambda)
      # Write out $\mathbf{A}$: the excess is two squared lengths.
      = loss(w_map) + norm(X * (w - w_map))^2 + lambda * norm(w - w_map)^2
      > loss(w_map)  # The first is not negative, and the second is positive.

    lemma mode  # Then the posterior is lower: it has one peak.
    suppose w != w_map
    posterior(w) / posterior(w_map)
      # $C$ and the evidence cancel, and dividing exponentials subtracts their exponents.
      = exp(-(loss(w) - loss(w_map)) / (2 * sigma^2))
      < 1  by minimiser  # The loss is larger at $\mathbf{w}$, so the exponent is negative.

    define rho = 1 / tau^2  # the prior precision of each weight

    lemma precision  # The penalty is the prior's precision times the noise variance.
    lambda
      = sigma^2 * rho  # A precision is one over a variance.

    lemma precision-form  # The same weights, written with the prior's precision.
    w_map
      # Replace the penalty.
      = inv(X.T * X + sigma^2 * rho * I(d)) * X.T * y  by precision
      # Take the noise variance out of the inverse.
      = inv(X.T * X / sigma^2 + rho * I(d)) * (X.T * y / sigma^2)

    lemma two-deviations  # The range $\pm 2/\sqrt\rho$ is two prior standard deviations.
    Integral(Normal(t, 0, 1 / rho), (t, -2 / sqrt(rho), 2 / sqrt(rho)))
      # One over the root of a precision is one standard deviation.
      = Integral(Normal(t, 0, tau^2), (t, -2 * sqrt(tau^2), 2 * sqrt(tau^2)))
      # This is the mass of a normal within two standard deviations of its mean.
      = erf(sqrt(2))  by gaussian-integral.within(mu = 0, v = tau^2, k = 2)
    """)

    d.formula("lambda", of="joint")
    d.formula("loss", "loss(w)", of="joint", meaning=r"the ridge loss at $\mathbf{w}$")
    d.formula("w_map", of="stationary")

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
        r"Some software minimises the *mean* squared residual plus $\kappa\,\mathbf{w}^\top \mathbf{w}$. "
        r"Which $\kappa$ gives the most probable weights?",
        hint="Dividing the whole ridge loss by $n$ does not move its minimum.",
        names="sigma tau n d",
        solution=r"""
        suppose w != 0
        (loss(w) / n - RSS(w) / n) / (w.T * w)
          # After dividing the loss by $n$, this is what multiplies $\mathbf{w}^\top \mathbf{w}$.
          = lambda / n
          = sigma^2 / (n * tau^2)  # On this scale a fixed prior fades as the data grow.
        """,
    )
    d.slip(
        "A student reads the penalty off the exponent of the posterior. Find the wrong line.",
        hint=r"Multiply each line out again, with $\sigma = 2$.",
        steps=r"""
        RSS(w) / (2 * sigma^2) + w.T * w / (2 * tau^2)
          # Take out the half.
          = (RSS(w) / sigma^2 + w.T * w / tau^2) / 2
          # Take out the noise variance, which does not move the minimum.
          = (RSS(w) + w.T * w / tau^2) / (2 * sigma^2)
          = (RSS(w) + 1 / tau^2 * w.T * w) / (2 * sigma^2)  # So the penalty is the prior's precision.
        """,
        wrong="(RSS(w) + w.T * w / tau^2) / (2 * sigma^2)",
        mended="(RSS(w) + sigma^2 * w.T * w / tau^2) / (2 * sigma^2)",
        explanation=r"It must come out of both terms. Without that, the line holds only when $\sigma = 1$.",
    )
