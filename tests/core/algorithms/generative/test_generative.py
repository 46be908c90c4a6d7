"""The three EM methods against their formulas, SciPy and scikit-learn."""

import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn.datasets import load_iris, load_wine
from sklearn.naive_bayes import CategoricalNB

from ssl_core import GaussianMixtureEM, MixtureOfExperts, NaiveBayesEM, record
from ssl_core.algorithms.generative.mixture_of_experts.groupings import groupings
from ssl_core.estimator import FitWarning
from ssl_core.scenes.builtin import builtin

pytestmark = pytest.mark.filterwarnings("ignore::ssl_core.estimator.FitWarning", "error::RuntimeWarning")

METHODS = [GaussianMixtureEM, NaiveBayesEM, MixtureOfExperts]
VARIANTS = ["hard", "em1", "em2"]


def clouds(seed, labels=8, n_features=3, n_classes=3, n_points=90):
    """Tilted classes that overlap, in columns of very different units."""
    random = np.random.default_rng(seed)
    truth = np.arange(n_points) % n_classes
    tilts = random.normal(size=(n_classes, n_features, n_features))
    X = np.einsum("nij,nj->ni", tilts[truth], random.normal(size=(n_points, n_features)))
    X = (X + random.normal(0, 1.5, (n_classes, n_features))[truth]) * 10 ** random.uniform(-2, 2, n_features)
    return X, np.where(np.arange(n_points) < labels * n_classes, truth, -1), truth


def accuracy(model, scene):
    return np.mean(model.fit(scene.points, scene.labels).transduction_ == scene.truth)


def reasons(log, index, point):
    return [text.render(class_names=log.class_names) for text in log.algorithm.explain(log, index, point)]


def joint(X, weights, means, covariances):
    """α N(x | μ, Σ), shape (points, components)."""
    return np.column_stack([multivariate_normal(*one).pdf(X) for one in zip(means, covariances, strict=True)]) * weights


def refit(X, gamma):
    """Equations 13.6 to 13.8."""
    means = [np.average(X, axis=0, weights=column) for column in gamma.T]
    return gamma.sum(axis=0) / gamma.sum(), means, [np.cov(X.T, aweights=column, bias=True) for column in gamma.T]


def shown_components(frame):
    return frame.field.weights, frame.gaussians.means, frame.gaussians.covariances


def test_one_round_of_the_gaussian_mixture_follows_the_book():
    X, y, _ = clouds(0)
    given = y[:, None] == np.arange(3)
    gamma = joint(X, *refit(X, given.astype(float)))
    gamma = np.where(y[:, None] >= 0, given, gamma / gamma.sum(axis=1, keepdims=True))
    weights, means, covariances = refit(X, gamma)
    after = joint(X, weights, means, covariances)

    model = GaussianMixtureEM(prior=0, max_iter=1).fit(X, y)
    assert model.weights_ == pytest.approx(weights)
    assert model.means_ == pytest.approx(np.array(means))
    assert model.covariances_ == pytest.approx(np.array(covariances))
    assert model.log_likelihoods_ == pytest.approx([np.log(after[given]).sum() + np.log(after[y < 0].sum(1)).sum()])
    assert model.predict_proba(X) == pytest.approx(after / after.sum(axis=1, keepdims=True))


@pytest.mark.parametrize(
    ("covariance", "form"),
    [("full", lambda full: full), ("diagonal", np.diag), ("round", lambda full: np.full(4, np.trace(full) / 4))],
)
def test_with_every_label_the_gaussians_are_those_of_the_classes(covariance, form):
    X, y = load_iris(return_X_y=True)
    exact, default = (GaussianMixtureEM(covariance, prior).fit(X, y) for prior in (0, None))
    for c in range(3):
        expected = form(np.cov(X[y == c].T, bias=True))
        assert exact.means_[c] == pytest.approx(X[y == c].mean(axis=0))
        assert exact.covariances_[c] == pytest.approx(expected)
        assert default.covariances_[c] == pytest.approx(expected, rel=0.01)


def test_the_reported_likelihood_includes_the_priors_penalty():
    X, y, _ = clouds(1, n_features=2, n_classes=2)
    model = GaussianMixtureEM(prior=3).fit(X, y)
    densities = joint(X, model.weights_, model.means_, model.covariances_)
    plain = np.log(np.where(y >= 0, densities[np.arange(len(X)), y], densities.sum(axis=1))).sum()
    ratios = np.diag(X.var(axis=0) / 2) @ np.linalg.inv(model.covariances_)
    penalty = -3 / 2 * sum(np.trace(ratio) - np.log(np.linalg.det(ratio)) - 2 for ratio in ratios)
    assert penalty < -0.1
    assert model.log_likelihoods_[-1] == pytest.approx(plain + penalty)


@pytest.mark.parametrize(
    "model",
    [
        *(GaussianMixtureEM(shape, prior) for shape in ("full", "diagonal", "round") for prior in (None, 20)),
        *(NaiveBayesEM(bins, smoothing) for bins, smoothing in ((None, None), (3, 5), (30, 0.001))),
        *(MixtureOfExperts(each, variant) for variant in VARIANTS for each in (1, 3)),
    ],
    ids=repr,
)
def test_the_likelihood_never_falls(model):
    for seed, labels in enumerate((1, 2, 6, 20)):
        X, y, _ = clouds(seed, labels, n_features=1 + seed)
        log = record(model.set_params(tol=0, max_iter=25), X, y)
        curve = [frame.metrics["log-likelihood"] + frame.field.densities.penalty for frame in log if frame.metrics]
        assert np.diff(curve).min() > -1e-8 and curve[-1] > curve[0]
        assert curve[1:] == pytest.approx(model.log_likelihoods_, rel=1e-12)


@pytest.mark.parametrize("method", METHODS)
def test_e_steps_recolor_the_points_and_m_steps_move_the_model(method):
    scene = builtin("gaussians")
    X, unlabeled = scene.points, scene.labels < 0
    frames = [frame for frame in record(method(), X, scene.labels) if frame.key != "bins"]
    assert len(frames) > 8
    for before, e, m in zip(frames[:-2:2], frames[1:-1:2], frames[2::2], strict=True):
        assert (e.kind.name, m.kind.name) == ("E step", "M step")
        assert e.field is before.field and m.field is not e.field and np.array_equal(m.labels, e.labels)
        beliefs = e.field.scores(X)[unlabeled]
        assert np.array_equal(e.labels[unlabeled], beliefs.argmax(axis=1))
        assert e.confidence[unlabeled] == pytest.approx(np.ptp(beliefs, axis=1), abs=0.04)
        assert e.key == "expect first" or e.say["changed"] == (e.labels != before.labels).sum()
        assert e.focus.notes[0].values["belief"] == pytest.approx(beliefs.max(axis=1).min())


def test_unlabeled_points_help_the_right_model_and_hurt_the_wrong_one():
    def gain(model, scene):
        given = scene.labels >= 0
        alone = model.counterpart().fit(scene.points[given], scene.labels[given]).predict(scene.points)
        return accuracy(model, scene) - np.mean(alone == scene.truth)

    scenes = [builtin("gaussians", seed=seed) for seed in range(5)]
    assert np.mean([gain(GaussianMixtureEM(), scene) for scene in scenes]) > 0.05
    assert np.mean([gain(NaiveBayesEM(), scene) for scene in scenes]) < -0.05


@pytest.mark.parametrize("smoothing", [None, 0.3])
@pytest.mark.parametrize("marked", [True, False])
def test_with_every_label_naive_bayes_is_scikit_learns(smoothing, marked):
    random = np.random.default_rng(0)
    y = random.choice(3, 200, p=[0.5, 0.3, 0.2])
    X = (random.integers(0, 3, (200, 4)) + y[:, None] * random.integers(0, 2, (200, 4))) % [2, 3, 4, 5]
    model = NaiveBayesEM(smoothing=smoothing).fit(X, y, categorical=np.full(4, marked))
    assert model.predict_proba(X) == pytest.approx(CategoricalNB(alpha=smoothing or 1).fit(X, y).predict_proba(X))


def test_a_round_of_naive_bayes_counts_each_point_by_its_responsibility():
    X, y, _ = clouds(2, n_features=2)
    model = NaiveBayesEM(bins=4, smoothing=0.5, max_iter=1)
    log = record(model, X, y)
    gamma = np.where(y[:, None] >= 0, y[:, None] == np.arange(3), log[1].field.scores(X))
    for f, column in enumerate(X.T):
        counts = np.array([np.histogram(column, 4, weights=weights)[0] for weights in gamma.T]) + 0.5
        assert log[1].cells.histograms[f].sum(axis=1) == pytest.approx(1)
        assert log[-1].cells.edges[f] == pytest.approx(np.histogram_bin_edges(column, 4))
        assert log[-1].cells.histograms[f] == pytest.approx(counts / counts.sum(axis=1, keepdims=True))
    assert model.weights_ == pytest.approx(gamma.mean(axis=0))


def test_naive_bayes_ignores_an_unseen_category():
    X, y = np.array([[0, 0], [0, 4], [0, 0], [1, 4], [1, 4], [1, 9]]), [0, 0, 0, 1, 1, 1]
    both = NaiveBayesEM().fit(X, y, categorical=[True, True])
    first = NaiveBayesEM().fit(X[:, :1], y, categorical=[True])
    assert both.predict_proba([[0, 2], [1, 50]]) == pytest.approx(first.predict_proba([[0], [1]]))


@pytest.mark.parametrize(("categorical", "message"), [([True], "each of the 2"), ([False, True], "Column 2")])
def test_a_wrong_categorical_mask_is_explained(categorical, message):
    with pytest.raises(ValueError, match=message):
        NaiveBayesEM().fit([[0, 0.5], [1, 2]], [0, 1], categorical=categorical)


@pytest.mark.parametrize("labels", [1, 8])
def test_one_hard_expert_per_class_is_the_gaussian_mixture(labels):
    X, y, _ = clouds(3, labels)
    experts, plain = MixtureOfExperts(1, "hard", tol=1e-5).fit(X, y), GaussianMixtureEM(tol=1e-5).fit(X, y)
    assert experts.log_likelihoods_ == pytest.approx(plain.log_likelihoods_)
    assert experts.predict_proba(X) == pytest.approx(plain.predict_proba(X))


@pytest.mark.parametrize("variant", VARIANTS)
def test_one_round_of_the_experts_follows_miller_and_uyar(variant):
    X, y, _ = clouds(4, labels=20, n_features=2, n_classes=2)
    model = MixtureOfExperts(variant=variant, prior=0, max_iter=1)
    first = record(model, X, y)[0]
    beta = first.gaussians.class_shares
    gamma = joint(X, *shown_components(first)) * np.where(y[:, None] >= 0, beta.T[y], 1)
    gamma /= gamma.sum(axis=1, keepdims=True)
    own = np.column_stack([gamma[y == c].sum(axis=0) for c in (0, 1)])
    expected = {
        "hard": np.repeat(np.eye(2), 2, axis=0),
        "em1": own / gamma[y >= 0].sum(axis=0)[:, None],
        "em2": (own + gamma[y < 0].sum(axis=0)[:, None] * beta) / gamma.sum(axis=0)[:, None],
    }
    assert model.class_shares_ == pytest.approx(expected[variant])
    for found, wanted in zip((model.weights_, model.means_, model.covariances_), refit(X, gamma), strict=True):
        assert found == pytest.approx(np.array(wanted))


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize(("dataset", "covariance"), [("xor", "diagonal"), ("stripes", "full")])
def test_experts_solve_what_one_gaussian_per_class_cannot(variant, dataset, covariance):
    # Two tilted ellipses that cross do solve XOR. No two solve the stripes.
    scene = builtin(dataset)
    assert accuracy(MixtureOfExperts(variant=variant), scene) > 0.98
    assert accuracy(GaussianMixtureEM(covariance), scene) < 0.76


def test_experts_that_start_on_one_label_part():
    scene = builtin("moons", labeled=1)
    means = MixtureOfExperts().fit(scene.points, scene.labels).means_
    assert min(np.linalg.norm(means[0] - means[1]), np.linalg.norm(means[2] - means[3])) > 1


@pytest.mark.parametrize("per_class", [1, 2, 5])
def test_a_grouping_uses_each_label_once_and_leaves_no_gaussian_empty(per_class):
    random = np.random.RandomState(0)
    Z, codes = np.vstack([random.normal(size=(9, 3)), np.ones((3, 3))]), np.repeat([0, 1, 2], [8, 1, 3])
    tables = groupings(Z, codes, per_class, random)
    assert (len(tables) == 1) == (per_class == 1)
    for table in tables:
        assert table.reshape(12, 3, per_class).sum(axis=2) == pytest.approx(np.eye(3)[codes])
        assert table.sum(axis=0).min() > 0


@pytest.mark.parametrize("method", METHODS)
def test_the_units_of_the_columns_do_not_matter(method):
    X, truth = load_wine(return_X_y=True)
    y = np.where(np.arange(len(X)) % 12 == 0, truth, -1)
    X += np.random.default_rng(0).normal(0, 1e-4, X.shape)  # No value may lie on a bin's edge.
    found = method().fit(X, y).transduction_
    assert np.mean(found == truth) > 0.85
    assert np.array_equal(method().fit(X * np.logspace(-6, 6, 13) + 5, y).transduction_, found)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("n_features", [2, 30, 100])
def test_one_label_per_class_is_enough_even_with_more_features_than_points(method, n_features):
    truth = np.arange(60) % 2
    X = np.random.default_rng(0).normal(size=(60, n_features)) + 8 * truth[:, None]
    assert np.array_equal(record(method(), X, np.r_[0, 1, [-1] * 58])[-1].labels, truth)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "place",
    [lambda t: np.c_[t, 3 * t], lambda t: np.c_[t > 5, t > 5] * 1.0, lambda t: np.c_[t, t > 5]],
    ids=["a line", "two places", "two level lines"],
)
def test_classes_with_no_area_are_told_apart(method, place):
    X, y = place(np.r_[np.linspace(0, 1, 20), np.linspace(9, 10, 20)]), np.full(40, -1)
    y[[10, 30]] = 0, 1
    model = method().fit(X, y)
    assert np.array_equal(model.transduction_, np.repeat([0, 1], 20))
    assert np.isfinite(model.log_likelihoods_).all() and np.isfinite(model.predict_proba(X + 1)).all()


@pytest.mark.parametrize("method", [GaussianMixtureEM, MixtureOfExperts])
def test_a_collapse_without_a_prior_names_the_remedy(method):
    with pytest.raises(ValueError, match="Raise prior"):
        method(prior=0).fit(*clouds(0, labels=1)[:2])


def test_too_many_features_for_full_covariances_are_refused_at_once():
    with pytest.raises(ValueError, match="diagonal"):
        GaussianMixtureEM("full").iter_fit(np.eye(2, 257), [0, 1])


@pytest.mark.parametrize("method", METHODS)
def test_a_run_that_is_cut_short_says_so(method):
    model = method(max_iter=2)
    with pytest.warns(FitWarning, match="Raise max_iter"):
        log = record(model, *clouds(0)[:2])
    assert not model.converged_ and model.n_iter_ == 2 and log[-1].key == "stopped"


def test_the_reason_for_a_point_gives_its_responsibilities():
    scene = builtin("gaussians")
    log = record(GaussianMixtureEM(), scene.points, scene.labels)
    frame = log[3]
    point = frame.focus.points[0]
    weighted = joint(scene.points[[point]], *shown_components(frame))[0]
    told = " ".join(reasons(log, 3, point))
    for c, weight in enumerate(frame.field.weights):
        assert f"{weighted[c] / weighted.sum():.1%} for {c}" in told
        assert f"{c}: α = {weight:.3g}, ln p = −{-np.log(weighted[c] / weight):.3g}" in told
    assert "label is given" in reasons(log, 3, scene.labels.argmax())[0]


def test_the_reason_for_a_point_gives_the_bars_of_its_cell():
    scene = builtin("two-views")
    log = record(NaiveBayesEM(), scene.points, scene.labels)
    cells, told = log[-1].cells, " ".join(reasons(log, -1, 0))
    for f in (0, 1):
        bars = cells.histograms[f][:, np.digitize(scene.points[0, f], cells.edges[f][1:-1])]
        assert f"feature {f + 1}: {bars[0]:.3g} for 0, {bars[1]:.3g} for 1" in told
