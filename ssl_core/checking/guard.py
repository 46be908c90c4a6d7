"""Keeps a check alive whatever the user's code does: it runs in a process of its own."""

import os
import time
import warnings
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from threading import Event
from typing import Any

from ssl_core.checking.verdict import Verdict
from ssl_core.jobs.process import Lost, Process, Silent
from ssl_core.jobs.serving import Result, tell
from ssl_core.scenes.scene import Setup
from ssl_core.text import InputError, Text

_SILENCE = 15
"""Compiled code cannot be interrupted. After this many seconds on one scene, its process is ended."""
_LOADING = 30
_MOST_MEGABYTES = 2_000
_LOOK_SECONDS = 0.2


class Stopped(Exception):
    def __init__(self, why: Text) -> None:
        self.why = why


def check(mine: Setup, against: str) -> Verdict:
    with closing(Process()) as process:
        return check_in(process, mine, against, Event())


def check_in(process: Process, mine: Setup, against: str, is_over: Event, forgives_demos: bool = False) -> Verdict:
    """With `forgives_demos`, a demo in the file may lack a data file, a package or typed input that its author had."""
    so_far: Verdict | None = None
    process.submit(_examine, mine, against, forgives_demos)
    try:
        for told in messages(process, is_over):
            so_far = told or so_far
        return told
    except Stopped as stopped:
        why = stopped.why
    if so_far is None or (found := so_far.smallest) is None:
        raise InputError("{file} could not be loaded. {why}", file=mine.algorithm, why=why)
    return replace(so_far, smallest=replace(found, parting=found.parting._replace(why=why)))


def messages(process: Process, is_over: Event) -> Iterator[Any]:
    """What a job tells, and last its result. A job that passes a limit loses its process, and `Stopped` is raised."""
    looked, patience = time.monotonic(), _LOADING
    deadline, why = looked + patience, Text("Yours did not end, and was stopped.")
    while (now := time.monotonic()) < deadline and not is_over.is_set():
        if now > looked + _LOOK_SECONDS:
            looked = now
            if process.memory() > _MOST_MEGABYTES * 10**6:
                why = Text("Yours took more than {n} MB of memory, and was stopped.", n=_MOST_MEGABYTES)
                break
        try:
            message = process.receive(_LOOK_SECONDS)
        except Silent:
            continue
        except Lost:
            why = Text("Yours ended Python itself, by a crash or by os._exit.")
            break
        yield message.value
        if isinstance(message, Result):
            return
        patience = _SILENCE if message.value else patience
        deadline = time.monotonic() + patience
    process.close()
    raise Stopped(why)


def _examine(mine: Setup, against: str, forgives_demos: bool) -> Verdict:
    for stream in (0, 1, 2):  # What the user's code prints would come a hundred times, and nobody types.
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    os.environ["MPLBACKEND"] = "agg"  # A plot's window would wait to be closed.
    from threadpoolctl import threadpool_limits

    from ssl_core.checking.examination import Examination
    from ssl_core.runs.running import estimator_for

    tell(None)
    with warnings.catch_warnings(action="ignore"), threadpool_limits(1):
        mine, remarks = _loaded(mine, against, forgives_demos)
        verdict = Examination(mine, against, tell).verdict()
        reading = getattr(getattr(estimator_for(mine), "description", None), "reading", None)
    return replace(verdict, remarks=(*filter(None, [reading]), *remarks, *verdict.remarks))


def _loaded(mine: Setup, against: str, forgives_demos: bool) -> tuple[Setup, list[Text]]:
    """Of several algorithms in a file, the one that is named like `against`."""
    from ssl_core.checking.definitions import definitions_only
    from ssl_core.own.choosing import candidates, named_like
    from ssl_core.own.loading import load_module
    from ssl_core.own.mistakes import CodeError, blaming

    try:
        with blaming():
            names = candidates(load_module(mine))
    except CodeError as error:
        if not (forgives_demos and isinstance(error.__cause__, OSError | ImportError | EOFError)):
            raise
        mine, _ = _loaded(replace(mine, code=definitions_only(mine.code or "", against)), against, False)
        return mine, [Text("Only the definitions were run, since the rest fails here. {why}", why=error.text)]
    is_open = ":" not in mine.algorithm and len(names) > 1 and Path(mine.algorithm).stem not in names
    if is_open and len(meant := named_like(against, names)) == 1:
        return replace(mine, algorithm=f"{mine.algorithm}:{meant[0]}"), []
    return mine, []
