"""A quick run for a scene that is about to change again, as during a drag."""

import time
from collections.abc import Iterator
from typing import Any

from ssl_core.recording import Entry
from ssl_core.runs.running import Run, start_run
from ssl_core.scenes.scene import Scene, Setup
from ssl_core.steps import Step

_PER_POINT = ("labels", "confidence", "unreached")


def glimpse(scene: Scene, setup: Setup, deadline: float, only_end: bool = True) -> Run:
    """The true run, without its outcome. With `only_end`, its log holds the last frame, and only keys before it.

    Raises `TimeoutError` at the first step after `deadline`, which is a value of `time.thread_time`.
    """
    keys: list[str] = []

    def in_time(steps: Iterator[Step]) -> Iterator[Step]:
        for step in steps:
            if time.thread_time() > deadline:
                raise TimeoutError
            yield step

    def as_one(steps: Iterator[Step]) -> Iterator[Step]:
        per_point: dict[str, Any] = {}
        marks: dict[str, Any] = {}
        for step in in_time(steps):
            keys.append(step.key)
            marks |= step.marks
            for name in _PER_POINT:
                if (values := getattr(step, name)) is not None:
                    per_point[name] = values.copy()
        vars(step).update(per_point)
        step.marks = {name: mark for name, mark in marks.items() if getattr(mark, "lasts", False)} | step.marks
        yield step

    run, entries = start_run(scene, setup, through=as_one if only_end else in_time)
    if only_end:
        last = next(entries)
        entries = iter([*(Entry(key, {}, {}, {}, {}) for key in keys[:-1]), last])
    for entry in entries:
        run.log.append(entry)
    return run
