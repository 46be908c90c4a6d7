"""The far end of a `Process`, and what a job may call there."""

import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from multiprocessing.connection import Connection
from threading import Thread
from typing import Any

listener: ContextVar[Callable[[Any], object]] = ContextVar("listener", default=lambda news: None)
_pipe: ContextVar[Connection] = ContextVar("pipe")


@dataclass
class News:
    value: Any


@dataclass
class Result:
    value: Any


def tell(news: object) -> None:
    """Passes progress to whoever waits for this job."""
    listener.get()(news)


def is_asked_to_stop() -> bool:
    """A job that heeds this leaves its process warm for the next."""
    return _pipe.get().poll()


def serve(pipe: Connection) -> None:
    """Answers each job with its `News`, and then with its `Result` or its exception."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent, which then ends this process.
    if sys.platform != "win32":
        os.setsid()  # Whatever a job starts is then in this process's group, and ends with it.
    os.environ.pop("PYTHONSAFEPATH", None)  # It was for this process's start alone.
    Thread(target=_end_with_parent, daemon=True).start()
    _pipe.set(pipe)
    listener.set(lambda news: pipe.send(News(news)))
    function: Any = None
    with suppress(EOFError, OSError):
        pipe.send(True)
        while True:
            if request := pipe.recv_bytes():  # An empty one asks to stop a job that is over by now.
                try:
                    another, arguments = pickle.loads(request)
                    function = another or function
                    pipe.send(Result(function(*arguments)))
                except Exception as error:
                    pipe.send(_fit_to_send(error))
    end_with_children(os.getpid())


def end_with_children(pid: int) -> None:
    if sys.platform == "win32":
        command = ["taskkill", "/F", "/T", "/PID", str(pid)]
        subprocess.run(command, capture_output=True, creationflags=subprocess.CREATE_NO_WINDOW)
    else:
        # If a user's code uses joblib, its resource tracker outlives SIGTERM long enough to remove its files.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGTERM)


def _end_with_parent() -> None:
    """A job in an endless loop would never notice that its parent is gone."""
    if parent := multiprocessing.parent_process():
        parent.join()
        end_with_children(os.getpid())
        os._exit(1)


def _fit_to_send(error: Exception) -> Exception:
    try:
        copy = pickle.loads(pickle.dumps(error))
    except Exception:
        copy = RuntimeError(f"{type(error).__name__}: {error}")
    copy.add_note(traceback.format_exc())  # A traceback does not cross to another process.
    return copy
