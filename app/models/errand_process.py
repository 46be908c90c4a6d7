"""The far end of an errand: a process that never imports Qt and writes no file, so it can be ended at any time."""

import multiprocessing
import os
import signal
import traceback
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection
from threading import Thread
from typing import Any, Literal

Answer = tuple[Literal["progress", "result", "error"], Any]


def answers(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Iterator[Answer]:
    """A function that is a generator yields its progress, and returns its result."""
    try:
        result = function(*arguments)
        while isinstance(result, Generator):
            try:
                yield "progress", next(result)
            except StopIteration as end:
                result = end.value
    except Exception as error:
        error.add_note(traceback.format_exc())  # A traceback does not cross to another process.
        yield "error", error
    else:
        yield "result", result


def serve(window: Connection) -> None:
    """Receives a function with its arguments, or None in place of the function to call the last one again."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C in the terminal is the window's to handle.
    Thread(target=_end_with_window, daemon=True).start()
    function: Any = None
    with suppress(EOFError, OSError):
        while True:
            another, arguments = window.recv()
            function = another or function
            for answer in answers(function, arguments):
                window.send(answer)


def _end_with_window() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
