"""Versions that a student might write from the book's figures, and the slips that turn each into a wrong one."""

HEAD = """import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import scale
from sklearn.svm import SVC
from ssl_core import show
"""

TSVM = """
def mine(X, y, Cl=1.0, Cu=0.01):
    U = np.flatnonzero(y < 0)
    t = np.where(y == 1, 1, -1)
    t[U] = SVC(kernel="linear", C=Cl).fit(X[y >= 0], t[y >= 0]).predict(X[U])
    show(t > 0)

    def slacks():
        svm = SVC(kernel="linear").fit(X, t, sample_weight=np.where(y < 0, Cu, Cl))
        return np.maximum(0, 1 - t * svm.decision_function(X))

    while Cu < Cl:
        xi = slacks()
        while pairs := [(i, j) for i in U for j in U if t[i] > t[j] and xi[i] > 0 and xi[j] > 0 and xi[i] + xi[j] > 2]:
            i, j = pairs[0]
            t[i], t[j] = -t[i], -t[j]
            show(t > 0)
            xi = slacks()
        Cu = min(2 * Cu, Cl)
    return (t > 0).astype(int)
"""

PROPAGATION = """
def mine(X, y, sigma=1.0, alpha=0.9):
    squared = ((X[:, None] - X) ** 2).sum(axis=2)
    W = np.exp(-squared / (2 * sigma**2))
    np.fill_diagonal(W, 0)
    d = W.sum(axis=1)
    S = W / np.sqrt(np.outer(d, d))
    F = Y = 1.0 * (y[:, None] == np.arange(y.max() + 1))
    while True:
        F, before = alpha * S @ F + (1 - alpha) * Y, F
        show(np.where(y < 0, F.argmax(axis=1), y))
        if abs(F - before).max() < 1e-6:
            break
    return np.where(y < 0, F.argmax(axis=1), y)
"""

SELF_TRAINING = """
class Centers:
    def fit(self, X, y):
        self.centers = np.array([X[y == c].mean(axis=0) for c in np.unique(y)])
        return self

    def predict_proba(self, X):
        near = np.exp(-np.linalg.norm(X[:, None] - self.centers, axis=2))
        return near / near.sum(axis=1, keepdims=True)

    def predict(self, X):
        return self.predict_proba(X).argmax(axis=1)

def mine(X, y, threshold=0.8):
    labels = y.copy()
    while True:
        known = labels >= 0
        model = Centers().fit(X[known], labels[known])
        p = model.predict_proba(X)
        sure = ~known & (p.max(axis=1) >= threshold)
        if not sure.any():
            break
        labels[sure] = p.argmax(axis=1)[sure]
        show(labels)
    return np.where(labels < 0, model.predict(X), labels)
"""

SEEDED = """
def mine(X, y):
    labels, k = y, y.max() + 1
    while True:
        means = np.array([X[labels == c].mean(axis=0) for c in range(k)])
        d = ((X[:, None] - means) ** 2).sum(axis=2)
        before, labels = labels, np.where(y >= 0, y, d.argmin(axis=1))
        show(labels)
        if (labels == before).all():
            return labels
"""

CONSTRAINED = """
def mine(X, must_link, cannot_link, k=3):
    means = X[np.random.default_rng(4).choice(len(X), k, replace=False)]
    must, cannot = (np.vstack([links, links[:, ::-1]]) for links in (must_link, cannot_link))
    for _ in range(100):
        labels = np.full(len(X), -1)
        for i in range(len(X)):
            for r in np.argsort(((X[i] - means) ** 2).sum(axis=1)):
                if np.isin(labels[must[must[:, 0] == i, 1]], (-1, r)).all():
                    if r not in labels[cannot[cannot[:, 0] == i, 1]]:
                        labels[i] = r
                        break
            else:
                raise RuntimeError("No cluster is left.")
        show(labels)
        before, means = means, np.array([X[labels == c].mean(axis=0) if c in labels else means[c] for c in range(k)])
        if (before == means).all():
            break
    return labels
"""

MIXTURE = """
def mine(X, y, max_iter=100):
    given, U = 1.0 * (y[:, None] == np.arange(y.max() + 1)), y[:, None] < 0
    gamma = given
    for t in range(max_iter):
        n = gamma.sum(axis=0)
        mu, alpha, p = gamma.T @ X / n[:, None], n / n.sum(), np.zeros_like(given)
        for c in range(len(n)):
            d = X - mu[c]
            Sigma = d.T * gamma[:, c] @ d / n[c] + 1e-6 * np.eye(2)
            density = np.exp(-0.5 * (d @ np.linalg.inv(Sigma) * d).sum(axis=1)) / np.sqrt(np.linalg.det(Sigma))
            p[:, c] = alpha[c] * density + 1e-300
        shares = p / p.sum(axis=1, keepdims=True)
        before, gamma = gamma, np.where(U, shares, given)
        show(gamma.argmax(axis=1))
        if abs(gamma - before).max() < 1e-4:
            break
    return np.where(y < 0, p.argmax(axis=1), y)
"""

BASES = {
    "gaussian-mixture": MIXTURE,
    "tsvm": TSVM,
    "label-propagation": PROPAGATION,
    "harmonic": PROPAGATION.replace(", alpha=0.9", "").replace(
        "alpha * S @ F + (1 - alpha) * Y", "np.where((y < 0)[:, None], W @ F / d[:, None], Y)"
    ),
    "self-training": SELF_TRAINING,
    "seeded-kmeans": SEEDED,
    "constrained-kmeans": CONSTRAINED,
}

_NEAREST = "; W *= squared.argsort(axis=1).argsort(axis=1) <= k; W = np.maximum(W, W.T)"

RIGHT = {
    "gaussian-mixture": {"from the labels": {}, "twenty rounds, a large regularizer": {"=100": "=20", "1e-6": "0.05"}},
    "tsvm": {
        "first pair": {},
        "mildest pair": {"pairs[0]": "min(pairs, key=lambda p: xi[p[0]] + xi[p[1]])", "Cl=1.0": "Cl=10.0"},
        "random pair, costs in the body": {
            "pairs[0]": "pairs[np.random.randint(len(pairs))]",
            ", Cl=1.0, Cu=0.01):": "):\n    Cl, Cu = 1.5, 0.02",
        },
    },
    "label-propagation": {
        "iterated": {},
        "alpha in the body": {", alpha=0.9):": "):\n    alpha = 0.3"},
        "alpha without a name": {", alpha=0.9": "", "alpha * S @ F + (1 - alpha) * Y": "0.4 * S @ F + 0.6 * Y"},
        "a hundred rounds": {"while True": "for _ in range(100)", "alpha=0.9": "alpha=0.99"},
        "loose stop, narrow": {"1e-6": "1e-3", "sigma=1.0, alpha=0.9": "sigma=0.1, alpha=0.99"},
        "closed form": {
            "while True:": "return np.linalg.solve(np.eye(len(X)) - alpha * S, Y).argmax(axis=1)\n    while True:"
        },
        "width from the data": {"sigma=1.0, ": "", "2 * sigma**2": "np.median(squared) / 3"},
        "nearest neighbors": {"alpha=0.9": "alpha=0.9, k=4", "diagonal(W, 0)": "diagonal(W, 0)" + _NEAREST},
    },
    "harmonic": {"iterated": {}},
    "self-training": {
        "logistic": {"Centers()": "LogisticRegression()", "show(labels)": "show(labels, model=model)"},
        "standardized first": {"    labels = y.copy()": "    labels, X = y.copy(), scale(X)"},
        "naive Bayes, the rest unlabeled": {
            "Centers()": "GaussianNB()",
            "np.where(labels < 0, model.predict(X), labels)": "labels",
        },
        "neighbors at the threshold": {"Centers()": "KNeighborsClassifier()"},
        "the two best": {
            "threshold=0.8": "k_best=2",
            "(p.max(axis=1) >= threshold)": "np.isin(np.arange(len(X)), np.argsort(known - p.max(axis=1))[:k_best])",
        },
    },
    "seeded-kmeans": {"first of a tie": {}, "last of a tie": {"d.argmin(axis=1)": "k - 1 - d[:, ::-1].argmin(axis=1)"}},
    "constrained-kmeans": {"one start": {}, "any start": {"default_rng(4)": "default_rng(len(X))", "k=3": "k=2"}},
}

WRONG = {
    "gaussian-mixture": {
        "no mixing weights": {"alpha[c] * density": "density"},
        "no determinant": {" / np.sqrt(np.linalg.det(Sigma))": ""},
        "no half": {"-0.5 * (d": "-(d"},
        "hard": {"np.where(U, shares, given)": "np.where(U, np.eye(len(n))[p.argmax(axis=1)], given)"},
        "labels not held": {"np.where(U, shares, given)": "shares"},
        "labels left out": {"np.where(U, shares, given)": "U * shares"},
        "labels only": {"np.where(U, shares, given)": "given"},
        "covariance over m": {"@ d / n[c]": "@ d / len(X)"},
        "diagonal": {"d.T * gamma[:, c] @ d": "np.diag(gamma[:, c] @ d**2)"},
        "weights without labels": {"n / n.sum()": "(U * gamma).mean(axis=0) + 1e-9"},
        "weights stay": {"n / n.sum()": "given.mean(axis=0)"},
        "stops early": {"range(max_iter)": "range(2)"},
    },
    "tsvm": {
        "never swaps": {"t[i] > t[j]": "t[i] > t[i]"},
        "other bound": {"xi[j] > 2": "xi[j] > 2.5"},
        "each slack above 1": {"xi[i] > 0 and xi[j] > 0": "xi[i] > 1 and xi[j] > 1"},
        "flips one": {"-t[i], -t[j]": "-t[i], t[j]"},
        "swaps given labels": {"for i in U for j in U": "for i in range(len(X)) for j in range(len(X))"},
        "costs exchanged": {"y < 0, Cu, Cl": "y < 0, Cl, Cu"},
        "ignores Cu": {", sample_weight=np.where(y < 0, Cu, Cl)": ""},
        "one stage": {"Cu = min(2 * Cu, Cl)": "Cu = max(2 * Cu, Cl)"},
        "one swap": {"while pairs": "if pairs"},
    },
    "label-propagation": {
        "diagonal kept": {"np.fill_diagonal(W, 0)": "pass"},
        "rows normalized": {"np.sqrt(np.outer(d, d))": "d[:, None]"},
        "rows normalized, free width": {
            "np.sqrt(np.outer(d, d))": "d[:, None]",
            "sigma=1.0, ": "",
            "2 * sigma**2": "np.median(squared) / 3",
        },
        "columns normalized": {"np.sqrt(np.outer(d, d))": "d"},
        "alpha exchanged": {"alpha * S @ F + (1 - alpha) * Y": "(1 - alpha) * S @ F + alpha * Y"},
        "forgets Y": {"(1 - alpha) * Y": "(1 - alpha) * F"},
        "no 2 in the width": {"2 * sigma**2": "sigma**2"},
        "width not squared": {"sigma**2": "sigma", "sigma=1.0": "sigma=0.3"},
        "distance not squared": {"-squared": "-np.sqrt(squared)"},
        "clamped": {"alpha * S @ F + (1 - alpha) * Y": "np.where(y[:, None] < 0, alpha * S @ F, Y)"},
        "stops early": {"1e-6": "0.05"},
    },
    "self-training": {
        "never refits": {"X[known], labels[known]": "X[y >= 0], y[y >= 0]"},
        "never refits, logistic": {
            "X[known], labels[known]": "X[y >= 0], y[y >= 0]",
            "Centers()": "LogisticRegression()",
        },
        "one class": {"p.max(axis=1) >=": "p[:, 1] >="},
        "least sure": {">= threshold": "<= threshold"},
        "stops early": {"while True": "for _ in range(2)"},
        "relabels": {"labels[sure] = p.argmax(axis=1)[sure]": "labels[sure | known] = p.argmax(axis=1)[sure | known]"},
    },
    "seeded-kmeans": {
        "seeds move": {"np.where(y >= 0, y, d.argmin(axis=1))": "d.argmin(axis=1)"},
        "seeds put back at the end": {
            "np.where(y >= 0, y, d.argmin(axis=1))": "d.argmin(axis=1)",
            "return labels": "return np.where(y >= 0, y, labels)",
            "while True": "for _ in range(50)",
        },
        "city blocks": {"((X[:, None] - means) ** 2)": "abs(X[:, None] - means)"},
        "medians": {"X[labels == c].mean(axis=0)": "np.median(X[labels == c], axis=0)"},
        "stops early": {"(labels == before).all()": "(labels == before).any()"},
        "class 0 has no seeds": {"y >= 0": "y > 0"},
        "means without seeds": {
            "X[labels == c]": "X[(labels == c) & ((y < 0) | (labels is y))]",
            "while True": "for _ in range(50)",
        },
        "one mean stays": {"(labels == before).all()": "any(((labels == c) == (before == c)).all() for c in range(k))"},
    },
    "constrained-kmeans": {
        "links one way": {"np.vstack([links, links[:, ::-1]])": "links"},
        "no links": {"np.vstack([links, links[:, ::-1]])": "links[:0]"},
        "no must-links": {"(-1, r)).all()": "range(-1, k)).all()"},
        "no cannot-links": {"if r not in labels": "if -2 not in labels"},
        "one pass": {"range(100)": "range(1)"},
        "one mean stays": {"(before == means).all()": "(before == means).any()"},
        "city blocks": {"((X[i] - means) ** 2)": "abs(X[i] - means)"},
        "medians": {"X[labels == c].mean(axis=0)": "np.median(X[labels == c], axis=0)"},
        "not emptied": {"labels = np.full(len(X), -1)": "labels = labels if _ else np.full(len(X), -1)"},
    },
}
"""Up to its comma, a title is the name of the mistake that the check must find."""

UNLISTED = {
    "gaussian-mixture": {
        "no root of the determinant": {"np.sqrt(np.linalg.det(Sigma))": "np.linalg.det(Sigma)"},
        "shares not normalized": {"p / p.sum(axis=1, keepdims=True)": "p / p.max()"},
    },
    "tsvm": {
        "slack without the label": {"1 - t * svm": "1 - svm", "while pairs": "if pairs"},
        "another kernel": {'SVC(kernel="linear").fit': "SVC().fit"},
    },
    "label-propagation": {
        "D on the wrong side": {"W / np.sqrt(np.outer(d, d))": "W / np.outer(d, d) * d.min()"},
        "city blocks": {"((X[:, None] - X) ** 2).sum(axis=2)": "abs(X[:, None] - X).sum(axis=2) ** 2"},
    },
    "harmonic": {"not clamped": {"W @ F / d[:, None], Y)": "W @ F / d[:, None], (Y + W @ F / d[:, None]) / 2)"}},
    "self-training": {"half the threshold": {">= threshold": ">= threshold / 2 + 0.2"}},
    "seeded-kmeans": {
        "largest difference": {"** 2).sum(axis=2)": "** 2).max(axis=2)", "while True": "for _ in range(50)"},
        "one feature": {"** 2).sum(axis=2)": "** 2)[..., 0]"},
    },
    "constrained-kmeans": {
        "largest difference": {"** 2).sum(axis=1)": "** 2).max(axis=1)"},
        "means over all points": {"X[labels == c].mean(axis=0)": "X[labels == c].sum(axis=0) / len(X)"},
    },
}
"""Mistakes that the check does not know. It must catch them, and name no other."""


def source(against, changes):
    text = BASES[against]
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, new)
    return HEAD + text
