"""Waiting times update a Gamma prior just as counts do, and the next wait has a heavy tail."""

from derivations.results import densities
from derivations.results.builder import Derivation, Unknown, result

DECAY = "r^(a_n - 1) * exp(-b_n * r)"
POSTERIOR = "GammaPdf(r, a_n, b_n)"


@result(
    "exponential-gamma",
    title="The rate behind some waits",
    order=70,
    aliases=(
        "Gamma-exponential model",
        "waiting times",
        "Lomax distribution",
        "Pareto type II",
        "censoring",
        "survival function",
    ),
)
def derive(d: Derivation, prior: str = "GammaPdf(r, a, b)") -> None:
    d.use(densities.EXPONENTIAL, densities.GAMMA)
    d.let("n", "size", "the number of waits")
    d.let("t", "vector(n, positive)", "their lengths")
    d.let("r", "positive", "the rate, in events per unit of time")
    d.let("a", "positive", "the prior's shape, which counts like events")
    d.let("b", "positive", "the prior's rate parameter, which counts like time waited")
    d.summary("T", "Sum(t[i], (i, 1, n))", "the total time waited", kind="positive")
    d.define(
        "likelihood",
        "Product(Exponential(t[i], r), (i, 1, n))",
        "the density of the waits, which are independent once $r$ is given",
    )
    d.find(
        Unknown("r_hat", "positive", "the maximum likelihood estimate"),
        stationary="log(likelihood)",
        in_terms_of="r",
    )
    _likelihood(d)
    d.define("prior", prior, "what we believe before waiting")
    d.define(
        "evidence",
        "Integral(likelihood * prior, (r, 0, oo))",
        "the density of the waits, averaged over the prior",
    )
    d.define("posterior", "likelihood * prior / evidence", "what we believe afterwards, by Bayes' rule")
    d.find(
        Unknown("a_n", "positive", "the posterior's shape"),
        Unknown("b_n", "positive", "the posterior's rate parameter"),
        matching=("likelihood * prior", POSTERIOR),
        in_terms_of="r",
        up_to="factor",
    )
    d.conjugate(
        data="Exponential",
        prior="Gamma",
        parameter="r",
        update=("a_n", "b_n"),
        scipy="stats.gamma(a_n, scale=1 / b_n)",
    )
    _posterior(d)
    d.let("t_new", "nonnegative", "a length for the next wait")
    _next_wait(d)
    _exercises(d)


def _likelihood(d: Derivation) -> None:
    c = d.chain("likelihood", "The waits matter only through their number and their total.", "likelihood")
    c.equals("Product(r * exp(-r * t[i]), (i, 1, n))", why="Write out each density.")
    c.equals("r^n * exp(-r * Sum(t[i], (i, 1, n)))", why="There are $n$ factors $r$, and the exponents add.")
    c.equals("r^n * exp(-T * r)", why="The sum is the total time.")

    c = d.chain("slope", r"The log-likelihood is level at $\hat r$ alone.", "diff(log(likelihood), r)")
    c.equals("diff(n * log(r) - T * r, r)", why="Take the logarithm of the last line.")
    c.equals("n / r - T", why="Differentiate.")
    c.equals("T / r * (r_hat - r)", why="Take out $T/r$, which is positive.")
    c.formula("mle", "r_hat")

    c = d.chain("mle", r"Every other rate is less likely than $\hat r$.", "likelihood", suppose="r != r_hat")
    c.equals("r^n * exp(-T * r)", why="The likelihood is a power times a decay.", by="likelihood")
    c.less_than(
        "(n / T)^n * exp(-n)",
        why="Such a product has a single peak, at the power divided by the rate of decay.",
        by="map-not-invariant.peak-unique(c = n, b = T)",
    )
    c.equals("r_hat^n * exp(-T * r_hat)", why=r"This is the likelihood at $\hat r$.")


def _posterior(d: Derivation) -> None:
    c = d.chain("joint", "Each wait adds 1 to the power and its length to the decay.", "likelihood * prior")
    c.equals(
        "(r^n * exp(-T * r)) * (b^a / Gamma(a)) * r^(a - 1) * exp(-b * r)",
        why="Put in the likelihood and write out the prior.",
        by="likelihood",
    )
    c.equals("b^a / Gamma(a) * r^(a + n - 1) * exp(-(b + T) * r)", why="Add the exponents of each base.")
    c.equals(f"b^a / Gamma(a) * {DECAY}", why="Name the new shape and the new rate parameter.")

    c = d.chain("evidence", "The evidence is the prior's constant over the posterior's.", "evidence")
    c.equals(f"Integral(b^a / Gamma(a) * {DECAY}, (r, 0, oo))", why="Put in the product above.", by="joint")
    c.equals(f"b^a / Gamma(a) * Integral({DECAY}, (r, 0, oo))", why="Take the constant outside.")
    c.equals(
        "b^a / Gamma(a) * (Gamma(a_n) / b_n^a_n)",
        why="This is the Gamma integral.",
        by="beta-gamma-integrals.gamma(a = a_n, b = b_n)",
    )
    c.formula("evidence", "b^a / Gamma(a) * (Gamma(a_n) / b_n^a_n)", meaning="the evidence, a density")

    c = d.chain("posterior", "The posterior is a Gamma density again.", "posterior")
    c.equals("likelihood * prior / evidence", why="This is Bayes' rule.")
    c.equals(
        f"{DECAY} * (b_n^a_n / Gamma(a_n))",
        why="Multiply the product by the evidence's reciprocal. The prior's constant cancels.",
        by="joint; evidence",
    )
    c.equals(POSTERIOR, why="This is the Gamma density with the new parameters.")
    c.formula("a_n")
    c.formula("b_n")
    c.formula("density", meaning="the posterior density at $r$")

    c = d.chain(
        "mean",
        "Its mean is all the events over all the time, the prior's included.",
        f"Integral(r * {POSTERIOR}, (r, 0, oo))",
    )
    c.equals(
        "a_n / b_n",
        why="The mean of a Gamma density is its shape over its rate parameter.",
        by="beta-gamma-integrals.gamma-mean(a = a_n, b = b_n)",
    )
    c.formula("mean", meaning="the posterior mean of the rate")


def _next_wait(d: Derivation) -> None:
    constant = "b_n^a_n / Gamma(a_n)"

    c = d.chain(
        "predictive",
        "The next wait has a density that falls like a power.",
        f"Integral(Exponential(t_new, r) * {POSTERIOR}, (r, 0, oo))",
    )
    c.equals(
        f"{constant} * Integral(r^a_n * exp(-(b_n + t_new) * r), (r, 0, oo))",
        why="Write out both densities, take the constant outside, and add the exponents.",
    )
    c.equals(
        f"{constant} * (Gamma(a_n + 1) / (b_n + t_new)^(a_n + 1))",
        why="This is the Gamma integral, with one more wait added to both parameters.",
        by="beta-gamma-integrals.gamma(a = a_n + 1, b = b_n + t_new)",
    )
    c.equals(
        "a_n / b_n * (b_n / (b_n + t_new))^(a_n + 1)",
        why=r"Use $\Gamma(a_n + 1) = a_n \Gamma(a_n)$, and multiply and divide by $b_n$.",
    )
    c.formula("predictive", meaning="the predictive density of the next wait")

    c = d.chain(
        "survival",
        "So does the probability of waiting longer than a given time.",
        f"Integral(Integral(Exponential(u, r), (u, t_new, oo)) * {POSTERIOR}, (r, 0, oo))",
    )
    c.equals(
        f"Integral(exp(-r * t_new) * {POSTERIOR}, (r, 0, oo))",
        why="The inner integral is that probability at a known rate. An antiderivative is $-e^{-ru}$.",
    )
    c.equals(
        f"{constant} * Integral(r^(a_n - 1) * exp(-(b_n + t_new) * r), (r, 0, oo))",
        why="Write out the posterior and add the exponents.",
    )
    c.equals(
        f"{constant} * (Gamma(a_n) / (b_n + t_new)^a_n)",
        why="The Gamma integral again, now with more time but no new event.",
        by="beta-gamma-integrals.gamma(a = a_n, b = b_n + t_new)",
    )
    c.equals("(b_n / (b_n + t_new))^a_n", why="The Gamma functions cancel.")
    c.formula("survival", meaning="the probability that the next wait is longer still")

    c = d.chain(
        "mean-wait",
        "The expected wait is longer than one over the expected rate.",
        f"Integral(1 / r * {POSTERIOR}, (r, 0, oo))",
    )
    c.equals(
        f"{constant} * Integral(r^(a_n - 2) * exp(-b_n * r), (r, 0, oo))",
        why="At a known rate the mean wait is $1/r$, which lowers the power by one.",
    )
    c.equals(
        f"{constant} * (Gamma(a_n - 1) / b_n^(a_n - 1))",
        why="The Gamma integral. Its shape $a_n - 1$ is positive, because we have seen a wait.",
        by="beta-gamma-integrals.gamma(a = a_n - 1, b = b_n)",
    )
    c.equals("b_n / (a_n - 1)", why=r"Use $\Gamma(a_n) = (a_n - 1)\,\Gamma(a_n - 1)$.")
    c.formula("mean_wait", meaning="the expected length of the next wait")
    c.greater_than("b_n / a_n", why="A smaller denominator makes a larger fraction.")


def _exercises(d: Derivation) -> None:
    s = d.exercise(
        r"You have now waited a further $t_\mathrm{new}$, and nothing has happened. "
        "What is the posterior mean of the rate?",
        hint=r"An unfinished wait has probability $e^{-r t_\mathrm{new}}$. "
        "Multiply the posterior by it, and normalise.",
    ).solution(
        f"""Integral(r * exp(-r * t_new) * {POSTERIOR}, (r, 0, oo))
        / Integral(exp(-r * t_new) * {POSTERIOR}, (r, 0, oo))""",
        names="a_n b_n t_new",
    )
    s.equals(
        "(Gamma(a_n + 1) / (b_n + t_new)^(a_n + 1)) / (Gamma(a_n) / (b_n + t_new)^a_n)",
        why="The posterior's constant cancels, and both are Gamma integrals.",
    )
    s.equals("a_n / (b_n + t_new)", why="An unfinished wait adds to the time, and not to the events.")

    s = d.exercise(
        "The posterior has shape 3 and rate parameter 12 minutes. A student works out the expected wait. "
        "Which line is wrong?",
        hint="Is the average of a reciprocal the reciprocal of the average?",
    ).solution("Integral(Integral(u * Exponential(u, r), (u, 0, oo)) * GammaPdf(r, 3, 12), (r, 0, oo))")
    s.equals(
        "Integral(1 / r * GammaPdf(r, 3, 12), (r, 0, oo))", why="At a known rate the mean wait is $1/r$."
    )
    s.slip(
        "1 / Integral(r * GammaPdf(r, 3, 12), (r, 0, oo))",
        mended="12 / (3 - 1)",
        why="Average the rate, and turn it over.",
        explanation="Low rates make very long waits, which this leaves out. The expected wait is 6 minutes.",
    )
    s.equals("1 / (3/12)", why="The mean of a Gamma density is its shape over its rate parameter.")
    s.equals("4", why="Turn the fraction over.")
