"""The weights with the least sum of squared residuals solve the normal equations."""

from derivations.results.builder import Derivation, Unknown, result


@result(
    "normal-equations",
    title="The normal equations",
    order=10,
    aliases=("ordinary least squares", "OLS", "linear regression", "pseudoinverse", "line of best fit"),
)
def derive(d: Derivation) -> None:
    d.let("n", "size", "the number of observations")
    d.let("d", "size", "the number of weights")
    d.let("X", "matrix(n, d)", r"the features; row $i$ is written $\mathbf{x}_i^\top$")
    d.let("y", "vector(n)", "the observed outputs")
    d.let("w", "vector(d)", "any weights")
    d.define("RSS(w)", "norm(y - X * w)^2", "the residual sum of squares")

    c = d.chain(
        "residuals",
        "The sum of the squared misses is the squared length of one vector.",
        "Sum((y[i] - row(X, i).T * w)^2, (i, 1, n))",
    )
    c.equals(
        "Sum((y - X * w)[i]^2, (i, 1, n))",
        why=r"Entry $i$ of $\mathbf{X}\mathbf{w}$ is row $i$ of $\mathbf{X}$ times $\mathbf{w}$.",
    )
    c.equals("RSS(w)", why="The squares of a vector's entries add up to its squared length.")

    c = d.chain("expanded", "The residual sum of squares is a quadratic in the weights.", "RSS(w)")
    c.equals(
        "(y.T - w.T * X.T) * (y - X * w)",
        why="A squared length is the vector's transpose times the vector, and transposing reverses a "
        "product.",
    )
    c.equals("y.T * y - y.T * X * w - w.T * X.T * y + w.T * X.T * X * w", why="Multiply out.", routine=True)
    c.equals(
        "y.T * y - 2 * w.T * X.T * y + w.T * X.T * X * w",
        why=r"$\mathbf{y}^\top \mathbf{X}\mathbf{w}$ is one number, so it equals its own transpose: "
        r"the middle terms are the same.",
    )

    c = d.chain("gradient", "Its gradient vanishes where the normal equations hold.", "diff(RSS(w), w)")
    c.equals(
        "diff(y.T * y - 2 * w.T * X.T * y + w.T * X.T * X * w, w)",
        why="Use the expanded form.",
        by="expanded",
    )
    c.equals(
        "-2 * diff((X.T * y).T * w, w) + diff(w.T * (X.T * X) * w, w)",
        why=r"Differentiate term by term. The first is free of $\mathbf{w}$, and the second is a number, "
        "so we may transpose it.",
    )
    c.equals(
        "-2 * X.T * y + 2 * X.T * X * w",
        why=r"One is a linear form, the other a quadratic form in the symmetric "
        r"$\mathbf{X}^\top \mathbf{X}$.",
        by="gradients.linear(g = X.T * y); gradients.symmetric(A = X.T * X)",
    )
    c.equals("2 * (X.T * X * w - X.T * y)", why="Take out the 2.", routine=True)
    c.formula("gradient", meaning=r"the gradient of the residual sum of squares at $\mathbf{w}$")

    d.given("invertible(X.T * X)", r"no column of $\mathbf{X}$ is a combination of the others")
    d.find(Unknown("w_hat", "vector(d)", "the least-squares weights"), stationary="RSS(w)", in_terms_of="w")

    c = d.chain(
        "stationary", r"The weights $\hat{\mathbf{w}}$ solve the normal equations.", "X.T * (y - X * w_hat)"
    )
    c.equals(
        "X.T * y - X.T * X * inv(X.T * X) * X.T * y", why=r"Multiply out, and write out $\hat{\mathbf{w}}$."
    )
    c.equals("X.T * y - X.T * y", why="A matrix times its inverse is the identity.")
    c.equals("0", why="The terms cancel.", routine=True)
    c.formula("w_hat")

    c = d.chain("excess", "Any other weights cost the same, plus a squared length.", "RSS(w)")
    c.equals(
        "norm((y - X * w_hat) - X * (w - w_hat))^2",
        why=r"Subtract $\mathbf{X}\hat{\mathbf{w}}$ and add it back.",
    )
    c.equals(
        "RSS(w_hat) - 2 * (w - w_hat).T * (X.T * (y - X * w_hat)) + norm(X * (w - w_hat))^2",
        why="Expand the square. The two cross terms are numbers and transposes of each other, so equal.",
    )
    c.equals(
        "RSS(w_hat) + norm(X * (w - w_hat))^2",
        why="By the normal equations the cross term is zero.",
        by="stationary",
    )
    c.formula("least_rss", "RSS(w_hat)", meaning="the least residual sum of squares")

    c = d.chain("minimum", "No weights have a smaller residual sum of squares.", "RSS(w)")
    c.equals("RSS(w_hat) + norm(X * (w - w_hat))^2", why="Split off the excess.", by="excess")
    c.at_least("RSS(w_hat)", why="A squared length is never negative.")

    c = d.chain("unique", "Then the fit is strictly worse.", "RSS(w)", suppose="w != w_hat")
    c.equals("RSS(w_hat) + norm(X * (w - w_hat))^2", why="Split off the excess.", by="excess")
    c.greater_than(
        "RSS(w_hat)",
        why=r"If $\mathbf{X}$ sent $\mathbf{w} - \hat{\mathbf{w}}$ to zero, so would "
        r"$\mathbf{X}^\top \mathbf{X}$; an invertible matrix does that "
        r"only to 0.",
    )

    d.define("X_left", "inv(X.T * X) * X.T", r"the left pseudoinverse of $\mathbf{X}$")
    c = d.chain("left-inverse", r"The left pseudoinverse undoes $\mathbf{X}$ from the left.", "X_left * X")
    c.equals("inv(X.T * X) * (X.T * X)", why="Write it out and regroup.")
    c.equals("I(d)", why="A matrix times its inverse is the identity.")
    c.formula("pseudoinverse", "X_left")

    d.let("M", "matrix(n, n)", "a square matrix of features: as many weights as observations")
    c = d.chain(
        "square",
        "Then the left pseudoinverse is the ordinary inverse.",
        "inv(M.T * M) * M.T",
        suppose="invertible(M)",
    )
    c.equals("inv(M) * inv(M.T) * M.T", why="Invert a product of square matrices in reverse order.")
    c.equals("inv(M)", why=r"$\mathbf{M}^\top$ cancels its inverse.")

    c = d.chain(
        "exact",
        "The fit passes through every point.",
        "M * (inv(M.T * M) * M.T) * y",
        suppose="invertible(M)",
    )
    c.equals("M * inv(M) * y", why="Use the square case.", by="square")
    c.equals("y", why=r"$\mathbf{M}$ cancels its inverse.")

    e = d.exercise(
        r"Fit one constant to the outputs, so that $\mathbf{X}$ is a single column of ones. What "
        r"is its weight?",
        hint="A row of $n$ ones times a column adds up the column's entries.",
        fresh=True,
    )
    e.let("n", "size", "the number of observations")
    e.let("y", "vector(n)", "the observed outputs")
    s = e.solution("inv(ones(n).T * ones(n)) * ones(n).T * y")
    s.equals("ones(n).T * y / n", why="The $n$ ones, squared, add up to $n$.")
    s.equals("Sum(y[i], (i, 1, n)) / n", why="The least-squares constant is the average.")

    s = d.exercise(
        "A student differentiates the residual sum of squares. Find the wrong line.",
        hint=r"Try one weight and one observation: what is the derivative of $x_1^2 w_1^2$?",
    ).solution("diff(RSS(w), w)")
    s.equals("diff(y.T * y - 2 * w.T * X.T * y + w.T * X.T * X * w, w)", why="Expand the square.")
    s.equals("-2 * X.T * y + diff(w.T * X.T * X * w, w)", why="Differentiate the first two terms.")
    s.slip(
        "-2 * X.T * y + X.T * X * w",
        mended="-2 * X.T * y + 2 * X.T * X * w",
        why=r"Differentiating strips off the leading $\mathbf{w}^\top$.",
        explanation="The weights appear twice in the quadratic form, and each appearance contributes once.",
    )
    s.equals("X.T * (X * w - 2 * y)", why=r"Take out $\mathbf{X}^\top$.")
