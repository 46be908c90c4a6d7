"""A process for the window's jobs. The window never waits for it."""

import gc
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from threading import Thread
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from ssl_core.algorithms import catalog
from ssl_core.jobs.collecting import loading_libraries
from ssl_core.jobs.process import Lost, Process
from ssl_core.jobs.serving import News, Result

from .worker_process import warm_up

Message = News | Result | Exception


@cache
def _load_algorithms() -> None:
    with loading_libraries():
        catalog.algorithms()
        gc.freeze()  # Also if an opened file has brought scikit-learn in already.


class Background(QObject):
    """`hear` gets each message in the window's thread. The first is `Result(None)`, once the process is warm."""

    loaded = Signal()
    """The window's process has imported the algorithms too, so `catalog` answers at once."""
    _received = Signal(object)

    def __init__(self, hear: Callable[[Message], None]) -> None:
        super().__init__()
        self._hear, self._is_stopped = hear, False
        self._received.connect(self._pass_on, Qt.ConnectionType.QueuedConnection)
        self._process = Process()
        self.child = self._process.child
        self._sender, self._listener = ThreadPoolExecutor(1), Thread(target=self._listen, daemon=True)
        self.submit(warm_up)
        self._listener.start()

    def submit(self, function: Callable[..., Any], *arguments: Any) -> None:
        self._sender.submit(self._process.submit, function, *arguments)

    def ask_to_stop(self) -> None:
        self._sender.submit(self._process.ask_to_stop)

    def stop(self) -> None:
        """Nothing is heard after this."""
        self._is_stopped = True
        self._process.close()
        self._sender.shutdown()
        self._listener.join()

    def _listen(self) -> None:
        _load_algorithms()  # Messages name the algorithms' classes. Importing them here keeps the window moving.
        self._received.emit(None)
        # No traceback is passed on. Its frames would leave this object to the collector, which runs in any thread.
        while True:
            try:
                self._received.emit(self._process.receive())
            except Lost:
                break
            except Exception as error:
                self._received.emit(error.with_traceback(None))
        self._received.emit(Lost())

    def _pass_on(self, message: Message | None) -> None:
        if self._is_stopped:
            return
        if message is None:
            self.loaded.emit()
        else:
            self._hear(message)
