"""A prediction from one best guess leaves out the uncertainty of that guess."""

from derivations.results import densities
from derivations.results.builder import Derivation, result


@result(
    "plug-in-or-predictive",
    title="Plug-in or predictive",
    order=40,
    aliases=(
        "posterior predictive",
        "law of total variance",
        "aleatoric and epistemic uncertainty",
        "model averaging",
        "overconfidence",
    ),
)
def derive(d: Derivation) -> None:
    d.use(densities.NORMAL)
    d.let("mu", "real", "an unknown quantity")
    d.let("mu_n", "real", "its posterior mean")
    d.let("sigma_n", "positive", "its posterior standard deviation")
    d.let("sigma", "positive", "the standard deviation of a new observation around $\\mu$")
    _any_distribution(d)
    _normal(d)
    _mixture(d)
    _exercises(d)


def _any_distribution(d: Derivation) -> None:
    def averaged(inner: str) -> str:
        return f"Expect({inner}, (mu, mu_n, sigma_n^2))"

    c = d.chain("mean", "The predictive mean is the posterior mean.", averaged("Expect(y, (y, mu, sigma^2))"))
    c.equals(averaged("mu"), why="For a known $\\mu$, the new observation $y$ has mean $\\mu$.")
    c.equals("mu_n", why="Average that over the posterior.")

    spread = averaged("Expect((y - mu_n)^2, (y, mu, sigma^2))")
    c = d.chain("variance", "The predictive variance is the noise plus our uncertainty.", spread)
    c.equals(
        averaged("sigma^2 + (mu - mu_n)^2"),
        why="For a known $\\mu$, the expected squared error of a guess is the variance plus a square.",
        by="point-estimates.squared-loss(m = mu, v = sigma^2, guess = mu_n)",
    )
    c.equals("sigma^2 + sigma_n^2", why="Over the posterior, that square averages to the posterior variance.")
    c.formula("predictive_variance", meaning="the variance of a new observation")

    c = d.chain("too-narrow", "The plug-in's variance is always too small.", spread)
    c.equals("sigma^2 + sigma_n^2", why="This is the predictive variance.", by="variance")
    c.greater_than("sigma^2", why="The plug-in keeps the first term alone.")


def _normal(d: Derivation) -> None:
    d.let("y_new", "real", "the new observation")
    d.let("k", "positive", "the half-width of an interval, in the plug-in's standard deviations")
    d.define("spread", "sqrt(sigma^2 + sigma_n^2)", "the predictive standard deviation")

    c = d.chain(
        "density",
        "With normal noise and a normal posterior, the predictive is a wider normal.",
        "Integral(Normal(y_new, mu, sigma^2) * Normal(mu, mu_n, sigma_n^2), (mu, -oo, oo))",
    )
    c.equals(
        "Normal(y_new, mu_n, sigma^2 + sigma_n^2)",
        why="This is the marginal of a linear Gaussian model.",
        by="gaussian-conditioning.scalar-marginal(s = sigma^2, mu0 = mu_n, v = sigma_n^2)",
    )
    c.formula("predictive", meaning="the predictive density")

    c = d.chain(
        "coverage",
        "The plug-in's interval is only $k\\sigma$ wide on each side, and catches this much of "
        "the predictive.",
        "Integral(Normal(y, mu_n, spread^2), (y, mu_n - k * sigma, mu_n + k * sigma))",
    )
    c.equals(
        "erf(k * sigma / (sqrt(2) * spread))",
        why="Count the half-width in predictive standard deviations: there are fewer than $k$.",
        by="gaussian-integral.within(mu = mu_n, v = spread^2, k = k * sigma / spread)",
    )
    c.formula("coverage", meaning="the probability that the plug-in's interval holds the new observation")


def _mixture(d: Derivation) -> None:
    d.let("K", "size", "the number of hypotheses")
    d.let("p", "simplex(K)", "their posterior probabilities")
    d.let("m", "vector(K)", "the mean of a new observation under each")
    d.let("v", "vector(K, positive)", "its variance under each")
    d.define("m_bar", "Sum(p[j] * m[j], (j, 1, K))", "the predictive mean")

    c = d.chain(
        "total-variance",
        "When the noise differs between hypotheses, the same two parts appear.",
        "Sum(p[j] * Expect((y - m_bar)^2, (y, m[j], v[j])), (j, 1, K))",
    )
    c.equals(
        "Sum(p[j] * (v[j] + (m[j] - m_bar)^2), (j, 1, K))",
        why="Under each hypothesis, the expected squared error is the variance plus a square.",
    )
    c.equals(
        "Sum(p[j] * v[j], (j, 1, K)) + Sum(p[j] * (m[j] - m_bar)^2, (j, 1, K))",
        why="Split the sum: the average of the variances, and the variance of the means.",
    )
    c.formula("total_variance", meaning="the predictive variance over $K$ hypotheses")


def _exercises(d: Derivation) -> None:
    s = d.exercise(
        "After $n$ observations under a very wide prior, the posterior variance of $\\mu$ is $\\sigma^2/n$. "
        "What share of the predictive variance does the plug-in leave out?",
        hint="Divide the missing part by the sum of both parts.",
    )
    s.let("n", "size", "the number of observations")
    share = s.solution("(sigma^2 / n) / (sigma^2 + sigma^2 / n)", names="n sigma")
    share.equals("(1 / n) / (1 + 1 / n)", why="Cancel $\\sigma^2$.")
    share.equals("1 / (n + 1)", why="Half after one observation, and little after many.")

    e = d.exercise(
        "A coin's chance of heads has posterior mean $m$ and variance $v$. This is meant to be "
        "the probability "
        "of a head and then a tail. Which line is wrong?",
        hint="Is the average of a square the square of the average?",
        fresh=True,
    )
    e.let("m", "probability", "the posterior mean")
    e.let("v", "positive", "the posterior variance")
    wrong = e.solution("Expect(theta * (1 - theta), (theta, m, v))")
    wrong.equals("Expect(theta, (theta, m, v)) - Expect(theta^2, (theta, m, v))", why="Multiply out.")
    wrong.slip(
        "m - m^2",
        mended="m - (m^2 + v)",
        why="Put in the posterior mean.",
        explanation="That is the plug-in. The mean of $\\theta^2$ is $m^2 + v$: the tosses share one unknown "
        "coin, so they agree more often than independent tosses would.",
    )
    wrong.equals("m * (1 - m)", why="Take out $m$.")
