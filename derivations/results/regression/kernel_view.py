"""The same prediction can be written with covariances between points alone, as a Gaussian process."""

from derivations.results import densities
from derivations.results.builder import Derivation, result

DUAL = "inv(X * X.T + lambda * I(n))"


@result(
    "kernel-view",
    title="Regression as a Gaussian process",
    order=80,
    aliases=("Gaussian process", "kernel trick", "kernel ridge regression", "kriging", "function-space view"),
)
def derive(d: Derivation) -> None:
    d.use(densities.NORMAL, densities.MULTIVARIATE_NORMAL)
    d.let("n", "size", "the number of observations")
    d.let("d", "size", "the number of weights")
    d.let("X", "matrix(n, d)", "the features, one row for each observation")
    d.let("y", "vector(n)", "the observed outputs")
    d.let("sigma", "positive", "the standard deviation of the noise")
    d.let("tau", "positive", "the prior standard deviation of each weight")
    d.let("x_new", "vector(d)", "the features of a new point")
    d.let("y_new", "real", "its output, not yet seen")
    d.let("x", "vector(d)", "the features of any other point")
    d.define("lambda", "sigma^2 / tau^2", "the penalty that the prior amounts to")
    d.define("w_map", "inv(X.T * X + lambda * I(d)) * X.T * y", "the posterior mean")
    d.define("V", "sigma^2 * inv(X.T * X + lambda * I(d))", "the posterior covariance")
    d.define("kernel(x, z)", "tau^2 * x.T * z", "the kernel of two points")
    d.summary("K", "tau^2 * X * X.T", "the kernel of each pair of observed points", kind="symmetric(n)")
    d.summary(
        "g", "tau^2 * X * x_new", "the kernel of each observed point with the new one", kind="vector(n)"
    )
    d.summary(
        "kappa", "tau^2 * x_new.T * x_new", "the kernel of the new point with itself", kind="nonnegative"
    )
    d.define("C", "K + sigma^2 * I(n)", "the covariance of the outputs")
    _kernel(d)
    _prediction(d)
    _exercises(d)


def _kernel(d: Derivation) -> None:
    prior = "(w, 0 * ones(d), tau^2 * I(d))"
    c = d.chain(
        "covariance",
        "The kernel is the prior covariance of the curve's heights at two points.",
        f"Expect((x.T * w) * (x_new.T * w), {prior})",
    )
    c.equals(
        f"x.T * Expect(w * w.T, {prior}) * x_new",
        why="The second height is a number, so it equals its transpose. Take the features outside.",
    )
    c.equals("x.T * (tau^2 * I(d)) * x_new", why="The weights have mean zero, so this is their covariance.")
    c.equals("kernel(x, x_new)", why="The identity drops out.")


def _prediction(d: Derivation) -> None:
    c = d.chain(
        "predictive",
        "This is the prediction to be rewritten.",
        "Integral(Normal(y_new, x_new.T * w, sigma^2) * MvNormal(w, w_map, V), (w, vector(d)))",
    )
    c.equals(
        "Normal(y_new, w_map.T * x_new, sigma^2 + x_new.T * V * x_new)",
        why="Average over the posterior of the weights.",
        by="regression-predictive.integral(m = w_map, B = V)",
    )

    c = d.chain("mean", "The predictive mean needs only the kernel.", "w_map.T * x_new")
    c.equals(
        f"x_new.T * (X.T * {DUAL} * y)",
        why="Transpose this number, and use the dual form of the ridge weights.",
        by="ridge-closed-form.dual(lambda = lambda)",
    )
    c.equals(
        "tau^2 * x_new.T * X.T * inv(tau^2 * X * X.T + sigma^2 * I(n)) * y",
        why="Multiply by the prior variance, both outside the inverse and inside it.",
    )
    c.equals("g.T * inv(C) * y", why="The features now appear only in products with each other.")
    c.formula("predictive_mean", meaning="the mean of the new output")

    c = d.chain("variance", "So does the predictive variance.", "sigma^2 + x_new.T * V * x_new")
    c.equals(
        f"sigma^2 + sigma^2 * x_new.T * ((I(d) - X.T * {DUAL} * X) / lambda) * x_new",
        why="Woodbury's identity trades the inverse among weights for one among outputs.",
        by="woodbury.ridge-woodbury(lambda = lambda)",
    )
    c.equals(
        f"sigma^2 + tau^2 * x_new.T * x_new - tau^2 * x_new.T * X.T * {DUAL} * X * x_new",
        why="Multiply out. The noise variance over the penalty is the prior variance.",
    )
    c.equals(
        "sigma^2 + kappa - g.T * inv(C) * g", why="Multiply by the prior variance inside and out, as before."
    )
    c.formula("predictive_variance", meaning="the variance of the new output, noise included")

    d.define("c", "inv(C) * y", "one coefficient for each observation")
    c = d.chain("bumps", "The fitted curve is a sum of kernels, one at each observation.", "g.T * inv(C) * y")
    c.equals("Sum(c[i] * g[i], (i, 1, n))", why="Write the product of two vectors as a sum.")
    c.equals(
        "Sum(c[i] * kernel(row(X, i), x_new), (i, 1, n))",
        why=r"Entry $i$ of $\mathbf{g}$ pairs row $i$ with the new point.",
    )


def _exercises(d: Derivation) -> None:
    s = d.exercise(
        "One output, 3, has been observed with noise variance 1. Each point has kernel 2 with "
        "itself, and the two "
        "points have kernel 1 with each other. What is the predictive variance at the new point?",
        hint=r"With one observation, $\mathbf{C}$ and $\mathbf{g}$ are numbers. Remember the new "
        r"output's noise.",
        fresh=True,
    ).solution("1 + 2 - 1^2 / (2 + 1)")
    s.equals("8 / 3", why="The observation takes $1/3$ off the prior's 3. Its value played no part.")

    e = d.exercise(
        r"An input $t$ has the three features $1$, $\sqrt2\,t$ and $t^2$. What is the kernel "
        r"of the inputs $t$ and $u$?",
        hint="Multiply matching features and add. The sum is a perfect square.",
    )
    e.let("t", "real", "one input")
    e.let("u", "real", "another")
    s = e.solution("tau^2 * (1 * 1 + (sqrt(2) * t) * (sqrt(2) * u) + t^2 * u^2)", names="tau t u")
    s.equals("tau^2 * (1 + t * u)^2", why="This is the polynomial kernel of degree 2.")
