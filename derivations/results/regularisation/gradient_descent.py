"""The ridge loss is convex, and a short enough step against its gradient always lowers it."""

from derivations.results.builder import Derivation, result


@result(
    "gradient-descent",
    title="Gradient descent",
    order=80,
    aliases=("steepest descent", "learning rate", "step size", "convexity", "weight decay", "line search"),
)
def derive(d: Derivation) -> None:
    d.let("n", "size", "the number of observations")
    d.let("d", "size", "the number of weights")
    d.let("X", "matrix(n, d)", "the features, of any shape and rank")
    d.let("y", "vector(n)", "the observed outputs")
    d.let("w", "vector(d)", "the weights so far")
    d.let("lambda", "nonnegative", "the penalty; 0 gives least squares")
    d.let("v", "vector(d)", "any move")
    d.define("RSS(w)", "norm(y - X * w)^2", "the residual sum of squares")
    d.define("loss(w)", "RSS(w) + lambda * w.T * w", "the ridge loss")
    d.define("A", "X.T * X + lambda * I(d)", "the matrix of the loss's quadratic part")
    d.define("g", "2 * (A * w - X.T * y)", r"the gradient of the loss at $\mathbf{w}$")

    c = d.chain("gradient", "The gradient needs no inverse.", "diff(loss(w), w)")
    c.equals(
        "2 * (X.T * X * w - X.T * y) + 2 * lambda * w",
        why="Add the penalty's gradient to that of least squares.",
        by="normal-equations.gradient",
    )
    c.equals("g", why=r"Collect the terms in $\mathbf{w}$.")
    c.formula("gradient", "g")
    c.formula("loss", "loss(w)", meaning=r"the loss at $\mathbf{w}$")

    c = d.chain("move", "A move changes the loss by a slope term and a curvature term.", "loss(w + v)")
    c.equals("norm((y - X * w) - X * v)^2 + lambda * norm(w + v)^2", why="Write out the loss.")
    c.equals(
        "loss(w) - 2 * (y - X * w).T * X * v + 2 * lambda * w.T * v + norm(X * v)^2 + lambda * v.T * v",
        why="Expand both squares.",
    )
    c.equals(
        "loss(w) + g.T * v + v.T * A * v", why=r"Collect the terms with one $\mathbf{v}$, and those with two."
    )

    c = d.chain("tangent", "The loss lies above each of its tangent planes.", "loss(w + v)")
    c.equals(
        "loss(w) + g.T * v + norm(X * v)^2 + lambda * v.T * v", why="Write out the curvature term.", by="move"
    )
    c.at_least("loss(w) + g.T * v", why="Squared lengths are never negative.")

    d.let("t", "probability", "a fraction of the move")
    c = d.chain("convex", "The loss is convex: it never rises above a chord.", "loss(w + t * v)")
    c.equals(
        "loss(w) + t * g.T * v + t^2 * v.T * A * v", why=r"Make the move $t\mathbf{v}$.", by="move(v = t * v)"
    )
    c.equals(
        "(1 - t) * loss(w) + t * loss(w + v) - t * (1 - t) * v.T * A * v",
        why=r"Replace the slope term, using the whole move $\mathbf{v}$.",
        by="move",
    )
    c.at_most("(1 - t) * loss(w) + t * loss(w + v)", why="The curvature term is never negative.")

    d.let("eta", "positive", "the step size")
    d.define("w_next", "w - eta * g", "the weights after one step")
    c = d.chain("update", "A step shrinks the weights, then corrects them by the residual.", "w_next")
    c.equals("w - 2 * eta * (X.T * X * w + lambda * w - X.T * y)", why="Write out the gradient.")
    c.equals(
        "(1 - 2 * eta * lambda) * w + 2 * eta * X.T * (y - X * w)",
        why=r"Gather the multiples of $\mathbf{w}$.",
    )
    c.formula("w_next")

    c = d.chain("step", "The gain is linear in the step size, the cost quadratic.", "loss(w_next)")
    c.equals(
        "loss(w) - eta * g.T * g + eta^2 * g.T * A * g",
        why=r"Make the move $-\eta \mathbf{g}$.",
        by="move(v = -eta * g)",
    )

    d.let("L", "positive", r"a bound on the curvature, such as the largest eigenvalue of $\mathbf{A}$")
    c = d.chain(
        "descent",
        "Then a step lowers the loss.",
        "loss(w_next)",
        suppose=["g.T * A * g <= L * g.T * g", "eta * L < 1", "g != 0"],
    )
    c.equals("loss(w) - eta * g.T * g + eta^2 * g.T * A * g", why="Take the step.", by="step")
    c.at_most("loss(w) - eta * g.T * g + eta^2 * L * g.T * g", why="Bound the curvature.")
    c.equals("loss(w) - eta * (1 - eta * L) * g.T * g", why="Take out the common factor.", routine=True)
    c.less_than("loss(w)", why="All three factors are positive.")

    d.let("Q", "matrix(d, d)", r"the eigenvectors of $\mathbf{A}$, as columns")
    d.let("kappa", "vector(d)", r"the eigenvalues of $\mathbf{A}$")
    d.let("u", "vector(d)", "a move, measured along the eigenvectors")
    c = d.chain(
        "diagonal",
        "A diagonal matrix curves no more than its largest entry.",
        "u.T * diag(kappa) * u",
        suppose="kappa <= L",
    )
    c.equals("Sum(kappa[k] * u[k]^2, (k, 1, d))", why="A diagonal matrix leaves only the squared terms.")
    c.at_most("Sum(L * u[k]^2, (k, 1, d))", why="No entry exceeds $L$.")
    c.equals("L * u.T * u", why="A sum of squared entries is a squared length.")

    c = d.chain(
        "curvature",
        "The largest eigenvalue is such a bound, for every direction.",
        "v.T * (Q * diag(kappa) * Q.T) * v",
        suppose=["Q * Q.T = I(d)", "kappa <= L"],
    )
    c.equals("(Q.T * v).T * diag(kappa) * (Q.T * v)", why=r"Measure $\mathbf{v}$ along the eigenvectors.")
    c.at_most("L * (Q.T * v).T * (Q.T * v)", why="Now the matrix is diagonal.", by="diagonal(u = Q.T * v)")
    c.equals("L * v.T * v", why=r"$\mathbf{Q}\mathbf{Q}^\top$ is the identity.")

    c = d.chain(
        "overshoot",
        "Where the curvature reaches the bound, a longer step raises the loss.",
        "loss(w_next)",
        suppose=["g.T * A * g = L * g.T * g", "eta * L > 1", "g != 0"],
    )
    c.equals("loss(w) + eta * (eta * L - 1) * g.T * g", why="Take the step, with that curvature.", by="step")
    c.greater_than("loss(w)", why="All three factors are positive.")

    c = d.chain(
        "error",
        "Each step multiplies the error, the weights less the minimiser, by one fixed matrix.",
        "w_next - inv(A) * X.T * y",
        suppose="invertible(A)",
    )
    c.equals(
        "w - inv(A) * X.T * y - 2 * eta * A * (w - inv(A) * X.T * y)",
        why=r"The gradient is $2\mathbf{A}$ times the error.",
    )
    c.equals("(I(d) - 2 * eta * A) * (w - inv(A) * X.T * y)", why="Take out the error.")
    c.formula("minimiser", "inv(A) * X.T * y", meaning="the weights with the least loss")

    d.let("kappa_k", "real", "one eigenvalue")
    c = d.chain(
        "rate",
        "Along an eigenvector, that matrix is one number.",
        "(I(d) - 2 * eta * A) * v",
        suppose="A * v = kappa_k * v",
    )
    c.equals("v - 2 * eta * (A * v)", why="Multiply out.", routine=True)
    c.equals("v - 2 * eta * kappa_k * v", why=r"$\mathbf{A}$ only stretches $\mathbf{v}$.")
    c.equals("(1 - 2 * eta * kappa_k) * v", why=r"Take out $\mathbf{v}$.")

    e = d.exercise(
        r"Along the gradient the loss changes by $-\eta G + \eta^2 K$, where "
        r"$G = \mathbf{g}^\top \mathbf{g}$ and "
        r"$K = \mathbf{g}^\top \mathbf{A}\mathbf{g}$ are positive. What is the largest fall that "
        r"any step size achieves?",
        hint=r"Complete the square in $\eta$.",
        fresh=True,
    )
    e.let("G", "positive", "the squared length of the gradient")
    e.let("K", "positive", "the curvature term")
    e.let("eta", "positive", "the step size")
    s = e.solution("eta * G - eta^2 * K", names="G K")
    s.equals("G^2 / (4 * K) - K * (eta - G / (2 * K))^2", why="Complete the square.")
    s.at_most(
        "G^2 / (4 * K)", why=r"The square vanishes at $\eta = G/(2K)$, half the longest step that descends."
    )

    s = d.exercise(
        "A student writes out one step. Find the wrong line.",
        hint="With no data at all, should a step make the weights larger or smaller?",
    ).solution("w - eta * diff(loss(w), w)")
    s.equals(
        "w - eta * (-2 * X.T * (y - X * w) + 2 * lambda * w)", why="Differentiate both parts of the loss."
    )
    s.slip(
        "w + 2 * eta * X.T * (y - X * w) + 2 * eta * lambda * w",
        mended="w + 2 * eta * X.T * (y - X * w) - 2 * eta * lambda * w",
        why="Open the bracket.",
        explanation="The minus sign belongs to both terms in the bracket. The penalty must shrink the "
        "weights.",
    )
    s.equals(
        "(1 + 2 * eta * lambda) * w + 2 * eta * X.T * (y - X * w)",
        why=r"Gather the multiples of $\mathbf{w}$.",
    )
