"""What is said about self-training."""

from ssl_core.guide import Chart, Example, Family, Guide, Level, StepKind
from ssl_core.params import Choice, Number
from ssl_core.solvers.learners import LEARNERS

_DOUBLING = r"C_u \leftarrow \min(2 C_u,\ C_l) = $cu"

_STEPS = {
    "start": StepKind(
        "the data",
        (1,),
        "{labeled} points have a label and {unlabeled} {unlabeled:has|have} none. Can a learner teach itself?",
        Level.ROUND,
    ),
    "fit": StepKind(
        "first fit",
        (1,),
        "The learner sees only the {labeled} labeled points, and draws this boundary.",
        Level.ROUND,
        notable=True,
    ),
    "pick": StepKind(
        "find the surest",
        (3, 4),
        "Round {round}: of the {waiting} {waiting:point|points} without a label, {n} {n:has|have} a confidence "
        "above {threshold:g}.",
        formula=r"\max_y\ p(y \mid x) > \tau",
    ),
    "pick best": StepKind(
        "find the surest",
        (3, 4),
        "Round {round}: of the {waiting} {waiting:point|points} without a label, take the surest {n}. "
        "The lowest confidence taken is {least}.",
    ),
    "adopt": StepKind(
        "adopt",
        (4,),
        "Adopt {n} {n:guess as a pseudo-label|guesses as pseudo-labels}, for good: right or wrong, "
        "the learner will be trained on {n:it|them}.",
        notable=True,
        formula=r"\hat{y} = \arg\max_y\ p(y \mid x)",
    ),
    "none sure": StepKind(
        "none is sure",
        (3, 7),
        "With {waiting} {waiting:point|points} still unlabeled, no confidence is above {threshold:g}, "
        "so the loop ends.",
    ),
    "label all": StepKind(
        "pseudo-labels",
        (3, 5),
        "Every unlabeled point takes the learner's guess as its pseudo-label, sure or not: {n} in all.",
        Level.ROUND,
        notable=True,
        formula=r"\hat{y} = \arg\max_y\ p(y \mid x)",
    ),
    "refit": StepKind(
        "refit",
        (6,),
        "Fit again, with {pseudo} {pseudo:pseudo-label|pseudo-labels} trusted like real labels. "
        "The mean confidence is {confidence}.",
        Level.ROUND,
    ),
    "refit weighted": StepKind(
        "refit",
        (6,),
        "Fit again: a pseudo-label weighs C~u~ = {cu}, and a real label C~l~ = {cl}. "
        "The mean confidence is {confidence}.",
        Level.ROUND,
    ),
    "relabel": StepKind(
        "relabel",
        (3, 5),
        "The new boundary disagrees with {n} {n:pseudo-label, so it changes|pseudo-labels, so they change}.",
        notable=True,
    ),
    "settled": StepKind("no change", (3, 7), "The learner agrees with every pseudo-label, so the loop ends."),
    "unsettled": StepKind(
        "cut short", (7,), "The pseudo-labels keep changing after {rounds} rounds, so the loop stops."
    ),
    "double": StepKind(
        "raise the weight",
        (7, 8),
        "No more changes at this weight. Trust the pseudo-labels more: C~u~ doubles to {cu}.",
        formula=_DOUBLING,
    ),
    "reach": StepKind(
        "raise the weight",
        (7, 8),
        "No more changes at this weight. C~u~ reaches C~l~ = {cu}: a pseudo-label now counts as much as a real one.",
        formula=_DOUBLING,
    ),
    "done": StepKind(
        "result",
        (9,),
        "Done after {rounds} {rounds:round|rounds}. The pseudo-labels are the answer; nothing has checked them "
        "but the learner itself.",
        Level.ROUND,
        notable=True,
    ),
    "done with leftovers": StepKind(
        "result",
        (9,),
        "Done after {rounds} {rounds:round|rounds}. The {left} {left:point that was|points that were} never adopted "
        "{left:takes|take} the last learner's guess.",
        Level.ROUND,
        notable=True,
    ),
    "plain": StepKind(
        "result", (9,), "No point is unlabeled, so the first learner is the answer.", Level.ROUND, notable=True
    ),
}

_PARAMS = (
    Choice(
        "strategy",
        "Strategy",
        "Adopt only the surest guesses, for good; or pseudo-label every point and revise, at full or growing weight.",
        options={"confident": "Confident points", "all": "All points", "ramp": "All, weight ramped"},
    ),
    Choice(
        "estimator",
        "Base learner",
        "Automatic is logistic regression for confident points, and the linear SVM for the other strategies.",
        options={None: "Automatic", **LEARNERS},
        or_estimator=True,
    ),
    Number(
        "threshold",
        "Threshold τ",
        "A guess is adopted when the learner's confidence in it is above this.",
        slider=(0.5, 0.99),
        at_least=0,
        below=1,
        when=("strategy", ("confident",)),
    ),
    Number(
        "k_best",
        "Points per round",
        "Adopt this many of the surest guesses each round. Automatic goes by the threshold.",
        slider=(1, 100),
        log=True,
        integer=True,
        auto=True,
        at_least=1,
        when=("strategy", ("confident",)),
    ),
    Number(
        "c_labeled",
        "Cost C~l~",
        "An SVM's cost of a labeled point's slack. Other learners use only the ratio of Cu to Cl.",
        slider=(0.01, 1000),
        log=True,
        above=0,
        at_most=1e9,
        advanced=True,
    ),
    Number(
        "c_unlabeled",
        "First weight C~u~",
        "The weight of a pseudo-label at the start. It doubles until it reaches Cl.",
        slider=(1e-6, 0.5),
        log=True,
        above=0,
        when=("strategy", ("ramp",)),
    ),
)

GUIDE = Guide(
    name="self-training",
    title="Self-training",
    family=Family.WRAPPER,
    summary="A learner labels the unlabeled points itself, and is trained again on its own guesses.",
    assumption="The guesses that the learner is sure of are right.",
    fails="When early guesses are wrong: the learner is trained on them, and grows surer of its mistakes.",
    limits="100,000 points; 20,000 with nearest neighbors; 5,000 with the RBF SVM. With `k_best`, 1,000 rounds.",
    citation="Scudder (1965); Yarowsky (1995); exercise 13.8",
    example=Example("overlap"),
    baseline="the base learner",
    pseudocode=(
        "train on the labeled points",
        "repeat",
        "  guess the unlabeled points",
        "  confident: adopt the surest",
        "  all, ramp: ŷ = every guess",
        "  train on the labels and ŷ",
        "until ŷ stays the same",
        "ramp: if C~u~ < C~l~, double C~u~; go to 2",
        "return ŷ; guess any points left",
    ),
    steps=_STEPS,
    params=_PARAMS,
    charts=(
        Chart("Mean confidence", {"confidence": "unlabeled points"}, is_share=True),
        Chart("Pseudo-labels per round", {"changed": "adopted or changed"}),
    ),
)
