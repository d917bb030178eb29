"""Updating one observation at a time gives the same posterior as using them all at once."""

from derivations.results.writing import Derivation, result


@result(
    "sequential-updating",
    title="Sequential updating",
    order=20,
    aliases=("online learning", "recursive Bayesian estimation", "Bayesian updating", "chain rule"),
)
def derive(d: Derivation) -> None:
    d.write(r"""
    let K: size                    # the number of hypotheses
    let n: size                    # the number of observations
    let p: simplex(K)              # the prior
    let L: matrix(n, K, positive)  # the probability of each observation (row) under each hypothesis
    let k: size                    # one of the hypotheses
    let m: size                    # the observation that has just arrived
    given k <= K
    given m <= n

    define joint(k, m) = p[k] * Product(L[i, k], (i, 1, m))  # prior times likelihood, for the first $m$
    define evidence(m) = Sum(joint(j, m), (j, 1, K))         # the probability of the first $m$ observations
    define batch(k, m) = joint(k, m) / evidence(m)           # the posterior from the first $m$, all at once
    # the probability of observation $m$, given those before it
    define forecast(m) = Sum(L[m, j] * batch(j, m - 1), (j, 1, K))

    lemma start  # With no data, the posterior is the prior.
    batch(k, 0)
      = p[k] / Sum(p[j], (j, 1, K))  # A product of no factors is 1.
      = p[k]                         # The prior adds up to 1.

    lemma forecast  # The forecast of an observation is a ratio of two evidences.
    forecast(m)
      # Write out the old posterior. Its denominator is the same for every $j$.
      = Sum(L[m, j] * joint(j, m - 1), (j, 1, K)) / evidence(m - 1)
      # The new factor makes the product one observation longer.
      = Sum(joint(j, m), (j, 1, K)) / evidence(m - 1)
      = evidence(m) / evidence(m - 1)  # The numerator is the new evidence.

    lemma step  # Bayes' rule, with the old posterior as its prior, gives the posterior from all the data.
    L[m, k] * batch(k, m - 1) / forecast(m)
      # Write out the old posterior. Dividing by the forecast turns its ratio upside down.
      = L[m, k] * (joint(k, m - 1) / evidence(m - 1)) * (evidence(m - 1) / evidence(m))  by forecast
      = L[m, k] * joint(k, m - 1) / evidence(m)  # The old evidence cancels.
      = joint(k, m) / evidence(m)  # The new factor makes the product one observation longer.
      = batch(k, m)                # [routine] This is the posterior from the first $m$ observations.

    let E: vector(n + 1, positive)  # any positive numbers

    lemma telescope  # A product of successive ratios collapses.
    Product(E[m + 1] / E[m], (m, 1, n))
      = E[n + 1] / E[1]  # Each denominator cancels the numerator before it.

    lemma all-steps  # So $n$ single updates in a row give the posterior from all $n$ observations.
    p[k] * Product(L[m, k] / forecast(m), (m, 1, n))
      # Gather the numerators, and the denominators.
      = joint(k, n) / Product(forecast(m), (m, 1, n))
      # Each forecast is a ratio of evidences.
      = joint(k, n) / Product(evidence(m) / evidence(m - 1), (m, 1, n))  by forecast
      # The product collapses.
      = joint(k, n) * (evidence(0) / evidence(n))  by telescope(E = Vector(evidence(m - 1), (m, 1, n + 1)))
      = batch(k, n)  # The evidence of no data is the total of the prior, which is 1.

    lemma order  # It does not matter which of two batches of data comes first.
    joint(k, n)
      # Cut the data into two batches, after observation $m$.
      = p[k] * Product(L[i, k], (i, 1, m)) * Product(L[i, k], (i, m + 1, n))
      # Numbers multiply in either order.
      = p[k] * Product(L[i, k], (i, m + 1, n)) * Product(L[i, k], (i, 1, m))
    """)

    d.formula("forecast", of="forecast", meaning="the probability of observation $m$, given those before it")
    d.formula("posterior", of="step", meaning="the probability of hypothesis $k$ after $m$ observations")

    d.exercise(
        "A coin is fair or lands heads three times in four, and you think the two "
        "equally likely. After one head the biased coin has probability $3/5$. The next "
        "toss is a tail. What is its probability now?",
        hint="Use $3/5$ and $2/5$ as the prior, and forget the first toss.",
        fresh=True,
        solution=r"""
        (1/4) * (3/5) / ((1/4) * (3/5) + (1/2) * (2/5))
          = 3 / (3 + 4)  # Multiply above and below by 20.
          = 3 / 7        # Both tosses at once give $3/16$ against $4/16$: the same.
        """,
    )
    d.exercise(
        "Of two hypotheses, the first has prior probability $q$. Each of $n$ observations is $R$ times as "
        "probable under the first as under the second. What is the first one's posterior probability?",
        hint="Only the ratio matters, so call the two probabilities of each observation $Rc$ and $c$.",
        fresh=True,
        solution=r"""
        let q: probability  # the prior probability of the first hypothesis
        let n: size         # the number of observations
        let R: positive     # the likelihood ratio of each
        let c: positive     # the probability of each under the second hypothesis

        q * Product(R * c, (i, 1, n)) / (q * Product(R * c, (i, 1, n)) + (1 - q) * Product(c, (i, 1, n)))
          = q * R^n * c^n / (q * R^n * c^n + (1 - q) * c^n)  # Each product has $n$ equal factors.
          = q * R^n / (q * R^n + 1 - q)                      # Cancel $c^n$.
        """,
    )
