"""The posterior's peak is the share of heads after some imaginary tosses have been added."""

from derivations.results import densities
from derivations.results.builder import Derivation, Unknown, result

HUMP = ("alpha_n > 1", "beta_n > 1")


@result(
    "coin-map",
    title="The most probable coin",
    order=50,
    aliases=("MAP estimate", "maximum a posteriori", "posterior mode", "zero-count problem"),
)
def derive(d: Derivation, prior: str = "BetaPdf(theta, alpha, beta)") -> None:
    d.use(densities.BERNOULLI, densities.BETA)
    d.let("n", "size", "the number of tosses")
    d.let("x", "vector(n, binary)", "the tosses, 1 for heads and 0 for tails")
    d.let("theta", "probability", "the chance of heads")
    d.let("alpha", "positive", "the prior's first shape")
    d.let("beta", "positive", "the prior's second shape")
    d.summary("h", "Sum(x[i], (i, 1, n))", "the number of heads", kind="count", within="h <= n")
    d.define("joint", f"Product(Bernoulli(x[i], theta), (i, 1, n)) * {prior}", "likelihood times prior")
    d.find(
        Unknown("theta_map", "real", "the MAP estimate"),
        stationary="log(joint)",
        in_terms_of="theta",
    )
    d.define("alpha_n", "alpha + h", "the posterior's first shape")
    d.define("beta_n", "beta + n - h", "the posterior's second shape")
    _maximum(d)
    _readings(d)
    _exercises(d)


def _maximum(d: Derivation) -> None:
    posterior = "joint / Integral(joint, (theta, 0, 1))"
    peak = "BetaPdf((alpha_n - 1) / (alpha_n + beta_n - 2), alpha_n, beta_n)"

    c = d.chain("maximum", r"The posterior is highest at $\theta_\mathrm{MAP}$.", posterior, suppose=HUMP)
    c.equals(
        "BetaPdf(theta, alpha_n, beta_n)",
        why="The posterior is a Beta density.",
        by="beta-posterior.posterior",
    )
    c.at_most(
        peak,
        why="Both of its shapes are above 1, so the formula for the mode applies.",
        by="beta-mode.mode(alpha = alpha_n, beta = beta_n)",
    )
    c.equals(
        "BetaPdf(theta_map, alpha_n, beta_n)",
        why=r"Write out the shapes. In their sum, $h$ cancels and leaves $\alpha + \beta + n$.",
    )
    c.formula("map", "theta_map")

    c = d.chain(
        "unique",
        "Everywhere else it is lower.",
        "BetaPdf(theta, alpha_n, beta_n)",
        suppose=[*HUMP, "theta != theta_map"],
    )
    c.less_than(peak, why="The mode is unique.", by="beta-mode.unique(alpha = alpha_n, beta = beta_n)")
    c.equals("BetaPdf(theta_map, alpha_n, beta_n)", why="Write out the shapes, as before.")


def _readings(d: Derivation) -> None:
    c = d.chain(
        "imaginary",
        "The MAP is a share of heads, among real and imaginary tosses.",
        "theta_map",
        suppose=HUMP,
    )
    c.equals(
        "(h + (alpha - 1)) / (n + (alpha - 1) + (beta - 1))",
        why=r"Regroup: the prior adds $\alpha - 1$ heads and $\beta - 1$ tails.",
    )

    c = d.chain("uniform", "The uniform prior gives the MLE.", "at(at(theta_map, alpha, 1), beta, 1)")
    c.equals("(h + 0) / (n + 0 + 0)", why="With both shapes 1, there are no imaginary tosses.")
    c.equals("h / n", why="This is the share of heads.", routine=True)

    c = d.chain(
        "four-heads",
        "Four heads in four, under a Beta(3, 3) prior, give a MAP of 3/4.",
        "theta_map",
        suppose=["alpha = 3", "beta = 3", "n = 4", "h = 4"],
    )
    c.equals("(alpha_n - 1) / (alpha_n + beta_n - 2)", why="The MAP is the posterior's mode.")
    c.equals("(7 - 1) / (7 + 3 - 2)", why="The posterior is Beta(3 + 4, 3 + 0), or Beta(7, 3).")
    c.equals("3/4", why="Six heads in eight tosses, four of them imaginary.")


def _exercises(d: Derivation) -> None:
    s = d.exercise(
        "Under a Beta(3, 3) prior you toss $n$ heads in a row. What is the MAP chance of *tails*?",
        hint="The prior is worth two imaginary heads and two imaginary tails.",
    ).solution("1 - (3 + n - 1) / (3 + 3 + n - 2)", names="n")
    s.equals("1 - (n + 2) / (n + 4)", why="There are $n + 2$ heads among $n + 4$ tosses.")
    s.equals("2 / (n + 4)", why="It shrinks, but no run of heads makes it 0.")

    s = d.exercise(
        "A Beta(2, 8) prior meets 6 heads in 10 tosses. What is the MAP?",
        hint="Update the shapes first. The tails go to the second one.",
        fresh=True,
    ).solution("((2 + 6) - 1) / ((2 + 6) + (8 + 4) - 2)")
    s.equals("(8 - 1) / (8 + 12 - 2)", why="The posterior is Beta(8, 12), and both shapes are above 1.")
    s.equals("7/18", why="It lies between the prior's mode, 1/8, and the MLE, 6/10.")
