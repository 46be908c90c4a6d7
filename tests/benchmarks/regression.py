"""How much COREG lowers the mean squared error on fresh points. Run `python -m tests.benchmarks.regression`."""

import numpy as np
from sklearn.datasets import make_friedman1
from sklearn.neighbors import KNeighborsRegressor

from ssl_core import COREG

SEEDS, N_TEST = range(100, 120), 500


def sinc(n, seed, noise):
    random = np.random.default_rng(seed)
    X = random.uniform(-2 * np.pi, 2 * np.pi, (n, 1))
    return X, np.sinc(X[:, 0] / np.pi) + random.normal(0, noise, n)


def friedman(n, seed, noise):
    return make_friedman1(n, 5, noise=noise, random_state=seed)


def errors(make, noise, n_labeled, n_unlabeled, seed):
    """Of the two regressors on the labels alone, of COREG, and of the nearest label."""
    X, y = make(N_TEST + n_labeled + n_unlabeled, seed, noise)
    train, given = X[N_TEST:], np.where(np.arange(n_labeled + n_unlabeled) < n_labeled, y[N_TEST:], np.nan)
    models = [COREG(max_iter=0).fit(train, given), COREG(random_state=seed).fit(train, given)]
    models.append(KNeighborsRegressor(1).fit(train[:n_labeled], given[:n_labeled]))
    return [np.mean((model.predict(X[:N_TEST]) - y[:N_TEST]) ** 2) for model in models]


if __name__ == "__main__":
    print("| Data | Noise | Labeled | Unlabeled | Labels only | COREG | Change | Better in | Nearest label |")
    print("|---|---|---|---|---|---|---|---|---|")
    for make, *case in ((sinc, 0, 20, 100), (sinc, 0.1, 50, 100), (sinc, 0.3, 50, 100), (friedman, 0, 50, 500)):
        table = np.array([errors(make, *case, seed) for seed in SEEDS])
        (alone, own, nearest), wins = table.mean(axis=0), (table[:, 1] < table[:, 0]).sum()
        cells = [f"{alone:.3g}", f"{own:.3g}", f"{own / alone - 1:+.0%}", f"{wins} of {len(SEEDS)}", f"{nearest:.3g}"]
        print("|", " | ".join(map(str, [make.__name__, *case, *cells])), "|")
