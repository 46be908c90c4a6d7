"""A playback frame, seeking, and GIF export, beside matplotlib."""

import pickle
import re
import subprocess
import sys
import tempfile
import tracemalloc
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image
from sslviz.export.film import Film, Options
from sslviz.export.formats import export
from sslviz.headless import start_qt_without_display

from ssl_core.fields import KernelField
from ssl_core.guide import Level
from ssl_core.recording import Recording
from ssl_core.runs.recorder import Recorder
from ssl_core.runs.running import run_to_end
from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.scene import Setup
from ssl_core.steps import Step
from tests.benchmarks.timing import Row, best_of, duration

SCREEN, SLIDE = (1280, 720), (960, 540)
FRAMES_PER_STEP = 10


def rows():
    start_qt_without_display()
    yield from _playback_rows()
    yield from _seek_rows()
    with tempfile.TemporaryDirectory() as folder:
        yield from _gif_rows(Path(folder))


def busy_film(n_points, n_steps=13):
    """A real kNN graph, under a curved field that changes at every step and takes the labels with it.

    No algorithm shows that much at once on so many points, so the log is put together here.
    """
    scene = builtin("moons", n_points)
    run = run_to_end(scene, Setup("label-propagation"))
    log, recorder = Recording(run.log.algorithm, run.log.X, run.log.given, run.log.class_names), Recorder()
    random, last = np.random.default_rng(0), run.log[-1]
    basis = random.choice(n_points, 60, replace=False)
    for number in range(n_steps):
        weights = (2 * scene.truth[basis] - 1) * (0.3 + 0.05 * random.normal(size=len(basis)))
        field = KernelField(scene.points[basis], weights, 0.0, 0.4, margins=True)
        lead = field.scores(scene.points)[:, 1]
        edges = None if number else last.edges
        step = Step(last.key, last.say, (lead > 0).astype(int), np.abs(lead), field=field, edges=edges)
        log.append(recorder.entry(step))
    return Film(scene, [replace(run, log=log)], Options(size=SCREEN))


def frame_seconds(film):
    """The mean over steps that were never drawn, each with its frames of motion, in the best of three stretches."""
    film.image(0)
    steps = iter(range(1, len(film.timeline)))

    def play():
        for index in (next(steps) for _ in range(4)):
            for frame in range(1, FRAMES_PER_STEP + 1):
                film.image(index, index - 1, frame / FRAMES_PER_STEP)

    return best_of(3, play)[0] / (4 * FRAMES_PER_STEP)


def _playback_rows():
    from tests.benchmarks.matplotlib_drawing import Plot

    film = busy_film(20_000)
    ours, plot, steps = frame_seconds(film), Plot(film.scene, film.runs[0].log, SCREEN), iter(range(4))
    baseline = best_of(4, lambda: plot.draw(next(steps)))[0]
    yield Row(
        f"A playback frame, 20,000 points, {len(film.runs[0].log[0].edges.pairs):,} edges and a moving field, 1280x720",
        duration(ours),
        f"matplotlib Agg: {duration(baseline)}",
        f"{baseline / ours:.0f} times faster, {1 / ours:.0f} fps",
        "30 times faster",
        baseline / ours >= 30,
    )
    large = frame_seconds(busy_film(100_000))
    yield Row(
        "The same, 100,000 points", duration(large), "", f"{large / ours:.1f} times as long", "16 ms", large <= 0.016
    )
    larger = frame_seconds(busy_film(200_000))
    yield Row("The same, 200,000 points", duration(larger), "", f"{larger / ours:.1f} times as long", "", None)


def _tsvm_log(n_points):
    """A real run, played over again until it has 5,000 steps."""
    run = run_to_end(builtin("overlap", n_points), Setup("tsvm"))
    for entry in (run.log.entries * (5000 // len(run.log)))[: max(5000 - len(run.log), 0)]:
        run.log.append(pickle.loads(pickle.dumps(entry)))
    return run.log


def _seek_cost(log):
    """The slowest of 500 seeks, and the MB that a copy of the log takes."""
    indexes = np.random.default_rng(0).integers(len(log), size=500)
    slowest = max(best_of(3, lambda index=index: log[index])[0] for index in indexes)
    packed = pickle.dumps(log)
    tracemalloc.start()
    copy = pickle.loads(packed)
    size = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert len(copy) == len(log)
    return slowest, size / 1e6


def _seek_rows():
    seek, megabytes = _seek_cost(log := _tsvm_log(10_000))
    frame = frame_seconds(busy_film(10_000))
    yield Row(
        f"The slowest seek among {len(log):,} steps of TSVM, 10,000 points",
        duration(seek),
        f"a playback frame: {duration(frame)}",
        f"{frame / seek:.0f} times faster; the log has {megabytes:.0f} MB",
        "no slower; under 50 MB",
        seek <= frame and megabytes < 50,
    )
    small_seek, small_megabytes = _seek_cost(log := _tsvm_log(1_000))
    growth = f"ten times the points: time × {seek / small_seek:.1f}, size × {megabytes / small_megabytes:.1f}"
    yield Row(f"The same, {len(log):,} steps, 1,000 points", duration(small_seek), "", growth, "", None)


def _long_gif(n_frames, path):
    """Seconds and peak MB of the whole command. getrusage would report the parent's peak, so this asks Linux."""
    words = f"export overlap --points 5000 -a tsvm --level detail --no-motion --steps 1:{n_frames} -o".split()
    program = "from sslviz.cli.main import main; assert main() == 0; print(open('/proc/self/status').read())"
    command = [sys.executable, "-c", program, *words, path]
    seconds, done = best_of(1, lambda: subprocess.run(command, capture_output=True, text=True, check=True))
    with Image.open(path) as gif:
        assert gif.n_frames == n_frames
    return seconds, int(re.search(r"VmHWM:\s*(\d+)", done.stdout)[1]) * 1024 / 1e6


def _gif_rows(folder):
    from tests.benchmarks.matplotlib_drawing import Plot

    ours, theirs, scene = folder / "ours.gif", folder / "theirs.gif", builtin("overlap", 200)
    options = Options(SLIDE, steps=(0, 99), level=Level.DETAIL, motion=False)
    film = Film(scene, [run_to_end(scene, Setup("tsvm"))], options)
    seconds = best_of(1, lambda: list(export(film, ours)))[0]
    baseline = best_of(1, lambda: Plot(film.scene, film.runs[0].log, SLIDE).save_gif(theirs, range(100)))[0]
    size, baseline_size = ours.stat().st_size / 1e6, theirs.stat().st_size / 1e6
    yield Row(
        "A GIF of 100 frames, 960x540",
        f"{duration(seconds)}, {size:.2f} MB",
        f"matplotlib with Pillow: {duration(baseline)}, {baseline_size:.2f} MB",
        f"{baseline / seconds:.1f} times faster, {size / baseline_size:.0%} of the size",
        "6 times faster, half the size",
        baseline / seconds >= 6 and size <= baseline_size / 2,
    )
    (short, short_peak), (long, peak) = _long_gif(200, ours), _long_gif(2000, ours)
    yield Row(
        "`sslviz export`, a GIF of 2,000 frames, 5,000 points",
        f"{duration(long)}, {peak:.0f} MB of memory",
        f"200 frames: {duration(short)}, {short_peak:.0f} MB",
        f"{long / short:.1f} times the time, {peak / short_peak:.2f} times the memory",
        "under 300 MB",
        peak < 300,
    )
