"""The near end of a process that runs jobs. It is the only place where one is started."""

import multiprocessing
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from threading import Lock
from types import ModuleType
from typing import Any, NamedTuple

import cloudpickle

from ssl_core.jobs.serving import News, Result, end_with_children, serve

_starting = Lock()


class Lost(Exception):
    """The process has ended: it crashed, ran out of memory or was closed."""


class Silent(Exception):
    """The job has said nothing in the time that it was given."""


class Usage(NamedTuple):
    memory: int
    """In bytes."""
    seconds: float
    """Of the processor."""
    wants_processor: bool


def _started(far_end: Any, warm: str) -> BaseProcess:
    def start(method: str) -> BaseProcess:
        context: Any = multiprocessing.get_context(method)
        child = context.Process(target=serve, args=(far_end,), daemon=True)
        child.start()
        return child

    if warm:  # As it starts, it would take a student's random.py in the working folder for Python's own.
        os.environ["PYTHONSAFEPATH"] = "1"
    if warm and sys.platform == "linux" and not hasattr(sys, "frozen"):
        multiprocessing.set_forkserver_preload([warm])
        with suppress(OSError):  # The temporary folder's path may be too long for a socket.
            return start("forkserver")
    return start("spawn")


class Process:
    """Runs jobs one after another. One thread may send, a second receive, and any may `close`."""

    def __init__(self, warm: str = "") -> None:
        """`warm` names a module that is slow to import. On Linux it is imported once, in a process that is copied."""
        self.pipe, far_end = multiprocessing.Pipe()
        with _starting:
            # A child imports the main module again, and so would run the whole of a script that has no guard.
            main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
            try:
                self.child = _started(far_end, warm)
            finally:
                sys.modules["__main__"] = main
        far_end.close()
        self._greeting, self._has_greeted, self._is_closed = Lock(), False, False
        self._function: object = None

    def submit(self, function: Callable[..., Any], *arguments: Any) -> None:
        """A function that is given twice in a row stays in the process, with whatever it remembers."""
        # Unlike pickle, cloudpickle can send what a script or a notebook has defined.
        self._send(cloudpickle.dumps((None if function is self._function else function, arguments)))
        self._function = function

    def ask_to_stop(self) -> None:
        """The job sees it through `is_asked_to_stop`. One that never looks is stopped only by `close`."""
        self._send(b"")

    def receive(self, seconds: float | None = None) -> News | Result:
        """Waits for the job's next word. Raises `Lost`, `Silent`, or what the job has raised."""
        try:
            self._wait_for_greeting()
            message = self.pipe.recv() if seconds is None or self.pipe.poll(seconds) else Silent()
        except (Exception, SystemExit) as error:  # The pipe has closed, or a user's class cannot be loaded here.
            raise Lost from error
        if isinstance(message, Exception):
            self._function = None  # It may not have arrived.
            raise message
        return message

    def result(self, hear: Callable[[Any], object] = lambda news: None) -> Any:
        while isinstance(message := self.receive(), News):
            hear(message.value)
        return message.value

    def usage(self) -> Usage:
        """With all that it has started."""
        import psutil

        found = []
        with suppress(psutil.Error):
            process = psutil.Process(self.child.pid)
            for each in [process, *process.children(recursive=True)]:
                with suppress(psutil.Error):
                    found.append((each.memory_info().rss, sum(each.cpu_times()[:4]), each.status()))
        # Windows calls every process running.
        is_ready = sys.platform != "win32" and any(status == psutil.STATUS_RUNNING for *_, status in found)
        return Usage(sum(each[0] for each in found), sum(each[1] for each in found), is_ready)

    def close(self) -> None:
        """Ends the process at once, with all that it has started."""
        if not self._is_closed and self.child.pid:
            self._is_closed = True
            end_with_children(self.child.pid)
            self.child.kill()
            self.child.join()

    def _send(self, request: bytes) -> None:
        with suppress(EOFError, OSError):  # `receive` reports the loss.
            self._wait_for_greeting()
            self.pipe.send_bytes(request)

    def _wait_for_greeting(self) -> None:
        """On Windows, the pipe never closes if the process ends before it has taken its end."""
        with self._greeting:
            if not self._has_greeted:
                if self.pipe not in wait([self.pipe, self.child.sentinel]):
                    raise EOFError
                self._has_greeted = self.pipe.recv()
