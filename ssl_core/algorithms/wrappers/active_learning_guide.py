"""What is said about uncertainty sampling."""

from ssl_core.guide import Chart, Example, Family, Guide, Level, StepKind
from ssl_core.params import RANDOM_STATE, Choice, Number
from ssl_core.solvers.learners import LEARNERS

_LEAST_CERTAIN = r"x^* = \arg\min_x\ [\, p(y_1 \mid x) - p(y_2 \mid x) \,]"

_STEPS = {
    "start": StepKind(
        "the data",
        (1,),
        "{labeled} points have a label and {unlabeled} {unlabeled:has|have} none. "
        "We may ask an oracle about {budget}: which ones?",
        Level.ROUND,
    ),
    "fit": StepKind(
        "first fit",
        (1,),
        "The learner sees only the {labeled} labeled points, and guesses the rest. Paler guesses are less certain.",
        Level.ROUND,
        notable=True,
    ),
    "ask": StepKind(
        "ask",
        (3, 4),
        "Question {number} of {budget}: {i:point} is the least certain point, with {p1:.1%} for {c1:class} "
        "and {p2:.1%} for {c2:class}.",
        notable=True,
        formula=_LEAST_CERTAIN,
    ),
    "wait": StepKind(
        "ask you",
        (3, 4),
        "Question {number} of {budget}: {i:point} is the least certain point, and its class is not known. "
        "You are the oracle: which is it?",
        Level.ROUND,
        notable=True,
        formula=_LEAST_CERTAIN,
    ),
    "confirm": StepKind(
        "the answer",
        (5,),
        "The oracle says that {i:point} is {c:class}, as the learner guessed. It is now a real label.",
    ),
    "correct": StepKind(
        "the answer",
        (5,),
        "The oracle says that {i:point} is {c:class}; the learner had guessed {guess:class}. It is now a real label.",
    ),
    "new class": StepKind(
        "the answer",
        (5,),
        "The oracle puts {i:point} in a class that no labeled point has, so the answer is set aside.",
    ),
    "refit": StepKind("refit", (6,), "Fit again on {labeled} labels, {answers} of them from the oracle.", Level.ROUND),
    "refit and compare": StepKind(
        "refit",
        (6,),
        "Fit again. After {answers} {answers:answer|answers}, {active:.1%} of the points that began unlabeled are "
        "right; asking at random gives {random:.1%}.",
        Level.ROUND,
    ),
    "done": StepKind(
        "result",
        (8,),
        "Done after {answers} {answers:answer|answers}. Any point that was not asked about keeps the learner's guess.",
        Level.ROUND,
        notable=True,
    ),
    "done and compare": StepKind(
        "result",
        (8,),
        "Done: {answers} chosen {answers:question gives|questions give} {active:.1%} accuracy. "
        "As many random ones give {random:.1%}, averaged over {runs} runs.",
        Level.ROUND,
        notable=True,
    ),
    "plain": StepKind(
        "result", (8,), "No point is unlabeled, so the first learner is the answer.", Level.ROUND, notable=True
    ),
}

GUIDE = Guide(
    name="active-learning",
    title="Active learning",
    family=Family.WRAPPER,
    summary="Asks an oracle for the class of the point that the learner is least sure of, and fits again.",
    assumption="Someone can answer, and the points nearest the boundary teach the most.",
    fails="When the learner is sure but wrong about a whole region: it never asks there.",
    limits="100,000 points and 1,000 questions. Every class needs one label to start with.",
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
        Number(
            "budget",
            "Questions",
            "The most points to ask the oracle about.",
            slider=(1, 50),
            integer=True,
            at_least=1,
            at_most=1000,
        ),
        Choice(
            "estimator",
            "Base learner",
            "The least certain point is the one whose two likeliest classes are closest, in this learner's opinion.",
            options=LEARNERS,
            or_estimator=True,
        ),
        RANDOM_STATE,
    ),
    charts=(
        Chart("Chosen against random questions", {"active": "least certain", "random": "at random"}, is_share=True),
        Chart("Mean confidence", {"confidence": "unlabeled points"}, is_share=True),
    ),
    inputs=("oracle",),
)
