"""The networks' accuracy. Run `OMP_NUM_THREADS=1 python -m tests.benchmarks.neural`; it takes a few minutes."""

import pickle
import time
import warnings

import numpy as np

from ssl_core import VAT, EntropyMinimization, FixMatch, MeanTeacher, PiModel, PseudoLabel, record
from ssl_core.runs.labels_only import fit_counterpart
from ssl_core.scenes.builtin import builtin

METHODS = (PseudoLabel, EntropyMinimization, PiModel, MeanTeacher, VAT, FixMatch)
SEEDS = range(3000, 3020)
"""For the data and the network. The defaults were chosen on seeds below 10."""
DATA = {
    "Moons, spread labels": ("even-moons", {}, SEEDS),
    "Noisier moons": ("even-moons", {"noise": 0.3}, SEEDS),
    "Moons, random labels": ("moons", {"labeled": 3}, SEEDS),
    "Digits": ("digits", {}, SEEDS[:10]),
}


def accuracy(method, scene, seed):
    """On the unlabeled points. Without a method, it is that of the supervised counterpart, which all six share."""
    X, y = scene.points, scene.labels
    model = method(random_state=seed).fit(X, y) if method else fit_counterpart(PiModel(random_state=seed), X, y)
    return 100 * np.mean(model.predict(X[y < 0]) == scene.truth[y < 0])


def cpu_seconds(method):
    scene, times = builtin("even-moons"), []
    for _ in range(5):
        start = time.process_time()
        method().fit(scene.points, scene.labels)
        times.append(time.process_time() - start)
    return np.median(times)


def log_megabytes(method):
    scene = builtin("even-moons", points=2000)
    return len(pickle.dumps(record(method(), scene.points, scene.labels))) / 1e6


def row(method):
    cells = [method.guide.title if method else "Labels only"]
    for name, options, seeds in DATA.values():
        scores = [accuracy(method, builtin(name, seed=seed, **options), seed) for seed in seeds]
        cells.append(f"{np.mean(scores):.1f} ({min(scores):.0f})")
    return cells + ([f"{cpu_seconds(method):.2f} s", f"{log_megabytes(method):.1f} MB"] if method else ["", ""])


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    print("| Method |", " | ".join(DATA), "| Fit | Log |\n" + "|---" * (len(DATA) + 3) + "|")
    for method in (None, *METHODS):
        print("|", " | ".join(row(method)), "|", flush=True)
