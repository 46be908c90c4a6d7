"""Keeps a check alive whatever the user's code does: it runs in a process of its own."""

import os
import warnings
from contextlib import closing
from dataclasses import replace

from ssl_core.checking.verdict import Verdict
from ssl_core.jobs.process import Lost, Process, Silent
from ssl_core.jobs.serving import News, tell
from ssl_core.scenes.scene import Setup
from ssl_core.text import InputError, Text

_SILENCE = 15
"""Compiled code cannot be interrupted. After this many seconds on one scene, its process is ended."""
_LOADING = 60


def check(mine: Setup, against: str) -> Verdict:
    so_far: Verdict | None = None
    with closing(Process()) as process:
        process.submit(_examine, mine, against)
        try:
            while isinstance(message := process.receive(_SILENCE if so_far else _LOADING), News):
                so_far = message.value or so_far
            return message.value
        except Silent:
            why = Text("Yours did not end, and was stopped.")
        except Lost:
            why = Text("Yours ended Python itself, by a crash or by os._exit.")
    if so_far is None or (found := so_far.smallest) is None:
        raise InputError("{file} could not be loaded. {why}", file=mine.algorithm, why=why)
    return replace(so_far, smallest=replace(found, parting=found.parting._replace(why=why)))


def _examine(mine: Setup, against: str) -> Verdict:
    for stream in (1, 2):  # What the user's code prints would come a hundred times.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    from threadpoolctl import threadpool_limits

    from ssl_core.checking.examination import Examination

    with warnings.catch_warnings(action="ignore"), threadpool_limits(1):
        return Examination(mine, against, tell).verdict()
