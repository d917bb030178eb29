"""The density of the outputs, with the weights integrated out, in a form for each shape of data."""

from derivations.results import densities
from derivations.results.builder import Derivation, result

NOISE = "(2 * pi * sigma^2)^(-n / 2)"
PRIOR = "(2 * pi * tau^2)^(-d / 2)"
MISFIT = "exp(-loss(w_map) / (2 * sigma^2))"


@result(
    "regression-evidence",
    title="The evidence for a regression",
    order=50,
    aliases=("marginal likelihood", "model selection", "Occam factor", "Occam's razor", "polynomial degree"),
)
def derive(d: Derivation) -> None:
    d.use(densities.NORMAL)
    d.let("n", "size", "the number of observations")
    d.let("d", "size", "the number of weights")
    d.let("X", "matrix(n, d)", "the features, of any shape and rank")
    d.let("y", "vector(n)", "the observed outputs")
    d.let("sigma", "positive", "the standard deviation of the noise")
    d.let("tau", "positive", "the prior standard deviation of each weight")
    d.define(
        "likelihood(w)",
        "Product(Normal(y[i] - row(X, i).T * w, 0, sigma^2), (i, 1, n))",
        r"the outputs are $\mathbf{X}\mathbf{w}$ plus independent normal noise",
    )
    d.define(
        "prior(w)",
        "Product(Normal(w[j], 0, tau^2), (j, 1, d))",
        "before the data, the weights are independent and normal around zero",
    )
    d.define("evidence", "Integral(likelihood(w) * prior(w), (w, vector(d)))", "the density of the outputs")
    d.define("lambda", "sigma^2 / tau^2", "the penalty that the prior amounts to")
    d.define("loss(w)", "norm(y - X * w)^2 + lambda * w.T * w", "the ridge loss")
    d.define("A", "X.T * X + lambda * I(d)", r"its $d \times d$ matrix")
    d.define("w_map", "inv(A) * X.T * y", "the posterior mean")
    _among_weights(d)
    _among_outputs(d)
    _occam(d)
    _exercises(d)


def _among_weights(d: Derivation) -> None:
    bell = "exp(-(w - w_map).T * (A / sigma^2) * (w - w_map) / 2)"
    c = d.chain("weights-form", r"The evidence, through a $d \times d$ matrix.", "evidence")
    c.equals(
        f"{NOISE} * {PRIOR} * {MISFIT} * Integral({bell}, (w, vector(d)))",
        why="With the square completed, the integrand is constants times a bell. Take the constants out.",
        by="regression-posterior.joint",
    )
    c.equals(
        f"{NOISE} * {PRIOR} * {MISFIT} * sqrt(det(2 * pi * sigma^2 * inv(A)))",
        why="This is a Gaussian integral.",
        by="gaussian-integral.vector-bell(m = w_map, C = sigma^2 * inv(A))",
    )
    c.equals(
        f"{NOISE} * {PRIOR} * {MISFIT} * (2 * pi * sigma^2)^(d / 2) / sqrt(det(A))",
        why="A factor comes out of a determinant once for each row, and inverting a matrix "
        "inverts its determinant.",
    )
    c.equals(
        f"{NOISE} * {MISFIT} * sqrt(lambda^d / det(A))",
        why="In the two powers of $d/2$ only the ratio of the variances is left.",
    )

    c = d.chain("log", "Its logarithm is what we compute.", "log(evidence)")
    c.equals(
        f"log({NOISE} * {MISFIT} * sqrt(lambda^d / det(A)))", why="Put in the evidence.", by="weights-form"
    )
    c.equals(
        "-n / 2 * log(2 * pi * sigma^2) - loss(w_map) / (2 * sigma^2) + d / 2 * log(lambda) - "
        "log(det(A)) / 2",
        why="The logarithm of a product is a sum.",
    )
    c.formula("log_evidence", meaning="the logarithm of the evidence")


def _among_outputs(d: Derivation) -> None:
    d.define("C", "sigma^2 * I(n) + tau^2 * X * X.T", r"the $n \times n$ covariance of the outputs")
    c = d.chain("misfit", "The least loss is a quadratic form in the outputs.", "loss(w_map) / sigma^2")
    c.equals(
        "(y.T * y - 2 * y.T * X * w_map + w_map.T * A * w_map) / sigma^2",
        why="Multiply out the loss; its two cross terms are equal.",
    )
    c.equals(
        "y.T * ((I(n) - X * inv(A) * X.T) / sigma^2) * y",
        why="Put in the posterior mean. The last term cancels half of the middle one.",
    )
    c.equals(
        "y.T * inv(C) * y",
        why=r"By Woodbury's identity the fraction is the inverse of $\mathbf{C}$.",
        by="woodbury.woodbury-data(A = tau^2 * I(d), C = sigma^2 * I(n))",
    )

    c = d.chain("determinant", "The two determinants differ by a known factor.", "det(C)")
    c.equals("tau^(2 * n) * det(X * X.T + lambda * I(n))", why="Take the prior variance out of each row.")
    c.equals(
        "tau^(2 * n) * (lambda^(n - d) * det(A))",
        why="The determinant lemma trades one size for the other.",
        by="woodbury.ridge-determinant(lambda = lambda)",
    )
    c.equals(
        "sigma^(2 * n) * det(A) / lambda^d", why="The prior variance times the penalty is the noise variance."
    )

    c = d.chain("outputs-form", r"The evidence, through an $n \times n$ matrix.", "evidence")
    c.equals(
        f"{NOISE} * {MISFIT} * sqrt(lambda^d / det(A))", why="Start from the other form.", by="weights-form"
    )
    c.equals(
        "((2 * pi)^n * (sigma^(2 * n) * det(A) / lambda^d))^(-1 / 2) * exp(-1 / 2 * (loss(w_map) / sigma^2))",
        why="Gather the constants under one power.",
    )
    c.equals(
        "exp(-y.T * inv(C) * y / 2) / sqrt((2 * pi)^n * det(C))",
        why=r"Use both identities. This is a normal density with mean zero and covariance $\mathbf{C}$.",
        by="misfit; determinant",
    )
    c.formula(
        "evidence",
        "exp(-y.T * inv(C) * y / 2) / sqrt((2 * pi)^n * det(C))",
        meaning="the density of the outputs",
    )

    c = d.chain("log-outputs", "The logarithm of that form.", "log(evidence)")
    c.equals(
        "log(exp(-y.T * inv(C) * y / 2) / sqrt((2 * pi)^n * det(C)))",
        why="Put in the evidence.",
        by="outputs-form",
    )
    c.equals(
        "-(n * log(2 * pi) + log(det(C)) + y.T * inv(C) * y) / 2",
        why="The logarithm of a quotient is a difference.",
    )
    c.formula("log_evidence_outputs", meaning=r"the same logarithm, through the $n \times n$ matrix")


def _occam(d: Derivation) -> None:
    d.define("occam", "exp(-w_map.T * w_map / (2 * tau^2)) * sqrt(lambda^d / det(A))", "the Occam factor")
    c = d.chain(
        "occam", "The evidence is the fit, times a charge for the freedom that bought it.", "evidence"
    )
    c.equals(
        f"{NOISE} * {MISFIT} * sqrt(lambda^d / det(A))", why="Start from the first form.", by="weights-form"
    )
    c.equals(
        f"({NOISE} * exp(-norm(y - X * w_map)^2 / (2 * sigma^2))) * occam",
        why="Split the loss into residuals and penalty, and send the penalty to the last factor.",
    )
    c.equals(
        "likelihood(w_map) * occam",
        why="The first two factors are the likelihood of the posterior mean.",
        by="ridge-is-map.likelihood(w = w_map)",
    )
    c.formula("occam")


def _exercises(d: Derivation) -> None:
    s = d.exercise(
        r"One observation has the features 1 and 1 and the output 0. With $\sigma = 1$ and $\tau = 2$, "
        "what is the evidence?",
        hint=r"With one observation, $\mathbf{C}$ is a number.",
    ).solution("Normal(0, 0, 1^2 + 2^2 * (1^2 + 1^2))", names="")
    s.equals(
        "1 / (3 * sqrt(2 * pi))", why="The output has variance 9, and sits at the centre of its density."
    )

    e = d.exercise(
        "You add a feature whose column has squared length $c$ and is perpendicular to the "
        "outputs and to all the "
        "other columns. By what factor is the evidence multiplied?",
        hint=r"Its weight is 0, so the loss does not change. $\mathbf{A}$ gains the diagonal entry "
        r"$c + \lambda$.",
    )
    e.let("c", "positive", "the squared length of the new column")
    s = e.solution(
        "sqrt(lambda^(d + 1) / (det(A) * (c + lambda))) / sqrt(lambda^d / det(A))", names="c lambda"
    )
    s.equals("sqrt(lambda / (c + lambda))", why="It is less than 1: a useless feature is charged for.")
