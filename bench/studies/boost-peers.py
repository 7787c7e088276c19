"""Held-out loss and CPU seconds of a peer at its defaults, on the tables that boost.R wrote.

Usage: boost-peers.py PEER TABLE.csv ... Prints one line of CSV for each table.
"""

import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd


def model_of(peer, classify, factors):
    if peer == "catboost":
        import catboost

        kind = catboost.CatBoostClassifier if classify else catboost.CatBoostRegressor
        return kind(cat_features=factors, thread_count=1, verbose=0, allow_writing_files=False)
    if peer == "lightgbm":
        import lightgbm

        kind = lightgbm.LGBMClassifier if classify else lightgbm.LGBMRegressor
        return kind(n_jobs=1, verbose=-1)
    import xgboost

    kind = xgboost.XGBClassifier if classify else xgboost.XGBRegressor
    return kind(n_jobs=1, enable_categorical=True)


peer = sys.argv[1]
for path in map(Path, sys.argv[2:]):
    x = pd.read_csv(path)
    y, fold = x.pop("y"), x.pop("fold").to_numpy()
    classify = not pd.api.types.is_numeric_dtype(y)
    y = pd.factorize(y)[0] if classify else y.to_numpy()
    factors = [name for name in x if not pd.api.types.is_numeric_dtype(x[name])]
    x[factors] = x[factors].fillna("").astype(str).astype("category")
    losses, seconds = [], []
    for held in (fold == k for k in range(1, fold.max() + 1)):
        model = model_of(peer, classify, factors)
        start = time.process_time()
        model.fit(x[~held], y[~held])
        seconds.append(time.process_time() - start)
        if classify:
            losses += list(-np.log(model.predict_proba(x[held])[np.arange(held.sum()), y[held]]))
        else:
            losses += list((model.predict(x[held]) - y[held]) ** 2)
    loss = np.mean(losses) if classify else np.sqrt(np.mean(losses))
    print(path.stem, peer, loss, np.mean(seconds), sep=",", flush=True)
