"""What is said about the graph convolutional network."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.linalg import orthogonal_procrustes

from ssl_core.algorithms.graph.gcn.network import Pass, label_loss
from ssl_core.algorithms.graph.narration import changes
from ssl_core.arrays import Floats, Ints
from ssl_core.fields import lead
from ssl_core.guide import Chart, Example, Family, Guide, Level, StepKind
from ssl_core.mark import Facts
from ssl_core.params import RANDOM_STATE, Count, Number, edges_are_given
from ssl_core.solvers.graphs import Graph
from ssl_core.steps import Step
from ssl_core.text import Text

_UPDATES_SHOWN = 20
_LAYERS = r"Z=\mathrm{softmax}(\hat{A}\ \mathrm{relu}(\hat{A}XW_0)\ W_1)"

GUIDE = Guide(
    name="gcn",
    title="Graph convolutional network",
    family=Family.GRAPH,
    place=200,
    summary="A small network in which each node averages over its neighbors, so it learns from features and edges.",
    assumption="Joined nodes mostly share a class, and the features tell something about it.",
    fails="Where a label must travel far, as on the two moons with one label each. Two layers reach only two edges.",
    limits="Up to 50,000 nodes and 1,000,000 given edges.",
    repeats={"update": "Nodes average their neighbors' features; only the labels train the weights."},
    citation="Kipf and Welling (2017)",
    example=Example("blobs"),
    pseudocode=(
        "Â = the edges and a loop at each node, normalized",
        "W~0~, W~1~ = random weights",
        "repeat",
        "  H = relu(Â X W~0~)",
        "  Z = softmax(Â H W~1~)",
        "  loss = cross-entropy of Z on the labeled nodes",
        "  move W~0~ and W~1~ down its gradient",
        "each node takes its likeliest class in Z",
    ),
    steps={
        "graph": StepKind(
            "build the graph", (1,), "{what}", Level.ROUND, True, r"\hat{A}=\tilde{D}^{-1/2}(A+I)\ \tilde{D}^{-1/2}"
        ),
        "start": StepKind(
            "random weights",
            (2,),
            "The network's weights are random, and so are its first guesses.",
            Level.ROUND,
            True,
            _LAYERS,
        ),
        "update": StepKind(
            "train",
            (4, 5, 6, 7),
            "Update {t}: the loss on the labels is {loss:.2f}, and {changes}.",
            Level.ROUND,
            formula=_LAYERS,
        ),
        "verdict": StepKind("the result", (8,), "Each unlabeled point takes its likeliest class.", Level.ROUND, True),
    },
    params=(
        Count(
            "n_neighbors",
            "Neighbors k",
            "Where no edges are given, each point is joined to these.",
            slider=(1, 40),
            unless=edges_are_given,
            auto=True,
        ),
        Count("n_hidden", "Hidden units", "The width of the hidden layer.", slider=(2, 64), at_most=256),
        Count("n_updates", "Updates", "Each is one step on the whole graph.", slider=(10, 1000), log=True),
        Number(
            "learning_rate",
            "Learning rate",
            "The length of a step.",
            slider=(1e-3, 0.3),
            log=True,
            above=0,
            at_most=10,
            advanced=True,
        ),
        Number(
            "dropout",
            "Dropout",
            "The share of the hidden units, and of a node's words, that each update leaves out.",
            slider=(0, 0.9),
            at_least=0,
            below=1,
            advanced=True,
        ),
        Number(
            "weight_decay",
            "Weight decay",
            "It keeps the first layer's weights small.",
            slider=(1e-6, 0.1),
            log=True,
            at_least=0,
            at_most=100,
            advanced=True,
        ),
        RANDOM_STATE,
    ),
    charts=(Chart("Loss on the labels", {"loss": "loss"}),),
    inputs=("edges",),
    baseline="logistic regression",
)


@dataclass(frozen=True, eq=False)
class State(Facts):
    hidden: Floats
    """H along its two widest directions."""
    votes: Floats
    """H W₁."""


class Narrator:
    def __init__(self, codes: Ints, n_updates: int) -> None:
        self._codes = self._labels = codes
        self._hidden: Floats | None = None
        # Most happens early, so the first updates shown lie closer together.
        self._shown = set(np.ceil(n_updates * np.linspace(0, 1, _UPDATES_SHOWN + 1) ** 1.5).astype(int).tolist())

    def shows(self, t: int) -> bool:
        return t in self._shown

    def graph(self, A: Any, n_neighbors: int | None, is_bare: bool) -> Step:
        if n_neighbors is not None:
            k = min(n_neighbors, len(self._codes) - 1)
            what = Text("Join each point to its {k} nearest {k:neighbor|neighbors}.", k=k)
        elif is_bare:
            what = Text("The graph has {n} {n:edge|edges} and no features, so each node is its own.", n=A.nnz // 2)
        else:
            what = Text("The given graph has {n} {n:edge|edges}.", n=A.nnz // 2)
        return Step("graph", {"what": what}, self._codes, edges=Graph(A, np.nan).edges())

    def start(self, now: Pass) -> Step:
        return self._step("start", now)

    def update(self, t: int, now: Pass) -> Step:
        return self._step("update", now, t=t)

    def verdict(self, labels: Ints) -> Step:
        return Step("verdict", labels=labels)

    def _step(self, key: str, now: Pass, **say: Any) -> Step:
        before, self._labels = self._labels, np.where(self._codes >= 0, self._codes, now.Z.argmax(axis=1))
        loss = label_loss(now.Z, self._codes)
        say |= {"loss": loss, "changes": changes(before, self._labels)}
        state = State(self._flattened(now.H), now.votes)
        return Step(key, say, self._labels, lead(now.Z), metrics={"loss": loss}, facts=state)

    def _flattened(self, H: Floats) -> Floats:
        """Turned to match the step before, so that the picture does not spin."""
        H = np.column_stack([H - H.mean(axis=0), np.zeros(len(H), H.dtype)])  # One unit still gives two directions.
        places = H @ np.linalg.eigh(H.T @ H)[1][:, -2:]
        self._hidden = places if self._hidden is None else places @ orthogonal_procrustes(places, self._hidden)[0]
        return self._hidden
