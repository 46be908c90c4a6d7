"""The book gives no figure for self-training. The user's own learner is put through the rule of adoption."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from itertools import combinations, islice
from types import FrameType
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.preprocessing import scale
from sklearn.semi_supervised import SelfTrainingClassifier

from ssl_core.algorithms.check import Course, Figure, Reading
from ssl_core.algorithms.check_scenes import trials
from ssl_core.arrays import Floats, Ints
from ssl_core.estimator import Algorithm
from ssl_core.scenes.scene import Scene
from ssl_core.solvers.learners import NamedLearner, confidences
from ssl_core.text import Text

_DOUBT = 1e-3
"""How far a confidence may move when the same rows come in another order."""
_TIE = 1e-6
_MOST_STATES = 200


class SelfTrainingFigure(Figure):
    spellings = {
        "threshold": ("tau", "thresh", "thr", "confidence", "minconfidence"),
        "k_best": ("k", "perround", "topk"),
        "max_iter": ("niter", "iterations", "maxiters", "rounds", "maxrounds"),
        "c_labeled": ("cl",),
        "c_unlabeled": ("cu",),
    }

    def __init__(self, stated: Mapping[str, Any], hints: Mapping[str, Any]) -> None:
        super().__init__(stated, hints)
        self._learner: Any = None
        self._view: Callable[[Floats], Floats] = np.asarray

    def scenes(self) -> list[Scene]:
        """The larger ones have enough labels for a learner such as five nearest neighbors."""
        return [scene.with_labels_kept(3) if len(scene) > 14 else scene for scene in trials(78, 3)]

    @contextmanager
    def watching(self, scene: Scene) -> Iterator[None]:
        """Keeps a copy of the first learner that the user's code fits on the points, plain or standardized."""

        def notice(frame: FrameType, event: str, _: Any) -> None:
            is_fit = event == "call" and frame.f_code.co_name == "fit" and frame.f_code.co_argcount > 2
            model = frame.f_locals.get("self") if is_fit else None
            if hasattr(model, "predict") and not isinstance(model, Algorithm | SelfTrainingClassifier):
                sys.setprofile(None)
                fitted = np.asarray(frame.f_locals[frame.f_code.co_varnames[1]])
                for view in (np.asarray, scale) if fitted.shape[1:] == (2,) else ():
                    if cdist(fitted, view(scene.points)).min(axis=1).max() < _TIE:
                        self._learner, self._view = deepcopy(model), view
                        break

        sys.setprofile(notice if self._learner is None else None)
        try:
            yield
        finally:
            sys.setprofile(None)

    def readings(self) -> list[Reading]:
        known = {**self.hints, **self.stated}
        thresholds = self._each_of(threshold=(0.75, 0.8, 0.9, 0.95, 0.7))
        rules: list[Reading] = [{**each, "strategy": "confident", "k_best": None} for each in thresholds]
        best: list[Reading] = [
            {**each, "strategy": "confident"} for each in self._each_of(k_best=(1,)) if each["k_best"]
        ]
        if "threshold" in self.stated and not known.get("k_best"):
            return [*rules, *({**each, "by_margin": True} for each in rules)]
        rules = best + rules if known.get("k_best") and known.get("criterion") != "threshold" else rules + best
        relabeling: list[Reading] = [{**self.stated, "strategy": strategy} for strategy in ("all", "ramp")]
        return rules + relabeling if {"threshold", "k_best"} & set(known) else relabeling + rules

    def course(self, scene: Scene, reading: Reading, result: Ints) -> Course:
        course = Course()
        if self._learner is not None:
            (self._adopt if reading["strategy"] == "confident" else self._relabel)(course, scene, reading, result)
            if course.allows(result) is not False or not self._depends_on_chance(scene, course):
                return course
        return Course(is_open=True)

    def may_fail(self, scene: Scene, reading: Reading, is_endless: bool) -> bool:
        """A learner may need more labels than a scene has."""
        try:
            self._opinion(scene, scene.labels)
        except ValueError:
            return not is_endless
        except (AttributeError, TypeError):  # No learner was seen.
            pass
        return False

    def our_settings(self, scene: Scene, reading: Reading, result: Ints) -> Reading:
        names = {"GaussianNB": "naive-bayes", "KNeighborsClassifier": "knn", "DecisionTreeClassifier": "tree"}
        name = names.get(type(self._learner).__name__, "logistic")
        if kernel := getattr(self._learner, "kernel", None):
            name = "linear-svm" if kernel == "linear" else "rbf-svm"
        return {**reading, "estimator": self._learner.name if isinstance(self._learner, NamedLearner) else name}

    def remarks(self, reading: Reading) -> list[Text]:
        said = Text(
            "The rounds were repeated with your own learner, {name}. In a scene, ours uses a built-in learner.",
            name=type(self._learner).__name__,
        )
        return [] if self._learner is None else [said]

    def why_unjudged(self) -> Text:
        if self._learner is None:
            return Text("Yours fits no learner with fit and predict on the points, so its rounds cannot be repeated.")
        return Text("Your learner depends on chance. Check yours with one that does not, such as LogisticRegression.")

    def _adopt(self, course: Course, scene: Scene, reading: Reading, result: Ints) -> None:
        waiting, seen = [(scene.labels, 0, scene.labels)], set()
        while waiting and course.allows(result) is False:
            labels, rounds, earlier_guesses = waiting.pop()
            guesses, sureness = self._opinion(scene, labels, by_margin=reading.get("by_margin", False))
            is_last = rounds == reading.get("max_iter")
            for rows in [[]] if is_last else _surest(np.flatnonzero(labels < 0), sureness, reading):
                adopted = labels.copy()
                adopted[rows] = guesses[rows]
                course.moves.append((labels, adopted))
                if len(rows) == 0:
                    course.ends += _endings(scene, labels, guesses) + _endings(scene, labels, earlier_guesses) * is_last
                elif adopted.tobytes() not in seen:
                    seen.add(adopted.tobytes())
                    waiting.append((adopted, rounds + 1, guesses))
            course.is_open = len(seen) > _MOST_STATES

    def _relabel(self, course: Course, scene: Scene, reading: Reading, result: Ints) -> None:
        Du, labels = scene.labels < 0, scene.labels
        weight = reading.get("c_unlabeled", 1e-4) / reading.get("c_labeled", 1) if reading["strategy"] == "ramp" else 1
        for rounds in range(_MOST_STATES):
            try:
                guesses = self._opinion(scene, labels, np.where(Du, weight, 1.0) if weight < 1 else None)[0]
            except (TypeError, ValueError):  # The learner takes no weights.
                break
            before, labels = labels, np.where(Du, guesses, scene.labels)
            course.moves.append((before, labels))
            is_settled = np.array_equal(before, labels)
            if (is_settled and weight >= 1) or 0 <= rounds + 1 - (reading.get("max_iter") or -2) <= 1:
                course.ends += _endings(scene, labels, guesses)
            if is_settled and weight >= 1:
                break
            weight *= 1 + is_settled
        course.ends = course.ends or [labels]

    def _opinion(
        self, scene: Scene, labels: Ints, weights: Floats | None = None, order: int = 1, by_margin: bool = False
    ) -> tuple[Ints, Floats]:
        """The learner's guess for each point, and how sure it is."""
        X, rows, model = self._view(scene.points), np.flatnonzero(labels >= 0)[::order], deepcopy(self._learner)
        model.fit(X[rows], labels[rows], **({} if weights is None else {"sample_weight": weights[rows]}))
        if by_margin and hasattr(model, "decision_function"):
            f = model.decision_function(X)
            return model.predict(X), abs(f) if f.ndim == 1 else f.max(axis=1)
        p = confidences(model, X)
        return p.argmax(axis=1) if hasattr(model, "predict_proba") else model.predict(X), p.max(axis=1)

    def _depends_on_chance(self, scene: Scene, course: Course) -> bool:
        if getattr(self._learner, "probability", None) is True:  # An SVC calibrates on random folds.
            return True
        for labels, _ in course.moves[:: max(len(course.moves) // 4, 1)]:
            (a, p), (b, q) = (self._opinion(scene, labels, order=order) for order in (1, -1))
            if (a != b).any() or abs(p - q).max() > _DOUBT:
                return True
        return False


def _surest(Du: Ints, sureness: Floats, reading: Reading) -> list[Any]:
    """Each set of rows that a round may adopt. A confidence at the threshold, or a tie, can go either way."""
    p, k = sureness[Du], reading["k_best"]
    if k is None:
        return [
            Du[p >= cut]
            for cut in {np.inf, *p}
            if (p[p < cut] <= reading["threshold"] + _DOUBT).all()
            if cut >= reading["threshold"] - _DOUBT
        ]
    if len(Du) <= k:
        return [Du]
    cut = np.sort(p)[-k]
    sure, tied = Du[p > cut + _TIE], Du[abs(p - cut) <= _TIE]
    return [[*sure, *chosen] for chosen in islice(combinations(tied, k - len(sure)), _MOST_STATES + 1)]


def _endings(scene: Scene, labels: Ints, guesses: Ints) -> list[Ints]:
    """Points that were never adopted get the last learner's guess, or none; or it has the last word on all."""
    return [np.where(labels >= 0, labels, guesses), labels, np.where(scene.labels >= 0, scene.labels, guesses), guesses]
