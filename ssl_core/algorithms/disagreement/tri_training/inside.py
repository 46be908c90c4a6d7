"""Inside tri-training: one plot per learner, and the acceptance rule as three questions."""

import numpy as np

from ssl_core.algorithms.disagreement import inside as shared
from ssl_core.algorithms.disagreement.inside import beliefs_of, learners_at, percent
from ssl_core.algorithms.disagreement.narration import NAMES
from ssl_core.algorithms.disagreement.panes import Learners, Stop, Trip
from ssl_core.algorithms.disagreement.tri_training.narration import TEACHERS, Verdict
from ssl_core.arrays import Ints
from ssl_core.inside import InsideView, Moment
from ssl_core.panes import Group, Objective, Pane, Term, Words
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
        note = Text("Each question compares this lesson with the last one that it accepted.")
        if verdict.last_error == 0.5:
            note = Text("With no earlier lesson, the teachers must beat a coin's 0.5, and offer enough to be of use.")
    elif frame.key == "offer" and len(offered := np.flatnonzero((log.given < 0) & (frame.labels >= 0))):
        i = frame.boundaries.active
        trips = _trip(moment, i, offered)
        (point, label, _, _), (j, k) = trips[0], TEACHERS[i]
        below = shared.opinion_bars(moment, point, Text("vote"))
        say = {"first": NAMES[j], "second": NAMES[k], "h": NAMES[i], "i": point, "c": label}
        note = Text(
            "{first} and {second} agree that {i:point} is {c:class}. Of all that they offer, {h} believes this least.",
            **say,
        )
    else:
        point = shared.most_disputed(moment)
        trips = [Trip(point, -1, [], Stop(j)) for j in range(len(learners_at(frame)))]
        below = shared.opinion_bars(moment, point, Text("vote"))
        note = Text("Each learner has its own training points, so each draws its own boundary.")
    if moment.point is not None and not verdict:
        below = shared.opinion_bars(moment, moment.point, Text("vote"))
    lessons = {each.learner: each for _, each in log.stated(Verdict, frame.index) if len(each.taken)}
    plots = []
    for j, name in enumerate(NAMES):
        labels = log.given.copy()
        if j in lessons:
            labels[lessons[j].taken] = lessons[j].labels
            name = Text("{h}: {n} taught", h=name, n=len(lessons[j].taken))
        plots.append(shared.learner_plot(moment, j, np.arange(log.X.shape[1]), labels, name))
    return Group([Learners(plots, trips), below], (4, 3), stacked=True, note=note, on_plot=shared.marked(frame, trips))


def _trip(moment: Moment, i: int, points: Ints) -> list[Trip]:
    """Of the points that learner i is given, the one whose label it believes least."""
    if len(points) == 0:
        return []
    beliefs, labels = [beliefs_of(learner, moment.log) for learner in learners_at(moment.frame)], moment.frame.labels
    point = int(points[beliefs[i][points, labels[points]].argmin()])
    stops = [Stop(j, percent(each[point, labels[point]])) for j, each in enumerate(beliefs)]
    return [Trip(point, int(labels[point]), [stops[j] for j in TEACHERS[i]], stops[i])]


def _questions(verdict: Verdict) -> Words:
    e, last_e, size, last_size = verdict.error, verdict.last_error, verdict.offered, verdict.last_size
    say = {"e": float(e), "last_e": float(last_e), "size": size, "last_size": last_size, "taken": len(verdict.taken)}
    say |= {"wrong": float(e * size), "limit": float(last_e * last_size), "kept": float(e * len(verdict.taken))}
    yes, no = Text("Yes"), Text("No")
    answer = yes if e < last_e else no
    lines = [Text("1. Do the teachers err less? {answer}: {e} against {last_e}.", answer=answer, **say)]
    if e < last_e:
        answer = yes if size > last_size else no
        lines.append(Text("2. Are there more points? {answer}: {size} against {last_size}.", answer=answer, **say))
    if e < last_e and size > last_size:
        lines.append(
            Text(
                "3. Are fewer likely to be wrong? {answer}: "
                "{e} × {size} = {wrong} against {last_e} × {last_size} = {limit}.",
                answer=yes if e * size < last_e * last_size else no,
                **say,
            )
        )
    if len(verdict.taken) == 0:
        lines.append(Text("So it takes none."))
    elif len(verdict.taken) < size:
        lines.append(Text("So it takes only {taken}, since {e} × {taken} = {kept} passes.", **say))
    else:
        lines.append(Text("So it takes them all."))
    return Words(lines, title=Text("Should {h} accept this lesson?", h=NAMES[verdict.learner]))


def objective(moment: Moment) -> Objective:
    """The present step's verdict only, since the next offer is to another learner."""
    verdict = _verdict(moment)
    now = float(verdict.error * (len(verdict.taken) or verdict.offered)) if verdict else None
    limit = -float(verdict.last_error * verdict.last_size) if verdict else None
    terms = [Term(r"e\,|L|", now, Text("wrong labels")), Term(r"-e'\,l'", limit, Text("limit"))]
    return Objective(Text("Accept only if below 0"), terms)


VIEWS = (InsideView("learners", "The three learners", learners),)
