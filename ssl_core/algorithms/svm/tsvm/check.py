"""Figure 13.4 leaves open which pair swaps, the first Cu, and how exactly (13.9) is solved."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import numpy as np
from sklearn.svm import SVC

from ssl_core.algorithms.check import Course, Figure, Mistake, Parting, Reading, Shown
from ssl_core.algorithms.check_fits import watching_fits
from ssl_core.algorithms.check_scenes import KINDS, trials
from ssl_core.algorithms.svm.tsvm.check_search import SPELLINGS, Search
from ssl_core.algorithms.svm.tsvm.check_steps import tsvm_parting, wrong_model
from ssl_core.arrays import Floats, Ints
from ssl_core.scenes.scene import Scene
from ssl_core.text import Text

_MISTAKES = (
    Mistake("never swaps", Text("no pair ever passes line 6 of figure 13.4, so the guesses of line 2 are the result")),
    Mistake(
        "ignores Cu",
        Text("(13.9) ignores Cu and gives all points one cost, as an SVC does without sample_weight"),
        amounts=(None, 1.0),
    ),
    Mistake("costs exchanged", Text("(13.9) has Cl and Cu exchanged")),
    Mistake("other bound", Text("line 6 of figure 13.4 asks more of ξi + ξj than to exceed 2"), amounts=(2.5, 3)),
    Mistake("each slack above 1", Text("line 6 of figure 13.4 asks that each slack exceeds 1, in place of 0")),
    Mistake("swaps given labels", Text("line 6 of figure 13.4 looks at labeled points too")),
    Mistake("flips one", Text("lines 7 and 8 of figure 13.4 flip only one of the two labels"), amounts=(0, 1)),
    Mistake("one swap", Text("line 6 of figure 13.4 is an if in place of a while, so each Cu gets one swap at most")),
    Mistake("one stage", Text("only the first Cu is used, but lines 4 and 11 of figure 13.4 double it up to Cl")),
)


class TsvmFigure(Figure):
    spellings = SPELLINGS
    seeds = (0, 26, 33, 35, 36, 38, 45, 69, 94, 96, 114, 179, 181, 182, 199, 208, 219, 238, 243, 247, 253, 257)
    needed = {"c_labeled": "Cl", "c_unlabeled": "Cu"}
    mistakes = _MISTAKES
    _has_watched, _ruled_out = False, ""

    def scenes(self) -> list[Scene]:
        # Where two points have one score, ξi + ξj is exactly 2, and rounding makes the printed loop swap for ever.
        kinds = [kind for kind in KINDS if kind not in ("copies", "grid")]
        return trials(self.seeds, 2, kinds + ["slanted"] * 10)  # Few scenes of the other kinds have a swap.

    def watching(self, scene: Scene) -> AbstractContextManager[None]:
        """Equal and exchanged costs nearly always end alike, so the first SVC on all points has to tell them apart."""

        def hear(model: Any, fitted: Floats, weights: Any) -> bool:
            if is_found := isinstance(model, SVC) and len(fitted) == len(scene):
                self._ruled_out = "costs exchanged" if weights is None or np.ptp(weights) == 0 else "ignores Cu"
            return is_found

        is_first, self._has_watched = not self._has_watched, True
        return watching_fits(hear) if is_first else nullcontext()

    def readings(self) -> list[Reading]:
        readings = self._each_of(
            c_labeled=(1.0, *self._spelled_out("c_labeled", 0.5, 1e4), 10.0, 100.0),
            c_unlabeled=(*self._spelled_out("c_unlabeled", 1e-6, 1), 1e-4, 1e-3, 1e-2, 1e-5, 0.1),
        )
        # Harmless endings: one more stage at Cu = Cl, and the last SVM's predictions in place of ŷ.
        first, endings = readings[0], ({"last_solve": True}, {"predicts": True}, {"last_solve": True, "predicts": True})
        others = [each for each in readings[1:] if each["c_unlabeled"] < each["c_labeled"]]
        return [first, *({**ending, **first} for ending in endings), *others]

    def course(self, scene: Scene, reading: Reading, result: Ints) -> Course:
        return Search(scene, reading).toward(result)

    def may_fail(self, scene: Scene, reading: Reading, is_endless: bool) -> bool:
        search = Search(scene, reading)
        return is_endless and bool(search.toward(scene.labels).moves) and search.met_a_doubtful_pair

    def explains(self, scene: Scene, reading: Reading, steps: Sequence[Shown]) -> bool:
        return reading["mistake"] != self._ruled_out and not wrong_model(Search(scene, reading), scene.points, steps)

    def locate(self, scene: Scene, reading: Reading, steps: Sequence[Shown]) -> Parting:
        return tsvm_parting(Search(scene, reading), scene.points, steps) or super().locate(scene, reading, steps)
