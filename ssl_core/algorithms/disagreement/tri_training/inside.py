"""Inside tri-training: one plot per learner, and the acceptance rule as three questions."""

import numpy as np

from ssl_core.algorithms.disagreement import inside as shared
from ssl_core.algorithms.disagreement.inside import beliefs_of, learners_at
from ssl_core.algorithms.disagreement.narration import NAMES
from ssl_core.algorithms.disagreement.panes import Learners, Station, Trip
from ssl_core.algorithms.disagreement.tri_training.narration import TEACHERS, Verdict
from ssl_core.arrays import Ints
from ssl_core.inside import InsideView, Moment
from ssl_core.panes import Group, Pane, Words
from ssl_core.text import Text


def _verdict(moment: Moment) -> Verdict | None:
    """The one that this very step gives."""
    given = moment.log.stated(Verdict, moment.frame.index)
    return given[-1][1] if given and given[-1][0] == moment.frame.index else None


def learners(moment: Moment) -> Pane:
    log, frame, verdict = moment.log, moment.frame, _verdict(moment)
    if absent := shared.too_large(log):
        return _questions(verdict) if verdict else absent
    below: Pane
    if verdict:
        trips, below = _trip(moment, verdict.learner, verdict.taken), _questions(verdict)
    elif frame.key == "offer" and len(offered := np.flatnonzero((log.given < 0) & (frame.labels >= 0))):
        trips = _trip(moment, frame.boundaries.active, offered)
        below = shared.opinion_bars(moment, trips[0].point, Text("vote"))
    else:
        point = shared.most_disputed(moment)
        trips = [Trip(point, -1, [], Station(j)) for j in range(len(learners_at(frame)))]
        below = shared.opinion_bars(moment, point, Text("vote"))
    if moment.point is not None and not verdict:
        below = shared.opinion_bars(moment, moment.point, Text("vote"))
    lessons = {each.learner: each for _, each in log.stated(Verdict, frame.index) if len(each.taken)}
    plots = []
    for j, name in enumerate(NAMES):
        labels = log.given.copy()
        if j in lessons:
            labels[lessons[j].taken] = lessons[j].labels
        plots.append(shared.learner_plot(moment, j, np.arange(log.X.shape[1]), labels, name))
    return Group([Learners(plots, trips), below], (4, 3), stacked=True, on_plot=shared.marked(frame, trips))


def _trip(moment: Moment, i: int, points: Ints) -> list[Trip]:
    """Of the points that learner i is given, the one whose label it believes least."""
    if len(points) == 0:
        return []
    labels, beliefs = moment.frame.labels, beliefs_of(learners_at(moment.frame)[i], moment.log)
    point = int(points[beliefs[points, labels[points]].argmin()])
    return [Trip(point, int(labels[point]), [Station(j) for j in TEACHERS[i]], Station(i))]


def _questions(verdict: Verdict) -> Words:
    """They end at the first No."""
    e, last_e, size, last_size = verdict.error, verdict.last_error, verdict.offered, verdict.last_size
    less, more, fewer = e < last_e, size > last_size, e * size < last_e * last_size
    answer = {True: Text("Yes"), False: Text("No")}
    wrong, limit = float(e * size), float(last_e * last_size)
    lines = [
        Text("Less error? {answer}: {now}, with {last} to beat", answer=answer[less], now=float(e), last=float(last_e)),
        Text("More points? {answer}: {now}, with {last} to beat", answer=answer[more], now=size, last=last_size),
        Text("Fewer wrong? {answer}: {now}, with {last} to beat", answer=answer[fewer], now=wrong, last=limit),
    ][: 1 + less + (less and more)]
    return Words(lines, title=Text("Should {h} accept this offer?", h=NAMES[verdict.learner]))


VIEWS = (
    InsideView(
        "learners",
        "The three learners",
        learners,
        "Two learners offer the third a batch L on which they agree. It compares their error e and the size of"
        " L with e′ and l′ of its last batch. It wants less error, more points, and fewer wrong ones.",
    ),
)
