"""The posterior mean is a compromise between prior and data, and the data win in the end."""

from derivations.results.writing import Derivation, result


@result(
    "coin-shrinkage",
    title="How the data outweigh the prior",
    order=60,
    name="Beta posterior mean and shrinkage",
    headline="mean",
    after=("coin-mle",),
    aliases=(
        "shrinkage",
        "posterior mean",
        "weighted average",
        "prior sample size",
        "posterior concentration",
    ),
)
def derive(d: Derivation) -> None:
    d.write(r"""
    let n: size          # the number of tosses
    let alpha: positive  # the prior's first shape
    let beta: positive   # the prior's second shape

    theta ~ Beta(alpha, beta)  # the chance of heads
    h ~ Binomial(n, theta)     # the number of heads

    define alpha_n = alpha + h                  # the posterior's first shape
    define beta_n = beta + n - h                # the posterior's second shape
    define theta_hat = h / n                    # the MLE
    define mu0 = alpha / (alpha + beta)         # the prior mean
    define mu_n = alpha_n / (alpha_n + beta_n)  # the posterior mean
    """)
    d.find(
        "let omega: real  # the weight of the prior",
        matching=("mu_n", "omega * mu0 + (1 - omega) * theta_hat"),
        in_terms_of="h",
    )
    d.write(r"""
    lemma mean  # The posterior mean is a weighted average of the prior mean and the MLE.
    E[theta | h]
      # Average over the posterior, which is a Beta density.
      = Integral(theta * Beta(theta | alpha_n, beta_n), (theta, 0, 1))  by beta-posterior.count-posterior
      # The mean of a Beta density is its first shape's share.
      = alpha_n / (alpha_n + beta_n)  by beta-moments.mean(alpha = alpha_n, beta = beta_n)
      # Write out the shapes. In their sum, $h$ cancels.
      = (alpha + h) / (alpha + beta + n)
      # Split the fraction into the prior's part and the data's.
      = alpha / (alpha + beta + n) + h / (alpha + beta + n)
      # Multiply and divide the first part by $\alpha + \beta$, and the second by $n$.
      = (alpha + beta) / (alpha + beta + n) * (alpha / (alpha + beta)) + n / (alpha + beta + n) * (h / n)
      = omega * mu0 + (1 - omega) * theta_hat  # Name the first weight $\omega$. The two add up to 1.

    lemma gap  # The mean is never further from the MLE than the prior's weight.
    abs(mu_n - theta_hat)
      = abs(omega * mu0 + (1 - omega) * theta_hat - theta_hat)  # Put in the weighted average.
      = omega * abs(mu0 - theta_hat)  # Cancel $\hat\theta$ and take out the positive $\omega$.
      <= omega                        # Two numbers between 0 and 1 differ by at most 1.

    # a bound on the mean squared distance from the MLE after $t$ tosses
    define M(t) = 1 / (4 * (alpha + beta + t + 1)) + ((alpha + beta) / (alpha + beta + t))^2

    lemma variance  # Whatever the tosses show, the variance has a bound that falls like $1/n$.
    Var[theta | h]
      # This is the variance of a Beta density, written through its mean.
      = mu_n * (1 - mu_n) / (alpha_n + beta_n + 1)  by beta-moments.variance(alpha = alpha_n, beta = beta_n)
      # Complete the square above, and add up the shapes below.
      = (1/4 - (mu_n - 1/2)^2) / (alpha + beta + n + 1)
      <= 1 / (4 * (alpha + beta + n + 1))  # Drop the square, which is never negative.

    lemma distance  # So the whole posterior is near the MLE, in mean squared distance.
    E[(theta - theta_hat)^2 | h]
      # Write $\theta - \hat\theta$ as $(\theta - \mu_n) + (\mu_n - \hat\theta)$, and expand the square.
      = E[(theta - mu_n)^2 | h] + 2 * (mu_n - theta_hat) * E[theta - mu_n | h] + (mu_n - theta_hat)^2
      # The first term is the variance, and deviations from the mean average to 0.
      = Var[theta | h] + (mu_n - theta_hat)^2
      <= 1 / (4 * (alpha + beta + n + 1)) + (mu_n - theta_hat)^2  by variance  # Bound the variance.
      <= 1 / (4 * (alpha + beta + n + 1)) + omega^2  by gap  # The gap is at most $\omega$.
      = M(n)  # Name this bound. Neither term depends on how the tosses fell.

    lemma limit  # That bound tends to 0 as the tosses go on.
    Limit(M(t), t, oo)
      = 0  # Both numerators stay fixed while the denominators grow without bound.
    """)

    d.formula("mean", "(alpha + h) / (alpha + beta + n)", of="mean", meaning="the posterior mean")
    d.formula("omega", of="mean")
    d.formula(
        "variance",
        "mu_n * (1 - mu_n) / (alpha_n + beta_n + 1)",
        of="variance",
        meaning="the posterior variance",
    )
    d.formula("distance_bound", of="distance", meaning="a bound on the mean squared distance from the MLE")

    d.exercise(
        r"How many tosses does it take to bring the prior's weight down to $\omega$?",
        hint=r"The data's weight is to the prior's as $n$ is to $\alpha + \beta$.",
        names="alpha beta omega",
        solution=r"""
        n
          # Measure the tosses in units of the prior's worth.
          = (alpha + beta) * (n / (alpha + beta))
          # That ratio is the ratio of the weights. A weight of 1/10 takes nine times the prior's worth.
          = (alpha + beta) * ((1 - omega) / omega)
        """,
    )
    d.slip(
        "After 7 heads in 10 under a Beta(2, 2) prior, a student writes the posterior mean as a "
        "weighted average. Which line is wrong?",
        hint="What must the two weights add up to?",
        fresh=True,
        steps=r"""
        (2 + 7) / (2 + 2 + 10)
          = (2 + 7) / 14                  # Add the prior's four tosses to the ten.
          = 2/14 + 7/14                   # Split the fraction.
          = 4/14 * (2/4) + 7/14           # Bring out the prior mean, 2/4.
          = 4/14 * (2/4) + 7/14 * (7/10)  # Bring out the MLE, 7/10.
        """,
        wrong="4/14 * (2/4) + 7/14 * (7/10)",
        mended="4/14 * (2/4) + 10/14 * (7/10)",
        explanation="The data's weight counts all their tosses, not just the heads: 10 of the 14.",
    )
