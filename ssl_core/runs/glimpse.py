"""A quick run for a scene that is about to change again, as during a drag."""

import time
from collections.abc import Iterator
from itertools import islice
from typing import Any

from ssl_core.fitting.threads import threads_for
from ssl_core.runs.running import Run, start_run
from ssl_core.scenes.scene import Scene, Setup
from ssl_core.steps import Step

_PER_POINT = ("labels", "confidence", "unreached")


def glimpse(scene: Scene, setup: Setup, deadline: float, only_end: bool = True) -> Run:
    """The true run, without its outcome. With `only_end`, its log holds the last frame alone.

    Raises `TimeoutError` at the first step after `deadline`, which is a value of `time.thread_time`.
    """

    def in_time(steps: Iterator[Step]) -> Iterator[Step]:
        for step in steps:
            if time.thread_time() > deadline:
                raise TimeoutError
            yield step

    def as_one(steps: Iterator[Step]) -> Iterator[Step]:
        per_point: dict[str, Any] = {}
        marks: dict[str, Any] = {}
        for step in in_time(steps):
            marks |= step.marks
            for name in _PER_POINT:
                if (values := getattr(step, name)) is not None:
                    per_point[name] = values.copy()
        vars(step).update(per_point)
        step.marks = {name: mark for name, mark in marks.items() if getattr(mark, "lasts", False)} | step.marks
        yield step

    with threads_for(len(scene)):  # Once, and not for each part of the run.
        run, entries = start_run(scene, setup, through=as_one if only_end else in_time, is_watched=not only_end)
        for entry in islice(entries, 1 if only_end else None):
            run.log.append(entry)
    return run
