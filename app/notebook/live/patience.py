"""Ends a run that would keep the kernel for too long."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Timer, current_thread

from ssl_core.jobs.interrupt import raise_in


class OutOfPatience(KeyboardInterrupt):
    """As with the notebook's stop button, `except Exception` lets it pass, and a function's own thread ends too."""


@contextmanager
def patience(seconds: float) -> Iterator[None]:
    """By the clock, and also within a step. Compiled code first comes to its end."""
    timer = Timer(seconds, raise_in, (current_thread(), OutOfPatience))
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()
