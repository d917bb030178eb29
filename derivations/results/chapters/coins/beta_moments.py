"""The Beta family: where a belief about a coin is centred, how wide it is, and what shapes it can take."""

from derivations.results.writing import Derivation, result


@result(
    "beta-moments",
    title="The Beta distribution",
    order=20,
    aliases=("Beta mean", "Beta variance", "uniform prior", "flat prior", "concentration"),
)
def derive(d: Derivation) -> None:
    d.use("BetaPdf")
    d.write(r"""
    let theta: probability  # the chance of heads
    let alpha: positive     # the first shape, which pulls towards heads
    let beta: positive      # the second shape, which pulls towards tails

    define f(t) = BetaPdf(t, alpha, beta)  # the density of the belief, at $t$

    lemma mean  # The mean is the first shape's share.
    Integral(theta * f(theta), (theta, 0, 1))
      # Take the constant outside. The extra $\theta$ raises the first power by one.
      = 1 / Beta(alpha, beta) * Integral(theta^alpha * (1 - theta)^(beta - 1), (theta, 0, 1))
      # This is the Beta integral with shapes $\alpha + 1$ and $\beta$.
      = Beta(alpha + 1, beta) / Beta(alpha, beta)  by beta-gamma-integrals.beta(alpha = alpha + 1)
      # Step the first shape down by one.
      = alpha / (alpha + beta) * Beta(alpha, beta) / Beta(alpha, beta)  by beta-gamma-integrals.beta-step
      = alpha / (alpha + beta)  # [routine] Cancel the Beta function.

    lemma second-moment  # The mean of $\theta^2$ takes two such steps.
    Integral(theta^2 * f(theta), (theta, 0, 1))
      # As before, but the first power goes up by two.
      = Beta(alpha + 2, beta) / Beta(alpha, beta)
      # Step down from $\alpha + 2$ to $\alpha + 1$.
      = (alpha + 1) / (alpha + beta + 1) * (Beta(alpha + 1, beta) / Beta(alpha, beta))
          by beta-gamma-integrals.beta-step(alpha = alpha + 1)
      # Step down once more, and cancel.
      = (alpha + 1) / (alpha + beta + 1) * (alpha / (alpha + beta))  by beta-gamma-integrals.beta-step

    define mu = alpha / (alpha + beta)  # the mean

    lemma variance  # At a fixed mean, the variance falls as $\alpha + \beta$ grows.
    Integral((theta - mu)^2 * f(theta), (theta, 0, 1))
      # Expand the square and integrate term by term.
      = Integral(theta^2 * f(theta), (theta, 0, 1)) - 2 * mu * Integral(theta * f(theta), (theta, 0, 1))
          + mu^2 * Integral(f(theta), (theta, 0, 1))
      # The first two integrals were found above, and a density integrates to 1.
      = (alpha + 1) / (alpha + beta + 1) * mu - 2 * mu * mu + mu^2
          by second-moment; mean; beta-gamma-integrals.beta-total
      # [routine] Take out $\mu$.
      = mu * ((alpha + 1) / (alpha + beta + 1) - mu)
      # [routine] Bring the bracket over one denominator.
      = mu * ((alpha + 1 - mu * (alpha + beta) - mu) / (alpha + beta + 1))
      # Since $\mu(\alpha + \beta) = \alpha$, these cancel.
      = mu * (1 - mu) / (alpha + beta + 1)
      # Write out $\mu$, and $1 - \mu = \beta/(\alpha + \beta)$.
      = alpha * beta / ((alpha + beta)^2 * (alpha + beta + 1))

    lemma uniform  # Beta(1, 1) is the uniform density.
    BetaPdf(theta, 1, 1)
      # Both powers are 0.
      = 1 / Beta(1, 1)
      # Write the Beta function through $\Gamma$.
      = Gamma(2) / (Gamma(1) * Gamma(1))  by beta-gamma-integrals.beta-through-gamma(alpha = 1, beta = 1)
      = 1  # These are $1!$ and $0!$, both 1.

    lemma mirror  # Swapping heads with tails swaps the shapes.
    BetaPdf(1 - theta, beta, alpha)
      = (1 - theta)^(beta - 1) * theta^(alpha - 1) / Beta(beta, alpha)  # Write out the density.
      = f(theta)  # The Beta function is symmetric, as its formula through $\Gamma$ shows.
    """)

    d.formula("mean", of="mean", meaning="the mean")
    d.formula("variance", of="variance", meaning="the variance")
    d.formula("density", of="mirror", meaning=r"the density at $\theta$")

    d.exercise(
        r"You want a Beta density with mean $\mu$ and variance $v$. What must $\alpha + \beta$ be?",
        hint=r"The variance is $\mu(1 - \mu)$ divided by $\alpha + \beta + 1$.",
        names="mu v",
        solution=r"""
        define v = mu * (1 - mu) / (alpha + beta + 1)  # the variance

        alpha + beta
          = (alpha + beta + 1) - 1  # Add and subtract 1.
          = mu * (1 - mu) / v - 1   # The bracket is $\mu(1 - \mu)$ over the variance.
        """,
    )
    d.exercise(
        "You toss the same coin twice. Under this belief, what is the probability of heads, then tails?",
        hint=r"For a known coin it is $\theta(1 - \theta)$. Average that, using the two moments above.",
        names="alpha beta",
        solution=r"""
        Integral(theta * (1 - theta) * f(theta), (theta, 0, 1))
          # Multiply out.
          = Integral(theta * f(theta), (theta, 0, 1)) - Integral(theta^2 * f(theta), (theta, 0, 1))
          # Put in the two moments.
          = mu - (alpha + 1) / (alpha + beta + 1) * mu
          # Simplify. It is less than $\mu(1 - \mu)$: a first head makes tails less likely.
          = alpha * beta / ((alpha + beta) * (alpha + beta + 1))
        """,
    )
