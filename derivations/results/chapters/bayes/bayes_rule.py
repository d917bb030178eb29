"""The posterior is the likelihood times the prior, divided by the evidence."""

from derivations.results.writing import Derivation, result


@result(
    "bayes-rule",
    title="Bayes' rule",
    order=10,
    headline="bayes",
    aliases=(
        "Bayes' theorem",
        "likelihood",
        "prior",
        "posterior",
        "evidence",
        "law of total probability",
        "posterior odds",
        "conjugacy",
        "frequentist",
        "base rate",
    ),
)
def derive(d: Derivation) -> None:
    d.write(r"""
    let H: random count  # the true hypothesis, by its number in a list
    let D: event         # the data that we saw

    lemma bayes  # The posterior is the likelihood times the prior, over the evidence.
    p(H | D)
      # Among the cases with these data, take the share in which this hypothesis holds too.
      = p(H, D) / p(D)
      # The product rule: both happen if the hypothesis holds, and then gives these data.
      = p(D | H) * p(H) / p(D)

    lemma evidence  # The evidence is the likelihood, averaged over the prior.
    p(D)
      = Sum(p(H, D), H)          # The sum rule: the data come with exactly one of the hypotheses.
      = Sum(p(D | H) * p(H), H)  # Use the product rule on each term.

    lemma adds-up  # The posterior probabilities add up to 1.
    Sum(p(H | D), H)
      = Sum(p(D | H) * p(H) / p(D), H)  # Put in Bayes' rule.
      = Sum(p(D | H) * p(H), H) / p(D)  # The evidence is the same in every term, so it comes out.
      = 1                               # The numerator is the evidence.

    lemma proportional  # The posterior is proportional to the likelihood times the prior.
    p(H | D)
      propto(H) p(D | H) * p(H)  # Drop the evidence $p(D)$, which does not depend on $H$.

    let j: count  # the number of one hypothesis
    let k: count  # the number of a rival hypothesis

    lemma odds-form  # The posterior odds are the likelihood ratio times the prior odds.
    p(H = j | D) / p(H = k | D)
      # Use Bayes' rule above and below. The evidence is the same in both, and cancels.
      = p(D | H = j) * p(H = j) / (p(D | H = k) * p(H = k))
      # Put the likelihoods together, and the priors.
      = (p(D | H = j) / p(D | H = k)) * (p(H = j) / p(H = k))
    """)

    d.afresh()
    d.write(r"""
    let n: size                     # the number of observations
    let H: random count             # the true hypothesis, by its number in a list
    let x: random vector(n, count)  # the observations
    given iid(x | H)  # under each hypothesis, the observations are independent and share one distribution

    lemma log-form  # In logarithms, each observation adds one term.
    log(p(H | x))
      # Take the logarithm of Bayes' rule. That of the evidence is free of $H$.
      = log(p(x | H)) + log(p(H)) + const(H)
      # The probabilities of independent observations multiply.
      = log(Product(p(x[i] | H), (i, 1, n))) + log(p(H)) + const(H)
      # The logarithm of a product is a sum.
      = Sum(log(p(x[i] | H)), (i, 1, n)) + log(p(H)) + const(H)
    """)

    d.afresh()
    d.write(r"""
    let H: event     # the hypothesis is true
    let D: event     # the data turn out as we saw them
    given Pr(H) > 0  # the prior allows the hypothesis
    given Pr(D) > 0  # what we saw was possible

    lemma events  # Bayes' rule holds for any two events that can happen, even if not together.
    Pr(H | D)
      = Pr(H and D) / Pr(D)        # This is what a conditional probability means.
      = Pr(D | H) * Pr(H) / Pr(D)  # Use the product rule. Nothing is divided by the likelihood.

    lemma ruled-out  # Data that a hypothesis forbids rule it out, whatever its prior.
    suppose Pr(D | H) = 0
    Pr(H | D)
      = Pr(D | H) * Pr(H) / Pr(D)  # This is Bayes' rule.
      = 0                          # The likelihood is 0.
    """)

    d.afresh()
    d.write(r"""
    let K: size         # the number of hypotheses
    let H: random size  # the true hypothesis, by its number
    let D: event        # the data turn out as we saw them

    lemma finite-list  # Over a list of $K$ hypotheses, the sum rule has $K$ terms, and some may be 0.
    Pr(D and H <= K)
      = Sum(Pr(D and H = k), (k, 1, K))  # Split the event by which hypothesis is the true one.
    """)

    d.afresh()
    d.write(r"""
    let q: probability  # the prevalence: the prior probability of disease
    let s: nonnegative  # the probability of the result in the sick
    let f: positive     # the probability of the result in the healthy
    let H: event        # you have the disease
    let D: event        # the test gives the result that you got
    given Pr(H) = q          # the prior
    given Pr(D | H) = s      # the likelihood of disease
    given Pr(D | not H) = f  # the likelihood of health

    lemma test-evidence  # The result can come about in two ways.
    Pr(D)
      = Pr(D and H) + Pr(D and not H)                  # You are either sick or healthy.
      = Pr(D | H) * Pr(H) + Pr(D | not H) * Pr(not H)  # Use the product rule on each term.
      = s * q + f * (1 - q)                            # Put in the likelihoods and the prior.

    lemma test-posterior  # The posterior is the share of the evidence that comes from the sick.
    Pr(H | D)
      = Pr(D | H) * Pr(H) / Pr(D)      # This is Bayes' rule.
      = s * q / (s * q + f * (1 - q))  # Put in the likelihood, the prior and the evidence.
    """)
    d.formula("test_evidence", of="test-evidence", meaning="the probability of the test's result")
    d.formula("test_posterior", of="test-posterior", meaning="the probability of disease, given the result")

    d.exercise(
        "One coin in a hundred has heads on both sides; the rest are fair. "
        "You pick one and toss five heads in a row. What is the probability that it has two heads?",
        hint="The two likelihoods are 1 and $(1/2)^5$.",
        fresh=True,
        solution=r"""
        1 * 0.01 / (1 * 0.01 + (1/2)^5 * 0.99)
          = 32 / (32 + 99)  # Start from Bayes' rule, and multiply above and below by 3,200.
          = 32 / 131        # The coin is still more likely to be fair.
        """,
    )
    d.slip(
        "A disease has prevalence $q$. A test is positive with probability $s$ in the sick and $f$ in the "
        "healthy. This is meant to be the probability of disease after two independent positive tests. "
        "Which line is wrong?",
        hint="Follow the prior from line to line.",
        fresh=True,
        steps=r"""
        let q: probability  # the prevalence
        let s: probability  # the chance of a positive test in the sick
        let f: probability  # the chance of a positive test in the healthy

        s^2 * q / (s^2 * q + f^2 * (1 - q))
          = s^2 / (s^2 + f^2)    # Cancel the prior.
          = 1 / (1 + f^2 / s^2)  # Divide above and below by $s^2$.
          = 1 / (1 + (f / s)^2)  # Only the ratio of the two chances matters.
        """,
        wrong="s^2 / (s^2 + f^2)",
        mended="s^2 / (s^2 + f^2 * (1 - q) / q)",
        explanation="The two terms below have different priors, $q$ and $1 - q$. "
        "They cancel only if $q$ is one half.",
    )

    d.afresh()
    d.write(r"""
    let alpha: positive  # the prior's first shape
    let beta: positive   # the prior's second shape

    theta ~ Beta(alpha, beta)  # a coin's chance of heads
    x ~ Bernoulli(theta)       # one toss, 1 for heads and 0 for tails
    """)
    d.find(
        r"""
        let alpha_n: positive  # the first shape after the toss
        let beta_n: positive   # the second shape after the toss
        """,
        matching=("p(x | theta) * p(theta)", "Beta(theta | alpha_n, beta_n)"),
        in_terms_of="theta",
        up_to="factor",
    )
    d.write(r"""
    lemma conjugate  # After one toss, a Beta prior keeps its form.
    p(x | theta) * p(theta)
      # Write out both, and drop the prior's constant, which does not depend on $\theta$.
      propto(theta) theta^x * (1 - theta)^(1 - x) * theta^(alpha - 1) * (1 - theta)^(beta - 1)
      # Add the powers of $\theta$, and those of $1 - \theta$.
      = theta^(alpha + x - 1) * (1 - theta)^(beta + (1 - x) - 1)
      # Name the new shapes: each is one more than its power.
      = theta^(alpha_n - 1) * (1 - theta)^(beta_n - 1)
      # Divide by the constant, free of $\theta$, that makes this a Beta density.
      propto(theta) Beta(theta | alpha_n, beta_n)

    lemma already-normalised  # That Beta density has area 1, as the posterior must.
    Integral(Beta(theta | alpha_n, beta_n), (theta, 0, 1))
      = 1  # Every Beta density integrates to 1.
    """)
    d.formula("alpha_n", of="conjugate")
    d.formula("beta_n", of="conjugate")

    d.afresh()
    d.keep(r"""
    let K: size  # the number of hypotheses
    let k: size  # one of the hypotheses
    given k <= K
    let M: size                    # the number of possible outcomes
    let J: matrix(K, M, positive)  # the probability of each hypothesis (row) with each outcome (column)
    let o: size                    # the outcome that we saw
    given o <= M

    define before(k) = Sum(J[k, m], (m, 1, M))
    define explains(k) = J[k, o] / before(k)
    define after(k) = J[k, o] / Sum(J[j, o], (j, 1, K))

    lemma rule
    after(k) = explains(k) * before(k) / Sum(explains(j) * before(j), (j, 1, K))

    let n: size                    # the number of observations
    let p: simplex(K)              # the prior probability of each hypothesis
    let L: matrix(n, K, positive)  # the probability of each observation (row) under each hypothesis

    define likelihood(k) = Product(L[i, k], (i, 1, n))
    define evidence = Sum(likelihood(j) * p[j], (j, 1, K))  # the probability of the data
    define posterior(k) = likelihood(k) * p[k] / evidence

    lemma total
    Sum(posterior(j), (j, 1, K)) = 1

    lemma shape
    posterior(k) propto(k) likelihood(k) * p[k]

    lemma odds
    posterior(k) / posterior(1) = p[k] / p[1] * Product(L[i, k] / L[i, 1], (i, 1, n))

    lemma logarithm
    log(posterior(k)) = Sum(log(L[i, k]), (i, 1, n)) + log(p[k]) - log(evidence)
    """)
    d.formula("evidence", of="total")
    d.formula("posterior", "posterior(k)", of="shape", meaning="the posterior probability of hypothesis $k$")
    d.formula("odds", of="odds", meaning="the posterior odds of hypothesis $k$ against the first")
    d.formula(
        "log_posterior",
        of="logarithm",
        meaning="the logarithm of the posterior probability of hypothesis $k$",
    )
