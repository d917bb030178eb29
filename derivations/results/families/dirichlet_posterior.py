"""A Dirichlet prior and counts of classes give a Dirichlet posterior: add each count to its own shape."""

from derivations.results import densities
from derivations.results.builder import Derivation, Unknown, result

POWERS = "Product(theta[k]^(alpha_n[k] - 1), (k, 1, K))"
DENSITY = "Dirichlet(theta, alpha_n, K)"


def over_simplex(integrand: str) -> str:
    return f"Integral({integrand}, (theta, simplex(K)))"


@result(
    "dirichlet-posterior",
    title="The posterior of a die",
    order=30,
    aliases=("Dirichlet distribution", "Dirichlet-categorical model", "Dirichlet-multinomial", "simplex"),
)
def derive(d: Derivation, likelihood: str = "Product(theta[k]^c[k], (k, 1, K))") -> None:
    d.use(densities.DIRICHLET)
    d.let("K", "size", "the number of classes")
    d.let("theta", "simplex(K)", "the chances of the classes")
    d.let("c", "vector(K, count)", "how often each class was seen")
    d.let("alpha", "vector(K, positive)", "the prior's shapes, which act like counts")
    d.define(
        "B(a)",
        "Product(Gamma(a[k]), (k, 1, K)) / Gamma(Sum(a[k], (k, 1, K)))",
        "the Beta function of $K$ arguments",
    )
    d.define("likelihood", likelihood, "the probability of a sequence with these counts")
    d.define("prior", "Dirichlet(theta, alpha, K)", "what we believe before the data")
    d.define("evidence", over_simplex("likelihood * prior"), "the likelihood, averaged over the prior")
    d.define("posterior", "likelihood * prior / evidence", "what we believe after the data, by Bayes' rule")
    d.find(
        Unknown("alpha_n", "vector(K, positive)", "the posterior's shapes"),
        matching=("likelihood * prior", DENSITY),
        in_terms_of="theta",
        up_to="factor",
    )
    d.conjugate(
        data="Categorical or multinomial",
        prior="Dirichlet",
        parameter="theta",
        update=("alpha_n",),
        scipy="stats.dirichlet(alpha_n)",
    )
    d.define("S", "Sum(alpha_n[k], (k, 1, K))", "the total of the posterior's shapes")
    _posterior(d)
    _multinomial(d)
    _exercises(d)
    d.let("j", "size", "any one class")
    _mean(d)
    _mode(d)


def _posterior(d: Derivation) -> None:
    c = d.chain("joint", "The likelihood only raises the prior's powers.", "likelihood * prior")
    c.equals(
        "Product(theta[k]^c[k], (k, 1, K)) * Product(theta[k]^(alpha[k] - 1), (k, 1, K)) / B(alpha)",
        why=r"Write out both. The prior's constant is $1/B(\boldsymbol{\alpha})$.",
    )
    c.equals(
        "Product(theta[k]^(alpha[k] + c[k] - 1), (k, 1, K)) / B(alpha)",
        why="Add the exponents, class by class.",
    )
    c.equals(f"{POWERS} / B(alpha)", why="Name the new shapes: each is one more than its power.")

    c = d.chain("evidence", "The evidence is a ratio of two Beta functions.", "evidence")
    c.equals(over_simplex("likelihood * prior"), why="Average the likelihood over every possible die.")
    c.equals(over_simplex(f"{POWERS} / B(alpha)"), why="Put in the product above.")
    c.equals(
        f"1 / B(alpha) * {over_simplex(POWERS)}",
        why=r"The denominator does not depend on $\boldsymbol{\theta}$: take it outside.",
    )
    c.equals(
        "1 / B(alpha) * (Product(Gamma(alpha_n[k]), (k, 1, K)) / Gamma(Sum(alpha_n[k], (k, 1, K))))",
        why="This is Dirichlet's integral. Every new shape is positive, because no count is negative.",
    )
    c.equals("B(alpha_n) / B(alpha)", why="The second factor is the Beta function of the new shapes.")

    c = d.chain("posterior", "The posterior is a Dirichlet density again.", "posterior")
    c.equals("likelihood * prior / evidence", why="This is Bayes' rule.")
    c.equals(
        f"({POWERS} / B(alpha)) * (B(alpha) / B(alpha_n))",
        why="Put in the product. To divide by the evidence, multiply by its reciprocal.",
        by="joint; evidence",
    )
    c.equals(f"{POWERS} / B(alpha_n)", why="The prior's constant cancels.")
    c.equals(DENSITY, why="This is the Dirichlet density with the new shapes.")
    c.formula("alpha_n")
    c.formula("density", meaning=r"the posterior density at $\boldsymbol{\theta}$")


def _multinomial(d: Derivation) -> None:
    d.define(
        "M",
        "factorial(Sum(c[k], (k, 1, K))) / Product(factorial(c[k]), (k, 1, K))",
        "the multinomial coefficient: how many sequences have these counts",
    )
    c = d.chain(
        "multinomial",
        "Counts without their order give the same posterior.",
        f"M * likelihood * prior / {over_simplex('M * likelihood * prior')}",
    )
    c.equals(
        "M * likelihood * prior / (M * evidence)",
        why=r"$M$ does not depend on $\boldsymbol{\theta}$: take it outside the integral.",
    )
    c.equals("posterior", why="It cancels.")
    c.equals(DENSITY, why="We have found this already.", by="posterior")


def _mean(d: Derivation) -> None:
    raised = "Product(theta[k]^(alpha_n[k] + unit(j, K)[k] - 1), (k, 1, K))"
    c = d.chain(
        "mean",
        "The mean of a chance is its shape's share of the total.",
        over_simplex(f"theta[j] * {DENSITY}"),
        suppose="j <= K",
    )
    c.equals(
        f"1 / B(alpha_n) * {over_simplex(f'theta[j] * {POWERS}')}",
        why="Write out the density, and take its constant outside.",
    )
    c.equals(
        f"1 / B(alpha_n) * {over_simplex(raised)}",
        why=r"The factor $\theta_j$ raises one power by 1. The vector $\mathbf{e}_j$ is 1 in place $j$ "
        "and 0 elsewhere.",
    )
    c.equals("B(alpha_n + unit(j, K)) / B(alpha_n)", why="This is Dirichlet's integral again.")
    c.equals(
        "Gamma(alpha_n[j] + 1) / Gamma(alpha_n[j]) * (Gamma(S) / Gamma(S + 1))",
        why="The other classes' Gamma functions cancel. The total has grown by 1.",
    )
    c.equals("alpha_n[j] / S", why=r"Use $\Gamma(z + 1) = z\,\Gamma(z)$ twice.")

    c = d.chain(
        "means",
        "The posterior mean is the shapes divided by their total.",
        f"Vector({over_simplex(f'theta[l] * {DENSITY}')}, (l, 1, K))",
    )
    c.equals("Vector(alpha_n[l] / S, (l, 1, K))", why="Stack the means of all the classes in a vector.")
    c.equals("alpha_n / S", why="Every entry has the same denominator.")
    c.formula("mean", meaning="the posterior mean")


def _mode(d: Derivation) -> None:
    d.find(
        Unknown("theta_map", "vector(K)", "the MAP estimate"),
        stationary="log(likelihood * prior)",
        in_terms_of="theta",
    )
    d.define("u", "alpha_n - ones(K)", "the posterior's powers, each a shape less 1")
    powers = "Product(theta[k]^u[k], (k, 1, K))"
    at_peak = "Product((u[k] / (S - K))^u[k], (k, 1, K))"
    here, highest = f"B(alpha_n) * {DENSITY}", "B(alpha_n) * Dirichlet(theta_map, alpha_n, K)"

    c = d.chain("mode", "With every shape above 1, the MAP is the peak.", here, suppose="alpha_n > 1")
    c.equals(powers, why="The density's constant cancels. Every power is positive.")
    c.at_most(
        at_peak,
        why="Such a product peaks where each chance is its power's share. The powers add up to $S - K$.",
        by="multinomial-mle.peak(u = u)",
    )
    c.equals(highest, why="This is the density at the MAP, times the same positive number.")
    c.formula("mode", "theta_map")

    c = d.chain(
        "unique",
        "Every other point is lower.",
        here,
        suppose=["alpha_n > 1", "j <= K", "theta[j] != theta_map[j]"],
    )
    c.equals(powers, why="The constant cancels, as before.")
    c.less_than(
        at_peak, why="Away from the peak the bound is strict.", by="multinomial-mle.peak-unique(u = u)"
    )
    c.equals(highest, why="This is the same multiple of the density at the MAP.")


def _exercises(d: Derivation) -> None:
    s = d.exercise(
        "The uniform prior has every shape equal to 1. How high is its density, for $K$ classes?",
        hint=r"Every power is 0, so only the constant is left. Use $\Gamma(K) = (K - 1)!$.",
    ).solution("Dirichlet(theta, ones(K), K)", names="K")
    s.equals("Gamma(K) / Product(Gamma(1), (k, 1, K))", why="The powers vanish; the shapes add up to $K$.")
    s.equals("factorial(K - 1)", why="The simplex has volume $1/(K - 1)!$, so this density has total 1.")

    s = d.exercise(
        "Three classes have prior shapes 2, 2, 2 and counts 6, 3, 1. A student finds the MAP chance of the "
        "first class. Which line is wrong?",
        hint="The MAP chances of the three classes must add up to 1.",
        fresh=True,
    ).solution("(2 + 6 - 1) / ((2 + 6 - 1) + (2 + 3 - 1) + (2 + 1 - 1))")
    s.equals("(8 - 1) / ((8 - 1) + (5 - 1) + (3 - 1))", why="The posterior's shapes are 8, 5 and 3.")
    s.slip(
        "(8 - 1) / (8 + 5 + 3 - 2)",
        mended="(8 - 1) / (8 + 5 + 3 - 3)",
        why="The denominator is the total of the shapes less 2, as for a coin.",
        explanation="Each class gives up 1, so subtract $K = 3$. A coin's 2 is its number of faces.",
    )
    s.equals("1/2", why="Work out the fraction.")
