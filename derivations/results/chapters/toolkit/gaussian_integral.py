"""The normal density integrates to 1, and its two parameters are its mean and its variance."""

from derivations.results.writing import Derivation, result


@result(
    "gaussian-integral",
    title="The Gaussian integral",
    order=20,
    name="Normal density, mean and variance",
    headline="bell",
    aliases=("normal distribution", "68-95-99.7 rule", "error function", "multivariate normal", "bell curve"),
)
def derive(d: Derivation) -> None:
    d.write(r"""
    let mu: real            # the centre of the bell
    let v: positive         # the variance of the bell: the square of its width
    define sigma = sqrt(v)  # the standard deviation of the bell

    x ~ Normal(mu, v)  # a quantity with a normal density

    lemma density  # The normal density is a bell, times a constant.
    Normal(x | mu, v)
      = 1 / sqrt(2 * pi * v) * exp(-(x - mu)^2 / (2 * v))  # This is its definition.

    lemma standard  # The area under the standard bell.
    Integral(exp(-z^2 / 2), (z, -oo, oo))
      # The two halves are mirror images.
      = 2 * Integral(exp(-z^2 / 2), (z, 0, oo))
      # Substitute $\sqrt{2u}$ for $z$. Its slope is
      # !`let u: positive; diff(sqrt(2 * u), u) = 1 / sqrt(2 * u)`.
      = 2 * Integral(exp(-u) / sqrt(2 * u), (u, 0, oo))
      # Take the constants outside.
      = sqrt(2) * Integral(u^(-1/2) * exp(-u), (u, 0, oo))
      # This is the Gamma integral with shape $1/2$ and rate 1.
      = sqrt(2) * Gamma(1/2)  by beta-gamma-integrals.gamma(a = 1/2, b = 1)
      = sqrt(2 * pi)  # !`Gamma(1/2) = sqrt(pi)`, a cited fact.

    # Moving the bell leaves its area alone; stretching it by $\sigma$ multiplies the area by $\sigma$.
    lemma bell
    Integral(exp(-(x - mu)^2 / (2 * v)), (x, -oo, oo))
      # Substitute $\mu + \sigma z$ for $x$, and $\sigma\,dz$ for $dx$.
      # The square becomes !`let z: real; (sigma * z)^2 = v * z^2`.
      = sigma * Integral(exp(-z^2 / 2), (z, -oo, oo))
      = sigma * sqrt(2 * pi)  by standard  # This is the standard bell.
      = sqrt(2 * pi * v)                   # [routine] Put $\sigma$ under the root.

    lemma total  # The normal density integrates to 1.
    Integral(Normal(x | mu, v), (x, -oo, oo))
      # Write out the density, and take its constant outside.
      = 1 / sqrt(2 * pi * v) * Integral(exp(-(x - mu)^2 / (2 * v)), (x, -oo, oo))
      = sqrt(2 * pi * v) / sqrt(2 * pi * v)  by bell  # Put in the area of the bell.
      = 1                                             # [routine] Cancel.

    lemma mean  # The mean is the centre of the bell.
    E[x]
      # Weight each value by its density.
      = Integral(x * Normal(x | mu, v), (x, -oo, oo))
      # Substitute $\mu + \sigma z$ for $x$. The $\sigma$ of $dx$ cancels the one in the density's constant.
      = Integral((mu + sigma * z) * Normal(z | 0, 1), (z, -oo, oo))
      # Split the integral in two.
      = mu * Integral(Normal(z | 0, 1), (z, -oo, oo)) + sigma * Integral(z * Normal(z | 0, 1), (z, -oo, oo))
      # The second integrand is the derivative of minus the standard density, which is 0 at both ends.
      = mu * Integral(Normal(z | 0, 1), (z, -oo, oo))
      = mu  by total(mu = 0, v = 1)  # The density integrates to 1.

    lemma variance  # The variance is the second parameter.
    Var[x]
      # Average the squared distance from the mean, which is $\mu$.
      = Integral((x - mu)^2 * Normal(x | mu, v), (x, -oo, oo))
      # Substitute $\mu + \sigma z$ for $x$, and take the constants outside.
      = v / sqrt(2 * pi) * Integral(z^2 * exp(-z^2 / 2), (z, -oo, oo))
      # Integrate by parts: differentiate $z$ and integrate $z e^{-z^2/2}$.
      # The boundary term $-z e^{-z^2/2}$ is 0 at both ends.
      = v / sqrt(2 * pi) * Integral(exp(-z^2 / 2), (z, -oo, oo))
      = v / sqrt(2 * pi) * sqrt(2 * pi)  by standard  # This is the standard bell.
      = v                                             # [routine] Cancel.

    let k: positive  # a number of standard deviations

    lemma within  # The probability within $k$ standard deviations of the mean depends on $k$ alone.
    Pr(abs(x - mu) <= k * sigma)
      # A probability is an area under the density.
      = Integral(Normal(x | mu, v), (x, mu - k * sigma, mu + k * sigma))
      # Substitute $\mu + \sigma z$ for $x$. Both $\mu$ and $\sigma$ leave the integrand and the limits.
      = 1 / sqrt(2 * pi) * Integral(exp(-z^2 / 2), (z, -k, k))
      = 2 / sqrt(2 * pi) * Integral(exp(-z^2 / 2), (z, 0, k))  # The two halves are mirror images.
      = 2 / sqrt(pi) * Integral(exp(-u^2), (u, 0, k / sqrt(2)))  # Substitute $\sqrt{2}\,u$ for $z$.
      = erf(k / sqrt(2))                                       # This is the definition of the error function.
    """)

    d.formula("area", of="bell", meaning="the area under the bell of height 1")
    d.formula("within", of="within", meaning="the probability within $k$ standard deviations of the mean")

    d.exercise(
        r"Find $\mathbb{E}[x^2]$, where $x$ is normal with mean $\mu$ and variance $v$.",
        hint=r"Write $x^2$ as $(x - \mu)^2 + 2\mu x - \mu^2$. You know the mean of each term.",
        solution=r"""
        E[x^2]
          = E[(x - mu)^2 + 2 * mu * x - mu^2]  # Rewrite $x^2$ around the mean.
          = Var[x] + 2 * mu * E[x] - mu^2      # Average term by term.
          = v + 2 * mu * mu - mu^2             # Put in the variance and the mean.
          = v + mu^2                           # Collect the terms.
        """,
    )
    d.slip(
        r"A weight $w$ is normal with mean 0 and precision $\rho$, that is, variance $1/\rho$. "
        r"A student finds the probability that it lies within $2/\sqrt{\rho}$ of 0. Which line is wrong?",
        hint=r"The error function is an area under $e^{-u^2}$, with no 2 in the exponent.",
        fresh=True,
        steps=r"""
        let rho: positive  # the precision of the weight
        w ~ Normal(0, 1 / rho)  # the weight

        Pr(abs(w) <= 2 / sqrt(rho))
          # The two halves are mirror images.
          = 2 * Integral(Normal(w | 0, 1 / rho), (w, 0, 2 / sqrt(rho)))
          = 2 * Integral(Normal(z | 0, 1), (z, 0, 2))  # Measure $w$ in standard deviations.
          = erf(2)                                     # Write it with the error function.
        """,
        wrong="erf(2)",
        mended="erf(2 / sqrt(2))",
        explanation=r"Going from $e^{-z^2/2}$ to $e^{-u^2}$ divides the upper limit by $\sqrt{2}$.",
    )

    d.afresh()
    d.write(r"""
    let d: size       # the number of entries of the vector
    let m: vector(d)  # the centre of the bell in $d$ dimensions
    let C: posdef(d)  # the covariance matrix of the bell in $d$ dimensions

    w ~ Normal(m, C)  # a vector with a normal density

    lemma vector-density  # The normal density of a vector is a bell too.
    Normal(w | m, C)
      = 1 / sqrt(det(2 * pi * C)) * exp(-(w - m).T * inv(C) * (w - m) / 2)  # This is its definition.

    lemma vector-bell  # The volume under a bell in $d$ dimensions.
    Integral(exp(-(w - m).T * inv(C) * (w - m) / 2), (w, vector(d)))
      # Substitute $\mathbf{m} + \mathbf{z}$ for $\mathbf{w}$. A shift does not change volumes.
      = Integral(exp(-z.T * inv(C) * z / 2), (z, vector(d)))
      # The Gaussian integral in $d$ dimensions, a cited fact.
      = sqrt((2 * pi)^d * det(C))
      # Multiplying each of $d$ rows by $2\pi$ multiplies a determinant by $(2\pi)^d$.
      = sqrt(det(2 * pi * C))

    lemma vector-total  # The normal density of a vector integrates to 1.
    Integral(Normal(w | m, C), (w, vector(d)))
      # Write out the density, and take its constant outside.
      = 1 / sqrt(det(2 * pi * C)) * Integral(exp(-(w - m).T * inv(C) * (w - m) / 2), (w, vector(d)))
      = 1  by vector-bell  # The integral is the volume just found.

    lemma vector-mean  # The mean is the centre of the bell.
    E[w]
      = Integral(w * Normal(w | m, C), (w, vector(d)))  # Weight each vector by its density.
      = m                                               # This mean is part of the cited fact.

    lemma vector-covariance  # The covariance matrix is the second parameter.
    Cov[w]
      # Entry $i, j$ averages the product of two distances from the mean.
      = Integral((w - m) * (w - m).T * Normal(w | m, C), (w, vector(d)))
      = C  # This too is part of the cited fact.
    """)

    d.formula("volume", of="vector-bell", meaning="the volume under the bell of height 1 in $d$ dimensions")
