"""Time follows change."""

from itertools import groupby

import numpy as np
import pytest
from PIL import Image, ImageSequence
from sklearn.metrics import pairwise_distances_argmin
from sslviz.drawing.look import Look
from sslviz.export.film import Options, rgb_of
from sslviz.models.pace import paced, reading_seconds
from sslviz.models.timeline import Timeline

from ssl_core.algorithms import catalog
from ssl_core.fields import LinearField
from ssl_core.recording import Recording
from ssl_core.runs.recorder import Recorder
from ssl_core.scenes.builtin import builtin
from ssl_core.steps import Step
from ssl_core.text import Text
from tests.app.export.test_formats import frames_of_video
from tests.app.films import example_film, film_of, saved

SMALL = (320, 180)


def check_readable(film):
    """At most 30 s, and no words on screen for less time than six words a second allow."""
    assert film.duration <= 30
    assert (film.animation[0].step, film.animation[-1].step) == (0, film.last)
    for place, title in enumerate(film.titles):
        shown = [(film.sentences(beat.step, words=beat.words)[place], beat.seconds) for beat in film.animation]
        for sentence, group in groupby(shown, lambda pair: pair[0]):
            seconds = sum(seconds for _, seconds in group)
            assert seconds >= 0.3, (title, sentence)
            assert len(film.runs) > 1 or reading_seconds(sentence) <= 1.5 * seconds + 0.05, sentence


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("algorithm", catalog.algorithms())
def test_every_example_is_short_and_readable_and_dwells_on_each_kind_of_step(algorithm, language):
    film = example_film(algorithm, language=language)
    check_readable(film)
    log, seconds = film.runs[0].log, {beat.step: beat.seconds for beat in film.animation}
    firsts = {log.kind(step).name: step for step in reversed(film.span)}
    assert [name for name, step in firsts.items() if seconds.get(step, 0) < 0.65] == []
    notable = {log.entries[step].key: step for step in reversed(film.span) if log.kind(step).notable}
    assert set(notable.values()) <= {beat.step for beat in film.animation if not beat.words}
    assert log.guide.repeats and log.guide.repeats.keys() <= log.guide.steps.keys()
    gists = [Text(sentence).render() for sentence in log.guide.repeats.values()]
    assert sum(beat.seconds for beat in film.animation if beat.words and beat.words[0].render() not in gists) < 3


@pytest.mark.parametrize(
    "algorithms", [("tsvm", "self-training"), ("tsvm", "co-training", "label-propagation", "gaussian-mixture")], ids=len
)
def test_a_comparison_is_short_and_keeps_every_swap(algorithms):
    film = film_of(example_film("tsvm").scene, *algorithms)
    check_readable(film)
    assert set(swaps_of(film)) <= {beat.step for beat in film.animation}


def swaps_of(film):
    return [frame.index for frame in film.runs[0].log if frame.key == "swap"]


@pytest.mark.parametrize("suffix", [".gif", ".webp", ".mp4"])
def test_a_file_of_the_tsvm_example_lasts_30_seconds_at_most_and_shows_every_swap(tmp_path, suffix):
    film = example_film("tsvm", size=SMALL, motion=False)
    path = saved(film, tmp_path / f"a{suffix}")
    if suffix == ".mp4":
        frames, times = frames_of_video(path, SMALL)
        ends = np.append(times[1:], times[-1] + 40)
    else:
        with Image.open(path) as file:
            read = [(np.array(frame.convert("RGB")), frame.info["duration"]) for frame in ImageSequence.Iterator(file)]
        frames, ends = np.array([frame for frame, _ in read]), np.cumsum([length for _, length in read])
    # Which step a frame shows is read from the plot, above the sentence.
    steps = np.array([rgb_of(film.image(step))[:150].ravel() for step in film.span], float)
    shown = pairwise_distances_argmin(np.array([frame[:150].ravel() for frame in frames], float), steps)
    lengths = np.diff(ends, prepend=0)
    first, *others = (lengths[shown == step].sum() for step in swaps_of(film))
    assert 20_000 < ends[-1] <= 30_000
    assert first >= 1500 and len(others) > 10 and 80 <= min(others) <= max(others) <= 640


def test_speed_divides_the_times_and_keeps_the_steps():
    usual, slow = (example_film("tsvm", speed=speed).animation[:-1] for speed in (1, 0.5))
    assert [(step, pytest.approx(2 * seconds, abs=0.021)) for step, seconds, _ in usual] == [beat[:2] for beat in slow]


def drifting(biases):
    """A log of one kind of step, in which only the boundary moves."""
    points = np.linspace(-1, 1, 21)[:, None]
    log, recorder = Recording(catalog.algorithm("tsvm"), points, np.full(21, -1), "AB"), Recorder()
    say = next(frame.say for frame in example_film("tsvm").runs[0].log if frame.key == "solve")
    for bias in biases:
        log.append(recorder.entry(Step("solve", say, field=LinearField(np.ones(1), bias))))
    return Timeline([log])


@pytest.mark.parametrize(
    ("biases", "steps"),
    [
        ([0, 0, 0.001, 0.002, 0.5, 0.5, 0.5], [0, 4, 6]),
        ([0, 0.06, 0.12, 0.18, 0.24, 0.3, 0.36, 0.42], [0, 3, 6, 7]),
        ([0], [0]),
    ],
)
def test_steps_that_change_nothing_pass_as_one_until_the_change_adds_up(biases, steps):
    assert [beat.step for beat in paced(drifting(biases), range(len(biases)))] == steps


def test_a_pane_may_change_where_the_plot_does_not():
    film = film_of(builtin("moons"), "label-propagation")
    still = {frame.index for frame in film.runs[0].log if frame.key == "settle"}
    with_chart = film.with_options(Options(look=Look(charts=True)))
    assert len(still & {beat.step for beat in film.animation}) < len(still & {b.step for b in with_chart.animation})


def test_chinese_is_read_by_its_letters():
    assert reading_seconds("word " * 40) == reading_seconds("字" * 64) == 10
