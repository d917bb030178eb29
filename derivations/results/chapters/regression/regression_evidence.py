"""The density of the outputs, with the weights integrated out, in a form for each shape of data."""

from derivations.results.writing import Derivation, result


@result(
    "regression-evidence",
    title="The evidence for a regression",
    order=50,
    aliases=("marginal likelihood", "model selection", "Occam factor", "Occam's razor", "polynomial degree"),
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

    # the outputs are $\mathbf{X}\mathbf{w}$ plus independent normal noise
    define likelihood(w) = Product(Normal(y[i] - row(X, i).T * w, 0, sigma^2), (i, 1, n))
    # before the data, the weights are independent and normal around zero
    define prior(w) = Product(Normal(w[j], 0, tau^2), (j, 1, d))
    define evidence = Integral(likelihood(w) * prior(w), (w, vector(d)))  # the density of the outputs
    define lambda = sigma^2 / tau^2                        # the penalty that the prior amounts to
    define loss(w) = norm(y - X * w)^2 + lambda * w.T * w  # the ridge loss
    define A = X.T * X + lambda * I(d)                     # its $d \times d$ matrix
    define w_map = inv(A) * X.T * y                        # the posterior mean

    lemma weights-form  # The evidence, through a $d \times d$ matrix.
    evidence
      # With the square completed, the integrand is constants times a bell. Take the constants out.
      = (2 * pi * sigma^2)^(-n / 2) * (2 * pi * tau^2)^(-d / 2) * exp(-loss(w_map) / (2 * sigma^2))
          * Integral(exp(-(w - w_map).T * (A / sigma^2) * (w - w_map) / 2), (w, vector(d)))
          by regression-posterior.joint
      # This is a Gaussian integral.
      = (2 * pi * sigma^2)^(-n / 2) * (2 * pi * tau^2)^(-d / 2) * exp(-loss(w_map) / (2 * sigma^2))
          * sqrt(det(2 * pi * sigma^2 * inv(A)))
          by gaussian-integral.vector-bell(m = w_map, C = sigma^2 * inv(A))
      # A factor comes out of a determinant once for each row, and inverting a matrix inverts its determinant.
      = (2 * pi * sigma^2)^(-n / 2) * (2 * pi * tau^2)^(-d / 2) * exp(-loss(w_map) / (2 * sigma^2))
          * (2 * pi * sigma^2)^(d / 2) / sqrt(det(A))
      # In the two powers of $d/2$ only the ratio of the variances is left.
      = (2 * pi * sigma^2)^(-n / 2) * exp(-loss(w_map) / (2 * sigma^2)) * sqrt(lambda^d / det(A))

    lemma log  # Its logarithm is what we compute.
    log(evidence)
      # Put in the evidence.
      = log((2 * pi * sigma^2)^(-n / 2) * exp(-loss(w_map) / (2 * sigma^2)) * sqrt(lambda^d / det(A)))
          by weights-form
      # The logarithm of a product is a sum.
      = -n / 2 * log(2 * pi * sigma^2) - loss(w_map) / (2 * sigma^2) + d / 2 * log(lambda) - log(det(A)) / 2

    define C = sigma^2 * I(n) + tau^2 * X * X.T  # the $n \times n$ covariance of the outputs

    lemma misfit  # The least loss is a quadratic form in the outputs.
    loss(w_map) / sigma^2
      # Multiply out the loss; its two cross terms are equal.
      = (y.T * y - 2 * y.T * X * w_map + w_map.T * A * w_map) / sigma^2
      # Put in the posterior mean. The last term cancels half of the middle one.
      = y.T * ((I(n) - X * inv(A) * X.T) / sigma^2) * y
      # By Woodbury's identity the fraction is the inverse of $\mathbf{C}$.
      = y.T * inv(C) * y  by woodbury.woodbury-data(A = tau^2 * I(d), C = sigma^2 * I(n))

    lemma determinant  # The two determinants differ by a known factor.
    det(C)
      # Take the prior variance out of each row.
      = tau^(2 * n) * det(X * X.T + lambda * I(n))
      # The determinant lemma trades one size for the other.
      = tau^(2 * n) * (lambda^(n - d) * det(A))  by woodbury.ridge-determinant(lambda = lambda)
      = sigma^(2 * n) * det(A) / lambda^d  # The prior variance times the penalty is the noise variance.

    lemma outputs-form  # The evidence, through an $n \times n$ matrix.
    evidence
      # Start from the other form.
      = (2 * pi * sigma^2)^(-n / 2) * exp(-loss(w_map) / (2 * sigma^2)) * sqrt(lambda^d / det(A))
          by weights-form
      # Gather the constants under one power.
      = ((2 * pi)^n * (sigma^(2 * n) * det(A) / lambda^d))^(-1 / 2) * exp(-1 / 2 * (loss(w_map) / sigma^2))
      # Use both identities. This is a normal density with mean zero and covariance $\mathbf{C}$.
      = exp(-y.T * inv(C) * y / 2) / sqrt((2 * pi)^n * det(C))  by misfit; determinant

    lemma log-outputs  # The logarithm of that form.
    log(evidence)
      # Put in the evidence.
      = log(exp(-y.T * inv(C) * y / 2) / sqrt((2 * pi)^n * det(C)))  by outputs-form
      # The logarithm of a quotient is a difference.
      = -(n * log(2 * pi) + log(det(C)) + y.T * inv(C) * y) / 2

    define occam = exp(-w_map.T * w_map / (2 * tau^2)) * sqrt(lambda^d / det(A))  # the Occam factor

    lemma occam  # The evidence is the fit, times a charge for the freedom that bought it.
    evidence
      # Start from the first form.
      = (2 * pi * sigma^2)^(-n / 2) * exp(-loss(w_map) / (2 * sigma^2)) * sqrt(lambda^d / det(A))
          by weights-form
      # Split the loss into residuals and penalty, and send the penalty to the last factor.
      = ((2 * pi * sigma^2)^(-n / 2) * exp(-norm(y - X * w_map)^2 / (2 * sigma^2))) * occam
      # The first two factors are the likelihood of the posterior mean.
      = likelihood(w_map) * occam  by ridge-is-map.likelihood(w = w_map)
    """)

    d.formula("log_evidence", of="log", meaning="the logarithm of the evidence")
    d.formula(
        "evidence",
        "exp(-y.T * inv(C) * y / 2) / sqrt((2 * pi)^n * det(C))",
        of="outputs-form",
        meaning="the density of the outputs",
    )
    d.formula(
        "log_evidence_outputs",
        of="log-outputs",
        meaning=r"the same logarithm, through the $n \times n$ matrix",
    )
    d.formula("occam", of="occam")

    d.exercise(
        "One observation has the features 1 and 1 and the output 0. "
        r"With $\sigma = 1$ and $\tau = 2$, what is the evidence?",
        hint=r"With one observation, $\mathbf{C}$ is a number.",
        solution=r"""
        Normal(0, 0, 1^2 + 2^2 * (1^2 + 1^2))
          = 1 / (3 * sqrt(2 * pi))  # The output has variance 9, and sits at the centre of its density.
        """,
    )
    d.exercise(
        "You add a feature whose column has squared length $c$ and is perpendicular to the outputs and to "
        "all the other columns. By what factor is the evidence multiplied?",
        hint="Its weight is 0, so the loss does not change. "
        r"$\mathbf{A}$ gains the diagonal entry $c + \lambda$.",
        names="c lambda",
        solution=r"""
        let c: positive  # the squared length of the new column

        sqrt(lambda^(d + 1) / (det(A) * (c + lambda))) / sqrt(lambda^d / det(A))
          = sqrt(lambda / (c + lambda))  # It is less than 1: a useless feature is charged for.
        """,
    )
