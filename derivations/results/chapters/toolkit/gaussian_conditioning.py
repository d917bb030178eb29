"""A normal prior seen through a linear map and normal noise has a normal marginal and conditional."""

from derivations.results.writing import Derivation, result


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
def derive(d: Derivation) -> None:
    d.use("Normal", "MvNormal")
    d.write(r"""
    let d: size          # the number of unknowns
    let n: size          # the number of measurements
    let w: vector(d)     # the unknowns
    let m: vector(d)     # their mean before measuring
    let A: posdef(d)     # their covariance before measuring
    let X: matrix(n, d)  # what is measured: each row is one combination of the unknowns
    let y: vector(n)     # the measurements
    let C: posdef(n)     # the covariance of the noise
    """)
    d.find(
        r"""
        let V: posdef(d)    # the covariance of the unknowns after measuring
        let m_n: vector(d)  # their mean after measuring
        """,
        matching=("MvNormal(y, X * w, C) * MvNormal(w, m, A)", "MvNormal(w, m_n, V)"),
        in_terms_of="w",
        up_to="factor",
    )
    d.write(r"""
    define S = C + X * A * X.T  # the covariance of the measurements, when $\mathbf{w}$ is unknown
    define r = y - X * m        # the surprise: the measurements less what we expected

    lemma shift  # The new mean is the old one, moved by a multiple of the surprise.
    m_n
      # [routine] Write out the new mean.
      = V * (inv(A) * m + X.T * inv(C) * y)
      # Put $\mathbf{y} = \mathbf{X}\mathbf{m} + \mathbf{r}$, and collect the terms in $\mathbf{m}$.
      = V * ((inv(A) + X.T * inv(C) * X) * m + X.T * inv(C) * r)
      = m + V * X.T * inv(C) * r  # The matrix in front of $\mathbf{m}$ is the inverse of $\mathbf{V}$.

    lemma gain-mean  # The same mean, with an inverse of the size of the measurements.
    m_n
      = m + (V * X.T * inv(C)) * r  by shift                # Start from the shifted form.
      = m + A * X.T * inv(S) * r  by woodbury.push-through  # Push the inverse through.

    lemma gain-covariance  # Measuring takes something away from the covariance.
    V
      = A - A * X.T * inv(S) * X * A  by woodbury.woodbury  # Woodbury's identity.

    define u = w - m             # how far the unknowns are from their old mean
    define g = X.T * inv(C) * r  # the surprise, carried back to the unknowns

    lemma exponent  # The two squares in the exponent regroup, so that only one holds $\mathbf{w}$.
    (y - X * w).T * inv(C) * (y - X * w) + (w - m).T * inv(A) * (w - m)
      # Measure from the old mean: $\mathbf{y} - \mathbf{X}\mathbf{w} = \mathbf{r} - \mathbf{X}\mathbf{u}$.
      = (r - X * u).T * inv(C) * (r - X * u) + u.T * inv(A) * u
      # Multiply out. The two cross terms are numbers and transposes of each other, so they are equal.
      = u.T * (inv(A) + X.T * inv(C) * X) * u - 2 * r.T * inv(C) * X * u + r.T * inv(C) * r
      # Recognise $\mathbf{V}^{-1}$, and $\mathbf{g}$ in the linear term.
      = u.T * inv(V) * u - 2 * g.T * u + r.T * inv(C) * r
      # Complete the square in $\mathbf{u}$.
      = (u - V * g).T * inv(V) * (u - V * g) + r.T * inv(C) * r - g.T * V * g
          by completing-the-square.matrix(w = u, A = inv(V), g = g, c = r.T * inv(C) * r)
      # The new mean is $\mathbf{m} + \mathbf{V}\mathbf{g}$,
      # so $\mathbf{u} - \mathbf{V}\mathbf{g}$ is $\mathbf{w} - \mathbf{m}_n$.
      = (w - m_n).T * inv(V) * (w - m_n) + r.T * inv(C) * r - g.T * V * g  by shift
      # Write out $\mathbf{g}$, and take $\mathbf{r}$ out on both sides.
      = (w - m_n).T * inv(V) * (w - m_n) + r.T * (inv(C) - inv(C) * X * V * X.T * inv(C)) * r
      # By Woodbury's identity the bracket is $\mathbf{S}^{-1}$.
      = (w - m_n).T * inv(V) * (w - m_n) + r.T * inv(S) * r  by woodbury.woodbury-data

    lemma constants  # The two normalising constants regroup to match.
    det(2 * pi * C) * det(2 * pi * A)
      # Take $2\pi$ out of each row.
      = (2 * pi)^(n + d) * det(C) * det(A)
      # The determinants of $\mathbf{V}^{-1}$ and $\mathbf{V}$ multiply to 1.
      = (2 * pi)^(n + d) * (det(C) * det(A) * det(inv(V))) * det(V)
      = (2 * pi)^(n + d) * det(S) * det(V)  by woodbury.determinant  # The determinant lemma.
      = det(2 * pi * S) * det(2 * pi * V)                            # Put $2\pi$ back in each row.

    lemma joint  # The joint density factorises the other way round.
    MvNormal(y, X * w, C) * MvNormal(w, m, A)
      # Write out both densities. Their exponents add.
      = 1 / sqrt(det(2 * pi * C) * det(2 * pi * A))
          * exp(-(1/2) * ((y - X * w).T * inv(C) * (y - X * w) + (w - m).T * inv(A) * (w - m)))
      # Regroup the exponent.
      = 1 / sqrt(det(2 * pi * C) * det(2 * pi * A))
          * exp(-(1/2) * ((w - m_n).T * inv(V) * (w - m_n) + r.T * inv(S) * r))  by exponent
      # Regroup the constants.
      = 1 / sqrt(det(2 * pi * S) * det(2 * pi * V))
          * exp(-(1/2) * ((w - m_n).T * inv(V) * (w - m_n) + r.T * inv(S) * r))  by constants
      = MvNormal(y, X * m, S) * MvNormal(w, m_n, V)  # Each square, with its constant, is a density.

    # The measurements are normal, with mean $\mathbf{X}\mathbf{m}$ and covariance $\mathbf{S}$.
    lemma marginal
    Integral(MvNormal(y, X * w, C) * MvNormal(w, m, A), (w, vector(d)))
      # Factorise the other way round.
      = Integral(MvNormal(y, X * m, S) * MvNormal(w, m_n, V), (w, vector(d)))  by joint
      # The first factor does not hold $\mathbf{w}$.
      = MvNormal(y, X * m, S) * Integral(MvNormal(w, m_n, V), (w, vector(d)))
      = MvNormal(y, X * m, S)  by gaussian-integral.vector-total(m = m_n, C = V)  # A density integrates to 1.

    # Given the measurements, the unknowns are normal, with mean $\mathbf{m}_n$ and covariance $\mathbf{V}$.
    lemma conditional
    (MvNormal(y, X * w, C) * MvNormal(w, m, A))
        / Integral(MvNormal(y, X * w, C) * MvNormal(w, m, A), (w, vector(d)))
      # The denominator is the marginal.
      = (MvNormal(y, X * w, C) * MvNormal(w, m, A)) / MvNormal(y, X * m, S)  by marginal
      # Factorise the numerator the other way round.
      = (MvNormal(y, X * m, S) * MvNormal(w, m_n, V)) / MvNormal(y, X * m, S)  by joint
      = MvNormal(w, m_n, V)  # Cancel.

    let x_new: vector(d)  # the combination that a single measurement sees
    let y_new: real       # that measurement
    let s: positive       # the variance of its noise
    let mu: real          # a single unknown
    let mu0: real         # its mean
    let v: positive       # its variance

    lemma one-output  # For a single measurement, the noise's variance and the signal's variance add.
    Integral(Normal(y_new, x_new.T * w, s) * MvNormal(w, m, A), (w, vector(d)))
      # The marginal, with $n = 1$: $\mathbf{X}$ is a single row and $\mathbf{C}$ is the number $s$.
      = Normal(y_new, x_new.T * m, s + x_new.T * A * x_new)  by marginal(n = 1, X = x_new.T, y = y_new, C = s)

    define mu_n = (v * y_new + s * mu0) / (s + v)  # the single unknown's mean after measuring
    define v_n = s * v / (s + v)                   # its variance after measuring

    lemma scalar-marginal  # With a single unknown as well, the two variances add.
    Integral(Normal(y_new, mu, s) * Normal(mu, mu0, v), (mu, -oo, oo))
      # Write out both densities. Their exponents add.
      = 1 / (2 * pi * sqrt(s * v))
          * Integral(exp(-(1/2) * ((mu - y_new)^2 / s + (mu - mu0)^2 / v)), (mu, -oo, oo))
      # Two squares add up to one, with the weights $1/s$ and $1/v$.
      = 1 / (2 * pi * sqrt(s * v))
          * Integral(exp(-(1/2) * ((mu - mu_n)^2 / v_n + (y_new - mu0)^2 / (s + v))), (mu, -oo, oo))
          by completing-the-square.two-squares(x = mu, x1 = y_new, x2 = mu0, p1 = 1 / s, p2 = 1 / v)
      # The part without $\mu$ comes out as a factor.
      = 1 / (2 * pi * sqrt(s * v)) * exp(-(y_new - mu0)^2 / (2 * (s + v)))
          * Integral(exp(-(mu - mu_n)^2 / (2 * v_n)), (mu, -oo, oo))
      # What remains is a bell with variance $v_n$.
      = 1 / (2 * pi * sqrt(s * v)) * exp(-(y_new - mu0)^2 / (2 * (s + v))) * sqrt(2 * pi * v_n)
          by gaussian-integral.bell(mu = mu_n, v = v_n)
      = Normal(y_new, mu0, s + v)  # The constants combine to $1/\sqrt{2\pi(s + v)}$.
    """)

    d.formula("mean", "m_n", of="shift", meaning="the mean of the unknowns given the measurements")
    d.formula(
        "covariance",
        "V",
        of="gain-covariance",
        meaning="the covariance of the unknowns given the measurements",
    )
    d.formula("marginal", of="marginal", meaning="the density of the measurements")
    d.formula("marginal_covariance", "S", of="marginal", meaning="the covariance of the measurements")
    d.formula("density", of="conditional", meaning="the density of the unknowns given the measurements")

    d.exercise(
        r"You measure every unknown directly, so $\mathbf{X} = \mathbf{I}$, and the noise has the same "
        r"covariance $\mathbf{A}$ as the prior. What is the covariance after measuring?",
        hint="Precisions, the inverses of covariances, add.",
        names="A",
        solution=r"""
        inv(inv(A) + I(d).T * inv(A) * I(d))
          = inv(2 * inv(A))  # The two precisions are equal.
          = A / 2            # Invert. One measurement as good as the prior halves every variance.
        """,
    )
    d.exercise(
        "Two independent unknowns each have variance $v$. You measure their sum, "
        "with noise of variance $s$. What is the covariance between them afterwards?",
        hint=r"Use the form of $\mathbf{V}$ that subtracts from $\mathbf{A}$. Here "
        r"$\mathbf{A} = v\mathbf{I}$, $\mathbf{X}$ is a row of two ones, and $\mathbf{S}$ is a number.",
        names="s v",
        solution=r"""
        unit(1, 2).T * (v * I(2) - v^2 * ones(2) * ones(2).T / (s + v * ones(2).T * ones(2))) * unit(2, 2)
          = 0 - v^2 / (s + v * ones(2).T * ones(2))  # Pick the entry in row 1 and column 2.
          = -v^2 / (s + 2 * v)  # It is negative: if one is larger, the other must be smaller.
        """,
    )
