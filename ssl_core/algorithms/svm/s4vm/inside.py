"""The inside of S4VM: where its starts settle, and what an answer gains and loses if each candidate is true."""

from typing import Literal

import numpy as np

from ssl_core.algorithms.svm.narration import of_class_shown
from ssl_core.algorithms.svm.s4vm.narration import Starts, Votes
from ssl_core.arrays import Ints, Mask
from ssl_core.inside import InsideView, Moment
from ssl_core.panes import Axis, Bar, Bars, Curves, Ink, Objective, Pane, Spot, Term, nothing_yet
from ssl_core.steps import BoundaryTags
from ssl_core.text import Text

_MOST_STARTS = 100
_MOST_BARS = 14


class Stakes:
    """The candidates at one moment, and the answer that is on the plot."""

    def __init__(self, moment: Moment) -> None:
        log, key = moment.log, moment.frame.key
        votes: Votes = of_class_shown(Votes, log, moment.frame, moment.point)[-1]
        self.c, self.candidates, self.risk = votes.c, votes.candidates, log.params["risk"]
        self.y0 = np.where(log.given >= 0, log.given == votes.c, votes.f > 0)
        self._n_drawn = len(moment.frame.boundaries.fields) if moment.frame.boundaries else 0
        self.bet = votes.n_shown - 1 if key == "candidate" else None
        self.chosen, self._is_one_of_many = votes.chosen, len(log.class_names) > 2
        if self.bet is not None:
            self.answer = self.candidates[self.bet]
        else:
            self.answer = self.y0 if votes.chosen is None else votes.chosen

    def outcomes(self, answer: Mask) -> tuple[Ints, Ints]:
        """With each candidate as the truth: how many of y0's labels `answer` mends, and how many it spoils."""
        changed = answer != self.y0
        mended = (self.candidates[:, changed] == answer[changed]).sum(axis=1)
        return mended, changed.sum() - mended

    def worst(self, answer: Mask) -> tuple[int, int]:
        mended, spoiled = self.outcomes(answer)
        t = np.argmin(mended - self.risk * spoiled)
        return int(mended[t]), int(spoiled[t])

    def bar(self, name: Text, mended: int, spoiled: int, is_lit: bool) -> Bar:
        net = Text("gain {net}", net=float(mended - self.risk * spoiled))
        return Bar(name, [mended, -self.risk * spoiled], ["first", "alert"], net, is_lit=is_lit)

    def pane(self, bars: list[Bar], title: Text, note: Text) -> Pane:
        if self._is_one_of_many:
            title = Text("{c:class} against the rest: {title}", c=self.c, title=title)
        if (self.candidates == self.y0).all():
            note = Text("Every candidate agrees with y~0~, so there is nothing to gain.")
        if len(bars) > _MOST_BARS:
            bars = sorted(bars, key=lambda bar: (not bar.is_lit, sum(bar.lengths)))[:_MOST_BARS]
            note = Text("{note} Only {n} bars are shown.", note=note, n=_MOST_BARS)
        # One axis serves all steps. No candidate's answer can mend more labels than it changes.
        differs = (self.candidates != self.y0).astype(np.float32)
        changes = differs.sum(axis=1)
        most_spoiled = (changes[:, None] - differs @ differs.T).max()
        low = min(-self.risk * most_spoiled, *(bar.lengths[1] for bar in bars))
        key: list[tuple[Ink, Text]] = [
            ("alert", Text("spoiled × {risk}", risk=self.risk)),
            ("first", Text("mended")),
        ]
        names = [Text("{t}", t=t) if t else Text("y~0~") for t in range(self._n_drawn)]
        axis = Axis(None, float(low), max(float(changes.max()), 1.0), "whole")
        return Bars(bars, axis, key=key, title=title, note=note, on_plot=[BoundaryTags(names)] if names else [])


def gain_and_loss(moment: Moment) -> Pane:
    """The search while it lasts, then each bet under every candidate, and at last all answers in their worst cases."""
    stakes = Stakes(moment)
    if not len(stakes.candidates):
        return search(moment)
    if stakes.bet is None:
        return worst_cases(moment)
    mended, spoiled = stakes.outcomes(stakes.answer)
    J = mended - stakes.risk * spoiled
    bars = [stakes.bar(Text("if {t} is true", t=t + 1), mended[t], spoiled[t], t == J.argmin()) for t in range(len(J))]
    title = Text("Betting on candidate {t}", t=stakes.bet + 1)
    note = Text("This bet loses under no candidate.")
    if J.min() < 0:
        note = Text("This bet is not safe: it loses if candidate {t} is true.", t=J.argmin() + 1)
    return stakes.pane(bars, title, note)


def worst_cases(moment: Moment) -> Pane:
    stakes, title = Stakes(moment), Text("Each answer in its worst case")
    is_changed = stakes.chosen is not None and bool((stakes.chosen != stakes.y0).any())
    bars = [stakes.bar(Text("keep y~0~"), 0, 0, stakes.chosen is not None and not is_changed)]
    for t, candidate in enumerate(stakes.candidates):
        bars.append(stakes.bar(Text("bet on {t}", t=t + 1), *stakes.worst(candidate), t == stakes.bet))
    note = Text("Each answer is judged by the candidate that suits it least.")
    if is_changed:
        bars.append(stakes.bar(Text("safe choice"), *stakes.worst(stakes.answer), True))
    elif agreed := int((stakes.candidates != stakes.y0).all(axis=0).sum()):
        bars.append(stakes.bar(Text("where all agree"), agreed, 0, False))
    return stakes.pane(bars, title, note)


def search(moment: Moment) -> Pane:
    log, c, title = moment.log, Stakes(moment).c, Text("Where the starts settle")
    rounds = [(step, starts) for step, starts in log.stated(Starts) if starts.c == c]
    so_far = [starts for step, starts in rounds if step <= moment.frame.index]
    if not so_far:
        if (log.given >= 0).all():
            return nothing_yet(Text("Every point has a label, so there is nothing to search for."), title)
        return nothing_yet(Text("The search begins at the next step."), title)
    starts, most = so_far[-1], max(1, *(each.differs.max() for _, each in rounds))
    objectives = np.concatenate([each.objectives for _, each in rounds]).clip(1e-12)
    scale: Literal["log", "plain"] = "log" if objectives.max() > 30 * objectives.min() else "plain"
    places = np.column_stack([starts.differs, starts.objectives.clip(1e-12)])[:_MOST_STARTS]
    return Curves(
        Axis(Text("labels that differ from the plain SVM"), -0.06 * most, 1.06 * most, "whole"),
        Axis(Text("objective"), objectives.min() / 1.15, objectives.max() * 1.15, scale),
        [*(Spot(x, y, ink="muted") for x, y in places.tolist())],
        title=title,
        note=Text("Each dot is one start, and lower is better. Each clump gives a candidate."),
    )


def objective(moment: Moment) -> Objective:
    stakes = Stakes(moment)
    mended, spoiled = stakes.worst(stakes.answer) if len(stakes.candidates) else (None, None)
    terms = [
        Term(r"\mathrm{gain}_t", mended, Text("mended")),
        Term(
            r"- \lambda \cdot \mathrm{loss}_t",
            None if spoiled is None else -stakes.risk * spoiled,
            Text("weighted loss"),
        ),
    ]
    return Objective(Text("Maximize the worst J~t~"), terms)


VIEWS = (
    InsideView(
        "gains",
        "Gain and loss under each candidate",
        gain_and_loss,
        "If a candidate is true, an answer mends some of the SVM's labels and spoils others, which count λ"
        " times. It shows the search, then each bet under every candidate, and last each answer in its worst"
        " case.",
    ),
    InsideView(
        "search",
        "Where the starts settle",
        search,
        "A dot for each start, by its objective and its distance from the SVM's labels.",
    ),
)
