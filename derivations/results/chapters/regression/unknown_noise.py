"""With the noise unknown too, the posterior is normal-inverse-Gamma and predictions are Student's t."""

from derivations.results.writing import Derivation, result


@result(
    "unknown-noise",
    title="When the noise is unknown too",
    order=70,
    aliases=("normal-inverse-gamma regression", "NIG prior", "conjugate regression", "Student-t regression"),
)
def derive(d: Derivation) -> None:
    d.use("Normal", "MvNormal", "InvGammaPdf", "StudentT")
    d.write(r"""
    let n: size           # the number of observations
    let d: size           # the number of weights
    let X: matrix(n, d)   # the features, of any shape and rank
    let y: vector(n)      # the observed outputs
    let w: vector(d)      # the unknown weights
    let v: positive       # the unknown noise variance, $\sigma^2$
    let lambda: positive  # the noise variance over the prior variance of each weight
    let a: positive       # the shape of the noise variance's prior
    let b: positive       # its scale

    # the outputs are $\mathbf{X}\mathbf{w}$ plus independent normal noise
    define likelihood(w, v) = Product(Normal(y[i] - row(X, i).T * w, 0, v), (i, 1, n))
    # given the noise variance, the weights are independent and normal around zero
    define prior(w, v) = Product(Normal(w[j], 0, v / lambda), (j, 1, d))
    define joint(w, v) = likelihood(w, v) * prior(w, v) * InvGammaPdf(v, a, b)  # the density of everything
    define loss(w) = norm(y - X * w)^2 + lambda * w.T * w  # the ridge loss
    define A = X.T * X + lambda * I(d)                     # the matrix of its quadratic part
    """)
    d.find("let w_map: vector(d)  # the ridge weights", stationary="loss(w)", in_terms_of="w")
    d.write(r"""
    define R = loss(w_map)  # the least ridge loss
    """)
    d.find(
        r"""
        let a_n: positive  # the shape of the noise variance's posterior
        let b_n: positive  # its scale
        """,
        matching=("v^(-n / 2) * exp(-R / (2 * v)) * InvGammaPdf(v, a, b)", "InvGammaPdf(v, a_n, b_n)"),
        in_terms_of="v",
        up_to="factor",
    )
    d.write(r"""
    lemma weights  # At each noise variance, the weights have the posterior we know.
    likelihood(w, v) * prior(w, v)
      # The two exponents add up to the ridge loss. This time we keep every power of $v$.
      = (2 * pi * v)^(-n / 2) * (2 * pi * v / lambda)^(-d / 2) * exp(-loss(w) / (2 * v))
          by ridge-is-map.joint(sigma = sqrt(v), tau = sqrt(v / lambda))
      # Complete the square.
      = (2 * pi * v)^(-n / 2) * (2 * pi * v / lambda)^(-d / 2) * exp(-R / (2 * v))
          * exp(-(w - w_map).T * A * (w - w_map) / (2 * v))
          by regression-posterior.square(sigma = sqrt(v), tau = sqrt(v / lambda))
      # The last factor is a normal density without its constant.
      = (2 * pi * v)^(-n / 2) * (2 * pi * v / lambda)^(-d / 2) * exp(-R / (2 * v))
          * sqrt(det(2 * pi * v * inv(A))) * MvNormal(w, w_map, v * inv(A))
      # The determinant holds $(2\pi v)^d$, which cancels the prior's power.
      = (2 * pi * v)^(-n / 2) * exp(-R / (2 * v)) * sqrt(lambda^d / det(A)) * MvNormal(w, w_map, v * inv(A))

    # a factor free of both unknowns
    define K = (2 * pi)^(-n / 2) * sqrt(lambda^d / det(A)) * (b^a / Gamma(a))

    lemma joint  # What is left has the shape of an inverse-Gamma density.
    joint(w, v)
      # Put in the product above.
      = (2 * pi * v)^(-n / 2) * exp(-R / (2 * v)) * sqrt(lambda^d / det(A)) * MvNormal(w, w_map, v * inv(A))
          * InvGammaPdf(v, a, b)  by weights
      # Write out the noise variance's prior, and gather the constants.
      = K * v^(-n / 2) * exp(-R / (2 * v)) * v^(-a - 1) * exp(-b / v) * MvNormal(w, w_map, v * inv(A))
      # Add the powers of $v$, and add the exponents.
      = K * v^(-a_n - 1) * exp(-b_n / v) * MvNormal(w, w_map, v * inv(A))

    # the density of the outputs
    define evidence = Integral(Integral(joint(w, v), (w, vector(d))), (v, 0, oo))

    lemma evidence  # Both unknowns integrate out.
    evidence
      # Put in the joint density, and move each factor as far out as it goes.
      = K * Integral(v^(-a_n - 1) * exp(-b_n / v)
          * Integral(MvNormal(w, w_map, v * inv(A)), (w, vector(d))), (v, 0, oo))  by joint
      # The density of the weights integrates to 1.
      = K * Integral(v^(-a_n - 1) * exp(-b_n / v), (v, 0, oo))
      # This is the inverse-Gamma integral.
      = K * (Gamma(a_n) / b_n^a_n)  by beta-gamma-integrals.inverse-gamma(a = a_n, b = b_n)

    lemma log  # Its logarithm does not underflow.
    log(evidence)
      # Put in the integral of the joint density.
      = log(K * (Gamma(a_n) / b_n^a_n))  by joint
      # Write out $K$. The logarithm of a product is a sum.
      = -n / 2 * log(2 * pi) + d / 2 * log(lambda) - log(det(A)) / 2 + a * log(b) - a_n * log(b_n)
          + log(Gamma(a_n)) - log(Gamma(a))

    lemma posterior  # The posterior is normal-inverse-Gamma, like the prior.
    joint(w, v) / evidence
      # Put in the joint density and its integral.
      = (K * v^(-a_n - 1) * exp(-b_n / v) * MvNormal(w, w_map, v * inv(A))) / (K * (Gamma(a_n) / b_n^a_n))
          by joint
      # $K$ cancels, and the rest is the inverse-Gamma density's constant.
      = MvNormal(w, w_map, v * inv(A)) * InvGammaPdf(v, a_n, b_n)

    let x_new: vector(d)                     # the features of a new point
    let y_new: real                          # its output, not yet seen
    define c = 1 + x_new.T * inv(A) * x_new  # its predictive variance, in units of the noise's

    lemma predictive  # A new output follows Student's t.
    Integral(Integral(Normal(y_new, x_new.T * w, v) * MvNormal(w, w_map, v * inv(A)), (w, vector(d)))
        * InvGammaPdf(v, a_n, b_n), (v, 0, oo))
      # The inner integral is the prediction with known noise.
      = Integral(Normal(y_new, x_new.T * w_map, c * v) * InvGammaPdf(v, a_n, b_n), (v, 0, oo))
          by regression-predictive.integral(m = w_map, B = v * inv(A), sigma = sqrt(v))
      # Put $u$ for $cv$. Its density is inverse-Gamma with $c$ times the scale.
      = Integral(Normal(y_new, x_new.T * w_map, u) * InvGammaPdf(u, a_n, c * b_n), (u, 0, oo))
      # A normal, averaged over an inverse-Gamma variance, is Student's t.
      = StudentT(y_new, 2 * a_n, x_new.T * w_map, c * b_n / a_n)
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
        "InvGammaPdf(v, a_n, b_n)",
        of="posterior",
        meaning="the posterior density of the noise variance",
    )
    d.formula("degrees", "2 * a_n", of="predictive", meaning="the prediction's degrees of freedom")
    d.formula("predictive_mean", "x_new.T * w_map", of="predictive", meaning="its centre")
    d.formula("scale_squared", "c * b_n / a_n", of="predictive", meaning="its squared scale")
    d.formula("density", of="predictive", meaning="the predictive density of the new output")
    d.conjugate(
        data="Linear regression, noise unknown",
        prior=r"Normal on $\mathbf{w}$ and inverse Gamma",
        parameter="v",
        update=("a_n", "b_n"),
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
          = v^(-(a + n / 2 + d / 2) - 1) * sqrt(det(v * inv(A)))  # Add the powers.
          = v^(-(a + n / 2 + d / 2) - 1) * sqrt(v * det(inv(A)))  # Take $v$ out of the determinant.
          = v^(-(a + (n + d - 1) / 2) - 1) / sqrt(det(A))         # Add the last half to the power.
        """,
        wrong="v^(-(a + n / 2 + d / 2) - 1) * sqrt(v * det(inv(A)))",
        mended="v^(-(a + n / 2 + d / 2) - 1) * sqrt(v^d * det(inv(A)))",
        explanation="It comes out once for each of the $d$ rows. "
        "That cancels the prior's power, so the shape does not depend on $d$.",
    )
