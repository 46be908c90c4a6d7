"""What stands still for several frames is painted once, and kept as a picture."""

from collections import OrderedDict
from collections.abc import Callable, Hashable

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter, QTransform

from .pens import is_raster

_MOST_LAYERS = 20
"""Enough for four plots. Each name has one layer at each place, so playing and panning add none."""
_layers: OrderedDict[Hashable, tuple[Hashable, QImage]] = OrderedDict()


def draw_layer(painter: QPainter, name: str, box: QRectF, key: Hashable, paint: Callable[[QPainter], None]) -> None:
    """Call `paint`, which stays inside `box`, unless the last picture there has the same `key`."""
    if not is_raster(painter):
        paint(painter)
        return
    to_device = painter.deviceTransform()
    pixels = to_device.mapRect(box).toAlignedRect()
    place, key = (name, pixels.getRect()), (key, to_device.m11(), to_device.dx(), to_device.dy())
    if place not in _layers or _layers[place][0] != key:
        layer = QImage(pixels.size(), QImage.Format.Format_ARGB32_Premultiplied)
        layer.fill(0)
        with QPainter(layer) as inner:
            inner.setRenderHint(QPainter.RenderHint.Antialiasing)
            inner.setTransform(to_device * QTransform.fromTranslate(-pixels.left(), -pixels.top()))
            paint(inner)
        _layers[place] = key, layer
        if len(_layers) > _MOST_LAYERS:
            _layers.popitem(last=False)
    _layers.move_to_end(place)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setTransform(to_device.inverted()[0], combine=True)
    painter.drawImage(QPointF(pixels.topLeft()), _layers[place][1])
    painter.restore()
