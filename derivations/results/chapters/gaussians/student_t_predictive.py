"""Averaging a normal over an unknown precision gives Student's t, for the mean and for the next value."""

from derivations.results.writing import Derivation, result


@result(
    "student-t-predictive",
    title="Student's t, from an unknown variance",
    order=80,
    name="Student-t marginal and predictive",
    headline="next-observation",
    aliases=("t distribution", "heavy tails", "scale mixture of normals", "marginal posterior", "t interval"),
)
def derive(d: Derivation) -> None:
    d.write(r"""
    let a_n: positive      # the shape of the precision's posterior
    let b_n: positive      # the rate of the precision's posterior
    let mu_n: real         # the posterior's centre for the mean
    let kappa_n: positive  # the number of observations that the posterior's centre is worth
    let c: positive        # the variance of $y$ for a known precision, in units of the noise's
    let mu: real           # a value of the unknown mean
    let x_new: real        # a value of the next observation

    phi ~ Gamma(a_n, b_n)      # the unknown precision, as the posterior has it
    y ~ Normal(mu_n, c / phi)  # any quantity that is normal about $\mu_n$ once $\phi$ is known

    define b_y = (b_n + (y - mu_n)^2 / (2 * c))  # the rate, with the squared error of $y$ added
    """)
    d.find(
        "let nu_n: positive  # the degrees of freedom",
        matching=(
            "(b_n + (y - mu_n)^2 / (2 * c))^(-(a_n + 1 / 2))",
            "(b_n + (y - mu_n)^2 / (2 * c))^(-(nu_n + 1) / 2)",
        ),
        in_terms_of="y",
        up_to="factor",
    )
    d.find(
        "let v_y: positive  # the squared scale of $y$",
        matching=("(b_n + (y - mu_n)^2 / (2 * c)) / b_n", "1 + (y - mu_n)^2 / (nu_n * v_y)"),
        in_terms_of="y",
    )
    d.write(r"""
    lemma t-density  # Student's density falls like a power of the distance from its centre.
    StudentT(y | nu_n, mu_n, v_y)
      # This is its definition.
      = Gamma((nu_n + 1) / 2) / (Gamma(nu_n / 2) * sqrt(pi * nu_n * v_y))
          * (1 + (y - mu_n)^2 / (nu_n * v_y))^(-(nu_n + 1) / 2)

    lemma mixture  # A normal, averaged over a Gamma precision, is Student's t.
    p(y)
      # Average the density of $y$ over the precision.
      = Integral(Normal(y | mu_n, c / phi) * Gamma(phi | a_n, b_n), (phi, 0, oo))
      # Write out both densities, and take their constants outside.
      = b_n^a_n / (Gamma(a_n) * sqrt(2 * pi * c))
          * Integral(phi^(1 / 2) * exp(-phi * (y - mu_n)^2 / (2 * c)) * phi^(a_n - 1) * exp(-b_n * phi),
              (phi, 0, oo))
      # Add the powers, and add the exponents. Call the new rate $b_y$.
      = b_n^a_n / (Gamma(a_n) * sqrt(2 * pi * c))
          * Integral(phi^((a_n + 1 / 2) - 1) * exp(-b_y * phi), (phi, 0, oo))
      # This is a Gamma integral, with $y$ inside its rate.
      = b_n^a_n / (Gamma(a_n) * sqrt(2 * pi * c)) * Gamma(a_n + 1 / 2)
          * (b_n + (y - mu_n)^2 / (2 * c))^(-(a_n + 1 / 2))
          by beta-gamma-integrals.gamma(a = a_n + 1 / 2, b = b_y)
      # Take $b_n$ out of the bracket. All of it cancels but a square root.
      = Gamma(a_n + 1 / 2) / (Gamma(a_n) * sqrt(2 * pi * c * b_n))
          * (1 + (y - mu_n)^2 / (2 * c * b_n))^(-(a_n + 1 / 2))
      # This is Student's density, with !`nu_n = 2 * a_n` and !`nu_n * v_y = 2 * c * b_n`.
      = StudentT(y | nu_n, mu_n, v_y)

    lemma marginal  # Integrating the precision out of a normal-Gamma density leaves a t.
    Integral(Normal(mu | mu_n, 1 / (kappa_n * phi)) * Gamma(phi | a_n, b_n), (phi, 0, oo))
      # This is the mixture, with $1/\kappa_n$ for $c$.
      = Integral(Normal(mu | mu_n, (1 / kappa_n) / phi) * Gamma(phi | a_n, b_n), (phi, 0, oo))
      # Its squared scale is $c\,b_n/a_n$.
      = StudentT(mu | nu_n, mu_n, b_n / (a_n * kappa_n))  by mixture(y = mu, c = 1 / kappa_n)

    lemma predictive  # Averaging an observation over both unknowns gives a wider t.
    Integral(Gamma(phi | a_n, b_n)
        * Integral(Normal(x_new | mu, 1 / phi) * Normal(mu | mu_n, 1 / (kappa_n * phi)), (mu, -oo, oo)),
        (phi, 0, oo))
      # The inner integral is a prediction with known noise, so the two variances add.
      = Integral(Normal(x_new | mu_n, 1 / phi + 1 / (kappa_n * phi)) * Gamma(phi | a_n, b_n), (phi, 0, oo))
          by gaussian-conditioning.scalar-marginal(y_new = x_new, s = 1 / phi, mu0 = mu_n,
              v = 1 / (kappa_n * phi))
      # This is the mixture again, with $1 + 1/\kappa_n$ for $c$.
      = Integral(Normal(x_new | mu_n, (1 + 1 / kappa_n) / phi) * Gamma(phi | a_n, b_n), (phi, 0, oo))
      # Its squared scale is $c\,b_n/a_n$.
      = StudentT(x_new | nu_n, mu_n, b_n / a_n * (1 + 1 / kappa_n))
          by mixture(y = x_new, c = 1 + 1 / kappa_n)

    lemma known-mean  # If the mean is known to be $\mu_n$, only the noise is in doubt.
    Integral(Normal(x_new | mu_n, u) * InverseGamma(u | a_n, b_n), (u, 0, oo))
      # Put $1/\phi$ for the variance $u$. Its inverse-Gamma density becomes a Gamma density.
      = Integral(Normal(x_new | mu_n, 1 / phi) * Gamma(phi | a_n, b_n), (phi, 0, oo))
      = StudentT(x_new | nu_n, mu_n, b_n / a_n)  by mixture(y = x_new, c = 1)  # The mixture, with $c = 1$.

    lemma variance  # The variance of the mixture is larger than its squared scale.
    suppose a_n > 1
    Var[y]
      = E[Var[y | phi]] + Var[E[y | phi]]  # This is the law of total variance.
      # Given $\phi$, the variance is $c/\phi$. The mean is always $\mu_n$, so the second term is 0.
      = Integral(c / phi * Gamma(phi | a_n, b_n), (phi, 0, oo))
      # Dividing by $\phi$ lowers the shape by one.
      = c * (b_n^a_n / Gamma(a_n)) * Integral(phi^((a_n - 1) - 1) * exp(-b_n * phi), (phi, 0, oo))
      # The Gamma integral. It needs a positive shape, $a_n - 1$.
      = c * (b_n^a_n / Gamma(a_n)) * (Gamma(a_n - 1) / b_n^(a_n - 1))
          by beta-gamma-integrals.gamma(a = a_n - 1, b = b_n)
      = c * b_n / (a_n - 1)  # Use !`Gamma(a_n) = (a_n - 1) * Gamma(a_n - 1)`, and cancel.
      = nu_n / (nu_n - 2) * v_y  # Write it with $\nu_n$ and $v_y$.
    """)

    d.formula("degrees", "nu_n", of="mixture")
    d.formula("mean_density", of="marginal", meaning="the posterior density of the mean alone")
    d.formula(
        "mean_scale_squared",
        "b_n / (a_n * kappa_n)",
        of="marginal",
        meaning="the squared scale of the mean's posterior",
    )
    d.formula("density", of="predictive", meaning="the predictive density of the next observation")
    d.formula(
        "scale_squared",
        "b_n / a_n * (1 + 1 / kappa_n)",
        of="predictive",
        meaning="the squared scale of the prediction",
    )
    d.formula("variance", of="variance", meaning="the variance of $y$")

    d.exercise(
        r"A posterior has $\kappa_n = 4$, $a_n = 3$ and $b_n = 12$. "
        "What is the *variance* of the next observation?",
        hint=r"Find the squared scale first. The variance is $\nu_n/(\nu_n - 2)$ times that.",
        fresh=True,
        solution=r"""
        (2 * 3) / (2 * 3 - 2) * (12 / 3 * (1 + 1 / 4))
          = 6 / 4 * 5  # There are 6 degrees of freedom, and the squared scale is 5.
          = 15 / 2     # Half as much again as the squared scale.
        """,
    )
    d.exercise(
        "With one degree of freedom, centre 0 and scale 1, Student's t is the Cauchy density. "
        "Write it at $y$, with no Gamma function.",
        hint="!`Gamma(1) = 1` and !`Gamma(1/2) = sqrt(pi)`.",
        names="y",
        without="Gamma",
        solution=r"""
        StudentT(y | 1, 0, 1)
          = Gamma(1) / (Gamma(1 / 2) * sqrt(pi)) * (1 + y^2)^(-1)  # Put the numbers in.
          = 1 / (pi * (1 + y^2))  # Its tails fall so slowly that it has no mean.
        """,
    )

    d.afresh()
    d.write(r"""
    let n: size           # the number of observations
    let mu0: real         # the prior's centre for $\mu$
    let kappa0: positive  # the number of observations that the prior's centre is worth
    let a: positive       # the prior's shape for $\phi$
    let b: positive       # the prior's rate for $\phi$

    phi ~ Gamma(a, b)                         # the unknown precision of the noise, $1/\sigma^2$
    mu ~ Normal(mu0, 1 / (kappa0 * phi))      # the unknown mean
    x[i] ~ Normal(mu, 1 / phi) for i in 1..n  # the observations
    x_new ~ Normal(mu, 1 / phi)               # the next observation

    define xbar = Sum(x[i], (i, 1, n)) / n      # the sample mean
    define S = Sum((x[i] - xbar)^2, (i, 1, n))  # the scatter about the sample mean
    define kappa_n = kappa0 + n                 # the observations that the posterior's centre is worth
    define mu_n = (kappa0 * mu0 + n * xbar) / kappa_n  # the posterior's centre
    define a_n = a + n / 2                             # the posterior's shape
    define b_n = b + S / 2 + n * kappa0 * (xbar - mu0)^2 / (2 * kappa_n)  # the posterior's rate

    lemma mean-posterior  # On its own, the mean has a t posterior.
    p(mu | x)
      = Integral(p(mu, phi | x), (phi, 0, oo))  # Integrate the precision out.
      # The joint posterior is normal-Gamma.
      = Integral(Normal(mu | mu_n, 1 / (kappa_n * phi)) * Gamma(phi | a_n, b_n), (phi, 0, oo))
          by normal-gamma.posterior
      # This is the mixture for the mean, worked out above.
      = StudentT(mu | 2 * a_n, mu_n, b_n / (a_n * kappa_n))

    lemma next-observation  # The next observation has a wider t.
    p(x_new | x)
      # Average over the posterior. Given both unknowns, the old observations say nothing of the new one.
      = Integral(Integral(p(x_new | mu, phi) * p(mu, phi | x), (mu, -oo, oo)), (phi, 0, oo))
      # Put in the posterior. Its Gamma factor does not hold $\mu$.
      = Integral(Gamma(phi | a_n, b_n)
          * Integral(Normal(x_new | mu, 1 / phi) * Normal(mu | mu_n, 1 / (kappa_n * phi)), (mu, -oo, oo)),
          (phi, 0, oo))  by normal-gamma.posterior
      # This is the double integral worked out above.
      = StudentT(x_new | 2 * a_n, mu_n, b_n / a_n * (1 + 1 / kappa_n))
    """)
