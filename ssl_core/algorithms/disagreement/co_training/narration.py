"""What is said about co-training. The line numbers are those of figure 13.6."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from ssl_core.algorithms.disagreement.co_training.feature_groups import FeatureGroups
from ssl_core.algorithms.disagreement.co_training.views import MOST_COLUMNS, blind_axis
from ssl_core.algorithms.disagreement.committee import Member
from ssl_core.algorithms.disagreement.narration import LIMITS, NAMES, opinions
from ssl_core.arrays import Floats, Ints
from ssl_core.fields import Field, lead
from ssl_core.guide import Chart, Example, Family, Guide, Level, Remedy, StepKind
from ssl_core.mark import Facts
from ssl_core.params import AUTO, RANDOM_STATE, Choice, Count, Number
from ssl_core.recording import Recording
from ssl_core.solvers.learners import LEARNERS, NamedLearner
from ssl_core.steps import CLEAR, Boundaries, Event, Focus, Ring, Step
from ssl_core.text import Text

_INSTEAD = ", so the learners differ by algorithm: {first} and {second}."
USE_VIEWS = Text("Let the learners differ by views.")
BLIND_VIEW = Text(
    "One of the two views found cannot tell the classes apart, so its learner may teach mistakes. "
    "Let the learners differ by algorithm."
)
SPARSE_NEEDS_VIEWS = Text("Let the learners differ by algorithms, or by views that you give.")


def use_algorithms(are_many: bool) -> Remedy:
    """Nearest neighbors, the usual second learner, refuses many points."""
    faster = {"second_estimator": "logistic"} if are_many else {}
    return Remedy(Text("Differ by algorithm"), {"differ_by": "algorithms"} | faster)


def _setup(sentence: str) -> StepKind:
    return StepKind("two learners", (3, 4, 5), sentence, Level.ROUND, notable=True)


def _order(name: str, label: str) -> Number:
    tip = "The order of this learner's Minkowski distance: 1 adds the differences, 2 is the straight line."
    when = ("differ_by", ("parameters",))
    return Number(name, label, tip, slider=(1, 10), at_least=1, at_most=20, when=when, advanced=True)


def _picks(name: str, label: str, tip: str) -> Number:
    return Count(name, label, tip, slider=(1, 20), auto=True, at_most=10**6, advanced=True)


GUIDE = Guide(
    name="co-training",
    title="Co-training",
    family=Family.DISAGREEMENT,
    summary="Two learners see the points differently, and each labels the points it is surest of for the other. "
    "Figure 13.6 ends with two learners; to predict, the program multiplies their confidences.",
    assumption="Each view is enough to tell the class, and within a class the views are independent.",
    fails="When one view cannot tell the class, or the views depend on each other, the two teach their mistakes.",
    limits=f"{LIMITS} Views are found among up to {MOST_COLUMNS:,} features.",
    repeats={"pick": "Each learner teaches the other its surest guesses."},
    citation="Blum and Mitchell 1998; Goldman and Zhou 2000; Zhou and Li 2005a; figure 13.6",
    baseline="the base learner",
    example=Example("two-views"),
    pseudocode=(
        "pool = s unlabeled points, at random",
        "remove them from the unlabeled set",
        "for j = 1, 2",
        "  D~j~ = the labeled points, as h~j~ sees them",
        "end",
        "for t = 1, …, T",
        "  for j = 1, 2",
        "    train h~j~ on D~j~",
        "    pick its p + n surest in the pool",
        "    label p positives for the other",
        "    label n negatives for the other",
        "    remove them from the pool",
        "  end",
        "  if h~1~ and h~2~ stay the same",
        "    stop",
        "  else",
        "    for j = 1, 2",
        "      D~j~ gains the other's picks",
        "    end",
        "    draw 2p + 2n more into the pool",
        "  end",
        "end",
    ),
    steps={
        "pool": StepKind(
            "draw the pool",
            (1, 2),
            "Draw {pool} unlabeled {pool:point|points} at random: the pool that the learners pick from.",
            Level.ROUND,
        ),
        "axes": _setup("The views are the two axes: h~1~ sees only x, and h~2~ only y."),
        "views": _setup("h~1~ sees {n1:feature|features} {first}; h~2~ sees {n2:feature|features} {second}."),
        "texts": _setup("h~1~ reads only the words of {first}, and h~2~ only those of {second}."),
        "views found": _setup(
            "In the two views found, h~1~ sees {n1:feature|features} {first}; h~2~ sees {n2:feature|features} {second}."
        ),
        "one view": _setup("Two views need two features that vary" + _INSTEAD),
        "blind view": _setup("The {axis} axis alone cannot tell the classes apart" + _INSTEAD),
        "blind view found": _setup("One of the two views found cannot tell the classes apart" + _INSTEAD),
        "algorithms": _setup("Both learners see every feature, but they differ by algorithm: {first} and {second}."),
        "parameters": _setup(
            "Both learners ask the nearest neighbors, but h~1~ measures by a distance of order {first}, "
            "and h~2~ of order {second}."
        ),
        "train first": StepKind("train", (8,), "Round 1: train h~1~ on the labeled points."),
        "train second": StepKind(
            "train", (8,), "Train h~2~ on the same labels. The two disagree on {disputed} {disputed:point|points}."
        ),
        "train": StepKind(
            "train",
            (8,),
            "Round {round}: retrain {h} with {other}'s picks. The two disagree on {disputed} {disputed:point|points}.",
        ),
        "pick": StepKind(
            "pick the surest",
            (9, 10, 11, 12),
            "{h} labels the {picked:point|points} in the pool that it is surest of, for {other}.",
            formula=r"\hat y=\arg\max_c\,h_{$j}(c\mid x^{($j)})",
        ),
        "pick none": StepKind("pick the surest", (9,), "The pool is empty, so {h} has nothing to pick."),
        "teach": StepKind(
            "teach each other",
            (16, 17, 18),
            "Round {round}: each learner adds the other's picks to its training set.",
            Level.ROUND,
            formula=r"|D_1|=$size1,\quad|D_2|=$size2",
        ),
        "refill": StepKind("refill the pool", (20,), "Draw {drawn} more {drawn:point|points} into the pool."),
        "unchanged": StepKind(
            "stop", (14, 15), "Neither learner has a new point to learn from, so neither can change: stop."
        ),
        "done": StepKind(
            "result",
            (22,),
            "The two now disagree on {disputed} {disputed:point|points}, against {at_first} at first. "
            "They predict together.",
            Level.ROUND,
            notable=True,
            formula=r"h(c\mid x)\propto h_1(c\mid x)\,h_2(c\mid x)",
        ),
    },
    params=(
        Choice(
            "differ_by",
            "Differ by",
            "What makes the two learners see the points differently. "
            "Automatic: algorithms, but views if you give them, or in the plane if each axis tells the classes apart.",
            options={
                AUTO: "Automatic",
                "views": "Views",
                "sufficient-views": "Views, if each suffices",
                "algorithms": "Algorithms",
                "parameters": "Parameters",
            },
        ),
        Choice(
            "estimator",
            "Learner",
            "The learner on both views, or the first of two algorithms.",
            options=LEARNERS,
            or_estimator=True,
            when=("differ_by", (AUTO, "views", "sufficient-views", "algorithms")),
        ),
        Choice(
            "second_estimator",
            "Second learner",
            "The other algorithm.",
            options=LEARNERS,
            or_estimator=True,
            when=("differ_by", (AUTO, "sufficient-views", "algorithms")),
        ),
        FeatureGroups(
            "views",
            "Views",
            "Each learner's features, counted from 1, such as 1-3+7/4-6. "
            "Automatic splits them where they depend least on each other within a class.",
            options={},
            when=("differ_by", (AUTO, "views", "sufficient-views")),
            advanced=True,
        ),
        Count("max_iter", "Rounds T", "How many rounds to run.", slider=(1, 50)),
        Count(
            "pool_size",
            "Pool size s",
            "How many unlabeled points the learners choose from. Automatic is five rounds' picks.",
            slider=(4, 200),
            auto=True,
        ),
        _picks(
            "n_positive",
            "Positives p",
            "A learner's picks per round for each class but the first. Automatic uses half the points in T rounds.",
        ),
        _picks(
            "n_negative",
            "Negatives n",
            "A learner's picks per round for the first class. Automatic uses half the points in T rounds.",
        ),
        _order("first_order", "First order"),
        _order("second_order", "Second order"),
        RANDOM_STATE,
    ),
    charts=(Chart("Disagreement", {"disputed": "Points in dispute"}),),
)


@dataclass(frozen=True, eq=False)
class Views(Facts):
    columns: Sequence[Ints]
    names: Sequence[Text]


@dataclass(frozen=True, eq=False)
class Picks(Facts):
    round: int
    teacher: int
    points: Ints
    labels: Ints
    sureness: Floats


class Narrator:
    def __init__(self, X: Floats, codes: Ints) -> None:
        self.X, self.codes, self.sureness = X, codes, np.ones(len(codes))
        self.members: dict[int, Member] = {}
        self.votes: dict[int, Callable[[], Ints]] = {}  # Computed only if a step is shown.

    def pool(self, D_s: Ints) -> Step:
        return Step("pool", {"pool": len(D_s)}, ring=self._ring(D_s))

    def learners(
        self, key: str, learners: Sequence[Any], views: Sequence[Ints], texts: Sequence[str]
    ) -> Iterator[Event]:
        each: list[Any] = [(view + 1).tolist() for view in views]
        say: dict[str, Any] = {"n1": len(views[0]), "n2": len(views[1])}
        if key == "parameters":
            each = [learner.order for learner in learners]
            self.names = [Text("{h}: order {order}", h=NAMES[j], order=each[j]) for j in (0, 1)]
        elif not key.startswith("views"):
            each = [Text(LEARNERS[h.name]) if isinstance(h, NamedLearner) else type(h).__name__ for h in learners]
            self.names = [Text("{h}: {learner}", h=NAMES[j], learner=each[j]) for j in (0, 1)]
        elif texts:
            key, each = "texts", [Text("“{text}”", text=name) for name in texts]
            self.names = [Text("{h}: {learner}", h=NAMES[j], learner=texts[j]) for j in (0, 1)]
        elif self.X.shape[1] == 2 and each == [[1], [2]]:
            key, self.names = "axes", [Text("h~1~: sees x"), Text("h~2~: sees y")]
        else:
            self.names = [Text("{h}: view {j}", **_roles(j)) for j in (0, 1)]
        if key == "blind view":
            say["axis"] = "y" if blind_axis(self.X, self.codes) else "x"
        yield Step(key, say | {"first": each[0], "second": each[1]}, facts=Views(views, self.names))

    def train(self, t: int, j: int, h: Member) -> Iterator[Event]:
        self.members[j], self.votes[j] = h, cache(lambda: h.predict(self.X))
        votes = dict(self.votes)
        self.disputed = lambda: int((votes[0]() != votes[1]()).sum())
        if t == 1:
            self.disputed_at_first = self.disputed
        yield lambda: self._trained(t, j)

    def _trained(self, t: int, j: int) -> Step:
        if len(self.members) == 1:
            return Step("train first", boundaries=self._boundaries(j))
        metrics = {"disputed": self.disputed()}
        say = _roles(j) | {"round": t} | metrics
        return Step("train" if t > 1 else "train second", say, boundaries=self._boundaries(j), metrics=metrics)

    def pick_none(self, j: int) -> Step:
        return Step("pick none", _roles(j))

    def pick(self, t: int, j: int, points: Ints, beliefs: Floats, y_hat: Ints, D_s: Ints) -> Iterator[Event]:
        self.sureness[points] = beliefs.max(axis=1)

        def step() -> Step:
            say, focus = _roles(j) | {"round": t, "picked": len(points)}, Focus(points)
            picks = Picks(t, j, points, y_hat[points], self.sureness[points])
            return Step("pick", say, y_hat, self.sureness, ring=self._ring(D_s), focus=focus, facts=picks)

        yield step

    def teach(self, t: int, picks: Sequence[Ints], D_l: Sequence[Ints]) -> Step:
        say = {"round": t, "size1": len(D_l[0]), "size2": len(D_l[1])}
        return Step("teach", say, boundaries=self._boundaries(), focus=Focus(np.concatenate(picks)))

    def refill(self, drawn: Ints, D_s: Ints) -> Step:
        return Step("refill", {"drawn": len(drawn)}, ring=self._ring(D_s))

    def done(self, t: int, field: Field, scores: Floats, y_hat: Ints) -> Step:
        say = {"round": t, "disputed": self.disputed(), "at_first": self.disputed_at_first()}
        boundaries = Boundaries(list(self.members.values()), self.names)
        return Step("done", say, y_hat, lead(scores), field=field, boundaries=boundaries, ring=CLEAR)

    def _ring(self, D_s: Ints) -> Ring:
        return Ring(Text("pool"), np.bincount(D_s, minlength=len(self.codes)) > 0)

    def _boundaries(self, active: int | None = None) -> Boundaries:
        trained = list(self.members.values())
        return Boundaries(trained, self.names[: len(trained)], active, show_disagreement=len(trained) > 1)


def _roles(j: int) -> dict[str, Any]:
    return {"j": j + 1, "h": NAMES[j], "other": NAMES[1 - j]}


def explain(log: Recording, index: int, point: int) -> list[Text]:
    frame, x = log[index], log.X[[point]]
    reasons = [_story(log, frame.index, point)]
    if frame.boundaries is not None:
        reasons.append(opinions(frame.boundaries, x))
    if frame.field is not None:
        product = frame.field.scores(x)[0]
        say = {"belief": product.max(), "c": product.argmax()}
        reasons.append(Text("Multiplied and scaled to sum to 1, that is {belief:.1%} for {c:class}.", **say))
    return reasons


def _story(log: Recording, index: int, point: int) -> Text:
    if log.given[point] >= 0:
        return Text("Its label is given, and both learners train on it.")
    for _, picks in log.stated(Picks, index):
        for place in np.flatnonzero(picks.points == point):
            say = _roles(picks.teacher) | {
                "round": picks.round,
                "belief": picks.sureness[place],
                "c": picks.labels[place],
            }
            return Text("In round {round}, {h} was {belief:.1%} sure of {c:class}, and labeled it for {other}.", **say)
    ring = log[index].ring
    if ring is None:
        return Text("Neither learner picked it, so neither trained on it.")
    if ring.mask[point]:
        return Text("It waits in the pool: neither learner has picked it.")
    return Text("It is not in the pool, and neither learner has picked it.")
