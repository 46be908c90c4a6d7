"""For an algorithm whose free choices the check does not know, our own result is the measure."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ssl_core.algorithms import catalog
from ssl_core.algorithms.check import Course, Figure, Reading
from ssl_core.algorithms.check_scenes import trials
from ssl_core.arrays import Ints
from ssl_core.runs.running import run_to_end
from ssl_core.scenes.scene import Scene, Setup
from ssl_core.text import InputError, Text

_SEEDS = 6


class OurResult(Figure):
    def __init__(self, name: str, stated: Mapping[str, Any]) -> None:
        names = [spec.name for spec in catalog.algorithm(name).guide.params]
        super().__init__({key: value for key, value in stated.items() if key in names}, {})
        self._name, self._is_random = name, "random_state" in names

    def scenes(self) -> list[Scene]:
        """Where chance has a say, only clear scenes have one right answer."""
        if self._is_random:
            return [scene.with_labels_kept(3) for scene in trials(range(13), 2, ["apart"]) if len(scene) > 9]
        return trials(range(39), 2, ["apart", "overlap", "unequal", "stretched", "stray", "dense", "shifted"])

    def course(self, scene: Scene, reading: Reading, result: Ints) -> Course:
        course = Course()
        others = [{"random_state": seed} for seed in range(1, _SEEDS)] * self._is_random
        for seed in [{}, *others]:
            try:
                steps = [frame.labels for frame in run_to_end(scene, Setup(self._name, {**reading, **seed})).log]
            except InputError:
                return Course(is_open=True)
            course.moves += zip([scene.labels, *steps], steps, strict=False)
            course.ends.append(steps[-1])
            course.is_open = not np.array_equal(steps[-1], course.ends[0])
            if course.is_open or course.reaches(result):
                break
        return course

    def may_fail(self, scene: Scene, reading: Reading, is_endless: bool) -> bool:
        return not is_endless and not self.course(scene, reading, scene.labels).ends

    def remarks(self, reading: Reading) -> list[Text]:
        if self._is_random:
            return [Text("{name} depends on chance, so only clear scenes were tried.", name=self._name)]
        return []

    def doubt(self) -> Text:
        return Text("For {name}, yours is held to our result. Another valid choice may differ too.", name=self._name)
