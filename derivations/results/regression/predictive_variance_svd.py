"""Predictions are sure along the directions that the data cover, and unsure across them."""

from derivations.results.builder import Derivation, result

INVERSE = "Q * inv(D) * Q.T + (I(d) - Q * Q.T) / lambda"


@result(
    "predictive-variance-svd",
    title="Why error bars widen away from the data",
    order=30,
    aliases=("singular value decomposition", "SVD", "extrapolation", "epistemic uncertainty", "leverage"),
)
def derive(d: Derivation) -> None:
    d.let("n", "size", "the number of observations")
    d.let("d", "size", "the number of weights")
    d.let("r", "size", r"the rank of $\mathbf{X}$")
    d.let("U", "matrix(n, r)", "the singular directions among the outputs, as columns")
    d.let("s", "vector(r, positive)", "the singular values")
    d.let("Q", "matrix(d, r)", "the directions that the features cover, as columns")
    d.let("sigma", "positive", "the standard deviation of the noise")
    d.let("tau", "positive", "the prior standard deviation of each weight")
    d.let("x_new", "vector(d)", "the features of a new point")
    d.given("U.T * U = I(r)", r"the columns of $\mathbf{U}$ are perpendicular and of length 1")
    d.given("Q.T * Q = I(r)", r"so are those of $\mathbf{Q}$")
    d.define("lambda", "sigma^2 / tau^2", "the penalty that the prior amounts to")
    d.define("X", "U * diag(s) * Q.T", "the features, in their singular value decomposition")
    d.define("A", "X.T * X + lambda * I(d)", "the matrix of the ridge loss")
    d.define("V", "sigma^2 * inv(A)", "the posterior covariance")
    d.define("D", "diag(s)^2 + lambda * I(r)", r"the diagonal matrix with entries $s_k^2 + \lambda$")
    d.define("z", "Q.T * x_new", "the new point's coordinates along the covered directions")
    d.define("unseen", "x_new - Q * z", "the part of it that no covered direction reaches")
    _split(d)
    _compare(d)
    _exercises(d)


def _split(d: Derivation) -> None:
    c = d.chain(
        "identity", r"To invert $\mathbf{A}$, undo each stretch. Check by multiplying.", f"A * ({INVERSE})"
    )
    c.equals("(A * Q) * inv(D) * Q.T + (A - (A * Q) * Q.T) / lambda", why="Multiply out.")
    c.equals(
        "(Q * D) * inv(D) * Q.T + (A - (Q * D) * Q.T) / lambda",
        why=r"$\mathbf{A}$ only stretches each covered direction.",
        by="ridge-svd.stretch(lambda = lambda)",
    )
    c.equals(
        "Q * Q.T + (Q * diag(s)^2 * Q.T + lambda * I(d) - Q * D * Q.T) / lambda",
        why=r"Cancel $\mathbf{D}$, and write out $\mathbf{A}$ using "
        r"$\mathbf{U}^\top \mathbf{U} = \mathbf{I}$.",
    )
    c.equals("Q * Q.T + (I(d) - Q * Q.T)", why="The singular values cancel, and then so does the penalty.")
    c.equals("I(d)", why="The covered and the uncovered parts make up the whole.")

    c = d.chain("covariance", "So the covariance has a covered part and an uncovered part.", "V")
    c.equals(f"sigma^2 * inv(A) * (A * ({INVERSE}))", why="Multiply by that identity.", by="identity")
    c.equals(f"sigma^2 * ({INVERSE})", why=r"$\mathbf{A}$ cancels its inverse.")
    c.equals(
        "sigma^2 * Q * inv(D) * Q.T + tau^2 * (I(d) - Q * Q.T)",
        why="The noise variance over the penalty is the prior variance.",
    )

    d.define("doubt(s)", "sigma^2 / (s^2 + lambda)", "the variance along a direction with singular value $s$")
    c = d.chain(
        "variance",
        "The predictive variance has one term for each direction.",
        "sigma^2 + x_new.T * V * x_new",
    )
    c.equals(
        "sigma^2 + sigma^2 * z.T * inv(D) * z + tau^2 * (x_new.T * x_new - z.T * z)",
        why="Put in the covariance, and multiply by the new point on both sides.",
        by="covariance",
    )
    c.equals(
        "sigma^2 + sigma^2 * z.T * inv(D) * z + tau^2 * norm(unseen)^2",
        why="By Pythagoras, the last bracket is the squared length of the unseen part.",
    )
    c.equals(
        "sigma^2 + Sum(doubt(s[k]) * z[k]^2, (k, 1, r)) + tau^2 * norm(unseen)^2",
        why="A diagonal matrix acts entry by entry.",
    )
    c.formula("predictive_variance", meaning="the variance of the new output, noise included")


def _compare(d: Derivation) -> None:
    d.let("s_k", "positive", "one singular value")
    d.let("s_j", "positive", "another")
    c = d.chain(
        "along", "Along a covered direction, a large singular value forces a small variance.", "doubt(s_k)"
    )
    c.less_than("sigma^2 / s_k^2", why="Dropping the penalty makes the denominator smaller.")
    c.formula("doubt", "doubt(s_k)", meaning="the variance along a direction with singular value $s_k$")

    c = d.chain(
        "ordered", "Then the better covered direction is the surer.", "doubt(s_k)", suppose="s_k > s_j"
    )
    c.less_than("doubt(s_j)", why="The numerators are equal, and the first denominator is the larger.")

    c = d.chain("below-prior", "Every covered direction is surer than the prior was.", "doubt(s_k)")
    c.less_than("sigma^2 / lambda", why="This time drop the singular value from the denominator.")
    c.equals("tau^2", why="Write out the penalty.")

    c = d.chain(
        "across",
        "Then the point lies across all the data, and the prior's variance is untouched.",
        "x_new.T * V * x_new",
        suppose="Q.T * x_new = 0",
    )
    c.equals(
        "sigma^2 * z.T * inv(D) * z + tau^2 * (x_new.T * x_new - z.T * z)",
        why="Split the covariance as before.",
        by="covariance",
    )
    c.equals("tau^2 * x_new.T * x_new", why=r"All the coordinates $\mathbf{z}$ are zero.")

    c = d.chain(
        "at-the-data",
        "At the observed points themselves, the curve's variance is small on average.",
        "Sum(row(X, i).T * V * row(X, i), (i, 1, n)) / n",
    )
    c.equals("trace(X * V * X.T) / n", why="The terms are the diagonal entries of one matrix.")
    c.equals("sigma^2 / n * trace(X * inv(A) * X.T)", why="Write out the covariance.")
    c.less_than(
        "sigma^2 / n * r",
        why="The trace is ridge's effective degrees of freedom, which are fewer than the rank.",
        by="ridge-svd.fewer(lambda = lambda)",
    )


def _exercises(d: Derivation) -> None:
    s = d.exercise(
        r"The data cover one direction, with singular value 3, and $\sigma = \tau = 1$. A new "
        r"point lies 2 along "
        "that direction and 1 across it. What is its predictive variance?",
        hint="There are three terms: the noise, the covered part and the unseen part.",
        fresh=True,
    ).solution("1 + 2^2 / (3^2 + 1) + 1^2")
    s.equals("12 / 5", why="The short step across adds 1, and the long step along only $2/5$.")

    e = d.exercise(
        "You repeat the whole experiment, so that every row appears $m$ times. "
        "What does the variance along a direction with singular value $s_k$ become?",
        hint=r"$\mathbf{X}^\top \mathbf{X}$ is multiplied by $m$.",
    )
    e.let("m", "size", "the number of copies")
    s = e.solution("doubt(sqrt(m) * s_k)", names="sigma tau lambda s_k m")
    s.equals(
        "sigma^2 / (m * s_k^2 + lambda)",
        why=r"It falls to zero as $m$ grows, while an uncovered direction stays at $\tau^2$.",
    )
