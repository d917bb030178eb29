"""The Beta and Gamma integrals, which normalise most of the priors in this book."""

from derivations.results.writing import Derivation, result


@result(
    "beta-gamma-integrals",
    title="The Beta and Gamma integrals",
    order=10,
    name="Beta and Gamma functions",
    headline="beta-through-gamma",
    aliases=("Beta function", "Gamma function", "Euler integrals", "normalising constant"),
)
def derive(d: Derivation) -> None:
    d.write(r"""
    let a: positive  # the shape of a Gamma integral: one more than the power of its variable
    let b: positive  # the rate of decay in a Gamma integral

    lemma gamma  # A rate $b$ in the exponent divides the Gamma integral by $b^a$.
    Integral(x^(a - 1) * exp(-b * x), (x, 0, oo))
      # Substitute $u/b$ for $x$, and $du/b$ for $dx$. Since $b > 0$, the limits stay $0$ and $\infty$.
      = Integral((u / b)^(a - 1) * exp(-u) * (1 / b), (u, 0, oo))
      # Take out the powers of $1/b$: $a - 1$ from the bracket and one from $dx$.
      = 1 / b^a * Integral(u^(a - 1) * exp(-u), (u, 0, oo))
      = Gamma(a) / b^a  # The integral that remains is the definition of $\Gamma(a)$.

    let t: positive  # a value at which the Gamma density is read

    lemma gamma-density  # The Gamma density is the integrand over its area.
    Gamma(t | a, b)
      = b^a / Gamma(a) * t^(a - 1) * exp(-b * t)  # This is its definition.

    lemma gamma-total  # The Gamma density integrates to 1.
    Integral(Gamma(x | a, b), (x, 0, oo))
      # Write out the density, and take its constant outside.
      = b^a / Gamma(a) * Integral(x^(a - 1) * exp(-b * x), (x, 0, oo))
      = b^a / Gamma(a) * (Gamma(a) / b^a)  by gamma  # This is the Gamma integral.
      = 1                                            # [routine] Cancel.

    r ~ Gamma(a, b)  # a positive quantity with a Gamma density

    lemma gamma-mean  # The mean of a Gamma density is its shape over its rate.
    E[r]
      # Weight each value by its density.
      = Integral(r * Gamma(r | a, b), (r, 0, oo))
      # Take the constant outside. The extra $r$ raises the power by one.
      = b^a / Gamma(a) * Integral(r^a * exp(-b * r), (r, 0, oo))
      # This is the Gamma integral again, with shape $a + 1$.
      = b^a / Gamma(a) * (Gamma(a + 1) / b^(a + 1))  by gamma(a = a + 1)
      = b^a / Gamma(a) * (a * Gamma(a) / b^(a + 1))  # Use !`Gamma(a + 1) = a * Gamma(a)`.
      = a / b                                        # [routine] Cancel $\Gamma(a)$ and $b^a$.

    lemma inverse-gamma  # With $1/x$ in the exponent, the integral has the same value.
    Integral(x^(-a - 1) * exp(-b / x), (x, 0, oo))
      # Substitute $1/u$ for $x$. Its slope is !`let u: positive; diff(1 / u, u) = -1 / u^2`.
      # The limits swap, and swapping them back removes the minus sign.
      = Integral(u^(a + 1) * exp(-b * u) / u^2, (u, 0, oo))
      = Integral(u^(a - 1) * exp(-b * u), (u, 0, oo))  # Collect the powers of $u$.
      = Gamma(a) / b^a  by gamma                       # This is the Gamma integral.

    lemma inverse-gamma-total  # The inverse-Gamma density integrates to 1.
    Integral(InverseGamma(x | a, b), (x, 0, oo))
      # Write out the density, and take its constant outside.
      = b^a / Gamma(a) * Integral(x^(-a - 1) * exp(-b / x), (x, 0, oo))
      = b^a / Gamma(a) * (Gamma(a) / b^a)  by inverse-gamma  # Use the integral just found.
      = 1                                                    # [routine] Cancel.

    let alpha: positive  # the first shape of a Beta integral: one more than the power of $x$
    let beta: positive   # the second shape of a Beta integral: one more than the power of $1 - x$

    lemma beta  # The Beta function is the name of this integral.
    Integral(x^(alpha - 1) * (1 - x)^(beta - 1), (x, 0, 1))
      = Beta(alpha, beta)  # This is the definition of the Beta function.

    lemma euler  # The Beta integral times one Gamma function is a product of two Gamma functions.
    Beta(alpha, beta) * Gamma(alpha + beta)
      # In the Beta integral substitute $u/(1 + u)$ for $x$. The other base becomes
      # !`let u: positive; 1 - u / (1 + u) = 1 / (1 + u)`, and $dx$ brings the slope
      # !`let u: positive; diff(u / (1 + u), u) = 1 / (1 + u)^2`.
      = Integral(u^(alpha - 1) * Gamma(alpha + beta) / (1 + u)^(alpha + beta), (u, 0, oo))
      # Read the Gamma integral backwards, with shape $\alpha + \beta$ and rate $1 + u$.
      = Integral(u^(alpha - 1) * Integral(s^(alpha + beta - 1) * exp(-(1 + u) * s), (s, 0, oo)), (u, 0, oo))
      # Integrate over $u$ first. The order is free, because the integrand is positive.
      = Integral(s^(alpha + beta - 1) * exp(-s)
          * Integral(u^(alpha - 1) * exp(-s * u), (u, 0, oo)), (s, 0, oo))
      # The inner integral is a Gamma integral, with shape $\alpha$ and rate $s$.
      = Integral(s^(alpha + beta - 1) * exp(-s) * Gamma(alpha) / s^alpha, (s, 0, oo))
      = Gamma(alpha) * Gamma(beta)  # The power of $s$ is now $\beta - 1$, which gives $\Gamma(\beta)$.

    lemma beta-through-gamma  # The Beta function is a ratio of Gamma functions.
    Beta(alpha, beta)
      # Divide both ends of the last chain by $\Gamma(\alpha + \beta)$.
      = Gamma(alpha) * Gamma(beta) / Gamma(alpha + beta)

    lemma beta-step  # Raising the first shape by one multiplies the Beta function by a simple fraction.
    Beta(alpha + 1, beta)
      # Write it through $\Gamma$.
      = Gamma(alpha + 1) * Gamma(beta) / Gamma(alpha + beta + 1)  by beta-through-gamma(alpha = alpha + 1)
      # Use !`let z: positive; Gamma(z + 1) = z * Gamma(z)`, above at $\alpha$ and below at $\alpha + \beta$.
      = alpha * Gamma(alpha) * Gamma(beta) / ((alpha + beta) * Gamma(alpha + beta))
      # The three Gamma functions make a Beta function again.
      = alpha / (alpha + beta) * Beta(alpha, beta)  by beta-through-gamma

    let theta: probability  # a value at which the Beta density is read

    lemma beta-density  # The Beta density is the integrand over its area.
    Beta(theta | alpha, beta)
      = theta^(alpha - 1) * (1 - theta)^(beta - 1) / Beta(alpha, beta)  # This is its definition.

    lemma beta-total  # The Beta density integrates to 1.
    Integral(Beta(x | alpha, beta), (x, 0, 1))
      # Write out the density, and take its constant outside.
      = 1 / Beta(alpha, beta) * Integral(x^(alpha - 1) * (1 - x)^(beta - 1), (x, 0, 1))
      = Beta(alpha, beta) / Beta(alpha, beta)  by beta  # This is the Beta integral.
      = 1                                               # [routine] Cancel.
    """)

    d.formula("gamma_integral", of="gamma", meaning="the Gamma integral with shape $a$ and rate $b$")
    d.formula("gamma_mean", of="gamma-mean", meaning="the mean of the Gamma density")
    d.formula("beta_integral", of="beta-through-gamma", meaning="the Beta integral")

    d.exercise(
        "What is the area under $x^2 (1 - x)^3$ between 0 and 1?",
        hint="Each shape is one *more* than its power, "
        "and !`let k: count; Gamma(k + 1) = factorial(k)` for a whole number $k$.",
        solution=r"""
        Integral(x^2 * (1 - x)^3, (x, 0, 1))
          = Beta(3, 4)                      # The powers are 2 and 3, so the shapes are 3 and 4.
          = Gamma(3) * Gamma(4) / Gamma(7)  # Write it through $\Gamma$.
          = 2 * 6 / 720                     # These are $2!$, $3!$ and $6!$.
          = 1 / 60                          # Cancel.
        """,
    )
    d.exercise(
        r"Find $\mathbb{E}[r^2]$, where $r$ has the Gamma density with shape $a$ and rate $b$.",
        hint="The extra $r^2$ raises the shape by two. "
        "Then use !`let z: positive; Gamma(z + 1) = z * Gamma(z)` twice.",
        solution=r"""
        E[r^2]
          = Integral(r^2 * Gamma(r | a, b), (r, 0, oo))  # Weight each value by its density.
          = b^a / Gamma(a) * Integral(r^(a + 1) * exp(-b * r), (r, 0, oo))  # Collect the powers.
          = b^a / Gamma(a) * (Gamma(a + 2) / b^(a + 2))  # The Gamma integral, with shape $a + 2$.
          = a * (a + 1) / b^2                            # !`Gamma(a + 2) = (a + 1) * a * Gamma(a)`.
        """,
    )
    d.slip(
        "A student works out a Gamma integral by substitution. Which line is wrong?",
        hint="A substitution changes three things: the integrand, the limits and $dx$.",
        steps=r"""
        Integral(x^2 * exp(-b * x), (x, 0, oo))
          = Integral((u / b)^2 * exp(-u), (u, 0, oo))      # Substitute $u/b$ for $x$.
          = 1 / b^2 * Integral(u^2 * exp(-u), (u, 0, oo))  # Take the constant outside.
          = Gamma(3) / b^2                                 # The power is 2, so the shape is 3.
          = 2 / b^2                                        # !`Gamma(3) = factorial(2)`.
        """,
        wrong="Integral((u / b)^2 * exp(-u), (u, 0, oo))",
        mended="Integral((u / b)^2 * exp(-u) / b, (u, 0, oo))",
        explanation="$dx$ is $du/b$, not $du$. One factor $1/b$ is missing from here on.",
    )
