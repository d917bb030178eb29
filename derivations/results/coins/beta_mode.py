"""Where a Beta density is highest, and why the usual formula needs both shapes above 1."""

from derivations.results import densities
from derivations.results.builder import Derivation, Unknown, result

HUMP = ("alpha > 1", "beta > 1")
SLOPE = "diff(log(f(theta)), theta)"
PULLS = "(alpha - 1) / theta - (beta - 1) / (1 - theta)"


@result(
    "beta-mode",
    title="The peak of a Beta density",
    order=30,
    aliases=("Beta mode", "mode on the boundary", "U-shaped density", "unbounded density"),
)
def derive(d: Derivation) -> None:
    d.use(densities.BETA)
    d.let("theta", "probability", "the chance of heads")
    d.let("alpha", "positive", "the first shape")
    d.let("beta", "positive", "the second shape")
    d.define("f(t)", "BetaPdf(t, alpha, beta)", "the density at $t$")
    d.find(
        Unknown("theta_hat", "real", "where the slope is zero: the mode, if both shapes are above 1"),
        stationary="log(f(theta))",
        in_terms_of="theta",
    )
    _hump(d)
    _slopes(d)
    _ends(d)
    _exercises(d)


def _hump(d: Derivation) -> None:
    c = d.chain("slope", "The slope of the log-density has one term for each shape.", SLOPE)
    c.equals(
        "diff((alpha - 1) * log(theta) + (beta - 1) * log(1 - theta) - log(Beta(alpha, beta)), theta)",
        why="Take the logarithm of each factor.",
    )
    c.equals(PULLS, why=r"Differentiate. The Beta function does not depend on $\theta$.")

    c = d.chain(
        "stationary", r"The slope can vanish only at $\hat\theta$.", PULLS, suppose="alpha + beta != 2"
    )
    c.equals(
        "(alpha - 1 - (alpha + beta - 2) * theta) / (theta * (1 - theta))",
        why=r"Bring both terms over one denominator, and collect the multiples of $\theta$.",
    )
    c.equals(
        "(alpha + beta - 2) * (theta_hat - theta) / (theta * (1 - theta))",
        why=r"Take out $\alpha + \beta - 2$.",
    )
    c.formula("stationary_point", "theta_hat", meaning="where the slope is zero, which need not be a mode")

    written = "theta^(alpha - 1) * (1 - theta)^(beta - 1) / Beta(alpha, beta)"
    highest = "theta_hat^(alpha - 1) * (1 - theta_hat)^(beta - 1) / Beta(alpha, beta)"
    c = d.chain("mode", r"With both shapes above 1, $\hat\theta$ is the mode.", "f(theta)", suppose=HUMP)
    c.equals(written, why="Write out the density.", routine=True)
    c.at_most(
        highest,
        why="Both powers are positive, so the numerator peaks at the first power's share of the two.",
        by="coin-mle.peak(u = alpha - 1, v = beta - 1)",
    )
    c.equals("f(theta_hat)", why=r"This is the density at $\hat\theta$.", routine=True)
    c.formula("mode", "theta_hat", meaning="the mode")

    c = d.chain("unique", "It is the only one.", "f(theta)", suppose=[*HUMP, "theta != theta_hat"])
    c.less_than(
        highest,
        why="Away from the peak the same bound is strict.",
        by="coin-mle.peak-unique(u = alpha - 1, v = beta - 1)",
    )
    c.equals("f(theta_hat)", why=r"This is the density at $\hat\theta$.", routine=True)


def _slopes(d: Derivation) -> None:
    c = d.chain(
        "falling",
        "If the first shape is the smaller and 1 lies between them, the density falls all the way.",
        SLOPE,
        suppose=["alpha <= 1", "beta >= 1", "alpha < beta"],
    )
    c.equals(PULLS, why="This is the slope found above.", by="slope")
    c.at_most(
        "(alpha - 1) - (beta - 1)",
        why="Neither term is positive, and dividing by a number below 1 only takes it further down.",
    )
    c.less_than("0", why=r"What is left is $\alpha - \beta$.")

    c = d.chain(
        "rising",
        "With the shapes the other way round, it rises all the way.",
        SLOPE,
        suppose=["alpha >= 1", "beta <= 1", "alpha > beta"],
    )
    c.equals(PULLS, why="The same slope.", by="slope")
    c.at_least("(alpha - 1) - (beta - 1)", why="Now neither term is negative.")
    c.greater_than("0", why=r"What is left is $\alpha - \beta$.")

    c = d.chain(
        "valley",
        r"With both shapes below 1, $\hat\theta$ is where the density is *lowest*.",
        "1 / f(theta)",
        suppose=["alpha < 1", "beta < 1"],
    )
    c.equals(
        "Beta(alpha, beta) * (theta^(1 - alpha) * (1 - theta)^(1 - beta))",
        why="Turn the density upside down, which changes the sign of both powers.",
    )
    c.at_most(
        "Beta(alpha, beta) * (theta_hat^(1 - alpha) * (1 - theta_hat)^(1 - beta))",
        why=r"These powers are positive, and the first one's share is still $\hat\theta$.",
        by="coin-mle.peak(u = 1 - alpha, v = 1 - beta)",
    )
    c.equals("1 / f(theta_hat)", why="Where the reciprocal is highest, the density is lowest.")


def _ends(d: Derivation) -> None:
    reciprocal = "Beta(alpha, beta) * theta^(1 - alpha) * (1 - theta)^(1 - beta)"
    c = d.chain(
        "unbounded-at-0",
        "A first shape below 1 makes the density grow without bound at 0: its reciprocal tends to 0.",
        "Limit(1 / f(theta), theta, 0)",
        suppose="alpha < 1",
    )
    c.equals(f"Limit({reciprocal}, theta, 0)", why="Turn the density upside down.")
    c.equals("0", why=r"A positive power of $\theta$ tends to 0, while the power of $1 - \theta$ tends to 1.")

    c = d.chain(
        "unbounded-at-1",
        "A second shape below 1 does the same at 1.",
        "Limit(1 / f(theta), theta, 1)",
        suppose="beta < 1",
    )
    c.equals(f"Limit({reciprocal}, theta, 1)", why="Turn the density upside down.")
    c.equals("0", why=r"This time the positive power is that of $1 - \theta$.")

    c = d.chain(
        "outside",
        "For Beta(½, 4½) the formula is not even a probability.",
        "at(at(theta_hat, alpha, 1/2), beta, 9/2)",
    )
    c.equals("(1/2 - 1) / (1/2 + 9/2 - 2)", why="Put in the two shapes.")
    c.equals("-1/6", why="The numerator is negative, and the denominator is 3.")


def _exercises(d: Derivation) -> None:
    s = d.exercise(
        r"By how much does the mode exceed the mean $\alpha/(\alpha + \beta)$?",
        hint="Bring the two fractions over one denominator. Almost everything cancels.",
    ).solution("theta_hat - alpha / (alpha + beta)", names="alpha beta", suppose=HUMP)
    s.equals(
        "((alpha - 1) * (alpha + beta) - alpha * (alpha + beta - 2)) / ((alpha + beta - 2) * (alpha + beta))",
        why="Use one denominator.",
    )
    s.equals(
        "(alpha - beta) / ((alpha + beta - 2) * (alpha + beta))",
        why="Multiply out. The sign shows that the mode is never nearer to ½ than the mean is.",
    )

    s = d.exercise(
        "A student looks for the mode of Beta(3, 2), and finds a slope that is never zero. "
        "Which line is wrong?",
        hint="One of the logarithms needs the chain rule.",
    ).solution("diff(log(12 * theta^2 * (1 - theta)), theta)")
    s.equals("diff(log(12) + 2 * log(theta) + log(1 - theta), theta)", why="Split the logarithm.")
    s.slip(
        "2 / theta + 1 / (1 - theta)",
        mended="2 / theta - 1 / (1 - theta)",
        why="Differentiate each term.",
        explanation=r"The derivative of $1 - \theta$ is $-1$. With that sign the slope vanishes at 2/3.",
    )
    s.equals("(2 - theta) / (theta * (1 - theta))", why="Use one denominator.")
