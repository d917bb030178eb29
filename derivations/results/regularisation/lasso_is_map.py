"""Under a Laplace prior on the weights, the most probable weights minimise the Lasso loss."""

from derivations.results import densities
from derivations.results.builder import Derivation, Unknown, result


@result(
    "lasso-is-map",
    title="The Lasso is the most probable fit",
    order=50,
    aliases=("L1 regularization", "Laplace prior", "double exponential prior", "sparsity", "basis pursuit"),
)
def derive(d: Derivation, prior_scale: str = "b") -> None:
    scale = f"({prior_scale})"
    d.use(densities.NORMAL, densities.LAPLACE)
    d.let("n", "size", "the number of observations")
    d.let("d", "size", "the number of weights")
    d.let("X", "matrix(n, d)", r"the features, of any shape and rank; row $i$ is written $\mathbf{x}_i^\top$")
    d.let("y", "vector(n)", "the observed outputs")
    d.let("w", "vector(d)", "the unknown weights")
    d.let("sigma", "positive", "the standard deviation of the noise")
    d.let("b", "positive", "the scale of the Laplace prior (not a rate)")
    d.define(
        "likelihood(w)",
        "Product(Normal(y[i], row(X, i).T * w, sigma^2), (i, 1, n))",
        r"the outputs are $\mathbf{X}\mathbf{w}$ plus independent normal noise",
    )
    d.define(
        "prior(w)",
        f"Product(Laplace(w[j], 0, {scale}), (j, 1, d))",
        "before the data, the weights are independent and Laplace around zero",
    )
    d.define("RSS(w)", "norm(y - X * w)^2", "the residual sum of squares")
    d.define(
        "L1(w)",
        "Sum(abs(w[j]), (j, 1, d))",
        r"the sum of the weights' sizes, also written $\|\mathbf{w}\|_1$",
    )

    c = d.chain("prior", "The prior rewards a small sum of sizes.", "prior(w)")
    c.equals(
        f"Product(exp(-abs(w[j]) / {scale}) / (2 * {scale}), (j, 1, d))", why="Write out the Laplace density."
    )
    c.equals(
        f"(2 * {scale})^(-d) * exp(-L1(w) / {scale})",
        why="The denominator appears $d$ times, and multiplying exponentials adds their exponents.",
    )

    d.find(
        Unknown("lambda", "positive", "the penalty that the prior amounts to"),
        matching=("likelihood(w) * prior(w)", "exp(-(RSS(w) + lambda * L1(w)) / (2 * sigma^2))"),
        in_terms_of="w",
        up_to="factor",
    )
    d.define("loss(w)", "RSS(w) + lambda * L1(w)", "the Lasso loss")
    d.define(
        "C", f"(2 * pi * sigma^2)^(-n / 2) * (2 * {scale})^(-d)", r"a positive factor free of $\mathbf{w}$"
    )
    d.define("joint(w)", "likelihood(w) * prior(w)", "the posterior density, times the evidence")

    c = d.chain(
        "joint", "Likelihood times prior depends on the weights only through the Lasso loss.", "joint(w)"
    )
    c.equals(
        "(2 * pi * sigma^2)^(-n / 2) * exp(-RSS(w) / (2 * sigma^2)) * prior(w)",
        why="The likelihood is that of least squares.",
        by="mle-is-least-squares.likelihood",
    )
    c.equals(
        f"C * exp(-RSS(w) / (2 * sigma^2) - L1(w) / {scale})",
        why="Put in the prior, call the two factors in front $C$, and add the exponents.",
        by="prior",
    )
    c.equals(
        f"C * exp(-(RSS(w) + 2 * sigma^2 / {scale} * L1(w)) / (2 * sigma^2))",
        why="Put both terms over the first one's denominator. The prior has no 2 of its own to cancel.",
    )
    c.equals(
        "C * exp(-loss(w) / (2 * sigma^2))", why=r"What multiplies the sum of sizes is the penalty $\lambda$."
    )
    c.formula("lambda")
    c.formula("loss", "loss(w)", meaning=r"the Lasso loss at $\mathbf{w}$")

    d.let("v", "vector(d)", "rival weights")
    c = d.chain(
        "odds", "The posterior odds of two sets of weights come from their losses.", "joint(w) / joint(v)"
    )
    c.equals(
        "C * exp(-loss(w) / (2 * sigma^2)) / (C * exp(-loss(v) / (2 * sigma^2)))",
        why="Use that form twice. The evidence would cancel in this ratio.",
    )
    c.equals("exp((loss(v) - loss(w)) / (2 * sigma^2))", why="Cancel $C$, and subtract the exponents.")

    c = d.chain("lower", "Then the posterior is higher.", "joint(w) / joint(v)", suppose="loss(w) < loss(v)")
    c.equals("exp((loss(v) - loss(w)) / (2 * sigma^2))", why="These are the odds.", by="odds")
    c.greater_than("1", why="The exponent is positive.")

    c = d.chain(
        "higher", "Then the posterior is no higher.", "joint(w) / joint(v)", suppose="loss(w) >= loss(v)"
    )
    c.equals("exp((loss(v) - loss(w)) / (2 * sigma^2))", why="These are the odds.", by="odds")
    c.at_most("1", why="The exponent is not positive.")

    d.find(
        Unknown("alpha_sklearn", "positive", "the `alpha` of scikit-learn's `Lasso`"),
        matching=("loss(w) / (2 * n)", "RSS(w) / (2 * n) + alpha_sklearn * L1(w)"),
        in_terms_of="w",
    )
    c = d.chain("scikit-learn", "scikit-learn minimises the same loss divided by $2n$.", "loss(w) / (2 * n)")
    c.equals("RSS(w) / (2 * n) + lambda / (2 * n) * L1(w)", why="Divide both terms.")
    c.equals(
        "RSS(w) / (2 * n) + alpha_sklearn * L1(w)", why="What multiplies the sum of sizes is its `alpha`."
    )
    c.formula("alpha_sklearn")

    e = d.exercise(
        "What is the variance of one weight under a Laplace prior of scale $b$?",
        hint="The mean is zero and the density is symmetric: double the integral over the positive half.",
        fresh=True,
    )
    e.use(densities.LAPLACE)
    e.let("b", "positive", "the scale of the Laplace prior")
    s = e.solution("Integral(t^2 * Laplace(t, 0, b), (t, -oo, oo))")
    s.equals("Integral(t^2 * exp(-t / b), (t, 0, oo)) / b", why="The two halves are equal.")
    s.equals("Gamma(3) * b^3 / b", why="This is a Gamma integral with shape 3 and rate $1/b$.")
    s.equals("2 * b^2", why=r"$\Gamma(3) = 2$. So the scale is not the standard deviation.")

    s = d.exercise(
        "A student copies the ridge argument for the Lasso. Find the wrong line.",
        hint="Multiply each line out again.",
    ).solution("-log(exp(-RSS(w) / (2 * sigma^2)) * exp(-L1(w) / b))")
    s.equals("RSS(w) / (2 * sigma^2) + L1(w) / b", why="The logarithm undoes both exponentials.")
    s.slip(
        "(RSS(w) + sigma^2 / b * L1(w)) / (2 * sigma^2)",
        mended="(RSS(w) + 2 * sigma^2 / b * L1(w)) / (2 * sigma^2)",
        why="Take out the first denominator, as for ridge.",
        explanation="A normal prior has a 2 in its exponent that cancels this one. A Laplace prior has none.",
    )
    s.equals("(RSS(w) + sigma^2 * L1(w) / b) / (2 * sigma^2)", why="Tidy up.")
