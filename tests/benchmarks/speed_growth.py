"""How each algorithm's `fit()` grows with ten times the points, at sizes that all of them take."""

import warnings

from ssl_core.algorithms import catalog
from tests.benchmarks.speed_record import keywords, scene_of, y_of
from tests.benchmarks.timing import Row, best_of, duration, traced_megabytes


def _cost(algorithm, points):
    scene = scene_of(algorithm.guide, points)

    def fit():
        algorithm().fit(scene.points, y_of(scene), **keywords(algorithm.guide, scene))

    return best_of(3, fit)[0], traced_megabytes(fit)


def rows():
    with warnings.catch_warnings(action="ignore"):
        for name, algorithm in catalog.algorithms().items():
            (small, small_memory), (large, memory) = _cost(algorithm, 300), _cost(algorithm, 3000)
            yield Row(
                f"`fit()`, 3,000 points: {name}",
                f"{duration(large)}, {memory:.1f} MB",
                f"{duration(small)}, {small_memory:.2f} MB at 300",
                f"time × {large / small:.1f}, memory × {memory / small_memory:.1f}",
                "",
                None,
            )
