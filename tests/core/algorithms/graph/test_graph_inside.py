"""The graph methods' inside views, objectives and remedies, against dense arithmetic written from the book."""

import re
import warnings

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.base import clone
from sklearn.datasets import make_blobs, make_moons

from ssl_core import HarmonicFunction, LabelPropagation, record
from ssl_core.inside import Moment
from ssl_core.panes import Words
from ssl_core.solvers.graphs import knn_graph

pytestmark = pytest.mark.filterwarnings("ignore::ssl_core.estimator.FitWarning")
SIGMA, ALPHA = 1.5, 0.8
METHODS = [LabelPropagation("full", sigma=SIGMA, alpha=ALPHA), HarmonicFunction("full", sigma=SIGMA)]


def blobs(n, classes=3):
    X, truth = make_blobs(n, centers=classes, center_box=(-4, 4), random_state=1)
    y = np.full(n, -1)
    y[np.unique(truth, return_index=True)[1]] = range(classes)
    return X, y


def moment(log, index, point=None):
    return Moment(log, log[index], log.X[:, :2], np.full(len(log.X), -1), point)


def shown(log, view, index, point=None):
    return next(each for each in log.algorithm.inside if each.name == view).show(moment(log, index, point))


class Book:
    """W, the matrix that multiplies the scores, and the scores after any round."""

    def __init__(self, model, X, y):
        self.is_harmonic, self.free = isinstance(model, HarmonicFunction), y < 0
        self.W = np.exp(-cdist(X, X, "sqeuclidean") / (2 * SIGMA**2)) - np.eye(len(X))
        self.d, self.Y = self.W.sum(axis=1), np.eye(y.max() + 1)[y] * (y >= 0)[:, None]
        self.S = self.W / np.sqrt(np.outer(self.d, self.d))

    def scores(self, t):
        F = np.where(self.free[:, None] & self.is_harmonic, 1 / self.Y.shape[1], self.Y)
        for _ in range(5000 if t is None else t):
            if self.is_harmonic:
                F = np.where(self.free[:, None], self.W @ F / self.d[:, None], self.Y)
            else:
                F = ALPHA * self.S @ F + (1 - ALPHA) * self.Y
        return F


def rounds(log):
    return [(frame.index, frame.say.get("t")) for frame in log[2:-1]]


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("model", METHODS)
def test_a_dozen_points_show_the_matrices_and_one_product(model, classes):
    X, y = blobs(12, classes)
    log, book, point = record(clone(model), X, y), Book(model, X, y), int(y.argmin())
    M = book.W if book.is_harmonic else book.S
    to_columns = [[-1], [1]] if book.is_harmonic and classes == 2 else np.eye(classes)
    for index, t in rounds(log)[1:]:
        group = shown(log, "matrix", index, point)
        square, *scores = group.panes
        order, old, new = square.rows.points, book.scores(t and t - 1) @ to_columns, book.scores(t) @ to_columns
        assert sorted(order) == list(range(12)) and order[square.rows.lit] == point
        assert square.values == pytest.approx(M[np.ix_(order, order)]) and len(scores) == (
            2 if t and new.shape[1] == 1 else 1
        )
        assert scores[0].values == pytest.approx(old[order], abs=1e-8)
        assert all(pane.values == pytest.approx(new[order], abs=1e-8) for pane in scores[1:])
        c = new[point].argmax()
        assert scores[0].columns.lit == (c if new.shape[1] > 1 else None)
        said = str(group.note).replace("−", "-")
        assert said.endswith(f"= {new[point, c]:.2g}")
        written = [(float(a), float(b)) for a, b in re.findall(r"([\d.e-]+)\xa0×\xa0([\d.e-]+)", said)]
        sizes = np.abs(M[point] * old[:, c])
        largest = [j for j in np.argsort(-sizes)[:2] if sizes[j]]
        assert written == [(float(f"{M[point, j]:.2g}"), float(f"{old[j, c]:.2g}")) for j in largest]


def test_the_rows_are_in_blocks_by_class_or_with_the_labeled_first():
    X, y = blobs(60)
    model = LabelPropagation()
    rows = shown(record(model, X, y), "matrix", 1).panes[0].rows
    assert model.transduction_[rows.points].tolist() == sorted(model.transduction_)
    assert [size for size, _ in rows.blocks] == np.bincount(model.transduction_).tolist()
    rows = shown(record(HarmonicFunction(), X, y), "matrix", 1).panes[0].rows
    (labeled, _), (unlabeled, _) = rows.blocks
    assert set(rows.points[:labeled]) == set(np.flatnonzero(y >= 0)) and unlabeled == 57


def test_many_points_share_rows_that_keep_their_average():
    X, y = blobs(480, 2)
    model = clone(METHODS[0]).set_params(graph="knn")
    square, scores = shown(record(model, X, y), "matrix", -1).panes
    assert len(square.values) <= 242 and "2 points a row" in str(square.title)
    W = knn_graph(X, 8, SIGMA).weights.toarray()
    S, Y = W / np.sqrt(np.outer(W.sum(axis=1), W.sum(axis=1))), np.eye(2)[y] * (y >= 0)[:, None]
    F = (1 - ALPHA) * np.linalg.solve(np.eye(480) - ALPHA * S, Y)
    assert scores.values.mean(axis=0) == pytest.approx(F.mean(axis=0), rel=0.01)


@pytest.mark.parametrize("model", METHODS)
def test_the_neighbors_bars_add_up_to_the_scores(model):
    X, y = blobs(20)
    log, book = record(clone(model), X, y), Book(model, X, y)
    for point in (int(y.argmin()), *([] if book.is_harmonic else [int(y.argmax())])):
        for index, t in rounds(log)[1:]:
            *parts, total = shown(log, "neighbors", index, point).bars
            F, j = book.scores(t)[point], parts[0].point
            factor = book.W[point, j] / book.d[point] if book.is_harmonic else ALPHA * book.S[point, j]
            assert total.lengths == pytest.approx(F / F.sum(), abs=1e-8)
            assert sum(bar.lengths for bar in parts) == pytest.approx(total.lengths, abs=1e-8)
            assert parts[0].lengths == pytest.approx(factor * book.scores(t and t - 1)[j] / F.sum(), abs=1e-8)
            assert [str(bar.words) for bar in parts] == [f"{bar.lengths.sum():.0%}" for bar in parts]
            assert total.words.values == {"share": pytest.approx(F.max() / F.sum()), "c": F.argmax()}
        edges = shown(log, "neighbors", 1, point).bars
        assert [bar.point for bar in edges] == np.argsort(-book.W[point])[:6].tolist()
        assert [bar.lengths[0] for bar in edges] == pytest.approx(np.sort(book.W[point])[::-1][:6])


@pytest.mark.parametrize("model", METHODS)
def test_the_objective_has_the_books_terms_and_falls(model):
    X, y = blobs(20)
    log, book, totals = record(clone(model), X, y), Book(model, X, y), []
    assert {term.value for term in model.objective(moment(log, 1)).terms} == {None}
    for index, t in rounds(log):
        F, values = book.scores(t), [term.value for term in model.objective(moment(log, index)).terms]
        right = [np.trace(F.T @ (np.eye(20) - book.S) @ F), (1 - ALPHA) / ALPHA * ((F - book.Y) ** 2).sum()]
        if book.is_harmonic:
            right = [(book.W * cdist(F, F, "sqeuclidean")).sum()]
        assert values == pytest.approx(right, abs=1e-7)
        totals.append(sum(right))
    assert (np.diff(totals) < 1e-9).all()


def test_the_energy_of_two_classes_is_the_books_formula_for_the_f_that_is_shown():
    X, y = blobs(12, 2)
    log = record(clone(METHODS[1]), X, y)
    for index in range(2, len(log)):
        square, *_, scores = shown(log, "matrix", index).panes
        (term,), f = HarmonicFunction.objective(moment(log, index)).terms, scores.values
        assert term.latex == r"\frac{1}{2}\sum_{i=1}^m\sum_{j=1}^m W_{ij}(f_i-f_j)^2" and f[:2, 0].tolist() == [-1, 1]
        assert term.value == pytest.approx((square.values * (f - f.T) ** 2).sum() / 2)


@pytest.mark.parametrize("model", [LabelPropagation(), HarmonicFunction()])
def test_no_sentence_or_bar_has_a_number_with_an_exponent(model):
    X, truth = make_moons(200, noise=0.05, random_state=0)
    log = record(model, X, np.where(np.arange(200) < 2, truth, -1))
    for frame in log[1:]:
        words = [frame.sentence, *(str(bar.words) for bar in shown(log, "neighbors", frame.index).bars)]
        assert not re.search(r"\de", " ".join(words))


AWKWARD = {
    "two points": ([[0, 0], [1, 1]], [0, 1], {}),
    "copies": (np.zeros((9, 2)), [0, 1, *[-1] * 7], {}),
    "no edges": (*blobs(12), {"sigma": 1e-4}),
    "pieces": (*blobs(40), {"n_neighbors": 1}),
    "a long chain": (np.c_[np.arange(300.0), np.zeros(300)], [0, 1, *[-1] * 298], {"n_neighbors": 2, "max_iter": 9}),
    "many classes": (np.random.default_rng(0).normal(size=(30, 5)), [*range(12), *[-1] * 18], {"max_iter": 3}),
}


@pytest.mark.parametrize("model", [LabelPropagation(alpha=0.01), HarmonicFunction(max_iter=9)])
@pytest.mark.parametrize("scene", AWKWARD)
def test_every_view_can_be_built_at_every_step(model, scene):
    X, y, params = AWKWARD[scene]
    log = record(clone(model).set_params(**params), X, y, new_points=np.asarray(X)[:1])
    with warnings.catch_warnings(action="error"):
        for index in range(len(log)):
            assert all(np.isfinite(term.value or 0) for term in model.objective(moment(log, index)).terms)
            for view in model.inside:
                for point in (None, 0, len(X) - 1):
                    pane = view.show(moment(log, index, point))
                    words = [pane.note, *(bar.words for bar in getattr(pane, "bars", ()))]
                    assert "nan" not in str(words) and (isinstance(pane, Words) or any(words))


def test_a_large_graph_says_why_it_has_no_view():
    log = record(LabelPropagation(max_iter=1), *blobs(5001))
    assert "up to 5,000 points" in str(shown(log, "matrix", -1).paragraphs[0])


@pytest.mark.parametrize(
    ("model", "change"),
    [
        (LabelPropagation(n_neighbors=2), {"n_neighbors": 8}),
        (HarmonicFunction(sigma=1e-3), {"sigma": "auto"}),
        (HarmonicFunction("full", sigma=30), {"sigma": "auto"}),
    ],
)
def test_a_remedy_mends_its_warning(model, change):
    X, truth = make_moons(120, noise=0.05, random_state=0)
    y = np.full(120, -1)
    y[np.flatnonzero(truth == 0)[:3]], y[truth.argmax()] = 0, 1
    assert model.fit(X, y).warnings_ and model._remedies[0].params == change
    assert not model.set_params(**change).fit(X, y).warnings_


def test_an_island_without_a_label_has_no_remedy():
    X, truth = make_blobs(150, centers=[(0, 0), (50, 0), (0, 50)], random_state=0)
    model = LabelPropagation().fit(X, np.where(truth < 2, truth, -1))
    assert model.warnings_ and not model._remedies
