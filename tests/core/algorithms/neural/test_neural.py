"""The network's gradients against finite differences, and each method against its definition."""

import numpy as np
import pytest
from scipy import special, stats

from ssl_core import VAT, EntropyMinimization, FixMatch, MeanTeacher, PiModel, PseudoLabel, record
from ssl_core.algorithms.neural.marks import Batch, Losses
from ssl_core.algorithms.neural.network import Adam, Network, Task, Units, attempt, cross_entropy, divergence, softmax
from ssl_core.algorithms.neural.vat.algorithm import _power_step
from ssl_core.estimator import FitWarning
from ssl_core.inside import Moment
from ssl_core.panes import Dots, Words
from ssl_core.runs.labels_only import fit_counterpart
from ssl_core.scenes.builtin import builtin

pytestmark = pytest.mark.filterwarnings("ignore::ssl_core.estimator.FitWarning", "error::RuntimeWarning")

METHODS = [PseudoLabel, EntropyMinimization, PiModel, MeanTeacher, VAT, FixMatch]
MOONS = builtin("even-moons")
X, Y = MOONS.points, MOONS.labels
every_method = pytest.mark.parametrize("method", METHODS)


def cost(method, p, q):
    """Each method's unlabeled term, written with SciPy."""
    if method in (PseudoLabel, FixMatch):
        return -special.xlogy(q, p).sum(axis=1)
    if method is EntropyMinimization:
        return stats.entropy(p, axis=1)
    return stats.entropy(q, p, axis=1) if method is VAT else np.linalg.norm(p - q, axis=1) ** 2


def predictions(sizes, theta, Z):
    for place, (W, b) in enumerate(Network(sizes, theta).layers):
        Z = (np.maximum(Z, 0) if place else Z) @ W + b
    return special.softmax(Z, axis=1)


def slopes(function, at, h=1e-6):
    nudges = h * np.eye(at.size).reshape(-1, *at.shape)
    return np.reshape([(function(at + nudge) - function(at - nudge)) / (2 * h) for nudge in nudges], at.shape)


def small_network(features, classes, random):
    sizes = (features, 6, 5, classes)
    return Network(sizes, 3 * Network.random(sizes, random).theta.astype(float))


def settled(model, U):
    """With its automatic parameters chosen for these points, and not yet trained."""
    model.iter_fit(U, np.arange(len(U)) % 2)
    return model


def moments(log, point=None):
    return [Moment(log, frame, log.X[:, [0, -1]], np.full(len(log.X), -1), point) for frame in log]


def asked(log):
    return [frame for frame in log if frame.key == "ask"]


@every_method
@pytest.mark.parametrize(("features", "classes"), [(1, 2), (4, 3)])
def test_the_gradient_is_that_of_finite_differences(method, features, classes):
    random = np.random.default_rng(1)
    network = small_network(features, classes, random)
    L, U = random.normal(size=(5, features)), random.normal(size=(12, features))
    labels = np.eye(classes)[np.arange(5) % classes]
    threshold = {"threshold": np.median(network.probabilities(U).max(axis=1))}
    model = method(**threshold if method in (PseudoLabel, FixMatch) else {})
    task = settled(model, U)._task(network, U, 0.5, random)

    def terms(theta):
        p_l, p_u = (predictions(network.sizes, theta, Z) for Z in (L, task.places))
        return np.array([-np.log(p_l[labels == 1]).mean(), cost(method, p_u, task.targets).mean()])

    for weights in ([1, 0], [0, 1], [1, 2.5]):
        attempts, gradient = attempt(network, [Task(cross_entropy, L, labels, L, labels), task], weights)
        assert [each.mean for each in attempts] == pytest.approx(terms(network.theta))
        assert np.abs(gradient).max() > 1e-3
        assert gradient == pytest.approx(slopes(lambda t, w=weights: terms(t) @ w, network.theta), abs=1e-7)


def test_the_gradient_along_the_input_is_that_of_finite_differences():
    random = np.random.default_rng(2)
    network, Z, q = small_network(3, 4, random), random.normal(size=(6, 3)), random.dirichlet(np.ones(4), 6)
    values = network.forward(Z)
    found = network.input_gradient(values, divergence(softmax(values[-1]), q)[1])
    expected = slopes(lambda Z: cost(VAT, predictions(network.sizes, network.theta, Z), q).sum(), Z)
    assert found == pytest.approx(expected, abs=1e-7)


def test_adam_takes_the_steps_of_scikit_learns():
    from sklearn.neural_network._stochastic_optimizers import AdamOptimizer

    ours, theirs = np.ones(4), [np.ones(4)]
    adam, reference = Adam(ours, 0.03), AdamOptimizer(theirs, 0.03)
    for gradient in np.random.default_rng(0).normal(size=(20, 4)):
        adam.step(gradient)
        reference.update_params(theirs, [gradient])
    assert ours == pytest.approx(theirs[0], abs=1e-5)


def test_vats_shift_has_length_epsilon_and_is_the_worst():
    random = np.random.default_rng(3)
    network, U = small_network(2, 2, random), random.normal(size=(60, 2))
    shifts = settled(VAT(epsilon=0.01), U)._task(network, U, 0, random).places - U
    assert np.linalg.norm(shifts, axis=1) == pytest.approx(0.01)

    def change(shift):
        return cost(VAT, network.probabilities(U + shift), network.probabilities(U))

    worst = np.max([change(0.01 * np.array([np.cos(a), np.sin(a)])) for a in np.linspace(0, 2 * np.pi, 90)], axis=0)
    assert np.mean(change(shifts) >= 0.9 * worst) > 0.9
    assert np.mean(network.probabilities(U + shifts).max(axis=1) < network.probabilities(U).max(axis=1)) > 0.95


def test_vats_direction_is_the_gradient_of_the_divergence_at_the_probe():
    random = np.random.default_rng(4)
    network, U = small_network(3, 4, random), random.normal(size=(6, 3))
    q, probes = network.probabilities(U), U + 1e-3 * random.normal(size=U.shape)
    expected = slopes(lambda Z: cost(VAT, predictions(network.sizes, network.theta, Z), q).sum(), probes)
    found = _power_step(network, probes, network.forward(U)[-1], q)
    assert found * np.sign((found * expected).sum(axis=1, keepdims=True)) == pytest.approx(expected, rel=0.05, abs=1e-7)


def test_the_teacher_is_the_moving_average_of_the_student_and_gives_the_answer():
    model = MeanTeacher(decay=0.7, n_updates=8)
    frames = [frame for frame in record(model, X, Y) if frame.key in ("random", "train")]
    assert [frame.get(Losses).t for frame in frames] == list(range(9))
    average = frames[0].field.theta
    for frame in frames:
        teacher, student = frame.boundaries.fields
        average = 0.7 * average + 0.3 * student.theta
        assert teacher.theta == pytest.approx(average, abs=1e-6)
    assert np.array_equal(model.predict_proba(X), teacher.scores(X))
    assert not np.allclose(student.scores(X), teacher.scores(X))


def test_a_teacher_without_memory_is_the_pi_model():
    teacher, pi = MeanTeacher(decay=0, ramp=0.1, n_updates=40).fit(X, Y), PiModel(n_updates=40).fit(X, Y)
    assert np.array_equal(teacher.predict_proba(X), pi.predict_proba(X))


@every_method
def test_the_counterpart_is_the_same_run_without_the_unlabeled_term(method):
    settings = {"n_updates": 20, "batch_size": 4, "random_state": 5}
    alone = fit_counterpart(method(**settings), X, Y)
    assert alone.predict_proba(X) == pytest.approx(method(weight=0, **settings).fit(X, Y).predict_proba(X), abs=1e-3)
    first = record(method(**settings), X, Y)[1].field.theta
    assert np.array_equal(first, record(alone, X[Y >= 0], Y[Y >= 0])[1].field.theta)
    assert np.array_equal(first, record(VAT(**settings), X, Y)[1].field.theta)


@pytest.mark.parametrize("method", [PiModel, MeanTeacher, VAT, FixMatch])
def test_consistency_finds_the_moons(method):
    assert np.mean(method().fit(X, Y).transduction_ == MOONS.truth) > 0.97


@pytest.mark.parametrize("scale", [1e-150, 1e90, (1e4, 1e-3)])
def test_the_moons_are_found_at_any_scale(scale):
    assert np.mean(VAT().fit((X + 50) * scale, Y).transduction_ == MOONS.truth) > 0.97


def test_features_share_a_size_unless_their_units_differ():
    assert np.ptp(Units.of(X).size) == 0 and Units.of(X).inward(X).var(axis=0).mean() == pytest.approx(1)
    mixed = np.c_[X * (1000, 1), np.full(len(X), 0.1)]
    assert Units.of(mixed).inward(mixed).std(axis=0) == pytest.approx([1, 1, 0])


def test_the_weight_rises_as_a_square_and_the_noise_shrinks_evenly():
    log = record(PiModel(weight=8, ramp=0.5, noise=0.4, final_noise=0.25, n_updates=64), X, Y)
    for frame in asked(log):
        t = frame.get(Losses).t
        assert frame.get(Losses).w == pytest.approx(8 * min(t / 32, 1) ** 2)
        offsets = (frame.copies.places - X[frame.copies.points, None]) / np.sqrt(X.var(axis=0).mean())
        assert offsets.std() == pytest.approx(0.4 - 0.3 * t / 64, rel=0.1)


@pytest.mark.parametrize("method", [PiModel, MeanTeacher, FixMatch])
def test_the_copies_that_are_shown_are_those_that_are_trained_on(method):
    frame = asked(record(method(n_updates=60), X, Y))[8]
    student = frame.boundaries.fields[1] if frame.boundaries else frame.field
    q, p = frame.field.scores(frame.copies.places[:, 0]), student.scores(frame.copies.places[:, 1])
    assert np.array_equal(frame.copies.labels, np.c_[q.argmax(axis=1), p.argmax(axis=1)])
    assert frame.say["differ"] == np.count_nonzero(q.argmax(axis=1) != p.argmax(axis=1)) > 0
    if method is FixMatch:
        assert q.max(axis=1).min() > 0.95 and frame.copies.is_first_weak
        assert sorted([*frame.unsure.points, *frame.copies.points]) == list(np.flatnonzero(Y < 0))
        q = np.round(q)
    assert frame.get(Losses).unlabeled == pytest.approx(cost(method, p, q).sum() / 194, rel=1e-3)


def test_the_guesses_below_the_threshold_are_marked():
    frame = asked(record(PseudoLabel(threshold=0.8, n_updates=60), X, Y))[8]
    sure = (frame.field.scores(X).max(axis=1) > 0.8) & (Y < 0)
    assert set(frame.unsure.points) == set(np.flatnonzero(~sure & (Y < 0)))
    assert 0 < frame.say["kept"] == sure.sum() < 194


def test_the_objective_and_the_doubts_are_those_of_the_network():
    log = record(EntropyMinimization(weight=2, ramp=0, n_updates=30), X, Y)
    assert [term.value for term in EntropyMinimization.objective(moments(log)[0]).terms] == [None, None]
    for moment in moments(log)[1:]:
        p = moment.frame.field.scores(X)
        expected = np.round([-np.log(p[Y >= 0, Y[Y >= 0]]).mean(), 2 * stats.entropy(p[Y < 0], axis=1).mean()], 3)
        assert [term.value for term in EntropyMinimization.objective(moment).terms] == pytest.approx(expected, abs=1e-5)
        if doubts := moment.frame.doubts:
            assert doubts.shares == pytest.approx(stats.entropy(p[doubts.points], base=2, axis=1), abs=1e-5)


def test_the_views_show_the_networks_own_numbers():
    moment = moments(record(VAT(n_updates=100), X, Y))[-3]
    hidden, term = (view.show(moment) for view in VAT.inside)
    p, shifts = moment.frame.field.scores(X), moment.frame.shifts
    sure = p.min(axis=1) > 1e-12
    assert np.corrcoef(hidden.positions[sure, 0], np.log(p[sure, 1] / p[sure, 0]))[0, 1] == pytest.approx(1)
    assert np.array_equal(hidden.marks[0].scores(hidden.positions).argmax(axis=1), p.argmax(axis=1))
    (dots,) = (part for part in term.parts if isinstance(part, Dots))
    assert dots.xs == pytest.approx(p[dots.points, 1], abs=1e-5)
    assert dots.ys == pytest.approx(moment.frame.field.scores(shifts.ends)[np.argsort(shifts.points), 1], abs=1e-4)


def test_the_pseudo_label_view_crosses_the_wrong_guesses_and_counts_those_that_pass():
    log, truth = record(PseudoLabel(n_updates=60), X, Y), MOONS.truth
    pane = PseudoLabel.inside[1].show(Moment(log, log[-1], X, truth))
    p, dots = log[-1].field.scores(X)[Y < 0], pane.parts[-1]
    wrong, sure = p.argmax(axis=1) != truth[Y < 0], p.max(axis=1) > 0.95
    assert dots.ys == pytest.approx(p.max(axis=1), abs=1e-5) and np.array_equal(dots.crossed, wrong)
    assert (np.diff(dots.ys[np.argsort(dots.xs)]) <= 0).all()
    assert pane.note.values == {"n": wrong.sum(), "kept": (wrong & sure).sum()} and (wrong & sure).any()
    assert not PseudoLabel.inside[1].show(Moment(log, log[6], X, truth)).parts[-1].crossed.any()


@every_method
def test_an_update_names_the_unlabeled_term_only_as_far_as_it_counts(method):
    def told(**params):
        return [frame for frame in record(method(n_updates=20, **params), X, Y) if frame.key == "train"]

    assert all("labels alone" in frame.sentence for frame in told(weight=0))
    assert all(("turn up" in frame.sentence) == (frame.say["t"] < 10) for frame in told(ramp=0.5))


@every_method
@pytest.mark.parametrize(
    ("points", "labels"),
    [
        (builtin("iris").points, builtin("iris").labels),
        ([[3, 3]] * 4, [0, 1, -1, -1]),
        ([[0], [1], [2], [3]], [0, 1, 2, -1]),
        ([[0, 0], [1, 1]], [0, 1]),
    ],
    ids=["iris", "one place", "one feature", "all labeled"],
)
def test_views_and_reasons_exist_at_every_step(method, points, labels):
    log = record(method(n_updates=3, batch_size=20), np.array(points, float), labels)
    for moment in moments(log)[1:]:
        hidden, term = (view.show(moment) for view in method.inside)
        assert np.isfinite(hidden.positions).all() and isinstance(term, Words) == (min(labels) >= 0)
        assert np.isfinite([term.value for term in method.objective(moment).terms]).all()
        assert all(len(method.explain(log, moment.frame.index, point)) >= 2 for point in (0, len(points) - 1))


def test_why_gives_a_points_own_cost_or_says_that_it_is_not_in_the_batch():
    log = record(EntropyMinimization(n_updates=10, batch_size=50), X, Y)
    inside = int(log[-1].get(Batch).points[0])
    outside = int(np.setdiff1d(np.flatnonzero(Y < 0), log[-1].get(Batch).points)[0])
    entropy = stats.entropy(log[-1].field.scores(X[[inside]])[0])
    assert f"Its entropy is {entropy:.3f}." in str(EntropyMinimization.explain(log, len(log) - 1, inside)[1])
    assert "not among the 50" in str(EntropyMinimization.explain(log, len(log) - 1, outside)[1])


def test_a_run_has_a_few_dozen_steps_however_long_it_trains():
    assert len(record(PseudoLabel(n_updates=300), X, Y)) == len(record(PseudoLabel(n_updates=900), X, Y)) == 34


@pytest.mark.parametrize("automatic", [{}, {"learning_rate": None, "epsilon": None}])
def test_the_automatic_rate_and_shift_follow_their_rules_and_are_reported(automatic):
    wide = np.tile(X, 4)
    model = VAT(n_updates=20, **automatic).fit(wide, Y)
    assert model.chosen_ == pytest.approx({"learning_rate": 0.015, "epsilon": 0.18 * 8**0.5})
    given = VAT(n_updates=20, **model.chosen_).fit(wide, Y)
    assert given.chosen_ == {} and np.array_equal(given.predict_proba(wide), model.predict_proba(wide))


def test_mean_teacher_gains_on_circles_where_a_slow_teacher_keeps_its_early_mistakes():
    def accuracy(seed, **params):
        scene = builtin("circles", labeled=4, seed=seed)
        return MeanTeacher(random_state=seed, **params).fit(scene.points, scene.labels).score(scene.points, scene.truth)

    quick, slow, alone = (
        np.mean([accuracy(seed, **params) for seed in range(3000, 3005)])
        for params in ({}, {"decay": 0.9, "ramp": 0.1}, {"weight": 0})
    )
    assert quick > max(slow, alone) + 0.03


def test_overruled_labels_are_reported_and_a_lower_weight_mends_them():
    with pytest.warns(FitWarning, match="contradicts.*lower the weight"):
        heavy = PiModel(noise=3, final_noise=1, weight=1000, n_updates=100).fit(X, Y)
    light = PiModel(noise=3, final_noise=1, weight=0.1, n_updates=100).fit(X, Y)
    assert not light.warnings_ and light.score(X, MOONS.truth) > heavy.score(X, MOONS.truth) + 0.1


def test_the_even_moons_have_their_labels_along_the_arcs():
    angles = np.degrees(np.arctan2(*(X[Y == 0] - (-1.5, -0.75)).T[::-1]))
    assert angles == pytest.approx([30, 90, 150], abs=10) and np.array_equal(Y[Y >= 0], [0, 0, 0, 1, 1, 1])
    assert (builtin("even-moons", points=6, labeled=9).labels >= 0).all()
    assert (builtin("even-moons", labeled=0).labels < 0).all()


def test_fixmatchs_sure_guesses_are_often_wrong_on_circles_as_its_guide_says():
    def wrong_share(scene):
        batch = asked(record(FixMatch(n_updates=200), scene.points, scene.labels))[8].get(Batch)
        return np.mean((batch.targets.argmax(axis=1) != scene.truth[batch.points])[batch.targets.any(axis=1)])

    on_circles = np.mean([wrong_share(builtin("circles", labeled=4, seed=seed)) for seed in range(3)])
    assert on_circles > 0.2 and wrong_share(MOONS) < 0.1
