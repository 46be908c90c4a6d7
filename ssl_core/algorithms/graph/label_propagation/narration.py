"""What is said about label propagation."""

from collections.abc import Iterator
from math import ceil
from typing import Any

import numpy as np

from ssl_core.algorithms.graph import narration as shared
from ssl_core.algorithms.graph.replay import Replay, Round
from ssl_core.algorithms.graph.spreading import Rounds, ScaledRows, hops_from, leaders
from ssl_core.arrays import Ints
from ssl_core.fields import lead
from ssl_core.guide import Chart, Example, Family, Guide, Level, StepKind
from ssl_core.params import Number
from ssl_core.recording import Recording
from ssl_core.steps import CLEAR, Event, Ring, Step
from ssl_core.text import Text, short_number

_MOST_FRONT_STEPS = 60
_SETTLING_ROUNDS = 64
_SETTLING_STRIDE_GROWTH = 4
_UPDATE = r"F\leftarrow $alpha\,SF+$kept\,Y"
_VOTE = r"F(x)\propto\sum_{j\in L}W_{xj}Y_j+\sum_{j\in U}W_{xj}\frac{F_j}{\|F_j\|_1}"


GUIDE = Guide(
    name="label-propagation",
    title="Label propagation",
    family=Family.GRAPH,
    summary="Join nearby points into a graph, and let the labels flow along its edges.",
    assumption="Points that a chain of close neighbors joins belong to one class (the manifold assumption).",
    fails="Too few edges leave points unreached; too many, or one bridging point, let a label leak across.",
    limits=shared.LIMITS,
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
    steps=shared.shared_steps(graph=(1,), verdict=(9, 10, 11), new=(12,), scores="F", vote=_VOTE)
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
            "Even a score as small as {faintest} gives a label.",
            Level.ROUND,
            formula=_UPDATE,
        ),
        "arrive": StepKind(
            "spread",
            (5, 6, 7),
            "Round {t}: the labels reach the last {new:point|points} that a path leads to. "
            "The smallest score that gives a label is {faintest}.",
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
    inputs=("new_points",),
    baseline="nearest neighbor",
)


class Narrator:
    """Shows the labels' advance round by round, and the settling after it at ever longer intervals."""

    def __init__(self, rounds: Rounds, codes: Ints, tol: float, max_iter: int | None) -> None:
        self.rounds, self.codes, self.alpha, self.tol = rounds, codes, rounds.alpha, tol
        hops = hops_from(rounds.S, np.flatnonzero(codes >= 0))
        self._reachable = np.isfinite(hops)
        self.arrival = int(hops[self._reachable].max())
        """The labels advance one edge a round, so the round in which they reach the last point is known."""
        affordable = shared.rounds_worth_playing(rounds.S, rounds.Y.shape[1])
        self.last_round = max_iter or min(self.arrival + _SETTLING_ROUNDS, affordable)
        self.surely_changing = rounds.surely_changing_until(hops, self.last_round, tol)
        """These rounds need no test for convergence, so they are computed only if somebody watches."""
        self._stride = max(1, ceil(min(self.arrival, self.last_round) / _MOST_FRONT_STEPS))
        self._shown, self._next_settling = rounds.after(0), 1

    def start(self) -> Step:
        labeled = int((self.codes >= 0).sum())
        say = {"labeled": labeled, "alpha": self.alpha, "t": 0}
        return Step("start", say, metrics={"reached": labeled}, facts=Round(0))

    def round(self, t: int, converged: bool) -> Iterator[Event]:
        rounds = self.rounds
        if t <= self.arrival:
            if t % self._stride == 0 or t in (self.arrival, self.last_round):
                yield lambda: self._front(t, rounds.after(t))
        elif converged:
            yield lambda: self._step("converged", rounds.after(t), t=t, tol=self.tol)
        elif t in (self.last_round, self.arrival + self._next_settling):
            yield lambda: self._step("settle", rounds.after(t), t=t, change=100 * rounds.change(t))
            self._next_settling *= _SETTLING_STRIDE_GROWTH

    def limit(self, F: ScaledRows) -> Step:
        return self._step("limit", F)

    def _front(self, t: int, F: ScaledRows) -> Step:
        front, left = F.reached & ~self._shown.reached, int((self._reachable & ~F.reached).sum())
        faintest = from_log((F.log_totals[F.reached] + np.log(F.shares[F.reached].max(axis=1))).min())
        key = "spread" if t < self.arrival else "arrive"
        ring = Ring(Text("just reached"), front)
        return self._step(key, F, ring, t=t, new=int(front.sum()), left=left, faintest=faintest)

    def _step(self, key: str, F: ScaledRows, ring: Ring | None = None, **say: Any) -> Step:
        labels = leaders(F.shares, self.codes)
        flipped = int((labels != leaders(self._shown.shares, self.codes)).sum())
        self._shown = F
        say |= {"flipped": flipped, "alpha": self.alpha, "kept": 1 - self.alpha}
        reached, facts = {"reached": int(F.reached.sum())}, Round(say.get("t"))
        return Step(key, say, labels, lead(F.shares), ring=ring or CLEAR, metrics=reached, facts=facts)


def explain(log: Recording, index: int, point: int) -> list[Text]:
    def scores(replay: Replay, t: int | None) -> Text:
        F, hops = replay.after(t), replay.hops[point]
        if F.reached[point]:
            total, shares = from_log(F.log_totals[point]), shared.by_class(F.shares[point])
            return Text("Its scores add up to {total}, in these shares: {shares}.", total=total, shares=shares)
        if np.isinf(hops):
            return Text("No path leads here from a label, so its scores stay 0.")
        return Text("Its scores are still 0: the nearest label is {n} {n:edge|edges} away.", n=int(hops))

    return shared.explain(log, index, point, scores)


def from_log(log_value: float) -> str:
    """The number with this natural logarithm, even if it is too small for a float."""
    if log_value > -700:
        return short_number(np.exp(log_value))
    exponent, fraction = divmod(log_value / np.log(10), 1)
    return f"{10**fraction:.3g}e−{-exponent:.0f}"
