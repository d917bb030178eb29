"""Where the evidence is flat, each variance is a sum of squares over a count; flat is not yet highest."""

from derivations.results import densities
from derivations.results.builder import Derivation, Unknown, result


@result(
    "empirical-bayes",
    title="Letting the data choose the variances",
    order=60,
    aliases=(
        "type II maximum likelihood",
        "evidence approximation",
        "MacKay updates",
        "hyperparameters",
        "BayesianRidge",
    ),
)
def derive(d: Derivation) -> None:
    d.use(densities.NORMAL)
    d.let("n", "size", "the number of observations")
    d.let("d", "size", "the number of weights")
    d.let("X", "matrix(n, d)", "the features, of any shape and rank")
    d.let("y", "vector(n)", "the observed outputs")
    d.let("sigma", "positive", "the standard deviation of the noise")
    d.let("tau", "positive", "the prior standard deviation of each weight")
    d.define("lambda", "sigma^2 / tau^2", "the penalty that the prior amounts to")
    d.define("A", "X.T * X + lambda * I(d)", "the matrix of the ridge loss")
    d.define("w_map", "inv(A) * X.T * y", "the posterior mean")
    d.define("RSS", "norm(y - X * w_map)^2", "its residual sum of squares")
    d.define("gamma", "trace(X * inv(A) * X.T)", "the effective degrees of freedom")
    d.define("C", "sigma^2 * I(n) + tau^2 * X * X.T", "the covariance of the outputs")
    d.define(
        "L",
        """log(Integral(Product(Normal(y[i] - row(X, i).T * w, 0, sigma^2), (i, 1, n))
                        * Product(Normal(w[j], 0, tau^2), (j, 1, d)), (w, vector(d))))""",
        "the log evidence",
    )
    _slopes(d)
    _stationary(d)
    _best_scale(d)
    _saddle(d)
    _exercises(d)


def _slopes(d: Derivation) -> None:
    c = d.chain("inverse", r"The inverse of $\mathbf{C}$ turns outputs into residuals.", "sigma^2 * inv(C)")
    c.equals(
        "I(n) - X * inv(A) * X.T",
        why="Woodbury's identity.",
        by="woodbury.woodbury-data(A = tau^2 * I(d), C = sigma^2 * I(n))",
    )

    c = d.chain("weights", "It also gives the weights.", "tau^2 * X.T * inv(C) * y")
    c.equals("X.T * inv(X * X.T + lambda * I(n)) * y", why="Take the prior variance inside the inverse.")
    c.equals("w_map", why="This is the dual form of ridge.", by="ridge-closed-form.dual(lambda = lambda)")

    outputs_form = "-(n * log(2 * pi) + log(det(C)) + y.T * inv(C) * y) / 2"
    c = d.chain("noise-slope", "The slope of the log evidence along the noise.", "sigma * diff(L, sigma)")
    c.equals(
        f"sigma * diff({outputs_form}, sigma)",
        why=r"Use the $n \times n$ form, where the variances appear only in $\mathbf{C}$.",
        by="regression-evidence.log-outputs",
    )
    c.equals(
        "sigma / 2 * (y.T * inv(C) * diff(C, sigma) * inv(C) * y - trace(inv(C) * diff(C, sigma)))",
        why="Differentiate the inverse, and the log determinant by Jacobi's formula.",
    )
    c.equals(
        "norm((sigma^2 * inv(C)) * y)^2 / sigma^2 - trace(sigma^2 * inv(C))",
        why=r"The derivative of $\mathbf{C}$ is $2\sigma \mathbf{I}$, and $\mathbf{C}$ is symmetric.",
    )
    c.equals(
        "norm((I(n) - X * inv(A) * X.T) * y)^2 / sigma^2 - trace(I(n) - X * inv(A) * X.T)",
        why="Replace the inverse in both places.",
        by="inverse",
    )
    c.equals(
        "RSS / sigma^2 - (n - gamma)", why="The vector holds the residuals, and the identity has trace $n$."
    )
    c.formula("noise_slope", meaning=r"the slope of the log evidence against $\log \sigma$")
    c.formula("gamma")

    c = d.chain("prior-slope", "Its slope along the prior's width.", "tau * diff(L, tau)")
    c.equals(
        f"tau * diff({outputs_form}, tau)",
        why="Start from the same form.",
        by="regression-evidence.log-outputs",
    )
    c.equals(
        "tau / 2 * (y.T * inv(C) * diff(C, tau) * inv(C) * y - trace(inv(C) * diff(C, tau)))",
        why="Differentiate by the same two rules.",
    )
    c.equals(
        "norm(tau^2 * X.T * inv(C) * y)^2 / tau^2 - trace(inv(C) * (tau^2 * X * X.T))",
        why=r"Now the derivative of $\mathbf{C}$ is $2\tau \mathbf{X}\mathbf{X}^\top$.",
    )
    c.equals(
        "w_map.T * w_map / tau^2 - trace(I(n) - sigma^2 * inv(C))",
        why=r"The vector holds the weights, and the last bracket is $\mathbf{C}$ less the noise.",
        by="weights",
    )
    c.equals(
        "w_map.T * w_map / tau^2 - gamma", why="Replace the inverse: the identities cancel.", by="inverse"
    )
    c.formula("prior_slope", meaning=r"the slope of the log evidence against $\log \tau$")


def _stationary(d: Derivation) -> None:
    c = d.chain("spare", "The fit never uses up all the observations.", "n - gamma")
    c.equals("trace(I(n) - X * inv(A) * X.T)", why="The identity has trace $n$.")
    c.equals("trace(sigma^2 * inv(C))", why=r"This is the inverse of $\mathbf{C}$ again.", by="inverse")
    c.greater_than("0", why="A positive definite matrix has a positive diagonal.")

    c = d.chain(
        "noise-equation",
        "The noise slope is zero exactly when the noise variance equals the first fraction.",
        "sigma * diff(L, sigma)",
    )
    c.equals("RSS / sigma^2 - (n - gamma)", why="This is the slope.", by="noise-slope")
    c.equals("(RSS / (n - gamma) - sigma^2) * ((n - gamma) / sigma^2)", why="Take out a positive factor.")
    c.formula(
        "next_noise_variance", "RSS / (n - gamma)", meaning=r"what $\sigma^2$ equals where its slope is zero"
    )

    c = d.chain(
        "prior-equation",
        "Then the prior slope is zero exactly when the prior variance equals the first fraction.",
        "tau * diff(L, tau)",
        suppose="gamma > 0",
    )
    c.equals("w_map.T * w_map / tau^2 - gamma", why="This is the slope.", by="prior-slope")
    c.equals("(w_map.T * w_map / gamma - tau^2) * (gamma / tau^2)", why="Take out a positive factor.")
    c.formula(
        "next_prior_variance",
        "w_map.T * w_map / gamma",
        meaning=r"what $\tau^2$ equals where its slope is zero",
    )


def _best_scale(d: Derivation) -> None:
    d.let("R", "positive", "the least ridge loss, at a penalty held fixed")
    d.let("v", "positive", "a noise variance")
    d.define(
        "f(v)",
        "-n / 2 * log(2 * pi * v) - R / (2 * v)",
        "the part of the log evidence that then varies with $v$",
    )
    d.find(
        Unknown("v_best", "positive", "the best noise variance at that penalty"),
        stationary="f(v)",
        in_terms_of="v",
    )
    c = d.chain(
        "best-scale", "Then the evidence is lower: one noise variance is best.", "f(v)", suppose="v != v_best"
    )
    c.equals(
        "f(v_best) + n / 2 * (log(v_best / v) - (v_best / v - 1))",
        why="Add and subtract the value at the candidate, and write $R$ as $n$ times the candidate.",
    )
    c.less_than("f(v_best)", why=r"$\log x < x - 1$ for every positive $x$ but 1.")
    c = d.chain("best-value", "This is the value there.", "f(v_best)")
    c.equals("-n / 2 * (log(2 * pi * v_best) + 1)", why="The loss cancels in the second term.")
    c.formula("v_best")


def _saddle(d: Derivation) -> None:
    d.define(
        "example(sigma, tau)",
        "Normal(0, 0, sigma^2 + tau^2 / 9) * Normal(sqrt(6), 0, sigma^2 + tau^2) "
        "* Normal(0, 0, sigma^2 + 9 * tau^2)",
        "the evidence of an example with three observations",
    )
    for name, chain, shares in (("sigma", "noise", (9, 1)), ("tau", "prior", (1, 9))):
        c = d.chain(
            f"flat-{chain}",
            rf"At $\sigma = \tau = 1$ the example's {chain} slope is zero.",
            f"at(diff(log(example({'sigma, 1' if name == 'sigma' else '1, tau'})), {name}), {name}, 1)",
        )
        c.equals(
            f"-{shares[0]} / 10 + (6 / 2^2 - 1 / 2) - {shares[1]} / 10",
            why="Differentiate the logarithm of each density. Their variances are $10/9$, 2 and 10.",
        )
        c.equals("0", why="The middle observation balances the other two.")

    d.let("p", "probability", "the noise's share of the two variances, when they add up to 2")
    c = d.chain(
        "saddle",
        "Then the evidence is higher than at that flat point.",
        "example(sqrt(2 * p), sqrt(2 * (1 - p))) / example(1, 1)",
        suppose="p != 1 / 2",
    )
    c.equals(
        "sqrt(10 / 9 * 10) / sqrt((2 * p + 2 * (1 - p) / 9) * (2 * p + 18 * (1 - p)))",
        why="The middle density is the same in both. The other two are taken at their centres.",
    )
    c.equals("5 / sqrt((1 + 8 * p) * (9 - 8 * p))", why="Collect the terms in each bracket, and cancel.")
    c.equals(
        "sqrt(1 + 16 * (2 * p - 1)^2 / ((1 + 8 * p) * (9 - 8 * p)))",
        why="The product of the brackets falls short of 25 by $16(2p - 1)^2$.",
    )
    c.greater_than("1", why="Both brackets are positive, and so is the square.")


def _exercises(d: Derivation) -> None:
    s = d.exercise(
        "A fit to 20 observations uses 4 effective degrees of freedom. Its residual sum of "
        "squares is 8, and its "
        "squared weights add up to 12. The evidence is stationary. What is the penalty?",
        hint="Find each variance from its equation, then divide.",
        fresh=True,
    ).solution("(8 / (20 - 4)) / (12 / 4)")
    s.equals("1 / 6", why="The noise variance is $1/2$ and the prior variance is 3.")

    e = d.exercise(
        r"Each of $n$ weights is measured once, directly, so $\mathbf{X} = \mathbf{I}$. "
        r"Give $\gamma$ in terms of $n$, $\sigma$ and $\tau$.",
        hint=r"$\mathbf{A}$ is a multiple of the identity.",
    )
    s = e.solution("trace(inv(I(n) + lambda * I(n)))", names="n sigma tau")
    s.equals("n / (1 + lambda)", why="All $n$ diagonal entries are equal.")
    s.equals(
        "n * tau^2 / (sigma^2 + tau^2)",
        why="Each measurement counts by the share of its variance that is signal.",
    )
