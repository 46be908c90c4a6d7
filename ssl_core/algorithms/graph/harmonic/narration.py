"""What is said about the harmonic function."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil
from typing import Any

from scipy import sparse

from ssl_core.algorithms.graph import narration as shared
from ssl_core.algorithms.graph.replay import Replay, Round, filled_evenly
from ssl_core.algorithms.graph.spreading import leaders
from ssl_core.arrays import Floats, Ints
from ssl_core.fields import lead
from ssl_core.guide import Chart, Example, Family, Guide, Level, StepKind
from ssl_core.mark import Facts
from ssl_core.params import AUTO, Choice
from ssl_core.recording import Recording
from ssl_core.steps import Event, Step
from ssl_core.text import Text

_RELAXING_ROUNDS = 600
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
    steps=shared.shared_steps(graph=(1,), verdict=(9,), new=(10,), scores="f", vote=r"f(x)\propto\sum_j W_{xj}\,f_j")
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
        "weigh": StepKind(
            "weigh the classes",
            (9,),
            "So that no class swamps the others, scale each one's values until their total follows its share of the "
            "labels. {flipped} {flipped:point changes|points change} class.",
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
    inputs=("new_points",),
    baseline="nearest neighbor",
)


@dataclass(frozen=True, eq=False)
class ClassFactors(Facts):
    factors: Floats


class Narrator:
    """Shows the rounds of averaging at ever longer intervals."""

    def __init__(self, W: sparse.csr_array, codes: Ints, max_iter: int | None) -> None:
        self.W, self.codes, self._degrees, self._next_shown = W, codes, W.sum(axis=1), 1
        self.last_round = max_iter or min(_RELAXING_ROUNDS, shared.rounds_worth_playing(W, codes.max() + 1))

    def clamp(self, Y: Floats) -> Step:
        return self._step("clamp", Y, t=0, labeled=int(Y.sum()), even=1 / Y.shape[1])

    def round(self, t: int, f: Floats, settled: bool) -> Iterator[Event]:
        if settled or t in (self._next_shown, self.last_round):
            yield lambda: self._step("relax", f, t=t)
            self._next_shown = ceil(t * _STRIDE_GROWTH)

    def solve(self, f: Floats) -> Step:
        return self._step("solve", f)

    def weigh(self, plain: Floats, factors: Floats, f: Floats) -> Step:
        labels = leaders(f, self.codes)
        flipped = int((labels != leaders(plain, self.codes)).sum())
        return Step("weigh", {"flipped": flipped}, labels, lead(f), facts=ClassFactors(factors))

    def _step(self, key: str, arrived: Floats, **say: Any) -> Step:
        f = filled_evenly(arrived)
        # With two classes, this is (13.12) for the difference of the two columns, which is ±1 at the labels.
        energy = 2 * float((f * (self._degrees[:, None] * f - self.W @ f)).sum())
        metrics = {"energy": energy if energy > 1e-14 * self._degrees.sum() else 0.0}  # Less than that is rounding.
        labels = leaders(arrived, self.codes)
        return Step(key, say | metrics, labels, lead(f), metrics=metrics, facts=Round(say.get("t")))


def explain(log: Recording, index: int, point: int) -> list[Text]:
    def scores(replay: Replay, t: int | None) -> Text:
        values = shared.by_class(replay.values(t)[point])
        if not replay.after(t).reached[point]:
            return Text("No label has reached it, so its values are even: {values}.", values=values)
        if weighed := log[index].get(ClassFactors):
            return Text(
                "Its neighbors' average is {values}. Scaled by class mass, that gives {scaled}.",
                values=values,
                scaled=shared.by_class(replay.values(t)[point] * weighed.factors),
            )
        return Text("The weighted average of its neighbors gave it these values: {values}.", values=values)

    return shared.explain(log, index, point, scores if log.given[point] < 0 else None)
