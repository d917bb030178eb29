import numpy as np
import pytest
from scipy import stats

from derivations import fit


def lines_of(answer):
    (axes,) = answer.plot().axes
    return axes, {line.get_label(): line.get_xydata().T for line in axes.lines}


@pytest.mark.parametrize(("heads", "tosses"), [(4, 4), (4000, 10_000)])
def test_prior_and_posterior(heads, tosses):
    _, lines = lines_of(
        fit("coin", {"h": [heads], "n": [tosses]}, successes="h", trials="n", alpha=3, beta=3)
    )
    grid, posterior = lines["posterior"]
    np.testing.assert_allclose(posterior, stats.beta.pdf(grid, 3 + heads, 3 + tosses - heads))
    np.testing.assert_allclose(lines["prior"][1], stats.beta.pdf(grid, 3, 3))
    assert np.trapezoid(posterior, grid) > 0.99


def test_the_band_is_the_predictive_interval():
    x, y = np.array([0.0, 1, 3]), np.array([1.0, 2, 4])
    axes, lines = lines_of(
        fit("bayes-regression", (x, y), no_intercept=True, noise_variance=2, prior_variance=1)
    )
    at, edge = axes.collections[0].get_paths()[0].vertices.T
    weight, variance = x @ y / (x @ x + 2), 2 / (x @ x + 2)
    np.testing.assert_allclose(abs(edge - weight * at), stats.norm.ppf(0.975) * np.sqrt(2 + variance * at**2))
    np.testing.assert_array_equal(lines["data"], [x, y])


def test_a_long_table_is_sampled_from_end_to_end():
    x = np.arange(100_000.0)
    _, lines = lines_of(fit("least-squares", (x, np.sin(x))))
    (shown,) = [points[0] for label, points in lines.items() if "of the rows" in label]
    assert 500 <= len(shown) <= 1000
    assert shown[0] == 0 and shown[-1] > 99_800


def test_a_density_beyond_the_range_of_floats_is_still_drawn():
    _, lines = lines_of(fit("coin", ["T"], alpha=0.001, beta=1e12))
    assert np.isfinite(lines["posterior"]).all()
