"""Three identities that trade a d by d matrix for an n by n one, whichever is smaller."""

from derivations.results.builder import Derivation, result


@result(
    "woodbury",
    title="Woodbury and its relatives",
    order=50,
    aliases=(
        "matrix inversion lemma",
        "Sherman-Morrison",
        "push-through identity",
        "matrix determinant lemma",
        "Sylvester's determinant identity",
    ),
)
def derive(d: Derivation) -> None:
    d.let("n", "size", "the number of observations")
    d.let("d", "size", "the number of weights")
    d.let("X", "matrix(n, d)", "any matrix; later, the inputs")
    d.let("A", "posdef(d)", "later, the covariance of the prior")
    d.let("C", "posdef(n)", "later, the covariance of the noise")
    d.define("P", "inv(A) + X.T * inv(C) * X", "a matrix with a row and a column for each weight")
    d.define("S", "C + X * A * X.T", "a matrix with a row and a column for each observation")
    _inverses(d)
    _determinant(d)
    _ridge(d)
    _rank_one(d)
    _exercises(d)


def _inverses(d: Derivation) -> None:
    c = d.chain("bridge", "One product links the two matrices.", "X.T * inv(C) * S")
    c.equals(
        "X.T + X.T * inv(C) * X * A * X.T",
        why="Write out $\\mathbf{S}$ and multiply; $\\mathbf{C}^{-1}$ cancels $\\mathbf{C}$.",
    )
    c.equals(
        "(inv(A) + X.T * inv(C) * X) * A * X.T",
        why="Both terms end in $\\mathbf{A}\\mathbf{X}^\\top$, once we write the first as "
        "$\\mathbf{A}^{-1}\\mathbf{A}\\mathbf{X}^\\top$.",
    )
    c.equals("P * A * X.T", why="The bracket is $\\mathbf{P}$.", routine=True)

    c = d.chain(
        "push-through",
        "Pushed through $\\mathbf{X}^\\top$, the inverse of $\\mathbf{P}$ becomes the inverse of "
        "$\\mathbf{S}$.",
        "inv(P) * X.T * inv(C)",
    )
    c.equals(
        "inv(P) * (X.T * inv(C) * S) * inv(S)",
        why="Multiply on the right by $\\mathbf{S}\\mathbf{S}^{-1}$, the identity.",
    )
    c.equals("inv(P) * (P * A * X.T) * inv(S)", why="Cross the bridge.", by="bridge")
    c.equals("A * X.T * inv(S)", why="$\\mathbf{P}^{-1}$ cancels $\\mathbf{P}$.")
    c.formula("gain", meaning="the matrix on both sides of the push-through identity")

    c = d.chain(
        "woodbury",
        "Woodbury's identity gives the inverse of $\\mathbf{P}$ from that of $\\mathbf{S}$.",
        "inv(P)",
    )
    c.equals(
        "inv(P) * inv(A) * A", why="Multiply on the right by $\\mathbf{A}^{-1}\\mathbf{A}$, the identity."
    )
    c.equals(
        "inv(P) * (P - X.T * inv(C) * X) * A",
        why="By the definition of $\\mathbf{P}$, the bracket is $\\mathbf{A}^{-1}$.",
    )
    c.equals("A - (inv(P) * X.T * inv(C)) * X * A", why="Multiply out.")
    c.equals("A - A * X.T * inv(S) * X * A", why="Push the inverse through.", by="push-through")
    c.formula("inverse", meaning="the inverse of $\\mathbf{P}$, by way of $\\mathbf{S}$")

    c = d.chain(
        "woodbury-data", "It also gives the inverse of $\\mathbf{S}$ from that of $\\mathbf{P}$.", "inv(S)"
    )
    c.equals(
        "inv(C) * (S - X * A * X.T) * inv(S)",
        why="The bracket is $\\mathbf{C}$, so we multiplied by the identity.",
    )
    c.equals("inv(C) - inv(C) * X * (A * X.T * inv(S))", why="Multiply out.")
    c.equals(
        "inv(C) - inv(C) * X * inv(P) * X.T * inv(C)",
        why="Push the inverse through, from right to left.",
        by="push-through",
    )


def _determinant(d: Derivation) -> None:
    c = d.chain("determinant", "The determinant lemma does the same for determinants.", "det(S)")
    c.equals("det(C * (I(n) + inv(C) * X * A * X.T))", why="Take $\\mathbf{C}$ out on the left.")
    c.equals(
        "det(C) * det(I(n) + (inv(C) * X) * (A * X.T))",
        why="The determinant of a product is the product of the determinants.",
    )
    c.equals(
        "det(C) * det(I(d) + (A * X.T) * (inv(C) * X))",
        why="Sylvester's identity, a cited fact: the two factors may swap, and the identity changes size.",
    )
    c.equals("det(C) * det(A * P)", why="Take $\\mathbf{A}$ out on the left; what remains is $\\mathbf{P}$.")
    c.equals("det(C) * det(A) * det(P)", why="Split the determinant of the product again.")
    c.formula("determinant", meaning="the determinant of $\\mathbf{S}$, by way of $\\mathbf{P}$")


def _ridge(d: Derivation) -> None:
    d.let("lambda", "positive", "the ridge penalty")
    choice = "(A = I(d) / lambda, C = I(n))"

    c = d.chain(
        "ridge-push-through",
        "The push-through identity as ridge regression meets it.",
        "inv(X.T * X + lambda * I(d)) * X.T",
    )
    c.equals(
        "X.T * inv(I(n) + X * X.T / lambda) / lambda",
        why="Push through, with $\\mathbf{A} = \\mathbf{I}/\\lambda$ and $\\mathbf{C} = \\mathbf{I}$.",
        by=f"push-through{choice}",
    )
    c.equals("X.T * inv(X * X.T + lambda * I(n))", why="Move $1/\\lambda$ inside the inverse, as $\\lambda$.")

    c = d.chain(
        "ridge-woodbury", "Woodbury's identity for the same matrices.", "inv(X.T * X + lambda * I(d))"
    )
    c.equals(
        "I(d) / lambda - X.T * inv(I(n) + X * X.T / lambda) * X / lambda^2",
        why="Woodbury, with $\\mathbf{A} = \\mathbf{I}/\\lambda$ and $\\mathbf{C} = \\mathbf{I}$.",
        by=f"woodbury{choice}",
    )
    c.equals(
        "(I(d) - X.T * inv(X * X.T + lambda * I(n)) * X) / lambda",
        why="Move one $1/\\lambda$ inside the inverse, and take the other out.",
    )

    c = d.chain(
        "ridge-determinant", "The determinant lemma for the same matrices.", "det(X * X.T + lambda * I(n))"
    )
    c.equals("lambda^n * det(I(n) + X * X.T / lambda)", why="Take $\\lambda$ out of each of the $n$ rows.")
    c.equals(
        "lambda^n * det(I(d) / lambda) * det(X.T * X + lambda * I(d))",
        why="The determinant lemma, with $\\mathbf{A} = \\mathbf{I}/\\lambda$ and "
        "$\\mathbf{C} = \\mathbf{I}$.",
        by=f"determinant{choice}",
    )
    c.equals(
        "lambda^(n - d) * det(X.T * X + lambda * I(d))",
        why="The diagonal matrix has $d$ entries, each $1/\\lambda$.",
    )


def _rank_one(d: Derivation) -> None:
    d.let("x", "vector(d)", "a single row of $\\mathbf{X}$, as a column")
    d.let("s", "positive", "the variance of that one observation's noise")

    c = d.chain(
        "rank-one",
        "With one observation the inner inverse is a division: the Sherman-Morrison formula.",
        "inv(inv(A) + x * x.T / s)",
    )
    c.equals(
        "A - A * x * x.T * A / (s + x.T * A * x)",
        why="Woodbury, with $n = 1$, $\\mathbf{X} = \\mathbf{x}^\\top$ and $\\mathbf{C} = s$. Then "
        "$\\mathbf{S}$ is a number.",
        by="woodbury(n = 1, X = x.T, C = s)",
    )

    c = d.chain("rank-one-determinant", "The determinant after a change of rank one.", "det(A + x * x.T)")
    c.equals(
        "det(A) * (1 + x.T * inv(A) * x)",
        why="The determinant lemma, with $\\mathbf{A}$ in the place of $\\mathbf{C}$, the column "
        "$\\mathbf{x}$ for $\\mathbf{X}$, and 1 for $\\mathbf{A}$.",
        by="determinant(n = d, d = 1, C = A, X = x, A = 1)",
    )


def _exercises(d: Derivation) -> None:
    s = d.exercise(
        "Write $\\mathbf{x}^\\top (\\mathbf{I} + \\mathbf{x}\\mathbf{x}^\\top)^{-1} \\mathbf{x}$ "
        "without an inverse of a matrix.",
        hint="Use the Sherman-Morrison formula with $\\mathbf{A} = \\mathbf{I}$ and $s = 1$. Remember "
        "that $\\mathbf{x}^\\top "
        "\\mathbf{x}$ is a number.",
    ).solution("x.T * inv(I(d) + x * x.T) * x", names="x")
    s.equals("x.T * (I(d) - x * x.T / (1 + x.T * x)) * x", why="Sherman-Morrison.")
    s.equals("x.T * x - (x.T * x)^2 / (1 + x.T * x)", why="Multiply out.")
    s.equals("x.T * x / (1 + x.T * x)", why="Put both terms over one denominator.")

    s = d.exercise(
        "A $d \\times d$ matrix has $1 + s$ on its diagonal and $s$ everywhere else. What is its "
        "determinant?",
        hint="It is the identity plus $s$ times a column of ones times a row of ones.",
    ).solution("det(I(d) + s * ones(d) * ones(d).T)", names="d s")
    s.equals("1 + s * ones(d).T * ones(d)", why="The determinant after a change of rank one.")
    s.equals("1 + s * d", why="The product adds up $d$ ones.")
