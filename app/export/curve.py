"""An experiment's curves as one picture."""

import math
from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF
from PySide6.QtGui import QColor, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from ssl_core.experiments.curves import curve_key, curve_panes, curve_title
from ssl_core.experiments.report import Report
from ssl_core.scenes.files import replacing
from ssl_core.scenes.scene import Scene
from ssl_core.scenes.space import plane_of
from ssl_core.text import InputError

from ..drawing.boxes import cut_bottom, cut_top
from ..drawing.look import Look
from ..drawing.panes.context import PaneContext, draw_pane
from ..drawing.panes.curves import draw_key
from ..drawing.shot import Shot
from ..drawing.theme import Theme
from ..drawing.type import Align, draw_line
from ..i18n import say, tr

_WIDTH = 960
_PNG_SCALE = 2
_HEAD, _FOOT, _GAP = 56, 22, 10


def save_curves(report: Report, path: Path, scored_on: str, theme: Theme, titles: Mapping[str, str] = {}) -> None:
    """PNG, SVG or PDF, by the extension."""
    if not report.curve:
        raise InputError("Only a curve can be saved as a picture, and this experiment has none.")
    n_panels = len({(result.dataset, result.algorithm) for result in report.curve})
    box = QRectF(0, 0, _WIDTH, max(540, _HEAD + _FOOT + 210 * math.ceil(n_panels / 4)))
    content, size = QBuffer(), box.size().toSize()
    content.open(QBuffer.OpenModeFlag.WriteOnly)

    def paint(device: QPaintDevice) -> None:
        with QPainter(device) as painter:
            draw_curves(painter, box, report, scored_on, theme, titles)

    if path.suffix.lower() == ".png":
        image = QImage(size * _PNG_SCALE, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(_PNG_SCALE)
        paint(image)
        image.save(content, "PNG")  # type: ignore[call-overload]
    elif path.suffix.lower() == ".svg":
        svg = QSvgGenerator()
        svg.setOutputDevice(content)
        svg.setSize(size)
        svg.setViewBox(box)
        paint(svg)
    else:
        pdf = QPdfWriter(content)
        pdf.setPageSize(QPageSize(QSizeF(size), QPageSize.Unit.Point))
        pdf.setPageMargins(QMarginsF())
        pdf.setResolution(72)
        paint(pdf)
    with replacing(path) as scratch:
        scratch.write_bytes(content.data().data())


def draw_curves(
    painter: QPainter, box: QRectF, report: Report, scored_on: str, theme: Theme, titles: Mapping[str, str] = {}
) -> None:
    """`scored_on` is "unlabeled" or "test"."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.fillRect(box, QColor(theme.paper))
    box, panes = box.adjusted(_GAP, 4, -_GAP, -4), curve_panes(report, scored_on, titles)
    on = PaneContext(painter, Shot(Scene(), plane_of(Scene())), Look(theme), [])
    draw_line(painter, cut_top(box, 28), say(curve_title(report, scored_on)), 17, theme.ink, bold=True)
    draw_line(painter, cut_bottom(box, _FOOT), tr("Number of labeled points"), 16, theme.ink, Align.AlignHCenter)
    draw_key(curve_key(report), box, on)
    for pane, cell in zip(panes, _grid(box, len(panes)), strict=True):
        draw_pane(pane, cell, on)


def _grid(box: QRectF, count: int) -> list[QRectF]:
    """The arrangement in which panes of a pleasant shape are largest."""
    columns = max(range(1, count + 1), key=lambda n: min(box.width() / n / 1.3, box.height() / math.ceil(count / n)))
    width, height = box.width() / columns, box.height() / math.ceil(count / columns)
    corners = ((box.left() + place % columns * width, box.top() + place // columns * height) for place in range(count))
    return [QRectF(x, y + 4, width - _GAP, height - 4) for x, y in corners]
