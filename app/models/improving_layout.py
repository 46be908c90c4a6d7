"""Improves the layout of texts, pictures and sparse points, while the user goes on working."""

from dataclasses import replace

from PySide6.QtCore import QObject, QTimer

from ssl_core.arrays import Floats
from ssl_core.jobs.serving import News, tell
from ssl_core.scenes.scene import Scene
from ssl_core.scenes.sparse_layout import awaits_layout, improving_layouts

from .document import Document
from .process import Background, Message


def _tell_layouts(scene: Scene) -> bool:
    for layout in improving_layouts(scene):
        tell(layout)
    return True


class ImprovingLayout(QObject):
    def __init__(self, document: Document, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._document = document
        self._process: Background | None = None
        self._points: object = None
        self._best: Floats | None = None
        """The latest layout of `_points`. Undo may bring back a scene from before it."""
        self._soon = QTimer(self, singleShot=True, interval=0)  # One change must not begin inside another.
        self._soon.timeout.connect(self._advance)

    @property
    def is_busy(self) -> bool:
        return self._process is not None

    def start(self) -> None:
        self._document.changed.connect(lambda _: self._document.in_gesture or self._soon.start())
        self._document.settled.connect(self._soon.start)
        self._soon.start()

    def close(self) -> None:
        self._soon.timeout.disconnect()
        self._soon.timeout.connect(self._end_process)
        self._end_process()

    def _advance(self) -> None:
        scene = self._document.scene
        if self._document.in_gesture:
            return
        if scene.points is self._points:
            if self._best is not None and scene.layout is not self._best:
                lesson, better = self._document.lesson, replace(scene, layout=self._best)
                self._document.amend(replace(lesson, scenes=tuple(better if s is scene else s for s in lesson.scenes)))
        elif (scene.is_sparse or scene.thumbnails) and awaits_layout(scene):
            self._end_process()
            self._points, self._best = scene.points, None
            self._process = Background(self._hear)
            self._process.submit(_tell_layouts, scene)

    def _hear(self, message: Message) -> None:
        """If the job fails, the plot keeps what it has, and its note says what that is."""
        if isinstance(message, News):
            self._best = message.value
            self._advance()
        elif isinstance(message, Exception) or message.value:
            self._end_process()

    def _end_process(self) -> None:
        if self._process is not None:
            self._process.stop()
        self._process = None
