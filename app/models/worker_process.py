"""The process in which algorithms run. It never imports Qt.

It receives a scene, or None to stop the run in hand. It answers each scene with lists of `News`, then with None.
"""

import os
import signal
import time
from collections.abc import Iterator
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


def serve(window: Connection) -> None:
    from threadpoolctl import threadpool_limits

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C in the terminal is the window's to handle.
    catalog.algorithms()
    threadpool_limits(max((os.cpu_count() or 1) - 1, 1))  # One core is left for drawing.
    with suppress(EOFError, OSError):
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
