"""The posterior mean is a compromise between prior and data, and the data win in the end."""

from derivations.results import densities
from derivations.results.builder import Derivation, Unknown, result

VARIANCE_BOUND = "1 / (4 * (alpha + beta + n + 1))"


@result(
    "coin-shrinkage",
    title="How the data outweigh the prior",
    order=60,
    aliases=(
        "shrinkage",
        "posterior mean",
        "weighted average",
        "prior sample size",
        "posterior concentration",
    ),
)
def derive(d: Derivation) -> None:
    d.use(densities.BETA)
    d.let("n", "size", "the number of tosses")
    d.let("h", "count", "the number of heads")
    d.let("alpha", "positive", "the prior's first shape")
    d.let("beta", "positive", "the prior's second shape")
    d.given("h <= n", "there are no more heads than tosses")
    d.define("alpha_n", "alpha + h", "the posterior's first shape")
    d.define("beta_n", "beta + n - h", "the posterior's second shape")
    d.define("f(t)", "BetaPdf(t, alpha_n, beta_n)", "the posterior density at $t$")
    d.define("theta_hat", "h / n", "the MLE")
    d.define("mu0", "alpha / (alpha + beta)", "the prior mean")
    d.define("mu_n", "alpha_n / (alpha_n + beta_n)", "the posterior mean")
    d.find(
        Unknown("omega", "real", "the weight of the prior"),
        matching=("mu_n", "omega * mu0 + (1 - omega) * theta_hat"),
        in_terms_of="h",
    )
    _average(d)
    _closing_in(d)
    _exercises(d)


def _average(d: Derivation) -> None:
    c = d.chain(
        "mean",
        "The posterior mean is a weighted average of the prior mean and the MLE.",
        "Integral(theta * f(theta), (theta, 0, 1))",
    )
    c.equals(
        "alpha_n / (alpha_n + beta_n)",
        why="The mean of a Beta density is its first shape's share.",
        by="beta-moments.mean(alpha = alpha_n, beta = beta_n)",
    )
    c.equals("(alpha + h) / (alpha + beta + n)", why="Write out the shapes. In their sum, $h$ cancels.")
    c.formula("mean", meaning="the posterior mean")
    c.equals(
        "alpha / (alpha + beta + n) + h / (alpha + beta + n)",
        why="Split the fraction into the prior's part and the data's.",
        routine=True,
    )
    c.equals(
        """(alpha + beta) / (alpha + beta + n) * (alpha / (alpha + beta))
        + n / (alpha + beta + n) * (h / n)""",
        why=r"Multiply and divide the first part by $\alpha + \beta$, and the second by $n$.",
    )
    c.equals("omega * mu0 + (1 - omega) * theta_hat", why="The two weights are positive and add up to 1.")
    c.formula("omega")

    c = d.chain(
        "gap", "The mean is never further from the MLE than the prior's weight.", "abs(mu_n - theta_hat)"
    )
    c.equals("abs(omega * mu0 + (1 - omega) * theta_hat - theta_hat)", why="Put in the weighted average.")
    c.equals("omega * abs(mu0 - theta_hat)", why=r"Cancel $\hat\theta$ and take out the positive $\omega$.")
    c.at_most("omega", why="Two numbers between 0 and 1 differ by at most 1.")


def _closing_in(d: Derivation) -> None:
    d.define(
        "bound(t)",
        "1 / (4 * (alpha + beta + t + 1)) + ((alpha + beta) / (alpha + beta + t))^2",
        "a bound on the mean squared distance from the MLE after $t$ tosses",
    )
    spread = "Integral((theta - mu_n)^2 * f(theta), (theta, 0, 1))"
    c = d.chain(
        "variance", "Whatever the tosses show, the variance has a bound that falls like $1/n$.", spread
    )
    c.equals(
        "mu_n * (1 - mu_n) / (alpha_n + beta_n + 1)",
        why="This is the variance of a Beta density, written through its mean.",
        by="beta-moments.variance(alpha = alpha_n, beta = beta_n)",
    )
    c.formula("variance", meaning="the posterior variance")
    c.equals(
        "(1/4 - (mu_n - 1/2)^2) / (alpha + beta + n + 1)",
        why="Complete the square above, and add up the shapes below.",
    )
    c.at_most(VARIANCE_BOUND, why="Drop the square, which is never negative.")

    c = d.chain(
        "distance",
        "So the whole posterior is near the MLE, in mean squared distance.",
        "Integral((theta - theta_hat)^2 * f(theta), (theta, 0, 1))",
    )
    c.equals(
        f"""{spread} + 2 * (mu_n - theta_hat) * Integral((theta - mu_n) * f(theta), (theta, 0, 1))
        + (mu_n - theta_hat)^2 * Integral(f(theta), (theta, 0, 1))""",
        why=r"Write $\theta - \hat\theta$ as $(\theta - \mu_n) + (\mu_n - \hat\theta)$, "
        r"and expand the square.",
    )
    c.equals(
        f"{spread} + (mu_n - theta_hat)^2",
        why="Deviations from the mean average to 0, and the density integrates to 1.",
    )
    c.at_most(f"{VARIANCE_BOUND} + (mu_n - theta_hat)^2", why="Bound the variance.", by="variance")
    c.at_most(f"{VARIANCE_BOUND} + omega^2", why=r"The gap is at most $\omega$.", by="gap")
    c.equals("bound(n)", why="Neither term depends on how the tosses fell.")
    c.formula("distance_bound", meaning="a bound on the mean squared distance from the MLE")

    c = d.chain(
        "limit",
        "That bound tends to 0 as the tosses go on.",
        "Limit(bound(t), t, oo)",
    )
    c.equals("0", why="Both numerators stay fixed while the denominators grow without bound.")


def _exercises(d: Derivation) -> None:
    s = d.exercise(
        r"How many tosses does it take to bring the prior's weight down to $\omega$?",
        hint=r"The data's weight is to the prior's as $n$ is to $\alpha + \beta$.",
    ).solution("n", names="alpha beta omega")
    s.equals("(alpha + beta) * (n / (alpha + beta))", why="Measure the tosses in units of the prior's worth.")
    s.equals(
        "(alpha + beta) * ((1 - omega) / omega)",
        why="That ratio is the ratio of the weights. A weight of 1/10 takes nine times the prior's worth.",
    )

    s = d.exercise(
        "A student finds the posterior mean after 7 heads in 10 under a Beta(2, 2) prior. "
        "Which line is wrong?",
        hint="Which has more behind it, a prior worth four tosses or ten real ones?",
        fresh=True,
    ).solution("(2 + 7) / (2 + 2 + 10)")
    s.equals("2/14 + 7/14", why="Split the fraction.")
    s.slip(
        "10/14 * (2/4) + 4/14 * (7/10)",
        mended="4/14 * (2/4) + 10/14 * (7/10)",
        why="Write it as a weighted average of the prior mean and the MLE.",
        explanation="The weights are swapped. The prior is worth 4 of the 14 tosses, and the data 10.",
    )
    s.equals("5/14 + 1/5", why="Multiply out.")
    s.equals("39/70", why="Add.")
