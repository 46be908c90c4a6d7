"""What is said about label propagation."""

from collections.abc import Iterator
from math import ceil
from typing import Any

from ssl_core.algorithms.graph import narration as shared
from ssl_core.algorithms.graph.replay import Round
from ssl_core.algorithms.graph.scores import Scores, leaders
from ssl_core.arrays import Ints
from ssl_core.fields import lead
from ssl_core.guide import Chart, Example, Family, Guide, Level, Remedy, StepKind
from ssl_core.params import Number
from ssl_core.steps import CLEAR, Event, Ring, Step
from ssl_core.text import Text

_MOST_FRONT_STEPS = 60
_SETTLING_ROUNDS = 64
_SETTLING_STRIDE_GROWTH = 4
_UPDATE = r"F(t+1)=\alpha SF(t)+(1-\alpha)Y,\quad \alpha=$alpha"
_VOTE = r"F(x)\propto\sum_{j\in L}W_{xj}Y_j+\sum_{j\in U}W_{xj}\frac{F_j}{\|F_j\|_1}"

LOWER_ALPHA = Remedy(Text("Lower α to 0.9"), {"alpha": 0.9})

GUIDE = Guide(
    name="label-propagation",
    place=1,
    title="Label propagation",
    family=Family.GRAPH,
    summary="Join nearby points into a graph, and let the labels flow along its edges.",
    assumption="Points that a chain of close neighbors joins belong to one class (the manifold assumption).",
    fails="Too few edges leave points unreached; too many, or one bridging point, let a label leak across.",
    limits=shared.LIMITS,
    repeats={"spread": "The labels flow along the edges.", "settle": "The scores even out along the edges."},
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
    steps=shared.shared_steps(graph=(1,), verdict=(9, 10, 11), new=(12,), vote=_VOTE)
    | {
        "start": StepKind(
            "first scores",
            (2, 3, 4),
            "Each labeled point scores 1 for its class, and all other scores are 0.",
            formula=r"F(0)=Y,\quad S=D^{-1/2}WD^{-1/2}",
        ),
        "spread": StepKind(
            "spread",
            (5, 6, 7),
            "Round {t}: the labels flow along the edges to {new} more {new:point|points}.",
            Level.ROUND,
            formula=_UPDATE,
        ),
        "arrive": StepKind(
            "spread",
            (5, 6, 7),
            "Round {t}: the labels have reached every point that a path leads to.",
            Level.ROUND,
            True,
            _UPDATE,
        ),
        "settle": StepKind(
            "settle",
            (6, 7, 8),
            "Up to round {t}, the scores even out further, and {changes}.",
            Level.ROUND,
            formula=_UPDATE,
        ),
        "converged": StepKind(
            "converge",
            (8,),
            "Round {t}: the scores have stopped changing.",
            Level.ROUND,
            True,
            _UPDATE,
        ),
        "limit": StepKind(
            "jump to the limit",
            (8,),
            "Jump to the limit of all further rounds: {changes}.",
            Level.ROUND,
            True,
            r"F^*=(1-\alpha)(I-\alpha S)^{-1}Y",
        ),
    },
    params=(
        *shared.GRAPH_PARAMS,
        Number(
            "alpha",
            "Spread α",
            "How much a point listens to its neighbors. The rest, 1 − α, goes to its own label. "
            "Automatic: 0.99 in the plane, otherwise 0.9.",
            slider=(0.01, 0.999),
            auto=True,
            above=0,
            below=1,
        ),
        *shared.LATER_PARAMS,
    ),
    charts=(Chart("Points reached", {"reached": "reached"}),),
    inputs=("new_points", "edges"),
    baseline="nearest neighbor",
)


class Narrator:
    """Shows the labels' advance round by round, and the settling after it at ever longer intervals."""

    def __init__(self, codes: Ints, alpha: float, arrival: int, last_round: int) -> None:
        self.codes, self.alpha, self.arrival, self.last_round = codes, alpha, arrival, last_round
        self._stride = max(1, ceil(min(arrival, last_round) / _MOST_FRONT_STEPS))
        self._shown, self._next_settling = codes, 1

    def start(self) -> Step:
        return Step("start", {"t": 0}, metrics={"reached": int((self.codes >= 0).sum())}, facts=Round(0))

    def round(self, t: int, F: Scores, converged: bool) -> Iterator[Event]:
        if t <= self.arrival:
            if t % self._stride == 0 or t in (self.arrival, self.last_round):
                yield lambda: self._step("spread" if t < self.arrival else "arrive", F, t=t)
        elif converged:
            yield lambda: self._step("converged", F, t=t)
        elif t in (self.last_round, self.arrival + self._next_settling):
            yield lambda: self._step("settle", F, t=t)
            self._next_settling *= _SETTLING_STRIDE_GROWTH

    def limit(self, F: Scores) -> Step:
        return self._step("limit", F)

    def _step(self, key: str, F: Scores, **say: Any) -> Step:
        before, self._shown = self._shown, leaders(F.shares, self.codes)
        front = F.reached & (before < 0)
        ring = Ring(Text("just reached"), front) if key in ("spread", "arrive") else CLEAR
        say |= {"new": int(front.sum()), "changes": shared.changes(before, self._shown), "alpha": self.alpha}
        reached, facts = {"reached": int(F.reached.sum())}, Round(say.get("t"))
        return Step(key, say, self._shown, lead(F.shares), ring=ring, metrics=reached, facts=facts)
