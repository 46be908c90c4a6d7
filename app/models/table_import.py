"""The window's side of a `TableReader`. Only the newest choices are answered, and the window never waits."""

from concurrent.futures import Future
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from ..messages import EXPECTED, message_for
from .errand import POLL_MS, Errand
from .table_reader import Answer, Choices, TableReader
from .weights import LIGHT, weight_of_file


class TableImport(QObject):
    progressed = Signal(object)
    answered = Signal(object, object)
    """The two parts of an `Answer`."""

    def __init__(self, source: Path | str, name: str, parent: QObject) -> None:
        super().__init__(parent)
        self._source, self._name = source, name
        self._weight = weight_of_file(source) if isinstance(source, Path) else len(source)
        self._wanted: Choices | None = None
        self._running: tuple[Choices, Future[Answer]] | None = None
        self._poll = QTimer(self, interval=POLL_MS)
        self._poll.timeout.connect(self._take)
        self._start_afresh()

    @property
    def is_busy(self) -> bool:
        return self._running is not None

    def ask(self, choices: Choices) -> None:
        """A light table is answered before this returns."""
        self._wanted = choices
        if self._running is not None and self._running[0].layout != choices.layout:
            self.close()
            self._start_afresh()
        if self._running is None:
            self._run(choices)

    def close(self) -> None:
        """Nothing is heard after this."""
        self._errand.cancel()
        self._running = None
        self._poll.stop()

    def _start_afresh(self) -> None:
        self._errand, self._reader = Errand(), TableReader(self._source, self._name)

    def _run(self, choices: Choices) -> None:
        work = partial(self._errand.compute, self._weight, self._reader, choices)
        if self._weight <= LIGHT:
            self.answered.emit(*work())
        else:
            self._running = choices, self._errand.start(work)
            self._poll.start()

    def _take(self) -> None:
        assert self._running is not None
        choices, outcome = self._running
        if not outcome.done():
            if progress := self._errand.progress:
                self.progressed.emit(progress)
            return
        self._running = None
        self._poll.stop()
        if self._wanted is not None and choices is not self._wanted:
            self._run(self._wanted)
            return
        error = outcome.exception()
        self.answered.emit(*(outcome.result() if error is None else (None, message_for(error))))
        if error is not None and not isinstance(error, EXPECTED):
            raise error
