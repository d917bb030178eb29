"""The ridge loss is convex, and a short enough step against its gradient always lowers it."""

from derivations.results.writing import Derivation, result


@result(
    "gradient-descent",
    title="Gradient descent",
    order=80,
    aliases=("steepest descent", "learning rate", "step size", "convexity", "weight decay", "line search"),
)
def derive(d: Derivation) -> None:
    d.write(r"""
    let n: size              # the number of observations
    let d: size              # the number of weights
    let X: matrix(n, d)      # the features, of any shape and rank
    let y: vector(n)         # the observed outputs
    let w: vector(d)         # the weights so far
    let lambda: nonnegative  # the penalty; 0 gives least squares
    let v: vector(d)         # any move

    define RSS(w) = norm(y - X * w)^2           # the residual sum of squares
    define loss(w) = RSS(w) + lambda * w.T * w  # the ridge loss
    define A = X.T * X + lambda * I(d)          # the matrix of the loss's quadratic part
    define g = 2 * (A * w - X.T * y)            # the gradient of the loss at $\mathbf{w}$

    lemma gradient  # The gradient needs no inverse.
    diff(loss(w), w)
      # Add the penalty's gradient to that of least squares.
      = 2 * (X.T * X * w - X.T * y) + 2 * lambda * w  by normal-equations.gradient
      = g  # Collect the terms in $\mathbf{w}$.

    lemma move  # A move changes the loss by a slope term and a curvature term.
    loss(w + v)
      # Write out the loss.
      = norm((y - X * w) - X * v)^2 + lambda * norm(w + v)^2
      # Expand both squares.
      = loss(w) - 2 * (y - X * w).T * X * v + 2 * lambda * w.T * v + norm(X * v)^2 + lambda * v.T * v
      = loss(w) + g.T * v + v.T * A * v  # Collect the terms with one $\mathbf{v}$, and those with two.

    lemma tangent  # The loss lies above each of its tangent planes.
    loss(w + v)
      = loss(w) + g.T * v + norm(X * v)^2 + lambda * v.T * v  by move  # Write out the curvature term.
      >= loss(w) + g.T * v                                             # Squared lengths are never negative.

    let t: probability  # a fraction of the move

    lemma convex  # The loss is convex: it never rises above a chord.
    loss(w + t * v)
      # Make the move $t\mathbf{v}$.
      = loss(w) + t * g.T * v + t^2 * v.T * A * v  by move(v = t * v)
      # Replace the slope term, using the whole move $\mathbf{v}$.
      = (1 - t) * loss(w) + t * loss(w + v) - t * (1 - t) * v.T * A * v  by move
      <= (1 - t) * loss(w) + t * loss(w + v)  # The curvature term is never negative.

    let eta: positive            # the step size
    define w_next = w - eta * g  # the weights after one step

    lemma update  # A step shrinks the weights, then corrects them by the residual.
    w_next
      = w - 2 * eta * (X.T * X * w + lambda * w - X.T * y)        # Write out the gradient.
      = (1 - 2 * eta * lambda) * w + 2 * eta * X.T * (y - X * w)  # Gather the multiples of $\mathbf{w}$.

    lemma step  # The gain is linear in the step size, the cost quadratic.
    loss(w_next)
      # Make the move $-\eta \mathbf{g}$.
      = loss(w) - eta * g.T * g + eta^2 * g.T * A * g  by move(v = -eta * g)

    let L: positive  # a bound on the curvature, such as the largest eigenvalue of $\mathbf{A}$

    lemma descent  # Then a step lowers the loss.
    suppose g.T * A * g <= L * g.T * g
    suppose eta * L < 1
    suppose g != 0
    loss(w_next)
      = loss(w) - eta * g.T * g + eta^2 * g.T * A * g  by step  # Take the step.
      <= loss(w) - eta * g.T * g + eta^2 * L * g.T * g          # Bound the curvature.
      = loss(w) - eta * (1 - eta * L) * g.T * g                 # [routine] Take out the common factor.
      < loss(w)                                                 # All three factors are positive.

    let Q: matrix(d, d)   # the eigenvectors of $\mathbf{A}$, as columns
    let kappa: vector(d)  # the eigenvalues of $\mathbf{A}$
    let u: vector(d)      # a move, measured along the eigenvectors

    lemma diagonal  # A diagonal matrix curves no more than its largest entry.
    suppose kappa <= L
    u.T * diag(kappa) * u
      = Sum(kappa[k] * u[k]^2, (k, 1, d))  # A diagonal matrix leaves only the squared terms.
      <= Sum(L * u[k]^2, (k, 1, d))        # No entry exceeds $L$.
      = L * u.T * u                        # A sum of squared entries is a squared length.

    lemma curvature  # The largest eigenvalue is such a bound, for every direction.
    suppose Q * Q.T = I(d), kappa <= L
    v.T * (Q * diag(kappa) * Q.T) * v
      = (Q.T * v).T * diag(kappa) * (Q.T * v)                   # Measure $\mathbf{v}$ along the eigenvectors.
      <= L * (Q.T * v).T * (Q.T * v)  by diagonal(u = Q.T * v)  # Now the matrix is diagonal.
      = L * v.T * v                                             # $\mathbf{Q}\mathbf{Q}^\top$ is the identity.

    lemma overshoot  # Where the curvature reaches the bound, a longer step raises the loss.
    suppose g.T * A * g = L * g.T * g
    suppose eta * L > 1
    suppose g != 0
    loss(w_next)
      = loss(w) + eta * (eta * L - 1) * g.T * g  by step  # Take the step, with that curvature.
      > loss(w)                                           # All three factors are positive.

    lemma error  # Each step multiplies the error, the weights less the minimiser, by one fixed matrix.
    suppose invertible(A)
    w_next - inv(A) * X.T * y
      # The gradient is $2\mathbf{A}$ times the error.
      = w - inv(A) * X.T * y - 2 * eta * A * (w - inv(A) * X.T * y)
      = (I(d) - 2 * eta * A) * (w - inv(A) * X.T * y)  # Take out the error.

    let kappa_k: real  # one eigenvalue

    lemma rate  # Along an eigenvector, that matrix is one number.
    suppose A * v = kappa_k * v
    (I(d) - 2 * eta * A) * v
      = v - 2 * eta * (A * v)        # [routine] Multiply out.
      = v - 2 * eta * kappa_k * v    # $\mathbf{A}$ only stretches $\mathbf{v}$.
      = (1 - 2 * eta * kappa_k) * v  # Take out $\mathbf{v}$.
    """)

    d.formula("gradient", "g", of="gradient")
    d.formula("loss", "loss(w)", of="gradient", meaning=r"the loss at $\mathbf{w}$")
    d.formula("w_next", of="update")
    d.formula("minimiser", "inv(A) * X.T * y", of="error", meaning="the weights with the least loss")

    d.exercise(
        r"Along the gradient the loss changes by $-\eta G + \eta^2 K$, where "
        r"$G = \mathbf{g}^\top \mathbf{g}$ and $K = \mathbf{g}^\top \mathbf{A}\mathbf{g}$ are positive. "
        "What is the largest fall that any step size achieves?",
        hint=r"Complete the square in $\eta$.",
        names="G K",
        fresh=True,
        solution=r"""
        let G: positive    # the squared length of the gradient
        let K: positive    # the curvature term
        let eta: positive  # the step size

        eta * G - eta^2 * K
          = G^2 / (4 * K) - K * (eta - G / (2 * K))^2  # Complete the square.
          <= G^2 / (4 * K)  # The square vanishes at $\eta = G/(2K)$, half the longest step that descends.
        """,
    )
    d.slip(
        "A student writes out one step. Find the wrong line.",
        hint="With no data at all, should a step make the weights larger or smaller?",
        steps=r"""
        w - eta * diff(loss(w), w)
          = w - eta * (-2 * X.T * (y - X * w) + 2 * lambda * w)       # Differentiate both parts of the loss.
          = w + 2 * eta * X.T * (y - X * w) + 2 * eta * lambda * w    # Open the bracket.
          = (1 + 2 * eta * lambda) * w + 2 * eta * X.T * (y - X * w)  # Gather the multiples of $\mathbf{w}$.
        """,
        wrong="w + 2 * eta * X.T * (y - X * w) + 2 * eta * lambda * w",
        mended="w + 2 * eta * X.T * (y - X * w) - 2 * eta * lambda * w",
        explanation="The minus sign belongs to both terms in the bracket. "
        "The penalty must shrink the weights.",
    )
