"""A normal prior on a mean gives a normal posterior: precisions add, and they weight the means."""

from derivations.results import densities
from derivations.results.builder import Derivation, Unknown, result

SQUARES = "n * (xbar - mu)^2 / sigma^2 + (mu - mu0)^2 / sigma0^2"
BELL = "exp(-(mu - mu_n)^2 / (2 * sigma_n^2))"


@result(
    "normal-normal",
    title="The posterior of a normal mean",
    order=30,
    aliases=(
        "normal-normal model",
        "Gaussian conjugate prior",
        "known variance",
        "precision-weighted average",
        "inverse-variance weighting",
        "sensor fusion",
    ),
)
def derive(d: Derivation, prior: str = "Normal(mu, mu0, sigma0^2)") -> None:
    d.use(densities.NORMAL)
    d.let("n", "size", "the number of observations")
    d.let("x", "vector(n)", "the observations")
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
    d.define("prior", prior, r"what we believe about $\mu$ before the data")
    d.find(
        Unknown("mu_n", "real", "the posterior's mean"),
        Unknown("sigma_n", "positive", "the posterior's standard deviation"),
        matching=("likelihood * prior", "Normal(mu, mu_n, sigma_n^2)"),
        in_terms_of="mu",
        up_to="factor",
    )
    d.conjugate(
        data="Normal, known variance",
        prior="Normal",
        parameter="mu",
        update=("mu_n", "sigma_n"),
        scipy="stats.norm(mu_n, sigma_n)",
    )
    _likelihood(d)
    _parameters(d)
    _square(d)
    _posterior(d)
    _exercises(d)


def _likelihood(d: Derivation) -> None:
    c = d.chain("likelihood", r"As a function of $\mu$, the likelihood is one bell.", "likelihood")
    c.equals(
        "Product(1 / sqrt(2 * pi * sigma^2) * exp(-(x[i] - mu)^2 / (2 * sigma^2)), (i, 1, n))",
        why="Write out the $n$ normal densities.",
    )
    c.equals(
        "(2 * pi * sigma^2)^(-n / 2) * exp(-1 / (2 * sigma^2) * Sum((x[i] - mu)^2, (i, 1, n)))",
        why="The square root appears $n$ times, and multiplying exponentials adds their exponents.",
    )
    c.equals(
        "(2 * pi * sigma^2)^(-n / 2) * exp(-(S + n * (xbar - mu)^2) / (2 * sigma^2))",
        why=r"Squared distances from $\mu$ are the scatter plus one square.",
        by="gaussian-mle.split",
    )
    c.equals(
        "(2 * pi * sigma^2)^(-n / 2) * exp(-S / (2 * sigma^2)) * exp(-n * (xbar - mu)^2 / (2 * sigma^2))",
        why=r"Part the factor that holds $\mu$ from those that do not.",
    )


def _parameters(d: Derivation) -> None:
    c = d.chain("precision", "Precisions add.", "1 / sigma_n^2")
    c.equals("(sigma^2 + n * sigma0^2) / (sigma^2 * sigma0^2)", why=r"Square $\sigma_n$, and turn it over.")
    c.equals("1 / sigma0^2 + n / sigma^2", why="Divide each term by the denominator.")
    c.formula("precision", meaning="the posterior precision")

    c = d.chain("variance", "The variance is one over that sum.", "sigma_n^2")
    c.equals("1 / (1 / sigma0^2 + n / sigma^2)", why="Turn the precision over.", by="precision")
    c.formula("variance", meaning="the posterior variance")

    c = d.chain("mean", "The mean is an average, weighted by precision.", "mu_n")
    c.equals("sigma_n^2 * (mu0 / sigma0^2 + n * xbar / sigma^2)", why=r"Write out $\mu_n$.", routine=True)
    c.equals(
        "(mu0 / sigma0^2 + n * xbar / sigma^2) / (1 / sigma0^2 + n / sigma^2)",
        why="Multiplying by the variance is dividing by the sum of the precisions.",
        by="variance",
    )
    c.formula("mean", meaning="the posterior mean")


def _square(d: Derivation) -> None:
    constant = "(mu0^2 / sigma0^2 + n * xbar^2 / sigma^2)"

    c = d.chain(
        "leftover", "The constant that completing the square will leave.", f"{constant} - mu_n^2 / sigma_n^2"
    )
    c.equals(
        f"{constant} - (mu0 / sigma0^2 + n * xbar / sigma^2)^2 / (1 / sigma0^2 + n / sigma^2)",
        why="Put in the mean and the precision; one factor of the precision cancels.",
        by="mean; precision",
    )
    c.equals(
        "n / (sigma^2 * sigma0^2) * ((xbar^2 - 2 * xbar * mu0 + mu0^2) / (1 / sigma0^2 + n / sigma^2))",
        why=r"Use one denominator. The terms $\mu_0^2/\sigma_0^4$ and $n^2\bar x^2/\sigma^4$ cancel.",
    )
    c.equals(
        "(xbar - mu0)^2 / (sigma0^2 + sigma^2 / n)",
        why=r"The top is a square. Multiply the bottom by $\sigma^2\sigma_0^2/n$ to absorb the factor "
        "in front.",
    )

    c = d.chain("square", "The data's square and the prior's make one square, and a constant.", SQUARES)
    c.equals(
        "n / sigma^2 * (mu^2 - 2 * xbar * mu + xbar^2) + 1 / sigma0^2 * (mu^2 - 2 * mu0 * mu + mu0^2)",
        why="Multiply out both squares.",
    )
    c.equals(
        f"(1 / sigma0^2 + n / sigma^2) * mu^2 - 2 * (mu0 / sigma0^2 + n * xbar / sigma^2) * mu + {constant}",
        why=r"Collect the powers of $\mu$.",
    )
    c.equals(
        f"1 / sigma_n^2 * mu^2 - 2 * (mu_n / sigma_n^2) * mu + {constant}",
        why="The first bracket is the precision, and the second is the mean times the precision.",
        by="precision; mean",
    )
    c.equals(
        f"(mu - mu_n)^2 / sigma_n^2 + ({constant} - mu_n^2 / sigma_n^2)",
        why=r"Complete the square: add $\mu_n^2/\sigma_n^2$ to the first two terms, "
        "and take it from the last.",
        by=f"completing-the-square.scalar(x = mu, p = 1 / sigma_n^2, q = mu_n / sigma_n^2, c = {constant})",
    )
    c.equals(
        "(mu - mu_n)^2 / sigma_n^2 + (xbar - mu0)^2 / (sigma0^2 + sigma^2 / n)",
        why="The constant is the one worked out above.",
        by="leftover",
    )


def _posterior(d: Derivation) -> None:
    front = "(2 * pi * sigma^2)^(-n / 2) * exp(-S / (2 * sigma^2))"
    conflict = "exp(-(xbar - mu0)^2 / (2 * (sigma0^2 + sigma^2 / n)))"
    d.define("H", f"{front} * (1 / sqrt(2 * pi * sigma0^2)) * {conflict}", r"all the factors without $\mu$")

    c = d.chain("joint", "Likelihood times prior is a bell of height $H$.", "likelihood * prior")
    c.equals(
        f"{front} * exp(-n * (xbar - mu)^2 / (2 * sigma^2)) * prior",
        why="Put in the likelihood.",
        by="likelihood",
    )
    c.equals(
        f"{front} * (1 / sqrt(2 * pi * sigma0^2)) * exp(-1 / 2 * ({SQUARES}))",
        why=r"Write out the prior, and add the two exponents that hold $\mu$.",
    )
    c.equals(
        f"{front} * (1 / sqrt(2 * pi * sigma0^2)) * {conflict} * {BELL}",
        why="Complete the square. The constant left over becomes a factor of its own.",
        by="square",
    )
    c.equals(f"H * {BELL}", why=r"Only the last factor holds $\mu$. Call the rest $H$.")

    d.define("evidence", "Integral(likelihood * prior, (mu, -oo, oo))", "the density of the data")
    c = d.chain("evidence", "The evidence is the area under that bell.", "evidence")
    c.equals(f"Integral(H * {BELL}, (mu, -oo, oo))", why="Put in the product.", by="joint")
    c.equals(f"H * Integral({BELL}, (mu, -oo, oo))", why=r"$H$ does not depend on $\mu$.")
    c.equals(
        "H * sqrt(2 * pi * sigma_n^2)",
        why=r"This is a Gaussian integral, with variance $\sigma_n^2$.",
        by="gaussian-integral.bell(mu = mu_n, v = sigma_n^2)",
    )

    c = d.chain("posterior", "The posterior is normal.", "likelihood * prior / evidence")
    c.equals(
        f"H * {BELL} / (H * sqrt(2 * pi * sigma_n^2))",
        why="Put in the product and its integral.",
        by="joint; evidence",
    )
    c.equals(f"1 / sqrt(2 * pi * sigma_n^2) * {BELL}", why="$H$ is positive, and cancels.")
    c.equals("Normal(mu, mu_n, sigma_n^2)", why="This is a normal density, constant and all.")
    c.formula("density", meaning=r"the posterior density at $\mu$")


def _exercises(d: Derivation) -> None:
    s = d.exercise(
        "The prior has mean 10 and standard deviation 2. Three readings, each with noise of standard "
        "deviation 3, average 17. What is the posterior mean?",
        hint="The two precisions are $1/4$ and $3/9$.",
        fresh=True,
    ).solution("(1 / 2^2 * 10 + 3 / 3^2 * 17) / (1 / 2^2 + 3 / 3^2)")
    s.equals("(3 * 10 + 4 * 17) / (3 + 4)", why="Multiply above and below by 12: the weights are 3 to 4.")
    s.equals("14", why="Four sevenths of the way from 10 to 17.")

    e = d.exercise(
        r"A prior is as precise as $k$ observations, so that $\sigma_0^2 = \sigma^2/k$. "
        r"Write the posterior mean without $\sigma$ or $\sigma_0$.",
        hint=r"The prior's precision is $k/\sigma^2$.",
    )
    e.let("k", "positive", "the observations that the prior is worth")
    s = e.solution("at(mu_n, sigma0, sigma / sqrt(k))", names="k n mu0 xbar")
    s.equals(
        "(k / sigma^2 * mu0 + n / sigma^2 * xbar) / (k / sigma^2 + n / sigma^2)", why="Weight by precision."
    )
    s.equals(
        "(k * mu0 + n * xbar) / (k + n)",
        why=r"The mean of $n$ real observations and $k$ imagined at $\mu_0$.",
    )

    s = d.exercise(
        "This derivation of the posterior variance ends with an answer that never shrinks to 0, however many "
        "observations there are. Which line is wrong?",
        hint="Try each line with all the numbers equal to 1.",
    ).solution("sigma_n^2")
    s.equals("1 / (1 / sigma0^2 + n / sigma^2)", why="The variance is one over the precision.")
    s.equals("1 / (1 / sigma0^2 + 1 / (sigma^2 / n))", why=r"The sample mean has variance $\sigma^2/n$.")
    s.slip(
        "sigma0^2 + sigma^2 / n",
        mended="sigma0^2 * (sigma^2 / n) / (sigma0^2 + sigma^2 / n)",
        why="Turn the fractions over.",
        explanation="One over a sum is not the sum of the reciprocals. "
        "Precisions add here; variances do not.",
    )
    s.equals("(n * sigma0^2 + sigma^2) / n", why="Use one denominator.")
