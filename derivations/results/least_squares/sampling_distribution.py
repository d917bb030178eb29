"""Over repeated experiments the least-squares weights are right on average, with covariance σ²(XᵀX)⁻¹."""

from derivations.results.builder import Derivation, result


def mean(quantity: str) -> str:
    """The average of a quantity over repeated experiments."""
    return f"Expect({quantity}, (y, X * w, sigma^2 * I(n)))"


@result(
    "sampling-distribution",
    title="How far the estimate scatters",
    order=50,
    aliases=("sampling distribution", "standard error", "unbiased estimator", "Gauss-Markov theorem", "BLUE"),
)
def derive(d: Derivation) -> None:
    d.let("n", "size", "the number of observations")
    d.let("d", "size", "the number of weights")
    d.let("X", "matrix(n, d)", "the features, the same in every repetition")
    d.let("w", "vector(d)", "the true weights")
    d.let("sigma", "positive", "the standard deviation of the noise")
    d.let(
        "y",
        "vector(n)",
        r"the outputs, with mean $\mathbf{X}\mathbf{w}$ and covariance $\sigma^2 \mathbf{I}$",
    )
    d.given("invertible(X.T * X)", r"no column of $\mathbf{X}$ is a combination of the others")
    d.define("X_left", "inv(X.T * X) * X.T", r"the left pseudoinverse of $\mathbf{X}$")
    d.define("w_hat", "X_left * y", "the least-squares weights")
    d.define("epsilon", "y - X * w", "the noise")

    c = d.chain("error", "The estimate's error is the noise, passed through the pseudoinverse.", "w_hat - w")
    c.equals("X_left * (X * w + epsilon) - w", why="The outputs are the true prediction plus the noise.")
    c.equals("X_left * X * w + X_left * epsilon - w", why="Multiply out.", routine=True)
    c.equals(
        "X_left * epsilon", why=r"The pseudoinverse undoes $\mathbf{X}$.", by="normal-equations.left-inverse"
    )

    c = d.chain("mean", "On average the estimate is the truth.", mean("w_hat"))
    c.equals(f"X_left * {mean('y')}", why="A fixed matrix comes out of an expectation.")
    c.equals("X_left * X * w", why=r"The outputs have mean $\mathbf{X}\mathbf{w}$.")
    c.equals("w", why=r"The pseudoinverse undoes $\mathbf{X}$.", by="normal-equations.left-inverse")

    c = d.chain(
        "covariance",
        "Its covariance is set by the noise and the inputs.",
        mean("(w_hat - w) * (w_hat - w).T"),
    )
    c.equals(mean("X_left * epsilon * epsilon.T * X_left.T"), why="Put in the error, and its transpose.")
    c.equals(
        f"X_left * {mean('epsilon * epsilon.T')} * X_left.T", why="Fixed matrices come out on each side."
    )
    c.equals(
        "X_left * (sigma^2 * I(n)) * X_left.T", why="What is left inside is the covariance of the noise."
    )
    c.equals("sigma^2 * inv(X.T * X) * (X.T * X) * inv(X.T * X)", why="Write out the pseudoinverse.")
    c.equals("sigma^2 * inv(X.T * X)", why=r"$\mathbf{X}^\top \mathbf{X}$ cancels one of the inverses.")
    c.formula("covariance", meaning="the covariance of the least-squares weights")

    d.define("H", "X * inv(X.T * X) * X.T", "the hat matrix")
    c = d.chain(
        "residuals", "On average the residuals are smaller than the noise.", mean("norm(y - X * w_hat)^2")
    )
    c.equals(
        mean("norm((I(n) - H) * epsilon)^2"),
        why=r"The residual is $(\mathbf{I} - \mathbf{H})\mathbf{y}$, and $\mathbf{I} - \mathbf{H}$ "
        r"sends $\mathbf{X}\mathbf{w}$ to 0.",
    )
    c.equals(
        mean("epsilon.T * (I(n) - 2 * H + H * H) * epsilon"), why=r"Multiply out; $\mathbf{H}$ is symmetric."
    )
    c.equals(
        mean("epsilon.T * (I(n) - H) * epsilon"),
        why=r"$\mathbf{H}\mathbf{H}$ is $\mathbf{H}$.",
        by="projection.idempotent",
    )
    c.equals(
        "sigma^2 * (n - Sum(H[i, i], (i, 1, n)))",
        why=r"A product $\epsilon_i\epsilon_j$ averages to $\sigma^2$ if $i = j$ and to 0 otherwise.",
    )
    c.equals("(n - d) * sigma^2", why=r"The diagonal of $\mathbf{H}$ adds up to $d$.", by="projection.trace")
    c.formula("expected_rss", meaning="the average of the least residual sum of squares")

    d.let("B", "matrix(d, n)", r"the matrix of a rival estimate $\mathbf{B}\mathbf{y}$")
    d.let("x_new", "vector(d)", "the features at which we predict")
    c = d.chain(
        "gauss-markov",
        "No other unbiased linear estimate gives a steadier prediction.",
        mean("(x_new.T * (B * y - w))^2"),
        suppose="B * X = I(d)",
    )
    c.equals(
        mean("(x_new.T * B * epsilon)^2"),
        why=r"$\mathbf{B}$ also undoes $\mathbf{X}$, so its error is $\mathbf{B}$ times the noise.",
    )
    c.equals("sigma^2 * x_new.T * B * B.T * x_new", why=r"The noise has covariance $\sigma^2 \mathbf{I}$.")
    c.equals(
        "sigma^2 * x_new.T * inv(X.T * X) * x_new + sigma^2 * norm((B - X_left).T * x_new)^2",
        why=r"Write $\mathbf{B}$ as the pseudoinverse plus a rest. The rest times $\mathbf{X}$ is 0, "
        r"so the cross terms vanish.",
    )
    c.at_least(
        "sigma^2 * x_new.T * inv(X.T * X) * x_new",
        why="Drop the squared length. What remains is the variance of the least-squares prediction.",
    )

    s = d.exercise(
        "Measure each of the $n$ inputs four times in place of once. What is the new covariance "
        "of the weights?",
        hint=r"$\mathbf{X}^\top \mathbf{X}$ is a sum with one term for each row.",
    ).solution("sigma^2 * inv(4 * X.T * X)", names="sigma X")
    s.equals("sigma^2 / 4 * inv(X.T * X)", why="Four times the data halves every standard error.")

    e = d.exercise(
        r"Fit a line through the origin, with $n$ measurements all at the input $t$ and noise $\sigma$. "
        "What is the standard error of the slope?",
        hint=r"$\mathbf{X}$ is one column whose entries are all $t$. The standard error is the root of "
        r"the variance.",
        fresh=True,
    )
    e.let("n", "size", "the number of observations")
    e.let("t", "positive", "the input")
    e.let("sigma", "positive", "the standard deviation of the noise")
    s = e.solution("sqrt(sigma^2 / norm(t * ones(n))^2)")
    s.equals("sqrt(sigma^2 / (n * t^2))", why="The column has $n$ entries, each with square $t^2$.")
    s.equals("sigma / (t * sqrt(n))", why="Going twice as far out is worth four times the measurements.")
