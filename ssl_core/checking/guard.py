"""Keeps a check alive whatever the user's code does: it runs in a process of its own."""

import multiprocessing
import os
import signal
import threading
import traceback
import warnings
from dataclasses import replace
from multiprocessing.connection import Connection

from ssl_core.checking.verdict import Verdict
from ssl_core.scenes.scene import Setup
from ssl_core.text import InputError, Text

_SILENCE = 15
"""Compiled code cannot be interrupted. After this many seconds on one scene, its process is ended."""
_LOADING = 60


def check(mine: Setup, against: str) -> Verdict:
    context = multiprocessing.get_context("spawn")
    pipe, far_end = context.Pipe(duplex=False)
    child = context.Process(target=_serve, args=(mine, against, far_end), daemon=True)
    child.start()
    far_end.close()
    so_far: Verdict | None = None
    why = Text("Yours did not end, and was stopped.")
    try:
        while pipe.poll(_SILENCE if so_far else _LOADING):
            is_last, news = pipe.recv()
            if isinstance(news, BaseException):
                raise news
            if is_last:
                return news
            so_far = news or so_far
    except EOFError:
        why = Text("Yours ended Python itself, by a crash or by os._exit.")
    finally:
        child.kill()
        child.join()
        pipe.close()
    if so_far is None or (found := so_far.smallest) is None:
        raise InputError("{file} could not be loaded. {why}", file=mine.algorithm, why=why)
    return replace(so_far, smallest=replace(found, parting=found.parting._replace(why=why)))


def _serve(mine: Setup, against: str, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent, which then ends this process.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    for stream in (1, 2):  # What the user's code prints would come a hundred times.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    from threadpoolctl import threadpool_limits

    from ssl_core.checking.examination import Examination

    try:
        with warnings.catch_warnings(action="ignore"), threadpool_limits(1):
            pipe.send((True, Examination(mine, against, lambda news: pipe.send((False, news))).verdict()))
    except InputError as error:
        pipe.send((True, error))
    except Exception:
        pipe.send((True, RuntimeError(traceback.format_exc())))


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
