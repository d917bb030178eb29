"""The normal update moves the old estimate a fixed share of the way to the data."""

from derivations.results import densities
from derivations.results.builder import Derivation, Unknown, result


@result(
    "kalman-gain",
    title="The update as a correction",
    order=40,
    aliases=("Kalman gain", "Kalman filter", "innovation", "shrinkage", "credibility factor", "flat prior"),
)
def derive(d: Derivation) -> None:
    d.use(densities.NORMAL)
    d.let("n", "size", "the number of observations")
    d.let("x", "vector(n)", "the observations")
    d.let("mu", "real", "their unknown mean")
    d.let("sigma", "positive", "the known standard deviation of the noise")
    d.let("mu0", "real", "the prior's mean")
    d.let("sigma0", "positive", "the prior's standard deviation")
    d.summary("xbar", "Sum(x[i], (i, 1, n)) / n", "the sample mean", kind="real")
    d.find(
        Unknown("mu_n", "real", "the posterior's mean"),
        Unknown("sigma_n", "positive", "the posterior's standard deviation"),
        matching=(
            "Product(Normal(x[i], mu, sigma^2), (i, 1, n)) * Normal(mu, mu0, sigma0^2)",
            "Normal(mu, mu_n, sigma_n^2)",
        ),
        in_terms_of="mu",
        up_to="factor",
    )
    d.find(
        Unknown("g", "positive", "the gain"), matching=("mu_n", "mu0 + g * (xbar - mu0)"), in_terms_of="mu0"
    )
    _correction(d)
    _limits(d)
    _one_more(d)
    _exercises(d)


def _correction(d: Derivation) -> None:
    c = d.chain("gain", "The gain is the prior's share of the two variances.", "g")
    c.equals("1 - sigma^2 / (sigma^2 + n * sigma0^2)", why=r"Write out $g$, and $\sigma_n$ in it.")
    c.equals("n * sigma0^2 / (sigma^2 + n * sigma0^2)", why="Use one denominator.", routine=True)
    c.equals("sigma0^2 / (sigma0^2 + sigma^2 / n)", why="Divide above and below by $n$.")
    c.formula("gain", meaning="the share of the way from the prior's mean to the sample's")

    c = d.chain("correction", "The new mean is the old one, plus the gain times the surprise.", "mu_n")
    c.equals(
        "(mu0 / sigma0^2 + n * xbar / sigma^2) / (1 / sigma0^2 + n / sigma^2)",
        why="Start from the average weighted by precision.",
        by="normal-normal.mean",
    )
    c.equals(
        "(sigma^2 / n * mu0 + sigma0^2 * xbar) / (sigma0^2 + sigma^2 / n)",
        why=r"Multiply above and below by $\sigma_0^2\sigma^2/n$.",
    )
    c.equals(
        "(1 - g) * mu0 + g * xbar", why=r"The weight of $\bar x$ is the gain, and the weights add up to 1."
    )
    c.equals("mu0 + g * (xbar - mu0)", why="Collect the terms with $g$.")
    c.formula("mean", meaning="the posterior mean")

    c = d.chain("variance", "The same share of the variance is removed.", "sigma_n^2")
    c.equals("sigma_n^2 / sigma0^2 * sigma0^2", why="Divide and multiply by the prior's variance.")
    c.equals("(1 - g) * sigma0^2", why="The fraction is what the gain lacks of 1.")
    c.formula("variance", meaning="the posterior variance")

    c = d.chain("no-overshoot", "The gain stays below 1.", "g")
    c.equals("1 - sigma_n^2 / sigma0^2", why="Write out the gain.")
    c.less_than("1", why="What is taken away is positive.")


def _limits(d: Derivation) -> None:
    c = d.chain("much-data", "With ever more data, the gain tends to 1.", "Limit(g, n, oo)")
    c.equals("Limit(sigma0^2 / (sigma0^2 + sigma^2 / n), n, oo)", why="Write out the gain.")
    c.equals("1", why=r"$\sigma^2/n$ tends to 0.")

    c = d.chain("certainty", "And the variance tends to 0.", "Limit(sigma_n^2, n, oo)")
    c.equals("Limit((1 - g) * sigma0^2, n, oo)", why="Write the variance with the gain.")
    c.equals("(1 - 1) * sigma0^2", why="The gain tends to 1.", by="much-data")
    c.equals("0", why="The bracket is 0.", routine=True)

    c = d.chain("vague-mean", "An ever wider prior leaves the sample mean.", "Limit(mu_n, sigma0, oo)")
    c.equals(
        "Limit((mu0 / sigma0^2 + n * xbar / sigma^2) / (1 / sigma0^2 + n / sigma^2), sigma0, oo)",
        why="Weight by precision.",
        by="normal-normal.mean",
    )
    c.equals("(n * xbar / sigma^2) / (n / sigma^2)", why="The prior's precision tends to 0.")
    c.equals("xbar", why="Cancel.", routine=True)

    c = d.chain("vague-variance", "It leaves the sample mean's variance too.", "Limit(sigma_n^2, sigma0, oo)")
    c.equals(
        "Limit(1 / (1 / sigma0^2 + n / sigma^2), sigma0, oo)",
        why="Precisions add.",
        by="normal-normal.variance",
    )
    c.equals("sigma^2 / n", why="The prior's precision tends to 0.")

    c = d.chain("stubborn", "An ever narrower prior ignores the data.", "Limit(mu_n, sigma0, 0)")
    c.equals(
        "Limit(mu0 + sigma0^2 / (sigma0^2 + sigma^2 / n) * (xbar - mu0), sigma0, 0)",
        why="Write the mean as a correction.",
        by="correction",
    )
    c.equals("mu0", why=r"The gain's top tends to 0, and its bottom to $\sigma^2/n$.")


def _one_more(d: Derivation) -> None:
    d.let("x_new", "real", "one more observation")
    d.define("g_new", "sigma_n^2 / (sigma_n^2 + sigma^2)", "its gain, with the posterior as the prior")

    c = d.chain("next-gain", "Each further observation has a smaller gain.", "g_new")
    c.equals(
        "(1 / sigma^2) / (1 / sigma_n^2 + 1 / sigma^2)",
        why=r"Divide above and below by $\sigma_n^2\sigma^2$.",
    )
    c.equals(
        "(1 / sigma^2) / (1 / sigma0^2 + (n + 1) / sigma^2)",
        why="Precisions add.",
        by="normal-normal.precision",
    )
    c.equals("1 / (sigma^2 / sigma0^2 + n + 1)", why=r"Multiply above and below by $\sigma^2$.")
    c.formula("next_gain", meaning="the gain of observation $n + 1$ alone")

    c = d.chain(
        "next-mean",
        "Correcting by it gives the weighted average of all $n + 1$ observations and the prior.",
        "mu_n + g_new * (x_new - mu_n)",
    )
    c.equals(
        "(mu_n / sigma_n^2 + x_new / sigma^2) / (1 / sigma_n^2 + 1 / sigma^2)",
        why="A correction is an average weighted by precision.",
    )
    c.equals(
        "(mu0 / sigma0^2 + (n * xbar + x_new) / sigma^2) / (1 / sigma0^2 + (n + 1) / sigma^2)",
        why="Put in the mean and the precision after $n$ observations.",
        by="normal-normal.mean; normal-normal.precision",
    )


def _exercises(d: Derivation) -> None:
    s = d.exercise(
        "You believe that a distance is 100 m, with standard deviation 4 m. A rangefinder whose noise has "
        "standard deviation 3 m reads 125 m. What is your new estimate, in metres?",
        hint="The gain is made of variances, not standard deviations.",
        fresh=True,
    ).solution("100 + 4^2 / (4^2 + 3^2) * (125 - 100)")
    s.equals("100 + 16 / 25 * 25", why="The gain is $16/25$, and the surprise is 25 m.")
    s.equals("116", why="Add the correction.")

    s = d.exercise(
        "The odds $g/(1 - g)$ say how much more the data weigh than the prior. Find them.",
        hint="The two weights have the same denominator.",
    ).solution("g / (1 - g)", names="n sigma sigma0")
    s.equals("sigma0^2 / (sigma^2 / n)", why="The denominators cancel.")
    s.equals(
        "n * sigma0^2 / sigma^2", why=r"The data outweigh the prior once $n$ passes $\sigma^2/\sigma_0^2$."
    )

    s = d.exercise(
        "This filter runs away from its readings. Which line is wrong?",
        hint=r"If $\bar x$ is above $\mu_0$, which way should the estimate move?",
    ).solution("mu_n")
    s.equals("(1 - g) * mu0 + g * xbar", why="The mean is a weighted average.")
    s.equals("mu0 - g * mu0 + g * xbar", why="Multiply out.")
    s.slip(
        "mu0 + g * (mu0 - xbar)",
        mended="mu0 + g * (xbar - mu0)",
        why="Collect the terms with $g$.",
        explanation="The surprise is what you saw minus what you expected, in that order.",
    )
    s.equals("(1 + g) * mu0 - g * xbar", why=r"Collect the terms with $\mu_0$.")
