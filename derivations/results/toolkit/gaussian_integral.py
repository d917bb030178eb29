"""The normal density integrates to 1, and its two parameters are its mean and its variance."""

from derivations.results import densities
from derivations.results.builder import Derivation, result


@result(
    "gaussian-integral",
    title="The Gaussian integral",
    order=20,
    aliases=("normal distribution", "68-95-99.7 rule", "error function", "multivariate normal", "bell curve"),
)
def derive(d: Derivation) -> None:
    d.use(densities.NORMAL, densities.MULTIVARIATE_NORMAL)
    d.let("mu", "real", "the centre of the bell")
    d.let("v", "positive", "the width parameter, which turns out to be the variance")
    d.define("sigma", "sqrt(v)", "the standard deviation")
    _area(d)
    _moments(d)
    _intervals(d)
    _vectors(d)
    _exercises(d)


def _area(d: Derivation) -> None:
    c = d.chain("standard", "The area under the standard bell.", "Integral(exp(-z^2 / 2), (z, -oo, oo))")
    c.equals("2 * Integral(exp(-z^2 / 2), (z, 0, oo))", why="The two halves are mirror images.")
    c.equals(
        "2 * Integral(exp(-u) / sqrt(2 * u), (u, 0, oo))",
        why="Substitute $z = \\sqrt{2u}$, so that $dz = du/\\sqrt{2u}$.",
    )
    c.equals(
        "sqrt(2) * Integral(u^(-1/2) * exp(-u), (u, 0, oo))", why="Take the constants outside.", routine=True
    )
    c.equals(
        "sqrt(2) * Gamma(1/2)",
        why="This is the Gamma integral with shape $1/2$ and rate 1.",
        by="beta-gamma-integrals.gamma(a = 1/2, b = 1)",
    )
    c.equals("sqrt(2 * pi)", why="$\\Gamma(1/2) = \\sqrt{\\pi}$, a cited fact.")

    c = d.chain(
        "bell",
        "Moving the bell leaves its area alone; stretching it by $\\sigma$ multiplies the area by $\\sigma$.",
        "Integral(exp(-(x - mu)^2 / (2 * v)), (x, -oo, oo))",
    )
    c.equals(
        "sigma * Integral(exp(-z^2 / 2), (z, -oo, oo))",
        why="Substitute $x = \\mu + \\sigma z$, so that $dx = \\sigma\\,dz$ and $(x - \\mu)^2 = v z^2$.",
    )
    c.equals("sigma * sqrt(2 * pi)", why="This is the standard bell.", by="standard")
    c.equals("sqrt(2 * pi * v)", why="Put $\\sigma$ under the root.", routine=True)
    c.formula("area", meaning="the area under the bell of height 1")

    c = d.chain("total", "The normal density integrates to 1.", "Integral(Normal(x, mu, v), (x, -oo, oo))")
    c.equals(
        "1 / sqrt(2 * pi * v) * Integral(exp(-(x - mu)^2 / (2 * v)), (x, -oo, oo))",
        why="Write out the density, and take its constant outside.",
    )
    c.equals("sqrt(2 * pi * v) / sqrt(2 * pi * v)", why="Put in the area of the bell.", by="bell")
    c.equals("1", why="Cancel.", routine=True)


def _moments(d: Derivation) -> None:
    c = d.chain("mean", "Its mean is $\\mu$.", "Integral(x * Normal(x, mu, v), (x, -oo, oo))")
    c.equals(
        "Integral((mu + sigma * z) * Normal(z, 0, 1), (z, -oo, oo))",
        why="Substitute $x = \\mu + \\sigma z$. The $\\sigma$ of $dx$ cancels the one in the "
        "density's constant.",
    )
    c.equals(
        """mu * Integral(Normal(z, 0, 1), (z, -oo, oo))
           + sigma * Integral(z * Normal(z, 0, 1), (z, -oo, oo))""",
        why="Split the integral in two.",
    )
    c.equals(
        "mu * Integral(Normal(z, 0, 1), (z, -oo, oo))",
        why="The second integrand is the derivative of minus the standard density, which is 0 at both ends.",
    )
    c.equals("mu", why="The density integrates to 1.", by="total(mu = 0, v = 1)")

    c = d.chain("variance", "Its variance is $v$.", "Integral((x - mu)^2 * Normal(x, mu, v), (x, -oo, oo))")
    c.equals(
        "v / sqrt(2 * pi) * Integral(z^2 * exp(-z^2 / 2), (z, -oo, oo))",
        why="Substitute $x = \\mu + \\sigma z$, and take the constants outside.",
    )
    c.equals(
        "v / sqrt(2 * pi) * Integral(exp(-z^2 / 2), (z, -oo, oo))",
        why="Integrate by parts: differentiate $z$ and integrate $z e^{-z^2/2}$. "
        "The boundary term $-z e^{-z^2/2}$ is 0 at both ends.",
    )
    c.equals("v / sqrt(2 * pi) * sqrt(2 * pi)", why="This is the standard bell.", by="standard")
    c.equals("v", why="Cancel.", routine=True)


def _intervals(d: Derivation) -> None:
    d.let("k", "positive", "a number of standard deviations")

    c = d.chain(
        "within",
        "The probability within $k$ standard deviations of the mean depends on $k$ alone.",
        "Integral(Normal(x, mu, v), (x, mu - k * sigma, mu + k * sigma))",
    )
    c.equals(
        "1 / sqrt(2 * pi) * Integral(exp(-z^2 / 2), (z, -k, k))",
        why="Substitute $x = \\mu + \\sigma z$. Both $\\mu$ and $\\sigma$ leave the integrand and "
        "the limits.",
    )
    c.equals("2 / sqrt(2 * pi) * Integral(exp(-z^2 / 2), (z, 0, k))", why="The two halves are mirror images.")
    c.equals("2 / sqrt(pi) * Integral(exp(-u^2), (u, 0, k / sqrt(2)))", why="Substitute $z = \\sqrt{2}\\,u$.")
    c.equals("erf(k / sqrt(2))", why="This is the definition of the error function.")
    c.formula("within", meaning="the probability within $k$ standard deviations of the mean")


def _vectors(d: Derivation) -> None:
    d.let("d", "size", "the number of entries of a random vector")
    d.let("m", "vector(d)", "its centre")
    d.let("C", "posdef(d)", "the matrix that turns out to be its covariance")

    c = d.chain(
        "vector-bell",
        "The volume under a bell in $d$ dimensions.",
        "Integral(exp(-(w - m).T * inv(C) * (w - m) / 2), (w, vector(d)))",
    )
    c.equals(
        "Integral(exp(-z.T * inv(C) * z / 2), (z, vector(d)))",
        why="Substitute $\\mathbf{w} = \\mathbf{m} + \\mathbf{z}$. A shift does not change volumes.",
    )
    c.equals("sqrt((2 * pi)^d * det(C))", why="The Gaussian integral in $d$ dimensions, a cited fact.")
    c.equals(
        "sqrt(det(2 * pi * C))",
        why="Multiplying each of $d$ rows by $2\\pi$ multiplies a determinant by $(2\\pi)^d$.",
    )
    c.formula("volume", meaning="the volume under the bell of height 1 in $d$ dimensions")

    c = d.chain(
        "vector-total",
        "The normal density of a vector integrates to 1.",
        "Integral(MvNormal(w, m, C), (w, vector(d)))",
    )
    c.equals(
        "1 / sqrt(det(2 * pi * C)) * Integral(exp(-(w - m).T * inv(C) * (w - m) / 2), (w, vector(d)))",
        why="Write out the density, and take its constant outside.",
    )
    c.equals("1", why="The integral is the volume just found.", by="vector-bell")

    c = d.chain(
        "vector-mean", "Its mean is $\\mathbf{m}$.", "Integral(w * MvNormal(w, m, C), (w, vector(d)))"
    )
    c.equals(
        """m * Integral(MvNormal(w, m, C), (w, vector(d)))
           + Integral((w - m) * MvNormal(w, m, C), (w, vector(d)))""",
        why="Write $\\mathbf{w}$ as $\\mathbf{m} + (\\mathbf{w} - \\mathbf{m})$, and split the integral.",
    )
    c.equals(
        "m * Integral(MvNormal(w, m, C), (w, vector(d)))",
        why="The density is the same at $\\mathbf{m} + \\mathbf{z}$ and $\\mathbf{m} - \\mathbf{z}$, so "
        "opposite points cancel in the "
        "second integral.",
    )
    c.equals("m", why="The density integrates to 1.", by="vector-total")

    c = d.chain(
        "vector-covariance",
        "Its covariance matrix is $\\mathbf{C}$.",
        "Integral((w - m) * (w - m).T * MvNormal(w, m, C), (w, vector(d)))",
    )
    c.equals("C", why="This is part of the same cited fact.")


def _exercises(d: Derivation) -> None:
    s = d.exercise(
        "Find the mean of $x^2$ under the normal density with mean $\\mu$ and variance $v$.",
        hint="Write $x^2$ as $(x - \\mu)^2 + 2\\mu x - \\mu^2$. You know the mean of each term.",
    ).solution("Integral(x^2 * Normal(x, mu, v), (x, -oo, oo))")
    s.equals(
        "Integral(((x - mu)^2 + 2 * mu * x - mu^2) * Normal(x, mu, v), (x, -oo, oo))",
        why="Rewrite $x^2$ around the mean.",
    )
    s.equals("v + 2 * mu * mu - mu^2", why="Use the variance, the mean and the total, in turn.")
    s.equals("v + mu^2", why="Collect the terms.")

    e = d.exercise(
        "A weight has a normal prior with mean 0 and precision $\\rho$, that is, variance $1/\\rho$. "
        "This argument says that $\\pm 2/\\sqrt{\\rho}$ holds as much as three standard deviations do. "
        "Which line is wrong?",
        hint="What is the standard deviation, and how many of them is $2/\\sqrt{\\rho}$?",
    )
    e.let("rho", "positive", "the precision")
    s = e.solution("Integral(Normal(x, 0, 1 / rho), (x, -2 / sqrt(rho), 2 / sqrt(rho)))")
    s.equals(
        "2 * Integral(Normal(x, 0, 1 / rho), (x, 0, 2 / sqrt(rho)))", why="The two halves are mirror images."
    )
    s.slip(
        "2 * Integral(Normal(z, 0, 1), (z, 0, 3))",
        mended="2 * Integral(Normal(z, 0, 1), (z, 0, 2))",
        why="Measure $x$ in standard deviations.",
        explanation="The standard deviation is $1/\\sqrt{\\rho}$, so the upper limit is two of "
        "them, not three.",
    )
    s.equals("erf(3 / sqrt(2))", why="Write it with the error function.")
