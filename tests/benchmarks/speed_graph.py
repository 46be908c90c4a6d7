"""Label propagation on large moons, beside scikit-learn's `LabelSpreading` with the same k and α."""

import os
import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from unittest import mock

import numpy as np
from sklearn.semi_supervised import LabelSpreading

from ssl_core import HarmonicFunction, LabelPropagation
from ssl_core.scenes.builtin import builtin
from tests.benchmarks.timing import Row, best_of, duration

SMALL, LARGE = 10_000, 100_000
MOST_ROUNDS = 100_000


def ours():
    return LabelPropagation()


def theirs():
    return LabelSpreading(kernel="knn", n_neighbors=ours().n_neighbors, alpha=ours().alpha, max_iter=MOST_ROUNDS)


def moons(points):
    return builtin("moons", points=points, labeled=50)


def time_and_accuracy(make, points):
    scene = moons(points)
    seconds, model = best_of(3, lambda: make().fit(scene.points, scene.labels))
    assert model.n_iter_ < MOST_ROUNDS
    return seconds, np.mean((model.transduction_ == scene.truth)[scene.labels < 0])


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def megabytes_added(make, points):
    warm_up, scene = moons(200), moons(points)
    make().fit(warm_up.points, warm_up.labels)
    before = peak_megabytes()
    make().fit(scene.points, scene.labels)
    return peak_megabytes() - before


def memory(make, points):
    # tracemalloc would miss the LU factors, and a spawned process would inherit this one's peak.
    # The variable keeps glibc from reusing freed heap, which hides a part of the small run's memory.
    with (
        mock.patch.dict(os.environ, MALLOC_MMAP_THRESHOLD_="32768"),
        ProcessPoolExecutor(1, get_context("forkserver")) as process,
    ):
        return process.submit(megabytes_added, make, points).result()


def rows():
    (seconds, accuracy), (their_seconds, their_accuracy) = (time_and_accuracy(make, LARGE) for make in (ours, theirs))
    yield Row(
        f"`LabelPropagation().fit`, moons, {LARGE:,} points, 100 labels",
        duration(seconds),
        f"{duration(their_seconds)} (`LabelSpreading`, converged)",
        f"{their_seconds / seconds:.2f} times as fast",
        "3 times as fast",
        3 * seconds <= their_seconds,
    )
    yield Row(
        "the same: accuracy on the unlabeled points",
        f"{accuracy:.3%}",
        f"{their_accuracy:.3%}",
        f"{100 * (accuracy - their_accuracy):+.3f} points",
        "as accurate",
        accuracy >= their_accuracy,
    )
    small, their_small = (time_and_accuracy(make, SMALL)[0] for make in (ours, theirs))
    yield Row(
        f"the same: time from {SMALL:,} to {LARGE:,} points",
        f"{duration(small)} to {duration(seconds)}",
        f"{duration(their_small)} to {duration(their_seconds)}",
        f"grows {seconds / small:.1f} times",
        "",
        None,
    )
    (small, large), (their_small, their_large) = ([memory(make, n) for n in (SMALL, LARGE)] for make in (ours, theirs))
    yield Row(
        f"the same: peak memory added, from {SMALL:,} to {LARGE:,} points",
        f"{small:.0f} to {large:.0f} MB",
        f"{their_small:.0f} to {their_large:.0f} MB",
        f"grows {large / small:.1f} times",
        "about linear: at most 12 times",
        large <= 12 * small,
    )
    scenes = [builtin("moons", LARGE, noise, seed, labeled=50) for noise in (0.2, 0.3, 0.4) for seed in (0, 1)]
    times = [best_of(2, lambda scene=scene: HarmonicFunction().fit(scene.points, scene.labels))[0] for scene in scenes]
    yield Row(
        f"`HarmonicFunction().fit`, moons, {LARGE:,} points: the slowest of three noises and two seeds",
        duration(max(times)),
        f"{duration(min(times))} (the fastest)",
        f"{max(times) / min(times):.2f} times as long",
        "at most 2 times",
        max(times) <= 2 * min(times),
    )
