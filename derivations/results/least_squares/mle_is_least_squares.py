"""Under Gaussian noise the most likely weights are the least-squares weights."""

from derivations.results import densities
from derivations.results.builder import Derivation, Unknown, result


@result(
    "mle-is-least-squares",
    title="Maximum likelihood is least squares",
    order=40,
    aliases=("Gaussian noise", "MLE of linear regression", "noise variance", "negative log-likelihood"),
)
def derive(d: Derivation) -> None:
    d.use(densities.NORMAL)
    d.let("n", "size", "the number of observations")
    d.let("d", "size", "the number of weights")
    d.let("X", "matrix(n, d)", r"the features; row $i$ is written $\mathbf{x}_i^\top$")
    d.let("y", "vector(n)", "the observed outputs")
    d.let("w", "vector(d)", "any weights")
    d.let("sigma", "positive", "the standard deviation of the noise")
    d.define("RSS(w)", "norm(y - X * w)^2", "the residual sum of squares")
    d.define(
        "likelihood(w, sigma)",
        "Product(Normal(y[i], row(X, i).T * w, sigma^2), (i, 1, n))",
        "each output is its prediction plus independent normal noise",
    )

    c = d.chain(
        "likelihood", "The weights enter the likelihood only through the RSS.", "likelihood(w, sigma)"
    )
    c.equals(
        "Product(exp(-(y[i] - row(X, i).T * w)^2 / (2 * sigma^2)) / sqrt(2 * pi * sigma^2), (i, 1, n))",
        why="Write out the normal density.",
    )
    c.equals(
        "(2 * pi * sigma^2)^(-n / 2) * exp(-Sum((y[i] - row(X, i).T * w)^2, (i, 1, n)) / (2 * sigma^2))",
        why="The square root appears $n$ times, and multiplying exponentials adds their exponents.",
    )
    c.equals(
        "(2 * pi * sigma^2)^(-n / 2) * exp(-RSS(w) / (2 * sigma^2))",
        why="The sum is the residual sum of squares.",
        by="normal-equations.residuals",
    )

    d.define("ell(w, sigma)", "log(likelihood(w, sigma))", "the log-likelihood")
    c = d.chain("logarithm", "The log-likelihood falls as the RSS grows.", "ell(w, sigma)")
    c.equals(
        "log((2 * pi * sigma^2)^(-n / 2) * exp(-RSS(w) / (2 * sigma^2)))",
        why="Put in the likelihood.",
        by="likelihood",
    )
    c.equals(
        "-n / 2 * log(2 * pi * sigma^2) - RSS(w) / (2 * sigma^2)",
        why="The logarithm turns a product into a sum, and brings exponents down.",
    )
    c.formula("log_likelihood", meaning=r"the log-likelihood of $\mathbf{w}$ and $\sigma$")

    d.given("invertible(X.T * X)", r"no column of $\mathbf{X}$ is a combination of the others")
    d.find(
        Unknown("w_hat", "vector(d)", "the most likely weights"),
        stationary="-n / 2 * log(2 * pi * sigma^2) - RSS(w) / (2 * sigma^2)",
        in_terms_of="w",
    )

    c = d.chain("weights", "Whatever the noise level, no weights are more likely.", "ell(w, sigma)")
    c.equals("-n / 2 * log(2 * pi * sigma^2) - RSS(w) / (2 * sigma^2)", why="As above.", by="logarithm")
    c.at_most(
        "-n / 2 * log(2 * pi * sigma^2) - RSS(w_hat) / (2 * sigma^2)",
        why=r"The RSS is least at $\hat{\mathbf{w}}$, and it is subtracted.",
        by="normal-equations.minimum",
    )
    c.equals("ell(w_hat, sigma)", why=r"This is the log-likelihood at $\hat{\mathbf{w}}$.")
    c.formula("w_hat")

    c = d.chain(
        "weights-unique", "Then the weights are strictly less likely.", "ell(w, sigma)", suppose="w != w_hat"
    )
    c.equals("-n / 2 * log(2 * pi * sigma^2) - RSS(w) / (2 * sigma^2)", why="As above.", by="logarithm")
    c.less_than("ell(w_hat, sigma)", why="Their RSS is strictly larger.", by="normal-equations.unique")

    d.define("R_min", "RSS(w_hat)", "the least residual sum of squares")
    d.given("R_min > 0", "the fit does not pass through every point")
    c = d.chain("slope", "The slope in the noise level changes sign once.", "diff(ell(w_hat, sigma), sigma)")
    c.equals("diff(-n / 2 * log(2 * pi * sigma^2) - R_min / (2 * sigma^2), sigma)", why="Write it out.")
    c.equals("-n / sigma + R_min / sigma^3", why="Differentiate each term.")
    c.equals("(R_min - n * sigma^2) / sigma^3", why="Put both over one denominator.", routine=True)

    d.find(
        Unknown("sigma_hat", "positive", "the most likely standard deviation of the noise"),
        stationary="-n / 2 * log(2 * pi * sigma^2) - R_min / (2 * sigma^2)",
        in_terms_of="sigma",
    )
    c = d.chain("variance", "The estimate of the noise variance is the mean squared residual.", "sigma_hat^2")
    c.equals("RSS(w_hat) / n", why="Square it.")
    c.formula("noise_variance", meaning="the most likely variance of the noise")

    d.define("q", "sigma_hat^2 / sigma^2", "the candidate variance over a competitor")
    c = d.chain(
        "gap",
        "The difference in log-likelihood depends on one ratio.",
        "ell(w_hat, sigma) - ell(w_hat, sigma_hat)",
    )
    c.equals(
        "n / 2 * log(q) - R_min / (2 * sigma^2) + R_min / (2 * sigma_hat^2)",
        why="Write out both log-likelihoods; a difference of logarithms is the logarithm of the ratio.",
    )
    c.equals("n / 2 * (log(q) - (q - 1))", why=r"The least RSS is $n\hat\sigma^2$.", by="variance")

    c = d.chain(
        "maximum", "No weights and noise level are more likely than the two estimates.", "ell(w, sigma)"
    )
    c.at_most("ell(w_hat, sigma)", why="First improve the weights.", by="weights")
    c.equals(
        "ell(w_hat, sigma_hat) + n / 2 * (log(q) - (q - 1))",
        why="Put in the difference found above.",
        by="gap",
    )
    c.at_most("ell(w_hat, sigma_hat)", why=r"$\log q$ is never above its tangent $q - 1$.")
    c.formula("sigma_hat")

    c = d.chain(
        "noise-unique", "Then the noise level is strictly less likely.", "ell(w_hat, sigma)", suppose="q != 1"
    )
    c.equals(
        "ell(w_hat, sigma_hat) + n / 2 * (log(q) - (q - 1))",
        why="Put in the difference found above.",
        by="gap",
    )
    c.less_than("ell(w_hat, sigma_hat)", why="The logarithm touches its tangent only at 1.")

    e = d.exercise(
        "A fit to 12 points leaves a residual sum of squares of 75. What is the most likely "
        "*standard deviation* of the noise?",
        hint="The mean squared residual is a variance.",
        fresh=True,
    )
    s = e.solution("sqrt(75 / 12)")
    s.equals("sqrt(25 / 4)", why="The most likely variance is the RSS over $n$.")
    s.equals("5 / 2", why="Its square root is the standard deviation.")

    e = d.exercise(
        r"Two sets of weights have residual sums of squares $R_1$ and $R_2$. With noise $\sigma$, "
        r"what is the "
        "likelihood of the first divided by the likelihood of the second?",
        hint="The factor in front of the exponential is the same for both.",
        fresh=True,
    )
    e.let("n", "size", "the number of observations")
    e.let("R1", "positive", "the first residual sum of squares")
    e.let("R2", "positive", "the second residual sum of squares")
    e.let("sigma", "positive", "the standard deviation of the noise")
    e.define(
        "likelihood(R)", "(2 * pi * sigma^2)^(-n / 2) * exp(-R / (2 * sigma^2))", "the likelihood of an RSS"
    )
    s = e.solution("likelihood(R1) / likelihood(R2)", names="R1 R2 sigma n")
    s.equals("exp(-R1 / (2 * sigma^2)) / exp(-R2 / (2 * sigma^2))", why="The factors in front cancel.")
    s.equals("exp((R2 - R1) / (2 * sigma^2))", why="Dividing exponentials subtracts their exponents.")
