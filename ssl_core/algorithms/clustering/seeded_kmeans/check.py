"""Figure 13.9 leaves ties open."""

from collections.abc import Sequence
from itertools import islice, product

import numpy as np
from scipy.spatial.distance import cdist

from ssl_core.algorithms.check import Course, Figure, Mistake, Parting, Reading, by_class, first_parting, with_reason
from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.scenes.scene import Scene
from ssl_core.text import Text

_TIE = 1e-9
_MOST_STATES = 2_000

_MISTAKES = (
    Mistake(
        "seeds move", Text("seeds go to the nearest mean, but lines 6 to 10 of figure 13.9 keep each in its class")
    ),
    Mistake(
        "seeds put back at the end",
        Text("seeds get their class back only at the end, but lines 6 to 10 of figure 13.9 give it in every pass"),
    ),
    Mistake("class 0 has no seeds", Text("lines 6 to 10 of figure 13.9 skip the first class, as y > 0 does for y ≥ 0")),
    Mistake("city blocks", Text("line 12 of figure 13.9 adds up absolute differences, in place of Euclidean distance")),
    Mistake("medians", Text("figure 13.9 takes medians in lines 2 and 17, in place of means")),
    Mistake("means without seeds", Text("line 17 of figure 13.9 leaves a cluster's seeds out of its mean")),
    Mistake(
        "stops early",
        Text("the means are not followed until they stand still, as lines 17 and 19 of figure 13.9 demand"),
        amounts=(1, 2, 3),
    ),
    Mistake("one mean stays", Text("line 19 of figure 13.9 stops when one mean stands still, in place of all")),
)


class SeededFigure(Figure):
    spellings = {"max_iter": ("niter", "iters", "iterations", "maxiters")}
    mistakes = _MISTAKES

    def course(self, scene: Scene, reading: Reading, result: Ints) -> Course:
        mistake, X, classes = reading.get("mistake"), scene.points, np.arange(len(scene.classes))
        most = reading["amount"] if mistake == "stops early" else reading.get("max_iter")
        is_held = scene.labels >= (1 if mistake == "class 0 has no seeds" else 0)
        is_held &= mistake not in ("seeds move", "seeds put back at the end")
        course, seen = Course(), set()
        waiting = [(scene.labels, scene.labels == classes[:, None], 1)]
        while waiting and course.allows(result) is False:
            before, members, passes = waiting.pop()
            if not members.any(axis=1).all():  # What becomes of an empty cluster is anyone's guess.
                course.is_open = True
                break
            d = _distances(X, members, mistake)
            nearest = np.where(is_held[:, None], scene.labels[:, None] == classes, d <= d.min(axis=1)[:, None] + _TIE)
            is_tied = nearest.sum() > len(X)
            choices = product(*map(np.flatnonzero, nearest)) if is_tied else [nearest.argmax(axis=1)]
            for labels in map(np.array, islice(choices, _MOST_STATES + 1)):
                course.moves.append((before, labels))
                stays = ((labels == classes[:, None]) == (before == classes[:, None])).all(axis=1)
                if passes == most or (stays.any() if mistake == "one mean stays" else stays.all()):
                    is_put_back = (scene.labels >= 0) & (mistake == "seeds put back at the end")
                    course.ends.append(np.where(is_put_back, scene.labels, labels))
                elif labels.tobytes() not in seen:
                    seen.add(labels.tobytes())
                    counted = (scene.labels < 0) | (mistake != "means without seeds")
                    waiting.append((labels, (labels == classes[:, None]) & counted, passes + 1))
            course.is_open |= len(course.moves) > _MOST_STATES
        return course

    def parting(self, scene: Scene, reading: Reading, steps: Sequence[Ints]) -> Parting:
        course = self.course(scene, reading, steps[-1])
        parting = first_parting(steps, course)
        i, labels = parting.point or 0, steps[parting.step]
        if scene.labels[i] >= 0:
            return with_reason(parting, Text("It is a seed, and line 8 of figure 13.9 keeps it in its class."))
        elsewhere = [move for move in course.moves if move[1][i] != labels[i]]
        before, _ = min(elsewhere, key=lambda move: (move[1] != labels).sum())
        d = _distances(scene.points, before == np.arange(len(scene.classes))[:, None], None)[i]
        why = Text("Line 13 of figure 13.9 takes the nearest mean, and the distances are {d}.", d=by_class(d))
        return with_reason(parting, why)


def _distances(X: Floats, members: Mask, mistake: str | None) -> Floats:
    """From each point to each mean. `members` has a row for each cluster."""
    if mistake == "medians":
        return cdist(X, [np.median(X[row], axis=0) for row in members])
    return cdist(
        X, members @ X / members.sum(axis=1)[:, None], "cityblock" if mistake == "city blocks" else "euclidean"
    )
