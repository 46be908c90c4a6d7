"""Inside the graph convolutional network: its hidden layer, and the neighbors that decide a node's class."""

from functools import lru_cache

import numpy as np
from scipy import sparse

from ssl_core.algorithms.graph.gcn.narration import State
from ssl_core.algorithms.graph.gcn.network import mixing_matrix
from ssl_core.algorithms.neural.network import softmax
from ssl_core.inside import InsideView, Moment
from ssl_core.panes import Axis, Curves, Dots, Pane, nothing_yet
from ssl_core.recording import Recording
from ssl_core.text import Text

_NO_NETWORK = Text("The network appears at the next step.")
_MOST_NAMED = 3


def hidden_layer(moment: Moment) -> Pane:
    """The axes fit the whole run, so that the nodes are seen to move apart."""
    state, title = moment.frame.get(State), Text("The hidden layer")
    if state is None:
        return nothing_yet(_NO_NETWORK, title)
    low, high = _extent(moment.log, len(moment.log))
    x, y = (Axis(None, float(low[axis]), float(high[axis]), "hidden") for axis in (0, 1))
    dots = Dots(np.arange(len(state.hidden)), *state.hidden.clip(low, high).T.astype(float))
    return Curves(x, y, [dots], title=title, note=Text("Training moves the classes apart."))


@lru_cache(maxsize=4)
def _extent(log: Recording, length: int) -> tuple[np.ndarray, np.ndarray]:
    """Among many nodes, a few hubs lie so far out that they would leave no room for the others."""
    places = np.sort([state.hidden for index in range(length) if (state := log[index].get(State))], axis=1)
    far_out = places.shape[1] // 200
    low, high = places[:, far_out].min(axis=0), places[:, -1 - far_out].max(axis=0)
    room = 0.07 * (high - low).max() or 1
    return low - room, high + room


@lru_cache(maxsize=4)
def _mixing(log: Recording) -> sparse.csr_array:
    edges = log[0].edges
    upper = sparse.csr_array((edges.weights, tuple(edges.pairs.T)), shape=(len(log.given),) * 2)
    return mixing_matrix(upper + upper.T)


def explain(log: Recording, index: int, point: int) -> list[Text]:
    if (state := log[index].get(State)) is None:
        return [_NO_NETWORK]
    row = _mixing(log)[[point]]
    parts = row.data[:, None] * state.votes[row.indices]
    Z = softmax(parts.sum(axis=0, keepdims=True))[0]
    best, second = np.argsort(-Z, kind="stable")[:2].tolist()
    odds = Text(
        "The network gives {p:.0%} to {c:class} and {q:.0%} to {d:class}.", p=Z[best], c=best, q=Z[second], d=second
    )
    if row.nnz == 1:
        return [odds, Text("It has no edge, so only its own features count.")]
    leads = parts[:, best] - parts[:, second]
    order = [place for place in np.argsort(-leads, kind="stable")[:_MOST_NAMED] if leads[place] > 0]
    named = [Text("itself") if j == point else Text("{i:point}", i=j) for j in row.indices[order].tolist()]
    sums = Text("It adds up its own vote and those of its {n} {n:neighbor|neighbors}.", n=row.nnz - 1)
    return [odds, sums, *[Text("Most for {c:class}: {nodes}.", c=best, nodes=named)] * bool(named)]


VIEWS = (
    InsideView(
        "hidden-layer",
        "The hidden layer",
        hidden_layer,
        "The nodes in two directions of the hidden layer, on axes that stay fixed. Training moves the classes apart.",
    ),
)
