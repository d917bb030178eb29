"""The gradients of linear and quadratic functions, and what a gradient says about level curves."""

from derivations.results.builder import Derivation, result

SQUARED_ERROR = "(y - X * w).T * (y - X * w)"


@result(
    "gradients",
    title="Gradients",
    order=40,
    aliases=("matrix calculus", "vector derivative", "Hessian", "steepest ascent", "level curve", "contour"),
)
def derive(d: Derivation) -> None:
    d.let("d", "size", "the number of weights")
    d.let("w", "vector(d)", "the weights, by which we differentiate")
    _rules(d)
    _squared_error(d)
    _level_curves(d)
    _steepest(d)
    _exercises(d)


def _rules(d: Derivation) -> None:
    d.let("g", "vector(d)", "a fixed vector")
    d.let("M", "matrix(d, d)", "a fixed square matrix")
    d.let("A", "symmetric(d)", "a fixed symmetric matrix")

    c = d.chain("linear", "The gradient of a linear function is its coefficients.", "diff(g.T * w, w)")
    c.equals("diff(Sum(g[i] * w[i], (i, 1, d)), w)", why="Write the product as a sum.")
    c.equals("Sum(g[i] * diff(w[i], w), (i, 1, d))", why="Differentiate term by term.")
    c.equals(
        "Sum(g[i] * unit(i, d), (i, 1, d))",
        why="$w_i$ has slope 1 along the $i$-th axis and 0 along the others: its gradient is that "
        "unit vector.",
    )
    c.equals("g", why="The sum puts each $g_i$ in place $i$.")

    c = d.chain("quadratic", "The gradient of a quadratic form has two terms.", "diff(w.T * M * w, w)")
    c.equals(
        "diff(Sum(w[i] * (row(M, i).T * w), (i, 1, d)), w)",
        why="Write the form as a sum. Entry $i$ of $\\mathbf{M}\\mathbf{w}$ is row $i$ of $\\mathbf{M}$ "
        "times $\\mathbf{w}$.",
    )
    c.equals(
        "Sum((row(M, i).T * w) * diff(w[i], w) + w[i] * diff(row(M, i).T * w, w), (i, 1, d))",
        why="Each term is a product of two numbers, so use the product rule.",
    )
    c.equals(
        "Sum((row(M, i).T * w) * unit(i, d), (i, 1, d)) + Sum(w[i] * row(M, i), (i, 1, d))",
        why="Both factors are linear in $\\mathbf{w}$. Put in their gradients, and split the sum.",
    )
    c.equals(
        "M * w + M.T * w",
        why="The first sum rebuilds $\\mathbf{M}\\mathbf{w}$ entry by entry. The second combines the "
        "rows of $\\mathbf{M}$, "
        "which are the columns of $\\mathbf{M}^\\top$.",
    )
    c.equals("(M + M.T) * w", why="Take out $\\mathbf{w}$.", routine=True)

    c = d.chain("symmetric", "For a symmetric matrix the two terms are equal.", "diff(w.T * A * w, w)")
    c.equals("(A + A.T) * w", why="The gradient of a quadratic form.", by="quadratic(M = A)")
    c.equals("2 * A * w", why="$\\mathbf{A}$ is its own transpose.")

    c = d.chain("length", "The gradient of the squared length.", "diff(w.T * w, w)")
    c.equals("diff(w.T * I(d) * w, w)", why="It is the quadratic form of the identity matrix.")
    c.equals("2 * w", why="The identity is symmetric.", by="symmetric(A = I(d))")


def _squared_error(d: Derivation) -> None:
    d.let("n", "size", "the number of observations")
    d.let("X", "matrix(n, d)", "the inputs, a row for each observation")
    d.let("y", "vector(n)", "the outputs")

    c = d.chain("expand", "The squared error is a quadratic in the weights.", SQUARED_ERROR)
    c.equals(
        "y.T * y - y.T * X * w - w.T * X.T * y + w.T * X.T * X * w",
        why="Multiply out, with $(\\mathbf{X}\\mathbf{w})^\\top = \\mathbf{w}^\\top \\mathbf{X}^\\top$.",
    )
    c.equals(
        "y.T * y - 2 * (X.T * y).T * w + w.T * (X.T * X) * w",
        why="The middle terms are numbers, and each is the transpose of the other, so they are equal.",
    )

    c = d.chain("residual", "The gradient of the squared error.", f"diff({SQUARED_ERROR}, w)")
    c.equals("diff(y.T * y - 2 * (X.T * y).T * w + w.T * (X.T * X) * w, w)", why="Multiply out.", by="expand")
    c.equals(
        "-2 * diff((X.T * y).T * w, w) + diff(w.T * (X.T * X) * w, w)",
        why="Differentiate term by term. The first term does not hold $\\mathbf{w}$.",
    )
    c.equals(
        "-2 * X.T * y + 2 * X.T * X * w",
        why="One term is linear, and the other is the form of the symmetric matrix "
        "$\\mathbf{X}^\\top \\mathbf{X}$.",
        by="linear(g = X.T * y); symmetric(A = X.T * X)",
    )
    c.equals("-2 * X.T * (y - X * w)", why="Take out $-2\\mathbf{X}^\\top$.")
    c.formula("gradient", meaning="the gradient of the squared error")

    c = d.chain(
        "hessian",
        "Its matrix of second derivatives is the same everywhere.",
        f"diff(diff({SQUARED_ERROR}, w), w)",
    )
    c.equals("diff(-2 * X.T * y + 2 * X.T * X * w, w)", why="Put in the gradient.", by="residual")
    c.equals(
        "2 * X.T * X",
        why="Each entry is linear in $\\mathbf{w}$, and its coefficients are one row of "
        "$2\\mathbf{X}^\\top \\mathbf{X}$.",
    )
    c.formula("hessian", meaning="the matrix of second derivatives of the squared error")


def _level_curves(d: Derivation) -> None:
    d.let("c", "real", "a constant")
    d.let("u", "vector(d)", "the velocity of a path as it passes through $\\mathbf{w}$")
    d.let("z", "vector(d)", "how that path bends")
    d.define("f(w)", "w.T * A * w + g.T * w + c", "any quadratic function")
    d.define("path(t)", "w + t * u + t^2 * z", "a path that is at $\\mathbf{w}$ when $t = 0$")
    d.define("slope", "at(diff(f(path(t)), t), t, 0)", "how fast $f$ rises along the path, at $\\mathbf{w}$")

    c = d.chain("gradient", "The gradient of any quadratic function.", "diff(f(w), w)")
    c.equals("diff(w.T * A * w, w) + diff(g.T * w, w)", why="Differentiate term by term.")
    c.equals("2 * A * w + g", why="Use the two rules.", by="symmetric; linear")

    c = d.chain("slope", "The slope along a path is the gradient times the path's velocity.", "slope")
    c.equals(
        """at(diff(f(w) + t * (2 * A * w + g).T * (u + t * z) + t^2 * (u + t * z).T * A * (u + t * z), t),
              t, 0)""",
        why="The path is $\\mathbf{w} + t(\\mathbf{u} + t\\mathbf{z})$. Multiply out $f$; by symmetry "
        "the two cross terms are equal.",
    )
    c.equals(
        "(2 * A * w + g).T * u",
        why="At $t = 0$ the derivative of a polynomial is its coefficient of $t$.",
    )
    c.equals("diff(f(w), w).T * u", why="The bracket is the gradient.", by="gradient")

    c = d.chain(
        "level",
        "The gradient is at right angles to a path along which $f$ stays level.",
        "diff(f(w), w).T * u",
        suppose="slope = 0",
    )
    c.equals("slope", why="This product is the slope along the path.", by="slope")
    c.equals("0", why="On a level curve $f$ neither rises nor falls.")


def _steepest(d: Derivation) -> None:
    length = "sqrt(g.T * g)"
    d.define("g_hat", f"g / {length}", "the direction of the gradient")
    ceiling = f"{length} * (u.T * u + 1) / 2"
    gap = f"{ceiling} - {length} / 2 * ((u - g_hat).T * (u - g_hat))"

    c = d.chain(
        "bound", "Where the gradient is $\\mathbf{g}$, the slope has a ceiling.", "g.T * u", suppose="g != 0"
    )
    c.equals(
        f"{ceiling} - {length} / 2 * (u.T * u - 2 * g_hat.T * u + 1)",
        why="Add a term and take it away again. The slope is now the middle term of the bracket.",
    )
    c.equals(gap, why="The bracket is a squared length, multiplied out.")
    c.at_most(ceiling, why="A squared length is never negative.")

    c = d.chain(
        "bound-strict",
        "The slope is below the ceiling unless $\\mathbf{u}$ is the unit vector along $\\mathbf{g}$.",
        "g.T * u",
        suppose=["g != 0", "u != g_hat"],
    )
    c.equals(gap, why="The same identity as before.")
    c.less_than(ceiling, why="A vector other than 0 has a positive squared length.")

    unit = ["u.T * u = 1", "g != 0"]
    c = d.chain("steepest", "No direction is steeper than the gradient is long.", "g.T * u", suppose=unit)
    c.at_most(ceiling, why="The ceiling.", by="bound")
    c.equals(length, why="A direction is a vector of length 1.")

    c = d.chain("attained", "The gradient's own direction is that steep.", "g.T * g_hat", suppose="g != 0")
    c.equals(length, why="$\\mathbf{g}^\\top \\mathbf{g}$ is the length squared.")
    c.formula("steepest_slope", meaning="the greatest slope where the gradient is $\\mathbf{g}$")

    c = d.chain(
        "steepest-unique",
        "Every other direction is less steep.",
        "g.T * u",
        suppose=[*unit, "u != g_hat"],
    )
    c.less_than(ceiling, why="The ceiling is not reached.", by="bound-strict")
    c.equals(length, why="A direction is a vector of length 1.")


def _exercises(d: Derivation) -> None:
    e = d.exercise(
        "Find the gradient in $\\mathbf{w}$ of the ridge loss, the squared error plus "
        "$\\lambda\\,\\mathbf{w}^\\top \\mathbf{w}$.",
        hint="The gradient of a sum is the sum of the gradients, and both are on this page.",
    )
    e.let("lambda", "positive", "the weight of the penalty")
    s = e.solution(f"diff({SQUARED_ERROR} + lambda * w.T * w, w)")
    s.equals(f"diff({SQUARED_ERROR}, w) + lambda * diff(w.T * w, w)", why="Differentiate term by term.")
    s.equals("-2 * X.T * (y - X * w) + 2 * lambda * w", why="Put in the two gradients.")

    s = d.exercise(
        "$\\mathbf{M}$ is any square matrix. Which line is wrong?", hint="Which rule has an assumption?"
    ).solution("diff(w.T * (M * w - g), w)")
    s.equals(
        "diff(w.T * M * w, w) - diff(g.T * w, w)",
        why="Multiply out; $\\mathbf{w}^\\top \\mathbf{g}$ equals $\\mathbf{g}^\\top \\mathbf{w}$.",
    )
    s.equals("diff(w.T * M * w, w) - g", why="The gradient of a linear function.")
    s.slip(
        "2 * M * w - g",
        mended="(M + M.T) * w - g",
        why="The gradient of a quadratic form.",
        explanation="The shortcut $2\\mathbf{M}\\mathbf{w}$ holds only for a symmetric matrix.",
    )
    s.equals("2 * (M * w - g / 2)", why="Take out the 2.")
