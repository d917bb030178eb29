"""Under a normal prior the weights have a normal posterior, centred on the ridge weights."""

from derivations.results import densities
from derivations.results.builder import Derivation, Unknown, result

BELL = "exp(-(w - w_map).T * inv(V) * (w - w_map) / 2)"


@result(
    "regression-posterior",
    title="The posterior of the weights",
    order=10,
    aliases=("Bayesian linear regression", "posterior covariance", "Bayesian ridge", "credible ellipse"),
)
def derive(d: Derivation, prior_deviation: str = "tau") -> None:
    deviation = f"({prior_deviation})"
    d.use(densities.NORMAL, densities.MULTIVARIATE_NORMAL)
    d.let("n", "size", "the number of observations")
    d.let("d", "size", "the number of weights")
    d.let("X", "matrix(n, d)", r"the features, of any shape and rank; row $i$ is written $\mathbf{x}_i^\top$")
    d.let("y", "vector(n)", "the observed outputs")
    d.let("w", "vector(d)", "the unknown weights")
    d.let("sigma", "positive", "the standard deviation of the noise")
    d.let("tau", "positive", "the prior standard deviation of each weight")
    d.define(
        "likelihood(w)",
        "Product(Normal(y[i] - row(X, i).T * w, 0, sigma^2), (i, 1, n))",
        r"the outputs are $\mathbf{X}\mathbf{w}$ plus independent normal noise",
    )
    d.define(
        "prior(w)",
        f"Product(Normal(w[j], 0, {deviation}^2), (j, 1, d))",
        "before the data, the weights are independent and normal around zero",
    )
    d.define("lambda", f"sigma^2 / {deviation}^2", "the penalty that the prior amounts to")
    d.define("loss(w)", "norm(y - X * w)^2 + lambda * w.T * w", "the ridge loss")
    d.define("A", "X.T * X + lambda * I(d)", "the matrix of its quadratic part")
    d.find(Unknown("w_map", "vector(d)", "the posterior mean"), stationary="loss(w)", in_terms_of="w")
    d.find(
        Unknown("V", "posdef(d)", "the posterior covariance"),
        matching=("exp(-loss(w) / (2 * sigma^2))", "MvNormal(w, w_map, V)"),
        in_terms_of="w",
        up_to="factor",
    )
    d.conjugate(
        data="Linear regression, noise known",
        prior="Normal",
        parameter="w",
        update=("w_map", "V"),
        scipy="stats.multivariate_normal(w_map, V)",
    )
    _complete_the_square(d)
    _normalise(d, deviation)
    _moments(d, deviation)
    _exercises(d)


def _complete_the_square(d: Derivation) -> None:
    c = d.chain("square", "The loss is a square around one point, plus a constant.", "loss(w)")
    c.equals(
        "y.T * y - y.T * X * w - w.T * X.T * y + w.T * X.T * X * w + lambda * w.T * w",
        why="Multiply out the squared length.",
    )
    c.equals(
        "w.T * A * w - 2 * (X.T * y).T * w + y.T * y",
        why="The two cross terms are numbers and transposes of each other, so they are equal. "
        r"The two quadratic terms make $\mathbf{A}$.",
    )
    c.equals(
        "w.T * A * w - 2 * w_map.T * A * w + y.T * y",
        why=r"$\mathbf{X}^\top \mathbf{y}$ is $\mathbf{A}$ times the centre, and $\mathbf{A}$ is symmetric.",
    )
    c.equals(
        "(w.T * A * w - 2 * w_map.T * A * w + w_map.T * A * w_map) + y.T * y - w_map.T * A * w_map",
        why="Add and subtract the term that the square lacks.",
    )
    c.equals(
        "(w - w_map).T * A * (w - w_map) + y.T * y - w_map.T * A * w_map",
        why="The bracket is now a complete square.",
        by="completing-the-square.matrix(A = A, g = X.T * y, c = y.T * y)",
    )
    c.equals(
        "(w - w_map).T * A * (w - w_map) + loss(w_map)",
        why="The square vanishes at the centre, so the constant is the loss there.",
    )


def _normalise(d: Derivation, deviation: str) -> None:
    front = f"(2 * pi * sigma^2)^(-n / 2) * (2 * pi * {deviation}^2)^(-d / 2)"
    d.define(
        "height",
        f"{front} * exp(-loss(w_map) / (2 * sigma^2))",
        "likelihood times prior, at their peak",
    )
    c = d.chain("joint", "Likelihood times prior is a bell in the weights.", "likelihood(w) * prior(w)")
    c.equals(
        f"{front} * exp(-loss(w) / (2 * sigma^2))",
        why="The two exponents add up to the ridge loss.",
        by=f"ridge-is-map.joint(tau = {deviation})",
    )
    c.equals(
        f"{front} * exp(-((w - w_map).T * A * (w - w_map) + loss(w_map)) / (2 * sigma^2))",
        why="Complete the square.",
        by="square",
    )
    c.equals(
        "height * exp(-(w - w_map).T * (A / sigma^2) * (w - w_map) / 2)",
        why=r"Gather everything that is free of $\mathbf{w}$ into one factor.",
    )
    c.equals(f"height * {BELL}", why=r"The matrix in the middle is the inverse of $\mathbf{V}$.")

    d.define("evidence", "Integral(likelihood(w) * prior(w), (w, vector(d)))", "the density of the outputs")
    c = d.chain("evidence", "The evidence is the bell's height times its width.", "evidence")
    c.equals(f"Integral(height * {BELL}, (w, vector(d)))", why="Put in the bell.", by="joint")
    c.equals(f"height * Integral({BELL}, (w, vector(d)))", why="The height is a constant.")
    c.equals(
        "height * sqrt(det(2 * pi * V))",
        why="The Gaussian integral in $d$ dimensions.",
        by="gaussian-integral.vector-bell(m = w_map, C = V)",
    )

    d.define(
        "posterior(w)", "likelihood(w) * prior(w) / evidence", "the density of the weights, by Bayes' rule"
    )
    c = d.chain("posterior", "The posterior is normal.", "posterior(w)")
    c.equals(f"height * {BELL} / evidence", why="The numerator is the bell.", by="joint")
    c.equals(
        f"height * {BELL} / (height * sqrt(det(2 * pi * V)))",
        why="The denominator is its integral.",
        by="evidence",
    )
    c.equals("MvNormal(w, w_map, V)", why="The height cancels, and a normal density is left.")
    c.formula("density", meaning=r"the posterior density at $\mathbf{w}$")


def _moments(d: Derivation, deviation: str) -> None:
    c = d.chain("mean", "Its mean is the ridge weights.", "Integral(w * posterior(w), (w, vector(d)))")
    c.equals(
        "Integral(w * MvNormal(w, w_map, V), (w, vector(d)))", why="Put in the posterior.", by="posterior"
    )
    c.equals(
        "w_map", why="A normal's mean is its centre.", by="gaussian-integral.vector-mean(m = w_map, C = V)"
    )
    c.equals("inv(X.T * X + lambda * I(d)) * X.T * y", why="Write it out.", routine=True)
    c.formula("mean", meaning="the posterior mean of the weights")

    outer = "(w - w_map) * (w - w_map).T"
    c = d.chain(
        "covariance",
        "Its covariance does not depend on the outputs.",
        f"Integral({outer} * posterior(w), (w, vector(d)))",
    )
    c.equals(
        f"Integral({outer} * MvNormal(w, w_map, V), (w, vector(d)))",
        why="Put in the posterior.",
        by="posterior",
    )
    c.equals(
        "V",
        why="A normal's covariance is the inverse of the matrix in its exponent.",
        by="gaussian-integral.vector-covariance(m = w_map, C = V)",
    )
    c.equals("sigma^2 * inv(X.T * X + lambda * I(d))", why="Write it out.", routine=True)
    c.formula("covariance", meaning="the posterior covariance of the weights")

    c = d.chain("precision", "Precisions add: the data's and the prior's.", "inv(V)")
    c.equals("(X.T * X + lambda * I(d)) / sigma^2", why="Invert both factors.")
    c.equals(f"X.T * X / sigma^2 + I(d) / {deviation}^2", why="Divide each term by the noise variance.")


def _exercises(d: Derivation) -> None:
    s = d.exercise(
        r"A line through the origin is fitted at the inputs 1, 2 and 2, with $\sigma = 2$ and $\tau = 1$. "
        "What is the posterior variance of its slope?",
        hint=r"With one weight, $\mathbf{X}^\top \mathbf{X}$ is the sum of the squared inputs.",
        fresh=True,
    ).solution("2^2 / (1^2 + 2^2 + 2^2 + 2^2 / 1^2)")
    s.equals("4 / 13", why="The penalty is 4 and the squares add up to 9. No output was needed.")

    s = d.exercise(
        r"Every feature is zero, so $\mathbf{X}^\top \mathbf{X} = 0$. What is the posterior covariance?",
        hint="Such observations say nothing about the weights.",
    ).solution("sigma^2 * inv(lambda * I(d))", names="sigma tau d")
    s.equals("sigma^2 / lambda * I(d)", why="Invert a multiple of the identity.")
    s.equals("tau^2 * I(d)", why="It is the prior's.")

    s = d.exercise(
        "A student turns the posterior's precision into its covariance. Find the wrong line.",
        hint="Is one over a sum the sum of one over each?",
    ).solution("inv(X.T * X / sigma^2 + I(d) / tau^2)", suppose="invertible(X.T * X)")
    s.equals("sigma^2 * inv(X.T * X + sigma^2 / tau^2 * I(d))", why="Take out the noise variance.")
    s.slip(
        "sigma^2 * (inv(X.T * X) + tau^2 / sigma^2 * I(d))",
        mended="sigma^2 * inv(X.T * X + lambda * I(d))",
        why="Invert each term.",
        explanation="The inverse of a sum is not the sum of the inverses. Here it would make us less sure "
        "after the data than before.",
    )
    s.equals("sigma^2 * inv(X.T * X) + tau^2 * I(d)", why="So the two covariances add.")
