"""Every update in this chapter is the same one: add up a statistic of the data, and count."""

from derivations.results.writing import Derivation, result


@result(
    "exponential-family",
    title="One update behind them all",
    order=80,
    aliases=("exponential family", "natural parameter", "sufficient statistic", "log-partition function"),
)
def derive(d: Derivation) -> None:
    d.use("Bernoulli", "Poisson", "Exponential", "Normal")
    d.write(r"""
    let n: size                 # the number of observations
    let d: size                 # the number of statistics of each
    let F: matrix(n, d)         # the statistics: row $i$ belongs to observation $i$
    let g: vector(n, positive)  # each observation's factor that is free of the parameter
    let phi: vector(d)          # the natural parameter
    let psi: real               # the log-normaliser at that parameter
    let chi: vector(d)          # the prior's imaginary total of the statistics
    let nu: real                # the prior's imaginary number of observations

    define s = Sum(row(F, i), (i, 1, n))  # the total of the statistics
    define G = Product(g[i], (i, 1, n))   # the product of the free factors
    # the likelihood at natural parameter $\mathbf{t}$ with log-normaliser $p$
    define L(t, p) = Product(g[i] * exp(t.T * row(F, i) - p), (i, 1, n))
    """)
    d.find(
        r"""
        let chi_n: vector(d)  # the posterior's total
        let nu_n: real        # the posterior's number of observations
        """,
        matching=("L(phi, psi) * exp(phi.T * chi - nu * psi)", "exp(phi.T * chi_n - nu_n * psi)"),
        in_terms_of="phi psi",
        up_to="factor",
    )
    d.write(r"""
    lemma likelihood  # The parameter meets the data only in $\mathbf{s}$ and $n$.
    L(phi, psi)
      = G * Product(exp(phi.T * row(F, i) - psi), (i, 1, n))  # Gather the free factors.
      = G * exp(Sum(phi.T * row(F, i) - psi, (i, 1, n)))      # Multiplying exponentials adds their exponents.
      # Take $\boldsymbol{\phi}$ out of the sum. The term $\psi$ occurs $n$ times.
      = G * exp(phi.T * s - n * psi)

    lemma update  # A prior shaped like the likelihood keeps its form.
    L(phi, psi) * exp(phi.T * chi - nu * psi)
      = G * exp(phi.T * s - n * psi) * exp(phi.T * chi - nu * psi)  by likelihood  # Put in the likelihood.
      = G * exp(phi.T * (chi + s) - (nu + n) * psi)  # Add the exponents, and collect like terms.
      = G * exp(phi.T * chi_n - nu_n * psi)          # Name the two new totals.

    let K: size          # the number of candidates for the parameter
    let P: matrix(K, d)  # their natural parameters, one a row
    let q: vector(K)     # their log-normalisers

    # the prior's form, added up over the candidates
    define Z(u, v) = Sum(exp(row(P, k).T * u - v * q[k]), (k, 1, K))

    lemma evidence  # The evidence is a ratio of two normalising constants.
    Sum(L(row(P, k), q[k]) * (exp(row(P, k).T * chi - nu * q[k]) / Z(chi, nu)), (k, 1, K))
      # The prior's constant is the same for every candidate: take it outside.
      = 1 / Z(chi, nu) * Sum(L(row(P, k), q[k]) * exp(row(P, k).T * chi - nu * q[k]), (k, 1, K))
      # Make the update at each candidate.
      = 1 / Z(chi, nu) * Sum(G * exp(row(P, k).T * chi_n - nu_n * q[k]), (k, 1, K))
      = G * (Z(chi_n, nu_n) / Z(chi, nu))  # Take out $G$. What is left is $Z$ at the new totals.

    let x: real             # one observation
    let h: count            # one count
    let theta: probability  # a coin's chance of heads
    let r: positive         # a rate
    let mu: real            # a mean
    let sigma: positive     # a known standard deviation

    lemma coin  # A toss.
    Bernoulli(x, theta)
      = theta^x * (1 - theta)^(1 - x)                   # Write out the definition.
      = exp(x * log(theta) + (1 - x) * log(1 - theta))  # Write it through its logarithm.
      # Collect the terms in $x$. The natural parameter is the logarithm of the odds.
      = exp(log(theta / (1 - theta)) * x - log(1 / (1 - theta)))

    lemma poisson  # A Poisson count.
    Poisson(h, r)
      # Write out the definition.
      = r^h * exp(-r) / factorial(h)
      # Move the power into the exponent. The natural parameter is $\log r$, and $\psi$ is $r$.
      = 1 / factorial(h) * exp(log(r) * h - r)

    lemma waiting  # A waiting time.
    Exponential(x, r)
      = r * exp(-r * x)           # Write out the definition.
      = exp(-r * x - log(1 / r))  # Move the factor $r$ into the exponent. The natural parameter is $-r$.

    lemma normal  # A measurement with known noise.
    Normal(x, mu, sigma^2)
      # Write out the definition.
      = exp(-(x - mu)^2 / (2 * sigma^2)) / sqrt(2 * pi * sigma^2)
      # Expand the square, and set apart what is free of $\mu$. The natural parameter is $\mu/\sigma^2$.
      = Normal(x, 0, sigma^2) * exp(mu / sigma^2 * x - mu^2 / (2 * sigma^2))
    """)

    d.formula("chi_n", of="update")
    d.formula("nu_n", of="update")
    d.formula("evidence", of="evidence", meaning="the probability of the data, averaged over the candidates")

    d.exercise(
        r"A coin's log-normaliser, in terms of its natural parameter $u$, is $\log(1 + e^u)$. "
        r"Find its derivative at $u = \log(\theta/(1 - \theta))$.",
        hint=r"Differentiate first. Then put in $e^u = \theta/(1 - \theta)$.",
        names="theta",
        solution=r"""
        at(diff(log(1 + exp(u)), u), u, log(theta / (1 - theta)))
          = at(exp(u) / (1 + exp(u)), u, log(theta / (1 - theta)))  # Use the chain rule.
          = theta / (1 - theta) / (1 + theta / (1 - theta))  # Put in the odds.
          = theta  # This is the mean of a toss. The slope of the log-normaliser gives the mean.
        """,
    )
    d.exercise(
        r"A geometric count has probability $\theta (1 - \theta)^h$. "
        "What is its natural parameter, when the statistic is $h$?",
        hint="Take the logarithm, and read off what multiplies $h$.",
        names="theta",
        solution=r"""
        log(theta * (1 - theta)^(h + 1)) - log(theta * (1 - theta)^h)
          # The coefficient of $h$ is what the logarithm gains when $h$ grows by 1; $\log\theta$ cancels.
          = (h + 1) * log(1 - theta) - h * log(1 - theta)
          = log(1 - theta)  # What remains, $\log\theta$, is $-\psi$.
        """,
    )
