"""A new output is normal, and its variance is the noise's plus our doubt about the curve."""

from derivations.results.writing import Derivation, result


@result(
    "regression-predictive",
    title="Predicting with error bars",
    order=20,
    aliases=("posterior predictive", "predictive distribution", "prediction interval", "predictive variance"),
)
def derive(d: Derivation) -> None:
    d.use("Normal", "MvNormal")
    d.write(r"""
    let n: size           # the number of observations
    let d: size           # the number of weights
    let X: matrix(n, d)   # the features, one row for each observation
    let y: vector(n)      # the observed outputs
    let w: vector(d)      # the unknown weights
    let sigma: positive   # the standard deviation of the noise
    let tau: positive     # the prior standard deviation of each weight
    let x_new: vector(d)  # the features of a new point
    let y_new: real       # its output, not yet seen
    let m: vector(d)      # the mean of any normal belief about the weights
    let B: posdef(d)      # its covariance

    define u = w - m                               # how far the weights are from that mean
    define r = y_new - x_new.T * m                 # how far the new output is from the mean's prediction
    define q = x_new.T * B * x_new                 # the variance of the curve's height at the new point
    define P = inv(B) + x_new * x_new.T / sigma^2  # the matrix of the exponent's quadratic part
    """)
    d.find(
        "let centre: vector(d)  # where the integrand peaks",
        stationary="(y_new - x_new.T * w)^2 / sigma^2 + (w - m).T * inv(B) * (w - m)",
        in_terms_of="w",
    )
    d.write(r"""
    lemma leftover  # One number will be left over from the square.
    x_new.T * inv(P) * x_new
      # Invert with the Sherman-Morrison formula.
      = x_new.T * (B - B * x_new * x_new.T * B / (sigma^2 + q)) * x_new
          by woodbury.rank-one(A = B, x = x_new, s = sigma^2)
      = q - q^2 / (sigma^2 + q)      # Multiply out: the number $q$ appears three times.
      = sigma^2 * q / (sigma^2 + q)  # Put both terms over one denominator.

    lemma exponent  # The two squares in the exponent regroup, so that only one holds the weights.
    (y_new - x_new.T * w)^2 / sigma^2 + (w - m).T * inv(B) * (w - m)
      # Measure everything from the mean.
      = (r - x_new.T * u)^2 / sigma^2 + u.T * inv(B) * u
      # Multiply out. The number $\mathbf{x}_\text{new}^\top \mathbf{u}$ is its own transpose,
      # so its square joins the other quadratic term in $\mathbf{P}$.
      = u.T * P * u - 2 * (r / sigma^2 * x_new).T * u + r^2 / sigma^2
      # Complete the square in $\mathbf{u}$.
      = (w - centre).T * P * (w - centre) + r^2 / sigma^2 - r^2 / sigma^4 * (x_new.T * inv(P) * x_new)
          by completing-the-square.matrix(w = u, A = P, g = r / sigma^2 * x_new, c = r^2 / sigma^2)
      # Put in the number left over.
      = (w - centre).T * P * (w - centre) + r^2 / sigma^2 * (1 - q / (sigma^2 + q))  by leftover
      = (w - centre).T * P * (w - centre) + r^2 / (sigma^2 + q)  # The bracket is $\sigma^2/(\sigma^2 + q)$.

    lemma constants  # The normalising constants regroup to match.
    2 * pi * sigma^2 * det(2 * pi * B)
      # The determinants of $\mathbf{P}$ and its inverse multiply to 1.
      = 2 * pi * (sigma^2 * det(B) * det(P)) * det(2 * pi * inv(P))
      # The determinant lemma, for a change of rank one.
      = 2 * pi * (sigma^2 + q) * det(2 * pi * inv(P))
          by woodbury.rank-one-determinant(A = inv(B), x = x_new / sigma)

    lemma joint  # So the integrand is two densities the other way round.
    Normal(y_new, x_new.T * w, sigma^2) * MvNormal(w, m, B)
      # Write out both densities. Their exponents add.
      = exp(-((y_new - x_new.T * w)^2 / sigma^2 + (w - m).T * inv(B) * (w - m)) / 2)
          / sqrt(2 * pi * sigma^2 * det(2 * pi * B))
      # Regroup the exponent.
      = exp(-((w - centre).T * P * (w - centre) + r^2 / (sigma^2 + q)) / 2)
          / sqrt(2 * pi * sigma^2 * det(2 * pi * B))  by exponent
      # Regroup the constants.
      = exp(-((w - centre).T * P * (w - centre) + r^2 / (sigma^2 + q)) / 2)
          / sqrt(2 * pi * (sigma^2 + q) * det(2 * pi * inv(P)))  by constants
      # Each square, with its constant, is a density.
      = Normal(y_new, x_new.T * m, sigma^2 + q) * MvNormal(w, centre, inv(P))

    lemma integral  # The weights integrate out.
    Integral(Normal(y_new, x_new.T * w, sigma^2) * MvNormal(w, m, B), (w, vector(d)))
      # Factorise the other way round. The first factor is free of the weights.
      = Normal(y_new, x_new.T * m, sigma^2 + q) * Integral(MvNormal(w, centre, inv(P)), (w, vector(d)))
          by joint
      # A density integrates to 1.
      = Normal(y_new, x_new.T * m, sigma^2 + q)  by gaussian-integral.vector-total(m = centre, C = inv(P))

    define lambda = sigma^2 / tau^2                        # the penalty that the prior amounts to
    define V = sigma^2 * inv(X.T * X + lambda * I(d))      # the posterior covariance
    define w_map = inv(X.T * X + lambda * I(d)) * X.T * y  # the posterior mean
    # likelihood times prior
    define joint(w) = Product(Normal(y[i] - row(X, i).T * w, 0, sigma^2), (i, 1, n))
        * Product(Normal(w[j], 0, tau^2), (j, 1, d))
    # the density of the weights
    define posterior(w) = joint(w) / Integral(joint(w), (w, vector(d)))
    # the density of the new output, whose noise is independent of the rest
    define predictive = Integral(Normal(y_new, x_new.T * w, sigma^2) * posterior(w), (w, vector(d)))

    lemma predictive  # The new output is normal.
    predictive
      # The posterior is normal.
      = Integral(Normal(y_new, x_new.T * w, sigma^2) * MvNormal(w, w_map, V), (w, vector(d)))
          by regression-posterior.posterior
      # This is the integral above, with the posterior as our belief.
      = Normal(y_new, w_map.T * x_new, sigma^2 + x_new.T * V * x_new)  by integral(m = w_map, B = V)

    lemma curve  # The second part of the variance is our doubt about the curve itself.
    Expect((x_new.T * w - x_new.T * w_map)^2, (w, w_map, V))
      # Write the square as a number times its transpose, and take the features outside.
      = x_new.T * Expect((w - w_map) * (w - w_map).T, (w, w_map, V)) * x_new
      = x_new.T * V * x_new  # What is left inside is the covariance of the weights.

    lemma floor  # Then the prediction is less certain than the noise alone would make it.
    suppose x_new != 0
    sigma^2 + x_new.T * V * x_new
      > sigma^2  # The posterior covariance is positive definite.
    """)

    d.formula("predictive_mean", "w_map.T * x_new", of="predictive", meaning="the mean of the new output")
    d.formula(
        "predictive_variance",
        "sigma^2 + x_new.T * V * x_new",
        of="predictive",
        meaning="the variance of the new output, noise included",
    )
    d.formula("density", of="predictive", meaning="the predictive density of the new output")
    d.formula("curve_variance", of="curve", meaning="the variance of the curve's height, without noise")

    d.exercise(
        "An intercept and a slope have posterior variances $1/4$ and $1/2$, and covariance $-1/4$. "
        "The noise variance is 1. What is the predictive variance at the input 3?",
        hint="The features are 1 and 3. The covariance counts twice.",
        fresh=True,
        solution=r"""
        1 + 1 / 4 + 2 * 3 * (-1 / 4) + 3^2 * (1 / 2)
          = 17 / 4  # Without the covariance we would have said $23/4$.
        """,
    )
    d.exercise(
        "You will measure the new point $k$ times, each with its own noise, and average the results. "
        "The curve's height there has variance $q$. What is the variance of the average?",
        hint="All $k$ measurements share one curve. Only the noise averages away.",
        names="q sigma k",
        solution=r"""
        let k: size  # the number of measurements

        q + Sum(sigma^2 / k^2, (i, 1, k))
          = q + sigma^2 / k  # Each of the $k$ independent noises enters divided by $k$.
        """,
    )
