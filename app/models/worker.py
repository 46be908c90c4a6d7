"""The window's side of the worker process. Only the newest request runs, and the window never waits."""

import math
import time

from PySide6.QtCore import QObject, QTimer, Signal

from ssl_core.jobs.serving import News
from ssl_core.recording import Entry
from ssl_core.runs.running import Outcome, Run
from ssl_core.scenes.scene import Scene
from ssl_core.text import Text

from . import worker_process
from .process import Background, Message

_GRACE_SECONDS = 0.25
"""While a point is dragged, a run gets this long to finish, or no picture would ever arrive."""
_PATIENCE_MS = 1000
"""A run stops between steps. If its step lasts longer than this, the process is replaced."""


class Work:
    """A scene, with the run or the error of each of its setups so far."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.runs: list[Run | None] = [None] * len(scene.setups)
        self.errors: list[Text | None] = [None] * len(scene.setups)
        self.about: dict[int, worker_process.About] = {}
        self.printed = ""
        self.is_over = False
        self.seconds = math.inf
        """What its runs cost the processor, once they are over."""

    @property
    def playable(self) -> list[Run]:
        return [run for run in self.runs if run is not None and len(run.log)]

    @property
    def is_complete(self) -> bool:
        return all(run is not None and run.outcome is not None for run in self.runs)

    def take(self, place: int, piece: worker_process.Piece) -> None:
        run = self.runs[place]
        if isinstance(piece, str):
            self.printed = piece
        elif isinstance(piece, worker_process.About):
            self.about[place] = piece
        elif self.errors[place] is not None:
            return
        elif isinstance(piece, Run):
            self.runs[place] = piece
        elif isinstance(piece, Text):
            self.errors[place] = piece
        elif run is not None and isinstance(piece, Entry):
            run.log.append(piece)
        elif run is not None and isinstance(piece, Outcome):
            run.outcome = piece

    def end(self, why_unfinished: Text) -> None:
        self.is_over = True
        for place, run in enumerate(self.runs):
            if self.errors[place] is None and (run is None or run.outcome is None):
                self.errors[place] = why_unfinished


class Worker(QObject):
    loaded = Signal()
    progressed = Signal(Work)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.process: Background | None = None
        self._has_started = False
        self._running: Work | None = None
        self._waiting: Work | None = None
        self._started_at = 0.0
        self._is_idle = False
        self._interrupt = QTimer(self, singleShot=True)
        self._interrupt.timeout.connect(self._stop_running)
        self._give_up = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._give_up.timeout.connect(self.start)

    def start(self) -> None:
        """Start a process, in place of any that there is."""
        self._end_process()
        self.process, self._has_started = Background(self._hear), True
        self.process.loaded.connect(self.loaded)

    def submit(self, work: Work, patient: bool = False) -> None:
        """Before the first `start` the work just waits."""
        self._waiting = work
        if self.process is None and self._has_started:
            self.start()
        elif self._is_idle:
            self._run_next()
        elif self._running is not None:
            grace = _GRACE_SECONDS - (time.monotonic() - self._started_at) if patient else 0
            self._interrupt.start(max(round(grace * 1000), 0))

    def cancel(self) -> None:
        self._waiting = None
        self._stop_running()

    def close(self) -> None:
        self._waiting = self._running = None
        self._end_process()

    def _hear(self, message: Message) -> None:
        if isinstance(message, Exception):
            self._report_death()
        elif isinstance(message, News):
            self._take(message.value)
        else:
            if self._running is not None:
                self._running.seconds = message.value
            self._take(None)

    def _take(self, batch: worker_process.Batch | None) -> None:
        work = self._running
        if batch is None:
            self._interrupt.stop()
            self._give_up.stop()
            self._running, self._is_idle = None, True
            self._run_next()
        if work is not None:
            for place, piece in batch or ():
                work.take(place, piece)
            work.is_over = batch is None
            self.progressed.emit(work)

    def _run_next(self) -> None:
        if self._waiting is not None and self.process is not None:
            self._running, self._waiting, self._is_idle = self._waiting, None, False
            self._started_at = time.monotonic()
            self.process.submit(worker_process.run_scene, self._running.scene)

    def _stop_running(self) -> None:
        if self._running is not None and self.process is not None:
            self._running = None
            self.process.ask_to_stop()
            self._give_up.start()

    def _end_process(self) -> None:
        self._interrupt.stop()
        self._give_up.stop()
        if self.process is not None:
            self.process.stop()
        self.process, self._is_idle = None, False

    def _report_death(self) -> None:
        """Only the next request starts another process, so one that cannot start is not tried for ever."""
        unfinished, self._running, self._waiting = (self._running, self._waiting), None, None
        self._end_process()
        for work in filter(None, unfinished):
            work.end(Text("The run stopped early. The computer may be out of memory. The scene is kept."))
            self.progressed.emit(work)
