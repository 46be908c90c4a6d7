"""Fits of classroom size while another program takes every core, beside the same fits on a quiet machine."""

import os
import statistics
import subprocess
import sys
import time
import warnings
from contextlib import contextmanager
from functools import partial

from ssl_core import TSVM
from ssl_core.algorithms import catalog
from ssl_core.scenes.builtin import builtin
from tests.benchmarks.speed_record import keywords, scene_of, y_of
from tests.benchmarks.speed_text import text_set
from tests.benchmarks.timing import Row, duration

LONGEST_LOAD = 600
"""Seconds after which the other program ends by itself."""
TURNS = 5


@contextmanager
def every_core_taken():
    spin = f"import time\nend = time.time() + {LONGEST_LOAD}\nwhile time.time() < end: pass"
    others = [subprocess.Popen([sys.executable, "-c", spin]) for _ in range(os.cpu_count())]
    try:
        time.sleep(0.2)
        yield
    finally:
        for other in others:
            other.kill()
            other.wait()


def fits():
    digits = builtin("digits")
    for name, algorithm in catalog.algorithms().items():
        scene = scene_of(algorithm.guide, 300)
        yield (
            f"{name}, 300 points",
            partial(algorithm().fit, scene.points, y_of(scene), **keywords(algorithm.guide, scene)),
        )
        if name in ("lapsvm", "lds", "label-propagation", "gaussian-mixture"):
            yield f"{name}, 1,000 digits", partial(algorithm().fit, digits.points[:1000], digits.labels[:1000])
    X, _, splits = text_set()
    yield "tsvm, the sparse Text set", partial(TSVM(start="share", swaps_per_step=100).fit, X, splits[0])


def seconds(fit):
    """The mean over at least 0.2 s, so that a short fit cannot slip between two turns of the other program."""
    start, count = time.perf_counter(), 0
    while (spent := time.perf_counter() - start) < 0.2:
        fit()
        count += 1
    return spent / count


def quiet_and_busy(fit):
    """Two medians. The times alternate, since a machine's own speed drifts within a minute."""
    quiet, busy = [], []
    for _ in range(TURNS):
        quiet.append(seconds(fit))
        with every_core_taken():
            busy.append(seconds(fit))
    return statistics.median(quiet), statistics.median(busy)


def rows():
    for name, fit in fits():
        with warnings.catch_warnings(action="ignore"):
            quiet, busy = quiet_and_busy(fit)
        work, ratio = f"`fit()` on a busy machine: {name}", busy / quiet
        yield Row(work, duration(busy), f"{duration(quiet)}, quiet", f"{ratio:.1f} times", "2.5 times", ratio <= 2.5)
