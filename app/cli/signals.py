"""A request to stop, such as Ctrl+C or a logout, lets a write in progress clear away its scratch file."""

import signal
import socket
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

_GRACE_SECONDS = 2
"""A logout or `timeout` asks twice at once, and the second request must not cut the tidying up short."""

_stops: list[BaseException] = []


def raise_if_stopped() -> None:
    """A signal raises wherever the program happens to be, and Qt's bindings may swallow that exception."""
    if _stops:
        raise _stops[0] from None


def _die_of(number: int) -> None:
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)


@contextmanager
def _handling(react: Callable[[int], object]) -> Iterator[None]:
    """React to the first request. Another after the time of grace ends the process at once."""
    first_at: float | None = None

    def handle(number: int, frame: FrameType | None) -> None:
        nonlocal first_at
        if first_at is None:
            first_at = time.monotonic()
            react(number)
        elif time.monotonic() - first_at > _GRACE_SECONDS:
            _die_of(number)

    requests = [signal.SIGINT, signal.SIGTERM]
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # As nohup leaves it.
        requests.append(signal.SIGHUP)
    before = {number: signal.signal(number, handle) for number in requests}
    try:
        yield
    finally:
        if first_at is None:  # Otherwise the process is ending, and a second request may still arrive.
            for number, handler in before.items():
                signal.signal(number, handler)


@contextmanager
def stopping_by_exception() -> Iterator[None]:
    """For a command: every `finally` runs, and the status is the one that a shell expects."""

    def stop(number: int) -> None:
        _stops.append(KeyboardInterrupt() if number == signal.SIGINT else SystemExit(128 + number))
        raise_if_stopped()

    with _handling(stop):
        try:
            yield
        except Exception:
            raise_if_stopped()  # A library that was interrupted may raise an error of its own instead.
            raise
        finally:
            _stops.clear()


@contextmanager
def stopping_between_events(tidy_up: Callable[[], object]) -> Iterator[None]:
    """For the window. Python hears no signal while Qt waits for events, so the signal wakes Qt through a socket."""
    from PySide6.QtCore import QSocketNotifier

    def stop() -> None:
        number = listening.recv(1)[0]
        try:
            tidy_up()
        finally:
            _die_of(number)

    listening, ringing = socket.socketpair()
    with listening, ringing, _handling(lambda number: None):
        ringing.setblocking(False)
        notifier = QSocketNotifier(listening.fileno(), QSocketNotifier.Type.Read)
        notifier.activated.connect(stop)
        before = signal.set_wakeup_fd(ringing.fileno())
        try:
            yield
        finally:
            signal.set_wakeup_fd(before)
            notifier.setEnabled(False)
