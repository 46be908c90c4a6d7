"""The warm-started TSVM beside figure 13.4 with a cold `SVC` for every solve."""

from ssl_core import TSVM
from ssl_core.scenes.builtin import builtin
from tests.benchmarks.cold_tsvm import cold_tsvm, exercise
from tests.benchmarks.timing import Row, best_of, duration, traced_megabytes


def overlap(points):
    scene = builtin("overlap", points=points)
    return scene.points, scene.labels


def fit_time(X, y, repeats=5):
    return best_of(repeats, lambda: TSVM().fit(X, y))


def peak_megabytes(X, y):
    return traced_megabytes(lambda: TSVM().fit(X, y))


def rows():
    X, y = overlap(2_000)
    small, model = fit_time(X, y)
    cold, reference = best_of(1, lambda: cold_tsvm(X, y))
    same = (model.transduction_ == reference.labels).mean()
    yield Row(
        "`TSVM().fit`, `overlap`, 2,000 points",
        f"{duration(small)}, {model.n_swaps_} swaps",
        f"{duration(cold)}, {reference.swaps} swaps, with a cold `SVC` per solve",
        f"{cold / small:.0f} times faster; {same:.1%} the same labels",
        "50 times faster; 99% the same labels",
        cold / small >= 50 and same >= 0.99,
    )

    large, model = fit_time(*overlap(10_000), repeats=3)
    yield Row(
        "the same, 10,000 points",
        f"{duration(large)}, {model.n_swaps_} swaps",
        f"{duration(cold)}, the cold run at 2,000",
        f"{cold / large:.1f} times faster",
        "4 times faster",
        cold / large >= 4,
    )

    tenfold, model = fit_time(*overlap(20_000), repeats=2)
    memory, tenfold_memory = peak_megabytes(X, y), peak_megabytes(*overlap(20_000))
    yield Row(
        "the same, 20,000 points",
        f"{duration(tenfold)}, {model.n_swaps_:,} swaps, {tenfold_memory:.2f} MB",
        f"{duration(small)}, {memory:.2f} MB, its own run at 2,000",
        f"{tenfold / small:.0f} times the time, {tenfold_memory / memory:.1f} times the memory",
        "",
        None,
    )

    X, y, X_test, y_test = exercise("digits")
    ours, model = fit_time(X, y, repeats=3)
    cold, reference = best_of(3, lambda: cold_tsvm(X, y))
    accuracy, cold_accuracy = model.score(X_test, y_test), reference.model.score(X_test, 2 * y_test - 1)
    yield Row(
        "`TSVM().fit`, the digits exercise",
        f"{duration(ours)}, accuracy {accuracy:.4f}",
        f"{duration(cold)}, accuracy {cold_accuracy:.4f}, with a cold `SVC` per solve",
        f"{cold / ours:.1f} times faster",
        "no slower; the same accuracy",
        ours <= cold and round(accuracy, 4) == round(cold_accuracy, 4),
    )
