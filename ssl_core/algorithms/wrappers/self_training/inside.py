"""Inside self-training: how sure the learner is of each guess, and which of those that it adopted are wrong."""

from math import ceil
from typing import Any

import numpy as np

from ssl_core.algorithms.wrappers.narration import opinion_in
from ssl_core.algorithms.wrappers.self_training.narration import Adopted
from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.inside import InsideView, Moment
from ssl_core.panes import Axis, Band, Curves, Dots, Line, Objective, Pane, Term, nothing_yet
from ssl_core.text import Text

_MOST_DOTS = 400
_MOST_ARROWS = 20
_MOST_BANDS = 8
_WAITING = np.iinfo(np.int32).max


def _rounds(moment: Moment) -> Ints:
    """The round, from 1, in which each point took its first pseudo-label. It is `_WAITING` for all others."""
    rounds = np.full(len(moment.log.given), _WAITING)
    for number, (_, adopted) in enumerate(moment.log.stated(Adopted, moment.frame.index), start=1):
        rounds[adopted.points] = number
    return rounds


def objective(moment: Moment) -> Objective:
    log, frame, k = moment.log, moment.frame, moment.log.params["k_best"]
    h = opinion_in(log, frame.field) if frame.field else None
    waits = (log.given < 0) & (_rounds(moment) == _WAITING)
    if log.params["strategy"] != "confident":
        y_hat = log[frame.index - 1].labels if frame.key == "relabel" else frame.labels
        count = None if h is None or waits.any() else float((h.guesses() != y_hat)[log.given < 0].sum())
        term = Term(r"\sum_u \mathbb{I}(h(x_u) \neq \hat{y}_u)", count, Text("disagreements"), frame.key == "relabel")
        return Objective(Text("Relabel until none is left"), [term])
    if frame.key == "adopt":  # The rule stays as it was when it chose these points.
        waits |= log[frame.index - 1].labels < 0
    ranked = np.sort(h.sureness()[waits])[::-1].tolist() if h else []
    is_lit = frame.key in ("pick", "pick best", "none sure")
    if k is not None:
        term = Term(r"\max_y\ p(y \mid x)", ranked[:k][-1] if ranked else None, Text("last of them"), is_lit)
        return Objective(Text("Adopt the surest {k}", k=k), [term])
    surest = Term(r"\max_y\ p(y \mid x)", ranked[0] if ranked else None, Text("surest waiting"), is_lit)
    threshold = Term(r"-\ \tau", -log.params["threshold"] if ranked else None, Text("threshold"))
    return Objective(Text("Adopt while this is above 0"), [surest, threshold])


def confidences(moment: Moment) -> Pane:
    log, frame, title = moment.log, moment.frame, Text("Confidence in each guess")
    points = np.flatnonzero(log.given < 0)
    if len(points) == 0:
        return nothing_yet(Text("No point is unlabeled."), title)
    if frame.field is None:
        return nothing_yet(Text("After the first fit, each unlabeled point has a guess and a confidence."), title)
    h, rounds, labels = opinion_in(log, frame.field), _rounds(moment)[points], frame.labels[points]
    p = h.confidences[points, h.completing(frame.labels)[points]]
    truth, adopted = moment.truth[points], rounds != _WAITING
    wrong = adopted & (truth >= 0) & (labels != truth)
    places = np.empty(len(points))
    places[np.lexsort((-p, rounds))] = np.arange(1, len(points) + 1)

    parts: list[Any] = []
    ends = -0.02 * len(points), 1.02 * len(points) + 1
    n_classes, is_for_good = len(log.class_names), log.params["strategy"] == "confident"
    if is_for_good:
        parts += _bands(np.bincount(rounds[adopted])[1:])
        if log.params["k_best"] is None:
            parts.append(Line(ends, [log.params["threshold"]] * 2, Text("threshold τ"), style="dashed"))
    elif n_classes == 2:
        parts.append(Line(ends, [0.5, 0.5], Text("relabeled below this"), style="dashed"))
    if frame.key == "relabel" and len(changed := np.searchsorted(points, frame.focus.points)) <= _MOST_ARROWS:
        before = h.confidences[points, log[frame.index - 1].labels[points]]
        parts += [Line([places[i]] * 2, [before[i], p[i]], None, "focus", "arrow") for i in changed]
    shown = (points == moment.point) | (np.arange(len(points)) % ceil(len(points) / _MOST_DOTS) == 0)
    parts.append(Dots(points[shown], places[shown], p[shown], crossed=wrong[shown]))
    low = min(1 / n_classes, p.min(), log.params["threshold"]) if is_for_good else 0
    order = Text("in the order of adoption") if is_for_good else Text("surest first")
    x = Axis(order, *ends, "hidden")
    y = Axis(None, low - 0.02, 1 + 0.12 * (1 - low), "share")
    return Curves(x, y, parts, title=title, note=_note(p, wrong))


def _bands(sizes: Ints) -> list[Band]:
    """Every other round is shaded. Many rounds are shaded as one."""
    if len(sizes) > _MOST_BANDS:
        return [Band(0.5, sizes.sum() + 0.5, Text("adopted"))]
    ends = sizes.cumsum() + 0.5
    return [
        Band(end - size, end, Text("round {n}", n=number), "muted" if number % 2 else "faint")
        for number, (size, end) in enumerate(zip(sizes, ends, strict=True), start=1)
    ]


def _note(p: Floats, wrong: Mask) -> Text:
    if wrong.any():
        return Text("Crossed: {n} wrong, and on average {p:.0%} sure.", n=int(wrong.sum()), p=p[wrong].mean())
    return Text("Each dot is an unlabeled point.")


VIEWS = (
    InsideView(
        "confidences",
        "Confidences",
        confidences,
        "How sure the learner is of each guess: the adopted points by round, then those that wait, against the"
        " threshold. Crosses are wrong guesses. Watch it grow sure of them.",
    ),
)
