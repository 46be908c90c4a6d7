"""Panes for a scene whose points are pictures: a point among its nearest neighbors, and a run's mistakes."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from ssl_core.arrays import Ints
from ssl_core.fields import squared_distances
from ssl_core.inside import InsideView, Moment
from ssl_core.panes import Group, Pane, Pictures, nothing_yet
from ssl_core.recording import Frame, Recording
from ssl_core.scenes.scene import Scene
from ssl_core.scenes.thumbnails import pixels_of
from ssl_core.steps import REST
from ssl_core.text import Text

_NEIGHBORS = 5
_MOST_MISTAKES = 24


def images_of(scene: Scene, points: Sequence[int]) -> list[Any]:
    if scene.thumbnails:
        return [pixels_of(scene.thumbnails[point]) for point in points]
    assert scene.picture is not None
    paper, ink = scene.pixel_range
    return list(((scene.points[list(points)] - paper) / (ink - paper or 1)).reshape(-1, *scene.picture))


@lru_cache(maxsize=4)
def _nearest(scene: Scene, log: Recording | None, point: int) -> list[int]:
    """The point, and then its nearest neighbors as the algorithm measures distance, or without a run by pixels."""
    from scipy.spatial.distance import cdist

    X = scene.points if log is None else log.X
    distances = (
        cdist(X[[point]], X, "sqeuclidean") if isinstance(X, np.ndarray) else squared_distances(X[[point]], X)
    )[0]
    distances[point] = -1
    return np.argsort(distances, kind="stable")[: 1 + _NEIGHBORS].tolist()


def neighbors_pane(scene: Scene, point: int, log: Recording | None = None, frame: Frame | None = None) -> Group:
    """Each picture has its label at that step beneath it, or without a run the label that it was given."""
    points = _nearest(scene, log, point)
    labels, names = (scene.labels, scene.classes) if frame is None else (frame.labels, frame.class_names)
    captions = [
        Text("{name}", name="?" if label < 0 else names[label] if names else label + 1) for label in labels[points]
    ]
    images = images_of(scene, points)
    own = Pictures(images[:1], points[:1], captions[:1], title=Text("{i:point}", i=point))
    return Group([own, Pictures(images[1:], points[1:], captions[1:], title=Text("its nearest neighbors"))], (1.6, 5))


def _classes_found(scene: Scene, moment: Moment) -> Ints:
    """The scene's class for each of the run's labels. Clusters are matched to classes one to one, as for accuracy."""
    if names := moment.log.class_names:
        return np.array([scene.classes.index(name) for name in names])
    from scipy.optimize import linear_sum_assignment

    labels = moment.frame.labels
    judged = (labels >= 0) & (scene.truth >= 0)
    counts = np.zeros((labels.max() + 1, len(scene.classes)))
    np.add.at(counts, (labels[judged], scene.truth[judged]), 1)
    found = np.full(len(counts), -1)
    clusters, classes = linear_sum_assignment(counts, maximize=True)
    found[clusters] = classes
    return found


def _mistakes(moment: Moment) -> Pane:
    scene, labels, title = moment.scene, moment.frame.labels, Text("Mistakes")
    if scene is None or not scene.has_pictures or not (scene.truth >= 0).any():
        return nothing_yet(Text("This needs pictures with known true classes."), title)
    if (labels == REST).any():
        return nothing_yet(Text("No point has its final label yet."), title)
    decided = np.flatnonzero((labels >= 0) & (scene.truth >= 0) & (moment.log.given < 0))
    if len(decided) == 0:
        return nothing_yet(Text("No unlabeled point has a label yet."), title)
    found = _classes_found(scene, moment)[labels]
    wrong = decided[found[decided] != scene.truth[decided]]
    if len(wrong) == 0:
        return nothing_yet(Text("All {n} guesses so far are right.", n=len(decided)), title)

    def names(point: int) -> dict[str, str]:
        return {"true": scene.classes[scene.truth[point]], "taken": (*scene.classes, "?")[found[point]]}

    # Equal confusions stand together, the most common first. Even strides through them keep their shares.
    pairs = np.column_stack([scene.truth[wrong], found[wrong]])
    _, kinds, counts = np.unique(pairs, axis=0, return_inverse=True, return_counts=True)
    wrong = wrong[np.lexsort((kinds.ravel(), -counts[kinds.ravel()]))]
    shown = wrong[np.linspace(0, len(wrong) - 1, min(len(wrong), _MOST_MISTAKES)).round().astype(int)].tolist()
    note = Text("Most often, {true} is taken for {taken}.", **names(wrong[0]))
    if len(shown) < len(wrong):
        note = Text("{note} These {n} are a sample.", note=note, n=len(shown))
    return Pictures(
        images_of(scene, shown),
        shown,
        [Text("{true} as {taken}", **names(point)) for point in shown],
        title=Text("{n} of {decided} guesses {n:is|are} wrong", n=len(wrong), decided=len(decided)),
        note=note,
    )


MISTAKES = InsideView("mistakes", Text("Mistakes").template, _mistakes)
