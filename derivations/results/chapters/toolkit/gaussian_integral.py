"""The normal density integrates to 1, and its two parameters are its mean and its variance."""

from derivations.results.writing import Derivation, result


@result(
    "gaussian-integral",
    title="The Gaussian integral",
    order=20,
    aliases=("normal distribution", "68-95-99.7 rule", "error function", "multivariate normal", "bell curve"),
)
def derive(d: Derivation) -> None:
    d.use("Normal", "MvNormal")
    d.write(r"""
    let mu: real            # the centre of the bell
    let v: positive         # the width parameter, which turns out to be the variance
    define sigma = sqrt(v)  # the standard deviation

    lemma standard  # The area under the standard bell.
    Integral(exp(-z^2 / 2), (z, -oo, oo))
      # The two halves are mirror images.
      = 2 * Integral(exp(-z^2 / 2), (z, 0, oo))
      # Substitute $z = \sqrt{2u}$, so that $dz = du/\sqrt{2u}$.
      = 2 * Integral(exp(-u) / sqrt(2 * u), (u, 0, oo))
      # [routine] Take the constants outside.
      = sqrt(2) * Integral(u^(-1/2) * exp(-u), (u, 0, oo))
      # This is the Gamma integral with shape $1/2$ and rate 1.
      = sqrt(2) * Gamma(1/2)  by beta-gamma-integrals.gamma(a = 1/2, b = 1)
      = sqrt(2 * pi)  # $\Gamma(1/2) = \sqrt{\pi}$, a cited fact.

    # Moving the bell leaves its area alone; stretching it by $\sigma$ multiplies the area by $\sigma$.
    lemma bell
    Integral(exp(-(x - mu)^2 / (2 * v)), (x, -oo, oo))
      # Substitute $x = \mu + \sigma z$, so that $dx = \sigma\,dz$ and $(x - \mu)^2 = v z^2$.
      = sigma * Integral(exp(-z^2 / 2), (z, -oo, oo))
      = sigma * sqrt(2 * pi)  by standard  # This is the standard bell.
      = sqrt(2 * pi * v)                   # [routine] Put $\sigma$ under the root.

    lemma total  # The normal density integrates to 1.
    Integral(Normal(x, mu, v), (x, -oo, oo))
      # Write out the density, and take its constant outside.
      = 1 / sqrt(2 * pi * v) * Integral(exp(-(x - mu)^2 / (2 * v)), (x, -oo, oo))
      = sqrt(2 * pi * v) / sqrt(2 * pi * v)  by bell  # Put in the area of the bell.
      = 1                                             # [routine] Cancel.

    lemma mean  # Its mean is $\mu$.
    Integral(x * Normal(x, mu, v), (x, -oo, oo))
      # Substitute $x = \mu + \sigma z$. The $\sigma$ of $dx$ cancels the one in the density's constant.
      = Integral((mu + sigma * z) * Normal(z, 0, 1), (z, -oo, oo))
      # Split the integral in two.
      = mu * Integral(Normal(z, 0, 1), (z, -oo, oo)) + sigma * Integral(z * Normal(z, 0, 1), (z, -oo, oo))
      # The second integrand is the derivative of minus the standard density, which is 0 at both ends.
      = mu * Integral(Normal(z, 0, 1), (z, -oo, oo))
      = mu  by total(mu = 0, v = 1)  # The density integrates to 1.

    lemma variance  # Its variance is $v$.
    Integral((x - mu)^2 * Normal(x, mu, v), (x, -oo, oo))
      # Substitute $x = \mu + \sigma z$, and take the constants outside.
      = v / sqrt(2 * pi) * Integral(z^2 * exp(-z^2 / 2), (z, -oo, oo))
      # Integrate by parts: differentiate $z$ and integrate $z e^{-z^2/2}$.
      # The boundary term $-z e^{-z^2/2}$ is 0 at both ends.
      = v / sqrt(2 * pi) * Integral(exp(-z^2 / 2), (z, -oo, oo))
      = v / sqrt(2 * pi) * sqrt(2 * pi)  by standard  # This is the standard bell.
      = v                                             # [routine] Cancel.

    let k: positive  # a number of standard deviations

    lemma within  # The probability within $k$ standard deviations of the mean depends on $k$ alone.
    Integral(Normal(x, mu, v), (x, mu - k * sigma, mu + k * sigma))
      # Substitute $x = \mu + \sigma z$. Both $\mu$ and $\sigma$ leave the integrand and the limits.
      = 1 / sqrt(2 * pi) * Integral(exp(-z^2 / 2), (z, -k, k))
      = 2 / sqrt(2 * pi) * Integral(exp(-z^2 / 2), (z, 0, k))  # The two halves are mirror images.
      = 2 / sqrt(pi) * Integral(exp(-u^2), (u, 0, k / sqrt(2)))  # Substitute $z = \sqrt{2}\,u$.
      = erf(k / sqrt(2))                                       # This is the definition of the error function.

    let d: size       # the number of entries of a random vector
    let m: vector(d)  # its centre
    let C: posdef(d)  # the matrix that turns out to be its covariance

    lemma vector-bell  # The volume under a bell in $d$ dimensions.
    Integral(exp(-(w - m).T * inv(C) * (w - m) / 2), (w, vector(d)))
      # Substitute $\mathbf{w} = \mathbf{m} + \mathbf{z}$. A shift does not change volumes.
      = Integral(exp(-z.T * inv(C) * z / 2), (z, vector(d)))
      # The Gaussian integral in $d$ dimensions, a cited fact.
      = sqrt((2 * pi)^d * det(C))
      # Multiplying each of $d$ rows by $2\pi$ multiplies a determinant by $(2\pi)^d$.
      = sqrt(det(2 * pi * C))

    lemma vector-total  # The normal density of a vector integrates to 1.
    Integral(MvNormal(w, m, C), (w, vector(d)))
      # Write out the density, and take its constant outside.
      = 1 / sqrt(det(2 * pi * C)) * Integral(exp(-(w - m).T * inv(C) * (w - m) / 2), (w, vector(d)))
      = 1  by vector-bell  # The integral is the volume just found.

    lemma vector-mean  # Its mean is $\mathbf{m}$.
    Integral(w * MvNormal(w, m, C), (w, vector(d)))
      # Write $\mathbf{w}$ as $\mathbf{m} + (\mathbf{w} - \mathbf{m})$, and split the integral.
      = m * Integral(MvNormal(w, m, C), (w, vector(d)))
          + Integral((w - m) * MvNormal(w, m, C), (w, vector(d)))
      # The density is the same at $\mathbf{m} + \mathbf{z}$ and $\mathbf{m} - \mathbf{z}$,
      # so opposite points cancel in the second integral.
      = m * Integral(MvNormal(w, m, C), (w, vector(d)))
      = m  by vector-total  # The density integrates to 1.

    lemma vector-covariance  # Its covariance matrix is $\mathbf{C}$.
    Integral((w - m) * (w - m).T * MvNormal(w, m, C), (w, vector(d)))
      = C  # This is part of the same cited fact.
    """)

    d.formula("area", of="bell", meaning="the area under the bell of height 1")
    d.formula("within", of="within", meaning="the probability within $k$ standard deviations of the mean")
    d.formula("volume", of="vector-bell", meaning="the volume under the bell of height 1 in $d$ dimensions")

    d.exercise(
        r"Find the mean of $x^2$ under the normal density with mean $\mu$ and variance $v$.",
        hint=r"Write $x^2$ as $(x - \mu)^2 + 2\mu x - \mu^2$. You know the mean of each term.",
        solution=r"""
        Integral(x^2 * Normal(x, mu, v), (x, -oo, oo))
          # Rewrite $x^2$ around the mean.
          = Integral(((x - mu)^2 + 2 * mu * x - mu^2) * Normal(x, mu, v), (x, -oo, oo))
          = v + 2 * mu * mu - mu^2  # Use the variance, the mean and the total, in turn.
          = v + mu^2                # Collect the terms.
        """,
    )
    d.slip(
        r"A weight has a normal prior with mean 0 and precision $\rho$, that is, variance "
        r"$1/\rho$. This argument says that $\pm 2/\sqrt{\rho}$ holds as much as three "
        "standard deviations do. Which line is wrong?",
        hint=r"What is the standard deviation, and how many of them is $2/\sqrt{\rho}$?",
        steps=r"""
        let rho: positive  # the precision

        Integral(Normal(x, 0, 1 / rho), (x, -2 / sqrt(rho), 2 / sqrt(rho)))
          = 2 * Integral(Normal(x, 0, 1 / rho), (x, 0, 2 / sqrt(rho)))  # The two halves are mirror images.
          = 2 * Integral(Normal(z, 0, 1), (z, 0, 3))                    # Measure $x$ in standard deviations.
          = erf(3 / sqrt(2))                                            # Write it with the error function.
        """,
        wrong="2 * Integral(Normal(z, 0, 1), (z, 0, 3))",
        mended="2 * Integral(Normal(z, 0, 1), (z, 0, 2))",
        explanation=r"The standard deviation is $1/\sqrt{\rho}$, "
        "so the upper limit is two of them, not three.",
    )
