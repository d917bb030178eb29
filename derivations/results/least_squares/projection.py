"""The least-squares fit is the shadow of the outputs on the space of the columns."""

from derivations.results.builder import Derivation, result


@result(
    "projection",
    title="Least squares is a projection",
    order=30,
    aliases=("hat matrix", "orthogonal projection", "leverage", "residuals", "orthogonality principle"),
)
def derive(d: Derivation) -> None:
    d.let("n", "size", "the number of observations")
    d.let("d", "size", "the number of weights")
    d.let("X", "matrix(n, d)", "the features, one row for each observation")
    d.let("y", "vector(n)", "the observed outputs")
    d.let("w", "vector(d)", "any weights")
    d.given("invertible(X.T * X)", r"no column of $\mathbf{X}$ is a combination of the others")
    d.define("w_hat", "inv(X.T * X) * X.T * y", "the least-squares weights")
    d.define("y_hat", "X * w_hat", "the fitted outputs")
    d.define("H", "X * inv(X.T * X) * X.T", "the hat matrix")

    c = d.chain("fitted", "One matrix turns the outputs into the fitted outputs.", "y_hat")
    c.equals("X * inv(X.T * X) * X.T * y", why="Write out the least-squares weights.")
    c.equals("H * y", why=r"Everything in front of $\mathbf{y}$ is the hat matrix.")
    c.formula("y_hat")
    c.formula("H")

    c = d.chain("symmetric", "The hat matrix is symmetric.", "H.T")
    c.equals("X * inv(X.T * X).T * X.T", why="Transposing reverses a product.")
    c.equals("H", why=r"$\mathbf{X}^\top \mathbf{X}$ is symmetric, and so is its inverse.")

    c = d.chain("idempotent", "Applying it twice is the same as applying it once.", "H * H")
    c.equals("X * inv(X.T * X) * (X.T * X) * inv(X.T * X) * X.T", why="Write out both factors.")
    c.equals("H", why=r"$\mathbf{X}^\top \mathbf{X}$ cancels one of the inverses.")

    c = d.chain("orthogonal", "The residual is orthogonal to every column.", "X.T * (y - y_hat)")
    c.equals("X.T * (y - X * w_hat)", why="Write out the fitted outputs.", routine=True)
    c.equals("0", why="These are the normal equations.", by="normal-equations.stationary")
    c.formula("residual", "y - y_hat", meaning="the residuals")

    c = d.chain("nearest", "No mixture of the columns is nearer to the outputs.", "norm(y - X * w)^2")
    c.equals(
        "norm(y - y_hat)^2 + norm(X * w - y_hat)^2",
        why="The excess over the least sum of squares is the squared distance from the fit to the other "
        "prediction.",
        by="normal-equations.excess",
    )
    c.at_least("norm(y - y_hat)^2", why="A squared length is never negative.")

    c = d.chain("pythagoras", "The outputs' squared length splits into fit and residual.", "y.T * y")
    c.equals("norm(y_hat + (y - y_hat))^2", why="The outputs are the fit plus the residual.")
    c.equals(
        "y_hat.T * y_hat + 2 * w_hat.T * (X.T * (y - y_hat)) + norm(y - y_hat)^2",
        why=r"Expand, and write $\mathbf{X}\hat{\mathbf{w}}$ for the fit in the cross term.",
    )
    c.equals("y_hat.T * y_hat + norm(y - y_hat)^2", why="The cross term is zero.", by="orthogonal")

    c = d.chain("trace", "The leverages add up to the number of weights.", "Sum(H[i, i], (i, 1, n))")
    c.equals("trace(X * inv(X.T * X) * X.T)", why="The sum of a diagonal is the trace.")
    c.equals("trace(inv(X.T * X) * X.T * X)", why="Inside a trace the first factor may move to the end.")
    c.equals("trace(I(d))", why="A matrix times its inverse is the identity.")
    c.equals("d", why="That identity has $d$ ones on its diagonal.")

    s = d.exercise(
        r"Fit the same model to the residuals $\mathbf{y} - \mathbf{H}\mathbf{y}$. What is the "
        r"squared length of the new fitted outputs?",
        hint=r"The new fit is $\mathbf{H}$ times the residuals. What is $\mathbf{H}\mathbf{H}$?",
    ).solution("norm(H * (y - H * y))^2", names="X y H")
    s.equals("norm(H * y - H * H * y)^2", why="Multiply out.")
    s.equals(
        "0",
        why=r"$\mathbf{H}\mathbf{H} = \mathbf{H}$: the first fit left nothing that the columns can explain.",
        by="idempotent",
    )

    s = d.exercise(
        "A student counts the dimensions left for the residual. Find the wrong line.",
        hint="Write down the shape of each identity matrix.",
    ).solution("trace(I(n) - H)")
    s.equals(
        "n - trace(X * inv(X.T * X) * X.T)", why="The trace of a difference is the difference of traces."
    )
    s.equals("n - trace(inv(X.T * X) * X.T * X)", why="Move the first factor to the end.")
    s.slip(
        "n - trace(I(n))",
        mended="n - trace(I(d))",
        why="A matrix times its inverse is the identity.",
        explanation=r"Moving a factor keeps the trace but changes the shape: $\mathbf{X}^\top \mathbf{X}$ is "
        r"$d \times d$.",
    )
    s.equals("0", why="The identity has $n$ ones on its diagonal.")
