"""Code in the forms that the book's figures suggest gets the right things, and its answers reach the right points."""

import sys
import textwrap
from contextlib import nullcontext
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import sparse
from scipy.special import softmax

from ssl_core import record, show
from ssl_core.checking.examination import Examination
from ssl_core.own.loading import as_algorithm
from ssl_core.runs.running import run_to_end, setup_for
from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.edges import as_edges
from ssl_core.scenes.scene import Scene
from ssl_core.text import InputError

X = np.array([[0.2, 0], [5, 0], [5.2, 1], [0, 1], [0.1, 2], [4.9, 2], [5.1, 3]])
Y = np.array([-1, 1, -1, 0, -1, -1, -1])
TRUTH = [0, 1, 1, 0, 0, 1, 1]
HEAD = """import numpy as np
from ssl_core import show
def nearest(A, B):
    return ((A[:, None] - B) ** 2).sum(axis=2).argmin(axis=1)
"""


@pytest.fixture
def written(tmp_path):
    def write(text):
        (tmp_path / "mine.py").write_text(HEAD + textwrap.dedent(text), encoding="utf-8")
        return str(tmp_path / "mine.py")

    return write


FORMS = {
    "apart": "def f(X_l, y_l, X_u):\n assert sorted(y_l) == [0, 1]\n return y_l[nearest(X_u, X_l)]",
    "apart, in another order": "def f(Xu, *, Xl, yl): return np.r_[yl, yl[nearest(Xu, Xl)]]",
    "X and y beside X_u": "def f(X, y, X_unlabeled): return y[nearest(X_unlabeled, X)]",
    "signs": "def tsvm(Xl, yl, Du, Cl, Cu):\n assert sorted(yl) == [-1, 1] and Cu < Cl\n return yl[nearest(Du, Xl)]",
    "its own signs": "def tsvm(Xl, yl, Xu): return (2 * yl - 1)[nearest(Xu, Xl)]",
    "signs, and 0 for none": "def f(X, y):\n 'y is ±1'\n return y[y != 0][nearest(X, X[y != 0])]",
    "classes, though an SVM": "def svm(X, y):\n L = (y == 0) | (y == 1)\n return y[L][nearest(X, X[L])]",
    "signs returned": "def f(X, y): return np.where(y[y >= 0][nearest(X, X[y >= 0])] == 1, 1.0, -1.0)",
    "labeled rows first": "def f(X, y_l): return y_l[nearest(X, X[: len(y_l)])]",
    "their number": "def f(X, y, l): return y[nearest(X[l:], X[:l])]",
    "seeds by row": "def f(X, seed_idx, seed_labels): return seed_labels[nearest(X, X[seed_idx])]",
    "Dl as pairs": "def tsvm(Dl, Du):\n X, y = zip(*Dl)\n assert min(y) == -1\n return np.take(y, nearest(Du, X))",
    "Dl as a tuple": "def f(Dl, Du):\n X, y = Dl\n return y[nearest(Du, X)]",
    "Dl as a table": "def f(D_l, D_u): return D_l[:, -1][nearest(D_u, D_l[:, :-1])]",
    "Dl beside its labels": "def f(Dl, yl, Du): return yl[nearest(Du, Dl)]",
    "S as lists": "def f(D, S, k): return nearest(D, [D[S[j]].mean(axis=0) for j in range(k)])",
    "S as a dict": "def f(X, seeds): return nearest(X, [np.mean(X[rows], 0) for j, rows in seeds.items()])",
    "S by its keys": "def f(D, S): return nearest(D, [np.mean([D[i] for i in S[j]], 0) for j in S])",
    "S as points": "def f(D, S, k): return nearest(D, [np.mean(s, axis=0) for s in S])",
    "S as a dict of points": "def f(D, S): return nearest(D, [np.array(s).mean(0) for j, s in S.items()])",
    "edges that may be absent": "def f(X, y, edges=None): return nearest(X, X[[3, 1]]) if edges is None else y",
    "edges as a setting": "def f(X, y, edges=3): return nearest(X, X[[edges, 1]])",
    "k": "def f(X, k, y): return nearest(X, np.array([X[y == j].mean(axis=0) for j in range(k)]))",
    "a tuple": "def f(X, y): return X[[3, 1]], nearest(X, X[[3, 1]]), 4, [0.5] * 7",
    "clusters": "def f(X, y): return [list(np.flatnonzero(nearest(X, X[[3, 1]]) == j)) for j in (0, 1)]",
    "a column": "def f(X, y): return nearest(X, X[[3, 1]])[:, None]",
    "a model": "from sklearn.svm import SVC\ndef f(Xl, yl, Xu): return SVC().fit(Xl, yl)",
    "a class, apart": """
        class TSVM:
            def __init__(self, Cl, Cu=0.1): pass
            def fit(self, X_l, y_l, X_u): self.X, self.y = X_l, y_l
            def predict(self, X): return self.y[nearest(X, self.X)]
    """,
    "a class without predict": """
        class Means:
            def __init__(self, n_clusters): self.k = n_clusters
            def fit(self, X, y): self.labels_ = nearest(X, np.array([X[y == j][0] for j in range(self.k)]))
    """,
    "a class beside its helper": """
        def closeness(X, y=None): return -((X[:, None] - y) ** 2).sum(axis=2)
        class Mine:
            def fit(self, X, y): self.X, self.y = X[y >= 0], y[y >= 0]
            def predict(self, X): return self.y[[row.argmax() for row in (closeness(x[None], self.X) for x in X)]]
    """,
    "a function beside its demos": """
        def f(X, y): return nearest(X, X[[3, 1]])
        def plot_result(X, y): return 1 / 0
        def run_experiment(X, y): return f(X, y).mean()
        def pairwise_distances(X, y): return 1 / 0
    """,
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_labels_the_right_points(written, form):
    assert record(written(FORMS[form]), X, Y)[-1].labels.tolist() == TRUTH


@pytest.mark.parametrize("head", ["X, y, edges, weights", "edges, y, weights", "X, y, l, edges=None, weights=None"])
def test_a_function_gets_the_given_edges_in_its_own_row_numbers(written, head):
    text = f"""
    def f({head}):
        for (i, j), w in zip(edges, weights):
            if w > 1:
                y[i] = y[j] = max(y[i], y[j])
        return y
    """
    edges = as_edges([(0, 1, 2), (2, 3, 2), (1, 4, 2), (3, 5, 2), (3, 6, 2), (0, 3, 1)], 7)
    last = run_to_end(Scene(X, Y, edges=edges), setup_for(written(text))).log[-1]
    assert last.labels.tolist() == [1, 1, 0, 0, 1, 0, 0] and len(last.edges.pairs) == 6


def test_code_that_finds_its_seeds_by_their_coordinates_passes_the_check(written):
    text = """
    def seeded(D, S, k):
        mu = np.array([np.mean(S[j], axis=0) for j in range(k)])
        while True:
            C = nearest(D, mu)
            for j in range(k):
                C[[i for i, x in enumerate(D) if any(np.array_equal(x, s) for s in S[j])]] = j
            old, mu = mu, np.array([D[C == j].mean(axis=0) for j in range(k)])
            if np.array_equal(old, mu):
                return C
    """
    verdict = Examination(setup_for(written(text)), "seeded-kmeans").verdict()
    assert verdict.ok and verdict.scenes > 100


@pytest.mark.parametrize("line", ["X, k, must_link, cannot_link", "D, must_link, cannot_link, k", "D, M, C, k"])
def test_k_is_the_scenes_number_of_classes_unless_it_is_set(written, line):
    points, must = ("X", "must_link") if "X" in line else ("D", "M" if "M" in line else "must_link")
    text = f"def f({line}):\n assert (0, 1) in {must} and (0, 2) not in {must}\n return np.arange(len({points})) % k"
    scene, setup = builtin("blobs", 30, None, 0, 0).with_link_toggled(0, 1, True), setup_for(written(text))
    assert max(run_to_end(scene, setup).final_labels()) == 2
    assert max(run_to_end(scene, replace(setup, params={"k": 5})).final_labels()) == 4


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("def f(Dl, Du): return nearest(Dl, Du)", r"not clear what Dl is.*def f\(X_l, y_l, X_u\)"),
        ("def f(W, y): return nearest(W, W)", r"not clear what W is.*def f\(X, y\)"),
        ("def f(X1, X2): return nearest(X1, X2)", "not clear what X2 is"),
        ("class T:\n def fit(self, X1, Y1, X2): pass", r"what X2 is.*def fit\(self, X_l, y_l, X_u\)"),
        ("def f(X, S, k): return nearest(X, S)", "not clear what S is"),
        ("def f(D, S):\n mu = [np.mean(s, axis=0) for s in S]\n return nearest(np.r_[D, S[0]], mu)", "what S is"),
        ("def f(X, y, edges): return y", "this data has none"),
        ("def f(D, S, k): return nearest(D, [D[i] for i in S])", "not clear what S is"),
        ("def f(Dl, Du): return nearest([x for x, y in Dl] + Du, Du)", "not clear what Dl is"),
        ("def f(X, y, k): return nearest(X, X).mean().argsort()[:k]", "k needs a default"),
        ("def f(X_l, y_l): return nearest(X_l, X_l)", "must take all the points"),
        ("def a(X, y): return y\nclass B:\n def fit(self, X, y): pass", "several algorithms: a, B"),
        ("", "has no algorithm"),
    ],
)
def test_what_is_not_clear_is_not_guessed(written, text, message):
    file = written(text + "\ndistances = nearest\ndel nearest" * (not text))
    with pytest.raises(InputError, match=message):
        record(file, X, Y)


def test_it_says_how_the_function_was_read(written):
    assert str(as_algorithm(written(FORMS["signs"])).description.reading) == (
        "tsvm is called with Xl = the labeled points, yl = the labels as −1 and +1, Du = the unlabeled points, "
        "Cl = 1, Cu = 0.001."
    )
    assert as_algorithm(lambda X, y: y).description.reading is None
    with pytest.raises(InputError, match="there are 3 classes.*# classes from 0"):
        record(written(FORMS["signs"]), X, [2, *Y[1:]])
    said = "def svm(Xl, yl, Xu):\n # classes from 0\n return yl[nearest(Xu, Xl)]"
    assert record(written(said), X, [2, *Y[1:]])[-1].labels[0] == 2


SEEDED = """
def seeded(X, y, k=3):
    labels = y
    while True:
        before, labels = labels, nearest(X, np.array([X[labels == c].sum(0) / sum(labels == c) for c in range(k)]))
        if ((labels := np.where(y < 0, labels, y)) == before).all():
            return labels
"""
SEEDED_BY_SIGNS = """
def seeded(Xl, yl, Xu):
    "yl is ±1"
    X, y = np.vstack([Xl, Xu]), np.r_[yl, np.zeros(len(Xu))]
    while ((yu := 2 * nearest(Xu, np.array([X[y == c].mean(axis=0) for c in (-1, 1)])) - 1) != y[len(yl) :]).any():
        y[len(yl) :] = yu
    return yu
"""


@pytest.mark.parametrize("text", [SEEDED, SEEDED_BY_SIGNS], ids=["k=3", "signs"])
def test_a_check_does_not_hold_the_scenes_number_of_classes_against_right_code(written, text):
    verdict = Examination(setup_for(written(text)), "seeded-kmeans").verdict()
    assert verdict.ok and verdict.agree > 50


def test_steps_of_points_that_were_passed_apart_land_on_the_scenes_rows():
    def tsvm(X_l, y_l, X_u):
        show(np.array([-1, 0, 0, 0, 1]), focus=4, edges=[(0, 2)])
        return np.ones(5)

    frame = record(tsvm, X, Y)[0]
    assert frame.labels.tolist() == [0, 1, -1, 0, -1, -1, 1]
    assert (frame.focus.points.tolist(), frame.edges.pairs.tolist()) == ([6], [[1, 0]])


def test_a_class_shows_its_steps_from_fit():
    class Mine:
        def __init__(self, rounds=5):
            self.rounds = rounds

        def fit(self, X, y):
            for t in range(self.rounds):
                show(np.maximum(y, 0), f"round {t}")

        def predict(self, X):
            return np.zeros(len(X), int)

    log = record(Mine, X, Y)
    assert [frame.sentence for frame in log] == [f"round {t}" for t in range(5)]
    assert "show(" in log.guide.pseudocode[log[0].lines[0] - 1] and log.params == {"rounds": 5}
    assert len(record(Mine(2), X, Y)) == 2


def test_show_draws_means_gaussians_and_edges():
    means, W = X[[3, 1]], np.zeros((7, 7))
    W[0, 3], W[2, 1], W[4, 4] = 2, 1, 9

    def mine(X, y):
        show(y, means=means, edges=W)
        show(y, means=[means[0], [np.nan, np.nan]], edges=sparse.csr_array(W))
        show(y, means=means, covariances=[np.eye(2), 2 * np.eye(2)], edges=12)
        return y

    first, second, third = record(mine, X, Y)
    assert (first.centers.positions == means).all() and first.field.scores(X).argmax(axis=1).tolist() == TRUTH
    for frame in (first, second):
        assert (frame.edges.pairs.tolist(), frame.edges.weights.tolist()) == ([[0, 3], [1, 2]], [1, 0.5])
    assert list(second.centers.classes) == [0]
    assert third.gaussians.covariances[1, 0, 0] == 2 and third.metrics["edges"] == 12
    for wrong in ({"means": [1, 2]}, {"means": means, "covariances": [1, 2]}, {"edges": [(0, 7)]}):
        with pytest.raises(InputError, match=f"{[*wrong][-1]} takes"):
            record(lambda X, y, wrong=wrong: show(y, **wrong), X, Y)


class Tensor:
    """Like one that has a gradient, it refuses NumPy."""

    def __init__(self, values, dtype=None):
        self.tolist = np.asarray(values).tolist

    def detach(self):
        return self

    def __array__(self, *_, **__):
        raise RuntimeError("Can't call numpy() on Tensor that requires grad.")


class Module:
    training = True

    def parameters(self):
        return iter(())

    def modules(self):
        return [self]

    def eval(self):
        self.training = False

    def __call__(self, points):
        assert not self.training
        return Tensor(np.outer(np.array(points.tolist())[:, 0] - 2.5, [-1, 1]))


def test_a_pytorch_module_is_a_model_and_a_tensor_a_number(monkeypatch):
    torch = SimpleNamespace(nn=SimpleNamespace(Module=Module), no_grad=nullcontext, tensor=Tensor, float32=None)
    monkeypatch.setitem(sys.modules, "torch", torch)
    net = Module()

    def mine(X, y):
        show(Tensor(TRUTH), model=net, loss=Tensor(0.25), focus=Tensor([2]))
        return Tensor(TRUTH)

    (frame,) = record(mine, X, Y)
    assert frame.metrics["loss"] == 0.25 and frame.labels.tolist() == TRUTH and net.training
    assert frame.field.scores(X) == pytest.approx(softmax(np.outer(X[:, 0] - 2.5, [-1, 1]), axis=1), abs=1e-3)
