"""Reading or writing a file while the window goes on."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from threading import Lock, Thread
from typing import Any

from ssl_core.text import InputError

from . import errand_process
from .child import Child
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
        """What the function in `compute` has yielded last."""
        self._is_canceled = False
        self._lock = Lock()
        self._child: Child | None = None
        self._function: object = None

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
        answers = self._answers_of_child if weight > HEAVY else errand_process.answers
        for kind, value in answers(function, arguments):
            self._heed_cancel()
            self.progress = value if kind == "progress" else None
            if kind == "error":
                raise value
            if kind == "result":
                break
        return value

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
            if self._child is not None:
                self._child.process.kill()

    def _heed_cancel(self) -> None:
        if self._is_canceled:
            raise Canceled

    def _answers_of_child(self, function: object, arguments: tuple[Any, ...]) -> Iterator[errand_process.Answer]:
        with self.uninterrupted():
            if self._child is None:
                self._child, self._function = Child(errand_process.serve), None
            child = self._child
        try:
            child.send((None if function is self._function else function, arguments))
            self._function = function
            while True:
                yield child.receive()
        except (EOFError, OSError):
            with self.uninterrupted():
                self._child = None
            raise InputError("Reading or writing the file stopped early. The computer may be out of memory.") from None
