"""The share of heads is the chance of heads that makes the tosses most probable."""

from derivations.results import densities
from derivations.results.builder import Derivation, Unknown, result


@result(
    "coin-mle",
    title="The likeliest coin",
    order=10,
    aliases=("Bernoulli MLE", "binomial maximum likelihood", "sample proportion", "relative frequency"),
)
def derive(d: Derivation, toss: str = "Bernoulli(x[i], theta)") -> None:
    d.use(densities.BERNOULLI)
    d.let("n", "size", "the number of tosses")
    d.let("x", "vector(n, binary)", "the tosses, 1 for heads and 0 for tails")
    d.let("theta", "probability", "the chance of heads")
    d.summary("h", "Sum(x[i], (i, 1, n))", "the number of heads", kind="count", within="h <= n")
    d.define("likelihood", f"Product({toss}, (i, 1, n))", "the probability of these independent tosses")
    d.define("L(t)", "t^h * (1 - t)^(n - h)", "the likelihood when the chance of heads is $t$")
    d.find(
        Unknown("theta_hat", "real", "the maximum likelihood estimate"),
        stationary="log(likelihood)",
        in_terms_of="theta",
    )
    _slope(d)
    _exercises(d)
    _peak(d)
    _maximum(d)


def _slope(d: Derivation) -> None:
    c = d.chain("likelihood", "The tosses matter only through their number and their heads.", "likelihood")
    c.equals(
        "Product(theta^x[i] * (1 - theta)^(1 - x[i]), (i, 1, n))",
        why=r"Write out each toss: its factor is $\theta$ for heads and $1 - \theta$ for tails.",
    )
    c.equals(
        "Product(theta^x[i], (i, 1, n)) * Product((1 - theta)^(1 - x[i]), (i, 1, n))",
        why="Gather the factors with the same base.",
    )
    c.equals(
        "theta^Sum(x[i], (i, 1, n)) * (1 - theta)^Sum(1 - x[i], (i, 1, n))",
        why="Multiplying powers of one base adds their exponents.",
    )
    c.equals("theta^h * (1 - theta)^(n - h)", why="The first sum counts the heads, the second the tails.")
    c.formula("sequence_probability", meaning=r"the likelihood at $\theta$")

    c = d.chain(
        "slope",
        r"The log-likelihood rises to the left of $\hat\theta$ and falls to the right.",
        "diff(log(L(theta)), theta)",
    )
    c.equals(
        "diff(h * log(theta) + (n - h) * log(1 - theta), theta)",
        why="The logarithm turns the product into a sum and brings down the exponents.",
    )
    c.equals(
        "h / theta - (n - h) / (1 - theta)",
        why=r"Differentiate. The minus sign is the derivative of $1 - \theta$.",
    )
    c.equals(
        "(h * (1 - theta) - (n - h) * theta) / (theta * (1 - theta))",
        why="Bring both terms over one denominator.",
        routine=True,
    )
    c.equals("(h - n * theta) / (theta * (1 - theta))", why=r"The two terms $h\theta$ cancel.", routine=True)
    c.equals(
        "n * (theta_hat - theta) / (theta * (1 - theta))",
        why=r"Take out $n$. Every factor but $\hat\theta - \theta$ is positive.",
    )
    c.formula("mle", "theta_hat")


def _peak(d: Derivation) -> None:
    d.let("u", "positive", r"any positive power of $\theta$")
    d.let("v", "positive", r"any positive power of $1 - \theta$")
    d.define("q", "u / (u + v)", "the first power's share of the two")
    height = "q^u * (1 - q)^v"
    logarithms = f"{height} * exp(u * log(theta / q) + v * log((1 - theta) / (1 - q)))"
    tangents = f"{height} * exp(u * (theta / q - 1) + v * ((1 - theta) / (1 - q) - 1))"

    c = d.chain(
        "peak", r"A power of $\theta$ times a power of $1 - \theta$ peaks at $q$.", "theta^u * (1 - theta)^v"
    )
    c.equals(
        f"{height} * (theta / q)^u * ((1 - theta) / (1 - q))^v",
        why="Multiply and divide by the height at $q$.",
    )
    c.equals(logarithms, why="Write each ratio's power as the exponential of a logarithm.")
    c.at_most(tangents, why=r"Use $\log z \le z - 1$ on both ratios. The powers $u$ and $v$ are positive.")
    c.equals(
        f"{height} * exp((u + v) * theta - u + (u + v) * (1 - theta) - v)",
        why="Multiply out: $u/q$ and $v/(1 - q)$ are both $u + v$.",
    )
    c.equals(height, why="The exponent adds up to 0.")

    c = d.chain(
        "peak-unique", "Everywhere else it is lower.", "theta^u * (1 - theta)^v", suppose="theta != q"
    )
    c.equals(logarithms, why="Rewrite as before.")
    c.less_than(tangents, why=r"The ratio $\theta/q$ is not 1, and away from 1, $\log z < z - 1$.")
    c.equals(height, why="The exponent is 0, as before.")


def _maximum(d: Derivation) -> None:
    mixed = ["h > 0", "h < n"]
    at_peak = "(h / (h + (n - h)))^h * (1 - h / (h + (n - h)))^(n - h)"

    c = d.chain(
        "maximum",
        r"Once both faces have shown, no chance of heads beats $\hat\theta$.",
        "L(theta)",
        suppose=mixed,
    )
    c.at_most(
        at_peak, why="Both powers are positive: take $u = h$, $v = n - h$.", by="peak(u = h, v = n - h)"
    )
    c.equals("L(theta_hat)", why=r"Heads and tails add up to $n$, so the peak is at $\hat\theta$.")

    c = d.chain("unique", "And none ties with it.", "L(theta)", suppose=[*mixed, "theta != theta_hat"])
    c.less_than(at_peak, why="Away from the peak the bound is strict.", by="peak-unique(u = h, v = n - h)")
    c.equals("L(theta_hat)", why=r"The peak is at $\hat\theta$.")

    c = d.chain("all-heads", r"With heads alone, $\hat\theta = 1$ wins.", "L(theta)", suppose="h = n")
    c.equals("theta^n", why="There are no tails.")
    c.less_than("1", why="A product of numbers between 0 and 1 is below 1.")
    c.equals("L(theta_hat)", why="A coin that always lands heads gives these tosses for certain.")

    c = d.chain("all-tails", r"With tails alone, $\hat\theta = 0$ wins.", "L(theta)", suppose="h = 0")
    c.equals("(1 - theta)^n", why="There are no heads.")
    c.less_than("1", why="Again each factor is between 0 and 1.")
    c.equals("L(theta_hat)", why="A coin that never lands heads gives these tosses for certain.")


def _exercises(d: Derivation) -> None:
    s = d.exercise(
        r"After 3 heads and 1 tail, how many times likelier is $\theta = 3/4$ than $\theta = 1/2$?",
        hint=r"Work out $\theta^3 (1 - \theta)$ at both values, and divide.",
        fresh=True,
    ).solution("(3/4)^3 * (1 - 3/4) / ((1/2)^3 * (1 - 1/2))")
    s.equals("(27/256) / (1/16)", why="These are the two likelihoods.")
    s.equals("27/16", why="Less than twice: four tosses are weak evidence against a fair coin.")

    s = d.exercise(
        r"How sharp is the peak? Find the log-likelihood's second derivative at $\hat\theta$, "
        r"from $h$ and $n$.",
        hint=r"Differentiate $h/\theta - (n - h)/(1 - \theta)$ once more, and only then put in $h/n$.",
    ).solution(
        "at(diff(h / theta - (n - h) / (1 - theta), theta), theta, h / n)",
        names="h n",
        suppose=["h > 0", "h < n"],
    )
    s.equals("at(-h / theta^2 - (n - h) / (1 - theta)^2, theta, h / n)", why="Differentiate the slope.")
    s.equals("-n^2 / h - n^2 / (n - h)", why=r"Put in $\theta = h/n$ and $1 - \theta = (n - h)/n$.")
    s.equals("-n^3 / (h * (n - h))", why="Add. At a fixed share of heads this grows in proportion to $n$.")
