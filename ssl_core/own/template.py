"""Your own algorithm. Edit this file and save it, and sslviz runs it again."""

import numpy as np
from sklearn.svm import SVC

from ssl_core import show


def mine(X, y, per_round=10, gamma=2.0):
    """Self-training: adopt the surest predictions, and fit again."""
    # y has class numbers from 0, and -1 for unlabeled.
    labels = y.copy()
    while True:
        known = labels >= 0
        model = SVC(gamma=gamma, C=10)
        model.fit(X[known], labels[known])
        rest = np.flatnonzero(~known)
        show(labels, "Fit the model.", model=model)
        if len(rest) == 0:
            return labels
        f = model.decision_function(X[rest])
        sure = abs(f) if f.ndim == 1 else f.max(axis=1)
        picked = rest[np.argsort(-sure)[:per_round]]
        labels[picked] = model.predict(X[picked])
        show(labels, "Adopt the surest.", focus=picked, surest=sure.max())
