"""Accuracy or squared error against the number of labels: a panel per algorithm, with its supervised counterpart."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QImage, QPageSize, QPaintDevice, QPainter, QPainterPath, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from ssl_core.arrays import Floats
from ssl_core.experiments.report import Report, Result
from ssl_core.experiments.scores import Accuracies, Scores
from ssl_core.scenes.files import replacing
from ssl_core.text import InputError, short_number

from ..drawing.axes import ticks
from ..drawing.pens import DASHED, fill, outline, polygon
from ..drawing.theme import Theme, mix
from ..drawing.type import Align, draw_line, text_width
from ..i18n import tr

_WIDTH = 960
_PNG_SCALE = 2
_HEAD, _FOOT, _GAP = 56, 22, 10
_AXIS_ROOM = QMarginsF(44, 24, 8, 22)
_BAND = 0.2

Curve = list[tuple[int, Scores]]
"""Each number of labels with its scores."""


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
    """`scored_on` is "unlabeled" or "test". The panels of one data set share their axes."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.fillRect(box, QColor(theme.paper))
    box = box.adjusted(_GAP, 4, -_GAP, -4)
    panels: dict[tuple[str, str], list[Result]] = {}
    for result in report.curve:
        panels.setdefault((result.dataset, result.algorithm), []).append(result)
    curves = {key: _curve(results, scored_on) for key, results in panels.items()}
    datasets = list(dict.fromkeys(dataset for dataset, _ in panels))
    _draw_head(painter, box, report, scored_on, datasets, theme)
    foot = QRectF(box.left(), box.bottom() - _FOOT, box.width(), _FOOT)
    draw_line(painter, foot, tr("Number of labeled points"), 14, theme.ink, Align.AlignHCenter)

    cells = _grid(box.adjusted(0, _HEAD, 0, -_FOOT), len(panels))
    for cell, ((dataset, algorithm), results) in zip(cells, panels.items(), strict=True):
        plot, title = cell.marginsRemoved(_AXIS_ROOM), titles.get(algorithm, algorithm)
        title = f"{dataset}: {title}" if len(datasets) > 1 else title
        draw_line(painter, QRectF(plot.left(), cell.top(), plot.width(), 22), title, 14, theme.ink, bold=True)
        outline(painter, theme.rule, 1)
        painter.drawRect(plot)
        if curve := curves[dataset, algorithm]:
            peers = [point for key, points in curves.items() if key[0] == dataset for point in points]
            _draw_panel(painter, plot, curve, peers, theme)
        else:
            finished = any(result.scored() for result in results)
            why = tr("No accuracy on these points") if finished else tr("Did not finish")
            draw_line(painter, plot, why, 13, theme.muted, Align.AlignHCenter)


def _curve(results: Sequence[Result], scored_on: str) -> Curve:
    return [(result.n_labeled, scores) for result in results if (scores := dict(result.scored()).get(scored_on))]


def _grid(box: QRectF, count: int) -> list[QRectF]:
    """The arrangement in which panels of a pleasant shape are largest."""
    columns = max(range(1, count + 1), key=lambda n: min(box.width() / n / 1.3, box.height() / math.ceil(count / n)))
    width, height = box.width() / columns, box.height() / math.ceil(count / columns)
    corners = ((box.left() + place % columns * width, box.top() + place // columns * height) for place in range(count))
    return [QRectF(x, y, width, height - 4) for x, y in corners]


def _draw_head(
    painter: QPainter, box: QRectF, report: Report, scored_on: str, datasets: list[str], theme: Theme
) -> None:
    n = report.plan.repeats
    if report.has_squared_errors:
        points = tr("test points") if scored_on == "test" else tr("unlabeled points")
        title = tr("Squared error on the {points}, mean of {n} {n:split|splits}", points=points, n=n)
    elif scored_on == "test":
        title = tr("Accuracy on the test points, mean of {n} {n:split|splits}", n=n)
    else:
        title = tr("Accuracy on the unlabeled points, mean of {n} {n:split|splits}", n=n)
    title = f"{datasets[0]}: {title}" if len(datasets) == 1 and datasets[0] else title
    draw_line(painter, QRectF(box.left(), box.top(), box.width(), 26), title, 16, theme.ink, bold=True)
    x, y = box.left(), box.top() + 38
    for place, words in enumerate([tr("With unlabeled"), tr("Labels only"), tr("95% interval of the gain")][: 1 + n]):
        if place == 2:
            painter.fillRect(QRectF(x, y - 6, 30, 12), QColor(mix(theme.paper, theme.accent, _BAND)))
        else:
            _draw_series(painter, np.array([[x, y], [x + 30, y]]), place == 1, theme)
        draw_line(painter, QRectF(x + 39, y - 10, box.right() - x - 39, 20), words, 14, theme.ink)
        x += 62 + text_width(words, 14)


def _draw_panel(painter: QPainter, plot: QRectF, curve: Curve, peers: Curve, theme: Theme) -> None:
    counts = sorted({count for count, _ in peers})
    means = [value for _, scores in peers for value in scores.means]
    is_share = isinstance(curve[0][1], Accuracies)
    margin = max(0.12 * (max(means) - min(means)), 0.02)
    low, high = max(min(means) - margin, -0.02), min(max(means) + margin, 1.02)
    if not is_share:
        low, high = 0, 1.12 * max(means) or 1
    sign = 1 if is_share else -1  # A gain lowers an error.

    def x_of(count: int) -> float:
        """The scale is logarithmic."""
        share = math.log(count / counts[0]) / math.log(counts[-1] / counts[0]) if len(counts) > 1 else 0.5
        return plot.left() + 14 + share * (plot.width() - 28)

    def y_of(accuracy: float) -> float:
        return plot.bottom() - (accuracy - low) / (high - low) * plot.height()

    def places(accuracies: Sequence[float]) -> Floats:
        return np.array([(x_of(count), y_of(value)) for (count, _), value in zip(curve, accuracies, strict=True)])

    # The interval is laid on the counterpart's line, so the gain is clear wherever the band leaves that line.
    lower = places([s.means[1] + sign * (s.gain if s.gain_low is None else s.gain_low) for _, s in curve])
    upper = places([s.means[1] + sign * (s.gain if s.gain_high is None else s.gain_high) for _, s in curve])
    if len(curve) == 1:
        lower, upper = (ends + [[-8, 0], [8, 0]] for ends in (lower, upper))
    fill(painter, mix(theme.paper, theme.accent, _BAND))
    band, frame = QPainterPath(), QPainterPath()
    band.addPolygon(polygon(np.vstack([lower, upper[::-1], lower[:1]])))
    frame.addRect(plot.adjusted(1, 1, -1, -1))
    painter.drawPath(band.intersected(frame))  # Qt's SVG ignores a painter's clipping.

    for value, _ in ticks(max(low, 0), min(high, 1 + 1e-9) if is_share else high, max(int(plot.height() / 28), 3)):
        outline(painter, mix(theme.paper, theme.rule, 0.6), 1)
        painter.drawLine(QPointF(plot.left(), y_of(value)), QPointF(plot.right(), y_of(value)))
        room = QRectF(plot.left() - 44, y_of(value) - 9, 39, 18)
        draw_line(
            painter, room, f"{100 * value:.3g}%" if is_share else short_number(value), 12, theme.muted, Align.AlignRight
        )
    free_from = -math.inf
    for count in counts:
        half = text_width(str(count), 12) / 2
        if x_of(count) - half > free_from:
            free_from = x_of(count) + half + 4
            draw_line(painter, QRectF(x_of(count) - half, plot.bottom() + 2, 2 * half, 18), str(count), 12, theme.muted)
    _draw_series(painter, places([scores.means[1] for _, scores in curve]), True, theme)
    _draw_series(painter, places([scores.means[0] for _, scores in curve]), False, theme)


def _draw_series(painter: QPainter, places: Floats, supervised: bool, theme: Theme) -> None:
    color = theme.muted if supervised else theme.accent
    outline(painter, color, 1.8 if supervised else 2.4, DASHED if supervised else ())
    painter.drawPolyline(polygon(places))
    outline(painter, color, 1.5)
    painter.setBrush(QColor(theme.paper if supervised else color))
    for x, y in places.tolist():
        painter.drawEllipse(QPointF(x, y), 3.2, 3.2)
