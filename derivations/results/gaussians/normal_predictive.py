"""The next observation is normal, with the noise's variance plus the posterior's; and the evidence."""

from derivations.results import densities
from derivations.results.builder import Derivation, Unknown, result


@result(
    "normal-predictive",
    title="Predicting the next measurement",
    order=50,
    aliases=("posterior predictive", "prediction interval", "marginal likelihood", "Lindley's paradox"),
)
def derive(d: Derivation) -> None:
    d.use(densities.NORMAL)
    d.let("n", "size", "the number of observations")
    d.let("x", "vector(n)", "the observations")
    d.let("x_new", "real", "the next observation")
    d.let("mu", "real", "their unknown mean")
    d.let("sigma", "positive", "the known standard deviation of the noise")
    d.let("mu0", "real", "the prior's mean")
    d.let("sigma0", "positive", "the prior's standard deviation")
    d.summary("xbar", "Sum(x[i], (i, 1, n)) / n", "the sample mean", kind="real")
    d.summary(
        "S",
        "Sum((x[i] - xbar)^2, (i, 1, n))",
        "the scatter about the sample mean",
        kind="nonnegative",
        within="n > 1 or S = 0",
    )
    d.define(
        "likelihood",
        "Product(Normal(x[i], mu, sigma^2), (i, 1, n))",
        r"given $\mu$, the data are independent",
    )
    d.define("prior", "Normal(mu, mu0, sigma0^2)", r"what we believe about $\mu$ before the data")
    d.define("evidence", "Integral(likelihood * prior, (mu, -oo, oo))", "the density of the data")
    d.find(
        Unknown("mu_n", "real", "the posterior's mean"),
        Unknown("sigma_n", "positive", "the posterior's standard deviation"),
        matching=("likelihood * prior", "Normal(mu, mu_n, sigma_n^2)"),
        in_terms_of="mu",
        up_to="factor",
    )
    _predictive(d)
    _evidence(d)
    _exercises(d)


def _predictive(d: Derivation) -> None:
    total = "(sigma^2 + sigma_n^2)"
    d.define(
        "c", f"(sigma_n^2 * x_new + sigma^2 * mu_n) / {total}", "the centre of a bell that integrates away"
    )
    d.define("u", f"sigma^2 * sigma_n^2 / {total}", "that bell's variance")
    front = "1 / (2 * pi * sigma * sigma_n)"
    miss = f"exp(-(x_new - mu_n)^2 / (2 * {total}))"

    c = d.chain(
        "predictive",
        "The next observation is normal, and the two variances add.",
        "Integral(Normal(x_new, mu, sigma^2) * (likelihood * prior / evidence), (mu, -oo, oo))",
    )
    c.equals(
        "Integral(Normal(x_new, mu, sigma^2) * Normal(mu, mu_n, sigma_n^2), (mu, -oo, oo))",
        why="The posterior is normal.",
        by="normal-normal.posterior",
    )
    c.equals(
        f"""{front} * Integral(exp(-1 / 2 * (1 / sigma^2 * (mu - x_new)^2 + 1 / sigma_n^2 * (mu - mu_n)^2)),
                               (mu, -oo, oo))""",
        why="Write out both densities. Their constants come outside, and their exponents add.",
    )
    c.equals(
        f"{front} * Integral(exp(-1 / 2 * ((mu - c)^2 / u + (x_new - mu_n)^2 / {total})), (mu, -oo, oo))",
        why=r"Two squares in $\mu$ make one square, and a constant.",
        by="completing-the-square.two-squares(x = mu, x1 = x_new, x2 = mu_n, p1 = 1 / sigma^2, "
        "p2 = 1 / sigma_n^2)",
    )
    c.equals(
        f"{front} * {miss} * Integral(exp(-(mu - c)^2 / (2 * u)), (mu, -oo, oo))",
        why=r"The part without $\mu$ comes out as a factor.",
    )
    c.equals(
        f"{front} * {miss} * sqrt(2 * pi * u)",
        why="This is a Gaussian integral, with variance $u$.",
        by="gaussian-integral.bell(mu = c, v = u)",
    )
    c.equals(f"1 / sqrt(2 * pi * {total}) * {miss}", why=r"Write out $u$; then $\sigma\sigma_n$ cancels.")
    c.equals("Normal(x_new, mu_n, sigma^2 + sigma_n^2)", why="This is a normal density, constant and all.")
    c.formula("density", meaning="the predictive density of the next observation")
    c.formula("predictive_mean", "mu_n", meaning="the mean of the next observation")

    c = d.chain("floor", "No amount of data takes the variance down to the noise's.", "sigma^2 + sigma_n^2")
    c.equals("sigma^2 + 1 / (1 / sigma0^2 + n / sigma^2)", why="Precisions add.", by="normal-normal.variance")
    c.formula("predictive_variance", meaning="the variance of the next observation")
    c.greater_than("sigma^2", why="The second term shrinks with $n$, but is always positive.")


def _evidence(d: Derivation) -> None:
    front = "(2 * pi * sigma^2)^(-n / 2) * exp(-S / (2 * sigma^2))"
    conflict = "exp(-(xbar - mu0)^2 / (2 * (sigma0^2 + sigma^2 / n)))"
    height = f"{front} * (1 / sqrt(2 * pi * sigma0^2)) * {conflict}"
    bell = "exp(-(mu - mu_n)^2 / (2 * sigma_n^2))"
    closed = f"{front} * (sigma_n / sigma0) * {conflict}"

    c = d.chain("evidence", "The evidence is the best fit, marked down twice.", "evidence")
    c.equals(
        f"Integral({height} * {bell}, (mu, -oo, oo))",
        why="Likelihood times prior is a bell, once the square is completed.",
        by="normal-normal.joint",
    )
    c.equals(f"{height} * Integral({bell}, (mu, -oo, oo))", why=r"Take out the factors without $\mu$.")
    c.equals(
        f"{height} * sqrt(2 * pi * sigma_n^2)",
        why=r"This is a Gaussian integral, with variance $\sigma_n^2$.",
        by="gaussian-integral.bell(mu = mu_n, v = sigma_n^2)",
    )
    c.equals(closed, why="Divide one square root by the other.")
    c.formula("evidence", closed, meaning="the density of the data under the model")

    c = d.chain("logarithm", "Its logarithm is what to compute.", "log(evidence)")
    c.equals(f"log({closed})", why="Put in the evidence.", by="evidence")
    c.equals(
        """-n / 2 * log(2 * pi * sigma^2) - S / (2 * sigma^2) + log(sigma_n / sigma0)
           - (xbar - mu0)^2 / (2 * (sigma0^2 + sigma^2 / n))""",
        why="The logarithm turns the four factors into four terms.",
    )
    c.formula("log_evidence", meaning="the logarithm of the evidence")


def _exercises(d: Derivation) -> None:
    s = d.exercise(
        r"Under an ever wider prior, what does the variance of the next observation tend to?",
        hint="The prior's precision tends to 0.",
    ).solution("Limit(sigma^2 + sigma_n^2, sigma0, oo)", names="sigma n")
    s.equals("Limit(sigma^2 + 1 / (1 / sigma0^2 + n / sigma^2), sigma0, oo)", why="Precisions add.")
    s.equals("sigma^2 + sigma^2 / n", why="The noise, plus the variance of the sample mean.")

    e = d.exercise(
        r"You will take $m$ more readings. Given $\mu$, their average has variance $\sigma^2/m$. "
        "What is its predictive variance?",
        hint=r"All $m$ readings share one $\mu$, so averaging does nothing to your doubt about it.",
        fresh=True,
    )
    e.let("m", "size", "the number of further readings")
    e.let("mu_n", "real", "the posterior's mean")
    e.let("sigma_n", "positive", "the posterior's standard deviation")
    e.let("sigma", "positive", "the standard deviation of the noise")
    s = e.solution(
        "Expect(Expect((y - mu_n)^2, (y, mu, sigma^2 / m)), (mu, mu_n, sigma_n^2))", names="sigma sigma_n m"
    )
    s.equals(
        "Expect(sigma^2 / m + (mu - mu_n)^2, (mu, mu_n, sigma_n^2))",
        why=r"For a known $\mu$, the mean squared error of the average $y$ is its variance plus a square.",
    )
    s.equals("sigma^2 / m + sigma_n^2", why="The mean of that square is the posterior variance.")
