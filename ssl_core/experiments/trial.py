"""One algorithm and its supervised counterpart, on one split. Nothing that is fitted sees a test row."""

import warnings
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
from sklearn.base import clone
from threadpoolctl import ThreadpoolController

from ssl_core.arrays import Floats, Ints
from ssl_core.estimator import Algorithm
from ssl_core.experiments.plan import Split
from ssl_core.fields import squared_distances
from ssl_core.own.function import Function
from ssl_core.own.mistakes import blaming
from ssl_core.params import AUTO
from ssl_core.runs.inputs import as_y, form_for, inputs_for, reduction_notes
from ssl_core.runs.labels_only import fit_counterpart
from ssl_core.runs.tasks import CLASSES
from ssl_core.scenes.scene import MOST_CLASSES, Scene
from ssl_core.scenes.space import Space, prepare
from ssl_core.text import InputError, Text

_threads = cache(ThreadpoolController)


@dataclass(frozen=True)
class Trial:
    """Each pair is the algorithm's accuracy and its counterpart's, or with a numeric target their squared errors."""

    unlabeled: tuple[float, float] | None = None
    test: tuple[float, float] | None = None
    warnings: tuple[Text, ...] = ()
    error: Text | None = None


def run_trial(estimator: Algorithm, scene: Scene, split: Split) -> Trial:
    """A failure is a result, so that the other algorithms' results are kept."""
    # One thread gives the same sums whatever the number of jobs.
    with warnings.catch_warnings(action="ignore"), _threads().limit(limits=1):
        try:
            with blaming():
                return (_compare if scene.target is None else _compare_regressors)(clone(estimator), scene, split)
        except InputError as error:
            return Trial(error=error.text)
        except MemoryError as error:
            return Trial(error=Text("{kind}: {why}", kind=type(error).__name__, why=str(error)))
        except (ValueError, ArithmeticError) as error:
            why = Text("Something went wrong inside sslviz: {kind}: {why}", kind=type(error).__name__, why=str(error))
            return Trial(error=why)


def _compare(model: Any, scene: Scene, split: Split) -> Trial:
    known, train = CLASSES.groups(scene), np.concatenate([split.labeled, split.unlabeled])
    if len(np.unique(known[split.labeled])) < 2:
        raise InputError("The labeled points are all of one class. Label more, or stratify the split.")
    X, categorical, *_ = prepare(scene, model.guide.one_hot, train, form_for(scene, model))
    if "links" in model.guide.inputs:
        train = np.concatenate([_typical_first(X, known, split.labeled), split.unlabeled])
    given = np.where(np.arange(len(train)) < len(split.labeled), known[train], -1)
    seen = Scene(X[train], given, known[train], edges=scene.edges and scene.edges.in_order(train))
    if "links" in model.guide.inputs:
        seen = _linked_by_labels(seen, model)
    model.fit(seen.points, as_y(given), **inputs_for(seen, Space(seen.points, categorical), model))
    supervised = fit_counterpart(model, seen.points, given, categorical)
    if model.guide.uses_labels:
        class_of, assigned = None, model.transduction_
    else:
        class_of = _name_clusters(model.labels_, given)
        assigned = class_of[model.labels_]

    notes, judged = [*model.warnings_, *reduction_notes(scene, X)], (given < 0) & (known[train] >= 0)
    if "oracle" in model.guide.inputs:
        judged[model.asked_] = False
        notes.append(Text("It asks for extra labels, which the baseline does not get. Those points are not scored."))

    if isinstance(model, Function):
        notes.append(
            Text("A function's baseline is the nearest labeled point, so some of the gain may come from its model.")
        )

    def accuracies(rows: Ints, predicted: Ints) -> tuple[float, float]:
        return float(np.mean(predicted == known[rows])), float(np.mean(supervised.predict(X[rows]) == known[rows]))

    unlabeled, test = accuracies(train[judged], assigned[judged]) if judged.any() else None, None
    if model.guide.inductive and len(split.test):
        predicted = model.predict(X[split.test])
        test = accuracies(split.test, predicted if class_of is None else class_of[predicted])
    if unlabeled is None and test is None:
        if (known < 0).any() and not (scene.truth >= 0).any():
            raise InputError(
                "The unlabeled points have no hidden true class, so there is nothing to score on. "
                "Label more of them, or use data whose classes are known."
            )
        raise InputError("No point is left to score on. Use fewer labels.")
    return Trial(unlabeled, test, tuple(_with_names(note, model, scene) for note in notes))


def _compare_regressors(model: Any, scene: Scene, split: Split) -> Trial:
    assert scene.target is not None
    known, train = scene.target.known, np.concatenate([split.labeled, split.unlabeled])
    X, categorical, *_ = prepare(scene, model.guide.one_hot, train, form_for(scene, model))
    inputs = inputs_for(scene, Space(X, categorical), model)
    model.fit(X[train], np.where(np.arange(len(train)) < len(split.labeled), known[train], np.nan), **inputs)
    supervised = model.counterpart().fit(X[split.labeled], known[split.labeled])

    def errors(rows: Ints) -> tuple[float, float] | None:
        if len(rows) == 0:
            return None
        own, alone = (float(np.mean((each.predict(X[rows]) - known[rows]) ** 2)) for each in (model, supervised))
        return own, alone

    unlabeled, test = errors(split.unlabeled[~np.isnan(known[split.unlabeled])]), errors(split.test)
    if unlabeled is None and test is None:
        raise InputError("No point is left to score on. Use fewer labels.")
    return Trial(unlabeled, test, tuple(model.warnings_))


def _typical_first(X: Floats, known: Ints, labeled: Ints) -> Ints:
    """A must-link group follows its first point, so each class is led by the label that is most clearly its own."""
    classes, own = np.unique(known[labeled], return_inverse=True)
    means = np.array([X[labeled[own == c]].mean(axis=0) for c in range(len(classes))])
    distances, is_own = squared_distances(X[labeled], means), own[:, None] == np.arange(len(classes))
    return labeled[np.argsort(distances[is_own] - np.where(is_own, np.inf, distances).min(axis=1), kind="stable")]


def _linked_by_labels(seen: Scene, model: Any) -> Scene:
    """With links that imply one between every two labeled points. The model starts from the classes' means."""
    groups = [np.flatnonzero(seen.labels == label) for label in np.unique(seen.labels[seen.labels >= 0])]
    starts_from_means = hasattr(model, "n_clusters") and hasattr(model, "init")
    if starts_from_means and model.n_clusters in (None, AUTO, len(groups)) and model.init is None:
        # From other first means, a class's linked points may stay in a cluster of strangers and misname it.
        model.set_params(n_clusters=len(groups), init=np.array([seen.points[group].mean(axis=0) for group in groups]))
    return replace(
        seen,
        must_link=np.vstack([np.column_stack([group[:-1], group[1:]]) for group in groups]),
        cannot_link=np.array([(a[0], b[0]) for i, a in enumerate(groups) for b in groups[:i]]),
    )


def _name_clusters(clusters: Ints, given: Ints) -> Ints:
    """A cluster takes the class of its labeled points, never the hidden truth; with none it is wrong."""
    class_of = np.full(max(clusters.max() + 1, MOST_CLASSES) + 1, -1)  # The last entry is for a point in no cluster.
    naming = (given >= 0) & (clusters >= 0)
    class_of[clusters[naming]] = given[naming]
    return class_of


def _with_names(note: Text, model: Algorithm, scene: Scene) -> Text:
    """A warning may name a class by its index, which means nothing once the model is gone."""
    if ":class}" not in note.template:
        return note
    return Text("{note}", note=note.render(class_names=[scene.classes[int(c)] for c in model.classes_]))
