"""The posterior is the likelihood times the prior, divided by the evidence."""

from derivations.results.writing import Derivation, result


@result(
    "bayes-rule",
    title="Bayes' rule",
    order=10,
    aliases=(
        "Bayes' theorem",
        "likelihood",
        "prior",
        "posterior",
        "evidence",
        "marginal likelihood",
        "conjugacy",
        "frequentist",
        "base rate",
    ),
)
def derive(d: Derivation) -> None:
    d.use("Bernoulli", "BetaPdf")
    d.write(r"""
    let K: size                    # the number of hypotheses, of which exactly one is true
    let k: size                    # one of the hypotheses
    given k <= K
    let M: size                    # the number of possible outcomes
    let J: matrix(K, M, positive)  # the probability of each hypothesis (row) with each outcome (column)
    let o: size                    # the outcome that we saw
    given o <= M

    define before(k) = Sum(J[k, m], (m, 1, M))  # the probability of hypothesis $k$: its row's total
    define explains(k) = J[k, o] / before(k)    # the probability of the outcome, given hypothesis $k$
    define after(k) = J[k, o] / Sum(J[j, o], (j, 1, K))  # the probability of $k$, given the outcome

    lemma rule  # Bayes' rule turns one conditional probability into the other.
    after(k)
      # To condition on an outcome is to keep its column, and divide by the column's total.
      = J[k, o] / Sum(J[j, o], (j, 1, K))
      # The product rule: a cell is its share of its row, times the row's total.
      = explains(k) * before(k) / Sum(J[j, o], (j, 1, K))
      # The same holds for every cell of the column.
      = explains(k) * before(k) / Sum(explains(j) * before(j), (j, 1, K))

    let n: size                    # the number of observations
    let p: simplex(K)              # the prior: each hypothesis's probability before the data
    let L: matrix(n, K, positive)  # the probability of each observation (row) under each hypothesis

    # the probability of all the data under hypothesis $k$, if the observations are independent
    define likelihood(k) = Product(L[i, k], (i, 1, n))
    define evidence = Sum(likelihood(j) * p[j], (j, 1, K))  # the probability of the data
    define posterior(k) = likelihood(k) * p[k] / evidence   # the probability of $k$, given the data

    lemma total  # The posterior probabilities add up to 1.
    Sum(posterior(j), (j, 1, K))
      # The evidence is the same for every hypothesis, so it comes out of the sum.
      = Sum(likelihood(j) * p[j], (j, 1, K)) / evidence
      = 1  # The numerator is the evidence.

    lemma shape  # The posterior is proportional to the likelihood times the prior.
    posterior(k)
      propto(k) likelihood(k) * p[k]  # Drop the evidence, which does not depend on $k$.

    lemma odds  # Each observation multiplies the odds by its own ratio.
    posterior(k) / posterior(1)
      # The evidence cancels.
      = likelihood(k) * p[k] / (likelihood(1) * p[1])
      # Pair the factors of the two likelihoods, observation by observation.
      = p[k] / p[1] * Product(L[i, k] / L[i, 1], (i, 1, n))

    lemma logarithm  # In logarithms, each observation adds one term.
    log(posterior(k))
      = log(likelihood(k)) + log(p[k]) - log(evidence)            # A logarithm turns products into sums.
      = Sum(log(L[i, k]), (i, 1, n)) + log(p[k]) - log(evidence)  # The likelihood is a product too.

    let theta: probability  # a coin's chance of heads
    let x: binary           # one toss, 1 for heads
    let alpha: positive     # the first shape of the coin's Beta prior
    let beta: positive      # its second shape
    """)
    d.find(
        r"""
        let alpha_n: positive  # the first shape after the toss
        let beta_n: positive   # the second shape after the toss
        """,
        matching=("Bernoulli(x, theta) * BetaPdf(theta, alpha, beta)", "BetaPdf(theta, alpha_n, beta_n)"),
        in_terms_of="theta",
        up_to="factor",
    )
    d.write(r"""
    lemma conjugate  # After one toss, a Beta prior is a Beta again.
    Bernoulli(x, theta) * BetaPdf(theta, alpha, beta)
      # Write out both, and drop the prior's constant, which does not depend on $\theta$.
      propto(theta) theta^x * (1 - theta)^(1 - x) * theta^(alpha - 1) * (1 - theta)^(beta - 1)
      # Add the powers of $\theta$, and those of $1 - \theta$.
      = theta^(alpha_n - 1) * (1 - theta)^(beta_n - 1)
      propto(theta) BetaPdf(theta, alpha_n, beta_n)  # Divide by the constant that makes this a Beta density.

    lemma already-normalised  # That Beta density has area 1, so it is the posterior itself.
    Integral(BetaPdf(theta, alpha_n, beta_n), (theta, 0, 1))
      # Every Beta density integrates to 1.
      = 1  by beta-gamma-integrals.beta-total(alpha = alpha_n, beta = beta_n)
    """)

    d.formula("evidence", of="total")
    d.formula("posterior", "posterior(k)", of="shape", meaning="the posterior probability of hypothesis $k$")
    d.formula("odds", of="odds", meaning="the posterior odds of hypothesis $k$ against the first")
    d.formula(
        "log_posterior",
        of="logarithm",
        meaning="the logarithm of the posterior probability of hypothesis $k$",
    )
    d.formula("alpha_n", of="conjugate")
    d.formula("beta_n", of="conjugate")

    d.exercise(
        "One coin in a hundred has heads on both sides; the rest are fair. "
        "You pick one and toss five heads in a row. What is the probability that it has two heads?",
        hint="The two likelihoods are 1 and $(1/2)^5$.",
        fresh=True,
        solution=r"""
        1 * (1/100) / (1 * (1/100) + (1/2)^5 * (99/100))
          = 32 / (32 + 99)  # Multiply above and below by $100 \times 32$.
          = 32 / 131        # It is still more likely to be fair.
        """,
    )
    d.slip(
        "A disease has prevalence $p$. A test is positive with probability $s$ in the sick and $f$ in the "
        "healthy. This is meant to be the probability of disease after two independent positive tests. "
        "Which line is wrong?",
        hint="Follow the prior from line to line.",
        fresh=True,
        steps=r"""
        let p: probability  # the prevalence
        let s: probability  # the chance of a positive test in the sick
        let f: probability  # the chance of a positive test in the healthy

        p * Product(s, (i, 1, 2)) / (p * Product(s, (i, 1, 2)) + (1 - p) * Product(f, (i, 1, 2)))
          = s^2 * p / (s^2 * p + f^2 * (1 - p))  # Each likelihood has two equal factors.
          = s^2 / (s^2 + f^2)                    # Cancel the prior.
          = 1 / (1 + (f / s)^2)                  # Divide above and below by $s^2$.
        """,
        wrong="s^2 / (s^2 + f^2)",
        mended="s^2 / (s^2 + f^2 * (1 - p) / p)",
        explanation="The two terms below have different priors, $p$ and $1 - p$. "
        "They cancel only if $p = 1/2$.",
    )
