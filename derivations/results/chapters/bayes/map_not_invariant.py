"""The peak of a density moves when the same unknown is measured on another scale."""

from derivations.results.writing import Derivation, result


@result(
    "map-not-invariant",
    title="The mode depends on the scale",
    order=50,
    name="MAP under reparameterisation",
    headline="moved",
    after=("point-estimates",),
    aliases=("reparameterisation", "change of variables", "Jacobian", "invariance of the MAP estimate"),
)
def derive(d: Derivation) -> None:
    d.write(r"""
    let a: positive  # the shape of the posterior
    let b: positive  # the rate parameter of the posterior, in hours
    let t: positive  # a value of the mean wait, $1/r$

    r ~ Gamma(a, b)  # the rate of buses, as we believe it to be after the data

    define f(t) = p(r = 1 / t) * abs(diff(1 / t, t))  # the posterior density of the mean wait
    """)
    d.find("let r_map: positive  # the mode of the rate", stationary="p(r)", in_terms_of="r")
    d.find("let t_map: positive  # the mode of the wait", stationary="p(r = 1 / t) / t^2", in_terms_of="t")
    d.write(r"""
    lemma rate-peak  # The density of the rate has one peak.
    suppose a > 1
    argmax(p(r), r)
      = argmax(r^(a - 1) * exp(-b * r), r)   # Write out the density, and drop its positive constant.
      = argmax((a - 1) * log(r) - b * r, r)  # The logarithm is increasing, so the peak stays where it is.
      = (a - 1) / b  # The slope $(a - 1)/r - b$ is positive below this value, and negative above it.

    lemma wait-density  # The density of the wait gains two powers of $1/t$.
    f(t)
      = p(r = 1 / t) / t^2                              # The derivative of $1/t$ is $-1/t^2$.
      = b^a / Gamma(a) * (1 / t)^(a + 1) * exp(-b / t)  # Write out the density and collect the powers.

    lemma wait-law  # The mean wait has an inverse-Gamma distribution.
    1 / r
      ~ InverseGamma(a, b)  # This follows from the law of $r$ alone, with no use of $f$.

    lemma wait-peak  # The density of the wait has one peak too.
    argmax(f(t), t)
      = argmax((1 / t)^(a + 1) * exp(-b / t), t)  # Put in the density, and drop its positive constant.
      = argmax(-(a + 1) * log(t) - b / t, t)      # Take the logarithm.
      = b / (a + 1)  # The slope $(b - (a + 1)\,t)/t^2$ is positive below this value, and negative above it.

    lemma moved  # The two peaks never describe the same rate.
    suppose a > 1
    1 / t_map
      = (a + 1) / b    # Turn the most probable wait into a rate.
      = r_map + 2 / b  # Compare it with the most probable rate.
      > r_map          # $b$ is positive.
    """)

    d.formula("wait_density", of="wait-density", meaning="the posterior density of the wait")
    d.formula("r_map", of="moved")
    d.formula("t_map", "b / (a + 1)", of="wait-peak", meaning="the mode of the wait")

    d.exercise(
        "Now describe the unknown by its logarithm, $u$. Its density is that of $r$ times the Jacobian, "
        "which is $r$. At which rate is this density highest?",
        hint="The extra $r$ raises the power by one.",
        names="a b",
        solution=r"""
        argmax(p(r) * r, r)
          = argmax(a * log(r) - b * r, r)  # Drop the constant, and take the logarithm.
          = a / b  # The slope $a/r - b$ changes sign here, halfway between the other two answers.
        """,
    )
    d.slip(
        "A student checks that the density of the wait has area 1, and finds that it has not. "
        "Which line is wrong?",
        hint="What happens to $dr$?",
        steps=r"""
        suppose a > 1
        Integral(p(r), (r, 0, oo))
          = b^a / Gamma(a) * Integral(r^(a - 1) * exp(-b * r), (r, 0, oo))  # Write out the density.
          = b^a / Gamma(a) * Integral(t^(1 - a) * exp(-b / t) / t, (t, 0, oo))  # Put $1/t$ for $r$.
          = b^a / Gamma(a) * (Gamma(a - 1) / b^(a - 1))  # The inverse-Gamma integral, with shape $a - 1$.
          = b / (a - 1)                                  # Use !`Gamma(a) = (a - 1) * Gamma(a - 1)`.
        """,
        wrong="b^a / Gamma(a) * Integral(t^(1 - a) * exp(-b / t) / t, (t, 0, oo))",
        mended="b^a / Gamma(a) * Integral(t^(1 - a) * exp(-b / t) / t^2, (t, 0, oo))",
        explanation="The Jacobian is !`abs(diff(1 / t, t)) = 1 / t^2`, not $1/t$.",
    )

    d.keep(r"""
    let c: positive  # a power

    lemma ratio
    r^c * exp(-b * r) = (c / b)^c * exp(-c) * exp(c * (log(b * r / c) - (b * r / c - 1)))

    lemma peak
    r^c * exp(-b * r)
      = (c / b)^c * exp(-c) * exp(c * (log(b * r / c) - (b * r / c - 1)))  by ratio
      <= (c / b)^c * exp(-c)

    lemma peak-unique
    suppose r != c / b
    r^c * exp(-b * r)
      = (c / b)^c * exp(-c) * exp(c * (log(b * r / c) - (b * r / c - 1)))  by ratio
      < (c / b)^c * exp(-c)

    lemma rate-mode
    suppose a > 1, r != r_map
    Gamma(r | a, b)
      = b^a / Gamma(a) * (r^(a - 1) * exp(-b * r))
      < b^a / Gamma(a) * (((a - 1) / b)^(a - 1) * exp(-(a - 1)))  by peak-unique(c = a - 1)
      = Gamma(r_map | a, b)

    lemma wait-total
    Integral(f(t), (t, 0, oo)) = 1

    lemma wait-mode
    suppose t != t_map
    f(t)
      = b^a / Gamma(a) * ((1 / t)^(a + 1) * exp(-b / t))  by wait-density
      < b^a / Gamma(a) * (((a + 1) / b)^(a + 1) * exp(-(a + 1)))  by peak-unique(r = 1 / t, c = a + 1)
      = f(t_map)
    """)
