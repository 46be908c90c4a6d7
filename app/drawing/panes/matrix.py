"""A matrix as a heat map, with its numbers where they fit."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from ssl_core.arrays import Floats
from ssl_core.panes import Ink, Matrix, Side

from ..pens import is_raster, outline
from ..symbols import SHADES, draw_symbol
from ..type import SMALLEST, Align, document, draw_fitted, draw_line, text_width
from .context import PaneContext, draws_pane

_HEAD, _BLOCK_NAMES, _STRIP = 20, 21, 7
_NARROWEST_NAMED, _NARROWEST_NUMBERED, _WIDEST_CELL = 15, 24, 60
_NARROWEST_IN_FULL = 50
_MOST_VECTOR_CELLS = 400


@draws_pane
def draw_matrix(pane: Matrix, box: QRectF, on: PaneContext) -> None:
    n_rows, n_columns = pane.values.shape
    names_rows = (box.height() - _HEAD) / n_rows >= _NARROWEST_NAMED and bool(_names(pane.rows, on))
    left = _STRIP + 3 + (max(text_width(name, SMALLEST) for name in _names(pane.rows, on)) + 3 if names_rows else 0)
    named_blocks = [any(name for _, name in side.blocks) for side in (pane.rows, pane.columns)]
    # Both kinds of block name take room at the top, so that neighbors with the same rows stay level.
    grid = box.adjusted(left + _BLOCK_NAMES * named_blocks[0], _HEAD + _BLOCK_NAMES * any(named_blocks), -2, -2)
    if grid.isEmpty():
        return
    grid.setWidth(min(grid.width(), _WIDEST_CELL * n_columns))
    grid.setHeight(min(grid.height(), _WIDEST_CELL * 0.6 * n_rows))
    width, height = grid.width() / n_columns, grid.height() / n_rows
    shades = _shades(pane)
    _draw_cells(_colors(pane, shades, on), grid, on.painter)
    if width >= _NARROWEST_NUMBERED and height >= _NARROWEST_NAMED:
        for (row, column), value in np.ndenumerate(pane.values):
            cell = QRectF(grid.left() + column * width, grid.top() + row * height, width, height)
            words = _digits(float(value), width)
            is_dark = shades[row, column] > 0.6 and not (pane.signs or pane.columns.classes)
            color = on.theme.paper if is_dark else on.theme.ink if value else on.theme.undecided
            if text_width(words, SMALLEST) < width:
                draw_line(on.painter, cell, words, SMALLEST, color, Align.AlignHCenter)
    outline(on.painter, on.theme.rule, 1)
    on.painter.drawRect(grid)
    _draw_side(pane.rows, n_rows, grid, False, box.left(), on)
    _draw_side(pane.columns, n_columns, grid, True, box.top(), on)


def _digits(value: float, width: float) -> str:
    """Short enough for a cell. A value too small for its decimals never reads as zero."""
    decimals = 2 if width < _NARROWEST_IN_FULL else 3
    if value == round(value) or abs(value) >= 10:
        return f"{value:.0f}".replace("-", "−")
    if abs(value) < 0.5 * 10.0**-decimals:
        return "≈0" if width < _NARROWEST_IN_FULL else f"{value:.0e}".replace("e-0", "e-").replace("-", "−")
    words = f"{value:.{decimals - (abs(value) >= 1)}f}"
    return (words.replace("0.", ".") if width < _NARROWEST_IN_FULL else words).replace("-", "−")


def _shades(pane: Matrix) -> Floats:
    """From 0 to 1."""
    sizes = np.abs(np.nan_to_num(pane.values))
    shares = sizes / (pane.darkest or sizes.max() or 1)
    return (1 + np.log10(np.maximum(shares, 1e-300)) / pane.decades if pane.decades else shares).clip(0, 1)


def _colors(pane: Matrix, shades: Floats, on: PaneContext) -> Floats:
    """Red, green and blue of each cell. Class colors stop short of full strength, so that numbers stay readable."""
    inks: Sequence[Ink] = pane.signs or pane.columns.classes or ["ink"]
    paper, *full = (np.array(QColor(name).getRgb())[:3] for name in (on.theme.paper, *map(on.color, inks)))
    colors = np.array(full)[(pane.values > 0).astype(int)] if pane.signs else np.array(full)
    return paper + (colors - paper) * shades[..., None] * 0.85


def _draw_cells(colors: Floats, grid: QRectF, painter: QPainter) -> None:
    rows, columns = colors.shape[:2]
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    if is_raster(painter) or rows * columns > _MOST_VECTOR_CELLS:
        pixels = np.ascontiguousarray(colors.round().astype(np.uint8))
        image = QImage(pixels.data, columns, rows, 3 * columns, QImage.Format.Format_RGB888).copy()
        if not is_raster(painter):  # A viewer would blur a small picture as it stretches it.
            image = image.scaled(max(columns, 400), max(rows, 400))
        painter.drawImage(grid, image)
    else:
        width, height = grid.width() / columns, grid.height() / rows
        for row, column in np.ndindex(rows, columns):
            cell = QRectF(grid.left() + column * width, grid.top() + row * height, width, height)
            painter.fillRect(cell, QColor(*colors[row, column].round().astype(int).tolist()))
    painter.restore()


def _names(side: Side, on: PaneContext) -> list[str]:
    if side.points is not None:
        return [f"x{point + 1}" for point in side.points.tolist()]
    return [on.say(name, rich=False) for name in side.names]


def _draw_side(side: Side, count: int, grid: QRectF, is_top: bool, edge: float, on: PaneContext) -> None:
    """What names the rows, at the left, or the columns, on top. `edge` is as far out as it may go."""
    painter, theme = on.painter, on.theme
    start, near, far = (grid.left(), grid.top(), grid.bottom()) if is_top else (grid.top(), grid.left(), grid.right())
    pitch = (grid.width() if is_top else grid.height()) / count

    def span(first: float, last: float, outer: float, inner: float) -> QRectF:
        along = start + first * pitch, (last - first) * pitch
        return (
            QRectF(along[0], outer, along[1], inner - outer)
            if is_top
            else QRectF(outer, along[0], inner - outer, along[1])
        )

    names = _names(side, on) if pitch >= (_NARROWEST_NUMBERED if is_top else _NARROWEST_NAMED) else []
    if is_top and side.points is not None and any(text_width(name, SMALLEST) > pitch for name in names):
        names = []  # A point's number that is cut short would name another point.
    has_strip = side.points is not None and not (is_top and names)
    for place, name in enumerate(names):
        cell = span(place, place + 1, near - (_HEAD if is_top else 80), near - 3 - _STRIP * has_strip)
        align = Align.AlignHCenter if is_top else Align.AlignRight
        draw_line(painter, cell, name, SMALLEST, theme.muted, align)
    for place, label in enumerate(side.classes or ()):
        at = span(place, place + 1, near - _HEAD, near).center()
        draw_symbol(painter, at, on.shot.slot(label), SHADES - 1, min(6, pitch / 2.6), theme)
    lit = [] if side.lit is None else [side.lit]
    if side.points is not None:
        if has_strip:
            slots = on.shot.point_slots[side.points]
            changes = [0, *(np.flatnonzero(np.diff(slots)) + 1).tolist(), count]
            for first, last in zip(changes, changes[1:], strict=False):
                color = QColor(theme.class_color(int(slots[first])))
                painter.fillRect(span(first, last, near - _STRIP - 1, near - 1), color)
        if not is_top:
            tops = start + pitch * np.arange(count)
            on.link(side.points, np.column_stack(np.broadcast_arrays(near - _STRIP - 1, tops, far, tops + pitch)))
            lit += np.flatnonzero(np.isin(side.points, on.focus[:4])).tolist() if len(on.focus) <= 4 else []
    ends = list(accumulate(size for size, _ in side.blocks))
    for (size, block), end in zip(side.blocks, ends, strict=True):
        if end < count:
            outline(painter, theme.muted, 1.4)
            line = span(end, end, near - _STRIP, far)
            painter.drawLine(line.topLeft(), line.bottomRight())
        if block:
            _draw_block_name(on.say(block), span(end - size, end, edge, edge + _BLOCK_NAMES), is_top, on)
    outline(painter, theme.focus, 2.2)
    for place in lit:
        painter.drawRect(span(place, place + 1, near, far))


def _draw_block_name(html: str, box: QRectF, is_top: bool, on: PaneContext) -> None:
    width = document(html, SMALLEST).idealWidth() + 4
    if width > max(box.width(), box.height()) + _BLOCK_NAMES:
        return
    on.painter.save()
    on.painter.translate(box.center())
    on.painter.rotate(0 if is_top else -90)
    draw_fitted(on.painter, QRectF(-width / 2, -10, width, 20), html, SMALLEST, on.theme.ink)
    on.painter.restore()
