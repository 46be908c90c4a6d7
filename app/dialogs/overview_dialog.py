"""All of a lesson's pages at a glance, to go to one."""

from collections.abc import Iterator

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QLabel, QVBoxLayout, QWidget

from ssl_core.scenes.scene import Lesson

from ..i18n import tr
from ..panels.page_list import PageList
from ..panels.thumbnails import Thumbnails
from ..styled import styled

_MARGINS = QSize(50, 60)
"""The dialog's room that the list's pages do not get."""


class _Openings(Thumbnails):
    """The pages without their runs, whose ends would give answers away to a class that sees the overview."""

    def _draw_first(self) -> Iterator[None]:
        yield from super()._draw_first()
        self._to_run.clear()


class OverviewDialog(QDialog):
    def __init__(self, parent: QWidget, thumbnails: Thumbnails, lesson: Lesson, index: int) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Go to a page"))
        self.thumbnails = _Openings(thumbnails.theme, self)
        self.pages = PageList(self.thumbnails)
        self.pages.setWrapping(True)
        self.pages.show_lesson(lesson)
        self.pages.enlarge_to(parent.size() * 0.9 - _MARGINS)
        self.pages.setCurrentRow(index)
        self.pages.clicked.connect(self.accept)
        column = QVBoxLayout(self)
        column.addWidget(self.pages)
        column.addWidget(styled(QLabel(tr("Click a page, or type its number and press Enter. Esc closes.")), "muted"))
        self.resize(parent.size() * 0.9)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.accept()
        else:
            super().keyPressEvent(event)
