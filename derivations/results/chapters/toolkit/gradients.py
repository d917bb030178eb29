"""The gradients of linear and quadratic functions, and what a gradient says about level curves."""

from derivations.results.writing import Derivation, result


@result(
    "gradients",
    title="Gradients",
    order=40,
    aliases=("matrix calculus", "vector derivative", "Hessian", "steepest ascent", "level curve", "contour"),
)
def derive(d: Derivation) -> None:
    d.write(r"""
    let d: size          # the number of weights
    let w: vector(d)     # the weights, by which we differentiate
    let g: vector(d)     # a fixed vector
    let M: matrix(d, d)  # a fixed square matrix
    let A: symmetric(d)  # a fixed symmetric matrix

    lemma linear  # The gradient of a linear function is its coefficients.
    diff(g.T * w, w)
      = diff(Sum(g[i] * w[i], (i, 1, d)), w)  # Write the product as a sum.
      = Sum(g[i] * diff(w[i], w), (i, 1, d))  # Differentiate term by term.
      # $w_i$ has slope 1 along the $i$-th axis and 0 along the others: its gradient is that unit vector.
      = Sum(g[i] * unit(i, d), (i, 1, d))
      = g  # The sum puts each $g_i$ in place $i$.

    lemma quadratic  # The gradient of a quadratic form has two terms.
    diff(w.T * M * w, w)
      # Write the form as a sum.
      # Entry $i$ of $\mathbf{M}\mathbf{w}$ is row $i$ of $\mathbf{M}$ times $\mathbf{w}$.
      = diff(Sum(w[i] * (row(M, i).T * w), (i, 1, d)), w)
      # Each term is a product of two numbers, so use the product rule.
      = Sum((row(M, i).T * w) * diff(w[i], w) + w[i] * diff(row(M, i).T * w, w), (i, 1, d))
      # Both factors are linear in $\mathbf{w}$. Put in their gradients, and split the sum.
      = Sum((row(M, i).T * w) * unit(i, d), (i, 1, d)) + Sum(w[i] * row(M, i), (i, 1, d))
      # The first sum rebuilds $\mathbf{M}\mathbf{w}$ entry by entry.
      # The second combines the rows of $\mathbf{M}$, which are the columns of $\mathbf{M}^\top$.
      = M * w + M.T * w
      = (M + M.T) * w  # [routine] Take out $\mathbf{w}$.

    lemma symmetric  # For a symmetric matrix the two terms are equal.
    diff(w.T * A * w, w)
      = (A + A.T) * w  by quadratic(M = A)  # The gradient of a quadratic form.
      = 2 * A * w                           # $\mathbf{A}$ is its own transpose.

    lemma length  # The gradient of the squared length.
    diff(w.T * w, w)
      = diff(w.T * I(d) * w, w)        # It is the quadratic form of the identity matrix.
      = 2 * w  by symmetric(A = I(d))  # The identity is symmetric.

    let n: size          # the number of observations
    let X: matrix(n, d)  # the inputs, a row for each observation
    let y: vector(n)     # the outputs

    lemma expand  # The squared error is a quadratic in the weights.
    (y - X * w).T * (y - X * w)
      # Multiply out, with $(\mathbf{X}\mathbf{w})^\top = \mathbf{w}^\top \mathbf{X}^\top$.
      = y.T * y - y.T * X * w - w.T * X.T * y + w.T * X.T * X * w
      # The middle terms are numbers, and each is the transpose of the other, so they are equal.
      = y.T * y - 2 * (X.T * y).T * w + w.T * (X.T * X) * w

    lemma residual  # The gradient of the squared error.
    diff((y - X * w).T * (y - X * w), w)
      # Multiply out.
      = diff(y.T * y - 2 * (X.T * y).T * w + w.T * (X.T * X) * w, w)  by expand
      # Differentiate term by term. The first term does not hold $\mathbf{w}$.
      = -2 * diff((X.T * y).T * w, w) + diff(w.T * (X.T * X) * w, w)
      # One term is linear, and the other is the form of the symmetric matrix $\mathbf{X}^\top \mathbf{X}$.
      = -2 * X.T * y + 2 * X.T * X * w  by linear(g = X.T * y); symmetric(A = X.T * X)
      = -2 * X.T * (y - X * w)  # Take out $-2\mathbf{X}^\top$.

    lemma hessian  # Its matrix of second derivatives is the same everywhere.
    diff(diff((y - X * w).T * (y - X * w), w), w)
      # Put in the gradient.
      = diff(-2 * X.T * y + 2 * X.T * X * w, w)  by residual
      # Each entry is linear in $\mathbf{w}$,
      # and its coefficients are one row of $2\mathbf{X}^\top \mathbf{X}$.
      = 2 * X.T * X

    let c: real       # a constant
    let u: vector(d)  # the velocity of a path as it passes through $\mathbf{w}$
    let z: vector(d)  # how that path bends

    define f(w) = w.T * A * w + g.T * w + c       # any quadratic function
    define path(t) = w + t * u + t^2 * z          # a path that is at $\mathbf{w}$ when $t = 0$
    define slope = at(diff(f(path(t)), t), t, 0)  # how fast $f$ rises along the path, at $\mathbf{w}$

    lemma gradient  # The gradient of any quadratic function.
    diff(f(w), w)
      = diff(w.T * A * w, w) + diff(g.T * w, w)  # Differentiate term by term.
      = 2 * A * w + g  by symmetric; linear      # Use the two rules.

    lemma slope  # The slope along a path is the gradient times the path's velocity.
    slope
      # The path is $\mathbf{w} + t(\mathbf{u} + t\mathbf{z})$.
      # Multiply out $f$; by symmetry the two cross terms are equal.
      = at(diff(f(w) + t * (2 * A * w + g).T * (u + t * z) + t^2 * (u + t * z).T * A * (u + t * z), t), t, 0)
      = (2 * A * w + g).T * u  # At $t = 0$ the derivative of a polynomial is its coefficient of $t$.
      = diff(f(w), w).T * u  by gradient  # The bracket is the gradient.

    lemma level  # The gradient is at right angles to a path along which $f$ stays level.
    suppose slope = 0
    diff(f(w), w).T * u
      = slope  by slope  # This product is the slope along the path.
      = 0                # On a level curve $f$ neither rises nor falls.

    define g_hat = g / sqrt(g.T * g)  # the direction of the gradient

    lemma bound  # Where the gradient is $\mathbf{g}$, the slope has a ceiling.
    suppose g != 0
    g.T * u
      # Add a term and take it away again. The slope is now the middle term of the bracket.
      = sqrt(g.T * g) * (u.T * u + 1) / 2 - sqrt(g.T * g) / 2 * (u.T * u - 2 * g_hat.T * u + 1)
      # The bracket is a squared length, multiplied out.
      = sqrt(g.T * g) * (u.T * u + 1) / 2 - sqrt(g.T * g) / 2 * ((u - g_hat).T * (u - g_hat))
      <= sqrt(g.T * g) * (u.T * u + 1) / 2  # A squared length is never negative.

    # The slope is below the ceiling unless $\mathbf{u}$ is the unit vector along $\mathbf{g}$.
    lemma bound-strict
    suppose g != 0, u != g_hat
    g.T * u
      # The same identity as before.
      = sqrt(g.T * g) * (u.T * u + 1) / 2 - sqrt(g.T * g) / 2 * ((u - g_hat).T * (u - g_hat))
      < sqrt(g.T * g) * (u.T * u + 1) / 2  # A vector other than 0 has a positive squared length.

    lemma steepest  # No direction is steeper than the gradient is long.
    suppose u.T * u = 1, g != 0
    g.T * u
      <= sqrt(g.T * g) * (u.T * u + 1) / 2  by bound  # The ceiling.
      = sqrt(g.T * g)                                 # A direction is a vector of length 1.

    lemma attained  # The gradient's own direction is that steep.
    suppose g != 0
    g.T * g_hat
      = sqrt(g.T * g)  # $\mathbf{g}^\top \mathbf{g}$ is the length squared.

    lemma steepest-unique  # Every other direction is less steep.
    suppose u.T * u = 1, g != 0, u != g_hat
    g.T * u
      < sqrt(g.T * g) * (u.T * u + 1) / 2  by bound-strict  # The ceiling is not reached.
      = sqrt(g.T * g)                                       # A direction is a vector of length 1.
    """)

    d.formula("gradient", of="residual", meaning="the gradient of the squared error")
    d.formula("hessian", of="hessian", meaning="the matrix of second derivatives of the squared error")
    d.formula(
        "steepest_slope",
        of="attained",
        meaning=r"the greatest slope where the gradient is $\mathbf{g}$",
    )

    d.exercise(
        r"Find the gradient in $\mathbf{w}$ of the ridge loss, "
        r"the squared error plus $\lambda\,\mathbf{w}^\top \mathbf{w}$.",
        hint="The gradient of a sum is the sum of the gradients, and both are on this page.",
        solution=r"""
        let lambda: positive  # the weight of the penalty

        diff((y - X * w).T * (y - X * w) + lambda * w.T * w, w)
          = diff((y - X * w).T * (y - X * w), w) + lambda * diff(w.T * w, w)  # Differentiate term by term.
          = -2 * X.T * (y - X * w) + 2 * lambda * w                           # Put in the two gradients.
        """,
    )
    d.slip(
        r"$\mathbf{M}$ is any square matrix. Which line is wrong?",
        hint="Which rule has an assumption?",
        steps=r"""
        diff(w.T * (M * w - g), w)
          # Multiply out; $\mathbf{w}^\top \mathbf{g}$ equals $\mathbf{g}^\top \mathbf{w}$.
          = diff(w.T * M * w, w) - diff(g.T * w, w)
          = diff(w.T * M * w, w) - g  # The gradient of a linear function.
          = 2 * M * w - g             # The gradient of a quadratic form.
          = 2 * (M * w - g / 2)       # Take out the 2.
        """,
        wrong="2 * M * w - g",
        mended="(M + M.T) * w - g",
        explanation=r"The shortcut $2\mathbf{M}\mathbf{w}$ holds only for a symmetric matrix.",
    )
