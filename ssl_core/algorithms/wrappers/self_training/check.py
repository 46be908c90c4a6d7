"""The book gives no figure for self-training. The user's own learner is put through the rule of adoption."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from copy import deepcopy
from functools import cached_property
from itertools import combinations, islice
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from sklearn import config_context
from sklearn.preprocessing import scale

from ssl_core.algorithms.check import (
    Course,
    Figure,
    Mistake,
    Parting,
    Reading,
    Shown,
    first_parting,
    first_stray,
    with_reason,
)
from ssl_core.algorithms.check_fits import watching_fits
from ssl_core.algorithms.check_scenes import trials
from ssl_core.arrays import Floats, Ints
from ssl_core.scenes.scene import Scene
from ssl_core.solvers.learners import NamedLearner, confidences
from ssl_core.text import Text

_DOUBT = 1e-3
"""How far a confidence may move when the same rows come in another order."""
_TIE = 1e-6
_MOST_STATES = 200
_PROBES = 12

_MISTAKES = (
    Mistake(
        "never refits",
        Text(
            "every guess is the first learner's, as when line 6 of the pseudocode never trains on the adopted points, "
            "or line 4 adopts them all at once"
        ),
    ),
    Mistake(
        "stops early",
        Text("the loop ends while points are still being adopted, but line 7 of the pseudocode goes on"),
        amounts=(1, 2, 3),
    ),
    Mistake(
        "one class",
        Text("line 4 of the pseudocode takes one class's probability as the confidence, in place of the largest"),
        amounts=(0, 1),
    ),
    Mistake("least sure", Text("line 4 of the pseudocode adopts the least sure points, in place of the surest")),
    Mistake(
        "relabels",
        Text("line 4 of the pseudocode writes guesses over labels that points already have"),
        amounts=("all", "sure"),
    ),
)


class SelfTrainingFigure(Figure):
    spellings = {
        "threshold": ("tau", "thresh", "thr", "confidence", "minconfidence"),
        "k_best": ("k", "perround", "topk"),
        "max_iter": ("niter", "iterations", "maxiters", "rounds", "maxrounds"),
        "c_labeled": ("cl",),
        "c_unlabeled": ("cu",),
    }
    seeds = (0, 15, 19, 21, 23, 25, 38, 47, 52, 71, 73, 89, 116, 127, 129, 130, 150, 154, 174, 179, 181, 191)
    needed = {"threshold": "threshold"}
    mistakes = _MISTAKES

    def __init__(self, stated: Mapping[str, Any], hints: Mapping[str, Any], numbers: Sequence[float] = ()) -> None:
        super().__init__(stated, hints, numbers)
        self._learner: Any = None
        self._view: Callable[[Floats], Floats] = np.asarray
        self._opinions: dict[tuple[Any, ...], tuple[Ints, Floats]] = {}

    def scenes(self) -> list[Scene]:
        """The larger ones have enough labels for a learner such as five nearest neighbors."""
        return [scene.with_labels_kept(3) if len(scene) > 14 else scene for scene in trials(self.seeds, 3)]

    def watching(self, scene: Scene) -> AbstractContextManager[None]:
        """Keeps a copy of the first learner that the user's code fits on the points, plain or standardized."""

        def hear(model: Any, fitted: Floats, _: Any) -> bool:
            # A class of the user's own may be their self-training, and not its learner: watch on for one inside it.
            is_library = type(model).__module__.startswith("sklearn.")
            if type(model) is type(self._learner) or not (is_library or len(fitted) < len(scene)):
                return False
            for view in (np.asarray, scale) if fitted.shape[1:] == (2,) else ():
                if cdist(fitted, view(scene.points)).min(axis=1).max() < _TIE:
                    self._learner, self._view = deepcopy(model), view
                    return is_library
            return False

        return watching_fits(hear) if self._learner is None else nullcontext()

    def readings(self) -> list[Reading]:
        known = {**self.hints, **self.stated}
        thresholds = self._each_of(threshold=(*self._spelled_out("threshold", 0.5, 1), 0.75, 0.8, 0.9, 0.95, 0.7))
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
        if reading.get("mistake") and reading["strategy"] != "confident":
            return course
        if self._learner is not None:
            (self._adopt if reading["strategy"] == "confident" else self._relabel)(course, scene, reading, result)
            if (
                course.allows(result) is not False
                or reading.get("mistake")
                or not self._depends_on_chance(scene, course)
            ):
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

    def _unknown(self) -> list[str]:
        return [] if "k_best" in {**self.hints, **self.stated} else super()._unknown()

    def parting(self, scene: Scene, reading: Reading, steps: Sequence[Ints]) -> Parting:
        course = self.course(scene, reading, steps[-1])
        parting = first_parting(steps, course)
        if scene.labels[i := parting.point or 0] >= 0:
            return with_reason(parting, Text("It has a given label, and line 4 of the pseudocode adopts only others."))
        if reading["strategy"] != "confident":
            return parting
        labels, adopted = next((move for move in course.moves if move[1][i] >= 0), course.moves[-1])
        guesses, p = self._opinion(scene, labels, by_margin=reading.get("by_margin", False))
        facts = {"n": int((labels >= 0).sum()), "c": int(guesses[i]), "p": float(p[i].max())}
        said = Text("Trained on {n} points, the learner gives it class {c:class} with a confidence of {p:.3f}", **facts)
        if adopted[i] >= 0:
            return with_reason(parting, Text("{said}, so line 4 of the pseudocode adopts it.", said=said))
        return with_reason(
            parting, Text("{said}: too little for line 4 of the pseudocode, so line 9 only guesses it.", said=said)
        )

    def explains(self, scene: Scene, reading: Reading, steps: Sequence[Shown]) -> bool:
        labels = [step.labels for step in steps]
        moves = self.course(scene, reading, labels[-1]).moves
        return bool(moves) and not first_stray(labels, moves)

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
        mistake, amount = reading.get("mistake"), reading.get("amount")
        most = amount if mistake == "stops early" else reading.get("max_iter")
        waiting, seen = [(scene.labels, 0, scene.labels)], set()
        while waiting and course.allows(result) is False:
            labels, rounds, earlier_guesses = waiting.pop()
            trained = scene.labels if mistake == "never refits" else labels
            if len(np.unique(trained[trained >= 0])) < len(scene.classes):  # Only a mistake can lose a class.
                course.is_open = True
                break
            guesses, p = self._opinion(scene, trained, by_margin=reading.get("by_margin", False))
            Du, is_last = np.flatnonzero(labels < 0), rounds == most
            for rows in [[]] if is_last else _adopted(Du, p, reading):
                adopted = labels.copy()
                adopted[rows] = guesses[rows]
                if mistake == "relabels" and len(rows):
                    is_sure = (amount == "all") | (p.max(axis=1) >= reading.get("threshold", 0))
                    adopted = np.where((labels >= 0) & is_sure, guesses, adopted)
                course.moves.append((labels, adopted))
                if len(rows) == 0:
                    is_stale = is_last and not (mistake == "stops early" and rounds == 1)  # That one never refits.
                    course.ends += (
                        _endings(scene, labels, guesses) + _endings(scene, labels, earlier_guesses) * is_stale
                    )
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
        """The learner's guess for each point, and how sure it is of each class."""
        by_margin &= hasattr(self._learner, "decision_function")
        key = (id(scene), labels.tobytes(), None if weights is None else weights.tobytes(), order, by_margin)
        if key not in self._opinions:
            X, rows, model = self._view(scene.points), np.flatnonzero(labels >= 0)[::order], deepcopy(self._learner)
            with config_context(skip_parameter_validation=True, assume_finite=True):
                model.fit(X[rows], labels[rows], **({} if weights is None else {"sample_weight": weights[rows]}))
                self._opinions[key] = _asked(model, X, by_margin)
        return self._opinions[key]

    @cached_property
    def _is_random(self) -> bool:
        """Whether the same rows give another model each time. An SVC calibrates on random folds."""
        if getattr(self._learner, "probability", None) is True:
            return True
        for scene in self.scenes()[:_PROBES]:
            X, known = self._view(scene.points), scene.labels >= 0
            with suppress(ValueError):  # It needs more labels.
                a, b = (deepcopy(self._learner) for _ in range(2))
                for model in (a, b):
                    model.fit(X[known], scene.labels[known])
                if abs(confidences(a, X) - confidences(b, X)).max() > _DOUBT:
                    return True
        return False

    def _depends_on_chance(self, scene: Scene, course: Course) -> bool:
        if self._is_random:
            return True
        for labels, _ in course.moves[:: max(len(course.moves) // 4, 1)]:
            (a, p), (b, q) = (self._opinion(scene, labels, order=order) for order in (1, -1))
            if (a != b).any() or abs(p - q).max() > _DOUBT:
                return True
        return False


def _asked(model: Any, X: Floats, by_margin: bool) -> tuple[Ints, Floats]:
    if by_margin:
        f = model.decision_function(X)
        return model.predict(X), np.column_stack([-f, f]) if f.ndim == 1 else f
    p = confidences(model, X)
    return p.argmax(axis=1) if hasattr(model, "predict_proba") else model.predict(X), p


def _adopted(Du: Ints, p: Floats, reading: Reading) -> list[Any]:
    match reading.get("mistake"):
        case "one class":
            return _surest(Du, p[:, reading["amount"]], reading)
        case "least sure":
            return _surest(Du, -p.max(axis=1), {**reading, "threshold": -reading.get("threshold", 0)})
    return _surest(Du, p.max(axis=1), reading)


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
