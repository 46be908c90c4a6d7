"""A slide's Markdown, beside a picture of the page as the class will see it."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from PySide6.QtCore import QMimeData, QSize, Qt, Signal
from PySide6.QtGui import QColorSpace, QImage, QImageReader, QPainter, QTextCursor
from PySide6.QtWidgets import (
    QCheckBox,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QPlainTextEdit,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from ssl_core.panes import Slide
from ssl_core.scenes.macros import definitions_in, with_macros_expanded
from ssl_core.scenes.picture_files import without_metadata
from ssl_core.scenes.slides import as_title_page
from ssl_core.scenes.svg_files import is_svg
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
    "### …": Text("a heading"),
    "- …": Text("a bullet"),
    "**…**": Text("bold words"),
    "[…](https://…)": Text("a link"),
    "$x_i^2$": Text("a formula in a line"),
    "$$ … \\tag{1} $$": Text("a numbered formula"),
    ". . .": Text("wait for a click"),
    "::: incremental": Text("a click for each bullet, up to :::"),
    "::: columns": Text("holds a ::: column for each side"),
    "{width=40%}": Text("after a picture, its size"),
    "| a | b |": Text("a table, with |-|-| as its second row"),
    "```": Text("before and after code"),
}


def picture_to_keep(path: Path) -> bytes:
    """A PNG, JPEG or SVG file within the limits, without metadata. One that is within them already keeps its pixels."""
    if path.suffix.lower() == ".svg":
        return _figure_to_keep(path)
    reader = QImageReader(str(path))
    reader.setDecideFormatFromContent(True)
    reader.setAutoTransform(True)
    file_format = reader.format().toStdString()
    if file_format not in _PICTURE_FORMATS or (picture := reader.read()).isNull():
        raise InputError("{file} cannot be read as a PNG, JPEG, BMP, GIF or WebP picture.", file=path.name)
    is_small = picture.size().boundedTo(_LARGEST_PICTURE) == picture.size()
    if (
        is_small
        and file_format in ("png", "jpeg")
        and len(data := without_metadata(path.read_bytes())) <= MOST_PICTURE_BYTES
    ):
        return data
    return _coded(picture, path.name, is_photo=file_format == "jpeg")


def _figure_to_keep(path: Path) -> bytes:
    with suppress(InputError):
        if path.stat().st_size <= MOST_PICTURE_BYTES and is_svg(data := path.read_bytes()):
            return without_metadata(data)
    raise InputError("{file} cannot be read as an SVG figure of up to 2 MB.", file=path.name)


def _coded(picture: QImage, name: str, is_photo: bool = False) -> bytes:
    if picture.colorSpace().isValid():
        picture.convertToColorSpace(QColorSpace(QColorSpace.NamedColorSpace.SRgb))
        picture.setColorSpace(QColorSpace())
    if picture.size().boundedTo(_LARGEST_PICTURE) != picture.size():
        picture = picture.scaled(
            _LARGEST_PICTURE, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
        )
    if not is_photo and len(data := without_metadata(encoded(picture, "PNG"))) <= MOST_PICTURE_BYTES:
        return data
    on_white = QImage(picture.size(), QImage.Format.Format_RGB32)
    on_white.fill(Qt.GlobalColor.white)
    with QPainter(on_white) as painter:
        painter.drawImage(on_white.rect(), picture)
    if len(data := encoded(on_white, "JPEG")) > MOST_PICTURE_BYTES:
        raise InputError("{file} takes more than 2 MB even as a JPEG. Choose a smaller picture.", file=name)
    return data


class _SlideText(QPlainTextEdit):
    pasted_picture = Signal(QImage)

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return source.hasImage() or super().canInsertFromMimeData(source)

    def insertFromMimeData(self, source: QMimeData) -> None:
        """Office programs copy their words as a picture too, and then the words are meant."""
        if source.hasImage() and (source.hasUrls() or not source.text()):
            self.pasted_picture.emit(QImage(source.imageData()))
        else:
            super().insertFromMimeData(source)


class SlideEditor(QWidget):
    def __init__(self, slide: str, images: Mapping[str, bytes], stage: Stage, folder: Path) -> None:
        super().__init__()
        self.images, self._stage, self._folder = dict(images), stage, folder
        self.text = _SlideText(tabChangesFocus=True)
        self.text.setPlainText(slide)
        self.text.setAccessibleName(tr("Slide"))
        self.text.setPlaceholderText(tr("Write the slide here, in Markdown. An empty line starts a new paragraph."))
        self.text.pasted_picture.connect(self._paste_picture)
        self.title_page = QCheckBox(tr("Title page"))
        self.insert = QPushButton(tr("Insert a picture…"), autoDefault=False)
        self.insert.clicked.connect(self._insert_picture)
        self.preview, self.caption = StageView(), styled(plain_label(wrap=True), "muted")
        beneath, left, right = QHBoxLayout(), QVBoxLayout(), QVBoxLayout()
        beneath.addWidget(self.insert)
        beneath.addWidget(styled(plain_label(tr("Or paste a screenshot."), True), "muted"), 1)
        beneath.addWidget(self.title_page)
        left.addWidget(self.text, 1)
        left.addLayout(beneath)
        right.addWidget(self.preview, 1)
        right.addWidget(self.caption)
        right.addLayout(_crib())
        row = QHBoxLayout(self)
        row.addLayout(left, 1)
        row.addLayout(right, 1)

    def show_preview(self, title: str, macros: str) -> None:
        text = self.text.toPlainText()
        text = as_title_page(title, text) if self.title_page.isChecked() else text
        shots = [shot for shot in self._stage.shots if len(shot.scene)]
        typed = last_click(with_macros_expanded(text[: self.text.textCursor().position()], macros), not shots)
        title = with_macros_expanded(title, f"{macros}\n{definitions_in(text)}")
        text = with_macros_expanded(text, macros)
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
        patterns = " ".join(f"*.{suffix}" for suffix in (*_PICTURE_FORMATS, "svg"))
        path = prompts.file_to_open(self, tr("Insert a picture"), self._folder, [f"{tr('Pictures')} ({patterns})"])
        if path is not None:
            self._folder = path.parent
            self._add_picture(re.sub(r"[\W_]+", "-", path.stem).strip("-") or "picture", lambda: picture_to_keep(path))

    def _paste_picture(self, picture: QImage) -> None:
        if not picture.isNull():
            self._add_picture("screenshot", lambda: _coded(picture, "screenshot"))

    def _add_picture(self, stem: str, read: Callable[[], bytes]) -> None:
        try:
            data = read()
        except EXPECTED as error:
            prompts.warn(self, message_for(error))
            return
        suffix = "svg" if is_svg(data) else "png" if data.startswith(b"\x89PNG") else "jpg"
        names = (f"{stem}{f'-{number}' * (number > 1)}.{suffix}" for number in count(1))
        name = next(name for name in names if self.images.setdefault(name, data) == data)
        cursor = self.text.textCursor()
        cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock)
        cursor.insertText("\n" * bool(cursor.block().text()) + f"![{stem}]({name})\n")
        self.text.setTextCursor(cursor)
        self.text.setFocus()


def _crib() -> QGridLayout:
    grid = QGridLayout()
    grid.setVerticalSpacing(0)
    grid.setHorizontalSpacing(14)
    for place, (marks, meaning) in enumerate(_CRIB.items()):
        row, column = place % 6, place // 6 * 2
        grid.addWidget(styled(QLabel(f"<b>{marks}</b>"), "small"), row, column)
        grid.addWidget(styled(plain_label(say(meaning)), "small"), row, column + 1)
    return grid
