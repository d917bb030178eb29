"""With one weight the Lasso has a formula, and it gives exactly zero for a feature that explains little."""

from derivations.results.builder import Derivation, Unknown, result


@result(
    "soft-threshold",
    title="Why the Lasso gives exact zeros",
    order=60,
    aliases=("soft thresholding", "shrinkage operator", "proximal operator", "feature selection", "sparsity"),
)
def derive(d: Derivation) -> None:
    d.let("w", "real", "the one weight")
    d.let("c", "real", r"the feature's agreement with the outputs, $\mathbf{x}^\top \mathbf{y}$")
    d.let("z", "positive", r"the feature's squared length, $\mathbf{x}^\top \mathbf{x}$")
    d.let("lambda", "positive", "the penalty")
    d.define("loss(w)", "z * w^2 - 2 * c * w + lambda * abs(w)", "the Lasso loss, less a constant")
    d.let("n", "size", "the number of observations")
    d.let("x", "vector(n)", "the one feature")
    d.let("y", "vector(n)", "the observed outputs")

    c = d.chain(
        "one-weight",
        "With one feature, the data enter the Lasso loss through two numbers.",
        "norm(y - w * x)^2 + lambda * abs(w)",
        suppose=["c = x.T * y", "z = x.T * x"],
    )
    c.equals("y.T * y - 2 * w * x.T * y + w^2 * x.T * x + lambda * abs(w)", why="Expand the square.")
    c.equals("y.T * y + loss(w)", why="Name the two products $c$ and $z$.")

    d.find(
        Unknown("w_right", "real", "the bottom of the parabola that the loss follows right of zero"),
        stationary="z * w^2 - 2 * c * w + lambda * w",
        in_terms_of="w",
    )
    d.find(
        Unknown("w_left", "real", "the bottom of the parabola that it follows left of zero"),
        stationary="z * w^2 - 2 * c * w - lambda * w",
        in_terms_of="w",
    )

    c = d.chain(
        "right", "Strong positive agreement gives a positive weight.", "loss(w)", suppose="c > lambda / 2"
    )
    c.at_least("z * w^2 - 2 * c * w + lambda * w", why="$|w|$ is never less than $w$.")
    c.equals("z * (w - w_right)^2 - z * w_right^2", why="Complete the square.")
    c.equals(
        "z * (w - w_right)^2 + loss(w_right)",
        why="This parabola's bottom is right of zero, where the parabola is the loss.",
    )

    c = d.chain(
        "left", "Strong negative agreement gives a negative one.", "loss(w)", suppose="c < -lambda / 2"
    )
    c.at_least("z * w^2 - 2 * c * w - lambda * w", why="$|w|$ is never less than $-w$.")
    c.equals("z * (w - w_left)^2 - z * w_left^2", why="Complete the square.")
    c.equals(
        "z * (w - w_left)^2 + loss(w_left)",
        why="This parabola's bottom is left of zero, where the parabola is the loss.",
    )

    c = d.chain(
        "zero", "Weak agreement gives exactly zero.", "loss(w)", suppose="-lambda / 2 <= c <= lambda / 2"
    )
    c.at_least("z * w^2 + (lambda - 2 * abs(c)) * abs(w)", why="$cw$ is never more than $|c||w|$.")
    c.at_least("z * w^2", why="The bracket is not negative: the penalty outweighs the gain in fit.")
    c.equals("z * w^2 + loss(0)", why="The loss is zero at zero.")

    d.define("w_lasso", "sign(c) * max(abs(c) - lambda / 2, 0) / z", "the soft threshold")
    c = d.chain(
        "cases",
        "The soft threshold is zero unless the agreement exceeds half the penalty in size.",
        "w_lasso",
    )
    c.equals(
        "Piecewise((w_right, c > lambda / 2), (w_left, c < -lambda / 2), (0, True))",
        why=r"Move $c$ towards zero by $\lambda/2$, stop at zero, and divide by $z$.",
    )
    c.formula("w_lasso")

    c = d.chain("minimum", "No weight has a smaller loss.", "loss(w)")
    c.at_least("z * (w - w_lasso)^2 + loss(w_lasso)", why="Whichever case holds, this is what it showed.")
    c.at_least("loss(w_lasso)", why="A square is never negative.")
    c.formula("loss", "loss(w)", meaning="the loss at $w$")

    c = d.chain("unique", "Then the loss is strictly larger.", "loss(w)", suppose="w != w_lasso")
    c.at_least("z * (w - w_lasso)^2 + loss(w_lasso)", why="As above.")
    c.greater_than("loss(w_lasso)", why="Now the square is positive.")

    s = d.exercise(
        r"A feature has $c = -5$ and $z = 2$, and $\lambda = 4$. What is its Lasso weight?",
        hint="The threshold is half the penalty.",
    ).solution("at(at(at(w_lasso, c, -5), z, 2), lambda, 4)")
    s.equals("-(5 - 2) / 2", why="Move $c$ towards zero by 2, and divide by $z$.")
    s.equals("-3 / 2", why="Least squares would have given $-5/2$.")

    s = d.exercise(
        r"For a feature with $c > \lambda/2$, how far below the least-squares weight $c/z$ is the "
        r"Lasso weight?",
        hint="Use the case of a positive weight.",
    ).solution("c / z - w_lasso", names="c z lambda", suppose="c > lambda / 2")
    s.equals("c / z - (c - lambda / 2) / z", why="The weight is positive in this case.")
    s.equals("lambda / (2 * z)", why="The Lasso subtracts a fixed amount, where ridge takes a fixed share.")
