"""A quadratic is a square plus a constant, for a number and for a vector alike."""

from derivations.results.builder import Derivation, Unknown, result


@result(
    "completing-the-square",
    title="Completing the square",
    order=30,
    aliases=("quadratic form", "vertex form", "minimum of a quadratic", "positive definite"),
)
def derive(d: Derivation, quadratic: str = "p * x^2 - 2 * q * x + c") -> None:
    _scalar(d, quadratic)
    _two_squares(d)
    _matrix(d)
    _exercises(d)


def _scalar(d: Derivation, quadratic: str) -> None:
    d.let("x", "real", "the variable")
    d.let("p", "positive", "the coefficient of $x^2$")
    d.let("q", "real", "minus half the coefficient of $x$")
    d.let("c", "real", "the constant term")
    d.find(
        Unknown("x_hat", "real", "the centre of the square"),
        Unknown("least", "real", "what is left outside the square"),
        matching=(quadratic, "p * (x - x_hat)^2 + least"),
        in_terms_of="x",
    )

    c = d.chain("scalar", "A quadratic in one number is a square plus a constant.", quadratic)
    c.equals("p * (x^2 - 2 * (q / p) * x) + c", why="Take $p$ out of the two terms that hold $x$.")
    c.equals(
        "p * (x^2 - 2 * (q / p) * x + (q / p)^2) + c - q^2 / p",
        why="Add the term that makes the bracket a square, and take as much away outside.",
    )
    c.equals("p * (x - q / p)^2 + c - q^2 / p", why="The bracket is now a square.")
    c.equals("p * (x - x_hat)^2 + least", why="Name the centre and what is left over.")
    c.formula("x_hat")
    c.formula("least")

    c = d.chain("scalar-minimum", "The quadratic is never below the constant left over.", quadratic)
    c.equals("p * (x - x_hat)^2 + least", why="Complete the square.", by="scalar")
    c.at_least("least", why="A square times $p > 0$ is never negative. At $\\hat x$ it is 0.")

    c = d.chain(
        "scalar-unique", "Away from the centre it is strictly above.", quadratic, suppose="x != x_hat"
    )
    c.equals("p * (x - x_hat)^2 + least", why="Complete the square.", by="scalar")
    c.greater_than("least", why="The square of a number other than 0 is positive.")

    c = d.chain(
        "scalar-integral",
        "The exponential of a downward quadratic is a bell, and so has a known area.",
        f"Integral(exp(-({quadratic}) / 2), (x, -oo, oo))",
    )
    c.equals(
        "Integral(exp(-(p * (x - x_hat)^2 + least) / 2), (x, -oo, oo))",
        why="Complete the square.",
        by="scalar",
    )
    c.equals(
        "Integral(exp(-p * (x - x_hat)^2 / 2), (x, -oo, oo)) * exp(-least / 2)",
        why="The part without $x$ comes out as a factor.",
    )
    c.equals(
        "sqrt(2 * pi / p) * exp(-least / 2)",
        why="This is a bell with variance $1/p$.",
        by="gaussian-integral.bell(mu = x_hat, v = 1 / p)",
    )
    c.formula("area", meaning="the integral of the exponential of minus half the quadratic")


def _two_squares(d: Derivation) -> None:
    d.let("x1", "real", "the centre of a first square")
    d.let("x2", "real", "the centre of a second square")
    d.let("p1", "positive", "the weight of the first square")
    d.let("p2", "positive", "the weight of the second square")
    squares = "p1 * (x - x1)^2 + p2 * (x - x2)^2"
    d.find(Unknown("x_bar", "real", "the centre of their sum"), stationary=squares, in_terms_of="x")

    c = d.chain(
        "two-squares", "Two squares add up to one, centred at the weighted average of their centres.", squares
    )
    c.equals(
        "(p1 + p2) * x^2 - 2 * (p1 * x1 + p2 * x2) * x + (p1 * x1^2 + p2 * x2^2)",
        why="Multiply out, and collect the powers of $x$.",
    )
    c.equals(
        "(p1 + p2) * (x - x_bar)^2 + p1 * x1^2 + p2 * x2^2 - (p1 * x1 + p2 * x2)^2 / (p1 + p2)",
        why="Complete the square, with $p = p_1 + p_2$ and $q = p_1 x_1 + p_2 x_2$.",
        by="scalar(p = p1 + p2, q = p1 * x1 + p2 * x2, c = p1 * x1^2 + p2 * x2^2)",
    )
    c.equals(
        "(p1 + p2) * (x - x_bar)^2 + p1 * p2 * (x1^2 - 2 * x1 * x2 + x2^2) / (p1 + p2)",
        why="Put the constants over one denominator. The terms $p_1^2 x_1^2$ and $p_2^2 x_2^2$ cancel.",
    )
    c.equals(
        "(p1 + p2) * (x - x_bar)^2 + p1 * p2 / (p1 + p2) * (x1 - x2)^2",
        why="The last bracket is a square too.",
    )
    c.formula("x_bar")


def _matrix(d: Derivation) -> None:
    d.let("d", "size", "the number of variables")
    d.let("w", "vector(d)", "the variables")
    d.let("A", "posdef(d)", "the matrix of the quadratic term, in the place of $p$")
    d.let("g", "vector(d)", "the vector of the linear term, in the place of $q$")
    quadratic = "w.T * A * w - 2 * g.T * w + c"
    d.find(
        Unknown("w_hat", "vector(d)", "the centre of the square in $d$ dimensions"),
        Unknown("lowest", "real", "what is left outside that square"),
        matching=(quadratic, "(w - w_hat).T * A * (w - w_hat) + lowest"),
        in_terms_of="w",
    )
    square = "(w - w_hat).T * A * (w - w_hat) + lowest"

    c = d.chain("matrix", "A quadratic in a vector is a positive definite form plus a constant.", quadratic)
    c.equals(
        "w.T * A * w - 2 * w_hat.T * A * w + c",
        why="Since $\\mathbf{A}\\hat{\\mathbf{w}} = \\mathbf{g}$ and $\\mathbf{A}$ is symmetric, "
        "$\\mathbf{g}^\\top = \\hat{\\mathbf{w}}^\\top \\mathbf{A}$.",
    )
    c.equals(
        "w.T * A * w - w_hat.T * A * w - w.T * A * w_hat + c",
        why="Split the middle term in two. It is a number, so it equals its own transpose.",
    )
    c.equals(
        "w.T * A * w - w_hat.T * A * w - w.T * A * w_hat + w_hat.T * A * w_hat + c - w_hat.T * A * w_hat",
        why="Add the fourth term that a square needs, and take it away again.",
    )
    c.equals(
        "(w - w_hat).T * A * (w - w_hat) + c - w_hat.T * A * w_hat", why="The first four terms factorise."
    )
    c.equals(square, why="Name what is left over.", routine=True)
    c.formula("w_hat")
    c.formula("lowest")

    c = d.chain("matrix-minimum", "The quadratic is never below the constant left over.", quadratic)
    c.equals(square, why="Complete the square.", by="matrix")
    c.at_least("lowest", why="A positive definite form is never negative. At $\\hat{\\mathbf{w}}$ it is 0.")

    c = d.chain(
        "matrix-unique", "Away from the centre it is strictly above.", quadratic, suppose="w != w_hat"
    )
    c.equals(square, why="Complete the square.", by="matrix")
    c.greater_than("lowest", why="A positive definite form is positive at every vector other than 0.")

    c = d.chain(
        "matrix-integral",
        "In $d$ dimensions too, the exponential of a downward quadratic is a bell.",
        f"Integral(exp(-({quadratic}) / 2), (w, vector(d)))",
    )
    c.equals(f"Integral(exp(-({square}) / 2), (w, vector(d)))", why="Complete the square.", by="matrix")
    c.equals(
        "Integral(exp(-(w - w_hat).T * A * (w - w_hat) / 2), (w, vector(d))) * exp(-lowest / 2)",
        why="The part without $\\mathbf{w}$ comes out as a factor.",
    )
    c.equals(
        "sqrt(det(2 * pi * inv(A))) * exp(-lowest / 2)",
        why="This is a bell with covariance $\\mathbf{A}^{-1}$.",
        by="gaussian-integral.vector-bell(m = w_hat, C = inv(A))",
    )
    c.formula("volume", meaning="the same integral in $d$ dimensions")


def _exercises(d: Derivation) -> None:
    s = d.exercise(
        "What is the least value of $3x^2 - 12x + 7$?",
        hint="Here $p = 3$ and $q = 6$: mind the factor 2 in front of $q$.",
    ).solution("3 * x^2 - 12 * x + 7")
    s.equals("3 * (x^2 - 4 * x + 4) + 7 - 12", why="Take out 3, add 4 inside and take 12 away outside.")
    s.equals("3 * (x - 2)^2 - 5", why="The bracket is a square.")
    s.at_least("-5", why="The square is never negative, and is 0 at $x = 2$.")

    s = d.exercise(
        "What is the least value of "
        "$\\mathbf{w}^\\top \\mathbf{A} \\mathbf{w} + \\mathbf{g}^\\top \\mathbf{w}$ over all $\\mathbf{w}$?",
        hint="To match the pattern, write $\\mathbf{g}$ as $-2$ times another vector.",
    ).solution("w.T * A * w + g.T * w", names="A g")
    s.equals("w.T * A * w - 2 * (-g / 2).T * w", why="The vector in the pattern is $-\\mathbf{g}/2$.")
    s.equals(
        "(w + inv(A) * g / 2).T * A * (w + inv(A) * g / 2) - g.T * inv(A) * g / 4", why="Complete the square."
    )
    s.at_least("-g.T * inv(A) * g / 4", why="The form is never negative, and is 0 at its centre.")

    s = d.exercise(
        "Which line of this completed square is wrong?", hint="Multiply each line out again."
    ).solution("p * x^2 - 2 * q * x")
    s.equals("p * (x^2 - 2 * (q / p) * x)", why="Take out $p$.")
    s.slip(
        "p * (x^2 - 2 * (q / p) * x + (q / p)^2) - (q / p)^2",
        mended="p * (x^2 - 2 * (q / p) * x + (q / p)^2) - p * (q / p)^2",
        why="Add the missing term, and take it away.",
        explanation="What was added inside the bracket is multiplied by $p$, so what is taken "
        "away must be too.",
    )
    s.equals("p * (x - q / p)^2 - q^2 / p^2", why="The bracket is a square.")
