"""What is said about the harmonic function."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil
from typing import Any

from ssl_core.algorithms.graph import narration as shared
from ssl_core.algorithms.graph.harmonic.solution import energy, filled_evenly
from ssl_core.algorithms.graph.replay import Round
from ssl_core.algorithms.graph.scores import leaders
from ssl_core.arrays import Floats, Ints
from ssl_core.fields import lead
from ssl_core.guide import Chart, Example, Family, Guide, Level, StepKind
from ssl_core.mark import Facts
from ssl_core.params import AUTO, Choice
from ssl_core.solvers.graphs import Graph
from ssl_core.steps import Event, Step

_STRIDE_GROWTH = 1.3

GUIDE = Guide(
    name="harmonic",
    title="Harmonic function",
    family=Family.GRAPH,
    summary="Hold the labels fixed, and make every other point the weighted average of its neighbors.",
    assumption="Points that a heavy edge joins have nearly the same class values.",
    fails="Edges between the classes let a label leak across. With very few labels the values go flat, and the "
    "labels' class shares then decide much.",
    limits=shared.LIMITS,
    repeats={"relax": "Each unlabeled point takes its neighbors' average."},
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
    steps=shared.shared_steps(graph=(1,), verdict=(9,), new=(10,), vote=r"f(x)\propto\sum_j W_{xj}\,f_j")
    | {
        "clamp": StepKind(
            "clamp the labels",
            (2, 3),
            "Hold the {labeled} labeled points fixed. The others start undecided.",
            Level.ROUND,
        ),
        "relax": StepKind(
            "average",
            (4, 5, 6, 7),
            "Round {t}: each unlabeled point takes the weighted average of its neighbors.",
            Level.ROUND,
        ),
        "solve": StepKind(
            "solve at once",
            (8,),
            "Equation (13.17) jumps to the limit of the averaging, where the energy is least.",
            Level.ROUND,
            True,
        ),
        "weigh": StepKind(
            "weigh the classes",
            (9,),
            "Scale each class to its share of the labels: {changes}.",
            Level.ROUND,
            True,
            r"\tilde f_{ic}\propto f_{ic}\,\frac{l_c+1}{\sum_{j\in U}f_{jc}}",
        ),
    },
    params=(
        *shared.GRAPH_PARAMS,
        *shared.LATER_PARAMS,
        Choice(
            "class_mass",
            "Class mass",
            "Normalized scales each class's values to its share of the labels. The book leaves them plain. "
            "Automatic: normalized with more than 2 features.",
            options={AUTO: "Automatic", "plain": "Plain", "normalized": "Normalized"},
            advanced=True,
        ),
    ),
    charts=(Chart("Energy", {"energy": "energy"}),),
    inputs=("new_points", "edges"),
    baseline="nearest neighbor",
)


@dataclass(frozen=True, eq=False)
class ClassFactors(Facts):
    factors: Floats


class Narrator:
    """Shows the rounds of averaging at ever longer intervals."""

    def __init__(self, graph: Graph, codes: Ints, last_round: int) -> None:
        self.graph, self.codes, self.last_round, self._next_shown = graph, codes, last_round, 1

    def clamp(self, Y: Floats) -> Step:
        return self._step("clamp", Y, t=0, labeled=int(Y.sum()))

    def round(self, t: int, f: Floats, settled: bool) -> Iterator[Event]:
        if settled or t in (self._next_shown, self.last_round):
            yield lambda: self._step("relax", f, t=t)
            self._next_shown = ceil(t * _STRIDE_GROWTH)

    def solve(self, f: Floats) -> Step:
        return self._step("solve", f)

    def weigh(self, plain: Floats, factors: Floats, f: Floats) -> Step:
        labels = leaders(f, self.codes)
        say = {"changes": shared.changes(leaders(plain, self.codes), labels)}
        return Step("weigh", say, labels, lead(f), facts=ClassFactors(factors))

    def _step(self, key: str, arrived: Floats, **say: Any) -> Step:
        f, labels = filled_evenly(arrived), leaders(arrived, self.codes)
        return Step(key, say, labels, lead(f), metrics={"energy": energy(self.graph, f)}, facts=Round(say.get("t")))
