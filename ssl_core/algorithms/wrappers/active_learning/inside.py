"""Inside active learning: the points that the learner is least sure of, and what each question gains."""

import numpy as np

from ssl_core.algorithms.wrappers.active_learning.narration import Question
from ssl_core.algorithms.wrappers.narration import opinion_in
from ssl_core.algorithms.wrappers.trainers import Opinion
from ssl_core.arrays import Ints
from ssl_core.inside import InsideView, Moment
from ssl_core.panes import Axis, Bar, Bars, Curves, Group, Line, Objective, Pane, Spot, Term, nothing_yet
from ssl_core.text import Text

_MOST_BARS = 3
_DURING_A_QUESTION = ("ask", "wait", "confirm", "correct", "new class")


def _candidates(moment: Moment, h: Opinion) -> Ints:
    """The points that may be asked about, least certain first. A point stays until its question is over."""
    asked = [question.point for _, question in moment.log.stated(Question, moment.frame.index)]
    is_open = moment.log.given < 0
    is_open[asked[:-1] if moment.frame.key in _DURING_A_QUESTION else asked] = False
    points = np.flatnonzero(is_open)
    return points[np.argsort(h.lead()[points], kind="stable")]


def objective(moment: Moment) -> Objective:
    first = second = None
    if moment.frame.field and len(points := _candidates(moment, h := opinion_in(moment.log, moment.frame.field))):
        second, first = np.sort(h.confidences[points[0]])[-2:] * (-1, 1)
    is_lit = moment.frame.key in ("ask", "wait")
    terms = [
        Term(r"p(y_1 \mid x)", first, Text("likeliest"), is_lit),
        Term(r"-\ p(y_2 \mid x)", second, Text("runner-up"), is_lit),
    ]
    return Objective(Text("Ask where this is least"), terms)


def _doubts(moment: Moment) -> Pane:
    title = Text("The least sure guesses")
    if moment.frame.field is None:
        return nothing_yet(Text("After the first fit, each unlabeled point has a guess and a confidence."), title)
    points = _candidates(moment, h := opinion_in(moment.log, moment.frame.field)).tolist()
    if not points:
        return nothing_yet(Text("No point is left to ask about."), title)
    # The last bar is for contrast: the selected point, or else the surest.
    last = moment.point if moment.point in points[_MOST_BARS - 1 :] else points[-1]
    bars = []
    for point in dict.fromkeys([*points[: _MOST_BARS - 1], last]):
        p, is_surest = h.confidences[point], point == points[-1] and len(points) > 1
        name = Text("surest: {i:point}", i=point) if is_surest else Text("{i:point}", i=point)
        bars.append(Bar(name, p, range(len(p)), Text("{p:.0%} sure", p=p.max()), point=point))
    return Bars(bars, Axis(None, 0, 1, "share"), title=title)


def _gains(moment: Moment) -> Pane:
    log, title = moment.log, Text("Accuracy after each answer")
    (steps, chosen), (_, random) = log.series("active"), log.series("random")
    known = int(np.searchsorted(steps, moment.frame.index, side="right"))
    if moment.frame.field is None:
        return nothing_yet(Text("Chosen questions will be compared with random ones."), title)
    if known == 0:
        return nothing_yet(Text("Without the true classes, there is no accuracy to compare."), title)
    now = known - 1
    parts: list[Line | Spot] = [
        Line(np.arange(known), chosen[:known], Text("chosen {share:.1%}", share=chosen[now]), "first"),
        Line(np.arange(known), random[:known], Text("random {share:.1%}", share=random[now]), "muted", "dashed"),
        Spot(now, random[now], ink="muted"),
        Spot(now, chosen[now], ink="first"),
    ]
    budget, low = min(log.params["budget"], int((log.given < 0).sum())), min(*chosen, *random, 0.9)
    x = Axis(None, -0.02 * budget, 1.02 * budget, "whole")
    return Curves(x, Axis(None, low - 0.04, 1.03, "share"), parts, title=title)


def questions(moment: Moment) -> Pane:
    return Group([_doubts(moment), _gains(moment)], (4, 5), stacked=True)


VIEWS = (
    InsideView(
        "questions",
        "Doubts and gains",
        questions,
        "The least sure points, beside the surest or the selected one. Beneath is the accuracy after each"
        " answer, against the mean of five runs that ask at random.",
    ),
)
