"""With the noise unknown too, the posterior is normal-inverse-Gamma and predictions are Student's t."""

from derivations.results.writing import Derivation, result


@result(
    "unknown-noise",
    title="When the noise is unknown too",
    order=70,
    name="Normal-inverse-Gamma regression",
    headline="posterior",
    after=("regression-predictive", "normal-inverse-gamma"),
    aliases=("unknown variance", "NIG prior", "conjugate regression", "Student-t regression"),
)
def derive(d: Derivation) -> None:
    d.write(r"""
    let n: size           # the number of observations
    let d: size           # the number of weights
    let X: matrix(n, d)   # the features, of any shape and rank; row $i$ is written $\mathbf{x}_i^\top$
    let lambda: positive  # the noise variance over the prior variance of each weight
    let a: positive       # the shape of the noise variance's prior
    let b: positive       # the scale of the noise variance's prior
    let x_new: vector(d)  # the features of a new point

    v ~ InverseGamma(a, b)                           # the unknown noise variance
    w[j] ~ Normal(0, v / lambda) for j in 1..d       # the unknown weights
    y[i] ~ Normal(row(X, i).T * w, v) for i in 1..n  # the observed outputs
    y_new ~ Normal(x_new.T * w, v)                   # the output at the new point, not yet seen

    define J(w) = norm(y - X * w)^2 + lambda * norm(w)^2  # the ridge loss
    define A = X.T * X + lambda * I(d)                    # the matrix of the ridge loss's quadratic part
    """)
    d.find("let w_map: vector(d)  # the ridge weights", stationary="J(w)", in_terms_of="w")
    d.write(r"""
    define R = J(w_map)                            # the least ridge loss
    define Q(w) = (w - w_map).T * A * (w - w_map)  # a squared distance from the ridge weights

    lemma weights  # At each noise variance, the weights have the posterior we know.
    p(y | w, v) * p(w | v)
      # The two exponents add up to the ridge loss. This time we keep every power of $v$.
      = (2 * pi * v)^(-n / 2) * (2 * pi * v / lambda)^(-d / 2) * exp(-J(w) / (2 * v))
          by ridge-is-map.joint(sigma = sqrt(v), tau = sqrt(v / lambda))
      # Complete the square.
      = (2 * pi * v)^(-n / 2) * (2 * pi * v / lambda)^(-d / 2) * exp(-R / (2 * v))
          * exp(-Q(w) / (2 * v))
          by regression-posterior.square(sigma = sqrt(v), tau = sqrt(v / lambda))
      # The last factor is a normal density without its constant.
      = (2 * pi * v)^(-n / 2) * (2 * pi * v / lambda)^(-d / 2) * exp(-R / (2 * v))
          * sqrt(det(2 * pi * v * inv(A))) * Normal(w | w_map, v * inv(A))
      # The determinant holds $(2\pi v)^d$, which cancels the prior's power.
      = (2 * pi * v)^(-n / 2) * exp(-R / (2 * v)) * sqrt(lambda^d / det(A)) * Normal(w | w_map, v * inv(A))
    """)
    d.find(
        r"""
        let a_n: positive  # the shape of the noise variance's posterior
        let b_n: positive  # the scale of the noise variance's posterior
        """,
        matching=("v^(-n / 2) * exp(-R / (2 * v)) * p(v)", "InverseGamma(v | a_n, b_n)"),
        in_terms_of="v",
        up_to="factor",
    )
    d.write(r"""
    # a factor free of both unknowns
    define K = (2 * pi)^(-n / 2) * sqrt(lambda^d / det(A)) * (b^a / Gamma(a))

    lemma joint  # What is left has the shape of an inverse-Gamma density.
    p(y, w, v)
      # The joint density has a factor for each line of the model.
      = p(y | w, v) * p(w | v) * p(v)
      # Put in the product above, write out the noise variance's prior, and gather the constants.
      = K * v^(-n / 2) * exp(-R / (2 * v)) * v^(-a - 1) * exp(-b / v) * Normal(w | w_map, v * inv(A))
          by weights
      # Add the powers of $v$, and add the exponents.
      = K * v^(-a - n / 2 - 1) * exp(-1 / v * (b + R / 2)) * Normal(w | w_map, v * inv(A))
      # Name the new shape and the new scale.
      = K * v^(-a_n - 1) * exp(-b_n / v) * Normal(w | w_map, v * inv(A))

    lemma without-weights  # The weights integrate out.
    p(y, v)
      # Integrate the joint density over the weights.
      = Integral(p(y, w, v), (w, vector(d)))
      # Only its last factor holds them.
      = K * v^(-a_n - 1) * exp(-b_n / v) * Integral(Normal(w | w_map, v * inv(A)), (w, vector(d)))  by joint
      = K * v^(-a_n - 1) * exp(-b_n / v)  # A density integrates to 1.

    lemma evidence  # So does the noise variance.
    p(y)
      # Integrate over $v$.
      = Integral(p(y, v), (v, 0, oo))
      # Put in what the weights left, and take $K$ outside.
      = K * Integral(v^(-a_n - 1) * exp(-b_n / v), (v, 0, oo))  by without-weights
      # This is the inverse-Gamma integral.
      = K * (Gamma(a_n) / b_n^a_n)  by beta-gamma-integrals.inverse-gamma(a = a_n, b = b_n)

    lemma log  # The logarithm of the evidence does not underflow.
    log(p(y))
      # Put in the evidence.
      = log(K * (Gamma(a_n) / b_n^a_n))  by evidence
      # Write out $K$. The logarithm of a product is a sum.
      = -n / 2 * log(2 * pi) + d / 2 * log(lambda) - log(det(A)) / 2 + a * log(b) - a_n * log(b_n)
          + log(Gamma(a_n)) - log(Gamma(a))

    lemma posterior  # The posterior is normal-inverse-Gamma, like the prior.
    p(w, v | y)
      # This is Bayes' rule.
      = p(y, w, v) / p(y)
      # Put in the joint density and the evidence. $K$ cancels.
      = b_n^a_n / Gamma(a_n) * v^(-a_n - 1) * exp(-b_n / v) * Normal(w | w_map, v * inv(A))
          by joint; evidence
      # The factors in front are an inverse-Gamma density.
      = Normal(w | w_map, v * inv(A)) * InverseGamma(v | a_n, b_n)

    lemma noise  # The noise variance alone is inverse-Gamma.
    p(v | y)
      = p(y, v) / p(y)  # This is Bayes' rule, with the weights integrated out.
      = InverseGamma(v | a_n, b_n)  by without-weights; evidence  # $K$ cancels, as before.

    define m = x_new.T * w_map               # the ridge prediction at the new point
    define c = 1 + x_new.T * inv(A) * x_new  # the predictive variance, in units of the noise variance

    lemma known-noise  # At each noise variance, the prediction is the normal we know.
    p(y_new | v, y)
      # Average over the weights, with $v$ for $\sigma^2$ and $v/\lambda$ for $\tau^2$.
      = Normal(y_new | x_new.T * w_map, v + x_new.T * (v * inv(A)) * x_new)
          by regression-predictive.predictive(sigma = sqrt(v), tau = sqrt(v / lambda))
      = Normal(y_new | m, c * v)  # Name the mean, and take $v$ out of the variance.

    lemma student  # A new output follows Student's t.
    p(y_new | y)
      # Average over the posterior of the noise variance.
      = Integral(p(y_new | v, y) * p(v | y), (v, 0, oo))
      # Put in both densities.
      = Integral(Normal(y_new | m, c * v) * InverseGamma(v | a_n, b_n), (v, 0, oo))
          by known-noise; noise
      # Put $u$ for $cv$. Its density is inverse-Gamma with $c$ times the scale.
      = Integral(Normal(y_new | m, u) * InverseGamma(u | a_n, c * b_n), (u, 0, oo))
      # A normal, averaged over an inverse-Gamma variance, is Student's t.
      = StudentT(y_new | 2 * a_n, m, c * b_n / a_n)
          by student-t-predictive.known-mean(x_new = y_new, mu_n = x_new.T * w_map, a_n = a_n, b_n = c * b_n)
    """)

    d.formula(
        "mean",
        "w_map",
        of="weights",
        meaning="the posterior mean of the weights, at every noise variance",
    )
    d.formula("a_n", of="joint")
    d.formula("b_n", of="joint")
    d.formula("evidence", "K * (Gamma(a_n) / b_n^a_n)", of="evidence", meaning="the density of the outputs")
    d.formula("log_evidence", of="log", meaning="the logarithm of the evidence")
    d.formula(
        "noise_density",
        "InverseGamma(v | a_n, b_n)",
        of="posterior",
        meaning="the posterior density of the noise variance",
    )
    d.formula("degrees", "2 * a_n", of="student", meaning="the prediction's degrees of freedom")
    d.formula("predictive_mean", "x_new.T * w_map", of="student", meaning="the centre of the prediction")
    d.formula("scale_squared", "c * b_n / a_n", of="student", meaning="the squared scale of the prediction")
    d.formula("density", of="student", meaning="the predictive density of the new output")
    d.conjugate(
        data="Linear regression, noise unknown",
        prior="Normal-inverse-Gamma",
        parameter="v",
        update=("posterior", "w_map", "a_n", "b_n"),
        scipy="stats.invgamma(a_n, scale=b_n)  # of v",
    )

    d.exercise(
        "The prior has $a = 2$ and $b = 1$. Ten observations leave a least ridge loss of 16. "
        "What is the posterior mean of the noise variance?",
        hint="An inverse-Gamma distribution has the mean $b_n/(a_n - 1)$.",
        fresh=True,
        solution=r"""
        (1 + 16 / 2) / (2 + 10 / 2 - 1)
          = 3 / 2  # The posterior has shape 7 and scale 9.
        """,
    )
    d.slip(
        "A student collects the powers of $v$ in the joint density to read off the posterior's shape. "
        "Find the wrong line.",
        hint="The three factors come from the likelihood, the weights' prior and the noise's prior. "
        "The root comes from integrating out the weights.",
        steps=r"""
        v^(-n / 2) * v^(-d / 2) * v^(-a - 1) * sqrt(det(v * inv(A)))
          = v^(-(n + d) / 2) * v^(-a - 1) * sqrt(det(v * inv(A)))   # Add the first two powers.
          = v^(-a - (n + d) / 2 - 1) * sqrt(det(v * inv(A)))        # Add the third.
          = v^(-a - (n + d) / 2 - 1) * sqrt(v) * sqrt(det(inv(A)))  # Take $v$ out of the determinant.
        """,
        wrong="v^(-a - (n + d) / 2 - 1) * sqrt(v) * sqrt(det(inv(A)))",
        mended="v^(-a - (n + d) / 2 - 1) * sqrt(v^d) * sqrt(det(inv(A)))",
        explanation="It comes out once for each of the $d$ rows. "
        "That cancels the prior's power, so the shape does not depend on $d$.",
    )

    d.keep(r"""
    lemma predictive
    Integral(Integral(Normal(y_new | x_new.T * w, v) * Normal(w | w_map, v * inv(A)), (w, vector(d)))
        * InverseGamma(v | a_n, b_n), (v, 0, oo))
      = Integral(Normal(y_new | x_new.T * w_map, c * v) * InverseGamma(v | a_n, b_n), (v, 0, oo))
          by regression-predictive.integral(m = w_map, B = v * inv(A), sigma = sqrt(v))
      = Integral(Normal(y_new | x_new.T * w_map, u) * InverseGamma(u | a_n, c * b_n), (u, 0, oo))
      = StudentT(y_new | 2 * a_n, x_new.T * w_map, c * b_n / a_n)
          by student-t-predictive.known-mean(x_new = y_new, mu_n = x_new.T * w_map, a_n = a_n, b_n = c * b_n)
    """)
