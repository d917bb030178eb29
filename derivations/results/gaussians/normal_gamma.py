"""With mean and precision both unknown, a normal-Gamma prior gives a normal-Gamma posterior."""

from derivations.results import densities
from derivations.results.builder import Derivation, Unknown, result

FRONT = "(2 * pi)^(-n / 2) * (b^a / Gamma(a))"
DECAY = "phi^(a_n - 1) * exp(-b_n * phi)"


@result(
    "normal-gamma",
    title="Mean and variance both unknown",
    order=70,
    aliases=(
        "normal-Gamma prior",
        "Gaussian-Gamma",
        "unknown mean and precision",
        "normal-inverse-chi-squared",
    ),
)
def derive(d: Derivation, prior: str = "Normal(mu, mu0, 1 / (kappa0 * phi)) * GammaPdf(phi, a, b)") -> None:
    d.use(densities.NORMAL, densities.GAMMA)
    d.let("n", "size", "the number of observations")
    d.let("x", "vector(n)", "the observations")
    d.let("mu", "real", "their unknown mean")
    d.let("phi", "positive", r"their unknown precision, $1/\sigma^2$")
    d.let("mu0", "real", r"the prior's centre for $\mu$")
    d.let("kappa0", "positive", "the number of observations that this centre is worth")
    d.let("a", "positive", r"the prior's shape for $\phi$")
    d.let("b", "positive", r"the prior's rate for $\phi$")
    d.summary("xbar", "Sum(x[i], (i, 1, n)) / n", "the sample mean", kind="real")
    d.summary(
        "S",
        "Sum((x[i] - xbar)^2, (i, 1, n))",
        "the scatter about the sample mean",
        kind="nonnegative",
        within="n > 1 or S = 0",
    )
    d.define(
        "likelihood", "Product(Normal(x[i], mu, 1 / phi), (i, 1, n))", "given both, the data are independent"
    )
    d.define("prior", prior, "a Gamma for the precision and, given that, a normal for the mean")
    d.find(
        Unknown("kappa_n", "positive", "the observations that the posterior's centre is worth"),
        Unknown("mu_n", "real", "the posterior's centre"),
        Unknown("a_n", "positive", "the posterior's shape"),
        Unknown("b_n", "positive", "the posterior's rate"),
        matching=("likelihood * prior", "Normal(mu, mu_n, 1 / (kappa_n * phi)) * GammaPdf(phi, a_n, b_n)"),
        in_terms_of="mu phi",
        up_to="factor",
    )
    d.conjugate(
        data="Normal, both unknown",
        prior=r"Normal on $\mu$ and Gamma",
        parameter="phi",
        update=("kappa_n", "mu_n", "a_n", "b_n"),
        scipy="stats.normal_inverse_gamma(mu_n, kappa_n, a_n, b_n)  # of mu and 1/phi",
    )
    _product(d)
    _posterior(d)
    _exercises(d)


def _product(d: Derivation) -> None:
    squares = "n * (mu - xbar)^2 + kappa0 * (mu - mu0)^2"
    conflict = "n * kappa0 / kappa_n * (xbar - mu0)^2"

    c = d.chain("rate", "The rate gains half the scatter, and a charge for a misplaced prior.", "b_n")
    c.equals(
        "b + S / 2 + 1 / 2 * (kappa0 * mu0^2 + n * xbar^2 - (kappa0 * mu0 + n * xbar)^2 / kappa_n)",
        why=r"Write out $b_n$, and $\mu_n$ in it.",
    )
    c.equals(
        "b + S / 2 + 1 / 2 * (n * kappa0 / kappa_n * (xbar^2 - 2 * xbar * mu0 + mu0^2))",
        why=r"Put the bracket over $\kappa_n = \kappa_0 + n$. "
        r"The terms $\kappa_0^2\mu_0^2$ and $n^2\bar x^2$ cancel.",
    )
    c.equals(f"b + S / 2 + 1 / 2 * ({conflict})", why="The inner bracket is a square.")
    c.formula("b_n", f"b + S / 2 + 1 / 2 * ({conflict})")

    c = d.chain(
        "square", "Everything that multiplies the precision, as one square.", f"2 * b + S + ({squares})"
    )
    c.equals(
        f"2 * b + S + (n + kappa0) * (mu - (n * xbar + kappa0 * mu0) / (n + kappa0))^2 + {conflict}",
        why=r"Two squares make one, and a constant. Their weights are $n$ and $\kappa_0$.",
        by="completing-the-square.two-squares(x = mu, x1 = xbar, x2 = mu0, p1 = n, p2 = kappa0)",
    )
    c.equals("kappa_n * (mu - mu_n)^2 + 2 * b_n", why="Name the weight, the centre and the rest.", by="rate")
    c.formula("kappa_n")
    c.formula("mu_n")

    c = d.chain("joint", "The product has the form of the prior.", "likelihood * prior")
    c.equals(
        "(2 * pi)^(-n / 2) * phi^(n / 2) * exp(-phi / 2 * (S + n * (xbar - mu)^2)) * prior",
        why=r"This is the likelihood of a normal sample, with variance $1/\phi$.",
        by="gaussian-mle.likelihood(v = 1 / phi)",
    )
    c.equals(
        f"""{FRONT} * phi^(n / 2) * exp(-phi / 2 * (S + n * (xbar - mu)^2)) * sqrt(kappa0 * phi / (2 * pi))
            * exp(-kappa0 * phi * (mu - mu0)^2 / 2) * phi^(a - 1) * exp(-b * phi)""",
        why="Write out the prior's two densities.",
    )
    c.equals(
        f"""{FRONT} * sqrt(kappa0 * phi / (2 * pi)) * phi^(a + n / 2 - 1)
            * exp(-phi / 2 * (2 * b + S + ({squares})))""",
        why=r"Add the powers of $\phi$, all but the square root, and add the three exponents.",
    )
    c.equals(
        f"""{FRONT} * sqrt(kappa0 * phi / (2 * pi)) * phi^(a_n - 1)
            * exp(-phi / 2 * (kappa_n * (mu - mu_n)^2 + 2 * b_n))""",
        why="Complete the square, and name the new shape.",
        by="square",
    )
    c.equals(
        f"{FRONT} * sqrt(kappa0 / kappa_n) * {DECAY} * Normal(mu, mu_n, 1 / (kappa_n * phi))",
        why=r"The bell in $\mu$ is a normal density once the root holds $\kappa_n$ in place of $\kappa_0$.",
    )
    c.formula("a_n")


def _posterior(d: Derivation) -> None:
    front = f"{FRONT} * sqrt(kappa0 / kappa_n)"
    normal = "Normal(mu, mu_n, 1 / (kappa_n * phi))"
    closed = f"{front} * (Gamma(a_n) / b_n^a_n)"
    d.define(
        "evidence",
        "Integral(Integral(likelihood * prior, (mu, -oo, oo)), (phi, 0, oo))",
        "the density of the data",
    )

    c = d.chain("evidence", "The evidence takes one integral for each unknown.", "evidence")
    c.equals(
        f"Integral(Integral({front} * {DECAY} * {normal}, (mu, -oo, oo)), (phi, 0, oo))",
        why="Put in the product.",
        by="joint",
    )
    c.equals(
        f"{front} * Integral({DECAY} * Integral({normal}, (mu, -oo, oo)), (phi, 0, oo))",
        why="Move each factor out of the integrals that it does not depend on.",
    )
    c.equals(
        f"{front} * Integral({DECAY}, (phi, 0, oo))",
        why=r"Whatever $\phi$ is, a normal density integrates to 1.",
        by="gaussian-integral.total(mu = mu_n, v = 1 / (kappa_n * phi))",
    )
    c.equals(closed, why="This is the Gamma integral.", by="beta-gamma-integrals.gamma(a = a_n, b = b_n)")
    c.formula("evidence", closed, meaning="the density of the data under the model")

    c = d.chain("posterior", "The posterior is normal-Gamma.", "likelihood * prior / evidence")
    c.equals(
        f"{normal} * (b_n^a_n / Gamma(a_n) * {DECAY})",
        why="Put in the product and its integral. The three factors in front of each cancel.",
        by="joint; evidence",
    )
    c.equals(f"{normal} * GammaPdf(phi, a_n, b_n)", why="The bracket is a Gamma density, constant and all.")
    c.formula("density", meaning=r"the posterior density at $\mu$ and $\phi$")

    c = d.chain(
        "precision",
        "On its own, the precision has a Gamma posterior.",
        "Integral(likelihood * prior / evidence, (mu, -oo, oo))",
    )
    c.equals(
        f"GammaPdf(phi, a_n, b_n) * Integral({normal}, (mu, -oo, oo))",
        why=r"Put in the posterior. Its Gamma factor does not hold $\mu$.",
        by="posterior",
    )
    c.equals(
        "GammaPdf(phi, a_n, b_n)",
        why="A normal density integrates to 1.",
        by="gaussian-integral.total(mu = mu_n, v = 1 / (kappa_n * phi))",
    )


def _exercises(d: Derivation) -> None:
    s = d.exercise(
        r"The prior has $\mu_0 = 0$, $\kappa_0 = 1$ and $b = 1$. You observe 3, 4 and 5. What is $b_n$?",
        hint="The scatter is 2, and the sample mean is 4 away from the prior's centre.",
        fresh=True,
    ).solution("1 + 2 / 2 + 1 / 2 * (3 * 1 / (1 + 3) * (4 - 0)^2)")
    s.equals("1 + 1 + 6", why="One from the prior, one from the scatter, six from the misplaced centre.")
    s.equals("8", why="Most of the noise that the model now believes in is the prior's own mistake.")

    s = d.exercise(
        r"Let the prior's centre be worth ever less, so that $\kappa_0$ tends to 0. What does $b_n$ tend to?",
        hint=r"Only one of its three terms holds $\kappa_0$.",
    ).solution("Limit(b_n, kappa0, 0)", names="b S n xbar mu0")
    s.equals(
        "Limit(b + S / 2 + 1 / 2 * (n * kappa0 / (kappa0 + n) * (xbar - mu0)^2), kappa0, 0)",
        why="Write out the rate.",
    )
    s.equals("b + S / 2", why="A centre that claims nothing is not charged for being wrong.")
