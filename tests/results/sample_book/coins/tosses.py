"""A Beta prior stays a Beta after some tosses of a coin."""

from derivations.results import densities
from derivations.results.builder import Derivation, Unknown, result


@result("tosses", title="Tosses of a coin", order=10, aliases=("conjugate prior",))
def derive(d: Derivation, prior: str = "BetaPdf(theta, alpha, beta)") -> None:
    d.use(densities.BERNOULLI, densities.BETA)
    d.let("n", "size", "the number of tosses")
    d.let("x", "vector(n, binary)", "the tosses, 1 for heads")
    d.let("theta", "probability", "the chance of heads")
    d.let("alpha", "positive", "the prior's heads")
    d.let("beta", "positive", "the prior's tails")
    d.summary("h", "Sum(x[i], (i, 1, n))", "the number of heads", kind="count", within="h <= n")
    d.define("likelihood", "Product(Bernoulli(x[i], theta), (i, 1, n))", "the tosses are independent")
    d.define("prior", prior, "what we believe beforehand")
    d.find(
        Unknown("alpha_n", "positive", "the posterior's heads"),
        Unknown("beta_n", "positive", "the posterior's tails"),
        matching=("likelihood * prior", "BetaPdf(theta, alpha_n, beta_n)"),
        in_terms_of="theta",
        up_to="factor",
    )

    c = d.chain("posterior", "The posterior is a Beta density.", "likelihood * prior")
    c.equals("theta^h * (1 - theta)^(n - h) * prior", why="Add the exponents.")
    c.proportional_to("BetaPdf(theta, alpha_n, beta_n)", "theta", why="Only the constant differs.")
    c.formula("alpha_n")
    c.formula("beta_n")
    c.formula("density", meaning="the posterior density")

    c = d.chain(
        "mode", "The prior's peak.", "1 - (beta - 1) / (alpha + beta - 2)", suppose=["alpha > 1", "beta > 1"]
    )
    c.equals("(alpha - 1) / (alpha + beta - 2)", why="Use one denominator.", routine=True)
    c.formula("mode", meaning="the prior's mode")

    s = d.exercise("What do the posterior's shapes add up to?", hint="Heads cancel.").solution(
        "alpha_n + beta_n"
    )
    s.equals("alpha + beta + n", why="Each toss adds 1 to one of them.")

    s = d.exercise("Find the wrong line.", hint="Try numbers.").solution("(alpha + 1)^2 - 1")
    s.slip("alpha^2 + 1 - 1", mended="alpha^2 + 2 * alpha + 1 - 1", why="Square.", explanation="It lacks 2α.")
    s.equals("alpha^2", why="Cancel.")
