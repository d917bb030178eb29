"""Three identities that trade a d by d matrix for an n by n one, whichever is smaller."""

from derivations.results.writing import Derivation, result


@result(
    "woodbury",
    title="Woodbury and its relatives",
    order=50,
    name="Woodbury identity",
    headline="woodbury",
    aliases=(
        "matrix inversion lemma",
        "Sherman-Morrison",
        "push-through identity",
        "matrix determinant lemma",
        "Sylvester's determinant identity",
    ),
)
def derive(d: Derivation) -> None:
    d.write(r"""
    let n: size          # the number of observations
    let d: size          # the number of weights
    let X: matrix(n, d)  # a matrix of any shape and rank; in regression, the features
    let A: posdef(d)     # a positive definite matrix; in regression, the prior's covariance
    let C: posdef(n)     # a positive definite matrix; in regression, the noise's covariance

    define P = inv(A) + X.T * inv(C) * X  # a matrix with a row and a column for each weight
    define S = C + X * A * X.T            # a matrix with a row and a column for each observation

    lemma bridge  # One product links the two matrices.
    X.T * inv(C) * S
      # Write out $\mathbf{S}$ and multiply; $\mathbf{C}^{-1}$ cancels $\mathbf{C}$.
      = X.T + X.T * inv(C) * X * A * X.T
      # Both terms end in $\mathbf{A}\mathbf{X}^\top$,
      # once we write the first as $\mathbf{A}^{-1}\mathbf{A}\mathbf{X}^\top$.
      = (inv(A) + X.T * inv(C) * X) * A * X.T
      = P * A * X.T  # [routine] The bracket is $\mathbf{P}$.

    # Pushed through $\mathbf{X}^\top$, the inverse of $\mathbf{P}$ becomes the inverse of $\mathbf{S}$.
    lemma push-through
    inv(P) * X.T * inv(C)
      # Multiply on the right by $\mathbf{S}\mathbf{S}^{-1}$, the identity.
      = inv(P) * (X.T * inv(C) * S) * inv(S)
      = inv(P) * (P * A * X.T) * inv(S)  by bridge  # Factorise the bracket the other way, as above.
      = A * X.T * inv(S)                            # $\mathbf{P}^{-1}$ cancels $\mathbf{P}$.

    lemma woodbury  # Woodbury's identity gives the inverse of $\mathbf{P}$ from that of $\mathbf{S}$.
    inv(P)
      # Multiply on the right by $\mathbf{A}^{-1}\mathbf{A}$, the identity.
      = inv(P) * inv(A) * A
      # By the definition of $\mathbf{P}$, the bracket is $\mathbf{A}^{-1}$.
      = inv(P) * (P - X.T * inv(C) * X) * A
      = A - (inv(P) * X.T * inv(C)) * X * A            # Multiply out.
      = A - A * X.T * inv(S) * X * A  by push-through  # Push the inverse through.

    lemma woodbury-data  # It also gives the inverse of $\mathbf{S}$ from that of $\mathbf{P}$.
    inv(S)
      = inv(C) * (S - X * A * X.T) * inv(S)  # The bracket is $\mathbf{C}$, so we multiplied by the identity.
      = inv(C) - inv(C) * X * (A * X.T * inv(S))  # Multiply out.
      # Push the inverse through, from right to left.
      = inv(C) - inv(C) * X * inv(P) * X.T * inv(C)  by push-through

    lemma determinant  # The determinant lemma does the same for determinants.
    det(S)
      # Take $\mathbf{C}$ out on the left.
      = det(C * (I(n) + inv(C) * X * A * X.T))
      # The determinant of a product is the product of the determinants.
      = det(C) * det(I(n) + (inv(C) * X) * (A * X.T))
      # Sylvester's identity, a cited fact: the two factors may swap, and the identity changes size.
      = det(C) * det(I(d) + (A * X.T) * (inv(C) * X))
      = det(C) * det(A * P)       # Take $\mathbf{A}$ out on the left; what remains is $\mathbf{P}$.
      = det(C) * det(A) * det(P)  # Split the determinant of the product again.

    let lambda: positive  # the ridge penalty

    lemma ridge-push-through  # The push-through identity as ridge regression meets it.
    inv(X.T * X + lambda * I(d)) * X.T
      # Push through, with $\mathbf{I}/\lambda$ for $\mathbf{A}$ and $\mathbf{I}$ for $\mathbf{C}$.
      = 1 / lambda * X.T * inv(I(n) + X * X.T / lambda)  by push-through(A = I(d) / lambda, C = I(n))
      = X.T * inv(X * X.T + lambda * I(n))  # Move $1/\lambda$ inside the inverse, as $\lambda$.

    lemma ridge-woodbury  # Woodbury's identity for the same matrices.
    inv(X.T * X + lambda * I(d))
      # Woodbury, with $\mathbf{I}/\lambda$ for $\mathbf{A}$ and $\mathbf{I}$ for $\mathbf{C}$.
      = 1 / lambda * I(d) - 1 / lambda^2 * X.T * inv(I(n) + X * X.T / lambda) * X
          by woodbury(A = I(d) / lambda, C = I(n))
      # Move one $1/\lambda$ inside the inverse, and take the other out.
      = (I(d) - X.T * inv(X * X.T + lambda * I(n)) * X) / lambda

    lemma ridge-determinant  # The determinant lemma for the same matrices.
    det(X * X.T + lambda * I(n))
      # Take $\lambda$ out of each of the $n$ rows.
      = lambda^n * det(I(n) + X * X.T / lambda)
      # The determinant lemma, with $\mathbf{I}/\lambda$ for $\mathbf{A}$ and $\mathbf{I}$ for $\mathbf{C}$.
      = lambda^n * det(I(d) / lambda) * det(X.T * X + lambda * I(d))
          by determinant(A = I(d) / lambda, C = I(n))
      # The diagonal matrix has $d$ entries, each $1/\lambda$.
      = lambda^(n - d) * det(X.T * X + lambda * I(d))

    let x: vector(d)  # a single row of $\mathbf{X}$, as a column
    let s: positive   # the variance of a single observation's noise

    lemma rank-one  # With one observation the inner inverse is a division: the Sherman-Morrison formula.
    inv(inv(A) + x * x.T / s)
      # Woodbury, with $n = 1$, $\mathbf{X} = \mathbf{x}^\top$ and $\mathbf{C} = s$.
      # Then $\mathbf{S}$ is a number.
      = A - A * x * x.T * A / (s + x.T * A * x)  by woodbury(n = 1, X = x.T, C = s)

    lemma rank-one-determinant  # The determinant after a change of rank one.
    det(A + x * x.T)
      # The determinant lemma, with $\mathbf{A}$ in the place of $\mathbf{C}$,
      # the column $\mathbf{x}$ for $\mathbf{X}$, and 1 for $\mathbf{A}$.
      = det(A) * (1 + x.T * inv(A) * x)  by determinant(n = d, d = 1, C = A, X = x, A = 1)
    """)

    d.formula("gain", of="push-through", meaning="the matrix on both sides of the push-through identity")
    d.formula("inverse", of="woodbury", meaning=r"the inverse of $\mathbf{P}$, by way of $\mathbf{S}$")
    d.formula(
        "determinant",
        of="determinant",
        meaning=r"the determinant of $\mathbf{S}$, by way of $\mathbf{P}$",
    )

    d.exercise(
        r"Write $\mathbf{x}^\top (\mathbf{I} + \mathbf{x}\mathbf{x}^\top)^{-1} \mathbf{x}$ without an "
        "inverse of a matrix.",
        hint=r"Use the Sherman-Morrison formula with $\mathbf{A} = \mathbf{I}$ and $s = 1$. "
        r"Remember that $\mathbf{x}^\top \mathbf{x}$ is a number.",
        names="x",
        without="inv",
        solution=r"""
        x.T * inv(I(d) + x * x.T) * x
          = x.T * (I(d) - x * x.T / (1 + x.T * x)) * x  # Sherman-Morrison.
          = x.T * x - (x.T * x)^2 / (1 + x.T * x)       # Multiply out.
          = x.T * x / (1 + x.T * x)                     # Put both terms over one denominator.
        """,
    )
    d.exercise(
        r"A $d \times d$ matrix has $1 + s$ on its diagonal and $s$ everywhere else. "
        "What is its determinant?",
        hint="It is the identity plus $s$ times a column of ones times a row of ones.",
        names="d s",
        without="det",
        solution=r"""
        det(I(d) + s * ones(d) * ones(d).T)
          = 1 + s * ones(d).T * ones(d)  # The determinant after a change of rank one.
          = 1 + s * d                    # The product adds up $d$ ones.
        """,
    )
    d.slip(
        r"$\mathbf{A}$ and $\mathbf{B}$ are positive definite. Which line is wrong?",
        hint="The inverse of a product has its factors in the opposite order.",
        steps=r"""
        let B: posdef(d)  # a second positive definite matrix

        inv(inv(A) + inv(B))
          = inv(inv(A) * B * inv(B) + inv(A) * A * inv(B))  # Multiply each term by an identity.
          = inv(inv(A) * (A + B) * inv(B))                  # Take out a factor on each side.
          = inv(A + B) * A * B                              # Invert each of the three factors.
        """,
        wrong="inv(A + B) * A * B",
        mended="B * inv(A + B) * A",
        explanation="Inverting a product reverses its factors, and the middle one stays in the middle. "
        "For numbers the order would not matter.",
    )
