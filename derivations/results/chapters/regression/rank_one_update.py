"""One more observation corrects the mean and shrinks the covariance, with no matrix to invert."""

from derivations.results.writing import Derivation, result


@result(
    "rank-one-update",
    title="One more observation",
    order=40,
    name="Recursive least squares update",
    headline="recursion",
    after=("regression-predictive", "sequential-updating"),
    aliases=(
        "recursive least squares",
        "online learning",
        "Sherman-Morrison",
        "Kalman filter",
        "active learning",
    ),
)
def derive(d: Derivation) -> None:
    d.write(r"""
    let d: size           # the number of weights
    let m: vector(d)      # the mean of the weights, given the data so far
    let V: posdef(d)      # the covariance of the weights, given the data so far
    let x_new: vector(d)  # the features of the new observation
    let sigma: positive   # the standard deviation of the noise

    w ~ Normal(m, V)                      # the unknown weights, as the data so far leave them
    y_new ~ Normal(x_new.T * w, sigma^2)  # the new output

    define q = x_new.T * V * x_new        # the variance of the curve's height at the new point
    define r = y_new - x_new.T * m        # the surprise: the output less its prediction
    define g = V * x_new / (sigma^2 + q)  # the gain: how far the weights move for each unit of surprise
    """)
    d.find(
        r"""
        let V_new: posdef(d)  # the covariance of the weights after the new observation
        let m_new: vector(d)  # the mean of the weights after the new observation
        """,
        matching=("p(y_new | w) * p(w)", "Normal(w | m_new, V_new)"),
        in_terms_of="w",
        up_to="factor",
    )
    d.write(r"""
    lemma update  # The new posterior is normal again.
    p(w | y_new)
      # This is Bayes' rule.
      = p(y_new | w) * p(w) / p(y_new)
      # Completing the square factorises the numerator the other way round.
      = Normal(y_new | x_new.T * m, sigma^2 + q) / p(y_new) * Normal(w | m_new, V_new)
          by regression-predictive.joint(B = V)
      # The normal density in front is the predictive density of the new output, so the fraction is 1.
      = Normal(w | m_new, V_new)  by regression-predictive.integral(B = V)

    lemma covariance  # The covariance loses a matrix of rank one.
    V_new
      # The Sherman-Morrison formula.
      = V - V * x_new * x_new.T * V / (sigma^2 + q)  by woodbury.rank-one(A = V, x = x_new, s = sigma^2)
      = V - g * (V * x_new).T  # Recognise the gain; $\mathbf{V}$ is symmetric.

    lemma gain  # The gain can also be read from the new covariance.
    V_new * x_new / sigma^2
      = (V * x_new - g * q) / sigma^2  by covariance  # Put in the new covariance.
      = (g * (sigma^2 + q) - g * q) / sigma^2         # Write the first term through the gain.
      = g                                             # The terms in $q$ cancel.

    lemma mean  # The mean moves by the gain times the surprise.
    m_new
      # Write the output as its prediction plus the surprise, and collect the terms in $\mathbf{m}$.
      = V_new * ((inv(V) + x_new * x_new.T / sigma^2) * m + x_new * r / sigma^2)
      # The matrix in front of $\mathbf{m}$ is the inverse of the new covariance.
      = m + (V_new * x_new / sigma^2) * r
      = m + g * r  by gain  # The fraction is the gain.

    lemma recursion  # The posterior follows from the last one, with no inverse.
    p(w | y_new)
      # Put the new mean and covariance into the posterior.
      = Normal(w | m + g * r, V - g * (V * x_new).T)  by update; mean; covariance

    let x: vector(d)  # the features of any other point

    lemma narrower  # No error bar grows, anywhere.
    x.T * V_new * x
      # Put in the new covariance.
      = x.T * (V - g * (V * x_new).T) * x  by covariance
      # Multiply out. The two numbers in the second term are transposes of each other.
      = x.T * V * x - (x.T * V * x_new)^2 / (sigma^2 + q)
      <= x.T * V * x  # What is subtracted is a square over a positive number.

    let A: posdef(d)  # the ridge matrix $\mathbf{X}^\top \mathbf{X} + \lambda \mathbf{I}$ of the data so far
    let h: vector(d)  # the vector $\mathbf{X}^\top \mathbf{y}$ of the data so far

    # Updating the posterior of earlier data gives the covariance of a fit to all the data.
    lemma batch-covariance
    at(V_new, V, sigma^2 * inv(A))
      = inv(A / sigma^2 + x_new * x_new.T / sigma^2)  # Put in the earlier covariance.
      = sigma^2 * inv(A + x_new * x_new.T)            # Take out the noise variance.

    lemma batch-mean  # It gives the same mean too.
    at(at(m_new, m, inv(A) * h), V, sigma^2 * inv(A))
      # Put in the earlier mean and covariance.
      = sigma^2 * inv(A + x_new * x_new.T) * (A * inv(A) * h / sigma^2 + x_new * y_new / sigma^2)
      # $\mathbf{A}$ cancels its inverse, and the noise variance cancels.
      = inv(A + x_new * x_new.T) * (h + x_new * y_new)
    """)

    d.formula("covariance", of="covariance", meaning="the covariance after the observation")
    d.formula("gain", of="gain", meaning="how far the weights move for each unit of surprise")
    d.formula("mean", of="mean", meaning="the mean after the observation")

    d.exercise(
        "A single weight has mean 1 and variance 2. "
        "You observe the output 5 at the feature 2, with noise variance 1. What is the new mean?",
        hint="The prediction was 2. Find $q$, then the gain.",
        fresh=True,
        solution=r"""
        1 + 2 * 2 / (1 + 2 * 2 * 2) * (5 - 2 * 1)
          = 1 + 4 / 9 * 3  # The gain is $4/9$ and the surprise is 3.
          = 7 / 3          # Most of the way to $5/2$, the weight that would fit exactly.
        """,
    )
    d.exercise(
        "The surprise was $r$. How far is the same output from the *updated* prediction?",
        hint=r"The prediction moves by $\mathbf{x}_\text{new}^\top \mathbf{g}$ times the surprise.",
        names="r q sigma",
        solution=r"""
        y_new - x_new.T * (m + g * r)
          = r - q / (sigma^2 + q) * r    # Multiply out.
          = sigma^2 / (sigma^2 + q) * r  # The share of the surprise that we put down to noise.
        """,
    )
    d.slip(
        "A student works out the curve's variance at the point just observed. Find the wrong line.",
        hint="Can one noisy measurement leave no doubt at all?",
        steps=r"""
        suppose x_new != 0
        x_new.T * V_new * x_new
          = x_new.T * V * x_new - (x_new.T * g) * q  by covariance  # Put in the new covariance.
          = q - (q / q) * q  # Divide by the variance of the prediction to get the gain.
          = 0                # The two terms cancel.
        """,
        wrong="q - (q / q) * q",
        mended="q - q / (sigma^2 + q) * q",
        explanation="The gain divides by the variance of the *output*, which includes the noise.",
    )

    d.keep(r"""
    lemma posterior
    (Normal(y_new | x_new.T * w, sigma^2) * Normal(w | m, V))
        / Integral(Normal(y_new | x_new.T * w, sigma^2) * Normal(w | m, V), (w, vector(d)))
      = (Normal(y_new | x_new.T * w, sigma^2) * Normal(w | m, V)) / Normal(y_new | x_new.T * m, sigma^2 + q)
          by regression-predictive.integral(B = V)
      = Normal(w | m_new, V_new)  by regression-predictive.joint(B = V)
    """)
