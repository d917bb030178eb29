"""Updating one observation at a time gives the same posterior as using them all at once."""

from derivations.results.builder import Derivation, result


@result(
    "sequential-updating",
    title="Sequential updating",
    order=20,
    aliases=("online learning", "recursive Bayesian estimation", "Bayesian updating", "chain rule"),
)
def derive(d: Derivation) -> None:
    d.let("K", "size", "the number of hypotheses")
    d.let("n", "size", "the number of observations")
    d.let("p", "simplex(K)", "the prior")
    d.let("L", "matrix(n, K, positive)", "the probability of each observation (row) under each hypothesis")
    d.let("k", "size", "one of the hypotheses")
    d.let("m", "size", "the observation that has just arrived")
    d.given("k <= K")
    d.given("m <= n")
    d.define("joint(k, m)", "p[k] * Product(L[i, k], (i, 1, m))", "prior times likelihood, for the first $m$")
    d.define("evidence(m)", "Sum(joint(j, m), (j, 1, K))", "the probability of the first $m$ observations")
    d.define("batch(k, m)", "joint(k, m) / evidence(m)", "the posterior from the first $m$, all at once")
    d.define(
        "forecast(m)",
        "Sum(L[m, j] * batch(j, m - 1), (j, 1, K))",
        "the probability of observation $m$, given those before it",
    )

    c = d.chain("start", "With no data, the posterior is the prior.", "batch(k, 0)")
    c.equals("p[k] / Sum(p[j], (j, 1, K))", why="A product of no factors is 1.")
    c.equals("p[k]", why="The prior adds up to 1.")

    c = d.chain("forecast", "The forecast of an observation is a ratio of two evidences.", "forecast(m)")
    c.equals(
        "Sum(L[m, j] * joint(j, m - 1), (j, 1, K)) / evidence(m - 1)",
        why="Write out the old posterior. Its denominator is the same for every $j$.",
    )
    c.equals(
        "Sum(joint(j, m), (j, 1, K)) / evidence(m - 1)",
        why="The new factor makes the product one observation longer.",
    )
    c.equals("evidence(m) / evidence(m - 1)", why="The numerator is the new evidence.")
    c.formula("forecast", meaning="the probability of observation $m$, given those before it")

    c = d.chain(
        "step",
        "Bayes' rule, with the old posterior as its prior, gives the posterior from all the data.",
        "L[m, k] * batch(k, m - 1) / forecast(m)",
    )
    c.equals(
        "L[m, k] * (joint(k, m - 1) / evidence(m - 1)) * (evidence(m - 1) / evidence(m))",
        why="Write out the old posterior. Dividing by the forecast turns its ratio upside down.",
        by="forecast",
    )
    c.equals("L[m, k] * joint(k, m - 1) / evidence(m)", why="The old evidence cancels.")
    c.equals("joint(k, m) / evidence(m)", why="The new factor makes the product one observation longer.")
    c.equals("batch(k, m)", why="This is the posterior from the first $m$ observations.", routine=True)
    c.formula("posterior", meaning="the probability of hypothesis $k$ after $m$ observations")

    d.let("E", "vector(n + 1, positive)", "any positive numbers")
    c = d.chain(
        "telescope", "A product of successive ratios collapses.", "Product(E[m + 1] / E[m], (m, 1, n))"
    )
    c.equals("E[n + 1] / E[1]", why="Each denominator cancels the numerator before it.")

    c = d.chain(
        "all-steps",
        "So $n$ single updates in a row give the posterior from all $n$ observations.",
        "p[k] * Product(L[m, k] / forecast(m), (m, 1, n))",
    )
    c.equals(
        "joint(k, n) / Product(forecast(m), (m, 1, n))", why="Gather the numerators, and the denominators."
    )
    c.equals(
        "joint(k, n) / Product(evidence(m) / evidence(m - 1), (m, 1, n))",
        why="Each forecast is a ratio of evidences.",
        by="forecast",
    )
    c.equals(
        "joint(k, n) * (evidence(0) / evidence(n))",
        why="The product collapses.",
        by="telescope(E = Vector(evidence(m - 1), (m, 1, n + 1)))",
    )
    c.equals("batch(k, n)", why="The evidence of no data is the total of the prior, which is 1.")

    c = d.chain("order", "It does not matter which of two batches of data comes first.", "joint(k, n)")
    c.equals(
        "p[k] * Product(L[i, k], (i, 1, m)) * Product(L[i, k], (i, m + 1, n))",
        why="Cut the data into two batches, after observation $m$.",
    )
    c.equals(
        "p[k] * Product(L[i, k], (i, m + 1, n)) * Product(L[i, k], (i, 1, m))",
        why="Numbers multiply in either order.",
    )
    _exercises(d)


def _exercises(d: Derivation) -> None:
    s = d.exercise(
        "A coin is fair or lands heads three times in four, and you think the two equally likely. After one "
        "head the biased coin has probability $3/5$. The next toss is a tail. What is its probability now?",
        hint="Use $3/5$ and $2/5$ as the prior, and forget the first toss.",
        fresh=True,
    ).solution("(1/4) * (3/5) / ((1/4) * (3/5) + (1/2) * (2/5))")
    s.equals("3 / (3 + 4)", why="Multiply above and below by 20.")
    s.equals("3 / 7", why="Both tosses at once give $3/16$ against $4/16$: the same.")

    e = d.exercise(
        "Of two hypotheses, the first has prior probability $q$. Each of $n$ observations is $R$ times as "
        "probable under the first as under the second. What is the first one's posterior probability?",
        hint="Only the ratio matters, so call the two probabilities of each observation $Rc$ and $c$.",
        fresh=True,
    )
    e.let("q", "probability", "the prior probability of the first hypothesis")
    e.let("n", "size", "the number of observations")
    e.let("R", "positive", "the likelihood ratio of each")
    e.let("c", "positive", "the probability of each under the second hypothesis")
    s = e.solution(
        "q * Product(R * c, (i, 1, n)) / (q * Product(R * c, (i, 1, n)) + (1 - q) * Product(c, (i, 1, n)))"
    )
    s.equals("q * R^n * c^n / (q * R^n * c^n + (1 - q) * c^n)", why="Each product has $n$ equal factors.")
    s.equals("q * R^n / (q * R^n + 1 - q)", why="Cancel $c^n$.")
