"""Reading or writing a file while the window goes on."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from threading import Lock, Thread
from typing import Any

from ssl_core.jobs.process import Lost, Process
from ssl_core.jobs.serving import listener
from ssl_core.text import InputError

from .weights import HEAVY

POLL_MS = 10


class Canceled(Exception):
    """The errand was canceled before it had changed anything."""


class Errand:
    """`start` runs some work in a thread. That work passes whatever keeps Python busy to `compute`.

    The window polls it. It has no signals, because the thread may be the last to hold it, and Qt crashes if
    one of its objects is freed there.
    """

    def __init__(self) -> None:
        self.progress: Any = None
        """What the function in `compute` has told last."""
        self._is_canceled = False
        self._lock = Lock()
        self._process: Process | None = None

    def start(self, work: Callable[[], Any]) -> Future[Any]:
        outcome: Future[Any] = Future()

        def run() -> None:
            try:
                outcome.set_result(work())
            except Exception as error:
                outcome.set_exception(error)

        Thread(target=run, daemon=True).start()
        return outcome

    def compute(self, weight: int, function: Callable[..., Any], *arguments: Any) -> Any:
        """Heavy work goes to a process, since one long call such as `json.loads` stops every thread.

        A function that is given again stays in that process, with whatever it remembers.
        """
        before = listener.set(self._hear)
        try:
            return self._in_process(function, arguments) if weight > HEAVY else function(*arguments)
        finally:
            listener.reset(before)
            self._hear(None)  # After `cancel`, neither a result nor an error counts.

    @contextmanager
    def uninterrupted(self) -> Iterator[None]:
        """For writing: the block does not begin after `cancel`, and `cancel` waits for a block that has begun."""
        with self._lock:
            self._heed_cancel()
            yield

    def cancel(self) -> None:
        """Nothing is written after this. It also ends the process of an errand that is done."""
        with self._lock:
            self._is_canceled = True
            if self._process is not None:
                self._process.close()

    def _heed_cancel(self) -> None:
        if self._is_canceled:
            raise Canceled

    def _hear(self, progress: object) -> None:
        self._heed_cancel()
        self.progress = progress

    def _in_process(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        """The function must write no file, since its process may be ended at any time."""
        with self.uninterrupted():
            process = self._process = self._process or Process()
        try:
            process.submit(function, *arguments)
            return process.result(self._hear)
        except Lost:
            with self.uninterrupted():
                self._process = None
            raise InputError("Reading or writing the file stopped early. The computer may be out of memory.") from None
