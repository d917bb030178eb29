"""The least-squares fit is the shadow of the outputs on the space of the columns."""

from derivations.results.writing import Derivation, result


@result(
    "projection",
    title="Least squares is a projection",
    order=30,
    name="The hat matrix and orthogonal projection",
    headline="orthogonal",
    aliases=("projection matrix", "column space", "leverage", "residuals", "orthogonality principle"),
)
def derive(d: Derivation) -> None:
    d.write(r"""
    let n: size                # the number of observations
    let d: size                # the number of weights
    let X: matrix(n, d)        # the features, one row for each observation
    let y: vector(n)           # the observed outputs
    let w: vector(d)           # any weights
    given invertible(X.T * X)  # no column of $\mathbf{X}$ is a combination of the others

    define w_hat = inv(X.T * X) * X.T * y  # the least-squares weights
    define y_hat = X * w_hat               # the fitted outputs
    define H = X * inv(X.T * X) * X.T      # the hat matrix

    lemma fitted  # One matrix turns the outputs into the fitted outputs.
    y_hat
      = X * inv(X.T * X) * X.T * y  # Write out the least-squares weights.
      = H * y                       # Everything in front of $\mathbf{y}$ is the hat matrix.

    lemma orthogonal  # The residual is orthogonal to every column.
    X.T * (y - y_hat)
      = X.T * (y - X * w_hat)              # Write out the fitted outputs.
      = 0  by normal-equations.stationary  # These are the normal equations.

    lemma nearest  # No mixture of the columns is nearer to the outputs.
    norm(y - X * w)^2
      # The excess over the least sum of squares is the squared distance from the fit to the other prediction.
      = norm(y - y_hat)^2 + norm(X * w - y_hat)^2  by normal-equations.excess
      >= norm(y - y_hat)^2  # A squared length is never negative.

    lemma pythagoras  # The outputs' squared length splits into fit and residual.
    norm(y)^2
      # The outputs are the fit plus the residual.
      = norm(y_hat + (y - y_hat))^2
      # Expand, and write $\mathbf{X}\hat{\mathbf{w}}$ for the fit in the cross term.
      = norm(y_hat)^2 + 2 * w_hat.T * (X.T * (y - y_hat)) + norm(y - y_hat)^2
      = norm(y_hat)^2 + norm(y - y_hat)^2  by orthogonal  # The cross term is zero.

    lemma idempotent  # Applying the hat matrix twice is the same as applying it once.
    H * H
      = X * inv(X.T * X) * (X.T * X) * inv(X.T * X) * X.T  # Write out both factors.
      = H  # $\mathbf{X}^\top \mathbf{X}$ cancels one of the inverses.

    lemma symmetric  # The hat matrix is symmetric.
    H.T
      = X * inv(X.T * X).T * X.T  # Transposing reverses a product.
      = H                         # $\mathbf{X}^\top \mathbf{X}$ is symmetric, and so is its inverse.

    lemma trace  # The leverages add up to the number of weights.
    Sum(H[i, i], (i, 1, n))
      = trace(X * inv(X.T * X) * X.T)  # The sum of a diagonal is the trace.
      = trace(inv(X.T * X) * X.T * X)  # Inside a trace the first factor may move to the end.
      = trace(I(d))                    # A matrix times its inverse is the identity.
      = d                              # That identity has $d$ ones on its diagonal.
    """)

    d.formula("y_hat", of="fitted")
    d.formula("H", of="fitted")
    d.formula("residual", "y - y_hat", of="orthogonal", meaning="the residuals")

    d.exercise(
        r"Fit the same model to the residuals $\mathbf{y} - \mathbf{H}\mathbf{y}$. "
        "What is the squared length of the new fitted outputs?",
        hint=r"The new fit is $\mathbf{H}$ times the residuals. What is $\mathbf{H}\mathbf{H}$?",
        names="X y H",
        solution=r"""
        norm(H * (y - H * y))^2
          # Multiply out.
          = norm(H * y - H * H * y)^2
          # !`H * H = H by idempotent`: the first fit left nothing that the columns can explain.
          = 0  by idempotent
        """,
    )
    d.slip(
        "A student counts the dimensions left for the residual. Find the wrong line.",
        hint="Write down the shape of each identity matrix.",
        steps=r"""
        trace(I(n) - H)
          = n - trace(X * inv(X.T * X) * X.T)  # The trace of a difference is the difference of traces.
          = n - trace(inv(X.T * X) * X.T * X)  # Move the first factor to the end.
          = n - trace(I(n))                    # A matrix times its inverse is the identity.
          = 0                                  # The identity has $n$ ones on its diagonal.
        """,
        wrong="n - trace(I(n))",
        mended="n - trace(I(d))",
        explanation="Moving a factor keeps the trace but changes the shape: "
        r"$\mathbf{X}^\top \mathbf{X}$ is $d \times d$.",
    )
