"""Gives the document's scene a layout that keeps neighbors together, while the user goes on working."""

from dataclasses import replace

from PySide6.QtCore import QObject, QTimer, Signal

from ssl_core.arrays import Floats
from ssl_core.jobs.process import Lost
from ssl_core.scenes.neighbor_layout import neighbor_layout, obstacle_to_layout
from ssl_core.scenes.scene import Scene
from ssl_core.text import Text

from ..messages import message_for
from .document import Document
from .process import Background, Message


def _same_layout(a: Scene, b: Scene) -> bool:
    return a.points is b.points and a.standardize == b.standardize


class LayoutMaker(QObject):
    changed = Signal()

    def __init__(self, document: Document, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._document = document
        self.is_busy = False
        self.error: Text | None = None
        self._process: Background | None = None
        self._asked = document.scene
        self._made: Floats | None = None
        """The layout of `_asked`. It is kept, so that going to the PCA and back takes no time."""
        document.changed.connect(self._follow)
        # An edit must not begin inside the one that has just settled.
        document.settled.connect(lambda: QTimer.singleShot(0, self, self._advance))

    def start(self) -> None:
        self.error = obstacle_to_layout(self._document.scene)
        self.is_busy = self.error is None
        self._advance()
        self.changed.emit()

    def cancel(self, error: Text | None = None) -> None:
        self._end_process()
        self.is_busy, self.error = False, error
        self.changed.emit()

    def _follow(self, new_data: bool) -> None:
        if self.error or (self.is_busy and (new_data or self._document.scene.is_reduced)):
            self.cancel()

    def _advance(self) -> None:
        """Wait for a gesture to end. If points were erased meanwhile, begin again with those that are left."""
        scene = self._document.scene
        if not self.is_busy or self._document.in_gesture:
            return
        if not _same_layout(scene, self._asked):
            self._end_process()
            self._asked, self._made = scene, None
        if self._made is not None:
            self._document.edit(replace(scene, layout=self._made))
            self.cancel()
        elif self._process is None:
            self._process = Background(self._hear)
            self._process.submit(neighbor_layout, scene)

    def _hear(self, message: Message) -> None:
        if isinstance(message, Lost):
            self.cancel(Text("The t-SNE layout stopped early. The computer may be out of memory."))
        elif isinstance(message, Exception):
            self.cancel(message_for(message))
        elif message.value is not None:
            self._end_process()
            self._made = message.value
            self._advance()

    def _end_process(self) -> None:
        if self._process is not None:
            self._process.stop()
        self._process = None
