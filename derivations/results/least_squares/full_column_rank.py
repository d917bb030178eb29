"""XᵀX is invertible exactly when the columns of X are independent, and being square is not enough."""

from derivations.results.builder import Derivation, result


@result(
    "full-column-rank",
    title="When the inverse exists",
    order=20,
    aliases=(
        "full column rank",
        "collinearity",
        "multicollinearity",
        "singular matrix",
        "dummy variable trap",
    ),
)
def derive(d: Derivation) -> None:
    d.let("n", "size", "the number of observations")
    d.let("d", "size", "the number of weights")
    d.let("X", "matrix(n, d)", "the features, one row for each observation")
    d.let("v", "vector(d)", "the amounts in which the columns are mixed")

    c = d.chain("mixture", "A matrix times a vector is a mixture of the matrix's columns.", "X * v")
    c.equals("Sum(v[j] * column(X, j), (j, 1, d))", why=r"Each entry of $\mathbf{v}$ multiplies one column.")

    c = d.chain(
        "independent",
        r"If $\mathbf{X}^\top \mathbf{X}$ is invertible, only the empty mixture of columns gives zero.",
        "v",
        suppose=["invertible(X.T * X)", "X * v = 0"],
    )
    c.equals(
        "inv(X.T * X) * (X.T * X) * v", why=r"Multiply by $\mathbf{X}^\top \mathbf{X}$ and by its inverse."
    )
    c.equals("inv(X.T * X) * X.T * (X * v)", why="Regroup.", routine=True)
    c.equals("0", why=r"The mixture $\mathbf{X}\mathbf{v}$ is zero.")

    c = d.chain(
        "dependent",
        r"Whatever $\mathbf{X}^\top \mathbf{X}$ sends to zero is a mixture of columns whose length is zero.",
        "norm(X * v)^2",
        suppose="X.T * X * v = 0",
    )
    c.equals("v.T * (X.T * X * v)", why="Transposing reverses a product; then regroup.")
    c.equals("0", why="The bracket is zero.")

    d.let("y", "vector(n)", "the observed outputs")
    d.let("w", "vector(d)", "any weights")
    d.let("t", "real", "how far the weights move")
    d.define("RSS(w)", "norm(y - X * w)^2", "the residual sum of squares")
    c = d.chain(
        "valley",
        "Along a mixture that gives zero, the fit does not change at all.",
        "RSS(w + t * v)",
        suppose="X * v = 0",
    )
    c.equals("norm(y - X * w - t * (X * v))^2", why="Multiply out the prediction.")
    c.equals("RSS(w)", why=r"The mixture $\mathbf{X}\mathbf{v}$ is zero.")
    c.formula("rss", meaning=r"the residual sum of squares at $\mathbf{w}$")

    d.let("j", "size", "the number of one column")
    d.let("k", "size", "the number of a later column")
    c = d.chain(
        "repeated",
        r"A repeated column gives such a mixture, whatever the shape of $\mathbf{X}$.",
        "X * (unit(j, d) - unit(k, d))",
        suppose=["j < k", "k <= d", "column(X, j) = column(X, k)"],
    )
    c.equals("column(X, j) - column(X, k)", why="A unit vector picks out one column.")
    c.equals("0", why="The two columns are the same.")

    d.let("M", "matrix(n, n)", "a square matrix of features")
    c = d.chain(
        "square",
        r"For a square $\mathbf{M}$, the matrix $\mathbf{M}^\top \mathbf{M}$ is invertible just "
        r"when $\mathbf{M}$ is.",
        "det(M.T * M)",
    )
    c.equals("det(M.T) * det(M)", why="Determinants of square matrices multiply.")
    c.equals("det(M)^2", why="Transposing leaves a determinant as it was.")
    c.formula("determinant", meaning=r"the determinant of $\mathbf{M}^\top \mathbf{M}$")

    e = d.exercise(
        r"For a line through inputs $x_i$, the columns of $\mathbf{X}$ are the ones and the "
        r"inputs, and the determinant of "
        r"$\mathbf{X}^\top \mathbf{X}$ is $n\sum x_i^2 - (\sum x_i)^2$. What is it when every "
        r"input equals $t$?",
        hint="Each sum has $n$ equal terms.",
        fresh=True,
    )
    e.let("n", "size", "the number of observations")
    e.let("t", "real", "the one input at which everything was measured")
    s = e.solution("n * Sum(t^2, (i, 1, n)) - Sum(t, (i, 1, n))^2", names="n t")
    s.equals("n * n * t^2 - (n * t)^2", why="Add up the equal terms.")
    s.equals("0", why="No number of measurements at one input reveals a slope.")

    e = d.exercise(
        "One feature $x$ is entered twice, the second time in units three times smaller. A fit gives the two "
        "columns the weights $w_1$ and $w_2$. What weight on the first column alone predicts the same?",
        hint="The second column is $3x$. Write the prediction as a multiple of $x$.",
        fresh=True,
    )
    e.let("x", "positive", "the feature of one observation")
    e.let("w1", "real", "the weight on the first column")
    e.let("w2", "real", "the weight on the second column")
    s = e.solution("(w1 * x + w2 * (3 * x)) / x")
    s.equals(
        "w1 + 3 * w2", why="The data can reveal this combination, and nothing else about the two weights."
    )
