"""Figure 13.4 leaves open which pair swaps, the first Cu, and how exactly (13.9) is solved."""

from collections.abc import Sequence

from ssl_core.algorithms.check import Course, Figure, Parting, Reading, Shown
from ssl_core.algorithms.check_scenes import KINDS, trials
from ssl_core.algorithms.svm.tsvm.check_search import SPELLINGS, Search
from ssl_core.algorithms.svm.tsvm.check_steps import tsvm_parting
from ssl_core.arrays import Ints
from ssl_core.scenes.scene import Scene


class TsvmFigure(Figure):
    spellings = SPELLINGS

    def scenes(self) -> list[Scene]:
        # Where two points have one score, ξi + ξj is exactly 2, and rounding makes the printed loop swap for ever.
        kinds = [kind for kind in KINDS if kind not in ("copies", "grid")]
        return trials(117, 2, kinds + ["slanted"] * 10)  # Few scenes of the other kinds have a swap.

    def readings(self) -> list[Reading]:
        readings = self._each_of(c_labeled=(1.0, 10.0, 100.0), c_unlabeled=(1e-4, 1e-3, 1e-2, 1e-5, 0.1))
        return readings[:1] + [each for each in readings[1:] if each["c_unlabeled"] < each["c_labeled"]]

    def course(self, scene: Scene, reading: Reading, result: Ints) -> Course:
        return Search(scene, reading).toward(result)

    def may_fail(self, scene: Scene, reading: Reading, is_endless: bool) -> bool:
        search = Search(scene, reading)
        return is_endless and bool(search.toward(scene.labels).moves) and search.met_a_doubtful_pair

    def locate(self, scene: Scene, reading: Reading, steps: Sequence[Shown]) -> Parting:
        return tsvm_parting(Search(scene, reading), scene.points, steps) or super().locate(scene, reading, steps)
