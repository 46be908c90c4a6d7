"""Sparse points and raw text: the same results as from dense points, with no dense copy."""

import tracemalloc

import numpy as np
import pytest
from scipy import sparse
from scipy.special import logsumexp, softmax
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import normalize
from sklearn.svm import SVC
from sklearn.utils import get_tags
from sklearn.utils.estimator_checks import check_estimator

from ssl_core import (
    TSVM,
    ConstrainedKMeans,
    CoTraining,
    HarmonicFunction,
    LabelPropagation,
    NaiveBayesEM,
    SeededKMeans,
    SelfTraining,
    TriTraining,
    UncertaintySampling,
    record,
)
from ssl_core.algorithms import catalog
from ssl_core.solvers.learners import LEARNERS
from ssl_core.solvers.sparse_svm import SparseSvm
from ssl_core.solvers.svm import Svm, svm_for

pytestmark = pytest.mark.filterwarnings("ignore::ssl_core.estimator.FitWarning", "error::RuntimeWarning")


def documents(n=60, words=40, classes=2, length=15, labels=4, seed=0):
    """Each class prefers words of its own."""
    random, truth = np.random.default_rng(seed), np.arange(n) % classes
    drawn = random.integers(words, size=(n, length))
    topical = classes * random.integers(20 // classes, size=drawn.shape) + truth[:, None]
    drawn = np.where(random.random(drawn.shape) < 0.4, topical, drawn)
    X = sparse.csr_array((np.ones(drawn.size), (np.arange(n).repeat(length), drawn.ravel())), (n, words))
    return X, np.where(np.arange(n) < labels * classes, truth, -1), truth


def result(model):
    return model.transduction_ if hasattr(model, "classes_") else model.labels_


TAKERS = [
    TSVM(),
    TSVM(kernel="rbf"),
    NaiveBayesEM(model="multinomial"),
    *[SelfTraining(name) for name in LEARNERS if name != "tree"],
    SelfTraining(strategy="ramp"),
    UncertaintySampling(),
    TriTraining(),
    CoTraining(views="1-10/11-40"),
    CoTraining(differ_by="algorithms"),
    *[LabelPropagation(induction=way) for way in ("vote", "rebuild", "retrain")],
    HarmonicFunction(graph="full"),
    SeededKMeans(),
    ConstrainedKMeans(2),
]


@pytest.mark.parametrize("model", TAKERS, ids=repr)
def test_sparse_points_give_what_dense_ones_do(model):
    X, y, _ = documents(classes=3)
    X.data *= np.random.default_rng(0).uniform(0.5, 1.5, X.nnz)  # Whole counts would tie in their distances.
    stored = X.copy()
    dense, fitted = clone(model).fit(X.toarray(), y), clone(model).fit(sparse.coo_matrix(X), y)
    assert np.array_equal(result(fitted), result(dense))
    assert np.array_equal(fitted.predict(X * 1.01), dense.predict(X.toarray() * 1.01))
    assert np.array_equal(fitted.predict(X.toarray() * 1.01), fitted.predict(X * 1.01))
    log = record(clone(model), X, y)
    assert sparse.issparse(log.X) and np.array_equal(log[-1].labels, result(dense))
    assert all(frame.sentence for frame in log) and type(model).explain(log, len(log) - 1, 30)
    assert (stored != X).nnz == 0 and X.data.flags.writeable


@pytest.mark.parametrize(
    "model",
    [
        TSVM(swaps_per_step=50),
        NaiveBayesEM(model="multinomial"),
        SelfTraining("linear-svm"),
        SelfTraining("naive-bayes"),
        LabelPropagation(),
        SeededKMeans(),
        ConstrainedKMeans(2),
    ],
    ids=repr,
)
def test_no_dense_copy_is_made(model):
    X, y, _ = documents(600, 20_000)
    tracemalloc.start()
    clone(model).fit(X, y).predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 600 * 20_000 / 5


@pytest.mark.parametrize("name", [n for n, a in catalog.algorithms().items() if not get_tags(a()).input_tags.sparse])
def test_the_others_refuse_and_say_what_to_do(name):
    X, y, _ = documents()
    with pytest.raises(ValueError, match=r"cannot take sparse data.*(TruncatedSVD|multinomial|views)"):
        catalog.algorithm(name)().fit(X, y)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("unit_rows", [True, False])
def test_the_tolerant_solver_follows_libsvm_as_labels_and_costs_change(seed, unit_rows):
    X, y, truth = documents(150, 500, seed=seed)
    X.data[: X.indptr[1]] = 0  # An empty document.
    X = normalize(X) if unit_rows else X
    svm, signs = SparseSvm(X), 2.0 * truth - 1
    for step, cost in enumerate([0, 1e-3, 0.1, 1, 1, 10]):
        signs[20 + step] *= -1
        costs = np.where(y >= 0, 1.0, cost)
        svm.solve(signs, costs)
        used = costs > 0
        exact = SVC(kernel="linear", tol=1e-8).fit(X.toarray()[used], signs[used], costs[used])
        assert svm.converged and svm.scores == pytest.approx(exact.decision_function(X.toarray()), abs=0.03)
        assert svm.field().scores(X)[:, 1] == pytest.approx(svm.scores)


def test_tsvm_on_large_sparse_data_lowers_its_objective_at_every_swap_and_beats_the_svm():
    X, y, truth = documents(400, 3000, length=8, labels=3)
    X = sparse.csr_array(normalize(X))
    assert isinstance(svm_for(X), SparseSvm) and isinstance(svm_for(X[:20]), Svm)
    model = TSVM(start="share")
    log = record(model, X, y)
    drops = [log[f.index - 3].metrics["objective"] - f.metrics["objective"] for f in log if f.key == "refit"]
    assert drops and min(drops) >= 0 and model.converged_
    alone = SVC(kernel="linear").fit(X[:6].toarray(), y[:6])
    assert model.score(X, truth) > alone.score(X.toarray(), truth)
    assert (X @ model.coef_.T + model.intercept_).ravel() == pytest.approx(model.decision_function(X))


@pytest.mark.parametrize("smoothing", [None, 0.1])
def test_multinomial_model_with_every_label_is_scikit_learns(smoothing):
    X, _, truth = documents(61, classes=3)
    ours = NaiveBayesEM(model="multinomial", smoothing=smoothing).fit(X, truth)
    theirs = MultinomialNB(alpha=smoothing or ours.smoothing_).fit(X, truth)
    assert ours.feature_log_prob_ == pytest.approx(theirs.feature_log_prob_)
    assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X))


def test_multinomial_em_follows_an_em_around_scikit_learns_model():
    X, y, truth = documents(200, 300, classes=3, labels=2)
    ours = NaiveBayesEM(model="multinomial", smoothing=1).fit(X, y)
    theirs = first = MultinomialNB().fit(X[y >= 0], y[y >= 0])
    for likelihood in ours.log_likelihoods_:
        gamma = np.where(y[:, None] >= 0, np.eye(3)[y], softmax(theirs.predict_joint_log_proba(X), axis=1))
        theirs = MultinomialNB().fit(sparse.vstack([X] * 3), np.arange(3).repeat(200), gamma.T.ravel())
        joint, prior = theirs.predict_joint_log_proba(X), (theirs.feature_log_prob_ + np.log(300)).sum()
        expected = joint[y >= 0, y[y >= 0]].sum() + logsumexp(joint[y < 0], axis=1).sum() + prior
        assert likelihood == pytest.approx(expected)
    assert ours.feature_log_prob_ == pytest.approx(theirs.feature_log_prob_)
    assert ours.n_iter_ > 2 and (np.diff(ours.log_likelihoods_) >= 0).all()
    assert ours.score(X, truth) > first.score(X, truth)


def test_multinomial_steps_light_only_lines_that_are_shown():
    X, y, _ = documents()
    log = record(NaiveBayesEM(model="multinomial"), X, y)
    assert {line for frame in log for line in frame.lines} <= set(log.guide.lines_in_use(log.params))
    assert not any("bin" in frame.sentence for frame in log)


def test_multinomial_model_refuses_negative_counts_and_passes_scikit_learns_checks():
    X, y, _ = documents()
    with pytest.raises(ValueError, match="cannot be counts"):
        NaiveBayesEM(model="multinomial").fit(-X, y)
    expected = {"check_classifiers_classes": "It uses -1 as a class."}
    check_estimator(NaiveBayesEM(model="multinomial"), expected_failed_checks=expected, on_skip=None)


def texts():
    X, y, truth = documents()
    return [" ".join(f"word{w}" for w in np.arange(40).repeat(row.astype(int))) for row in X.toarray()], y, truth


@pytest.mark.parametrize("container", [list, np.array])
def test_self_training_takes_raw_text(container):
    (X, y, _), pipeline = texts(), make_pipeline(CountVectorizer(), MultinomialNB())
    ours = SelfTraining(pipeline).fit(container(X), y)
    theirs = clone(pipeline).fit(X[:8], y[:8])
    labels = y.copy()
    while (sure := (labels < 0) & (theirs.predict_proba(X).max(axis=1) > 0.75)).any():
        labels[sure] = theirs.predict(X)[sure]
        theirs = clone(pipeline).fit(np.array(X)[labels >= 0], labels[labels >= 0])
    assert ours.n_iter_ > 0 and ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X))
    assert ours.estimator_[0].vocabulary_ == theirs[0].vocabulary_
    assert list(ours.predict(["word0 word2 unseen", "word1 word3"])) == [0, 1]


def test_ramp_weighs_the_last_step_of_a_pipeline():
    X, y, _ = texts()
    model = SelfTraining(make_pipeline(CountVectorizer(), MultinomialNB()), strategy="ramp").fit(X, y)
    plain = SelfTraining(MultinomialNB(), strategy="ramp").fit(CountVectorizer().fit_transform(X), y)
    assert model.n_iter_ > 10 and np.array_equal(model.transduction_, plain.transduction_)
