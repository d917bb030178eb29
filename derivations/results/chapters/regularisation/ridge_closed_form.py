"""With a positive penalty on the squared weights, least squares has exactly one solution for every X."""

from derivations.results.writing import Derivation, result


@result(
    "ridge-closed-form",
    title="Ridge regression",
    order=10,
    name="Ridge regression in closed form",
    headline="solution",
    after=("full-column-rank", "overfitting"),
    aliases=("Tikhonov regularisation", "weight decay", "L2 regularization", "penalised least squares"),
)
def derive(d: Derivation) -> None:
    d.write(r"""
    let n: size           # the number of observations
    let d: size           # the number of weights
    let X: matrix(n, d)   # the features, of any shape and rank
    let y: vector(n)      # the observed outputs
    let w: vector(d)      # any weights
    let lambda: positive  # the penalty

    define J(w) = norm(y - X * w)^2 + lambda * norm(w)^2  # the ridge loss
    define A = X.T * X + lambda * I(d)                    # the matrix of the ridge loss's quadratic part

    lemma expanded  # The ridge loss is a quadratic in the weights.
    J(w)
      # Expand the residual sum of squares.
      = y.T * y - 2 * w.T * X.T * y + w.T * X.T * X * w + lambda * w.T * w  by normal-equations.expanded
      # Put an identity matrix inside $\mathbf{w}^\top \mathbf{w}$, and collect the two quadratic terms.
      = y.T * y - 2 * w.T * X.T * y + w.T * A * w

    let v: vector(d)  # any direction in which the weights can move

    lemma definite  # Then the quadratic part is positive, whatever $\mathbf{X}$ is.
    suppose v != 0
    v.T * A * v
      = norm(X * v)^2 + lambda * norm(v)^2  # Multiply out; each part is a squared length.
      >= lambda * norm(v)^2                 # The first may be zero, but is never negative.
      > 0                                   # The penalty is positive and $\mathbf{v}$ is not zero.

    lemma gradient  # The gradient is linear in the weights.
    diff(J(w), w)
      # Use the expanded form.
      = diff(y.T * y - 2 * w.T * X.T * y + w.T * A * w, w)  by expanded
      # Differentiate term by term.
      # The first is free of $\mathbf{w}$, and the second is a number, so we may transpose it.
      = -2 * diff((X.T * y).T * w, w) + diff(w.T * A * w, w)
      # One is a linear form, the other a quadratic form in the symmetric $\mathbf{A}$. Take out the 2.
      = 2 * (A * w - X.T * y)  by gradients.linear(g = X.T * y); gradients.symmetric(A = A)
    """)
    d.find("let w_ridge: vector(d)  # the ridge weights", stationary="J(w)", in_terms_of="w")
    d.write(r"""
    lemma stationary  # The two terms of the gradient cancel at the ridge weights.
    A * w_ridge
      = A * inv(A) * X.T * y  # Write out the weights. A positive definite matrix has an inverse.
      = X.T * y               # $\mathbf{A}$ cancels its inverse.

    lemma excess  # Other weights cost what the ridge weights do, plus a positive definite form.
    J(w)
      # Use the expanded form.
      = y.T * y - 2 * w.T * X.T * y + w.T * A * w  by expanded
      # Complete the square, using the symmetry of $\mathbf{A}$.
      = y.T * y - w_ridge.T * A * w_ridge + (w - w_ridge).T * A * (w - w_ridge)
          by completing-the-square.matrix(A = A, g = X.T * y, c = y.T * y)
      # At the ridge weights the last term is zero, so the first two are the loss there.
      = J(w_ridge) + (w - w_ridge).T * A * (w - w_ridge)

    lemma minimum  # No weights have a smaller loss than the ridge weights.
    J(w)
      = J(w_ridge) + (w - w_ridge).T * A * (w - w_ridge)  by excess  # Split off the excess.
      >= J(w_ridge)  # A positive definite form is never negative.

    lemma unique  # Then the loss is strictly larger.
    suppose w != w_ridge
    J(w)
      = J(w_ridge) + (w - w_ridge).T * A * (w - w_ridge)  by excess  # Split off the excess.
      > J(w_ridge)  by definite(v = w - w_ridge)                     # The form is positive off zero.

    lemma solution  # The ridge loss has exactly one minimiser.
    argmin(norm(y - X * w)^2 + lambda * norm(w)^2, w)
      = w_ridge                                 # All other weights have a larger loss.
      = inv(X.T * X + lambda * I(d)) * X.T * y  # Write out $\mathbf{A}$.

    lemma dual  # The same weights come from inverting an $n \times n$ matrix.
    w_ridge
      # Write out the weights.
      = (inv(X.T * X + lambda * I(d)) * X.T) * y
      # Push $\mathbf{X}^\top$ through the inverse.
      = X.T * inv(X * X.T + lambda * I(n)) * y  by woodbury.ridge-push-through
    """)

    d.formula("w_ridge", of="stationary")
    d.formula("least_loss", "J(w_ridge)", of="excess", meaning="the least value of the ridge loss")

    d.exercise(
        r"Fit one constant to $n$ outputs whose average is $\bar y$, with penalty $\lambda$. "
        "What is its weight?",
        hint=r"$\mathbf{X}$ is a column of ones, and the outputs add up to $n\bar y$.",
        names="n ybar lambda",
        fresh=True,
        solution=r"""
        let n: size                             # the number of observations
        let y: vector(n)                        # the observed outputs
        let lambda: positive                    # the penalty
        define ybar = Sum(y[i], (i, 1, n)) / n  # the average output

        inv(ones(n).T * ones(n) + lambda) * ones(n).T * y
          = Sum(y[i], (i, 1, n)) / (n + lambda)  # A row of ones adds up a column.
          = n * ybar / (n + lambda)  # It is the average with $\lambda$ extra observations of zero.
        """,
    )
    d.slip(
        "A student collects the terms of the ridge gradient. Find the wrong line.",
        hint="Which entries of the matrix should the penalty change?",
        steps=r"""
        diff(J(w), w)
          # Differentiate both parts of the loss, and multiply out.
          = 2 * X.T * X * w + 2 * lambda * w - 2 * X.T * y
          = 2 * (X.T * X + lambda * ones(d) * ones(d).T) * w - 2 * X.T * y  # Take out $\mathbf{w}$.
          = 2 * ((X.T * X + lambda * ones(d) * ones(d).T) * w - X.T * y)    # Take out the 2.
          = -2 * (X.T * y - (X.T * X + lambda * ones(d) * ones(d).T) * w)   # Put the data's term first.
        """,
        wrong="2 * (X.T * X + lambda * ones(d) * ones(d).T) * w - 2 * X.T * y",
        mended="2 * (X.T * X + lambda * I(d)) * w - 2 * X.T * y",
        explanation=r"Taking out $\mathbf{w}$ leaves the identity matrix behind: "
        "the penalty goes on the diagonal only. NumPy's `X.T @ X + penalty` makes this mistake.",
    )
