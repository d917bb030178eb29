"""The standard densities, each written once so that it means the same on every page."""

from derivations.results.builder import Density

BERNOULLI = Density(
    "Bernoulli(x, p)",
    "p^x * (1 - p)^(1 - x)",
    "the probability of the outcome $x$, 1 or 0, when 1 has probability $p$",
)
BINOMIAL = Density(
    "Binomial(k, n, p)",
    "binomial(n, k) * p^k * (1 - p)^(n - k)",
    "the probability of $k$ successes in $n$ trials, each with probability $p$",
)
BETA = Density(
    "BetaPdf(x, a, b)",
    "x^(a - 1) * (1 - x)^(b - 1) / Beta(a, b)",
    "the Beta density with shapes $a$ and $b$",
)
GAMMA = Density(
    "GammaPdf(x, a, b)",
    "b^a / Gamma(a) * x^(a - 1) * exp(-b * x)",
    "the Gamma density with shape $a$ and rate $b$",
)
INVERSE_GAMMA = Density(
    "InvGammaPdf(x, a, b)",
    "b^a / Gamma(a) * x^(-a - 1) * exp(-b / x)",
    "the inverse-Gamma density with shape $a$ and scale $b$",
)
POISSON = Density(
    "Poisson(k, r)",
    "r^k * exp(-r) / factorial(k)",
    "the Poisson probability of $k$ events when $r$ are expected",
)
EXPONENTIAL = Density(
    "Exponential(x, r)",
    "r * exp(-r * x)",
    "the exponential density with rate $r$",
)
NORMAL = Density(
    "Normal(x, m, v)",
    "exp(-(x - m)^2 / (2 * v)) / sqrt(2 * pi * v)",
    "the normal density with mean $m$ and variance $v$",
)
MULTIVARIATE_NORMAL = Density(
    "MvNormal(x, m, C)",
    "exp(-(x - m).T * inv(C) * (x - m) / 2) / sqrt(det(2 * pi * C))",
    "the normal density of a vector, with mean $m$ and covariance matrix $C$",
)
LAPLACE = Density(
    "Laplace(x, m, b)",
    "exp(-abs(x - m) / b) / (2 * b)",
    "the Laplace density with centre $m$ and scale $b$",
)
DIRICHLET = Density(
    "Dirichlet(x, a, K)",
    "Gamma(Sum(a[k], (k, 1, K))) / Product(Gamma(a[k]), (k, 1, K)) * Product(x[k]^(a[k] - 1), (k, 1, K))",
    "the Dirichlet density over $K$ classes, with concentrations $a$",
)
STUDENT_T = Density(
    "StudentT(x, nu, m, v)",
    "Gamma((nu + 1) / 2) / (Gamma(nu / 2) * sqrt(nu * pi * v)) * (1 + (x - m)^2 / (nu * v))^(-(nu + 1) / 2)",
    r"Student's t density with $\nu$ degrees of freedom, centre $m$ and squared scale $v$",
)
