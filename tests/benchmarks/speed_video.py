"""MP4 and WebP of the TSVM example beside its GIF, in processor time with ffmpeg's included."""

import os
import tempfile
from pathlib import Path

from sslviz.cli.console import start_qt_without_display

from tests.app.films import example_film, saved
from tests.benchmarks.timing import Row, duration


def _cost(film, path):
    """Seconds and MB."""
    start = sum(os.times()[:4])
    saved(film, path)
    return sum(os.times()[:4]) - start, path.stat().st_size / 1e6


def rows():
    start_qt_without_display()
    film = example_film("tsvm")
    film.image(0)
    with tempfile.TemporaryDirectory() as folder:
        gif_seconds, gif_size = _cost(film, Path(folder, "a.gif"))
        for name in ("WebP", "MP4"):
            seconds, size = _cost(film, Path(folder, f"a.{name.lower()}"))
            yield Row(
                f"The TSVM example as {name}, in processor time",
                f"{duration(seconds)}, {size:.1f} MB",
                f"its GIF: {duration(gif_seconds)}, {gif_size:.1f} MB",
                f"{seconds / gif_seconds:.1f} times as long",
                "at most 1.5 times",
                seconds <= 1.5 * gif_seconds,
            )
