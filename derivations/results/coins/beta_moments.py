"""The Beta family: where a belief about a coin is centred, how wide it is, and what shapes it can take."""

from derivations.results import densities
from derivations.results.builder import Derivation, result


@result(
    "beta-moments",
    title="The Beta distribution",
    order=20,
    aliases=("Beta mean", "Beta variance", "uniform prior", "flat prior", "concentration"),
)
def derive(d: Derivation) -> None:
    d.use(densities.BETA)
    d.let("theta", "probability", "the chance of heads")
    d.let("alpha", "positive", "the first shape, which pulls towards heads")
    d.let("beta", "positive", "the second shape, which pulls towards tails")
    d.define("f(t)", "BetaPdf(t, alpha, beta)", "the density of the belief, at $t$")
    _mean(d)
    _variance(d)
    _shapes(d)
    _exercises(d)


def _mean(d: Derivation) -> None:
    c = d.chain("mean", "The mean is the first shape's share.", "Integral(theta * f(theta), (theta, 0, 1))")
    c.equals(
        "1 / Beta(alpha, beta) * Integral(theta^alpha * (1 - theta)^(beta - 1), (theta, 0, 1))",
        why=r"Take the constant outside. The extra $\theta$ raises the first power by one.",
    )
    c.equals(
        "Beta(alpha + 1, beta) / Beta(alpha, beta)",
        why=r"This is the Beta integral with shapes $\alpha + 1$ and $\beta$.",
        by="beta-gamma-integrals.beta(alpha = alpha + 1)",
    )
    c.equals(
        "alpha / (alpha + beta) * Beta(alpha, beta) / Beta(alpha, beta)",
        why="Step the first shape down by one.",
        by="beta-gamma-integrals.beta-step",
    )
    c.equals("alpha / (alpha + beta)", why="Cancel the Beta function.", routine=True)
    c.formula("mean", meaning="the mean")

    c = d.chain(
        "second-moment",
        r"The mean of $\theta^2$ takes two such steps.",
        "Integral(theta^2 * f(theta), (theta, 0, 1))",
    )
    c.equals(
        "Beta(alpha + 2, beta) / Beta(alpha, beta)",
        why="As before, but the first power goes up by two.",
    )
    c.equals(
        "(alpha + 1) / (alpha + beta + 1) * (Beta(alpha + 1, beta) / Beta(alpha, beta))",
        why=r"Step down from $\alpha + 2$ to $\alpha + 1$.",
        by="beta-gamma-integrals.beta-step(alpha = alpha + 1)",
    )
    c.equals(
        "(alpha + 1) / (alpha + beta + 1) * (alpha / (alpha + beta))",
        why="Step down once more, and cancel.",
        by="beta-gamma-integrals.beta-step",
    )


def _variance(d: Derivation) -> None:
    d.define("mu", "alpha / (alpha + beta)", "the mean")
    c = d.chain(
        "variance",
        r"At a fixed mean, the variance falls as $\alpha + \beta$ grows.",
        "Integral((theta - mu)^2 * f(theta), (theta, 0, 1))",
    )
    c.equals(
        """Integral(theta^2 * f(theta), (theta, 0, 1)) - 2 * mu * Integral(theta * f(theta), (theta, 0, 1))
        + mu^2 * Integral(f(theta), (theta, 0, 1))""",
        why="Expand the square and integrate term by term.",
    )
    c.equals(
        "(alpha + 1) / (alpha + beta + 1) * mu - 2 * mu * mu + mu^2",
        why="The first two integrals were found above, and a density integrates to 1.",
        by="second-moment; mean; beta-gamma-integrals.beta-total",
    )
    c.equals("mu * ((alpha + 1) / (alpha + beta + 1) - mu)", why=r"Take out $\mu$.", routine=True)
    c.equals(
        "mu * ((alpha + 1 - mu * (alpha + beta) - mu) / (alpha + beta + 1))",
        why="Bring the bracket over one denominator.",
        routine=True,
    )
    c.equals("mu * (1 - mu) / (alpha + beta + 1)", why=r"Since $\mu(\alpha + \beta) = \alpha$, these cancel.")
    c.equals(
        "alpha * beta / ((alpha + beta)^2 * (alpha + beta + 1))",
        why=r"Write out $\mu$, and $1 - \mu = \beta/(\alpha + \beta)$.",
    )
    c.formula("variance", meaning="the variance")


def _shapes(d: Derivation) -> None:
    c = d.chain("uniform", "Beta(1, 1) is the uniform density.", "BetaPdf(theta, 1, 1)")
    c.equals("1 / Beta(1, 1)", why="Both powers are 0.")
    c.equals(
        "Gamma(2) / (Gamma(1) * Gamma(1))",
        why=r"Write the Beta function through $\Gamma$.",
        by="beta-gamma-integrals.beta-through-gamma(alpha = 1, beta = 1)",
    )
    c.equals("1", why="These are $1!$ and $0!$, both 1.")

    c = d.chain("mirror", "Swapping heads with tails swaps the shapes.", "BetaPdf(1 - theta, beta, alpha)")
    c.equals("(1 - theta)^(beta - 1) * theta^(alpha - 1) / Beta(beta, alpha)", why="Write out the density.")
    c.equals("f(theta)", why=r"The Beta function is symmetric, as its formula through $\Gamma$ shows.")
    c.formula("density", meaning=r"the density at $\theta$")


def _exercises(d: Derivation) -> None:
    e = d.exercise(
        r"You want a Beta density with mean $\mu$ and variance $v$. What must $\alpha + \beta$ be?",
        hint=r"The variance is $\mu(1 - \mu)$ divided by $\alpha + \beta + 1$.",
    )
    e.define("v", "mu * (1 - mu) / (alpha + beta + 1)", "the variance")
    s = e.solution("alpha + beta", names="mu v")
    s.equals("(alpha + beta + 1) - 1", why="Add and subtract 1.")
    s.equals("mu * (1 - mu) / v - 1", why=r"The bracket is $\mu(1 - \mu)$ over the variance.")

    s = d.exercise(
        "You toss the same coin twice. Under this belief, what is the probability of heads, then tails?",
        hint=r"For a known coin it is $\theta(1 - \theta)$. Average that, using the two moments above.",
    ).solution("Integral(theta * (1 - theta) * f(theta), (theta, 0, 1))", names="alpha beta")
    s.equals(
        "Integral(theta * f(theta), (theta, 0, 1)) - Integral(theta^2 * f(theta), (theta, 0, 1))",
        why="Multiply out.",
    )
    s.equals("mu - (alpha + 1) / (alpha + beta + 1) * mu", why="Put in the two moments.")
    s.equals(
        "alpha * beta / ((alpha + beta) * (alpha + beta + 1))",
        why=r"Simplify. It is less than $\mu(1 - \mu)$: a first head makes tails less likely.",
    )
