"""A second process, for the runs or for an experiment. The window never waits for it."""

import gc
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from enum import Enum
from functools import cache, partial
from multiprocessing.connection import Connection
from threading import Thread
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from ssl_core import catalog

from . import worker_process
from .child import Child


class Event(Enum):
    LOADED = "The window's process has imported the algorithms too, so `catalog` answers at once."
    DIED = "The process has ended without being stopped."


@cache
def _load_algorithms() -> None:
    catalog.algorithms()
    gc.freeze()  # Otherwise each full collection visits all of scikit-learn, and the window stands still meanwhile.


class Process(QObject):
    """Runs `serve` on the far end of a pipe. `hear` gets each of its messages, and each `Event`."""

    _received = Signal(object)

    def __init__(self, serve: Callable[[Connection], None], hear: Callable[[Any], None]) -> None:
        super().__init__()
        self._hear, self._is_stopped = hear, False
        self._received.connect(self._pass_on, Qt.ConnectionType.QueuedConnection)
        self._far = Child(partial(worker_process.main, serve))
        self.child = self._far.process
        self._sender, self._listener = ThreadPoolExecutor(1), Thread(target=self._listen, daemon=True)
        self._listener.start()

    def send(self, message: object) -> None:
        self._sender.submit(self._far.send, message)

    def stop(self) -> None:
        """Nothing is heard after this."""
        self._is_stopped = True
        assert self.child.pid
        worker_process.end_with_children(self.child.pid)
        self.child.kill()
        self.child.join()
        self._sender.shutdown()
        self._listener.join()

    def _listen(self) -> None:
        _load_algorithms()  # Messages name the algorithms' classes. Importing them here keeps the window moving.
        self._received.emit(Event.LOADED)
        try:
            while True:
                self._received.emit(self._far.receive())
        except (Exception, SystemExit):  # The pipe has closed, or a user's class cannot be loaded on this side.
            self._received.emit(Event.DIED)

    def _pass_on(self, message: object) -> None:
        if not self._is_stopped:
            self._hear(message)
