"""Correct digits of the worst coefficient on NIST's sets: python -m tests.benchmarks.fit_nist FOLDER"""

import argparse
import io
import warnings
from pathlib import Path

import numpy as np
from sklearn.linear_model import LinearRegression
from statsmodels.api import OLS

from derivations.fit.fitting import fit
from tests.fit.nist import SETS, Reference, correct_digits, reference


def solutions(data: Reference) -> dict[str, np.ndarray]:
    terms = np.hstack([data.x**k for k in range(1, data.degree + 1)])
    design = np.column_stack([np.ones(len(terms)), terms]) if data.intercept else terms
    flags = {"degree": data.degree, "no_intercept": not data.intercept}
    model = LinearRegression(fit_intercept=data.intercept).fit(terms, data.y)
    return {
        "`fit`, file": fit("least-squares", io.StringIO(data.csv), y="y", **flags).estimates["coefficients"],
        "`fit`, arrays": fit("least-squares", (data.x, data.y), **flags).estimates["coefficients"],
        "NumPy `lstsq`": np.linalg.lstsq(design, data.y)[0],
        "statsmodels `OLS`": OLS(data.y, design).fit().params,
        "scikit-learn `LinearRegression`": np.array([*[model.intercept_] * data.intercept, *model.coef_]),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds Norris.dat and the ten others")
    folder = parser.parse_args().folder
    warnings.simplefilter("ignore")
    for name in SETS:
        data = reference(folder, name)
        found = solutions(data)
        if name == SETS[0]:
            print(f"| set | {' | '.join(found)} |\n|---{'|---' * len(found)}|")
        print(f"| {name} |", *(f"{correct_digits(w, data.coefficients):.1f} |" for w in found.values()))
