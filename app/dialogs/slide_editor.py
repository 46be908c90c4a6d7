"""A slide's Markdown, beside a picture of the page as the class will see it."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColorSpace, QImage, QImageReader, QPainter, QTextCursor
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QLabel, QPlainTextEdit, QPushButton, QVBoxLayout, QWidget

from ssl_core.panes import Slide
from ssl_core.scenes.picture_files import without_metadata
from ssl_core.text import InputError, Text

from ..drawing.captions import Heading
from ..drawing.rich_text import encoded
from ..drawing.slides.screens import last_click, screen_at
from ..drawing.stage import Stage
from ..i18n import say, tr
from ..messages import EXPECTED, message_for
from ..panels.stage_view import StageView
from ..styled import styled
from . import prompts
from .plain import plain_label

MOST_PICTURE_BYTES = 2_000_000
_LARGEST_PICTURE = QSize(1920, 1920)
_PICTURE_FORMATS = ("png", "jpeg", "jpg", "bmp", "gif", "webp")
_CRIB = {
    "# …": Text("a heading"),
    "- …": Text("a bullet"),
    "**…**": Text("bold words"),
    "$x_i^2$": Text("a formula in a line"),
    "$$ … \\tag{1} $$": Text("a numbered formula"),
    "… \\": Text("no click before the next line"),
    "| a | b |": Text("a table, with |-|-| as its second row"),
    "\\$": Text("a dollar sign"),
}


def picture_to_keep(path: Path) -> bytes:
    """A PNG or JPEG file within the limits, without metadata. One that is within them already keeps its pixels."""
    reader = QImageReader(str(path))
    reader.setDecideFormatFromContent(True)
    reader.setAutoTransform(True)
    file_format = reader.format().toStdString()
    if file_format not in _PICTURE_FORMATS or (picture := reader.read()).isNull():
        raise InputError("{file} cannot be read as a PNG, JPEG, BMP, GIF or WebP picture.", file=path.name)
    if picture.colorSpace().isValid():
        picture.convertToColorSpace(QColorSpace(QColorSpace.NamedColorSpace.SRgb))
        picture.setColorSpace(QColorSpace())
    if picture.size().boundedTo(_LARGEST_PICTURE) != picture.size():
        picture = picture.scaled(
            _LARGEST_PICTURE, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
        )
    elif file_format in ("png", "jpeg") and len(data := without_metadata(path.read_bytes())) <= MOST_PICTURE_BYTES:
        return data
    if file_format != "jpeg" and len(data := without_metadata(encoded(picture, "PNG"))) <= MOST_PICTURE_BYTES:
        return data
    on_white = QImage(picture.size(), QImage.Format.Format_RGB32)
    on_white.fill(Qt.GlobalColor.white)
    with QPainter(on_white) as painter:
        painter.drawImage(on_white.rect(), picture)
    if len(data := encoded(on_white, "JPEG")) > MOST_PICTURE_BYTES:
        raise InputError("{file} takes more than 2 MB even as a JPEG. Choose a smaller picture.", file=path.name)
    return data


class SlideEditor(QWidget):
    def __init__(self, slide: str, images: Mapping[str, bytes], stage: Stage, folder: Path) -> None:
        super().__init__()
        self.images, self._stage, self._folder = dict(images), stage, folder
        self.text = QPlainTextEdit(tabChangesFocus=True)
        self.text.setPlainText(slide)
        self.text.setAccessibleName(tr("Slide"))
        self.text.setPlaceholderText(tr("Write the slide here. Each line appears at a click."))
        self.insert = QPushButton(tr("Insert a picture…"), autoDefault=False)
        self.insert.clicked.connect(self._insert_picture)
        self.preview, self.caption = StageView(), styled(plain_label(wrap=True), "muted")
        beneath, left, right = QHBoxLayout(), QVBoxLayout(), QVBoxLayout()
        beneath.addWidget(self.insert)
        beneath.addWidget(
            styled(
                plain_label(tr("The picture is saved inside the lesson, at up to 1920 pixels and 2 MB."), True), "muted"
            ),
            1,
        )
        left.addWidget(self.text, 1)
        left.addLayout(beneath)
        right.addWidget(self.preview, 1)
        right.addWidget(self.caption)
        right.addLayout(_crib())
        row = QHBoxLayout(self)
        row.addLayout(left, 1)
        row.addLayout(right, 1)

    def show_preview(self, title: str) -> None:
        text = self.text.toPlainText()
        shots = [shot for shot in self._stage.shots if len(shot.scene)]
        typed = last_click(text[: self.text.textCursor().position()], not shots)
        slide = Slide(text, dict(self.images), screen=screen_at(text, not shots, typed)) if text.strip() else None
        self.preview.show_stage(
            replace(self._stage, shots=shots, heading=Heading(title) if title else None, slide=slide)
        )
        place = (
            tr("The slide is shown beside the plot. Clear the canvas to show it alone.")
            if shots
            else tr("The slide is shown alone. Choose data to put a plot beside it.")
        )
        self.caption.setText(tr("It takes {n} {n:click|clicks}. {place}", n=last_click(text, not shots), place=place))

    def _insert_picture(self) -> None:
        patterns = " ".join(f"*.{suffix}" for suffix in _PICTURE_FORMATS)
        path = prompts.file_to_open(self, tr("Insert a picture"), self._folder, [f"{tr('Pictures')} ({patterns})"])
        if path is None:
            return
        try:
            data = picture_to_keep(path)
        except EXPECTED as error:
            prompts.warn(self, message_for(error))
            return
        name = description = re.sub(r"[\W_]+", "-", path.stem).strip("-") or "picture"
        while self.images.setdefault(name, data) != data:
            name += "+"
        self._folder, cursor = path.parent, self.text.textCursor()
        cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock)
        cursor.insertText("\n" * bool(cursor.block().text()) + f"![{description}]({name})\n")
        self.text.setTextCursor(cursor)
        self.text.setFocus()


def _crib() -> QGridLayout:
    grid = QGridLayout()
    grid.setVerticalSpacing(0)
    grid.setHorizontalSpacing(14)
    for place, (marks, meaning) in enumerate(_CRIB.items()):
        row, column = place % 4, place // 4 * 2
        grid.addWidget(styled(QLabel(f"<b>{marks}</b>"), "small"), row, column)
        grid.addWidget(styled(plain_label(say(meaning)), "small"), row, column + 1)
    return grid
