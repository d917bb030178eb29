"""Where a Beta density is highest, and why the usual formula needs both shapes above 1."""

from derivations.results.writing import Derivation, result


@result(
    "beta-mode",
    title="The peak of a Beta density",
    order=30,
    name="Beta mode",
    headline="peak",
    after=("beta-moments",),
    aliases=("mode of a Beta distribution", "mode on the boundary", "U-shaped density", "unbounded density"),
)
def derive(d: Derivation) -> None:
    d.write(r"""
    let alpha: positive  # the first shape of the Beta density
    let beta: positive   # the second shape of the Beta density

    theta ~ Beta(alpha, beta)  # the chance of heads
    """)
    d.find(
        "let theta_hat: real  # where the density's slope is zero: the mode, if both shapes are above 1",
        stationary="log(p(theta))",
        in_terms_of="theta",
    )
    d.write(r"""
    lemma slope  # The slope of the log-density has one term for each shape.
    diff(log(p(theta)), theta)
      # Take the logarithm of each factor.
      = diff((alpha - 1) * log(theta) + (beta - 1) * log(1 - theta) - log(Beta(alpha, beta)), theta)
      # Differentiate. The Beta function does not depend on $\theta$.
      = (alpha - 1) / theta - (beta - 1) / (1 - theta)

    lemma stationary  # The slope can vanish only at $\hat\theta$.
    suppose alpha + beta != 2
    diff(log(p(theta)), theta)
      = (alpha - 1) / theta - (beta - 1) / (1 - theta)  by slope  # This is the slope found above.
      # Bring both terms over one denominator, and collect the multiples of $\theta$.
      = (alpha - 1 - (alpha + beta - 2) * theta) / (theta * (1 - theta))
      # Take out $\alpha + \beta - 2$, and name the fraction that is left $\hat\theta$.
      = (alpha + beta - 2) * (theta_hat - theta) / (theta * (1 - theta))

    lemma peak  # The density has exactly one mode.
    suppose alpha > 1, beta > 1
    argmax(p(theta), theta)
      # Take logarithms and drop the constant. Neither moves the peak.
      = argmax((alpha - 1) * log(theta) + (beta - 1) * log(1 - theta), theta)
      # Here !`alpha + beta - 2 > 0`, so the slope is positive before $\hat\theta$ and negative after it.
      = theta_hat
      = (alpha - 1) / (alpha + beta - 2)  # Write it out. Both powers are positive, so !`0 < theta_hat < 1`.

    lemma falling  # The density falls all the way.
    suppose alpha <= 1, beta >= 1, alpha < beta
    diff(log(p(theta)), theta)
      # This is the slope found above.
      = (alpha - 1) / theta - (beta - 1) / (1 - theta)  by slope
      # Neither term is positive, and dividing by a number below 1 only takes it further down.
      <= (alpha - 1) - (beta - 1)
      < 0  # What is left is $\alpha - \beta$.

    lemma rising  # The density rises all the way.
    suppose alpha >= 1, beta <= 1, alpha > beta
    diff(log(p(theta)), theta)
      = (alpha - 1) / theta - (beta - 1) / (1 - theta)  by slope  # The same slope.
      >= (alpha - 1) - (beta - 1)                                 # Now neither term is negative.
      > 0                                                         # What is left is $\alpha - \beta$.

    lemma trough  # Now $\hat\theta$ is where the density is *lowest*.
    suppose alpha < 1, beta < 1
    argmin(p(theta), theta)
      # Take logarithms and drop the constant, as before.
      = argmin((alpha - 1) * log(theta) + (beta - 1) * log(1 - theta), theta)
      # Now !`alpha + beta - 2 < 0`, so the slope is negative before $\hat\theta$ and positive after it.
      = theta_hat
      = (alpha - 1) / (alpha + beta - 2)  # It is the same formula, and again !`0 < theta_hat < 1`.

    lemma infinite-at-0  # The density grows without bound at 0.
    suppose alpha < 1
    Limit(p(theta), theta, 0)
      # Write out the density.
      = Limit(theta^(alpha - 1) * (1 - theta)^(beta - 1) / Beta(alpha, beta), theta, 0)
      = oo  # A negative power of $\theta$ grows without bound, while the power of $1 - \theta$ tends to 1.

    lemma infinite-at-1  # The density grows without bound at 1.
    suppose beta < 1
    Limit(p(theta), theta, 1)
      # Write out the density.
      = Limit(theta^(alpha - 1) * (1 - theta)^(beta - 1) / Beta(alpha, beta), theta, 1)
      = oo  # This time the negative power is that of $1 - \theta$.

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
    d.formula("mode", "theta_hat", of="peak", meaning="the mode")

    d.exercise(
        r"By how much does the mode exceed the mean $\alpha/(\alpha + \beta)$?",
        hint="Bring the two fractions over one denominator. Almost everything cancels.",
        names="alpha beta",
        solution=r"""
        suppose alpha > 1, beta > 1
        theta_hat - E[theta]
          # Put in the mode and the mean.
          = (alpha - 1) / (alpha + beta - 2) - alpha / (alpha + beta)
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
          = 2 / theta + 1 / (1 - theta)                        # Differentiate.
          = (2 * (1 - theta) + theta) / (theta * (1 - theta))  # Use one denominator.
          = (2 - theta) / (theta * (1 - theta))                # Collect the terms above.
        """,
        wrong="2 / theta + 1 / (1 - theta)",
        mended="2 / theta - 1 / (1 - theta)",
        explanation=r"The derivative of $1 - \theta$ is $-1$. With that sign the slope vanishes at 2/3.",
    )

    d.keep(r"""
    define f(t) = Beta(t | alpha, beta)  # the density at $t$

    lemma mode
    suppose alpha > 1, beta > 1
    f(theta) <= f(theta_hat)  by coin-mle.peak(u = alpha - 1, v = beta - 1)

    lemma unique
    suppose alpha > 1, beta > 1, theta != theta_hat
    f(theta) < f(theta_hat)  by coin-mle.peak-unique(u = alpha - 1, v = beta - 1)

    lemma valley
    suppose alpha < 1, beta < 1
    1 / f(theta) <= 1 / f(theta_hat)  by coin-mle.peak(u = 1 - alpha, v = 1 - beta)

    lemma unbounded-at-0
    suppose alpha < 1
    Limit(1 / f(theta), theta, 0) = 0

    lemma unbounded-at-1
    suppose beta < 1
    Limit(1 / f(theta), theta, 1) = 0
    """)
