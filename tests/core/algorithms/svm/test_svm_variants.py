"""What the Laplacian SVM, LDS, meanS3VM and S4VM share."""

import numpy as np
import pytest

from ssl_core import S4VM, LaplacianSVM, LowDensitySeparation, MeanS3VM, record
from ssl_core.params import Number
from ssl_core.scenes.builtin import builtin

pytestmark = pytest.mark.filterwarnings("ignore::ssl_core.estimator.FitWarning", "error::RuntimeWarning")

VARIANTS = [LaplacianSVM(), LowDensitySeparation(), MeanS3VM(), MeanS3VM(kernel="rbf"), S4VM(n_starts=10)]


def changed(model, **params):
    return type(model)(**model.get_params() | params)


@pytest.mark.parametrize("model", VARIANTS, ids=repr)
def test_three_classes_are_found_and_every_step_can_be_explained(model):
    scene = builtin("blobs", points=45, noise=0.5)
    log = record(changed(model), scene.points, scene.labels)
    assert np.array_equal(log[-1].labels, scene.truth)
    for point in (np.argmax(log.given < 0), np.argmax(log.given == 2)):
        for index in range(len(log)):
            reasons = [text.render(class_names="ABC") for text in model.explain(log, index, int(point))]
            assert reasons and not any("nan" in reason.split() for reason in reasons)


@pytest.mark.parametrize("model", VARIANTS, ids=repr)
def test_every_slider_works_at_both_ends(model):
    scene = builtin("moons", points=40, labeled=2)
    for spec in (spec for spec in model.guide.params if isinstance(spec, Number)):
        for value in spec.slider:
            log = record(changed(model, **{spec.name: value}), scene.points, scene.labels)
            assert np.isfinite([value for frame in log for value in frame.metrics.values()]).all()
            assert max(len(frame.sentence) for frame in log) <= 130


@pytest.mark.parametrize(
    ("model", "limit", "alternative"),
    [
        (LaplacianSVM(), 4000, "Label propagation"),
        (LowDensitySeparation(), 3000, "Label propagation"),
        (MeanS3VM(kernel="rbf"), 5000, "linear kernel"),
        (S4VM(), 3000, "TSVM"),
    ],
    ids=repr,
)
def test_past_the_stated_limit_it_refuses_and_names_the_alternative(model, limit, alternative):
    scene = builtin("moons", points=limit + 1)
    assert f"{limit:,}" in model.guide.limits
    model.iter_fit(scene.points[1:], scene.labels[1:])
    with pytest.raises(ValueError, match=alternative):
        model.iter_fit(scene.points, scene.labels)


@pytest.mark.parametrize("algorithm", [MeanS3VM, S4VM])
def test_a_share_is_for_two_classes(algorithm):
    scene = builtin("blobs")
    with pytest.raises(ValueError, match="positive_share needs two classes"):
        algorithm(positive_share=0.3).fit(scene.points, scene.labels)
