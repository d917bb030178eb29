"""The peak of a density moves when the same unknown is measured on another scale."""

from derivations.results.writing import Derivation, result


@result(
    "map-not-invariant",
    title="The mode depends on the scale",
    order=50,
    aliases=("reparameterisation", "change of variables", "Jacobian", "invariance of the MAP estimate"),
)
def derive(d: Derivation) -> None:
    d.use("GammaPdf")
    d.write(r"""
    let r: positive  # an unknown rate
    let b: positive  # the rate parameter of its Gamma posterior
    let c: positive  # a power

    lemma ratio  # Compare a power times a decay with its value at $r = c/b$.
    r^c * exp(-b * r)
      # Take out that value as a factor.
      = (c / b)^c * exp(-c) * (b * r / c)^c * exp(c - b * r)
      # Write the rest as one exponential, with $z^c = e^{c \log z}$.
      = (c / b)^c * exp(-c) * exp(c * (log(b * r / c) - (b * r / c - 1)))

    lemma peak  # It is nowhere higher than there.
    r^c * exp(-b * r)
      # Take out the value at $c/b$.
      = (c / b)^c * exp(-c) * exp(c * (log(b * r / c) - (b * r / c - 1)))  by ratio
      <= (c / b)^c * exp(-c)  # $\log z \le z - 1$ for every $z > 0$, so the last factor is at most 1.

    lemma peak-unique  # Everywhere else it is lower.
    suppose r != c / b
    r^c * exp(-b * r)
      # Take out the value at $c/b$.
      = (c / b)^c * exp(-c) * exp(c * (log(b * r / c) - (b * r / c - 1)))  by ratio
      < (c / b)^c * exp(-c)  # $\log z < z - 1$ unless $z = 1$.

    let a: positive  # the shape of that posterior
    let t: positive  # the mean wait, $1/r$

    define f_r(r) = GammaPdf(r, a, b)                 # the posterior density of the rate
    define f_t(t) = f_r(1 / t) * abs(diff(1 / t, t))  # the posterior density of the wait
    """)
    d.find("let r_map: positive  # the mode of the rate", stationary="f_r(r)", in_terms_of="r")
    d.find("let t_map: positive  # the mode of the wait", stationary="f_r(1 / t) / t^2", in_terms_of="t")
    d.write(r"""
    lemma rate-mode  # The density of the rate has one peak.
    suppose a > 1, r != r_map
    f_r(r)
      # Write out the density.
      = b^a / Gamma(a) * (r^(a - 1) * exp(-b * r))
      # The bracket is a power times a decay, with $c = a - 1$.
      < b^a / Gamma(a) * (((a - 1) / b)^(a - 1) * exp(-(a - 1)))  by peak-unique(c = a - 1)
      = f_r(r_map)  # This is the density at the mode.

    lemma wait-density  # The density of the wait gains two powers of $1/t$.
    f_t(t)
      = f_r(1 / t) / t^2                                  # The derivative of $1/t$ is $-1/t^2$.
      = b^a / Gamma(a) * ((1 / t)^(a + 1) * exp(-b / t))  # Write out the density and collect the powers.

    lemma wait-total  # With that factor it has area 1, as it must.
    Integral(f_t(t), (t, 0, oo))
      # Put in the density, and take its constant outside.
      = b^a / Gamma(a) * Integral(t^(-a - 1) * exp(-b / t), (t, 0, oo))  by wait-density
      = 1  by beta-gamma-integrals.inverse-gamma  # This is the inverse-Gamma integral.

    lemma wait-mode  # The density of the wait has one peak too.
    suppose t != t_map
    f_t(t)
      # Put in the density.
      = b^a / Gamma(a) * ((1 / t)^(a + 1) * exp(-b / t))  by wait-density
      # The bracket is a power of $1/t$ times a decay, now with $c = a + 1$.
      < b^a / Gamma(a) * (((a + 1) / b)^(a + 1) * exp(-(a + 1)))  by peak-unique(r = 1 / t, c = a + 1)
      = f_t(t_map)  # This is the density at the mode.

    lemma moved  # The two peaks never describe the same rate.
    suppose a > 1
    1 / t_map
      = (a + 1) / b    # Turn the most probable wait into a rate.
      = r_map + 2 / b  # Compare it with the most probable rate.
      > r_map          # $b$ is positive.
    """)

    d.formula("wait_density", of="wait-density", meaning="the posterior density of the wait")
    d.formula("t_map", of="wait-mode")
    d.formula("r_map", of="moved")

    d.exercise(
        r"Now describe the unknown by $u = \log r$. The density of $u$ is that of $r$ times $dr/du = r$. "
        "Differentiate the logarithm of this density by $r$. Its zero is a third “most probable” rate.",
        hint="The extra $r$ raises the power by one. The constant drops out when you differentiate.",
        names="a b r",
        solution=r"""
        diff(log(f_r(r) * r), r)
          = diff(a * log(b) - log(Gamma(a)) + a * log(r) - b * r, r)  # Take the logarithm.
          = a / r - b  # This is 0 at $r = a/b$, halfway between the other two answers.
        """,
    )
    d.slip(
        "A student checks that the density of the wait has area 1, and finds that it has not. "
        "Which line is wrong?",
        hint="What happens to $dr$?",
        steps=r"""
        suppose a > 1
        Integral(f_r(r), (r, 0, oo))
          = b^a / Gamma(a) * Integral(r^(a - 1) * exp(-b * r), (r, 0, oo))  # Write out the density.
          = b^a / Gamma(a) * Integral(t^(1 - a) * exp(-b / t) / t, (t, 0, oo))  # Substitute $r = 1/t$.
          = b^a / Gamma(a) * Gamma(a - 1) / b^(a - 1)  # The inverse-Gamma integral, with shape $a - 1$.
          = b / (a - 1)                                # Use $\Gamma(a) = (a - 1)\,\Gamma(a - 1)$.
        """,
        wrong="b^a / Gamma(a) * Integral(t^(1 - a) * exp(-b / t) / t, (t, 0, oo))",
        mended="b^a / Gamma(a) * Integral(t^(1 - a) * exp(-b / t) / t^2, (t, 0, oo))",
        explanation="The size of $dr/dt$ is $1/t^2$, not $1/t$.",
    )
