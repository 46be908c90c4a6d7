"""What is said about both graph methods: their limits, their parameters and the steps that they share."""

from ssl_core.guide import Level, StepKind
from ssl_core.params import Choice, Number

LIMITS = (
    "With the nearest-neighbor graph, points × neighbors may reach 5,000,000; with more than 8 features, "
    "up to 50,000 points. The full graph takes up to 3,000 points."
)

GRAPH_PARAMS = (
    Choice(
        "graph",
        "Graph",
        "Join each point to its nearest neighbors, or join every pair.",
        options={"knn": "nearest neighbors", "full": "every pair"},
    ),
    Number(
        "n_neighbors",
        "Neighbors k",
        "Too few break the graph apart; too many join the classes. In a full graph, k only sets the automatic σ.",
        slider=(1, 40),
        integer=True,
        at_least=1,
    ),
    Number(
        "sigma",
        "Width σ",
        "An edge of length d weighs exp(−d²/2σ²). "
        "Automatic: the mean distance to the k nearest neighbors, or to fewer among under 64 points.",
        slider=(0.02, 5),
        log=True,
        auto=True,
        above=0,
    ),
)
LATER_PARAMS = (
    Choice(
        "induction",
        "New points",
        "How to classify a point that was not in the graph.",
        options={"vote": "neighbors vote", "rebuild": "rebuild the graph", "retrain": "train an SVM"},
    ),
    Number(
        "tol",
        "Tolerance",
        "The rounds end when no point's scores change by more than this part of their total.",
        slider=(1e-9, 1e-1),
        log=True,
        at_least=0,
        advanced=True,
    ),
    Number(
        "max_iter",
        "Most rounds",
        "After this many rounds, the limit is solved for in one step. Automatic: as many as are worth watching.",
        slider=(1, 1000),
        log=True,
        integer=True,
        auto=True,
        at_least=1,
        advanced=True,
    ),
)


def shared_steps(
    graph: tuple[int, ...], verdict: tuple[int, ...], new: tuple[int, ...], scores: str, vote: str
) -> dict[str, StepKind]:
    """The steps that `GraphClassifier` yields, on the given pseudocode lines and in the method's own notation."""
    weight = r"W_{ij}=\exp\left(-\frac{\|x_i-x_j\|^2}{2\sigma^2}\right),\quad \sigma=$sigma"
    return {
        "points": StepKind(
            "the points",
            graph,
            "Of {n} points, {labeled} have a label. A graph will carry their labels to the others.",
            Level.ROUND,
        ),
        "graph": StepKind("build the graph", graph, "{what}", Level.ROUND, True, weight),
        "verdict": StepKind(
            "the result", verdict, "{what}", Level.ROUND, True, rf"\hat y_i=\arg\max_c {scores}_{{ic}}"
        ),
        "vote": StepKind(
            "new point",
            new,
            "New point {number}: {n} known {n:point votes|points vote} by weight, {i:point} the most "
            "({weight:.0%}). Class {c:class} wins with {share:.0%}.",
            Level.ROUND,
            True,
            vote,
        ),
        "rebuild": StepKind(
            "new point",
            new,
            "New point {number}: with the new points in the graph, everything is solved again. "
            "Class {c:class} wins with {share:.0%}.",
            Level.ROUND,
            True,
        ),
        "retrain": StepKind(
            "new point",
            new,
            "New point {number}: an SVM trained on the propagated labels says class {c:class}, by a lead of {lead}.",
            Level.ROUND,
            True,
        ),
    }
