"""In an exponential family, derivatives of the log normaliser are moments, and updating is adding."""

from derivations.results.writing import Derivation, result


@result(
    "exponential-family-moments",
    title="Moments without integrals",
    name="Moments of an exponential family",
    order=60,
    headline="mean",
    after=("score-and-information",),
    aliases=("log normaliser", "cumulant function", "conjugate update with exposures"),
)
def derive(d: Derivation) -> None:
    d.write(r"""
    let x: random      # one observation
    let eta: random    # the natural parameter
    let h: density(x)  # the factor that is free of the parameter
    let T: function    # the statistic
    let A: function    # the log normaliser

    given p(x | eta) = h(x) * exp(eta * T(x) - A(eta))  # the model is an exponential family

    define s = diff(log(p(x | eta)), eta)  # the score

    lemma score  # The score is the statistic, less the slope of the log normaliser.
    s
      = diff(log(h(x)) + eta * T(x) - A(eta), eta)  # Take the logarithm of the density.
      = T(x) - A'(eta)                              # Differentiate.

    # a derivative and the integral may be swapped
    given Integral(diff(p(x | eta), eta), x) = diff(Integral(p(x | eta), x), eta)

    lemma mean  # The slope of the log normaliser is the mean of the statistic.
    E[T(x) | eta]
      = E[s + A'(eta) | eta]  # Write the statistic in terms of the score.
      = E[s | eta] + A'(eta)  # Given $\eta$, the slope is a constant.
      = A'(eta)  by score-and-information.mean(theta = eta)  # A score has mean zero.

    # a second derivative and the integral may be swapped
    given Integral(diff(p(x | eta), eta, 2), x) = diff(Integral(p(x | eta), x), eta, 2)

    lemma variance  # Its second derivative is the variance of the statistic.
    Var[T(x) | eta]
      = Var[s | eta]  # The two differ by a constant.
      # The variance of a score is the mean downward curvature: both are the information.
      = -E[diff(log(p(x | eta)), eta, 2) | eta]  by score-and-information.curvature(theta = eta)
      = -E[diff(T(x) - A'(eta), eta) | eta]  # Put in the score, which is the first derivative.
      = A''(eta)                             # Differentiate again. What is left is free of $x$.
    """)

    d.afresh()
    d.write(r"""
    let d: size                # the number of parameters
    let x: random vector(d)    # one observation, which is its own statistic
    let eta: random vector(d)  # the natural parameter
    let h: density(x)          # the factor that is free of the parameter
    let A: function(d)         # the log normaliser

    given p(x | eta) = h(x) * exp(eta.T * x - A(eta))  # the model is an exponential family
    # a derivative and the integral may be swapped
    given Integral(diff(p(x | eta), eta), x) = diff(Integral(p(x | eta), x), eta)

    define g = diff(A(eta), eta)  # the gradient of the log normaliser

    lemma gradient  # The gradient of the log normaliser is the mean.
    E[x | eta]
      = Integral((x - g) * p(x | eta), x) + g  # Take away the gradient, and add it back.
      # Differentiating the density brings down just that factor from its exponent.
      = Integral(diff(p(x | eta), eta), x) + g
      = diff(Integral(p(x | eta), x), eta) + g  # Swap the derivative and the integral.
      = diff(A(eta), eta)                       # The area is always 1, so its gradient is zero.

    # a second derivative and the integral may be swapped
    given Integral(diff(p(x | eta), eta, 2), x) = diff(Integral(p(x | eta), x), eta, 2)

    lemma covariance  # Its matrix of second derivatives is the covariance.
    Cov[x | eta]
      = Integral((x - g) * (x - g).T * p(x | eta), x)  # The mean is the gradient.
      # The product rule gives the density's second derivative: that integrand, less a term in $A$.
      = Integral(diff(p(x | eta), eta, 2) + diff(A(eta), eta, 2) * p(x | eta), x)
      # Swap the derivatives and the integral. The density has area 1.
      = diff(Integral(p(x | eta), x), eta, 2) + diff(A(eta), eta, 2)
      = diff(A(eta), eta, 2)  # The derivatives of that area are zero.
    """)

    d.afresh()
    d.write(r"""
    let x: random        # one observation
    let eta: random      # the natural parameter
    let h: density(x)    # the likelihood's factor that is free of the parameter
    let T: function      # the statistic
    let A: function      # the log normaliser, for one unit of exposure
    let t: positive      # the exposure
    let k: density(eta)  # the prior's fixed factor
    let chi: real        # the prior's imaginary total of the statistic
    let nu: real         # the prior's imaginary exposure

    # the area under the conjugate form, with total $c$ and exposure $r$
    define Z(c, r) = Integral(k(eta) * exp(c * eta - r * A(eta)), eta)

    given p(x | eta) = h(x) * exp(eta * T(x) - t * A(eta))             # the likelihood
    given p(eta) = k(eta) * exp(chi * eta - nu * A(eta)) / Z(chi, nu)  # the prior

    lemma evidence  # The evidence is a ratio of two areas.
    p(x)
      = Integral(p(x | eta) * p(eta), eta)  # The evidence is the integral of likelihood times prior.
      # Put in both densities. Add their exponents, and take out what is free of $\eta$.
      = h(x) / Z(chi, nu) * Integral(k(eta) * exp((chi + T(x)) * eta - (nu + t) * A(eta)), eta)
      = h(x) * Z(chi + T(x), nu + t) / Z(chi, nu)  # The integral is $Z$ at the new totals.

    lemma update  # The posterior is in the prior's family.
    p(eta | x)
      = p(x | eta) * p(eta) / p(x)  # This is Bayes' rule.
      # Add the exponents again, and put in the evidence. Both $h$ and the prior's area cancel.
      = k(eta) * exp((chi + T(x)) * eta - (nu + t) * A(eta)) / Z(chi + T(x), nu + t)
    """)

    d.afresh()
    d.write(r"""
    let t: positive  # the hours of listening
    let eta: real    # the logarithm of the rate of calls

    x ~ Poisson(t * exp(eta))  # the number of calls

    lemma calls-form  # A Poisson count is in the family, with the log normaliser $e^\eta$ for each hour.
    p(x)
      = (t * exp(eta))^x * exp(-t * exp(eta)) / factorial(x)  # Write out the Poisson probability.
      = t^x / factorial(x) * exp(eta * x - t * exp(eta))      # Gather the parameter in one exponent.

    lemma calls-mean  # One derivative gives the mean.
    E[x]
      = diff(t * exp(eta), eta)  # Differentiate the exposure times the log normaliser.
      = t * exp(eta)             # This is the exposure times the rate.

    lemma calls-variance  # A second gives the variance.
    Var[x]
      = diff(t * exp(eta), eta, 2)  # Differentiate twice.
      = t * exp(eta)                # The exponential is unchanged again.
    """)

    d.formula("mean", of="calls-mean", meaning="the mean of the count")
    d.formula("variance", of="calls-variance", meaning="the variance of the count")

    d.exercise(
        r"For a toss, $\eta$ is the log-odds and the log normaliser is $\log(1 + e^\eta)$. "
        "Find the variance of the toss.",
        hint="Differentiate twice.",
        fresh=True,
        names="eta",
        solution=r"""
        let eta: real

        diff(log(1 + exp(eta)), eta, 2)
          = diff(exp(eta) / (1 + exp(eta)), eta)  # The first derivative is the chance of heads.
          = exp(eta) / (1 + exp(eta))^2           # This is the chance of heads times the chance of tails.
        """,
    )
    d.slip(
        r"A lifetime with rate $r$ has the natural parameter $-r$ and the log normaliser $-\log r$. "
        "A student finds its mean. Which line is wrong?",
        hint="Can a mean lifetime be negative?",
        fresh=True,
        steps=r"""
        let r: positive
        x ~ Exponential(r)

        E[x]
          = diff(-log(r), r)  # Differentiate the log normaliser.
          = -diff(log(r), r)  # Take the sign outside.
          = -1 / r            # This is the derivative of a logarithm.
        """,
        wrong="diff(-log(r), r)",
        mended="-diff(-log(r), r)",
        explanation="The derivative must be by the natural parameter, which is $-r$. That changes the sign.",
    )
