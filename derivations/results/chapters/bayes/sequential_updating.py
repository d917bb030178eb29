"""Updating one observation at a time gives the same posterior as using them all at once."""

from derivations.results.writing import Derivation, result


@result(
    "sequential-updating",
    title="Sequential updating",
    order=20,
    name="Sequential Bayesian updating",
    headline="update",
    after=("bayes-rule",),
    aliases=("online learning", "recursive Bayesian estimation", "Bayesian updating", "chain rule"),
)
def derive(d: Derivation) -> None:
    d.write(r"""
    let H: random count    # the true hypothesis, by its number in a list
    let D_1: random count  # the data that came first
    let D_2: random count  # the data that came next
    given independent(D_1, D_2 | H)  # once the hypothesis is fixed, neither batch says anything of the other

    lemma update  # Bayes' rule, with the old posterior as its prior, gives the posterior from all the data.
    p(H | D_1, D_2)
      # This is Bayes' rule, for all the data at once.
      = p(D_1, D_2 | H) * p(H) / p(D_1, D_2)
      # The batches are independent given $H$, so the likelihood splits.
      = p(D_2 | H) * p(D_1 | H) * p(H) / p(D_1, D_2)
      # Split the evidence by the product rule, which needs no independence.
      = p(D_2 | H) * p(D_1 | H) * p(H) / (p(D_2 | D_1) * p(D_1))
      # Gather the three factors that do not mention $D_2$.
      = p(D_2 | H) / p(D_2 | D_1) * (p(D_1 | H) * p(H) / p(D_1))
      # By Bayes' rule, they are the posterior from $D_1$ alone.
      = p(D_2 | H) * p(H | D_1) / p(D_2 | D_1)

    lemma new-evidence  # The new evidence is the new likelihood, averaged over the old posterior.
    p(D_2 | D_1)
      = Sum(p(D_2, H | D_1), H)               # This is the sum rule, with $D_1$ given throughout.
      = Sum(p(D_2 | H, D_1) * p(H | D_1), H)  # Use the product rule on each term.
      = Sum(p(D_2 | H) * p(H | D_1), H)       # Given $H$, the old data say nothing more about the new.

    lemma either-order  # It does not matter which batch comes first.
    p(D_2 | H) * p(H | D_1) / p(D_2 | D_1)
      = p(H | D_1, D_2)  by update              # Taking $D_1$ first gives the posterior from both.
      = p(D_1 | H) * p(H | D_2) / p(D_1 | D_2)  # So does taking $D_2$ first, by the same steps.
    """)

    d.afresh()
    d.write(r"""
    let H: event    # the hypothesis is true
    let D_1: event  # the first batch turns out as we saw it
    let D_2: event  # the second batch turns out as we saw it
    given Pr(H and D_1) > 0    # the first batch has not ruled the hypothesis out
    given Pr(D_1 and D_2) > 0  # what we saw was possible
    given Pr(H) > 0            # the prior allows the hypothesis
    given Pr(D_1) > 0          # the first batch was possible
    given Pr(D_2 | H and D_1) = Pr(D_2 | H)  # given $H$, the first batch says nothing of the second

    lemma update-events  # The same update holds for events, even if the new likelihood is 0.
    Pr(H | D_1 and D_2)
      # This is Bayes' rule for $D_2$, with $D_1$ given throughout.
      = Pr(D_2 | H and D_1) * Pr(H | D_1) / Pr(D_2 | D_1)
      # By the independence, the likelihood can forget the first batch.
      = Pr(D_2 | H) * Pr(H | D_1) / Pr(D_2 | D_1)
    """)

    d.exercise(
        "A coin is fair or lands heads three times in four, and you think the two "
        "equally likely. After one head the biased coin has probability $3/5$. The next "
        "toss is a tail. What is its probability now?",
        hint="Use $3/5$ and $2/5$ as the prior, and forget the first toss.",
        fresh=True,
        solution=r"""
        H ~ Bernoulli(1/2)          # 1 if the coin is the biased one
        x_1 ~ Bernoulli(1/2 + H/4)  # the first toss, 1 for heads
        x_2 ~ Bernoulli(1/2 + H/4)  # the second toss, 1 for heads

        p(H = 1 | x_1 = 1, x_2 = 0)
          # The old posterior is the new prior.
          = p(x_2 = 0 | H = 1) * p(H = 1 | x_1 = 1) / p(x_2 = 0 | x_1 = 1)
          = 0.25 * 0.6 / (0.25 * 0.6 + 0.5 * 0.4)  # The new evidence has a term for each coin.
          = 3 / 7  # Both tosses at once give $3/16$ against $4/16$: the same.
        """,
    )
    d.exercise(
        "Of two hypotheses, the first has prior probability $q$. Each of $n$ independent observations is "
        "$R$ times as probable under the first as under the second. "
        "What is the first one's posterior probability?",
        hint="Only the ratio matters, so call the two probabilities of each observation $Rc$ and $c$.",
        fresh=True,
        solution=r"""
        let q: probability  # the prior probability of the first hypothesis
        let n: size         # the number of observations
        let R: positive     # the likelihood ratio of each observation
        let c: positive     # the probability of each observation under the second hypothesis

        q * Product(R * c, (i, 1, n)) / (q * Product(R * c, (i, 1, n)) + (1 - q) * Product(c, (i, 1, n)))
          = q * R^n * c^n / (q * R^n * c^n + (1 - q) * c^n)  # Each product has $n$ equal factors.
          = q * R^n / (q * R^n + 1 - q)                      # Cancel $c^n$.
        """,
    )

    d.afresh()
    d.keep(r"""
    let K: size                    # the number of hypotheses
    let n: size                    # the number of observations
    let p: simplex(K)              # the prior probability of each hypothesis
    let L: matrix(n, K, positive)  # the probability of each observation (row) under each hypothesis
    let k: size                    # one of the hypotheses
    let m: size                    # the observation that has just arrived
    given k <= K
    given m <= n

    define joint(k, m) = p[k] * Product(L[i, k], (i, 1, m))
    define evidence(m) = Sum(joint(j, m), (j, 1, K))
    define batch(k, m) = joint(k, m) / evidence(m)
    define forecast(m) = Sum(L[m, j] * batch(j, m - 1), (j, 1, K))

    lemma start
    batch(k, 0) = p[k]

    lemma forecast
    forecast(m) = evidence(m) / evidence(m - 1)

    lemma step
    L[m, k] * batch(k, m - 1) / forecast(m) = batch(k, m)  by forecast

    let E: vector(n + 1, positive)  # any positive numbers

    lemma telescope
    Product(E[m + 1] / E[m], (m, 1, n)) = E[n + 1] / E[1]

    lemma all-steps
    p[k] * Product(L[m, k] / forecast(m), (m, 1, n))
      = joint(k, n) / Product(evidence(m) / evidence(m - 1), (m, 1, n))  by forecast
      = batch(k, n)  by telescope(E = Vector(evidence(m - 1), (m, 1, n + 1)))

    lemma order
    joint(k, n) = p[k] * Product(L[i, k], (i, m + 1, n)) * Product(L[i, k], (i, 1, m))
    """)
    d.formula("forecast", of="forecast", meaning="the probability of observation $m$, given those before it")
    d.formula("posterior", of="step", meaning="the probability of hypothesis $k$ after $m$ observations")
