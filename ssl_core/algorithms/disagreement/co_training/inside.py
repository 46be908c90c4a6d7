"""Inside co-training: one plot per learner, and the picks that travel between them."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ssl_core.algorithms.disagreement import inside as shared
from ssl_core.algorithms.disagreement.co_training.narration import Picks, Views
from ssl_core.algorithms.disagreement.inside import beliefs_of, learners_at
from ssl_core.algorithms.disagreement.narration import NAMES
from ssl_core.algorithms.disagreement.panes import Learners, Station, Trip
from ssl_core.inside import InsideView, Moment
from ssl_core.panes import Group, Pane, nothing_yet
from ssl_core.recording import Frame
from ssl_core.steps import Ring
from ssl_core.text import Text

_SURE = 0.9


def views(moment: Moment) -> Pane:
    log, frame = moment.log, moment.frame
    if (seen := frame.get(Views)) is None:
        return nothing_yet(Text("The two learners come next."))
    if absent := shared.too_large(log):
        return absent
    picked = [picks for _, picks in log.stated(Picks, frame.index)]
    if frame.key == "train":
        trips, note = _retrained(moment, picked)
    elif frame.key in ("pick", "train second", "teach", "refill") and picked:
        in_round = [picks for picks in picked if picks.round == picked[-1].round]
        trips, note = _handed_over(moment, in_round[-1:] if frame.key == "pick" else in_round)
    else:
        trips, note = _compared(moment)
    plots = []
    for j in (0, 1):
        labels = log.given.copy()
        for picks in picked:
            if picks.teacher != j:
                labels[picks.points] = picks.labels
        plots.append(shared.learner_plot(moment, j, seen.columns[j], labels, seen.names[j]))
    pane, on_plot = Learners(plots, trips), [*shared.marked(frame, trips), *_without_pool(frame, picked)]
    if moment.point is None or not learners_at(frame):
        return replace(pane, note=note, on_plot=on_plot)
    opinions = shared.opinion_bars(moment, moment.point, Text("product"))
    return Group([pane, opinions], (3, 2), stacked=True, note=note, on_plot=on_plot)


def _without_pool(frame: Frame, picked: list[Picks]) -> list[Ring]:
    """The picks' rings would be lost among the pool's, so those show only as it is drawn and first refilled."""
    if frame.ring is None or (frame.key == "refill" and all(picks.round == 1 for picks in picked)):
        return []
    return [replace(frame.ring, mask=np.zeros_like(frame.ring.mask))]


class _Lesson(NamedTuple):
    """One pick, with the teacher's belief in its label, and the other learner's if it is trained."""

    point: int
    label: int
    teacher: int
    sent: float
    got: float | None


def _most_surprising(moment: Moment, picked: list[Picks], step: int) -> _Lesson:
    """The pick that the other learner believes least at that step."""
    learners, lessons = learners_at(moment.log[step]), []
    for picks in picked:
        other = 1 - picks.teacher
        beliefs = beliefs_of(learners[other], moment.log) if other < len(learners) else None
        for point, label, sureness in zip(picks.points.tolist(), picks.labels.tolist(), picks.sureness, strict=True):
            got = None if beliefs is None else float(beliefs[point, label])
            lessons.append(_Lesson(point, label, picks.teacher, float(sureness), got))
    return min(lessons, key=lambda lesson: lesson.got or 0)


def _belief(share: float, label: int) -> Text:
    return Text("{belief:.0%} for {c:class}", belief=share, c=label)


def _handed_over(moment: Moment, picked: list[Picks]) -> tuple[list[Trip], Text]:
    point, label, j, sent, got = _most_surprising(moment, picked, moment.frame.index)
    say = {"h": NAMES[j], "other": NAMES[1 - j], "i": point}
    if moment.truth[point] not in (label, -1):
        note = Text("{h} is wrong about {i:point}, so {other} learns a mistake.", **say)
    elif got is None:
        note = Text("{i:point} is easy for {h}. {other} is not trained yet.", **say)
    elif got < _SURE:
        note = Text("{i:point} is easy for {h}, but news to {other}.", **say)
    else:
        note = Text("{other} already agrees on {i:point}, so it learns little.", **say)
    landing = Station(1 - j, None if got is None else _belief(got, label))
    return [Trip(point, label, [Station(j, _belief(sent, label))], landing)], note


def _retrained(moment: Moment, picked: list[Picks]) -> tuple[list[Trip], Text]:
    """What the picks of the round before did to the learner that has just been trained on them."""
    frame = moment.frame
    j = frame.boundaries.active
    last_round = picked[-1].round - (j == 1 and moment.log[frame.index - 1].key == "pick")
    received = [picks for picks in picked if picks.teacher != j and picks.round == last_round]
    if not received:
        return _compared(moment)
    point, label, _, _, before = _most_surprising(moment, received, frame.index - 1)
    now = beliefs_of(learners_at(frame)[j], moment.log)[point, label]
    change = Text("{start:.0%} → {end:.0%}", start=before, end=now)
    note = Text("{h}'s belief that {i:point} is {c:class}, before and after.", h=NAMES[j], i=point, c=label)
    return [Trip(point, label, [], Station(j, change))], note


def _compared(moment: Moment) -> tuple[list[Trip], Text]:
    if len(learners := learners_at(moment.frame)) < 2:
        return [], Text("The same points, as each learner sees them.")
    point = shared.most_disputed(moment)
    beliefs = [beliefs_of(learner, moment.log)[point] for learner in learners]
    trips = [Trip(point, -1, [], Station(j, _belief(own.max(), own.argmax()))) for j, own in enumerate(beliefs)]
    return trips, Text("The two differ most on {i:point}.", i=point)


VIEWS = (
    InsideView(
        "views",
        "The two views",
        views,
        "The points as each learner sees them, in color once it has their label. An arrow carries the pick that"
        " the other learner believes least. The set `moons-and-bands` shows it best.",
    ),
)
