"""The sample's mean and mean squared deviation are the most likely mean and variance of a normal."""

from derivations.results import densities
from derivations.results.builder import Derivation, Unknown, result

LOG_LIKELIHOOD = "-n / 2 * log(2 * pi * v) - S / (2 * v) - n * (xbar - mu)^2 / (2 * v)"


@result(
    "gaussian-mle",
    title="The most likely normal",
    order=10,
    aliases=("Gaussian MLE", "maximum likelihood", "sample mean", "sample variance", "sufficient statistics"),
)
def derive(d: Derivation) -> None:
    d.use(densities.NORMAL)
    d.let("n", "size", "the number of observations")
    d.let("x", "vector(n)", "the observations")
    d.let("mu", "real", "any mean")
    d.let("v", "positive", r"any variance, $\sigma^2$")
    d.summary("xbar", "Sum(x[i], (i, 1, n)) / n", "the sample mean", kind="real")
    d.summary(
        "S",
        "Sum((x[i] - xbar)^2, (i, 1, n))",
        "the scatter about the sample mean",
        kind="nonnegative",
        within="n > 1 or S = 0",
    )
    _likelihood(d)
    _mean(d)
    _variance(d)
    _exercises(d)


def _likelihood(d: Derivation) -> None:
    c = d.chain("balance", "Deviations from the sample mean add up to zero.", "Sum(x[i] - xbar, (i, 1, n))")
    c.equals("-n * xbar + Sum(x[i], (i, 1, n))", why=r"Each of the $n$ terms takes away the same $\bar x$.")
    c.equals("0", why=r"$n\bar x$ is the sum of the observations.")

    c = d.chain(
        "split",
        r"Squared distances from any $\mu$ are the scatter plus one square.",
        "Sum((x[i] - mu)^2, (i, 1, n))",
    )
    c.equals("Sum(((x[i] - xbar) + (xbar - mu))^2, (i, 1, n))", why=r"Take $\bar x$ away and add it back.")
    c.equals(
        "Sum((x[i] - xbar)^2 + 2 * (xbar - mu) * (x[i] - xbar) + (xbar - mu)^2, (i, 1, n))",
        why="Multiply out the square, keeping each bracket whole.",
    )
    c.equals(
        "S + 2 * (xbar - mu) * Sum(x[i] - xbar, (i, 1, n)) + n * (xbar - mu)^2",
        why=r"Add up each of the three terms. $\bar x - \mu$ is the same for every $i$.",
    )
    c.equals("S + n * (xbar - mu)^2", why="The deviations add up to zero.", by="balance")

    d.define(
        "likelihood(mu, v)", "Product(Normal(x[i], mu, v), (i, 1, n))", "the observations are independent"
    )
    c = d.chain("likelihood", r"The likelihood sees only $n$, $\bar x$ and $S$.", "likelihood(mu, v)")
    c.equals(
        "Product(1 / sqrt(2 * pi * v) * exp(-(x[i] - mu)^2 / (2 * v)), (i, 1, n))",
        why="Write out the normal density.",
    )
    c.equals(
        "(2 * pi * v)^(-n / 2) * exp(-1 / (2 * v) * Sum((x[i] - mu)^2, (i, 1, n)))",
        why="The square root appears $n$ times, and multiplying exponentials adds their exponents.",
    )
    c.equals(
        "(2 * pi * v)^(-n / 2) * exp(-(S + n * (xbar - mu)^2) / (2 * v))", why="Split the sum.", by="split"
    )

    d.define("ell(mu, v)", "log(likelihood(mu, v))", "the log-likelihood")
    c = d.chain("logarithm", r"Its logarithm has three terms, and $\mu$ is in only one.", "ell(mu, v)")
    c.equals(
        "log((2 * pi * v)^(-n / 2) * exp(-(S + n * (xbar - mu)^2) / (2 * v)))",
        why="Use the form just found.",
        by="likelihood",
    )
    c.equals(LOG_LIKELIHOOD, why="The logarithm turns a product into a sum, and brings exponents down.")
    c.formula("log_likelihood", meaning=r"the log-likelihood of $\mu$ and $v$")


def _mean(d: Derivation) -> None:
    d.find(Unknown("mu_hat", "real", "the most likely mean"), stationary=LOG_LIKELIHOOD, in_terms_of="mu")
    shortfall = "ell(mu_hat, v) - n * (mu_hat - mu)^2 / (2 * v)"

    c = d.chain("mean", "Whatever the variance, no mean is more likely than the sample's.", "ell(mu, v)")
    c.equals(LOG_LIKELIHOOD, why="Write out the log-likelihood.", by="logarithm")
    c.equals(shortfall, why=r"At $\hat\mu = \bar x$ the last term is 0, and the first two are all there is.")
    c.at_most("ell(mu_hat, v)", why="What is taken away is never negative.")
    c.formula("mean", "mu_hat")

    c = d.chain("mean-unique", "Every other mean is less likely.", "ell(mu, v)", suppose="mu != mu_hat")
    c.equals(shortfall, why="As above.", by="logarithm")
    c.less_than("ell(mu_hat, v)", why="The square of a number other than 0 is positive.")


def _variance(d: Derivation) -> None:
    c = d.chain("slope", "With the best mean in place, differentiate by $v$.", "diff(ell(mu_hat, v), v)")
    c.equals("diff(-n / 2 * log(2 * pi * v) - S / (2 * v), v)", why="The third term is 0.")
    c.equals(
        "-n / (2 * v) + S / (2 * v^2)",
        why=r"The derivative of $\log v$ is $1/v$, and that of $1/v$ is $-1/v^2$.",
    )
    c.equals("(S - n * v) / (2 * v^2)", why="Use one denominator.", routine=True)

    c = d.chain(
        "no-scatter",
        "If all observations are equal, halving any variance makes it more likely still.",
        "ell(mu_hat, v / 2)",
        suppose="S = 0",
    )
    c.equals("-n / 2 * log(pi * v)", why="Only the first term is left.")
    c.equals("ell(mu_hat, v) + n / 2 * log(2)", why=r"$\log(\pi v) = \log(2\pi v) - \log 2$.")
    c.greater_than("ell(mu_hat, v)", why=r"$\log 2$ is positive.")

    d.given("S > 0", "for the variance only: the observations are not all equal")
    d.find(
        Unknown("v_hat", "positive", "the most likely variance"),
        stationary="-n / 2 * log(2 * pi * v) - S / (2 * v)",
        in_terms_of="v",
    )
    d.define("q", "v_hat / v", "that variance over a competitor")
    compared = "ell(mu_hat, v_hat) + n / 2 * (log(q) - (q - 1))"

    c = d.chain("gap", "How far a competitor falls short depends on one ratio.", "ell(mu_hat, v)")
    c.equals("-n / 2 * log(2 * pi * v) - S / (2 * v)", why="The third term is 0.")
    c.equals(
        "-n / 2 * log(2 * pi * v_hat) + n / 2 * log(q) - n / 2 * q",
        why=r"Put $\hat v/q$ for $v$ and $n\hat v$ for $S$, and split the logarithm.",
    )
    c.equals(compared, why="At $q = 1$ this is the candidate's log-likelihood. Take that value out.")

    c = d.chain("maximum", "No mean and variance together are more likely.", "ell(mu, v)")
    c.at_most("ell(mu_hat, v)", why="First improve the mean.", by="mean")
    c.equals(compared, why="Compare with the candidate.", by="gap")
    c.at_most("ell(mu_hat, v_hat)", why=r"$\log q$ is never above its tangent $q - 1$.")
    c.formula("variance", "v_hat")

    c = d.chain(
        "variance-unique", "Every other variance is less likely.", "ell(mu_hat, v)", suppose="v != v_hat"
    )
    c.equals(compared, why="Compare with the candidate.", by="gap")
    c.less_than("ell(mu_hat, v_hat)", why="The logarithm touches its tangent only at $q = 1$.")

    c = d.chain("deviation", "The standard deviation is the square root of that variance.", "sqrt(v_hat)")
    c.equals("sqrt(1 / n * Sum((x[i] - xbar)^2, (i, 1, n)))", why="Write out the scatter.")
    c.formula("deviation", "sqrt(v_hat)", meaning="the most likely standard deviation")


def _exercises(d: Derivation) -> None:
    s = d.exercise(
        "The observations are 1, 3, 5 and 11. What is the most likely *standard deviation*?",
        hint="Their mean is 5. The mean squared deviation is a variance.",
        fresh=True,
    ).solution("sqrt(((1 - 5)^2 + (3 - 5)^2 + (5 - 5)^2 + (11 - 5)^2) / 4)")
    s.equals("sqrt(56 / 4)", why="The scatter is $16 + 4 + 0 + 36$.")
    s.equals("sqrt(14)", why="The variance is 14, and the standard deviation its square root.")

    s = d.exercise(
        r"Suppose that the mean $\mu$ is known. The most likely variance is then the mean squared distance "
        r"from $\mu$. By how much does that exceed $\hat v$?",
        hint="Split the sum of squares.",
    ).solution("Sum((x[i] - mu)^2, (i, 1, n)) / n - v_hat", names="xbar mu S n")
    s.equals("(S + n * (xbar - mu)^2) / n - S / n", why="Split the sum.", by="split")
    s.equals("(xbar - mu)^2", why="The scatter cancels.")

    e = d.exercise(
        r"These notes differentiate by the standard deviation $\sigma$, "
        "and conclude that the slope is zero at "
        r"$\sigma = S/n$. Which line is wrong?",
        hint="If the data are in metres, what are the units of each term?",
    )
    e.let("sigma", "positive", "the standard deviation")
    s = e.solution("diff(-n / 2 * log(2 * pi * sigma^2) - S / (2 * sigma^2), sigma)")
    s.equals(
        "diff(-n * log(sigma) - S / (2 * sigma^2), sigma)", why="Split the logarithm; drop the constant."
    )
    s.slip(
        "-n / sigma + S / sigma^2",
        mended="-n / sigma + S / sigma^3",
        why="Differentiate each term.",
        explanation=r"The derivative of $\sigma^{-2}$ is $-2\sigma^{-3}$. "
        r"The slope is zero at $\sigma^2 = S/n$.",
    )
    s.equals("n / sigma^2 * (S / n - sigma)", why="Take out a common factor.")
