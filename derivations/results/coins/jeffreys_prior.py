"""A prior made from the Fisher information is Beta(½, ½), whether one works with the chance or the odds."""

from derivations.results import densities
from derivations.results.builder import Derivation, Unknown, result


@result(
    "jeffreys-prior",
    title="Jeffreys' prior",
    order=90,
    aliases=(
        "Fisher information",
        "arcsine distribution",
        "uninformative prior",
        "reference prior",
        "log-odds",
    ),
)
def derive(d: Derivation) -> None:
    d.use(densities.BERNOULLI, densities.BETA)
    d.let("theta", "probability", "the chance of heads")
    d.define(
        "information", "1 / (theta * (1 - theta))", "the Fisher information of one toss, worked out below"
    )
    d.find(
        Unknown("alpha", "positive", "the first shape of Jeffreys' prior"),
        Unknown("beta", "positive", "its second shape"),
        matching=("sqrt(information)", "BetaPdf(theta, alpha, beta)"),
        in_terms_of="theta",
        up_to="factor",
    )
    _prior(d)
    _exercises(d)
    _log_odds(d)


def _prior(d: Derivation) -> None:
    c = d.chain(
        "information",
        "The Fisher information is the mean squared slope of one toss's log-likelihood.",
        "Sum(Bernoulli(x, theta) * diff(log(Bernoulli(x, theta)), theta)^2, (x, 0, 1))",
    )
    c.equals(
        "(1 - theta) * diff(log(1 - theta), theta)^2 + theta * diff(log(theta), theta)^2",
        why="Write out the two outcomes: tails, then heads.",
    )
    c.equals("(1 - theta) * (-1 / (1 - theta))^2 + theta * (1 / theta)^2", why="Differentiate.")
    c.equals("1 / (1 - theta) + 1 / theta", why="Square, and cancel.", routine=True)
    c.equals("1 / (theta * (1 - theta))", why="Add the fractions.", routine=True)
    c.formula("fisher_information", meaning="the Fisher information of one toss")

    area = "Integral(sqrt(information), (theta, 0, 1))"
    powers = "theta^(1/2 - 1) * (1 - theta)^(1/2 - 1)"
    c = d.chain(
        "prior", "Its square root, scaled to area 1, is a Beta density.", f"sqrt(information) / {area}"
    )
    c.equals(
        f"{powers} / Integral({powers}, (theta, 0, 1))",
        why="One over a square root is the power −½. Write that as ½ − 1, to show the shapes.",
    )
    c.equals(
        f"{powers} / Beta(1/2, 1/2)",
        why="This is the Beta integral. It is finite, although the integrand is unbounded.",
        by="beta-gamma-integrals.beta(alpha = 1/2, beta = 1/2)",
    )
    c.equals("BetaPdf(theta, alpha, beta)", why="This is the Beta density with both shapes ½.")
    c.formula("alpha")
    c.formula("beta")

    c = d.chain("density", r"Its constant is $\pi$.", "BetaPdf(theta, alpha, beta)")
    c.equals(
        "Gamma(1) / Gamma(1/2)^2 * (1 / sqrt(theta * (1 - theta)))",
        why=r"Write the Beta function through $\Gamma$.",
        by="beta-gamma-integrals.beta-through-gamma(alpha = 1/2, beta = 1/2)",
    )
    c.equals("1 / (pi * sqrt(theta * (1 - theta)))", why=r"$\Gamma(1) = 1$ and $\Gamma(1/2) = \sqrt{\pi}$.")
    c.formula("density", meaning=r"the density of Jeffreys' prior at $\theta$")


def _log_odds(d: Derivation) -> None:
    d.let("phi", "real", "the log-odds of heads")
    d.define("q", "exp(phi) / (1 + exp(phi))", r"the chance of heads at log-odds $\phi$")

    c = d.chain("stretch", "A chance near 0 or 1 hardly moves when the log-odds do.", "diff(q, phi)")
    c.equals("exp(phi) / (1 + exp(phi))^2", why="Use the quotient rule.")
    c.equals("q * (1 - q)", why=r"Recognise $q$, and $1 - q = 1/(1 + e^\phi)$.")
    c.formula("stretch", meaning="the derivative of the chance with respect to the log-odds")

    in_phi = "Sum(Bernoulli(x, q) * diff(log(Bernoulli(x, q)), phi)^2, (x, 0, 1))"
    c = d.chain("rescaled", "On the new scale, the information gains the derivative squared.", in_phi)
    c.equals(
        "(1 - q) * diff(log(1 - q), phi)^2 + q * diff(log(q), phi)^2",
        why=r"Write out the two outcomes, as before. The slopes are now in $\phi$.",
    )
    c.equals(
        "(1 / (1 - q) + 1 / q) * diff(q, phi)^2",
        why="By the chain rule, each slope is the old one times the derivative of $q$.",
    )
    c.equals("1 / (q * (1 - q)) * diff(q, phi)^2", why="Add the fractions.", routine=True)

    c = d.chain(
        "invariance", "Its square root is the same prior, carried over to that scale.", f"sqrt({in_phi})"
    )
    c.equals("sqrt(1 / (q * (1 - q)) * diff(q, phi)^2)", why="Put in the information.", by="rescaled")
    c.equals("1 / sqrt(q * (1 - q)) * diff(q, phi)", why="Take the root. The derivative is positive.")
    c.equals(
        "pi * BetaPdf(q, alpha, beta) * diff(q, phi)",
        why=r"Apart from the constant $\pi$, this is the old density times the derivative.",
        by="density(theta = q)",
    )


def _exercises(d: Derivation) -> None:
    e = d.exercise(
        "Under Jeffreys' prior you see $n$ tails and no heads. How probable is heads on the next toss?",
        hint="Update the two shapes, and take the posterior mean.",
    )
    e.let("n", "size", "the number of tosses")
    s = e.solution("Integral(theta * BetaPdf(theta, 1/2, n + 1/2), (theta, 0, 1))", names="n")
    s.equals("(1/2) / (1/2 + n + 1/2)", why="The mean is the first shape's share.")
    s.equals("1 / (2 * (n + 1))", why="For large $n$, about half of what the rule of succession gives.")

    s = d.exercise(
        "The information is also minus the mean *second* derivative of the log-likelihood. "
        r"Work that out for one toss, in $\theta$.",
        hint=r"Differentiate $\log\theta$ and $\log(1 - \theta)$ twice, and weight each by its probability.",
    ).solution(
        "-(theta * diff(log(theta), theta, 2) + (1 - theta) * diff(log(1 - theta), theta, 2))", names="theta"
    )
    s.equals("theta / theta^2 + (1 - theta) / (1 - theta)^2", why="Both second derivatives are negative.")
    s.equals("1 / (theta * (1 - theta))", why="Cancel and add. The two definitions agree.")
