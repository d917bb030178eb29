"""The formulas of the probability chapter against quadrature, simulation and numerical optimisation."""

import numpy as np
import pytest
from scipy import integrate, optimize, stats

import derivations


def area(f, low=0, high=np.inf):
    return integrate.quad(f, low, high)[0]


def lowest(f, low, high):
    return optimize.minimize_scalar(f, bounds=(low, high), options={"xatol": 1e-9}).x


@pytest.mark.parametrize(("lifetimes", "b"), [([0.5, 1.5, 2.0], 1), ([3.0], 0.4), ([0.2, 0.1, 0.9, 0.4], 2)])
def test_the_posterior_of_a_rate_and_its_three_estimates(lifetimes, b):
    def likelihood(theta):
        return stats.expon.pdf(lifetimes, scale=1 / theta).prod()

    def joint(theta):
        return likelihood(theta) * stats.expon.pdf(theta, scale=1 / b)

    found = derivations.get("bayes-for-densities").evaluate(x=lifetimes, b=b, theta=0.7)
    evidence = area(joint)
    assert found["evidence"] == pytest.approx(evidence)
    assert found["density"] == pytest.approx(joint(0.7) / evidence)
    assert found["mean"] == pytest.approx(area(lambda theta: theta * joint(theta)) / evidence)
    assert found["mle"] == pytest.approx(lowest(lambda theta: -likelihood(theta), 0.01, 6), rel=1e-5)
    assert found["map"] == pytest.approx(lowest(lambda theta: -joint(theta), 0.01, 6), rel=1e-5)


@pytest.mark.parametrize(("a", "b"), [(4, 5), (1.5, 0.7)])
def test_the_predictive_is_the_model_averaged_over_the_belief(a, b):
    belief = stats.gamma(a, scale=1 / b).pdf
    found = derivations.get("predictive-integral").evaluate(a=a, b=b, y=1.3, t=6)
    assert found["density"] == pytest.approx(area(lambda r: stats.expon.pdf(1.3, scale=1 / r) * belief(r)))
    assert found["survival"] == pytest.approx(area(lambda r: stats.expon.sf(6, scale=1 / r) * belief(r)))


@pytest.mark.parametrize(("a", "b"), [(5, 0.5), (0.7, 3)])
def test_a_count_with_a_gamma_rate_has_the_moments_of_a_negative_binomial(a, b):
    found = derivations.get("total-variance").evaluate(a=a, b=b)
    assert (found["mean"], found["variance"]) == pytest.approx(stats.nbinom(a, b / (b + 1)).stats())


@pytest.mark.parametrize("u", [0.2, 0.5, 0.8])
def test_the_quantile_has_the_least_expected_loss(u):
    belief = stats.expon(scale=10)

    def loss(c):
        over = area(lambda t: (c - t) * belief.pdf(t), 0, c)
        return (1 - u) * over + u * area(lambda t: (t - c) * belief.pdf(t), c)

    found = derivations.get("bayes-estimators").evaluate(r=0.1, u=u, c=7)
    assert found["loss"] == pytest.approx(loss(7))
    assert found["best"] == pytest.approx(belief.ppf(u))
    assert loss(found["best"]) < min(loss(found["best"] + step) for step in (-0.1, 0.1))


@pytest.mark.parametrize("theta", [0.5, 3])
def test_the_information_is_the_mean_square_of_a_numerical_score(theta):
    def score(x):
        above, below = (stats.expon.logpdf(x, scale=1 / (theta + step)) for step in (1e-5, -1e-5))
        return (above - below) / 2e-5

    found = derivations.get("score-and-information").evaluate(theta=theta, x=1.2)
    square = area(lambda x: score(x) ** 2 * stats.expon.pdf(x, scale=1 / theta))
    assert (found["score"], found["information"]) == pytest.approx((score(1.2), square), rel=1e-5)


@pytest.mark.parametrize(("t", "rate"), [(3, 2), (0.5, 0.3)])
def test_derivatives_of_the_log_normaliser_are_the_moments_of_a_poisson(t, rate):
    found = derivations.get("exponential-family-moments").evaluate(t=t, eta=np.log(rate))
    assert (found["mean"], found["variance"]) == pytest.approx(stats.poisson(t * rate).stats())


def test_the_stationary_point_is_the_numerical_minimum():
    lifetimes = [0.5, 1.5, 2.0]

    def loss(phi):
        return -stats.expon.logpdf(lifetimes, scale=np.exp(-phi)).sum()

    found = derivations.get("optimality-conditions").evaluate(x=lifetimes, phi=0.4)
    assert found["loss"] == pytest.approx(loss(0.4))
    assert found["best"] == pytest.approx(lowest(loss, -5, 5), rel=1e-5)


@pytest.mark.parametrize(("n", "d"), [(20, 3), (20, 15), (6, 6)])
def test_both_errors_match_simulated_fits_whose_noise_is_not_normal(n, d):
    rng = np.random.default_rng(n + d)
    X = np.polynomial.legendre.legvander(np.linspace(-1, 1, n), d - 1)
    y, fresh = X @ rng.normal(size=(d, 1)) + 2 * (rng.exponential(size=(2, n, 20_000)) - 1)
    fit = X @ np.linalg.lstsq(X, y, rcond=None)[0]
    found = derivations.get("overfitting").evaluate(n=n, d=d, sigma=2)
    assert found["training"] == pytest.approx(np.mean((y - fit) ** 2), rel=0.02, abs=1e-9)
    assert found["fresh"] == pytest.approx(np.mean((fresh - fit) ** 2), rel=0.02)


def test_more_weights_than_observations_are_refused():
    with pytest.raises(ValueError, match="d <= n"):
        derivations.get("overfitting").evaluate(n=5, d=6, sigma=1)
