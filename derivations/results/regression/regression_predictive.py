"""A new output is normal, and its variance is the noise's plus our doubt about the curve."""

from derivations.results import densities
from derivations.results.builder import Derivation, Unknown, result

JOINT = "Normal(y_new, x_new.T * w, sigma^2) * MvNormal(w, m, B)"


@result(
    "regression-predictive",
    title="Predicting with error bars",
    order=20,
    aliases=("posterior predictive", "predictive distribution", "prediction interval", "predictive variance"),
)
def derive(d: Derivation) -> None:
    d.use(densities.NORMAL, densities.MULTIVARIATE_NORMAL)
    d.let("n", "size", "the number of observations")
    d.let("d", "size", "the number of weights")
    d.let("X", "matrix(n, d)", "the features, one row for each observation")
    d.let("y", "vector(n)", "the observed outputs")
    d.let("w", "vector(d)", "the unknown weights")
    d.let("sigma", "positive", "the standard deviation of the noise")
    d.let("tau", "positive", "the prior standard deviation of each weight")
    d.let("x_new", "vector(d)", "the features of a new point")
    d.let("y_new", "real", "its output, not yet seen")
    _integral(d)
    _prediction(d)
    _exercises(d)


def _integral(d: Derivation) -> None:
    d.let("m", "vector(d)", "the mean of any normal belief about the weights")
    d.let("B", "posdef(d)", "its covariance")
    d.define("u", "w - m", "how far the weights are from that mean")
    d.define("r", "y_new - x_new.T * m", "how far the new output is from the mean's prediction")
    d.define("q", "x_new.T * B * x_new", "the variance of the curve's height at the new point")
    d.define("P", "inv(B) + x_new * x_new.T / sigma^2", "the matrix of the exponent's quadratic part")
    d.find(
        Unknown("centre", "vector(d)", "where the integrand peaks"),
        stationary="(y_new - x_new.T * w)^2 / sigma^2 + (w - m).T * inv(B) * (w - m)",
        in_terms_of="w",
    )

    c = d.chain("leftover", "One number will be left over from the square.", "x_new.T * inv(P) * x_new")
    c.equals(
        "x_new.T * (B - B * x_new * x_new.T * B / (sigma^2 + q)) * x_new",
        why="Invert with the Sherman-Morrison formula.",
        by="woodbury.rank-one(A = B, x = x_new, s = sigma^2)",
    )
    c.equals("q - q^2 / (sigma^2 + q)", why="Multiply out: the number $q$ appears three times.")
    c.equals("sigma^2 * q / (sigma^2 + q)", why="Put both terms over one denominator.")

    before = "(y_new - x_new.T * w)^2 / sigma^2 + (w - m).T * inv(B) * (w - m)"
    square = "(w - centre).T * P * (w - centre)"
    c = d.chain(
        "exponent", "The two squares in the exponent regroup, so that only one holds the weights.", before
    )
    c.equals("(r - x_new.T * u)^2 / sigma^2 + u.T * inv(B) * u", why="Measure everything from the mean.")
    c.equals(
        "u.T * P * u - 2 * (r / sigma^2 * x_new).T * u + r^2 / sigma^2",
        why=r"Multiply out. The number $\mathbf{x}_\text{new}^\top \mathbf{u}$ is its own transpose, so its "
        r"square joins the other quadratic term in $\mathbf{P}$.",
    )
    c.equals(
        f"{square} + r^2 / sigma^2 - r^2 / sigma^4 * (x_new.T * inv(P) * x_new)",
        why=r"Complete the square in $\mathbf{u}$.",
        by="completing-the-square.matrix(w = u, A = P, g = r / sigma^2 * x_new, c = r^2 / sigma^2)",
    )
    c.equals(
        f"{square} + r^2 / sigma^2 * (1 - q / (sigma^2 + q))",
        why="Put in the number left over.",
        by="leftover",
    )
    c.equals(f"{square} + r^2 / (sigma^2 + q)", why=r"The bracket is $\sigma^2/(\sigma^2 + q)$.")

    c = d.chain(
        "constants", "The normalising constants regroup to match.", "2 * pi * sigma^2 * det(2 * pi * B)"
    )
    c.equals(
        "2 * pi * (sigma^2 * det(B) * det(P)) * det(2 * pi * inv(P))",
        why=r"The determinants of $\mathbf{P}$ and its inverse multiply to 1.",
    )
    c.equals(
        "2 * pi * (sigma^2 + q) * det(2 * pi * inv(P))",
        why="The determinant lemma, for a change of rank one.",
        by="woodbury.rank-one-determinant(A = inv(B), x = x_new / sigma)",
    )

    c = d.chain("joint", "So the integrand is two densities the other way round.", JOINT)
    c.equals(
        f"exp(-({before}) / 2) / sqrt(2 * pi * sigma^2 * det(2 * pi * B))",
        why="Write out both densities. Their exponents add.",
    )
    c.equals(
        f"exp(-({square} + r^2 / (sigma^2 + q)) / 2) / sqrt(2 * pi * sigma^2 * det(2 * pi * B))",
        why="Regroup the exponent.",
        by="exponent",
    )
    c.equals(
        f"exp(-({square} + r^2 / (sigma^2 + q)) / 2) / sqrt(2 * pi * (sigma^2 + q) * det(2 * pi * inv(P)))",
        why="Regroup the constants.",
        by="constants",
    )
    c.equals(
        "Normal(y_new, x_new.T * m, sigma^2 + q) * MvNormal(w, centre, inv(P))",
        why="Each square, with its constant, is a density.",
    )

    c = d.chain("integral", "The weights integrate out.", f"Integral({JOINT}, (w, vector(d)))")
    c.equals(
        "Normal(y_new, x_new.T * m, sigma^2 + q) * Integral(MvNormal(w, centre, inv(P)), (w, vector(d)))",
        why="Factorise the other way round. The first factor is free of the weights.",
        by="joint",
    )
    c.equals(
        "Normal(y_new, x_new.T * m, sigma^2 + q)",
        why="A density integrates to 1.",
        by="gaussian-integral.vector-total(m = centre, C = inv(P))",
    )


def _prediction(d: Derivation) -> None:
    d.define("lambda", "sigma^2 / tau^2", "the penalty that the prior amounts to")
    d.define("V", "sigma^2 * inv(X.T * X + lambda * I(d))", "the posterior covariance")
    d.define("w_map", "inv(X.T * X + lambda * I(d)) * X.T * y", "the posterior mean")
    d.define(
        "joint(w)",
        """Product(Normal(y[i] - row(X, i).T * w, 0, sigma^2), (i, 1, n))
           * Product(Normal(w[j], 0, tau^2), (j, 1, d))""",
        "likelihood times prior",
    )
    d.define("posterior(w)", "joint(w) / Integral(joint(w), (w, vector(d)))", "the density of the weights")
    d.define(
        "predictive",
        "Integral(Normal(y_new, x_new.T * w, sigma^2) * posterior(w), (w, vector(d)))",
        "the density of the new output, whose noise is independent of the rest",
    )
    c = d.chain("predictive", "The new output is normal.", "predictive")
    c.equals(
        "Integral(Normal(y_new, x_new.T * w, sigma^2) * MvNormal(w, w_map, V), (w, vector(d)))",
        why="The posterior is normal.",
        by="regression-posterior.posterior",
    )
    c.equals(
        "Normal(y_new, w_map.T * x_new, sigma^2 + x_new.T * V * x_new)",
        why="This is the integral above, with the posterior as our belief.",
        by="integral(m = w_map, B = V)",
    )
    c.formula("predictive_mean", "w_map.T * x_new", meaning="the mean of the new output")
    c.formula(
        "predictive_variance",
        "sigma^2 + x_new.T * V * x_new",
        meaning="the variance of the new output, noise included",
    )
    c.formula("density", meaning="the predictive density of the new output")

    c = d.chain(
        "curve",
        "The second part of the variance is our doubt about the curve itself.",
        "Expect((x_new.T * w - x_new.T * w_map)^2, (w, w_map, V))",
    )
    c.equals(
        "x_new.T * Expect((w - w_map) * (w - w_map).T, (w, w_map, V)) * x_new",
        why="Write the square as a number times its transpose, and take the features outside.",
    )
    c.equals("x_new.T * V * x_new", why="What is left inside is the covariance of the weights.")
    c.formula("curve_variance", meaning="the variance of the curve's height, without noise")

    c = d.chain(
        "floor",
        "Then the prediction is less certain than the noise alone would make it.",
        "sigma^2 + x_new.T * V * x_new",
        suppose="x_new != 0",
    )
    c.greater_than("sigma^2", why="The posterior covariance is positive definite.")


def _exercises(d: Derivation) -> None:
    s = d.exercise(
        "An intercept and a slope have posterior variances $1/4$ and $1/2$, and covariance $-1/4$. "
        "The noise variance is 1. What is the predictive variance at the input 3?",
        hint="The features are 1 and 3. The covariance counts twice.",
        fresh=True,
    ).solution("1 + 1 / 4 + 2 * 3 * (-1 / 4) + 3^2 * (1 / 2)")
    s.equals("17 / 4", why="Without the covariance we would have said $23/4$.")

    e = d.exercise(
        "You will measure the new point $k$ times, each with its own noise, and average the results. "
        "The curve's height there has variance $q$. What is the variance of the average?",
        hint="All $k$ measurements share one curve. Only the noise averages away.",
    )
    e.let("k", "size", "the number of measurements")
    s = e.solution("q + Sum(sigma^2 / k^2, (i, 1, k))", names="q sigma k")
    s.equals("q + sigma^2 / k", why="Each of the $k$ independent noises enters divided by $k$.")
