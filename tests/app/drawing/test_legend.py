"""The legend lists what is on screen, and every entry is a switch."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QSizeF
from PySide6.QtGui import QImage, QPainter
from sslviz.drawing.look import Look
from sslviz.drawing.stage import draw_stage
from sslviz.export.film import Film, rgb_of

from ssl_core.algorithms import catalog
from ssl_core.scenes.scene import Setup
from ssl_core.steps import Ring
from ssl_core.text import Text
from tests.app.drawing.picture import run_showing
from tests.app.films import example_film, film_of

pytestmark = pytest.mark.usefixtures("qapp")


def drawn(film, index, marks=None, **look):
    """The plot's pixels, its viewport, and for each entry of the legend whether it is on."""
    stage = film.stage(index)
    shots = [replace(shot, scene=replace(shot.scene, marks=marks or {})) for shot in stage.shots]
    stage, image = replace(stage, shots=shots, look=Look(**look)), QImage(960, 540, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        (view,) = draw_stage(painter, QSizeF(960, 540), stage)
    return rgb_of(image)[view.top :], view, {switch.key: switch.is_on for switch in stage.switches}


@pytest.mark.parametrize("name", catalog.algorithms())
def test_every_entry_switches_something_on_the_plot_and_the_plot_stays(name):
    film = example_film(name)
    for index in (film.last // 3, film.last):
        pixels, view, entries = drawn(film, index, offers_marks=True)
        assert drawn(film, index)[2] == {key: True for key, is_on in entries.items() if is_on}
        for key in (key for key in entries if not key.startswith("class ")):
            other, other_view, listed = drawn(film, index, {key: not entries[key]})
            assert other_view == view and (other != pixels).any() and (key in listed) != entries[key], (index, key)


@pytest.mark.parametrize("name", [name for name in catalog.algorithms() if catalog.algorithm(name).guide.hidden_marks])
def test_an_algorithm_hides_only_marks_that_it_has(name):
    film = example_film(name)
    if name == "self-training":  # Only this strategy's learner has a margin.
        film = film_of(film.scene.with_setup(Setup(name, {"strategy": "all"})))
    log = film.runs[0].log
    steps = {entry.key: index for index, entry in enumerate(log.entries)}.values()
    views = [None, *(view.name for view in log.algorithm.inside)]
    missing = set(log.guide.hidden_marks)
    for view in views:
        for index in steps:
            missing -= drawn(film, index, offers_marks=True, inside=view)[2].keys() if missing else set()
    assert not missing


def test_a_class_can_be_hidden():
    film = example_film("seeded-kmeans")
    shown, hidden = (drawn(film, film.last, {"class 2": on, "mean": False})[0] for on in (True, False))
    assert (shown == (0xE6, 0x9F, 0)).all(axis=-1).any() and not (hidden == (0xE6, 0x9F, 0)).all(axis=-1).any()


def test_a_mark_that_is_off_by_default_is_offered_and_the_scene_decides():
    film = example_film("harmonic")
    run = run_showing(film.scene, ring=Ring(Text("pool"), film.scene.labels < 0))
    plain = drawn(Film(film.scene, [run], film.options), 0)[0]
    run.log.algorithm.guide = replace(run.log.guide, hidden_marks=("pool",))
    film = Film(film.scene, [run], film.options)
    pixels, _, entries = drawn(film, 0, offers_marks=True)
    assert entries["pool"] is False and (pixels != plain).any()
    assert (drawn(film, 0, {"pool": True})[0] == plain).all()


def test_unlabeled_is_listed_only_while_a_point_is():
    film = example_film("label-propagation")
    assert "unlabeled" in drawn(film, 1)[2] and "unlabeled" not in drawn(film, film.last)[2]
