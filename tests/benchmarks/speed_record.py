"""What keeping every step costs, for each algorithm on its own example at 2,000 points."""

import warnings
from dataclasses import replace

import numpy as np

from ssl_core import record
from ssl_core.algorithms import catalog
from ssl_core.scenes.builtin import GENERATED, builtin, example
from ssl_core.scenes.scene import Setup
from tests.benchmarks.timing import Row, best_of, duration


def scene_of(guide, points):
    """The algorithm's own kind of data at this size. The watermelons' links go onto three blobs."""
    if guide.example.dataset in GENERATED:
        scene = builtin(guide.example.dataset, **{**guide.example.options, "points": points})
        return replace(scene, setups=(Setup(guide.name),))
    book = example(guide)
    return replace(builtin("blobs", points), setups=book.setups, must_link=book.must_link, cannot_link=book.cannot_link)


def y_of(scene):
    return np.asarray(scene.labels) if scene.target is None else scene.target.values


def keywords(guide, scene):
    """What the algorithm takes beside X and y."""
    known = {"must_link": scene.must_link, "cannot_link": scene.cannot_link} if "links" in guide.inputs else {}
    return known | ({"oracle": scene.truth} if "oracle" in guide.inputs else {})


def _row(algorithm):
    guide = algorithm.guide
    scene = scene_of(guide, 2000)
    y, known = y_of(scene), keywords(guide, scene)
    fitting, _ = best_of(5, lambda: algorithm().fit(scene.points, y, **known))
    recording, log = best_of(5, lambda: record(algorithm(), scene.points, y, **known))
    return Row(
        f"`record()`, 2,000 points: {guide.name}, {len(log):,} steps",
        duration(recording),
        f"{duration(fitting)}, `fit()`",
        f"{recording / fitting:.1f} times, {recording - fitting:+.2f} s",
        "2 times, or +0.1 s",
        recording <= max(2 * fitting, fitting + 0.1),
    )


def rows():
    with warnings.catch_warnings(action="ignore"):
        yield from map(_row, catalog.algorithms().values())
