"""One more observation corrects the mean and shrinks the covariance, with no matrix to invert."""

from derivations.results import densities
from derivations.results.builder import Derivation, Unknown, result

JOINT = "Normal(y_new, x_new.T * w, sigma^2) * MvNormal(w, m, V)"


@result(
    "rank-one-update",
    title="One more observation",
    order=40,
    aliases=(
        "recursive least squares",
        "online learning",
        "Sherman-Morrison",
        "Kalman filter",
        "active learning",
    ),
)
def derive(d: Derivation) -> None:
    d.use(densities.NORMAL, densities.MULTIVARIATE_NORMAL)
    d.let("d", "size", "the number of weights")
    d.let("w", "vector(d)", "the unknown weights")
    d.let("m", "vector(d)", "their mean, given the data so far")
    d.let("V", "posdef(d)", "their covariance, given the data so far")
    d.let("x_new", "vector(d)", "the features of the new observation")
    d.let("y_new", "real", "its output")
    d.let("sigma", "positive", "the standard deviation of its noise")
    d.define("q", "x_new.T * V * x_new", "the variance of the curve's height at the new point")
    d.define("r", "y_new - x_new.T * m", "the surprise: the output less its prediction")
    d.define("g", "V * x_new / (sigma^2 + q)", "the gain")
    d.find(
        Unknown("V_new", "posdef(d)", "the covariance afterwards"),
        Unknown("m_new", "vector(d)", "the mean afterwards"),
        matching=(JOINT, "MvNormal(w, m_new, V_new)"),
        in_terms_of="w",
        up_to="factor",
    )
    _update(d)
    _consequences(d)
    _exercises(d)


def _update(d: Derivation) -> None:
    predicted = "Normal(y_new, x_new.T * m, sigma^2 + q)"
    c = d.chain(
        "posterior", "The new posterior is normal again.", f"({JOINT}) / Integral({JOINT}, (w, vector(d)))"
    )
    c.equals(
        f"({JOINT}) / {predicted}",
        why="The denominator is the predictive density of the new output.",
        by="regression-predictive.integral(B = V)",
    )
    c.equals(
        f"({predicted} * MvNormal(w, m_new, V_new)) / {predicted}",
        why="Completing the square factorises the numerator the other way round.",
        by="regression-predictive.joint(B = V)",
    )
    c.equals("MvNormal(w, m_new, V_new)", why="Cancel.")

    c = d.chain("covariance", "The covariance loses a matrix of rank one.", "V_new")
    c.equals(
        "V - V * x_new * x_new.T * V / (sigma^2 + q)",
        why="The Sherman-Morrison formula.",
        by="woodbury.rank-one(A = V, x = x_new, s = sigma^2)",
    )
    c.equals("V - g * (V * x_new).T", why=r"Recognise the gain; $\mathbf{V}$ is symmetric.")
    c.formula("covariance", meaning="the covariance after the observation")

    c = d.chain("gain", "The gain can also be read from the new covariance.", "V_new * x_new / sigma^2")
    c.equals("(V * x_new - g * q) / sigma^2", why="Put in the new covariance.", by="covariance")
    c.equals("(g * (sigma^2 + q) - g * q) / sigma^2", why="Write the first term through the gain.")
    c.equals("g", why="The terms in $q$ cancel.")
    c.formula("gain", meaning="how far the weights move for each unit of surprise")

    c = d.chain("mean", "The mean moves by the gain times the surprise.", "m_new")
    c.equals(
        "V_new * ((inv(V) + x_new * x_new.T / sigma^2) * m + x_new * r / sigma^2)",
        why=r"Write the output as its prediction plus the surprise, and collect the terms in $\mathbf{m}$.",
    )
    c.equals(
        "m + (V_new * x_new / sigma^2) * r",
        why=r"The matrix in front of $\mathbf{m}$ is the inverse of the new covariance.",
    )
    c.equals("m + g * r", why="The fraction is the gain.", by="gain")
    c.formula("mean", meaning="the mean after the observation")


def _consequences(d: Derivation) -> None:
    d.let("x", "vector(d)", "the features of any other point")
    c = d.chain("narrower", "No error bar grows, anywhere.", "x.T * V_new * x")
    c.equals("x.T * (V - g * (V * x_new).T) * x", why="Put in the new covariance.", by="covariance")
    c.equals(
        "x.T * V * x - (x.T * V * x_new)^2 / (sigma^2 + q)",
        why="Multiply out. The two numbers in the second term are transposes of each other.",
    )
    c.at_most("x.T * V * x", why="What is subtracted is a square over a positive number.")

    d.let(
        "A",
        "posdef(d)",
        r"the ridge matrix $\mathbf{X}^\top \mathbf{X} + \lambda \mathbf{I}$ of the data so far",
    )
    d.let("h", "vector(d)", r"their $\mathbf{X}^\top \mathbf{y}$")
    c = d.chain(
        "batch-covariance",
        "Updating the posterior of earlier data gives the covariance of a fit to all the data.",
        "at(V_new, V, sigma^2 * inv(A))",
    )
    c.equals("inv(A / sigma^2 + x_new * x_new.T / sigma^2)", why="Put in the earlier covariance.")
    c.equals("sigma^2 * inv(A + x_new * x_new.T)", why="Take out the noise variance.")

    c = d.chain(
        "batch-mean", "It gives the same mean too.", "at(at(m_new, m, inv(A) * h), V, sigma^2 * inv(A))"
    )
    c.equals(
        "sigma^2 * inv(A + x_new * x_new.T) * (A * inv(A) * h / sigma^2 + x_new * y_new / sigma^2)",
        why="Put in the earlier mean and covariance.",
    )
    c.equals(
        "inv(A + x_new * x_new.T) * (h + x_new * y_new)",
        why=r"$\mathbf{A}$ cancels its inverse, and the noise variance cancels.",
    )


def _exercises(d: Derivation) -> None:
    s = d.exercise(
        "A single weight has mean 1 and variance 2. You observe the output 5 at the feature 2, with noise "
        "variance 1. What is the new mean?",
        hint="The prediction was 2. Find $q$, then the gain.",
        fresh=True,
    ).solution("1 + 2 * 2 / (1 + 2 * 2 * 2) * (5 - 2 * 1)")
    s.equals("1 + 4 / 9 * 3", why="The gain is $4/9$ and the surprise is 3.")
    s.equals("7 / 3", why="Most of the way to $5/2$, the weight that would fit exactly.")

    s = d.exercise(
        "The surprise was $r$. How far is the same output from the *updated* prediction?",
        hint=r"The prediction moves by $\mathbf{x}_\text{new}^\top \mathbf{g}$ times the surprise.",
    ).solution("y_new - x_new.T * (m + g * r)", names="r q sigma")
    s.equals("r - q / (sigma^2 + q) * r", why="Multiply out.")
    s.equals("sigma^2 / (sigma^2 + q) * r", why="The share of the surprise that we put down to noise.")

    s = d.exercise(
        "A student works out the curve's variance at the point just observed. Find the wrong line.",
        hint="Can one noisy measurement leave no doubt at all?",
    ).solution("x_new.T * V_new * x_new", suppose="x_new != 0")
    s.equals("x_new.T * V * x_new - (x_new.T * g) * q", why="Put in the new covariance.", by="covariance")
    s.slip(
        "q - (q / q) * q",
        mended="q - q / (sigma^2 + q) * q",
        why="The gain divides by the variance of the prediction.",
        explanation="It divides by the variance of the *output*, which includes the noise.",
    )
    s.equals("0", why="So the curve is now known there.")
