"""What happens in the second process, which never imports Qt."""

import io
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection
from threading import Event, Thread
from typing import Any, NamedTuple, TextIO

from ssl_core import catalog
from ssl_core.guide import Guide
from ssl_core.own.mistakes import blaming
from ssl_core.recording import Entry
from ssl_core.runs import Outcome, Run, estimator_for, guide_of, start_run
from ssl_core.scenes.scene import Scene, Setup
from ssl_core.text import InputError, Text

from ..messages import message_for

_BATCH_SECONDS = 0.04
_MOST_PRINTED = 200


@dataclass
class _Module:
    """A class's own "Why?" and inside views run in the window, so its file is loaded there too as this arrives."""

    setup: Setup

    def __reduce__(self) -> tuple[Any, ...]:
        from ssl_core.own.loading import load_module

        return load_module, (self.setup,)


class About(NamedTuple):
    """What the window must know of a user's algorithm. There is no guide until one of several `names` is chosen."""

    module: object
    guide: Guide | None
    defaults: Mapping[str, Any]
    names: tuple[str, ...]


Piece = About | Run | Entry | Outcome | Text | str
"""What a user's algorithm is, a run's empty log, one of its steps, its end, why it failed, or what it printed."""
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
    sys.stdout = printed = _Printed(sys.stdout)
    window.send(None)
    while True:
        if (scene := window.recv()) is not None:
            with closing(_Outbox(window, printed)) as outbox:
                _run(scene, window, outbox)
            window.send(None)


class _Printed(io.TextIOBase):
    """Passes on what the user's code prints, and keeps its end for the window."""

    def __init__(self, terminal: TextIO | None) -> None:
        self._terminal, self.end = terminal, ""

    def write(self, words: str) -> int:
        self.end = (self.end + words)[-_MOST_PRINTED:]
        with suppress(OSError, UnicodeError):
            print(words, end="", file=self._terminal or io.StringIO(), flush=True)
        return len(words)


class _Outbox:
    """A thread sends what has gathered, so the steps before a slow step or an endless loop arrive all the same."""

    def __init__(self, window: Connection, printed: _Printed) -> None:
        self._window, self._printed, self._is_closed = window, printed, Event()
        self.news: deque[News] = deque()
        printed.end = self._last_printed = ""
        self._thread = Thread(target=self._keep_sending, daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._is_closed.set()
        self._thread.join()
        self._send()

    def _keep_sending(self) -> None:
        parent = multiprocessing.parent_process()
        with suppress(OSError):
            while not self._is_closed.wait(_BATCH_SECONDS) and (parent is None or parent.is_alive()):
                self._send()
        if not self._is_closed.is_set():
            end_with_children(os.getpid())  # The window is gone, and an endless loop would never notice.

    def _send(self) -> None:
        batch = [self.news.popleft() for _ in range(len(self.news))]
        if self._printed.end != self._last_printed:
            self._last_printed = self._printed.end
            batch.append((0, self._last_printed))
        try:
            if batch:
                self._window.send(batch)
        except (pickle.PicklingError, TypeError, AttributeError) as error:
            why = Text("A step holds something that cannot be sent to the window: {why}", why=str(error))
            self._window.send([(place, why) for place in {place for place, _ in batch}])


def _run(scene: Scene, window: Connection, outbox: _Outbox) -> None:
    """The setups of a comparison take turns, so that all can be played from their first steps."""
    running = {place: _pieces(scene, setup) for place, setup in enumerate(scene.setups)}
    asked_at = time.monotonic()
    while running:
        for place, pieces in list(running.items()):
            if (piece := next(pieces, None)) is None:
                del running[place]
            else:
                outbox.news.append((place, piece))
        if time.monotonic() - asked_at > _BATCH_SECONDS:
            if window.poll():
                return
            asked_at = time.monotonic()


def _pieces(scene: Scene, setup: Setup) -> Iterator[Piece]:
    try:
        if setup.is_own:
            yield from _told_of(setup)
        run, entries = start_run(scene, setup)
        yield replace(run)  # A copy, since it may still be waiting when the run gets its outcome.
        yield from entries
        assert run.outcome is not None
        yield run.outcome
    except Exception as error:
        yield message_for(error)


def _told_of(setup: Setup) -> Iterator[About]:
    from ssl_core.own.loading import candidates, load_module
    from ssl_core.own.wrapper import Wrapper

    with blaming():
        names = tuple(candidates(load_module(setup))) if setup.is_file else ()
    try:
        estimator = estimator_for(replace(setup, params={}))
    except InputError:
        if len(names) > 1:
            yield About(None, None, {}, names)
        raise
    guide, values = guide_of(estimator), estimator.get_params(deep=False)
    module = _Module(setup) if setup.is_file and not isinstance(estimator, Wrapper) else None
    yield About(module, guide, {spec.name: values[spec.name] for spec in guide.params}, names)
