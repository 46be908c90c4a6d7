"""Runs every scene of a lesson in a second process, so that the export dialog keeps moving."""

from PySide6.QtCore import QObject, Signal

from ssl_core.runs.running import Run
from ssl_core.scenes.scene import Lesson, Scene
from ssl_core.text import Text

from ..export.deck import about_scene
from ..models.worker import Work, Worker


class LessonRuns(QObject):
    """`runs` keeps what has finished, so a second try does not run it again."""

    progressed = Signal(int)
    """The number, from 1, of the scene that is now running."""
    finished = Signal()
    failed = Signal(Text)

    def __init__(self, lesson: Lesson, parent: QObject) -> None:
        super().__init__(parent)
        self.runs: dict[Scene, list[Run]] = {}
        self._scenes, self._number = lesson.scenes, 0
        self._worker = Worker(self)
        self._worker.progressed.connect(self._take)

    @property
    def is_running(self) -> bool:
        return self._worker.process is not None

    @property
    def is_done(self) -> bool:
        return all(scene in self.runs for scene in self._scenes if len(scene))

    def start(self) -> None:
        """Run the next scene that has no runs yet."""
        for number, scene in enumerate(self._scenes, start=1):
            if len(scene) and scene not in self.runs:
                self._number = number
                if self._worker.process is None:
                    self._worker.start()
                self._worker.submit(Work(scene))
                self.progressed.emit(number)
                return
        self.stop()
        self.finished.emit()

    def stop(self) -> None:
        self._worker.close()

    def _take(self, work: Work) -> None:
        if not work.is_over:
            return
        if error := next(filter(None, work.errors), None):
            self.stop()
            self.failed.emit(about_scene(self._number, error))
        else:
            self.runs[work.scene] = work.playable
            self.start()
