"""The lessons that come with the app, each with a thumbnail of how its first scene ends."""

import time
from collections.abc import Iterator
from dataclasses import replace

from PySide6.QtCore import QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QHBoxLayout, QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from ssl_core.lessons.files import load_lesson
from ssl_core.runs.running import Run, start_run
from ssl_core.scenes.markup import as_plain
from ssl_core.scenes.scene import Lesson, Scene
from ssl_core.scenes.space import plane_of

from ..drawing.look import Look
from ..drawing.plot import draw_plot
from ..drawing.shot import Shot
from ..drawing.theme import Theme
from ..drawing.viewport import Bounds, Viewport
from ..i18n import language, tr
from ..models.lessons import lesson_files
from .plain import plain_label

_THUMBNAIL, _CELL = QSize(236, 124), QSize(256, 178)
_SHRINK = 0.6
_SLICE_SECONDS = 0.015


def _cover(lesson: Lesson) -> Scene:
    return next(scene for scene in lesson.scenes if len(scene))


def _thumbnail(scene: Scene, run: Run | None, theme: Theme) -> QIcon:
    pixmap, plane = QPixmap(_THUMBNAIL * 2), plane_of(scene)
    pixmap.fill(QColor(theme.paper))
    box = QRectF(0, 0, _THUMBNAIL.width() / _SHRINK, _THUMBNAIL.height() / _SHRINK)
    shot = Shot(scene, plane, run, run.log[-1] if run else None)
    if shot.frame:
        shot = replace(shot, frame=replace(shot.frame, marks={**shot.frame.marks, "focus": None}))
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(2 * _SHRINK, 2 * _SHRINK)
        draw_plot(
            painter,
            shot,
            Viewport.showing(Bounds.around(plane.positions), box, plane.aspect),
            Look(theme, numbers=False),
        )
    made = QIcon(pixmap)
    made.addPixmap(pixmap, QIcon.Mode.Selected)
    return made


class GalleryDialog(QDialog):
    def __init__(self, parent: QWidget, theme: Theme) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Lessons"))
        self._theme = theme
        self.lessons = [(name, load_lesson(path)) for name, path in lesson_files().items()]
        self.list = QListWidget()
        self.list.setViewMode(QListWidget.ViewMode.IconMode)
        self.list.setIconSize(_THUMBNAIL)
        self.list.setGridSize(_CELL)
        self.list.setMovement(QListWidget.Movement.Static)
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.setWordWrap(True)
        self.list.setAccessibleName(tr("Lessons"))
        for number, (_, lesson) in enumerate(self.lessons, start=1):
            title = f"{number}. {as_plain(lesson.in_language(lesson.title, language()))}"
            item = QListWidgetItem(_thumbnail(_cover(lesson), None, theme), title, self.list)
            item.setSizeHint(_CELL - QSize(8, 4))
            item.setTextAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
        self._summary = plain_label(wrap=True)
        self._summary.setMinimumHeight(44)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Open | QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        column, row = QVBoxLayout(self), QHBoxLayout()
        column.addWidget(self.list, 1)
        column.addLayout(row)
        row.addWidget(self._summary, 1)
        row.addWidget(buttons)
        self.list.currentRowChanged.connect(self._describe)
        self.list.itemDoubleClicked.connect(self.accept)
        self.list.setCurrentRow(0)
        self.resize(4 * _CELL.width() + 50, 3 * _CELL.height() + 84)
        self._work = self._run_first_scenes()
        self._pump = QTimer(self, interval=10)
        self._pump.timeout.connect(self._work_a_little)
        self._pump.start()
        self.finished.connect(self._pump.stop)

    def _describe(self, row: int) -> None:
        lesson = self.lessons[row][1]
        self._summary.setText(as_plain(lesson.in_language(lesson.summary, language())))

    def _run_first_scenes(self) -> Iterator[bool]:
        for row, (_, lesson) in enumerate(self.lessons):
            scene = _cover(lesson)
            run, entries = start_run(scene, min(scene.setups, key=lambda setup: setup.supervised))
            for entry in entries:
                run.log.append(entry)
                yield True
            self.list.item(row).setIcon(_thumbnail(scene, run, self._theme))

    def _work_a_little(self) -> None:
        deadline = time.monotonic() + _SLICE_SECONDS
        while time.monotonic() < deadline:
            if not next(self._work, False):
                self._pump.stop()
                return
