"""What the canvas shows during a drag: the end of each run, worked out on the spot.

A trip to the worker and back would take longer than a small fit, so these run in the window's own thread.
"""

import math
import time
from contextlib import suppress

from PySide6.QtCore import QObject, QTimer, Signal

from ssl_core.runs.glimpse import glimpse
from ssl_core.scenes.scene import Scene

from .worker import Work

_QUICK_SECONDS, _MOST_SECONDS = 0.08, 0.12
"""Of the processor: what the last run may have taken, and when the next is given up."""
_REST_MS = 200


class Glimpses(QObject):
    changed = Signal()
    ended = Signal()
    """The hand rests, or the scene is too much for a glimpse. It is time for the full run."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.shown: Work | None = None
        self.seconds = math.inf
        """What the last run took, here or in the worker."""
        self.needs_every_step = False
        """A pane on the stage reads the whole log."""
        self._scene = Scene()
        self._soon = QTimer(self, singleShot=True, interval=0)  # Moves that have piled up make one picture.
        self._soon.timeout.connect(self._look)
        self._rest = QTimer(self, singleShot=True, interval=_REST_MS)
        self._rest.timeout.connect(self.ended)

    @property
    def is_coming(self) -> bool:
        return self._soon.isActive()

    @property
    def is_active(self) -> bool:
        return self.is_coming or self._rest.isActive()

    def can_follow(self, scene: Scene) -> bool:
        """The user's own code runs only in the worker."""
        return self.seconds < _QUICK_SECONDS and not any(setup.is_own for setup in scene.setups)

    def follow(self, scene: Scene) -> None:
        self._scene = scene
        self._rest.stop()
        self._soon.start()

    def stop(self) -> None:
        """The last glimpse stays until the full run takes its place."""
        self._soon.stop()
        self._rest.stop()

    def _look(self) -> None:
        work, started = Work(self._scene), time.thread_time()
        self.seconds = math.inf
        with suppress(Exception):  # The worker meets the same error, and reports it.
            deadline, only_end = started + _MOST_SECONDS, not self.needs_every_step
            work.runs = [glimpse(work.scene, setup, deadline, only_end) for setup in work.scene.setups]
            self.seconds = time.thread_time() - started
        if work.playable:
            self.shown = work
            self._rest.start()
            self.changed.emit()
        else:
            self.ended.emit()
