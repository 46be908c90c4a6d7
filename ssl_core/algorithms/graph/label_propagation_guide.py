"""What is said about label propagation."""

from ssl_core.algorithms.graph.graph_guide import GRAPH_PARAMS, LATER_PARAMS, LIMITS, shared_steps
from ssl_core.guide import Chart, DataShape, Example, Family, Guide, Level, StepKind
from ssl_core.params import Number

_UPDATE = r"F\leftarrow $alpha\,SF+$kept\,Y"
_VOTE = r"F(x)\propto\sum_{j\in L}W_{xj}Y_j+\sum_{j\in U}W_{xj}\frac{F_j}{\|F_j\|_1}"


def _suggest(shape: DataShape) -> dict[str, float]:
    """With more features than the plane has, a few edges cross the whole graph, and α = 0.99 mixes the classes."""
    return {"alpha": 0.9} if shape.n_features > 2 else {}


GUIDE = Guide(
    name="label-propagation",
    title="Label propagation",
    family=Family.GRAPH,
    summary="Join nearby points into a graph, and let the labels flow along its edges.",
    assumption="Points that a chain of close neighbors joins belong to one class (the manifold assumption).",
    fails="Too few edges leave points unreached; too many, or one bridging point, let a label leak across.",
    limits=LIMITS,
    citation="Zhou, Bousquet, Lal, Weston and Schölkopf 2004; figure 13.5",
    example=Example("moons"),
    pseudocode=(
        "build the graph's weights W",
        "S = D^−1/2^ W D^−1/2^",
        "F = Y: 1 for each given label, else 0",
        "t = 0",
        "repeat",
        "  F = α S F + (1 − α) Y",
        "  t = t + 1",
        "until F stops changing",
        "for each unlabeled point",
        "  take its highest-scoring class",
        "end",
        "classify the new points, if any",
    ),
    steps=shared_steps(graph=(1,), verdict=(9, 10, 11), new=(12,), scores="F", vote=_VOTE)
    | {
        "start": StepKind(
            "first scores",
            (2, 3, 4),
            "Scale each edge by the total weights at its ends. The {labeled} labeled points score 1 for their "
            "class; all else is 0.",
            formula=r"S_{ij}=\frac{W_{ij}}{\sqrt{d_i\,d_j}}",
        ),
        "spread": StepKind(
            "spread",
            (5, 6, 7),
            "Round {t}: the labels reach {new} more {new:point|points}, with {left} to go. "
            "The faintest winning score is {faintest}, and it still counts.",
            Level.ROUND,
            formula=_UPDATE,
        ),
        "arrive": StepKind(
            "spread",
            (5, 6, 7),
            "Round {t}: the labels reach the last {new:point|points} that a path leads to. "
            "The faintest winning score is {faintest}.",
            Level.ROUND,
            True,
            _UPDATE,
        ),
        "settle": StepKind(
            "settle",
            (6, 7, 8),
            "Round {t}: the scores still change by up to {change}% a round. "
            "Since the last step, {flipped} {flipped:point has|points have} changed class.",
            Level.ROUND,
            formula=_UPDATE,
        ),
        "converged": StepKind(
            "converge",
            (8,),
            "Round {t}: no score changes by more than {tol} of its point's total, so F has converged.",
            Level.ROUND,
            True,
            _UPDATE,
        ),
        "limit": StepKind(
            "jump to the limit",
            (8,),
            "Skip the remaining rounds: one linear solve gives their limit, where "
            "{flipped} {flipped:point changes|points change} class.",
            Level.ROUND,
            True,
            r"F^*=(1-\alpha)(I-\alpha S)^{-1}Y",
        ),
    },
    params=(
        *GRAPH_PARAMS,
        Number(
            "alpha",
            "Spread α",
            "How much a point listens to its neighbors. The rest, 1 − α, goes to its own label. "
            "With many features, try 0.9.",
            slider=(0.01, 0.999),
            above=0,
            below=1,
        ),
        *LATER_PARAMS,
    ),
    charts=(Chart("Points reached", {"reached": "reached"}),),
    inputs=("new_points",),
    suggest=_suggest,
    baseline="nearest neighbor",
)
