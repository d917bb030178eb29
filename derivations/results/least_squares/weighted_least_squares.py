"""When the noise is unequal, each squared residual counts in proportion to its precision."""

from derivations.results import densities
from derivations.results.builder import Derivation, Unknown, result


@result(
    "weighted-least-squares",
    title="Weighted least squares",
    order=60,
    aliases=("WLS", "heteroscedastic noise", "inverse-variance weighting", "unequal variances"),
)
def derive(d: Derivation) -> None:
    d.use(densities.NORMAL)
    d.let("n", "size", "the number of observations")
    d.let("d", "size", "the number of weights")
    d.let("X", "matrix(n, d)", r"the features; row $i$ is written $\mathbf{x}_i^\top$")
    d.let("y", "vector(n)", "the observed outputs")
    d.let("w", "vector(d)", "any weights")
    d.let("r", "vector(n, positive)", r"the relative precisions: output $i$ has variance $\sigma^2/r_i$")
    d.let("sigma", "positive", "the standard deviation of the noise at relative precision 1")
    d.define("R", "diag(r)", "the relative precisions, down a diagonal")
    d.define(
        "likelihood(w)",
        "Product(Normal(y[i], row(X, i).T * w, sigma^2 / r[i]), (i, 1, n))",
        "each output is its prediction plus independent normal noise of its own variance",
    )
    d.define("loss(w)", "(y - X * w).T * R * (y - X * w)", "the weighted sum of squared residuals")

    c = d.chain("likelihood", "The most likely weights have the least weighted loss.", "likelihood(w)")
    c.equals(
        "Product(sqrt(r[i] / (2 * pi * sigma^2)) * exp(-r[i] * (y[i] - row(X, i).T * w)^2 / (2 * "
        "sigma^2)), (i, 1, n))",
        why="Write out the normal density.",
    )
    c.proportional_to(
        "exp(-Sum(r[i] * (y[i] - row(X, i).T * w)^2, (i, 1, n)) / (2 * sigma^2))",
        "w",
        why=r"Drop the square roots, which are free of $\mathbf{w}$, and add the exponents.",
    )
    c.equals(
        "exp(-loss(w) / (2 * sigma^2))",
        why=r"The diagonal matrix $\mathbf{R}$ multiplies residual $i$ by $r_i$.",
    )

    c = d.chain("gradient", "The loss's gradient gives the weighted normal equations.", "diff(loss(w), w)")
    c.equals(
        "diff(y.T * R * y - 2 * w.T * X.T * R * y + w.T * X.T * R * X * w, w)",
        why=r"Multiply out. $\mathbf{R}$ is symmetric, so the two cross terms are the same number.",
    )
    c.equals(
        "-2 * diff((X.T * R * y).T * w, w) + diff(w.T * (X.T * R * X) * w, w)",
        why=r"Differentiate term by term. The first is free of $\mathbf{w}$, and the second is a number, "
        "so we may transpose it.",
    )
    c.equals(
        "2 * (X.T * R * X * w - X.T * R * y)",
        why="One is a linear form, the other a quadratic form in a symmetric matrix. Take out the 2.",
        by="gradients.linear(g = X.T * R * y); gradients.symmetric(A = X.T * R * X)",
    )

    d.given("invertible(X.T * R * X)", r"no column of $\mathbf{X}$ is a combination of the others")
    d.find(
        Unknown("w_wls", "vector(d)", "the weighted least-squares estimate"),
        stationary="loss(w)",
        in_terms_of="w",
    )

    c = d.chain("stationary", "The estimate solves them.", "X.T * R * (y - X * w_wls)")
    c.equals(
        "X.T * R * y - X.T * R * X * inv(X.T * R * X) * X.T * R * y",
        why="Multiply out, and write out the estimate.",
    )
    c.equals("0", why="A matrix cancels its inverse, and then the two terms cancel.")
    c.formula("w_wls")

    excess = "(w - w_wls).T * (X.T * R * X) * (w - w_wls)"
    c = d.chain("excess", "Any other weights cost the same, plus a weighted sum of squares.", "loss(w)")
    c.equals(
        f"loss(w_wls) - 2 * (w - w_wls).T * (X.T * R * (y - X * w_wls)) + {excess}",
        why="Split the residual into that of the estimate and the change in the prediction, and expand.",
    )
    c.equals(f"loss(w_wls) + {excess}", why="The cross term is zero.", by="stationary")

    c = d.chain("unique", "Then the loss is strictly larger.", "loss(w)", suppose="w != w_wls")
    c.equals(f"loss(w_wls) + {excess}", why="Split off the excess.", by="excess")
    c.greater_than(
        "loss(w_wls)",
        why="The excess adds up the squared changes in the predictions, each times a positive $r_i$. "
        "The columns are independent, so some prediction has changed.",
    )

    d.define("B", "inv(X.T * R * X) * X.T * R", "the matrix that turns outputs into the estimate")
    c = d.chain(
        "covariance",
        r"If $\mathbf{w}$ is the truth, the estimate scatters around it with this covariance.",
        "Expect((w_wls - w) * (w_wls - w).T, (y, X * w, sigma^2 * inv(R)))",
    )
    c.equals(
        "B * Expect((y - X * w) * (y - X * w).T, (y, X * w, sigma^2 * inv(R))) * B.T",
        why=r"$\mathbf{B}$ undoes $\mathbf{X}$, so the error is $\mathbf{B}$ times the noise; fixed "
        r"matrices come out on each side.",
    )
    c.equals("B * (sigma^2 * inv(R)) * B.T", why="What is left inside is the covariance of the noise.")
    c.equals(
        "sigma^2 * inv(X.T * R * X) * (X.T * R * X) * inv(X.T * R * X)",
        why=r"Write out $\mathbf{B}$; one $\mathbf{R}$ cancels.",
    )
    c.equals("sigma^2 * inv(X.T * R * X)", why="The middle factor cancels one of the inverses.")
    c.formula("covariance", meaning="the covariance of the estimate")

    c = d.chain(
        "equal", "With equal precisions it is ordinary least squares.", "w_wls", suppose=["r = ones(n)"]
    )
    c.equals("inv(X.T * X) * X.T * y", why=r"$\mathbf{R}$ is the identity.")

    s = d.exercise(
        r"Fit one constant to outputs $\mathbf{y}$ with relative precisions $\mathbf{r}$. What is "
        r"the estimate?",
        hint=r"$\mathbf{X}$ is a column of ones, so both products are plain sums.",
    ).solution("inv(ones(n).T * R * ones(n)) * ones(n).T * R * y", names="r y n")
    s.equals("r.T * y / Sum(r[i], (i, 1, n))", why="It is the average of the outputs, weighted by precision.")

    e = d.exercise(
        "One scale reads 10 g with standard deviation 1 g, another 15 g with standard deviation 2 g. "
        "What is the most likely mass, in grams?",
        hint="A precision is one over a *variance*.",
        fresh=True,
    )
    s = e.solution("(10 / 1^2 + 15 / 2^2) / (1 / 1^2 + 1 / 2^2)")
    s.equals("(4 * 10 + 15) / 5", why="The first reading counts four times as much as the second.")
    s.equals("11", why="Add up.", routine=True)
