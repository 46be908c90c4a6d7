"""What is said about low density separation."""

from ssl_core.guide import Chart, DataShape, Example, Family, Guide, Level, StepKind
from ssl_core.params import Number

_PATH_DISTANCE = r"\frac{m}{\rho} \ln (1 + \sum c(d)) = $distance"


def _suggest(shape: DataShape) -> dict[str, float]:
    """The automatic ρ seeks the plane's clean gaps, and at C = 1 the push overrules a few labels of many classes."""
    return {"rho": 4.0, "cost": 10.0} if shape.n_features > 2 else {}


GUIDE = Guide(
    name="lds",
    title="Low density separation",
    family=Family.SVM,
    summary="Measures distance along paths through dense regions, then pushes an SVM's boundary away from the points.",
    assumption="Each class is a connected dense region, and a sparse gap lies between classes.",
    fails="A bridge of points between classes, or a gap inside one. The labels' class shares are forced on the rest.",
    limits="At most 3,000 points: it holds the distances of all pairs, and their time is cubic.",
    citation="Chapelle and Zien 2005",
    example=Example("moons", {"noise": 0.4, "seed": 3}),
    baseline="SVM",
    suggest=_suggest,
    pseudocode=(
        "a hop of length d costs exp(ρd/m) − 1",
        "find the cheapest path for each pair",
        "turn each path's cost into a distance",
        "turn the distances into coordinates",
        "fit a linear SVM on the labels",
        "for C* from 0.015 C up to C",
        "  points near f = 0 cost C*",
        "  descend from the last w",
        "end",
        "label each point by f",
    ),
    steps={
        "start": StepKind(
            "start",
            (1,),
            "With ρ = {rho} and mean distance m = {mean}, one long hop costs more than many short ones, so cheap "
            "paths keep to dense regions.",
            Level.ROUND,
            formula=r"c(d) = e^{\rho d / m} - 1",
        ),
        "paths": StepKind(
            "find the paths",
            (2,),
            "Find the cheapest path between every two points. Drawn: each point's path to the label that is cheapest "
            "to reach.",
            Level.ROUND,
        ),
        "path": StepKind(
            "follow a path",
            (3,),
            "By path, the label nearest to {i:point} is {j:point} of class {c:class}: {straight} away, and its "
            "{hops}-hop path counts as {distance}.",
            notable=True,
            formula=_PATH_DISTANCE,
        ),
        "other path": StepKind(
            "compare another path",
            (3,),
            "{j:point} of class {c:class} is {straight} away. Its {hops}-hop path counts as {distance}, and the "
            "longest hop, {longest}, weighs most.",
            formula=_PATH_DISTANCE,
        ),
        "embed": StepKind(
            "find coordinates",
            (4,),
            "Give each point {kept} new {kept:coordinate|coordinates}, in which straight distances mimic those of the "
            "paths ({share:.0%} of the variance).",
            Level.ROUND,
        ),
        "supervised": StepKind(
            "fit the labels",
            (5,),
            "Fit the labels in the new coordinates, holding the mean f of the other points at the mean label. "
            "{near} {near:is|are} near the boundary.",
            Level.ROUND,
            notable=True,
            formula=r"\min \frac{1}{2} \|w\|^2 + C \sum \xi_i^2,\quad \bar{f}_u = \bar{y}_l",
        ),
        "push": StepKind(
            "push the boundary",
            (6, 7, 8),
            "C* = {share} C pushes the boundary away from the points: {changed} {changed:changes|change} class, and "
            "{near} {near:is|are} near it.",
            Level.ROUND,
            formula=r"\min \frac{1}{2} \|w\|^2 + C \sum \xi_i^2 + C^* \sum e^{-3 f_j^2}",
        ),
        "done": StepKind(
            "label the points",
            (10,),
            "Done: the push changed the class of {changed} {changed:point|points}, and the number near the boundary "
            "went from {before} to {near}.",
            Level.ROUND,
            notable=True,
        ),
    },
    params=(
        Number(
            "rho",
            "Hop penalty ρ",
            "It multiplies a hop's length over the mean distance m. Near 0, distances are straight; when large, only a "
            "path's longest hop counts. Automatic: from the distances between neighbors.",
            slider=(0.5, 100),
            log=True,
            auto=True,
            at_least=1e-6,
            at_most=200,
        ),
        Number(
            "cost",
            "Cost C",
            "The price of a point inside the margin, in units of one over the coordinates' total variance.",
            slider=(0.01, 100),
            log=True,
            at_least=1e-6,
            at_most=1e6,
        ),
    ),
    charts=(Chart("Crowding at the boundary", {"crowding": "Σ exp(−3f^2^)"}),),
)
