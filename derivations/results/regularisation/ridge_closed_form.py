"""With a positive penalty on the squared weights, least squares has exactly one solution for every X."""

from derivations.results.builder import Derivation, Unknown, result


@result(
    "ridge-closed-form",
    title="Ridge regression",
    order=10,
    aliases=("Tikhonov regularisation", "weight decay", "L2 regularization", "penalised least squares"),
)
def derive(d: Derivation) -> None:
    d.let("n", "size", "the number of observations")
    d.let("d", "size", "the number of weights")
    d.let("X", "matrix(n, d)", "the features, of any shape and rank")
    d.let("y", "vector(n)", "the observed outputs")
    d.let("w", "vector(d)", "any weights")
    d.let("lambda", "positive", "the penalty")
    d.define("RSS(w)", "norm(y - X * w)^2", "the residual sum of squares")
    d.define("loss(w)", "RSS(w) + lambda * w.T * w", "the ridge loss")
    d.define("A", "X.T * X + lambda * I(d)", "the matrix of the loss's quadratic part")

    c = d.chain("expanded", "The ridge loss is a quadratic in the weights.", "loss(w)")
    c.equals(
        "y.T * y - 2 * w.T * X.T * y + w.T * X.T * X * w + lambda * w.T * w",
        why="Expand the residual sum of squares.",
        by="normal-equations.expanded",
    )
    c.equals(
        "y.T * y - 2 * w.T * X.T * y + w.T * A * w",
        why=r"Put an identity matrix inside $\mathbf{w}^\top \mathbf{w}$, and collect the two "
        r"quadratic terms.",
    )

    d.let("v", "vector(d)", "any direction")
    c = d.chain(
        "definite",
        r"Then the quadratic part is positive, whatever $\mathbf{X}$ is.",
        "v.T * A * v",
        suppose="v != 0",
    )
    c.equals("norm(X * v)^2 + lambda * v.T * v", why="Multiply out; each part is a squared length.")
    c.at_least("lambda * v.T * v", why="The first may be zero, but is never negative.")
    c.greater_than("0", why=r"The penalty is positive and $\mathbf{v}$ is not zero.")

    c = d.chain("gradient", "The gradient is linear in the weights.", "diff(loss(w), w)")
    c.equals(
        "diff(y.T * y - 2 * w.T * X.T * y + w.T * A * w, w)", why="Use the expanded form.", by="expanded"
    )
    c.equals(
        "-2 * diff((X.T * y).T * w, w) + diff(w.T * A * w, w)",
        why=r"Differentiate term by term. The first is free of $\mathbf{w}$, and the second is a number, "
        "so we may transpose it.",
    )
    c.equals(
        "2 * (A * w - X.T * y)",
        why=r"One is a linear form, the other a quadratic form in the symmetric $\mathbf{A}$. "
        "Take out the 2.",
        by="gradients.linear(g = X.T * y); gradients.symmetric(A = A)",
    )

    d.find(Unknown("w_ridge", "vector(d)", "the ridge weights"), stationary="loss(w)", in_terms_of="w")

    c = d.chain("stationary", "It vanishes at the ridge weights.", "A * w_ridge")
    c.equals("A * inv(A) * X.T * y", why="Write out the weights. A positive definite matrix has an inverse.")
    c.equals("X.T * y", why=r"$\mathbf{A}$ cancels its inverse.")
    c.formula("w_ridge")

    excess = "(w - w_ridge).T * A * (w - w_ridge)"
    c = d.chain("excess", "Any other weights cost the same, plus a positive definite form.", "loss(w)")
    c.equals("y.T * y - 2 * w.T * X.T * y + w.T * A * w", why="Use the expanded form.", by="expanded")
    c.equals(
        f"y.T * y - w_ridge.T * A * w_ridge + {excess}",
        why=r"Complete the square, using the symmetry of $\mathbf{A}$.",
        by="completing-the-square.matrix(A = A, g = X.T * y, c = y.T * y)",
    )
    c.equals(
        f"loss(w_ridge) + {excess}",
        why="At the ridge weights the last term is zero, so the first two are the loss there.",
    )
    c.formula("least_loss", "loss(w_ridge)", meaning="the least value of the ridge loss")

    c = d.chain("minimum", "No weights have a smaller loss than the ridge weights.", "loss(w)")
    c.equals(f"loss(w_ridge) + {excess}", why="Split off the excess.", by="excess")
    c.at_least("loss(w_ridge)", why="A positive definite form is never negative.")

    c = d.chain("unique", "Then the loss is strictly larger.", "loss(w)", suppose="w != w_ridge")
    c.equals(f"loss(w_ridge) + {excess}", why="Split off the excess.", by="excess")
    c.greater_than("loss(w_ridge)", why="The form is positive off zero.", by="definite(v = w - w_ridge)")

    c = d.chain("dual", r"The same weights come from inverting an $n \times n$ matrix.", "w_ridge")
    c.equals("(inv(X.T * X + lambda * I(d)) * X.T) * y", why="Write out the weights.", routine=True)
    c.equals(
        "X.T * inv(X * X.T + lambda * I(n)) * y",
        why=r"Push $\mathbf{X}^\top$ through the inverse.",
        by="woodbury.ridge-push-through",
    )

    e = d.exercise(
        r"Fit one constant to $n$ outputs whose average is $\bar y$, with penalty $\lambda$. What "
        r"is its weight?",
        hint=r"$\mathbf{X}$ is a column of ones, and the outputs add up to $n\bar y$.",
        fresh=True,
    )
    e.let("n", "size", "the number of observations")
    e.let("y", "vector(n)", "the observed outputs")
    e.let("lambda", "positive", "the penalty")
    e.define("ybar", "Sum(y[i], (i, 1, n)) / n", "the average output")
    s = e.solution("inv(ones(n).T * ones(n) + lambda) * ones(n).T * y", names="n ybar lambda")
    s.equals("Sum(y[i], (i, 1, n)) / (n + lambda)", why="A row of ones adds up a column.")
    s.equals("n * ybar / (n + lambda)", why=r"It is the average with $\lambda$ extra observations of zero.")

    s = d.exercise(
        "A student collects the terms of the ridge gradient. Find the wrong line.",
        hint="Which entries of the matrix should the penalty change?",
    ).solution("diff(loss(w), w)")
    s.equals("2 * X.T * (X * w - y) + 2 * lambda * w", why="Differentiate both parts of the loss.")
    s.equals("2 * (X.T * X * w + lambda * w) - 2 * X.T * y", why=r"Gather the terms in $\mathbf{w}$.")
    s.slip(
        "2 * (X.T * X + lambda * ones(d) * ones(d).T) * w - 2 * X.T * y",
        mended="2 * (X.T * X + lambda * I(d)) * w - 2 * X.T * y",
        why=r"Take out $\mathbf{w}$, adding $\lambda$ to every entry of the matrix as `X.T @ X + "
        r"penalty` does.",
        explanation=r"Taking out $\mathbf{w}$ leaves the identity matrix behind: the penalty goes on the "
        r"diagonal "
        "only.",
    )
    s.equals("2 * ((X.T * X + lambda * ones(d) * ones(d).T) * w - X.T * y)", why="Take out the 2.")
