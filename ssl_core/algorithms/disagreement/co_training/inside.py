"""Inside co-training: one plot per learner, and the picks that travel between them."""

from typing import NamedTuple

from ssl_core.algorithms.disagreement import inside as shared
from ssl_core.algorithms.disagreement.co_training.narration import Picks, Views
from ssl_core.algorithms.disagreement.inside import beliefs_of, learners_at, percent
from ssl_core.algorithms.disagreement.narration import NAMES
from ssl_core.algorithms.disagreement.panes import Learners, Stop, Trip
from ssl_core.inside import InsideView, Moment
from ssl_core.panes import Axis, Bar, Bars, Group, Objective, Pane, Term, nothing_yet
from ssl_core.text import Text

_MOST_TOLD = 3
_SURE = 0.9


class _Lesson(NamedTuple):
    """One pick, with the belief in its label at the two ends of its way."""

    point: int
    label: int
    teacher: int
    start: float
    end: float | None
    """None while the other learner is untrained."""


def views(moment: Moment) -> Pane:
    log, frame = moment.log, moment.frame
    if (seen := frame.get(Views)) is None:
        return nothing_yet(Text("The two learners come next."))
    if absent := shared.too_large(log):
        return absent
    picked = [picks for _, picks in log.stated(Picks, frame.index)]
    if frame.key == "train":
        trips, below, note = _retrained(moment, picked)
    elif frame.key in ("pick", "train second", "teach", "refill") and picked:
        in_round = [picks for picks in picked if picks.round == picked[-1].round]
        trips, below, note = _handed_over(moment, in_round[-1:] if frame.key == "pick" else in_round)
    else:
        trips, below, note = _compared(moment)
    if moment.point is not None and learners_at(frame):
        below = shared.opinion_bars(moment, moment.point, Text("product"))
    plots = []
    for j in (0, 1):
        labels = log.given.copy()
        for picks in picked:
            if picks.teacher != j:
                labels[picks.points] = picks.labels
        plots.append(shared.learner_plot(moment, j, seen.columns[j], labels, seen.names[j]))
    return Group([Learners(plots, trips), below], (2, 1), stacked=True, note=note, on_plot=shared.marked(frame, trips))


def _lessons(moment: Moment, picked: list[Picks], step: int) -> list[_Lesson]:
    """With the other learner's belief at that step. Those that it believes least come first."""
    learners, lessons = learners_at(moment.log[step]), []
    for picks in picked:
        other = 1 - picks.teacher
        beliefs = beliefs_of(learners[other], moment.log) if other < len(learners) else None
        for point, label, sureness in zip(picks.points.tolist(), picks.labels.tolist(), picks.sureness, strict=True):
            end = None if beliefs is None else float(beliefs[point, label])
            lessons.append(_Lesson(point, label, picks.teacher, float(sureness), end))
    return sorted(lessons, key=lambda lesson: lesson.end or 0)[:_MOST_TOLD]


def _bars(lessons: list[_Lesson], words: list[Text], title: Text) -> Bars:
    """Each bar is in color as far as the lower of the two beliefs, and gray on to the higher."""
    bars = []
    for lesson, said in zip(lessons, words, strict=True):
        low, high = sorted((lesson.start, lesson.start if lesson.end is None else lesson.end))
        name = Text("{i:point} as {c:class}", i=lesson.point, c=lesson.label)
        bars.append(Bar(name, [low, high - low], [lesson.label, "faint"], said, lesson.label))
    return Bars(bars, Axis(None, 0, 1, "hidden"), title=title)


def _handed_over(moment: Moment, picked: list[Picks]) -> tuple[list[Trip], Pane, Text]:
    lessons = _lessons(moment, picked, moment.frame.index)
    trips, words = [], []
    for point, label, j, start, end in lessons:
        landing = None if end is None else percent(end)
        # A plot's axis may be another class's belief, so the tags name theirs.
        sent, got = (None if p is None else Text("{belief:.0%} for {c:class}", belief=p, c=label) for p in (start, end))
        trips.append(Trip(point, label, [Stop(j, sent)], Stop(1 - j, got)))
        say = {"h": NAMES[j], "other": NAMES[1 - j], "start": start, "end": landing or "?"}
        words.append(Text("{h} {start:.0%} → {other} {end}", **say))
    point, label, j, start, end = lessons[0]
    say = {"h": NAMES[j], "other": NAMES[1 - j], "i": point, "c": label, "end": end}
    if moment.truth[point] not in (label, -1):
        note = Text(
            "{h} picked {i:point} as {c:class}, but its hidden class is another. {other} must learn this mistake.",
            **say,
        )
    elif end is None:
        note = Text("These are easy for {h}. {other} sees them differently, and is not trained yet.", **say)
    elif end < _SURE:
        note = Text(
            "{h} picked {i:point} as {c:class}, which {other} believes only {end:.0%}: it has something to learn.",
            **say,
        )
    else:
        note = Text("{other} already believes these labels, so they tell it little that is new.", **say)
        if len({lesson.teacher for lesson in lessons}) > 1:
            note = Text("Each already believes the other's labels, so they tell it little that is new.")
    return trips, _bars(lessons, words, Text("Belief in the label: teacher → learner")), note


def _retrained(moment: Moment, picked: list[Picks]) -> tuple[list[Trip], Pane, Text]:
    """What the picks of the round before did to the learner that has just been trained on them."""
    frame = moment.frame
    j = frame.boundaries.active
    last_round = picked[-1].round - (j == 1 and moment.log[frame.index - 1].key == "pick")
    received = [picks for picks in picked if picks.teacher != j and picks.round == last_round]
    if not received:
        return _compared(moment)
    now = beliefs_of(learners_at(frame)[j], moment.log)
    lessons = [
        lesson._replace(start=lesson.end or 0, end=float(now[lesson.point, lesson.label]))
        for lesson in _lessons(moment, received, frame.index - 1)
    ]
    words = [Text("{start:.0%} → {end:.0%}", start=lesson.start, end=lesson.end) for lesson in lessons]
    trips = [Trip(lesson.point, lesson.label, [], Stop(j, said)) for lesson, said in zip(lessons, words, strict=True)]
    note = Text("{h} has now learned from the points that {other} labeled for it.", h=NAMES[j], other=NAMES[1 - j])
    return trips, _bars(lessons, words, Text("{h}'s belief in the label: before → after", h=NAMES[j])), note


def _compared(moment: Moment) -> tuple[list[Trip], Pane, Text]:
    learners = learners_at(moment.frame)
    if len(learners) < 2:
        note = Text("Each plot shows the same points, as one learner sees them.")
        return [], nothing_yet(Text("Each learner will label its surest points for the other.")), note
    point = shared.most_disputed(moment)
    trips = [Trip(point, -1, [], Stop(j, Text("{i:point}", i=point))) for j in (0, 1)]
    note = Text("The two differ most on {i:point}. The final answer multiplies their beliefs.", i=point)
    return trips, shared.opinion_bars(moment, point, Text("product")), note


def objective(moment: Moment) -> Objective:
    picks = moment.frame.get(Picks)
    best = float(picks.sureness.max()) if picks else None
    term = Term(
        r"\max_{x\in D_s}\;\max_c\;h_j(c\mid x^{(j)})",
        best,
        Text("belief in the surest pick"),
        moment.frame.key == "pick",
    )
    return Objective(Text("Teach the surest"), [term])


VIEWS = (InsideView("views", "The two views", views),)
