"""Keeps a check alive whatever the user's code does: it runs in a process of its own."""

import os
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from threading import Event
from typing import Any

from ssl_core.checking.last_line import answer_into, ask_for_line
from ssl_core.checking.verdict import Verdict
from ssl_core.jobs.process import Lost, Process, Silent
from ssl_core.jobs.serving import Result, tell
from ssl_core.own.files import path_of
from ssl_core.own.mistakes import at_line
from ssl_core.scenes.scene import Setup
from ssl_core.text import InputError, Text

_SILENCE = 15
"""Compiled code cannot be interrupted. After this many seconds of the processor on one scene, its process is ended."""
_LOADING = 30
_WAITING = 30
"""The seconds for which code may sleep or wait. Waiting for a busy processor does not count."""
_MOST_MEGABYTES = 2_000
_LOOK_SECONDS = 0.2


class Stopped(Exception):
    def __init__(self, why: Text, line: int | None) -> None:
        self.why, self.line = why, line


def check(mine: Setup, against: str) -> Verdict:
    with closing(Process()) as process:
        return check_in(process, mine, against, Event())


def check_in(process: Process, mine: Setup, against: str, is_over: Event, forgives_demos: bool = False) -> Verdict:
    """With `forgives_demos`, a demo in the file may lack a data file, a package or typed input that its author had."""
    so_far: Verdict | None = None
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        report, file = Path(folder, "stack"), path_of(mine).name
        process.submit(_examine, mine, against, forgives_demos, report)
        try:
            for told in messages(process, is_over, lambda: ask_for_line(process.child.pid, report, file)):
                so_far = told or so_far
            return told
        except Stopped as stopped:
            line = stopped.line
            why = at_line(file, line, stopped.why).text if line else stopped.why
    if so_far is None or (found := so_far.smallest) is None:
        raise InputError("{file} could not be loaded. {why}", file=mine.algorithm, why=why)
    return replace(so_far, smallest=replace(found, parting=found.parting._replace(why=why), line=line))


def messages(process: Process, is_over: Event, find_line: Callable[[], int | None] = lambda: None) -> Iterator[Any]:
    """What a job tells, and last its result. A job that passes a limit loses its process, and `Stopped` is raised."""
    looked, usage, patience, worked, waited = time.monotonic(), process.usage(), _LOADING, 0.0, 0.0
    why, line = Text("Yours did not end, and was stopped. Look for a loop that never ends."), None
    while not is_over.is_set():
        if (now := time.monotonic()) > looked + _LOOK_SECONDS:
            before, usage, looked = usage, process.usage(), now
            worked += max(usage.seconds - before.seconds, 0)
            waited += _LOOK_SECONDS * (usage.seconds == before.seconds and not usage.wants_processor)
            if usage.memory > _MOST_MEGABYTES * 10**6:
                why = Text("Yours took more than {n} MB of memory, and was stopped.", n=_MOST_MEGABYTES)
                break
            if waited > _WAITING:
                why = Text("Yours slept or waited for {n} seconds, and was stopped.", n=_WAITING)
            if waited > _WAITING or worked > patience:
                line = find_line()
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
        patience, worked, waited = _SILENCE if message.value else patience, 0, 0
    process.close()
    raise Stopped(why, line)


def _examine(mine: Setup, against: str, forgives_demos: bool, report: Path) -> Verdict:
    answer_into(report)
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
