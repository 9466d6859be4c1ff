"""Prints the best times of Python's readers and fitters as JSON. Arguments as for peers.R."""

import json
import sys
import timeit
import warnings

import numpy as np
import polars as pl
from glum import GeneralizedLinearRegressor
from sklearn.linear_model import LogisticRegression

DEFAULT_LINKS = {"gaussian": "identity", "binomial": "logit", "poisson": "log", "gamma": "log"}


def best(job):
    return min(timeit.repeat(job, number=1, repeat=3))


def main(path, family, link, terms, _spread):
    warnings.simplefilter("ignore")
    times = {"read": {"polars": best(lambda: pl.read_csv(path))}, "fit": {}}
    if DEFAULT_LINKS.get(family) == link and terms == ".":
        table = pl.read_csv(path).drop_nulls().with_columns(pl.col(pl.String).cast(pl.Categorical))
        x, y = table.drop("y").to_pandas(), table["y"].to_numpy().astype(float)
        glum = GeneralizedLinearRegressor(
            family=family, alpha=0, drop_first=True, gradient_tol=1e-8
        )
        times["fit"]["glum"] = best(lambda: glum.fit(x, y))
        if family == "binomial" and "f0" not in table.columns:
            sklearn = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-8)
            times["fit"]["scikit-learn"] = best(lambda: sklearn.fit(x, y))
    print(json.dumps(times))


if __name__ == "__main__":
    main(*sys.argv[1:])
