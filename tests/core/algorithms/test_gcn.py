"""The graph convolutional network against its formula, and the graph methods on given edges."""

import networkx as nx
import numpy as np
import pytest
from scipy import sparse
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression

from ssl_core import GCN, HarmonicFunction, LabelPropagation, LaplacianSVM, record
from ssl_core.algorithms.graph.gcn.narration import State
from ssl_core.algorithms.graph.gcn.network import Layers, label_loss, mixing_matrix
from ssl_core.text import InputError

CLUB = nx.karate_club_graph()
PAIRS = np.array(CLUB.edges)
SIDES = np.array([club == "Officer" for _, club in CLUB.nodes(data="club")], int)
LEADERS = np.array([0, *[-1] * 32, 1])


def small_network(is_sparse):
    random = np.random.default_rng(0)
    X = random.random((34, 6)) * (random.random((34, 6)) < 0.6)
    A = nx.to_scipy_sparse_array(CLUB, dtype=float)
    return Layers(mixing_matrix(A), sparse.csr_array(X) if is_sparse else X, 5, 3, random), A.toarray(), X


def test_the_layers_are_the_papers_formula():
    layers, A, X = small_network(False)
    root = np.diag((A.sum(axis=1) + 1) ** -0.5)
    A_hat = root @ (A + np.eye(34)) @ root
    assert (
        pytest.approx(softmax(A_hat @ np.maximum(A_hat @ X @ layers.W0, 0) @ layers.W1, axis=1)) == layers.forward().Z
    )


@pytest.mark.parametrize("is_sparse", [False, True])
@pytest.mark.parametrize("dropout", [0, 0.5])
def test_the_gradient_is_the_slope_of_the_loss(is_sparse, dropout):
    layers = small_network(is_sparse)[0]
    codes = np.where(np.arange(34) % 4 == 0, np.arange(34) % 3, -1)

    def forward():
        layers._random = np.random.default_rng(1)  # The same units drop out each time.
        return layers.forward(dropout)

    def loss(place, shift):
        layers.theta[place] += shift
        value = label_loss(forward().Z, codes) + 0.01 / 2 * (layers.W0**2).sum()
        layers.theta[place] -= shift
        return value

    slopes = [(loss(place, 1e-6) - loss(place, -1e-6)) / 2e-6 for place in range(len(layers.theta))]
    assert np.abs(slopes).max() > 0.01
    assert layers.gradient(forward(), codes, 0.01) == pytest.approx(slopes, abs=1e-8)


def test_two_leaders_divide_the_karate_club_and_its_sides_move_apart():
    log = record(GCN(), np.ones((34, 1)), LEADERS, edges=PAIRS)
    assert (log[-1].labels == SIDES).sum() >= 32
    assert np.array_equal(GCN().fit(None, LEADERS, edges=PAIRS).transduction_, log[-1].labels)
    first, last = (log[step].get(State).hidden for step in (1, -1))
    gaps = [
        np.linalg.norm(places[SIDES == 0].mean(axis=0) - places[SIDES == 1].mean(axis=0)) for places in (first, last)
    ]
    assert gaps[1] > 5 * gaps[0]


def test_words_and_edges_together_beat_either_alone():
    random, truth = np.random.default_rng(0), np.arange(400) % 4
    X = (random.random((400, 200)) < np.where(truth[:, None] == np.arange(200) % 4, 0.09, 0.02)).astype(float)
    edges = np.argwhere(random.random((400, 400)) < np.where(truth[:, None] == truth, 0.016, 0.0015))
    y = np.where(np.arange(400) < 20, truth, -1)
    alone = [LogisticRegression().fit(X[:20], y[:20]).predict(X)]
    with pytest.warns(match="No path"):
        alone.append(LabelPropagation().fit(X, y, edges=edges).transduction_)
    model = GCN().fit(X, y, edges=edges)
    assert np.mean(model.transduction_ == truth) > max(np.mean(found == truth) for found in alone) + 0.1
    assert np.array_equal(GCN().fit(sparse.csr_array(X), y, edges=edges).transduction_, model.transduction_)


def test_why_gives_the_models_own_probability():
    model = GCN()
    log = record(model, np.ones((34, 1)), LEADERS, edges=PAIRS)
    odds, votes, _ = (text.render(class_names="AB") for text in GCN.explain(log, len(log) - 1, 2))
    assert f"gives {model.label_distributions_[2].max():.0%} to" in odds and f"its {CLUB.degree(2)} neighbors" in votes


@pytest.mark.parametrize("method", [LabelPropagation, HarmonicFunction])
@pytest.mark.parametrize(
    "edges", [CLUB, nx.to_scipy_sparse_array(CLUB), list(CLUB.edges(data="weight"))], ids=["graph", "matrix", "rows"]
)
def test_given_edges_are_the_precomputed_graph_whatever_the_features(method, edges):
    noise = np.random.default_rng(0).random((34, 2))
    expected = method(graph="precomputed").fit(nx.to_numpy_array(CLUB), LEADERS).label_distributions_
    assert method().fit(noise, LEADERS, edges=edges).label_distributions_ == pytest.approx(expected)


@pytest.mark.parametrize("method", [LabelPropagation, HarmonicFunction, LaplacianSVM, GCN])
def test_the_first_step_shows_the_given_edges(method):
    log = record(method(), np.random.default_rng(0).random((34, 9)) + SIDES[:, None], LEADERS, edges=PAIRS)
    assert log[0].sentence == "The given graph has 78 edges."
    assert sorted(log[0].edges.pairs.tolist()) == sorted(PAIRS.tolist())
    assert method.explain(log, len(log) - 1, 5)


@pytest.mark.parametrize("method", [LabelPropagation, GCN])
def test_a_new_point_is_refused_since_it_has_no_edges(method):
    with pytest.raises(InputError, match="none of the given edges"):
        method().fit(np.ones((34, 1)), LEADERS, edges=PAIRS).predict([[1]])


@pytest.mark.parametrize(
    ("edges", "message"),
    [
        ([(0, 34)], "point 34"),
        ([(0, -1)], "point -1"),
        ([(0, 1.5)], "point 1.5"),
        ([(0, 1, -2)], "weight"),
        ([("a", "b")], "rows of two"),
        (sparse.eye_array(3), "one node for each"),
    ],
)
def test_bad_edges_are_named(edges, message):
    with pytest.raises(InputError, match=message):
        GCN().fit(None, LEADERS, edges=edges)
