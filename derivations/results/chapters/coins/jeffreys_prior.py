"""A prior made from the Fisher information is Beta(½, ½), whether one works with the chance or the odds."""

from derivations.results.writing import Derivation, result


@result(
    "jeffreys-prior",
    title="Jeffreys' prior",
    order=90,
    aliases=(
        "Fisher information",
        "arcsine distribution",
        "uninformative prior",
        "reference prior",
        "log-odds",
    ),
)
def derive(d: Derivation) -> None:
    d.use("Bernoulli", "BetaPdf")
    d.write(r"""
    let theta: probability                          # the chance of heads
    define information = 1 / (theta * (1 - theta))  # the Fisher information of one toss, worked out below
    """)
    d.find(
        r"""
        let alpha: positive  # the first shape of Jeffreys' prior
        let beta: positive   # its second shape
        """,
        matching=("sqrt(information)", "BetaPdf(theta, alpha, beta)"),
        in_terms_of="theta",
        up_to="factor",
    )
    d.write(r"""
    lemma information  # The Fisher information is the mean squared slope of one toss's log-likelihood.
    Sum(Bernoulli(x, theta) * diff(log(Bernoulli(x, theta)), theta)^2, (x, 0, 1))
      # Write out the two outcomes: tails, then heads.
      = (1 - theta) * diff(log(1 - theta), theta)^2 + theta * diff(log(theta), theta)^2
      = (1 - theta) * (-1 / (1 - theta))^2 + theta * (1 / theta)^2  # Differentiate.
      = 1 / (1 - theta) + 1 / theta                                 # [routine] Square, and cancel.
      = 1 / (theta * (1 - theta))                                   # [routine] Add the fractions.

    lemma prior  # Its square root, scaled to area 1, is a Beta density.
    sqrt(information) / Integral(sqrt(information), (theta, 0, 1))
      # One over a square root is the power −½. Write that as ½ − 1, to show the shapes.
      = theta^(1/2 - 1) * (1 - theta)^(1/2 - 1)
          / Integral(theta^(1/2 - 1) * (1 - theta)^(1/2 - 1), (theta, 0, 1))
      # This is the Beta integral. It is finite, although the integrand is unbounded.
      = theta^(1/2 - 1) * (1 - theta)^(1/2 - 1) / Beta(1/2, 1/2)
          by beta-gamma-integrals.beta(alpha = 1/2, beta = 1/2)
      = BetaPdf(theta, alpha, beta)  # This is the Beta density with both shapes ½.

    lemma density  # Its constant is $\pi$.
    BetaPdf(theta, alpha, beta)
      # Write the Beta function through $\Gamma$.
      = Gamma(1) / Gamma(1/2)^2 * (1 / sqrt(theta * (1 - theta)))
          by beta-gamma-integrals.beta-through-gamma(alpha = 1/2, beta = 1/2)
      = 1 / (pi * sqrt(theta * (1 - theta)))  # $\Gamma(1) = 1$ and $\Gamma(1/2) = \sqrt{\pi}$.

    let phi: real                         # the log-odds of heads
    define q = exp(phi) / (1 + exp(phi))  # the chance of heads at log-odds $\phi$

    lemma stretch  # A chance near 0 or 1 hardly moves when the log-odds do.
    diff(q, phi)
      = exp(phi) / (1 + exp(phi))^2  # Use the quotient rule.
      = q * (1 - q)                  # Recognise $q$, and $1 - q = 1/(1 + e^\phi)$.

    lemma rescaled  # On the new scale, the information gains the derivative squared.
    Sum(Bernoulli(x, q) * diff(log(Bernoulli(x, q)), phi)^2, (x, 0, 1))
      # Write out the two outcomes, as before. The slopes are now in $\phi$.
      = (1 - q) * diff(log(1 - q), phi)^2 + q * diff(log(q), phi)^2
      # By the chain rule, each slope is the old one times the derivative of $q$.
      = (1 / (1 - q) + 1 / q) * diff(q, phi)^2
      = 1 / (q * (1 - q)) * diff(q, phi)^2  # [routine] Add the fractions.

    lemma invariance  # Its square root is the same prior, carried over to that scale.
    sqrt(Sum(Bernoulli(x, q) * diff(log(Bernoulli(x, q)), phi)^2, (x, 0, 1)))
      = sqrt(1 / (q * (1 - q)) * diff(q, phi)^2)  by rescaled  # Put in the information.
      = 1 / sqrt(q * (1 - q)) * diff(q, phi)                   # Take the root. The derivative is positive.
      # Apart from the constant $\pi$, this is the old density times the derivative.
      = pi * BetaPdf(q, alpha, beta) * diff(q, phi)  by density(theta = q)
    """)

    d.formula("fisher_information", of="information", meaning="the Fisher information of one toss")
    d.formula("alpha", of="prior")
    d.formula("beta", of="prior")
    d.formula("density", of="density", meaning=r"the density of Jeffreys' prior at $\theta$")
    d.formula("stretch", of="stretch", meaning="the derivative of the chance with respect to the log-odds")

    d.exercise(
        "Under Jeffreys' prior you see $n$ tails and no heads. How probable is heads on the next toss?",
        hint="Update the two shapes, and take the posterior mean.",
        names="n",
        solution=r"""
        let n: size  # the number of tosses

        Integral(theta * BetaPdf(theta, 1/2, n + 1/2), (theta, 0, 1))
          = (1/2) / (1/2 + n + 1/2)  # The mean is the first shape's share.
          = 1 / (2 * (n + 1))        # For large $n$, about half of what the rule of succession gives.
        """,
    )
    d.exercise(
        "The information is also minus the mean *second* derivative of the log-likelihood. "
        r"Work that out for one toss, in $\theta$.",
        hint=r"Differentiate $\log\theta$ and $\log(1 - \theta)$ twice, and weight each by its probability.",
        names="theta",
        solution=r"""
        -(theta * diff(log(theta), theta, 2) + (1 - theta) * diff(log(1 - theta), theta, 2))
          = theta / theta^2 + (1 - theta) / (1 - theta)^2  # Both second derivatives are negative.
          = 1 / (theta * (1 - theta))                      # Cancel and add. The two definitions agree.
        """,
    )
