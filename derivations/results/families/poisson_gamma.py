"""A Gamma prior on a rate stays Gamma: add the events to its shape and the exposure to its rate."""

from derivations.results import densities
from derivations.results.builder import Derivation, Unknown, result

DECAY = "r^(a_n - 1) * exp(-b_n * r)"


@result(
    "poisson-gamma",
    title="The rate behind some counts",
    order=50,
    aliases=("Gamma-Poisson model", "Poisson MLE", "exposure", "incidence rate", "credibility weight"),
)
def derive(d: Derivation, prior: str = "GammaPdf(r, a, b)") -> None:
    d.use(densities.POISSON, densities.GAMMA)
    d.let("n", "size", "the number of counts")
    d.let("k", "vector(n, count)", "the counts of events")
    d.let("t", "vector(n, positive)", "their exposures: how long each was watched for")
    d.let("r", "positive", "the rate, in events per unit of exposure")
    d.let("a", "positive", "the prior's shape, which counts like events")
    d.let("b", "positive", "the prior's rate parameter, which counts like exposure")
    d.summary("s", "Sum(k[i], (i, 1, n))", "the total count", kind="count")
    d.summary("T", "Sum(t[i], (i, 1, n))", "the total exposure", kind="positive")
    d.define(
        "likelihood",
        "Product(Poisson(k[i], r * t[i]), (i, 1, n))",
        "the probability of the counts, which are independent once $r$ is given",
    )
    d.define("C", "Product(t[i]^k[i] / factorial(k[i]), (i, 1, n))", "its factors that are free of $r$")
    d.define("L(u)", "C * u^s * exp(-T * u)", "the likelihood when the rate is $u$")
    d.find(
        Unknown("r_hat", "real", "the maximum likelihood estimate"),
        stationary="log(likelihood)",
        in_terms_of="r",
    )
    _likelihood(d)
    d.define("prior", prior, "what we believe before counting")
    d.define(
        "evidence",
        "Integral(likelihood * prior, (r, 0, oo))",
        "the probability of the counts, averaged over the prior",
    )
    d.define("posterior", "likelihood * prior / evidence", "what we believe afterwards, by Bayes' rule")
    d.find(
        Unknown("a_n", "positive", "the posterior's shape"),
        Unknown("b_n", "positive", "the posterior's rate parameter"),
        matching=("likelihood * prior", "GammaPdf(r, a_n, b_n)"),
        in_terms_of="r",
        up_to="factor",
    )
    d.conjugate(
        data="Poisson, with exposures",
        prior="Gamma",
        parameter="r",
        update=("a_n", "b_n"),
        scipy="stats.gamma(a_n, scale=1 / b_n)",
    )
    _posterior(d)
    _summaries(d)
    _exercises(d)


def _likelihood(d: Derivation) -> None:
    c = d.chain("likelihood", "The rate meets the data only through two totals.", "likelihood")
    c.equals(
        "Product((r * t[i])^k[i] * exp(-r * t[i]) / factorial(k[i]), (i, 1, n))",
        why="Write out each Poisson probability. In an exposure $t_i$ we expect $r t_i$ events.",
    )
    c.equals(
        "C * Product(r^k[i], (i, 1, n)) * Product(exp(-r * t[i]), (i, 1, n))",
        why="Split each power of $r t_i$ in two, and gather the factors without $r$ into $C$.",
    )
    c.equals(
        "C * r^Sum(k[i], (i, 1, n)) * exp(-r * Sum(t[i], (i, 1, n)))",
        why="Multiplying powers of one base adds their exponents.",
    )
    c.equals("C * r^s * exp(-T * r)", why="The sums are the total count and the total exposure.")

    c = d.chain(
        "slope",
        r"The log-likelihood rises to the left of $\hat r$ and falls to the right.",
        "diff(log(L(r)), r)",
    )
    c.equals("diff(log(C) + s * log(r) - T * r, r)", why="The logarithm turns the product into a sum.")
    c.equals("s / r - T", why="Differentiate. The constant drops out.")
    c.equals("T / r * (r_hat - r)", why="Take out $T/r$, which is positive.")
    c.formula("mle", "r_hat")

    c = d.chain(
        "mle",
        r"Once an event has been seen, every other rate is less likely than $\hat r$.",
        "L(r)",
        suppose=["s > 0", "r != r_hat"],
    )
    c.equals("C * (r^s * exp(-T * r))", why="The bracket is a power of $r$ times a decay.")
    c.less_than(
        "C * ((s / T)^s * exp(-s))",
        why="Such a product has a single peak, at the power divided by the rate of decay.",
        by="map-not-invariant.peak-unique(c = s, b = T)",
    )
    c.equals("L(r_hat)", why=r"This is the likelihood at $\hat r$.")

    c = d.chain("no-events", r"With no events at all, $\hat r = 0$ wins.", "L(r)", suppose="s = 0")
    c.equals("C * exp(-T * r)", why="The power of $r$ is 0.")
    c.less_than("C", why="The exponent is negative.")
    c.equals("L(r_hat)", why="This is the likelihood at a rate of 0, the edge of the range.")


def _posterior(d: Derivation) -> None:
    c = d.chain(
        "joint", "The likelihood raises the prior's power and speeds its decay.", "likelihood * prior"
    )
    c.equals("(C * r^s * exp(-T * r)) * prior", why="Put in the likelihood.", by="likelihood")
    c.equals("C * r^s * exp(-T * r) * (b^a / Gamma(a)) * r^(a - 1) * exp(-b * r)", why="Write out the prior.")
    c.equals(
        "C * (b^a / Gamma(a)) * r^(a + s - 1) * exp(-(b + T) * r)", why="Add the exponents of each base."
    )
    c.equals(f"C * (b^a / Gamma(a)) * {DECAY}", why="Name the new shape and the new rate parameter.")

    c = d.chain("evidence", "The area under that product is a Gamma integral.", "evidence")
    c.equals(
        f"Integral(C * (b^a / Gamma(a)) * {DECAY}, (r, 0, oo))", why="Put in the product above.", by="joint"
    )
    c.equals(
        f"C * (b^a / Gamma(a)) * Integral({DECAY}, (r, 0, oo))", why="Take the factors without $r$ outside."
    )
    c.equals(
        "C * (b^a / Gamma(a)) * (Gamma(a_n) / b_n^a_n)",
        why="This is the Gamma integral. Both $a_n$ and $b_n$ are positive.",
        by="beta-gamma-integrals.gamma(a = a_n, b = b_n)",
    )

    c = d.chain("posterior", "The posterior is a Gamma density again.", "posterior")
    c.equals("likelihood * prior / evidence", why="This is Bayes' rule.")
    c.equals(
        f"{DECAY} * (b_n^a_n / Gamma(a_n))",
        why="Multiply the product by the evidence's reciprocal. $C$ and the prior's constant cancel.",
        by="joint; evidence",
    )
    c.equals("GammaPdf(r, a_n, b_n)", why="This is the Gamma density with the new parameters.")
    c.formula("a_n")
    c.formula("b_n")
    c.formula("density", meaning="the posterior density at $r$")


def _summaries(d: Derivation) -> None:
    c = d.chain(
        "mean",
        r"The posterior mean is a weighted average of the prior mean and $\hat r$.",
        "Integral(r * GammaPdf(r, a_n, b_n), (r, 0, oo))",
    )
    c.equals(
        "a_n / b_n",
        why="The mean of a Gamma density is its shape over its rate parameter.",
        by="beta-gamma-integrals.gamma-mean(a = a_n, b = b_n)",
    )
    c.formula("mean", meaning="the posterior mean of the rate")
    c.equals("a / (b + T) + s / (b + T)", why="Write out both, and split the numerator.")
    c.equals(
        "b / (b + T) * (a / b) + T / (b + T) * r_hat",
        why="Multiply and divide the first term by $b$, the second by $T$. The two weights add up to 1.",
    )

    c = d.chain(
        "variance",
        "The posterior variance is the mean divided by $b_n$.",
        "Integral((r - a_n / b_n)^2 * GammaPdf(r, a_n, b_n), (r, 0, oo))",
    )
    c.equals(
        "Integral(r^2 * GammaPdf(r, a_n, b_n), (r, 0, oo)) - (a_n / b_n)^2",
        why="Multiply out the square: a variance is the mean of the square less the square of the mean.",
    )
    c.equals(
        "b_n^a_n / Gamma(a_n) * (Gamma(a_n + 2) / b_n^(a_n + 2)) - (a_n / b_n)^2",
        why="The factor $r^2$ makes it a Gamma integral with shape $a_n + 2$.",
    )
    c.equals("(a_n + 1) * a_n / b_n^2 - (a_n / b_n)^2", why=r"Use $\Gamma(z + 1) = z\,\Gamma(z)$ twice.")
    c.equals("a_n / b_n^2", why="The squares of $a_n$ cancel.")
    c.formula("variance", meaning="the posterior variance of the rate")

    c = d.chain(
        "mode",
        "The posterior has one peak, below its mean.",
        "GammaPdf(r, a_n, b_n)",
        suppose=["a_n > 1", "r != (a_n - 1) / b_n"],
    )
    c.less_than(
        "GammaPdf((a_n - 1) / b_n, a_n, b_n)",
        why="The density is a power times a decay too, and the power is $a_n - 1$.",
        by="map-not-invariant.rate-mode(a = a_n, b = b_n)",
    )


def _exercises(d: Derivation) -> None:
    s = d.exercise(
        "The prior has shape 1 and rate parameter $b$. You watch for a time $T$ and nothing happens. "
        "How probable is it now that the rate is above some value $u$?",
        hint="The posterior has shape 1 and rate parameter $b + T$. Integrate it from $u$ upwards.",
    )
    s.let("u", "positive", "a rate to compare with")
    c = s.solution("Integral(GammaPdf(r, 1, b + T), (r, u, oo))", names="b T u")
    c.equals("Integral((b + T) * exp(-(b + T) * r), (r, u, oo))", why="With shape 1 the power of $r$ is 0.")
    c.equals("exp(-(b + T) * u)", why="Integrate. Seeing nothing for long enough rules out any high rate.")

    c = d.exercise(
        "A prior has shape 2 and rate parameter 4. A student sees 3 events in 6 years, and wants the "
        "posterior's dependence on $r$. Which line is wrong?",
        hint=r"Does a rate parameter multiply $r$ in the exponent, or divide it?",
    ).solution("Poisson(3, 6 * r) * GammaPdf(r, 2, 4)")
    c.proportional_to(
        "r^3 * exp(-6 * r) * GammaPdf(r, 2, 4)", "r", why="Write out the likelihood, less its constant."
    )
    c.slip(
        "r^3 * exp(-6 * r) * r * exp(-r / 4)",
        mended="r^3 * exp(-6 * r) * r * exp(-4 * r)",
        relation="propto(r)",
        why="Write out the prior, less its constant.",
        explanation="That is the density with scale 4. A rate parameter of 4 multiplies $r$, "
        "so the posterior has shape 5 and rate parameter 10.",
    )
    c.equals("r^4 * exp(-25 * r / 4)", why="Add the exponents.")
    c.proportional_to("GammaPdf(r, 5, 25/4)", "r", why="Recognise a Gamma density.")
