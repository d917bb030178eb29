"""Ridge shrinks the fit along each singular direction, most where the data say least."""

from derivations.results.builder import Derivation, result


@result(
    "ridge-svd",
    title="Ridge, one direction at a time",
    order=30,
    aliases=(
        "singular value decomposition",
        "SVD",
        "effective degrees of freedom",
        "filter factors",
        "ridge path",
    ),
)
def derive(d: Derivation) -> None:
    d.let("n", "size", "the number of observations")
    d.let("d", "size", "the number of weights")
    d.let("r", "size", r"the rank of $\mathbf{X}$")
    d.let("U", "matrix(n, r)", "the singular directions among the outputs, as columns")
    d.let("s", "vector(r, positive)", "the singular values")
    d.let("Q", "matrix(d, r)", "the singular directions among the weights, as columns")
    d.let("y", "vector(n)", "the observed outputs")
    d.let("lambda", "positive", "the penalty")
    d.given("U.T * U = I(r)", r"the columns of $\mathbf{U}$ are perpendicular and of length 1")
    d.given("Q.T * Q = I(r)", r"so are those of $\mathbf{Q}$")
    d.define("S", "diag(s)", "the singular values, down a diagonal")
    d.define("X", "U * S * Q.T", "the features, in their singular value decomposition")
    d.define("A", "X.T * X + lambda * I(d)", "the matrix of the ridge loss")
    d.define("D", "S^2 + lambda * I(r)", r"the diagonal matrix with entries $s_k^2 + \lambda$")
    d.define("w_ridge", "inv(A) * X.T * y", "the ridge weights")

    c = d.chain("stretch", r"The matrix $\mathbf{A}$ only stretches each singular direction.", "A * Q")
    c.equals(
        "Q * S * (U.T * U) * S * (Q.T * Q) + lambda * Q",
        why=r"Write out $\mathbf{A}$ and $\mathbf{X}$; $\mathbf{S}$ is symmetric.",
    )
    c.equals("Q * S^2 + lambda * Q", why="Both brackets are the identity.")
    c.equals("Q * D", why=r"Take out $\mathbf{Q}$ on the left.")

    c = d.chain("inverse", "So its inverse divides by the same amounts.", "inv(A) * X.T")
    c.equals(
        "inv(A) * (Q * D) * inv(D) * S * U.T",
        why=r"Write out $\mathbf{X}^\top$, and slip in $\mathbf{D}$ with its inverse.",
    )
    c.equals("inv(A) * (A * Q) * inv(D) * S * U.T", why="Use the stretch backwards.", by="stretch")
    c.equals("Q * inv(D) * S * U.T", why=r"$\mathbf{A}$ cancels its inverse.")

    c = d.chain("weights", "The ridge weights are a sum with one term for each direction.", "w_ridge")
    c.equals("Q * inv(D) * S * U.T * y", why="Use the inverse just found.", by="inverse")
    c.equals(
        "Sum(s[k] / (s[k]^2 + lambda) * (column(U, k).T * y) * column(Q, k), (k, 1, r))",
        why=r"The diagonal matrices act entry by entry, and $\mathbf{Q}$ mixes its columns by the results.",
    )
    c.formula("w_ridge", "Q * inv(D) * S * U.T * y")

    d.define(
        "f(s)", "s^2 / (s^2 + lambda)", "the share that ridge keeps of a direction with singular value $s$"
    )
    c = d.chain("fit", "The fit keeps a share of each component of the outputs.", "X * w_ridge")
    c.equals(
        "U * S * (Q.T * Q) * inv(D) * S * U.T * y",
        why=r"Write out $\mathbf{X}$ and the weights.",
        by="inverse",
    )
    c.equals("U * (S * inv(D) * S) * U.T * y", why=r"$\mathbf{Q}^\top \mathbf{Q}$ is the identity.")
    c.equals(
        "Sum(f(s[k]) * (column(U, k).T * y) * column(U, k), (k, 1, r))",
        why="The bracket is diagonal, with the shares as its entries.",
    )

    d.let("s_k", "positive", "one singular value")
    c = d.chain("share", "Every share is less than 1.", "f(s_k)")
    c.equals("1 - lambda / (s_k^2 + lambda)", why="Add and subtract the penalty in the numerator.")
    c.less_than("1", why="What is subtracted is positive, and larger for a smaller singular value.")
    c.formula("share", "f(s_k)", meaning="the share kept of a direction with singular value $s_k$")

    d.define("df", "trace(X * inv(A) * X.T)", "the effective degrees of freedom")
    c = d.chain("degrees", "The effective degrees of freedom are the sum of the shares.", "df")
    c.equals("trace(X * (inv(A) * X.T))", why="Write out the trace, and regroup.", routine=True)
    c.equals("trace(X * (Q * inv(D) * S * U.T))", why="Put in the inverse found above.", by="inverse")
    c.equals(
        "trace(U * (S * inv(D) * S) * U.T)",
        why=r"Write out $\mathbf{X}$; $\mathbf{Q}^\top \mathbf{Q}$ is the identity.",
    )
    c.equals(
        "trace((S * inv(D) * S) * (U.T * U))", why="Inside a trace the first factor may move to the end."
    )
    c.equals(
        "Sum(f(s[k]), (k, 1, r))", why=r"$\mathbf{U}^\top \mathbf{U}$ is the identity; add up the diagonal."
    )
    c.formula("degrees", meaning="the effective degrees of freedom")

    c = d.chain("fewer", "They are fewer than least squares uses.", "df")
    c.equals("Sum(f(s[k]), (k, 1, r))", why="As above.", by="degrees")
    c.less_than("Sum(1, (k, 1, r))", why="Every share is less than 1.")
    c.equals("r", why="There are $r$ terms.", routine=True)

    c = d.chain(
        "no-penalty",
        "As the penalty fades they rise to the rank.",
        "Limit(Sum(f(s[k]), (k, 1, r)), lambda, 0)",
    )
    c.equals("r", why="Each of the $r$ shares tends to 1.")

    c = d.chain("all-penalty", r"As it grows they fall to zero, below a multiple of $1/\lambda$.", "df")
    c.equals("Sum(f(s[k]), (k, 1, r))", why="As above.", by="degrees")
    c.less_than("Sum(s[k]^2 / lambda, (k, 1, r))", why="A smaller denominator makes each share larger.")

    s = d.exercise(
        r"The singular values are 3, 1 and 1, and $\lambda = 3$. How many effective degrees of "
        r"freedom are there?",
        hint="Add up the three shares. Each uses the *square* of its singular value.",
        fresh=True,
    ).solution("3^2 / (3^2 + 3) + 2 * 1^2 / (1^2 + 3)")
    s.equals("3 / 4 + 2 / 4", why="The strong direction keeps three quarters, each weak one a quarter.")
    s.equals("5 / 4", why="Add up.", routine=True)

    s = d.exercise(
        r"The columns of $\mathbf{X}$ are perpendicular and of length 1, so that all $r$ singular "
        r"values are 1. "
        "How many effective degrees of freedom does ridge use?",
        hint="All the shares are equal.",
    ).solution("Sum(f(1), (k, 1, r))", names="r lambda")
    s.equals("r / (1 + lambda)", why="Ridge then shrinks every weight by the same factor.")
