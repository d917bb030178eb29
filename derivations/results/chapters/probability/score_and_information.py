"""The slope of the log-likelihood has mean zero, and its variance measures what an observation tells us."""

from derivations.results.writing import Derivation, result


@result(
    "score-and-information",
    title="How much an observation tells",
    name="Score and Fisher information",
    order=50,
    headline="curvature",
    after=("bayes-for-densities", "map-not-invariant"),
    aliases=("score function", "Fisher information", "Jeffreys' rule", "regularity conditions"),
)
def derive(d: Derivation) -> None:
    d.write(r"""
    let x: random      # one observation
    let theta: random  # the parameter

    define s = diff(log(p(x | theta)), theta)  # the score: the slope of the log-likelihood
    define I_1(t) = E[s^2 | theta = t]         # the Fisher information: the mean square of the score

    lemma mean  # The score has mean zero.
    suppose Integral(diff(p(x | theta), theta), x) = diff(Integral(p(x | theta), x), theta)
    E[diff(log(p(x | theta)), theta) | theta]
      = Integral(diff(log(p(x | theta)), theta) * p(x | theta), x)  # Write the mean as an integral.
      # The slope of a logarithm is the slope of the function, over the function.
      = Integral(diff(p(x | theta), theta) / p(x | theta) * p(x | theta), x)
      = Integral(diff(p(x | theta), theta), x)  # The density cancels.
      = diff(Integral(p(x | theta), x), theta)  # Swap the derivative and the integral.
      = 0  # At every $\theta$ we have !`Integral(p(x | theta), x) = 1`, and a constant has no slope.

    lemma information  # The variance of the score is the information.
    suppose Integral(diff(p(x | theta), theta), x) = diff(Integral(p(x | theta), x), theta)
    Var[s | theta]
      = E[s^2 | theta] - E[s | theta]^2  # A variance is the mean square, less the squared mean.
      = E[s^2 | theta]  by mean          # The mean is zero.
      = I_1(theta)                       # This is the definition of the information.

    lemma curvature  # The information is also the mean downward curvature of the log-likelihood.
    suppose Integral(diff(p(x | theta), theta, 2), x) = diff(Integral(p(x | theta), x), theta, 2)
    -E[diff(log(p(x | theta)), theta, 2) | theta]
      # Differentiate once, for the score.
      = -E[diff(diff(p(x | theta), theta) / p(x | theta), theta) | theta]
      # Differentiate again, by the quotient rule. One of its terms is the square of the score.
      = E[s^2 - diff(p(x | theta), theta, 2) / p(x | theta) | theta]
      # Write the second mean as an integral. The density cancels.
      = I_1(theta) - Integral(diff(p(x | theta), theta, 2), x)
      = I_1(theta) - diff(Integral(p(x | theta), x), theta, 2)  # Swap the derivatives and the integral.
      = I_1(theta)                                            # The area is 1, as before.

    let phi: real    # the parameter on another scale
    let g: function  # the change of scale, which gives $\theta$ from $\phi$

    lemma jeffreys  # The root of the information changes scale just as a density does.
    sqrt(E[diff(log(p(x | theta = g(phi))), phi)^2 | theta = g(phi)])
      # By the chain rule, the new score is the old one times $g'(\phi)$.
      = sqrt(E[g'(phi)^2 * s^2 | theta = g(phi)])
      = sqrt(I_1(g(phi)) * g'(phi)^2)     # That factor is free of $x$: take it out of the mean.
      = sqrt(I_1(g(phi))) * abs(g'(phi))  # The root of a square is an absolute value.
    """)

    d.afresh()
    d.write(r"""
    let n: size              # the number of observations
    let x: random vector(n)  # the observations
    let theta: random        # the parameter
    given iid(x | theta)  # given the parameter, the observations are independent and share one density

    lemma sample  # A sample holds $n$ times the information of one observation.
    Var[diff(log(p(x | theta)), theta) | theta]
      # The densities multiply, so their logarithms add, and so do the scores.
      = Var[Sum(diff(log(p(x[i] | theta)), theta), (i, 1, n)) | theta]
      # The variances of independent terms add, and these are all the same.
      = n * Var[diff(log(p(x[1] | theta)), theta) | theta]
    """)

    d.afresh()
    d.write(r"""
    let theta: positive  # the rate at which bulbs fail

    x ~ Exponential(theta)  # the lifetime of one bulb

    define s = diff(log(p(x | theta)), theta)  # the score of that lifetime

    lemma bulb-score  # A short life argues for a higher rate, and a long one for a lower.
    s
      = diff(log(theta) - theta * x, theta)  # Take the logarithm of the exponential density.
      = 1 / theta - x                        # Differentiate.

    lemma bulb-mean  # The arguments cancel on average.
    E[s]
      = 1 / theta - E[x]  # Put in the score.
      = 0                 # The mean lifetime is one over the rate.

    lemma bulb-information  # The information is the variance of the score, and here also of a lifetime.
    Var[s]
      = Var[x]       # Neither a constant nor a change of sign alters a variance.
      = 1 / theta^2  # This is the variance of an exponential density.
    """)

    d.formula("score", of="bulb-score", meaning="the score of the lifetime $x$")
    d.formula("information", of="bulb-information", meaning="the Fisher information of one lifetime")

    d.exercise(
        r"Find the information about $\mu$ in one normal measurement of it, with variance $\sigma^2$.",
        hint="Differentiate the log-density twice.",
        fresh=True,
        names="mu sigma",
        solution=r"""
        let mu: real
        let sigma: positive
        x ~ Normal(mu, sigma^2)

        -E[diff(log(p(x)), mu, 2)]
          = -E[diff((x - mu) / sigma^2, mu)]  # Differentiate once, for the score.
          = 1 / sigma^2  # The curvature is the same for every $x$. So Jeffreys' prior for $\mu$ is flat.
        """,
    )
    d.slip(
        r"A student finds the information about $\theta$ in one Poisson count. Which line is wrong?",
        hint="More counts are expected at a high rate, but they are noisier too.",
        fresh=True,
        steps=r"""
        let theta: positive
        k ~ Poisson(theta)

        Var[diff(log(p(k)), theta)]
          = Var[k / theta - 1]  # Differentiate $k \log \theta - \theta - \log k!$.
          = Var[k] / theta      # Take out the constants.
          = 1                   # The variance of the count is $\theta$.
        """,
        wrong="Var[k] / theta",
        mended="Var[k] / theta^2",
        explanation=r"A factor comes out of a variance squared. The information is $1/\theta$.",
    )
