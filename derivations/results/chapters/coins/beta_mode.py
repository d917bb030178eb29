"""Where a Beta density is highest, and why the usual formula needs both shapes above 1."""

from derivations.results.writing import Derivation, result


@result(
    "beta-mode",
    title="The peak of a Beta density",
    order=30,
    aliases=("Beta mode", "mode on the boundary", "U-shaped density", "unbounded density"),
)
def derive(d: Derivation) -> None:
    d.use("BetaPdf")
    d.write(r"""
    let theta: probability  # the chance of heads
    let alpha: positive     # the first shape
    let beta: positive      # the second shape

    define f(t) = BetaPdf(t, alpha, beta)  # the density at $t$
    """)
    d.find(
        "let theta_hat: real  # where the slope is zero: the mode, if both shapes are above 1",
        stationary="log(f(theta))",
        in_terms_of="theta",
    )
    d.write(r"""
    lemma slope  # The slope of the log-density has one term for each shape.
    diff(log(f(theta)), theta)
      # Take the logarithm of each factor.
      = diff((alpha - 1) * log(theta) + (beta - 1) * log(1 - theta) - log(Beta(alpha, beta)), theta)
      # Differentiate. The Beta function does not depend on $\theta$.
      = (alpha - 1) / theta - (beta - 1) / (1 - theta)

    lemma stationary  # The slope can vanish only at $\hat\theta$.
    suppose alpha + beta != 2
    (alpha - 1) / theta - (beta - 1) / (1 - theta)
      # Bring both terms over one denominator, and collect the multiples of $\theta$.
      = (alpha - 1 - (alpha + beta - 2) * theta) / (theta * (1 - theta))
      = (alpha + beta - 2) * (theta_hat - theta) / (theta * (1 - theta))  # Take out $\alpha + \beta - 2$.

    lemma mode  # With both shapes above 1, $\hat\theta$ is the mode.
    suppose alpha > 1, beta > 1
    f(theta)
      # [routine] Write out the density.
      = theta^(alpha - 1) * (1 - theta)^(beta - 1) / Beta(alpha, beta)
      # Both powers are positive, so the numerator peaks at the first power's share of the two.
      <= theta_hat^(alpha - 1) * (1 - theta_hat)^(beta - 1) / Beta(alpha, beta)
          by coin-mle.peak(u = alpha - 1, v = beta - 1)
      = f(theta_hat)  # [routine] This is the density at $\hat\theta$.

    lemma unique  # It is the only one.
    suppose alpha > 1, beta > 1, theta != theta_hat
    f(theta)
      # Away from the peak the same bound is strict.
      < theta_hat^(alpha - 1) * (1 - theta_hat)^(beta - 1) / Beta(alpha, beta)
          by coin-mle.peak-unique(u = alpha - 1, v = beta - 1)
      = f(theta_hat)  # [routine] This is the density at $\hat\theta$.

    lemma falling  # If the first shape is the smaller and 1 lies between them, the density falls all the way.
    suppose alpha <= 1, beta >= 1, alpha < beta
    diff(log(f(theta)), theta)
      # This is the slope found above.
      = (alpha - 1) / theta - (beta - 1) / (1 - theta)  by slope
      # Neither term is positive, and dividing by a number below 1 only takes it further down.
      <= (alpha - 1) - (beta - 1)
      < 0  # What is left is $\alpha - \beta$.

    lemma rising  # With the shapes the other way round, it rises all the way.
    suppose alpha >= 1, beta <= 1, alpha > beta
    diff(log(f(theta)), theta)
      = (alpha - 1) / theta - (beta - 1) / (1 - theta)  by slope  # The same slope.
      >= (alpha - 1) - (beta - 1)                                 # Now neither term is negative.
      > 0                                                         # What is left is $\alpha - \beta$.

    lemma valley  # With both shapes below 1, $\hat\theta$ is where the density is *lowest*.
    suppose alpha < 1, beta < 1
    1 / f(theta)
      # Turn the density upside down, which changes the sign of both powers.
      = Beta(alpha, beta) * (theta^(1 - alpha) * (1 - theta)^(1 - beta))
      # These powers are positive, and the first one's share is still $\hat\theta$.
      <= Beta(alpha, beta) * (theta_hat^(1 - alpha) * (1 - theta_hat)^(1 - beta))
          by coin-mle.peak(u = 1 - alpha, v = 1 - beta)
      = 1 / f(theta_hat)  # Where the reciprocal is highest, the density is lowest.

    # A first shape below 1 makes the density grow without bound at 0: its reciprocal tends to 0.
    lemma unbounded-at-0
    suppose alpha < 1
    Limit(1 / f(theta), theta, 0)
      # Turn the density upside down.
      = Limit(Beta(alpha, beta) * theta^(1 - alpha) * (1 - theta)^(1 - beta), theta, 0)
      = 0  # A positive power of $\theta$ tends to 0, while the power of $1 - \theta$ tends to 1.

    lemma unbounded-at-1  # A second shape below 1 does the same at 1.
    suppose beta < 1
    Limit(1 / f(theta), theta, 1)
      # Turn the density upside down.
      = Limit(Beta(alpha, beta) * theta^(1 - alpha) * (1 - theta)^(1 - beta), theta, 1)
      = 0  # This time the positive power is that of $1 - \theta$.

    lemma outside  # For Beta(½, 4½) the formula is not even a probability.
    at(at(theta_hat, alpha, 1/2), beta, 9/2)
      = (1/2 - 1) / (1/2 + 9/2 - 2)  # Put in the two shapes.
      = -1/6                         # The numerator is negative, and the denominator is 3.
    """)

    d.formula(
        "stationary_point",
        "theta_hat",
        of="stationary",
        meaning="where the slope is zero, which need not be a mode",
    )
    d.formula("mode", "theta_hat", of="mode", meaning="the mode")

    d.exercise(
        r"By how much does the mode exceed the mean $\alpha/(\alpha + \beta)$?",
        hint="Bring the two fractions over one denominator. Almost everything cancels.",
        names="alpha beta",
        solution=r"""
        suppose alpha > 1, beta > 1
        theta_hat - alpha / (alpha + beta)
          # Use one denominator.
          = ((alpha - 1) * (alpha + beta) - alpha * (alpha + beta - 2))
              / ((alpha + beta - 2) * (alpha + beta))
          # Multiply out. The sign shows that the mode is never nearer to ½ than the mean is.
          = (alpha - beta) / ((alpha + beta - 2) * (alpha + beta))
        """,
    )
    d.slip(
        "A student looks for the mode of Beta(3, 2), and finds a slope that is never zero. "
        "Which line is wrong?",
        hint="One of the logarithms needs the chain rule.",
        steps=r"""
        diff(log(12 * theta^2 * (1 - theta)), theta)
          = diff(log(12) + 2 * log(theta) + log(1 - theta), theta)  # Split the logarithm.
          = 2 / theta + 1 / (1 - theta)                             # Differentiate each term.
          = (2 - theta) / (theta * (1 - theta))                     # Use one denominator.
        """,
        wrong="2 / theta + 1 / (1 - theta)",
        mended="2 / theta - 1 / (1 - theta)",
        explanation=r"The derivative of $1 - \theta$ is $-1$. With that sign the slope vanishes at 2/3.",
    )
