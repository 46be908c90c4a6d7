"""Records the letters that a stage paints: where they are, and how large."""

from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPaintDevice, QPaintEngine, QPainter
from sslviz.drawing.formula import FORMULA_SIZE, Typeset
from sslviz.drawing.stage import draw_stage, magnification


class Letters(NamedTuple):
    words: str
    size: float
    box: QRectF
    """From the baseline to the top of a small letter, or all of a formula."""


class _Engine(QPaintEngine):
    def __init__(self):
        super().__init__(QPaintEngine.PaintEngineFeature.AllFeatures)
        self.letters, self._last = [], None

    def type(self):
        return QPaintEngine.Type.User

    def drawTextItem(self, at, item):
        size, to_device = item.font().pixelSize(), self.painter().transform()
        # A subscript or an exponent counts as part of the letter that it follows.
        follows = self._last and self._last[0] == to_device and -size < at.x() - self._last[1] < 1
        size = max(size, self._last[2]) if follows else size
        self._last = to_device, at.x() + item.width(), size
        if item.text().strip():
            box = to_device.mapRect(QRectF(at.x() + 1, at.y() - size / 2, max(item.width() - 2, 0.1), size / 2))
            self.letters.append(Letters(item.text(), size * abs(to_device.determinant()) ** 0.5, box))

    def _ignore(self, *_):
        return True

    begin = end = _ignore

    def _skip(self, *_):
        pass

    updateState = drawPath = drawPolygon = drawPixmap = drawImage = drawLines = drawRects = _skip
    drawEllipse = drawPoints = _skip


class _Device(QPaintDevice):
    def __init__(self):
        super().__init__()
        self.engine = _Engine()

    def paintEngine(self):
        return self.engine

    def metric(self, metric):
        kinds = QPaintDevice.PaintDeviceMetric
        return {kinds.PdmDevicePixelRatio: 1, kinds.PdmDevicePixelRatioScaled: 0x10000}.get(metric, 96)


def painted_letters(stage, size, monkeypatch):
    """The letters in device pixels, and the plots' viewports in the stage's own units."""
    device, scale = _Device(), magnification(size)

    def note_formula(formula, painter, baseline, factor=1):
        top, height = baseline.y() - formula.ascent * factor, (formula.ascent + formula.descent) * factor
        box = painter.transform().mapRect(QRectF(baseline.x(), top, formula.width * factor, height))
        device.engine.letters.append(Letters("formula", FORMULA_SIZE * factor * painter.transform().m11(), box))

    monkeypatch.setattr(Typeset, "draw", note_formula)
    with QPainter(device) as painter:
        painter.scale(scale, scale)
        views = draw_stage(painter, size / scale, stage)
    return device.engine.letters, views
