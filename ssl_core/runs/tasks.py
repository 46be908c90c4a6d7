"""What is to be predicted: classes, or the values of a numeric target. Here is all that a run does differently."""

from typing import Any

import numpy as np

from ssl_core.algorithms import catalog
from ssl_core.arrays import Floats, Ints
from ssl_core.guide import Guide
from ssl_core.recording import Entry, Recording
from ssl_core.runs.inputs import as_y
from ssl_core.scenes.scene import Scene, Setup
from ssl_core.steps import REST, Step
from ssl_core.text import InputError, Text

ACCURACY = "hidden accuracy"
"""The metric that a run adds where the scene knows the truth: the share of unlabeled points that are right."""
DECIDED = "decided share"
"""Beside it, the share of them that have a label by now, right or wrong."""
SQUARED_ERROR = "hidden squared error"
"""In their place, where the scene knows the true values: the mean squared error on the unlabeled."""

Score = dict[str, float]
_MOST_SCORED_EACH_ROUND = 5_000


class Classes:
    metric = ACCURACY
    chart_title = Text("Accuracy on the unlabeled")
    curve_title = Text("Accuracy against the number of labels")
    curve_label, curve_counts = Text("Curve: labels per class"), (1, 2, 5, 10, 20)
    keep_label, kept_on_import = Text("Labels to keep per class"), 5
    keep_question = Text("How many labels should each class keep, at random? The rest are hidden, to measure accuracy.")
    kept_on_request = 3
    all_labeled = Text("Every point is labeled. --labeled K keeps K labels per class and hides the rest.")

    def misfit(self, name: Text) -> Text:
        """Said of an algorithm for the other task."""
        return Text(
            "{name} predicts numbers, and this data has no numeric target. Try its example, or the data set sinc.",
            name=name,
        )

    def contents(self, **sizes: Any) -> Text:
        return Text("{n} {n:point|points}, {d} {d:feature|features}, {k} {k:class|classes}, {labeled} labeled", **sizes)

    def y(self, scene: Scene) -> Floats:
        return as_y(scene.labels)

    def lack(self, scene: Scene, needs_labels: bool) -> Text | None:
        n_classes = len(np.unique(scene.labels[scene.labels >= 0]))
        if n_classes > 1 or not needs_labels:
            return None
        if n_classes == 1:
            return Text("Only one class is labeled. Label a point of a second class.")
        return Text("No point has a label. Label at least one point of each of two classes.")

    def groups(self, scene: Scene) -> Ints:
        """What an experiment splits evenly: each point's true class, else its label, else -1."""
        return np.where(scene.truth >= 0, scene.truth, scene.labels)

    def require_truth(self, scene: Scene, name: Text | str) -> None:
        if len(np.setdiff1d(self.groups(scene), -1)) < 2:
            raise InputError("An experiment needs the true classes, and {name} has fewer than two.", name=name)

    def score(self, step: Step, entry: Entry, scene: Scene, log: Recording, class_ids: Ints) -> Score | None:
        """None if the step leaves the score as it was.

        An undecided point is not right. Clusters are first matched to classes, one to one. While one class is fitted
        against the rest, most points have no class to be judged by.
        """
        if step.labels is None or "labels" not in entry.changes:
            return None
        if not (judged := (scene.truth >= 0) & (log.given < 0)).any():
            return {}
        labels, truth = step.labels[judged], scene.truth[judged]
        decided = labels >= 0
        if not (decided.any() if len(class_ids) else decided.all()) or (labels == REST).any():
            return {}
        right = np.mean(decided & (class_ids[labels] == truth)) if len(class_ids) else matched_accuracy(labels, truth)
        return {ACCURACY: float(right), DECIDED: float(decided.mean())}

    def label(self, log: Recording, index: int, point: int) -> Text:
        """What a point has at that step."""
        if log.given[point] >= 0:
            return Text("{label} (given)", label=label_name(log, int(log.given[point])))
        return label_name(log, int(log[index].labels[point]))


class Values:
    metric = SQUARED_ERROR
    chart_title = Text("Squared error on the unlabeled")
    curve_title = Text("Squared error against the number of labels")
    curve_label, curve_counts = Text("Curve: labels"), (5, 10, 20, 50, 100)
    keep_label, kept_on_import = Text("Labels to keep"), 50
    keep_question = Text("How many labels should stay, at random? The rest are hidden, to measure the error.")
    kept_on_request = 20
    all_labeled = Text("Every point is labeled. --labeled K keeps K labels and hides the rest.")

    def misfit(self, name: Text) -> Text:
        return Text("{name} is for classes, and this data has a numeric target. Choose COREG.", name=name)

    def contents(self, **sizes: Any) -> Text:
        return Text("{n} {n:point|points}, {d} {d:feature|features}, a numeric target, {labeled} labeled", **sizes)

    def y(self, scene: Any) -> Floats:
        return scene.target.values

    def lack(self, scene: Scene, needs_labels: bool) -> Text | None:
        return None if scene.is_labeled.any() else Text("No point has a value. Label a few points.")

    def groups(self, scene: Any) -> Ints:
        """All points with a known value are one group."""
        return np.where(np.isnan(scene.target.known), -1, 0)

    def require_truth(self, scene: Scene, name: Text | str) -> None:
        if (self.groups(scene) >= 0).sum() < 3:
            raise InputError("An experiment needs the true values of at least three points.")

    def score(self, step: Step, entry: Entry, scene: Any, log: Recording, class_ids: Ints) -> Score | None:
        """With many points, only the first and the last model are scored."""
        judged = np.flatnonzero(~scene.is_labeled & ~np.isnan(scene.target.truth))
        if len(judged) == 0 or not (step.predictions or step.regressors):
            return None
        if step.predictions:
            predicted = step.predictions.values[judged]
        elif len(judged) <= _MOST_SCORED_EACH_ROUND or step.key == "fit":
            predicted = step.regressors.predict(log.X, log.X[judged])
        else:
            return {}
        return {SQUARED_ERROR: float(np.mean((predicted - scene.target.truth[judged]) ** 2))}

    def label(self, log: Recording, index: int, point: int) -> Text:
        model = log[index].regressors
        if log.given[point] < 0:
            return Text("predicted {y}", y=model.predict(log.X, log.X[[point]])[0])
        first = model.members[0]
        return Text("{label} (given)", label=first.values[first.points == point][0])


Task = Classes | Values
CLASSES, VALUES = Classes(), Values()


def task_of(thing: Scene | Setup | Guide | Recording) -> Task:
    """What a scene asks for, or what an algorithm predicts. A user's file is always for classes."""
    if isinstance(thing, Scene):
        return CLASSES if thing.target is None else VALUES
    if isinstance(thing, Setup):
        known = thing.estimator if thing.is_own else catalog.algorithms().get(thing.algorithm)
        return CLASSES if known is None else task_of(known.guide)
    return VALUES if thing.is_regression else CLASSES


def label_name(log: Recording, label: int) -> Text:
    if label < 0:
        return Text("the rest") if label == REST else Text("undecided")
    if not log.class_names:
        return Text("cluster {number}", number=label + 1)
    # A digit alone would be read as a count or a score.
    return Text("class {c:class}", c=label) if log.class_names[label].isdigit() else Text("{c:class}", c=label)


def matched_accuracy(clusters: Ints, truth: Ints) -> float:
    from scipy.optimize import linear_sum_assignment

    counts = np.zeros((clusters.max() + 1, truth.max() + 1))
    np.add.at(counts, (clusters, truth), 1)
    return float(counts[linear_sum_assignment(counts, maximize=True)].sum() / len(truth))
