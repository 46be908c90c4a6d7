"""Stops the user's code on a scene where it does not end."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from ssl_core.jobs.interrupt import raise_in

SECONDS = 3
"""The processor time that the user's code gets for one scene. By the clock, a busy machine would fail right code."""


class TimeIsUp(Exception):
    pass


@contextmanager
def time_limit() -> Iterator[None]:
    """Raises `TimeIsUp` in the user's code, so that its traceback tells the line."""
    is_over, before = threading.Event(), set(threading.enumerate())
    caller, start = threading.current_thread(), time.process_time()

    def watch() -> None:
        while not is_over.wait(0.1):
            if time.process_time() - start > SECONDS:
                # While it is recorded, a function has a thread of its own.
                for thread in set(threading.enumerate()) - before - {watcher} or {caller}:
                    raise_in(thread, TimeIsUp)
                return

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        is_over.set()
        watcher.join()
