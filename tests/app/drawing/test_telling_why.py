"""What a new student needs to follow a step: counts, numbered lines, marked points, and pictures that are not stale."""

from dataclasses import replace

import numpy as np
import pytest
from sslviz.drawing import layers
from sslviz.drawing.captions import progress
from sslviz.drawing.shot import Shot
from sslviz.drawing.shot_panes import moment_of

from ssl_core.algorithms import catalog
from ssl_core.fields import LinearField
from ssl_core.panes import Axis, Bar, Bars, Group, between
from ssl_core.runs.running import run_to_end
from ssl_core.scenes.builtin import builtin, example
from ssl_core.scenes.scene import Setup
from ssl_core.scenes.space import plane_of
from ssl_core.steps import Boundaries, BoundaryTags
from ssl_core.teaching.run_panes import inside_pane, why_words
from ssl_core.text import Text
from tests.app.drawing.test_marks import plot
from tests.app.drawing.test_mixture_and_learner_panes import drawn


def example_run(name):
    scene = example(catalog.algorithm(name).guide)
    return scene, run_to_end(scene)


def moment(scene, run, key):
    return moment_of(scene, plane_of(scene), run, next(frame.index for frame in run.log if frame.key == key))


def test_while_points_wait_the_score_counts_the_guesses():
    scene, run = example_run("self-training")
    frame = moment(scene, run, "adopt").frame
    guessed = (scene.labels < 0) & (frame.labels >= 0)
    right, waiting = (frame.labels == scene.truth)[guessed].sum(), (frame.labels < 0).sum()
    assert 0 < right < guessed.sum() and waiting
    said = progress(Shot(scene, plane_of(scene), run, frame))[1]
    assert said == f"{right} of {guessed.sum()} right, {waiting} waiting"


@pytest.mark.parametrize("algorithm", ["tsvm", "label-propagation", "self-training"])
def test_a_digit_is_called_a_class(algorithm):
    scene = builtin("digits").without_points(np.arange(1797) >= 40).with_labels_kept(1)
    run, point = run_to_end(scene, Setup(algorithm)), int(np.argmin(scene.labels))
    why = why_words(moment_of(scene, plane_of(scene), run, len(run.log) - 1), point)
    reasons = " ".join(text.render(class_names=run.log.class_names) for text in why.paragraphs)
    assert f"for class {run.final_labels()[point]}" in reasons
    assert why.title.render(class_names=run.log.class_names).endswith(f"class {run.final_labels()[point]}.")


def test_a_swap_lowers_the_objective_by_twice_the_excess_times_its_cost():
    scene, run = example_run("tsvm")
    pair, swap, refit = (moment(scene, run, key) for key in ("pair", "swap", "refit"))
    Cu = [frame.say["cu"] for frame in run.log[: pair.frame.index] if frame.key == "solve"][-1]
    points, labels = pair.frame.focus.points, pair.frame.labels
    margins = (2 * labels[points] - 1) * pair.frame.field.scores(run.log.X[points])[:, 1]
    objective, excess = run.log.algorithm.objective, (1 - margins).sum() - 2
    drop = run.log[pair.frame.index - 1].metrics["objective"] - refit.frame.metrics["objective"]
    assert objective(pair).fall is None and objective(swap).fall == pytest.approx(2 * excess * Cu, rel=1e-4)
    assert objective(swap).fall + objective(refit).fall == pytest.approx(drop, rel=1e-3)


def test_k_means_ties_every_point_to_its_mean_after_a_pass_and_a_move():
    scene, run = example_run("seeded-kmeans")
    for key in ("placed", "move"):
        now = moment(scene, run, key)
        (spokes,) = inside_pane(now, "").on_plot
        assert spokes.points.tolist() == list(range(30)) and np.array_equal(spokes.centers, now.frame.labels)


def test_the_offered_point_of_tri_training_is_marked_on_the_plot():
    pane = inside_pane(moment(*example_run("tri-training"), "offer"), "")
    assert pane.on_plot[0].points == [pane.panes[1].title.values["i"]]


def test_each_boundary_carries_its_tag():
    fields = [LinearField(np.array([1.0, 0.0]), -x) for x in (1.0, 3.0)]
    lines = Boundaries(fields, [Text("separators")] * 2)
    bare, tagged = plot(boundaries=lines), plot(boundaries=lines, boundary_tags=BoundaryTags([Text("1"), Text("2")]))
    columns = np.flatnonzero((bare.pixels != tagged.pixels).any(axis=(0, 2)))
    left, right = np.split(columns, [np.diff(columns).argmax() + 1])
    assert [left.mean(), right.mean()] == pytest.approx([bare.pixel((x, 0))[0] for x in (1, 3)], abs=2)


def test_a_pane_that_does_not_move_stays_the_same_object():
    def pane(length):
        return Bars([Bar(Text("sum"), [length], [0])], Axis(None, 0, 1))

    old, new = Group([pane(0.5), pane(0.2)]), Group([pane(0.5), pane(0.6)])
    still, moving = between(old, new, 0.5).panes
    assert still is new.panes[0] and moving.bars[0].lengths == pytest.approx([0.4])


@pytest.mark.parametrize("other", [{"about": 2}, {"name": "x5"}, {"ink": 1}])
def test_a_bar_glides_only_from_a_bar_about_the_same_thing(other):
    def pane(length, about=1, name="x4", ink=0):
        return Bars([Bar(Text(name), [length], [ink])], title=Text("What {i:point} gets", i=about))

    assert between(pane(0.2), pane(0.6), 0.5).bars[0].lengths == pytest.approx([0.4])
    assert between(pane(0.2), pane(0.6, **other), 0.5).bars[0].lengths == [0.6]


@pytest.mark.parametrize("algorithm", ["mixture-of-experts", "co-training", "seeded-kmeans"])
def test_a_kept_picture_is_never_stale(algorithm):
    scene, run = example_run(algorithm)
    steps = [(index, before) for index in range(2, 8) for before in (index - 1, None)]
    in_order = [drawn(scene, run, *step)[0] for step in steps]
    for step, pixels in zip(steps, in_order, strict=True):
        layers._layers.clear()
        assert np.array_equal(drawn(scene, replace(run), *step)[0], pixels)
