"""What happens in the second process, which never imports Qt."""

import multiprocessing
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection

from ssl_core import catalog
from ssl_core.recording import Entry
from ssl_core.runs import Outcome, Run, start_run
from ssl_core.scenes.scene import Scene, Setup
from ssl_core.text import Text

from ..messages import message_for

_BATCH_SECONDS = 0.04

Piece = Run | Entry | Outcome | Text
"""A run's empty log, one of its steps, its end, or why it failed."""
News = tuple[int, Piece]
"""A piece, after the place of its setup in the scene."""


def main(serve: Callable[[Connection], None], window: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C in the terminal is the window's to handle.
    multiprocessing.current_process().daemon = False  # Otherwise joblib starts no workers.
    if sys.platform != "win32":
        os.setsid()  # Those workers then share a process group, and can be ended together.
    catalog.algorithms()
    with suppress(EOFError, OSError):
        serve(window)
    end_with_children(os.getpid())


def end_with_children(pid: int) -> None:
    if sys.platform == "win32":
        command = ["taskkill", "/F", "/T", "/PID", str(pid)]
        subprocess.run(command, capture_output=True, creationflags=subprocess.CREATE_NO_WINDOW)
    else:
        # joblib's resource tracker outlives SIGTERM just long enough to remove its temporary files.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGTERM)


def serve_experiment(window: Connection) -> None:
    """Sends its progress as (done, total) and its reports, and at last None or why it failed."""
    from ssl_core.experiments.evaluation import estimators_for, run_experiment

    def progress(done: int, total: int) -> None:
        window.send((done, total))

    scenes, setups, plan = window.recv()
    try:
        report = run_experiment(scenes, estimators_for(setups), plan, progress=progress, before_curve=window.send)
        window.send(report)
        window.send(None)
    except Exception as error:
        window.send(message_for(error))


def serve_runs(window: Connection) -> None:
    """Receives a scene, or None to stop the run in hand. Answers a scene with lists of `News`, then with None."""
    from threadpoolctl import threadpool_limits

    threadpool_limits(max((os.cpu_count() or 1) - 1, 1))  # One core is left for drawing.
    window.send(None)
    while True:
        if (scene := window.recv()) is not None:
            _run(scene, window)
            window.send(None)


def _run(scene: Scene, window: Connection) -> None:
    """The setups of a comparison take turns, so that all can be played from their first steps."""
    running = {place: _pieces(scene, setup) for place, setup in enumerate(scene.setups)}
    batch: list[News] = []
    sent_at = time.monotonic()
    while running:
        for place, pieces in list(running.items()):
            if (piece := next(pieces, None)) is None:
                del running[place]
            else:
                batch.append((place, piece))
        if not running or time.monotonic() - sent_at > _BATCH_SECONDS:
            if window.poll():
                return
            window.send(batch)
            batch, sent_at = [], time.monotonic()


def _pieces(scene: Scene, setup: Setup) -> Iterator[Piece]:
    try:
        run, entries = start_run(scene, setup)
        yield run
        yield from entries
        assert run.outcome is not None
        yield run.outcome
    except Exception as error:
        yield message_for(error)
