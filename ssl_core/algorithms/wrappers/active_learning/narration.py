"""What is said about uncertainty sampling."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from ssl_core.algorithms.wrappers.narration import describe_confidences
from ssl_core.algorithms.wrappers.trainers import Opinion, Trainer
from ssl_core.arrays import Ints, Mask
from ssl_core.guide import Chart, Example, Family, Guide, Level, StepKind
from ssl_core.mark import Facts
from ssl_core.params import RANDOM_STATE, Choice, Count
from ssl_core.recording import Recording
from ssl_core.solvers.learners import LEARNERS
from ssl_core.steps import UNDECIDED, Focus, Ring, Step
from ssl_core.text import Text

NEW_CLASS = Text("The oracle named a class that no labeled point has. Label one point of each class.")

_RANDOM_RUNS = 5
_LEAST_CERTAIN = r"x^* = \arg\min_x\ [\, p(y_1 \mid x) - p(y_2 \mid x) \,]"
_result = partial(StepKind, "result", (8,), level=Level.ROUND, notable=True)
_REFIT = StepKind("refit", (6,), "Train again, with {answers} {answers:answer|answers} from the oracle.", Level.ROUND)

_STEPS = {
    "start": StepKind(
        "the data",
        (1,),
        "We may ask an oracle about {budget} of the unlabeled points. Which ones?",
        Level.ROUND,
    ),
    "fit": StepKind(
        "first fit",
        (1,),
        "Train on the {labeled} labeled points, and guess the rest.",
        Level.ROUND,
        notable=True,
    ),
    "ask": StepKind(
        "ask",
        (3, 4),
        "Query {number} of {budget}: the learner is least sure of {i:point}.",
        notable=True,
        formula=_LEAST_CERTAIN,
        asks=True,
    ),
    "wait": StepKind(
        "ask you",
        (3, 4),
        "Query {number} of {budget}: the learner is least sure of {i:point}. You are the oracle.",
        Level.ROUND,
        notable=True,
        formula=_LEAST_CERTAIN,
    ),
    "confirm": StepKind(
        "the answer",
        (5,),
        "The oracle confirms the guess for {i:point}.",
    ),
    "correct": StepKind(
        "the answer",
        (5,),
        "The oracle corrects the guess for {i:point}.",
    ),
    "new class": StepKind(
        "the answer",
        (5,),
        "No label has the class of {i:point}, so its answer is set aside.",
    ),
    "refit": _REFIT,
    "refit and compare": _REFIT,
    "done": _result("Done: the points that were not asked about keep their guesses."),
    "done and compare": _result("Chosen queries get {active:.1%} right; random ones average {random:.1%}."),
    "plain": _result("No point is unlabeled, so the first learner is the answer."),
}

GUIDE = Guide(
    name="active-learning",
    title="Active learning",
    family=Family.WRAPPER,
    summary="Asks an oracle for the class of the point that the learner is least sure of, and fits again.",
    assumption="Someone can answer, and the points nearest the boundary teach the most.",
    fails="When the learner is sure but wrong about a whole region: it never asks there.",
    limits="100,000 points and 1,000 questions. Every class needs one label to start with.",
    repeats={"ask": "Ask about the least sure point, and train again."},
    citation="Lewis and Gale (1994); section 13.1",
    example=Example("overlap", {"seed": 4}),
    baseline="the base learner",
    pseudocode=(
        "train on the labeled points",
        "repeat",
        "  x = the least certain point",
        "  ask the oracle for its class y",
        "  add (x, y) to the labeled points",
        "  train the learner again",
        "until the questions are used up",
        "guess the other points",
    ),
    steps=_STEPS,
    params=(
        Count("budget", "Questions", "The most points to ask the oracle about.", slider=(1, 50), at_most=1000),
        Choice(
            "estimator",
            "Base learner",
            "The least certain point is the one whose two likeliest classes are closest, in this learner's opinion.",
            options=LEARNERS,
            or_estimator=True,
        ),
        RANDOM_STATE,
    ),
    hidden_marks=("margin",),
    charts=(
        Chart(
            "Chosen against random questions",
            {"active": "least certain", "random": "at random, mean of 5 runs"},
            is_share=True,
        ),
        Chart("Mean confidence", {"confidence": "unlabeled points"}, is_share=True),
    ),
    inputs=("oracle",),
)


@dataclass(frozen=True)
class Question(Facts):
    number: int
    point: int


class Narrator:
    """It also scores each fit beside asking at random, for which it has a trainer of its own."""

    def __init__(self, codes: Ints, oracle: Ints, budget: int, new_trainer: Callable[[], Trainer], seed: Any) -> None:
        self.codes, self.oracle, self.budget, self.seed = codes, oracle, budget, seed
        self.unlabeled, self.trainer = codes < 0, cache(new_trainer)
        self.at_random = cache(self._accuracy_at_random)
        self.judged = self.unlabeled & (oracle != UNDECIDED)
        # A few answers that were given by hand say nothing about accuracy.
        self.knows_truth = self.judged.sum() > max(budget, self.unlabeled.sum() / 2)

    def start(self) -> Step:
        return Step("start", {"budget": self.budget}, labels=self.codes)

    def fit(self, h: Opinion, y: Ints) -> Step:
        say, metrics = self._figures(h, y)
        key = "fit" if not say["answers"] else "refit and compare" if self.knows_truth else "refit"
        return Step(key, say, h.completing(y), np.where(y >= 0, 1, h.lead()), field=h.field, metrics=metrics)

    def ask(self, t: int, x: int) -> Step:
        say = {"i": x, "number": t, "budget": self.budget}
        waits = bool(self.oracle[x] == UNDECIDED)
        focus = Focus([x], [Text("Which class?")], asks=waits)
        return Step("wait" if waits else "ask", say, focus=focus, facts=Question(t, x))

    def new_class(self, x: int) -> Step:
        return Step("new class", {"i": x}, focus=Focus([x]))

    def answer(self, x: int, h: Opinion, y: Ints, Du: Mask) -> Step:
        answer, guess = int(y[x]), int(h.confidences[x].argmax())
        return Step(
            "confirm" if answer == guess else "correct",
            {"i": x},
            labels=h.completing(y),
            confidence=np.where(y >= 0, 1, h.lead()),
            ring=Ring(Text("answered by the oracle"), self.unlabeled & ~Du),
            focus=Focus([x], [Text("{c:class}", c=answer)]),
        )

    def done(self, h: Opinion, y: Ints) -> Step:
        if not self.unlabeled.any():
            return Step("plain")
        return Step("done and compare" if self.knows_truth else "done", self._figures(h, y)[0])

    def _figures(self, h: Opinion, y: Ints) -> tuple[dict[str, Any], dict[str, float]]:
        answers = int((y[self.unlabeled] >= 0).sum())
        metrics = {"confidence": h.sureness()[self.unlabeled].mean()} if self.unlabeled.any() else {}
        if self.knows_truth:
            metrics |= {"active": self._accuracy([h.completing(y)]), "random": self.at_random(answers)}
        return {"labeled": (y >= 0).sum(), "answers": answers, **metrics}, metrics

    @cached_property
    def _random_orders(self) -> list[Ints]:
        random, answerable = check_random_state(self.seed), np.flatnonzero(self.unlabeled & (self.oracle >= 0))
        return [random.permutation(answerable) for _ in range(_RANDOM_RUNS)]

    def _accuracy_at_random(self, answers: int) -> float:
        labelings = []
        for order in self._random_orders if answers else self._random_orders[:1]:
            y = self.codes.copy()
            y[order[:answers]] = self.oracle[order[:answers]]
            labelings.append(self.trainer().fit(y).completing(y))
        return self._accuracy(labelings)

    def _accuracy(self, labelings: list[Ints]) -> float:
        return float(np.mean([(labels == self.oracle)[self.judged] for labels in labelings]))


def explain(log: Recording, index: int, point: int) -> list[Text]:
    field = log[index].field
    if field is None:
        return [] if log.given[point] >= 0 else [Text("Nobody has asked about it yet.")]
    reasons = describe_confidences(field, log.X[[point]])
    if log.given[point] >= 0:
        return reasons
    for step, question in log.stated(Question, index):
        if question.point == point:
            say = {"number": question.number, "step": step + 1}
            return [*reasons, Text("It was the least certain point at step {step}: query {number}.", **say)]
    return [*reasons, Text("Nobody has asked about it, so its class is the learner's guess.")]
