"""The chapter's formulas against grids, quadrature, optimisers and simulation."""

import itertools

import numpy as np
import pytest
from scipy import integrate, optimize, stats

import derivations
from derivations import results
from derivations.errors import BadInput
from derivations.notation.text import text
from derivations.results.view import ResultView

PRIORS = {
    "normal-normal": "mu ~ Normal(mu0, sigma0^2)",
    "normal-inverse-gamma": "v ~ InverseGamma(a, b)",
    "normal-gamma": "mu ~ Normal(mu0, 1 / (kappa0 * phi))",
}
MEANS = np.linspace(-30, 30, 6001)
KNOWN_NOISE = {"mu0": -1.5, "sigma0": 2.5, "sigma": 1.7}
BOTH_UNKNOWN = {"mu0": -0.5, "kappa0": 0.7, "a": 2.5, "b": 3.0}


@pytest.fixture(params=[1, 2, 7, 40])
def x(request):
    return np.random.default_rng(request.param).normal(1.2, 1.7, request.param)


def values(id, **inputs):
    return derivations.get(id).evaluate(**inputs)


def found(id, name, prior, **inputs):
    """What SymPy finds for a name when the result is derived from another prior."""
    changed = results.changed(id, {PRIORS[id]: prior})
    return ResultView(changed).evaluate(**inputs)[name]


def moments(grid, weights):
    mean = np.average(grid, weights=weights)
    return mean, np.average((grid - mean) ** 2, weights=weights)


def joint_over_means(x, mu0, sigma0, sigma):
    return stats.norm.pdf(x, MEANS[:, None], sigma).prod(axis=1) * stats.norm.pdf(MEANS, mu0, sigma0)


def over_positives(function):
    """The trapezoid rule in the logarithm, which is very accurate for these smooth, decaying integrands."""
    logs = np.linspace(-25, 25, 5001)
    return integrate.trapezoid(function(np.exp(logs)) * np.exp(logs), logs)


@pytest.mark.parametrize("n", [2, 7, 40])
def test_an_optimiser_finds_the_most_likely_normal(n):
    x = np.random.default_rng(n).normal(3, 2, n)
    best = optimize.minimize(
        lambda p: -stats.norm.logpdf(x, p[0], np.exp(p[1])).sum(), [0, 1], method="Nelder-Mead", tol=1e-10
    )
    fit = values("gaussian-mle", x=x, mu=0.3, v=2.5)
    assert [fit["mean"], fit["deviation"]] == pytest.approx([best.x[0], np.exp(best.x[1])], rel=1e-5)
    assert fit["variance"] == pytest.approx(np.exp(2 * best.x[1]), rel=1e-5)
    assert fit["log_likelihood"] == pytest.approx(stats.norm.logpdf(x, 0.3, np.sqrt(2.5)).sum())


def test_there_is_no_most_likely_variance_without_scatter():
    with pytest.raises(BadInput, match="S > 0"):
        values("gaussian-mle", n=3, S=0)


@pytest.mark.parametrize("n", [1, 2, 5])
def test_the_bias_over_every_throw_of_n_dice(n):
    throws = np.array(list(itertools.product(range(1, 7), repeat=n)))
    fit = values("variance-bias", n=n, sigma=np.std(range(1, 7)))
    assert fit["expected_mle"] == pytest.approx(throws.var(axis=1).mean())
    assert fit["factor"] == pytest.approx(throws.var(axis=1).mean() / throws.var())
    assert fit["variance_of_mean"] == pytest.approx(throws.mean(axis=1).var())


@pytest.mark.parametrize("id", ["normal-normal", "kalman-gain"])
def test_the_posterior_of_a_mean_has_the_moments_of_a_grid(id, x):
    fit = values(id, x=x, **KNOWN_NOISE)
    expected = moments(MEANS, joint_over_means(x, **KNOWN_NOISE))
    assert (fit["mean"], fit["variance"]) == pytest.approx(expected)


def test_the_posterior_of_a_mean_has_the_density_of_a_grid(x):
    joint = joint_over_means(x, **KNOWN_NOISE)
    fit = values("normal-normal", n=len(x), xbar=x.mean(), mu=MEANS, **KNOWN_NOISE)
    assert fit["density"] == pytest.approx(joint / integrate.trapezoid(joint, MEANS))
    assert fit["precision"] == pytest.approx(1 / moments(MEANS, joint)[1])


@pytest.mark.parametrize(
    ("prior", "mu0", "sigma0"),
    [
        ("mu ~ Normal(mu0, 4 * sigma0^2)", -1.5, 5),
        ("mu ~ Normal(2 * mu0 + 1, sigma0^2)", -2, 2.5),
        ("mu ~ Normal(mu0, sigma0^2 + sigma^2)", -1.5, np.hypot(2.5, 1.7)),
    ],
)
def test_the_found_posterior_of_a_mean_follows_the_prior(prior, mu0, sigma0):
    """The density is written in the found parameters, so nothing but `find` can make it follow."""
    x = np.array([0.4, 2.9, 1.1])
    joint = joint_over_means(x, mu0, sigma0, KNOWN_NOISE["sigma"])
    density = found("normal-normal", "density", prior, x=x, mu=MEANS, **KNOWN_NOISE)
    assert density == pytest.approx(joint / integrate.trapezoid(joint, MEANS))


@pytest.mark.parametrize(
    ("id", "name", "form"),
    [
        ("normal-normal", "sigma_n", "1 / sqrt(1/sigma0^2 + n/sigma^2)"),
        ("normal-gamma", "b_n", "b + S/2 + kappa0*n*(mu0 - xbar)^2 / (2*(kappa0 + n))"),
    ],
)
def test_a_parameter_is_found_in_the_form_that_people_learn(id, name, form):
    assert text(results.load(id).parts[0].scope.abbreviations[name].body) == form


def test_the_gains_are_the_shares_by_which_a_grid_posterior_moves(x):
    fit = values("kalman-gain", x=x, **KNOWN_NOISE)
    before = KNOWN_NOISE["mu0"]
    now, after = (moments(MEANS, joint_over_means(data, **KNOWN_NOISE))[0] for data in (x, [*x, 6]))
    assert fit["gain"] == pytest.approx((now - before) / (x.mean() - before))
    assert fit["next_gain"] == pytest.approx((after - now) / (6 - now))


def test_evidence_and_prediction_are_those_of_one_multivariate_normal(x):
    def log_density(data):
        covariance = KNOWN_NOISE["sigma"] ** 2 * np.eye(len(data)) + KNOWN_NOISE["sigma0"] ** 2
        return stats.multivariate_normal.logpdf(data, np.full(len(data), KNOWN_NOISE["mu0"]), covariance)

    fit = values("normal-predictive", x=x, x_new=3.3, **KNOWN_NOISE)
    assert [fit["log_evidence"], np.log(fit["evidence"])] == pytest.approx([log_density(x)] * 2)
    assert np.log(fit["density"]) == pytest.approx(log_density([*x, 3.3]) - log_density(x))

    density = values("normal-predictive", x=x, x_new=MEANS, **KNOWN_NOISE)["density"]
    assert (fit["predictive_mean"], fit["predictive_variance"]) == pytest.approx(moments(MEANS, density))


def test_the_posterior_of_a_variance_by_quadrature(x):
    def joint(v):
        likelihood = stats.norm.pdf(x, 0.8, np.sqrt(v)[..., None]).prod(axis=-1)
        return likelihood * stats.invgamma.pdf(v, 2.5, scale=3)

    evidence = over_positives(joint)
    variances = np.array([0.5, 2.0, 9.0])
    peak = optimize.minimize_scalar(lambda v: -np.log(joint(np.array(v))), bounds=(0.2, 20))
    fit = values("normal-inverse-gamma", x=x, mu=0.8, a=2.5, b=3, v=variances)
    assert fit["evidence"] / evidence == pytest.approx(1)
    assert fit["density"] == pytest.approx(joint(variances) / evidence)
    assert stats.invgamma.pdf(variances, fit["a_n"], scale=fit["b_n"]) == pytest.approx(fit["density"])
    assert fit["mean"] == pytest.approx(over_positives(lambda v: v * joint(v)) / evidence)
    assert fit["mode"] == pytest.approx(peak.x, rel=1e-4)


def test_a_variance_with_too_long_a_tail_has_a_mode_and_no_mean():
    fit = values("normal-inverse-gamma", n=1, R=2, a=0.25, b=1)
    assert "mode" in fit
    assert "mean" not in fit


def test_the_found_posterior_of_a_variance_follows_the_prior():
    inputs = {"n": 4, "R": 7, "a": 2, "b": 3, "v": np.array([0.5, 2.0, 9.0])}

    def joint(v):
        return v**-2 * np.exp(-7 / (2 * v)) * stats.invgamma.pdf(v, 1, scale=9)

    density = found("normal-inverse-gamma", "density", "v ~ InverseGamma(a / 2, 3 * b)", **inputs)
    assert density == pytest.approx(joint(inputs["v"]) / over_positives(joint))


class Grid:
    """Likelihood times prior over mean and precision, with the prior's variance `wider` times as large."""

    mu = np.sinh(np.linspace(-6, 6, 601))[:, None]
    phi = np.exp(np.linspace(-10, 4, 141))

    def __init__(self, x, wider=1):
        mu0, kappa0, a, b = BOTH_UNKNOWN.values()
        self.joint = stats.norm.pdf(self.mu, mu0, np.sqrt(wider / (kappa0 * self.phi)))
        self.joint *= stats.gamma.pdf(self.phi, a, scale=1 / b)
        for observation in x:
            self.joint *= stats.norm.pdf(observation, self.mu, self.phi**-0.5)
        self.evidence = self.integral(self.joint)
        self.posterior = self.joint / self.evidence

    def over_precision(self, height):
        return integrate.trapezoid(height * self.phi, np.log(self.phi))

    def integral(self, height):
        steps = np.arcsinh(self.mu[:, 0])
        return integrate.trapezoid(self.over_precision(height) * np.cosh(steps), steps)


def test_the_normal_gamma_posterior_on_a_grid(x):
    grid = Grid(x)
    fit = values("normal-gamma", x=x, mu=grid.mu, phi=grid.phi, **BOTH_UNKNOWN)
    assert fit["evidence"] / grid.evidence == pytest.approx(1)
    np.testing.assert_allclose(fit["density"], grid.posterior, rtol=1e-6, atol=1e-12)


def test_scipy_has_the_normal_gamma_posterior_in_terms_of_the_variance(x):
    fit = values("normal-gamma", x=x, mu=0.9, phi=0.4, **BOTH_UNKNOWN)
    posterior = stats.normal_inverse_gamma(fit["mu_n"], fit["kappa_n"], fit["a_n"], fit["b_n"])
    assert fit["density"] == pytest.approx(posterior.pdf(0.9, 1 / 0.4) / 0.4**2)


def test_the_found_normal_gamma_posterior_follows_the_prior():
    x = np.array([0.4, 2.9, 1.1])
    grid = Grid(x, wider=3)
    prior = "mu ~ Normal(mu0, 3 / (kappa0 * phi))"
    density = found("normal-gamma", "density", prior, x=x, mu=grid.mu, phi=grid.phi, **BOTH_UNKNOWN)
    np.testing.assert_allclose(density, grid.posterior, rtol=1e-6, atol=1e-12)


def test_the_t_densities_are_averages_over_the_grid(x):
    grid, means = Grid(x), Grid.mu[:, 0]
    learnt = values("normal-gamma", x=x, **BOTH_UNKNOWN)
    posterior = {name: learnt[name] for name in ("mu_n", "kappa_n", "a_n", "b_n")}
    fit = values("student-t-predictive", mu=means, x_new=5.5, c=2, **posterior)

    marginal = grid.over_precision(grid.posterior)
    mean = stats.t(fit["degrees"], learnt["mu_n"], np.sqrt(fit["mean_scale_squared"]))
    assert fit["mean_density"] == pytest.approx(marginal, abs=1e-8)
    assert mean.pdf(means) == pytest.approx(marginal, abs=1e-8)

    predictive = Grid([*x, 5.5]).evidence / grid.evidence
    following = stats.t(fit["degrees"], learnt["mu_n"], np.sqrt(fit["scale_squared"]))
    assert [fit["density"], following.pdf(5.5)] == pytest.approx([predictive] * 2)
    assert fit["variance"] == pytest.approx(grid.integral(2 / grid.phi * grid.posterior), rel=1e-5)
