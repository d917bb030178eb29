"""What to expect of the next toss, and of the next many, from a coin that is still uncertain."""

from derivations.results import densities
from derivations.results.builder import Derivation, result


@result(
    "beta-binomial-predictive",
    title="Predicting the next tosses",
    order=70,
    aliases=(
        "rule of succession",
        "beta-binomial distribution",
        "posterior predictive",
        "sunrise problem",
        "overdispersion",
    ),
)
def derive(d: Derivation) -> None:
    d.use(densities.BINOMIAL, densities.BETA)
    d.let("n", "count", "the number of tosses so far")
    d.let("h", "count", "the number of heads among them")
    d.let("alpha", "positive", "the prior's first shape")
    d.let("beta", "positive", "the prior's second shape")
    d.given("h <= n", "there are no more heads than tosses")
    d.define("alpha_n", "alpha + h", "the posterior's first shape")
    d.define("beta_n", "beta + n - h", "the posterior's second shape")
    d.define("f(t)", "BetaPdf(t, alpha_n, beta_n)", "the posterior density at $t$")
    d.define("mu_n", "alpha_n / (alpha_n + beta_n)", "the posterior mean")
    _next_toss(d)
    d.let("m", "size", "the number of tosses to come")
    d.let("k", "count", "a number of heads among those")
    d.define(
        "P(j)",
        "Integral(Binomial(j, m, theta) * f(theta), (theta, 0, 1))",
        "the predictive probability of $j$ heads in $m$ more tosses",
    )
    _next_tosses(d)
    _moments(d)
    _exercises(d)


def _next_toss(d: Derivation) -> None:
    c = d.chain(
        "next",
        "The probability that the next toss is heads is the posterior mean.",
        "Integral(theta * f(theta), (theta, 0, 1))",
    )
    c.equals(
        "mu_n",
        why=r"A known coin lands heads with probability $\theta$, and the average of $\theta$ is its mean.",
        by="beta-moments.mean(alpha = alpha_n, beta = beta_n)",
    )
    c.equals("(alpha + h) / (alpha + beta + n)", why="Write out the shapes.")
    c.formula("next_heads", meaning="the probability that the next toss is heads")

    c = d.chain(
        "succession", "The uniform prior gives the rule of succession.", "at(at(mu_n, alpha, 1), beta, 1)"
    )
    c.equals("(h + 1) / (n + 2)", why="Both shapes are 1: add one head and one tail to those seen.")


def _next_tosses(d: Derivation) -> None:
    c = d.chain("predictive", "The count of heads to come is beta-binomial.", "P(k)", suppose="k <= m")
    c.equals(
        """Integral(binomial(m, k) * theta^k * (1 - theta)^(m - k)
        * (theta^(alpha_n - 1) * (1 - theta)^(beta_n - 1) / Beta(alpha_n, beta_n)), (theta, 0, 1))""",
        why="Write out the binomial probability and the posterior.",
    )
    c.equals(
        """binomial(m, k) / Beta(alpha_n, beta_n)
        * Integral(theta^(alpha_n + k - 1) * (1 - theta)^(beta_n + m - k - 1), (theta, 0, 1))""",
        why="Take the constants outside, and add the exponents of each base.",
    )
    c.equals(
        "binomial(m, k) * (Beta(alpha_n + k, beta_n + m - k) / Beta(alpha_n, beta_n))",
        why="This is the Beta integral, with the future tosses added to the shapes.",
        by="beta-gamma-integrals.beta(alpha = alpha_n + k, beta = beta_n + m - k)",
    )
    c.formula("probability", meaning="the probability of $k$ heads in the next $m$ tosses")


def _moments(d: Derivation) -> None:
    c = d.chain("mean", "The expected count is $m$ times the posterior mean.", "Sum(k * P(k), (k, 0, m))")
    c.equals(
        "Integral(Sum(k * Binomial(k, m, theta), (k, 0, m)) * f(theta), (theta, 0, 1))",
        why="The sum is finite, so it can go inside the integral.",
    )
    c.equals(
        "m * Integral(theta * f(theta), (theta, 0, 1))",
        why=r"A known coin gives $m\theta$ heads on average.",
    )
    c.equals("m * mu_n", why="The integral is the posterior mean.", by="next")
    c.formula("mean", meaning="the expected number of heads in the next $m$ tosses")

    c = d.chain(
        "variance",
        "Over several tosses, doubt about the coin makes the count vary more than a binomial one.",
        "Sum((k - m * mu_n)^2 * P(k), (k, 0, m))",
    )
    c.equals(
        "Integral(Sum((k - m * mu_n)^2 * Binomial(k, m, theta), (k, 0, m)) * f(theta), (theta, 0, 1))",
        why="Again take the sum inside.",
    )
    c.equals(
        "Integral((m * theta * (1 - theta) + m^2 * (theta - mu_n)^2) * f(theta), (theta, 0, 1))",
        why=r"For a known coin, a mean squared distance is the binomial variance $m\theta(1 - \theta)$ "
        r"plus the squared distance of the mean $m\theta$.",
    )
    c.equals(
        """Integral((m * mu_n * (1 - mu_n) + m * (1 - 2 * mu_n) * (theta - mu_n)
        + m * (m - 1) * (theta - mu_n)^2) * f(theta), (theta, 0, 1))""",
        why=r"Write $\theta$ as $\mu_n + (\theta - \mu_n)$, multiply out, and collect powers of the bracket.",
    )
    c.equals(
        "m * mu_n * (1 - mu_n) + m * (m - 1) * Integral((theta - mu_n)^2 * f(theta), (theta, 0, 1))",
        why="A constant is its own average, and deviations from the mean average to 0.",
    )
    c.equals(
        "m * mu_n * (1 - mu_n) + m * (m - 1) * (mu_n * (1 - mu_n) / (alpha_n + beta_n + 1))",
        why="The integral is the posterior variance.",
        by="beta-moments.variance(alpha = alpha_n, beta = beta_n)",
    )
    c.equals(
        "m * mu_n * (1 - mu_n) * (1 + (m - 1) / (alpha_n + beta_n + 1))",
        why="Take out the variance of a binomial count with the same mean.",
    )
    c.formula("variance", meaning="the variance of that number")


def _exercises(d: Derivation) -> None:
    s = d.exercise(
        "With a uniform prior and $n$ heads in $n$ tosses, "
        "how probable is it that the next $m$ are all heads?",
        hint=r"The posterior density is $(n + 1)\theta^n$. Average $\theta^m$ over it.",
    ).solution("Integral(theta^m * BetaPdf(theta, n + 1, 1), (theta, 0, 1))", names="n m")
    s.equals("(n + 1) * Integral(theta^(n + m), (theta, 0, 1))", why="Write out the density and add powers.")
    s.equals("(n + 1) / (n + m + 1)", why="Integrate. At $m = n + 1$ it is an even bet.")

    s = d.exercise(
        "A student wants the probability of two more heads when the posterior is Beta(7, 3). "
        "Which line is wrong?",
        hint="The tosses are independent for a known coin. Is this coin known?",
    ).solution("Integral(Binomial(2, 2, theta) * BetaPdf(theta, 7, 3), (theta, 0, 1))")
    s.equals(
        "Integral(theta^2 * BetaPdf(theta, 7, 3), (theta, 0, 1))",
        why=r"Two heads have probability $\theta^2$.",
    )
    s.slip(
        "Integral(theta * BetaPdf(theta, 7, 3), (theta, 0, 1))^2",
        mended="7/10 * (8/11)",
        why="The two tosses are independent, so average each and multiply.",
        explanation="The mean of a square is not the square of the mean. A first head moves the posterior "
        "to Beta(8, 3), so the second has probability 8/11.",
    )
    s.equals("(7/10)^2", why="The posterior mean is 7/10.")
    s.equals("49/100", why="Square it.")
