"""Which steps a file shows, and for how long."""

import pytest
from sslviz import i18n
from sslviz.export.film import Options
from sslviz.export.formats import FORMATS, MOST_KEY_STEPS, contents, export
from sslviz.export.making import make_film

from ssl_core.algorithms import catalog
from ssl_core.guide import Level
from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.scene import Lesson, Question
from ssl_core.text import InputError
from tests.app.films import example_film, film_of


def kinds(film, steps):
    return {film.runs[0].log.entries[index].key for index in steps}


@pytest.fixture(scope="module")
def long_film():
    return film_of(builtin("overlap", 3600), "tsvm")


@pytest.mark.parametrize("algorithm", catalog.algorithms())
def test_a_handout_of_every_example_shows_each_kind_of_step(algorithm):
    film = example_film(algorithm)
    steps = film.pictures(MOST_KEY_STEPS)
    assert len(steps) == min(MOST_KEY_STEPS, film.length)
    assert steps == sorted(set(steps)) and (steps[0], steps[-1]) == (0, film.last)
    assert kinds(film, steps) == kinds(film, film.span)


def test_a_long_run_is_thinned_without_a_caveat(long_film):
    said = str(contents(long_film, FORMATS[".gif"]))
    assert said == f"Steps 1 to {long_film.length:,}, in 30 s." and len(long_film.animation) < long_film.length


def test_a_chosen_level_is_not_thinned_further(long_film):
    film = long_film.with_options(Options(level=Level.DETAIL))
    assert [(beat.step, beat.words) for beat in film.animation] == [(step, ()) for step in film.span]
    with pytest.raises(InputError, match="1,000 is the limit"):
        film.pictures(MOST_KEY_STEPS)


def test_a_question_and_its_answer_survive_thinning_and_stay_long_enough_to_read(long_film):
    film = long_film.with_options(Options(questions=(Question(501, "Which pair?", "That one."),), speed=3))
    assert {501, 502} <= set(film.pictures(MOST_KEY_STEPS))
    assert [film.stage(index).heading.words for index in (501, 502, 503)] == ["Which pair?", "That one.", film.title]
    assert [beat for beat in film.animation if beat.step in (501, 502)] == [(501, 4, ()), (502, 4, ())]
    assert long_film.with_options(Options(questions=film.options.questions)).duration <= 30


@pytest.mark.parametrize(
    "options", [{"size": (100, 540)}, {"size": (960, 9000)}, {"speed": float("nan")}, {"speed": 0}]
)
def test_impossible_options_are_refused(options):
    with pytest.raises(InputError, match="must lie between"):
        Options(**options)


def test_writing_a_film_never_changes_the_windows_language(tmp_path):
    film = example_film("tsvm", language="zh", steps=(0, 2))
    assert {i18n.language() for _ in export(film, tmp_path / "a.html")} == {"en"}
    assert "播放" in (tmp_path / "a.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("option", [{"size": "big"}, {"steps": "a"}, {"theme": "blue"}, {"lang": "fr"}, {"level": "x"}])
def test_a_mistyped_option_is_named_before_anything_runs(option):
    scene = builtin("moons")
    with pytest.raises(InputError, match=f"--{next(iter(option))}"):
        make_film(Lesson((scene,)), scene, (pytest.fail("It ran.") for _ in scene.setups), **option)
