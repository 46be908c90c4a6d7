"""What is said alike about several semi-supervised SVMs."""

from typing import Any

import numpy as np

from ssl_core.arrays import Floats
from ssl_core.inside import Moment
from ssl_core.params import Number, is_auto
from ssl_core.recording import Frame, Recording
from ssl_core.text import InputError, Text

POSITIVE_SHARE = Number(
    "positive_share",
    "Class 2 share",
    "With two classes: the share of the unlabeled points in the second. Automatic: its share of the labels.",
    slider=(0.05, 0.95),
    auto=True,
    above=0,
    below=1,
)


def check_share(share: float | str | None, n_classes: int) -> None:
    if not is_auto(share) and n_classes > 2:
        raise InputError("positive_share needs two classes, and there are {n}. Leave it automatic.", n=n_classes)


def cost(name: str, label: str, tip: str, slider: tuple[float, float], **others: Any) -> Number:
    return Number(name, label, tip, slider=slider, log=True, at_least=1e-6, at_most=1e6, **others)


def rbf_gamma(tip: str, slider: tuple[float, float], at_most: float) -> Number:
    when = ("kernel", ("rbf",))
    return Number("gamma", "RBF γ", tip, slider=slider, log=True, auto=True, above=0, at_most=at_most, when=when)


def of_class_shown(kind: type[Any], log: Recording, frame: Frame, point: int | None) -> list[Any]:
    """The facts so far about the class `c` that is being fitted, or at the end about the class that `point` got."""
    stated = [facts for _, facts in log.stated(kind, frame.index)]
    c = frame.labels[point] if frame.key == "done" and point is not None and len(log.class_names) > 2 else stated[-1].c
    return [facts for facts in stated if facts.c == c]


def column_shown(moment: Moment) -> tuple[int, Text]:
    """Which column of f to draw, and its name: of several classes, the selected point's, or else the first."""
    if len(moment.log.class_names) == 2:
        return 0, Text("score for {c:class}", c=1)
    c = 0 if moment.point is None else int(moment.frame.labels[moment.point])
    return c, Text("score for {c:class}", c=c)


def verdict(scores: Floats) -> Text:
    """What one place's row of `Field.scores` says."""
    second, best = np.argsort(-scores, kind="stable")[[1, 0]]
    if len(scores) == 2:
        return Text("f = {f} here, on the side of {c:class}.", f=float(scores[1]), c=int(best))
    return Text(
        "Against the rest, {c:class} scores highest here, f = {f}; {other:class} comes next with {g}.",
        c=int(best),
        f=float(scores[best]),
        other=int(second),
        g=float(scores[second]),
    )
