"""Choosing pages of another lesson: one that comes with the app, or a file."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QDialogButtonBox, QHBoxLayout, QLabel, QListWidget, QPushButton, QWidget

from ssl_core.lessons.files import load_lesson
from ssl_core.scenes.markup import as_plain
from ssl_core.scenes.scene import Lesson

from ..i18n import language, tr
from ..keys import with_native_keys
from ..messages import EXPECTED, message_for
from ..models import lesson_io
from ..models.lessons import lesson_files
from ..panels.page_list import PageList
from ..panels.thumbnails import Thumbnails
from ..styled import styled
from . import prompts, waiting
from .form_dialog import FormDialog


class PagesDialog(FormDialog):
    def __init__(self, parent: QWidget, thumbnails: Thumbnails, folder: Path) -> None:
        super().__init__(parent, tr("Bring in pages"))
        self._folder = folder
        self._lessons: list[Lesson] = []
        self.source, self.pages = QComboBox(maxVisibleItems=20), PageList(thumbnails)
        self.open_button = QPushButton(tr("From a file…"), autoDefault=False)
        self.pages.setWrapping(True)
        self.pages.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        row = QHBoxLayout()
        row.addWidget(self.source, 1)
        row.addWidget(self.open_button)
        self.form.addRow(tr("Lesson"), row)
        self.form.addRow(self.pages)
        self.form.addRow(styled(QLabel(with_native_keys(tr("Hold Ctrl or Shift to choose several pages."))), "muted"))
        self.source.currentIndexChanged.connect(self._show)
        self.open_button.clicked.connect(self._open)
        self.pages.itemSelectionChanged.connect(self._check)
        self.pages.itemDoubleClicked.connect(self.accept)
        for path in lesson_files().values():
            self._offer(path, load_lesson(path))
        self.source.setFocus()
        self.resize(840, 560)

    @property
    def chosen(self) -> list[int]:
        return sorted(index.row() for index in self.pages.selectedIndexes())

    def _offer(self, path: Path, lesson: Lesson) -> None:
        self._lessons.append(lesson)
        self.source.addItem(as_plain(lesson.in_language(lesson.title, language()))[:80] or path.name)

    def _show(self, place: int) -> None:
        self.pages.clear()
        self.pages.show_lesson(self._lessons[place])
        self.pages.setCurrentRow(0)

    def _check(self) -> None:
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(bool(self.chosen))

    def _open(self) -> None:
        if path := prompts.file_to_open(self, tr("Open"), self._folder, [f"{tr('Lessons')} (*.md *.json)"]):
            try:
                if read := waiting.wait_for(self, tr("Opening {file}…", file=path.name), partial(lesson_io.read, path)):
                    self._offer(path, read[1])
                    self.source.setCurrentIndex(self.source.count() - 1)
            except EXPECTED as error:
                prompts.warn(self, message_for(error))
