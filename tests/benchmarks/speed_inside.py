"""Each algorithm's example with its inside views: a playback frame, and the size of the GIF."""

import tempfile
import time
from dataclasses import replace
from pathlib import Path

from sslviz.drawing.look import Look
from sslviz.export.film import Film, Options
from sslviz.export.formats import export
from sslviz.headless import start_qt_without_display

from ssl_core.algorithms import catalog
from ssl_core.runs.running import run_to_end
from ssl_core.scenes.builtin import example
from tests.benchmarks.speed_drawing import FRAMES_PER_STEP, SCREEN
from tests.benchmarks.timing import Row, duration


def frame_seconds(film):
    """CPU time, as the mean over up to 12 steps from the whole run, each with its frames of motion."""
    film.image(0)
    steps, start = range(1, film.length, -(-film.length // 12)), time.process_time()
    for index in steps:
        for frame in range(1, FRAMES_PER_STEP + 1):
            film.image(index, index - 1, frame / FRAMES_PER_STEP)
    return (time.process_time() - start) / (len(steps) * FRAMES_PER_STEP)


def _gif_megabytes(film):
    with tempfile.TemporaryDirectory() as folder:
        list(export(film, path := Path(folder) / "a.gif"))
        return path.stat().st_size / 1e6


def rows():
    start_qt_without_display()
    for name, algorithm in catalog.algorithms().items():
        scene = example(algorithm.guide)
        film = Film(scene, [run_to_end(scene)], Options(SCREEN))
        plain = f"the plot alone: {duration(frame_seconds(film))}"
        for view in film.runs[0].log.algorithm.inside:
            seconds = frame_seconds(film.with_options(replace(film.options, look=Look(inside=view.name))))
            work = f"A playback frame, 1280x720: {name}, inside view {view.name}"
            yield Row(work, duration(seconds), plain, f"{1 / seconds:.0f} fps", "60 fps", seconds <= 1 / 60)
        size = _gif_megabytes(film.with_options(Options(look=Look(inside=""))))
        yield Row(f"The example's GIF with `--inside`: {name}", f"{size:.2f} MB", "", "", "under 5 MB", size < 5)
