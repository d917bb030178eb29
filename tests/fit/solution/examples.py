"""One small problem for each way in which a model shows its working."""

import numpy as np

X = np.array([[1, 0.5], [2, -1], [3, 4], [5, 2.25], [8, 3]])
Y = np.array([1.5, -2, 4, 3.5, 9])
WEIGHTS = np.array([1, 4, 0.5, 2, 1])
COUNTS, EXPOSURES = [3, 0, 7], [0.5, 1, 2.25]
POINT = [4, -0.5]
GAMMA = {"shape": 2.5, "rate": 4}

EXAMPLES = {
    "coin": (list("HHTHH"), {"alpha": 2.5, "beta": 3}),
    "categories": (list("abacab"), {"alpha": 1.5}),
    "counts": (COUNTS, {"exposure": EXPOSURES, **GAMMA}),
    "waiting-times": (EXPOSURES, GAMMA),
    "normal alone": (Y, {}),
    "normal": (Y, {"noise_variance": 4, "prior_mean": -1, "prior_variance": 2.25}),
    "normal-gamma": (Y, {"prior_mean": -1, "prior_count": 0.5, **GAMMA}),
    "least-squares": ((X, Y), {"predict": POINT}),
    "least-squares weighted": ((X, Y), {"weights": WEIGHTS}),
    "ridge": ((X, Y), {"lambda_": 1.5, "predict": POINT}),
    "lasso": ((X, Y), {"lambda_": 25}),
    "bayes-regression": ((X, Y), {"noise_variance": 4, "prior_variance": 2.25, "predict": POINT}),
    "unknown-noise": ((X, Y), {"lambda_": 1.5, "predict": POINT, **GAMMA}),
}
