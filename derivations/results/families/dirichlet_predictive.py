"""Averaging over a Dirichlet posterior adds the prior's shapes to the counts, so nothing is impossible."""

from derivations.results import densities
from derivations.results.builder import Derivation, result


def over_simplex(integrand: str) -> str:
    return f"Integral({integrand}, (theta, simplex(K)))"


@result(
    "dirichlet-predictive",
    title="Predicting the next class",
    order=40,
    aliases=("Laplace smoothing", "add-one smoothing", "additive smoothing", "Dirichlet-multinomial"),
)
def derive(d: Derivation) -> None:
    d.use(densities.DIRICHLET)
    d.let("K", "size", "the number of classes")
    d.let("c", "vector(K, count)", "how often each class was seen")
    d.let("alpha", "vector(K, positive)", "the prior's shapes")
    d.define("n", "Sum(c[k], (k, 1, K))", "the number of observations")
    d.define("alpha0", "Sum(alpha[k], (k, 1, K))", "the total of the prior's shapes")
    d.let("j", "size", "the class whose chance we want")
    d.let("a", "positive", "the shape shared by all classes, when the prior treats them alike")
    _next(d)
    _evidence(d)
    _exercises(d)


def _evidence(d: Derivation) -> None:
    powers = "Product(theta[k]^c[k], (k, 1, K))"
    constant = "Gamma(alpha0) / Product(Gamma(alpha[k]), (k, 1, K))"
    ratios = (
        "Gamma(alpha0) / Gamma(alpha0 + n) * Product(Gamma(alpha[k] + c[k]) / Gamma(alpha[k]), (k, 1, K))"
    )
    joint = f"{powers} * Dirichlet(theta, alpha, K)"

    c = d.chain("sequence", "The evidence of a sequence has one factor for each class.", over_simplex(joint))
    c.equals(
        over_simplex(f"{powers} * ({constant}) * Product(theta[k]^(alpha[k] - 1), (k, 1, K))"),
        why="Write out the prior.",
    )
    c.equals(
        f"{constant} * {over_simplex('Product(theta[k]^(alpha[k] + c[k] - 1), (k, 1, K))')}",
        why="Take the constant outside, and add the exponents of each class.",
    )
    c.equals(
        f"{constant} * (Product(Gamma(alpha[k] + c[k]), (k, 1, K)) / Gamma(alpha0 + n))",
        why=r"This is Dirichlet's integral. The new shapes add up to $\alpha_0 + n$.",
    )
    c.equals(ratios, why="Pair the Gamma functions of each class.")
    c.formula("evidence", meaning="the probability of one sequence with these counts")

    d.define(
        "M",
        "factorial(n) / Product(factorial(c[k]), (k, 1, K))",
        "the multinomial coefficient: how many sequences have these counts",
    )
    c = d.chain("counts", "The evidence of the counts is $M$ times as large.", over_simplex(f"M * {joint}"))
    c.equals(f"M * {over_simplex(joint)}", why="The number of sequences does not depend on the chances.")
    c.equals(f"M * ({ratios})", why="Put in the evidence of one sequence.", by="sequence")
    c.formula("evidence_count", meaning="the probability of these counts, in any order")


def _next(d: Derivation) -> None:
    c = d.chain(
        "next",
        "The chance of class $j$ next is its share of all counts, real and imaginary.",
        over_simplex("theta[j] * Dirichlet(theta, alpha + c, K)"),
        suppose="j <= K",
    )
    c.equals(
        "(alpha + c)[j] / Sum((alpha + c)[k], (k, 1, K))",
        why=r"The average of $\theta_j$ over the posterior is its posterior mean.",
        by="dirichlet-posterior.mean",
    )
    c.equals("(alpha[j] + c[j]) / (alpha0 + n)", why="Add up the shapes and the counts separately.")
    c.formula("predictive", meaning="the chance that the next observation is of class $j$")

    c = d.chain(
        "smoothing",
        "With equal shapes, add $a$ to every count and take shares.",
        over_simplex("theta[j] * Dirichlet(theta, a * ones(K) + c, K)"),
        suppose="j <= K",
    )
    c.equals(
        "(c[j] + a) / (n + Sum(a, (k, 1, K)))", why="Make every shape $a$.", by="next(alpha = a * ones(K))"
    )
    c.equals("(c[j] + a) / (n + K * a)", why="The $K$ equal shapes add up to $Ka$.")
    c.formula("smoothed", meaning="the same chance when every shape is $a$")

    c = d.chain(
        "blend",
        "The prediction is a weighted average of the frequency and the prior mean.",
        "(alpha[j] + c[j]) / (alpha0 + n)",
        suppose=["j <= K", "n > 0"],
    )
    c.equals("c[j] / (alpha0 + n) + alpha[j] / (alpha0 + n)", why="Split the fraction.")
    c.equals(
        "n / (alpha0 + n) * (c[j] / n) + alpha0 / (alpha0 + n) * (alpha[j] / alpha0)",
        why=r"Multiply and divide the first term by $n$, the second by $\alpha_0$. The weights add up to 1.",
    )
    c.formula("data_weight", "n / (alpha0 + n)", meaning="the weight of the frequencies in the prediction")


def _exercises(d: Derivation) -> None:
    s = d.exercise(
        "A 20-sided die shows no 7 in 30 rolls. With add-one smoothing, what is the chance of a 7 next?",
        hint="All 20 faces gain one imaginary roll.",
        fresh=True,
    ).solution("(0 + 1) / (30 + 20 * 1)")
    s.equals("1/50", why="One imaginary 7 among 50 rolls, real and imaginary.")

    s = d.exercise(
        "Before any data, with every shape equal to $a$, what is the chance that the first two observations "
        "are of the same class, whichever it is?",
        hint="For one class, multiply its first prediction by its prediction after being seen once.",
    ).solution("Sum(a / (K * a) * ((1 + a) / (1 + K * a)), (k, 1, K))", names="a K")
    s.equals("K * (1 / K) * ((1 + a) / (1 + K * a))", why="The $K$ terms are equal.")
    s.equals("(1 + a) / (1 + K * a)", why="A small $a$ expects repeats; a large one gives about $1/K$.")
