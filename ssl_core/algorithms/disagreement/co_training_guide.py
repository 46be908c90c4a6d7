"""What is said about co-training. The line numbers are those of figure 13.6."""

from ssl_core.algorithms.disagreement.committee import LIMITS, MOST_POINTS_IF_QUADRATIC
from ssl_core.algorithms.disagreement.views import MOST_COLUMNS
from ssl_core.guide import Chart, DataShape, Example, Family, Guide, Level, StepKind
from ssl_core.params import RANDOM_STATE, Choice, Number
from ssl_core.solvers.learners import LEARNERS


def _setup(sentence: str) -> StepKind:
    return StepKind("two learners", (3, 4, 5), sentence, Level.ROUND, notable=True)


def _order(name: str, label: str) -> Number:
    tip = "The order of this learner's Minkowski distance: 1 adds the differences, 2 is the straight line."
    when = ("differ_by", ("parameters",))
    return Number(name, label, tip, slider=(1, 10), at_least=1, at_most=20, when=when, advanced=True)


def _picks(name: str, label: str, tip: str) -> Number:
    return Number(name, label, tip, slider=(1, 20), integer=True, auto=True, at_least=1, at_most=10**6, advanced=True)


def _suggest(shape: DataShape) -> dict[str, str]:
    """A table's columns seldom make two views that each suffice, and two algorithms need no such luck."""
    return {"differ_by": "algorithms"} if shape.n_features > 2 and shape.n_points <= MOST_POINTS_IF_QUADRATIC else {}


GUIDE = Guide(
    name="co-training",
    title="Co-training",
    family=Family.DISAGREEMENT,
    summary="Two learners see the points differently, and each labels the points it is surest of for the other.",
    assumption="Each view is enough to tell the class, and within a class the views are independent.",
    fails="When one view cannot tell the class, or the views depend on each other, the two teach their mistakes.",
    limits=f"{LIMITS} Views are found among up to {MOST_COLUMNS:,} features.",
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
            "The pool takes {pool} of the {unlabeled} unlabeled {unlabeled:point|points}, at random. "
            "The learners may pick only from it.",
            Level.ROUND,
        ),
        "axes": _setup(
            "The views are the two axes: h~1~ sees only x, and h~2~ only y. Both start from the {labeled} labels."
        ),
        "views": _setup("h~1~ sees {n1:feature|features} {first}; h~2~ sees {n2:feature|features} {second}."),
        "views found": _setup(
            "Split by in-class dependence: h~1~ sees {n1:feature|features} {first}; "
            "h~2~ sees {n2:feature|features} {second}."
        ),
        "one view": _setup(
            "Two views need two features that vary, so the learners differ by algorithm: {first} and {second}."
        ),
        "blind view": _setup(
            "The {axis} axis alone cannot tell the classes apart, so the learners differ by algorithm: "
            "{first} and {second}."
        ),
        "blind view found": _setup(
            "One of the two views found cannot tell the classes apart, so the learners differ by algorithm: "
            "{first} and {second}."
        ),
        "algorithms": _setup("Both learners see every feature, but they differ by algorithm: {first} and {second}."),
        "parameters": _setup(
            "Both learners ask the nearest neighbors, but h~1~ measures by a distance of order {first}, "
            "and h~2~ of order {second}."
        ),
        "train first": StepKind("train", (8,), "Round 1: train h~1~ on the {size} labeled points."),
        "train second": StepKind(
            "train",
            (8,),
            "Round 1: train h~2~ on the same {size} labeled points. "
            "The two disagree on {disputed} {disputed:point|points}.",
        ),
        "train": StepKind(
            "train",
            (8,),
            "Round {round}: train {h} on {size} points, {taught} of them from {other}. "
            "The two now disagree on {disputed} {disputed:point|points}.",
        ),
        "pick": StepKind(
            "pick the surest",
            (9, 10, 11, 12),
            "{h} takes its surest points from the pool and labels them for {other}: "
            "{counts}, each at least {least:.1%} sure.",
            formula=r"\hat y=\arg\max_c\,h_{$j}(c\mid x^{($j)})",
        ),
        "pick none": StepKind("pick the surest", (9,), "The pool is empty, so {h} has nothing to pick."),
        "teach": StepKind(
            "teach each other",
            (16, 17, 18),
            "Round {round}: h~1~ teaches {first} {first:point|points} to h~2~, and h~2~ teaches {second} to h~1~. "
            "Neither gets its own picks.",
            Level.ROUND,
            formula=r"|D_1|=$size1,\quad|D_2|=$size2",
        ),
        "refill": StepKind(
            "refill the pool", (20,), "Draw {drawn} more into the pool. It now holds {pool}, with {left} left outside."
        ),
        "unchanged": StepKind(
            "stop", (14, 15), "Neither learner has a new point to learn from, so neither can change: stop."
        ),
        "done": StepKind(
            "result",
            (22,),
            "After {round} {round:round|rounds} the two disagree on {disputed} {disputed:point|points} "
            "({at_first} at first). Figure 13.6 ends here; we multiply their confidences to label the points.",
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
            "Automatic: views, unless one of them cannot tell the classes apart.",
            options={"auto": "Automatic", "views": "Views", "algorithms": "Algorithms", "parameters": "Parameters"},
        ),
        Choice(
            "estimator",
            "Learner",
            "The learner on both views, or the first of two algorithms.",
            options=LEARNERS,
            or_estimator=True,
            when=("differ_by", ("auto", "views", "algorithms")),
        ),
        Choice(
            "second_estimator",
            "Second learner",
            "The other algorithm.",
            options=LEARNERS,
            or_estimator=True,
            when=("differ_by", ("auto", "algorithms")),
        ),
        Number("max_iter", "Rounds T", "How many rounds to run.", slider=(1, 50), integer=True, at_least=1),
        Number(
            "pool_size",
            "Pool size s",
            "How many unlabeled points the learners choose from. Automatic is five rounds' picks.",
            slider=(4, 200),
            integer=True,
            auto=True,
            at_least=1,
        ),
        _picks("n_positive", "Positives p", "A learner's picks per round for each class but the first."),
        _picks("n_negative", "Negatives n", "A learner's picks per round for the first class."),
        _order("first_order", "First order"),
        _order("second_order", "Second order"),
        RANDOM_STATE,
    ),
    charts=(Chart("Disagreement", {"disputed": "Points in dispute"}),),
    suggest=_suggest,
)
