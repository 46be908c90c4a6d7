"""MP4 and WebP of the TSVM example beside its GIF: by the clock, and in processor time with ffmpeg's included.

Both encode while the next picture is painted, so the two times differ if a second core is free.
"""

import os
import tempfile
import time
from pathlib import Path

import numpy as np
from sslviz.headless import start_qt_without_display

from tests.app.films import example_film, saved
from tests.benchmarks.timing import Row, duration


def _cost(film, path):
    """Seconds by the clock, seconds of the processor, and MB."""
    clock, processor = time.perf_counter(), sum(os.times()[:4])
    saved(film, path)
    return time.perf_counter() - clock, sum(os.times()[:4]) - processor, path.stat().st_size / 1e6


def rows():
    start_qt_without_display()
    film = example_film("tsvm")
    film.image(0)
    with tempfile.TemporaryDirectory() as folder:
        rounds = [[_cost(film, Path(folder, f"a.{kind}")) for kind in ("gif", "webp", "mp4")] for _ in range(2)]
    gif, *others = np.min(rounds, axis=0)
    for name, cost in zip(("WebP", "MP4"), others, strict=True):
        for column, measure in enumerate(("by the clock", "in processor time")):
            yield Row(
                f"The TSVM example as {name}, {measure}",
                f"{duration(cost[column])}, {cost[2]:.1f} MB",
                f"its GIF: {duration(gif[column])}, {gif[2]:.1f} MB",
                f"{cost[column] / gif[column]:.2f} times as long",
                "at most 1.5 times",
                cost[column] <= 1.5 * gif[column],
            )
