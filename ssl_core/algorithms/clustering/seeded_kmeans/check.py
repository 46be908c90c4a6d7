"""Figure 13.9 leaves ties open."""

from itertools import islice, product

import numpy as np
from scipy.spatial.distance import cdist

from ssl_core.algorithms.check import Course, Figure, Reading
from ssl_core.arrays import Ints
from ssl_core.scenes.scene import Scene

_TIE = 1e-9
_MOST_STATES = 2_000


class SeededFigure(Figure):
    spellings = {"max_iter": ("niter", "iters", "iterations", "maxiters")}

    def course(self, scene: Scene, reading: Reading, result: Ints) -> Course:
        course, waiting, seen = Course(), [(scene.labels, 0)], set()
        while waiting and course.allows(result) is False:
            before, passes = waiting.pop()
            d = cdist(scene.points, [scene.points[before == c].mean(axis=0) for c in range(len(scene.classes))])
            nearest = d <= d.min(axis=1, keepdims=True) + _TIE
            choices = [
                [seed] if seed >= 0 else np.flatnonzero(row) for seed, row in zip(scene.labels, nearest, strict=True)
            ]
            for labels in map(np.array, islice(product(*choices), _MOST_STATES + 1)):
                course.moves.append((before, labels))
                if np.array_equal(labels, before) or passes + 1 == reading.get("max_iter"):
                    course.ends.append(labels)
                elif labels.tobytes() not in seen:
                    seen.add(labels.tobytes())
                    waiting.append((labels, passes + 1))
            course.is_open = len(course.moves) > _MOST_STATES
        return course
