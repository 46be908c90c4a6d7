"""A second process with a pipe to it. This file imports no Qt, since that process loads it too."""

import multiprocessing
from collections.abc import Callable
from multiprocessing.connection import Connection, wait
from threading import Lock
from typing import Any


class Child:
    """Runs `serve` on the far end of a pipe. Once the process has ended, `send` and `receive` raise an error."""

    def __init__(self, serve: Callable[[Connection], None]) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        self.process = context.Process(target=_greet_and_serve, args=(serve, far_end), daemon=True)
        self.process.start()
        far_end.close()
        self._lock, self._has_greeted = Lock(), False

    def send(self, message: object) -> None:
        self._wait_for_greeting()
        self._pipe.send(message)

    def receive(self) -> Any:
        self._wait_for_greeting()
        return self._pipe.recv()

    def _wait_for_greeting(self) -> None:
        """On Windows, the pipe never closes if the process ends before it has taken its end."""
        with self._lock:
            if not self._has_greeted:
                if self._pipe not in wait([self._pipe, self.process.sentinel]):
                    raise EOFError
                self._has_greeted = self._pipe.recv()


def _greet_and_serve(serve: Callable[[Connection], None], parent: Connection) -> None:
    parent.send(True)
    serve(parent)
