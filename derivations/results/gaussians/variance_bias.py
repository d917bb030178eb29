"""On average the most likely variance is too small, by the factor (n − 1)/n."""

from derivations.results.builder import Derivation, Unknown, result


def expected(quantity: str) -> str:
    return f"Expect({quantity}, (x, m, C))"


@result(
    "variance-bias",
    title="Why n − 1",
    order=20,
    aliases=("Bessel's correction", "unbiased variance", "degrees of freedom", "ddof", "standard error"),
)
def derive(d: Derivation) -> None:
    d.let("n", "size", "the number of observations")
    d.let("x", "vector(n)", "the observations, which vary from sample to sample")
    d.let("mu", "real", "the true mean")
    d.let("sigma", "positive", "the true standard deviation")
    d.define("m", "mu * ones(n)", r"the mean of $\mathbf{x}$: every entry has mean $\mu$")
    d.define("C", "sigma^2 * I(n)", r"its covariance: variances $\sigma^2$, and no correlation")
    d.define("xbar", "Sum(x[i], (i, 1, n)) / n", "the sample mean")
    d.define("S", "Sum((x[i] - xbar)^2, (i, 1, n))", "the scatter about the sample mean")
    _sample_mean(d)
    _scatter(d)
    _exercises(d)


def _sample_mean(d: Derivation) -> None:
    c = d.chain("mean", "On average the sample mean is right.", expected("xbar"))
    c.equals(f"1 / n * Sum({expected('x[i]')}, (i, 1, n))", why="The mean of a sum is the sum of the means.")
    c.equals("1 / n * Sum(mu, (i, 1, n))", why=r"Each observation has mean $\mu$.")
    c.equals("mu", why="There are $n$ equal terms.", routine=True)

    c = d.chain("wobble", "But in any one sample it is off by a little.", expected("(xbar - mu)^2"))
    c.equals(
        expected("(1 / n * Sum(x[i] - mu, (i, 1, n)))^2"),
        why="The error of the mean is the mean of the errors.",
    )
    c.equals(
        f"1 / n^2 * Sum(Sum({expected('(x[i] - mu) * (x[j] - mu)')}, (j, 1, n)), (i, 1, n))",
        why="The square of a sum has a term for each pair $i, j$. Average each term.",
    )
    c.equals("1 / n^2 * Sum(Sum(C[i, j], (j, 1, n)), (i, 1, n))", why="That average is a covariance.")
    c.equals("1 / n^2 * Sum(sigma^2, (i, 1, n))", why="Only the terms with $j = i$ are not zero.")
    c.equals("sigma^2 / n", why="There are $n$ equal terms.", routine=True)
    c.formula("variance_of_mean", meaning="the variance of the sample mean")


def _scatter(d: Derivation) -> None:
    c = d.chain("scatter", "The scatter falls short by one observation's worth.", expected("S"))
    c.equals(
        expected("Sum((x[i] - mu)^2, (i, 1, n)) - n * (xbar - mu)^2"),
        why=r"Squared distances from $\mu$ are the scatter plus one square. Solve that for the scatter.",
        by="gaussian-mle.split",
    )
    c.equals(
        f"Sum({expected('(x[i] - mu)^2')}, (i, 1, n)) - n * {expected('(xbar - mu)^2')}",
        why="Average term by term.",
    )
    c.equals(
        f"n * sigma^2 - n * {expected('(xbar - mu)^2')}", why=r"Each observation has variance $\sigma^2$."
    )
    c.equals("n * sigma^2 - n * (sigma^2 / n)", why="Put in the variance of the sample mean.", by="wobble")
    c.equals("(n - 1) * sigma^2", why="Collect the terms.", routine=True)

    c = d.chain("bias", "The most likely variance is too small on average.", expected("S / n"))
    c.equals(f"1 / n * {expected('S')}", why="A constant factor comes out of an average.")
    c.equals("(n - 1) / n * sigma^2", why="Put in the mean scatter.", by="scatter")
    c.formula("expected_mle", meaning="the mean of the most likely variance, over samples")
    c.formula("factor", "(n - 1) / n", meaning="that mean as a share of the true variance")

    d.find(
        Unknown("divisor", "positive", "what to divide the scatter by"),
        matching=("(n - 1) * sigma^2", "divisor * sigma^2"),
        in_terms_of="sigma",
    )
    c = d.chain("unbiased", "The scatter over $n - 1$ is unbiased.", expected("S / divisor"), suppose="n > 1")
    c.equals(f"1 / (n - 1) * {expected('S')}", why="A constant factor comes out of an average.")
    c.equals("sigma^2", why="Put in the mean scatter, and cancel.", by="scatter")


def _exercises(d: Derivation) -> None:
    s = d.exercise(
        "Some notes divide the scatter by $n + 1$. What is the bias of that estimate: its mean, "
        r"minus $\sigma^2$?",
        hint="You know the mean of $S$.",
    ).solution(f"{expected('S / (n + 1)')} - sigma^2", names="n sigma mu")
    s.equals("(n - 1) * sigma^2 / (n + 1) - sigma^2", why="Put in the mean scatter.")
    s.equals("-2 * sigma^2 / (n + 1)", why="Use one denominator.")

    s = d.exercise(
        r"The sample mean is unbiased for $\mu$. Is its square unbiased for $\mu^2$? "
        r"Find the mean of $\bar x^2$.",
        hint=r"Write $\bar x^2$ as $(\bar x - \mu)^2 + 2\mu\bar x - \mu^2$.",
    ).solution(expected("xbar^2"), names="n sigma mu")
    s.equals(
        f"{expected('(xbar - mu)^2')} + 2 * mu * {expected('xbar')} - mu^2",
        why=r"Rewrite the square around $\mu$, and average term by term.",
    )
    s.equals("sigma^2 / n + 2 * mu * mu - mu^2", why="Both averages are known.", by="wobble; mean")
    s.equals("mu^2 + sigma^2 / n", why="It is too large, by the variance of the sample mean.")

    s = d.exercise(
        "According to these lines, averaging many readings is no better than taking one. Which is wrong?",
        hint="Halve every error. What happens to the squared errors?",
    ).solution(expected("(xbar - mu)^2"))
    s.equals(expected("(1 / n * Sum(x[i] - mu, (i, 1, n)))^2"), why="Write out the sample mean.")
    s.slip(
        f"1 / n * {expected('Sum(x[i] - mu, (i, 1, n))^2')}",
        mended=f"1 / n^2 * {expected('Sum(x[i] - mu, (i, 1, n))^2')}",
        why="Take the constant outside.",
        explanation="The constant was inside the square, so it comes out as $1/n^2$.",
    )
    s.equals("1 / n * (n * sigma^2)", why="The variances of uncorrelated errors add.")
    s.equals("sigma^2", why="Cancel.")
