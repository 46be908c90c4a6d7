"""The graph methods on a graph that the user gives."""

import tracemalloc

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.model_selection import cross_val_score

from ssl_core import HarmonicFunction, LabelPropagation, record
from ssl_core.estimator import FitWarning
from ssl_core.inside import Moment
from ssl_core.panes import Words
from ssl_core.solvers.graphs import knn_graph

from .test_graph_inside import blobs

MODELS = [LabelPropagation("precomputed", alpha=0.9), HarmonicFunction("precomputed")]
# Zachary 1977: each member's friends with a higher number, and those who followed the instructor, member 1.
FRIENDS = (
    "1 2 3 4 5 6 7 8 9 11 12 13 14 18 20 22 32; 2 3 4 8 14 18 20 22 31; 3 4 8 9 10 14 28 29 33; 4 8 13 14; 5 7 11; "
    "6 7 11 17; 7 17; 9 31 33 34; 10 34; 14 34; 15 33 34; 16 33 34; 19 33 34; 20 34; 21 33 34; 23 33 34; "
    "24 26 28 30 33 34; 25 26 28 32; 26 32; 27 30 34; 28 34; 29 32 34; 30 33 34; 31 33 34; 32 33 34; 33 34"
)
CLUBS = np.isin(np.arange(1, 35), [*range(1, 10), 11, 12, 13, 14, 17, 18, 20, 22], invert=True).astype(int)
LEADERS = [0, *[-1] * 32, 1]


def karate():
    W = np.zeros((34, 34))
    for member, *friends in (np.array(row.split(), int) - 1 for row in FRIENDS.split(";")):
        W[member, friends] = 1
    return W + W.T


@pytest.mark.parametrize("form", [np.array, sparse.csr_array, sparse.coo_matrix])
@pytest.mark.parametrize("model", MODELS)
def test_two_labels_split_the_karate_club(model, form):
    model = clone(model)
    log = record(model, form(karate()), LEADERS)
    assert (model.transduction_ == CLUBS).sum() == 33
    assert log[1].key == "given graph" and "78 edges" in log[1].sentence and log[1].lines == (1,)
    for frame in log[1:]:
        assert "nan" not in str([str(text) for text in model.explain(log, frame.index, 8)])
        for view in model.inside:
            assert not isinstance(view.show(Moment(log, frame, np.zeros((34, 2)), CLUBS)), Words)


@pytest.mark.parametrize("model", MODELS)
def test_it_agrees_with_the_graph_built_from_points_whatever_its_scale_and_diagonal(model):
    X, y = blobs(80)
    W = 50 * knn_graph(X, 8).weights + sparse.eye_array(80)
    before, given = W.copy(), clone(model).fit(W, y)
    built = clone(model).set_params(graph="knn", **given.chosen_).fit(X, y)
    assert given.label_distributions_ == pytest.approx(built.label_distributions_, abs=1e-5)
    assert (before != W).nnz == 0


def test_new_points_get_the_vote_of_their_weights():
    model, weights = HarmonicFunction("precomputed").fit(karate(), LEADERS), np.zeros((2, 34))
    weights[0, [0, 33]] = 1, 3
    right = np.array([[0.25, 0.75], model.label_distributions_.mean(axis=0)])
    assert model.predict_proba(weights) == pytest.approx(right)
    assert model.predict_proba(sparse.csr_array(weights)) == pytest.approx(right)
    assert cross_val_score(model, karate(), CLUBS, cv=5).mean() > 0.8


def test_an_unreached_point_gets_the_commonest_class():
    W = np.zeros((4, 4))
    W[1, 2] = W[2, 1] = 1
    with pytest.warns(FitWarning, match=r"\(x4\).*commonest"):
        model = LabelPropagation("precomputed").fit(W, [0, 1, -1, -1])
    assert model.transduction_.tolist() == [0, 1, 1, 1] and model.unreached_.tolist() == [0, 0, 0, 1]


def test_a_sparse_graph_is_never_made_dense():
    n = 20_000
    W, y = sparse.diags_array([np.ones(n - 1)] * 2, offsets=[-1, 1]), [0, *[-1] * (n - 2), 1]
    model = HarmonicFunction("precomputed", max_iter=2)
    tracemalloc.start()
    record(model, W, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < n * n / 10 and model.label_distributions_[:, 1] == pytest.approx(np.linspace(0, 1, n), abs=1e-3)


@pytest.mark.parametrize(
    ("W", "params", "cause"),
    [
        (np.ones((2, 3)), {}, "2 × 3"),
        ([[0, -1], [-1, 0]], {}, "negative"),
        ([[0, 1], [0, 0]], {}, "symmetric"),
        (np.ones((2, 2)), {"induction": "retrain"}, "only get a vote"),
    ],
)
def test_a_bad_graph_is_refused_with_its_cause(W, params, cause):
    with pytest.raises(ValueError, match=cause):
        LabelPropagation("precomputed", **params).fit(W, [0, 1])
