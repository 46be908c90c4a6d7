"""What is said about the harmonic function."""

from ssl_core.algorithms.graph.graph_guide import GRAPH_PARAMS, LATER_PARAMS, LIMITS, shared_steps
from ssl_core.guide import Chart, Example, Family, Guide, Level, StepKind

GUIDE = Guide(
    name="harmonic",
    title="Harmonic function",
    family=Family.GRAPH,
    summary="Hold the labels fixed, and make every other point the weighted average of its neighbors.",
    assumption="Points that a heavy edge joins have nearly the same class values.",
    fails="With very few labels on a well-connected graph the values go flat, and one class can take nearly all.",
    limits=LIMITS,
    citation="Zhu, Ghahramani and Lafferty 2003; equations 13.12 to 13.17",
    example=Example("moons", {"noise": 0.3, "labeled": 2}),
    pseudocode=(
        "build the graph's weights W",
        "clamp each labeled point to its label",
        "start the others undecided",
        "repeat",
        "  for each unlabeled point",
        "    f = its neighbors' weighted mean",
        "until f stops changing",
        "or at once: f~u~ = (D~uu~ − W~uu~)^−1^ W~ul~ f~l~",
        "take the class with the highest value",
        "classify the new points, if any",
    ),
    steps=shared_steps(graph=(1,), verdict=(9,), new=(10,), scores="f", vote=r"f(x)\propto\sum_j W_{xj}\,f_j")
    | {
        "clamp": StepKind(
            "clamp the labels",
            (2, 3),
            "Clamp the {labeled} labeled points; the others start at {even} for each class. "
            "The energy, the strain on the edges, is {energy}. With two classes it equals (13.12) for labels ±1.",
            Level.ROUND,
            formula=r"E=\sum_{i,j}W_{ij}\|f_i-f_j\|^2=$energy",
        ),
        "relax": StepKind(
            "average",
            (4, 5, 6, 7),
            "Round {t}: each unlabeled point takes the weighted average of its neighbors. The energy is {energy}.",
            Level.ROUND,
            formula=r"f_i\leftarrow\frac{1}{d_i}\sum_j W_{ij}\,f_j,\quad E=$energy",
        ),
        "solve": StepKind(
            "solve at once",
            (8,),
            "One linear solve gives the values that the averaging tends to. They have the least energy: {energy}.",
            Level.ROUND,
            True,
            r"f_u=(D_{uu}-W_{uu})^{-1}W_{ul}\,f_l",
        ),
    },
    params=(*GRAPH_PARAMS, *LATER_PARAMS),
    charts=(Chart("Energy", {"energy": "energy"}),),
    inputs=("new_points",),
    baseline="nearest neighbor",
)
