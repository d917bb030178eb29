"""With the noise unknown too, the posterior is normal-inverse-Gamma and predictions are Student's t."""

from derivations.results import densities
from derivations.results.builder import Derivation, Unknown, result

WEIGHTS = "MvNormal(w, w_map, v * inv(A))"
NOISE = "InvGammaPdf(v, a_n, b_n)"
FRONT = "(2 * pi)^(-n / 2) * sqrt(lambda^d / det(A))"
TAIL = "v^(-a_n - 1) * exp(-b_n / v)"


@result(
    "unknown-noise",
    title="When the noise is unknown too",
    order=70,
    aliases=("normal-inverse-gamma regression", "NIG prior", "conjugate regression", "Student-t regression"),
)
def derive(d: Derivation, noise_prior: str = "InvGammaPdf(v, a, b)") -> None:
    d.use(densities.NORMAL, densities.MULTIVARIATE_NORMAL, densities.INVERSE_GAMMA, densities.STUDENT_T)
    d.let("n", "size", "the number of observations")
    d.let("d", "size", "the number of weights")
    d.let("X", "matrix(n, d)", "the features, of any shape and rank")
    d.let("y", "vector(n)", "the observed outputs")
    d.let("w", "vector(d)", "the unknown weights")
    d.let("v", "positive", r"the unknown noise variance, $\sigma^2$")
    d.let("lambda", "positive", "the noise variance over the prior variance of each weight")
    d.let("a", "positive", "the shape of the noise variance's prior")
    d.let("b", "positive", "its scale")
    d.define(
        "likelihood(w, v)",
        "Product(Normal(y[i] - row(X, i).T * w, 0, v), (i, 1, n))",
        r"the outputs are $\mathbf{X}\mathbf{w}$ plus independent normal noise",
    )
    d.define(
        "prior(w, v)",
        "Product(Normal(w[j], 0, v / lambda), (j, 1, d))",
        "given the noise variance, the weights are independent and normal around zero",
    )
    d.define("joint(w, v)", f"likelihood(w, v) * prior(w, v) * {noise_prior}", "the density of everything")
    d.define("loss(w)", "norm(y - X * w)^2 + lambda * w.T * w", "the ridge loss")
    d.define("A", "X.T * X + lambda * I(d)", "the matrix of its quadratic part")
    d.find(Unknown("w_map", "vector(d)", "the ridge weights"), stationary="loss(w)", in_terms_of="w")
    d.define("R", "loss(w_map)", "the least ridge loss")
    d.find(
        Unknown("a_n", "positive", "the shape of the noise variance's posterior"),
        Unknown("b_n", "positive", "its scale"),
        matching=(f"v^(-n / 2) * exp(-R / (2 * v)) * {noise_prior}", NOISE),
        in_terms_of="v",
        up_to="factor",
    )
    _posterior(d, noise_prior)
    _predict(d)
    _exercises(d)


def _posterior(d: Derivation, noise_prior: str) -> None:
    known = "(sigma = sqrt(v), tau = sqrt(v / lambda))"
    given_noise = "(2 * pi * v)^(-n / 2) * exp(-R / (2 * v)) * sqrt(lambda^d / det(A))"
    square = "(w - w_map).T * A * (w - w_map)"
    both = "(2 * pi * v)^(-n / 2) * (2 * pi * v / lambda)^(-d / 2)"
    c = d.chain(
        "weights",
        "At each noise variance, the weights have the posterior we know.",
        "likelihood(w, v) * prior(w, v)",
    )
    c.equals(
        f"{both} * exp(-loss(w) / (2 * v))",
        why="The two exponents add up to the ridge loss. This time we keep every power of $v$.",
        by=f"ridge-is-map.joint{known}",
    )
    c.equals(
        f"{both} * exp(-R / (2 * v)) * exp(-{square} / (2 * v))",
        why="Complete the square.",
        by=f"regression-posterior.square{known}",
    )
    c.equals(
        f"{both} * exp(-R / (2 * v)) * sqrt(det(2 * pi * v * inv(A))) * {WEIGHTS}",
        why="The last factor is a normal density without its constant.",
    )
    c.equals(
        f"{given_noise} * {WEIGHTS}",
        why=r"The determinant holds $(2\pi v)^d$, which cancels the prior's power.",
    )
    c.formula("mean", "w_map", meaning="the posterior mean of the weights, at every noise variance")

    d.define("K", f"{FRONT} * (b^a / Gamma(a))", "a factor free of both unknowns")
    c = d.chain("joint", "What is left has the shape of an inverse-Gamma density.", "joint(w, v)")
    c.equals(f"{given_noise} * {WEIGHTS} * {noise_prior}", why="Put in the product above.", by="weights")
    c.equals(
        f"K * v^(-n / 2) * exp(-R / (2 * v)) * v^(-a - 1) * exp(-b / v) * {WEIGHTS}",
        why="Write out the noise variance's prior, and gather the constants.",
    )
    c.equals(f"K * {TAIL} * {WEIGHTS}", why="Add the powers of $v$, and add the exponents.")
    c.formula("a_n")
    c.formula("b_n")

    d.define(
        "evidence",
        "Integral(Integral(joint(w, v), (w, vector(d))), (v, 0, oo))",
        "the density of the outputs",
    )
    c = d.chain("evidence", "Both unknowns integrate out.", "evidence")
    c.equals(
        f"K * Integral({TAIL} * Integral({WEIGHTS}, (w, vector(d))), (v, 0, oo))",
        why="Put in the joint density, and move each factor as far out as it goes.",
        by="joint",
    )
    c.equals(
        f"K * Integral({TAIL}, (v, 0, oo))",
        why="The density of the weights integrates to 1.",
    )
    c.equals(
        "K * (Gamma(a_n) / b_n^a_n)",
        why="This is the inverse-Gamma integral.",
        by="beta-gamma-integrals.inverse-gamma(a = a_n, b = b_n)",
    )
    c.formula("evidence", "K * (Gamma(a_n) / b_n^a_n)", meaning="the density of the outputs")

    c = d.chain("log", "Its logarithm does not underflow.", "log(evidence)")
    c.equals("log(K * (Gamma(a_n) / b_n^a_n))", why="Put in the integral of the joint density.", by="joint")
    c.equals(
        """-n / 2 * log(2 * pi) + d / 2 * log(lambda) - log(det(A)) / 2
           + a * log(b) - a_n * log(b_n) + log(Gamma(a_n)) - log(Gamma(a))""",
        why="Write out $K$. The logarithm of a product is a sum.",
    )
    c.formula("log_evidence", meaning="the logarithm of the evidence")

    c = d.chain(
        "posterior", "The posterior is normal-inverse-Gamma, like the prior.", "joint(w, v) / evidence"
    )
    c.equals(
        f"(K * {TAIL} * {WEIGHTS}) / (K * (Gamma(a_n) / b_n^a_n))",
        why="Put in the joint density and its integral.",
        by="joint",
    )
    c.equals(f"{WEIGHTS} * {NOISE}", why="$K$ cancels, and the rest is the inverse-Gamma density's constant.")
    c.formula("noise_density", NOISE, meaning="the posterior density of the noise variance")
    d.conjugate(
        data="Linear regression, noise unknown",
        prior=r"Normal on $\mathbf{w}$ and inverse Gamma",
        parameter="v",
        update=("a_n", "b_n"),
        scipy="stats.invgamma(a_n, scale=b_n)  # of v",
    )


def _predict(d: Derivation) -> None:
    d.let("x_new", "vector(d)", "the features of a new point")
    d.let("y_new", "real", "its output, not yet seen")
    d.define("c", "1 + x_new.T * inv(A) * x_new", "its predictive variance, in units of the noise's")
    c = d.chain(
        "predictive",
        "A new output follows Student's t.",
        f"""Integral(Integral(Normal(y_new, x_new.T * w, v) * {WEIGHTS}, (w, vector(d))) * {NOISE},
                     (v, 0, oo))""",
    )
    c.equals(
        f"Integral(Normal(y_new, x_new.T * w_map, c * v) * {NOISE}, (v, 0, oo))",
        why="The inner integral is the prediction with known noise.",
        by="regression-predictive.integral(m = w_map, B = v * inv(A), sigma = sqrt(v))",
    )
    c.equals(
        "Integral(Normal(y_new, x_new.T * w_map, u) * InvGammaPdf(u, a_n, c * b_n), (u, 0, oo))",
        why="Put $u$ for $cv$. Its density is inverse-Gamma with $c$ times the scale.",
    )
    c.equals(
        "StudentT(y_new, 2 * a_n, x_new.T * w_map, c * b_n / a_n)",
        why="A normal, averaged over an inverse-Gamma variance, is Student's t.",
        by="student-t-predictive.known-mean(x_new = y_new, mu_n = x_new.T * w_map, a_n = a_n, b_n = c * b_n)",
    )
    c.formula("degrees", "2 * a_n", meaning="the prediction's degrees of freedom")
    c.formula("predictive_mean", "x_new.T * w_map", meaning="its centre")
    c.formula("scale_squared", "c * b_n / a_n", meaning="its squared scale")
    c.formula("density", meaning="the predictive density of the new output")


def _exercises(d: Derivation) -> None:
    s = d.exercise(
        "The prior has $a = 2$ and $b = 1$. Ten observations leave a least ridge loss of 16. "
        "What is the posterior mean of the noise variance?",
        hint="An inverse-Gamma distribution has the mean $b_n/(a_n - 1)$.",
        fresh=True,
    ).solution("(1 + 16 / 2) / (2 + 10 / 2 - 1)")
    s.equals("3 / 2", why="The posterior has shape 7 and scale 9.")

    s = d.exercise(
        "A student collects the powers of $v$ in the joint density to read off the posterior's shape. "
        "Find the wrong line.",
        hint="The three factors come from the likelihood, the weights' prior and the noise's prior. "
        "The root comes from integrating out the weights.",
    ).solution("v^(-n / 2) * v^(-d / 2) * v^(-a - 1) * sqrt(det(v * inv(A)))")
    s.equals("v^(-(a + n / 2 + d / 2) - 1) * sqrt(det(v * inv(A)))", why="Add the powers.")
    s.slip(
        "v^(-(a + n / 2 + d / 2) - 1) * sqrt(v * det(inv(A)))",
        mended="v^(-(a + n / 2 + d / 2) - 1) * sqrt(v^d * det(inv(A)))",
        why="Take $v$ out of the determinant.",
        explanation="It comes out once for each of the $d$ rows. That cancels the prior's power, "
        "so the shape does not depend on $d$.",
    )
    s.equals("v^(-(a + (n + d - 1) / 2) - 1) / sqrt(det(A))", why="Add the last half to the power.")
