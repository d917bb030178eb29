"""The weights with the least sum of squared residuals solve the normal equations."""

from derivations.results.writing import Derivation, result


@result(
    "normal-equations",
    title="The normal equations",
    order=10,
    name="Ordinary least squares",
    headline="solution",
    after=("optimality-conditions",),
    aliases=("OLS", "linear regression", "pseudoinverse", "line of best fit"),
)
def derive(d: Derivation) -> None:
    d.write(r"""
    let n: size          # the number of observations
    let d: size          # the number of weights
    let X: matrix(n, d)  # the features; row $i$ is written $\mathbf{x}_i^\top$
    let y: vector(n)     # the observed outputs
    let w: vector(d)     # any weights

    define RSS(w) = norm(y - X * w)^2  # the residual sum of squares

    lemma residuals  # The sum of the squared misses is the squared length of one vector.
    Sum((y[i] - row(X, i).T * w)^2, (i, 1, n))
      # Entry $i$ of $\mathbf{X}\mathbf{w}$ is row $i$ of $\mathbf{X}$ times $\mathbf{w}$.
      = Sum((y - X * w)[i]^2, (i, 1, n))
      = RSS(w)  # The squares of a vector's entries add up to its squared length.

    lemma expanded  # The residual sum of squares is a quadratic in the weights.
    RSS(w)
      # A squared length is the vector's transpose times the vector, and transposing reverses a product.
      = (y.T - w.T * X.T) * (y - X * w)
      # Multiply out.
      = y.T * y - y.T * X * w - w.T * X.T * y + w.T * X.T * X * w
      # $\mathbf{y}^\top \mathbf{X}\mathbf{w}$ is one number, so it equals its own transpose:
      # the middle terms are the same.
      = y.T * y - 2 * w.T * X.T * y + w.T * X.T * X * w

    lemma gradient  # The gradient is linear in the weights.
    diff(RSS(w), w)
      # Use the expanded form.
      = diff(y.T * y - 2 * w.T * X.T * y + w.T * X.T * X * w, w)  by expanded
      # Differentiate term by term.
      # The first is free of $\mathbf{w}$, and the second is a number, so we may transpose it.
      = -2 * diff((X.T * y).T * w, w) + diff(w.T * (X.T * X) * w, w)
      # One is a linear form, the other a quadratic form in the symmetric $\mathbf{X}^\top \mathbf{X}$.
      = -2 * X.T * y + 2 * X.T * X * w  by gradients.linear(g = X.T * y); gradients.symmetric(A = X.T * X)
      = 2 * (X.T * X * w - X.T * y)  # [routine] Take out the 2.

    lemma flat  # The gradient is zero just where the normal equations hold.
    diff(RSS(w), w) = 0
      <=> 2 * (X.T * X * w - X.T * y) = 0  # Put in the gradient.
      <=> X.T * X * w = X.T * y            # Halve, and move the second term across.

    given invertible(X.T * X)  # no column of $\mathbf{X}$ is a combination of the others
    """)
    d.find("let w_hat: vector(d)  # the least-squares weights", stationary="RSS(w)", in_terms_of="w")
    d.write(r"""
    lemma stationary  # The weights $\hat{\mathbf{w}}$ solve the normal equations.
    X.T * (y - X * w_hat)
      = X.T * y - X.T * X * inv(X.T * X) * X.T * y  # Multiply out, and write out $\hat{\mathbf{w}}$.
      = X.T * y - X.T * y                           # A matrix times its inverse is the identity.
      = 0                                           # [routine] The terms cancel.

    lemma excess  # Any other weights cost the same, plus a squared length.
    RSS(w)
      # Subtract $\mathbf{X}\hat{\mathbf{w}}$ and add it back.
      = norm((y - X * w_hat) - X * (w - w_hat))^2
      # Expand the square. The two cross terms are numbers and transposes of each other, so equal.
      = RSS(w_hat) - 2 * (w - w_hat).T * (X.T * (y - X * w_hat)) + norm(X * (w - w_hat))^2
      = RSS(w_hat) + norm(X * (w - w_hat))^2  by stationary  # By the normal equations the cross term is zero.

    lemma minimum  # No weights have a smaller residual sum of squares.
    RSS(w)
      = RSS(w_hat) + norm(X * (w - w_hat))^2  by excess  # Split off the excess.
      >= RSS(w_hat)                                      # A squared length is never negative.

    lemma unique  # Then the fit is strictly worse.
    suppose w != w_hat
    RSS(w)
      # Split off the excess.
      = RSS(w_hat) + norm(X * (w - w_hat))^2  by excess
      # If $\mathbf{X}$ sent $\mathbf{w} - \hat{\mathbf{w}}$ to zero, so would $\mathbf{X}^\top \mathbf{X}$;
      # an invertible matrix does that only to 0.
      > RSS(w_hat)

    lemma solution  # Exactly one set of weights has the least residual sum of squares.
    argmin(norm(y - X * w)^2, w)
      = w_hat                   # All other weights fit worse.
      = inv(X.T * X) * X.T * y  # Write them out.

    define X_left = inv(X.T * X) * X.T  # the left pseudoinverse of $\mathbf{X}$

    lemma left-inverse  # The left pseudoinverse undoes $\mathbf{X}$ from the left.
    X_left * X
      = inv(X.T * X) * (X.T * X)  # Write it out and regroup.
      = I(d)                      # A matrix times its inverse is the identity.

    let M: matrix(n, n)  # a square matrix of features: as many weights as observations

    lemma square  # Then the left pseudoinverse is the ordinary inverse.
    suppose invertible(M)
    inv(M.T * M) * M.T
      = inv(M) * inv(M.T) * M.T  # Invert a product of square matrices in reverse order.
      = inv(M)                   # $\mathbf{M}^\top$ cancels its inverse.

    lemma exact  # The fit passes through every point.
    suppose invertible(M)
    M * (inv(M.T * M) * M.T) * y
      = M * inv(M) * y  by square  # Use the square case.
      = y                          # $\mathbf{M}$ cancels its inverse.
    """)

    d.formula(
        "gradient",
        of="gradient",
        meaning=r"the gradient of the residual sum of squares at $\mathbf{w}$",
    )
    d.formula("w_hat", of="stationary")
    d.formula("least_rss", "RSS(w_hat)", of="excess", meaning="the least residual sum of squares")
    d.formula("pseudoinverse", "X_left", of="left-inverse")

    d.exercise(
        r"Fit one constant to the outputs, so that $\mathbf{X}$ is a single column of ones. "
        "What is its weight?",
        hint="A row of $n$ ones times a column adds up the column's entries.",
        fresh=True,
        solution=r"""
        let n: size       # the number of observations
        let y: vector(n)  # the observed outputs

        inv(ones(n).T * ones(n)) * ones(n).T * y
          = ones(n).T * y / n         # The $n$ ones, squared, add up to $n$.
          = Sum(y[i], (i, 1, n)) / n  # The least-squares constant is the average.
        """,
    )
    d.exercise(
        r"Fit a line through the origin, so that $\mathbf{X}$ is the single column $\mathbf{x}$ of inputs, "
        "not all zero. Which slope has the least residual sum of squares?",
        hint="Multiply out the square. It is a parabola in the slope.",
        names="x y n",
        fresh=True,
        solution=r"""
        let n: size        # the number of observations
        let x: vector(n)   # the inputs
        let y: vector(n)   # the observed outputs
        let w: real        # the slope
        given x.T * x > 0  # the inputs are not all zero

        argmin(norm(y - w * x)^2, w)
          = argmin(w^2 * x.T * x - 2 * w * x.T * y, w)  # Multiply out, and drop the term without $w$.
          = x.T * y / (x.T * x)  # The parabola opens upwards, so set its derivative to zero.
        """,
    )
    d.slip(
        "A student differentiates the residual sum of squares. Find the wrong line.",
        hint="Try one weight and one observation: what is the derivative of $x_1^2 w_1^2$?",
        steps=r"""
        diff(RSS(w), w)
          = diff((y - X * w).T * (y - X * w), w)  # A squared length is a vector's product with itself.
          = diff(y.T * y - 2 * w.T * X.T * y + w.T * X.T * X * w, w)  # Expand the square.
          = -2 * X.T * y + diff(w.T * X.T * X * w, w)  # Differentiate the first two terms.
          = -2 * X.T * y + X.T * X * w                 # Differentiate the last term.
        """,
        wrong="-2 * X.T * y + X.T * X * w",
        mended="-2 * X.T * y + 2 * X.T * X * w",
        explanation="The weights appear twice in the quadratic form, and each appearance contributes once.",
    )
