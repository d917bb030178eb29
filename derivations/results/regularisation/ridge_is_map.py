"""Under a normal prior on the weights, the most probable weights are the ridge weights."""

from derivations.results import densities
from derivations.results.builder import Derivation, Unknown, result


@result(
    "ridge-is-map",
    title="Ridge is the most probable fit",
    order=20,
    aliases=(
        "Tikhonov regularisation",
        "weight decay",
        "Gaussian prior",
        "maximum a posteriori",
        "MAP regression",
    ),
)
def derive(d: Derivation, noise_variance: str = "sigma^2", prior_variance: str = "tau^2") -> None:
    noise, spread = f"({noise_variance})", f"({prior_variance})"
    d.use(densities.NORMAL)
    d.let("n", "size", "the number of observations")
    d.let("d", "size", "the number of weights")
    d.let("X", "matrix(n, d)", r"the features, of any shape and rank; row $i$ is written $\mathbf{x}_i^\top$")
    d.let("y", "vector(n)", "the observed outputs")
    d.let("w", "vector(d)", "the unknown weights")
    d.let("sigma", "positive", "the standard deviation of the noise")
    d.let("tau", "positive", "the prior standard deviation of each weight")
    d.define(
        "likelihood(w)",
        f"Product(Normal(y[i] - row(X, i).T * w, 0, {noise}), (i, 1, n))",
        r"the outputs are $\mathbf{X}\mathbf{w}$ plus independent normal noise",
    )
    d.define(
        "prior(w)",
        f"Product(Normal(w[j], 0, {spread}), (j, 1, d))",
        "before the data, the weights are independent and normal around zero",
    )
    d.define("RSS(w)", "norm(y - X * w)^2", "the residual sum of squares")

    c = d.chain("likelihood", "The likelihood rewards a small residual.", "likelihood(w)")
    c.equals(
        f"Product(exp(-(y[i] - row(X, i).T * w)^2 / (2 * {noise})) / sqrt(2 * pi * {noise}), (i, 1, n))",
        why="Write out the density of the noise that each output needs.",
    )
    c.equals(
        f"(2 * pi * {noise})^(-n / 2) * exp(-Sum((y[i] - row(X, i).T * w)^2, (i, 1, n)) / (2 * {noise}))",
        why="The square root appears $n$ times, and multiplying exponentials adds their exponents.",
    )
    c.equals(
        f"(2 * pi * {noise})^(-n / 2) * exp(-RSS(w) / (2 * {noise}))",
        why="The sum is the residual sum of squares.",
        by="normal-equations.residuals",
    )

    c = d.chain("prior", "The prior rewards small weights.", "prior(w)")
    c.equals(
        f"Product(exp(-w[j]^2 / (2 * {spread})) / sqrt(2 * pi * {spread}), (j, 1, d))",
        why="Write out the density of each weight.",
    )
    c.equals(
        f"(2 * pi * {spread})^(-d / 2) * exp(-w.T * w / (2 * {spread}))",
        why=r"Gather the $d$ factors in the same way; the squared weights add up to "
        r"$\mathbf{w}^\top \mathbf{w}$.",
    )

    d.find(
        Unknown("lambda", "positive", "the penalty that the prior amounts to"),
        matching=("likelihood(w) * prior(w)", f"exp(-(RSS(w) + lambda * w.T * w) / (2 * {noise}))"),
        in_terms_of="w",
        up_to="factor",
    )
    d.define("loss(w)", "RSS(w) + lambda * w.T * w", "the ridge loss")
    d.define(
        "C",
        f"(2 * pi * {noise})^(-n / 2) * (2 * pi * {spread})^(-d / 2)",
        r"a positive factor free of $\mathbf{w}$",
    )

    c = d.chain(
        "joint",
        "Their product depends on the weights only through the ridge loss.",
        "likelihood(w) * prior(w)",
    )
    c.equals(
        f"C * exp(-RSS(w) / (2 * {noise})) * exp(-w.T * w / (2 * {spread}))",
        why="Put in both, and call the two factors in front $C$.",
        by="likelihood; prior",
    )
    c.equals(
        f"C * exp(-RSS(w) / (2 * {noise}) - w.T * w / (2 * {spread}))", why="Add the exponents.", routine=True
    )
    c.equals(
        f"C * exp(-(RSS(w) + {noise} / {spread} * w.T * w) / (2 * {noise}))",
        why="Put both terms over the first one's denominator.",
    )
    c.equals(
        f"C * exp(-loss(w) / (2 * {noise}))",
        why=r"What multiplies $\mathbf{w}^\top \mathbf{w}$ is the penalty $\lambda$.",
    )
    c.formula("lambda")
    c.formula("loss", "loss(w)", meaning=r"the ridge loss at $\mathbf{w}$")

    d.define(
        "evidence",
        "Integral(likelihood(w) * prior(w), (w, vector(d)))",
        "the density of the outputs, over all weights",
    )
    d.define(
        "posterior(w)", "likelihood(w) * prior(w) / evidence", "the density of the weights, by Bayes' rule"
    )
    c = d.chain("posterior", "The lower the ridge loss, the higher the posterior density.", "posterior(w)")
    c.equals(
        f"C / evidence * exp(-loss(w) / (2 * {noise}))", why="Divide the product by the evidence.", by="joint"
    )
    c.proportional_to(
        f"exp(-loss(w) / (2 * {noise}))",
        "w",
        why=r"Drop $C$ and the evidence: both are positive and free of $\mathbf{w}$.",
    )

    d.define("A", "X.T * X + lambda * I(d)", "the matrix of the loss's quadratic part")
    d.find(Unknown("w_map", "vector(d)", "the most probable weights"), stationary="loss(w)", in_terms_of="w")

    c = d.chain("stationary", "The loss is flat at one point.", "at(diff(loss(w), w), w, w_map)")
    c.equals(
        "at(2 * (A * w - X.T * y), w, w_map)",
        why="This is the ridge gradient.",
        by="ridge-closed-form.gradient(lambda = lambda)",
    )
    c.equals(
        "2 * (A * inv(A) * X.T * y - X.T * y)",
        why=r"Put in the point. $\mathbf{A}$ has an inverse since $\lambda > 0$.",
    )
    c.equals("0", why=r"$\mathbf{A}$ cancels its inverse.")
    c.formula("w_map")

    c = d.chain(
        "minimiser", "Then the loss is larger: it has one minimiser.", "loss(w)", suppose="w != w_map"
    )
    c.equals(
        "loss(w_map) + (w - w_map).T * A * (w - w_map)",
        why="Complete the square, as for any ridge loss.",
        by="ridge-closed-form.excess(lambda = lambda)",
    )
    c.equals(
        "loss(w_map) + norm(X * (w - w_map))^2 + lambda * norm(w - w_map)^2",
        why=r"Write out $\mathbf{A}$: the excess is two squared lengths.",
    )
    c.greater_than("loss(w_map)", why="The first is not negative, and the second is positive.")

    c = d.chain(
        "mode",
        "Then the posterior is lower: it has one peak.",
        "posterior(w) / posterior(w_map)",
        suppose="w != w_map",
    )
    c.equals(
        f"exp(-(loss(w) - loss(w_map)) / (2 * {noise}))",
        why="$C$ and the evidence cancel, and dividing exponentials subtracts their exponents.",
    )
    c.less_than("1", why=r"The loss is larger at $\mathbf{w}$, so the exponent is negative.", by="minimiser")

    d.define("rho", f"1 / {spread}", "the prior precision of each weight")
    c = d.chain("precision", "The penalty is the prior's precision times the noise variance.", "lambda")
    c.equals(f"{noise} * rho", why="A precision is one over a variance.")

    c = d.chain("precision-form", "The same weights, written with the prior's precision.", "w_map")
    c.equals(f"inv(X.T * X + {noise} * rho * I(d)) * X.T * y", why="Replace the penalty.", by="precision")
    c.equals(
        f"inv(X.T * X / {noise} + rho * I(d)) * (X.T * y / {noise})",
        why="Take the noise variance out of the inverse.",
    )

    c = d.chain(
        "two-deviations",
        r"The range $\pm 2/\sqrt\rho$ is two prior standard deviations.",
        "Integral(Normal(t, 0, 1 / rho), (t, -2 / sqrt(rho), 2 / sqrt(rho)))",
    )
    c.equals(
        f"Integral(Normal(t, 0, {spread}), (t, -2 * sqrt{spread}, 2 * sqrt{spread}))",
        why="One over the root of a precision is one standard deviation.",
    )
    c.equals(
        "erf(sqrt(2))",
        why="This is the mass of a normal within two standard deviations of its mean.",
        by=f"gaussian-integral.within(mu = 0, v = {spread}, k = 2)",
    )

    s = d.exercise(
        "The noise has standard deviation 3, and the prior standard deviation of each weight is $1/2$. "
        "Which penalty makes ridge give the most probable weights?",
        hint="The penalty is a ratio of *variances*.",
        fresh=True,
    ).solution("3^2 / (1 / 2)^2")
    s.equals("36", why="The noise variance is 9 and the prior variance is $1/4$.")

    e = d.exercise(
        r"Some software minimises the *mean* squared residual plus $\kappa\,\mathbf{w}^\top \mathbf{w}$. "
        r"Which $\kappa$ gives the most probable weights?",
        hint="Dividing the whole ridge loss by $n$ does not move its minimum.",
    )
    s = e.solution("(loss(w) / n - RSS(w) / n) / (w.T * w)", names="sigma tau n d", suppose="w != 0")
    s.equals(
        "lambda / n",
        why=r"After dividing the loss by $n$, this is what multiplies $\mathbf{w}^\top \mathbf{w}$.",
    )
    s.equals(f"{noise} / (n * {spread})", why="On this scale a fixed prior fades as the data grow.")

    s = d.exercise(
        "A student reads the penalty off the exponent of the posterior. Find the wrong line.",
        hint=r"Multiply each line out again, with $\sigma = 2$.",
    ).solution("RSS(w) / (2 * sigma^2) + w.T * w / (2 * tau^2)")
    s.equals("(RSS(w) / sigma^2 + w.T * w / tau^2) / 2", why="Take out the half.")
    s.slip(
        "(RSS(w) + w.T * w / tau^2) / (2 * sigma^2)",
        mended="(RSS(w) + sigma^2 * w.T * w / tau^2) / (2 * sigma^2)",
        why="Take out the noise variance, which does not move the minimum.",
        explanation=r"It must come out of both terms. Without that, the line holds only when $\sigma = 1$.",
    )
    s.equals("(RSS(w) + 1 / tau^2 * w.T * w) / (2 * sigma^2)", why="So the penalty is the prior's precision.")
