"""A Beta prior and a run of tosses give a Beta posterior: add heads to one shape and tails to the other."""

from derivations.results import densities
from derivations.results.builder import Derivation, Unknown, result

POWERS = "theta^(alpha_n - 1) * (1 - theta)^(beta_n - 1)"


@result(
    "beta-posterior",
    title="The posterior of a coin",
    order=40,
    aliases=("Beta-Bernoulli model", "Beta-binomial model", "conjugate prior", "pseudo-counts"),
)
def derive(d: Derivation, prior: str = "BetaPdf(theta, alpha, beta)") -> None:
    d.use(densities.BERNOULLI, densities.BETA)
    d.let("n", "size", "the number of tosses")
    d.let("x", "vector(n, binary)", "the tosses, 1 for heads and 0 for tails")
    d.let("theta", "probability", "the chance of heads")
    d.let("alpha", "positive", "the prior's first shape, which counts like heads")
    d.let("beta", "positive", "the prior's second shape, which counts like tails")
    d.summary("h", "Sum(x[i], (i, 1, n))", "the number of heads", kind="count", within="h <= n")
    d.define(
        "likelihood",
        "Product(Bernoulli(x[i], theta), (i, 1, n))",
        r"the probability of the tosses, which are independent once $\theta$ is given",
    )
    d.define("prior", prior, "what we believe before the tosses")
    d.define(
        "evidence",
        "Integral(likelihood * prior, (theta, 0, 1))",
        "the probability of the tosses, averaged over the prior",
    )
    d.define("posterior", "likelihood * prior / evidence", "what we believe after them, by Bayes' rule")
    d.find(
        Unknown("alpha_n", "positive", "the posterior's first shape"),
        Unknown("beta_n", "positive", "the posterior's second shape"),
        matching=("likelihood * prior", "BetaPdf(theta, alpha_n, beta_n)"),
        in_terms_of="theta",
        up_to="factor",
    )
    d.conjugate(
        data="Bernoulli or binomial",
        prior="Beta",
        parameter="theta",
        update=("alpha_n", "beta_n"),
        scipy="stats.beta(alpha_n, beta_n)",
    )
    _posterior(d)
    _shortcut(d)
    _exercises(d)


def _posterior(d: Derivation) -> None:
    c = d.chain(
        "joint", "Multiplying by the likelihood only raises the prior's powers.", "likelihood * prior"
    )
    c.equals(
        "Product(theta^x[i] * (1 - theta)^(1 - x[i]), (i, 1, n)) * prior",
        why=r"Write out each toss: its factor is $\theta$ for heads and $1 - \theta$ for tails.",
    )
    c.equals(
        "(theta^h * (1 - theta)^(n - h)) * prior",
        why=r"There are $h$ factors $\theta$ and $n - h$ factors $1 - \theta$.",
        by="coin-mle.likelihood",
    )
    c.equals(
        "theta^h * (1 - theta)^(n - h) * (theta^(alpha - 1) * (1 - theta)^(beta - 1) / Beta(alpha, beta))",
        why="Write out the prior.",
    )
    c.equals(
        "theta^(alpha + h - 1) * (1 - theta)^(beta + n - h - 1) / Beta(alpha, beta)",
        why="Add the exponents of each base.",
    )
    c.equals(f"{POWERS} / Beta(alpha, beta)", why="Name the new shapes: each is one more than its power.")

    c = d.chain("evidence", "The evidence is a ratio of two Beta functions.", "evidence")
    c.equals(
        "Integral(likelihood * prior, (theta, 0, 1))",
        why="Average the likelihood over every coin that the prior allows.",
    )
    c.equals(
        f"Integral({POWERS} / Beta(alpha, beta), (theta, 0, 1))", why="Put in the product above.", by="joint"
    )
    c.equals(
        f"1 / Beta(alpha, beta) * Integral({POWERS}, (theta, 0, 1))",
        why=r"The denominator does not depend on $\theta$: take it outside.",
    )
    c.equals(
        "Beta(alpha_n, beta_n) / Beta(alpha, beta)",
        why=r"This is the Beta integral. Both new shapes are positive, because $0 \le h \le n$.",
        by="beta-gamma-integrals.beta(alpha = alpha_n, beta = beta_n)",
    )

    c = d.chain("posterior", "The posterior is a Beta density again.", "posterior")
    c.equals("likelihood * prior / evidence", why="This is Bayes' rule.")
    c.equals(
        f"({POWERS} / Beta(alpha, beta)) * (Beta(alpha, beta) / Beta(alpha_n, beta_n))",
        why="Put in the product. To divide by the evidence, multiply by its reciprocal.",
        by="joint; evidence",
    )
    c.equals(f"{POWERS} / Beta(alpha_n, beta_n)", why="The prior's constant cancels.")
    c.equals("BetaPdf(theta, alpha_n, beta_n)", why="This is the Beta density with the new shapes.")
    c.formula("alpha_n")
    c.formula("beta_n")
    c.formula("density", meaning=r"the posterior density at $\theta$")


def _shortcut(d: Derivation) -> None:
    c = d.chain("shortcut", "The shapes can be read off without doing the integral.", "posterior")
    c.proportional_to(
        "likelihood * prior", "theta", why=r"Drop the evidence, from which $\theta$ has been integrated out."
    )
    c.proportional_to(
        POWERS, "theta", why=r"Add the exponents, and drop the prior's constant $\mathrm{B}(\alpha, \beta)$."
    )
    c.proportional_to(
        "BetaPdf(theta, alpha_n, beta_n)",
        "theta",
        why=r"Divide by $\mathrm{B}(\alpha_n, \beta_n)$, which is also free of $\theta$.",
    )


def _exercises(d: Derivation) -> None:
    s = d.exercise(
        r"Start from the uniform prior, and see heads, heads, tails. "
        r"Write the posterior density in $\theta$.",
        hint=r"The uniform prior is Beta(1, 1). For the constant, use $\Gamma(k + 1) = k!$.",
    ).solution("BetaPdf(theta, 1 + 2, 1 + 1)", names="theta")
    s.equals("theta^2 * (1 - theta) / Beta(3, 2)", why="Two heads and one tail give Beta(3, 2).")
    s.equals("12 * theta^2 * (1 - theta)", why=r"$\mathrm{B}(3, 2) = 2!\,1!/4! = 1/12$.")

    s = d.exercise(
        "With a uniform prior and $n$ heads in $n$ tosses, how probable is it that the coin favours tails?",
        hint="The posterior is Beta($n + 1$, 1). Integrate its density from 0 to ½.",
    ).solution("Integral(BetaPdf(theta, n + 1, 1), (theta, 0, 1/2))", names="n")
    s.equals("Integral((n + 1) * theta^n, (theta, 0, 1/2))", why=r"$\mathrm{B}(n + 1, 1) = 1/(n + 1)$.")
    s.equals("(1/2)^(n + 1)", why=r"An antiderivative is $\theta^{n + 1}$. Each head halves the doubt.")

    s = d.exercise(
        "A student updates a Beta(3, 3) prior with 4 heads and 1 tail. Which line is wrong?",
        hint="A shape and a power are not the same number.",
    ).solution("theta^4 * (1 - theta) * BetaPdf(theta, 3, 3)")
    s.proportional_to(
        "theta^4 * (1 - theta) * theta^2 * (1 - theta)^2", "theta", why="Drop the prior's constant."
    )
    s.equals("theta^6 * (1 - theta)^3", why="Add the exponents.")
    s.slip(
        "BetaPdf(theta, 6, 3)",
        mended="BetaPdf(theta, 7, 4)",
        relation="propto(theta)",
        why="Recognise a Beta density.",
        explanation="Each shape is one more than its power, so the posterior is Beta(7, 4).",
    )
    s.equals("168 * theta^5 * (1 - theta)^2", why="Write out the density with its constant.")
