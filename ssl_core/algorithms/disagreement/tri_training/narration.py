"""What is said about tri-training."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from ssl_core.algorithms.disagreement.committee import Member
from ssl_core.algorithms.disagreement.narration import LIMITS, NAMES, opinions
from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.fields import Field, lead
from ssl_core.guide import Chart, Example, Family, Guide, Level, Remedy, StepKind
from ssl_core.mark import Facts
from ssl_core.params import RANDOM_STATE, Choice, Count
from ssl_core.recording import Recording
from ssl_core.solvers.learners import LEARNERS
from ssl_core.steps import CLEAR, UNDECIDED, Boundaries, Focus, Ring, Step
from ssl_core.text import Text

TEACHERS = ((1, 2), (0, 2), (0, 1))
_MAJORITY = r"h(x)=\arg\max_c\,|\{i:h_i(x)=c\}|"


def _start(sentence: str) -> StepKind:
    return StepKind("three learners", (1, 2), sentence, Level.ROUND, notable=True)


def _vote(lines: tuple[int, ...], sentence: str, formula: str = "") -> StepKind:
    return StepKind("vote", lines, sentence, Level.ROUND, notable=True, formula=formula)


GUIDE = Guide(
    name="tri-training",
    title="Tri-training",
    family=Family.DISAGREEMENT,
    summary="Three learners start on different samples of the labels. Where two agree, they teach the third.",
    assumption="The learners are better than chance, and make different mistakes.",
    fails="With very few labels the three start alike, and two that are wrong together outvote the one that is right.",
    limits=LIMITS,
    repeats={
        "bootstrap": "Each learner gets its own sample.",
        "offer": "Two learners offer the third what they agree on.",
    },
    citation="Zhou and Li 2005b; section 13.5",
    baseline="the base learner",
    example=Example("gaussians", {"noise": 1.0, "labeled": 4, "seed": 5}),
    pseudocode=(
        "train h~1~, h~2~, h~3~ on bootstrap samples",
        "for each: e′ = 0.5, l′ = 0",
        "repeat",
        "  for each learner h~i~",
        "    L = where the other two agree",
        "    e = their joint error on the labels",
        "    if e ≥ e′, refuse L",
        "    if l′ = 0, l′ = floor(e / (e′ − e) + 1)",
        "    if |L| ≤ l′, refuse L",
        "    else if e|L| < e′l′, accept L",
        "    else if l′ > e / (e′ − e)",
        "      accept a sample with e|L| < e′l′",
        "    else refuse L",
        "  for each h~i~ that accepted",
        "    retrain it on the labels and its L",
        "    e′ = e, l′ = |L|",
        "until none accepts",
        "label each point by the vote",
    ),
    steps={
        "bootstrap": StepKind("bootstrap", (1,), "Train {h} on its own sample of the labels, drawn with repeats."),
        "start": _start("From the labels alone, the three disagree on {disputed} {disputed:point|points}."),
        "start alike": _start("With one label per class, the three samples are the same. Label more points."),
        "offer": StepKind(
            "two teach one",
            (4, 5, 6),
            "Round {round}: {first} and {second} offer {h} the {offered} {offered:point|points} that they agree on.",
            formula=r"L=\{x:h_{$j}(x)=h_{$k}(x)\}",
        ),
        "no better": StepKind(
            "refuse", (7,), "{h} refuses: its teachers' error on the labels has not fallen.", formula=r"e\geq e'"
        ),
        "too few": StepKind("refuse", (8, 9), "{h} refuses: it is offered too few points.", formula=r"|L|\leq l'"),
        "accept": StepKind(
            "accept",
            (8, 10),
            "{h} accepts them all: its teachers' error on the labels is low enough.",
            notable=True,
            formula=r"e\,|L|<e'\,l'",
        ),
        "accept some": StepKind(
            "accept a sample",
            (8, 11, 12),
            "{h} takes only {taken} of the other two's guesses, at random, as some may be wrong.",
            notable=True,
            formula=r"|L|=\left\lceil\frac{e'\,l'}{e}-1\right\rceil",
        ),
        "too noisy": StepKind(
            "refuse",
            (11, 13),
            "{h} refuses: enough points would likely bring too many wrong labels.",
            formula=r"l'\leq\frac{e}{e'-e}",
        ),
        "retrain": StepKind(
            "retrain",
            (14, 15, 16),
            "Two teach the third: retrain {learners}. The three disagree on {disputed} {disputed:point|points}.",
            Level.ROUND,
        ),
        "vote": _vote((17, 18), "In round {round} no learner gains from the other two, so the three vote.", _MAJORITY),
        "stopped": _vote((18,), "Stopped at the limit of {round} {round:round|rounds}, the three vote."),
    },
    params=(
        Choice("estimator", "Learner", "The kind of all three learners.", options=LEARNERS, or_estimator=True),
        Count(
            "max_iter",
            "Most rounds",
            "Stop after this many rounds, even if a learner still accepts points.",
            slider=(1, 30),
            advanced=True,
        ),
        RANDOM_STATE,
    ),
    charts=(
        Chart("Disagreement", {"disputed": "Points in dispute"}),
        Chart("Teachers' error e", {"error 1": "for h~1~", "error 2": "for h~2~", "error 3": "for h~3~"}),
    ),
)


def still_changing(t: int) -> tuple[Text, Remedy]:
    warning = Text("A learner was still changing in round {n}. Raise max_iter.", n=t)
    return warning, Remedy(Text("Allow more rounds"), {"max_iter": max(4 * t, 30)})


@dataclass(frozen=True, eq=False)
class Verdict(Facts):
    """An offer of `offered` points at the error e, judged against e′ and l′, and the points that were taken."""

    learner: int
    error: Fraction
    offered: int
    last_error: Fraction
    last_size: int
    taken: Ints
    labels: Ints


@dataclass
class Narrator:
    """The loop keeps `h` and `votes`, of shape (3, points), up to date."""

    codes: Ints
    h: dict[int, Member]
    votes: Ints

    def bootstrap(self, i: int, sample: Ints) -> Step:
        rows, counts = np.unique(sample, return_counts=True)
        focus = Focus(rows, [Text("× {n}", n=n) for n in counts])
        return Step("bootstrap", {"h": NAMES[i]}, boundaries=self._boundaries(i), focus=focus)

    def start(self) -> Step:
        return self._standing("start" if (self.codes >= 0).sum() > self.codes.max() + 1 else "start alike")

    def offer(self, t: int, i: int, e: Fraction, L: Ints) -> Step:
        (j, k), labels = TEACHERS[i], self.codes.copy()
        labels[L] = self.votes[j, L]
        outvoted = (self.codes < 0) & (labels >= 0) & (labels != self.votes[i])
        say = {"round": t, "h": NAMES[i], "offered": len(L)}
        say |= {"j": j + 1, "k": k + 1, "first": NAMES[j], "second": NAMES[k]}
        ring, metrics = Ring(Text("outvoted"), outvoted), {f"error {i + 1}": float(e)}
        return Step("offer", say, labels, boundaries=self._boundaries(i), ring=ring, metrics=metrics)

    def verdict(self, key: str, i: int, e: Fraction, L: Ints, taken: Ints, last_e: Fraction, last_l: int) -> Step:
        say = {"h": NAMES[i], "taken": len(taken)}
        verdict = Verdict(i, e, len(L), last_e, last_l, taken, self.votes[TEACHERS[i][0], taken])
        return Step(key, say, focus=Focus(taken) if key == "accept some" else None, facts=verdict)

    def retrain(self, t: int, learners: list[int]) -> Step:
        return self._standing("retrain", round=t, learners=[NAMES[i] for i in learners])

    def vote(self, t: int, field: Field, scores: Floats, y_hat: Ints, converged: bool) -> Step:
        key, say = "vote" if converged else "stopped", {"round": t}
        boundaries = Boundaries(list(self.h.values()), NAMES)
        return Step(key, say, y_hat, lead(scores), field=field, boundaries=boundaries, ring=CLEAR)

    def _standing(self, key: str, **say: Any) -> Step:
        """The points on which all three agree take that class; the others are in dispute."""
        labels = np.where(self.codes >= 0, self.codes, np.where(self._disputed(), UNDECIDED, self.votes[0]))
        metrics = {"disputed": self._disputed().sum()}
        return Step(key, say | metrics, labels, boundaries=self._boundaries(), ring=CLEAR, metrics=metrics)

    def _disputed(self) -> Mask:
        return (self.votes != self.votes[0]).any(axis=0) & (self.codes < 0)

    def _boundaries(self, active: int | None = None) -> Boundaries:
        return Boundaries(list(self.h.values()), NAMES[: len(self.h)], active, show_disagreement=len(self.h) > 1)


def explain(log: Recording, index: int, point: int) -> list[Text]:
    frame, x = log[index], log.X[[point]]
    reasons = [opinions(frame.boundaries, x)]
    votes = [int(field.scores(x).argmax()) for field in frame.boundaries.fields]
    if log.given[point] >= 0:
        reasons.append(
            Text(
                "Its label is given. It helps to measure each pair's error e, "
                "which may be too low: the learners train on the same labels."
            )
        )
    elif len(votes) == 3:
        reasons.append(_tally(votes))
    return reasons


def _tally(votes: list[int]) -> Text:
    odd = [i for i, vote in enumerate(votes) if votes.count(vote) == 1]
    if not odd:
        return Text("All three agree, so any two offer it as {c:class}.", c=votes[0])
    if len(odd) == 1:
        return Text("The other two outvote {h}, and offer it as {c:class}.", h=NAMES[odd[0]], c=votes[odd[0] - 1])
    return Text("No two agree, so it is offered to none. In a vote, confidence breaks the tie.")
