"""With any number of classes, the observed frequencies are the chances that make the data most probable."""

from derivations.results.builder import Derivation, Unknown, result


@result(
    "multinomial-mle",
    title="The likeliest die",
    order=20,
    aliases=("multinomial maximum likelihood", "categorical MLE", "empirical frequencies", "one-hot"),
)
def derive(d: Derivation, factor: str = "t[k]^c[k]") -> None:
    d.let("K", "size", "the number of classes")
    d.let("theta", "simplex(K)", "the chances of the classes")
    d.let("c", "vector(K, count)", "how often each class was seen")
    d.define("n", "Sum(c[k], (k, 1, K))", "the number of observations")
    d.define("L(t)", f"Product({factor}, (k, 1, K))", r"the likelihood when the chances are $\mathbf{t}$")
    d.find(
        Unknown("theta_hat", "vector(K)", "the maximum likelihood estimate"),
        stationary="log(L(theta))",
        in_terms_of="theta",
    )
    _exercises(d)
    _tally(d)
    _peak(d)
    _maximum(d)


def _peak(d: Derivation) -> None:
    d.let("u", "vector(K, positive)", "any positive powers")
    d.define("U", "Sum(u[k], (k, 1, K))", "the total of the powers")
    d.define("q", "u / U", "each power's share of the total")
    powers = "Product(theta[k]^u[k], (k, 1, K))"
    height = "Product(q[k]^u[k], (k, 1, K))"
    logarithms = "Sum(u[k] * log(theta[k] / q[k]), (k, 1, K))"
    tangents = "Sum(u[k] * (theta[k] / q[k] - 1), (k, 1, K))"

    c = d.chain("tangents", "A weighted sum of logarithms of ratios is never positive.", logarithms)
    c.at_most(tangents, why=r"Use $\log z \le z - 1$ in every term. Each weight $u_k$ is positive.")
    c.equals("Sum(U * theta[k] - u[k], (k, 1, K))", why="Multiply out: $u_k/q_k$ is $U$ for every class.")
    c.equals("U * Sum(theta[k], (k, 1, K)) - U", why="Split the sum. The powers add up to $U$.")
    c.equals("0", why="The chances add up to 1.")

    c = d.chain("peak", r"A product of powers of the chances peaks at $\mathbf{q}$.", powers)
    c.equals(
        f"{height} * Product((theta[k] / q[k])^u[k], (k, 1, K))",
        why=r"Multiply and divide by the height at $\mathbf{q}$.",
    )
    c.equals(f"{height} * exp({logarithms})", why="Write the second product through its logarithm.")
    c.at_most(height, why="The exponent is at most 0, so the exponential is at most 1.", by="tangents")

    d.let("j", "size", "any one class")
    d.let("z", "vector(K, positive)", "any positive ratios")
    c = d.chain(
        "gap",
        "One ratio other than 1 makes the bound strict.",
        "Sum(u[k] * log(z[k]), (k, 1, K))",
        suppose=["j <= K", "z[j] != 1"],
    )
    c.less_than(
        "Sum(u[k] * (z[k] - 1), (k, 1, K))",
        why=r"No term falls, and term $j$ rises: away from 1, $\log z < z - 1$.",
    )

    elsewhere = ["j <= K", "theta[j] != q[j]"]
    c = d.chain("peak-unique", "Everywhere else the product is lower.", powers, suppose=elsewhere)
    c.equals(f"{height} * exp({logarithms})", why="Rewrite as before.")
    c.less_than(
        f"{height} * exp({tangents})",
        why="The ratio of class $j$ is not 1.",
        by="gap(z = Vector(theta[k] / q[k], (k, 1, K)))",
    )
    c.equals(height, why="The exponent adds up to 0, as before.")


def _maximum(d: Derivation) -> None:
    at_peak = "Product((c[k] / n)^c[k], (k, 1, K))"

    c = d.chain(
        "maximum", "Once every class has shown, no chances beat the frequencies.", "L(theta)", suppose="c > 0"
    )
    c.at_most(at_peak, why="The counts are positive powers, and their total is $n$.", by="peak(u = c)")
    c.equals("L(theta_hat)", why="This is the likelihood at the frequencies.")

    c = d.chain(
        "unique",
        "No other chances tie with the frequencies.",
        "L(theta)",
        suppose=["c > 0", "j <= K", "theta[j] != c[j] / n"],
    )
    c.less_than(at_peak, why="Away from the peak the bound is strict.", by="peak-unique(u = c)")
    c.equals("L(theta_hat)", why="This is the likelihood at the frequencies.")

    c = d.chain("frequencies", "The estimates add up to 1.", "Sum(theta_hat[k], (k, 1, K))", suppose="n > 0")
    c.equals("Sum(c[k], (k, 1, K)) / n", why="Each is a count divided by $n$.")
    c.equals("1", why="The counts add up to $n$.")
    c.formula("mle", "theta_hat")

    d.let("epsilon", "probability", "a chance set aside for further classes, never seen")
    c = d.chain(
        "unseen",
        "Any chance given to unseen classes lowers the likelihood.",
        "L((1 - epsilon) * theta)",
        suppose="n > 0",
    )
    c.equals(
        "Product((1 - epsilon)^c[k] * theta[k]^c[k], (k, 1, K))",
        why="The seen classes share what is left. An unseen class has power 0, so its factor is 1.",
    )
    c.equals("(1 - epsilon)^n * L(theta)", why=r"Gather the $n$ factors $1 - \epsilon$.")
    c.less_than("L(theta)", why="Each of them is below 1.")
    c.formula("sequence_probability", "L(theta)", meaning=r"the likelihood at $\boldsymbol{\theta}$")


def _tally(d: Derivation) -> None:
    d.let("m", "size", "the number of rows in a table of observations")
    d.let("Z", "matrix(m, K, binary)", "that table: row $i$ has a 1 under the class of observation $i$")
    c = d.chain(
        "tally",
        "Independent observations matter only through their counts.",
        "Product(Product(theta[k]^Z[i, k], (k, 1, K)), (i, 1, m))",
    )
    c.equals(
        "Product(Product(theta[k]^Z[i, k], (i, 1, m)), (k, 1, K))",
        why="Multiply class by class instead of row by row.",
    )
    c.equals(
        "Product(theta[k]^Sum(Z[i, k], (i, 1, m)), (k, 1, K))",
        why="Add the exponents of each base. The total of column $k$ is the count $c_k$.",
    )


def _exercises(d: Derivation) -> None:
    s = d.exercise(
        "Three classes are seen 2, 1 and 1 times. How many times likelier is that sequence under the "
        "frequencies than under equal chances?",
        hint=r"Work out $\theta_1^2 \theta_2 \theta_3$ at both, and divide.",
        fresh=True,
    ).solution("(2/4)^2 * (1/4) * (1/4) / (1/3)^4")
    s.equals("(1/64) / (1/81)", why="These are the two likelihoods.")
    s.equals("81/64", why="The frequencies win, as they must, but not by much.")

    s = d.exercise(
        "Each of the $K$ classes is seen exactly once. What is the highest value of the log-likelihood?",
        hint="Every frequency is $1/K$, and every power is 1.",
    ).solution("log(Product(1 / K, (k, 1, K)))", names="K")
    s.equals("Sum(log(1 / K), (k, 1, K))", why="The logarithm turns the product into a sum.")
    s.equals("-K * log(K)", why="There are $K$ equal terms.")
