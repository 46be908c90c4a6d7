"""The jobs that the window gives to other processes, which never import Qt."""

import io
import multiprocessing
import os
import pickle
import sys
import time
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from contextvars import copy_context
from dataclasses import dataclass, replace
from threading import Event, Thread
from typing import TYPE_CHECKING, Any, NamedTuple

from ssl_core.algorithms import catalog
from ssl_core.guide import Guide
from ssl_core.jobs.collecting import loading_libraries
from ssl_core.jobs.serving import is_asked_to_stop, tell
from ssl_core.own.mistakes import blaming
from ssl_core.recording import Entry
from ssl_core.runs.running import Outcome, Run, estimator_for, guide_of, start_run
from ssl_core.scenes.scene import Scene, Setup
from ssl_core.text import InputError, Text

from ..messages import message_for

if TYPE_CHECKING:
    from ssl_core.experiments.plan import Plan
    from ssl_core.experiments.report import Report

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
    reading: Text | None = None


Piece = About | Run | Entry | Outcome | Text | str
"""What a user's algorithm is, a run's empty log, one of its steps, its end, why it failed, or what it printed."""
Batch = list[tuple[int, Piece]]
"""Pieces, each after the place of its setup in the scene."""


def warm_up() -> None:
    from threadpoolctl import threadpool_limits

    with loading_libraries():
        catalog.algorithms()
    threadpool_limits(max((os.cpu_count() or 1) - 1, 1))  # One core is left for drawing.
    multiprocessing.current_process().daemon = False  # Otherwise an experiment can start no processes.
    sys.stdout = _printed


def experiment(scenes: Mapping[str, Scene], setups: Sequence[Setup], plan: "Plan") -> "Report":
    """Tells its progress as (done, total), and the report that it has before it begins on the curve."""
    from ssl_core.experiments.evaluation import estimators_for, run_experiment

    return run_experiment(scenes, estimators_for(setups), plan, progress=lambda *now: tell(now), before_curve=tell)


def run_scene(scene: Scene) -> float:
    """Tells each `Batch`, and gives the processor's seconds.

    The setups of a comparison take turns, so that all can be played from their first steps.
    """
    started = time.thread_time()
    running = {place: _pieces(scene, setup) for place, setup in enumerate(scene.setups)}
    asked_at = time.monotonic()
    with closing(_Outbox()) as outbox:
        while running:
            for place, pieces in list(running.items()):
                if (piece := next(pieces, None)) is None:
                    del running[place]
                else:
                    outbox.pieces.append((place, piece))
            if time.monotonic() - asked_at > _BATCH_SECONDS:
                if is_asked_to_stop():
                    break
                asked_at = time.monotonic()
    return time.thread_time() - started


class _Printed(io.TextIOBase):
    """Passes on what the user's code prints, and keeps its end for the window."""

    end = ""

    def write(self, words: str) -> int:
        self.end = (self.end + words)[-_MOST_PRINTED:]
        with suppress(OSError, UnicodeError):
            print(words, end="", file=sys.__stdout__ or io.StringIO(), flush=True)
        return len(words)


_printed = _Printed()


class _Outbox:
    """A thread sends what has gathered, so the steps before a slow step or an endless loop arrive all the same."""

    def __init__(self) -> None:
        self.pieces: deque[tuple[int, Piece]] = deque()
        _printed.end = self._last_printed = ""
        self._is_closed = Event()
        self._thread = Thread(target=copy_context().run, args=(self._keep_sending,), daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._is_closed.set()
        self._thread.join()
        self._send()

    def _keep_sending(self) -> None:
        with suppress(OSError):
            while not self._is_closed.wait(_BATCH_SECONDS):
                self._send()

    def _send(self) -> None:
        batch = [self.pieces.popleft() for _ in range(len(self.pieces))]
        if _printed.end != self._last_printed:
            self._last_printed = _printed.end
            batch.append((0, self._last_printed))
        try:
            if batch:
                tell(batch)
        except (pickle.PicklingError, TypeError, AttributeError) as error:
            why = Text("A step holds something that cannot be sent to the window: {why}", why=str(error))
            tell([(place, why) for place in {place for place, _ in batch}])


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
    from ssl_core.own.choosing import candidates
    from ssl_core.own.loading import load_module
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
    reading = estimator.description.reading if isinstance(estimator, Wrapper) else None
    module = _Module(setup) if setup.is_file and not isinstance(estimator, Wrapper) else None
    yield About(module, guide, {spec.name: values[spec.name] for spec in guide.params}, names, reading)
