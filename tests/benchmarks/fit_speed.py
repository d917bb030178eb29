"""Ridge, Bayesian regression and the Lasso beside scikit-learn: python -m tests.benchmarks.fit_speed"""

import argparse
import os
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.linalg import solve_triangular
from sklearn.linear_model import BayesianRidge, Lasso, Ridge

from derivations.fit.fitting import fit

ONE_THREAD = os.environ.get("OPENBLAS_NUM_THREADS") == "1"
# With one thread, processor time is the same measure, and other programs disturb it less.
clock = time.process_time if ONE_THREAD else time.perf_counter


def best(call: Callable[[], object]) -> float:
    """The shortest of as many runs as fit in a third of a second."""
    # NumPy and SciPy each have a pool of threads, and the one used last spins for a while.
    time.sleep(0 if ONE_THREAD else 0.2)
    times: list[float] = []
    while sum(times) < 0.3:
        start = clock()
        call()
        times.append(clock() - start)
    return min(times)


def bare(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The smaller Gram matrix and its Cholesky factor, with no intercept and no checks."""
    wide = len(x) < x.shape[1]
    gram = x @ x.T if wide else x.T @ x
    lower = np.linalg.cholesky(gram + np.eye(len(gram)))
    half = solve_triangular(lower, y if wide else y @ x, lower=True, check_finite=False)
    solution = solve_triangular(lower, half, lower=True, trans="T", check_finite=False)
    return solution @ x if wide else solution


def gap(x: np.ndarray, y: np.ndarray, weights: np.ndarray, penalty: float) -> float:
    """The duality gap of ‖y − Xw‖² + λ‖w‖₁ with an intercept, as a share of ‖y − ȳ‖²."""
    y = y - y.mean()
    residual = y - x @ weights
    residual -= residual.mean()
    dual = residual * min(1, penalty / 2 / np.abs(residual @ x).max())
    primal = residual @ residual + penalty * np.abs(weights).sum()
    return float((primal - (2 * dual @ y - dual @ dual)) / (y @ y))


def row(task: str, call: Callable[[], object], peer: str, peer_call: Callable[[], object]) -> None:
    """The two take turns, so that a busy moment slows both."""
    ours, theirs = np.min([(best(call), best(peer_call)) for _ in range(3)], axis=0)
    print(f"| {task} | {ours:.3g} s | {peer} | {theirs:.3g} s | {ours / theirs:.2f} |")


def compare(rows: int, columns: int) -> None:
    rng = np.random.default_rng(0)
    x = rng.normal(size=(rows, columns))
    y = x[:, :20] @ rng.normal(size=20) + rng.normal(size=rows) + 3
    size = f"{rows:,} × {columns:,}"

    ours = partial(fit, "ridge", (x, y), lambda_=1)
    found = fit("ridge", (x, y), lambda_=1).estimates["coefficients"]
    np.testing.assert_allclose(found[1:], Ridge().fit(x, y).coef_, atol=1e-9)
    row(f"ridge, {size}", ours, "`Ridge`", lambda: Ridge().fit(x, y))
    row(f"ridge, {size}", ours, "Gram + Cholesky", lambda: bare(x, y))
    ours = partial(fit, "bayes-regression", (x, y))
    row(f"bayes-regression, {size}", ours, "`BayesianRidge`", lambda: BayesianRidge().fit(x, y))
    for share in (0.1, 0.01):
        lasso(x, y, share, size)
    if rows > columns:
        x[:, 1] = x[:, 0] + 1e-5 * x[:, 1]
        ours = partial(fit, "ridge", (x, y), lambda_=1e-3)
        row(f"ridge, ill conditioned, {size}", ours, "`Ridge`", lambda: Ridge(1e-3).fit(x, y))


def lasso(x: np.ndarray, y: np.ndarray, share: float, size: str) -> None:
    """Both must reach the gap at which scikit-learn stops by default; ours goes on to the exact solution."""
    penalty = share * 2 * np.abs((y - y.mean()) @ x).max()
    peer = Lasso(alpha=penalty / (2 * len(x)), max_iter=100_000)
    peer.fit(x, y)
    found = fit("lasso", (x, y), lambda_=penalty).estimates["coefficients"]
    assert gap(x, y, found[1:], penalty) <= max(1e-13, gap(x, y, peer.coef_, penalty))
    ours = partial(fit, "lasso", (x, y), lambda_=penalty)
    row(f"lasso, λ = {share:g} λmax, {size}", ours, "`Lasso`", lambda: peer.fit(x, y))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000, help="rows of the tall table")
    print("| task | `fit` | peer | peer's time | ratio |\n|---|---|---|---|---|")
    compare(parser.parse_args().rows, 50)
    compare(200, 5_000)
