"""The ridge penalty buys a smaller variance at the price of a bias."""

from derivations.results.builder import Derivation, Unknown, result


def mean(quantity: str) -> str:
    """The average of a quantity over repeated experiments."""
    return f"Expect({quantity}, (y, X * w, sigma^2 * I(n)))"


@result(
    "ridge-bias-variance",
    title="Bias against variance",
    order=40,
    aliases=("bias-variance trade-off", "bias-variance decomposition", "mean squared error", "overfitting"),
)
def derive(d: Derivation) -> None:
    d.let("n", "size", "the number of observations")
    d.let("d", "size", "the number of weights")
    d.let("X", "matrix(n, d)", "the features, the same in every repetition")
    d.let("w", "vector(d)", "the true weights")
    d.let("sigma", "positive", "the standard deviation of the noise")
    d.let("lambda", "positive", "the penalty")
    d.let(
        "y",
        "vector(n)",
        r"the outputs, with mean $\mathbf{X}\mathbf{w}$ and covariance $\sigma^2 \mathbf{I}$",
    )
    d.define("A", "X.T * X + lambda * I(d)", "the matrix of the ridge loss")
    d.define("w_ridge", "inv(A) * X.T * y", "the ridge weights")
    d.define("epsilon", "y - X * w", "the noise")

    c = d.chain("error", "The error has a fixed part and a noisy part.", "w_ridge - w")
    c.equals(
        "inv(A) * X.T * (X * w + epsilon) - w", why="The outputs are the true prediction plus the noise."
    )
    c.equals(
        "inv(A) * (A - lambda * I(d)) * w + inv(A) * X.T * epsilon - w",
        why=r"Multiply out; $\mathbf{X}^\top \mathbf{X}$ is $\mathbf{A}$ without the penalty.",
    )
    c.equals(
        "-lambda * inv(A) * w + inv(A) * X.T * epsilon",
        why=r"$\mathbf{A}$ cancels its inverse, and $\mathbf{w}$ cancels.",
    )

    d.define("bias", "-lambda * inv(A) * w", "the average error")
    c = d.chain("bias", "On average, ridge misses the truth by its bias.", mean("w_ridge - w"))
    c.equals(
        f"bias + inv(A) * X.T * {mean('epsilon')}", why="Fixed terms and factors come out of an expectation."
    )
    c.equals("bias", why="The noise averages to zero.")
    c.formula("bias")

    d.define("covariance", "sigma^2 * inv(A) * X.T * X * inv(A)", "the covariance of the ridge weights")
    c = d.chain(
        "covariance",
        "The noise scatters the estimate around its average.",
        mean("(w_ridge - w - bias) * (w_ridge - w - bias).T"),
    )
    c.equals(
        f"inv(A) * X.T * {mean('epsilon * epsilon.T')} * X * inv(A)",
        why=r"Put in the noisy part and its transpose; the inverse of $\mathbf{A}$ is symmetric.",
    )
    c.equals("covariance", why=r"The noise has covariance $\sigma^2 \mathbf{I}$.")
    c.formula("covariance")

    c = d.chain(
        "decomposition", "The mean squared error is squared bias plus variance.", mean("norm(w_ridge - w)^2")
    )
    c.equals(
        f"bias.T * bias + 2 * bias.T * inv(A) * X.T * {mean('epsilon')} + "
        f"{mean('norm(inv(A) * X.T * epsilon)^2')}",
        why="Expand the square of the two parts, and average term by term.",
    )
    c.equals(
        "bias.T * bias + trace(covariance)",
        why="The cross term averages to zero. The last adds up the variances, the covariance's diagonal.",
    )
    c.formula("mean_squared_error", meaning="the mean squared distance from the true weights")
    c.formula("squared_bias", "bias.T * bias", meaning="the squared length of the bias")
    c.formula("variance", "trace(covariance)", meaning="the sum of the weights' variances")

    d.let("q", "vector(d)", r"a singular direction of $\mathbf{X}$, of length 1")
    d.let("s", "positive", "its singular value")
    singular = ["X.T * X * q = s^2 * q", "q.T * q = 1"]
    c = d.chain(
        "direction", "Along a singular direction the inverse is a division.", "inv(A) * q", suppose=singular
    )
    c.equals(
        "inv(A) * (s^2 * q + lambda * q) / (s^2 + lambda)", why=r"Multiply and divide by $s^2 + \lambda$."
    )
    c.equals(
        "inv(A) * (A * q) / (s^2 + lambda)",
        why=r"$\mathbf{X}^\top \mathbf{X}$ stretches $\mathbf{q}$ by $s^2$.",
    )
    c.equals("q / (s^2 + lambda)", why=r"$\mathbf{A}$ cancels its inverse.")

    c = d.chain(
        "bias-along", "There the bias grows in size with the penalty.", "q.T * bias", suppose=singular
    )
    c.equals(
        "-lambda * (inv(A) * q).T * w",
        why=r"The inverse of $\mathbf{A}$ is symmetric, so it may act on $\mathbf{q}$.",
    )
    c.equals("-lambda / (s^2 + lambda) * q.T * w", why=r"It divides $\mathbf{q}$.", by="direction")

    c = d.chain("variance-along", "And the variance falls.", "q.T * covariance * q", suppose=singular)
    c.equals(
        "sigma^2 * (inv(A) * q).T * X.T * X * (inv(A) * q)", why=r"Let each inverse act on its $\mathbf{q}$."
    )
    c.equals("sigma^2 * q.T * (X.T * X * q) / (s^2 + lambda)^2", why="Each divides it.", by="direction")
    c.equals(
        "sigma^2 * s^2 / (s^2 + lambda)^2",
        why=r"$\mathbf{X}^\top \mathbf{X}$ stretches $\mathbf{q}$ by $s^2$, and $\mathbf{q}$ has length 1.",
    )

    d.summary("c", "q.T * w", "the true weight along the direction", kind="real")
    d.define(
        "risk(lambda)",
        "(lambda^2 * c^2 + sigma^2 * s^2) / (s^2 + lambda)^2",
        "squared bias plus variance along the direction",
    )
    c = d.chain(
        "risk",
        "Together they make the error along that direction.",
        "(q.T * bias)^2 + q.T * covariance * q",
        suppose=singular,
    )
    c.equals(
        "(lambda * c / (s^2 + lambda))^2 + sigma^2 * s^2 / (s^2 + lambda)^2",
        why="Put in both.",
        by="bias-along; variance-along",
    )
    c.equals("risk(lambda)", why="They have the same denominator.")

    c = d.chain("slope", "The risk starts by falling, and turns at most once.", "diff(risk(lambda), lambda)")
    c.equals(
        "2 * lambda * c^2 / (s^2 + lambda)^2 - 2 * (lambda^2 * c^2 + sigma^2 * s^2) / (s^2 + lambda)^3",
        why="Differentiate the numerator, then the denominator.",
    )
    c.equals("2 * s^2 * (lambda * c^2 - sigma^2) / (s^2 + lambda)^3", why="Put both over one denominator.")

    d.find(
        Unknown("lambda_best", "positive", "the best penalty for this direction"),
        stationary="risk(lambda)",
        in_terms_of="lambda",
    )
    c = d.chain(
        "best",
        "Then the risk is strictly larger.",
        "risk(lambda) - risk(lambda_best)",
        suppose=["c != 0", "lambda != lambda_best"],
    )
    c.equals(
        "risk(lambda) - sigma^2 * c^2 / (s^2 * c^2 + sigma^2)",
        why="Put in the best penalty, and cancel a common factor.",
    )
    c.equals(
        "s^2 * c^4 * (lambda - lambda_best)^2 / ((s^2 + lambda)^2 * (s^2 * c^2 + sigma^2))",
        why="Over a common denominator, the numerator is a perfect square.",
    )
    c.greater_than("0", why="Every factor is positive.")

    c = d.chain("gain", "The best penalty beats least squares.", "risk(lambda_best)", suppose="c != 0")
    c.equals("sigma^2 / (s^2 + lambda_best)", why="Put in the best penalty, and cancel a common factor.")
    c.less_than("sigma^2 / s^2", why="A smaller denominator makes a larger fraction.")
    c.equals("risk(0)", why="This is the error with no penalty.")
    c.formula("lambda_best")
    c.formula("least_risk", "risk(lambda_best)", meaning="the least error along the direction")

    s = d.exercise(
        "What does the error along a direction tend to as the penalty grows without bound?",
        hint="Where do the ridge weights go?",
    ).solution("Limit(risk(lambda), lambda, oo)", names="c s sigma")
    s.equals(
        "c^2", why="The estimate goes to zero: no variance is left, and the whole true weight is missed."
    )

    s = d.exercise(
        r"What is the slope of the error along a direction, as a function of $\lambda$, at $\lambda = 0$?",
        hint=r"The squared bias starts as $\lambda^2$, so it has no slope there.",
    ).solution("Limit(diff(risk(lambda), lambda), lambda, 0)", names="c s sigma")
    s.equals(
        "Limit(2 * s^2 * (lambda * c^2 - sigma^2) / (s^2 + lambda)^3, lambda, 0)",
        why="This is the slope found above.",
    )
    s.equals("-2 * sigma^2 / s^4", why="It is negative whatever the truth is: a little penalty always helps.")
