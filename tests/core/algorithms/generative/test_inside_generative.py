"""The numbers in EM's inside views, against SciPy's densities and plain counting."""

import numpy as np
import pytest
from scipy.stats import multivariate_normal

from ssl_core import GaussianMixtureEM, MixtureOfExperts, NaiveBayesEM, record
from ssl_core.algorithms.generative.inside import likelihood_and_accuracy, lower_bound, objective, weights
from ssl_core.inside import Moment
from ssl_core.panes import Line, Words
from ssl_core.runs.running import mended, run_to_end
from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.scene import Setup

pytestmark = pytest.mark.filterwarnings("ignore::ssl_core.estimator.FitWarning", "error::RuntimeWarning")
SCENE = builtin("gaussians", points=60, noise=1.0, labeled=3)
LABELED = SCENE.labels >= 0
GAUSSIAN = [GaussianMixtureEM(shape) for shape in ("full", "diagonal", "round")]
GAUSSIAN += [MixtureOfExperts(variant=variant) for variant in ("hard", "em1", "em2")]


def log_of(model, scene=SCENE):
    return record(model, scene.points, scene.labels)


def at(log, index, point=None, truth=SCENE.truth):
    return Moment(log, log[index], log.X[:, :2], truth, point)


def joint(frame):
    """α β N for the labeled points and α N for the others, from the ellipses that are drawn."""
    drawn = frame.gaussians
    normals = map(multivariate_normal, drawn.means, drawn.covariances)
    table = frame.field.weights * np.column_stack([normal.pdf(SCENE.points) for normal in normals])
    table[LABELED] *= drawn.class_shares.T[SCENE.labels[LABELED]]
    return table


def curves(pane):
    return {str(part.name): part for part in pane.parts if isinstance(part, Line) and part.name}


@pytest.mark.parametrize("model", GAUSSIAN, ids=str)
def test_the_weights_follow_bayes_rule_and_the_m_step_averages_by_them(model):
    log = log_of(model)
    first = weights(at(log, 0)).weights
    assert first.sum(axis=0) == pytest.approx(1.0 * LABELED) and first.sum(axis=1) / 6 == pytest.approx(
        log[0].field.weights
    )
    for e_step in (1, 3):
        gamma = joint(log[e_step]) / joint(log[e_step]).sum(axis=1, keepdims=True)
        plots, same = (weights(at(log, step)) for step in (e_step, e_step + 1))
        assert plots.weights == pytest.approx(gamma.T) and same.weights == pytest.approx(gamma.T)
        assert log[e_step + 1].gaussians.means == pytest.approx(gamma.T @ SCENE.points / gamma.sum(axis=0)[:, None])
        assert same.earlier is log[e_step].gaussians and plots.earlier is None
        if isinstance(model, MixtureOfExperts):
            drawn = log[e_step + 1].gaussians
            assert [name.values["beta"] for name in same.names] == pytest.approx(drawn.class_shares.max(axis=1))
            assert [mark.mark_name for mark in same.on_plot] == ["responsibilities"]
        else:
            assert [name.values["alpha"] for name in same.names] == pytest.approx(gamma.mean(axis=0))
        point = log[e_step].focus.points[0]
        bars = weights(at(log, e_step, point)).panes[1]
        assert [sum(bar.lengths) for bar in bars.bars] == pytest.approx(gamma[point])
        factors = [[float(word) for word in str(bar.name).replace("−", "-").split("×")] for bar in bars.bars]
        assert np.prod(factors, axis=1) == pytest.approx(joint(log[e_step])[point], rel=0.01)
        pies = weights(at(log, e_step)).on_plot[0].shares
        split = pies.max(axis=1) < 1
        assert split[point] and pies[split] == pytest.approx((gamma @ log[e_step].gaussians.class_shares)[split])


def test_naive_bayes_multiplies_the_bars_that_it_has_counted():
    log = log_of(NaiveBayesEM(bins=4, smoothing=0.5))
    gamma, cells = weights(at(log, 3)).weights, log[3].cells
    for column, edges, bars in zip(SCENE.points.T, cells.edges, cells.histograms, strict=True):
        counts = np.array([np.histogram(column, edges, weights=row)[0] for row in gamma]) + 0.5
        assert bars == pytest.approx(counts / counts.sum(axis=1, keepdims=True))
    point = int(LABELED.argmin())
    bins = [np.digitize(value, edges[1:-1]) for value, edges in zip(SCENE.points[point], cells.edges, strict=True)]
    for c, bar in enumerate(weights(at(log, 4, point)).panes[1].bars):
        expected = [gamma[c].mean(), cells.histograms[0][c, bins[0]] * cells.histograms[1][c, bins[1]]]
        assert [float(word) for word in str(bar.name).split("×")] == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize("model", [*GAUSSIAN, NaiveBayesEM()], ids=str)
def test_the_bound_touches_at_the_old_model_peaks_at_the_new_and_stays_beneath(model):
    log = log_of(model)
    steps, values = log.series("log-likelihood")
    values = np.add(values, [log[step].field.densities.penalty for step in steps])
    for t in (1, 2, 3):
        likelihood, bound = (curves(lower_bound(at(log, steps[t])))[name] for name in ("LL with prior", "lower bound"))
        old, new = likelihood.xs == 0, likelihood.xs == 1
        assert likelihood.ys[new] == pytest.approx(values[t] - values[t - 1])
        assert bound.ys[old] == pytest.approx(0, abs=1e-9) and (bound.ys <= likelihood.ys + 1e-9).all()
        assert bound.ys.argmax() == new.argmax()
        lifted = curves(lower_bound(at(log, steps[t] + 1))).get("last bound")
        assert lifted.ys[old] == pytest.approx(bound.ys[new] - likelihood.ys[new])


def test_the_gap_above_the_bound_is_the_divergence_of_the_responsibilities():
    log = log_of(GaussianMixtureEM())
    old, new = ((joint(log[step]) / joint(log[step]).sum(axis=1, keepdims=True))[~LABELED] for step in (0, 2))
    drawn = curves(lower_bound(at(log, 2)))
    gap = (drawn["LL with prior"].ys - drawn["lower bound"].ys)[drawn["LL with prior"].xs == 1]
    assert gap == pytest.approx((old * np.log(old / new)).sum())


@pytest.mark.parametrize("model", GAUSSIAN, ids=str)
def test_the_objective_has_the_two_terms_of_13_4(model):
    log = log_of(model)
    for index in (0, 1, 2, -1):
        logs = np.log(joint(log[index]).sum(axis=1))
        labeled, unlabeled = (term.value for term in objective(at(log, index)).terms)
        assert (labeled, unlabeled) == pytest.approx((logs[LABELED].sum(), logs[~LABELED].sum()))
    assert labeled + unlabeled == pytest.approx(log.series("log-likelihood")[1][-1])


def test_a_wrong_model_shows_likelihood_rising_and_accuracy_falling():
    scene = builtin("gaussians", points=100, labeled=2)
    log, hidden = log_of(GaussianMixtureEM("round"), scene), scene.labels < 0
    pane = likelihood_and_accuracy(at(log, -1, truth=scene.truth))
    likelihood, accuracy = (part.parts[0].ys for part in pane.panes)
    models = [frame.field for frame in log if frame.metrics]
    assert accuracy == pytest.approx([(m.scores(log.X).argmax(axis=1) == scene.truth)[hidden].mean() for m in models])
    assert (np.diff(likelihood) > 0).all() and accuracy[-1] < accuracy[0] and "accuracy has fallen" in str(pane.note)
    assert len(likelihood_and_accuracy(at(log, 2, truth=scene.truth)).panes[1].parts[0].ys) == 1


def test_a_large_run_says_why_its_bound_is_absent():
    scene = builtin("digits")
    pane = lower_bound(at(log_of(GaussianMixtureEM("round", max_iter=1), scene), 1, truth=scene.truth))
    assert isinstance(pane, Words) and "100,000" in str(pane.paragraphs[0])


@pytest.mark.parametrize(
    ("name", "setup", "gain"),
    [
        ("gaussians", Setup("gaussian-mixture", {"max_iter": 2}), -0.05),
        ("two-views", Setup("naive-bayes", {"max_iter": 1}), -0.05),
        ("gaussians", Setup("tri-training", {"max_iter": 1}), -0.05),
        ("breast-cancer", Setup("gaussian-mixture", {"covariance": "full"}), 0.05),
        ("digits", Setup("co-training", {"differ_by": "views", "max_iter": 3}), 0.05),
    ],
    ids=["rising", "rising bars", "changing", "full covariances", "blind view"],
)
def test_a_remedy_ends_its_warning(name, setup, gain):
    scene = builtin(name, labeled=2, seed=1)
    warned = run_to_end(scene, setup)
    again = run_to_end(scene, mended(setup, warned.outcome.remedies[0]))
    before, after = ((run.log[-1].labels == scene.truth).mean() for run in (warned, again))
    assert warned.outcome.warnings and not again.outcome.warnings and after > before + gain
