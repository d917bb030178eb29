"""Averaging a normal over an unknown precision gives Student's t, for the mean and for the next value."""

from derivations.results import densities
from derivations.results.builder import Derivation, Unknown, result

GAMMA = "GammaPdf(phi, a_n, b_n)"


@result(
    "student-t-predictive",
    title="Student's t, from an unknown variance",
    order=80,
    aliases=("t distribution", "heavy tails", "scale mixture of normals", "marginal posterior", "t interval"),
)
def derive(d: Derivation) -> None:
    d.use(densities.NORMAL, densities.GAMMA, densities.INVERSE_GAMMA, densities.STUDENT_T)
    d.let("a_n", "positive", r"the shape of the posterior of the precision $\phi$")
    d.let("b_n", "positive", "its rate")
    d.let("mu_n", "real", "the posterior's centre for the mean")
    d.let("kappa_n", "positive", "the number of observations that this centre is worth")
    d.let("mu", "real", "the unknown mean")
    d.let("phi", "positive", "the unknown precision")
    d.let("x_new", "real", "the next observation")
    _mixture(d)
    _mean_and_next(d)
    _tails(d)
    _exercises(d)


def _mixture(d: Derivation) -> None:
    d.let("y", "real", r"any quantity that is normal about $\mu_n$ once $\phi$ is known")
    d.let("c", "positive", "its variance, in units of the noise's")
    rate = "(b_n + (y - mu_n)^2 / (2 * c))"
    d.define("b_y", rate, "the rate, with the squared error of $y$ added")
    front = "b_n^a_n / (Gamma(a_n) * sqrt(2 * pi * c))"
    d.find(
        Unknown("nu_n", "positive", "the degrees of freedom"),
        matching=(f"{rate}^(-(a_n + 1 / 2))", f"{rate}^(-(nu_n + 1) / 2)"),
        in_terms_of="y",
        up_to="factor",
    )
    d.find(
        Unknown("v_y", "positive", "the squared scale of $y$"),
        matching=(f"{rate} / b_n", "1 + (y - mu_n)^2 / (nu_n * v_y)"),
        in_terms_of="y",
    )

    c = d.chain(
        "mixture",
        "A normal, averaged over a Gamma precision, is Student's t.",
        f"Integral(Normal(y, mu_n, c / phi) * {GAMMA}, (phi, 0, oo))",
    )
    c.equals(
        f"""{front} * Integral(phi^(1 / 2) * exp(-phi * (y - mu_n)^2 / (2 * c))
                               * phi^(a_n - 1) * exp(-b_n * phi), (phi, 0, oo))""",
        why="Write out both densities, and take their constants outside.",
    )
    c.equals(
        f"{front} * Integral(phi^((a_n + 1 / 2) - 1) * exp(-b_y * phi), (phi, 0, oo))",
        why="Add the powers, and add the exponents. Call the new rate $b_y$.",
    )
    c.equals(
        f"{front} * Gamma(a_n + 1 / 2) * {rate}^(-(a_n + 1 / 2))",
        why="This is a Gamma integral, with $y$ inside its rate.",
        by="beta-gamma-integrals.gamma(a = a_n + 1 / 2, b = b_y)",
    )
    c.equals(
        """Gamma(a_n + 1 / 2) / (Gamma(a_n) * sqrt(2 * pi * c * b_n))
           * (1 + (y - mu_n)^2 / (2 * c * b_n))^(-(a_n + 1 / 2))""",
        why="Take $b_n$ out of the bracket. All of it cancels but a square root.",
    )
    c.equals(
        "StudentT(y, nu_n, mu_n, v_y)",
        why=r"This is Student's density, with $\nu_n = 2a_n$ and $\nu_n v_y = 2cb_n$.",
    )
    c.formula("degrees", "nu_n")


def _mean_and_next(d: Derivation) -> None:
    given_phi = "Normal(mu, mu_n, 1 / (kappa_n * phi))"
    mean_scale = "b_n / (a_n * kappa_n)"
    next_scale = "b_n / a_n * (1 + 1 / kappa_n)"

    c = d.chain(
        "marginal",
        "On its own, the mean has a t posterior.",
        f"Integral({given_phi} * {GAMMA}, (phi, 0, oo))",
    )
    c.equals(
        f"Integral(Normal(mu, mu_n, (1 / kappa_n) / phi) * {GAMMA}, (phi, 0, oo))",
        why=r"This is the mixture, with $c = 1/\kappa_n$.",
    )
    c.equals(
        f"StudentT(mu, nu_n, mu_n, {mean_scale})",
        why="Its squared scale is $c\\,b_n/a_n$.",
        by="mixture(y = mu, c = 1 / kappa_n)",
    )
    c.formula("mean_density", meaning="the posterior density of the mean alone")
    c.formula("mean_scale_squared", mean_scale, meaning="the squared scale of the mean's posterior")

    c = d.chain(
        "predictive",
        "The next observation has a wider t.",
        f"Integral({GAMMA} * Integral(Normal(x_new, mu, 1 / phi) * {given_phi}, (mu, -oo, oo)), "
        "(phi, 0, oo))",
    )
    c.equals(
        f"Integral(Normal(x_new, mu_n, 1 / phi + 1 / (kappa_n * phi)) * {GAMMA}, (phi, 0, oo))",
        why="The inner integral is a prediction with known noise, so the two variances add.",
        by="gaussian-conditioning.scalar-marginal(y_new = x_new, s = 1 / phi, mu0 = mu_n, "
        "v = 1 / (kappa_n * phi))",
    )
    c.equals(
        f"Integral(Normal(x_new, mu_n, (1 + 1 / kappa_n) / phi) * {GAMMA}, (phi, 0, oo))",
        why=r"This is the mixture again, with $c = 1 + 1/\kappa_n$.",
    )
    c.equals(
        f"StudentT(x_new, nu_n, mu_n, {next_scale})",
        why="Its squared scale is $c\\,b_n/a_n$.",
        by="mixture(y = x_new, c = 1 + 1 / kappa_n)",
    )
    c.formula("density", meaning="the predictive density of the next observation")
    c.formula("scale_squared", next_scale, meaning="the squared scale of the prediction")

    c = d.chain(
        "known-mean",
        r"If the mean is known to be $\mu_n$, only the noise is in doubt.",
        "Integral(Normal(x_new, mu_n, u) * InvGammaPdf(u, a_n, b_n), (u, 0, oo))",
    )
    c.equals(
        f"Integral(Normal(x_new, mu_n, 1 / phi) * {GAMMA}, (phi, 0, oo))",
        why=r"Put $1/\phi$ for the variance $u$. Its inverse-Gamma density becomes a Gamma density.",
    )
    c.equals(
        "StudentT(x_new, nu_n, mu_n, b_n / a_n)",
        why="The mixture, with $c = 1$.",
        by="mixture(y = x_new, c = 1)",
    )


def _tails(d: Derivation) -> None:
    c = d.chain(
        "variance",
        "The variance of the mixture is larger than its squared scale.",
        f"Integral({GAMMA} * Integral((y - mu_n)^2 * Normal(y, mu_n, c / phi), (y, -oo, oo)), (phi, 0, oo))",
        suppose="a_n > 1",
    )
    c.equals(
        f"Integral(c / phi * {GAMMA}, (phi, 0, oo))",
        why=r"The inner integral is the variance for a known $\phi$.",
        by="gaussian-integral.variance(mu = mu_n, v = c / phi)",
    )
    c.equals(
        "c * (b_n^a_n / Gamma(a_n)) * Integral(phi^((a_n - 1) - 1) * exp(-b_n * phi), (phi, 0, oo))",
        why=r"Dividing by $\phi$ lowers the shape by one.",
    )
    c.equals(
        "c * (b_n^a_n / Gamma(a_n)) * (Gamma(a_n - 1) / b_n^(a_n - 1))",
        why="The Gamma integral. It needs a positive shape, $a_n - 1$.",
        by="beta-gamma-integrals.gamma(a = a_n - 1, b = b_n)",
    )
    c.equals("c * b_n / (a_n - 1)", why=r"Use $\Gamma(a_n) = (a_n - 1)\,\Gamma(a_n - 1)$, and cancel.")
    c.equals("nu_n / (nu_n - 2) * v_y", why=r"Write it with $\nu_n$ and $v_y$.")
    c.formula("variance", meaning="the variance of $y$")


def _exercises(d: Derivation) -> None:
    s = d.exercise(
        r"A posterior has $\kappa_n = 4$, $a_n = 3$ and $b_n = 12$. "
        "What is the *variance* of the next observation?",
        hint=r"Find the squared scale first. The variance is $\nu_n/(\nu_n - 2)$ times that.",
        fresh=True,
    ).solution("(2 * 3) / (2 * 3 - 2) * (12 / 3 * (1 + 1 / 4))")
    s.equals("6 / 4 * 5", why="There are 6 degrees of freedom, and the squared scale is 5.")
    s.equals("15 / 2", why="Half as much again as the squared scale.")

    s = d.exercise(
        "With one degree of freedom, centre 0 and scale 1, Student's t is the Cauchy density. "
        "Write it at $y$, with no Gamma function.",
        hint=r"$\Gamma(1) = 1$ and $\Gamma(1/2) = \sqrt\pi$.",
    ).solution("StudentT(y, 1, 0, 1)", names="y")
    s.equals("Gamma(1) / (Gamma(1 / 2) * sqrt(pi)) * (1 + y^2)^(-1)", why="Put the numbers in.")
    s.equals("1 / (pi * (1 + y^2))", why="Its tails fall so slowly that it has no mean.")
