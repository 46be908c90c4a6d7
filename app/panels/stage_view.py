"""A small picture of a stage, for previews and thumbnails."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from ..drawing.stage import NATURAL_SIZE, Stage, draw_stage


def stage_picture(stage: Stage, width: int) -> QImage:
    scale = width / NATURAL_SIZE.width()
    picture = QImage((NATURAL_SIZE * scale).toSize(), QImage.Format.Format_RGB32)
    with QPainter(picture) as painter:
        painter.scale(scale, scale)
        draw_stage(painter, NATURAL_SIZE, stage)
    return picture


class StageView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.picture = QImage()
        self.setMinimumSize(QSize(192, 108))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_stage(self, stage: Stage) -> None:
        self.show_picture(stage_picture(stage, round(NATURAL_SIZE.width() * self.devicePixelRatioF())))

    def show_picture(self, picture: QImage) -> None:
        self.picture = picture
        self.update()

    def box(self) -> QRect:
        """Where the picture is."""
        size = self.picture.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
        return QRect((self.width() - size.width()) // 2, 0, size.width(), size.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.picture.isNull():
            return
        box = self.box()
        sharp = self.picture.scaled(
            box.size() * self.devicePixelRatioF(), mode=Qt.TransformationMode.SmoothTransformation
        )
        with QPainter(self) as painter:
            painter.drawImage(box, sharp)
            painter.setPen(self.palette().mid().color())
            painter.drawRect(box.adjusted(0, 0, -1, -1))
