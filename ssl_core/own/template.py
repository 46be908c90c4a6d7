"""Your own algorithm. Edit this file and save it, and sslviz runs it again."""

import numpy as np
from sklearn.neighbors import KNeighborsClassifier

from ssl_core import show


def mine(X, y, per_round=5):
    """Self-training: the points nearest to a labeled one take its class."""
    # y: classes from 0, and -1 for unlabeled.
    while (y < 0).any():
        known, rest = y >= 0, np.flatnonzero(y < 0)
        model = KNeighborsClassifier(1)
        model.fit(X[known], y[known])
        show(y, "Fit the model.", model=model)
        gap = model.kneighbors(X[rest])[0][:, 0]
        picked = rest[gap.argsort()[:per_round]]
        y[picked] = model.predict(X[picked])
        show(y, "Adopt the nearest.", focus=picked, gap=gap.min())
    return y
