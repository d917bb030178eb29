"""How probable the counts were, and why the next count is negative binomial and not Poisson."""

from derivations.results.writing import Derivation, result


@result(
    "poisson-predictive",
    title="Predicting the next count",
    order=60,
    aliases=(
        "negative binomial distribution",
        "Gamma-Poisson mixture",
        "Poisson marginal likelihood",
        "overdispersion",
    ),
)
def derive(d: Derivation) -> None:
    d.use("Poisson", "GammaPdf")
    d.write(r"""
    let n: size                 # the number of counts so far
    let k: vector(n, count)     # those counts
    let t: vector(n, positive)  # their exposures
    let r: positive             # the unknown rate, in events per unit of exposure
    let a: positive             # the prior's shape
    let b: positive             # the prior's rate parameter

    define s = Sum(k[i], (i, 1, n))                             # the total count
    define T = Sum(t[i], (i, 1, n))                             # the total exposure
    define a_n = a + s                                          # the posterior's shape
    define b_n = b + T                                          # the posterior's rate parameter
    define C = Product(t[i]^k[i] / factorial(k[i]), (i, 1, n))  # the likelihood's factors without the rate

    lemma evidence  # The evidence is $C$ times the prior's constant over the posterior's.
    Integral(Product(Poisson(k[i], r * t[i]), (i, 1, n)) * GammaPdf(r, a, b), (r, 0, oo))
      # Multiply likelihood by prior as on the last page, and take the constants outside.
      = C * (b^a / Gamma(a)) * Integral(r^(a_n - 1) * exp(-b_n * r), (r, 0, oo))  by poisson-gamma.joint
      # This is the Gamma integral.
      = C * (b^a / Gamma(a)) * (Gamma(a_n) / b_n^a_n)  by beta-gamma-integrals.gamma(a = a_n, b = b_n)

    let t_new: positive  # the exposure to come
    let k_new: count     # a number of events in it

    # the share of all the exposure that is already behind us
    define p = b_n / (b_n + t_new)
    # the predictive probability of $j$ events
    define P(j) = Integral(Poisson(j, r * t_new) * GammaPdf(r, a_n, b_n), (r, 0, oo))
    define mu = t_new * (a_n / b_n)  # the count expected at the posterior mean rate

    lemma predictive  # The next count is negative binomial.
    P(k_new)
      # Write out the Poisson probability and the posterior.
      = Integral((r * t_new)^k_new / factorial(k_new) * exp(-r * t_new) * (b_n^a_n / Gamma(a_n)) * r^(a_n - 1)
          * exp(-b_n * r), (r, 0, oo))
      # Take the constants outside, and add the exponents of each base.
      = t_new^k_new / factorial(k_new) * (b_n^a_n / Gamma(a_n))
          * Integral(r^(a_n + k_new - 1) * exp(-(b_n + t_new) * r), (r, 0, oo))
      # This is the Gamma integral, with the future added to both parameters.
      = t_new^k_new / factorial(k_new) * (b_n^a_n / Gamma(a_n))
          * (Gamma(a_n + k_new) / (b_n + t_new)^(a_n + k_new))
          by beta-gamma-integrals.gamma(a = a_n + k_new, b = b_n + t_new)
      # Share out the power in the denominator between the two powers above it.
      = Gamma(a_n + k_new) / (Gamma(a_n) * factorial(k_new)) * (b_n / (b_n + t_new))^a_n
          * (t_new / (b_n + t_new))^k_new
      # The two fractions add up to 1, and the first is $p$.
      = Gamma(a_n + k_new) / (Gamma(a_n) * factorial(k_new)) * p^a_n * (1 - p)^k_new

    let u: positive  # the mean of any Poisson count

    lemma poisson-mean  # A Poisson count has the mean $u$.
    Sum(j * Poisson(j, u), (j, 0, oo))
      # The first term is 0. In the rest, cancel $j$ against the factorial and take one $u$ outside.
      = u * exp(-u) * Sum(u^(j - 1) / factorial(j - 1), (j, 1, oo))
      = u  # The series is that of $e^u$.

    # Its mean squared distance from $\mu$ is $u$, plus the squared distance of its mean.
    lemma poisson-spread
    Sum((j - mu)^2 * Poisson(j, u), (j, 0, oo))
      # Multiply out, and write $j^2$ as $j(j - 1) + j$.
      = Sum((j * (j - 1) + (1 - 2 * mu) * j + mu^2) * Poisson(j, u), (j, 0, oo))
      # In the same way $j(j - 1)$ cancels two factors of the factorial, and averages to $u^2$.
      = u^2 + (1 - 2 * mu) * u + mu^2
      = u + (u - mu)^2  # Collect the square.

    # the negative binomial probability of $j$
    define Q(j) = Gamma(a_n + j) / (Gamma(a_n) * factorial(j)) * p^a_n * (1 - p)^j

    lemma mean  # The expected count is the exposure times the posterior mean.
    Sum(j * Q(j), (j, 0, oo))
      # Sum at a known rate first. That gives the Poisson mean, the rate times the exposure.
      = Integral(r * t_new * GammaPdf(r, a_n, b_n), (r, 0, oo))
      = t_new * Integral(r * GammaPdf(r, a_n, b_n), (r, 0, oo))   # Take the exposure outside.
      = mu  by beta-gamma-integrals.gamma-mean(a = a_n, b = b_n)  # The integral is the posterior mean.

    lemma variance  # Doubt about the rate makes the variance larger than the mean.
    Sum((j - mu)^2 * Q(j), (j, 0, oo))
      # Again sum at a known rate first. That gives the Poisson mean squared distance found above.
      = Integral((r * t_new + (r * t_new - mu)^2) * GammaPdf(r, a_n, b_n), (r, 0, oo))
      # The first term averages to $\mu$, as above. Take the exposure out of the square.
      = mu + t_new^2 * Integral((r - a_n / b_n)^2 * GammaPdf(r, a_n, b_n), (r, 0, oo))
      = mu + t_new^2 * (a_n / b_n^2)  by poisson-gamma.variance  # The integral is the posterior variance.
      = mu * (1 + t_new / b_n)  # Take out $\mu$, the variance of a Poisson count with this mean.
    """)

    d.summary("s", kind="count")
    d.summary("T", kind="positive")
    d.formula("evidence", of="evidence", meaning="the probability of the counts, averaged over the prior")
    d.formula(
        "probability",
        of="predictive",
        meaning="the probability of that many events in the exposure to come",
    )
    d.formula("p", of="predictive")
    d.formula("mean", of="mean", meaning="the expected count in the exposure to come")
    d.formula("variance", of="variance", meaning="the variance of that count")

    d.exercise(
        "The posterior has shape 3 and rate parameter 2 years. How probable is at least one event next year?",
        hint="Find the probability of none, which is the average of $e^{-r}$ over the posterior.",
        solution=r"""
        1 - Integral(Poisson(0, r) * GammaPdf(r, 3, 2), (r, 0, oo))
          = 1 - 4 * Integral(r^2 * exp(-3 * r), (r, 0, oo))  # Write out both and add the exponents.
          = 1 - 4 * (2 / 3^3)                                # This is the Gamma integral.
          = 19/27                                            # It is $1 - p^3$, with $p = 2/3$.
        """,
    )
    d.exercise(
        "Divide the predictive probability of $j + 1$ events by that of $j$. "
        "The probabilities rise for as long as this ratio is above 1.",
        hint=r"Use $\Gamma(z + 1) = z\,\Gamma(z)$. Most factors cancel.",
        names="a_n p j",
        solution=r"""
        let j: count  # a number of events

        P(j + 1) / P(j)
          # Put in the negative binomial twice, and cancel the common factors.
          = Gamma(a_n + j + 1) / Gamma(a_n + j) * (factorial(j) / factorial(j + 1)) * (1 - p)
          = (a_n + j) / (j + 1) * (1 - p)  # Each ratio leaves only its last factor.
        """,
    )
