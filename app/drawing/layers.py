"""What stands still for several frames is painted once, and kept as a picture."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter, QTransform

from .pens import is_raster

Paint = Callable[[QPainter], None]

_MOST_PLACES = 28
"""Enough for four plots. A name has one layer at each place, or two if it fades, so playing and panning add none."""
_layers: OrderedDict[Hashable, OrderedDict[Hashable, QImage]] = OrderedDict()


class KeepingPainter(QPainter):
    """It draws vectors, and has its own way to keep a layer."""

    def draw_kept(self, key: Hashable, paint: Paint) -> None:
        raise NotImplementedError


def draw_layer(painter: QPainter, name: str, box: QRectF, key: Hashable, paint: Paint) -> None:
    """Call `paint`, which stays inside `box`, unless the last picture there has the same `key`."""
    if box.isEmpty():
        return
    if is_raster(painter):
        _show(painter, box, _picture(painter, name, box, key, paint, 1))
    elif isinstance(painter, KeepingPainter):
        painter.draw_kept((name, box.getRect(), key), paint)
    else:
        paint(painter)


def draw_fading_layer(
    painter: QPainter, name: str, box: QRectF, states: Sequence[tuple[Hashable, Paint]], share: float
) -> None:
    """One state as in `draw_layer`, or `share` of the way from one to a second. The painter must be a raster's."""
    picture, *later = (_picture(painter, name, box, key, paint, 2) for key, paint in states)
    if later:
        picture = picture.copy()
        with QPainter(picture) as mixer:
            mixer.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
            mixer.setOpacity(share)
            mixer.drawImage(0, 0, later[0])
    _show(painter, box, picture)


def _picture(painter: QPainter, name: str, box: QRectF, key: Hashable, paint: Paint, most_kept: int) -> QImage:
    to_device = painter.deviceTransform()
    pixels = to_device.mapRect(box).toAlignedRect()
    place, key = (name, pixels.getRect()), (key, to_device.m11(), to_device.dx(), to_device.dy())
    kept = _layers.pop(place, OrderedDict())
    if (layer := kept.pop(key, None)) is None:
        layer = QImage(pixels.size(), QImage.Format.Format_ARGB32_Premultiplied)
        layer.fill(0)
        with QPainter(layer) as inner:
            inner.setRenderHint(QPainter.RenderHint.Antialiasing)
            inner.setTransform(to_device * QTransform.fromTranslate(-pixels.left(), -pixels.top()))
            paint(inner)
    kept[key], _layers[place] = layer, kept
    if len(kept) > most_kept:
        kept.popitem(last=False)
    if len(_layers) > _MOST_PLACES:
        _layers.popitem(last=False)
    return layer


def _show(painter: QPainter, box: QRectF, layer: QImage) -> None:
    to_device = painter.deviceTransform()
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setTransform(to_device.inverted()[0], combine=True)
    painter.drawImage(QPointF(to_device.mapRect(box).toAlignedRect().topLeft()), layer)
    painter.restore()
