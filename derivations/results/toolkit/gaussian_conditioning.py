"""A normal prior seen through a linear map and normal noise has a normal marginal and conditional."""

from derivations.results import densities
from derivations.results.builder import Derivation, Unknown, result


@result(
    "gaussian-conditioning",
    title="The linear Gaussian model",
    order=60,
    aliases=(
        "conditional Gaussian",
        "marginal Gaussian",
        "Bayes' theorem for Gaussians",
        "convolution of normals",
        "Kalman update",
    ),
)
def derive(d: Derivation, prior: str = "MvNormal(w, m, A)") -> None:
    d.use(densities.NORMAL, densities.MULTIVARIATE_NORMAL)
    d.let("d", "size", "the number of unknowns")
    d.let("n", "size", "the number of measurements")
    d.let("w", "vector(d)", "the unknowns")
    d.let("m", "vector(d)", "their mean before measuring")
    d.let("A", "posdef(d)", "their covariance before measuring")
    d.let("X", "matrix(n, d)", "what is measured: each row is one combination of the unknowns")
    d.let("y", "vector(n)", "the measurements")
    d.let("C", "posdef(n)", "the covariance of the noise")
    joint = f"MvNormal(y, X * w, C) * {prior}"
    d.find(
        Unknown("V", "posdef(d)", "the covariance of the unknowns after measuring"),
        Unknown("m_n", "vector(d)", "their mean after measuring"),
        matching=(joint, "MvNormal(w, m_n, V)"),
        in_terms_of="w",
        up_to="factor",
    )
    d.define("S", "C + X * A * X.T", "the covariance of the measurements, when $\\mathbf{w}$ is unknown")
    d.define("r", "y - X * m", "the surprise: the measurements less what we expected")
    _gain(d)
    _factorise(d, joint)
    _special_cases(d)
    _exercises(d)


def _gain(d: Derivation) -> None:
    c = d.chain("shift", "The new mean is the old one, moved by a multiple of the surprise.", "m_n")
    c.equals("V * (inv(A) * m + X.T * inv(C) * y)", why="Write out the new mean.", routine=True)
    c.equals(
        "V * ((inv(A) + X.T * inv(C) * X) * m + X.T * inv(C) * r)",
        why="Put $\\mathbf{y} = \\mathbf{X}\\mathbf{m} + \\mathbf{r}$, and collect the terms in "
        "$\\mathbf{m}$.",
    )
    c.equals(
        "m + V * X.T * inv(C) * r",
        why="The matrix in front of $\\mathbf{m}$ is the inverse of $\\mathbf{V}$.",
    )
    c.formula("mean", "m_n", meaning="the mean of the unknowns given the measurements")

    c = d.chain("gain-mean", "The same mean, with an inverse of the size of the measurements.", "m_n")
    c.equals("m + (V * X.T * inv(C)) * r", why="Start from the shifted form.", by="shift")
    c.equals("m + A * X.T * inv(S) * r", why="Push the inverse through.", by="woodbury.push-through")

    c = d.chain("gain-covariance", "Measuring takes something away from the covariance.", "V")
    c.equals("A - A * X.T * inv(S) * X * A", why="Woodbury's identity.", by="woodbury.woodbury")
    c.formula("covariance", "V", meaning="the covariance of the unknowns given the measurements")


def _factorise(d: Derivation, joint: str) -> None:
    d.define("u", "w - m", "how far the unknowns are from their old mean")
    d.define("g", "X.T * inv(C) * r", "the surprise, carried back to the unknowns")
    before = "(y - X * w).T * inv(C) * (y - X * w) + (w - m).T * inv(A) * (w - m)"
    after = "(w - m_n).T * inv(V) * (w - m_n) + r.T * inv(S) * r"

    c = d.chain(
        "exponent", "The two squares in the exponent regroup, so that only one holds $\\mathbf{w}$.", before
    )
    c.equals(
        "(r - X * u).T * inv(C) * (r - X * u) + u.T * inv(A) * u",
        why="Measure from the old mean: "
        "$\\mathbf{y} - \\mathbf{X}\\mathbf{w} = \\mathbf{r} - \\mathbf{X}\\mathbf{u}$.",
    )
    c.equals(
        "u.T * (inv(A) + X.T * inv(C) * X) * u - 2 * r.T * inv(C) * X * u + r.T * inv(C) * r",
        why="Multiply out. The two cross terms are numbers and transposes of each other, so they are equal.",
    )
    c.equals(
        "u.T * inv(V) * u - 2 * g.T * u + r.T * inv(C) * r",
        why="Recognise $\\mathbf{V}^{-1}$, and $\\mathbf{g}$ in the linear term.",
    )
    c.equals(
        "(u - V * g).T * inv(V) * (u - V * g) + r.T * inv(C) * r - g.T * V * g",
        why="Complete the square in $\\mathbf{u}$.",
        by="completing-the-square.matrix(w = u, A = inv(V), g = g, c = r.T * inv(C) * r)",
    )
    c.equals(
        "(w - m_n).T * inv(V) * (w - m_n) + r.T * inv(C) * r - g.T * V * g",
        why="The new mean is $\\mathbf{m} + \\mathbf{V}\\mathbf{g}$, so "
        "$\\mathbf{u} - \\mathbf{V}\\mathbf{g}$ is $\\mathbf{w} - \\mathbf{m}_n$.",
        by="shift",
    )
    c.equals(
        "(w - m_n).T * inv(V) * (w - m_n) + r.T * (inv(C) - inv(C) * X * V * X.T * inv(C)) * r",
        why="Write out $\\mathbf{g}$, and take $\\mathbf{r}$ out on both sides.",
    )
    c.equals(
        after, why="By Woodbury's identity the bracket is $\\mathbf{S}^{-1}$.", by="woodbury.woodbury-data"
    )

    c = d.chain(
        "constants", "The two normalising constants regroup to match.", "det(2 * pi * C) * det(2 * pi * A)"
    )
    c.equals("(2 * pi)^(n + d) * det(C) * det(A)", why="Take $2\\pi$ out of each row.")
    c.equals(
        "(2 * pi)^(n + d) * (det(C) * det(A) * det(inv(V))) * det(V)",
        why="The determinants of $\\mathbf{V}^{-1}$ and $\\mathbf{V}$ multiply to 1.",
    )
    c.equals("(2 * pi)^(n + d) * det(S) * det(V)", why="The determinant lemma.", by="woodbury.determinant")
    c.equals("det(2 * pi * S) * det(2 * pi * V)", why="Put $2\\pi$ back in each row.")

    c = d.chain("joint", "The joint density factorises the other way round.", joint)
    c.equals(
        f"1 / sqrt(det(2 * pi * C) * det(2 * pi * A)) * exp(-(1/2) * ({before}))",
        why="Write out both densities. Their exponents add.",
    )
    c.equals(
        f"1 / sqrt(det(2 * pi * C) * det(2 * pi * A)) * exp(-(1/2) * ({after}))",
        why="Regroup the exponent.",
        by="exponent",
    )
    c.equals(
        f"1 / sqrt(det(2 * pi * S) * det(2 * pi * V)) * exp(-(1/2) * ({after}))",
        why="Regroup the constants.",
        by="constants",
    )
    c.equals(
        "MvNormal(y, X * m, S) * MvNormal(w, m_n, V)", why="Each square, with its constant, is a density."
    )

    marginal = f"Integral({joint}, (w, vector(d)))"
    c = d.chain(
        "marginal",
        "The measurements are normal, with mean $\\mathbf{X}\\mathbf{m}$ and covariance $\\mathbf{S}$.",
        marginal,
    )
    c.equals(
        "Integral(MvNormal(y, X * m, S) * MvNormal(w, m_n, V), (w, vector(d)))",
        why="Factorise the other way round.",
        by="joint",
    )
    c.equals(
        "MvNormal(y, X * m, S) * Integral(MvNormal(w, m_n, V), (w, vector(d)))",
        why="The first factor does not hold $\\mathbf{w}$.",
    )
    c.equals(
        "MvNormal(y, X * m, S)",
        why="A density integrates to 1.",
        by="gaussian-integral.vector-total(m = m_n, C = V)",
    )
    c.formula("marginal", meaning="the density of the measurements")
    c.formula("marginal_covariance", "S", meaning="the covariance of the measurements")

    c = d.chain(
        "conditional",
        "Given the measurements, the unknowns are normal, with mean $\\mathbf{m}_n$ and covariance "
        "$\\mathbf{V}$.",
        f"({joint}) / {marginal}",
    )
    c.equals(f"({joint}) / MvNormal(y, X * m, S)", why="The denominator is the marginal.", by="marginal")
    c.equals(
        "(MvNormal(y, X * m, S) * MvNormal(w, m_n, V)) / MvNormal(y, X * m, S)",
        why="Factorise the numerator the other way round.",
        by="joint",
    )
    c.equals("MvNormal(w, m_n, V)", why="Cancel.")
    c.formula("density", meaning="the density of the unknowns given the measurements")


def _special_cases(d: Derivation) -> None:
    d.let("x_new", "vector(d)", "the combination that a single measurement sees")
    d.let("y_new", "real", "that measurement")
    d.let("s", "positive", "the variance of its noise")
    d.let("mu", "real", "a single unknown")
    d.let("mu0", "real", "its mean")
    d.let("v", "positive", "its variance")

    c = d.chain(
        "one-output",
        "For a single measurement, the noise's variance and the signal's variance add.",
        "Integral(Normal(y_new, x_new.T * w, s) * MvNormal(w, m, A), (w, vector(d)))",
    )
    c.equals(
        "Normal(y_new, x_new.T * m, s + x_new.T * A * x_new)",
        why="The marginal, with $n = 1$: $\\mathbf{X}$ is a single row and $\\mathbf{C}$ is the number $s$.",
        by="marginal(n = 1, X = x_new.T, y = y_new, C = s)",
    )

    d.define("mu_n", "(v * y_new + s * mu0) / (s + v)", "the single unknown's mean after measuring")
    d.define("v_n", "s * v / (s + v)", "its variance after measuring")
    constant = "1 / (2 * pi * sqrt(s * v))"
    surprise = "exp(-(y_new - mu0)^2 / (2 * (s + v)))"

    c = d.chain(
        "scalar-marginal",
        "With a single unknown as well, the two variances add.",
        "Integral(Normal(y_new, mu, s) * Normal(mu, mu0, v), (mu, -oo, oo))",
    )
    c.equals(
        f"{constant} * Integral(exp(-(1/2) * ((mu - y_new)^2 / s + (mu - mu0)^2 / v)), (mu, -oo, oo))",
        why="Write out both densities. Their exponents add.",
    )
    c.equals(
        f"""{constant}
            * Integral(exp(-(1/2) * ((mu - mu_n)^2 / v_n + (y_new - mu0)^2 / (s + v))), (mu, -oo, oo))""",
        why="Two squares add up to one, with the weights $1/s$ and $1/v$.",
        by="completing-the-square.two-squares(x = mu, x1 = y_new, x2 = mu0, p1 = 1 / s, p2 = 1 / v)",
    )
    c.equals(
        f"{constant} * {surprise} * Integral(exp(-(mu - mu_n)^2 / (2 * v_n)), (mu, -oo, oo))",
        why="The part without $\\mu$ comes out as a factor.",
    )
    c.equals(
        f"{constant} * {surprise} * sqrt(2 * pi * v_n)",
        why="What remains is a bell with variance $v_n$.",
        by="gaussian-integral.bell(mu = mu_n, v = v_n)",
    )
    c.equals("Normal(y_new, mu0, s + v)", why="The constants combine to $1/\\sqrt{2\\pi(s + v)}$.")


def _exercises(d: Derivation) -> None:
    s = d.exercise(
        "You measure every unknown directly, so $\\mathbf{X} = \\mathbf{I}$, and the noise has the same "
        "covariance $\\mathbf{A}$ as the "
        "prior. What is the covariance after measuring?",
        hint="Precisions, the inverses of covariances, add.",
    ).solution("inv(inv(A) + I(d).T * inv(A) * I(d))", names="A")
    s.equals("inv(2 * inv(A))", why="The two precisions are equal.")
    s.equals("A / 2", why="Invert. One measurement as good as the prior halves every variance.")

    e = d.exercise(
        "Two independent unknowns each have variance $v$. You measure their sum, with noise of variance $s$. "
        "What is the covariance between them afterwards?",
        hint="Use the form of $\\mathbf{V}$ that subtracts from $\\mathbf{A}$. Here "
        "$\\mathbf{A} = v\\mathbf{I}$, $\\mathbf{X}$ is a row of two "
        "ones, and $\\mathbf{S}$ is "
        "a number.",
    )
    s = e.solution(
        "unit(1, 2).T * (v * I(2) - v^2 * ones(2) * ones(2).T / (s + v * ones(2).T * ones(2))) * unit(2, 2)",
        names="s v",
    )
    s.equals("0 - v^2 / (s + v * ones(2).T * ones(2))", why="Pick the entry in row 1 and column 2.")
    s.equals("-v^2 / (s + 2 * v)", why="It is negative: if one is larger, the other must be smaller.")
